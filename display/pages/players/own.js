// A seated player's own health and conditions, and their undo.

import { addCondition } from "../conditions.js";
/** @import {PlayersState, Row, Seat, View} from "../types.js" */
import { button, buttons, commandButton } from "../controls.js";
import { h } from "../dom.js";
import { badges } from "../fight.js";
import { actionButtons, checkPanels, conditionsFor, memberButtons, openHealthSheet } from "../health.js";

/**
 * @param {View} view
 * @param {Row} own
 */
function showOwn(view, own, member = 0) {
  const conditions = conditionsFor(view, own, member);
  openHealthSheet(
    view,
    own,
    member,
    !member && [h("p", "badges", badges(own)), memberButtons(own, (number) => showOwn(view, own, number))],
    conditions.length > 0 && h("h2", "", "Conditions"),
    actionButtons(conditions, own.name, member),
    buttons(!view.resting && button("Another, or for a time…", () => addCondition(view, own, member))),
  );
}

/**
 * Those that this player answers.
 * @param {PlayersState} state
 * @param {Seat} [seat]
 */
export const ownChecks = ({ view }, seat) =>
  view.checks.filter(({ name, outcomes }) => seat?.own && name === seat.name && outcomes.length > 0);

/**
 * @param {PlayersState} state
 * @param {Seat} seat
 */
export function ownPanel(state, seat) {
  const [{ view }, { own, slip }] = [state, seat];
  return [
    ...checkPanels(ownChecks(state, seat)),
    h(
      "section",
      { className: "panel", id: "own", key: "own" },
      own && own.badges.length > 0 && h("p", "badges", badges(own)),
      buttons(
        own && button("Health and conditions…", () => showOwn(view, own)),
        slip && commandButton(`Take back: ${slip}`, "undo"),
      ),
    ),
  ];
}
