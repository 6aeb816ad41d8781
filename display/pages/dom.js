// Describes elements, and brings the page into line with a description by changing only what differs.
// So a button stays under the finger, and a form keeps what was typed. Text only ever becomes a text node.

/**
 * @typedef {object} Notes What a description can say besides the element's own properties.
 * @property {string} [key] It keeps an element the same one when it moves among its siblings.
 * @property {Record<string, unknown>} [vars] For its CSS.
 * @property {string} [means] What a tap on it, or within it, is about, where its words do not say.
 * @property {string[]} [commands] Those that a button sends, or can lead to.
 */
/** @typedef {{tag: string, props: Record<string, unknown>, children: Child[]}} Description */
/** @typedef {Description | string | number | false | null | undefined} Child Those that are false or null show nothing. */
/** @typedef {Child | Child[] | Child[][]} Content */

/** @type {WeakMap<Node, {key: string, props: Record<string, unknown>}>} */
const lastDescribed = new WeakMap();
const NOT_FOR_THE_ELEMENT = ["key", "means", "commands"];

/** @type {(element: Element) => Notes} */
export const described = (element) => lastDescribed.get(element)?.props ?? {};

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string | (Partial<HTMLElementTagNameMap[Tag]> & Notes)} props Text alone is the class.
 * @param {Content[]} children
 * @returns {Description}
 */
export function h(tag, props = "", ...children) {
  return { tag, props: typeof props === "string" ? { className: props } : props, children: children.flat(2) };
}

/**
 * @param {Element} parent
 * @param {Content[]} content
 */
export function render(parent, ...content) {
  const present = new Map([...parent.childNodes].map((node) => [lastDescribed.get(node)?.key, node]));
  const nodes = content.flat(2).map((child, place) => {
    const description = typeof child === "object" ? child : null;
    const key = `${description?.tag ?? "text"} ${description?.props.key ?? `#${place}`}`;
    const node = present.get(key) ?? (description ? document.createElement(description.tag) : new Text());
    present.delete(key);
    if (description && node instanceof Element) update(node, description);
    else setText(node, typeof child === "string" || typeof child === "number" ? String(child) : "");
    lastDescribed.set(node, { key, props: description?.props ?? {} });
    return node;
  });
  for (const node of [...parent.childNodes]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, place) => {
    if (parent.childNodes[place] !== node) parent.insertBefore(node, parent.childNodes[place] ?? null);
  });
}

/**
 * @param {Element} element
 * @param {Description} description
 */
function update(element, { props, children }) {
  render(element, children);
  const before = lastDescribed.get(element)?.props ?? {};
  for (const name of new Set([...Object.keys(before), ...Object.keys(props)])) {
    if (name === "vars") {
      const vars = Object.entries(props.vars ?? {}).filter(([, value]) => value !== undefined);
      Reflect.set(element, "style", vars.map(([key, value]) => `--${key}: ${value}`).join(";"));
    } else if (props[name] !== before[name] && !NOT_FOR_THE_ELEMENT.includes(name)) {
      Reflect.set(element, name, props[name] ?? "");
    }
  }
}

/**
 * @param {Node} node
 * @param {string} text
 */
function setText(node, text) {
  // The mark keeps what follows an Arabic or Hebrew name, such as a number, from being drawn into it.
  const marked = text.replace(/([\u0590-\u08ff])([.,:])/g, "$1\u200e$2");
  if (node.textContent !== marked) node.textContent = marked;
}

/** @param {string} selector One that the page's HTML is known to have. */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @param {(string | false | null | undefined)[]} names */
export const classes = (...names) => names.filter(Boolean).join(" ");
