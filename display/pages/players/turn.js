// What a seated player can do just now.

/** @import {Child} from "../dom.js" */
/** @import {PlayersState, Row, Seat} from "../types.js" */
import { page, quote } from "../api.js";
import { button, buttons, commandButton } from "../controls.js";
import { h } from "../dom.js";
import { keypad } from "../health.js";
import { between, MOST_CHOICES, pickNumber, pickThrow } from "../pickers.js";
import { closeSheet, openSheet, refillSheet, run } from "../sheet.js";

const LONG_LABEL = 16; // characters
/** What is picked and not yet sent, and for which roll. The last roll starts the round, so sending is a tap of its own. */
let picked = { number: "", roll: "" };

/**
 * Forgets what was picked, and closes the sheet, when the roll that they were for is no longer owed.
 * @param {PlayersState} state
 * @param {Seat | undefined} seat
 */
export function followRoll({ moment }, seat) {
  const roll = seat?.roll ? `${moment.deal} ${seat.roll.owed} ${seat.roll.dice}` : "";
  if (picked.roll === roll) return;
  if (picked.roll) closeSheet();
  picked = { number: "", roll };
}

/**
 * @param {PlayersState} state
 * @param {Seat} seat
 * @param {Row} row
 */
export function rollPanel(state, seat, { detail, score }) {
  const { name, roll } = seat;
  const waits = state.awaiting === "deal" && score !== null;
  if (!roll) return waits && h("p", "panel", `Your initiative is ${score}. Others have yet to roll.`);
  /** @param {string} number */
  function pick(number) {
    picked.number = number;
    page.redraw();
  }
  const { dice, owed, noun } = roll;
  const wanted = noun !== "sum" ? `the ${noun}` : dice.length > 1 ? "what they come to" : "its face";
  const left = owed.length > dice.length ? `: ${owed.length} rolls to go` : "";
  const asks = `Throw ${roll.named}${roll.lost ? " to take off" : ""}, and tap ${wanted}${left}`;
  const faces = () => pickThrow(name, owed, (thrown) => `roll ${thrown} ${quote(name)}`);
  const total = () => pickNumber("Your whole total", (number) => `score ${number} ${name}`);
  const typed = () => pickNumber(asks, (number) => `${roll.command}${number} ${quote(name)}`, roll);
  const byFace = dice.length > 1 && owed.every((sides) => sides <= MOST_CHOICES);
  return h(
    "section",
    { className: "panel", id: "roll" },
    h("h2", "", /d\d/.test(detail) ? `Your initiative: ${detail}` : "Your initiative"),
    h("p", "", asks),
    between(roll, (number) => () => pick(number), picked.number) || buttons(button("Type it…", typed, "lit")),
    buttons(byFace && button("Each die…", faces), !roll.alone && button("The whole total…", total)),
  );
}

/**
 * @param {string} title
 * @param {string} spendOne The command that takes 1 off the counter.
 */
function spendSeveral(title, spendOne) {
  /** @param {string} number */
  const command = (number) => spendOne.replace(/^(counter (?:"(?:[^"]|"")*"|\S+)) -1/, `$1 -${number}`);
  /**
   * @param {string} typed
   * @returns {Child}
   */
  const content = (typed) => keypad(typed, (now) => refillSheet(content(now)), [{ label: "Spend", command }]);
  openSheet(title, content(""));
}

/** @param {Seat} seat */
export function reactions({ actions }) {
  const groups = [...new Set(actions.map(({ group }) => group))].filter(Boolean);
  return groups.map((group) => {
    const own = actions.filter((action) => action.group === group);
    const offers = own.map(({ label, command }) => commandButton(label, command, "long"));
    const spends = own.find(({ command }) => command.startsWith("counter "));
    if (spends) offers.push(button("Spend more…", () => spendSeveral(group, spends.command), "long"));
    return h(
      "section",
      { key: group },
      h("h2", "", group),
      h("div", own.some(({ label }) => label.length > LONG_LABEL) ? "buttons" : "grid three", offers),
    );
  });
}

/**
 * The large buttons at the foot of the page.
 * @param {PlayersState} state
 * @param {Seat} seat
 */
export function presses(state, { name, roll, actions, may_end_turn }) {
  const isActing = state.acting.some((actor) => actor.name === name) && state.awaiting === "next";
  const own = actions.filter(({ group }) => !group);
  const className = state.view.checks.some((check) => check.name === name && check.outcomes.length) ? "" : "lit";
  const end = h("button", { className, means: state.moment.turn, onclick: () => run("next") }, "End my turn");
  return [
    ...own.map(({ label, command }) => commandButton(label, command, command.startsWith("act") ? "lit" : "")),
    roll &&
      picked.number &&
      commandButton(`Send ${picked.number}`, `${roll.command}${picked.number} ${quote(name)}`, "lit"),
    isActing && !may_end_turn && h("p", "", "The GM ends this turn"),
    may_end_turn && end,
  ];
}
