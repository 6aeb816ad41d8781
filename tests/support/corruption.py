"""An evening's journal, seeded ways to damage it, and a judgement of how Turncrier starts from each."""

import random
import shutil
from contextlib import closing
from typing import NamedTuple

from companion.storage import logs
from companion.storage.folder import DATABASE
from companion.storage.journal import Journal
from companion.storage.opening import Files
from tests.support.play import Play, table_of, who

WAL = DATABASE + "-wal"
KINDS = ("flipped bytes", "flipped header", "cut tail", "zeroed page", "flipped wal", "cut wal", "stale wal", "no wal")
CROWD = table_of("Aria", "Bo", who("Sniper", hidden=True), *(who(f"Orc {n * 7919}", auto=True) for n in range(70)))


class Evening(NamedTuple):
    files: dict[str, bytes]  # as a kill left them
    closed: dict[str, bytes]  # as a clean stop left them
    early_wal: bytes
    fights: dict[int, object]  # by revision
    rosters: dict[str, object]

    @classmethod
    def of(cls, folder, early_wal=b""):
        """What a folder holds, which is left as it is."""
        files = {path.name: path.read_bytes() for path in folder.glob("journal*")}
        contents = Files.at(folder / DATABASE).contents()
        fights = {revision: state.fight() for revision, state in contents.states.items()}
        return cls(files, files, early_wal, fights, contents.rosters)


def play_an_evening(folder):
    """Twice: a clean stop leaves all in the database, and the kill after it leaves the rest in the log."""
    rng, early_wal = random.Random(0), b""
    for commands in (60, 25):
        with closing(Journal(folder)) as journal:
            game = Play().open(CROWD, 1, journal)
            for n in range(commands):
                game.tries(rng.choice([*["next"] * 5, "undo", "wound +1 Sniper", f"save all Night {n % 3}", "new"]))
                if n == 30:
                    early_wal = (folder / WAL).read_bytes()
            game.do("save party Us", "next")
            evening = Evening.of(folder, early_wal)
    return evening._replace(closed=Evening.of(folder).files)


def damaged(evening, kind, rng):
    name = WAL if "wal" in kind else DATABASE
    files = evening.files if name == WAL or rng.random() < 0.3 else evening.closed
    data = bytearray(files[name])
    if kind.startswith("flipped"):
        for _ in range(rng.choice([1, 1, 3, 20])):
            data[rng.randrange(110 if kind == "flipped header" else len(data))] ^= 1 << rng.randrange(8)
    elif kind.startswith("cut"):
        page, start = (4096 + 24, 32) if name == WAL else (4096, 0)
        length = rng.choice([0, rng.randrange(len(data)), max(0, len(data) - rng.randrange(1, 30_000))])
        data = data[: rng.choice([length, length // page * page + start])]
    elif kind == "zeroed page":
        start = rng.randrange(len(data) // 4096) * 4096
        data[start : start + 4096] = bytes(4096)
    else:
        data = evening.early_wal * (kind == "stale wal")
    return files | {name: bytes(data)}


def start_from(evening, files, folder):
    """Asserts what must always hold. Returns how many commands and rosters were lost, and whether the GM was told."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, data in files.items():
        (folder / name).write_bytes(data)
    with closing(Journal(folder)) as journal:
        told, resumed = list(journal.losses), max(journal.states, default=-1)
        commands_lost = max(evening.fights) - resumed
        rosters_lost = [label for label, table in evening.rosters.items() if journal.rosters.get(label) != table]
        assert told or not (commands_lost or rosters_lost), "it lost something in silence"
        assert all(state.fight() == evening.fights[n] for n, state in journal.states.items())
        if told:
            assert (folder / "journal-damaged-1.sqlite").read_bytes() == files[DATABASE]
            assert "are whole" not in told[0].text or not (commands_lost or rosters_lost)
            assert "Sniper" not in told[0].public
        game = Play().open(None if resumed >= 0 else CROWD, 1, journal)
        game.do("add Late", "save all After")
        assert not journal.trouble
    with closing(Journal(folder)) as journal:
        assert (max(journal.states), "After" in journal.rosters, list(journal.losses)) == (game.revision, True, [])
    assert logs.read_log(folder / DATABASE)[-1].command == "add Late"
    return commands_lost, len(rosters_lost), bool(told)
