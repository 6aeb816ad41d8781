// What a seated player can do just now.

/** @import {PlayersState, Row, Seat} from "../types.js" */
import { page, quote, send } from "../api.js";
import { button, buttons, run } from "../controls.js";
import { h } from "../dom.js";
import { between, pickNumber, pickThrow } from "../pickers.js";

const D12 = { least: 1, most: 12 };
/** What is picked and not yet sent, and for which roll. A player has no undo, so sending is a tap of its own. */
let picked = { number: "", roll: "" };
/** The turn that they last ended. If the page shows it still, play has moved on out of their sight. */
let ended = "";

/** @param {PlayersState} state */
const turnOf = ({ view }) => `${view.turn} ${view.called}`;

/** @param {PlayersState} state */
export function hasEnded(state) {
  if (ended !== turnOf(state)) ended = "";
  return Boolean(ended);
}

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
export function rollPanel(state, seat, { detail }) {
  const { name, owed, sum } = seat;
  if (picked.roll !== rollOf(state, seat)) picked = { number: "", roll: rollOf(state, seat) };
  if (!owed) return false;
  /** @param {string} number */
  function pick(number) {
    picked.number = number;
    page.redraw();
  }
  const asks = sum
    ? `Throw ${sum.dice}d6${sum.lost ? " to take off" : ""}, and tap ${sum.noun === "hits" ? "your hits" : "what they come to"}`
    : `Roll the d12${owed > 1 ? `: ${owed} rolls to go` : ""}`;
  const faces = () => pickThrow(name, owed, (thrown) => run(`roll ${thrown} ${quote(name)}`));
  const total = () => pickNumber("Your whole total", (number) => run(`score ${number} ${name}`));
  const typed = () => pickNumber(asks, (number) => run(`dice ${number} ${name}`));
  return h(
    "section",
    { className: "panel", id: "roll" },
    h("h2", "", sum && detail ? `Your initiative: ${detail}` : "Your initiative"),
    h("p", "", asks),
    between(sum ?? D12, pick, picked.number) || buttons(button("Type it…", typed, "lit")),
    sum && buttons(button("Each die…", faces), !sum.alone && button("The whole total…", total)),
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
  const turn = turnOf(state);
  /** @param {string} command */
  async function finish(command) {
    if (await send(command, true)) ended = turn;
    page.redraw();
  }
  async function sendRoll() {
    if (await send(`${sum ? "dice" : "roll"} ${picked.number} ${name}`)) picked.number = "";
    page.redraw();
  }
  const own = actions.filter(({ group }) => !(group || hasEnded(state)));
  return [
    ...own.map(({ label, command }) => button(label, () => send(command), may_end_turn ? "" : "lit")),
    owed > 0 && picked.number && button(`Send ${picked.number}`, sendRoll, "lit"),
    may_end_turn && button("End my turn", () => finish("next"), hasEnded(state) ? "" : "lit"),
  ];
}
