// The doctor's findings, and switching the Pi off.

/** @import {Finding} from "../../types.js" */
import { post } from "../../api.js";
import { button, buttons } from "../../controls.js";
import { h } from "../../dom.js";
import { confirmFirst } from "../../pickers.js";
import { closeSheet, openSheet, whileBusy } from "../../sheet.js";
import { beat, fetched } from "../places.js";

const MARKS = { ok: "✓", absent: "–", FAIL: "✗" };
/** @type {(route: string, version?: unknown) => Finding[] | {error: string} | undefined} */
const findings = fetched();

/** @param {Finding} finding */
const line = ({ name, verdict, text, remedy }) =>
  h(
    "div",
    { className: "panel", key: name },
    h("p", verdict === "FAIL" ? "alarm" : "", h("b", "", `${MARKS[verdict]} ${name} `), text),
    remedy && h("p", "quiet", `→ ${remedy}`),
  );

export function draw() {
  const found = findings("/api/doctor", beat());
  return found && "error" in found ? [h("p", "alarm", found.error)] : (found ?? []).map(line);
}

/**
 * @param {"off" | "restart"} how
 * @param {boolean} unsaved The fight is not being saved.
 */
function offerEnding(how, unsaved) {
  const [label, after] =
    how === "off"
      ? ["Switch off", "Pull the plug once the Pi's green light has stopped flashing."]
      : ["Restart", "This page comes back by itself, in about a minute."];
  const warning = unsaved
    ? "The fight is not being saved, and its last moves will be lost. Save a backup to this phone first."
    : "The fight is saved, and goes on where it was.";
  async function end() {
    if (!(await whileBusy(() => post("/api/power", JSON.stringify({ how, unsaved })))).ok) return;
    openSheet(how === "off" ? "Switching off" : "Restarting", h("p", "", after), buttons(button("OK", closeSheet)));
    addEventListener("table-found", closeSheet, { once: true });
  }
  confirmFirst(`${label} the Pi?`, warning, label, end);
}

/** @param {boolean} unsaved */
export const powerButtons = (unsaved) =>
  buttons(
    button("Restart…", () => offerEnding("restart", unsaved)),
    button("Switch off…", () => offerEnding("off", unsaved)),
  );
