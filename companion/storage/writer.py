"""Puts the store's changes on the disk, in both copies. It is used from one thread."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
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
        if not all(path.exists() for path in (self.path, *self._inodes)) or self._inodes != _inodes(*self._inodes):
            raise sqlite3.DatabaseError("it was deleted or replaced")
        if not self._connection:
            self._connection = sqlite3.connect(self.path, timeout=1, isolation_level=None)
            self._connection.executescript(
                f"PRAGMA journal_mode = WAL; PRAGMA synchronous = {self._synchronous};"
                "PRAGMA journal_size_limit = 8000000; PRAGMA user_version"  # the first read makes the write-ahead log
            )
            self._inodes = _inodes(self.path, folder.side_file(self.path, "-wal"))
        return self._connection

    def close(self) -> None:
        if self._connection:
            with suppress(sqlite3.Error):
                self._connection.close()
        self._connection, self._inodes = None, {}


class Writer:
    def __init__(self, state: Path, must_rebuild: bool, copy_is_level: bool) -> None:
        self.must_rebuild = must_rebuild  # then the next changes must be all the rows
        self.aside: Path | None = None  # where the files are to go, when a new store takes their place
        self._state, self._copy_is_level = state, copy_is_level
        # With less than FULL, a power cut loses commands that were shown. The copy only falls behind.
        self._first, self._copy = _Database(state / folder.DATABASE, "FULL"), _Database(state / folder.COPY, "NORMAL")

    def write(self, changes: Changes, head: Head) -> None:
        if self.must_rebuild:
            self._rebuild(changes, head)
        else:
            database.write(self._first.connection(), changes, head)
        self._follow(changes, head)
        # It is written last, so that it is never ahead of a sound store.
        part = self._state / f"{folder.HEAD}.part"
        part.write_bytes(head.text())
        part.replace(self._state / folder.HEAD)

    def close(self) -> None:
        self._first.close()
        self._copy.close()

    def _follow(self, changes: Changes, head: Head) -> None:
        """The copy takes the same changes. If it cannot, or has missed any, it is made afresh."""
        was_level, self._copy_is_level = self._copy_is_level, False
        with suppress(OSError, sqlite3.Error):
            if was_level:
                database.write(self._copy.connection(), changes, head)
                self._copy_is_level = True
                return
        self._copy.close()
        with self._new(self._copy.path) as copy:
            self._first.connection().backup(copy)
            folder.clear(self._copy.path)
        self._copy_is_level = True

    def _rebuild(self, everything: Changes, head: Head) -> None:
        """The old files go only once the new store is whole. If this is cut short, the next start finds it."""
        self.close()
        with self._new(self._state / folder.NEXT) as new:
            database.create(new)
            database.write(new, everything, head)
        self._copy_is_level = False
        folder.clear(self._first.path, self.aside)
        folder.clear(self._copy.path, self.aside and folder.side_file(self.aside, "-copy"))
        (self._state / folder.HEAD).unlink(missing_ok=True)
        folder.put_in_place(self._state / folder.NEXT, self._first.path)
        self.must_rebuild, self.aside = False, None
        damaged = folder.numbered(self._state, "journal-damaged")
        for path, number in damaged.items():
            if number <= max(damaged.values()) - _MOST_DAMAGED:
                path.unlink()

    @contextmanager
    def _new(self, path: Path) -> Iterator[sqlite3.Connection]:
        """Gives an empty database, which takes that name once it is whole and synced."""
        part = self._state / "journal.part"
        self._state.mkdir(parents=True, exist_ok=True, mode=0o700)
        folder.clear(part)
        try:
            part.touch(0o600)
            with closing(sqlite3.connect(part, isolation_level=None)) as connection:
                yield connection
            folder.put_in_place(part, path)
        finally:
            folder.clear(part)


def _inodes(*paths: Path) -> dict[Path, int]:
    return {path: path.stat().st_ino for path in paths}
