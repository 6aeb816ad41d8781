import shutil
import sqlite3
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from companion.rules.refusal import Refusal
from companion.storage import export, journal
from companion.storage.journal import DATABASE, Journal
from tests.support.devices import eventually
from tests.support.drawn import spread
from tests.support.play import Play, table_of
from tests.support.process import turncrier
from vision.drawing.simulation import SimulatedTable
from vision.reader import Reader

FIXTURES = Path(__file__).parents[1] / "fixtures"
TABLE = table_of("Aria", "Bo")


@pytest.fixture
def start(tmp_path):
    opened = []

    def start(table=TABLE):
        for one in opened:
            one.close()
        opened.append(Journal(tmp_path))
        return Play().open(table, 1, opened[-1])

    yield start
    for one in opened:
        one.close()


def saved(folder):
    with closing(sqlite3.connect(folder / DATABASE)) as database:
        return database.execute("SELECT count(*), max(revision) FROM states").fetchone()


def test_a_command_is_in_sqlite_when_it_returns_and_undo_outlives_a_restart(start, tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_PATIENCE", 30)
    game = start()
    game.tries("card KH")
    assert saved(tmp_path) == (2, 1)
    game.tries("card 2C"), game.tries("undo"), game.tries("save all Us")
    game = start()
    assert game.tries("redo") and game.tries("undo") and game.tries("undo") and game.tries("load Us")
    assert game.revision == 7


def test_a_format_1_state_folder_opens_whole(start, tmp_path):
    shutil.copytree(FIXTURES / "format-1", tmp_path, dirs_exist_ok=True)
    game = start(None)
    state = game.state
    assert [state[key] for key in ("revision", "round", "action_card", "up_next")] == [13, 2, "3D", ["Goblins"]]
    assert state["acting"] == [{"name": "Zoë", "moves": 1}]
    assert state["hands"] == {"Aria": ["4C"], "Zoë": [], "Goblins": ["8S"], "Sniper": ["7S"]}
    assert [row.badges for row in game.view.rows] == [["2 wounds"], [], ["×2", "stunned 1"], ["hidden"]]
    assert game.tries("redo") and game.tries("undo") and game.tries("undo") and game.tries("load The party")
    assert len(export.read_log(game.session.journal.path, 1)) == 17
    table = SimulatedTable(4)
    assert [(s.card, s.sure) for s in Reader(tmp_path / "learned").read(spread(table, ["VH"]))] == [("JH", True)]


def test_a_second_copy_is_refused(start, tmp_path):
    start()
    with pytest.raises(Refusal, match="already using"):
        Journal(tmp_path)


@pytest.mark.parametrize("why", ["damaged", "newer", "garbled"])
def test_an_unreadable_journal_is_set_aside_and_the_gm_is_told(start, tmp_path, why):
    start().session.journal.close()
    if why == "damaged":
        (tmp_path / DATABASE).write_bytes(b"not a database" * 100)
    else:
        with closing(sqlite3.connect(tmp_path / DATABASE, isolation_level=None)) as database:
            database.execute("PRAGMA user_version = 99" if why == "newer" else "UPDATE states SET fight = x'00'")
    bytes_before = (tmp_path / DATABASE).read_bytes()
    game = start()
    aside = next(tmp_path.glob("journal-*-1.sqlite"))
    assert aside.name in game.session.journal.notice
    assert aside.read_bytes() == bytes_before
    assert game.tries("card KH")


def test_a_full_disk_costs_only_the_saving_and_nothing_once_there_is_room(start, tmp_path, monkeypatch):
    full, connect = threading.Event(), sqlite3.connect

    def cramped(*args, **options):
        database = connect(*args, **options)
        if full.is_set():
            database.execute("PRAGMA max_page_count = 1")  # SQLite's own way to run out of room
        return database

    start().session.journal.close()
    monkeypatch.setattr(sqlite3, "connect", cramped)
    monkeypatch.setattr(journal, "_RETRY", 0.02)
    full.set()
    game = start()
    assert all(game.tries("next") for _ in range(60))
    eventually(lambda: "full" in game.session.journal.trouble)
    assert game.tries("undo")
    full.clear()
    eventually(lambda: not game.session.journal.trouble)
    assert saved(tmp_path) == (62, 61)


def test_a_slow_disk_does_not_hold_up_play(start, tmp_path):
    game = start()
    with closing(sqlite3.connect(tmp_path / DATABASE)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert game.tries("card KH") and game.tries("card 2C")
        assert game.session.journal.trouble
    eventually(lambda: not game.session.journal.trouble)
    assert saved(tmp_path) == (3, 2)


def test_the_journal_is_bounded_and_says_what_it_drops(start, tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "KEPT_STATES", 10)
    monkeypatch.setattr(journal, "KEPT_LINES", 30)
    game = start()
    for _ in range(40):
        game.tries("next")
    assert "oldest lines" in game.session.journal.notice
    game = start()
    assert saved(tmp_path) == (10, 40)
    lines = export.read_log(game.session.journal.path)
    assert len(lines) <= 30
    assert any("were dropped" in line.result for line in lines)
    assert sum(game.tries("undo") for _ in range(9)) == 5


def test_backup_while_playing_and_restore(start, tmp_path):
    game, backup, other = start(), tmp_path / "b.zip", tmp_path / "other"
    game.tries("card KH")
    (tmp_path / "learned").mkdir()
    (tmp_path / "learned/JOKER-1.png").write_bytes(b"a lesson")
    assert turncrier("backup", backup, "--state-dir", tmp_path).returncode == 0
    assert "already using" in turncrier("restore", backup, "--state-dir", tmp_path).stderr
    turncrier("play", "examples/u13.toml", "--state-dir", other, input="next\n")
    with zipfile.ZipFile(tmp_path / "bad.zip", "w") as bad:
        bad.writestr(DATABASE, "nonsense" * 100)
    assert turncrier("restore", tmp_path / "bad.zip", "--state-dir", other).returncode == 2
    assert turncrier("restore", backup, "--state-dir", other).returncode == 0
    assert "card KH" in turncrier("log", "--state-dir", other).stdout
    assert (other / "learned/JOKER-1.png").read_bytes() == b"a lesson"
    assert journal.load(other / "journal-replaced-1.sqlite")[0][1].command == "next"


def test_names_stay_text_in_an_exported_log(start):
    game = start(table_of("=SUM(A1)", "<b>*x*</b>;@cmd"))
    game.tries("set count=2 =SUM(A1)"), game.tries("out =SUM(A1)"), game.tries("card KH")
    lines = export.read_log(game.session.journal.path)
    assert ",'=SUM(A1): 1 left" in export.as_csv(lines)
    assert ";'@cmd" in export.as_csv(lines)
    assert r"\<b\>\*x\*\</b\>" in export.as_markdown(lines)
