"""Dragonbane, as its page tells it."""

import pytest

from tests.rules.test_secrets import Watched
from tests.support.games import assert_odds, from_example, held
from tests.support.play import table_of, who

DB = {"system": "dragonbane"}


@pytest.fixture
def fight():
    table = from_example("dragonbane")
    table.deal("2H", "4S", "9D", "6C")
    return table


def ranks(table):
    return {name: sorted(card[:-1] for card in hand) for name, hand in held(table).items()}


def test_each_is_dealt_their_cards_in_a_row_and_the_lowest_acts_first(fight):
    assert ranks(fight) == {"Ann": ["2"], "Griffon": ["4", "9"], "Bo": ["6"]}
    assert fight.order() == "Ann Griffon Bo Griffon"


def test_they_are_drawn_afresh_in_each_round(fight):
    fight.order()
    assert (fight.awaiting_for, fight.hands["Ann"]) == ("Ann", [])
    fight.deal("10H", "2H", "4S", "AC")
    assert fight.order() == "Bo Griffon Griffon Ann"


@pytest.mark.parametrize("system", ["dragonbane", "year-zero"])
@pytest.mark.parametrize(
    ("line", "why"),
    [
        *((f"card {card}", "not among the ten cards") for card in ("JH", "QS", "KD", "JOKER")),
        ("card 2H", "2"),
        ("card 2S", "2"),
        ("roll 7", "roll"),
        ("score 7 B", "no scores"),
    ],
)
def test_no_rank_comes_twice_and_nothing_else_serves(table, system, line, why):
    table.seat("A", "B", system=system).deal("2H")
    assert why in table.refuse(line)


def test_a_group_shares_its_cards(table):
    table.seat(who("Goblins", count=5), "A", **DB).deal("3H", "5H")
    assert table.order() == "Goblins A"


@pytest.mark.parametrize(("cards", "sets"), [(5, 1), (10, 2)])
@pytest.mark.parametrize("seed", range(3))
def test_turncrier_deals_each_rank_once_from_each_set(table, cards, sets, seed):
    table.seat(who("A", cards=cards), who("B", cards=cards), seed=seed, **DB).press()
    assert sorted(ranks(table)["A"] + ranks(table)["B"]) == sorted(["A", *map(str, range(2, 11))] * sets)


def test_with_more_than_ten_owed_there_are_more_sets_and_equal_cards_act_together(table):
    table.seat("A", "B", who("Hydra", cards=9), **DB).deal("AH", "AS")
    assert table.view.note == "Deal from 2 sets of ace to ten"
    table.refuse("card AD")
    table.deal(*(f"{rank}C" for rank in range(2, 11)))
    assert table.order() == "A+B" + " Hydra" * 9


@pytest.mark.parametrize("line", ["trade Ann Bo", 'trade "Bo" "Ann"'])
def test_whoever_waits_trades_with_one_who_then_acts(fight, line):
    fight.do(line)
    assert (ranks(fight)["Ann"], fight.view.rows[0].badges) == (["6"], ["waited"])
    assert fight.order() == "Bo Griffon Ann Griffon"
    fight.deal("2H", "4S", "9D", "6C")
    fight.do("trade Ann Griffon", "trade Griffon Bo")


@pytest.mark.parametrize(
    ("before", "line", "why"),
    [
        ([], "trade Griffon Bo", "only someone whose turn it is can wait"),
        (["next"], "trade Griffon Ann", "Ann has acted already"),
        (["next", "next"], "trade Bo Griffon", "Griffon has acted already"),
        (["trade Ann Bo"], "trade Bo Ann", "Ann has waited already"),
        ([], "trade Ann Ann", "that takes two"),
        (["add hidden=yes Sniper"], "trade Ann Sniper", "reveal whoever is hidden first"),
    ],
)
def test_a_trade_that_is_refused(fight, before, line, why):
    fight.do(*before)
    assert why in fight.refuse(line)


def test_each_gives_the_lowest_card_that_they_have_yet_to_act_on(fight, table):
    fight.do("trade Ann Griffon")
    assert fight.order() == "Griffon Ann Bo Griffon"
    table.seat(who("Griffon", cards=2), "Bo", **DB).deal("2H", "4S", "9D")
    table.do("next", "trade Griffon Bo")
    assert (ranks(table), table.order()) == ({"Griffon": ["2", "9"], "Bo": ["4"]}, "Bo Griffon")


def test_whoever_has_waited_may_wait_again(table):
    table.seat(*"ABC", **DB).deal("AH", "2H", "3H")
    table.do("trade A B", "next", "trade A C")
    assert table.order() == "C A"


def test_two_hidden_ones_can_trade(table):
    table.seat("A", who("X", hidden=True), who("Y", hidden=True), **DB).do("card AH X", "card 9H Y", "card 5H")
    table.do("trade X Y")
    assert table.order() == "Y A X"


def test_with_surprise_the_other_side_choose_first_in_that_round_alone(table):
    table.seat(who("Orc", side="foes"), "A", "B", **DB).do("surprise Orc")
    assert (table.awaiting_for, table.view.reminder) == ("A", "With surprise, A may choose any card")
    table.deal("AH", "10H", "5H")
    assert (table.order(), table.awaiting_for) == ("A Orc B", "Orc")


def test_turncrier_chooses_the_lowest_and_says_which_to_leave_out(table):
    table.seat("A", who("Griffon", side="foes", cards=2, auto=True), **DB).do("surprise A")
    assert table.view.note == "Chosen, so leave out of the deal: 1, 2"
    table.refuse("card 2H")
    table.deal("3H")
    assert table.order() == "Griffon Griffon A"


def test_an_arrival_acts_only_on_cards_that_are_still_to_come(fight):
    fight.do("next", "add cards=2 Troll", "card 3H", "card 7H")
    assert fight.order() == "Griffon Bo Troll Griffon"


def test_the_cards_of_whoever_is_out_can_be_dealt_again(fight):
    fight.do("add Cy")
    fight.refuse("card 6H")
    fight.do("out Bo", "card 6C")
    assert fight.order() == "Ann Griffon Cy Griffon"


def test_a_player_may_trade_only_for_themselves_and_in_their_own_turn():
    watched = Watched(table_of("Aria", "Bo", "Cy", **DB))
    assert all(watched.tries(f"card {card}") for card in ("AH", "2H", "3H"))
    for line in ("trade Bo Aria", "trade Aria Bo", "trade Bo Cy", "trade Aria Cy"):
        assert watched.tries(line, "Bo")[0] == "not-yours"
    assert watched.tries("trade Bo Cy", "Aria")[0] == "not-yours"
    assert [watched.tries(line, "Aria")[0] for line in ("drop Aria", "legendary 1 Aria")] == ["gm-only"] * 2
    assert watched.tries("trade Aria Cy", "Aria") is True
    assert watched.for_the_gm.called == ["Cy"]


def test_the_odds_go_by_the_number_of_cards():
    assert_odds(table_of("A", who("Griffon", cards=3), **DB), [1 / 4, 3 / 4], [1, 3])


def test_a_rank_alone_names_a_card_only_where_the_deck_has_one_of_each(table):
    table.seat("A", "B", system="dragonbane").do("card 7", "card a B")
    assert (table.acting, table.hands["A"]) == (["B"], ["7S"])
    assert "a suit" in table.seat("A", "B").refuse("card 7")
