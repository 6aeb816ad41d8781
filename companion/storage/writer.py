"""Puts the store's changes on the disk, in both copies. It is used from one thread."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from companion.storage import database, folder
from companion.storage.rows import Changes, Head

_MOST_DAMAGED = 5  # stores that are kept aside


class _Database:
    def __init__(self, path: Path, synchronous: str) -> None:
        self.path, self._synchronous = path, synchronous
        self._connection: sqlite3.Connection | None = None
        self._inodes: dict[Path, int] = {}

    def connection(self) -> sqlite3.Connection:
        # SQLite would go on writing to a file that has been deleted, or make an empty one.
        try:
            inodes = {path: path.stat().st_ino for path in self._inodes or [self.path]}
        except FileNotFoundError:
            raise sqlite3.DatabaseError("it was deleted") from None
        if self._connection and inodes != self._inodes:
            raise sqlite3.DatabaseError("it was replaced")
        if not self._connection:
            self._connection = sqlite3.connect(self.path, timeout=1, isolation_level=None)
            self._connection.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {self._synchronous};"
                "PRAGMA journal_size_limit = 8000000; PRAGMA user_version"  # the first read makes the write-ahead log
            )
            self._inodes = {path: path.stat().st_ino for path in (self.path, folder.side_file(self.path, "-wal"))}
        return self._connection

    def close(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()
        self._connection, self._inodes = None, {}


class Writer:
    def __init__(self, state: Path, must_rebuild: bool, copy_is_level: bool) -> None:
        self.must_rebuild = must_rebuild or (state / folder.NEXT).exists()  # then it must be given all the rows
        self._aside: Path | None = None  # where the files are to go, when a new store takes their place
        self._state, self._head, self._copy_is_level = state, state / folder.HEAD, copy_is_level
        # With less than FULL, a power cut loses commands that were shown. The copy only falls behind.
        self._first, self._copy = _Database(state / folder.DATABASE, "FULL"), _Database(state / folder.COPY, "NORMAL")

    def start_anew(self, fault: str) -> str:
        """Returns the name under which the next write will keep the store that is there."""
        stem = "journal-newer" if fault == "newer" else "journal-damaged"
        self.must_rebuild, self._aside = True, folder.free_name(self._state, stem, ".sqlite")
        return self._aside.name

    def write(self, changes: Changes, head: Head, committing: Callable[[], None]) -> None:
        if self.must_rebuild:
            self._rebuild(changes, head)
        else:
            database.write(self._first.connection(), changes, head, committing)
        self._follow(changes, head)
        folder.write_over(self._head, head.text())  # last, so that it is never ahead of a sound store

    def close(self) -> None:
        self._first.close()
        self._copy.close()

    def _follow(self, changes: Changes, head: Head) -> None:
        """The copy takes the same changes. If it cannot, or has missed any, it is made afresh."""
        if self._copy_is_level:
            with suppress(OSError, sqlite3.Error):
                database.write(self._copy.connection(), changes, head)
                return
        self._copy_is_level = False
        self._copy.close()
        folder.clear(self._copy.path)
        self._copy.path.touch(0o600)
        with closing(sqlite3.connect(self._copy.path)) as copy:
            self._first.connection().backup(copy)
        self._copy_is_level = True

    def _rebuild(self, everything: Changes, head: Head) -> None:
        """The old files go only once the new store is whole. If this is cut short, the next start finds it."""
        self.close()
        folder.write_whole(self._state / folder.NEXT, database.image(everything, head))
        folder.clear(self._first.path, self._aside)
        folder.clear(self._copy.path, self._aside and folder.side_file(self._aside, "-copy"))
        self._head.unlink(missing_ok=True)
        folder.put_in_place(self._state / folder.NEXT, self._first.path)
        self.must_rebuild, self._aside, self._copy_is_level = False, None, False
        damaged = folder.numbered(self._state, "journal-damaged")
        for path, number in damaged.items():
            if number <= max(damaged.values()) - _MOST_DAMAGED:
                path.unlink()
