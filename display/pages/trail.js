// The browser's history: an entry for each place that the page has been, and one on top of it for an open sheet.
//
// A sheet that closes leaves its entry, because going back takes time, and the page may be about to go elsewhere. The
// next place or sheet takes that entry over, and Back steps across it.

let isOnASheetsEntry = Boolean(history.state?.sheet);

/** @param {{tab?: string, within?: string, sheet?: boolean}} entry */
export function visit(entry) {
  if (isOnASheetsEntry) history.replaceState(entry, "");
  else history.pushState(entry, "");
  isOnASheetsEntry = Boolean(entry.sheet);
}

/** @param {() => boolean} dismissSheet It answers whether one was open. */
export function onBack(dismissSheet) {
  addEventListener("popstate", () => {
    const wasOnASheetsEntry = isOnASheetsEntry;
    isOnASheetsEntry = Boolean(history.state?.sheet);
    const isANewLink = Boolean(location.hash);
    if (!isANewLink && !dismissSheet() && wasOnASheetsEntry) history.back();
  });
}
