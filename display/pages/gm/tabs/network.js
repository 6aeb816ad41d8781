// The Pi's Wi-Fi: its own hotspot, and the networks that it can join.

/** @import {GmState, InRange, NetworkForm, View} from "../../types.js" */
import { call, page, post } from "../../api.js";
import { button, buttons, closeSheet, focusSheet, form, item, openSheet } from "../../controls.js";
import { h } from "../../dom.js";
import { confirmFirst } from "../../pickers.js";
import { beat, fetched, place } from "../places.js";
import { healths, loadSettings, toggle } from "./settings.js";

const CANNOT_JOIN = "cannot be joined: it wants a user name, or uses WEP";
const WAY_BACK = "Where it knows no network, no phone can then reach it. The screen's ☰ switches this on again.";
/** @type {(route: string, version?: unknown) => NetworkForm | {error: string} | undefined} */
const networkForm = fetched();
/** @type {NetworkForm | undefined} As last heard: the table is out of reach while it moves. */
let last;
/** @type {unknown} */
let lastHeard;
/** @type {AbortController | undefined} */
let scannedFor;

/**
 * Only the installed service has one.
 * @param {View} view
 */
export const networkHealth = (view) => view.devices.find(({ name }) => name === "Network");

export const loadNetwork = () => networkForm("/api/network", beat());

/**
 * @param {string} route
 * @param {{name: string, password?: string}} wish
 */
async function ask(route, wish) {
  const { ok, answer } = await post(route, JSON.stringify(wish));
  if (!ok) return;
  last = /** @type {NetworkForm} */ (answer);
  closeSheet();
  page.redraw();
  scrollTo(0, 0);
}

/**
 * @param {string} name
 * @param {string} label
 */
const typed = (name, label, value = "") =>
  h(
    "p",
    "",
    h("label", "", label, h("input", { name, value, autocomplete: "off", autocapitalize: "off", spellcheck: false })),
  );

/**
 * @param {NetworkForm} now
 * @param {InRange} [network] Left out, its name is typed.
 */
function offerJoining(now, network) {
  const isKnown = network && now.known.includes(network.name);
  /** @param {Record<string, string | boolean>} values */
  const submit = ({ name = network?.name, password = "" }) =>
    ask("/api/network/join", { name: String(name), password: String(password) });
  openSheet(
    network ? `Join ${network.name}` : "Join another network",
    form(
      submit,
      !network && typed("name", "Its name"),
      network?.security !== "open" && typed("password", isKnown ? "Password, if it has changed" : "Password"),
      !now.wired &&
        h("p", "quiet", "Every phone must then move there too, and scan its code again. The fight plays on."),
      buttons(isKnown && button("Forget it…", () => offerForgetting(network.name)), h("button", "lit", "Join")),
    ),
  );
  if (!isKnown) focusSheet();
}

/** @param {string} name */
function offerForgetting(name) {
  const warning = "If Turncrier is on it, it goes to another known network, or raises its own hotspot.";
  confirmFirst(`Forget ${name}?`, warning, "Forget", () => ask("/api/network/forget", { name }));
}

/** @param {NetworkForm} now */
function moving({ joining, local_name, trial, wired }) {
  const token = encodeURIComponent(localStorage.getItem(page.tokenKey) ?? "");
  const href = `http://${local_name}:${location.port}/gm#${token}`;
  return h(
    "section",
    "panel",
    h("h1", "", "Joining ", h("bdi", "", joining), "…"),
    !wired && [
      h("p", "", "Move this phone to that network. Then scan the code on the table's screen, or tap below."),
      buttons(h("a", { className: "button lit", href }, "Open the page there")),
      h(
        "p",
        "quiet",
        `If it cannot join, or no phone gets through in ${trial / 60} minutes, it goes back to where it was.`,
      ),
    ],
  );
}

/** @param {NetworkForm} now */
function networks(now) {
  const away = now.known.filter((name) => !now.in_range.some((one) => one.name === name));
  /** @type {InRange[]} */
  const unseen = away.map((name) => ({ name, signal: 0, security: "wpa-psk" }));
  return [...now.in_range, ...unseen].map((network) => {
    const { name, signal, security } = network;
    const isOn = now.state === "joined" && name === now.name;
    const strength = signal ? `${signal > 60 ? "strong" : signal > 35 ? "fair" : "weak"} signal` : "not seen";
    const isKnown = now.known.includes(name);
    if (security === "other" && !isKnown) return item(name, CANNOT_JOIN, () => {});
    const notes = [isOn ? "✓ On it" : isKnown && "known", strength, security === "open" && "no password"];
    return item(name, notes.filter(Boolean).join(" · "), () =>
      isOn ? offerForgetting(name) : offerJoining(now, network),
    );
  });
}

/** @param {GmState} state */
export function draw({ view }) {
  const [heard, settings] = [loadNetwork(), loadSettings()];
  if (heard && heard !== lastHeard && "state" in heard) [last, lastHeard] = [heard, heard];
  const now = last;
  if (!now) return [];
  if (scannedFor !== place.left) {
    scannedFor = place.left;
    call("/api/network/scan", { method: "POST" }).catch(() => {});
  }
  return [
    now.joining && moving(now),
    !now.joining && now.failure && h("p", "alarm", now.failure),
    h("div", "", healths(view, "Network")),
    h("h2", "", now.state === "hotspot" ? "Networks that it saw before raising its own" : "Networks"),
    h("div", "rows", networks(now)),
    buttons(button("Another network…", () => offerJoining(now))),
    h("h2", "", "Its own hotspot"),
    settings && "settings" in settings && toggle(settings, "hotspot", "Raise it where no network is known"),
    settings && "settings" in settings && !settings.settings.hotspot && h("p", "alarm", WAY_BACK),
    h("p", "quiet", `It is called ${now.hotspot}, and its password is ${now.hotspot_password}`),
  ];
}
