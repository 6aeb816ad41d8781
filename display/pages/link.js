// The GM's line to the table: the token, the latest state, and commands.
import { $ } from "./common.js";

function takeToken() {
  if (location.hash.length < 2) return;
  localStorage.setItem("token", decodeURIComponent(location.hash.slice(1)));
  history.replaceState(null, "", location.pathname); // out of sight of anyone who glances at the phone
}
takeToken();
addEventListener("hashchange", () => { takeToken(); location.reload(); });

export const table = { state: null, show() {} };
export const headers = () => ({ Authorization: `Bearer ${localStorage.getItem("token") ?? ""}` });
export const quote = (text) => `"${String(text).replaceAll('"', '""')}"`;
export const pairs = (values) => Object.entries(values).map(([key, value]) => `${key}=${quote(value)}`).join(" ");
export const get = (route) => fetch(route, { headers: headers() });
export const SILENT = "The table does not answer.";
export const getJson = (route) => get(route).then((response) => response.json()).catch(() => ({ error: SILENT }));

let fading;
export function complain(text) {
  const place = $("dialog[open] .alarm") ?? $("#error");
  $("#error").hidden = true;
  Object.assign(place, { hidden: !text, textContent: text ?? "" });
  clearTimeout(fading);
  fading = setTimeout(() => (place.hidden = true), 8000);
}

/** Returns the answer if it was accepted. `tries` above 1 is only for what is safe to repeat. */
export async function post(route, body, tries = 1) {
  while (tries--) {
    try {
      const response = await fetch(route, { method: "POST", headers: headers(), body, signal: AbortSignal.timeout(6000) });
      const answer = await response.json().catch(() => ({ error: `refused: ${response.statusText}` }));
      if (answer.revision >= table.state.revision) table.show(answer);
      complain(response.ok ? "" : answer.error_code === "stale" ? "The fight had just moved on. Look, and tap again." : answer.error);
      return response.ok && answer;
    } catch {
      await new Promise((resolve) => setTimeout(resolve, 400));
    }
  }
  complain(SILENT);
  return false;
}

let last = {};
/** The id makes a retry act once; the revision, a tap on something that has since changed. */
export async function send(command) {
  if (command === last.command && performance.now() - last.at < 400) return false; // a double tap
  last = { command, at: performance.now() };
  const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
  const revision = /^(press|redo|answer)\b/.test(command) ? table.state.revision : undefined;
  return post("/api/command", JSON.stringify({ command, revision, id }), 3);
}
