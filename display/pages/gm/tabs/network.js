// The Pi's Wi-Fi: its own hotspot, and the networks that it can join.

/** @import {GmState, InRange, NetworkForm, View} from "../../types.js" */
import { call, page, post } from "../../api.js";
import { button, buttons, form, item } from "../../controls.js";
import { h } from "../../dom.js";
import { confirmFirst } from "../../pickers.js";
import { finishWith, focusSheet, openSheet } from "../../sheet.js";
import { choosePin } from "../pin.js";
import { beat, fetched, place } from "../places.js";
import { healths, loadSettings, toggle } from "./settings.js";

/** @type {Record<string, string>} By the network's security. */
const CANNOT_JOIN = {
  other: "cannot be joined: it wants a user name, or uses WEP",
  open: "cannot be joined: with no password, anyone nearby could take over this page",
};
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
  const { ok, answer } = await finishWith(() => post(route, JSON.stringify(wish)));
  if (!ok) return;
  last = /** @type {NetworkForm} */ (answer);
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
  const hasPassword = isKnown && !now.known_open.includes(network.name);
  /** @param {Record<string, string | boolean>} values */
  const submit = ({ name = network?.name, password = "" }) =>
    ask("/api/network/join", { name: String(name), password: String(password) });
  openSheet(
    network ? `Join ${network.name}` : "Join another network",
    form(
      submit,
      !network && typed("name", "Its name"),
      typed("password", hasPassword ? "Password, if it has changed" : "Password"),
      !now.wired &&
        h("p", "quiet", "Every phone must then move there too. Players scan their code again, and you give your PIN."),
      buttons(isKnown && button("Forget it…", () => offerForgetting(network.name)), h("button", "lit", "Join")),
    ),
  );
  if (!hasPassword) focusSheet();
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
      h(
        "p",
        "",
        `Move this phone to that network, and tap below. Or scan the players' code on the table's screen, tap "I am the GM", and give your PIN.`,
      ),
      buttons(h("a", { className: "button lit", href }, "Open the page there")),
      h(
        "p",
        "quiet",
        `If it cannot join, or no phone gets through in ${trial / 60} minutes, it goes back to where it was.`,
      ),
    ],
  );
}

/**
 * @param {NetworkForm} now
 * @param {(network: InRange) => void} join
 */
function networks(now, join) {
  const away = now.known.filter((name) => !now.in_range.some((one) => one.name === name));
  /** @type {InRange[]} */
  const unseen = away.map((name) => ({
    name,
    signal: 0,
    security: now.known_open.includes(name) ? "open" : "wpa-psk",
  }));
  return [...now.in_range, ...unseen].map((network) => {
    const { name, signal, security } = network;
    const isOn = now.state === "joined" && name === now.name;
    const strength = signal ? `${signal > 60 ? "strong" : signal > 35 ? "fair" : "weak"} signal` : "not seen";
    const isKnown = now.known.includes(name);
    const isBarred = security === "open" || (security === "other" && !isKnown);
    if (isBarred && !isOn) return item(name, CANNOT_JOIN[security] ?? "", isKnown ? () => offerForgetting(name) : null);
    const notes = [isOn ? "✓ On it" : isKnown && "known", strength, security === "open" && "no password"];
    return item(name, notes.filter(Boolean).join(" · "), () => (isOn ? offerForgetting(name) : join(network)));
  });
}

/** @param {GmState} state */
export function draw({ view, setup }) {
  const [heard, settings] = [loadNetwork(), loadSettings()];
  if (heard && heard !== lastHeard && "state" in heard) [last, lastHeard] = [heard, heard];
  const now = last;
  if (!now) return [];
  if (scannedFor !== place.left) {
    scannedFor = place.left;
    call("/api/network/scan", { method: "POST" }).catch(() => {});
  }
  /** @param {InRange} [network] At a new address the browser has no token, so the GM needs a PIN. */
  const join = (network) => (setup.has_pin ? offerJoining(now, network) : choosePin(() => offerJoining(now, network)));
  return [
    now.joining && moving(now),
    !now.joining && now.failure && h("p", "alarm", now.failure),
    h("div", "", healths(view, "Network")),
    h("h2", "", now.state === "hotspot" ? "Networks that it saw before raising its own" : "Networks"),
    h("div", "rows", networks(now, join)),
    buttons(button("Another network…", () => join())),
    h("h2", "", "Its own hotspot"),
    settings && "settings" in settings && toggle(settings, "hotspot", "Raise it where no network is known"),
    settings && "settings" in settings && !settings.settings.hotspot && h("p", "alarm", WAY_BACK),
    h("p", "quiet", `It is called ${now.hotspot}, and its password is ${now.hotspot_password}`),
  ];
}
