/** @import {CameraReport, GmState, Health} from "../../types.js" */
import { h } from "../../dom.js";
import { faceText } from "../../fight.js";
import { get, getJson, page, post } from "../api.js";
import { button, buttons, commandButton, openSheet, run } from "../controls.js";
import { pickCard } from "../pickers.js";
import { notice } from "./fight.js";

/** @type {Record<Health["state"], string>} */
const MARKS = { ok: "✓", starting: "–", off: "–", absent: "–", trouble: "✗" };
const [FRAME_MS, RETRY_MS] = [300, 1500];
/** @type {{picture: string, report: CameraReport} | "no picture" | undefined} */
let camera;
/** @type {AbortController | undefined} */
let watching;

export function leave() {
  watching?.abort();
  watching = undefined;
}

/** @param {AbortSignal} signal */
async function look(signal) {
  const response = await get("/api/camera.jpg", signal).catch(() => null);
  const picture = response?.ok && (await response.blob().catch(() => null));
  if (!picture) return "no picture";
  /** @type {CameraReport | {error: string}} */
  const report = await getJson("/api/camera", signal);
  return "error" in report ? "no picture" : { picture: URL.createObjectURL(picture), report };
}

/** @param {AbortSignal} signal */
async function watch(signal) {
  while (!signal.aborted) {
    if (!document.hidden) {
      const before = camera;
      camera = await look(signal);
      page.redraw();
      if (typeof before === "object") URL.revokeObjectURL(before.picture);
    }
    await new Promise((resolve) => setTimeout(resolve, camera === "no picture" ? RETRY_MS : FRAME_MS));
  }
}

function cameraView() {
  if (typeof camera !== "object") return [camera && h("p", "quiet", "The camera is not giving a picture.")];
  const { advice, cards } = camera.report;
  const verdict = cards.length ? `The view is good: ${cards.map(faceText).join(" ")}` : "Lay a few cards in view.";
  return [
    h("img", { className: "picture", src: camera.picture, alt: "The camera's view" }),
    h("p", advice.length ? "alarm" : "", advice.join(". ") || verdict),
    h("p", "quiet", "No card is dealt while this tab is open."),
  ];
}

async function renewToken() {
  /** @type {{answer: {token?: string}}} */
  const { answer } = await post("/api/token");
  if (!answer.token) return;
  localStorage.setItem("token", answer.token);
  location.reload();
}

function offerRenewal() {
  const warning = h("p", "", "Every other phone that has the GM's page loses it.");
  openSheet("Renew the token?", warning, buttons(button("Renew", renewToken, "lit")));
}

/** @param {Health} device */
const health = ({ name, state, text }) =>
  h("p", state === "trouble" ? "alarm" : "", h("b", "", `${MARKS[state]} ${name} `), text);

/** @param {GmState} state */
export function draw({ view }) {
  if (!watching) {
    watching = new AbortController();
    camera = undefined;
    watch(watching.signal);
  }
  const learn = () => pickCard("The only card in view is", (card) => run(`learn ${card}`));
  return [
    h("div", "", cameraView()),
    buttons(button("Learn the card in view…", learn)),
    notice(view),
    h("h2", "", "Devices"),
    h("div", "", view.devices.map(health)),
    h("h2", "", "Phones"),
    h("p", "", "The players' page is ", h("b", "", location.origin)),
    buttons(commandButton("Show my QR code on the screen", "show phone"), button("Renew the token…", offerRenewal)),
  ];
}
