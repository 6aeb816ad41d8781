"""Portraits, kept by name so that one serves in every fight. Each file is called NAME-PICTURE.jpg, both as digests.

A picture is asked for by its own digest, so nobody can find a hidden one's by guessing their name.
"""

import hashlib
import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from companion.rules.names import same, unnumbered
from companion.rules.refusal import BadInput
from companion.storage.folder import write_whole

FILE = "([0-9a-f]{32})-([0-9a-f]{32})[.]jpg"
_MOST_PORTRAITS = 1000


def portrait_of(name: str, index: Mapping[str, str]) -> str:
    """Its digest, or "". Goblin 2 has Goblin's, unless they have their own."""
    return index.get(_bearer(name, index), "")


def _bearer(name: str, index: Mapping[str, str]) -> str:
    return _key(name) if _key(name) in index else _key(unnumbered(name))


@lru_cache(maxsize=1024)  # every view asks for every row's
def _key(name: str) -> str:
    return _digest(same(name).encode())


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


class Portraits:
    def __init__(self, folder: Path | None) -> None:
        self._folder = folder
        self.index: dict[str, str] = {}
        self.refresh()

    def refresh(self) -> None:
        names = (re.fullmatch(FILE, path.name) for path in self._files("*"))
        self.index = {name[1]: name[2] for name in names if name}

    def picture(self, digest: str) -> bytes:
        """From any thread. Empty if there is none."""
        with suppress(OSError, IndexError):
            if digest in self.index.values():
                return self._files(f"*-{digest}")[0].read_bytes()
        return b""

    def keep(self, name: str, picture: bytes) -> None:
        if len(self.index) >= _MOST_PORTRAITS and _key(name) not in self.index:
            raise BadInput(f"the limit is {_MOST_PORTRAITS} portraits")
        self._put(_key(name), picture)

    def drop(self, name: str) -> None:
        self._put(_bearer(name, self.index), b"")

    def follow(self, old_name: str, name: str) -> None:
        """Someone has been renamed. The old name keeps it too, for an undo or a saved roster."""
        if not portrait_of(name, self.index) and (picture := self.picture(portrait_of(old_name, self.index))):
            with suppress(BadInput):
                self.keep(name, picture)

    def take_in(self, folder: Path) -> None:
        """Those of a backup."""
        for path in folder.glob("*.jpg"):
            self._put(path.name.partition("-")[0], path.read_bytes())

    def _put(self, key: str, picture: bytes) -> None:
        if not self._folder:
            return
        path = self._folder / f"{key}-{_digest(picture)}.jpg"
        try:
            if picture:
                write_whole(path, picture)
            for old in set(self._files(f"{key}-*")) - {path}:
                old.unlink()
        except OSError as error:
            raise BadInput(f"the portrait cannot be saved: {error.strerror}") from None
        finally:
            self.refresh()

    def _files(self, pattern: str) -> list[Path]:
        return sorted(self._folder.glob(f"{pattern}.jpg")) if self._folder else []
