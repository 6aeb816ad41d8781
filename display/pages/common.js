// What both pages share. Names only ever become text nodes.

export const $ = (selector) => document.querySelector(selector);

/** h("button.lit", {onclick}, "Next"): an element. Children that are false or null are left out. */
export function h(tag, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  if (children[0]?.constructor === Object) Object.assign(element, children.shift());
  element.append(...kept(children));
  return element;
}

export const kept = (children) => children.flat(3).filter((child) => child || child === 0);

const SIGNS = { S: "♠\ufe0e", H: "♥\ufe0e", D: "♦\ufe0e", C: "♣\ufe0e" }; // the selector keeps them from becoming emoji
const MARKS = { acting: "▶\ufe0e ", owed: "▷ ", next: "› ", waiting: "", out: "✗ " };
const parts = (face) => (face === "JOKER" ? ["Joker"] : face.at(-1) in SIGNS ? [face.slice(0, -1), SIGNS[face.at(-1)]] : [face]);
export const faceText = (face) => parts(face).join("");
export const ink = (face) => (/[HD]$/.test(face) ? "red" : "");

function feature(view) {
  const face = view.face
    ? h(`div.face.${ink(view.face)}.${view.face === "JOKER" ? "long" : ""}`, parts(view.face).map((part) => h("div", part)))
    : view.token
      ? h(`div.face.token.${view.token.length > 3 ? "long" : ""}`, view.token)
      : h("div.face.blank", Object.values(SIGNS).join(""));
  return h("figure", face, (view.face || view.token) && h("figcaption.quiet", view.caption));
}

export function call(view) {
  const names = new Intl.ListFormat("en-GB").format(view.names);
  return h("section.call", feature(view), h("div", { role: "status" },
    h("h2", view.lead), h(`p.names.${names.length > 24 ? "many" : ""}`, names), h("p.then", view.then), h("p.quiet", view.note)));
}

export function timeline(view) {
  const now = Math.max(0, view.timeline.findIndex((step) => step.state !== "past") - 1);
  return view.timeline.length > 0 &&
    h("ol.timeline", view.timeline.slice(now).map((step) => h(`li.${step.state}`, h("b", step.label), step.names.join(" + "))));
}

/** With `taps`, the name and each card are buttons. */
export function rows(view, taps) {
  const tag = taps ? "button" : "span";
  return h("section.rows", view.rows.map((row) => h(`div.row.${row.state}`,
    h(`${tag}.who`, { onclick: taps && (() => taps.name(row)) },
      MARKS[row.state] + row.name, h("small", [row.state === "out" && "out", ...row.badges, row.detail].filter(Boolean).join(" · "))),
    h("div.hand", row.cards.map((held) =>
      h(`${tag}.held.${ink(held.face)}.${held.spent ? "spent" : ""}`, { onclick: taps && (() => taps.card(row, held.face)) }, faceText(held.face)))))));
}

export function heading(view) {
  $("#round").textContent = `Round ${view.round}`;
  $("#title").textContent = view.title;
}

/** Calls `show` with every state, for ever. EventSource cannot send a token, so this reads the stream itself. */
export async function follow(headers, show) {
  let link, wake;
  const reconnect = () => { link?.abort(); wake?.(); };
  document.addEventListener("visibilitychange", () => document.hidden || reconnect());
  addEventListener("online", reconnect);
  for (;;) {
    link = new AbortController();
    let trouble = "Lost the table. Trying again…";
    let silence = setTimeout(reconnect, 12000);
    try {
      const response = await fetch("/api/events", { headers: headers(), signal: link.signal });
      if (!response.ok) throw new Error((trouble = (await response.json()).error));
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      for (let text = "", piece; !(piece = await reader.read()).done; ) {
        clearTimeout(silence);
        silence = setTimeout(reconnect, 12000); // the table speaks every few seconds
        const events = (text + piece.value).split("\n\n");
        text = events.pop();
        const latest = events.findLast((event) => event.startsWith("data: "));
        $("#offline").hidden = true;
        if (latest) show(JSON.parse(latest.slice(6)));
      }
    } catch (error) {
      if (!(error instanceof DOMException)) console.warn(error);
    }
    clearTimeout(silence);
    if (link.signal.aborted) continue;
    Object.assign($("#offline"), { hidden: false, textContent: trouble });
    await new Promise((resolve) => setTimeout((wake = resolve), 1000));
  }
}
