import { $, call, follow, h, heading, kept, rows, timeline } from "./common.js";

let state, sound, alerted = "", listed = "";

function chime(pitch) {
  navigator.vibrate?.([150, 80, 150]);
  if (!sound) return;
  const tone = new OscillatorNode(sound, { frequency: pitch });
  tone.connect(new GainNode(sound, { gain: 0.2 })).connect(sound.destination);
  tone.start();
  tone.stop(sound.currentTime + 0.2);
}

function show(latest) {
  state = latest;
  const { view } = state, me = localStorage.getItem("me") ?? "", names = view.rows.map((row) => row.name);
  heading(view);
  $("#table").replaceChildren(...kept([call(view), view.notice && h("p.quiet", view.notice), timeline(view), rows(view)]));
  if (listed !== JSON.stringify(names)) { // rebuilt only when it must be, or it would close under a finger
    listed = JSON.stringify(names);
    $("#me").replaceChildren(new Option("nobody", ""), ...names.map((name) => new Option(name, name, false, name === me)));
  }
  const now = state.acting.some((actor) => actor.name === me);
  const message = now ? "Your turn!" : state.up_next.includes(me) ? "You are next" : "";
  Object.assign($("#yours"), { hidden: !message, textContent: message, className: now ? "yours" : "yours soon" });
  document.title = message || "Turncrier";
  if (message && message !== alerted) chime(now ? 880 : 587);
  alerted = message;
}

// A browser plays sound only after a touch.
addEventListener("click", () => (sound ??= new AudioContext()).resume());
$("#me").onchange = (event) => {
  localStorage.setItem("me", event.target.value);
  show(state);
};
follow(() => ({}), show);
