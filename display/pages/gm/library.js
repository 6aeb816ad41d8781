// Saved encounters: starting, keeping and uploading them.

/** @import {GmState, Saved, UploadRefused} from "../types.js" */
/** @import {Outcome} from "../api.js" */
import { page, post } from "../api.js";
import { button, buttons, fileButton, item, leadingTo } from "../controls.js";
import { h } from "../dom.js";
import { tell } from "../notices.js";
import { askText, confirmFirst } from "../pickers.js";
import { finishWith, openSheet, run } from "../sheet.js";
import { place, turnTo } from "./places.js";

const ROSTERS = { accept: ".csv,.xlsx,.toml,.tsv,.txt", most: 64_000 };

/** @param {Saved} saved */
export const members = ({ party, foes }) =>
  [foes.join(", "), party.length && `${foes.length ? "with " : ""}${party.join(", ")}`].filter(Boolean).join("; ");

/** @param {string} command One that the Fight tab shows the result of. */
export async function play(command) {
  const { left } = place;
  if ((await run(command)) && left === place.left) turnTo("Fight");
}

/**
 * @param {string} label
 * @param {string} command
 */
export const playButton = (label, command, className = "") =>
  leadingTo(
    [command],
    button(label, () => play(command), className),
  );

/**
 * @param {GmState} state
 * @param {(label: string) => unknown} tapped
 */
export function encounters({ setup, view }, tapped) {
  const lines = Object.entries(setup.saved).map(([label, saved]) => {
    const start = h(
      "button",
      { className: view.resting ? "lit" : "", ariaLabel: `Start ${label}`, onclick: () => play(`start ${label}`) },
      "Start",
    );
    return item(label, members(saved), () => tapped(label), null, start);
  });
  return h("div", "rows", lines);
}

/**
 * Asks first, if that would write over another.
 * @param {string} label
 * @param {(label: string, replace: boolean) => unknown} keep
 * @param {string} was The label that it has already.
 */
export function keepAs(label, keep, was = "") {
  /** @param {string} text */
  const same = (text) => text.normalize().trim().replace(/\s+/g, " ").toUpperCase();
  const known = page.state && "setup" in page.state ? Object.keys(page.state.setup.saved) : [];
  const taken = known.find((other) => other !== was && same(other) === same(label));
  if (!taken) return keep(label, false);
  const rename = button("Choose another name", () => askLabel("Save", keep, label, was));
  return confirmFirst(
    `Replace ${taken}?`,
    "An encounter of that name is saved already.",
    "Replace it",
    () => keep(label, true),
    rename,
  );
}

/**
 * @param {string} title
 * @param {(label: string, replace: boolean) => unknown} keep
 */
export const askLabel = (title, keep, text = "", was = "") =>
  askText(title, "Under the name", (label) => keepAs(label, keep, was), text);

/**
 * @param {File} file
 * @param {Record<string, string>} query
 */
async function upload(file, query) {
  const route = `/api/roster?${new URLSearchParams({ name: file.name, ...query })}`;
  /** @type {Outcome<UploadRefused> & {isStillOpen: boolean}} */
  const { ok, answer, isStillOpen } = await finishWith(() => post(route, file));
  const columns = Object.entries(answer.columns ?? {});
  if (ok) tell(query.save ? `Saved ${file.name} as ${query.save}, under Encounters.` : `Uploaded ${file.name}.`);
  if (ok && isStillOpen && !query.save && place.tab === "Encounters") turnTo("Fight");
  if (columns.length && isStillOpen) {
    const choices = columns.map(([column, cells]) =>
      item(cells.join(", "), "", () => upload(file, { ...query, column })),
    );
    openSheet("Which column has the names?", h("div", "rows", choices));
  }
}

/** @param {File} file */
function offerUses(file) {
  /** @type {(save: string, replace: boolean) => unknown} */
  const keep = (save, replace) => upload(file, replace ? { save, replace: "" } : { save });
  const label = file.name.replace(/\.[^.]*$/, "");
  openSheet(
    file.name,
    buttons(button("Keep it as an encounter…", () => askLabel(file.name, keep, label), "lit")),
    buttons(
      button("They join this fight", () => upload(file, { join: "" })),
      button("A new fight with them alone", () => upload(file, {})),
    ),
  );
}

export const uploadButton = () => fileButton("Upload…", ROSTERS, offerUses);
