import { download, page, post } from "../../api.js";
import { button, buttons, closeSheet, fileButton } from "../../controls.js";
import { h } from "../../dom.js";
import { confirmFirst } from "../../pickers.js";

const BACKUPS = { accept: ".zip", most: 100_000_000 };
let news = "";

/**
 * @param {string} route
 * @param {Blob} file
 * @param {string} done
 */
async function restore(route, file, done) {
  if (!(await post(route, file)).ok) return;
  news = done;
  closeSheet();
  page.redraw();
}

/** @param {File} file */
function offerRestore(file) {
  const warning = "Its fight, encounters and past fights take the place of those that are here. You can go back.";
  confirmFirst(`Restore ${file.name}?`, warning, "Restore", () =>
    restore(`/api/restore?${new URLSearchParams({ name: file.name })}`, file, `Restored ${file.name}.`),
  );
}

function offerGoingBack() {
  const goBack = () => restore("/api/restore?undo", new Blob(), "All is as it was before the last restore.");
  confirmFirst("Go back?", "All will be as it was just before the last restore.", "Go back", goBack);
}

export function draw() {
  const name = `turncrier-${new Date().toLocaleDateString("sv")}.zip`; // Swedish dates sort
  return [
    h("p", "", "A backup has the fight, the encounters, past fights, portraits, and the learned cards and dice."),
    buttons(
      button("Save a backup", () => download("/api/backup.zip", name), "lit"),
      fileButton("Restore one…", BACKUPS, offerRestore),
    ),
    news && h("p", "panel", news),
    buttons(button("Undo the last restore…", offerGoingBack, "plain")),
  ];
}
