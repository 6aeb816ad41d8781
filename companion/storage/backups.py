"""A backup is a zip of the journal, the portraits and all that was learned. It has no token, so it lets nobody in."""

import io
import os
import re
import sqlite3
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from companion.rules.refusal import BadInput
from companion.storage import database, folder, opening, portraits
from companion.storage.folder import DATABASE, LEARNED, PORTRAITS
from companion.storage.records import Contents, Line

_LARGEST = 1_000_000_000  # unpacked
_PICTURE = rf"{LEARNED}/\w+-\d+\.png|{PORTRAITS}/{portraits.FILE}"
_NO_BACKUP = (zipfile.BadZipFile, EOFError, RuntimeError, database.NewerFormat, *opening.DAMAGE)


class Unpacked(NamedTuple):
    folder: Path
    contents: Contents
    lines: list[Line]


def packed(state: Path) -> bytes:
    """Safe while the service runs."""
    if not (state / DATABASE).exists():
        raise BadInput(f"{state}: no fight has been saved there")
    try:
        if not (folder.in_use(state) or opening.Files.at(state / DATABASE).contents()):
            raise ValueError("it is damaged")
        with opening.for_reading(state / DATABASE) as source, closing(sqlite3.connect(":memory:")) as copy:
            source.backup(copy)
            database.read(copy)
            image = copy.serialize()
    except (database.NewerFormat, *opening.DAMAGE) as error:
        raise BadInput(f"{state / DATABASE}: it cannot be read ({error}); the next start salvages it") from None
    backup = io.BytesIO()
    with zipfile.ZipFile(backup, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(DATABASE, image)
        for picture in sorted([*state.glob(f"{LEARNED}/*.png"), *state.glob(f"{PORTRAITS}/*.jpg")]):
            archive.write(picture, picture.relative_to(state))
    return backup.getvalue()


def back_up(state: Path, file: Path) -> None:
    if file.exists():
        raise BadInput(f"{file}: it exists already; choose another name")
    part = file.with_name(file.name + ".part")
    part.write_bytes(packed(state))
    part.replace(file)


def restore(state: Path, file: Path) -> Path | None:
    """With no service running. Returns where the journal that it replaces is kept."""
    lock = folder.lock(state)
    try:
        with unpacked(state, file, str(file)) as backup:
            os.sync()
            aside = folder.free_name(state / DATABASE, "replaced")
            (backup.folder / DATABASE).replace(state / folder.NEXT)
            replaced = folder.swap_in(state / DATABASE, aside)
            take_pictures(backup, state)
        os.sync()
    finally:
        os.close(lock)
    return aside if replaced else None


@contextmanager
def unpacked(state: Path, file: Path | IO[bytes], name: str) -> Iterator[Unpacked]:
    """All of it is checked, and nothing is touched yet."""
    with tempfile.TemporaryDirectory(dir=state) as scratch:
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                    raise BadInput(f"{name}: larger than any backup can be")
                if DATABASE not in archive.namelist():
                    raise ValueError("there is no journal in it")
                archive.extractall(scratch, [DATABASE, *(n for n in archive.namelist() if re.fullmatch(_PICTURE, n))])
            with opening.for_reading(Path(scratch, DATABASE)) as journal:
                contents = database.read(journal)
                journal.text_factory = lambda text: text.decode(errors="replace")
                lines = [msgspec.convert(row, Line) for row in journal.execute("SELECT * FROM log ORDER BY revision")]
        except _NO_BACKUP as error:
            raise BadInput(f"{name}: not a backup that can be restored: {error}") from None
        yield Unpacked(Path(scratch), contents, lines)


def take_pictures(backup: Unpacked, state: Path) -> None:
    """They are added to those that are there; a portrait takes the place of one for the same name."""
    _merge_lessons(backup.folder / LEARNED, state / LEARNED)
    portraits.Portraits(state / PORTRAITS).take_in(backup.folder / PORTRAITS)


def _merge_lessons(source: Path, target: Path) -> None:
    def taught(path: Path) -> tuple[str, bytes]:
        return path.name.partition("-")[0], path.read_bytes()

    known = set(map(taught, target.glob("*.png")))
    for lesson in sorted(source.glob("*.png")):
        if taught(lesson) not in known:
            target.mkdir(exist_ok=True)
            names = (target / f"{lesson.name.partition('-')[0]}-{n}.png" for n in count(1))
            lesson.replace(next(name for name in names if not name.exists()))
