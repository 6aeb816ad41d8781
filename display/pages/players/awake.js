// Keeps the phone awake, and sounds its alerts. A browser allows neither before a tap.
//
// The Wake Lock API exists only over HTTPS, which a table's own network lacks. Every browser keeps the screen on for a
// video that has a sound track, is not muted, and does not `loop`. So awake.mp4 is 20 black and silent seconds, which are
// wound back before they end.

import { page } from "../api.js";
import { find } from "../dom.js";

const [REWIND_AT, NOTE_SECONDS, LOUDNESS] = [15, 0.16, 0.3];
const video = /** @type {HTMLVideoElement} */ (find("video"));
/** @type {AudioContext | undefined} */
let sound;
/** @type {WakeLockSentinel | undefined} */
let lock;

video.ontimeupdate = () => {
  if (video.currentTime > REWIND_AT) video.currentTime = 0;
};
video.onplaying = video.onpause = () => page.redraw();

export const isAwake = () => sound?.state === "running" && (lock?.released === false || !video.paused);

export async function wake() {
  if (isAwake()) return;
  // Or else an iPhone's silent switch would mute the alerts.
  if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: "playback" });
  sound ??= Object.assign(new AudioContext(), { onstatechange: () => page.redraw() });
  sound.resume();
  if (isSecureContext) lock = await navigator.wakeLock?.request("screen").catch(() => undefined);
  if (!lock) await video.play().catch(() => {});
  page.redraw();
}

/** @param {number[]} notes In hertz. */
export function chime(notes) {
  if (!sound) return;
  navigator.vibrate?.(notes.flatMap(() => [150, 80]));
  for (const [n, frequency] of notes.entries()) {
    const [tone, start] = [new OscillatorNode(sound, { frequency }), sound.currentTime + n * NOTE_SECONDS];
    tone.connect(new GainNode(sound, { gain: LOUDNESS })).connect(sound.destination);
    tone.start(start);
    tone.stop(start + NOTE_SECONDS);
  }
}

document.addEventListener("visibilitychange", () => (document.hidden ? video.pause() : sound && wake()));
