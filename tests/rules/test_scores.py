"""What every system with scores takes: the dice's sum, adjustments, the stun track, and an order rolled once."""

import pytest

from companion.rules.systems.registry import SYSTEMS
from tests.support.play import who

OLDER = ("sr", "sr2", "sr3", "sr-even")
SHADOWRUNS = [name for name in SYSTEMS if name.startswith("sr")]
BO = who("Bo", initiative="9+2d6")


def scores(table):
    return [one["score"] for one in table.combatants]


@pytest.mark.parametrize("system", OLDER)
@pytest.mark.parametrize(("wounds", "stun", "modifier"), [(0, 1, 1), (1, 2, 2), (3, 5, 4), (6, 6, 6)])
def test_the_two_tracks_add(table, system, wounds, stun, modifier):
    table.seat(BO, system=system).do(f"wound {wounds} Bo", "stun 9 Bo", f"stun -{9 - stun} Bo", "roll d6:4 d6:2")
    assert (scores(table), table.view.rows[0].badges[-1]) == ([15 - modifier], f"{stun} stun")
    table.do("new", "dice 6 Bo")
    assert scores(table) == [15 - modifier]


def test_stun_counts_at_once_only_where_a_wound_does(table):
    for system, order in (("sr3", "Bo"), ("sr2", "Bo Bo")):
        table.seat(BO, system=system).do("dice 2 Bo", "stun +1 Bo")
        assert table.order() == order


def test_the_sum_of_the_dice_is_checked(table):
    table.seat(BO, "Cy", system="sr")
    assert table.refuse("dice 13 Bo") == "Bo's sum can be 2 to 12, not 13"
    assert table.refuse("dice 1 Bo") == "Bo's sum can be 2 to 12, not 1"
    table.do("roll d6:1", "dice 12 Bo")
    assert table.view.notice == "12 stands for all of Bo's dice, also those given before"
    table.do("dice 6 Cy")
    assert scores(table) == [21, 6]
    assert "rolled already" in table.refuse("dice 5 Cy")
    table.do("rescore 11 Bo")
    assert scores(table) == [11, 6]


@pytest.mark.parametrize("system", SHADOWRUNS)
def test_a_total_that_could_not_be_rolled_gets_a_notice_but_counts(table, system):
    least, most = (9, 18) if system == "sr4" else (11, 21)
    table.seat(BO | {"reaction": 9}, "Cy", system=system)
    for total in (least, most):
        table.do(f"score {total} Bo")
        assert table.view.notice == ""
    table.do("score 52 Bo")
    assert (table.view.notice, scores(table)[0]) == (f"Bo can roll {least} to {most}, not 52, but it counts", 52)
    table.do("score 25 Cy")  # nothing is known of Cy's dice
    assert table.view.notice == ""
    table.do(f"rescore {least - 1} Bo")
    assert "but it counts" in table.view.notice


@pytest.mark.parametrize(
    ("system", "lines", "order"),
    [
        ("sr2", "adjust -10 A", "A B C B"),
        ("sr2", "adjust +4 C", "A C B A C B"),
        ("sr", "adjust −5 B", "A C B A"),
        ("sr-even", "adjust -9 C", "A B A B"),
        ("sr3", "adjust +6 C", "A C B A C B"),
        ("d6", "adjust +4 C", "A C B"),
        ("d6", "next; adjust -9 A", "B C"),
    ],
)
def test_an_adjustment_counts_at_once_and_for_the_round(table, system, lines, order):
    table.seat(*"ABC", system=system).do("score 18 A", "score 12 B", "score 9 C", *lines.split("; "))
    assert table.order() == order
    table.do("score 18 A", "score 12 B", "score 9 C")
    assert scores(table) == [18, 12, 9]


@pytest.mark.parametrize("system", ["dnd5e", "pf2e", "custom"])
def test_where_the_roll_lasts_so_does_an_adjustment_even_under_a_correction(table, system):
    table.seat(*"ABC", system=system).do("score 18 A", "score 12 B", "score 9 C", "next", "adjust +10 C")
    assert [table.order(), table.order()] == ["B C", "C A B"]
    table.do("rescore 3 C")
    assert (scores(table), table.order()) == ([18, 12, 13], "A C B")


@pytest.mark.parametrize("system", ["dnd5e", "pf2e", "custom"])
def test_a_total_that_no_d20_gives_gets_a_notice_but_counts(table, system):
    table.seat(who("Bo", modifier=3), "Cy", system=system).do("score 23 Bo")
    assert table.view.notice == ""
    table.do("score 24 Bo")
    assert (table.view.notice, scores(table)[0]) == ("Bo can roll 4 to 23, not 24, but it counts", 24)


@pytest.mark.parametrize("system", ["dragonbane", "year-zero"])
@pytest.mark.parametrize("line", ["adjust 1 A", "dice 3 A", "score 3 A"])
def test_the_ten_cards_make_no_scores(table, system, line):
    assert f"{SYSTEMS[system].title} has no scores" in table.seat("A", system=system).refuse(line)


def test_an_adjustment_opens_no_pass_that_is_over(table):
    table.seat("A", "B", system="sr3").do("score 35 A", "score 8 B", "next", "next", "next", "adjust +15 B")
    assert table.order() == "A B A"


def test_an_adjustment_before_the_roll_is_kept_and_so_is_one_under_a_correction(table):
    table.seat("A", "B", system="sr").do("adjust -5 A", "set reaction=1 B", "score 52 A", "score 9 B", "rescore 25 A")
    assert scores(table) == [20, 9]
    assert "by 999 at most" in table.refuse("adjust -999 A")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("stun 1 A", "Savage Worlds has no stun track"),
        ("adjust 1 A", "Savage Worlds has no scores to adjust"),
        ("dice 3 A", "Savage Worlds has no scores"),
    ],
)
def test_what_a_system_lacks_is_refused_by_name(table, line, why):
    assert table.seat("A", system="savage-worlds").refuse(line) == why


def test_d6_can_roll_once_for_the_fight(table):
    table.seat(who("A", modifier=1), "B", "C", system="d6", reroll=False).do("surprise C", "dice 2 A", "roll d6:5")
    assert (table.order(), table.awaiting_for) == ("B A", "C")
    table.do("roll d6:4")
    assert (table.order(), table.awaiting, table.round) == ("B C A", "next", 3)
    table.do("adjust +3 A", "out C", "add auto=yes modifier=-9 D")
    assert [table.order(), table.order()] == ["B A D", "A B D"]
    table.do("in C")
    assert table.order() == "A B C D"
    table.do("new")
    assert (table.awaiting_for, scores(table)) == ("A", [None] * 4)


def test_a_sides_one_roll_outlives_the_roller_and_a_change_of_options_rolls_again(table):
    table.seat(who("A", modifier=1), "B", who("X", side="foes"), system="d6", reroll=False, by_side=True)
    table.do("dice 4 B", "dice 3 X", "out A")
    assert [table.order(), table.order()] == ["B X", "B X"]
    table.do("rescore 1 B", "in A")
    assert scores(table) == [1, 1, 3]
    table.do("adjust +1 X", "system d6 reroll=yes")
    table.order()
    table.do("dice 1 A", "dice 1 X")
    assert scores(table) == [2, 2, 1]
