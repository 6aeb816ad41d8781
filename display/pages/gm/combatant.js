// Sheets for one combatant: what can be done to them.

import { quote } from "../api.js";
/** @import {GmState, Row} from "../types.js" */
/** @import {Content} from "../dom.js" */
/** @import {Values} from "../sheet.js" */
import { addCondition } from "../conditions.js";
import { button, buttons, commandButton, field, form, leadingTo } from "../controls.js";
import { h } from "../dom.js";
import { badges } from "../fight.js";
import {
  actionButtons,
  aimed,
  CONDITIONS,
  conditionsFor,
  counterLines,
  keypad,
  memberButtons,
  memberOf,
  openHealthSheet,
  showMenu,
} from "../health.js";
import { askText, MOST_CHOICES, pickBetween, pickFromTheDeck, pickNumber, pickThrow } from "../pickers.js";
import { closeSheet, openSheet, refillSheet, run } from "../sheet.js";
import { capital, editCombatant } from "./editor.js";

/**
 * @param {GmState} state
 * @param {Row} row
 */
export function showCombatant(state, row) {
  const [{ view, setup }, { name, actions, menus }] = [state, row];
  const { takes, sums, owed } = setup;
  const rescore = () => pickNumber(`${name}'s total, as rolled`, (total) => `rescore ${total} ${name}`);
  const deal = () => pickFromTheDeck(setup, `A card for ${name}`, (card) => `card ${card} ${name}`);
  /** @param {string} group */
  const inGroup = (group) =>
    actionButtons(
      actions.filter((one) => one.group === group),
      name,
    );
  const groups = [...new Set(actions.map(({ group }) => group))].filter((group) => group && group !== CONDITIONS);
  const counters = state.combatants.find((one) => one.name === name)?.counters ?? {};
  const conditions = conditionsFor(view, row);
  openHealthSheet(
    view,
    row,
    0,
    [
      h("p", "badges", badges(row)),
      notesOn(state, name),
      memberButtons(row, (member) => showMember(state, row, member)),
      inGroup(""),
      row.members && h("p", "quiet", "With no one member chosen, harm goes to the most hurt."),
    ],
    counterLines(name, counters, (label) => changeCounter(name, label)),
    groups.map((group) => [h("h2", "", group), inGroup(group)]),
    h("h2", "", "More"),
    buttons(
      !view.resting && button("Condition…", () => addCondition(state.view, row, 0)),
      menus.filter((menu) => !view.tracks.includes(menu)).map((menu) => menuButton(state, row, menu)),
      diceButtons(state, name),
      takes.scores &&
        !view.resting &&
        !sums[name]?.alone &&
        leadingTo([`rescore 1 ${name}`], button("Score…", rescore)),
      takes.cards && name in owed && button("Deal a card…", deal),
      button("Counter…", () =>
        askText(`A counter for ${name}`, "What it counts", (label) => changeCounter(name, label)),
      ),
      button("Edit…", () => editCombatant(state, name)),
    ),
    conditions.length > 0 && [
      h("h2", "", row.members ? "Conditions, for all of them" : CONDITIONS),
      actionButtons(conditions, name),
    ],
  );
}

/**
 * @param {GmState} state
 * @param {string} name
 */
function notesOn({ setup }, name) {
  const notes = setup.roster.find((one) => one.name === name)?.notes;
  return Boolean(notes) && h("p", "note brief", String(notes));
}

/**
 * @param {GmState} state
 * @param {Row} row
 * @param {number} number
 */
function showMember(state, row, number) {
  const { badges: words = [], actions = [], stands } = memberOf(row, number) ?? {};
  const other =
    stands && !state.view.resting && button("Another condition…", () => addCondition(state.view, row, number));
  openHealthSheet(
    state.view,
    row,
    number,
    [
      h("p", "quiet", words.join(", ")),
      notesOn(state, row.name),
      actionButtons(
        actions.filter(({ group }) => !group),
        row.name,
        number,
      ),
    ],
    stands && h("h2", "", CONDITIONS),
    actionButtons(conditionsFor(state.view, row, number), row.name, number),
    buttons(other),
  );
}

/**
 * @param {string} name
 * @param {string} label
 */
function changeCounter(name, label) {
  const uses = Object.entries({ "Set it": "", Add: "+", "Take off": "-" }).map(([words, sign]) => ({
    label: words,
    command: (/** @type {string} */ number) => `counter ${quote(label)} ${sign}${number} ${name}`,
  }));
  /**
   * @param {string} typed
   * @returns {Content[]}
   */
  const content = (typed) => [
    keypad(typed, (now) => refillSheet(...content(now)), uses),
    buttons(commandButton("Reset or delete this counter", `counter ${quote(label)} none ${name}`, "plain")),
  ];
  openSheet(`${name}: ${label}`, ...content(""));
}

/**
 * @param {GmState} state
 * @param {Row} row
 * @param {string} menu
 */
function menuButton({ view }, row, menu) {
  const commands = (view.menus[menu] ?? []).map(({ command }) => aimed(command, row.name));
  return leadingTo(
    commands,
    button(`${menu}…`, () => showMenu(view, row, 0, menu)),
  );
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
