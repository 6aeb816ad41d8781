"""The pictures of cards and of dice's faces that have been taught."""

from collections.abc import Iterable

from companion.storage.journal import Journal
from companion.storage.rows import LESSONS, Changes, digest

_MOST_OF_A_FACE = 12  # this bounds the time that a reading of dice takes


class Lessons:
    """It is the album that the readers learn from, and may be used from any thread."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def pictures(self) -> list[tuple[str, bytes]]:
        return [(key.partition("-")[0], picture) for key, picture in self._journal.shelf(LESSONS).items()]

    def keys(self, name: str) -> list[str]:
        """Gives those of one card or face, or of all "dice", the oldest first."""
        return [key for key in self._journal.shelf(LESSONS) if key.startswith("d" if name == "dice" else f"{name}-")]

    def keep(self, name: str, picture: bytes) -> str:
        """Returns the lesson's key. `name` is a card or a face, such as d12:7, whose oldest lesson may give way."""
        crowded = self.keys(name)[: 1 - _MOST_OF_A_FACE] if ":" in name else []
        changes: Changes = {(LESSONS, old): None for old in crowded}
        key = f"{name}-{digest(picture)}"
        self._journal.change(changes | {(LESSONS, key): picture})
        return key

    def forget(self, keys: Iterable[str]) -> None:
        self._journal.change({(LESSONS, key): None for key in keys})
