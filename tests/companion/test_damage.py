"""A damaged store always starts, keeps what is sound, and never loses anything in silence."""

import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from msgspec.structs import replace

from companion.storage.folder import COPY, DATABASE, HEAD
from companion.storage.journal import Journal
from companion.storage.records import Line
from companion.storage.rows import Head
from tests.support.corruption import KINDS, Count, damaged, evening_in, play_an_evening, start_from
from tests.support.play import Play, table_of, who

TESTS = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    """It is played before `patient` takes effect. On a slow disk its files would be taken with a command unsaved."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("_PATIENCE", "_PATIENCE_AT_START"):
            patch.setattr(f"companion.storage.journal.{name}", 30)
        return play_an_evening(tmp_path_factory.mktemp("evening"))


def starts(evening, kind, folder, count, databases=(DATABASE,)):
    cases = (damaged(evening, kind, random.Random(n), databases) for n in range(count))
    return [start_from(evening, files, folder / "state") for files in cases]


@pytest.mark.parametrize("kind", KINDS)
def test_damage_to_one_copy_loses_nothing(evening, tmp_path, kind):
    first, second = starts(evening, kind, tmp_path, 4), starts(evening, kind, tmp_path, 2, [COPY])
    assert any(outcome.told for outcome in first)
    assert {outcome[1:] for outcome in first + second} == {(0, 0, 0)}


@pytest.mark.parametrize("kind", KINDS)
def test_damage_to_both_copies_is_told_of(evening, tmp_path, kind):
    assert any(outcome.told for outcome in starts(evening, kind, tmp_path, 3, (DATABASE, COPY)))


@pytest.mark.parametrize(
    ("fixture", "kind"),
    [
        *(("released/killed", kind) for kind in ("flipped wal", "cut wal", "no wal")),
        *((f"fixtures/format-{n}", kind) for n in (1, 3) for kind in ("flipped bytes", "cut tail", "zeroed page")),
    ],
)
def test_damage_to_a_journal_of_an_older_format_is_told_of(tmp_path, fixture, kind):
    assert any(outcome.told for outcome in starts(evening_in(TESTS / fixture, tmp_path / "sound"), kind, tmp_path, 8))


def play(folder):
    with closing(Journal(folder)) as journal:
        game = Play().open(table_of("Aria", "Bo", who("Sniper", hidden=True)), 1, journal)
        game.do("save party Us", "save all Ambush", "card KH", "wound 2 Sniper")
        journal.kept("count", Count()).change(commands=4)


def garble(path, *statements):
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.executescript(";".join(statements))


def reopened(folder):
    with closing(Journal(folder)) as journal:
        return journal


@pytest.mark.parametrize("table", ["states", "log", "rosters", "kept"])
@pytest.mark.parametrize("name", [DATABASE, COPY])
def test_a_changed_value_that_sqlite_cannot_see_is_mended_from_the_other_copy(tmp_path, name, table):
    play(tmp_path)
    sound = Journal.as_stored(tmp_path).snapshot().everything()
    garble(tmp_path / name, f"UPDATE {table} SET value = CAST(value || ' ' AS BLOB)")
    journal = reopened(tmp_path)
    assert (journal.snapshot().everything(), "Nothing is lost" in journal.losses[0].text) == (sound, True)
    assert not reopened(tmp_path).losses


def test_a_header_that_forbids_writing_is_damage(evening, tmp_path):
    sound = evening.closed[DATABASE]
    assert start_from(evening, evening.closed | {DATABASE: sound[:18] + b"\6" + sound[19:]}, tmp_path / "state").told


def test_what_is_garbled_in_both_copies_costs_only_itself(rig):
    play(rig.state_dir)
    garble(
        rig.state_dir / DATABASE, "UPDATE rosters SET value = x'00'", "UPDATE states SET value = x'00' WHERE key > 0"
    )
    garble(
        rig.state_dir / COPY,
        "UPDATE rosters SET value = x'00' WHERE key = 'Ambush'",
        "UPDATE states SET value = x'00' WHERE key <> 1",
    )
    state = rig.boot().http("GET", "/api/state")[1]
    assert (state["hands"]["Aria"], list(state["setup"]["saved"])) == (["KH"], ["Us"])
    assert state["view"]["notice"].startswith(
        "The journal was damaged, and is kept as journal-damaged-1.sqlite. The fight goes on from round 1, "
        "1 command back (lost: wound 2 Sniper). Saved rosters lost: Ambush"
    )
    assert "1 command back" in rig.screen
    assert "Sniper" not in rig.screen
    rig.do("undo")


def test_the_rows_beyond_a_bad_page_are_rescued(evening, tmp_path):
    files = dict(evening.closed)
    del files[COPY]
    page = files[DATABASE].index(b"[20,") // 4096 * 4096
    files[DATABASE] = files[DATABASE][:page] + bytes(4096) + files[DATABASE][page + 4096 :]
    outcome = start_from(evening, files, tmp_path / "state")
    assert (outcome.commands, outcome.rosters, 0 < outcome.others < 12) == (0, 0, True)


@pytest.mark.parametrize("witnessed", [True, False])
def test_an_empty_store_is_no_fresh_start_and_its_values_stay_in_doubt(tmp_path, witnessed):
    play(tmp_path)
    for name in (DATABASE, COPY):
        (tmp_path / name).write_bytes(b"")
    if not witnessed:
        (tmp_path / HEAD).unlink()
    assert "No fight could be read from it" in reopened(tmp_path).losses[0].text
    with closing(Journal(tmp_path)) as journal:
        count = journal.kept("count", Count())
        assert (count.is_lost, list(journal.losses)) == (True, [])
        count.change(commands=0)
    assert not reopened(tmp_path).kept("count", Count()).is_lost


def test_deleting_the_files_that_the_manual_names_starts_afresh(tmp_path):
    play(tmp_path)
    for path in [*tmp_path.glob("journal.sqlite*"), tmp_path / HEAD]:
        path.unlink()
    journal = reopened(tmp_path)
    assert (journal.states, list(journal.losses), journal.kept("count", Count()).is_lost) == ({}, [], False)


@pytest.mark.parametrize("text", [b"", b"{", b"[1]", b'{"commands": "\xff"}'])
def test_an_older_file_that_cannot_be_read_is_told_of_once_and_stays_in_doubt(tmp_path, text):
    shutil.copytree(TESTS / "fixtures/format-3", tmp_path, dirs_exist_ok=True)
    (tmp_path / "gm.json").write_bytes(text)
    for notices in (1, 0):
        with closing(Journal(tmp_path)) as journal:
            assert (journal.kept("gm", Count()).is_lost, len(journal.losses)) == (True, notices)
            Play().open(None, 1, journal).do("add Late")


def test_damaged_stores_do_not_pile_up(tmp_path):
    play(tmp_path)
    for _ in range(7):
        (tmp_path / DATABASE).write_bytes(b"nonsense")
        assert len(reopened(tmp_path).states) == 3
    assert sorted(path.name for path in tmp_path.glob("journal-*.sqlite")) == [
        f"journal-damaged-{n}.sqlite" for n in range(3, 8)
    ]


def test_a_fight_or_a_roster_of_an_unknown_system_is_kept_and_play_goes_on(rig):
    play(rig.state_dir)
    with closing(Journal(rig.state_dir)) as journal:
        last = journal.states[2]
        foreign = zlib.compress(zlib.decompress(last.packed).replace(b'"u13"', b'"chess"'))
        journal.append(last._replace(revision=3, back=2, packed=foreign), Line(3, 1, 1, "system chess", ""))
        journal.keep_rosters({"Pawns": replace(journal.rosters["Us"], system="chess")}, [])
    stored = (rig.state_dir / DATABASE).read_bytes()
    state = rig.boot().http("GET", "/api/state")[1]
    assert (state["revision"], "Pawns" in state["setup"]["saved"]) == (2, True)
    assert "journal-newer-1.sqlite" in state["view"]["notice"]
    assert (rig.state_dir / "journal-newer-1.sqlite").read_bytes() == stored
    for line in ("load Pawns", "start Pawns", "join Pawns"):
        assert "unknown system 'chess'" in rig.http("POST", "/api/command", {"command": line})[1]["error"]


def test_a_head_that_has_grown_shorter_still_bears_witness(tmp_path):
    play(tmp_path)
    with closing(Journal(tmp_path)) as journal:
        Play().open(None, 1, journal).do("forget Ambush", "forget Us")
    head = Head.read((tmp_path / HEAD).read_bytes())
    assert (head.revision, head.rosters) == (2, {})
