// An encounter that is being written or edited. The fight goes on untouched, and the draft outlasts a reload.

/** @import {Encounter, GmState, Setup} from "../../types.js" */
/** @import {Keys, Looks} from "../editor.js" */
import { complain, getJson, page, post } from "../../api.js";
import { button, buttons, closeSheet, item } from "../../controls.js";
import { h } from "../../dom.js";
import { avatar } from "../../fight.js";
import { confirmFirst } from "../../pickers.js";
import { blankFoe, openEditor, summary } from "../editor.js";
import { keepAs } from "../library.js";
import { turnTo } from "../places.js";

/** @typedef {{label: string, was: string, changed: boolean, members: {keys: Keys, looks: Looks}[]}} Draft */
/** @type {Draft | null} */
export let draft = JSON.parse(localStorage.getItem("draft") ?? "null");

/** @param {Draft | null} now */
function keep(now) {
  draft = now;
  localStorage.setItem("draft", JSON.stringify(now));
  closeSheet();
  page.redraw();
}

/**
 * @param {string} label
 * @returns {Promise<Draft | undefined>}
 */
export async function draftOf(label) {
  /** @type {Encounter | {error: string}} */
  const saved = await getJson(`/api/encounter?${new URLSearchParams({ label })}`);
  if ("error" in saved) return void complain(saved.error);
  const members = saved.combatants.map((keys, n) => ({
    keys,
    looks: { initials: "", portrait: saved.portraits[n] ?? "" },
  }));
  return { label, was: label, changed: false, members };
}

/** @param {string} [label] With none, a new one. */
export async function edit(label) {
  const opened = label ? await draftOf(label) : { label: "", was: "", changed: false, members: [] };
  if (opened) keep(opened);
  if (opened) turnTo("Encounters");
}

/**
 * @param {Setup} setup
 * @param {Draft} written
 * @param {string} label
 * @param {boolean} replace
 */
export async function save(setup, { members, was }, label, replace) {
  // Dice beside a printed initiative would overrule it.
  const combatants = members.map(({ keys }) =>
    Object.fromEntries(
      Object.entries(keys).filter(
        ([key, value]) => String(value) !== String(setup.blank[key]) && !(key === "dice" && keys.initiative),
      ),
    ),
  );
  if ((await post("/api/encounter", JSON.stringify({ label, was, replace, combatants }))).ok) keep(null);
}

/**
 * @param {Setup} setup
 * @param {Draft} now
 * @param {number} place Past the last, for a new one.
 */
function editMember(setup, now, place) {
  const { keys, looks } = now.members[place] ?? { keys: blankFoe(setup), looks: { initials: "", portrait: "" } };
  /** @param {Keys[]} instead */
  function put(...instead) {
    now.members.splice(place, 1, ...instead.map((own) => ({ keys: own, looks })));
    keep({ ...now, changed: true });
  }
  const others =
    place < now.members.length &&
    buttons(
      button("Duplicate", () => put(keys, keys)),
      button("Remove", () => put()),
    );
  openEditor(setup, keys, looks, (given) => put({ ...keys, ...given }), others);
}

/**
 * @param {GmState} state
 * @param {Draft} now
 */
export function draw({ setup }, now) {
  /** @param {Event} event */
  const oninput = (event) =>
    keep({ ...now, label: /** @type {HTMLInputElement} */ (event.target).value, changed: true });
  function submit() {
    if (!now.label.trim()) return complain("Give the encounter a name.");
    if (!now.members.length) return complain("Add a foe first.");
    return keepAs(now.label, (label, replace) => save(setup, now, label, replace), now.was);
  }
  const discard = () =>
    now.changed ? confirmFirst("Discard the changes?", "They are not saved.", "Discard", () => keep(null)) : keep(null);
  const lines = now.members.map(({ keys, looks }, place) =>
    item(String(keys.name), summary(setup, keys), () => editMember(setup, now, place), looks.portrait && avatar(looks)),
  );
  return [
    h("h1", "", now.was ? "Edit the encounter" : "A new encounter"),
    h("p", "", h("label", "", "Its name", h("input", { value: now.label, maxLength: 100, oninput }))),
    h("div", "rows", lines),
    buttons(button("Add a foe…", () => editMember(setup, now, now.members.length))),
    buttons(button("Cancel", discard), button("Save the encounter", submit, "lit")),
  ];
}
