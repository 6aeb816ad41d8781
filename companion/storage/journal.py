"""Keeps the fight in SQLite: the whole state after each command, a log in words, and saved rosters.

Nothing is ever replayed, so a later change to a rule cannot rewrite an old fight. Memory holds the
truth and the database follows it, on a thread of its own: a failing disk then costs the saving,
never the game.
"""

import fcntl
import logging
import os
import sqlite3
import threading
import time
import zlib
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.rules.refusal import BadInput
from companion.rules.state import Fight, Table
from companion.storage import format_1

log = logging.getLogger(__name__)

FORMAT = 1
DATABASE = "journal.sqlite"
KEPT_STATES = 2_000  # an undo adds one too, so at least half as many commands can be undone
KEPT_LINES = 200_000
_PATIENCE = 0.4  # seconds that a command waits for the disk before play goes on unsaved
_RETRY = 2.0
_SCHEMA = f"""
BEGIN;
CREATE TABLE states (
    revision INTEGER PRIMARY KEY, back INTEGER, forward INTEGER, command TEXT NOT NULL, fight BLOB NOT NULL
);
CREATE TABLE log (
    revision INTEGER PRIMARY KEY, fight INTEGER NOT NULL, round INTEGER NOT NULL,
    command TEXT NOT NULL, result TEXT NOT NULL
);
CREATE INDEX log_by_fight ON log (fight);
CREATE TABLE rosters (name TEXT PRIMARY KEY, roster TEXT NOT NULL);
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class State(NamedTuple):
    revision: int
    back: int | None  # the revision that undo restores
    forward: int | None  # and redo
    command: str  # the one that brought this state about
    packed: bytes
    tape: bytes = b""  # the round's commands so far, for game/replay.py

    def fight(self) -> Fight:
        stored = zlib.decompress(self.packed)
        return format_1.upgrade(msgspec.json.decode(stored, type=Fight), stored)


class Line(NamedTuple):
    revision: int
    fight: int
    round: int
    command: str
    result: str


class NewerFormat(Exception):
    pass


def pack(fight: Fight) -> bytes:
    return zlib.compress(msgspec.json.encode(msgspec.structs.replace(fight, events=[])), 1)


def lock(folder: Path) -> int:
    """Hold the state folder for this process, until the descriptor is closed."""
    try:
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    except OSError as error:
        raise BadInput(f"{folder}: cannot be the state folder: {error.strerror}") from None
    for _ in range(10):  # `in_use` holds it for an instant
        with suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return descriptor
        time.sleep(0.02)
    os.close(descriptor)
    raise BadInput(f"{folder}: another Turncrier is already using this state folder")


def in_use(folder: Path) -> bool:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def read_only(path: Path) -> "closing[sqlite3.Connection]":
    # Where SQLite cannot make its side files it reads only if told that nothing will change.
    frozen = not os.access(path.parent, os.W_OK) and not path.with_name(path.name + "-wal").exists()
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro{'&immutable=1' * frozen}", uri=True))


def load(path: Path) -> tuple[dict[int, State], dict[str, Table]]:
    """The states and the saved rosters. Raises one of UNREADABLE if the file is damaged or too new."""
    with read_only(path) as database:
        version = database.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise NewerFormat(f"it is in format {version}, from a newer Turncrier")
        if not database.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            return {}, {}
        states = {row[0]: State(*row) for row in database.execute("SELECT * FROM states ORDER BY revision")}
        rosters = {
            name: msgspec.json.decode(text, type=Table) for name, text in database.execute("SELECT * FROM rosters")
        }
    if states:
        states[max(states)].fight()
    return states, rosters


UNREADABLE = (sqlite3.Error, NewerFormat, zlib.error, msgspec.DecodeError, TypeError)


def set_aside(path: Path, why: str) -> Path:
    aside = next(p for n in count(1) if not (p := path.with_name(f"{path.stem}-{why}-{n}{path.suffix}")).exists())
    for suffix in ("-wal", "-shm", ""):
        if (part := path.with_name(path.name + suffix)).exists():
            part.rename(aside.with_name(aside.name + suffix))
    return aside


class Journal:
    """With no folder, nothing is saved."""

    def __init__(self, folder: Path | None = None, changed: Callable[[], None] = lambda: None) -> None:
        self.states: dict[int, State] = {}
        self.rosters: dict[str, Table] = {}
        self.trouble = ""  # why it is not saving
        self.notice = ""  # what the GM must be told of what it has set aside or dropped
        self.path = folder / DATABASE if folder else None
        self.changed = changed
        self._lines: list[Line] = []
        self._wanted = self._saved = 0  # counts of changes
        self._closing = self._leave_alone = False
        self._turn = threading.Condition()
        if self.path:
            self._lock = lock(self.path.parent)
            self._resume(self.path)
            self._writer = threading.Thread(target=self._write_on, args=[self.path], name="journal", daemon=True)
            self._writer.start()

    def append(self, state: State, line: Line) -> None:
        with self._turn:
            self.states[state.revision] = state
            self.states.pop(state.revision - KEPT_STATES, None)
            if self.path:
                self._lines.append(line)
                del self._lines[:-KEPT_LINES]
            self._save()

    def keep_roster(self, name: str, table: Table | None) -> None:
        with self._turn:
            self.rosters = {other: kept for other, kept in self.rosters.items() if other != name} | (
                {name: table} if table else {}
            )
            self._save()

    def close(self) -> None:
        if self.path and not self._closing:
            with self._turn:
                self._closing = True
                self._turn.notify_all()
            self._writer.join(1)
            os.close(self._lock)

    def _save(self) -> None:
        if self.path:
            self._wanted += 1
            self._turn.notify_all()
            if not self._turn.wait_for(lambda: self._saved == self._wanted or bool(self.trouble), _PATIENCE):
                self.trouble = "the disk is slow"

    def _resume(self, path: Path) -> None:
        try:
            if path.exists():
                self.states, self.rosters = load(path)
        except UNREADABLE as error:
            self._put_aside(path, error)

    def _put_aside(self, path: Path, error: Exception) -> None:
        try:
            aside = set_aside(path, "newer" if isinstance(error, NewerFormat) else "damaged")
            self.notice = f"The saved fight could not be read ({error}). It is set aside as {aside.name}."
        except OSError:
            self.notice = f"The saved fight could not be read ({error}), and is left as it is."
            self._leave_alone = True
        log.error("%s", self.notice)

    def _write_on(self, path: Path) -> None:
        database, rosters_saved, last = None, None, -1
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._saved != self._wanted or self._closing)
                if self._saved == self._wanted:
                    break
                wanted, lines, rosters, closing_now = self._wanted, list(self._lines), self.rosters, self._closing
                newest = next(reversed(self.states), -1)
                states = [
                    self.states[n] for n in range(max(last, newest - KEPT_STATES) + 1, newest + 1) if n in self.states
                ]
            try:
                database = database or self._connect(path)
                self._write(database, states, lines, None if rosters is rosters_saved else rosters)
                trouble, rosters_saved, last = "", rosters, newest
            except sqlite3.Error as error:
                trouble = str(error)
                if database:
                    database.close()
                database = None
                if type(error) is sqlite3.DatabaseError:  # damaged, rather than full or locked
                    self._put_aside(path, error)
                    rosters_saved, last = None, -1
            self._report(trouble, wanted, lines)
            if trouble and closing_now:
                break
            if trouble:
                with self._turn:
                    self._turn.wait_for(lambda: self._closing, _RETRY)
        if database:
            database.close()

    def _report(self, trouble: str, wanted: int, lines: list[Line]) -> None:
        with self._turn:
            before = self.trouble
            if not trouble:
                self._saved = wanted
                self._lines = [line for line in self._lines if not lines or line.revision > lines[-1].revision]
            if trouble or self._saved == self._wanted:
                self.trouble = trouble
            self._turn.notify_all()
        if self.trouble != before:
            log.warning("%s", f"not saving: {trouble}" if trouble else "saving again")
            self.changed()

    def _connect(self, path: Path) -> sqlite3.Connection:
        if self._leave_alone:
            raise sqlite3.OperationalError("the state folder cannot be written")
        database = sqlite3.connect(path, timeout=1)
        try:
            # With less than FULL, a power cut loses commands that were already shown.
            database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
            if not database.execute("PRAGMA user_version").fetchone()[0]:
                database.executescript(_SCHEMA)
        except sqlite3.Error:
            database.close()
            raise
        return database

    def _write(
        self, database: sqlite3.Connection, states: list[State], lines: list[Line], rosters: dict[str, Table] | None
    ) -> None:
        with database:
            known = database.execute("SELECT max(revision) FROM states").fetchone()[0]
            database.executemany(
                "INSERT INTO states VALUES (?, ?, ?, ?, ?)",
                [s[:5] for s in states if known is None or s.revision > known],
            )
            database.executemany("INSERT OR REPLACE INTO log VALUES (?, ?, ?, ?, ?)", lines)
            if rosters is not None:
                database.execute("DELETE FROM rosters")
                database.executemany(
                    "INSERT INTO rosters VALUES (?, ?)",
                    [(n, msgspec.json.encode(t).decode()) for n, t in rosters.items()],
                )
            if lines:
                database.execute("DELETE FROM states WHERE revision <= ?", [lines[-1].revision - KEPT_STATES])
                self._bound_log(database, lines[-1])

    def _bound_log(self, database: sqlite3.Connection, latest: Line) -> None:
        """When the log is full, drop its oldest tenth, and say so both on the screen and in the log."""
        oldest = database.execute("SELECT min(revision) FROM log").fetchone()[0]
        if latest.revision - oldest >= KEPT_LINES:
            cut = latest.revision - KEPT_LINES * 9 // 10
            first, last = database.execute(
                "SELECT min(fight), max(fight) FROM log WHERE revision <= ?", [cut]
            ).fetchone()
            database.execute("DELETE FROM log WHERE revision <= ?", [cut])
            self.notice = f"The log was full: its oldest lines, from fights {first} to {last}, were dropped."
            database.execute(
                "UPDATE log SET result = result || ' ' || ? WHERE revision = ?", [self.notice, latest.revision]
            )
            log.warning("%s", self.notice)
