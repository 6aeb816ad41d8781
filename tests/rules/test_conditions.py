"""Conditions that last by their bearer's turns, or by another's."""

import pytest

from companion.rules.systems.registry import SYSTEMS
from tests.rules.test_secrets import Watched
from tests.support.play import table_of, who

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


def d20s(table, *hidden, system="dnd5e", **totals):
    table.seat(*(who(name, hidden=name in hidden) for name in totals), system=system)
    table.do(*(f"score {totals[name]} {name}" for name in sorted(totals, key=lambda name: name not in hidden)))
    return table


@pytest.mark.parametrize(
    ("presses", "given", "badge", "turns"),
    [
        (0, "by=A Blessed 3", "Blessed 3 turns of A", "A B C A B C A B C A"),  # in A's turn, which does not count
        (1, "by=A Blessed 3", "Blessed 3 turns of A", "B C A B C A B C A"),
        (0, "by=C Blessed turn", "Blessed 1 turn of C", "A B C"),
        (0, "by=C Blessed 2turns", "Blessed 2 turns of C", "A B C A B C"),
        (0, "by=C Blessed start", "Blessed until C starts", "A B"),
        (0, "by=A Blessed start", "Blessed until A starts", "A B C"),
        (0, "Blessed start", "Blessed until turn starts", "A"),
        (1, "Blessed start", "Blessed until turn starts", "B C A"),
    ],
)
def test_it_can_go_by_anothers_turns_and_by_a_turns_start(table, presses, given, badge, turns):
    d20s(table, A=15, B=10, C=5).press(presses)
    table.do(f"condition {given} B")
    assert (table.view.rows[1].badges, turns_with_it(table, "B")) == ([badge], turns)


@pytest.mark.parametrize("system", SYSTEMS)
def test_in_every_system_it_can_end_with_anothers_turn_or_as_that_starts(table, system):
    table.seat(*"ABC", system=system).do("condition by=A Dazed 2 B")
    turns = turns_with_it(table, "B").split()
    assert (sum("A" in turn for turn in turns), "A" in turns[-1]) == (2, True)
    table.seat(*"ABC", system=system).do("condition by=A Dazed start B")
    assert ("A" in turns_with_it(table, "B"), "A" in table.acting) == (False, True)


@pytest.mark.parametrize("given", ["Dodging start B", "by=B Dodging start A"])
@pytest.mark.parametrize("line", ["first C", "undo"])
def test_what_ended_as_a_turn_started_comes_back_if_the_call_is_taken_back(table, given, line):
    d20s(table, A=15, B=10, C=10).do(f"condition {given}", "next")
    assert bears(table, given[-1]) == []
    table.do(line)
    assert turns_with_it(table, given[-1]) == {"first C": "C", "undo": "A"}[line]


@pytest.mark.parametrize("given", ["Dodging start A", "by=A Dodging start B"])
@pytest.mark.parametrize("line", ["rescore 7 A", "mend d20:15 d20:7", "trade A B"])
def test_and_so_it_does_after_a_correction_or_a_trade(table, given, line):
    table.seat("A", "B", system="dnd5e").do(f"condition {given}", "roll 15", "roll 10")
    assert bears(table, given[-1]) == []
    table.do(line)
    assert turns_with_it(table, given[-1]) == "B"


def test_it_does_not_come_back_once_the_turn_has_been_played(table):
    d20s(table, A=15, B=10, C=5, D=5).do("condition Dodging start B", "next", "next", "first D")
    assert (table.acting, bears(table, "B")) == (["D"], [])


@pytest.mark.parametrize("line", ["out A", "remove A"])
@pytest.mark.parametrize(("length", "turns"), [("2", "B C B C"), ("start", "B C")])
def test_where_the_other_is_taken_out_their_place_counts_for_their_turn(table, line, length, turns):
    d20s(table, A=15, B=10, C=5).do(f"condition by=A Blessed {length} B", "next", line)
    assert turns_with_it(table, "B") == turns


@pytest.mark.parametrize(("presses", "turns"), [(1, "C A"), (2, "A"), (3, "")])
def test_their_place_counts_whether_they_fall_before_their_turn_or_after_it(table, presses, turns):
    d20s(table, A=15, B=10, C=5).do("next", "condition by=B Frightened start A", *["next"] * min(presses, 2), "out B")
    table.press(presses // 3)
    assert turns_with_it(table, "A") == turns


@pytest.mark.parametrize(("length", "turns"), [("start", "A"), ("turn", "A Sniper"), ("2", "A Sniper B A Sniper")])
def test_one_that_goes_by_a_hidden_one_does_not_name_them_to_the_players(table, length, turns):
    d20s(table, "Sniper", A=15, Sniper=12, B=10).do(f"condition by=Sniper Marked {length} B")
    assert "Sniper" in table.view.rows[2].badges[0]
    assert (table.players_view.rows[1].badges, bears(table, "B", table.players)) == (["Marked"], ["Marked"])
    assert "Sniper" not in f"{table.players} {table.players_view}"
    assert turns_with_it(table, "B") == turns
    assert "Sniper" not in f"{table.players} {table.players_view}"


def test_nor_does_the_tables_last_command_name_them():
    watched = Watched(table_of("Aria", "Bo", who("Sniper", hidden=True), system="dnd5e"))
    for line in ("next", "condition by=Sniper Marked 2 Bo", "undo", "redo", "remove Sniper"):
        assert watched.tries(line)
        assert "Sniper" not in str(watched.seen), line


@pytest.mark.parametrize(("presses", "turns"), [(0, "A"), (1, "Sniper B A")])
def test_a_hidden_ones_own_lasts_until_their_next_prompt(table, presses, turns):
    d20s(table, "Sniper", A=15, Sniper=12, B=10).press(presses)
    table.do("condition Aiming start Sniper")
    assert turns_with_it(table, "Sniper") == turns


def test_a_hidden_one_can_bear_one_that_goes_by_someone_at_the_table(table):
    d20s(table, "Sniper", A=15, Sniper=12, B=10).do("condition by=B Marked turn Sniper")
    assert turns_with_it(table, "Sniper") == "A Sniper B"
    assert "marked" not in table.players_view.notice.lower()


@pytest.mark.parametrize(("line", "turns"), [("rescore 2 Sniper", "B C"), ("first C", "C")])
def test_what_ended_as_a_hidden_turn_started_comes_back_if_that_is_taken_back(table, line, turns):
    d20s(table, "Sniper", A=15, Sniper=10, B=10, C=10).do("condition Aiming start Sniper", "next", line)
    assert turns_with_it(table, "Sniper") == turns


def test_the_table_sees_nothing_end_when_a_hidden_ones_turn_is_passed(table):
    table.seat(fixed("A", 9), fixed("Sniper", 6, hidden=True), fixed("C", 2), **SR)
    table.do("next", "condition by=Sniper Slow turn C", "next")
    seen = table.session.public
    assert (table.acting, bears(table, "C"), bears(table, "C", table.players)) == (["Sniper"], ["Slow"], [])
    table.press()
    assert table.session.public is seen
