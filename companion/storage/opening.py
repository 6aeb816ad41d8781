"""Reads the store without writing to it, takes what is sound from its two copies, and says what was lost."""

import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from companion.storage import database, folder, older_stores
from companion.storage.database import DAMAGE, FORMAT, Reading
from companion.storage.records import UNREADABLE, Line, Loss, State
from companion.storage.rows import ANY_OTHER, KEPT, LOG, LOST, ROSTERS, SHELVES, STATES, Head, Rows

_MOST_NAMED = 5
_CAUSES = {
    "damaged": "The journal was damaged, and is kept as {}",
    "missing": "The journal was missing",
    "newer": "The journal has something that only a newer Turncrier can read, and is kept as {}",
}


class Found(NamedTuple):
    rows: Rows
    writes: int = 0
    format: int = 0  # of the first copy, if that can be written to as it is
    copy: str = "behind"  # or "level", or "damaged"
    fault: str = ""  # "damaged", "missing" or "newer": why the first copy must be set aside
    losses: tuple[Loss, ...] = ()

    def notice(self, aside: str) -> Loss:
        whole = "Nothing is lost, as its second copy was whole"
        parts = [Loss(cause := _CAUSES[self.fault].format(aside), cause), *(self.losses or [Loss(whole, whole)])]
        return Loss(". ".join(part.text for part in parts), ". ".join(part.public for part in parts))


def find(state: Path, shelves: Collection[str] = SHELVES, is_live: bool = False) -> Found:
    """Raises OSError if the store is there but may not be read. It `is_live` while a service may be writing."""
    path, witness = state / folder.DATABASE, None
    if was_cut_short := (state / folder.NEXT).exists():  # a whole new store was about to take its place
        path = state / folder.NEXT
    else:
        with suppress(OSError, *UNREADABLE):  # it is never synced, so a power cut can leave it empty
            witness = Head.read((state / folder.HEAD).read_bytes())
    has_a_copy = (state / folder.COPY).is_file()
    if not (path.is_file() or has_a_copy or witness or folder.side_file(path, "-wal").is_file()):
        return Found(Rows())
    first, copy = _read_file(path, shelves, is_live), Reading()
    is_older = 0 < first.format < FORMAT
    if not is_older:
        with suppress(OSError):
            copy = _read_file(state / folder.COPY, shelves, is_live)
    heads = [head for head in (witness, first.head, copy.head) if head]
    last = max(heads, key=lambda head: (head.writes, head.revision), default=None)
    writes = last.writes if last else 0
    fault = "newer" if first.format > FORMAT else "damaged" if path.is_file() else "missing"
    if _is_whole(first, last) and not (first.format == 1 and older_stores.has_lost_its_end(path)):
        second = "damaged" if has_a_copy and not (is_older or copy.is_sound) else "behind"
        found = Found(
            first.rows, writes, 0 if was_cut_short else first.format, "level" if _is_whole(copy, last) else second
        )
    elif _is_whole(copy, last):
        found = Found(copy.rows, writes, fault=fault)
    else:
        return _rescued(_merged(first, copy, last), last, witness is not None, fault)
    if drop_what_will_not_open(found.rows):
        return _rescued(found.rows, last, True, "newer")
    return found


def read(connection: sqlite3.Connection, shelves: Collection[str] = SHELVES) -> Reading:
    """Reads a database of any format. SQLite checks it too, unless only some shelves are wanted."""
    connection.text_factory = lambda text: text.decode(errors="replace")
    try:
        # The first lets a file whose end is cut off be read as far as it goes.
        connection.executescript("PRAGMA writable_schema = ON; PRAGMA cell_size_check = ON; BEGIN")
        (format,) = connection.execute("PRAGMA user_version").fetchone()
        schema = dict(connection.execute("SELECT name, sql FROM sqlite_master WHERE type = 'table'"))
    except DAMAGE:
        return Reading()
    is_ours = set(schema.values()) == set(database.SCHEMA)
    # Each format changes the tables, so a higher number over known ones is only a garbled number.
    if format > FORMAT and not (is_ours or schema.keys() <= older_stores.TABLES):
        return Reading(format)
    if "revision" in str(schema):
        reading = older_stores.read(connection, format if 0 < format < FORMAT else FORMAT - 1)
    else:
        reading = database.read(connection, shelves)
        reading.is_sound &= is_ours
    reading.is_sound &= format == reading.format and (shelves != SHELVES or database.passes_the_check(connection))
    return reading


def drop_what_will_not_open(rows: Rows) -> str:
    """Drops the newest states until one can be resumed. Returns why the last of them could not be."""
    why = ""
    while rows.revision >= 0:
        try:
            msgspec.msgpack.decode(rows.shelves[STATES][rows.revision], type=State).fight()
            break
        except UNREADABLE as error:
            why = str(error)
            rows.put(STATES, rows.revision, None)
    return why


def _read_file(path: Path, shelves: Collection[str], is_live: bool) -> Reading:
    if not (path.is_file() and path.stat().st_size):
        return Reading()
    path.open("rb").close()  # a file that may not be read is not damaged
    address, wal = f"{path.resolve().as_uri()}?mode=ro", folder.side_file(path, "-wal")
    if is_live:
        with suppress(*DAMAGE), closing(sqlite3.connect(address, timeout=1, uri=True)) as connection:
            if (reading := read(connection, shelves)).format:
                return reading
    # These ways take no lock, and keep the write-ahead log's index in memory: so they need no room on the disk.
    address += "&vfs=unix-none" if wal.is_file() and wal.stat().st_size else "&immutable=1"
    with suppress(*DAMAGE), closing(sqlite3.connect(address, uri=True)) as connection:
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        return read(connection, shelves)
    return Reading()


def _is_whole(reading: Reading, last: Head | None) -> bool:
    """A write-ahead log that is cut short, garbled or stale leaves a database that is sound, but older than it was."""
    own = reading.head or Head(revision=reading.rows.revision)
    return reading.is_sound and (not last or (own.writes, own.revision) >= (last.writes, last.revision))


def _merged(first: Reading, copy: Reading, last: Head | None) -> Rows:
    """The newer copy's rows go over the older's, which may also have rows that were deleted since."""
    is_copy_newer = copy.head and first.head and copy.head.writes > first.head.writes
    older, newer = (first.rows, copy.rows) if is_copy_newer else (copy.rows, first.rows)
    rows = Rows()
    for shelf in SHELVES:
        whole = [one for one in (newer, older) if last and one.sums[shelf] == last.sums.get(shelf)]
        shelved = whole[0].shelves[shelf] if whole else older.shelves[shelf] | newer.shelves[shelf]
        rows.apply({(shelf, key): value for key, value in shelved.items()})
    return rows


def _rescued(rows: Rows, last: Head | None, is_witnessed: bool, fault: str) -> Found:
    drop_what_will_not_open(rows)
    head, resumed, losses = last or Head(), rows.revision, _lost_commands(rows, last, is_witnessed)
    if lost := [label for label in head.rosters if label not in rows.shelves[ROSTERS]]:
        losses.append(Loss(f"Saved rosters lost: {_some(lost)}", f"Saved rosters lost: {len(lost)}"))
    in_doubt = [shelf for shelf in SHELVES if rows.sums[shelf] != head.sums.get(shelf)]
    if last and not last.sums:  # an older journal held no more than these
        in_doubt = [STATES, LOG, ROSTERS]
    if in_doubt:
        named = ", ".join(dict.fromkeys(SHELVES[shelf] for shelf in in_doubt))
        losses.append(Loss(text := f"Some of these may be lost, or back as they were earlier: {named}", text))
    if KEPT in in_doubt:
        rows.put(KEPT, ANY_OTHER, LOST)
    rows.apply({(LOG, revision): None for revision in rows.shelves[LOG] if revision > resumed})
    return Found(rows, head.writes, fault=fault, losses=tuple(losses))


def _lost_commands(rows: Rows, last: Head | None, is_witnessed: bool) -> list[Loss]:
    if (resumed := rows.revision) < 0:
        return [Loss(text := "No fight could be read from it, so this one is new", text)]
    fight = msgspec.msgpack.decode(rows.shelves[STATES][resumed], type=State).fight()
    text, count = f"The fight goes on from round {fight.round.number}", (last.revision if last else 0) - resumed
    if not is_witnessed:
        return [Loss(text := f"{text}, and its last commands may be lost: check it against the table", text)]
    if count <= 0:
        return []
    text += ", 1 command back" if count == 1 else f", {count} commands back"
    logged = (line for revision, line in sorted(rows.shelves[LOG].items()) if revision > resumed)
    known = [msgspec.json.decode(line, type=Line).command for line in logged]
    return [Loss(f"{text} (lost: {_some(known, count)})" if known else text, text)]


def _some(texts: list[str], count: int = 0) -> str:
    named = ", ".join(text[:40] for text in texts[:_MOST_NAMED])
    return named if len(texts) <= _MOST_NAMED and len(texts) >= count else f"{named}, …"
