"""Reads a journal without writing to it, and tells a sound one from a damaged one."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from companion.storage import database, folder, records, sqlite_pages
from companion.storage.records import UNREADABLE, Contents, Head
from companion.storage.salvage import Salvage

DAMAGE = (sqlite3.Error, MemoryError, OverflowError, *UNREADABLE)  # a garbled length can ask for any amount of memory


class Files(NamedTuple):
    main: bytes | None  # None if there is no such file
    log: list[sqlite_pages.Frame]
    indexed: int  # frames that the log should have
    witness: Head | None

    @classmethod
    def at(cls, path: Path) -> "Files":
        """Raises OSError if they are there, but may not be read."""
        witness = None
        with suppress(OSError, *UNREADABLE):  # it is never synced, so a power cut can leave it empty
            witness = records.read_head(path.with_name(folder.HEAD).read_bytes())
        wal, index = (_bytes_of(folder.side_file(path, suffix)) or b"" for suffix in ("-wal", "-shm"))
        return cls(_bytes_of(path), list(sqlite_pages.frames(wal)), sqlite_pages.frames_indexed(index), witness)

    def contents(self) -> Contents | None:
        """None if the journal is damaged, or has lost anything. Raises NewerFormat."""
        if self.main is None:
            return None if self.log or self.witness else Contents()
        try:
            with _in_memory(sqlite_pages.image(self.main, self.log)) as whole:
                contents = database.read(whole)
        except DAMAGE:
            return None
        return None if self._is_behind(contents) else contents

    def salvage(self) -> Salvage:
        return Salvage(sqlite_pages.rows(self.main or b"", self.log), self.witness)

    def _is_behind(self, contents: Contents) -> bool:
        """A log that is cut short, garbled or stale leaves a database that is sound, but older than it was."""
        if self.witness:
            writes = contents.head.writes if contents.head else 0
            if self.witness.revision > contents.revision or self.witness.writes > writes:
                return True
        elif self._log_is_broken():  # format 1 has no witness
            return True
        if self.log:
            with suppress(*DAMAGE), _in_memory(sqlite_pages.image(self.main or b"", [])) as alone:
                return database.newest_revision(alone) > contents.revision
        return False

    def _log_is_broken(self) -> bool:
        unfinished = bool(self.log) and not self.log[-1].commit
        return unfinished or len(self.log) < self.indexed or not all(frame.sound for frame in self.log)


@contextmanager
def for_reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Through SQLite while a service may be writing; else from memory, which needs no room on the disk."""
    if folder.in_use(path.parent):
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True, isolation_level=None)) as live:
            live.execute("BEGIN")  # all that is read is of one moment
            yield live
    else:
        files = Files.at(path)
        with _in_memory(sqlite_pages.image(files.main or b"", files.log)) as copy:
            yield copy


@contextmanager
def _in_memory(image: bytearray) -> Iterator[sqlite3.Connection]:
    if not image:
        raise ValueError("it is empty")
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.deserialize(image)
        yield connection


def _bytes_of(path: Path) -> bytes | None:
    """As far as the disk can still read it."""
    if not path.is_file():
        return None
    data = bytearray()
    with path.open("rb") as file:
        try:
            while piece := file.read(1 << 16):
                data += piece
        except OSError as error:
            if error.errno != errno.EIO:
                raise
    return bytes(data)
