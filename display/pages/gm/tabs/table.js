/** @import {CameraReport, GmState, Health} from "../../types.js" */
import { h } from "../../dom.js";
import { faceText } from "../../fight.js";
import { get, getJson, page, post } from "../../api.js";
import { button, buttons, commandButton, openSheet, run } from "../../controls.js";
import { pickCard } from "../../pickers.js";
import { notice } from "./fight.js";

/** @type {Record<Health["state"], string>} */
const MARKS = { ok: "✓", starting: "–", off: "–", absent: "–", trouble: "✗" };
const [FRAME_MS, RETRY_MS] = [300, 1500];
/** @type {{picture: string, report: CameraReport} | "no picture" | undefined} */
let camera;
/** @type {AbortController | undefined} */
let watching;
let ofDice = false; // the view is of the dice camera

export function leave() {
  watching?.abort();
  watching = undefined;
}

/** @param {AbortSignal} signal */
async function look(signal) {
  const which = ofDice ? "?dice" : "";
  const response = await get(`/api/camera.jpg${which}`, signal).catch(() => null);
  const picture = response?.ok && (await response.blob().catch(() => null));
  if (!picture) return "no picture";
  /** @type {CameraReport | {error: string}} */
  const report = await getJson(`/api/camera${which}`, signal);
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
  const { advice, cards, dice } = camera.report;
  const read = [...cards.map(faceText), ...dice].join(" ");
  const verdict = read ? `The view is good: ${read}` : `Lay a few ${ofDice ? "dice" : "cards"} in view.`;
  return [
    h("img", { className: "picture", src: camera.picture, alt: "The camera's view" }),
    h("p", advice.length ? "alarm" : "", advice.join(". ") || verdict),
    h("p", "quiet", `No ${ofDice ? "die counts" : "card is dealt"} while this tab is open.`),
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

function offerForgetting() {
  const warning = h("p", "", "Turncrier will ask again about dice that it cannot read by itself.");
  openSheet("Forget the learned dice?", warning, buttons(commandButton("Forget", "unlearn dice", "lit")));
}

/**
 * @param {string} label
 * @param {boolean} dice
 */
function cameraSwitch(label, dice) {
  function choose() {
    ofDice = dice;
    camera = undefined;
    page.redraw();
  }
  return button(label, choose, ofDice === dice ? "lit" : "");
}

/** @param {Health} device */
const health = ({ name, state, text }) =>
  h("p", state === "trouble" ? "alarm" : "", h("b", "", `${MARKS[state]} ${name} `), text);

/** @param {GmState} state */
export function draw({ view, setup }) {
  if (!watching) {
    watching = new AbortController();
    camera = undefined;
    ofDice ||= setup.dice_camera && view.devices.some(({ name, state }) => name === "Camera" && state === "off");
    watch(watching.signal);
  }
  const learn = () => pickCard("The only card in view is", (card) => run(`learn ${card}`));
  return [
    setup.dice_camera && buttons(cameraSwitch("Card camera", false), cameraSwitch("Dice camera", true)),
    h("div", "", cameraView()),
    buttons(!ofDice && button("Learn the card in view…", learn), button("Forget the learned dice…", offerForgetting)),
    notice(view),
    h("h2", "", "Devices"),
    h("div", "", view.devices.map(health)),
    h("h2", "", "Phones"),
    h("p", "", "The players' page is ", h("b", "", location.origin)),
    buttons(commandButton("Show my QR code on the screen", "show phone"), button("Renew the token…", offerRenewal)),
  ];
}
