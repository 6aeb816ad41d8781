"""A small value that outlasts a restart, in a JSON file of its own beside the journal."""

import logging
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from companion.storage.folder import write_whole

log = logging.getLogger(__name__)
T = TypeVar("T", bound=msgspec.Struct)


class Kept(Generic[T]):
    """As with the journal, memory holds the truth: a file that cannot be read or written never stops play."""

    def __init__(self, folder: Path | None, name: str, blank: T) -> None:
        self._path, self.value = folder / f"{name}.json" if folder else None, blank
        self.is_lost = False  # a value may have been stored, but it cannot be read
        if self._path:
            try:
                self.value = msgspec.json.decode(self._path.read_bytes(), type=type(blank))
            except (OSError, ValueError) as error:
                self.is_lost = not isinstance(error, FileNotFoundError)

    def change(self, **fields: object) -> None:
        before, self.value = self.value, msgspec.structs.replace(self.value, **fields)
        if self._path and self.value != before:
            try:
                write_whole(self._path, msgspec.json.encode(self.value))
            except OSError as error:
                log.warning("%s is not saved: %s", self._path.name, error.strerror)
