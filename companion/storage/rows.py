"""All that users keep, as rows of bytes. Each row has a key, and lies on a shelf, which is a table on the disk."""

import hashlib
import zlib
from collections.abc import Callable, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from companion.storage import older_fights
from companion.storage.records import UNREADABLE, Line, State

STATES, LOG, ROSTERS, OLD_ROSTERS = "states", "log", "rosters", "old_rosters"
PORTRAITS, UNCLAIMED, LESSONS, KEPT = "portraits", "unclaimed", "lessons", "kept"
SHELVES = {  # with what the GM calls each
    STATES: "commands to undo",
    LOG: "the log",
    ROSTERS: "saved rosters",
    OLD_ROSTERS: "deleted rosters",
    PORTRAITS: "portraits",
    UNCLAIMED: "portraits",
    LESSONS: "learned cards and dice",
    KEPT: "seats and settings",
}
_DECODERS: dict[str, Callable[[bytes], Any]] = {
    STATES: msgspec.msgpack.Decoder(State).decode,
    LOG: msgspec.json.Decoder(Line).decode,
    ROSTERS: older_fights.read_roster,
    OLD_ROSTERS: older_fights.read_old_roster,
}
Changes = dict[tuple[str, Any], bytes | None]  # by shelf and key; None deletes the row


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def checksum(*fields: object) -> int:
    return zlib.crc32(msgspec.msgpack.encode(fields))


class Head(Struct, frozen=True):
    """What the store held after one write. It is kept inside each copy and beside them, so a loss can be named."""

    writes: int = 0
    revision: int = -1
    rosters: dict[str, int] = {}  # the checksum of each
    sums: dict[str, int] = {}  # of the checksums on each shelf; formats before 4 have none

    def text(self) -> bytes:
        return msgspec.json.encode([self, checksum(self)])

    @classmethod
    def read(cls, text: str | bytes) -> "Head":
        fields, check = msgspec.json.decode(text)
        if check != checksum(fields):
            raise ValueError("the record of the last write is garbled")
        return msgspec.convert(fields, cls)


class Rows:
    def __init__(self) -> None:
        self.shelves: dict[str, dict[Any, bytes]] = {shelf: {} for shelf in SHELVES}  # the last written last
        self.sums = dict.fromkeys(SHELVES, 0)

    @property
    def revision(self) -> int:
        revision: int = max(self.shelves[STATES], default=-1)
        return revision

    def value(self, shelf: str, key: object) -> Any:
        return _DECODERS[shelf](self.shelves[shelf][key])

    def decoded(self, shelf: str) -> dict[Any, Any]:
        return {key: self.value(shelf, key) for key in sorted(self.shelves[shelf])}

    def put(self, shelf: str, key: object, value: bytes | None) -> None:
        if (old := self.shelves[shelf].pop(key, None)) is not None:
            self.sums[shelf] -= checksum(shelf, key, old)
        if value is not None:
            self.shelves[shelf][key] = value
            self.sums[shelf] += checksum(shelf, key, value)

    def apply(self, changes: Changes) -> None:
        for (shelf, key), value in changes.items():
            self.put(shelf, key, value)

    def drop_what_will_not_open(self) -> str:
        """Drops the rosters that cannot be decoded, and the newest states until one can. Returns why, if it did."""
        why = ""
        for shelf in (STATES, ROSTERS, OLD_ROSTERS):
            for key in sorted(self.shelves[shelf], reverse=True):
                try:
                    if isinstance(value := self.value(shelf, key), State) and value.fight():
                        break
                except UNREADABLE as error:
                    why = str(error)
                    self.put(shelf, key, None)
        return why

    def copy(self, *shelves: str) -> "Rows":
        copy = Rows()
        for shelf in shelves:
            copy.shelves[shelf], copy.sums[shelf] = dict(self.shelves[shelf]), self.sums[shelf]
        return copy

    def everything(self) -> Changes:
        return {(shelf, key): value for shelf, rows in self.shelves.items() for key, value in rows.items()}

    def head(self, writes: int) -> Head:
        rosters = {label: checksum(ROSTERS, label, value) for label, value in self.shelves[ROSTERS].items()}
        return Head(writes, self.revision, rosters, dict(self.sums))


def difference(shelf: str, before: Mapping[Any, bytes], after: Mapping[Any, bytes]) -> Changes:
    changes: Changes = {(shelf, key): None for key in before if key not in after}
    return changes | {(shelf, key): value for key, value in after.items() if before.get(key) != value}
