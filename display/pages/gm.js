import { $, call, faceText, follow, h, heading, kept, rows, timeline } from "./common.js";
import { SILENT, complain, get, getJson, headers, pairs, post, send, table } from "./link.js";
import { askText, button, combatant, doing, edit, field, form, mendHeld, open, pickCard, pickNumber, pickRoll, values } from "./sheets.js";

const HEALTH = { ok: "✓", off: "–", trouble: "✗" };
const LARGEST_UPLOAD = 64000;
let tab = "Fight", drawn, dropped = false;

function question({ text, picture, choices }) {
  return h("section.question", h("h1", text), h("img.picture", { src: `data:image/jpeg;base64,${picture}`, alt: "The card in question" }),
    h("div.buttons", choices.map((choice, n) => doing(choice.label, choice.command, n ? "" : "lit"))),
    h("div.buttons", button("Another card…", () => pickCard("This card is", (card) => `answer ${card}`)),
      button("Learn it…", () => pickCard("Always read this card as", (card) => `learn ${card}`))));
}

function fight({ view, setup, awaiting_for: owed }) {
  return [
    view.question && question(view.question), call(view),
    view.notice && h(view.alarm ? "p.alarm" : "p", view.notice), h("p.quiet", view.prompt), timeline(view),
    h("div.buttons",
      view.offers.map((action) => doing(action.label, action.command, "lit")),
      owed && setup.takes.scores && button("Total…", () => pickNumber(`${owed}'s total`, (total) => `score ${total} ${owed}`), "lit"),
      view.rows.length > 0 && setup.takes.cards && button("Card…", () => pickCard(owed ? `A card for ${owed}` : "The card", (card) => `card ${card}`)),
      view.rows.length > 0 && setup.takes.rolls && button("d12…", () => pickRoll("The d12 shows", (face) => `roll ${face}`)),
      button("Add…", () => edit(), view.rows.length ? "" : "lit"), doing("Redo", "redo")),
    rows(view, { name: combatant, card: mendHeld }),
  ];
}

function upload(file) {
  if (file.size > LARGEST_UPLOAD) return complain(`${file.name} is larger than the limit of 64 kB: save it as CSV`);
  const take = (more) => async () => (await post(`/api/roster?name=${encodeURIComponent(file.name)}${more}`, file)) && $("dialog").close();
  open(file.name, h("div.buttons", button("Start a new fight with them", take(""), "lit"), button("They join this fight", take("&join"))));
}

function roster({ setup }) {
  const { keys } = setup.systems[setup.system];
  const describe = (sheet) => [sheet.side, sheet.count > 1 && `×${sheet.count}`, sheet.hidden ? "hidden" : sheet.auto && "auto",
    ...keys.map((key) => String(sheet[key]) && `${key} ${sheet[key]}`)].filter(Boolean).join(" · ");
  const file = h("input", { type: "file", hidden: true, accept: ".csv,.xlsx,.toml,.tsv,.txt", onchange() { upload(this.files[0]); this.value = ""; } });
  const saving = (label, who) => button(label, () => askText(label, "Under the name", (name) => `save ${who} ${name}`));
  const saved = ([label, names]) => h("div.row", h("button.who", { onclick: () => open(label, h("p.quiet", names.join(", ")), h("div.buttons",
    doing("Start a new fight with them", `load ${label}`, "lit"), doing("They join this fight", `join ${label}`), doing("Delete", `forget ${label}`))) },
    label, h("small", names.join(", "))));
  return [
    h("h2", "In deal order"),
    h("div.rows", setup.roster.map((sheet) => h("div.row", h("button.who", { onclick: () => edit(sheet.name) }, sheet.name, h("small", describe(sheet)))))),
    h("div.buttons", button("Add…", () => edit(), "lit"), button("Upload a roster…", () => file.click()), file),
    h("h2", "A new fight"), h("div.buttons", doing("With everyone", "new"), doing("With the party alone", "new party")),
    h("h2", "Saved parties and encounters"), h("div.rows", Object.entries(setup.saved).map(saved)),
    h("div.buttons", saving("Save the party", "party"), saving("Save the foes", "foes"), saving("Save all", "all")),
  ];
}

function system({ setup }) {
  const chooser = h("select", { onchange: choose }, Object.entries(setup.systems).map(([name, { title }]) => new Option(title, name, false, name === setup.system)));
  const options = h("div.fields", { onchange: odds }), chances = h("div");
  let asked = 0;
  function choose() {
    options.replaceChildren(...Object.entries(setup.systems[chooser.value].options).map(([key, option]) =>
      field(key, option.help, chooser.value === setup.system ? setup.options[key] : option.default, option.choices, [option.least, option.most])));
    odds();
  }
  async function odds() {
    if (!setup.roster.length) return;
    const mine = ++asked, share = (value) => h("td", `${Math.round(value * 100)}%`);
    chances.replaceChildren(h("p.quiet", "Playing rounds…"));
    const result = await getJson(`/api/odds/${chooser.value}?${new URLSearchParams(values(options))}`);
    if (mine !== asked) return;
    chances.replaceChildren(...(result.error ? [h("p.quiet", result.error)] : [
      h("table", h("tr", ["", "Acts in a round", "Moves a round", "Opens", "Sits out three"].map((title) => h("th", title))),
        result.combatants.map((one) => h("tr", h("td", one.name), share(one.acts), h("td", one.moves.toFixed(1)), share(one.opens), share(one.sits_out_three)))),
      h("p.quiet", `From ${result.rounds} simulated rounds: good to a few points.`)]));
  }
  choose();
  const submit = async () => (await send(`system ${chooser.value} ${pairs(values(options))}`)) && turnTo("Fight");
  return [form(submit, h("p", h("label", "System", chooser)), options, h("div.buttons", h("button.lit", "Use it from the next deal"))), h("h2", "What it does to this party"), chances];
}

const live = h("img.picture", { alt: "The camera's view", hidden: true }), advice = h("p");
async function watch() {
  try {
    if (tab !== "Table" || document.hidden || !table.state?.setup) return;
    const response = await get("/api/camera.jpg");
    live.hidden = !response.ok;
    if (!response.ok) return Object.assign(advice, { className: "quiet", textContent: "The camera is not giving a picture." });
    URL.revokeObjectURL(live.src);
    live.src = URL.createObjectURL(await response.blob());
    const seen = await (await get("/api/camera")).json(), cards = seen.cards.map(faceText).join(" ");
    Object.assign(advice, { className: seen.advice.length ? "alarm" : "", textContent: seen.advice.join(". ") || (cards ? `The view is good: ${cards}` : "Lay a few cards in view.") });
  } catch {
    live.hidden = true; // the banner says that the table is lost
  } finally {
    setTimeout(watch, live.hidden && tab === "Table" ? 1500 : 300);
  }
}

async function renew() {
  const answer = await post("/api/token");
  if (!answer) return;
  localStorage.setItem("token", answer.token);
  location.reload();
}

function devices({ view }) {
  return [
    live, advice, h("div.buttons", button("Learn the card in view…", () => pickCard("The only card in view is", (card) => `learn ${card}`))),
    view.notice && h(view.alarm ? "p.alarm" : "p", view.notice),
    h("h2", "Devices"), view.devices.map((one) => h(one.state === "trouble" ? "p.alarm" : "p", h("b", `${HEALTH[one.state] ?? "–"} ${one.name} `), one.text)),
    h("h2", "Phones"), h("p", "The players' page is ", h("b", location.origin)),
    h("div.buttons", doing("Show my QR code on the screen", "show phone"),
      button("Renew the token…", () => open("Renew the token?", h("p", "Every other phone that has the GM's page loses it."), h("div.buttons", button("Renew", renew, "lit"))))),
  ];
}

function log() {
  const lines = h("div");
  getJson("/api/log.json").then((all) => lines.replaceChildren(...kept(all.error ? [all.error] : all.reverse().map((line, n) =>
    [line.round !== all[n - 1]?.round && h("h2", `Round ${line.round}`), h("p", h("b", line.command), " ", h("span.quiet", line.result))]))));
  const download = (format) => async () => {
    const file = await get(`/api/log.${format}`).then((response) => response.ok && response.blob()).catch(() => null);
    if (file) h("a", { href: URL.createObjectURL(file), download: `fight.${format}` }).click();
    else complain(SILENT);
  };
  return [h("div.buttons", button("Save as Markdown", download("md")), button("Save as CSV", download("csv"))), lines];
}

// Each tab, and the part of the state that it shows: it is redrawn only when that changes, so a form keeps what was typed.
const TABS = {
  Fight: [fight, (state) => state.view],
  Roster: [roster, (state) => state.setup],
  System: [system, ({ setup }) => [setup.system, setup.options, setup.roster]],
  Table: [devices, ({ view }) => [view.devices, view.notice]],
  Log: [log, (state) => state.revision],
};

function turnTo(name) {
  tab = name;
  table.show(table.state);
}

table.show = (state) => {
  table.state = state;
  heading(state.view);
  $("nav").hidden = $("footer").hidden = !state.setup;
  if (!state.setup) {
    drawn = null;
    return $("main").replaceChildren(h("p.alarm", "This phone does not have the GM's token."),
      h("p", "Scan the QR code on the table's screen (tap ☰, or press Q), or run “turncrier link”."), h("a.button", { href: "/" }, "The players' page"));
  }
  $("#last").textContent = state.view.undo_means || state.undo;
  $("#undo").disabled = !$("#last").textContent;
  const urgent = Boolean(state.view.pad?.urgent);
  if (urgent && !dropped) pickRoll(state.view.pad.label, (face) => `roll ${face}`);
  dropped = urgent;
  const [draw, part] = TABS[tab], now = JSON.stringify([tab, part(state)]);
  if (now === drawn) return;
  drawn = now;
  $("main").replaceChildren(...kept(draw(state)));
  for (const choice of $("nav").children) choice.ariaCurrent = choice.textContent === tab;
};

$("nav").append(...Object.keys(TABS).map((name) => button(name, () => turnTo(name))));
$("#next").onclick = () => send("press next");
$("#undo").onclick = () => send("press undo");
follow(headers, table.show);
watch();
