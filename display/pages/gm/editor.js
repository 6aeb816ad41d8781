// The form for a combatant's keys and portrait, whether they are in the fight or in a saved encounter.

/** @import {Content} from "../dom.js" */
/** @import {GmState, Setup} from "../types.js" */
/** @import {Outcome} from "../api.js" */
/** @import {Values} from "../sheet.js" */
import { pairs, post, quote } from "../api.js";
import { buttons, commandButton, field, fileButton, form } from "../controls.js";
import { find, h } from "../dom.js";
import { avatar } from "../fight.js";
import { focusSheet, openSheet, refillSheet, run, valuesIn, whileBusy } from "../sheet.js";

/** @typedef {Setup["blank"]} Keys */
/** @typedef {{colour?: string, initials: string}} Looks */
/**
 * @typedef {object} OpenForm
 * @property {() => Keys | undefined} keys As they now stand in it, unless a field must be put right first.
 * @property {() => void} redraw
 */

const SELDOM = ["astral", "data_processing", "cold_sim", "hot_sim"];
const PICTURES = { accept: "image/*", most: 25_000_000 };
/** @type {Record<string, string>} */
const LABELS = {
  dice: "Initiative dice",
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
export const blankFoe = (setup) => ({ ...asWritten(setup, setup.blank), side: "foes", auto: setup.takes.d6 });

/**
 * @param {Setup} setup
 * @param {Keys} keys
 */
export function summary(setup, keys) {
  const read = setup.systems[setup.system]?.keys ?? [];
  const printed = keys.initiative && read.includes("initiative") ? ["reaction", "intuition", "dice"] : [];
  const given = read.filter((key) => key in keys && !printed.includes(key));
  const own = given.filter((key) => String(keys[key]) !== String(setup.blank[key]));
  const general = [
    keys.side,
    Number(keys.count) !== 1 && `×${keys.count}`,
    keys.hidden ? "hidden" : keys.auto && "auto",
  ];
  return [...general, ...own.map((key) => `${key.replace("_", " ")} ${keys[key]}`)].filter(Boolean).join(" · ");
}

/**
 * The form holds the portrait as one more key, so it is kept only if the form is.
 * @param {Looks} looks
 * @param {string} portrait
 * @param {(portrait: string) => void} chosen
 */
function portraitControls(looks, portrait, chosen) {
  /** @param {File} file */
  async function upload(file) {
    /** @type {Outcome<{portrait: string}> & {isStillOpen: boolean}} */
    const { answer, isStillOpen } = await whileBusy(() => post("/api/portrait", file));
    if (answer.portrait && isStillOpen) chosen(answer.portrait);
  }
  const takes = [
    fileButton("Take a photo", { ...PICTURES, capture: "environment" }, upload),
    fileButton("Choose one", PICTURES, upload),
    h("button", { type: "button", disabled: !portrait, onclick: () => chosen("") }, "No portrait"),
  ];
  const key = h("input", { type: "hidden", name: "portrait", value: portrait });
  return [h("h2", "", "Portrait"), h("div", "portrait", avatar({ ...looks, portrait }), buttons(takes), key)];
}

/**
 * Their keys, without the dice of a printed initiative: the two would clash as soon as one of them was changed.
 * @param {Setup} setup
 * @param {Keys} keys
 * @returns {Keys}
 */
export function asWritten(setup, { dice = "", ...others }) {
  return others.initiative || dice === setup.blank.dice ? others : { ...others, dice };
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
    field(key, LABELS[key] ?? capital(key), value ?? "", {
      choices: choices[key],
      range: setup.ranges[key],
      hint: key === "dice" ? `${setup.blank.dice}, or as printed` : HINTS[key],
    }),
  ];
}

/**
 * @param {Setup} setup
 * @param {Keys} shown As `asWritten` gives them.
 * @param {Looks} looks
 * @param {(keys: Keys) => unknown} submit It gets all the keys, as they were typed: the table checks them.
 * @param {(form: OpenForm) => Content} more
 */
export function openEditor(setup, shown, looks, submit, more) {
  const keys = ["name", ...(setup.systems[setup.system]?.keys ?? []), "side", "count", "colour", "auto", "hidden"];
  const name = String(shown.name);
  let portrait = String(shown.portrait);
  /** @param {Values} given */
  function read(given) {
    const edges = setup.edges.filter((edge) => given[edge]);
    const typed = Object.fromEntries(keys.map((key) => [key, key === "edges" ? edges : (given[key] ?? "")]));
    /** @type {Keys} */
    const all = { ...shown, ...typed, portrait };
    if (all.dice === "") delete all.dice;
    return all;
  }
  /** @type {OpenForm["keys"]} */
  const keysNow = () => (opened.reportValidity() ? read(valuesIn(opened)) : undefined);
  /** @param {string} chosen */
  function choosePortrait(chosen) {
    portrait = chosen;
    redraw();
  }
  const [fields = [], others = []] = [false, true].map((seldom) =>
    keys.filter((key) => SELDOM.includes(key) === seldom).flatMap((key) => keyFields(setup, key, shown[key])),
  );
  const content = () => [
    form(
      (given) => submit(read(given)),
      h("div", "fields", fields),
      others.length > 0 && h("details", "", h("summary", "", "Astral and VR"), h("div", "fields", others)),
      portraitControls(looks, portrait, choosePortrait),
      buttons(h("button", "lit", name ? "Save" : "Add")),
    ),
    more({ keys: keysNow, redraw }),
  ];
  function redraw() {
    if (document.querySelector("dialog[open] form") === opened) refillSheet(...content());
  }
  openSheet(name || "A new combatant", ...content());
  const opened = /** @type {HTMLFormElement} */ (find("dialog form"));
  if (name) return;
  focusSheet();
  opened.addEventListener("change", ({ target }) => {
    const side = opened.elements.namedItem("side");
    const hides = target instanceof HTMLInputElement && target.name === "hidden" && target.checked;
    if (hides && side instanceof HTMLSelectElement && side.value === "party") side.value = "foes";
  });
}

/**
 * @param {Keys} keys
 * @param {Keys} before
 * @returns {Keys}
 */
export const differences = (keys, before) =>
  Object.fromEntries(Object.entries(keys).filter(([key, value]) => String(value) !== String(before[key])));

/** @param {GmState} state Then a newcomer is more likely to be a foe than one of the party. */
const isUnderWay = ({ round, acting, combatants }) =>
  round > 1 || acting.length > 0 || combatants.some(({ side }) => side !== "party");

/**
 * @param {GmState} state
 * @param {string} [name] With none, a new combatant.
 */
export function editCombatant(state, name, isFoe = isUnderWay(state)) {
  const { setup } = state;
  let place = setup.roster.findIndex((one) => one.name === name);
  const whole = setup.roster[place] ?? setup.blank;
  const before = asWritten(setup, whole);
  /** @param {Keys} keys */
  function submit(keys) {
    const changes = { name: keys.name, ...differences(keys, before) };
    if (!name) return run(`add ${pairs({ ...changes, side: keys.side })}`);
    const hasLostItsDice = !keys.initiative && !("dice" in keys) && whole.dice !== setup.blank.dice;
    return run(`set ${pairs(hasLostItsDice ? { ...changes, dice: setup.blank.dice } : changes)} ${quote(name)}`);
  }
  /** @param {OpenForm} open A move in the order leaves it open, with what has been typed. */
  function placeButtons(open) {
    /**
     * @param {string} label
     * @param {number} to
     */
    function mover(label, to) {
      async function onclick() {
        if (!(await run(`place ${to + 1} ${name}`, { closes: false }))) return;
        place = to;
        open.redraw();
      }
      return h("button", { type: "button", disabled: to < 0 || to >= setup.roster.length, onclick }, label);
    }
    return [
      h("p", "quiet", `Number ${place + 1} of ${setup.roster.length} in the deal order`),
      buttons(
        mover("Deal earlier", place - 1),
        mover("Deal later", place + 1),
        commandButton("Remove", `remove ${name}`),
      ),
    ];
  }
  const looks = state.view.rows[place] ?? { initials: "" };
  openEditor(setup, !name && isFoe ? blankFoe(setup) : before, looks, submit, (open) => name && placeButtons(open));
}
