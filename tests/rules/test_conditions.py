"""Conditions that last by their bearer's turns."""

import pytest

from companion.rules.systems.registry import SYSTEMS
from tests.support.play import who

SR = {"system": "sr2"}


def fixed(name, score, **keys):
    return who(name, reaction=score, dice=0, **keys)


def bears(table, name, state=None):
    return next(one["conditions"] for one in (state or table.state)["combatants"] if one["name"] == name)


def turns_with_it(table, name):
    """Press until it ends, and return who acted meanwhile."""
    turns = []
    while bears(table, name) and len(turns) < 200:
        turns += ["+".join(table.acting)] if table.acting else []
        table.press()
    return " ".join(turns)


@pytest.mark.parametrize(
    ("presses", "given", "turns"),
    [
        (0, "turn B", "A B"),
        (1, "turn B", "A B"),
        (2, "turn B", "B A C A B"),  # in their own turn
        (1, "turn A", "A B A"),
        (4, "turn B", "C A B"),  # on the round's last turn
        (4, "turn C", "C A B A C"),
        (2, "3turns A", "B A C A B A"),
        (2, "1TURN A", "B A"),
        (0, "start B", "A"),
        (2, "start B", "B A C A"),
        (2, "1 B", "B A C"),  # by the round, as before
    ],
)
def test_it_lasts_until_the_end_of_the_bearers_next_turn(table, presses, given, turns):
    table.seat(fixed("A", 15), fixed("B", 9), fixed("C", 2), **SR).press(presses)
    table.do(f"condition Dazed {given}")
    assert turns_with_it(table, given[-1]) == turns
    assert f"{given[-1]} is no longer dazed" in table.view.notice


@pytest.mark.parametrize("system", SYSTEMS)
def test_in_every_system_it_lasts_for_just_so_many_turns(table, system):
    table.seat(*"ABC", system=system).do("condition Dazed 3turns B")
    assert table.view.rows[1].badges == ["Dazed 3 turns"]
    turns = turns_with_it(table, "B").split()
    assert (sum("B" in turn for turn in turns), "B" in turns[-1]) == (3, True)


def test_a_held_turn_ends_when_it_is_used(table):
    table.seat(fixed("A", 9), fixed("B", 5), fixed("C", 2), **SR).do("condition Dazed turn A", "next")
    table.do("condition Blind turn A", "hold A", "next", "act A")
    assert bears(table, "A") == ["Dazed", "Blind"]
    table.press()
    assert bears(table, "A") == ["Blind"]


def test_a_call_that_is_taken_back_was_no_turn(table):
    table.seat("A", "B", **SR).do("condition Dazed turn A", "score 9 A", "score 5 B", "rescore 2 A")
    assert turns_with_it(table, "A") == "B A"


def test_giving_it_again_replaces_its_length_and_a_new_fight_clears_it(table):
    table.seat(fixed("A", 9), **SR).do("condition Dazed turn A", "condition dazed 0 A", "condition Blind 9turns A")
    table.press(6)
    assert table.view.rows[0].badges == ["Dazed", "Blind 6 turns"]
    table.do("new", "condition Blind 2 A")
    assert table.view.rows[0].badges == ["Blind 2"]
    assert table.refuse("condition Blind 0turns A") == "turns must be a whole number from 1 to 999, not '0'"


def test_a_hidden_ones_condition_counts_the_turns_that_the_gm_passes(table):
    table.seat(fixed("A", 9), fixed("Sniper", 5, hidden=True), fixed("C", 2), **SR)
    table.do("next", "condition Dazed turn Sniper", "next", "condition Blind turn Sniper")
    assert (table.acting, bears(table, "Sniper")) == (["Sniper"], ["Dazed", "Blind"])
    table.press()
    assert (table.acting, bears(table, "Sniper")) == (["C"], ["Blind"])
