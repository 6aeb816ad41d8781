"""Whatever arrives like a card and cannot be accounted for is asked about, and nothing else is."""

from dataclasses import replace

import numpy as np
import pytest

from tests.support.play import table_of
from tests.support.scene import TWO_DECKS, Scene, pile
from vision.cards.pairing import gather
from vision.drawing import face
from vision.drawing.simulation import SimulatedTable
from vision.tracking.cells import Shot
from vision.tracking.deck import Deck

PILE = 480 + 250j


def felt(seed=9, top="felt"):
    return SimulatedTable(seed, (800, 540), 150, top)


def asked(scene):
    return scene.view.question and scene.view.question.text


@pytest.mark.parametrize(("at", "degrees"), [(12 + 6j, 25), (5j, 2)], ids=["askew", "squarely"])
def test_a_card_with_no_index_in_a_quick_pile_keeps_its_place(reader, at, degrees):
    scene = Scene(reader, felt=felt())
    for name, place, angle in (("KH", -9, -12), ("8S", 0, 0), ("7C", at, degrees), ("9D", at + 5, degrees + 1)):
        card = scene.felt.card(name, PILE + place, angle)
        scene.watch(scene.felt.slide(scene.felt.smudge(card) if name == "7C" else card, 1))
        scene.wait(0.2)
    assert (scene.hands, scene.view.question.note[:5]) == ({"A": ["KH"], "B": ["8S"], "D": ["9D"]}, "For C")


def test_a_card_with_no_index_is_asked_about_on_a_table_as_pale_as_itself(reader):
    table = felt()
    table._top[:] = 235
    scene = Scene(reader, felt=table)
    scene.deal("KH", 200 + 200j)
    scene.watch(table.slide(table.smudge(table.card("7C", PILE, 30)), 1))
    scene.wait(1)
    assert (scene.hands, asked(scene)) == ({"A": ["KH"]}, "Which card is this?")


def test_a_first_card_with_no_index_is_asked_about_at_the_edge_of_the_picture(reader):
    scene = Scene(reader, felt=felt())
    scene.watch(scene.felt.slide(scene.felt.smudge(scene.felt.card("7D", 70 + 250j, 15)), by_hand=True))
    scene.wait(1)
    assert asked(scene) == "Which card is this?"


def test_a_card_that_was_gathered_from_under_a_leftover_counts_when_it_is_pitched_again(reader):
    scene = Scene(reader, felt=felt())
    pile(scene, ("KH", 0, 0), ("4S", 3, 1))
    scene.do("new")
    scene.felt.take(scene.felt.cards[0])
    scene.wait(1.5)
    pile(scene, ("KH", 20, 25))
    assert (scene.hands, asked(scene)) == ({"A": ["KH"]}, None)


def test_a_giant_index_deck_is_dealt_in_a_fan(reader):
    table, cards = felt(), ["9D", "6C", "QH", "6S", "KC"]
    table.style = face.giant_style(table.style)
    scene = Scene(reader, felt=table)
    pile(scene, *((card, 32 * number - 90 + 8j * number, 7 * number) for number, card in enumerate(cards)))
    assert (scene.camera.cards, asked(scene)) == (cards, None)


@pytest.mark.parametrize("bottom", ["3C", "8H"], ids=["gathered", "never dealt"])
@pytest.mark.parametrize("dealt_on", [False, True])
def test_a_card_that_a_hand_leaves_after_a_sweep_is_asked_about_unless_more_follow(reader, bottom, dealt_on):
    scene = Scene(reader, table_of(*"ABCD"), felt=felt())
    for card, x in (("KH", 150), ("3C", 400), ("9D", 650)):
        scene.deal(card, x + 130j, rest=0.1)
    scene.do("new")
    scene.watch(scene.felt.gather())
    scene.wait(1.2)
    scene.watch(scene.felt.slide(scene.felt.card(bottom, 300 + 300j), by_hand=True))
    if dealt_on:
        scene.deal("2S", 600 + 300j)
        assert (scene.hands, asked(scene)) == ({"A": [bottom], "B": ["2S"]}, None)
    else:
        scene.wait(1.6)
        assert (scene.hands, asked(scene).startswith("Was the")) == ({}, True)


def test_a_card_that_lay_unread_in_a_fan_at_the_start_is_asked_about_when_it_is_drawn_out(reader):
    table = felt()
    under = table.put(table.card("7C", 250 + 200j))
    table.put(table.card("KH", 185 + 170j))
    table.put(table.card("9D", 315 + 270j))
    scene = Scene(reader, felt=table)
    scene.watch(table.move(under, 600 + 250j))
    scene.wait(1)
    assert (scene.hands, asked(scene)) == ({}, "Was the 7♣ just dealt?")


def test_a_card_that_lay_in_glare_at_the_start_is_not_dealt_when_it_is_pushed_out_of_it(reader):
    table = felt()
    card = table.put(table.smudge(table.card("7C", 250 + 200j)))
    scene = Scene(reader, felt=table)
    card.prop = table.card("7C", 0j).prop
    scene.watch(table.nudge(card, 40 + 20j, 15))
    scene.wait(1)
    assert (scene.hands, asked(scene)) == ({}, None)
    scene.deal("KH", 600 + 250j)
    assert scene.hands == {"A": ["KH"]}


def test_a_twin_that_lands_squarely_on_its_namesake_is_asked_about_but_a_nudge_is_not(reader):
    scene = Scene(reader, TWO_DECKS, felt=felt())
    card = scene.felt.card("7S", PILE)
    scene.watch(scene.felt.slide(card, 1))
    scene.wait(0.4)
    scene.watch(scene.felt.nudge(card, 4 + 2j, 0))
    scene.wait(0.8)
    assert (scene.camera.cards, asked(scene)) == (["7S"], None)
    pile(scene, ("7S", 8 + 4j, 0))
    assert (scene.camera.cards, asked(scene)) == (["7S"], "Is this another 7♠?")


def test_a_card_that_is_drawn_out_of_a_pile_and_put_on_top_is_not_dealt_again_unasked(reader):
    scene = Scene(reader, TWO_DECKS, felt=felt())
    pile(scene, ("7S", 0, 0), ("KH", 4, 2))
    scene.watch(scene.felt.move(scene.felt.cards[0], PILE + 20 + 10j, 25))
    scene.wait(1)
    assert (scene.camera.cards, asked(scene)) == (["7S", "KH"], "Is this another 7♠?")


def test_corners_that_lie_further_apart_than_the_decks_cards_allow_are_not_paired(reader):
    table, deck = felt(), Deck()
    for number, card in enumerate(("7S", "KH", "3D", "9C", "AS")):
        table.put(table.card(card, 100 + 150 * number + 200j))
    shot = Shot(table.picture)
    cards = reader.read(shot.picture)
    deck.learn(cards, shot.thumbnail, np.zeros(shot.thumbnail.shape[:2], np.uint8))
    near, far = cards[0].corners
    neighbours = replace(far, at=near.at + (far.at - near.at) * 1.6)
    assert [card.measured for card in gather([near, neighbours])] == [True]
    assert [card.measured for card in gather([near, neighbours], deck.may_pair)] == [False]
    assert [card.measured for card in gather([near, far], deck.may_pair)] == [True]


def test_a_card_of_a_third_of_the_decks_size_is_only_print(reader):
    scene = Scene(reader, felt=SimulatedTable(9, (1400, 720), 420))
    for card, x in ("KH", 200), ("9S", 550), ("7C", 900):
        scene.deal(card, x + 300j)
    tiny = scene.felt.card("4D", 1250 + 300j, 0)
    tiny.height = 130
    scene.watch(scene.felt.slide(tiny, 1))
    scene.wait(1.5)
    assert (scene.camera.cards, asked(scene)) == (["KH", "9S", "7C"], None)
