import sqlite3
import tempfile
import zipfile
from argparse import Namespace
from contextlib import closing
from pathlib import Path

from companion.rules.refusal import BadInput
from companion.settings import LEARNED, state_folder
from companion.storage.journal import DATABASE, read_only


def main(args: Namespace) -> int:
    """Safe while the service runs. The token is left out, so that a backup is no secret."""
    folder = state_folder(args.state_dir)
    if not (folder / DATABASE).exists():
        raise BadInput(f"{folder}: no fight has been saved there")
    if args.file.exists():
        raise BadInput(f"{args.file}: it exists already; choose another name")
    with tempfile.TemporaryDirectory() as scratch:
        snapshot, part = Path(scratch, DATABASE), args.file.with_name(args.file.name + ".part")
        try:
            with read_only(folder / DATABASE) as source, closing(sqlite3.connect(snapshot)) as target:
                source.backup(target)
        except sqlite3.Error as error:
            raise BadInput(f"{folder / DATABASE}: {error}") from None
        with zipfile.ZipFile(part, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(snapshot, DATABASE)
            for lesson in sorted(folder.glob(f"{LEARNED}/*.png")):
                archive.write(lesson, f"{LEARNED}/{lesson.name}")
        part.replace(args.file)
    print(f"Backed up to {args.file}")
    return 0
