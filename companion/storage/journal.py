"""Keeps the fight: the whole state after each command, a log in words, and saved rosters.

Memory holds the truth and the database follows it, on a thread of its own. So *trouble* with the disk costs the saving
for as long as it lasts, and never the game. A journal with *damage* is salvaged, and kept under another name.
"""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from companion.rules.refusal import BadInput
from companion.rules.state import Table
from companion.storage import database, folder
from companion.storage.kept import Kept, T
from companion.storage.opening import Files
from companion.storage.records import Contents, Line, State
from companion.storage.salvage import Loss
from companion.storage.writer import Batch, Writer

log = logging.getLogger(__name__)

KEPT_STATES = 2_000  # an undo adds one too, so at least half as many commands can be undone
KEPT_LINES = 200_000
_PATIENCE = 0.4  # seconds that a command waits for the disk before play goes on unsaved
_PATIENCE_AT_START = 3.0
_RETRY = 2.0


class Journal:
    """With no folder, nothing is saved."""

    def __init__(self, state_folder: Path | None = None) -> None:
        self.states: dict[int, State] = {}
        self.rosters: dict[str, Table] = {}
        self.trouble = ""  # why it is not saving
        self.losses: deque[Loss] = deque()  # of which the GM has yet to be told
        self.changed: Callable[[], None] = lambda: None  # called from any thread, when either of those two has
        self.folder = state_folder
        self.path = state_folder / folder.DATABASE if state_folder else None
        self._lines: list[Line] = []  # that are not on the disk yet
        self._on_disk = -1  # the newest revision that is
        self._aside: Path | None = None  # where the journal is to go, if it must be built anew
        self._wanted = self._saved = 0  # counts of changes
        self._closing = False
        self._turn = threading.Condition()
        self._thread: threading.Thread | None = None
        if self.path:
            self._lock = folder.lock(self.path.parent)
            self._open(self.path)

    def kept(self, name: str, blank: T) -> Kept[T]:
        """A small value that outlasts a restart."""
        return Kept(self.folder, name, blank)

    def append(self, state: State, line: Line) -> None:
        with self._turn:
            self.states[state.revision] = state
            self.states.pop(state.revision - KEPT_STATES, None)
            if self._thread:
                self._lines.append(line)
                del self._lines[:-KEPT_LINES]
            self._save(_PATIENCE)

    def keep_roster(self, name: str, table: Table | None) -> None:
        with self._turn:
            others = {other: kept for other, kept in self.rosters.items() if other != name}
            self.rosters = others | {name: table} if table else others
            self._save(_PATIENCE)

    def replace_with(self, contents: Contents, lines: list[Line]) -> None:
        """Those of a backup. The journal that is on the disk is kept under another name."""
        with self._turn:
            if self.trouble or not (self.path and self._thread):
                raise BadInput(f"nothing can be restored while the fight is not being saved: {self.trouble}")
            if not contents.states:
                raise BadInput("there is no fight in that backup")
            self.states, self.rosters, self._lines = dict(contents.states), contents.rosters, lines
            self._aside = folder.free_name(self.path, "replaced")
            self._save(_PATIENCE_AT_START)

    def close(self) -> None:
        if self.path and not self._closing:
            with self._turn:
                self._closing = True
                self._turn.notify_all()
            if self._thread:
                self._thread.join(2)
            os.close(self._lock)

    def _open(self, path: Path) -> None:
        with suppress(OSError):
            if path.with_name(folder.NEXT).exists():
                folder.swap_in(path, folder.free_name(path, "replaced"))
        try:
            found = self._resume(path, Files.at(path))
        except OSError as error:  # what cannot be read must not be written over either
            self.trouble = f"{path.name} cannot be read ({error.strerror}): mend that, and start again"
            return
        self.states = {n: state for n, state in found.states.items() if n > found.revision - KEPT_STATES}
        self.rosters, self._on_disk = found.rosters, found.revision
        writer = Writer(path, found)
        self._thread = threading.Thread(target=self._write_on, args=[path, writer], name="journal", daemon=True)
        self._thread.start()
        if self.states or self._aside:  # so that trouble is known before the first command
            with self._turn:
                self._save(_PATIENCE_AT_START)

    def _resume(self, path: Path, files: Files) -> Contents:
        try:
            if contents := files.contents():
                return contents
        except database.NewerFormat as newer:
            self._aside = folder.free_name(path, "newer")
            self._lose(text := f"The saved fight could not be read ({newer}). It is kept as {self._aside.name}", text)
            return Contents()
        salvage = files.salvage()
        self._aside, self._lines, loss = folder.free_name(path, "damaged"), salvage.lines, salvage.loss()
        cause = "was missing" if files.main is None else f"was damaged, and is kept as {self._aside.name}"
        self._lose(*(f"The journal {cause}. {wording}" for wording in loss))
        if self._lines:  # for whoever looks later
            self._lines[-1] = self._lines[-1]._replace(result=f"{self._lines[-1].result} {self.losses[-1].text}.")
        return salvage.contents

    def _lose(self, text: str, public: str) -> None:
        self.losses.append(Loss(text, public))
        self.changed()

    def _save(self, patience: float) -> None:
        if self._thread:
            self._wanted += 1
            self._turn.notify_all()
            if not self._turn.wait_for(lambda: self._saved == self._wanted or bool(self.trouble), patience):
                self.trouble = "the disk is slow, or the journal locked"

    def _write_on(self, path: Path, writer: Writer) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._saved != self._wanted or self._closing)
                if self._saved == self._wanted:
                    break
                wanted, last_try, batch = self._wanted, self._closing, self._batch()
            try:
                self._write(writer, batch)
                self._report("", wanted, batch)
                continue
            except Exception as error:  # whatever it was, the thread must live to try again
                writer.close()
                if not (database.is_trouble(error) or self._aside) and self._start_anew(path):
                    continue
                self._report(getattr(error, "strerror", None) or str(error), wanted, batch)
            if last_try:
                break
            with self._turn:
                self._turn.wait_for(lambda: self._closing, _RETRY)
        writer.close()

    def _batch(self) -> Batch:
        newest_first = reversed(self.states.values())
        unsaved = takewhile(lambda state: self._aside or state.revision > self._on_disk, newest_first)
        return Batch(list(unsaved)[::-1], list(self._lines), self.rosters)

    def _write(self, writer: Writer, batch: Batch) -> None:
        if self._aside:
            writer.rebuild(batch, self._aside)
            self._aside = None
        elif notice := writer.add(batch, KEPT_STATES, KEPT_LINES):
            self._lose(notice, notice)

    def _start_anew(self, path: Path) -> bool:
        """It has been damaged during play. Memory has all but the log, so only that is salvaged."""
        try:
            files = Files.at(path)
        except OSError:
            return False
        lines = [line for line in files.salvage().lines if line.revision <= self._on_disk]
        with self._turn:
            self._aside, self._lines = folder.free_name(path, "damaged"), lines + self._lines
        kept = f", and is kept as {self._aside.name}" * (files.main is not None)
        text = f"The journal was damaged during play{kept}. The fight is whole, but its log may not be"
        self._lose(text, text)
        return True

    def _report(self, trouble: str, wanted: int, batch: Batch) -> None:
        with self._turn:
            before = self.trouble
            if not trouble:
                self._saved, self._on_disk = wanted, batch.states[-1].revision if batch.states else self._on_disk
                self._lines = [line for line in self._lines if line.revision > self._on_disk]
            if trouble or self._saved == self._wanted:
                self.trouble = trouble
            self._turn.notify_all()
        if self.trouble != before:
            log.info("%s", f"not saving: {trouble}" if trouble else "saving again")
            self.changed()
