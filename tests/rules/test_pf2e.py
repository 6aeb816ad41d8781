"""Pathfinder, second edition, as its page tells it."""

import pytest

from tests.rules.test_secrets import Watched
from tests.support.games import assert_odds, from_example, give_scores, scores
from tests.support.play import table_of, who

PF = {"system": "pf2e"}


@pytest.fixture
def fight():
    table = give_scores(from_example("pf2e"), Ann=18, Bo=12, Cy=7)
    table.do("rescore 18 Orc")
    return table


def test_the_example(fight):
    assert fight.order() == "Orc Ann Bo Cy"
    fight.do("next", "hold then=next Ann", "next", "act Ann")
    assert (fight.acting, fight.view.lead, scores(fight)["Ann"]) == (["Ann", "Cy"], "Acting in this order", 7)
    fight.press()
    assert fight.order() == "Orc Bo Ann Cy"
    fight.do("drop Cy")
    assert [fight.order() for _ in range(3)] == ["Orc Bo Ann", "Cy Orc Bo Ann", "Cy Orc Bo Ann"]
    assert scores(fight) == {"Ann": 7, "Bo": 12, "Cy": 18, "Orc": 18}


def test_it_rolls_as_dnd_does(table):
    table.seat(who("A", modifier=7, advantage=True), who("B", advantage="disadvantage"), who("Trap", fixed=9), **PF)
    table.do("roll 2 11", "roll 9 20")
    assert (scores(table), table.order()) == ({"A": 18, "B": 9, "Trap": 9}, "A B Trap")


def test_in_a_tie_a_foe_goes_first_then_the_roster_unless_the_gm_says_otherwise(table):
    table.seat("A", who("B", modifier=9), who("X", side="foes"), who("Y", side="foes", modifier=5), **PF)
    assert give_scores(table, A=12, B=12, X=12, Y=12).order() == "X Y A B"
    table.do("first B")
    assert [table.order(), table.order()] == ["B X Y A"] * 2


def test_surprise_changes_nothing(table):
    table.seat("A", "B", **PF).do("surprise A", "roll 17", "roll 5")
    assert (scores(table)["A"], table.order()) == (17, "A B")


def test_if_their_old_place_comes_round_first_the_turn_is_lost_and_nothing_moves(fight):
    fight.do("next", "hold then=next Ann")
    assert [fight.order(), fight.order()] == ["Bo Cy", "Orc Ann Bo Cy"]
    assert "not holding" in fight.refuse("act Ann")


def test_whoever_comes_back_in_the_next_round_has_had_their_turn_in_it(fight):
    fight.do("next", "next", "hold then=next Bo", "next", "act Bo")
    assert [fight.order(), fight.order()] == ["Bo+Orc Ann Cy", "Bo Orc Ann Cy"]


def test_two_who_come_back_in_one_turn_stay_in_the_order_in_which_they_did(fight):
    fight.do("next", "hold then=next Ann", "hold then=next Bo", "act Ann", "act Bo", "next")
    assert fight.order() == "Orc Ann Bo Cy"
    fight.do("next", "hold then=next Ann", "hold then=next Bo", "act Bo", "act Ann", "next")
    assert fight.order() == "Orc Bo Ann Cy"


@pytest.mark.parametrize(
    ("lines", "order"),
    [
        ("hold Orc; act Orc", "Orc Ann Bo Cy"),
        ("hold then=next Orc; hold Ann; act Orc", "Ann Orc Bo Cy"),
        ("hold then=next Orc; next; next; hold Cy; act Orc", "Ann Bo Cy Orc"),
    ],
)
def test_with_nobody_called_they_come_before_whoever_is_next_or_last_or_stay(fight, lines, order):
    fight.do(*lines.split("; "))
    fight.order()
    assert fight.order() == order


def test_a_new_place_is_ahead_even_of_someone_who_was_put_first(fight):
    fight.do("first Ann", "drop Cy")
    assert [fight.order(), fight.order()] == ["Ann Orc Bo", "Cy Ann Orc Bo"]


def test_a_drop_ends_a_delay(fight):
    fight.do("next", "hold then=next Ann", "next", "drop Ann")
    assert "not holding" in fight.refuse("act Ann")
    assert [fight.order(), fight.order()] == ["Cy", "Orc Bo Ann Cy"]


def test_whoever_drops_in_their_own_turn_keeps_their_place(fight):
    fight.do("next", "drop Ann")
    assert [fight.order(), fight.order()] == ["Ann Bo Cy", "Orc Ann Bo Cy"]


def test_only_the_party_drop_and_only_in_a_turn(fight):
    assert "not of the party" in fight.refuse("drop Orc")
    fight.do("hold Orc")
    assert "only in someone's turn" in fight.refuse("drop Cy")
    fight.do("new")
    assert "only in someone's turn" in fight.refuse("drop Cy")


def test_an_adjustment_lasts_for_the_fight_or_until_they_move(fight):
    fight.do("adjust -6 Bo")
    assert [fight.order(), fight.order()] == ["Orc Ann Cy Bo"] * 2
    fight.do("drop Bo")
    assert scores(fight)["Bo"] == 18


def test_nobody_at_the_table_moves_to_a_hidden_ones_score(table):
    table.seat("A", "B", "C", who("Sniper", hidden=True, side="foes"), **PF)
    give_scores(table, Sniper=13, A=15, B=10, C=5).press()
    assert table.acting == ["Sniper"]
    table.do("drop C")
    assert scores(table)["C"] == 10
    table.order()
    assert table.order() == "A C Sniper B"


def test_a_hidden_one_comes_back_ahead_of_another_who_is_called(table):
    table.seat("A", *(who(name, hidden=True, side="foes") for name in "XY"), **PF)
    give_scores(table, X=20, Y=15, A=10).do("hold X", "act X")
    assert scores(table)["X"] == 15
    table.order()
    assert table.order() == "X Y A"


def test_a_player_delays_and_comes_back_but_does_not_drop_or_trade():
    watched = Watched(table_of("Aria", "Bo", **PF))
    assert (watched.tries("roll 17", "Aria"), watched.tries("roll 5", "Bo")) == (True, True)
    assert [watched.tries(line, "Bo")[0] for line in ("drop Bo", "drop", "trade Bo Aria")] == ["gm-only"] * 3
    assert (watched.tries("hold then=next", "Aria"), watched.tries("act", "Aria")) == (True, True)


def test_there_is_no_trade(fight):
    assert fight.refuse("trade Ann Bo") == "Pathfinder, second edition has no trades"


def test_the_odds_of_a_foe_who_wins_ties():
    # Of the 400 pairs of rolls, A's 9 more must beat the orc's: that fails in 1 + 2 + ... + 11 = 66.
    table = table_of(who("A", modifier=9), who("Orc", side="foes"), **PF)
    assert_odds(table, [334 / 400, 66 / 400], [1, 1])


def test_those_who_come_back_in_one_turn_are_called_in_the_order_that_they_keep(fight):
    fight.do("next", "hold then=next Ann", "hold then=next Bo")
    assert "delaying" in fight.view.rows[0].badges
    fight.do("act Ann", "act Bo")
    assert fight.acting == ["Ann", "Bo", "Cy"]
    fight.press()
    assert fight.order() == "Orc Ann Bo Cy"


@pytest.mark.parametrize(("score", "calls"), [(12, "Bo Cy Ann Dragon Bo"), (1, "Cy Bo Ann Dragon Cy")])
def test_whoever_a_hidden_foe_drops_acts_before_it_does_again(table, score, calls):
    table.seat("Ann", "Bo", "Cy", who("Dragon", hidden=True, side="foes"), **PF)
    table.do(f"score {score} Dragon", "score 18 Ann", "score 7 Bo", "score 20 Cy")
    while table.acting != ["Dragon"]:
        table.press()
    table.do("drop Ann")
    for name in calls.split():
        table.press()
        assert table.acting == [name]
