/** @import {GmState, Question, Row, View} from "../../types.js" */
import { h } from "../../dom.js";
import { call, hand, rows, timeline } from "../../fight.js";
import { diceButtons, editCombatant, mendCard, pickSurprised, showCombatant } from "../combatant.js";
import { button, buttons, openSheet, run } from "../../controls.js";
import { pickCard, pickD6, pickNumber, pickRoll } from "../../pickers.js";

/** @param {View} view */
export const notice = (view) => view.notice && h("p", view.alarm ? "alarm" : "", view.notice);

/**
 * @param {Question} question
 * @param {GmState} state
 */
function otherAnswers({ of, choices }, { setup }) {
  if (of === "card")
    return [
      button(choices.length > 1 ? "Another card…" : "Name it…", () =>
        pickCard("This card is", (card) => run(`answer ${card}`, true)),
      ),
      button("Learn it…", () => pickCard("Always read this card as", (card) => run(`learn ${card}`))),
    ];
  if (of === "throw" || !setup.takes.d6) return [];
  return choices[0]?.command.includes("d6:")
    ? [button("It is a d12…", () => pickRoll("The d12 shows", (face) => run(`answer d12:${face}`, true)))]
    : [button("It is a d6…", () => pickD6("The d6 shows", (face) => run(`answer ${face}`, true)))];
}

/**
 * @param {Question} question
 * @param {GmState} state
 */
function asking(question, state) {
  const { text, note, picture, choices, likeliest, of } = question;
  const answers = choices.map(({ label, command }, n) =>
    button(label, () => run(command, true), n === likeliest ? "lit" : ""),
  );
  const faces = of === "die" ? answers.splice(0, answers.length - 1) : [];
  return h(
    "section",
    "question",
    h("h1", "", text),
    note && h("p", "quiet", note),
    h("img", { className: "picture", src: `data:image/jpeg;base64,${picture}`, alt: `The ${of} in question` }),
    faces.length > 0 && h("div", "grid six", faces),
    buttons(answers),
    buttons(otherAnswers(question, state)),
  );
}

/** @param {GmState} state */
function inputs(state) {
  const { view, awaiting_for: owed } = state;
  const { takes, sums, surprisable } = state.setup;
  const anyone = view.rows.length > 0;
  const score = () => pickNumber(`${owed}'s total`, (total) => run(`score ${total} ${owed}`));
  const deal = () => pickCard(owed ? `A card for ${owed}` : "The card", (card) => run(`card ${card}`));
  const roll = () => pickRoll("The d12 shows", (face) => run(`roll ${face}`));
  return buttons(
    owed && diceButtons(state, owed, "lit"),
    owed && takes.scores && !sums[owed]?.alone && button("Total…", score, "lit"),
    anyone && takes.cards && button("Card…", deal),
    anyone && takes.rolls && button("d12…", roll),
    state.round === 1 && surprisable.length > 1 && button("Surprise…", () => pickSurprised(state)),
    button("Add…", () => editCombatant(state), anyone ? "" : "lit"),
    button("Redo", () => run("redo", true)),
  );
}

/** @param {GmState} state */
export function draw(state) {
  const { view } = state;
  /** @type {(row: Row, face: string) => void} */
  const card = (row, face) => mendCard(state, row, face);
  /** @param {Row} row */
  const pool = (row) => openSheet(`${row.name}'s dice`, h("div", "thrown", hand(row, card)));
  return [
    view.question && asking(view.question, state),
    call(view),
    notice(view),
    h("p", "quiet", view.prompt),
    timeline(view),
    inputs(state),
    rows(view, { name: (row) => showCombatant(state, row), card, pool }),
  ];
}
