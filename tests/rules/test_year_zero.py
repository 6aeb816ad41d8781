"""The Year Zero games, as their page tells them."""

import pytest

from tests.rules.test_secrets import Watched
from tests.support.games import assert_odds, from_example, held
from tests.support.play import table_of, who

YZ = {"system": "year-zero"}


@pytest.fixture
def fight():
    table = from_example("year-zero")
    table.deal("2H", "4S", "9D", "6C")
    return table


def test_the_cards_are_drawn_once_for_the_fight(fight):
    assert [fight.order() for _ in range(3)] == ["Ann Stalker Bo Stalker"] * 3
    fight.do("new")
    assert (fight.awaiting_for, fight.hands["Ann"]) == ("Ann", [])


def test_with_reroll_they_are_drawn_in_each_round_and_a_trade_goes_with_them(table):
    table.seat("A", "B", reroll=True, **YZ).deal("2H", "6C")
    table.do("trade A B")
    assert (table.order(), table.awaiting_for) == ("B A", "A")
    table.deal("2H", "6C")
    assert table.order() == "A B"


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_trade_at_any_rounds_first_call_lasts(fight, rounds):
    fight.press(4 * rounds)
    fight.do('trade "Ann" "Bo"')
    assert [fight.order(), fight.order()] == ["Bo Stalker Ann Stalker"] * 2


def test_in_a_trade_each_gives_their_lowest_card(fight):
    fight.do("trade Stalker Bo")
    assert (sorted(fight.hands["Stalker"]), fight.order()) == (["6C", "9D"], "Ann Bo Stalker Stalker")


@pytest.mark.parametrize(
    ("before", "line", "why"),
    [
        (["next"], "trade Stalker Bo", "before the round's first turn ends"),
        (["new", "card 2H"], "trade Ann Bo", "Bo has yet to be dealt to"),
        (["add Cy", "card AH"], "trade Cy Bo", "came too late"),
        (["add hidden=yes Sniper"], "trade Ann Sniper", "reveal whoever is hidden first"),
    ],
)
def test_a_trade_that_is_refused(fight, before, line, why):
    fight.do(*before)
    assert why in fight.refuse(line)


def test_with_surprise_the_other_side_draw_two_and_keep_the_lower(fight):
    fight.do("new", "surprise Stalker")
    fight.deal("10H", "3H", "4S", "9D", "5C", "7C")
    assert [fight.order(), fight.order()] == ["Ann Stalker Bo Stalker"] * 2
    assert (held(fight)["Ann"], held(fight)["Bo"]) == (["3H"], ["5C"])


def test_whoever_has_several_cards_draws_one_more_and_drops_the_highest(fight):
    fight.do("new", 'surprise "Ann" "Bo"')
    fight.deal("5H", "9S", "AS", "7S", "8C")
    assert [fight.order(), fight.order()] == ["Stalker Ann Stalker Bo"] * 2


def test_a_card_that_was_dropped_does_not_come_back_by_a_trade(table):
    table.seat("A", who("X", side="foes"), **YZ).do("surprise X", "card 2H", "card 3H", "card 9H", "trade A X")
    assert (held(table), table.order()) == ({"A": ["9H"], "X": ["2H"]}, "X A")


def test_an_arrival_gets_no_rank_that_is_kept_and_only_the_turns_to_come(fight):
    fight.press(5)
    fight.do("add cards=2 Cy")
    fight.refuse("card 6H")
    fight.deal("3H", "7H")
    assert [fight.order(), fight.order()] == ["Stalker Bo Cy Stalker", "Ann Cy Stalker Bo Cy Stalker"]


def test_whoever_comes_back_in_has_their_old_cards(fight):
    fight.do("out Stalker")
    assert fight.order() == "Ann Bo"
    fight.do("in Stalker")
    assert fight.order() == "Ann Stalker Bo Stalker"


def test_if_their_card_was_dealt_again_meanwhile_the_two_act_together(fight):
    fight.do("out Bo", "add Cy", "card 6H", "in Bo")
    assert fight.order() == "Ann Stalker Cy+Bo Stalker"


def test_with_more_than_ten_owed_equal_cards_act_together_in_every_round(table):
    table.seat("A", "B", who("Queen", cards=9), **YZ).deal("AH", "AS", *(f"{rank}C" for rank in range(2, 11)))
    assert [table.order(), table.order()] == ["A+B" + " Queen" * 9] * 2


def test_a_player_may_not_trade():
    watched = Watched(table_of("Aria", "Bo", **YZ))
    assert watched.tries("card AH") and watched.tries("card 2H")
    assert watched.tries("trade Aria Bo", "Aria")[0] == "gm-only"


@pytest.mark.parametrize("reroll", [False, True])
def test_the_odds_go_by_the_number_of_cards(reroll):
    assert_odds(table_of("A", "B", who("Stalker", cards=2), reroll=reroll, **YZ), [1 / 4, 1 / 4, 1 / 2], [1, 1, 2])
