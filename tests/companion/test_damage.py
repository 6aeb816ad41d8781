"""A damaged journal always starts, keeps what is sound, and never loses anything in silence."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.storage.folder import DATABASE
from companion.storage.journal import Journal
from tests.support.corruption import KINDS, Evening, damaged, play_an_evening, start_from
from tests.support.play import Play, table_of, who


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    return play_an_evening(tmp_path_factory.mktemp("evening"))


@pytest.mark.parametrize("kind", KINDS)
def test_seeded_damage(evening, tmp_path, kind):
    outcomes = [start_from(evening, damaged(evening, kind, random.Random(n)), tmp_path / "state") for n in range(5)]
    assert any(told for _, _, told in outcomes)


@pytest.mark.parametrize("kind", ["flipped wal", "cut wal", "no wal"])
def test_seeded_damage_to_a_journal_of_the_first_release(tmp_path, kind):
    evening = Evening.of(Path(__file__).parents[1] / "released/killed")
    outcomes = [start_from(evening, damaged(evening, kind, random.Random(n)), tmp_path / "state") for n in range(8)]
    assert any(told for _, _, told in outcomes)


@pytest.mark.parametrize("kind", ["flipped bytes", "cut tail", "zeroed page"])
def test_seeded_damage_to_a_closed_journal_of_the_first_release(tmp_path, kind):
    evening = Evening.of(Path(__file__).parents[1] / "fixtures/format-1")
    outcomes = [start_from(evening, damaged(evening, kind, random.Random(n)), tmp_path / "state") for n in range(8)]
    assert any(told for _, _, told in outcomes)


def play(folder):
    with closing(Journal(folder)) as kept:
        game = Play().open(table_of("Aria", "Bo", who("Sniper", hidden=True)), 1, kept)
        game.do("save party Us", "save all Ambush", "card KH", "wound 2 Sniper")


def test_one_garbled_state_costs_only_itself(rig):
    play(rig.state_dir)
    with closing(sqlite3.connect(rig.state_dir / DATABASE, isolation_level=None)) as database:
        database.execute("UPDATE states SET fight = x'00' WHERE revision = 2")
        database.execute("UPDATE rosters SET roster = replace(roster, 'Aria', 'Arib') WHERE name = 'Ambush'")
    state = rig.boot().http("GET", "/api/state")[1]
    assert (state["hands"]["Aria"], list(state["setup"]["saved"])) == (["KH"], ["Us"])
    assert state["view"]["notice"] == (
        "The journal was damaged, and is kept as journal-damaged-1.sqlite. The fight goes on from round 1, "
        "1 command back (lost: wound 2 Sniper). Saved rosters lost: Ambush"
    )
    assert "1 command back" in rig.screen
    assert "Sniper" not in rig.screen
    rig.do("undo")


@pytest.mark.parametrize("witnessed", [True, False])
def test_an_empty_journal_is_no_fresh_start(tmp_path, witnessed):
    play(tmp_path)
    (tmp_path / DATABASE).write_bytes(b"")
    if not witnessed:
        (tmp_path / "journal.head").unlink()
    with closing(Journal(tmp_path)) as kept:
        assert "No fight could be read from it" in kept.losses[0].text
