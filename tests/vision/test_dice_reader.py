"""Dice in one picture, and the faces that are taught."""

import numpy as np
import pytest

from tests.support.dice import D12, D20, NUMBERED_D6, RED_D6, WHITE_D6, runic_die, unmarked_die
from tests.support.drawn import spread
from vision.dice import aim
from vision.dice.classes import FACES, KINDS
from vision.dice.faces import Look
from vision.dice.judge import Case
from vision.dice.locate import Lie
from vision.dice.reader import DiceReader
from vision.drawing.simulation import SimulatedTable
from vision.drawing.tray import BLUE, IVORY, RED, DiceTable, plain_die
from vision.pictures import BadPicture
from vision.pixels import DECK


def laid(dice, numbers=None, seed=0, die_size=30, top="felt"):
    table = DiceTable(seed, (960, 540), die_size, top)
    table.set_down(*table.scatter(dice, 480 + 270j, numbers))
    return table


def sure(dice):
    return sorted(die.name for die in dice if die.sure)


@pytest.mark.parametrize("die", [WHITE_D6, RED_D6, NUMBERED_D6, D12], ids=["white", "red", "numbered", "d12"])
@pytest.mark.parametrize(("die_size", "top"), [(24, "felt"), (45, "wood")])
def test_every_face_is_read_where_it_lies(dice_reader, die, die_size, top):
    numbers = list(range(1, len(die.shape.normals) + 1))
    table = laid([die] * len(numbers), numbers, 1, die_size, top)
    read = dice_reader.read(table.picture())
    assert sure(read) == sorted(one.name for one in table.dice)
    assert all(min(abs(die.at - one.lie.at) for one in table.dice if one.name == die.name) < 8 for die in read)


@pytest.mark.parametrize(("die_size", "top"), [(30, "felt"), (45, "wood")])
def test_every_face_of_a_d20_is_named_and_nearly_all_surely(dice_reader, die_size, top):
    halves = [laid([D20] * 10, list(range(first, 21, 2)), first, die_size, top) for first in (1, 2)]
    read = [die for table in halves for die in dice_reader.read(table.picture())]
    assert sorted(die.name for die in read) == sorted(f"d20:{number}" for number in range(1, 21))
    assert len(sure(read)) >= 17


@pytest.mark.parametrize("kind", ["d4", "d8", "d10"])
def test_no_other_shape_is_taken_for_one_that_is_read(dice_reader, kind):
    for seed, body in enumerate((IVORY, RED, BLUE)):
        read = dice_reader.read(laid([plain_die(kind, body)] * 8, None, seed, 26 + 6 * seed).picture())
        assert (sure(read), sum(die.kind == kind for die in read) >= 6) == ([], True)


def test_cards_markers_and_blank_or_tiny_pictures_hold_no_dice(dice_reader):
    table = SimulatedTable(4)
    table.put_marker(7, 1200 + 650j)
    assert [die for die in dice_reader.read(spread(table, DECK[::4])) if die.guesses] == []
    for shape in (720, 1280), (1, 1), (3, 900), (40, 40):
        assert dice_reader.read(np.zeros((*shape, 3), np.uint8)) == []


def test_a_die_that_leans_unlike_the_others_is_not_sure(dice_reader):
    table = DiceTable(0, (960, 540), 36)
    table.set_down(table.lying(D12, 7, 480 + 150j, cocked=0.5j))
    assert sure(dice_reader.read(table.picture())) == ["d12:7"]
    table.set_down(*(table.lying(WHITE_D6, number, number * 160 + 380j) for number in range(2, 6)))
    read = dice_reader.read(table.picture())
    assert (len(read), sure(read)) == (5, ["d6:2", "d6:3", "d6:4", "d6:5"])


@pytest.mark.parametrize(
    ("kind", "size", "tilt", "chance", "is_sure"),
    [
        ("d20", 30, 0.1, 0.95, False),
        ("d20", 30, 0.1, 0.995, True),
        ("d20", 30, 0.4, 0.95, True),
        ("d20", 50, 0.1, 0.95, True),
        ("d20", 50, 0.1, 0.9, False),
        ("d12", 30, 0.1, 0.95, True),
    ],
)
def test_a_small_d20_that_faces_the_camera_must_be_plain_as_that_may_be_a_side(kind, size, tilt, chance, is_sure):
    kinds, faces = np.eye(len(KINDS))[KINDS.index(kind)], np.eye(len(FACES))[6]
    case = Case(1, Lie(0j, size, 0j, tilt, chance, kinds))
    case.add_look(Look(faces, kinds, 0j))
    assert (case.die.name, case.die.sure) == (f"{kind}:7", is_sure)


def test_only_the_boxes_that_are_asked_for_are_read(dice_reader):
    table = DiceTable(0, (960, 540))
    table.set_down(table.lying(WHITE_D6, 2, 200 + 300j), table.lying(WHITE_D6, 5, 700 + 300j))
    assert sure(dice_reader.read(table.picture(), [(640, 240, 760, 360)])) == ["d6:5"]


@pytest.mark.parametrize("kind", ["d12", "d20"])
def test_a_6_or_a_9_with_no_mark_is_unsure_until_it_is_taught_and_is_never_taken_for_the_other(album, kind):
    reader, die = DiceReader(album), unmarked_die(kind)
    picture = laid([die] * 7, [6, 6, 6, 9, 9, 9, 7], 3, 40).picture()
    unsure = [set(one.guesses[:2]) for one in reader.read(picture) if not one.sure]
    assert unsure == [{6, 9}] * 6
    reader.teach(kind, 6, laid([die], [6], 4, 40).picture())
    assert sure(reader.read(picture)) == [f"{kind}:{number}" for number in (6, 6, 6, 7)]
    reader.teach(kind, 9, laid([die], [9], 5, 40).picture())
    assert sure(reader.read(picture)) == [f"{kind}:{number}" for number in (6, 6, 6, 7, 9, 9, 9)]


@pytest.mark.parametrize("kind", ["d6", "d12", "d20"])
def test_a_die_that_the_nets_cannot_read_is_read_once_each_face_is_taught(album, kind):
    reader, die = DiceReader(album), runic_die(kind)
    numbers = list(range(1, len(die.shape.normals) + 1))
    table = laid([die] * len(numbers), numbers, 50, 40)
    assert sure(reader.read(table.picture())) == []
    for number in numbers:
        reader.teach(kind, number, laid([die], [number], number, 40).picture())
    later = DiceReader(album)
    assert sure(later.read(table.picture())) == sorted(one.name for one in table.dice)
    assert sure(later.read(laid([runic_die(kind, seed=1)] * 6, None, 51, 40).picture())) == []
    assert sure(later.read(laid([WHITE_D6, D12], [3, 9]).picture())) == ["d12:9", "d6:3"]


def test_a_lesson_needs_one_die_and_a_damaged_one_is_passed_over(album):
    album.keep("d6:3", b"torn")
    reader = DiceReader(album)
    for count, why in (0, "no die is in view"), (2, "2 dice are in view"):
        with pytest.raises(BadPicture, match=why):
            reader.teach("d6", 1, laid([WHITE_D6] * count).picture())
    assert sure(reader.read(laid([WHITE_D6], [3]).picture())) == ["d6:3"]


@pytest.mark.parametrize(("number", "warned"), [(2, False), (5, True)])
def test_a_lesson_that_contradicts_a_sure_reading_is_kept_with_a_warning(album, number, warned):
    said = DiceReader(album).teach("d12", number, laid([D12], [2]).picture())
    assert ("But it read as d12:2" in said, len(album.pictures())) == (warned, 1)


def test_a_lesson_of_another_shape_is_warned_of_though_its_face_is_unsure(album):
    assert "But it read as d20" in DiceReader(album).teach("d6", 3, laid([runic_die("d20")], [3], 3, 40).picture())


def test_a_face_keeps_only_so_many_lessons(album):
    for shade in range(20):
        album.keep("d12:1", bytes([shade]))
    album.keep("d12:11", b"another")
    assert album.pictures() == [*(("d12:1", bytes([shade])) for shade in range(8, 20)), ("d12:11", b"another")]


@pytest.mark.parametrize(("die_size", "light", "advice"), [(30, 1, ""), (13, 1, "too small"), (30, 0.15, "Too dark")])
def test_the_view_says_what_is_wrong_with_it(dice_reader, die_size, light, advice):
    table = laid([WHITE_D6] * 3, None, 0, die_size)
    table.light = (light,) * 3
    notes = aim.advice(picture := table.picture(), dice_reader.read(picture))
    assert [advice in note for note in notes] == [True] * bool(advice)
