"""Bennies, jokers, the deck between fights, and Hold."""

import pytest

from tests.support.play import who

SW = {"system": "savage-worlds"}


def test_a_benny_buys_a_card_and_the_better_is_kept(table):
    table.seat(*"ABCD", **SW).deal("5C", "KH", "KS", "JOKER")
    assert table.order() == "D C B A"
    table.deal("5C", "KH", "KS", "JOKER")
    table.do("redraw A")
    assert (table.awaiting, table.awaiting_for) == ("deal", "A")
    table.do("card AD", "redraw A", "card 2D")
    assert (table.hands["A"], table.order()) == (["AD"], "D A C B")


@pytest.mark.parametrize(
    ("edges", "cards", "kept"),
    [
        (["quick"], "2C 7C + 3D", "7C"),
        (["level-headed"], "2C 7C + 8D", "8D"),
        (["hesitant"], "2C 7C + 3D", "3D"),
        ([], "7D + 7C + 7H", "7H"),
    ],
)
def test_no_edge_applies_again(table, edges, cards, kept):
    table.seat("B", who("A", edges=edges), **SW).deal("AS")
    table.do(*("redraw A" if card == "+" else f"card {card}" for card in cards.split()))
    assert (table.awaiting, table.hands["A"]) == ("next", [kept])


def test_a_benny_can_take_the_first_turn_or_else_the_next(table):
    table.seat(*"ABC", **SW).do("card KH", "card 9C", "card 2C", "redraw A", "card 3D", "redraw C", "card AS")
    assert table.order() == "C A B"
    table.do("card KH", "card 9C", "card 2C", "next", "redraw C", "card AS")
    assert table.order() == "B C"


def test_turncriers_deck_pays_a_benny_by_a_press_or_at_once_for_its_own(table):
    table.seat("A", who("Orc", auto=True), **SW).do("card 2C", "redraw A", "next", "redraw Orc")
    assert [len(row.cards) for row in table.view.rows] == [2, 2]
    assert (table.awaiting, table.round, len(table.order().split())) == ("next", 1, 2)


def test_a_benny_is_refused_before_their_card_and_after_their_turn_has_come(table):
    table.seat(who("A", edges=["level-headed"]), "B", **SW).deal("KH")
    assert table.refuse("redraw A") == "a Benny comes after the deal, and A has no card yet"
    table.do("card 2C", "card 5C", "next")
    for name in "AB":
        assert table.refuse(f"redraw {name}") == f"it is too late for a Benny: {name}'s turn has come"
    assert table.seat("A").refuse("redraw A") == "Unlucky 13 has no Bennies"


def test_a_bennys_card_stays_so_when_the_deal_is_corrected(table):
    table.seat(who("A", edges=["quick"]), "B", **SW).do("card 9C", "card 8C", "redraw A", "card 4D", "mend 9C 3C")
    assert table.awaiting_for == "A"
    table.do("card 6H", "mend 4D 7D")
    assert (table.hands["A"], table.order()) == (["7D"], "B A")


def test_a_joker_earns_bennies_and_the_reminder_stays_until_the_next_deal(table):
    table.seat("A", who("Orc", side="foes"), "B", **SW).deal("JOKER")
    assert table.view.notice == "A draws a joker: a Benny for every player"
    table.do("card 2C", "card 3C", "mend 2C JOKER")
    assert table.view.notice == "Orc draws a joker: a Benny for the GM and each enemy Wild Card"
    assert (
        table.view.note == "A Benny for every player, and for the GM and each enemy Wild Card. Shuffle after this round"
    )
    table.do("out A", "out Orc")
    assert table.view.note == "A joker was dealt. Shuffle after this round"
    table.order()
    for line in ("wound 1 B", "new", "new party"):
        table.do(line)
        assert table.players_view.reminder == "A joker was dealt: shuffle the deck"
    table.deal("4C")
    assert (table.view.reminder, table.view.note) == ("", "")


def test_a_hidden_ones_joker_is_for_the_gm_alone(table):
    table.seat("A", who("Sniper", hidden=True, side="foes"), **SW).do("card JOKER Sniper", "card 2C")
    assert ("GM" in table.view.note, table.players_view.note) == (True, "")
    table.order()
    assert (table.view.reminder, table.players_view.reminder) == ("", "")  # it came from no deck of the table's


@pytest.mark.parametrize("line", ["new", "new party", "load Us"])
def test_the_deck_carries_over_into_a_new_fight(table, line):
    table.seat("A", "B", jokers=0, **SW).do("save all Us")
    dealt = set()
    for _ in range(26):
        table.press()
        dealt |= {row.cards[0].face for row in table.view.rows}
        table.do(line, line)
    assert len(dealt) == 52


@pytest.mark.parametrize("label", ["Shaken", "stunned"])
def test_being_shaken_or_stunned_ends_a_hold(table, label):
    table.seat(*"ABC", **SW).do("card KH", "card 9C", "card 2C", "hold A", "condition Distracted turn A", "next")
    table.do(f"condition {label} 0 A")
    assert table.view.notice == f"A is {label.title()}, and is no longer on Hold"
    assert "not holding" in table.refuse("act A")
    assert (table.order(), table.awaiting_for) == ("B C", "A")


def test_ambushers_are_dealt_a_card_and_act_on_it_only_if_they_lose_their_hold_in_time(table):
    table.seat(*"ABCD", **SW).do("hold A", "card JOKER")
    assert (table.hands["A"], table.view.notice) == (["JOKER"], "A draws a joker: a Benny for every player")
    table.do("card KH", "hold C", "condition Shaken 0 C", "card 2C", "card 9C", "act A")
    assert (table.view.token, table.view.caption) == ("Hold", "+2 for A")
    assert table.order() == "A+B D C"
    assert "not acting" in table.refuse("hold A")


def test_an_ambusher_who_loses_their_hold_in_play_waits_for_the_next_round(table):
    table.seat(*"ABC", **SW).do("hold A", "card 2C", "card KH", "card 9C", "condition Shaken 0 A")
    assert (table.order(), table.awaiting_for) == ("B C", "A")


@pytest.mark.parametrize("label", ["Shaken", "Stunned"])
def test_the_shaken_and_the_stunned_cannot_go_on_hold(table, label):
    table.seat("A", "B", **SW).do(f"condition {label} 0 A")
    assert table.refuse("hold A") == f"A is {label}, and cannot go on Hold"
    table.deal("KH", "2C")
    assert table.refuse("hold A") == f"A is {label}, and cannot go on Hold"


def test_a_jokers_bonus_does_not_stand_over_someone_who_uses_a_hold(table):
    table.seat("A", "B", **SW).do("card KH", "card 2C", "hold A", "next", "next")
    assert table.view.then == "Round 1 is over. No turn is left"
    table.do("card JOKER", "act A")
    assert (table.view.face, table.view.caption) == (None, "+2 for B")


def test_the_shaken_and_the_stunned_are_reminded_as_their_turn_starts(table):
    table.seat("A", "B", **SW).do("condition shaken 0 B", "condition Stunned 0 B", "card KH", "card 9C")
    table.do("condition Shaken 0 A")
    assert table.view.reminder == ""
    table.press()
    assert table.view.reminder == "B is Shaken: roll Spirit. B is Stunned: roll Vigor"
    table.do("clear shaken B")
    assert table.view.reminder == "B is Stunned: roll Vigor"


def test_a_hidden_ones_first_turn_costs_the_players_no_benny(table):
    table.seat("A", "B", who("Sniper", hidden=True), **SW).do("card AS Sniper", "card KH", "card 5C", "next")
    table.do("redraw A", "card 2D", "redraw B", "card AD")
    assert (table.players["acting"], table.order()) == ([{"name": "B", "moves": 1}], "B A")


def test_a_round_in_which_nobody_gets_a_card(table):
    table.seat(*"ABC", **SW).do("hold A", "hold B", "surprise C", "next", "next")
    assert table.refuse("redraw A") == "A is on Hold, and is dealt nothing this round"
    table.do("surprise C", "act A")
    assert (table.acting, table.view.then) == (["A"], "B can still use a held action, or keep it")


def test_a_benny_does_not_reopen_surprise(table):
    table.seat(*"ABC", **SW).do("card KH", "card 9C", "card 2C", "next", "redraw C")
    assert "too late" in table.refuse("surprise C")


def test_its_own_conditions_need_no_length(table):
    table.seat("A", "turns B", **SW).do("condition distracted A", "condition Shaken A", "condition Bound 2 turns A")
    table.do("condition Bound 2 turns B")
    assert [row.badges for row in table.view.rows] == [["distracted 1 turn", "Shaken", "Bound 2 turns"], ["Bound 2"]]


def test_a_call_that_is_made_again_reminds_only_if_another_has_come_between(table):
    table.seat("A", "B", **SW).do("card KH", "card 9C", "condition Shaken A", "redraw B", "card 2C")
    assert table.view.reminder == ""
    table.do("redraw B", "card AS", "next")
    assert table.view.reminder == "A is Shaken: roll Spirit"
