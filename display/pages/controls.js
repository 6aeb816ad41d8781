// Buttons, form fields and the pop-up sheet.

/** @import {Content} from "./dom.js" */
import { find, h, render } from "./dom.js";
import { send } from "./api.js";

const LONGEST_TEXT = 100;
const sheet = /** @type {HTMLDialogElement} */ (find("dialog"));
sheet.onclick = (event) => {
  const onBackdrop = event.target === sheet && event.clientY < sheet.getBoundingClientRect().top;
  if (onBackdrop) sheet.close();
};

export const closeSheet = () => sheet.close();

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function openSheet(title, ...content) {
  sheet.replaceChildren();
  render(
    sheet,
    h("header", "", h("h1", "", title), button("Close", closeSheet)),
    h("p", { className: "alarm", role: "alert", hidden: true }),
    ...content,
  );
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
    const options = choices.map((choice) => h("option", { value: choice, selected: choice === value }, choice));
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
  return h("label", name === "name" ? "wide" : "", label, input);
}

export const focusSheet = () => sheet.querySelector("input")?.focus();
