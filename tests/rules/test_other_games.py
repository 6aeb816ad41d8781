import pytest

from tests.support.play import who

SW = {"system": "savage-worlds"}


def test_savage_worlds_counts_down_from_the_ace_by_suit(table):
    table.seat(*"ABCDEF", **SW).deal("2S", "KC", "AC", "KH", "JOKER", "JOKER")
    assert (table.view.face, table.view.caption) == ("JOKER", "+2 to rolls and damage")
    assert table.order() == "E+F C D B A"


@pytest.mark.parametrize(
    ("edges", "cards", "kept"),
    [
        (["level-headed"], "3C 9C", "9C"),
        (["improved-level-headed"], "3C JC 9C", "JC"),
        (["quick"], "5C 2C 6C", "6C"),
        (["level-headed", "quick"], "5C 2C 4C 7C", "7C"),
        (["hesitant"], "3C 9C", "3C"),
        (["hesitant"], "3C JOKER", "JOKER"),
    ],
)
def test_savage_worlds_edges(table, edges, cards, kept):
    table.seat(who("A", edges=edges), "B", **SW).deal(*cards.split())
    assert (table.hands["A"], table.awaiting_for) == ([kept], "B")


def test_the_savage_worlds_deck_carries_over_until_a_joker(table):
    table.seat("A", "B", jokers=0, **SW)
    dealt = []
    for _ in range(26):
        table.press()
        dealt += [entry.hand[0] for entry in table.session.fight.round.entries.values()]
        table.order()
    assert len(set(dealt)) == 52
    table.seat("A", "B", **SW).deal("KH", "2C")
    table.order()
    table.deal("KH", "JOKER")  # the GM may have shuffled
    table.order()
    assert table.session.fight.round.drawn.earlier == {}


def test_someone_on_hold_in_savage_worlds_stays_so_and_gets_no_card(table):
    table.seat("A", "B", **SW).deal("KH", "2C")
    table.do("hold A", "next", "next")
    assert (table.round, table.awaiting_for) == (2, "B")
    table.do("card 5D", "act A")
    assert table.order() == "A+B"
    assert table.awaiting_for == "A"


def test_troika_draws_each_token_at_most_once_and_takes_no_cards(table):
    table.seat(who("A", tokens=3), who("B", tokens=1), system="troika")
    assert (table.awaiting, table.view.note) == ("next", "In the bag: 4 tokens and the end of the round")
    assert "no cards or dice" in table.refuse("card KH")
    rounds = [table.order() for _ in range(60)]
    assert {(order.count("A"), order.count("B")) for order in rounds} == {(a, b) for a in range(4) for b in range(2)}
    table.do("out A")
    assert {table.order() for _ in range(20)} == {"", "B"}


def test_any_enemy_may_use_an_enemy_token(table):
    table.seat("A", who("X", side="foes"), who("Y", side="foes"), system="troika", by_side=True)
    assert set(" ".join(table.order() for _ in range(10)).split()) == {"A", "X+Y"}


def test_d6_adds_the_modifier_and_ties_act_together(table):
    table.seat(who("A", modifier=2), "B", "C", system="d6").deal(2, 6, 12)
    assert table.order() == "C A+B"


def test_d6_by_side_rolls_once_and_the_roll_outlives_the_roller(table):
    table.seat(who("A", modifier=1), who("B", modifier=9), who("X", side="foes"), system="d6", by_side=True).deal(4)
    assert table.awaiting_for == "X"
    table.deal(8)
    table.do("out A", "add C")
    assert table.order() == "X B+C"


def test_the_system_changes_between_rounds_and_the_party_stays(table):
    table.seat("A", "B").deal("KH", "2C")
    table.do("system sr step=8")
    assert table.system == "u13"
    table.flip("5D")
    assert (table.system, table.round, table.session.fight.round.options["step"], list(table.hands)) == (
        "sr",
        2,
        8,
        ["A", "B"],
    )


def test_in_troika_each_standing_member_of_a_group_has_their_tokens(table):
    table.seat(who("Goblins", count=8, tokens=2, side="foes"), system="troika")
    assert table.view.rows[0].detail == "16 of 16 in the bag"
    table.do("out Goblins")
    assert table.view.note == "In the bag: 14 tokens and the end of the round"


def test_in_troika_any_enemy_may_use_an_enemys_token_and_a_delay_puts_it_back(table):
    table.seat(who("Orc", tokens=50, side="foes"), who("Imp", tokens=0, side="foes"), system="troika").press()
    assert (table.acting, table.view.rows[0].detail) == (["Orc", "Imp"], "49 of 50 in the bag")
    table.do("hold Imp")
    assert (table.acting, table.view.rows[0].detail) == ([], "50 of 50 in the bag")
    assert "not holding" in table.refuse("act Imp")
