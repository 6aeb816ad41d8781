"""What the journal holds, and how each record is checked."""

import zlib
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from companion.rules.colours import settle_colours
from companion.rules.registry import SYSTEMS
from companion.rules.state import Fight, Table
from companion.storage import format_1

UNREADABLE = (zlib.error, ValueError, TypeError, msgspec.MsgspecError)  # what decoding a damaged record can raise


class State(NamedTuple):
    revision: int
    back: int | None  # the revision that undo restores
    forward: int | None  # and redo
    command: str  # the one that brought this state about
    packed: bytes
    tape: bytes = b""  # the round's commands so far, for game/replay.py
    deed: str = ""  # that command as the story tells it
    secrets: int = 0  # how many of the revisions so far the players have seen nothing of

    def fight(self) -> Fight:
        stored = zlib.decompress(self.packed)
        fight = _with_every_option(format_1.upgrade(msgspec.json.decode(stored, type=Fight), stored))
        settle_colours(fight.roster)  # an older fight has none
        return fight


class Words(NamedTuple):
    """What the log says of a command."""

    result: str
    story: str
    title: str  # of the fight; "" until it is under way


class Line(NamedTuple):
    """Of the log. One from before format 3 ends at its result."""

    revision: int
    fight: int
    round: int
    command: str
    result: str
    story: str | None = None
    title: str | None = None
    time: int | None = None  # in seconds since 1970


class Head(Struct, frozen=True):
    """What the journal held after one write. It is kept both inside and beside it, so that a loss can be named."""

    writes: int = 0
    revision: int = -1
    rosters: dict[str, int] = {}  # the checksum of each


class Contents(Struct):
    states: dict[int, State] = {}  # the oldest first
    rosters: dict[str, Table] = {}
    head: Head | None = None  # format 1 has none

    @property
    def revision(self) -> int:
        return next(reversed(self.states), -1)


def _with_every_option(fight: Fight) -> Fight:
    """A system may have gained one since the fight was stored."""
    fight.options = SYSTEMS[fight.system].defaults() | fight.options
    fight.round.options = SYSTEMS[fight.round.system].defaults() | fight.round.options
    if source := fight.source:
        fight.source = replace(source, options=SYSTEMS[source.system].defaults() | source.options)
    return fight


def pack(fight: Fight) -> bytes:
    return zlib.compress(msgspec.json.encode(replace(fight, events=[])), 1)


def checksum(*fields: object) -> int:
    return zlib.crc32(msgspec.msgpack.encode(fields))


def state_row(state: State) -> tuple[object, ...]:
    return *state[:6], checksum(*state[:6])


def roster_row(label: str, table: Table) -> tuple[str, str, int]:
    text = msgspec.json.encode(table).decode()
    return label, text, checksum(label, text)


def read_state(revision: object, *columns: object) -> State:
    """Raises one of UNREADABLE unless the row is sound. One from format 1 ends before its tape and checksum."""
    back, forward, command, packed, tape, check = (*columns, None, None)[:6]
    state = msgspec.convert((revision, back, forward, command, packed, tape or b""), State, builtin_types=[bytes])
    if check is None:
        zlib.decompress(state.packed)  # which has a checksum of its own
    # Each state but the first comes from the one just before it, by a command, a redo or an undo.
    follows = state.revision - 1 in (state.back, state.forward) or state.revision == 0
    if not (follows and check in (None, checksum(*state[:6]))):
        raise ValueError(f"state {state.revision} is garbled")
    return state


def read_roster(label: object, text: object, check: object = None) -> tuple[str, Table]:
    if not (isinstance(label, str) and isinstance(text, str) and check in (None, checksum(label, text))):
        raise ValueError("a saved roster is garbled")
    return label, msgspec.json.decode(text, type=Table)


def head_text(head: Head) -> str:
    return msgspec.json.encode([head, checksum(head)]).decode()


def read_head(text: str | bytes) -> Head:
    head, check = msgspec.json.decode(text, type=tuple[Head, int])
    if check != checksum(head):
        raise ValueError("its record of the last write is garbled")
    return head
