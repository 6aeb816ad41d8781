// Sheets for one combatant: what can be done to them, their cards, and their keys.

/** @import {GmState, Row} from "../types.js" */
/** @import {Values} from "../controls.js" */
import { h } from "../dom.js";
import { faceText, isD6 } from "../fight.js";
import { pairs, quote } from "../api.js";
import { button, buttons, closeSheet, commandButton, field, focusSheet, form, openSheet, run } from "../controls.js";
import { pickBetween, pickCard, pickD6, pickNumber, pickRoll, pickThrow } from "../pickers.js";

const CONDITIONS = ["stunned", "prone", "poisoned", "blinded", "slowed"];
const LENGTHS = {
  "Their next turn": "turn",
  "2 of their turns": "2turns",
  "3 of their turns": "3turns",
  "1 round": "1",
  ...Object.fromEntries([2, 3, 5, 10].map((n) => [`${n} rounds`, String(n)])),
  "Until cleared": "0",
};
const SHORT_LABEL = 4; // characters
const MOST_IN_THREES = 12;
/** @type {Record<string, string>} */
const LABELS = {
  dice: "Initiative dice",
  initiative: "Initiative, as printed",
  astral: "Astral: yes, or as printed",
  data_processing: "Data Processing",
  cold_sim: "Or cold-sim, as printed",
  hot_sim: "Or hot-sim, as printed",
  count: "How many",
  auto: "Turncrier deals for them",
  hidden: "Hidden from the players",
};
/** @type {Record<string, string>} */
const HINTS = { initiative: "9+2d6", astral: "no", cold_sim: "9+3d6", hot_sim: "9+4d6" };

/** @param {string} text */
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * @param {GmState} state
 * @param {Row} row
 */
export function showCombatant(state, { name, actions, menus }) {
  const { takes, sums } = state.setup;
  const rescore = () => pickNumber(`${name}'s total, as rolled`, (total) => run(`rescore ${total} ${name}`));
  const deal = () => pickCard(`A card for ${name}`, (card) => run(`card ${card} ${name}`));
  /** @param {string} group */
  const inGroup = (group) =>
    buttons(actions.filter((one) => one.group === group).map((one) => commandButton(one.label, one.command)));
  const groups = [...new Set(actions.map((action) => action.group))].filter(Boolean);
  openSheet(
    name,
    inGroup(""),
    buttons(menus.map((menu) => button(`${menu}…`, () => showMenu(state, name, menu)))),
    groups.map((group) => [h("h2", "", group), inGroup(group)]),
    groups.length > 0 && h("h2", "", "More"),
    buttons(
      button("Condition…", () => addCondition(name, actions)),
      diceButtons(state, name),
      takes.scores && !sums[name]?.alone && button("Score…", rescore),
      takes.cards && state.awaiting === "deal" && button("Deal a card…", deal),
      button("Edit…", () => editCombatant(state, name)),
    ),
  );
}

/**
 * @param {GmState} state
 * @param {string} name
 * @param {string} menu
 */
function showMenu({ view }, name, menu) {
  const choices = (view.menus[menu] ?? []).map(({ label, command }) =>
    commandButton(label, `${command} ${name}`, label.length > SHORT_LABEL ? "long" : ""),
  );
  openSheet(`${name}: ${menu}`, h("div", choices.length > MOST_IN_THREES ? "grid five" : "grid three", choices));
}

/**
 * For the d6s that they are owed: each face, or what they come to.
 * @param {GmState} state
 * @param {string} name
 */
export function diceButtons({ setup }, name, className = "") {
  const [count, sum] = [setup.owed[name], setup.sums[name]];
  if (!count || !sum) return [];
  const faces = () => pickThrow(name, count, (thrown) => run(`roll ${thrown} ${quote(name)}`));
  const whole = () => pickBetween(`${name}'s dice: the ${sum.noun}`, sum, (n) => run(`dice ${n} ${name}`));
  return [button("Dice…", faces, className), count > 1 && button(`${capital(sum.noun)}…`, whole, className)];
}

/** @param {GmState} state */
export function pickSurprised({ setup }) {
  /** @param {string[]} names */
  const command = (names) => `surprise ${names.map(quote).join(" ")}`;
  /** @param {Values} ticked */
  function submit(ticked) {
    const names = setup.surprisable.filter((_, n) => ticked[n]);
    return names.length ? run(command(names)) : closeSheet();
  }
  const party = setup.roster.filter(({ side }) => side === "party").map(({ name }) => name);
  const sides = Object.entries({ "The party": true, "The foes": false }).map(([label, ours]) => {
    const names = setup.surprisable.filter((name) => party.includes(name) === ours);
    return names.length > 0 && commandButton(label, command(names));
  });
  const boxes = setup.surprisable.map((name, n) => field(String(n), name, false));
  openSheet("Who is surprised?", buttons(sides), form(submit, boxes, buttons(h("button", "lit", "OK"))));
}

/**
 * @param {string} name
 * @param {Row["actions"]} offered
 */
function addCondition(name, offered) {
  const others = CONDITIONS.filter((label) => !offered.some((action) => action.label === capital(label)));
  /** @param {unknown} label */
  function pickLength(label) {
    /** @param {[string, string]} choice */
    const lasting = ([words, length]) => commandButton(words, `condition ${quote(label)} ${length} ${name}`, "long");
    openSheet(`${name} is ${label} for`, h("div", "grid three", Object.entries(LENGTHS).map(lasting)));
  }
  openSheet(
    `${name} is`,
    buttons(others.map((label) => button(label, () => pickLength(label)))),
    form(({ label }) => pickLength(label), field("label", "Something else", ""), buttons(h("button", "", "Go on"))),
  );
}

/**
 * @param {GmState} state
 * @param {Row} row
 * @param {string} face
 */
export function mendCard(state, { name }, face) {
  const others = state.view.rows.filter((other) => other.name !== name && other.state !== "out");
  const isRoll = /^\d+$/.test(face);
  /** @param {string} right */
  function mendTo(right) {
    if (right === face) return closeSheet();
    const mend = `mend ${face} ${right} ${name}`;
    const holders = others.filter((other) => other.cards.some((held) => held.face === right));
    if (!holders.length || /\d$/.test(right)) return run(mend);
    const swaps = holders.map((holder) => {
      const swap = `swap ${pairs({ from: name, to: holder.name })} ${face} ${right}`;
      return commandButton(`Swap: ${holder.name} gets the ${faceText(face)}`, swap, "lit");
    });
    const names = holders.map((holder) => holder.name).join(" and ");
    return openSheet(
      `The ${faceText(right)} is with ${names}`,
      buttons(swaps),
      buttons(commandButton(`Change only ${name}'s`, mend)),
    );
  }
  const gifts = others.map((other) => commandButton(other.name, `give from=${quote(name)} ${face} ${other.name}`));
  const pick = isD6(face) ? pickD6 : isRoll ? pickRoll : pickCard;
  pick(`${name}'s ${faceText(face)} is really`, mendTo, h("h2", "", "Or it belongs to"), buttons(gifts));
}

/**
 * @param {GmState} state
 * @param {string} [name] With none, a new combatant.
 */
export function editCombatant(state, name) {
  const { setup } = state;
  const place = setup.roster.findIndex((one) => one.name === name);
  const before = setup.roster[place] ?? setup.blank;
  const underWay = state.round > 1 || state.acting.length > 0;
  const shown = name || !underWay ? before : { ...before, side: "foes" };
  const keys = ["name", ...(setup.systems[setup.system]?.keys ?? []), "side", "count", "auto", "hidden"];
  /** @param {Values} given */
  function submit(given) {
    /** @type {Values} */
    const all = { ...given, edges: setup.edges.filter((edge) => given[edge]).join(",") };
    // Only what was changed, or dice that nobody touched would overrule a printed initiative.
    const changed = keys.filter((key) => key === "name" || String(all[key]) !== String(before[key]));
    const chosen = pairs(Object.fromEntries(changed.map((key) => [key, all[key]])));
    run(name ? `set ${chosen} ${quote(name)}` : `add ${chosen}`);
  }
  const fields = keys.flatMap((key) => keyFields(state, key, shown[key]));
  openSheet(
    name ?? "A new combatant",
    form(submit, h("div", "fields", fields), buttons(h("button", "lit", name ? "Save" : "Add"))),
    name &&
      buttons(
        place > 0 && commandButton("Deal earlier", `place ${place} ${name}`),
        place < setup.roster.length - 1 && commandButton("Deal later", `place ${place + 2} ${name}`),
        commandButton("Remove", `remove ${name}`),
      ),
  );
  if (!name) focusSheet();
}

/**
 * @param {GmState} state
 * @param {string} key
 * @param {unknown} value
 */
function keyFields({ setup }, key, value) {
  if (Array.isArray(value))
    return setup.edges.map((edge) => field(edge, edge.replaceAll("-", " "), value.includes(edge)));
  /** @type {Record<string, string[]>} */
  const choices = {
    speed: ["fast", "normal", "slow"],
    side: [...new Set(["party", "foes", ...setup.roster.map((one) => String(one.side))])],
  };
  const more = { choices: choices[key], range: setup.ranges[key], hint: HINTS[key] };
  return [field(key, LABELS[key] ?? capital(key), value, more)];
}
