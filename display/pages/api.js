// The page's side of the API: its token, the latest state, and commands.

/** @import {GmState, Order, PlayersState} from "./types.js" */
import { find } from "./dom.js";

export const SILENT = "The table does not answer.";
const MOVED_ON = "The fight had just moved on. Look, and tap again.";
const [ANSWER_MS, UPLOAD_MS, RETRY_MS, COMPLAINT_MS] = [6000, 120_000, 400, 8000];

export const page = {
  /** @type {GmState | PlayersState | undefined} */
  state: undefined,
  tokenKey: "token", // in the browser's storage
  redraw() {},
};

/** @param {number} ms */
export const pause = (ms) => /** @type {Promise<undefined>} */ (new Promise((resolve) => setTimeout(resolve, ms)));

/**
 * Keeps the token that the page's link carries, but only if it is good: an old link must not wipe a good one.
 * @param {string} key
 * @param {(token: string) => Promise<boolean>} isGood
 */
export async function adoptToken(key, isGood) {
  addEventListener("hashchange", () => location.reload());
  const token = new URLSearchParams(`t=${location.hash.slice(1).replaceAll("+", "%2B")}`).get("t") ?? "";
  if (!/^[ -~]+$/.test(token)) return false;
  let good;
  while (good === undefined) good = await isGood(token).catch(() => pause(RETRY_MS));
  if (good) localStorage.setItem(key, token);
  history.replaceState(null, "", location.pathname); // out of sight of anyone who glances at the phone
  return good;
}

export const headers = (token = localStorage.getItem(page.tokenKey) ?? "") => ({ Authorization: `Bearer ${token}` });

/** @param {unknown} text */
export const quote = (text) => `"${String(text).replaceAll('"', '""')}"`;

/** @param {Record<string, unknown>} values */
export const pairs = (values) =>
  Object.entries(values)
    .map(([key, value]) => `${key}=${quote(value)}`)
    .join(" ");

/**
 * @param {string} route
 * @param {RequestInit} [request]
 * @param {string} [token] If not the page's own.
 */
export const call = (route, request, token) => fetch(route, { ...request, headers: headers(token) });

/**
 * @template Answer
 * @param {string} route
 * @param {AbortSignal} [signal]
 * @returns {Promise<Answer | {error: string}>}
 */
export const getJson = (route, signal) =>
  call(route, { signal })
    .then((response) => response.json())
    .catch(() => ({ error: SILENT }));

/**
 * @param {string} route
 * @param {string} name Of the file.
 */
export async function download(route, name) {
  const response = await call(route).catch(() => null);
  if (!response?.ok) return complain(response ? (await response.json()).error : SILENT);
  Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(await response.blob()),
    download: name,
  }).click();
}

let fading = 0;
/** @param {string} text It stays in a sheet for as long as that is open. */
export function complain(text) {
  const inSheet = document.querySelector("dialog[open] .alarm");
  const textContent = /^\S*[.:]\S*/.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
  find("#error").hidden = true;
  Object.assign(inSheet ?? find("#error"), { hidden: !text, textContent });
  clearTimeout(fading);
  fading = setTimeout(() => Object.assign(find("#error"), { hidden: true }), COMPLAINT_MS);
}

/** @type {Set<string>} */
const underWay = new Set();

/**
 * Shows the state or the error that comes back. What is already on its way is not sent again.
 * @template Answer
 * @param {string} route
 * @param {string | Blob} [body]
 * @param {{method?: string, token?: string, tries?: number, gist?: string}} how More than one try is only for what is
 *   safe to repeat. The `gist` tells this request from others to its route.
 * @returns {Promise<{ok: boolean, answer: Partial<Answer & {error_code: string}>}>}
 */
export async function post(route, body, { method = "POST", token, tries = 1, gist = "" } = {}) {
  const key = `${method} ${route} ${gist}`;
  if (underWay.has(key)) return { ok: false, answer: {} };
  underWay.add(key);
  let response;
  for (let left = tries; left > 0 && !response; left--) {
    const signal = AbortSignal.timeout(typeof body === "object" ? UPLOAD_MS : ANSWER_MS);
    response = await call(route, { method, body, signal }, token).catch(() => pause(RETRY_MS));
  }
  const answer = (await response?.json().catch(() => null)) ?? { error: SILENT };
  underWay.delete(key);
  // At the same revision the stream may have brought a later view.
  if (answer.revision > (page.state?.revision ?? -1)) page.state = answer;
  page.redraw();
  complain(response?.ok ? "" : answer.error_code === "stale" ? MOVED_ON : answer.error);
  return { ok: Boolean(response?.ok), answer };
}

/**
 * @param {string} command
 * @param {boolean} asSeen Refuse it if the fight has changed since the page was drawn.
 */
export async function send(command, asSeen = false) {
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-"); // so that a retry acts once
  /** @type {Order} */
  const order = { command, id, revision: (asSeen ? page.state?.revision : null) ?? null };
  return (await post("/api/command", JSON.stringify(order), { tries: 3, gist: command })).ok;
}
