// Buttons, form fields and the pop-up sheet.

import { complain, send } from "./api.js";
/** @import {Child, Content} from "./dom.js" */
import { find, h, render } from "./dom.js";

const LONGEST_TEXT = 100;
const [DOUBLE_TAP_MS, SAME_SPOT] = [400, 30]; // the second is in pixels

// The second of a double tap would act twice, or land on whatever the first has uncovered.
let lastTap = { timeStamp: -Infinity, x: 0, y: 0, repeats: false };
/** @param {MouseEvent} event */
function dropDoubleTap(event) {
  const { target, timeStamp, x, y, detail } = event;
  if (!(detail && target instanceof Element) || target.closest("label, input")) return;
  const repeats = target.closest(".repeats") && lastTap.repeats; // such as the keys of a number pad
  if (
    !repeats &&
    timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS &&
    Math.hypot(x - lastTap.x, y - lastTap.y) < SAME_SPOT
  ) {
    event.preventDefault();
    event.stopPropagation();
  } else lastTap = { timeStamp, x, y, repeats: Boolean(target.closest(".repeats")) };
}
addEventListener("click", dropDoubleTap, { capture: true });

const sheet = /** @type {HTMLDialogElement} */ (find("dialog"));
sheet.onclick = (event) => {
  const onBackdrop = event.target === sheet && event.clientY < sheet.getBoundingClientRect().top;
  if (onBackdrop) sheet.close();
};

const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
document.body.append(picker);

export const closeSheet = () => sheet.close();

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function openSheet(title, ...content) {
  sheet.replaceChildren();
  const header = h("header", "", h("h1", "", title), button("Close", closeSheet));
  render(sheet, h("div", "heading", header, h("p", { className: "alarm", role: "alert", hidden: true })), ...content);
  if (!sheet.open) sheet.showModal();
}

/**
 * Sends a command, and closes the sheet if it is accepted.
 * @param {string} command
 * @param {boolean} [asSeen]
 */
export async function run(command, asSeen) {
  if (await send(command, asSeen)) closeSheet();
}

/**
 * @param {string} label
 * @param {() => unknown} onclick
 */
export const button = (label, onclick, className = "") => h("button", { className, onclick, type: "button" }, label);

/**
 * @param {string} label
 * @param {string} command
 */
export const commandButton = (label, command, className = "") => button(label, () => run(command), className);

/** @param {Content[]} content */
export const buttons = (...content) => h("div", "buttons", ...content);

/**
 * A line of a list, to tap.
 * @param {string} title
 * @param {string} detail
 * @param {() => unknown} onclick
 * @param {Child} [picture]
 * @param {Child} [action] A button of its own.
 */
export function item(title, detail, onclick, picture, action) {
  const words = h("span", "", h("bdi", "name", title), h("small", "", detail));
  return h("div", "row", h("button", { className: "who", type: "button", onclick }, picture, words), action);
}

/**
 * @param {string} label
 * @param {{accept: string, most: number, capture?: string}} kind `most` is in bytes.
 * @param {(file: File) => unknown} chosen
 */
export function fileButton(label, { accept, most, capture }, chosen) {
  const limit = most < 1e6 ? `${most / 1e3} kB` : `${most / 1e6} MB`;
  function open() {
    picker.accept = accept;
    if (capture) picker.setAttribute("capture", capture);
    else picker.removeAttribute("capture");
    picker.onchange = () => {
      const file = picker.files?.[0];
      picker.value = "";
      if (file && file.size > most) complain(`${file.name} is larger than the limit of ${limit}`);
      else if (file) chosen(file);
    };
    picker.click();
  }
  return button(label, open);
}

/** @typedef {Record<string, string | boolean>} Values */

/**
 * @param {Element} element
 * @returns {Values}
 */
export function valuesIn(element) {
  const inputs = /** @type {HTMLInputElement[]} */ ([...element.querySelectorAll("[name]")]);
  return Object.fromEntries(
    inputs.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value]),
  );
}

/**
 * @param {(values: Values) => unknown} submit
 * @param {Content[]} content
 */
export function form(submit, ...content) {
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    submit(valuesIn(/** @type {Element} */ (event.target)));
  }
  return h("form", { onsubmit }, ...content);
}

/**
 * @param {string} name
 * @param {string} label
 * @param {unknown} value Its type chooses the kind of field.
 * @param {{choices?: string[], range?: number[], hint?: string}} more One with a `hint` may be left empty.
 */
export function field(name, label, value, { choices = [], range = [], hint = "" } = {}) {
  if (typeof value === "boolean") {
    return h("label", "switch wide", h("input", { type: "checkbox", name, checked: value }), label);
  }
  if (choices.length) {
    const options = choices.map((one) => h("option", { value: one, selected: one === value }, one || hint));
    return h("label", "", label, h("select", { name }, options));
  }
  const [min, max] = range.map(String);
  const kind = typeof value === "number" ? { type: "number", min, max } : { maxLength: LONGEST_TEXT };
  const input = h("input", {
    ...kind,
    name,
    value: String(value),
    required: !hint,
    placeholder: hint,
    autocomplete: "off",
  });
  return h("label", ["name", "text"].includes(name) ? "wide" : "", label, input);
}

export const focusSheet = () => sheet.querySelector("input")?.focus();
