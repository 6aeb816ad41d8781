"""The one store: the fight after each command, the log, the rosters, and all else that users keep.

Memory holds the truth and the disk follows it, on a thread of its own. So *trouble* with the disk costs the saving for
as long as it lasts, and never the game. A store with *damage* is made anew, and kept under another name.
"""

import logging
import os
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from companion.rules.state import Table
from companion.storage import database, folder, inbox, older_stores, opening
from companion.storage.kept import Kept, T
from companion.storage.records import UNREADABLE, Line, Loss, State
from companion.storage.rows import (
    ANY_OTHER,
    KEPT,
    LOG,
    LOST,
    OLD_ROSTERS,
    ROSTERS,
    SHELVES,
    STATES,
    Changes,
    Rows,
    difference,
)
from companion.storage.writer import Writer

log = logging.getLogger(__name__)

KEPT_STATES = 2_000  # an undo adds one too, so at least half as many commands can be undone
KEPT_LINES = 200_000
_PATIENCE = 0.4  # seconds that a command waits for the disk before play goes on unsaved
_PATIENCE_AT_START = 3.0
_RETRY, _INBOX_EVERY = 2.0, 0.25  # seconds


class Journal:
    """With no folder, nothing is saved."""

    def __init__(self, state_folder: Path | None = None) -> None:
        self.states: dict[int, State] = {}  # the oldest first
        self.rosters: dict[str, Table] = {}
        self.old_rosters: list[tuple[str, Table]] = []  # deleted or written over, the oldest first
        self.trouble = ""  # why it is not saving
        self.losses: deque[Loss] = deque()  # of which the GM has yet to be told
        self.changed: Callable[[], None] = lambda: None  # called from any thread, when either of those two has
        self.is_starting = False  # while it is, an older format stays as it is, so that its release can come back
        self.unsaved: Changes = {}
        self.edition = 0  # rises with each change that is to be saved
        self._rows, self._saved, self._is_older = Rows(), 0, False
        self._taken_in: list[Path] = []  # files to delete once all is saved
        self._turn, self._closing = threading.Condition(), False
        self._thread: threading.Thread | None = None
        self._lock = folder.lock(state_folder) if state_folder else None
        if state_folder:
            self._open(state_folder)

    @classmethod
    def as_stored(cls, state: Path, *shelves: str) -> "Journal":
        """Reads those shelves, or all, beside any service. It saves nothing, and `trouble` says if it is not whole."""
        journal = cls()
        if (found := journal._load(state, shelves, folder.in_use(state))) and found.losses:
            journal.trouble = f"{folder.DATABASE} is {found.fault}; the next start salvages it"
        journal.unsaved = {}
        return journal

    def shelf(self, name: str) -> dict[Any, bytes]:
        """Gives a copy of its rows, from any thread."""
        with self._turn:
            return dict(self._rows.shelves[name])

    def snapshot(self) -> tuple[int, Changes]:
        """Gives the edition and all its rows, from any thread."""
        with self._turn:
            return self.edition, self._rows.everything()

    def kept(self, name: str, blank: T) -> Kept[T]:
        """Gives a small value that outlasts a restart."""
        values = self.shelf(KEPT)
        stored = values.get(name, values.get(ANY_OTHER))
        kept = Kept(stored, blank, lambda value: self.change({(KEPT, name): value}))
        if kept.is_lost and stored != LOST:
            self._lose(f"What was kept as `{name}` could not be read, and is lost")
            self.stage({(KEPT, name): LOST})
        return kept

    def append(self, state: State, line: Line) -> None:
        changes: Changes = {}
        self.states[state.revision] = state
        while (oldest := next(iter(self.states))) <= state.revision - KEPT_STATES:
            del self.states[oldest]
            changes[STATES, oldest] = None
        if len(self._rows.shelves[LOG]) >= KEPT_LINES:
            dropped = sorted(self.shelf(LOG).items())[: KEPT_LINES // 10]
            first, last = (msgspec.json.decode(dropped[end][1], type=Line).fight for end in (0, -1))
            self._lose(notice := f"The log was full: its oldest lines, from fights {first} to {last}, were dropped.")
            changes |= {(LOG, revision): None for revision, _ in dropped}
            line = line._replace(result=f"{line.result} {notice}")
        changes[STATES, state.revision] = msgspec.msgpack.encode(state)
        self.change(changes | {(LOG, line.revision): msgspec.json.encode(line)})

    def keep_rosters(self, changed: dict[str, Table | None], old: list[tuple[str, Table]]) -> None:
        """A label with None is deleted. `old` takes the place of all the old versions."""
        self.rosters = {label: table for label, table in (self.rosters | changed).items() if table}
        self.old_rosters = old
        changes = difference(OLD_ROSTERS, self.shelf(OLD_ROSTERS), dict(enumerate(map(msgspec.json.encode, old))))
        for label, table in changed.items():
            changes[ROSTERS, label] = msgspec.json.encode(table) if table else None
        self.change(changes)

    def replace(self, changes: Changes) -> None:
        """Makes changes to any shelf and of any size, as a restore does."""
        with self._turn:
            self.stage(changes)
            self._decode()
            self._save(_PATIENCE_AT_START)

    def change(self, changes: Changes) -> None:
        """Makes them in one transaction, and waits briefly for the disk. It may be called from any thread."""
        with self._turn:
            self.stage(changes)
            self._save(_PATIENCE)

    def stage(self, changes: Changes) -> None:
        """Makes changes that are saved along with the next."""
        with self._turn:
            self._rows.apply(changes)
            self.unsaved |= changes

    def close(self) -> None:
        if self._lock is not None and not self._closing:
            with self._turn:
                self._closing = True
                self._turn.notify_all()
            if self._thread:
                self._thread.join(2)
            os.close(self._lock)

    def _load(self, state: Path, shelves: tuple[str, ...] = (), is_live: bool = False) -> opening.Found | None:
        try:
            found = opening.find(state, shelves or SHELVES, is_live)
        except OSError as error:  # what cannot be read must not be written over either
            self.trouble = f"{folder.DATABASE} cannot be read ({error.strerror}): mend that, and start again"
            self.stage({(KEPT, ANY_OTHER): LOST})
            return None
        self._rows, files = found.rows, older_stores.files_in(state)
        self.stage(older_stores.take_in(files, self._rows))
        self._taken_in = [state / name for name, data in files.items() if data is not None]
        self._decode()
        return found

    def _decode(self) -> None:
        shelves = self._rows.shelves
        self.states = {n: msgspec.msgpack.decode(value, type=State) for n, value in sorted(shelves[STATES].items())}
        rosters, old = {}, []
        for label, value in shelves[ROSTERS].items():
            try:
                rosters[label] = msgspec.json.decode(value, type=Table)
            except UNREADABLE:
                self._lose(f"The saved roster {label} cannot be read", "A saved roster cannot be read")
        for _, value in sorted(shelves[OLD_ROSTERS].items()):
            with suppress(*UNREADABLE):
                old.append(msgspec.json.decode(value, type=tuple[str, Table]))
        self.rosters, self.old_rosters = rosters, old

    def _open(self, state: Path) -> None:
        if not (found := self._load(state)):
            return
        is_in_order = found.format == database.FORMAT
        writer = Writer(state, must_rebuild=not is_in_order, copy_is_level=found.copy == "level")
        if found.fault:
            writer.aside = folder.free_name(
                state, "journal-newer" if found.fault == "newer" else "journal-damaged", ".sqlite"
            )
            self._lose(*found.notice(writer.aside.name))
        elif found.copy == "damaged":
            self._lose("The journal's second copy was damaged, and is made anew. Nothing is lost")
        self._is_older = 0 < found.format < database.FORMAT
        self._take_the_inbox(state)
        self._thread = threading.Thread(target=self._write_on, args=[state, writer, found.writes], name="journal")
        self._thread.daemon = True
        self._thread.start()
        if is_in_order or found.fault:  # so that trouble is known before the first command
            with self._turn:
                self._save(_PATIENCE_AT_START)

    def _lose(self, text: str, public: str = "") -> None:
        self.losses.append(Loss(text, public or text))
        self.changed()

    def _save(self, patience: float) -> None:
        if self.is_starting and self._is_older:
            return
        self.edition = edition = self.edition + 1
        self._turn.notify_all()
        if self._thread and not self._turn.wait_for(lambda: self._saved >= edition or bool(self.trouble), patience):
            self.trouble = "the disk is slow, or the journal locked"
            self.changed()

    def _take_the_inbox(self, state: Path) -> None:
        for letter, changes in inbox.waiting(state).items():
            if letter not in self._taken_in:
                self._taken_in.append(letter)
                with self._turn:
                    self.stage(changes)
                    self.edition += 1

    def _write_on(self, state: Path, writer: Writer, writes: int) -> None:
        is_last_try = False
        while not is_last_try:
            self._take_the_inbox(state)
            with self._turn:
                self._turn.wait_for(lambda: self._saved < self.edition or self._closing, _INBOX_EVERY)
                is_last_try = self._closing
                if self._saved == self.edition:
                    continue
                changes = self._rows.everything() if writer.must_rebuild else self.unsaved
                edition, self.unsaved, writes = self.edition, {}, writes + 1
                head = self._rows.head(writes)
            try:
                writer.write(changes, head)
            except Exception as error:  # whatever it was, the thread must live to try again
                self._fail(state, writer, changes, error)
            else:
                self._succeed(edition)
        writer.close()

    def _succeed(self, edition: int) -> None:
        for path in self._taken_in:
            with suppress(OSError):
                path.unlink()
                if path.suffix in (".png", ".jpg"):
                    path.parent.rmdir()  # once it is empty
        self._taken_in = [path for path in self._taken_in if path.exists()]
        with self._turn:
            self._saved, self._is_older = edition, False
            self._report("" if edition == self.edition else self.trouble)

    def _fail(self, state: Path, writer: Writer, changes: Changes, error: Exception) -> None:
        writer.close()
        with self._turn:
            if not writer.must_rebuild:
                self.unsaved = changes | self.unsaved
            if database.is_trouble(error) or writer.must_rebuild:
                self._report(getattr(error, "strerror", None) or str(error))
                self._turn.wait_for(lambda: self._closing, _RETRY)
            else:
                writer.must_rebuild, writer.aside = True, folder.free_name(state, "journal-damaged", ".sqlite")
                self._lose("The journal was damaged during play, and is made anew. Nothing is lost")

    def _report(self, trouble: str) -> None:
        if trouble != self.trouble:
            log.info("%s", f"not saving: {trouble}" if trouble else "saving again")
            self.trouble = trouble
            self.changed()
        self._turn.notify_all()
