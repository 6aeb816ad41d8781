// What the page says of a tap: that it is on its way, that it was refused, or that it is done.
// Each notice lies over the page, so that no button moves to make room for it, and a tap puts it away.

import { find } from "./dom.js";

const SHOWN_MS = 8000;
let fading = 0;

for (const notice of [find("#error"), find("dialog .notice")]) {
  notice.onclick = () => Object.assign(notice, { hidden: true });
}

/**
 * @param {string} text It stays in a sheet for as long as that is open. With none, the last notice goes.
 * @param {"alarm" | "news"} className
 */
function say(text, className) {
  const inSheet = document.querySelector("dialog[open] .notice");
  const beginsWithAFile = /^\S*[.:]\S*/.test(text);
  const textContent = beginsWithAFile ? text : text.charAt(0).toUpperCase() + text.slice(1);
  find("#error").hidden = true;
  Object.assign(inSheet ?? find("#error"), { hidden: !text, textContent, className: `notice ${className}` });
  clearTimeout(fading);
  fading = setTimeout(() => Object.assign(find("#error"), { hidden: true }), SHOWN_MS);
}

/** @param {string} text */
export const complain = (text) => say(text, "alarm");

/** @param {string} text */
export const tell = (text) => say(text, "news");

/** @param {string} textContent With none, nothing is on its way. */
export function showSending(textContent) {
  for (const sign of document.querySelectorAll(".sending")) Object.assign(sign, { hidden: !textContent, textContent });
}
