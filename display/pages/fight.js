// The fight, as both pages show it.

/** @import {Row, View} from "./types.js" */
import { classes, find, h, render } from "./dom.js";

// The selector after each sign keeps it from becoming an emoji.
/** @type {Record<string, string>} */
const SIGNS = { S: "♠\ufe0e", H: "♥\ufe0e", D: "♦\ufe0e", C: "♣\ufe0e" };
/** @type {Record<Row["state"], string>} */
const MARKS = { acting: "▶\ufe0e ", owed: "▷ ", next: "› ", waiting: "", out: "✗ " };
const LONG_NAMES = 24; // characters
const LONG_TOKEN = 3;
const MOST_DICE = 6; // that a row shows

const PIPS = ["4", "26", "246", "0268", "02468", "023568"]; // places in a 3 x 3 grid

/** @param {string} face */
export const isD6 = (face) => face.startsWith("d6:");

/** @param {string} face */
export function d6(face) {
  const pips = PIPS[Number(faceText(face)) - 1] ?? "";
  const places = [..."012345678"].map((place) => h("i", pips.includes(place) ? "pip" : ""));
  return h("span", { className: "d6", role: "img", ariaLabel: `d6: ${faceText(face)}` }, places);
}

/** @param {string} face */
function parts(face) {
  const sign = SIGNS[face.slice(-1)];
  return face === "JOKER" ? ["Joker"] : sign ? [face.slice(0, -1), sign] : [face.replace(/^d\d+:/, "")];
}

/** @param {string} face */
export const faceText = (face) => parts(face).join("");

/** @param {string} face */
export const ink = (face) => /[HD]$/.test(face) && "red";

/** @param {View} view */
function figure({ face, thrown, token }) {
  if (thrown.length) {
    const dice = thrown.map((one) => (isD6(one) ? d6(one) : h("span", "d12", one)));
    return h("div", "thrown", dice);
  }
  if (face) {
    const lines = parts(face).map((part) => h("div", "", part));
    return h("div", classes("face", ink(face), face === "JOKER" && "long"), lines);
  }
  if (token) return h("div", classes("face token", token.length > LONG_TOKEN && "long"), token);
  return h("div", "face blank", Object.values(SIGNS).join(""));
}

/** @param {View} view */
export function call(view) {
  const names = new Intl.ListFormat("en-GB").format(view.names);
  return h(
    "section",
    "call",
    h(
      "figure",
      "",
      figure(view),
      (view.face || view.token || view.thrown.length > 0) && h("figcaption", "quiet", view.caption),
    ),
    h(
      "div",
      { role: "status" },
      h("h2", "", view.lead),
      h("p", classes("names", names.length > LONG_NAMES && "many"), names),
      view.reminder && h("p", "reminder", view.reminder),
      h("p", "then", view.then),
      h("p", "quiet", view.note),
    ),
  );
}

/** @param {View} view */
export function timeline(view) {
  const first = Math.max(0, view.timeline.findIndex((step) => step.state !== "past") - 1);
  const steps = view.timeline.slice(first);
  const items = steps.map((step) => h("li", step.state, h("b", "", step.label), step.names.join(" + ")));
  return items.length > 0 && h("ol", "timeline", items);
}

/** @typedef {{name: (row: Row) => void, pool: (row: Row) => void, card: (row: Row, face: string) => void}} Taps */

/**
 * @param {Row} row
 * @param {Taps["card"]} [tapped]
 */
export const hand = (row, tapped) =>
  row.cards.map(({ face, spent }) => {
    const className = classes("held", isD6(face) && "cube", ink(face), spent && "spent");
    const onclick = () => tapped?.(row, face);
    return h(tapped ? "button" : "span", { className, onclick }, isD6(face) ? d6(face) : faceText(face));
  });

/**
 * @param {View} view
 * @param {Taps} [taps] With these, the name and each card are buttons.
 */
export function rows(view, taps) {
  const tag = taps ? "button" : "span";
  /** @param {Row} row */
  function line(row) {
    const notes = [row.state === "out" && "out", ...row.badges, row.detail].filter(Boolean).join(" · ");
    const isPool = row.cards.length > MOST_DICE && row.cards.some(({ face }) => isD6(face));
    const pool = h(tag, { onclick: () => taps?.pool(row) }, `${row.cards.length} dice`);
    return h(
      "div",
      { key: row.name, className: `row ${row.state}` },
      h(tag, { className: "who", onclick: () => taps?.name(row) }, MARKS[row.state] + row.name, h("small", "", notes)),
      h("div", "hand", isPool ? pool : hand(row, taps?.card)),
    );
  }
  return h("section", "rows", inTurnOrder(view).map(line));
}

/**
 * By each one's first turn, so that the rows keep their places through the round.
 * @param {View} view
 */
function inTurnOrder({ rows, timeline }) {
  const order = [...new Set([...timeline.flatMap((step) => step.names), ...rows.map((row) => row.name)])];
  return [...rows].sort((one, other) => order.indexOf(one.name) - order.indexOf(other.name));
}

/** @param {View} view */
export function showHeading(view) {
  render(find("#round"), `Round ${view.round}`);
  render(find("#title"), view.title);
}
