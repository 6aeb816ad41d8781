// What a seated player can do just now.

/** @import {PlayersState, Row, Seat} from "../types.js" */
import { page, quote } from "../api.js";
import { button, buttons, commandButton } from "../controls.js";
import { h } from "../dom.js";
import { between, pickNumber, pickThrow } from "../pickers.js";
import { closeSheet, run } from "../sheet.js";

const D12 = { least: 1, most: 12 };
/** What is picked and not yet sent, and for which roll. A player has no undo, so sending is a tap of its own. */
let picked = { number: "", roll: "" };

/**
 * Forgets what was picked, and closes the sheet, when the roll that they were for is no longer owed.
 * @param {PlayersState} state
 * @param {Seat | undefined} seat
 */
export function followRoll({ moment }, seat) {
  const roll = seat?.owed ? `${moment.deal} ${seat.owed} ${seat.sum?.most}` : "";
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
  const { name, owed, sum } = seat;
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
  const faces = () => pickThrow(name, owed, (thrown) => `roll ${thrown} ${quote(name)}`);
  const total = () => pickNumber("Your whole total", (number) => `score ${number} ${name}`);
  const typed = () => pickNumber(asks, (number) => `dice ${number} ${name}`, sum ?? D12);
  return h(
    "section",
    { className: "panel", id: "roll" },
    h("h2", "", sum && detail.includes("d6") ? `Your initiative: ${detail}` : "Your initiative"),
    h("p", "", asks),
    between(sum ?? D12, (number) => () => pick(number), picked.number) || buttons(button("Type it…", typed, "lit")),
    sum && buttons(owed > 1 && button("Each die…", faces), !sum.alone && button("The whole total…", total)),
  );
}

/** @param {Seat} seat */
export function reactions({ actions }) {
  const groups = [...new Set(actions.map(({ group }) => group))].filter(Boolean);
  return groups.map((group) => {
    const own = actions.filter((action) => action.group === group);
    const offers = own.map(({ label, command }) => commandButton(label, command, "long"));
    return h("section", { key: group }, h("h2", "", group), h("div", "grid three", offers));
  });
}

/**
 * The large buttons at the foot of the page.
 * @param {PlayersState} state
 * @param {Seat} seat
 */
export function presses(state, { name, owed, sum, actions, may_end_turn }) {
  const isActing = state.acting.some((actor) => actor.name === name) && state.awaiting === "next";
  const own = actions.filter(({ group }) => !group);
  const roll = `${sum ? "dice" : "roll"} ${picked.number} ${name}`;
  const end = h("button", { className: "lit", means: state.moment.turn, onclick: () => run("next") }, "End my turn");
  return [
    ...own.map(({ label, command }) => commandButton(label, command, command.startsWith("act") ? "lit" : "")),
    owed > 0 && picked.number && commandButton(`Send ${picked.number}`, roll, "lit"),
    isActing && !may_end_turn && h("p", "", "The GM ends this turn"),
    may_end_turn && end,
  ];
}
