"""The state folder: its lock, and the journal's files in it."""

import fcntl
import os
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

from companion.rules.refusal import BadInput

DATABASE, HEAD, NEXT = "journal.sqlite", "journal.head", "journal.next"
LEARNED, PORTRAITS = "learned", "portraits"  # folders of pictures
_SIDE_FILES = ("-wal", "-shm", "-journal")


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


def side_file(database: Path, suffix: str) -> Path:
    return database.with_name(database.name + suffix)


def free_name(database: Path, why: str) -> Path:
    names = (database.with_name(f"{database.stem}-{why}-{n}{database.suffix}") for n in count(1))
    return next(name for name in names if not any(side_file(name, suffix).exists() for suffix in ("", *_SIDE_FILES)))


def set_aside(database: Path, aside: Path) -> bool:
    """Its side files go with it, even if they are all that is left: SQLite would apply them to the next journal."""
    parts = [suffix for suffix in ("", *_SIDE_FILES) if side_file(database, suffix).exists()]
    for suffix in parts:
        side_file(database, suffix).rename(side_file(aside, suffix))
    return bool(parts)


def swap_in(database: Path, aside: Path) -> bool:
    """Put the whole journal that waits as NEXT in its place. If this is cut short, the next start does it again."""
    replaced = set_aside(database, free_name(database, "replaced") if aside.exists() else aside)
    database.with_name(HEAD).unlink(missing_ok=True)
    database.with_name(NEXT).replace(database)
    _sync(database.parent)
    return replaced


def remove(database: Path) -> None:
    for suffix in (*_SIDE_FILES, ""):
        side_file(database, suffix).unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    """For the owner's eyes only. A power cut leaves the old file or the new."""
    part = path.with_suffix(".part")
    part.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    with os.fdopen(os.open(part, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    part.replace(path)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
