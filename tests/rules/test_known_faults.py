"""Faults that other trackers have shipped, for every system that each can touch."""

import pytest

from companion.rules.systems.registry import SYSTEMS
from tests.support.play import Play, table_of, who
from tests.support.variants import ONE_AT_A_TIME, TEN_CARDS, VARIANTS

ORDERED = [name for name, system in SYSTEMS.items() if system.deals]
every_system = pytest.mark.parametrize("rules", VARIANTS.values(), ids=VARIANTS)


def dealt(system, level, name, suit):
    """The line that gives someone a level from 4 to 9, of which 9 acts first even in a system that counts upwards."""

    def line(number, name):
        return f"score {number} {name}" if SYSTEMS[system].takes_scores else f"card {number}{suit}"

    trial = Play().seat("Low", "High", system=system)
    trial.do(line(4, "Low"), line(9, "High"))
    return line(level if trial.acting == ["High"] else 13 - level, name)


def deal(table, system, levels, suit):
    """Of the ten cards, two are equal only while more than ten are owed."""
    lines = [dealt(system, level, name, suit) for name, level in levels.items()]
    table.do(*(["add cards=10 Crowd", *lines, "remove Crowd"] if system in TEN_CARDS else lines))


def in_order(table, system, levels):
    """A, B, C... with one action each, at these levels from 4 to 9."""
    names = "ABCDE"[: len(levels)]
    table.seat(*names, system=system, **({"decks": 4} if system in ("u13", "savage-worlds") else {}))
    deal(table, system, dict(zip(names, levels, strict=True)), "S")


def go_on(table):
    """In U13, by an action roll that everyone beats."""
    table.do("roll 1" if table.system.startswith("u13") and table.up_next else "next")


def rest_of_round(table):
    turns = []
    while table.round == 1:
        turns += ["+".join(table.acting)] if table.acting else []
        go_on(table)
    return " ".join(turns)


@pytest.mark.parametrize("system", ORDERED)
@pytest.mark.parametrize(("out", "rest"), [("B", "C+D E"), ("A", "B C+D E"), ("E", "B C+D"), ("C", "B D E")])
def test_taking_someone_out_skips_and_repeats_nobody(table, system, out, rest):
    in_order(table, system, (9, 8, 6, 6, 4))
    go_on(table)
    table.do(f"out {out}")
    assert rest_of_round(table) == (rest.replace("+", " ") if system in ONE_AT_A_TIME else rest)


@pytest.mark.parametrize("system", ORDERED)
def test_taking_out_one_of_those_acting_together_leaves_the_other(table, system):
    in_order(table, system, (9, 9, 4))
    table.do("out A")
    assert rest_of_round(table) == "B C"


def test_taking_out_a_troika_actor_takes_only_their_tokens(table):
    table.seat("A", "B", system="troika")
    while not table.acting:
        table.press()
    table.do(f"out {table.acting[0]}")
    assert (table.acting, table.view.note) == ([], "In the bag: 2 tokens and the end of the round")


@every_system
def test_a_group_fights_on_until_its_last_member_falls(table, rules):
    table.seat(who("Goblins", count=3), **rules).do("out Goblins", "out Goblins")
    assert "Goblins" in " ".join(table.order() for _ in range(6))
    table.do("out Goblins")
    if table.fight.round.playing:  # it began with no deal
        table.press()
    assert "nobody is in the fight" in table.refuse("next")


@pytest.mark.parametrize("seed", range(10))
def test_a_deck_that_runs_dry_deals_no_card_that_is_still_held(table, seed):
    table.seat(*(f"P{n}" for n in range(30)), system="savage-worlds", jokers=0, seed=seed).order()
    table.press()
    assert len({entry.hand[0] for entry in table.session.fight.round.entries.values()}) == 30
    table.seat(*(f"P{n}" for n in range(52)), jokers=0, seed=seed).press()
    held, spent = [card for hand in table.hands.values() for card in hand], table.acting
    table.press()
    assert len(spent) == 4
    assert table.action_card not in held


@pytest.mark.parametrize("system", [name for name in ORDERED if not name.startswith("u13")])
@pytest.mark.parametrize(("level", "rest"), [(6, "B New C"), (9, "B C")])
def test_an_arrival_can_roll_and_leaves_the_order_alone(table, system, level, rest):
    in_order(table, system, (9, 8, 4))
    table.do("next", "add New")
    assert (table.awaiting, table.awaiting_for, table.acting) == ("deal", "New", ["B"])
    deal(table, system, {"New": level}, "H")
    assert rest_of_round(table) == (rest if SYSTEMS[system].arrivals_miss_the_past else "B New C")


@every_system
def test_an_arrival_is_in_the_next_round(table, rules):
    table.seat("A", **rules).do("next", "add New")
    assert "New" in " ".join(table.order() for _ in range(12))


def without_revision(table):
    return table.state | {"revision": 0}


@every_system
def test_undo_and_redo_retrace_every_action_across_rounds(table, rules):
    table.seat(who("A", reaction=24, speed="fast"), who("B", reaction=12), **rules)
    states = [without_revision(table)]
    while table.round < 4:
        table.press()
        states.append(without_revision(table))
    for state in states[-2::-1]:
        table.do("undo")
        assert without_revision(table) == state
    assert "nothing to undo" in table.refuse("undo")
    for state in states[1:]:
        table.do("redo")
        assert without_revision(table) == state
    assert table.revision == 3 * (len(states) - 1)


@every_system
def test_nobody_can_fish_for_a_better_card(table, rules):
    table.seat(*"ABCD", **rules)
    for _ in range(12):
        table.press()
        drawn = table.acting, table.hands, table.action_card
        table.do("undo", "condition lucky 1 A", "next")
        assert (table.acting, table.hands, table.action_card) == drawn


def test_a_hidden_combatant_changes_no_visible_hand_and_no_odds(table):
    table.seat("A", "B", who("Sniper", hidden=True, speed="fast"), jokers=0).deal(12, 11)
    assert [len(entry.hand) for entry in table.session.fight.round.entries.values()] == [1, 1, 2]
    assert table.players_view.note.endswith("/52)")
    table.do("reveal Sniper")
    assert list(table.players["hands"]) == ["A", "B", "Sniper"]


def test_equal_names_get_numbers_and_a_unique_name_gets_none(table):
    table.seat("Goblin", "Orc", "goblin", "Goblin 2").do("add Orc", "add Orc", "add Troll")
    assert list(table.hands) == ["Goblin 1", "Orc 1", "goblin 3", "Goblin 2", "Orc 2", "Orc 3", "Troll"]


def test_no_number_betrays_a_hidden_twin(table):
    table.seat(who("Orc", hidden=True), "Orc", who("Elf", hidden=True)).do("add Elf", "add hidden=yes Elf")
    assert list(table.players["hands"]) == ["Orc", "Elf"]
    assert len(table.hands) == 5


@pytest.mark.parametrize("system", [name for name in SYSTEMS if SYSTEMS[name].takes_scores])
def test_rolling_for_the_rest_keeps_the_totals_that_were_given(table, system):
    table.seat(*"ABC", system=system).do("score 29 B", "next")
    assert (table.acting, table.view.rows[1].detail) == (["B"], "score 29")


@pytest.mark.parametrize("system", ORDERED)
def test_the_gm_can_reorder_a_tie_now_or_ahead(system):
    table = Play()
    in_order(table, system, (9, 9, 6, 6, 4))
    assert "not in a tie" in table.refuse("first E")
    table.do("first B", "first D")
    turns = []
    while table.round == 1:
        turns.append("+".join(table.acting))
        go_on(table) if table.view.prompt != "Press Next" else table.press()
    assert turns == ["B", "A", "D", "C", "E"]


def test_a_correction_can_end_the_round_of_someone_who_has_left_the_file(table):
    table.seat(*"ABC").deal("KH", "9H", "2H", "8C")
    assert table.session.follow_file(table_of("A", "C"))
    table.session.run(table.session.read("mend 9H 3H", "terminal"))
    assert (table.round, list(table.hands)) == (2, ["A", "C"])
