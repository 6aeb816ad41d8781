// The GM's pop-up sheets. Each closes when its command is accepted.
import { $, faceText, h, ink, kept } from "./common.js";
import { pairs, quote, send, table } from "./link.js";

const RANKS = "A 2 3 4 5 6 7 8 9 10 J Q K".split(" ");
const CONDITIONS = ["stunned", "prone", "poisoned", "shaken", "blinded", "slowed"];
const LABELS = { dice: "Initiative dice", count: "How many", auto: "Turncrier deals for them", hidden: "Hidden from the players" };

export const button = (label, onclick, style = "") => h(`button.${style}`, { onclick, type: "button" }, label);
export const doing = (label, command, style) => button(label, () => run(command), style);
const close = () => $("dialog").close();
const run = async (command) => (await send(command)) && close();

export function open(title, ...content) {
  const sheet = $("dialog");
  sheet.replaceChildren(...kept([h("header", h("h1", title), button("Close", close)), h("p.alarm", { hidden: true, role: "alert" }), content]));
  sheet.onclick = (event) => {
    if (event.target === sheet && event.clientY < sheet.getBoundingClientRect().top) close(); // a tap on the backdrop
  };
  if (!sheet.open) sheet.showModal();
}

export function pickCard(title, command, ...more) {
  const suits = (rank) => open(title, h("div.grid", [..."SHDC"].map((suit) => doing(faceText(rank + suit), command(rank + suit), `held.${ink(suit)}`))));
  open(title, h("div.grid", RANKS.map((rank) => button(rank, () => suits(rank))), doing("Joker", command("JOKER"))), more);
}

export function pickRoll(title, command, ...more) {
  open(title, h("div.grid", Array.from({ length: 12 }, (_, n) => doing(n + 1, command(n + 1)))), more);
}

export function pickNumber(title, command) {
  const typed = h("div.typed");
  const key = (label) => button(label, () => {
    if (label === "OK") return typed.textContent && run(command(typed.textContent));
    typed.textContent = label === "⌫" ? typed.textContent.slice(0, -1) : (typed.textContent + label).slice(0, 3);
  }, label === "OK" ? "lit" : "");
  open(title, typed, h("div.grid.three", [..."123456789⌫0", "OK"].map(key)));
}

export function askText(title, label, command) {
  const input = h("input", { required: true, maxLength: 100 });
  open(title, form(() => run(command(input.value)), h("label", label, input), h("div.buttons", h("button.lit", "OK"))));
  input.focus();
}

export const form = (submit, ...content) => h("form", { onsubmit: (event) => { event.preventDefault(); submit(event.target); } }, ...content);

export function field(key, label, value, choices, [min, max] = []) {
  if (typeof value === "boolean") return h("label.switch.wide", h("input", { type: "checkbox", name: key, checked: value }), label);
  if (choices?.length) return h("label", label, h("select", { name: key }, choices.map((choice) => new Option(choice, choice, false, choice === value))));
  return h(`label.${key === "name" ? "wide" : ""}`, label,
    h("input", { name: key, value, required: true, autocomplete: "off", ...(typeof value === "number" ? { type: "number", min, max } : { maxLength: 100 }) }));
}

export const values = (element) =>
  Object.fromEntries([...element.querySelectorAll("[name]")].map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value]));

export function mendHeld(row, face) {
  const others = table.state.view.rows.filter((other) => other.name !== row.name && other.state !== "out");
  const give = [h("h2", "Or it belongs to"), h("div.buttons", others.map((other) => doing(other.name, `give ${face} ${other.name}`)))];
  (/^\d+$/.test(face) ? pickRoll : pickCard)(`${row.name}'s ${faceText(face)} is really`, (right) => `mend ${face} ${right} ${row.name}`, give);
}

function addCondition(name) {
  const rounds = (label) => open(`${name} is ${label} for`, h("div.grid.three",
    [1, 2, 3, 5, 10].map((n) => doing(`${n} round${n > 1 ? "s" : ""}`, `condition ${quote(label)} ${n} ${name}`)),
    doing("Until cleared", `condition ${quote(label)} 0 ${name}`)));
  open(`${name} is`, h("div.buttons", CONDITIONS.map((label) => button(label, () => rounds(label)))),
    form((done) => rounds(values(done).label), field("label", "Something else", ""), h("div.buttons", h("button", "Go on"))));
}

export function combatant(row) {
  const { name } = row, { setup, awaiting } = table.state;
  open(name, h("div.buttons", row.actions.map((action) => doing(action.label, action.command))), h("div.buttons",
    button("Condition…", () => addCondition(name)),
    setup.takes.scores && button("Score…", () => pickNumber(`${name}'s total`, (total) => `rescore ${total} ${name}`)),
    setup.takes.cards && awaiting === "deal" && button("Deal a card…", () => pickCard(`A card for ${name}`, (card) => `card ${card} ${name}`)),
    button("Edit…", () => edit(name))));
}

/** With no name, a new combatant. */
export function edit(name) {
  const { setup } = table.state, place = setup.roster.findIndex((sheet) => sheet.name === name);
  const sheet = setup.roster[place] ?? { ...setup.blank, side: table.state.view.round > 1 || table.state.acting.length ? "foes" : "party" };
  const keys = ["name", ...setup.systems[setup.system].keys, "side", "count", "auto", "hidden"];
  const choices = { speed: ["fast", "normal", "slow"], side: [...new Set(["party", "foes", ...setup.roster.map((other) => other.side)])] };
  const fields = keys.map((key) => key === "edges"
    ? setup.edges.map((edge) => field(edge, edge.replaceAll("-", " "), sheet.edges.includes(edge)))
    : field(key, LABELS[key] ?? key[0].toUpperCase() + key.slice(1), sheet[key], choices[key], setup.ranges[key]));
  const submit = (done) => {
    const given = values(done);
    given.edges = setup.edges.filter((edge) => given[edge]).join(",");
    const chosen = pairs(Object.fromEntries(keys.map((key) => [key, given[key]])));
    run(name ? `set ${chosen} ${quote(name)}` : `add ${chosen}`);
  };
  open(name ?? "A new combatant", form(submit, h("div.fields", fields), h("div.buttons", h("button.lit", name ? "Save" : "Add"))),
    name && h("div.buttons", place > 0 && doing("Deal earlier", `place ${place} ${name}`),
      place < setup.roster.length - 1 && doing("Deal later", `place ${place + 2} ${name}`), doing("Remove", `remove ${name}`)));
  if (!name) $("dialog input").focus();
}
