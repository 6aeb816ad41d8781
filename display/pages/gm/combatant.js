// Sheets for one combatant: what can be done to them, their cards, and their keys.

/** @import {GmState, Row} from "../types.js" */
/** @import {Values} from "./controls.js" */
import { h } from "../dom.js";
import { faceText, isD6 } from "../fight.js";
import { pairs, quote } from "./api.js";
import { button, buttons, closeSheet, commandButton, field, focusSheet, form, openSheet, run } from "./controls.js";
import { pickCard, pickD6, pickNumber, pickRoll, pickThrow } from "./pickers.js";

const CONDITIONS = ["stunned", "prone", "poisoned", "shaken", "blinded", "slowed"];
const DURATIONS = [1, 2, 3, 5, 10]; // rounds
/** @type {Record<string, string>} */
const LABELS = {
  dice: "Initiative dice",
  initiative: "Or as the sheet prints it",
  count: "How many",
  auto: "Turncrier deals for them",
  hidden: "Hidden from the players",
};

/**
 * @param {GmState} state
 * @param {Row} row
 */
export function showCombatant(state, { name, actions }) {
  const { takes } = state.setup;
  const rescore = () => pickNumber(`${name}'s total`, (total) => run(`rescore ${total} ${name}`));
  const deal = () => pickCard(`A card for ${name}`, (card) => run(`card ${card} ${name}`));
  openSheet(
    name,
    buttons(actions.map((action) => commandButton(action.label, action.command))),
    buttons(
      button("Condition…", () => addCondition(name)),
      takes.d6 && name in state.setup.owed && button("Dice…", () => enterDice(state, name)),
      takes.scores && button("Score…", rescore),
      takes.cards && state.awaiting === "deal" && button("Deal a card…", deal),
      button("Edit…", () => editCombatant(state, name)),
    ),
  );
}

/**
 * @param {GmState} state
 * @param {string} name
 */
export const enterDice = (state, name) =>
  pickThrow(name, state.setup.owed[name] ?? 1, (faces) => run(`roll ${faces} ${quote(name)}`));

/** @param {string} name */
function addCondition(name) {
  /** @param {unknown} label */
  function pickRounds(label) {
    /** @param {number} rounds */
    const command = (rounds) => `condition ${quote(label)} ${rounds} ${name}`;
    const choices = DURATIONS.map((n) => commandButton(n > 1 ? `${n} rounds` : "1 round", command(n)));
    openSheet(`${name} is ${label} for`, h("div", "grid three", choices, commandButton("Until cleared", command(0))));
  }
  openSheet(
    `${name} is`,
    buttons(CONDITIONS.map((label) => button(label, () => pickRounds(label)))),
    form(({ label }) => pickRounds(label), field("label", "Something else", ""), buttons(h("button", "", "Go on"))),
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
  const label = LABELS[key] ?? key.charAt(0).toUpperCase() + key.slice(1);
  const hint = key === "initiative" ? "9+2d6" : "";
  return [field(key, label, value, { choices: choices[key], range: setup.ranges[key], hint })];
}
