"""On the table's screen, a tap or a key does what its maker was looking at, or nothing."""

import pygame
import pytest

from display.screen.controls import NEXT, UNDO, Menu, PadKey, Switch
from tests.support.play import table_of


def spot_of(rig, wanted):
    return next(area.center for area, target in rig.service.screen.window._canvas.targets[::-1] if target == wanted)


def in_play(rig):
    rig.boot(table_of("Aria", "Bo", "Cy", system="d6")).do("score 6 Aria", "score 3 Bo", "score 1 Cy")
    rig.pass_time(2)


@pytest.mark.parametrize("command", ["next", "new", "end"])
def test_a_menu_closes_when_its_turn_or_its_fight_is_over(rig, command):
    in_play(rig)
    rig.tap(Menu("row", "Aria"))
    rig.do("wound 1 Bo")
    assert "Wound…" in rig.screen
    rig.do(command)
    assert "Wound…" not in rig.screen


def test_a_card_that_was_being_picked_for_one_does_not_go_to_the_next(rig):
    rig.boot(table_of("Aria", "Bo", "Cy"))
    for target in (Menu("card"), Menu("card", "K")):
        rig.tap(target)
    king = spot_of(rig, "card KH")
    rig.do("card 2C")
    rig.touch(king)
    assert ("Which suit?" in rig.screen, "Wound…" in rig.screen, rig.state["hands"]["Bo"]) == (False, False, [])


def test_a_number_that_was_begun_for_the_last_fight_is_not_used_and_its_enter_is_not_next(rig):
    rig.boot(table_of("Aria", "Bo", system="sr5")).keys("2")
    rig.do("new")
    rig.keys("4")
    assert "will not count" in rig.screen
    rig.keys(pygame.K_RETURN)
    assert (rig.state["revision"], "ROLL FOR" in rig.screen) == (1, True)


def test_a_roll_that_was_begun_for_one_does_not_go_to_the_next(rig):
    rig.boot(table_of("Aria", "Bo", "Cy", system="u13-d12"))
    for target in (Switch.PAD, PadKey("7")):
        rig.tap(target)
    rig.do("roll 3")
    rig.tap(PadKey("↵"))
    assert rig.state["hands"] == {"Aria": ["3"], "Bo": [], "Cy": []}


def test_next_does_nothing_for_a_finger_that_was_already_on_its_way_when_the_turn_changed(rig):
    in_play(rig)
    rig.do("next")
    rig.touch(spot_of(rig, NEXT))
    assert rig.acting == ["Bo"]
    rig.tap(NEXT)
    assert rig.acting == ["Cy"]


def test_a_row_that_has_just_taken_anothers_place_is_not_opened(rig):
    in_play(rig)
    bo = spot_of(rig, Menu("row", "Bo"))
    rig.do("rescore 5 Cy")
    assert spot_of(rig, Menu("row", "Cy")) == bo
    rig.touch(bo)
    assert "Wound…" not in rig.screen


def targets(rig):
    return [target for _, target in rig.service.screen.window._canvas.targets]


def test_what_would_be_refused_takes_no_tap(rig):
    rig.boot(table_of(*"ABCDEF"))
    assert NEXT in targets(rig)
    rig.do("card 2S", "card 2H", "card 2D", "card 2C", "card KH")
    rig.tap(Menu("card"))
    assert [Menu("card", rank) in targets(rig) for rank in "23"] == [False, True]
    rig.tap(Menu("card", "K"))
    assert [f"card {card}" in targets(rig) for card in ("KH", "KS")] == [False, True]
    rig.do("new", *(f"out {name}" for name in "ABCDEF"))
    assert (UNDO in targets(rig), NEXT in targets(rig), Menu("card") in targets(rig)) == (True, False, False)
