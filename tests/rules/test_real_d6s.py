"""`roll d6:4 d6:2`, and its corrections."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.game.commands import Throw
from companion.game.syntax import parse, written
from companion.rules.systems.registry import SYSTEMS
from companion.storage.journal import Journal
from tests.support.faces import D6
from tests.support.play import Play, table_of, who

RUNNERS = who("Sam", reaction=14, dice=3), who("Old Wen", reaction=8, dice=2), who("Joe", reaction=3)
WITH_D6S = [name for name, system in SYSTEMS.items() if 6 in system.dice]


def scores(table):
    return {one["name"]: one["score"] for one in table.combatants}


def test_a_throw_is_one_command_and_one_undo(table):
    table.seat(*RUNNERS, system="sr").do("roll d6:4 D6:2 d6:06")
    assert (table.revision, table.awaiting_for, scores(table)["Sam"]) == (1, "Old Wen", 26)
    assert sorted(table.hands["Sam"]) == ["d6:2", "d6:4", "d6:6"]
    assert (table.view.notice, table.view.thrown) == ("Sam rolled 4, 2 and 6", ["d6:4", "d6:2", "d6:6"])
    table.do("undo")
    assert table.hands["Sam"] == []


def test_a_throw_may_be_named_come_in_parts_and_mix_with_a_d12(table):
    table.seat(*RUNNERS, system="sr").do("roll d6:5 Old Wen", "roll d6:1 d12:7", "roll d6:3 old wen", "roll 12")
    assert scores(table) == {"Sam": 14 + 1 + 4 + 6, "Old Wen": 16, "Joe": None}


@pytest.mark.parametrize(
    ("system", "line", "why"),
    [
        ("sr", "roll d6:1 d6:1 d6:1 d6:1", "that is 4 dice, and Sam is owed 3"),
        ("sr", "roll d6:1 d6:1 Joe", "that is 2 dice, and Joe is owed 1"),
        ("sr", "roll d6:1 d6:7", "'d6:7' is not a d6 roll"),
        ("sr", "roll d6:0", "not a d6 roll"),
        ("sr", "roll d6:", "not a d6 roll"),
        ("sr", "roll d20:4", "is not played with a d20"),
        ("sr", "roll d6:4 Nobody", "Nobody"),
        ("u13-d12", "roll d6:4", "is not played with a d6"),
        ("u13", "roll d6:4 d6:2", "is not played with a d6"),
        ("savage-worlds", "roll d6:4", "Savage Worlds is"),
        *((system, "roll d6:4", "is not played with a d6") for system in ("dnd5e", "pf2e", "custom")),
        ("dragonbane", "roll d6:4", "Dragonbane is"),
        ("year-zero", "roll d6:4", "Year Zero is"),
    ],
)
def test_a_refused_throw_changes_nothing_and_says_why(table, system, line, why):
    assert why in table.seat(*RUNNERS, system=system).refuse(line)


def test_no_d6_counts_in_the_middle_of_a_round(table):
    table.seat(*RUNNERS, system="sr").press()
    assert ["owed" in table.refuse(line) for line in ("roll d6:4", "roll d6:4 d6:2", "roll d6:4 Sam")] == [True] * 3


def test_turncriers_own_d6s_are_d6s(table):
    table.seat(*RUNNERS, system="sr").press()
    own = f"d6:{scores(table)['Joe'] - 3}"
    assert table.hands["Joe"] == [own]
    other = D6[(D6.index(own) + 1) % 6]
    table.do(f"mend {own} {other} Joe")
    assert (table.hands["Joe"], table.session.last_command[:19]) == ([other], f"Joe's {own[-1]} was really ")


def test_a_d12_that_stands_for_a_d6_is_told_of_as_that_d6(table):
    table.seat(who("A", reaction=3), "B", system="sr").do("roll 10", "mend d6:5 d6:1 A")
    assert table.session.last_command == "A's 5 was really 1."


def test_d6s_outlast_a_restart_and_can_then_be_corrected(tmp_path):
    table = Play().open(table_of(*RUNNERS, system="sr"), 1, Journal(tmp_path))
    table.do("roll d6:4 d6:2 d6:2", "next")
    table.session.journal.close()
    table = Play().open(None, None, Journal(tmp_path))
    table.do("mend d6:2 d6:5 Sam")
    assert (sorted(table.hands["Sam"]), scores(table)["Sam"]) == (["d6:2", "d6:4", "d6:5"], 25)
    table.session.journal.close()


def played(system, seed, throws, presses):
    rules = {"system": system} | ({"initiative": "3d6 + reaction"} if system == "custom" else {})
    table = Play().seat(*RUNNERS, who("Drone", auto=True, dice=2, side="foes"), **rules, seed=seed)
    table.do(*(f"roll {' '.join(faces)} {name}" for name, faces in throws.items()))
    table.press(presses)
    return table


def any_throws(rng, system):
    return {one["name"]: rng.choices(D6, k={"d6": 1, "custom": 3}.get(system, one.get("dice", 1))) for one in RUNNERS}


def outcome(table):
    hands = {name: sorted(hand) for name, hand in table.hands.items()}
    return hands, scores(table), table.order()


@pytest.mark.parametrize("system", WITH_D6S)
def test_a_d6_plays_as_a_d12_of_twice_its_face(system):
    for seed in range(25):
        throws = any_throws(random.Random(seed), system)
        twelves = {name: [f"d12:{2 * int(face[-1])}" for face in faces] for name, faces in throws.items()}
        assert outcome(played(system, seed, throws, 0))[1:] == outcome(played(system, seed, twelves, 0))[1:]


@pytest.mark.parametrize("system", [*WITH_D6S, "custom"])
def test_a_corrected_d6_gives_the_fight_that_the_right_one_would_have(system):
    for seed in range(40):
        rng = random.Random(seed)
        right = any_throws(rng, system)
        slip, (one, other) = {name: list(faces) for name, faces in right.items()}, rng.sample(list(right), 2)
        if seed % 2 and right[one][0] != right[other][0]:
            slip[one][0], slip[other][0] = right[other][0], right[one][0]
            correction = f'swap from="{one}" to="{other}" {slip[one][0]} {slip[other][0]}'
        else:
            slip[one][0] = rng.choice([face for face in D6 if face != right[one][0]])
            correction = f"mend {slip[one][0]} {right[one][0]} {one}"
        table = played(system, seed, slip, 0)
        table.do(correction)
        assert outcome(table) == outcome(played(system, seed, right, 0)), correction


@given(st.lists(st.sampled_from([*D6, "d12:7", "d12:12"]), min_size=1, max_size=5), st.sampled_from(["", "Old Wen"]))
def test_a_throw_is_written_as_it_is_read(faces, name):
    fight = Play().seat(*RUNNERS, system="sr").fight
    throw = parse(" ".join(["roll", *faces, name]), "phone", fight, [Throw])
    again = parse(written(Throw(throw.faces, throw.who, sender="camera"), fight), "phone", fight, [Throw])
    assert (again.faces, again.who, len(again.faces)) == (throw.faces, throw.who, len(faces))
