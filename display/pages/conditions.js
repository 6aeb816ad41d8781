// Asks for any condition, and how long it lasts.

/** @import {Content} from "./dom.js" */
/** @import {Row, View} from "./types.js" */
import { quote } from "./api.js";
import { button, buttons, commandButton, field, form } from "./controls.js";
import { h } from "./dom.js";
import { aimed, titleOf } from "./health.js";
import { openSheet } from "./sheet.js";

const BY_TURNS = {
  "Until it starts": "start",
  "Until it ends": "turn",
  "2 turns": "2turns",
  "3 turns": "3turns",
  "10 turns": "10turns",
};
const BY_ROUNDS = {
  "1 round": "1round",
  ...Object.fromEntries([2, 3, 5, 10].map((n) => [`${n} rounds`, `${n}rounds`])),
  "Until cleared": "0",
};

/**
 * @param {View} view
 * @param {Row} bearer
 * @param {number} member
 */
export function addCondition(view, bearer, member) {
  const [{ name }, title] = [bearer, titleOf(bearer, member)];
  const usual = view.conditions.filter(({ label }) => !bearer.barred_conditions.includes(label));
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
          commandButton(words, aimed(`${start} ${quote(label)} ${length}`, name, member), "long"),
        ),
      );
    const others = view.rows.filter((row) => row.name !== by && row.state !== "out");
    others.sort((one, other) => Number(other.state === "acting") - Number(one.state === "acting"));
    openSheet(
      `${title}: how long does ${label} last?`,
      by === name && grid(BY_ROUNDS, "condition"),
      h("h2", "", `By ${by}'s next turn`),
      grid(BY_TURNS, by === name ? "condition" : `condition by=${quote(by)}`),
      others.length > 0 && h("h2", "", "Or by the turns of"),
      buttons(others.map((row) => button(row.name, () => pickLength(label, row.name)))),
    );
  }
  openSheet(
    `${title}: which condition?`,
    buttons(usual.map(({ label }) => button(label, () => pickLength(label)))),
    form(({ label }) => pickLength(label), field("label", "Something else", ""), buttons(h("button", "", "Go on"))),
  );
}
