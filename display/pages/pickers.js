// Sheets that ask for a card, a roll, some d6s, a number or some text.

import { button, buttons, field, focusSheet, form, openSheet } from "./controls.js";
/** @import {Content} from "./dom.js" */
import { classes, find, h, render } from "./dom.js";
import { d6, faceText, ink } from "./fight.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const SUITS = ["S", "H", "D", "C"];
const [MOST_DIGITS, MOST_CHOICES] = [3, 30];

/** @typedef {(picked: string) => unknown} Picked */

/**
 * @param {string} title
 * @param {Picked} picked
 * @param {Content[]} more
 */
export function pickCard(title, picked, ...more) {
  /** @param {string} card */
  const suited = (card) => button(faceText(card), () => picked(card), classes("held", ink(card)));
  /** @param {string} rank */
  const pickSuit = (rank) =>
    openSheet(
      title,
      h(
        "div",
        "grid",
        SUITS.map((suit) => suited(rank + suit)),
      ),
    );
  const ranks = RANKS.map((rank) => button(rank, () => pickSuit(rank)));
  openSheet(
    title,
    h(
      "div",
      "grid",
      ranks,
      button("Joker", () => picked("JOKER")),
    ),
    ...more,
  );
}

/**
 * @param {string} title
 * @param {Picked} picked
 * @param {Content[]} more
 */
export function pickRoll(title, picked, ...more) {
  const faces = Array.from({ length: 12 }, (_, n) => String(n + 1));
  openSheet(
    title,
    h(
      "div",
      "grid",
      faces.map((face) => button(face, () => picked(face))),
    ),
    ...more,
  );
}

/**
 * @param {string} title
 * @param {Picked} picked
 * @param {Content[]} more
 */
export function pickD6(title, picked, ...more) {
  const faces = [..."123456"].map((n) => `d6:${n}`);
  const dice = faces.map((face) =>
    h("button", { className: "cube", type: "button", onclick: () => picked(face) }, d6(face)),
  );
  openSheet(title, h("div", "grid three repeats", dice), ...more);
}

/**
 * A tap for each die; the last sends them all.
 * @param {string} name
 * @param {number} count
 * @param {Picked} picked
 * @param {string[]} sofar
 */
export function pickThrow(name, count, picked, sofar = []) {
  /** @param {string[]} faces */
  const goOn = (faces) => (faces.length < count ? pickThrow(name, count, picked, faces) : picked(faces.join(" ")));
  pickD6(
    count > 1 ? `${name}'s die ${sofar.length + 1} of ${count}` : `${name}'s die`,
    (face) => goOn([...sofar, face]),
    sofar.length > 0 && [
      h("div", "thrown", sofar.map(d6)),
      buttons(button("Take one back", () => goOn(sofar.slice(0, -1)))),
    ],
  );
}

/**
 * @param {string} title
 * @param {Picked} picked
 */
export function pickNumber(title, picked) {
  let typed = "";
  /** @param {string} key */
  function press(key) {
    typed = key === "⌫" ? typed.slice(0, -1) : (typed + key).slice(0, MOST_DIGITS);
    render(find("dialog .typed"), typed);
  }
  const keys = [..."123456789⌫0"].map((key) => button(key, () => press(key), "repeats"));
  const ok = button("OK", () => typed && picked(typed), "lit");
  openSheet(title, h("div", "typed"), h("div", "grid three", keys, ok));
}

/**
 * A button for each number, if there are few enough to show.
 * @param {{least: number, most: number}} span
 * @param {Picked} picked
 * @param {string} [lit]
 */
export function between({ least, most }, picked, lit) {
  const numbers = Array.from({ length: most - least + 1 }, (_, n) => String(least + n));
  const choices = numbers.map((number) => button(number, () => picked(number), number === lit ? "lit" : ""));
  return numbers.length <= MOST_CHOICES && h("div", "grid six", choices);
}

/**
 * @param {string} title
 * @param {{least: number, most: number}} span
 * @param {Picked} picked
 */
export function pickBetween(title, span, picked) {
  const choices = between(span, picked);
  return choices ? openSheet(title, choices) : pickNumber(title, picked);
}

/**
 * @param {string} title
 * @param {string} label
 * @param {Picked} picked
 */
export function askText(title, label, picked, text = "") {
  const ok = buttons(h("button", "lit", "OK"));
  openSheet(
    title,
    form((values) => picked(String(values.text)), field("text", label, text), ok),
  );
  focusSheet();
}

/**
 * @param {string} title
 * @param {string} warning
 * @param {string} label
 * @param {() => unknown} confirmed
 * @param {Content[]} others
 */
export function confirmFirst(title, warning, label, confirmed, ...others) {
  openSheet(title, h("p", "", warning), buttons(...others, button(label, confirmed, "lit")));
}
