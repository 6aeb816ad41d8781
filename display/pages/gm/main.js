// The GM's page: its tabs, and Next and Undo beneath them all.

/** @import {Child} from "../dom.js" */
/** @import {GmState} from "../types.js" */
import { find, h, render } from "../dom.js";
import { showHeading } from "../fight.js";
import { follow } from "../stream.js";
import { headers, page, send } from "../api.js";
import { run } from "../controls.js";
import { pickRoll } from "../pickers.js";
import * as fight from "./tabs/fight.js";
import * as log from "./tabs/log.js";
import * as roster from "./tabs/roster.js";
import * as system from "./tabs/system.js";
import * as table from "./tabs/table.js";

/** @typedef {{draw: (state: GmState, done: () => void) => Child[], leave?: () => void}} Tab */
/** @type {Record<string, Tab>} */
const TABS = { Fight: fight, Roster: roster, System: system, Table: table, Log: log };
let current = "Fight";
let dieFell = false;

/** @param {string} name */
function turnTo(name) {
  TABS[current]?.leave?.();
  current = name;
  page.redraw();
}

function showStranger() {
  render(
    find("main"),
    h("p", "alarm", "This phone does not have the GM's token."),
    h("p", "", "Scan the QR code on the table's screen (tap ☰, or press Q), or run “turncrier link”."),
    h("a", { className: "button", href: "/" }, "The players' page"),
  );
}

/** @param {GmState} state */
function showGm(state) {
  const { view } = state;
  const tabs = Object.keys(TABS).map((name) =>
    h("button", { type: "button", onclick: () => turnTo(name), ariaCurrent: String(name === current) }, name),
  );
  render(find("nav"), tabs);
  render(
    find("main"),
    h(
      "div",
      { key: current },
      TABS[current]?.draw(state, () => turnTo("Fight")),
    ),
  );
  render(find("#means"), view.next_means);
  render(find("#last"), view.undo_means || state.undo);
  find("#undo").toggleAttribute("disabled", !(view.undo_means || state.undo));
  const asked = dieFell;
  dieFell = Boolean(view.pad?.urgent);
  if (view.pad && dieFell && !asked) pickRoll(view.pad.label, (face) => run(`roll ${face}`));
}

page.redraw = () => {
  const { state } = page;
  if (!state) return;
  showHeading(state.view);
  for (const part of ["nav", "footer"]) find(part).hidden = !("setup" in state);
  if ("setup" in state) showGm(state);
  else showStranger();
};

find("#next").onclick = () => send("press next", true);
find("#undo").onclick = () => send("press undo", true);
follow(headers, (state) => {
  page.state = state;
  page.redraw();
});
