// The GM's page: its tabs, and Next and Undo beneath them all.

/** @import {Child} from "../dom.js" */
/** @import {GmState} from "../types.js" */
import { adoptToken, call, headers, page, send } from "../api.js";
import { button, run } from "../controls.js";
import { find, h, render } from "../dom.js";
import { heading } from "../fight.js";
import { pickRoll } from "../pickers.js";
import { follow } from "../stream.js";
import { play } from "./library.js";
import { place, turnTo } from "./places.js";
import * as encounters from "./tabs/encounters.js";
import * as fight from "./tabs/fight.js";
import * as guide from "./tabs/guide.js";
import * as log from "./tabs/log.js";
import * as roster from "./tabs/roster.js";
import * as table from "./tabs/table.js";

/** @type {Record<string, {draw: (state: GmState) => Child[]}>} */
const TABS = { Fight: fight, Roster: roster, Encounters: encounters, Log: log, Table: table };
let dieFell = false;

function showStranger() {
  for (const part of ["header", "nav", "#recovery", "#presses"]) render(find(part));
  render(
    find("main"),
    h("p", "alarm", "This phone does not have the GM's token."),
    h(
      "p",
      "",
      "The GM's phone can show its code, under Table, then Players. With no such phone, tap ☰ on the table's screen.",
    ),
    h("a", { className: "button", href: "/" }, "The players' page"),
  );
}

/** @param {GmState} state */
function presses({ view, undo }) {
  const last = view.undo_means || undo;
  return [
    h("button", { id: "undo", disabled: !last, onclick: () => send("press undo", true) }, "Undo", h("small", "", last)),
    h(
      "button",
      { id: "next", className: "lit", disabled: view.resting, onclick: () => send("press next", true) },
      "Next",
      h("small", "", view.next_means || view.next_hint),
    ),
  ];
}

/** @param {GmState} state */
function content(state) {
  const step = place.tab === "Fight" && state.view.guide;
  if (step && step.step !== "deal") return guide.draw(state, step);
  return [step && guide.banner(step), ...(TABS[place.tab]?.draw(state) ?? [])];
}

/** @param {GmState} state */
function showGm(state) {
  const { view, setup } = state;
  const tabs = Object.keys(TABS).map((name) =>
    h("button", { onclick: () => turnTo(name), ariaCurrent: String(name === place.tab) }, name),
  );
  const stop = button("Stop it", () => send("show table"), "lit");
  render(find("header"), heading(view), !view.resting && button("End fight", () => play("end")));
  render(find("nav"), tabs);
  render(
    find("#recovery"),
    setup.recovery && h("div", { className: "alarm bar", role: "alert" }, h("p", "", setup.recovery), stop),
  );
  render(find("main"), h("div", { key: `${place.tab} ${place.within}` }, content(state)));
  render(find("#presses"), presses(state));
  const asked = dieFell;
  dieFell = Boolean(view.pad?.urgent);
  if (view.pad && dieFell && !asked) pickRoll(view.pad.label, (face) => run(`roll ${face}`));
}

page.redraw = () => page.state && ("setup" in page.state ? showGm(page.state) : showStranger());
await adoptToken("token", async (token) => "setup" in (await (await call("/api/state", {}, token)).json()));
follow(headers);
