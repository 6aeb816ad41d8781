// Where the GM's page is: a tab, and perhaps a page within it. The browser's history keeps it, for Back and a reload.

/** @import {Content} from "../dom.js" */
import { getJson, page } from "../api.js";
import { button } from "../controls.js";
import { h } from "../dom.js";
import { visit } from "../trail.js";

/** @type {() => {tab: string, within: string}} */
const placeInHistory = () => ({ tab: history.state?.tab ?? "Fight", within: history.state?.within ?? "" });

export const place = { ...placeInHistory(), left: new AbortController() };

function followHistory() {
  const { tab, within } = placeInHistory();
  if (tab === place.tab && within === place.within) return;
  place.left.abort();
  Object.assign(place, { tab, within, left: new AbortController() });
  page.redraw();
}
addEventListener("popstate", followHistory);

/** @param {string} tab */
export function turnTo(tab, within = "") {
  if (tab !== place.tab || within !== place.within) visit({ tab, within });
  followHistory();
  scrollTo(0, 0);
}

/**
 * The heading of a page within a tab.
 * @param {string} title
 * @param {Content[]} more
 */
export const subheading = (title, ...more) =>
  h(
    "div",
    "bar",
    button("‹ Back", () => turnTo(place.tab)),
    h("h1", "", title),
    ...more,
  );

/**
 * What a route answers, asked for once in each place and for each `version`. The page is drawn again when it comes.
 * @template Answer
 * @returns {(route: string, version?: unknown) => Answer | {error: string} | undefined}
 */
export function fetched() {
  /** @type {{left?: AbortController, route?: string, version?: unknown, answer?: Answer | {error: string}}} */
  let last = {};
  return (route, version) => {
    const { left } = place;
    const isSame = last.left === left && last.route === route;
    if (!isSame || last.version !== version) {
      const asked = { left, route, version, answer: isSame ? last.answer : undefined };
      last = asked;
      getJson(route, left.signal).then((answer) => {
        asked.answer = answer;
        page.redraw();
      });
    }
    return last.answer;
  };
}

const BEAT_MS = 2000;
let [beats, isBeating] = [0, false];

/** A `version` for what must be asked for again and again. The page is drawn at each beat, while it asks for this. */
export function beat() {
  if (!isBeating) {
    isBeating = true;
    setTimeout(() => {
      [beats, isBeating] = [beats + 1, false];
      page.redraw();
    }, BEAT_MS);
  }
  return beats;
}
