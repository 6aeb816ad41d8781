// The players' page.

/** @import {PlayersState} from "./types.js" */
import { classes, find, h, render } from "./dom.js";
import { call, rows, showHeading, timeline } from "./fight.js";
import { follow } from "./stream.js";

const [ACTING_HZ, NEXT_HZ] = [880, 587];
/** @type {AudioContext | undefined} */
let sound;
let alerted = "";

/** @param {number} frequency */
function chime(frequency) {
  navigator.vibrate?.([150, 80, 150]);
  if (!sound) return;
  const tone = new OscillatorNode(sound, { frequency });
  tone.connect(new GainNode(sound, { gain: 0.2 })).connect(sound.destination);
  tone.start();
  tone.stop(sound.currentTime + 0.2);
}

/**
 * @param {PlayersState} state
 * @param {string} me
 */
function chooser(state, me) {
  /** @param {Event} event */
  function onchange(event) {
    localStorage.setItem("me", /** @type {HTMLSelectElement} */ (event.target).value);
    show(state);
  }
  const names = state.view.rows.map(({ name }) => h("option", { key: name, value: name, selected: name === me }, name));
  const select = h("select", { onchange }, h("option", { value: "" }, "nobody"), names);
  return h("p", "", h("label", "", "Alert me when it is the turn of ", select));
}

/** @param {PlayersState} state */
function show(state) {
  const { view } = state;
  const me = localStorage.getItem("me") ?? "";
  const acting = state.acting.some((actor) => actor.name === me);
  const message = acting ? "Your turn!" : state.up_next.includes(me) ? "You are next" : "";
  showHeading(view);
  render(
    find("main"),
    h("p", { className: classes("yours", !acting && "soon"), role: "alert", hidden: !message }, message),
    h("div", { id: "table" }, call(view), view.notice && h("p", "quiet", view.notice), timeline(view), rows(view)),
    chooser(state, me),
  );
  document.title = message || "Turncrier";
  if (message && message !== alerted) chime(acting ? ACTING_HZ : NEXT_HZ);
  alerted = message;
}

// A browser plays sound only after a touch.
addEventListener("click", () => {
  sound ??= new AudioContext();
  sound.resume();
});
follow(() => ({}), show);
