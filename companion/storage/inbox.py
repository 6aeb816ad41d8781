"""Changes that another program leaves in the state folder, for the one that holds the store to make."""

import time
from contextlib import suppress
from pathlib import Path

import msgspec

from companion.storage import folder
from companion.storage.records import UNREADABLE
from companion.storage.rows import Changes


def send(state: Path, changes: Changes) -> Path:
    """Returns the file, which is deleted once they are saved."""
    letter = state / f"inbox-{time.time_ns()}.msgpack"
    folder.write_whole(letter, msgspec.msgpack.encode(changes))
    with suppress(FileNotFoundError):  # root may have sent it to the service's user; the folder keeps others out
        letter.chmod(0o644)
    return letter


def waiting(state: Path) -> dict[Path, Changes]:
    letters = {}
    for letter in sorted(state.glob("inbox-*.msgpack")):
        with suppress(OSError, *UNREADABLE):
            letters[letter] = msgspec.msgpack.decode(letter.read_bytes(), type=Changes)
    return letters
