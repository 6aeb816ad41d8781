// What a seated player can do just now.

/** @import {PlayersState, Row, Seat} from "../types.js" */
import { page, quote, send } from "../api.js";
import { button, buttons, closeSheet, run } from "../controls.js";
import { h } from "../dom.js";
import { between, pickNumber, pickThrow } from "../pickers.js";

const D12 = { least: 1, most: 12 };
/** What is picked and not yet sent, and for which roll. A player has no undo, so sending is a tap of its own. */
let picked = { number: "", roll: "", owed: 0 };
/** The revision that their ending a turn brought. If they are shown acting still, play has moved on out of their sight. */
let endedAt = { revision: -1, turn: "" };

/** @param {PlayersState} state */
export const hasEnded = ({ revision, view }) => revision === endedAt.revision && view.turn === endedAt.turn;

/**
 * @param {PlayersState} state
 * @param {Seat} seat
 */
const rollOf = ({ view }, { owed, sum }) => `${view.turn} ${owed} ${sum?.most}`;

/**
 * @param {PlayersState} state
 * @param {Seat} seat
 * @param {Row} row
 */
export function rollPanel(state, seat, { detail, score }) {
  const { name, owed, sum } = seat;
  if (picked.roll !== rollOf(state, seat)) {
    if (picked.owed) closeSheet(); // it was for a roll that has been made
    picked = { number: "", roll: rollOf(state, seat), owed };
  }
  const waits = state.awaiting === "deal" && score !== null;
  if (!owed) return waits && h("p", "panel", `Your initiative is ${score}. Others have yet to roll.`);
  /** @param {string} number */
  function pick(number) {
    picked.number = number;
    page.redraw();
  }
  const asks = sum
    ? `Throw ${sum.dice}d6${sum.lost ? " to take off" : ""}, and tap ${sum.noun === "hits" ? "your hits" : sum.dice > 1 ? "what they come to" : "its face"}`
    : `Roll the d12${owed > 1 ? `: ${owed} rolls to go` : ""}`;
  const faces = () => pickThrow(name, owed, (thrown) => run(`roll ${thrown} ${quote(name)}`));
  const total = () => pickNumber("Your whole total", (number) => run(`score ${number} ${name}`));
  const typed = () => pickNumber(asks, (number) => run(`dice ${number} ${name}`));
  return h(
    "section",
    { className: "panel", id: "roll" },
    h("h2", "", sum && detail.includes("d6") ? `Your initiative: ${detail}` : "Your initiative"),
    h("p", "", asks),
    between(sum ?? D12, pick, picked.number) || buttons(button("Type it…", typed, "lit")),
    sum && buttons(owed > 1 && button("Each die…", faces), !sum.alone && button("The whole total…", total)),
  );
}

/** @param {Seat} seat */
export function reactions({ actions }) {
  const groups = [...new Set(actions.map(({ group }) => group))].filter(Boolean);
  return groups.map((group) => {
    const own = actions.filter((action) => action.group === group);
    const offers = own.map(({ label, command }) => button(label, () => send(command), "long"));
    return h("section", { key: group }, h("h2", "", group), h("div", "grid three", offers));
  });
}

/**
 * The large buttons at the foot of the page.
 * @param {PlayersState} state
 * @param {Seat} seat
 */
export function presses(state, { name, owed, sum, actions, may_end_turn }) {
  const { turn } = state.view;
  /** @param {string} command */
  async function finish(command) {
    if (await send(command, true)) endedAt = { revision: page.state?.revision ?? -1, turn };
    page.redraw();
  }
  async function sendRoll() {
    if (await send(`${sum ? "dice" : "roll"} ${picked.number} ${name}`)) picked.number = "";
    page.redraw();
  }
  const isShared = !may_end_turn && state.view.called.includes(name) && !owed;
  const own = actions.filter(({ group }) => !(group || hasEnded(state)));
  return [
    ...own.map(({ label, command }) => button(label, () => send(command), command.startsWith("act") ? "lit" : "")),
    owed > 0 && picked.number && button(`Send ${picked.number}`, sendRoll, "lit"),
    isShared && h("p", "", "The GM ends this turn"),
    may_end_turn && button("End my turn", () => finish("next"), hasEnded(state) ? "" : "lit"),
  ];
}
