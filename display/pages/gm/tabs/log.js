/** @import {GmState, LogLine} from "../../types.js" */
import { h } from "../../dom.js";
import { complain, get, getJson, page, SILENT } from "../../api.js";
import { button, buttons } from "../../controls.js";

/** @type {LogLine[] | {error: string}} */
let log = [];
/** @type {number | undefined} The revision for which it was last asked for. */
let askedAt;

export function leave() {
  askedAt = undefined;
}

/** @param {number} revision */
async function fetchLog(revision) {
  askedAt = revision;
  /** @type {LogLine[] | {error: string}} */
  const answer = await getJson("/api/log.json");
  if (askedAt !== revision) return;
  log = answer;
  page.redraw();
}

/** @param {"md" | "csv"} format */
async function download(format) {
  const response = await get(`/api/log.${format}`).catch(() => null);
  if (!response?.ok) return complain(SILENT);
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `fight.${format}` }).click();
}

/** @param {LogLine[]} lines */
function newestFirst(lines) {
  return [...lines]
    .reverse()
    .map((line, n, all) => [
      line.round !== all[n - 1]?.round && h("h2", "", `Round ${line.round}`),
      h("p", { key: String(line.revision) }, h("b", "", line.command), " ", h("span", "quiet", line.result)),
    ]);
}

/** @param {GmState} state */
export function draw({ revision }) {
  if (askedAt !== revision) fetchLog(revision);
  return [
    buttons(
      button("Save as Markdown", () => download("md")),
      button("Save as CSV", () => download("csv")),
    ),
    h("div", "", "error" in log ? log.error : newestFirst(log)),
  ];
}
