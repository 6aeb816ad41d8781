"""An evening's store, seeded ways to damage it, and a judgement of how Turncrier starts from each."""

import random
import shutil
from contextlib import closing
from typing import NamedTuple

from msgspec import Struct

from companion.storage import portraits
from companion.storage.folder import COPY, DATABASE
from companion.storage.journal import Journal
from companion.storage.lessons import Lessons
from companion.storage.rows import KEPT, LOG, ROSTERS, STATES
from tests.support.play import Play, table_of, who

KINDS = ("flipped bytes", "flipped header", "cut tail", "zeroed page", "flipped wal", "cut wal", "stale wal", "no wal")
CROWD = table_of("Aria", "Bo", who("Sniper", hidden=True), *(who(f"Orc {n * 7919}", auto=True) for n in range(70)))


class Count(Struct, frozen=True):
    commands: int = 0


class Evening(NamedTuple):
    files: dict[str, bytes]  # as a kill left them
    closed: dict[str, bytes]  # as a clean stop left them
    early: dict[str, bytes]  # as they were long before
    rows: dict[tuple[str, object], bytes]


class Outcome(NamedTuple):
    told: bool
    commands: int  # that were lost
    rosters: int
    others: int  # rows of any other kind


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("journal*")}


def lay_out(files, folder):
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)


def evening_in(folder, scratch):
    """Gives the evening that a fixture's journal holds."""
    lay_out(files := files_in(folder), scratch)
    return Evening(files, files, {}, Journal.as_stored(scratch).snapshot().everything())


def play_an_evening(folder):
    """It is played in two parts: a clean stop leaves all in the database, and a kill leaves the rest in the log."""
    rng, early = random.Random(0), {}
    for commands in (60, 25):
        with closing(Journal(folder)) as journal:
            game, count = Play().open(CROWD, 1, journal), journal.kept("count", Count())
            for n in range(commands):
                game.tries(rng.choice([*["next"] * 5, "undo", "wound +1 Sniper", f"save all Night {n % 3}", "new"]))
                if n % 12 == 0:
                    game.do(f"set portrait={portraits.keep(journal, rng.randbytes(9000))} Aria")
                    Lessons(journal).keep("d12:7", rng.randbytes(9000))
                    count.change(commands=game.revision)
                if n == 30:
                    early = files_in(folder)
            game.do("save party Us", "next")
            files, rows = files_in(folder), journal.snapshot().everything()
    return Evening(files, files_in(folder), early, rows)


def damaged(evening, kind, rng, databases=(DATABASE,)):
    files = evening.files if "wal" in kind or rng.random() < 0.3 else evening.closed
    names = [f"{database}-wal" if "wal" in kind else database for database in databases]
    return files | {name: _spoilt(files[name], evening.early.get(name), kind, rng) for name in names}


def _spoilt(sound, early, kind, rng):
    data = bytearray(sound)
    if kind.startswith("flipped"):
        for _ in range(rng.choice([1, 1, 3, 20])):
            data[rng.randrange(110 if kind == "flipped header" else len(data))] ^= 1 << rng.randrange(8)
    elif kind.startswith("cut"):
        page, start = (4096 + 24, 32) if "wal" in kind else (4096, 0)
        length = rng.choice([0, rng.randrange(len(data)), max(0, len(data) - rng.randrange(1, 30_000))])
        data = data[: rng.choice([length, length // page * page + start])]
    elif kind == "zeroed page":
        start = rng.randrange(len(data) // 4096) * 4096
        data[start : start + 4096] = bytes(4096)
    else:
        data = early if kind == "stale wal" else b""
    return bytes(data)


def start_from(evening, files, folder):
    """Asserts what must always hold, and returns what was lost."""
    lay_out(files, folder)
    with closing(Journal(folder)) as journal:
        told, resumed, rows = list(journal.losses), max(journal.states, default=-1), journal.snapshot().everything()
        lost = [row for row, value in evening.rows.items() if rows.get(row) != value]
        commands = max(key for shelf, key in evening.rows if shelf == STATES) - resumed
        rosters = sum(shelf == ROSTERS for shelf, _ in lost)
        others = sum(shelf != ROSTERS and not (shelf in (STATES, LOG) and key > resumed) for shelf, key in lost)
        # An older format's log has no checksums, and only format 4 has the count.
        noticeable = lost if (KEPT, "count") in evening.rows else commands or rosters
        assert not noticeable or (told and "Nothing is lost" not in told[0].text), "it lost something in silence"
        assert all(state.packed in evening.rows[STATES, n] for n, state in journal.states.items())
        if (KEPT, "count") in evening.rows and (KEPT, "count") not in rows:
            assert journal.kept("count", Count()).is_lost
        if told and "is kept as" in told[0].text:
            assert next(folder.glob("journal-*-1.sqlite")).read_bytes() == files[DATABASE]
        assert not any("Sniper" in (loss.public or loss.text) for loss in told)
        game = Play().open(None if resumed >= 0 else CROWD, 1, journal)
        game.do("add Late", "save all After")
        assert not journal.trouble
    (folder / DATABASE).unlink()  # so that what follows is read from the copy
    again = Journal.as_stored(folder)
    assert (max(again.states), "After" in again.rosters, again.trouble) == (game.revision, True, "")
    assert (folder / COPY).exists() and again.snapshot(LOG).value(LOG, game.revision).command == "add Late"
    return Outcome(bool(told), commands, rosters, others)
