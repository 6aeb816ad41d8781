"""A backup is a zip of the journal and all that was learned. The token is left out, so that a backup is no secret."""

import os
import re
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from itertools import count
from pathlib import Path

from companion.rules.refusal import BadInput
from companion.storage import database, folder, opening
from companion.storage.folder import DATABASE, LEARNED

_LARGEST = 1_000_000_000  # unpacked


def back_up(state: Path, file: Path) -> None:
    """Safe while the service runs."""
    if not (state / DATABASE).exists():
        raise BadInput(f"{state}: no fight has been saved there")
    if file.exists():
        raise BadInput(f"{file}: it exists already; choose another name")
    try:
        if not (folder.in_use(state) or opening.Files.at(state / DATABASE).contents()):
            raise ValueError("it is damaged")
        with opening.for_reading(state / DATABASE) as source, closing(sqlite3.connect(":memory:")) as copy:
            source.backup(copy)
            database.read(copy)
            image = copy.serialize()
    except (database.NewerFormat, *opening.DAMAGE) as error:
        raise BadInput(f"{state / DATABASE}: it cannot be read ({error}); the next start salvages it") from None
    part = file.with_name(file.name + ".part")
    with zipfile.ZipFile(part, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        archive.writestr(DATABASE, image)
        for lesson in sorted(state.glob(f"{LEARNED}/*.png")):
            archive.write(lesson, f"{LEARNED}/{lesson.name}")
    part.replace(file)


def restore(state: Path, file: Path) -> Path | None:
    """The backup is checked before anything is touched. Returns where the journal that it replaces is kept."""
    lock = folder.lock(state)
    try:
        with tempfile.TemporaryDirectory(dir=state) as scratch:
            _unpack(file, Path(scratch))
            os.sync()
            aside = folder.free_name(state / DATABASE, "replaced")
            Path(scratch, DATABASE).replace(state / folder.NEXT)
            replaced = folder.swap_in(state / DATABASE, aside)
            _merge_lessons(Path(scratch, LEARNED), state / LEARNED)
        os.sync()
    finally:
        os.close(lock)
    return aside if replaced else None


def _unpack(file: Path, scratch: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise BadInput(f"{file}: larger than any backup can be")
            lessons = [name for name in archive.namelist() if re.fullmatch(rf"{LEARNED}/\w+-\d+\.png", name)]
            archive.extractall(scratch, [DATABASE, *lessons])
        with opening.for_reading(scratch / DATABASE) as journal:
            database.read(journal)
    except (zipfile.BadZipFile, KeyError, database.NewerFormat, *opening.DAMAGE) as error:
        raise BadInput(f"{file}: not a backup that can be restored: {error}") from None


def _merge_lessons(source: Path, target: Path) -> None:
    def taught(path: Path) -> tuple[str, bytes]:
        return path.name.partition("-")[0], path.read_bytes()

    known = set(map(taught, target.glob("*.png")))
    for lesson in sorted(source.glob("*.png")):
        if taught(lesson) not in known:
            target.mkdir(exist_ok=True)
            names = (target / f"{lesson.name.partition('-')[0]}-{n}.png" for n in count(1))
            lesson.replace(next(name for name in names if not name.exists()))
