"""SQLite's files as plain bytes, after https://www.sqlite.org/fileformat2.html.

SQLite must write, and take locks, even to read a database that has a write-ahead log. It also drops the damaged part
of such a log in silence, and gives up on a whole table for one bad page. So the journal is opened from its bytes.
"""

import struct
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

PAGE = 4096  # bytes
_FILE_HEADER, _WAL_HEADER, _FRAME_HEADER = 100, 32, 24
_FRAME = _FRAME_HEADER + PAGE
_TABLE_LEAF = 0x0D
_INTEGER_BYTES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}
_CONSTANTS = {0: None, 8: 0, 9: 1}
Row = tuple[int, list[object]]  # a rowid and its columns


class Frame(NamedTuple):
    number: int  # of the page, from 1
    commit: int  # the database's size in pages if this frame ends a transaction, else 0
    page: bytes
    sound: bool  # as are all before it


def frames(wal: bytes) -> Iterator[Frame]:
    """Those of the log's current run. It is written over from the start, so older ones may lie beyond them."""
    salts = wal[16:24], wal[_WAL_HEADER + 8 : _WAL_HEADER + 16]
    order = ">" if wal[3:4] == b"\x83" else "<"
    sums = _add_up(wal[:24].ljust(24), order, (0, 0))
    sound = struct.pack(">2I", *sums) == wal[24:32]
    for start in range(_WAL_HEADER, len(wal) - _FRAME_HEADER + 1, _FRAME):
        header, page = wal[start : start + _FRAME_HEADER], wal[start + _FRAME_HEADER : start + _FRAME]
        if sound := sound and header[8:16] == salts[0] and len(page) == PAGE:
            sums = _add_up(header[:8] + page, order, sums)
            sound = struct.pack(">2I", *sums) == header[16:]
        if header[8:16] in salts:
            number, commit = struct.unpack_from(">2I", header)
            yield Frame(number, commit, page.ljust(PAGE, b"\0"), sound)


def frames_indexed(index: bytes) -> int:
    """How many frames the log had at its last commit, by its -shm file."""
    header, twin = index[:48], index[48:96]
    return int.from_bytes(header[16:20], sys.byteorder) if header == twin else 0


def _add_up(data: bytes, order: str, sums: tuple[int, int]) -> tuple[int, int]:
    first, second = sums
    for one, other in struct.iter_unpack(order + "2I", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return first, second


def image(database: bytes, log: list[Frame]) -> bytearray:
    """The database as SQLite would see it, with the log's whole transactions applied, and needing no log."""
    pages = bytearray(database)
    end = max((n + 1 for n, frame in enumerate(log) if frame.sound and frame.commit), default=0)
    if end:
        size = log[end - 1].commit * PAGE
        pages = pages[:size].ljust(size, b"\0")
        for frame in log[:end]:
            if frame.number * PAGE <= size:
                pages[(frame.number - 1) * PAGE : frame.number * PAGE] = frame.page
    if pages[18:20] == b"\2\2":
        pages[18:20] = b"\1\1"
    return pages


def rows(database: bytes, log: list[Frame]) -> Iterator[Row]:
    """Every row of any table that can still be made out, in each version that the files hold, the oldest first."""
    pages = {n // PAGE + 1: database[n : n + PAGE] for n in range(0, len(database), PAGE)}
    yield from _rows_on(list(pages), pages)
    changed: list[int] = []
    for frame in log:
        pages[frame.number] = frame.page
        changed.append(frame.number)
        if frame.commit:
            yield from _rows_on(changed, pages)
            changed = []
    yield from _rows_on(changed, pages)


def _rows_on(numbers: list[int], pages: Mapping[int, bytes]) -> Iterator[Row]:
    for number in numbers:
        page, top = pages[number], _FILE_HEADER * (number == 1)
        if page[top : top + 1] == bytes([_TABLE_LEAF]):
            for cell in range(min(int.from_bytes(page[top + 3 : top + 5]), PAGE // 6)):
                with suppress(IndexError, KeyError, ValueError):
                    yield _row(page, int.from_bytes(page[top + 8 + 2 * cell :][:2]), pages.__getitem__)


def _row(page: bytes, at: int, page_of: Callable[[int], bytes]) -> Row:
    size, at = _varint(page, at)
    rowid, at = _varint(page, at)
    most, least = PAGE - 35, (PAGE - 12) * 32 // 255 - 23  # bytes of a row that stay on its own page
    local = size if size <= most else spill if (spill := least + (size - least) % (PAGE - 4)) <= most else least
    payload, link, followed = page[at : at + local], page[at + local :], set()
    while len(payload) < size:
        if (number := int.from_bytes(link[:4])) in followed:
            raise ValueError
        followed.add(number)
        link = page_of(number)
        payload += link[4:]
    return rowid, list(_columns(payload[:size]))


def _columns(record: bytes) -> Iterator[object]:
    body, at = _varint(record, 0)
    end_of_header = body
    while at < end_of_header:
        kind, at = _varint(record, at)
        if kind in _CONSTANTS:
            yield _CONSTANTS[kind]
            continue
        size = _INTEGER_BYTES[kind] if kind < 12 else (kind - 12) // 2
        value, body = record[body : body + size], body + size
        yield int.from_bytes(value, signed=True) if kind < 12 else value.decode(errors="replace") if kind % 2 else value


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Its value, and the place after it. No number here needs a ninth byte."""
    value = 0
    for place in range(at, at + 8):
        value = value << 7 | data[place] & 0x7F
        if data[place] < 0x80:
            return value, place + 1
    raise ValueError
