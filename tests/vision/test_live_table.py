"""Frames of the simulated table, through the real reader and tracker, to the game."""

import numpy as np
import pytest

from tests.support.messy import FAULTS, WAYS, Evening
from tests.support.play import Play, table_of
from tests.support.scene import MANY, Scene, pile
from vision.drawing import belongings, face, props
from vision.drawing.simulation import SimulatedTable, Thing
from vision.pictures import decode
from vision.tracking.cells import Shot
from vision.tracking.live import LiveReader


@pytest.mark.parametrize(
    ("seed", "way", "rounds"),
    [
        *zip((0, 1, 17, 3, 4), WAYS, (2, 1, 1, 1, 1), strict=True),
        pytest.param(8101, "by hand", 2, id="a nudge in a fan of two decks"),
        pytest.param(9065, "pitched", 2, id="a card misread in flight"),
    ],
)
def test_a_short_untidy_evening(reader, seed, way, rounds):
    evening = Evening(reader, seed, way)
    for _ in range(rounds):
        evening.play_round()
    assert evening.tally["dealt"] >= 11 * rounds
    assert [evening.tally[fault] for fault in FAULTS] == [0] * 4, evening.notes
    assert evening.tally["asked"] <= 1


@pytest.mark.parametrize(
    ("seed", "rounds"),
    [
        pytest.param(61047, 1, id="a card's two indices show again round the next"),
        pytest.param(61007, 3, id="one card's rank with another's suit"),
        pytest.param(61070, 2, id="a card of two decks that shows again"),
    ],
)
def test_print_of_the_cards_in_a_pile_is_not_dealt(reader, seed, rounds):
    evening = Evening(reader, seed, WAYS[seed % len(WAYS)])
    for _ in range(rounds):
        evening.play_round()
    assert (evening.tally["deals"], evening.tally["spoiled"]) == (rounds, 0), evening.notes


def test_a_card_counts_at_the_second_frame_in_which_it_lies_still(reader):
    scene = Scene(reader)
    scene.deal("8D", 300 + 200j, rest=0.1)
    assert scene.camera.cards == ["8D"]


def test_a_still_table_and_an_arm_over_it_are_not_decoded_and_a_new_card_is_read_alone(reader, monkeypatch):
    felt, live, reads = SimulatedTable(1), LiveReader(reader), []
    felt.put(felt.card("8D", 300 + 200j))
    live.see(Shot(felt.picture), 0)
    for frame, picture in enumerate([*felt.wait(0.5), *felt.reach(300 + 200j), *felt.wait(0.5)], 1):
        seen = live.see(Shot(lambda: pytest.fail("it was decoded"), Shot(picture.view).thumbnail), frame / 10)
    assert [sighting.card for sighting in seen.sightings] == ["8D"]
    corners = reader.corners
    monkeypatch.setattr(reader, "corners", lambda part, finest: reads.append(part.size) or corners(part, finest))
    felt.put(felt.card("9D", 900 + 400j))
    assert len(live.see(Shot(felt.picture), 1.7).sightings) == 2
    assert 0 < sum(reads) < felt.picture().size / 4


@pytest.mark.parametrize("every", [1, 3])
def test_nothing_but_cards_is_dealt_or_asked_about(reader, every):
    felt = SimulatedTable(9, card_height=150)
    felt.letter_the_cloth()
    scene = Scene(reader, felt=felt, every=every)
    things = [(belongings.sheet, 2.6), (belongings.phone, 1.7), (belongings.mug, 1.2), (belongings.mini, 0.35)]
    things += [(props.chip, 0.42), (props.die, 0.22), (lambda rng: props.card_back(rng, 260), 1)]
    for cards in ([], ["KH"]):  # before it knows the deck, and after
        for card in cards:
            scene.deal(card, 150 + 150j, rest=0.8)
        for number, (make, length) in enumerate(things):
            thing = Thing(make(felt.rng), 700 + 250j, 20 + 40 * number, 150 * length)
            scene.watch(felt.slide(thing, 1))
            scene.wait(1.2)
            assert (scene.camera.cards, scene.view.question) == (cards, None), number
            felt.take(thing)


@pytest.mark.parametrize("at", [450 + 150j, 235 + 160j], ids=["apart", "fanned"])
def test_a_card_with_no_index_is_asked_about_and_later_cards_are_dealt_round_it(reader, at):
    scene = Scene(reader)
    scene.deal("KH", 200 + 150j)
    scene.watch(scene.felt.slide(scene.felt.smudge(scene.felt.card("7C", at, 10)), 1))
    scene.deal("9D", 700 + 150j, rest=1)
    assert (scene.hands, scene.view.question.note[:5]) == ({"A": ["KH"], "C": ["9D"]}, "For B")
    assert decode(scene.view.question.picture).shape[0] > 150
    scene.do("answer 7C")
    scene.wait(1)
    assert (scene.hands, scene.view.question) == ({"A": ["KH"], "B": ["7C"], "C": ["9D"]}, None)


def test_a_question_lapses_when_its_card_goes_and_the_next_card_has_its_place(reader):
    scene = Scene(reader)
    unknown = scene.deal("VS", 200 + 150j, rest=1.2)
    scene.deal("9D", 700 + 150j)
    assert scene.view.question
    scene.felt.take(unknown)
    scene.wait(0.3)
    assert not scene.view.question
    scene.deal("2C", 450 + 350j)
    assert scene.hands == {"A": ["2C"], "B": ["9D"]}


def test_a_leftover_is_scenery_wherever_it_is_pushed_until_it_is_picked_up(reader):
    scene = Scene(reader, table_of(*"ABC"))
    leftover, *_ = [scene.deal(card, x + 130j) for card, x in (("KH", 150), ("3C", 450), ("9D", 750))]
    scene.do("new")
    scene.watch(scene.felt.gather(but=leftover))
    scene.wait(1.2)
    scene.deal("3C", 450 + 130j)
    scene.watch(scene.felt.move(leftover, 200 + 400j))
    scene.wait(1)
    assert scene.hands == {"A": ["3C"]}
    scene.felt.take(leftover)
    scene.wait(2.6)
    scene.deal("KH", 750 + 130j)
    assert scene.hands == {"A": ["3C"], "B": ["KH"]}


def test_scenery_is_never_asked_about_and_so_keeps_no_picture(reader):
    felt = SimulatedTable(9, (960, 540), 150)
    felt.put(felt.card("QH", 150 + 130j))
    felt.put(felt.smudge(felt.card("7C", 450 + 130j)))
    tracks = Scene(reader, felt=felt).camera.watcher.tracker.tracks
    assert [track.picture is None for track in tracks] == [True, True]


def test_a_small_picture_of_a_card_that_was_there_from_the_start_does_not_stand_for_the_card(reader):
    felt = SimulatedTable(9, (960, 540), 220)
    picture = felt.card("QH", 150 + 130j)
    picture.height = 90
    felt.put(picture)
    scene = Scene(reader, felt=felt)
    felt.take(picture)
    scene.deal("QH", 600 + 250j, rest=1)
    assert scene.camera.cards == ["QH"]


def test_cards_that_were_there_from_the_start_are_not_dealt_when_they_move(reader):
    felt = SimulatedTable(9, (960, 540), 150)
    there = [felt.put(felt.card(card, x + 130j)) for card, x in (("KH", 150), ("3C", 450))]
    scene = Scene(reader, felt=felt)
    felt.take(there[0])
    scene.watch(frame for to in (300, 600) * 4 for frame in felt.reach(to + 400j))  # it is held out of view
    there[0].at = 750 + 130j
    scene.watch(felt.slide(there[0], by_hand=True))
    scene.wait(1)
    assert (scene.camera.cards, scene.view.question) == ([], None)


def test_a_card_whose_suit_reads_otherwise_where_it_lies_is_the_same_card(reader):
    scene = Scene(reader)
    club = scene.deal("4C", 400 + 250j)
    scene.felt.take(club)
    scene.felt.put(scene.felt.card("4D", club.at, club.degrees))
    scene.wait(4)
    assert (scene.camera.cards, scene.view.question) == (["4C"], None)


def test_a_pile_that_is_gathered_but_for_one_card_can_be_dealt_again(reader):
    scene, names = Scene(reader, table_of(*"ABCDEFGHI")), ["KH", "4S", "9D", "2C", "QD"]
    pile(scene, *((card, 3 * n, n) for n, card in enumerate(names)), ("7H", 130, 20), ("8S", 130 + 60j, 40))
    pile(scene, ("3D", -130, -20))
    scene.do("new")
    scene.watch(scene.felt.gather(but=scene.felt.cards[4]))
    scene.wait(1.5)
    pile(scene, ("4S", 20j, 30), ("9D", -20j, -30))
    assert scene.hands == {"A": ["4S"], "B": ["9D"]}


def test_a_card_that_left_unseen_from_under_a_leftover_can_be_dealt_again(reader):
    scene = Scene(reader)
    pile(scene, ("KH", 0, 0), ("4S", 3, 1))
    scene.do("new")
    scene.felt.take(scene.felt.cards[0])
    scene.wait(3)
    scene.deal("KH", 800 + 150j)
    assert scene.hands == {"A": ["KH"]}


def test_a_quick_pile_is_followed_after_the_lights_go_down(reader):
    scene, cards = Scene(reader), [("KH", 0, 0), ("4S", 9, 12), ("9D", -8j, -9), ("2C", -12, 5)]
    scene.felt.take(scene.deal("QD", 480 + 250j))
    scene.felt.light = (0.3, 0.36, 0.42)
    scene.wait(1)
    pile(scene, *cards)
    assert scene.camera.cards == ["QD", "KH", "4S", "9D", "2C"]


def test_a_card_with_no_index_is_asked_about_though_the_card_under_it_shows_both_ends(reader):
    scene = Scene(reader)
    pile(scene, ("8S", 0, -20))
    scene.watch(scene.felt.slide(scene.felt.smudge(scene.felt.card("JH", 484 + 252j, 18)), 1))
    scene.wait(1.5)
    assert (scene.camera.cards, scene.view.question.note[:5]) == (["8S"], "For B")


def test_a_giant_index_deck_is_dealt(reader):
    felt = SimulatedTable(9, (960, 540), 150)
    felt.style = face.giant_style(felt.style)
    scene, cards = Scene(reader, felt=felt), ["6C", "9D", "QH", "10S"]
    for number, card in enumerate(cards):
        scene.deal(card, 200 + 125 * number + 250j)
    scene.wait(1)
    assert (scene.camera.cards, scene.view.question) == (cards, None)


@pytest.mark.parametrize("seed", [2017, 2072])
def test_a_deep_pile_is_counted_in_order(reader, seed):
    evening = Evening(reader, seed, "piled")
    evening.play_round()
    assert evening.tally["dealt"] >= 11
    assert evening.notes == []


def test_a_card_pushed_half_out_of_the_picture_is_no_new_card(reader):
    scene = Scene(reader)
    card = scene.felt.put(scene.felt.card("6D", 90 + 200j))
    scene.wait(0.5)
    scene.felt.put(scene.felt.card("KS", 130 + 250j))
    for _ in range(22):
        scene.wait(0.4)
        card.at -= 3
        scene.felt.bump(0)
    assert (scene.camera.cards, scene.view.question) == (["6D", "KS"], None)


@pytest.mark.parametrize("cover", ["arm", "darkness", "sheet"])
def test_old_cards_that_were_only_covered_are_not_dealt_into_the_next_round(reader, cover):
    scene = Scene(reader, table_of("A", "B"))
    for card, at in (("KH", 480 + 330j), ("3C", 480 + 120j), ("9D", 700 + 300j)):
        scene.deal(card, at)
    assert scene.core.session.fight.round.number == 2
    blank = np.full_like(scene.felt.picture(), 3 if cover == "darkness" else 170)
    scene.watch(scene.felt.reach(480 + 60j, linger=6) if cover == "arm" else [blank] * 60)
    scene.wait(1.5)
    assert scene.camera.cards == ["KH", "3C", "9D"]


def test_an_undone_card_stays_undone_until_it_is_laid_again(reader):
    scene = Scene(reader)
    scene.deal("KH", 200 + 150j)
    slip = scene.deal("3C", 450 + 150j)
    scene.do("undo")
    scene.wait(1)
    assert scene.hands == {"A": ["KH"]}
    scene.felt.take(slip)
    scene.wait(0.5)
    scene.deal("3C", 700 + 150j)
    assert scene.hands == {"A": ["KH"], "B": ["3C"]}


def test_a_card_that_was_covered_at_a_restart_is_not_dealt_again(reader):
    before = Play().open(MANY)
    before.deal("KH")
    scene = Scene(reader, journal=before.session.journal)
    scene.deal("KH", 300 + 200j)
    assert (scene.camera.cards, scene.core.session.refusal) == ([], None)


def smudged(scene):
    """A seven whose suit is half a spade and half a club at one corner, and the other way round at the other."""
    spade, club = (scene.felt.card(card, 300 + 250j) for card in ("7S", "7C"))
    spade.prop[0][len(spade.prop[0]) // 2 :] = club.prop[0][len(spade.prop[0]) // 2 :]
    return spade


@pytest.mark.parametrize(("system", "asks"), [("u13", False), ("savage-worlds", True)])
def test_a_doubtful_suit_holds_up_play_only_where_suits_matter(reader, system, asks):
    scene = Scene(reader, table_of(*"ABC", system=system))
    scene.felt.put(smudged(scene))
    scene.wait(1.5)
    assert (bool(scene.view.question), [card[0] + card[-1] for card in scene.camera.cards]) == (
        asks,
        [] if asks else ["7?"],
    )
