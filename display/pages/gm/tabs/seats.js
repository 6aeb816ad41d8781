// The players' seats, and the GM's own code.

/** @import {GmState, Invitation} from "../../types.js" */
import { page, post } from "../../api.js";
import { button, buttons, commandButton, item, run } from "../../controls.js";
import { h } from "../../dom.js";
import { avatar } from "../../fight.js";
import { confirmFirst } from "../../pickers.js";
import { fetched } from "../places.js";
import { loadNetwork, networkHealth } from "./network.js";

/** @type {(route: string, version?: unknown) => Invitation | {error: string} | undefined} */
const invitation = fetched();
let resets = 0;

function offerReset() {
  async function reset() {
    await run("seats reset");
    resets++;
    page.redraw();
  }
  confirmFirst("A new code for the players?", "Every seat is freed, and the old code takes none.", "New code", reset);
}

function offerRenewal() {
  async function renew() {
    /** @type {{answer: {token?: string}}} */
    const { answer } = await post("/api/token");
    if (!answer.token) return;
    localStorage.setItem("token", answer.token);
    location.reload();
  }
  confirmFirst("Lock other GMs out?", "Every other phone that has the GM's page loses it.", "Lock them out", renew);
}

/** @param {GmState} state */
export function draw({ setup, view }) {
  const code = invitation("/api/invitation", resets);
  const wifi = networkHealth(view) && loadNetwork();
  const seats = setup.seated.map((name) => {
    const row = view.rows.find((one) => one.name === name);
    const free = h("button", { ariaLabel: `Free ${name}`, onclick: () => run(`free ${name}`) }, "Free");
    return item(name, row ? "" : "not in this fight", () => {}, row && avatar(row), free);
  });
  return [
    h(
      "p",
      "",
      setup.seats_open ? "Players scan this, and pick their character." : "Seats are off: players can only watch.",
    ),
    wifi &&
      "state" in wifi &&
      wifi.state === "hotspot" &&
      h("p", "", `They must first join ${wifi.hotspot}, with the password ${wifi.hotspot_password}`),
    code &&
      "link" in code &&
      h(
        "div",
        "",
        h("img", { className: "code", src: code.picture, alt: "The players' code" }),
        h("p", "quiet", code.link),
      ),
    buttons(
      commandButton("Show it on the screen", "show players"),
      setup.seats_open
        ? commandButton("Turn seats off", "seats off")
        : commandButton("Turn seats on", "seats on", "lit"),
    ),
    h("h2", "", seats.length ? "Seated" : "Nobody is seated yet"),
    h("div", "rows", seats),
    buttons(button("A new code…", offerReset)),
    h("h2", "", "Another phone for the GM"),
    buttons(
      commandButton("Show the GM's code on the screen", "show phone"),
      button("Lock other GMs out…", offerRenewal),
    ),
  ];
}
