"""The table file and the fight stay in step."""

import random

import pytest
from msgspec.structs import replace

from tests.support.play import table_of, who


def goblin(reaction):
    return who("Goblin", reaction=reaction)


def edit(table, *combatants, **rules):
    assert table.session.follow_file(table_of(*combatants, **rules)), table.error


def roster(table):
    return [(c.name, c.sheet.stats.get("reaction", 0), "out" * (not c.standing)) for c in table.fight.roster]


@pytest.mark.parametrize(("system", "line"), [("sr", "score 7 Bo"), ("sr", "card 5D Bo"), ("u13", "card 5D Bo")])
def test_a_card_or_score_for_someone_who_leaves_as_the_round_ends_is_refused(table, system, line):
    table.seat("Aria", "Bo", system=system).deal(6, 6)
    edit(table, "Aria", system=system)
    assert table.refuse(line).startswith("Bo is not ")


def test_someone_who_is_hidden_in_the_file_in_mid_deal_gets_no_real_card(table):
    table.seat("Aria", "Bo", "Dax").deal("KH")
    edit(table, "Aria", who("Bo", hidden=True), "Dax")
    table.deal("2C")
    assert (table.hands["Dax"], table.awaiting) == (["2C"], "next")
    table.seat("Aria", "Bo").deal("KH")
    edit(table, "Aria", who("Bo", hidden=True))
    assert table.acting


def test_a_second_goblin_does_not_revive_the_first(table):
    table.seat(goblin(1)).do("out Goblin")
    edit(table, goblin(1), goblin(1))
    assert roster(table) == [("Goblin 1", 1, "out"), ("Goblin 2", 1, "")]


@pytest.mark.parametrize("kept", [1, 2])
def test_the_twin_that_is_left_keeps_its_wounds_and_follows_the_file(table, kept):
    table.seat(goblin(1), goblin(2)).do(f"wound 4 Goblin {kept}")
    edit(table, goblin(kept))
    edit(table, goblin(9))
    assert (roster(table), table.fight.roster[0].member().harm.get("wound", 0)) == ([("Goblin", 9, "")], 4)


def test_of_twins_that_are_alike_it_is_the_fallen_one_that_goes(table):
    table.seat(goblin(1), goblin(1)).do("out Goblin 1")
    edit(table, goblin(1))
    assert roster(table) == [("Goblin", 1, "")]


def test_twins_keep_their_numbers_until_a_new_fight(table):
    table.seat(goblin(1), goblin(2), goblin(3)).deal("KH", "9C", "4D")
    edit(table, goblin(2), goblin(3))
    assert (table.acting, table.hands["Goblin 2"]) == (["Goblin 1"], ["9C"])
    table.flip("KS")
    edit(table, goblin(2), goblin(3), goblin(4))
    assert roster(table) == [("Goblin 2", 2, ""), ("Goblin 3", 3, ""), ("Goblin 4", 4, "")]
    table.do("new")
    assert roster(table) == [("Goblin 1", 2, ""), ("Goblin 2", 3, ""), ("Goblin 3", 4, "")]


def test_of_twins_that_are_alike_it_is_the_one_whose_entry_was_edited_that_changes(table):
    table.seat(*["Goblin"] * 3)
    edit(table, who("Goblin", hidden=True), "Goblin", "Goblin")
    assert list(table.players["hands"]) == ["Goblin 2", "Goblin 3"]


def test_someone_renamed_or_numbered_at_the_table_still_follows_the_file(table):
    table.seat("Bo", goblin(1)).do("set name=Bodo Bo", "add Goblin")
    edit(table, who("Bo", reaction=5), goblin(7))
    assert roster(table) == [("Bodo", 5, ""), ("Goblin 1", 7, ""), ("Goblin 2", 0, "")]


def test_the_order_system_and_options_chosen_at_the_table_outlast_an_edit(table):
    table.seat("A", "B", who("Spy", hidden=True)).do("place 1 B", "system u13 ace=high")
    edit(table, "A", "B", "C", jokers=1)
    assert (list(table.hands), table.fight.options["ace"], table.fight.options["jokers"]) == ([*"BAC"], "high", 1)
    table.do("system sr")
    edit(table, "C", "A", "B", jokers=0)
    assert (list(table.hands), table.system) == ([*"CAB"], "sr")


@pytest.mark.parametrize(
    ("lines", "visible"),
    [
        (["add Goblin"], [("Goblin", False)]),
        (["add hidden=yes Goblin"], [("Goblin", False)]),
        (["add Goblin", "out Goblin"], [("Goblin", False), ("Goblin 1", True)]),
    ],
)
def test_writing_down_an_arrival_neither_doubles_nor_reveals_nor_revives_them(table, lines, visible):
    table.seat("A").do(*lines)
    edit(table, "A", "Goblin")
    assert [(one["name"], one["out"]) for one in table.players["combatants"][1:]] == visible
    assert len(table.hands) == 1 + len(visible) + ("hidden" in lines[0])


def test_a_new_name_in_the_file_does_not_reveal_someone_who_was_hidden_at_the_table(table):
    table.seat("Aria", "Spy").do("hide Spy")
    assert not table.session.follow_file(table_of("Aria", "Assassin"))
    assert table.error.startswith("Assassin may be a new name for Spy, who is hidden")
    edit(table, "Aria", who("Assassin", hidden=True))
    assert (list(table.hands), list(table.players["hands"])) == (["Aria", "Assassin"], ["Aria"])


def test_someone_who_is_cut_from_the_file_and_pasted_back_stays_hidden_and_keeps_their_portrait(table):
    table.seat("Aria", "Spy", system="d6").do("hide Spy", f"set portrait={'a' * 32} Spy", "next")
    edit(table, "Aria", system="d6")
    edit(table, "Spy", "Aria", system="d6")
    assert (list(table.players["hands"]), table.fight.roster[0].sheet.portrait) == (["Aria"], "a" * 32)


@pytest.mark.parametrize(
    ("written", "names"),
    [
        ("Guard 1, Guard 1", "Guard 1, Guard 2"),
        ("Guard 1, Guard 1, Guard 2", "Guard 1, Guard 3, Guard 2"),
        ("Unit 7, Unit 7, Unit 7", "Unit 7, Unit 8, Unit 9"),
    ],
)
def test_an_equal_name_that_has_a_number_is_numbered_on(written, names):
    assert [sheet.name for sheet in table_of(*written.split(", ")).sheets] == names.split(", ")


def test_numbers_that_the_gm_wrote_are_names_like_any_other(table):
    table.seat("Guard 1", "Guard 2").do("out Guard 1")
    edit(table, "Guard 2", "Guard 7")
    assert roster(table) == [("Guard 2", 0, ""), ("Guard 7", 0, "")]


def test_names_come_back_from_a_saved_roster_as_they_were(table):
    table.seat("R2", "R", "Orc 1", "Orc").do("save all Droids", "load Droids", "remove R", "add R")
    assert list(table.hands) == ["R2", "Orc 1", "Orc", "R"]


@pytest.mark.parametrize("seed", range(30))
def test_after_any_edits_the_next_fight_has_the_roster_of_the_file(table, seed):
    rng = random.Random(seed)
    table.seat("Aria")
    for _ in range(12):
        names = rng.choices(["Aria", "Goblin", "Goblin", "Orc"], k=rng.randint(1, 6))
        combatants = [who(name, reaction=rng.randint(0, 2), hidden=rng.random() < 0.2) for name in names]
        leaving = {combatant.id for combatant in table.fight.roster if combatant.leaving}
        edit(table, *combatants)
        visible = {sheet.name for sheet in table.fight.source.sheets if not sheet.hidden}
        for one in table.fight.roster:
            if one.id in leaving and one.sheet.hidden and one.listed_as in visible:  # writing them back reveals nobody
                table.do(f"reveal {one.name}")
        table.tries(rng.choice(["next", "next", f"out {rng.choice(list(table.hands))}", "new"]))
    table.do("new")
    assert tuple(combatant.sheet for combatant in table.fight.roster) == table_of(*combatants).sheets


def test_a_file_that_an_earlier_release_read_is_no_edit(table):
    twins = table_of(goblin(1), goblin(2))
    table.open(replace(twins, numbered=None, sides_given=None)).do("out Goblin 2")
    assert table.session.follow_file(replace(twins, sides_given=False))
    assert table.revision == 1
    edit(table, goblin(2))
    assert roster(table) == [("Goblin", 2, "out")]
