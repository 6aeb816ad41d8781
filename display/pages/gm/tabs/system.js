/** @import {GmState, Odds, Setup} from "../../types.js" */
/** @import {Values} from "../../sheet.js" */

import { getJson, page, pairs } from "../../api.js";
import { button, buttons, field, form } from "../../controls.js";
import { find, h } from "../../dom.js";
import { run, valuesIn } from "../../sheet.js";
import { place, turnTo } from "../places.js";

const COLUMNS = ["", "Acts in a round", "Moves a round", "Opens", "Sits out three"];
/** @type {{system: string, options: Values} | undefined} What the GM has put in the form, and not yet used. */
let entered;
/** @type {Odds | {error: string} | "playing" | undefined} */
let odds;
let asking = new AbortController();
let oddsAreOf = ""; // the fight's combatants and options

/** The table stops playing rounds as soon as the request is dropped. */
function dropOdds() {
  asking.abort();
  odds = undefined;
}

/** @param {typeof entered} now */
function enter(now) {
  dropOdds();
  entered = now;
  page.redraw();
}

/** @param {string} system */
async function askOdds(system) {
  dropOdds();
  asking = new AbortController();
  const { signal } = asking;
  const options = Object.entries(valuesIn(find("main .fields"))).map(([key, value]) => [key, String(value)]);
  odds = "playing";
  page.redraw();
  /** @type {Odds | {error: string}} */
  const answer = await getJson(`/api/odds/${system}?${new URLSearchParams(options)}`, signal);
  if (signal.aborted) return;
  odds = answer;
  page.redraw();
}

/** @param {string} system */
function chances(system) {
  if (odds === "playing") return [h("p", "quiet", "Playing rounds…")];
  const ask = buttons(button("Work out the odds", () => askOdds(system)));
  if (!odds || "error" in odds) return [ask, odds && h("p", "quiet", odds.error)];
  /** @param {number} value */
  const share = (value) => `${Math.round(value * 100)}%`;
  const lines = odds.combatants.map((one) => {
    const cells = [one.name, share(one.acts), one.moves.toFixed(1), share(one.opens), share(one.sits_out_three)];
    return h(
      "tr",
      "",
      cells.map((cell) => h("td", "", cell)),
    );
  });
  const margin = Math.ceil(200 * Math.max(...odds.combatants.flatMap((one) => [one.acts_error, one.opens_error])));
  return [
    h(
      "table",
      "",
      h(
        "tr",
        "",
        COLUMNS.map((title) => h("th", "", title)),
      ),
      lines,
    ),
    h("p", "quiet", `From ${odds.rounds} simulated rounds: good to about ${Math.max(1, margin)} in 100.`),
  ];
}

/**
 * @param {Setup} setup
 * @param {string} system
 */
function optionFields(setup, system) {
  // The phone remembers each system's options, so that a GM's own game is still there after an evening of another.
  localStorage.setItem(`options of ${setup.system}`, JSON.stringify(setup.options));
  const lastUsed = JSON.parse(localStorage.getItem(`options of ${system}`) ?? "{}");
  const fields = Object.entries(setup.systems[system]?.options ?? {}).map(([key, option]) => {
    const usual = lastUsed[key] ?? option.default;
    const { help, choices, least, most, hint } = option;
    return field(key, help, entered?.options[key] ?? usual, { choices, range: most ? [least, most] : [], hint });
  });
  const onchange = () => enter({ system, options: valuesIn(find("main .fields")) });
  return h("div", { key: system, className: "fields options", onchange }, fields);
}

/** @param {GmState} state */
export function draw({ setup, combatants }) {
  place.left.signal.onabort = dropOdds;
  const system = entered?.system ?? setup.system;
  const standing = setup.roster.filter((_, n) => !combatants[n]?.out);
  const subject = JSON.stringify([standing, system, entered?.options ?? setup.options]);
  if (subject !== oddsAreOf) dropOdds();
  oddsAreOf = subject;
  /** @param {Event} event */
  const onchange = (event) => enter({ system: /** @type {HTMLSelectElement} */ (event.target).value, options: {} });
  /** @param {Values} options */
  async function submit(options) {
    if (!(await run(`system ${system} ${pairs(options)}`))) return;
    entered = undefined;
    turnTo("Fight");
  }
  const systems = Object.entries(setup.systems);
  const choices = [...new Set(systems.map(([, { game }]) => game))].map((label) => {
    const own = systems.filter(([, { game }]) => game === label);
    return h(
      "optgroup",
      { label },
      own.map(([value, { title }]) => h("option", { value }, title)),
    );
  });
  return [
    form(
      submit,
      h("p", "", h("label", "", "System", h("select", { value: system, onchange }, choices))),
      optionFields(setup, system),
      buttons(h("button", "lit", "Use it from the next deal")),
    ),
    entered && h("p", "quiet", `This is not in use yet. The table plays ${setup.systems[setup.system]?.title}.`),
    standing.length > 0 && h("section", "", h("h2", "", "What it does to this party"), chances(system)),
  ];
}
