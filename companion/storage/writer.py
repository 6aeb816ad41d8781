"""Puts the journal's changes on the disk. It is used from one thread."""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from companion.rules.state import Table
from companion.storage import database, folder, records
from companion.storage.records import Contents, Head, Line, State


class Batch(NamedTuple):
    states: list[State]  # those that are not on the disk yet
    lines: list[Line]
    rosters: dict[str, Table]  # all of them


class Writer:
    def __init__(self, path: Path, found: Contents) -> None:
        self._path = path
        self._database: sqlite3.Connection | None = None
        self._wal = folder.side_file(path, "-wal")
        self._files: dict[Path, int] = {}  # those in use, with their inodes
        self._head = Head(found.head.writes if found.head else 0, found.revision, _checksums(found.rosters))
        self._rosters = found.rosters  # as they are on the disk

    def add(self, batch: Batch, most_states: int, most_lines: int) -> str:
        """Returns a notice if part of the log had to go."""
        connection = self._connect()
        if not batch.states and batch.rosters is self._rosters:
            database.try_writing(connection)
            self._note(self._head, batch.rosters)
            return ""
        head = self._next_head(batch)
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # The first write in this format also gives each roster its checksum.
            same_rosters = batch.rosters is self._rosters and self._head.writes > 0
            database.write(connection, head, batch.states, batch.lines, None if same_rosters else batch.rosters)
            database.drop_states(connection, head.revision - most_states)
            notice = database.bound_log(connection, head.revision, most_lines)
        self._note(head, batch.rosters)
        return notice

    def rebuild(self, batch: Batch, aside: Path) -> None:
        """A new journal takes the old one's place, but only once it is whole."""
        self.close()
        part, head = self._path.with_suffix(".part"), self._next_head(batch)
        self._path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        folder.remove(part)
        try:
            with closing(database.connect(part)) as connection:
                with connection:
                    connection.execute("BEGIN IMMEDIATE")
                    database.write(connection, head, *batch)
                connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            part.replace(self._path.with_name(folder.NEXT))
        finally:
            folder.remove(part)
        folder.swap_in(self._path, aside)
        self._files = {self._path: self._path.stat().st_ino}
        with suppress(OSError):  # the next write says so
            self._note(head, batch.rosters)

    def close(self) -> None:
        if self._database:
            with suppress(sqlite3.Error):
                self._database.close()
        self._database = None
        self._files.pop(self._wal, None)

    def _connect(self) -> sqlite3.Connection:
        # SQLite would go on writing to a file that has been deleted, or make an empty one.
        if not all(path.exists() and path.stat().st_ino == inode for path, inode in self._files.items()):
            raise sqlite3.DatabaseError("it was deleted or replaced")
        if not self._database:
            self._database = database.connect(self._path)
            self._files = {path: path.stat().st_ino for path in (self._path, self._wal)}
        return self._database

    def _next_head(self, batch: Batch) -> Head:
        revision = batch.states[-1].revision if batch.states else self._head.revision
        checksums = self._head.rosters if batch.rosters is self._rosters else _checksums(batch.rosters)
        return Head(self._head.writes + 1, revision, checksums)

    def _note(self, head: Head, rosters: dict[str, Table]) -> None:
        """Only after the write that it tells of, so that it is never ahead of a sound journal."""
        self._head, self._rosters = head, rosters
        part = self._path.with_name(folder.HEAD + ".part")
        part.write_text(records.head_text(head), "utf-8")
        part.replace(self._path.with_name(folder.HEAD))


def _checksums(rosters: dict[str, Table]) -> dict[str, int]:
    return {label: records.roster_row(label, table)[2] for label, table in rosters.items()}
