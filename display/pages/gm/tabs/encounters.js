/** @import {GmState} from "../../types.js" */
import { page } from "../../api.js";
import { button, buttons, commandButton, item } from "../../controls.js";
import { h } from "../../dom.js";
import { openSheet, run } from "../../sheet.js";
import { askLabel, encounters, members, playButton, uploadButton } from "../library.js";
import * as drafting from "./draft.js";
import { notice } from "./fight.js";

let justDeleted = "";

/** @param {string} label */
async function forget(label) {
  if (!(await run(`forget ${label}`))) return;
  justDeleted = label;
  page.redraw();
  scrollTo(0, 0);
}

/**
 * @param {GmState} state
 * @param {string} label
 */
export function showEncounter({ setup }, label) {
  const saved = setup.saved[label];
  /** @type {(to: string, replace: boolean) => Promise<void>} */
  async function rename(to, replace) {
    const whole = await drafting.draftOf(setup, label);
    if (whole) drafting.save(setup, whole, to, replace);
  }
  openSheet(
    label,
    saved && h("p", "quiet", members(saved)),
    buttons(playButton("Start, with this party", `start ${label}`, "lit")),
    buttons(
      playButton("They join this fight", `join ${label}`),
      playButton("A new fight with them alone", `load ${label}`),
    ),
    buttons(
      button("Edit…", () => drafting.edit(setup, label)),
      button("Rename…", () => askLabel(`Rename ${label}`, rename, label, label)),
      button("Delete", () => forget(label)),
    ),
  );
}

/**
 * @param {string} title
 * @param {"all" | "party" | "foes"} whom
 */
const saveButton = (title, whom) =>
  button(title, () => askLabel(`Save ${title.toLowerCase()}`, (label) => run(`save ${whom} ${label}`)));

/** @param {GmState} state */
export function draw(state) {
  const { setup, view } = state;
  if (drafting.draft) return drafting.draw(state, drafting.draft);
  /** @param {string} label */
  const bringBack = (label) => commandButton("Bring back", `unforget ${label}`);
  const deleted = setup.deleted.map((label) => item(label, "", null, null, bringBack(label)));
  return [
    view.alarm && notice(view),
    setup.deleted.includes(justDeleted) &&
      h("div", "panel bar", h("p", "", `Deleted ${justDeleted}.`), bringBack(justDeleted)),
    Object.keys(setup.saved).length
      ? encounters(state, (label) => showEncounter(state, label))
      : h(
          "p",
          "quiet",
          "An encounter is the foes of one fight. Write it here at any time: the fight in play goes on untouched.",
        ),
    buttons(
      button("New encounter…", () => drafting.edit(setup), "lit"),
      uploadButton(),
    ),
    setup.roster.length > 0 && h("h2", "", "Save from this fight"),
    setup.roster.length > 0 &&
      buttons(
        view.rows.some((row) => !row.party) && saveButton("The foes", "foes"),
        view.rows.some((row) => row.party) && saveButton("The party", "party"),
        saveButton("Everyone", "all"),
      ),
    deleted.length > 0 && h("details", "panel", h("summary", "", "Deleted or replaced"), h("div", "rows", deleted)),
  ];
}
