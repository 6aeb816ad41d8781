"""Cards dealt to seat markers on the simulated table."""

import pytest

from tests.support.play import table_of, who
from tests.support.scene import Scene
from vision.drawing.simulation import SimulatedTable
from vision.tracking import markers


def seated(reader):
    felt = SimulatedTable(9, (1280, 720), 150)
    for number, at in zip(markers.numbers(["A", "B"]).values(), (200 + 80j, 1080 + 80j), strict=True):
        felt.put_marker(number, at)
    felt.put_marker(markers.ACTION_SPOT, 640 + 660j)
    return Scene(reader, table_of(who("A", speed="fast"), "B"), felt=felt)


def test_with_seats_any_deal_order_will_do_and_a_bump_needs_nothing(reader):
    scene = seated(reader)
    scene.deal("3C", 1050 + 240j)
    scene.felt.bump(-60 + 25j)
    scene.deal("KH", 330 + 240j)
    scene.deal("QH", 160 + 260j)
    scene.deal("5D", 640 + 500j)
    assert (scene.hands, str(scene.core.session.fight.round.action_card)) == ({"A": ["KH", "QH"], "B": ["3C"]}, "5D")


@pytest.mark.parametrize("moved", [0, 1])
def test_a_hand_that_is_over_is_named_and_moving_either_card_mends_it(reader, moved):
    scene = seated(reader)
    cards = [scene.deal("3C", 1120 + 240j), scene.deal("KH", 950 + 240j)]
    assert scene.view.prompt == "B has a card too many. A is short"
    scene.watch(scene.felt.move(cards[moved], 200 + 240j))
    scene.wait(0.6)
    assert scene.hands == {"A": [cards[moved].card], "B": [cards[1 - moved].card]}


def test_a_card_midway_between_two_seats_is_asked_about(reader):
    scene = seated(reader)
    scene.deal("3C", 630 + 100j)
    question = scene.view.question
    assert (question.text, [choice.label for choice in question.choices]) == (
        "Whose is the 3♣?",
        ["A", "B", "No new card"],
    )
    scene.do(question.choices[1].command)
    assert scene.hands == {"B": ["3C"]}
