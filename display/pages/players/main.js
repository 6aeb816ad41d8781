// The players' page: a seat on a phone, or the whole fight on a television.

/** @import {Child} from "../dom.js" */
/** @import {PlayersState, Row} from "../types.js" */
import { adoptToken, headers, page } from "../api.js";
import { find, h, render } from "../dom.js";
import { avatar, call, heading, rows, timeline } from "../fight.js";
import { follow } from "../stream.js";
import { chime, isAwake, wake } from "./awake.js";
import {
  checkCode,
  chooser,
  hasLostSeat,
  hasSeat,
  invitation,
  isTheCode,
  maySit,
  myRow,
  offerChange,
  seatOf,
} from "./seat.js";
import { hasEnded, presses, reactions, rollPanel } from "./turn.js";

const TUNES = { acting: [660, 880, 1100], soon: [587], roll: [784, 784] };
const [ROOMY_LINES, LINES_FOR_A_COLUMN] = [12, 8];
const television = matchMedia("(min-width: 56rem) and (orientation: landscape)");
let alerted = "";

/**
 * @param {PlayersState} state
 * @param {Row} row
 * @returns {{kind: keyof typeof TUNES, text: string} | undefined}
 */
function news(state, { name, state: standing }) {
  const seat = seatOf(state);
  const isNext = state.view.following.includes(name);
  if (seat?.owed || standing === "owed")
    return { kind: "roll", text: seat?.owed ? "Roll initiative" : "You are owed a card or a roll" };
  if (standing !== "acting") return isNext ? { kind: "soon", text: "You are next" } : undefined;
  if (hasEnded(state)) return { kind: "acting", text: "Done. Wait for the GM" };
  return { kind: "acting", text: isNext ? "Your turn! And next, too" : "Your turn!" };
}

/**
 * @param {PlayersState} state
 * @param {Row | undefined} row
 */
function alertTo(state, row) {
  const now = row && news(state, row);
  const className = now?.kind === "soon" ? "soon" : "";
  Object.assign(find("#alert"), { hidden: !now, textContent: now?.text ?? "", className });
  document.title = now?.text ?? "Turncrier";
  const cause = now ? `${now.kind} ${state.view.turn}` : "";
  if (now && cause !== alerted) {
    chime(TUNES[now.kind]);
    if (now.kind === "roll") scrollTo(0, 0);
  }
  alerted = cause;
  find("#asleep").hidden = !row || isAwake();
}

/**
 * @param {PlayersState} state
 * @param {Child[]} own What the player can do out of turn.
 */
function table({ view }, own, rolling = false) {
  const count = Math.max(1, view.rows.length);
  const columns = count > ROOMY_LINES ? Math.ceil(Math.sqrt(count / LINES_FOR_A_COLUMN)) : 1;
  const lines = Math.ceil(count / columns);
  // For a television: the rows' share of the width, and the largest that the call's and the rows' type may be.
  const sizes = {
    share: `${2 * columns + 1.5}fr`,
    stage: `${3.2 / columns ** 0.5}vw`,
    type: `${2.1 / columns ** 0.55}vw`,
  };
  const vars = { columns, lines, ...sizes };
  const invites =
    television.matches && invitation && (view.resting || !view.called.length || view.turn.endsWith(".1.0"));
  return h(
    "div",
    { id: "table", key: "table", vars },
    h(
      "div",
      { id: "stage" },
      !rolling && call(view),
      view.notice && h("p", "quiet", view.notice),
      own,
      timeline(view),
      invites && h("img", { className: "code", src: invitation?.picture, alt: "The players' code" }),
      invites && h("p", "quiet invites", "Players: scan to take a seat"),
    ),
    h("div", lines > ROOMY_LINES ? "tight" : "", rows(view)),
  );
}

/** @param {PlayersState} state */
function show(state) {
  const [row, seat] = [myRow(state), seatOf(state)];
  const asking = maySit(state) && !television.matches && (localStorage.getItem("me") === null || hasLostSeat(state));
  const me = row ? [avatar(row), h("bdi", "", row.name)] : hasSeat(state) ? "Your seat" : "Who are you?";
  const isGm = Boolean(localStorage.getItem("token")) && !television.matches; // who has scanned the players' code
  document.body.classList.toggle("watching", !hasSeat(state));
  render(
    find("header"),
    heading(state.view),
    !asking && h("button", { id: "me", onclick: () => offerChange(state) }, me),
  );
  alertTo(state, row);
  render(
    find("main"),
    isGm && h("p", "", h("a", { className: "button", href: "/gm" }, "The GM's page")),
    hasLostSeat(state) && h("p", "quiet", "The GM has freed your seat."),
    hasSeat(state) && !state.seats.open && h("p", "quiet", "The GM has turned the seats off: tell them your rolls."),
    hasSeat(state) && !row && h("p", "quiet", "Your character is not in this fight."),
    asking && h("section", "panel", h("h1", "", "Who are you?"), chooser(state)),
    seat && row && rollPanel(state, seat, row),
    table(state, seat ? reactions(seat) : [], Boolean(seat?.owed)),
  );
  render(find("#presses"), seat && presses(state, seat));
}

page.tokenKey = "player";
page.redraw = () => page.state && "seats" in page.state && show(page.state);
addEventListener("click", () => {
  wake();
});
television.onchange = page.redraw;
// A code that has just been scanned is a wish to sit down.
if (await adoptToken("code", isTheCode)) localStorage.removeItem("me");
checkCode();
follow(headers);
