// Whose phone this is: a seat, if the player has scanned the table's code; or else a name to be alerted for.

/** @import {Invitation, PlayersState, Row, Seated} from "../types.js" */
import { call, page, post } from "../api.js";
import { button, buttons, closeSheet, item, openSheet } from "../controls.js";
import { h } from "../dom.js";
import { avatar } from "../fight.js";

const code = () => localStorage.getItem("code") ?? "";
/** @type {Invitation | undefined} Known only to a page that has the table's present code. */
export let invitation;
/** @type {string[]} */
let namesBefore = [];

/** @param {string} offered */
export async function isTheCode(offered) {
  const response = await call("/api/invitation", {}, offered);
  if (response.ok) invitation = await response.json();
  return response.ok;
}

export const checkCode = () => code() && isTheCode(code()).then(page.redraw, () => {});

/** @param {PlayersState} state */
export const hasSeat = ({ seats }) => (localStorage.getItem("seat") ?? "") in seats.taken;

/** @param {PlayersState} state */
export const seatOf = ({ seats }) => (seats.open && seats.taken[localStorage.getItem("seat") ?? ""]) || undefined;

/** @param {PlayersState} state */
export const hasLostSeat = (state) => Boolean(localStorage.getItem("seat")) && !hasSeat(state);

/**
 * One who only watches is known by name, so a change of name is told from the rows.
 * @param {PlayersState} state
 * @returns {Row | undefined}
 */
export function myRow(state) {
  const [names, watched] = [state.view.rows.map(({ name }) => name), localStorage.getItem("me") ?? ""];
  const changed = names.filter((name, n) => name !== namesBefore[n]);
  const renamed = names.length === namesBefore.length && changed.length === 1 && names[namesBefore.indexOf(watched)];
  if (renamed) localStorage.setItem("me", renamed);
  namesBefore = names;
  const me = hasSeat(state) ? state.seats.taken[localStorage.getItem("seat") ?? ""]?.name : renamed || watched;
  return state.view.rows.find(({ name }) => name === me);
}

/** @param {string} name */
async function sit(name) {
  /** @type {{ok: boolean, answer: Partial<Seated>}} */
  const { answer } = await post("/api/seats", JSON.stringify({ name }), { token: code() });
  if (!(answer.token && answer.seat)) return;
  localStorage.setItem("player", answer.token);
  localStorage.setItem("seat", answer.seat);
  localStorage.removeItem("me");
  closeSheet();
  page.redraw();
}

/** @param {string} name With none, nobody is alerted for. */
function watch(name) {
  localStorage.removeItem("seat");
  localStorage.setItem("me", name);
  closeSheet();
  page.redraw();
}

async function leave() {
  if (!(await post("/api/seats", undefined, { method: "DELETE" })).ok) return;
  localStorage.removeItem("seat");
  closeSheet();
  page.redraw();
}

/** @param {PlayersState} state */
export const maySit = (state) => Boolean(invitation) && state.seats.open && !hasSeat(state);

/** @param {PlayersState} state */
export function chooser(state) {
  const [{ rows }, { free, open }] = [state.view, state.seats];
  const party = rows.filter((row) => row.party);
  /** @param {Row} row */
  function choice(row) {
    if (!maySit(state)) return item(row.name, "", () => watch(row.name), avatar(row));
    const why = row.seated ? "Taken: the GM can free it" : "Turncrier rolls for them: alerts only";
    if (!free.includes(row.name)) return item(row.name, why, () => watch(row.name), avatar(row));
    return item(row.name, "", () => sit(row.name), avatar(row));
  }
  const onlyAlerts = open ? "To take a seat, scan the code on the table's screen." : "The GM has turned the seats off.";
  return [
    !maySit(state) && h("p", "quiet", `${onlyAlerts} This page can still alert you.`),
    rows.length === 0 && h("p", "quiet", "The GM has not added anyone yet."),
    h("div", "rows", (party.length ? party : rows).map(choice)),
    buttons(button("Just watch", () => watch(""), "plain")),
  ];
}

/** @param {PlayersState} state */
export function offerChange(state) {
  if (!hasSeat(state)) return openSheet("Who are you?", chooser(state));
  openSheet("Your seat", h("p", "", "Leave it, and anyone can take it."), buttons(button("Leave the seat", leave)));
}
