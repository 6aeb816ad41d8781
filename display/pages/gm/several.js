// One sheet for harm or a condition that several take at once, such as a fireball.

/** @import {Content} from "../dom.js" */
/** @import {GmState} from "../types.js" */
import { quote } from "../api.js";
import { buttons } from "../controls.js";
import { classes, h } from "../dom.js";
import { keypad, memberOf } from "../health.js";
import { openSheet, refillSheet, run } from "../sheet.js";

const SHARES = ["", "all", "half"];

/** @param {GmState} state */
export function hitSeveral({ view, combatants }) {
  const rows = view.rows.filter((row) => !combatants.find(({ name }) => name === row.name)?.out);
  const targets = rows.flatMap((row) => {
    const numbers = row.members ? Array.from({ length: row.count }, (_, place) => place + 1) : [0];
    const present = numbers.filter((number) => !number || memberOf(row, number)?.stands);
    return present.map((number) => ({ row, label: number ? `#${number}` : row.name, number }));
  });
  const shares = targets.map(() => 0);
  let typed = "";
  /** @param {boolean} withHalves */
  const named = (withHalves) =>
    targets
      .map(({ row, number }, place) => {
        const ending = `${number ? `#${number}` : ""}${withHalves && shares[place] === 2 ? "/2" : ""}`;
        return shares[place] ? quote(row.name) + ending : "";
      })
      .filter(Boolean)
      .join(" ");
  const tracks = view.tracks.filter((track) => rows.some(({ menus }) => menus.includes(track)));
  /** @typedef {(row: (typeof rows)[number]) => boolean} Test */
  /** @type {(label: string, start: string, canTake: Test) => Parameters<typeof keypad>[2][number]} */
  const use = (label, start, canTake) => ({
    label,
    command(number) {
      const allCan = targets.every(({ row }, place) => !shares[place] || canTake(row));
      return allCan && named(true) ? `${start}${number} ${named(true)}` : "";
    },
  });
  const hasHitPoints = rows.some((row) => row.has_hit_points);
  /** @param {string} track */
  const startOf = (track) => view.menus[track]?.[0]?.command.replace(/\d+$/, "") ?? "";
  const uses = [
    ...(hasHitPoints ? view.hit_points : []).map((one) => use(one.label, one.command, (row) => row.has_hit_points)),
    ...tracks.map((track) => use(track, startOf(track), (row) => row.menus.includes(track))),
  ];
  /** @param {number} place */
  function chip(place) {
    const share = SHARES[shares[place] ?? 0];
    function onclick() {
      shares[place] = ((shares[place] ?? 0) + 1) % SHARES.length;
      refillSheet(...content());
    }
    const props = { className: classes("repeats", share), ariaPressed: String(Boolean(share)), onclick };
    return h("button", { ...props, type: "button" }, targets[place]?.label, share === "half" && " ½");
  }
  /** @param {(target: (typeof targets)[number]) => boolean} wanted */
  const chips = (wanted) =>
    h(
      "div",
      "buttons targets",
      targets.flatMap((one, place) => (wanted(one) ? [chip(place)] : [])),
    );
  /** @param {string} now */
  function retyped(now) {
    typed = now;
    refillSheet(...content());
  }
  /** @returns {Content[]} */
  function content() {
    const gives = view.conditions.map(({ label, command }) =>
      h("button", { type: "button", disabled: !named(false), onclick: () => run(`${command} ${named(false)}`) }, label),
    );
    const without = hasHitPoints && targets.find(({ row }, place) => shares[place] && !row.has_hit_points);
    return [
      h("p", "quiet", "Tap each who is hit. Tap again for half."),
      chips(({ number }) => !number),
      rows.filter(({ members }) => members).map((row) => [h("h2", "", row.name), chips((one) => one.row === row)]),
      h("h2", "", "How much"),
      keypad(typed, retyped, uses),
      without && h("p", "quiet", `${without.row.name} has no hit points, and so can take no damage.`),
      gives.length > 0 && h("h2", "", "Or give them all a condition"),
      buttons(gives),
    ];
  }
  openSheet("Several at once", ...content());
}
