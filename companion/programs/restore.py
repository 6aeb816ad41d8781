import os
import re
import tempfile
import zipfile
import zlib
from argparse import Namespace
from itertools import count
from pathlib import Path

from companion.rules.refusal import BadInput
from companion.settings import LEARNED, state_folder
from companion.storage import journal

_LARGEST = 1_000_000_000  # unpacked


def main(args: Namespace) -> int:
    """The backup is checked before anything is touched, and what it replaces is set aside."""
    folder = state_folder(args.state_dir)
    lock = journal.lock(folder)
    try:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            _unpack(args.file, Path(scratch))
            if (folder / journal.DATABASE).exists():
                aside = journal.set_aside(folder / journal.DATABASE, "replaced")
                print(f"The fight that was there is set aside as {aside}")
            Path(scratch, journal.DATABASE).replace(folder / journal.DATABASE)
            known = {path.read_bytes() for path in folder.glob(f"{LEARNED}/*.png")}
            for lesson in Path(scratch).glob(f"{LEARNED}/*.png"):
                if lesson.read_bytes() not in known:
                    (folder / LEARNED).mkdir(exist_ok=True)
                    names = (folder / LEARNED / f"{lesson.name.partition('-')[0]}-{n}.png" for n in count(1))
                    lesson.replace(next(name for name in names if not name.exists()))
        os.sync()
    finally:
        os.close(lock)
    print(f"Restored from {args.file}")
    return 0


def _unpack(file: Path, scratch: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise BadInput(f"{file}: larger than any backup can be")
            lessons = [name for name in archive.namelist() if re.fullmatch(rf"{LEARNED}/\w+-\d+\.png", name)]
            archive.extractall(scratch, [journal.DATABASE, *lessons])
        journal.load(scratch / journal.DATABASE)
    except (zipfile.BadZipFile, KeyError, zlib.error, *journal.UNREADABLE) as error:
        raise BadInput(f"{file}: not a backup that can be restored: {error}") from None
