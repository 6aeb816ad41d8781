"""D&D, fifth edition, as its page tells it."""

import pytest

from companion.views import players
from tests.rules.test_secrets import Watched
from tests.support.games import assert_odds, from_example, give_scores, held, scores
from tests.support.play import table_of, who
from tests.support.refused import refused

DND = {"system": "dnd5e"}
DRAGON = who("Dragon", side="foes", legendary=3)


@pytest.fixture
def lair():
    table = from_example("dnd5e")
    table.do("roll 6 17 Ann", "roll 15 Bo", "rescore 16 Dragon")
    return table


@pytest.fixture
def abc(table):
    return give_scores(table.seat(*"ABC", **DND), A=15, B=10, C=5)


def test_the_example_has_the_same_order_in_every_round(lair):
    assert scores(lair) == {"Ann": 20, "Bo": 16, "Dragon": 16, "Lair": 20}
    assert (held(lair)["Ann"], held(lair)["Lair"]) == (["d20:17", "d20:6"], [])
    assert [lair.order() for _ in range(3)] == ["Ann Lair Bo Dragon"] * 3
    assert (lair.round, lair.acting, lair.awaiting) == (4, ["Ann"], "next")


def test_turncrier_rolls_for_its_own_once_the_last_player_has():
    table = from_example("dnd5e")
    table.do("roll 6 17")
    assert (table.awaiting_for, table.hands["Dragon"]) == ("Bo", [])
    table.do("roll d20:15")
    assert (len(held(table)["Dragon"]), len(table.acting)) == (1, 1)


@pytest.mark.parametrize(
    ("advantage", "line", "score"),
    [
        (False, "roll 17", 20),
        (False, "roll d20:20", 23),
        (True, "roll 6 17", 20),
        (True, "roll 17 6", 20),
        ("disadvantage", "roll 6 17", 9),
        ("disadvantage", "roll 17 6", 9),
        (True, "dice 17", 20),
        ("disadvantage", "dice 17", 20),
        (True, "score 20", 20),
    ],
)
def test_a_roll_is_given_as_its_dice_or_the_one_that_counts_or_the_total(table, advantage, line, score):
    table.seat(who("Ann", modifier=3, advantage=advantage), **DND).do(f"{line} Ann")
    assert scores(table) == {"Ann": score}


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("roll 21", "not a d20 roll"),
        ("roll 0", "not a d20 roll"),
        ("roll 4 5", "that is 2 dice, and A is owed 1"),
        ("roll d12:7", "is not played with a d12"),
        ("roll d6:4", "is not played with a d6"),
        ("card 7H", "card"),
        ("dice 21 A", "can be 1 to 20, not 21"),
        ("roll 7 Lair", "Lair is not owed"),
    ],
)
def test_what_is_no_d20_of_theirs_is_refused(table, line, why):
    assert why in table.seat("A", who("Lair", fixed=20), **DND).refuse(line)


@pytest.mark.parametrize("system", ["dnd5e", "pf2e"])
@pytest.mark.parametrize(
    ("written", "bonus"),
    [("+3", 3), ("1d20+3", 3), ("D20 + 3", 3), (3, 3), ("−1", -1), ("1d20-1", -1), ("1d20", 0), ("+3 (13)", 3)],
)
def test_a_printed_initiative_is_the_modifier(table, system, written, bonus):
    table.seat(who("A", initiative=written), system=system).do("roll 10")
    assert scores(table) == {"A": 10 + bonus}
    table.do("new", "set modifier=7 A", "roll 10")
    assert scores(table) == {"A": 17}


@pytest.mark.parametrize(
    ("keys", "why"),
    [
        *(({"initiative": bad}, "such as +3 or 1d20+3") for bad in ("9+2d6", "2d20+3", "1d20+", "fast", "1d20+3+1")),
        ({"initiative": "+100"}, "-99 to 99"),
        ({"initiative": "3.5"}, "whole number"),
        ({"initiative": "+3", "modifier": 2}, "give only one of them"),
        ({"advantage": "maybe"}, "disadvantage"),
        ({"fixed": "soon"}, "whole number"),
    ],
)
def test_a_bad_key_is_refused(keys, why):
    with refused() as told:
        table_of(who("A", **keys), **DND)
    assert why in told.text


def test_a_tie_goes_to_the_modifier_then_the_party_then_the_roster_and_a_fixed_count_comes_last(table):
    foes = who("Lair", fixed=12, modifier=9), who("Orc", side="foes"), who("Elf", side="foes", modifier=1)
    give_scores(table.seat(*foes, "B", "A", **DND), Orc=12, Elf=12, B=12, A=12)
    assert table.order() == "Elf B A Orc Lair"
    table.do("place 1 A", "add New", "score 12 New", "place 1 New")
    assert [table.order(), table.order()] == ["Elf B A New Orc Lair"] * 2
    table.do("first Lair")
    assert [table.order(), table.order()] == ["Lair Elf B A New Orc"] * 2


def test_a_fixed_count_of_nought_is_one(table):
    table.seat(who("Trap", fixed=0), "A", **DND).do("roll 1")
    assert (scores(table), table.order()) == ({"Trap": 0, "A": 1}, "A Trap")


@pytest.mark.parametrize(
    ("advantage", "dice", "score"), [(False, "17 6", 6), (True, "17", 17), ("disadvantage", "17 6", 6)]
)
def test_in_2024_surprise_is_disadvantage_which_cancels_advantage(table, advantage, dice, score):
    table.seat(who("Bo", advantage=advantage), "A", **DND).do("surprise Bo", f"roll {dice} Bo", "roll 1 A")
    assert [(scores(table)["Bo"], table.order()) for _ in range(2)] == [(score, "Bo A")] * 2


def test_surprise_after_their_roll_asks_for_the_second_die(table):
    table.seat("A", "B", **DND).do("roll 17", "surprise A")
    table.do("roll 4 A", "roll 9 B")
    assert scores(table) == {"A": 4, "B": 9}


def test_in_2014_the_surprised_roll_keep_their_place_and_miss_their_first_turn(table):
    table.seat(*"ABC", edition=2014, **DND).do("surprise B", "roll 15", "roll 10", "roll 5")
    assert [table.order(), table.order()] == ["A C", "A B C"]


def test_a_readied_action_is_used_in_anothers_turn_and_their_place_stays(abc):
    abc.do("hold A", "next", "next", "act A")
    assert abc.acting == ["A", "C"]
    abc.press()
    assert abc.order() == "A B C"


def test_it_outlasts_the_round_and_lapses_as_their_next_turn_starts(abc):
    abc.do("next", "hold then=next B", "next")
    assert (abc.round, abc.acting, abc.view.rows[1].badges) == (2, ["A"], ["readied"])
    abc.press()
    assert (abc.acting, abc.view.rows[1].badges) == (["B"], [])
    assert "not holding" in abc.refuse("act B")


def test_ready_ends_their_turn_and_its_use_is_no_turn(abc):
    abc.do("condition Dazed 2turns B", "next", "hold then=next B")
    assert abc.view.rows[1].badges == ["readied", "Dazed 1 turn"]
    abc.do("act B", "next")
    assert abc.view.rows[1].badges == ["Dazed 1 turn"]


def test_nor_is_its_use_a_turn_before_anyone_else_is_called(abc):
    abc.do("condition Dazed 2turns B", "next", "hold B", "act B", "next")
    assert abc.view.rows[1].badges == ["Dazed 1 turn"]


def test_a_trade_at_the_first_call_lasts_for_the_fight(lair):
    lair.do('trade "Ann" "Bo"')
    assert [lair.order(), lair.order()] == ["Bo Lair Ann Dragon"] * 2
    assert "before the fight's first turn ends" in lair.refuse("trade Ann Bo")


@pytest.mark.parametrize(
    ("before", "line", "why"),
    [
        (["next"], "trade Ann Bo", "before the fight's first turn ends"),
        (["hold Ann"], "trade Ann Bo", "before the fight's first turn ends"),
        ([], "trade Ann Lair", "Lair acts at a fixed count"),
        ([], "trade Lair Ann", "Lair acts at a fixed count"),
        ([], "trade Ann Ann", "that takes two"),
        (["add Cy"], "trade Ann Cy", "trade comes before"),
        (["new", "roll 6 17"], "trade Ann Bo", "Bo has yet to roll"),
    ],
)
def test_a_trade_that_is_refused(lair, before, line, why):
    lair.do(*before)
    assert why in lair.refuse(line)


def test_a_trade_exchanges_the_scores_alone(table):
    table.seat(who("A", modifier=5), "B", who("C", modifier=2), **DND)
    give_scores(table, A=18, B=9, C=9).do("adjust +1 A", "trade A B")
    assert (scores(table), table.order()) == ({"A": 9, "B": 19, "C": 9}, "B A C")


@pytest.mark.parametrize(("score", "other", "order"), [(2, "A", "New B C A"), (19, "B", "B A New C")])
def test_an_arrival_who_trades_has_a_turn(abc, score, other, order):
    abc.do("add modifier=1 New", f"score {score} New", f"trade New {other}")
    assert abc.order() == order


def test_an_arrival_acts_in_this_round_only_if_their_place_is_still_to_come(abc):
    abc.do("next", "add Early", "roll 12", "add Late", "roll 7")
    assert [abc.order(), abc.order()] == ["B Late C", "A Early B Late C"]


def test_an_arrival_who_ties_with_someone_put_first_has_a_turn_after_them(table):
    give_scores(table.seat("A", "B", **DND), A=10, B=10).do("first B", "add modifier=1 New", "roll 9")
    assert [table.order(), table.order()] == ["B New A"] * 2


def test_an_adjustment_counts_at_once_and_for_the_fight(abc):
    abc.do("adjust -6 B")
    assert [abc.order(), abc.order()] == ["A C B"] * 2


def test_whoever_comes_back_in_has_their_old_score(abc):
    abc.do("out B")
    assert abc.order() == "A C"
    abc.do("in B")
    assert (scores(abc)["B"], abc.order()) == (10, "A B C")


@pytest.mark.parametrize("line", ["new", "system pf2e", "system dnd5e edition=2014"])
def test_a_new_fight_or_a_change_of_system_or_edition_rolls_again(abc, line):
    abc.do(line, *["next"] * 3 * (line != "new"))
    assert (abc.awaiting_for, set(scores(abc).values())) == ("A", {None})


def test_legendary_actions_are_counted_and_come_back_as_the_dragons_turn_starts(table):
    give_scores(table.seat("A", DRAGON, "B", **DND), A=15, Dragon=10, B=5)
    assert table.view.reminder == "Dragon has 3 legendary actions left"
    table.do("legendary 2 Dragon")
    assert table.view.reminder == "Dragon has 1 legendary action left"
    assert "only 1 legendary action left" in table.refuse("legendary 2 Dragon")
    table.press()
    assert (table.acting, table.view.reminder) == (["Dragon"], "")
    table.press()
    assert table.view.reminder == "Dragon has 3 legendary actions left"
    table.do("legendary 3 Dragon", "next")
    assert (table.round, table.view.reminder) == (2, "")
    assert table.refuse("legendary 1 Dragon") == "Dragon has no legendary actions left"
    assert table.refuse("legendary 1 A") == "A has no counter called legendary"


def test_only_the_gm_is_reminded_of_them():
    watched = Watched(table_of("Aria", "Bo", DRAGON, **DND))
    assert all(watched.tries(line) for line in ("score 15 Aria", "score 5 Bo", "score 10 Dragon"))
    assert "3 legendary actions" in watched.for_the_gm.checks[0].text
    assert "legendary 3" in [action.command for action in watched.for_the_gm.rows[2].actions]
    assert "legendary" not in str(watched.seen).lower()


def test_a_player_rolls_and_readies_but_neither_trades_nor_uses_a_legendary_action():
    watched = Watched(table_of(who("Aria", legendary=1), "Bo", **DND))
    assert (watched.tries("roll 5", "Bo"), watched.tries("roll 17", "Aria")) == (True, True)
    assert watched.tries("legendary 1 Aria", "Aria")[0] == "gm-only"
    assert watched.tries("trade Aria Bo", "Aria")[0] == "gm-only"
    assert watched.tries("hold", "Aria") is True


@pytest.mark.parametrize(
    ("keys", "share"),
    [
        ({}, 10 / 20),  # 11 to 20
        ({"modifier": 5}, 15 / 20),
        ({"advantage": True}, 1 - (10 / 20) ** 2),
        ({"advantage": "disadvantage"}, (10 / 20) ** 2),
    ],
)
def test_the_odds_against_a_fixed_count(keys, share):
    assert_odds(table_of(who("A", **keys), who("Lair", fixed=11), **DND), [share, 1 - share], [1, 1])


def test_a_readied_action_cannot_be_readied_again(abc):
    abc.do("hold then=next A", "act A")
    assert abc.refuse("hold A") == "A's turn is over, so there is no action to hold"


def test_the_die_that_counts_is_in_the_hand_and_can_be_mended(table):
    table.seat(who("A", advantage=True, modifier=1), "B", **DND).do("dice 17 A", "mend 17 7 A")
    assert (table.hands["A"], table.combatants[0]["score"], table.awaiting_for) == (["d20:7"], 8, "B")


@pytest.mark.parametrize(("roll", "owed"), [("dice 17 A", "B"), ("score 17 A", "B"), ("dice 17 B", "A")])
def test_surprise_after_a_roll_asks_for_a_second_die_or_says_that_it_stands(table, roll, owed):
    table.seat(who("A", advantage=True), "B", **DND).do(roll, f"surprise {roll[-1]}")
    assert (table.awaiting_for, "that stands" in table.view.notice) == (owed, owed == "B")
    assert (table.combatants[1]["score"], table.hands["B"]) == (None, ["d20:17"] if owed == "A" else [])


def test_a_fixed_count_takes_the_place_of_a_total_from_the_next_round(table):
    table.seat("A", "B", **DND).do("score 16 A", "score 9 B", "set fixed=1 A")
    assert [table.order(), table.order()] == ["A B", "B A"]


@pytest.mark.parametrize(("total", "is_told"), [(29, False), (52, True)])
def test_a_total_is_doubted_even_with_no_modifier_if_no_bonus_could_give_it(table, total, is_told):
    table.seat("A", "B", **DND).do(f"score {total} A")
    assert ("can roll 1 to 20" in table.view.notice) == is_told


def test_a_dragon_that_cannot_act_has_no_legendary_action(table):
    table.seat("A", DRAGON, "B", **DND, edition=2014).do("surprise Dragon")
    give_scores(table, A=15, Dragon=10, B=5)
    assert (table.view.reminder, "is surprised" in table.refuse("legendary 1 Dragon")) == ("", True)
    table.press()
    assert table.view.reminder == "Dragon has 3 legendary actions left"
    table.do("condition stunned 0 Dragon")
    assert (table.view.reminder, "is stunned" in table.refuse("legendary 1 Dragon")) == ("", True)


def test_whoever_opens_the_next_round_is_told_that_they_are_next_and_that_their_ready_ends(abc):
    abc.do("hold then=next A", "next")
    assert (abc.players_view.following, abc.view.then) == (["A"], "A can still use a held action")
    assert (abc.view.next_hint, abc.view.rows[0].badges) == ("ends the round, and the hold of A", ["readied"])
    abc.press()
    assert abc.view.notice.startswith("Round 1 ends. A")


def test_a_player_who_has_given_one_of_two_dice_is_asked_only_for_the_other(table):
    table.seat(who("A", advantage=True), "B", **DND).do("roll 15")
    asked = players.dice_sum(table.fight, 1)
    table.do(f"{asked.command}4 A")
    assert (asked.named, scores(table)["A"]) == ("1d20", 15)
