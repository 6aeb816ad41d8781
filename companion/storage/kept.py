"""A small value that outlasts a restart."""

from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

import msgspec

LOST = b"null"  # stands for a kept value whose loss has been told of
ANY_OTHER = "*"  # the key that stands for every kept value that has no row
T = TypeVar("T", bound=msgspec.Struct)


class Kept(Generic[T]):
    def __init__(self, stored: bytes | None, blank: T, save: Callable[[bytes], None]) -> None:
        self.value, self._save = blank, save
        self.is_lost = stored is not None  # a value may have been stored, but it cannot be read
        with suppress(ValueError, msgspec.MsgspecError):
            self.value, self.is_lost = msgspec.json.decode(stored or b"", type=type(blank)), False

    def change(self, **fields: object) -> None:
        before, self.value = self.value, msgspec.structs.replace(self.value, **fields)
        if self.value != before or self.is_lost:
            self.is_lost = False
            self._save(msgspec.json.encode(self.value))
