// The parts of a sheet that change health and conditions: for the GM's page, and for a player's own character.

/** @import {Child, Content} from "./dom.js" */
/** @import {Action, Check, Row, View} from "./types.js" */
import { quote } from "./api.js";
import { button, buttons, commandButton, leadingTo } from "./controls.js";
import { classes, h } from "./dom.js";
import { openSheet, refillSheet, run } from "./sheet.js";

export const CONDITIONS = "Conditions";
const BOXES_AT_A_TAP = 5;
const MOST_DIGITS = 5; // one more than any number may have, so that too long a one is refused
const SHORT_LABEL = 4; // characters
const MOST_IN_THREES = 12;

/**
 * Completes a command for a combatant, or for one of a group.
 * @param {string} command
 * @param {string} name
 */
export const aimed = (command, name, member = 0) =>
  `${member ? command.replace(/^\S+/, `$& member=${member}`) : command} ${name}`;

/**
 * Digits, and beneath them a button for each thing that the number can do.
 * @param {string} typed
 * @param {(typed: string) => void} retyped
 * @param {{label: string, command: (number: string) => string}[]} uses With no command, one cannot be used yet.
 * @returns {Child}
 */
export function keypad(typed, retyped, uses) {
  /** @param {string} digit */
  const key = (digit) => button(digit, () => retyped((typed + digit).slice(0, MOST_DIGITS)), "repeats");
  const rubber = h("button", { type: "button", ariaLabel: "Delete a digit", className: "repeats", onclick: rub }, "⌫");
  function rub() {
    retyped(typed.slice(0, -1));
  }
  const sent = uses.map(({ label, command }, place) => {
    const props = { disabled: !(typed && command(typed)), className: classes(place === 0 && "lit") };
    return h("button", { ...props, type: "button", onclick: () => run(command(typed)) }, label);
  });
  const shown = h("output", { ariaLabel: "The amount" }, typed);
  const digits = h("div", "grid six", [..."12345"].map(key), shown, [..."67890"].map(key), rubber);
  return h("div", "keypad", digits, buttons(sent));
}

/**
 * Opens a sheet that has the keypad for someone's hit points, if they have any, between two other parts.
 * @param {View} view
 * @param {Row} row
 * @param {number} member
 * @param {Content} above
 * @param {Content[]} below
 */
export function openHealthSheet(view, row, member, above, ...below) {
  const uses = view.hit_points.map(({ label, command }) => ({
    label,
    command: (/** @type {string} */ number) => aimed(command + number, row.name, member),
  }));
  const tracks = view.tracks.filter((menu) => row.menus.includes(menu)).map((menu) => track(view, row, member, menu));
  /**
   * @param {string} typed
   * @returns {Content[]}
   */
  const content = (typed) => [
    above,
    row.has_hit_points && keypad(typed, (now) => refillSheet(...content(now)), uses),
    tracks,
    ...below,
  ];
  openSheet(titleOf(row, member), ...content(""));
}

/**
 * @param {Row} row
 * @param {number} member
 */
export const titleOf = ({ name }, member) => (member ? `${name} #${member}` : name);

/**
 * @param {View} view
 * @param {Row} row
 * @param {number} member
 * @param {string} menu
 */
function track(view, row, member, menu) {
  const usual = (view.menus[menu] ?? []).slice(0, BOXES_AT_A_TAP).map(({ label, command }) => {
    const whole = aimed(command, row.name, member);
    return h("button", { ariaLabel: `${menu} ${label}`, commands: [whole], onclick: () => run(whole) }, label);
  });
  const onclick = () => showMenu(view, row, member, menu);
  const more = h("button", { ariaLabel: `${menu}: more, or heal`, onclick }, "…");
  return [h("h2", "", menu), h("div", "grid six", usual, more)];
}

/**
 * @param {View} view
 * @param {Row} row
 * @param {number} member
 * @param {string} menu
 */
export function showMenu(view, row, member, menu) {
  const choices = (view.menus[menu] ?? []).map(({ label, command }) =>
    commandButton(label, aimed(command, row.name, member), label.length > SHORT_LABEL ? "long" : ""),
  );
  const columns = choices.length > MOST_IN_THREES ? (choices.length % 5 ? "" : "five") : "three";
  openSheet(`${titleOf(row, member)}: ${menu}`, h("div", classes("grid", columns), choices));
}

/**
 * @param {Row} row
 * @param {number} number
 */
export const memberOf = ({ members }, number) => members?.[number] ?? members?.[0];

/**
 * A button for each of a group.
 * @param {Row} row
 * @param {(member: number) => unknown} chosen
 */
export function memberButtons(row, chosen) {
  const each = Array.from({ length: row.members ? row.count : 0 }, (_, place) => {
    const { badges = [], stands, is_hurt } = memberOf(row, place + 1) ?? {};
    const words = h("small", "", stands ? badges.join(", ") : badges[0] || "out");
    const props = { className: classes(!stands && "fallen", is_hurt && "hurt"), onclick: () => chosen(place + 1) };
    return h("button", { ...props, type: "button", means: `member ${place + 1}` }, `#${place + 1}`, words);
  });
  return each.length > 0 && h("div", "members", each);
}

/**
 * Those of the game's conditions that they can be given, after what can be done to those that they bear.
 * @param {View} view
 * @param {Row} row
 * @param {number} member
 * @returns {Action[]}
 */
export function conditionsFor(view, row, member = 0) {
  const own = member ? memberOf(row, member) : { actions: row.actions, stands: true };
  const changes = own?.actions.filter(({ group }) => group === CONDITIONS) ?? [];
  const isBarred = (/** @type {string} */ label) =>
    member ? changes.some((change) => change.label === `End ${label}`) : row.barred_conditions.includes(label);
  return [...changes, ...(own?.stands ? view.conditions.filter(({ label }) => !isBarred(label)) : [])];
}

/**
 * @param {Action[]} actions
 * @param {string} name
 */
export const actionButtons = (actions, name, member = 0) =>
  buttons(actions.map(({ label, command }) => commandButton(label, aimed(command, name, member))));

/**
 * Each has a button to take one off, to add one, and for more.
 * @param {string} name
 * @param {Record<string, number>} counters
 * @param {(label: string) => unknown} more
 */
export function counterLines(name, counters, more) {
  return Object.entries(counters).map(([label, count]) => {
    /** @param {string} by */
    function step(by) {
      const command = `counter ${quote(label)} ${by} ${name}`;
      const words = by.replace("-", "−");
      return leadingTo([command], h("button", { ariaLabel: `${label} ${words}`, onclick: () => run(command) }, words));
    }
    const other = h("button", { ariaLabel: `${label}: more`, onclick: () => more(label) }, "…");
    return h("div", "counter", h("p", "", h("bdi", "", label), h("b", "", count)), step("-1"), step("+1"), other);
  });
}

/** @param {Check[]} checks */
export const checkPanels = (checks) =>
  checks.map(({ text, outcomes }) =>
    h(
      "section",
      { className: "panel check", means: text },
      h("p", "reminder", text),
      buttons(outcomes.map(({ label, command }) => commandButton(label, command))),
    ),
  );
