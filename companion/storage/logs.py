"""Reads the log: every command of a fight, or its story, which leaves out all that was undone."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from companion.rules.refusal import BadInput
from companion.storage.opening import DAMAGE, for_reading
from companion.storage.records import Line

_STANDS = "revision NOT IN (SELECT value FROM json_each(:undone))"
# A fight that was undone whole leaves its number to the next.
_BEGAN = """SELECT coalesce(max(now.revision), 0) FROM log now JOIN log was ON was.revision = now.revision - 1
    WHERE now.fight = :fight AND was.fight < :fight AND now.command NOT LIKE 'redo (%'"""


def read_log(database: Path | None, fight: int | None = None, most: int = -1) -> list[Line]:
    """The last `most` lines of a fight, by default the one in play."""
    return _read(database, fight, f"revision >= ({_BEGAN})", most)


def read_story(database: Path | None, fight: int | None = None) -> list[Line]:
    return [told(line) for line in _read(database, fight, _STANDS)]


def told(line: Line) -> Line:
    """A line from before the log had stories tells what it has."""
    if line.story is not None:
        return line
    return line._replace(story=f"{line.command}: {line.result}".removesuffix(": "), title=f"Fight {line.fight}")


def read_fights(database: Path | None) -> list[Line]:
    """The last line of each fight that was played, the newest first."""
    with _opened(database) as journal:
        query = f"SELECT max(revision), * FROM log WHERE {_STANDS} GROUP BY fight ORDER BY fight DESC"
        lines = (told(msgspec.convert(row[1:], Line)) for row in journal.execute(query, {"undone": _undone(journal)}))
        return [line for line in lines if line.title]


def _read(database: Path | None, fight: int | None, condition: str, most: int = -1) -> list[Line]:
    with _opened(database) as journal:
        (latest,) = journal.execute("SELECT (SELECT fight FROM log ORDER BY revision DESC LIMIT 1)").fetchone()
        rows = journal.execute(
            f"SELECT * FROM log WHERE fight = :fight AND {condition} ORDER BY revision DESC LIMIT :most",
            {"fight": fight or latest, "most": most, "undone": _undone(journal)},
        )
        lines = [msgspec.convert(row, Line) for row in rows][::-1]
    if not lines:
        raise BadInput(f"{database}: the log has no fight {fight or ''}".strip())
    return lines


@contextmanager
def _opened(database: Path | None) -> Iterator[sqlite3.Connection]:
    if database is None or not database.exists():
        raise BadInput(f"{database or 'the journal'}: no fight has been saved")
    try:
        with for_reading(database) as journal:
            journal.text_factory = lambda text: text.decode(errors="replace")
            yield journal
    except DAMAGE as error:
        raise BadInput(f"{database}: {error}") from None


def _undone(journal: sqlite3.Connection) -> str:
    """As JSON, the revisions of every undo and redo, and of the commands that were taken back for good."""
    gone, redoable = set[int](), list[int]()
    steps = "SELECT revision, command LIKE 'undo (%' FROM log WHERE command LIKE '__do (%' ORDER BY revision"
    for revision, undoing in journal.execute(steps):
        gone.add(revision)
        if undoing:
            redoable.append(next(earlier for earlier in range(revision, -2, -1) if earlier not in gone))
            gone.add(redoable[-1])
        elif redoable:
            gone.discard(redoable.pop())
    return json.dumps(list(gone))
