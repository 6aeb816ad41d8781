// The form for a combatant's keys and portrait, whether they are in the fight or in a saved encounter.

/** @import {Content} from "../dom.js" */
/** @import {GmState, Setup} from "../types.js" */
/** @import {Values} from "../controls.js" */
import { complain, pairs, post, quote } from "../api.js";
import {
  button,
  buttons,
  commandButton,
  field,
  fileButton,
  focusSheet,
  form,
  openSheet,
  run,
  valuesIn,
} from "../controls.js";
import { find, h, render } from "../dom.js";
import { avatar } from "../fight.js";

/** @typedef {Setup["blank"]} Keys */
/** @typedef {{colour?: string, initials: string, portrait: string}} Looks */

const SELDOM = ["astral", "data_processing", "cold_sim", "hot_sim"];
const PICTURES = { accept: "image/*", most: 25_000_000 };
/** @type {Record<string, string>} */
const LABELS = {
  dice: "Initiative dice, if not printed",
  initiative: "Initiative, as printed",
  astral: "Astral: yes, or as printed",
  data_processing: "Data Processing",
  cold_sim: "Or cold-sim, as printed",
  hot_sim: "Or hot-sim, as printed",
  count: "How many",
  auto: "Turncrier rolls or deals for them",
  hidden: "Hidden from the players",
};
/** @type {Record<string, string>} */
const HINTS = { initiative: "9+2d6", astral: "no", cold_sim: "9+3d6", hot_sim: "9+4d6", colour: "any" };

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * A new foe. Where players roll on their phones, the GM then need not roll at all.
 * @param {Setup} setup
 * @returns {Keys}
 */
export const blankFoe = (setup) => ({ ...setup.blank, side: "foes", auto: setup.takes.d6 });

/**
 * @param {Setup} setup
 * @param {Keys} keys
 */
export function summary(setup, keys) {
  const read = setup.systems[setup.system]?.keys ?? [];
  const overruled = keys.initiative && read.includes("initiative") ? ["reaction", "intuition", "dice"] : [];
  const own = read.filter((key) => String(keys[key]) !== String(setup.blank[key]) && !overruled.includes(key));
  const general = [keys.side, keys.count !== 1 && `×${keys.count}`, keys.hidden ? "hidden" : keys.auto && "auto"];
  return [...general, ...own.map((key) => `${key.replace("_", " ")} ${keys[key]}`)].filter(Boolean).join(" · ");
}

/**
 * A portrait goes by name, and is kept at once.
 * @param {Looks} looks
 * @param {string} bearer The name that they have, if they are not new.
 * @returns {Content}
 */
function portraitControls(looks, bearer) {
  /** @param {File} [file] With none, the portrait is removed. */
  async function change(file) {
    const name = bearer || String(valuesIn(find("dialog")).name).trim();
    if (!name) return complain("Give the name first.");
    /** @type {{ok: boolean, answer: {portrait?: string}}} */
    const { ok, answer } = await post(`/api/portrait?${new URLSearchParams({ name })}`, file, {
      method: file ? "POST" : "DELETE",
    });
    if (!ok) return;
    looks.portrait = answer.portrait ?? "";
    const place = document.querySelector("dialog .portrait");
    if (place) render(place, portraitControls(looks, bearer));
  }
  const takes = [
    fileButton("Take a photo", { ...PICTURES, capture: "environment" }, change),
    fileButton("Choose one", PICTURES, change),
  ];
  return [avatar(looks), buttons(takes, looks.portrait && button("No portrait", () => change()))];
}

/**
 * @param {Setup} setup
 * @param {string} key
 * @param {unknown} value
 */
function keyFields(setup, key, value) {
  if (Array.isArray(value))
    return setup.edges.map((edge) => field(edge, edge.replaceAll("-", " "), value.includes(edge)));
  /** @type {Record<string, string[]>} */
  const choices = {
    speed: ["fast", "normal", "slow"],
    side: [...new Set(["party", "foes", ...setup.roster.map((one) => String(one.side)), String(value)])],
    colour: ["", ...Object.keys(setup.colours)],
  };
  return [
    field(key, LABELS[key] ?? capital(key), value, {
      choices: choices[key],
      range: setup.ranges[key],
      hint: HINTS[key],
    }),
  ];
}

/**
 * @param {Setup} setup
 * @param {Keys} shown
 * @param {Looks} looks
 * @param {(keys: Keys) => unknown} submit It gets the keys that the system in play reads.
 * @param {Content[]} more
 */
export function openEditor(setup, shown, looks, submit, ...more) {
  const keys = ["name", ...(setup.systems[setup.system]?.keys ?? []), "side", "count", "colour", "auto", "hidden"];
  /** @param {Values} given */
  function onsubmit(given) {
    /** @param {string} key */
    const read = (key) => (typeof shown[key] === "number" ? Number(given[key]) : (given[key] ?? ""));
    submit(
      Object.fromEntries(
        keys.map((key) => [key, key === "edges" ? setup.edges.filter((edge) => given[edge]) : read(key)]),
      ),
    );
  }
  const name = String(shown.name);
  const [fields, others] = [false, true].map((seldom) =>
    keys.filter((key) => SELDOM.includes(key) === seldom).flatMap((key) => keyFields(setup, key, shown[key])),
  );
  const folded = others?.length
    ? h("details", "", h("summary", "", "Astral and VR"), h("div", "fields", others))
    : null;
  const portrait = [h("h2", "", "Portrait"), h("div", "portrait", portraitControls(looks, name))];
  const ok = buttons(h("button", "lit", name ? "Save" : "Add"));
  openSheet(name || "A new combatant", form(onsubmit, h("div", "fields", fields), folded, portrait, ok), ...more);
  if (!name) focusSheet();
}

/**
 * @param {GmState} state
 * @param {string} [name] With none, a new combatant.
 */
export function editCombatant(state, name, isFoe = state.round > 1 || state.acting.length > 0) {
  const { setup } = state;
  const place = setup.roster.findIndex((one) => one.name === name);
  const before = setup.roster[place] ?? setup.blank;
  /** @param {Keys} keys */
  function submit(keys) {
    // Only what was changed, or dice that nobody touched would overrule a printed initiative.
    const changed = Object.entries(keys).filter(
      ([key, value]) => key === "name" || String(value) !== String(before[key]),
    );
    const chosen = pairs(Object.fromEntries(changed));
    run(name ? `set ${chosen} ${quote(name)}` : `add ${chosen}`);
  }
  openEditor(
    setup,
    name || !isFoe ? before : blankFoe(setup),
    { initials: "", portrait: "", ...state.view.rows[place] },
    submit,
    name &&
      buttons(
        place > 0 && commandButton("Deal earlier", `place ${place} ${name}`),
        place < setup.roster.length - 1 && commandButton("Deal later", `place ${place + 2} ${name}`),
        commandButton("Remove", `remove ${name}`),
      ),
  );
}
