// The stream of states from the table. EventSource cannot send a token, so this reads the stream itself.

/** @import {GmState, PlayersState} from "./types.js" */
import { headers, page } from "./api.js";
import { find } from "./dom.js";
import { checkSheet } from "./sheet.js";
import { whenUntouched } from "./taps.js";

const SILENCE_MS = 12_000; // the table speaks every five seconds
const [RETRY_MS, TICK_MS] = [1000, 500];
const LOST = "Lost the table. Trying again…";
let clockAhead = 0;

/** The table's own clock, in seconds. */
export const tableTime = () => Date.now() / 1000 + clockAhead;

/** @param {string} textContent */
const warn = (textContent) => Object.assign(find("#offline"), { hidden: !textContent, textContent });

/**
 * Draws the page for every state, for ever.
 * @param {(state: GmState | PlayersState) => void} draw
 */
export async function follow(draw) {
  function drawLatest() {
    if (!page.state) return;
    page.drawn = page.state.moment;
    draw(page.state);
    checkSheet();
  }
  page.redraw = () => whenUntouched(drawLatest);
  let connection = new AbortController();
  let wake = () => {};
  function reconnect() {
    connection.abort();
    wake();
  }
  function giveUp() {
    warn(LOST);
    reconnect();
  }
  setInterval(() => page.state?.view.timer && page.redraw(), TICK_MS);
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  addEventListener("online", reconnect);
  for (;;) {
    connection = new AbortController();
    let trouble = LOST;
    let silence = setTimeout(giveUp, SILENCE_MS);
    try {
      const response = await fetch("/api/events", { headers: headers(), signal: connection.signal });
      if (!response.ok) trouble = (await response.json()).error;
      else if (response.body) {
        clockAhead = Number(response.headers.get("Table-Clock")) - Date.now() / 1000;
        dispatchEvent(new Event("table-found"));
        await readEvents(response.body, (latest) => {
          clearTimeout(silence);
          silence = setTimeout(giveUp, SILENCE_MS);
          warn("");
          if (!latest) return;
          const before = page.state?.view.turn;
          page.state = JSON.parse(latest);
          if (page.state?.view.turn !== before) find("#error").hidden = true;
          page.redraw();
        });
      }
    } catch (error) {
      if (!(error instanceof DOMException)) console.warn(error);
    }
    clearTimeout(silence);
    if (connection.signal.aborted) continue;
    warn(trouble);
    await new Promise((resolve) => {
      wake = () => resolve(undefined);
      setTimeout(wake, RETRY_MS);
    });
  }
}

/**
 * @param {NonNullable<Response["body"]>} body
 * @param {(latest: string | undefined) => void} heard For each piece that arrives, with its last whole event's data.
 */
async function readEvents(body, heard) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    const events = (unfinished + piece.value).split("\n\n");
    unfinished = events.pop() ?? "";
    heard(events.findLast((event) => event.startsWith("data: "))?.slice("data: ".length));
  }
}
