/** @import {GmState, Setup, UploadRefused} from "../../types.js" */
import { find, h } from "../../dom.js";
import { complain, post } from "../../api.js";
import { editCombatant } from "../combatant.js";
import { button, buttons, closeSheet, commandButton, openSheet, run } from "../../controls.js";
import { askText } from "../../pickers.js";
import { notice } from "./fight.js";

const LARGEST_UPLOAD = 64_000; // bytes
const KINDS = ".csv,.xlsx,.toml,.tsv,.txt";

/**
 * @param {File} file
 * @param {string} query
 */
async function upload(file, query) {
  /** @type {{ok: boolean, answer: Partial<UploadRefused>}} */
  const { ok, answer } = await post(`/api/roster?name=${encodeURIComponent(file.name)}${query}`, file);
  const columns = Object.entries(answer.columns ?? {});
  if (ok) closeSheet();
  else if (columns.length) {
    const choices = columns.map(([n, cells]) => item(cells.join(", "), "", () => upload(file, `${query}&column=${n}`)));
    openSheet("Which column has the names?", h("div", "rows choices", choices));
  }
}

/** @param {Event} event */
function chosen(event) {
  const input = /** @type {HTMLInputElement} */ (event.target);
  const file = input.files?.[0];
  input.value = "";
  if (!file) return;
  if (file.size > LARGEST_UPLOAD) return complain(`${file.name} is larger than the limit of 64 kB: save it as CSV`);
  const start = button("Start a new fight with them", () => upload(file, ""), "lit");
  openSheet(
    file.name,
    buttons(
      start,
      button("They join this fight", () => upload(file, "&join")),
    ),
  );
}

/**
 * @param {string} title
 * @param {string} detail
 * @param {() => unknown} onclick
 */
function item(title, detail, onclick) {
  const label = h("button", { className: "who", onclick }, title, h("small", "", detail));
  return h("div", { key: title, className: "row" }, label);
}

/**
 * @param {Setup} setup
 * @param {Setup["blank"]} keys
 */
function summary(setup, keys) {
  const read = setup.systems[setup.system]?.keys ?? [];
  const overruled = keys.initiative && read.includes("initiative") ? ["reaction", "intuition", "dice"] : [];
  const own = read.filter((key) => keys[key] && String(keys[key]) && !overruled.includes(key));
  const general = [keys.side, keys.count !== 1 && `×${keys.count}`, keys.hidden ? "hidden" : keys.auto && "auto"];
  return [...general, ...own.map((key) => `${key.replace("_", " ")} ${keys[key]}`)].filter(Boolean).join(" · ");
}

/** @param {[string, string[]]} saved */
function savedRoster([label, names]) {
  const choices = buttons(
    commandButton("Start a new fight with them", `load ${label}`, "lit"),
    commandButton("They join this fight", `join ${label}`),
    commandButton("Delete", `forget ${label}`),
  );
  return item(label, names.join(", "), () => openSheet(label, h("p", "quiet", names.join(", ")), choices));
}

/**
 * @param {string} label
 * @param {"all" | "party" | "foes"} whom
 */
const saveButton = (label, whom) =>
  button(label, () => askText(label, "Under the name", (name) => run(`save ${whom} ${name}`)));

/** @param {GmState} state */
export function draw(state) {
  const { setup, view } = state;
  const combatants = setup.roster.map((keys) => {
    const name = String(keys.name);
    return item(name, summary(setup, keys), () => editCombatant(state, name));
  });
  return [
    view.alarm && notice(view),
    h("h2", "", "In deal order"),
    h("div", "rows", combatants),
    buttons(
      button("Add…", () => editCombatant(state), "lit"),
      button("Upload a roster…", () => find("input[type=file]").click()),
      h("input", { type: "file", hidden: true, accept: KINDS, onchange: chosen }),
    ),
    h("h2", "", "A new fight"),
    buttons(commandButton("With everyone", "new"), commandButton("With the party alone", "new party")),
    h("h2", "", "Saved parties and encounters"),
    h("div", "rows", Object.entries(setup.saved).map(savedRoster)),
    buttons(saveButton("Save the party", "party"), saveButton("Save the foes", "foes"), saveButton("Save all", "all")),
  ];
}
