// The GM's side of the API: the token, the latest state, and commands.

/** @import {GmState, Order, PlayersState} from "./types.js" */
import { find } from "./dom.js";

export const SILENT = "The table does not answer.";
const MOVED_ON = "The fight had just moved on. Look, and tap again.";
const [ANSWER_MS, RETRY_MS, DOUBLE_TAP_MS, COMPLAINT_MS] = [6000, 400, 400, 8000];

function takeToken() {
  if (location.hash.length < 2) return;
  localStorage.setItem("token", decodeURIComponent(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname); // out of sight of anyone who glances at the phone
}
takeToken();
addEventListener("hashchange", () => {
  takeToken();
  location.reload();
});

export const page = {
  /** @type {GmState | PlayersState | undefined} The players' state, if the token is wrong. */
  state: undefined,
  redraw() {},
};

export const headers = () => ({ Authorization: `Bearer ${localStorage.getItem("token") ?? ""}` });

/** @param {unknown} text */
export const quote = (text) => `"${String(text).replaceAll('"', '""')}"`;

/** @param {Record<string, unknown>} values */
export const pairs = (values) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${quote(value)}`)
    .join(" ");

/**
 * @param {string} route
 * @param {AbortSignal} [signal]
 */
export const get = (route, signal) => fetch(route, { headers: headers(), signal });

/**
 * @template Answer
 * @param {string} route
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer | {error: string}>}
 */
export const getJson = (route, signal) =>
  get(route, signal)
    .then((response) => response.json())
    .catch(() => ({ error: SILENT }));

let fading = 0;
/** @param {string} text It stays in a sheet for as long as that is open. */
export function complain(text) {
  const inSheet = document.querySelector("dialog[open] .alarm");
  find("#error").hidden = true;
  Object.assign(inSheet ?? find("#error"), { hidden: !text, textContent: text });
  clearTimeout(fading);
  fading = setTimeout(() => Object.assign(find("#error"), { hidden: true }), COMPLAINT_MS);
}

/**
 * Shows the state or the error that comes back.
 * @template Answer
 * @param {string} route
 * @param {BodyInit} [body]
 * @param {number} tries More than one is only for what is safe to repeat.
 * @returns {Promise<{ok: boolean, answer: Partial<Answer>}>}
 */
export async function post(route, body, tries = 1) {
  for (let left = tries; left > 0; left--) {
    const request = { method: "POST", headers: headers(), body, signal: AbortSignal.timeout(ANSWER_MS) };
    const response = await fetch(route, request).catch(() => null);
    if (!response) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      continue;
    }
    const answer = await response.json().catch(() => ({ error: `refused: ${response.statusText}` }));
    if (answer.revision >= (page.state?.revision ?? 0)) page.state = answer;
    page.redraw();
    complain(response.ok ? "" : answer.error_code === "stale" ? MOVED_ON : answer.error);
    return { ok: response.ok, answer };
  }
  complain(SILENT);
  return { ok: false, answer: {} };
}

let last = { command: "", at: 0 };
/**
 * @param {string} command
 * @param {boolean} asSeen Refuse it if the fight has changed since the page was drawn.
 */
export async function send(command, asSeen = false) {
  if (command === last.command && performance.now() - last.at < DOUBLE_TAP_MS) return false;
  last = { command, at: performance.now() };
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-"); // so that a retry acts once
  /** @type {Order} */
  const order = { command, id, revision: (asSeen ? page.state?.revision : null) ?? null };
  return (await post("/api/command", JSON.stringify(order), 3)).ok;
}
