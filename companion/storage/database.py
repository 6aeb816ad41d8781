"""The journal's tables, and the SQL that writes and reads them."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from companion.rules.state import Table
from companion.storage import records
from companion.storage.records import Contents, Head, Line, State
from companion.storage.sqlite_pages import PAGE

FORMAT = 3
# What brings a database to each format from the one before, starting from an empty one.
_MIGRATIONS = (
    (
        "CREATE TABLE states (revision INTEGER PRIMARY KEY, back INTEGER, forward INTEGER,"
        " command TEXT NOT NULL, fight BLOB NOT NULL)",
        "CREATE TABLE log (revision INTEGER PRIMARY KEY, fight INTEGER NOT NULL, round INTEGER NOT NULL,"
        " command TEXT NOT NULL, result TEXT NOT NULL)",
        "CREATE INDEX log_by_fight ON log (fight)",
        "CREATE TABLE rosters (name TEXT PRIMARY KEY, roster TEXT NOT NULL)",
    ),
    (
        "ALTER TABLE states ADD COLUMN tape BLOB",
        "ALTER TABLE states ADD COLUMN checksum INTEGER",
        "ALTER TABLE rosters ADD COLUMN checksum INTEGER",
        "CREATE TABLE head (head TEXT NOT NULL)",
    ),
    (
        "ALTER TABLE log ADD COLUMN story TEXT",
        "ALTER TABLE log ADD COLUMN title TEXT",
        "ALTER TABLE log ADD COLUMN time INTEGER",
    ),
)
_TROUBLE = {
    getattr(sqlite3, f"SQLITE_{name}")
    for name in ("BUSY", "CANTOPEN", "FULL", "IOERR", "LOCKED", "NOLFS", "NOMEM", "PERM", "PROTOCOL", "READONLY")
}


class NewerFormat(Exception):
    pass


def is_trouble(error: Exception) -> bool:
    """Whether the disk is full, read-only, locked or failing, rather than the journal damaged."""
    return isinstance(error, OSError | MemoryError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _TROUBLE


def connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path, timeout=1, isolation_level=None)
    try:
        # With less than FULL, a power cut loses commands that were already shown.
        database.executescript(f"PRAGMA page_size = {PAGE}; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        _format_of(database)  # the first read makes the write-ahead log
    except Exception:
        database.close()
        raise
    return database


def try_writing(database: sqlite3.Connection) -> None:
    """Raises as a write would, but leaves the journal as it is, in whichever format."""
    database.execute("BEGIN IMMEDIATE")
    database.execute(f"PRAGMA user_version = {_format_of(database)}")
    database.execute("COMMIT")


def write(
    database: sqlite3.Connection,
    head: Head,
    states: Iterable[State],
    lines: Iterable[Line],
    rosters: dict[str, Table] | None,
) -> None:
    """Within a transaction. `rosters` is None if they have not changed."""
    for number, migration in list(enumerate(_MIGRATIONS, 1))[_format_of(database) :]:
        for statement in (*migration, f"PRAGMA user_version = {number}"):
            database.execute(statement)
    database.executemany("INSERT OR REPLACE INTO states VALUES (?, ?, ?, ?, ?, ?, ?)", map(records.state_row, states))
    database.executemany("INSERT OR REPLACE INTO log VALUES (?, ?, ?, ?, ?, ?, ?, ?)", lines)
    if rosters is not None:
        database.execute("DELETE FROM rosters")
        database.executemany("INSERT INTO rosters VALUES (?, ?, ?)", [records.roster_row(*r) for r in rosters.items()])
    database.execute("INSERT OR REPLACE INTO head (rowid, head) VALUES (1, ?)", [records.head_text(head)])


def drop_states(database: sqlite3.Connection, up_to: int) -> None:
    database.execute("DELETE FROM states WHERE revision <= ?", [up_to])


def bound_log(database: sqlite3.Connection, latest: int, most: int) -> str:
    """When the log is full, drop its oldest tenth. Returns a notice of that, which goes into the log too."""
    if latest - database.execute("SELECT coalesce(min(revision), ?) FROM log", [latest]).fetchone()[0] < most:
        return ""
    cut = latest - most * 9 // 10
    first, last = database.execute("SELECT min(fight), max(fight) FROM log WHERE revision <= ?", [cut]).fetchone()
    database.execute("DELETE FROM log WHERE revision <= ?", [cut])
    notice = f"The log was full: its oldest lines, from fights {first} to {last}, were dropped."
    database.execute("UPDATE log SET result = result || ' ' || ? WHERE revision = ?", [notice, latest])
    return notice


def read(database: sqlite3.Connection) -> Contents:
    """Raises NewerFormat, or else sqlite3.Error or one of UNREADABLE unless all of it is sound."""
    if (verdict := database.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        raise ValueError(verdict)
    format, shape, known_shapes = _format_of(database), _shape(database), list(map(_shape_in, range(FORMAT + 1)))
    # Each format changes the tables, so a higher number over the same ones is only a garbled number.
    if format > FORMAT and shape not in known_shapes:
        raise NewerFormat(f"it is in format {format}, from a newer Turncrier")
    if not (0 < format <= FORMAT and shape == known_shapes[format]):
        raise ValueError("its tables are garbled or missing")
    states = [records.read_state(*row) for row in database.execute("SELECT * FROM states ORDER BY revision")]
    rosters = dict(records.read_roster(*row) for row in database.execute("SELECT * FROM rosters"))
    heads = [records.read_head(text) for (text,) in database.execute("SELECT head FROM head")] if format > 1 else []
    contents = Contents({state.revision: state for state in states}, rosters, heads[0] if heads else None)
    logged = database.execute("SELECT coalesce(max(revision), -1) FROM log").fetchone()[0]
    if logged > contents.revision or (format > 1 and not _agrees_with_head(contents)):
        raise ValueError("part of it is missing")
    if states:
        states[-1].fight()
    return contents


def newest_revision(database: sqlite3.Connection) -> int:
    revision: int = database.execute("SELECT coalesce(max(revision), -1) FROM states").fetchone()[0]
    return revision


def _agrees_with_head(contents: Contents) -> bool:
    head = contents.head
    return head is not None and (head.revision, set(head.rosters)) == (contents.revision, set(contents.rosters))


def _format_of(database: sqlite3.Connection) -> int:
    format: int = database.execute("PRAGMA user_version").fetchone()[0]
    return format


def _shape(database: sqlite3.Connection) -> list[tuple[object, ...]]:
    query = "SELECT t.name, c.* FROM sqlite_master t, pragma_table_info(t.name) c ORDER BY t.name, c.cid"
    return list(database.execute(query))


def _shape_in(format: int) -> list[tuple[object, ...]]:
    with closing(sqlite3.connect(":memory:")) as blank:
        blank.executescript(";".join(statement for migration in _MIGRATIONS[:format] for statement in migration))
        return _shape(blank)
