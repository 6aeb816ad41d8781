"""Where a name does not settle which card it is: jokers, and two decks."""

import numpy as np
import pytest

from tests.support.scene import TWO_DECKS, Scene, pile
from vision.drawing.simulation import Thing


@pytest.mark.parametrize("every", [1, 3])
def test_with_two_decks_no_resting_arm_light_or_bump_makes_a_card_count_again(reader, every):
    scene = Scene(reader, TWO_DECKS, every=every)
    for card, x in (("6H", 200), ("6H", 480), ("QC", 760)):
        scene.deal(card, x + 200j, rest=0.7)
    scene.watch(scene.felt.rest_arm(480 + 120j, 10))
    scene.felt.light = (0.35, 0.55, 0.9)
    scene.wait(1)
    for left in (0, 300):  # a sleeve over most of the table, which must not pass for a change of light
        sleeve = scene.felt.picture()
        sleeve[:, left : left + 660] = 120, 150, 205
        scene.watch([sleeve] * 12)
    scene.felt.bump(35 - 20j)
    scene.wait(1.5)
    assert (scene.camera.cards, scene.view.question) == (["6H", "6H", "QC"], None)


@pytest.mark.parametrize("offset", [22 + 12j, -15 + 20j, 40, 14j])
def test_a_joker_laid_on_a_joker_counts_and_one_that_is_nudged_as_far_does_not(reader, offset):
    scene = Scene(reader)
    joker = scene.deal("JOKER", 400 + 250j)
    scene.watch(scene.felt.nudge(joker, -offset, 4))
    scene.wait(1)
    assert scene.camera.cards == ["JOKER"]
    scene.watch(scene.felt.slide(scene.felt.card("JOKER", joker.at + offset, joker.degrees + 5), 1))
    scene.wait(1)
    assert (scene.camera.cards, scene.view.question) == (["JOKER", "JOKER"], None)


def test_a_twin_counts_on_a_pile_that_hides_its_namesake_even_if_the_card_between_shows_both_ends(reader):
    scene = Scene(reader, TWO_DECKS)
    pile(scene, ("4D", 25, 0), ("5D", 0, -22), ("4D", -4, 14))
    assert (scene.camera.cards, scene.view.question) == (["4D", "5D", "4D"], None)


def test_with_two_decks_a_card_under_a_sleeve_of_the_tables_colour_does_not_count_again(reader):
    scene = Scene(reader, TWO_DECKS)
    bare = scene.felt.picture()
    for card, x in (("6H", 200), ("9S", 480), ("QC", 760)):
        scene.deal(card, x + 200j)
    scene.watch([np.hstack([bare[:, :340], scene.felt.picture()[:, 340:]])] * 60)
    scene.wait(1)
    assert (scene.camera.cards, scene.view.question) == (["6H", "9S", "QC"], None)


def test_with_two_decks_a_card_drawn_from_under_its_fan_is_not_asked_about(reader):
    scene = Scene(reader, TWO_DECKS)
    pile(scene, ("4D", -45, -6), ("9S", 0, 4))
    scene.watch(scene.felt.move(scene.felt.cards[0], 150 + 380j))
    scene.wait(2)
    assert (scene.camera.cards, scene.view.question) == (["4D", "9S"], None)


def test_two_jokers_are_two_cards_and_one_moved_is_one(reader):
    scene = Scene(reader)
    joker = scene.deal("JOKER", 200 + 150j)
    scene.watch(scene.felt.move(joker, 750 + 150j))
    scene.wait(1)
    assert (scene.camera.cards, scene.view.question) == (["JOKER"], None)
    scene.deal("JOKER", 200 + 400j)
    assert scene.camera.cards == ["JOKER", "JOKER"]


def test_a_joker_laid_on_the_pile_is_not_taken_for_the_one_that_peeps_from_under_it(reader):
    scene = Scene(reader)
    for card, at in (("AH", 480 + 270j), ("JOKER", 480 + 270j), ("9H", 445 + 270j)):
        scene.felt.put(scene.felt.card(card, at))
        scene.wait(0.5)
    scene.felt.put(scene.felt.card("JOKER", 450 + 246j))
    scene.watch([scene.felt.picture(hand=450 + 265j)])  # for a moment, each joker shows one corner
    scene.wait(0.8)
    assert scene.camera.cards == ["AH", "JOKER", "9H", "JOKER"]


def test_a_joker_that_the_gm_calls_no_new_card_leaves_room_for_the_second(reader):
    scene = Scene(reader)
    joker = scene.deal("JOKER", 200 + 200j)
    scene.felt.put(scene.felt.card("9H", joker.at, joker.degrees))
    scene.wait(0.5)
    scene.watch(scene.felt.move(joker, 700 + 150j))
    scene.wait(1.5)
    assert scene.view.question.text == "Is this another joker?"
    scene.do("press undo")
    scene.deal("JOKER", 450 + 380j, rest=1.5)
    assert (scene.camera.cards, scene.view.question) == (["JOKER", "9H", "JOKER"], None)


@pytest.mark.parametrize("cover", [(235, 238, 240), (120, 150, 205)], ids=["sheet", "arm"])
def test_a_twin_of_a_covered_card_keeps_its_place_and_counts_when_the_first_shows_again(reader, cover):
    scene = Scene(reader, TWO_DECKS)
    scene.deal("KS", 200 + 250j)
    prop = np.full((300, 260, 3), cover, np.uint8), np.full((300, 260), 255, np.uint8)
    lid = scene.felt.put(Thing(prop, 200 + 250j, 0, 300))
    scene.wait(1)
    scene.deal("KS", 700 + 150j, rest=1)
    scene.deal("QC", 700 + 400j)
    assert (scene.hands, scene.view.question.text) == ({"A": ["KS"], "C": ["QC"]}, "Is this another K♠?")
    scene.felt.take(lid)
    scene.wait(1)
    assert (scene.hands, scene.view.question) == ({"A": ["KS"], "B": ["KS"], "C": ["QC"]}, None)


def test_two_jokers_shown_one_at_a_time(reader):
    scene = Scene(reader)
    for card, x in ("5C", 390), ("JOKER", 400), ("JOKER", 415):
        scene.felt.take(scene.deal(card, x + 250j))
        scene.wait(0.5)
    assert scene.camera.cards == ["5C", "JOKER", "JOKER"]


def test_a_first_card_that_is_picked_up_and_laid_again_is_asked_about(reader):
    scene = Scene(reader)
    scene.felt.take(scene.deal("JOKER", 400 + 250j))
    scene.wait(0.5)
    scene.deal("JOKER", 400 + 250j)
    assert (scene.camera.cards, scene.view.question.text[:15]) == (["JOKER"], "Is this another")
