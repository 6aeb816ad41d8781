import cmath
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.support.drawn import spread
from vision.cards import aim
from vision.cards.corners import Corner
from vision.cards.pairing import gather
from vision.drawing import props
from vision.drawing.face import giant_style, outline, stamp
from vision.drawing.simulation import SimulatedTable, Thing
from vision.net import MODELS
from vision.pictures import BadPicture
from vision.pixels import DECK, JOKER, NOTHING, RANK_CLASSES, SUITS
from vision.reader import Reader


def names(sightings):
    return sorted(sighting.card + "?" * (not sighting.sure) for sighting in sightings)


@pytest.mark.parametrize(("seed", "top"), [(0, "felt"), (1, "wood"), (2, "paint")])
def test_a_whole_deck_at_any_rotation(reader, seed, top):
    cards = [*DECK, JOKER, JOKER][seed * 18 :][:18]
    assert names(reader.read(spread(SimulatedTable(seed, top=top), cards))) == sorted(cards)


def test_a_fan(reader):
    table, cards = SimulatedTable(5, card_height=260), ["6H", "9H", "QC", "8C", "AS", "10D"]
    for place, card in enumerate(cards):
        table.put(table.card(card, 640 + 640j + 280 * cmath.exp(1j * (place * 0.14 - 1.95)), place * 8 - 22))
    assert names(reader.read(table.picture())) == sorted(cards)


@pytest.mark.parametrize("height", [95, 620])
def test_cards_far_and_near(reader, height):
    table = SimulatedTable(6, card_height=height)
    table.put(table.card("4S", 330 + 360j, 5))
    table.put(table.card("JD", 930 + 360j, 172))
    assert names(reader.read(table.picture())) == ["4S", "JD"]


def test_four_corners_are_one_card(reader):
    table = SimulatedTable(7)
    table.style.four_corners = True
    assert names(reader.read(spread(table, ["4D", "5D", "4H", JOKER]))) == ["4D", "4H", "5D", JOKER]


@pytest.mark.parametrize(
    "index",
    [{}, {"rank_height": 0.22, "suit_height": 0.2, "beside": 0.24}, {"suit_height": 0.22, "beside": 0, "gap": 0.22}],
    ids=["in the next corner", "beside", "far below"],
)
def test_giant_indices(reader, index):
    table, cards = SimulatedTable(7), ["6C", "9C", "6D", "9D", "10H", "QS", "AH", "3S"]
    table.style = replace(giant_style(table.style), **index)
    assert names(reader.read(spread(table, cards))) == sorted(cards)


@pytest.mark.parametrize("apart", [130, 280, 170j])
def test_two_cards_of_one_name_are_two(reader, apart):
    table = SimulatedTable(7, card_height=150)
    for at, degrees in ((400 + 300j, 0), (400 + 300j + apart, 8)):
        table.put(table.card("6H", at, degrees))
    assert names(reader.read(table.picture())) == ["6H", "6H"]


def test_chips_dice_backs_and_arms_are_no_cards(reader):
    table = SimulatedTable(8, top="carpet")
    for x in range(80, 1280, 100):
        table.put_trinket(x + 100j)
        table.put(Thing(props.card_back(table.rng, 200), x + 450j, x, 170))
    assert reader.read(table.picture(hand=500 + 300j)) == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 9), (40, 40)])
def test_a_picture_of_any_shape(reader, shape):
    assert reader.read(np.full((*shape, 3), 200, np.uint8)) == []


def test_the_models_are_small():
    assert 0 < sum(path.stat().st_size for path in MODELS.glob("*.onnx")) <= 3_000_000


def corner(card, at, step, chance=0.999, other="2"):
    ranks = np.zeros(16, np.float32)
    ranks[[RANK_CLASSES.index(card[:-1]), RANK_CLASSES.index(other)]] = chance, 1 - chance
    return Corner(at, step, ranks, np.eye(4, dtype=np.float32)[SUITS.index(card[-1])], 0.99)


def test_a_cards_corners_vote():
    assert names(gather([corner("QC", 0, 20j), corner("8C", 90 + 125j, -20j, 0.93, "Q")])) == ["QC"]


def test_neighbours_in_a_fan_do_not_vote():
    assert names(gather([corner("6C", 0, 20j), corner("8C", 60, 20j, 0.97, "6")])) == ["6C", "8C"]


def test_a_faint_echo_of_an_index_does_not_take_its_partner():
    echo = replace(corner("QS", 0, 20j, 0.4, NOTHING), score=0.2)
    assert names(gather([echo, corner("QS", 12 + 2j, 1 + 21j), corner("QS", 100 + 124j, -20j)])) == ["QS"]


def test_giant_indices_that_lie_as_far_apart_as_a_usual_cards_are_not_paired():
    ends = [replace(corner("QH", at, step), inward=0.9) for at, step in ((0, 60j), (270 + 375j, -60j))]
    assert {len(sighting.corners) for sighting in gather(ends)} == {1}


def test_four_indices_are_one_card_from_a_slant_that_makes_the_far_end_smaller():
    far, near = [corner("KH", x, 13j) for x in (-32, 32)], [corner("KH", x + 115j, -21j) for x in (-52, 52)]
    assert names(gather(far + near)) == ["KH"]


@pytest.mark.parametrize(("score", "jokers"), [(0.55, 1), (0.95, 2)])
def test_a_makers_name_is_no_second_joker_but_a_plain_corner_is(score, jokers):
    chances = np.eye(16, dtype=np.float32)[RANK_CLASSES.index(JOKER)], np.full(4, 0.25, np.float32)
    card = [Corner(0, 20j, *chances, 0.95), Corner(100 + 120j, -20j, *chances, 0.95)]
    assert names(gather([*card, Corner(50 + 110j, 22, *chances, score)])) == [JOKER] * jokers


def picture_joker(table, seed, at, degrees):
    """One with no index at all."""
    rng, face = np.random.default_rng(seed), np.full((420, 300, 3), 245, np.uint8)
    for _ in range(45):
        shape = np.zeros((60, 60), np.uint8)
        cv2.fillPoly(shape, [rng.integers(0, 60, (4, 2)).astype(np.int32)], 255)
        stamp(face, shape, rng.uniform(60, 240), rng.uniform(60, 360), props.any_colour(rng, 0, 200))
    return table.put(
        Thing(
            (cv2.resize(face, (200, 280), interpolation=cv2.INTER_AREA), outline(280, 200)),
            at,
            degrees,
            table.card_height,
        )
    )


def test_a_joker_with_no_index_is_learned_from_one_showing(reader, album):
    lesson, later = SimulatedTable(1, card_height=330), SimulatedTable(2, card_height=220, top="wood")
    picture_joker(lesson, 1, 600 + 350j, 20)
    for seed, at, degrees in ((1, 200 + 200j, 130), (1, 900 + 450j, 290), (2, 560 + 200j, 0)):
        picture_joker(later, seed, at, degrees)
    later.put(later.card("JH", 400 + 520j))
    assert [name for name in names(reader.read(later.picture())) if "?" not in name] == ["JH"]
    Reader(album).lessons.teach(JOKER, lesson.picture())
    assert [name for name in names(Reader(album).read(later.picture())) if "?" not in name] == ["JH", JOKER, JOKER]


def test_a_foreign_letter_is_asked_about_until_it_is_learned_in_one_suit(reader, album):
    lesson, later = SimulatedTable(4, card_height=260), SimulatedTable(4)
    lesson.put(lesson.card("VS", 600 + 350j, 200))
    picture = spread(later, ["VH", "VC", "RD", "AS", "7C"])
    assert names(reader.read(picture)) == ["7C", "AS", "JC?", "JH?", "KD"]
    Reader(album).lessons.teach("QS", lesson.picture())
    assert names(Reader(album).read(picture)) == ["7C", "AS", "KD", "QC", "QH"]


def test_a_lesson_needs_the_one_card(album):
    table, lessons = SimulatedTable(4), Reader(album).lessons
    with pytest.raises(BadPicture, match="no card"):
        lessons.teach(JOKER, table.picture())
    with pytest.raises(BadPicture, match="alone"):
        lessons.teach(JOKER, spread(table, ["2C", "3C"]))
    assert not album.pictures()


def glare(picture):
    y, x = np.indices(picture.shape[:2])
    return (
        (picture + 420 * np.exp(-((x - 500) ** 2 + (y - 350) ** 2) / 30_000)[..., None]).clip(0, 255).astype(np.uint8)
    )


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda picture: picture, []),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=1.3), []),
        (lambda picture: cv2.convertScaleAbs(picture, alpha=3.5), ["Too bright"]),
        (lambda picture: picture // 6, ["Too dark"]),
        (lambda picture: cv2.GaussianBlur(picture, (0, 0), 3), ["Blurred"]),
        (
            lambda picture: cv2.resize(picture, None, fx=0.4, fy=0.4, interpolation=cv2.INTER_AREA),
            ["Cards are too small"],
        ),
        (
            lambda picture: cv2.resize(picture, None, fx=0.2, fy=0.2, interpolation=cv2.INTER_AREA),
            ["Cards are too small"],
        ),
        (glare, ["Glare"]),
    ],
)
def test_aiming_advice(reader, spoil, said):
    picture = spoil(spread(SimulatedTable(1), DECK[:8]))
    assert [note.partition(":")[0] for note in aim.advice(picture, reader.read(picture))] == said


def test_aiming_does_not_blame_the_view_for_a_card_that_is_not_known(reader):
    table = SimulatedTable(1)
    table.letter_the_cloth()
    table.put(table.smudge(table.card("7C", 200 + 150j)))
    for _ in ("alone", "beside one that is read"):
        picture = table.picture()
        assert [note.partition(":")[0] for note in aim.advice(picture, reader.read(picture))] == [
            "The view is good, but a card is not known"
        ]
        table.put(table.card("KH", 900 + 150j))
