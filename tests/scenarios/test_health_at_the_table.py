"""Health on the table's screen, its number pad and the voice, and through a restart."""

import pygame

from display.screen.controls import Menu, PadKey
from display.view import Pad
from tests.scenarios.test_at_the_table import fit_voice
from tests.support.play import table_of, who

TABLE = table_of(
    who("Ann", hp=40), who("Ogre", hp=59, side="foes"), who("Rats", hp=40, count=3, side="foes"), system="dnd5e"
)
SCORES = "score 20 Ann", "score 10 Ogre", "score 5 Rats"
POINT, ENTER = pygame.K_KP_PERIOD, pygame.K_KP_ENTER


def hit_points(rig):
    ann, ogre, rats = rig.state["combatants"]
    return ann["hp"], ogre["hp"], [one["hp"] for one in rats["members"]]


def test_damage_and_healing_by_touch(rig):
    rig.boot(TABLE).do(*SCORES)
    for target in (Menu("row", "Ogre"), Pad("Ogre: damage", "damage ", " Ogre"), *map(PadKey, "37↵")):
        rig.tap(target)
    assert "Ogre is badly hurt" in rig.screen and "22" not in rig.screen and "59" not in rig.screen
    for target in (Menu("row", "Rats"), Menu("member", "Rats"), Menu("member", "Rats", member=2)):
        rig.tap(target)
    for target in (Pad("Rats #2: damage", "damage member=2 ", " Rats"), *map(PadKey, "5↵")):
        rig.tap(target)
    assert hit_points(rig) == (40, 22, [40, 35, 40])


def test_damage_and_healing_by_the_number_pad(rig):
    rig.boot(TABLE).do(*SCORES)
    rig.keys(POINT)
    assert "1: Ann 2: Ogre 3: Rats" in rig.screen
    rig.keys(*"1137", ENTER, POINT, *"124", ENTER, POINT, *"3319", ENTER)
    assert (hit_points(rig), "7/40 hp" in rig.screen) == ((7, 59, [40, 40, 31]), True)
    rig.keys(POINT, ENTER)  # which only closes the menu
    rig.keys(POINT, *"11", pygame.K_KP_MINUS, ENTER)  # and these only an empty pad
    assert (rig.acting, hit_points(rig)[2]) == (["Ann"], [40, 40, 31])


def test_the_voice_tells_of_each_blow_though_the_words_are_the_same(rig, monkeypatch):
    said = fit_voice(rig, monkeypatch)
    rig.boot(TABLE, voice=True).do(*SCORES, "damage 1 Ogre")
    for _ in range(2):
        rig.do("damage 1 Ogre")
        rig.until(lambda: said.exists() and said.read_text() == "Ogre is hit")
        said.write_text("")


def test_the_voice_tells_of_a_fall_and_calls_for_the_save_and_a_restart_loses_nothing(rig, monkeypatch):
    said = fit_voice(rig, monkeypatch)
    rig.boot(TABLE, voice=True).do(*SCORES, "next", "damage member=3 9 Rats", "counter arrows 7 Ann")
    rig.do("damage 40 Ann")
    rig.until(lambda: said.read_text() == "Ann takes 40 damage. Ann is down")
    rig.do("next", "next")
    rig.until(lambda: said.read_text().endswith("make a death save"))
    rig.do("deathsave failure Ann")
    before = rig.state
    rig.shut_down()
    assert rig.boot().state == before
    assert "0✓ 1✗" in rig.screen
