"""The cameras and the tower in games that take other dice or fewer cards, or none."""

import pytest

from companion.views import phrases
from hardware.tower_lines import Heard
from tests.support.play import table_of, who
from tests.support.sightings import Table


def playing(system, **options):
    return Table(table_of(*"ABC", system=system, **options))


def on_dice(*sides):
    return playing("custom", initiative=" + ".join(f"d{one}" for one in sides))


def hear(table, *heard):
    table.throw()  # the camera has a picture
    table.core.tower.hear(Heard(*heard))
    table.core.loop.step()


def test_the_camera_counts_both_d20s_of_advantage_and_asks_about_an_unsure_one():
    table = Table(table_of(who("A", advantage=True, modifier=3), "B", "C", system="dnd5e"))
    table.throw("d12:7")
    table.throw("d20:6", "d20:17")
    table.throw("d20:9?")
    assert [choice.label for choice in table.view.question.choices][:20] == [str(n) for n in range(1, 21)]
    table.do("answer 6")
    assert (table.hands, table.view.rows[0].score) == (["d20:6 d20:17", "d20:6", ""], 20)
    assert [name for name, _ in table.core.lessons.pictures()] == ["d20:6"]


def test_no_camera_reads_a_d10_and_nothing_is_said_of_cards():
    table = on_dice(10)
    table.throw("d10")
    table.throw("d12:7")
    table.lay("KH", "7S?")
    assert (table.core.dice.wanted(), table.seen, table.view.notice) == (False, ([""] * 3, None), "")


@pytest.mark.parametrize(("dice", "seen"), [((8,), "d8"), ((8,), "d12:7"), ((10, 6), "d10")])
def test_a_drop_asks_for_the_face_that_no_camera_can_read(dice, seen):
    table = on_dice(*dice)
    hear(table, "drop")
    assert table.view.notice == phrases.DIE_FELL
    table.throw(seen)
    assert (table.hands[0], table.view.notice, table.view.pad.urgent) == ("", phrases.DIE_FELL, True)


def test_a_towers_bare_number_is_of_the_die_that_is_owed():
    table = on_dice(20, 6)
    for number in "17", "17", "4":
        hear(table, "roll", number)
    assert table.hands[:2] == ["d20:17 d6:4", ""]


def test_of_a_mixed_roll_the_camera_counts_what_it_can_read():
    table = on_dice(10, 6, 12)
    table.throw("d10", "d6:4", "d12:9")
    table.throw("d6:2")
    assert (table.hands[:2], table.view.notice) == (["d6:4 9", ""], "A rolled 4 and 9")


def test_the_stand_in_for_a_die_is_one_of_its_own_kind():
    table = on_dice(10, 6)
    table.throw("d6:4?")
    table.do("next", "answer 5")
    assert table.hands[0].startswith("d10:") and table.hands[0].endswith("d6:5")


def test_a_card_is_asked_about_whichever_ranks_are_spent():
    table = playing("dragonbane")
    table.lay("AH", "2H", "7S?")
    assert table.view.question.note == "For C"


@pytest.mark.parametrize(("card", "is_refused"), [("JS", True), ("7S", True), ("7H", False)])
def test_a_card_that_the_rules_refuse_is_told_of_unless_it_is_one_that_was_shown(card, is_refused):
    table = playing("dragonbane")
    table.lay("7H", card)
    assert (table.hands, table.view.alarm) == (["7H", "", ""], is_refused)
