// Makes a tap do what its maker was looking at, or nothing.
//
// The page holds still while a finger is on it. A tap is dropped if it is the second of a double tap, or if something
// else lay under it so lately that the finger must already have been on its way.

import { described } from "./dom.js";
import { complain } from "./notices.js";

const CONTROLS = "button, a, label, summary";
const [DOUBLE_TAP_MS, REACTION_MS] = [400, 350];
const [LONGEST_PRESS_MS, UNTIL_CLICK_MS] = [2000, 100];
const SAME_SPOT = 30; // pixels

/** @typedef {{meaning: string, box: DOMRect}} Control */
/** @type {{when: number, controls: Control[], scrolled: number}[]} The page as it was before each recent change. */
let replaced = [];
let lastTap = { pressedAt: -Infinity, when: -Infinity, x: 0, y: 0, repeats: false };
let [pressedAt, actedAt] = [-Infinity, -Infinity];
let [isHeld, release] = [false, 0];
/** @type {Set<() => void>} */
const postponed = new Set();

/** @param {Element | null} control */
function meaningOf(control) {
  if (!control) return "";
  const { means, commands } = described(control);
  const parts = [means ?? commands ?? control.ariaLabel ?? control.textContent];
  for (let outer = control.parentElement; outer; outer = outer.parentElement) parts.push(described(outer).means ?? "");
  return parts.join("\n");
}

/** @returns {Control[]} */
function survey() {
  const controls = (document.querySelector("dialog[open]") ?? document).querySelectorAll(CONTROLS);
  return [...controls].map((control) => ({ meaning: meaningOf(control), box: control.getBoundingClientRect() }));
}

/**
 * Changes the page, and notes what was there. What follows at once on the user's own act is no surprise to them.
 * @param {() => void} change
 */
export function changePage(change) {
  if (performance.now() - actedAt < DOUBLE_TAP_MS) return change();
  const controls = survey();
  change();
  if (JSON.stringify(survey()) === JSON.stringify(controls)) return;
  const when = performance.now();
  const recent = replaced.filter((before) => when - before.when < LONGEST_PRESS_MS);
  replaced = [...recent, { when, controls, scrolled: scrollY }];
}

/** @param {() => void} change It waits until no finger is on the page. */
export function whenUntouched(change) {
  if (isHeld) postponed.add(change);
  else changePage(change);
}

/** @param {number} ms */
function letGoIn(ms) {
  clearTimeout(release);
  release = setTimeout(() => {
    isHeld = false;
    const changes = [...postponed];
    postponed.clear();
    changes.forEach(changePage);
  }, ms);
}

/**
 * @param {MouseEvent} event
 * @param {Element} target
 */
function wasAimedElsewhere({ x, y }, target) {
  const meaning = meaningOf(target.closest(CONTROLS));
  const unseen = replaced.filter(({ when, scrolled }) => pressedAt - when < REACTION_MS && scrolled === scrollY);
  return unseen.some(({ controls }) => {
    const there = controls.filter(({ box }) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom);
    return there.length > 0 && there.every((control) => control.meaning !== meaning);
  });
}

/** @param {MouseEvent} event A field takes the focus at `mousedown`, and all else acts at `click`. */
function judge(event) {
  const { target, timeStamp, x, y, detail, type } = event;
  const isOfAFinger = detail > 0 && pressedAt !== lastTap.pressedAt; // a label passes its click on to its field
  if (!(isOfAFinger && target instanceof Element)) return;
  const repeats = Boolean(target.closest(".repeats")); // such as the keys of a number pad
  const isSecond = timeStamp - lastTap.when < DOUBLE_TAP_MS && Math.hypot(x - lastTap.x, y - lastTap.y) < SAME_SPOT;
  const isDouble = isSecond && !(repeats && lastTap.repeats);
  if (isDouble || wasAimedElsewhere(event, target)) {
    event.preventDefault();
    event.stopPropagation();
    if (!isDouble) complain("That changed just as you tapped. Look, and tap again.");
  } else if (type === "click") {
    lastTap = { pressedAt, when: timeStamp, x, y, repeats };
    [isHeld, actedAt] = [false, performance.now()];
  }
}

/** @param {Event} event */
function press({ timeStamp }) {
  [isHeld, pressedAt] = [true, timeStamp];
  letGoIn(LONGEST_PRESS_MS);
}

function noteAct() {
  actedAt = performance.now();
}

const first = { capture: true };
addEventListener("pointerdown", press, first);
addEventListener("pointerup", () => letGoIn(UNTIL_CLICK_MS), first);
addEventListener("pointercancel", () => letGoIn(0), first);
addEventListener("mousedown", judge, first);
addEventListener("click", judge, first);
addEventListener("input", noteAct, first);
addEventListener("submit", noteAct, first);
