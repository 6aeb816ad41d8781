// Sheets for one combatant: what can be done to them.

import { quote } from "../api.js";
import { button, buttons, commandButton, field, form, leadingTo } from "../controls.js";
/** @import {GmState, Row} from "../types.js" */
/** @import {Content} from "../dom.js" */
/** @import {Values} from "../sheet.js" */
import { h } from "../dom.js";
import { MOST_CHOICES, pickBetween, pickFromTheDeck, pickNumber, pickThrow } from "../pickers.js";
import { closeSheet, openSheet, run } from "../sheet.js";
import { capital, editCombatant } from "./editor.js";

const BOXES_AT_A_TAP = 5;
const CONDITIONS = "Conditions"; // a long group of buttons, so it comes last
const BY_TURNS = {
  "Until it starts": "start",
  "Until it ends": "turn",
  "2 turns": "2turns",
  "3 turns": "3turns",
  "10 turns": "10turns",
};
const BY_ROUNDS = {
  "1 round": "1",
  ...Object.fromEntries([2, 3, 5, 10].map((n) => [`${n} rounds`, String(n)])),
  "Until cleared": "0",
};
const SHORT_LABEL = 4; // characters
const MOST_IN_THREES = 12;
/**
 * @param {GmState} state
 * @param {Row} row
 */
export function showCombatant(state, { name, actions: own, menus, barred_conditions }) {
  const { takes, sums, owed } = state.setup;
  const gives = state.view.conditions.filter(({ label }) => !barred_conditions.includes(label));
  const actions = [...own, ...gives].map((action) => ({ ...action, command: `${action.command} ${name}` }));
  const rescore = () => pickNumber(`${name}'s total, as rolled`, (total) => `rescore ${total} ${name}`);
  const deal = () => pickFromTheDeck(state.setup, `A card for ${name}`, (card) => `card ${card} ${name}`);
  /** @param {string} group */
  const inGroup = (group) =>
    buttons(actions.filter((one) => one.group === group).map((one) => commandButton(one.label, one.command)));
  /** @param {string} group */
  const section = (group) => [h("h2", "", group), inGroup(group)];
  const groups = [...new Set(actions.map((action) => action.group))].filter(Boolean);
  openSheet(
    name,
    inGroup(""),
    state.view.tracks.map((menu) => track(state, name, menu)),
    groups.filter((group) => group !== CONDITIONS).map(section),
    h("h2", "", "More"),
    buttons(
      !state.view.resting && button("Condition…", () => addCondition(state, name, gives)),
      menus.filter((menu) => !state.view.tracks.includes(menu)).map((menu) => menuButton(state, name, menu)),
      diceButtons(state, name),
      takes.scores &&
        !state.view.resting &&
        !sums[name]?.alone &&
        leadingTo([`rescore 1 ${name}`], button("Score…", rescore)),
      takes.cards && name in owed && button("Deal a card…", deal),
      button("Edit…", () => editCombatant(state, name)),
    ),
    groups.includes(CONDITIONS) && section(CONDITIONS),
  );
}

/**
 * @param {GmState} state
 * @param {string} name
 * @param {string} menu
 */
function track(state, name, menu) {
  const usual = (state.view.menus[menu] ?? []).slice(0, BOXES_AT_A_TAP).map(({ label, command }) => {
    const whole = `${command} ${name}`;
    return h("button", { ariaLabel: `${menu} ${label}`, commands: [whole], onclick: () => run(whole) }, label);
  });
  const more = h("button", { ariaLabel: `${menu}: more, or heal`, onclick: () => showMenu(state, name, menu) }, "…");
  return [h("h2", "", menu), h("div", "grid six", usual, more)];
}

/**
 * @param {GmState} state
 * @param {string} name
 * @param {string} menu
 */
function menuButton(state, name, menu) {
  const commands = (state.view.menus[menu] ?? []).map(({ command }) => `${command} ${name}`);
  return leadingTo(
    commands,
    button(`${menu}…`, () => showMenu(state, name, menu)),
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
 * For the dice that they are owed: each face, or what they come to.
 * @param {GmState} state
 * @param {string} name
 */
export function diceButtons({ setup }, name, className = "") {
  const sum = setup.sums[name];
  if (!sum) return [];
  const faces = () => pickThrow(name, sum.owed, (thrown) => `roll ${thrown} ${quote(name)}`);
  const whole = () => pickBetween(`${name}'s dice: the ${sum.noun}`, sum, (n) => `${sum.command}${n} ${quote(name)}`);
  const byFace = sum.owed.every((sides) => sides <= MOST_CHOICES);
  return [
    byFace && leadingTo([`roll d${sum.owed[0]}:1 ${quote(name)}`], button("Dice…", faces, className)),
    (sum.owed.length > 1 || !byFace) &&
      leadingTo([`${sum.command}${sum.least} ${quote(name)}`], button(`${capital(sum.noun)}…`, whole, className)),
  ];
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
 * @param {GmState} state
 * @param {string} name
 * @param {Row["actions"]} usual
 */
function addCondition({ view }, name, usual) {
  /**
   * @param {unknown} label
   * @param {string} by Whose turns count.
   */
  function pickLength(label, by = name) {
    /** @type {(lengths: Record<string, string>, start: string) => Content} */
    const grid = (lengths, start) =>
      h(
        "div",
        "grid three",
        Object.entries(lengths).map(([words, length]) =>
          commandButton(words, `${start} ${quote(label)} ${length} ${name}`, "long"),
        ),
      );
    const others = view.rows.filter((row) => row.name !== by && row.state !== "out");
    others.sort((one, other) => Number(other.state === "acting") - Number(one.state === "acting"));
    openSheet(
      `${name}: how long does ${label} last?`,
      by === name && grid(BY_ROUNDS, "condition"),
      h("h2", "", `By ${by}'s next turn`),
      grid(BY_TURNS, by === name ? "condition" : `condition by=${quote(by)}`),
      others.length > 0 && h("h2", "", "Or by the turns of"),
      buttons(others.map((row) => button(row.name, () => pickLength(label, row.name)))),
    );
  }
  openSheet(
    `${name}: which condition?`,
    buttons(usual.map(({ label }) => button(label, () => pickLength(label)))),
    form(({ label }) => pickLength(label), field("label", "Something else", ""), buttons(h("button", "", "Go on"))),
  );
}
