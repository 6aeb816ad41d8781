"""A hidden one's turn is a prompt for the GM, and the table plays on."""

import random

import pytest

from companion.analysis.odds import simulate
from companion.rules.lineup import roster
from companion.rules.systems.registry import SYSTEMS
from tests.support.play import Play, table_of, who
from tests.support.variants import TEN_CARDS, VARIANTS

SNIPER = who("Sniper", hidden=True, side="foes")
SW = {"system": "savage-worlds"}


def at_the_table(table):
    return [actor["name"] for actor in table.players["acting"]]


def by_the_button(table, line="next"):
    assert table.session.enter(line, "button"), table.error


@pytest.fixture
def ambush(table):
    """A, then the hidden Sniper, then B and C."""
    table.seat("A", "B", "C", SNIPER, system="sr2").do("score 7 Sniper", "score 9 A", "score 5 B", "score 3 C")
    return table


def test_the_table_moves_on_at_once_and_the_gm_passes_the_turn_in_private(ambush):
    ambush.press()
    assert (ambush.acting, ambush.up_next, ambush.phase, at_the_table(ambush)) == (["Sniper"], ["B"], 7, ["B"])
    assert (ambush.view.private, ambush.view.then) == (True, "The table is shown B acting")
    seen, revision = ambush.players_view, ambush.session.players_revision
    ambush.press()
    assert (ambush.acting, ambush.players_view, ambush.session.players_revision) == (["B"], seen, revision)
    assert ambush.session.last_command == "The turn of Sniper ends."


def test_the_prompt_outlasts_the_tables_turns_and_its_rounds(ambush):
    for _ in range(3):
        by_the_button(ambush)
    ambush.do("score 4 A")
    assert (ambush.acting, ambush.round, ambush.awaiting_for) == (["Sniper"], 2, "B")
    assert ambush.view.then == "A turn from round 1. The table has gone on to round 2"
    ambush.press()
    assert (ambush.acting, ambush.awaiting_for) == ([], "B")


def test_a_gm_who_was_not_looking_has_few_prompts_to_pass(table):
    table.seat("A", SNIPER, system="d6")
    while table.players["round"] < 9:
        by_the_button(table)
    assert [prompt.acting for prompt in table.fight.prompts] == [{2: 7}, {2: 1}]


def test_for_the_gm_a_round_ends_after_its_last_hidden_turn(table):
    table.seat("A", SNIPER, system="sr2").do("score 2 Sniper", "score 9 A", "next")
    assert (table.acting, table.round, table.awaiting) == (["Sniper"], 1, "next")
    assert (table.players["round"], table.players["awaiting_for"]) == (2, "A")
    table.press()
    assert (table.round, table.awaiting_for) == (2, "A")


def test_in_a_tie_one_press_ends_both_turns_unless_the_gm_parts_it(table):
    table.seat("A", SNIPER, "B", system="d6").do("score 5 Sniper", "score 5 A", "score 1 B")
    assert (table.acting, at_the_table(table)) == (["A", "Sniper"], ["A"])
    assert table.view.next_hint == "also ends the turn of A"
    table.do("next")
    assert table.acting == ["B"]
    table.do("undo", "first Sniper")
    assert table.order() == "Sniper A B"


def test_someone_who_is_revealed_in_their_turn_acts_before_all_and_nobody_is_skipped(ambush):
    ambush.do("next", "reveal Sniper")
    assert (at_the_table(ambush), ambush.players["up_next"], ambush.view.private) == (["Sniper"], ["B"], False)
    by_the_button(ambush)
    assert ambush.order() == "B C"


def test_an_action_card_does_not_pass_over_someone_who_was_revealed(table):
    table.seat("A", "B", "C", SNIPER).do("card KH Sniper", "card 9C", "card 8C", "card 7C", "reveal Sniper")
    assert table.refuse("card 2C") == "it is Sniper's turn, and who follows is settled: press Next"


def test_someone_who_is_hidden_in_their_turn_keeps_it(ambush):
    ambush.do("hide A")
    assert (at_the_table(ambush), ambush.order()) == ([], "A Sniper B C")


def test_a_hidden_one_holds_and_acts_later(ambush):
    ambush.do("next", "hold then=next Sniper")
    assert ambush.acting == ["B"]
    ambush.do("act Sniper")
    assert (at_the_table(ambush), ambush.order()) == (["B"], "Sniper B C")


def test_a_player_who_ends_the_round_does_not_cost_a_hidden_one_their_held_action(ambush):
    ambush.do("next", "hold Sniper", "next")
    assert ambush.session.enter("next", "player")
    assert (ambush.players["round"], ambush.acting) == (2, ["Sniper"])


def test_a_hidden_ones_hold_at_the_end_of_a_round_lasts_into_the_next(table):
    table.seat("A", SNIPER, **SW).do("card 2C Sniper", "card KH", "next", "hold Sniper", "card 9C")
    assert (table.hands["Sniper"], table.order()) == ([], "A")


def test_whoever_is_taken_out_loses_their_prompt(ambush):
    ambush.do("next", "out Sniper")
    assert ambush.order() == "B C"


def test_one_who_has_left_the_file_and_stays_only_for_their_prompt_can_be_removed(table):
    table.seat("A", SNIPER, system="sr2").do("score 2 Sniper", "score 9 A")
    assert table.session.follow_file(table_of("A", system="sr2"))
    table.press()
    fight = table.fight.copy()
    roster.remove(fight, fight.roster[1])
    assert ([one.name for one in fight.roster], fight.prompts) == (["A"], [])


@pytest.mark.parametrize(
    ("correction", "order"),
    [("rescore 4 Sniper", "B Sniper C"), ("rescore 8 B", "B Sniper C"), ("rescore 2 B", "Sniper C B")],
)
def test_a_correction_moves_a_prompt_that_has_not_been_passed(ambush, correction, order):
    ambush.do("next", correction)
    assert ambush.order() == order


def test_a_correction_brings_back_no_turn_that_has_been_passed(table):
    table.seat("A", "B", SNIPER, system="sr2").do("score 8 Sniper", "score 5 A", "score 3 B", "next", "rescore 9 B")
    assert table.order() == "B A"


def test_an_ambusher_acts_while_all_at_the_table_are_surprised(table):
    table.seat("A", "B", SNIPER, **SW).do('surprise "A" "B"', "next")
    assert table.order() == "Sniper"


def test_in_u13_a_hidden_one_has_an_action_card_of_their_own_and_a_miss_ends_no_round():
    outcomes = set()
    for seed in range(12):
        table = Play().seat("A", "B", "C", SNIPER, seed=seed)
        table.do("card 7H Sniper", "card KH", "card 5C", "card 4C", "card 2D")
        assert (at_the_table(table), table.players["action_card"]) == (["B"], "2D")
        if table.acting == ["Sniper"]:
            assert table.action_card[0] in "A23456"
        else:
            assert table.view.notice.startswith("Sniper misses a move") and not table.players_view.notice
        outcomes.add(table.acting[0])
    assert outcomes == {"Sniper", "B"}


def test_a_correction_changes_a_hidden_ones_card_only_if_it_names_it_and_the_gm_is_told(table):
    table.seat("A", "B", SNIPER, **SW).do("card KH", "card 2D")
    (theirs,) = table.fight.round.entries[3].hand
    table.do("mend 2D 2S")
    assert table.fight.round.entries[3].hand == [theirs]
    table.do(f"mend 2S {theirs} B")
    assert table.view.notice.startswith("Sniper is dealt anew") and not table.players_view.notice


def test_the_players_never_go_back_a_round_for_someone_who_is_revealed(table):
    table.seat("A", SNIPER, **SW).do("card 2C Sniper", "card KH", "next", "reveal Sniper")
    assert (table.players["round"], at_the_table(table), table.players_view.then) == (
        2,
        ["Sniper"],
        "A turn from round 1",
    )


def test_a_hidden_ones_real_card_is_not_named_as_seen(table):
    table.seat("A", "B", SNIPER, **SW).do("card KH Sniper", "card KH")
    assert table.players["hands"]["A"] == ["KH"]


def test_a_hidden_one_shares_the_roll_of_their_side(table):
    table.seat("A", who("Orc", side="foes"), SNIPER, system="d6", by_side=True)
    assert "shares the roll" in table.refuse("score 6 Sniper")
    table.do("score 2 A", "score 5 Orc")
    assert table.order() == "Orc+Sniper A"


def test_in_troika_a_hidden_ones_tokens_come_out_as_often_as_anyones():
    odds = simulate(table_of("A", SNIPER, system="troika"), 3000, seed=1)
    assert [one.moves for one in odds.combatants] == pytest.approx([1, 1], abs=0.06)


@pytest.mark.parametrize("variant", [*TEN_CARDS, "custom-card"])
def test_with_cards_too_the_gm_gets_the_order_that_there_would_be_with_nobody_hidden(variant):
    for seed in range(25):
        rng = random.Random(seed)
        sheets = [who(name, cards=rng.randint(1, 2) if variant in TEN_CARDS else 1) for name in "WXYZ"]
        hidden, ranks = rng.sample("WXYZ", 2), iter(rng.sample("A23456789T", 10))
        owed = [one["name"] for one in sheets for _ in range(one["cards"])]
        lines = [f"card {next(ranks)}H {name}" for name in sorted(owed, key=lambda name: name not in hidden)]
        openly = Play().seat(*sheets, **VARIANTS[variant])
        secretly = Play().seat(*(one | {"hidden": one["name"] in hidden} for one in sheets), **VARIANTS[variant])
        for table in (openly, secretly):
            table.do(*lines)
        for _ in range(1 if variant == "dragonbane" else 2):
            assert secretly.order() == openly.order(), seed


@pytest.mark.parametrize("system", [name for name, system in SYSTEMS.items() if system.takes_scores])
def test_the_gm_gets_the_order_that_there_would_be_with_nobody_hidden(system):
    for seed in range(25):
        rng = random.Random(seed)
        scores = {name: rng.randint(1, rng.choice([6, 35])) for name in "WXYZ"}
        sheets = [who(name, reaction=rng.randint(1, 2), passes=rng.randint(1, 3)) for name in scores]
        hidden = rng.sample(list(scores), 2)
        lines = [f"score {scores[name]} {name}" for name in sorted(scores, key=lambda name: name not in hidden)]
        openly = Play().seat(*sheets, system=system)
        secretly = Play().seat(*(one | {"hidden": one["name"] in hidden} for one in sheets), system=system)
        for table in (openly, secretly):
            table.do(*lines)
        for _ in range(2 if SYSTEMS[system].rolled_once(openly.fight.options) else 1):
            assert secretly.order() == openly.order(), seed
