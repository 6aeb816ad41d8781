"""A backup is a zip of the store without its kept values: so it has no token, PIN or password, and lets nobody in."""

import io
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path
from typing import IO

import msgspec
from msgspec import Struct

from companion.rules.refusal import BadInput
from companion.storage import database, folder, older_stores, opening
from companion.storage.journal import Journal
from companion.storage.rows import KEPT, LESSONS, PORTRAITS, SHELVES, UNCLAIMED, Changes, Rows, difference

_LARGEST = 500_000_000  # bytes, unpacked
_MOST_WAYS_BACK = 5
_NO_BACKUP = (zipfile.BadZipFile, EOFError, RuntimeError, *database.DAMAGE)
_ADDED_TO = (PORTRAITS, UNCLAIMED, LESSONS)  # by a restore; it replaces the other shelves


class _WaysBack(Struct, frozen=True):
    files: tuple[str, ...] = ("before-restore.zip",)  # the next to take last; format 3 had the one


def packed(everything: Changes) -> bytes:
    rows, backup = Rows(), io.BytesIO()
    rows.apply({(shelf, key): value for (shelf, key), value in everything.items() if shelf != KEPT})
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        database.create(copy)
        database.write(copy, rows.everything(), rows.head(1))
        with zipfile.ZipFile(backup, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(folder.DATABASE, copy.serialize())
    return backup.getvalue()


def unpacked(file: Path | IO[bytes], name: str) -> Rows:
    """Checks all of a backup, of any format."""
    try:
        with zipfile.ZipFile(file) as archive, closing(sqlite3.connect(":memory:")) as copy:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise ValueError("it is larger than any backup can be")
            if folder.DATABASE not in archive.namelist():
                raise ValueError("there is no journal in it")
            image = bytearray(archive.read(folder.DATABASE))
            image[18:20] = b"\1\1"  # as SQLite's manual says to, for one that had a write-ahead log
            copy.deserialize(image)
            del image
            reading = opening.read(copy)
            files = {
                member: archive.read(member) for member in archive.namelist() if older_stores.FILE.fullmatch(member)
            }
        if not reading.is_sound:
            raise ValueError("it is from a newer Turncrier" if reading.format > database.FORMAT else "it is damaged")
        reading.rows.apply(older_stores.take_in(files, reading.rows))
        if (why := opening.drop_what_will_not_open(reading.rows)) or reading.rows.revision < 0:
            raise ValueError(why or "there is no fight in it")
    except _NO_BACKUP as error:
        raise BadInput(f"{name}: not a backup that can be restored: {error}") from None
    return reading.rows


def ways_back(journal: Journal, state: Path) -> list[str]:
    """Gives the backups that were made before each of the last restores, the next to take last."""
    return [name for name in journal.kept("ways back", _WaysBack()).value.files if (state / name).is_file()]


class Restore:
    """All the slow work is done as it is made, on any thread. Only `carry_out` changes anything that is kept.

    With no backup it takes the next way back. What that replaces becomes the farthest way back, so it is not lost.
    """

    def __init__(self, journal: Journal, state: Path, backup: Rows | None) -> None:
        self._journal, self._state, ways = journal, state, ways_back(journal, state)
        if journal.trouble:
            raise BadInput(f"nothing can be restored while the fight is not being saved: {journal.trouble}")
        if not (backup or ways):
            raise BadInput("no restore has been made")
        rows = backup or unpacked(state / ways[-1], ways[-1])
        self._edition, everything = journal.snapshot()
        self._changes: Changes = {}
        for shelf in SHELVES.keys() - {KEPT}:
            now = journal.shelf(shelf)
            wanted = now | rows.shelves[shelf] if backup and shelf in _ADDED_TO else rows.shelves[shelf]
            self._changes |= difference(shelf, now, wanted)
        self._drop_all_but(ways)
        self.way_back = folder.free_name(state, "before-restore", ".zip") if journal.states else None
        new = [self.way_back.name] if self.way_back else []
        self._ways = [*ways, *new][-_MOST_WAYS_BACK:] if backup else [*new, *ways[:-1]]
        if self.way_back:
            folder.write_whole(self.way_back, packed(everything))

    def carry_out(self) -> None:
        """It is one transaction, with the list of the ways back."""
        if self._journal.edition != self._edition:
            raise BadInput("play went on meanwhile, so nothing was restored: try again")
        self._journal.replace(self._changes | {(KEPT, "ways back"): msgspec.json.encode(_WaysBack(tuple(self._ways)))})
        if not self._journal.trouble:
            self._drop_all_but(self._ways)

    def _drop_all_but(self, ways: list[str]) -> None:
        for path in self._state.glob("before-restore*"):
            if path.name not in ways:
                with suppress(OSError):  # the next restore tries again
                    path.unlink()
