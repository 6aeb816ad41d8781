"""Takes in what formats 1 to 3 kept: their journal's tables, and the files that lay beside it."""

import re
import sqlite3
import sys
import tempfile
import zlib
from collections.abc import Callable, Container, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import msgspec

from companion.rules.names import tidy, unnumbered
from companion.storage import database, folder
from companion.storage.database import DAMAGE, Reading
from companion.storage.records import UNREADABLE, Line, State
from companion.storage.rows import (
    KEPT,
    LESSONS,
    LOG,
    OLD_ROSTERS,
    PORTRAITS,
    ROSTERS,
    STATES,
    UNCLAIMED,
    Changes,
    Head,
    Rows,
    checksum,
    digest,
)

TABLES = {"states", "log", "rosters", "head"}
FILE = re.compile(
    r"(?P<kept>deleted|seats|gm|timer|settings|guide|hotspot)\.json|learned/(?P<lesson>\w+)-\d+\.png"
    r"|portraits/(?P<name>[0-9a-f]{32})-(?P<portrait>[0-9a-f]{32})\.jpg"
)


def read(journal: sqlite3.Connection, format: int) -> Reading:
    reading = Reading(format, head=database.read_head(journal), is_sound=True)
    for shelf, decode in ((STATES, _state), (LOG, _line), (ROSTERS, _roster)):
        for row in database.scan(journal, shelf):
            try:
                reading.rows.put(shelf, row[0], decode(*row))
            except UNREADABLE:
                reading.is_sound = False
    rows = reading.rows
    # A row that is gone leaves no bad checksum, but the head or the log still tells of it.
    last = reading.head or Head(revision=max(rows.shelves[LOG], default=-1), rosters=rows.head(0).rosters)
    if last.revision > rows.revision or last.rosters.keys() != rows.shelves[ROSTERS].keys():
        reading.is_sound = False
    _add_deeds(rows)
    return reading


def has_lost_its_end(path: Path) -> bool:
    """Format 1 kept no head. But its -shm file says how many frames the write-ahead log had, and SQLite can count."""
    with suppress(OSError, *DAMAGE), tempfile.TemporaryDirectory() as scratch:
        frames = int.from_bytes(folder.side_file(path, "-shm").read_bytes()[16:20], sys.byteorder)
        for part in filter(Path.exists, (path, folder.side_file(path, "-wal"))):
            Path(scratch, part.name).write_bytes(part.read_bytes())
        with closing(sqlite3.connect(Path(scratch, path.name))) as copy:
            return bool(copy.execute("PRAGMA wal_checkpoint").fetchone()[1] < frames)
    return False


def files_in(state: Path) -> dict[str, bytes | None]:
    """Gives each file's bytes by its name in the folder, or None for one that cannot be read."""
    files: dict[str, bytes | None] = {}
    for path in sorted([*state.glob("*.json"), *state.glob("learned/*"), *state.glob("portraits/*")]):
        if FILE.fullmatch(name := path.relative_to(state).as_posix()):
            files[name] = None
            with suppress(OSError):
                files[name] = path.read_bytes()
    return files


def take_in(files: Mapping[str, bytes | None], rows: Rows) -> Changes:
    """Gives the rows that those files stand for. A value that is in `rows` already is the newer."""
    changes: Changes = {}
    by_name: dict[str, str] = {}
    for name, data in files.items():
        match = FILE.fullmatch(name)
        assert match
        if match["kept"] and match["kept"] not in rows.shelves[KEPT]:
            changes[KEPT, match["kept"]] = data or b""
        elif match["lesson"] and data:
            changes[LESSONS, f"{match['lesson'].replace('_', ':')}-{digest(data)}"] = data
        elif match["portrait"] and data:
            changes[PORTRAITS, match["portrait"]], by_name[match["name"]] = data, match["portrait"]
    with suppress(KeyError, AttributeError, *UNREADABLE):  # a garbled list stays a kept value, which is told of
        for number, deleted in enumerate(
            msgspec.json.decode(changes[KEPT, "deleted"] or b"").get("rosters", {}).items()
        ):
            changes[OLD_ROSTERS, number] = msgspec.json.encode(deleted)
        del changes[KEPT, "deleted"]
    return changes | _with_portraits(rows.everything() | changes, by_name, rows.revision) if by_name else changes


def name_key_among(name: str, keys: Container[str]) -> str:
    """Gives the key of that name's portrait, or "". Goblin 2 has Goblin's, unless they have their own."""
    own, shared = (digest(tidy(spelling).casefold().encode()) for spelling in (name, unnumbered(name)))
    return next((key for key in (own, shared) if key in keys), "")


def _state(revision: int, back: object, forward: object, command: object, *rest: object) -> bytes:
    """A row of format 1 ends before its tape and its checksum."""
    packed, tape, check = (*rest, None, None)[:3]
    state = msgspec.convert((revision, back, forward, command, packed, tape or b""), State, builtin_types=[bytes])
    if check is None:
        zlib.decompress(state.packed)  # which has a checksum of its own
    # Each state but the first comes from the one just before it, by a command, a redo or an undo.
    follows = revision - 1 in (back, forward) or revision == 0
    if not (follows and check in (None, checksum(*state[:6]))):
        raise ValueError(f"state {revision} is garbled")
    return msgspec.msgpack.encode(state)


def _line(*columns: object) -> bytes:
    return msgspec.json.encode(msgspec.convert(columns, Line))


def _roster(label: object, text: object, check: object = None) -> bytes:
    if not (isinstance(label, str) and isinstance(text, str) and check in (None, checksum(label, text))):
        raise ValueError("a saved roster is garbled")
    return msgspec.json.encode(msgspec.json.decode(text))


def _add_deeds(rows: Rows) -> None:
    """An undo or a redo has the deed of the state that it brought back."""
    states: dict[int | None, State] = {}
    for revision, value in sorted(rows.shelves[STATES].items()):
        state, logged = msgspec.msgpack.decode(value, type=State), rows.shelves[LOG].get(revision)
        line = msgspec.json.decode(logged, type=Line) if logged else Line(revision, 0, 0, "", "")
        deed, last = line.story or "", states.get(revision - 1)
        if last and line.command.startswith(("undo (", "redo (")):
            deed = states.get(last.back if line.command.startswith("undo") else last.forward, state).deed
        states[revision] = state._replace(deed=deed)
        rows.put(STATES, revision, msgspec.msgpack.encode(states[revision]))


def _with_portraits(stored: Changes, by_name: dict[str, str], revision: int) -> Changes:
    """Portraits went by name. One that nobody in the fight or in a saved roster bears is left unclaimed."""
    changes: Changes = {}
    unclaimed = dict(by_name)

    def stamped(text: bytes, is_current: bool) -> bytes:
        def stamp(sheet: dict[str, Any]) -> None:
            if "portrait" not in sheet and (name := name_key_among(sheet["name"], by_name)):
                sheet["portrait"] = by_name[name]
                if is_current:
                    unclaimed.pop(name, None)

        _for_each_sheet(document := msgspec.json.decode(text), stamp)
        return msgspec.json.encode(document)

    for (shelf, key), value in stored.items():
        with suppress(KeyError, *UNREADABLE):
            if value and shelf in (ROSTERS, OLD_ROSTERS):
                changes[shelf, key] = stamped(value, shelf == ROSTERS)
            elif value and shelf == STATES:
                state = msgspec.msgpack.decode(value, type=State)
                packed = zlib.compress(stamped(zlib.decompress(state.packed), key == revision), 1)
                # A tape that brings someone in would bring them in again without their portrait.
                tape = b"" if state.tape and b'"name"' in zlib.decompress(state.tape) else state.tape
                changes[shelf, key] = msgspec.msgpack.encode(state._replace(packed=packed, tape=tape))
    return changes | {(UNCLAIMED, name): portrait.encode() for name, portrait in unclaimed.items()}


def _for_each_sheet(part: Any, stamp: Callable[[dict[str, Any]], None], key: str = "") -> None:
    """A fight's `source` is passed over, or its table file would seem to have been edited."""
    if isinstance(part, list):
        for item in part:
            _for_each_sheet(item, stamp, key)
    elif isinstance(part, dict) and key in ("sheet", "sheets"):
        stamp(part)
    elif isinstance(part, dict) and key != "source":
        for inner_key, inner in part.items():
            _for_each_sheet(inner, stamp, inner_key)
