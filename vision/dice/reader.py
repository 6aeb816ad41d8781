"""A picture to the dice in it."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.album import Album, as_png
from vision.dice.classes import KINDS, NOTHING
from vision.dice.crops import flatten
from vision.dice.detect import SIZES, Detector, thin
from vision.dice.faces import FaceReader
from vision.dice.judge import Case, Die
from vision.dice.lessons import DiceLessons
from vision.dice.level import COCKED, Level
from vision.dice.locate import Locator, Place, off_centre
from vision.net import MODELS
from vision.pictures import BadPicture
from vision.pixels import Array, Picture
from vision.pyramid import Pyramid

Box = tuple[int, int, int, int]  # left, top, right, bottom
_MOST_PLACES, _BATCH = 120, 8  # that are looked at: in one picture; at once, which bounds the memory
_LIKELY_PLACE = 0.07  # the detector's score
_PLAINLY_A_DIE, _NO_DIE = 0.01, 0.97  # chances that a place holds none
_NOTHING = KINDS.index(NOTHING)


class DiceReader:
    def __init__(self, learned: Album | None = None, models: Path = MODELS) -> None:
        """`learned` holds the faces that have been taught."""
        self._detector = Detector(models / "dice-detector.onnx")
        self._locator, self._faces = Locator(models / "dice-locator.onnx"), FaceReader(models / "dice-faces.onnx")
        self._learned, self.lessons = learned, DiceLessons(learned, self._faces)

    def read(self, picture: Picture, within: list[Box] | None = None) -> list[Die]:
        """Every die, of whatever kind; or only those whose middles are `within` some boxes."""
        pyramid, dice = Pyramid(picture), list[Die]()
        found = [self._search(pyramid)] if within is None else [self._search_box(picture, box) for box in within]
        scores = {(complex(x, y), size): score for x, y, size, score in thin(np.vstack(found), _MOST_PLACES).tolist()}
        places = list(scores)
        while places:
            batch, places = _apart(places)
            dice += (new := [self._with_lessons(pyramid, die) for die in self._study(pyramid, batch, scores)])
            plain = [(die.at, die.size) for die in new if die.doubt < _PLAINLY_A_DIE]
            places = [place for place in places if not any(_overlap(place, other) for other in plain)]
        return _distinct(dice) if within else _level(_distinct(dice), picture.shape)

    def teach(self, kind: str, number: int, picture: Picture) -> str:
        """Learn the top face of the one die in the picture. Returns what was learned, in words."""
        assert self._learned
        if len(dice := self.read(picture)) != 1:
            raise BadPicture(f"{len(dice)} dice are in view: show this one alone" if dice else "no die is in view")
        die, name = dice[0], f"{kind}:{number}"
        self._learned.keep(name, as_png(flatten(Pyramid(picture), die.top, die.size, die.tilt)))
        self.lessons.refresh()
        warning = f". But it read as {die.name}: if that was right, run `turncrier learn {name} --forget`"
        differs = die.name != name and (die.sure or kind not in die.may_be)
        return f"Learned this face as the {number} of a {kind}" + warning * differs

    def _search(self, pyramid: Pyramid) -> Array:
        shortest = min(pyramid[0].shape[:2])
        levels = [level for level in range(1, 12) if shortest >> level > 2 * SIZES[0]]
        return self._detector.find(pyramid, levels, _LIKELY_PLACE)

    def _search_box(self, picture: Picture, box: Box) -> Array:
        margin = 32
        left, top = max(0, box[0] - margin) // 16 * 16, max(0, box[1] - margin) // 16 * 16
        found = self._search(Pyramid(picture[top : box[3] + margin, left : box[2] + margin])) + (left, top, 0, 0)
        inside: Array = found[((found[:, :2] >= box[:2]) & (found[:, :2] < box[2:])).all(1)]
        return inside

    def _study(self, pyramid: Pyramid, places: list[Place], scores: dict[Place, float]) -> list[Die]:
        """Each is looked at until it is plain, and all in one batch, which costs far less than one by one."""
        first = zip(places, self._locator.look(pyramid, places), strict=True)
        cases = doubtful = [Case(scores[place], lie) for place, lie in first if lie.kinds[_NOTHING] < _NO_DIE]
        for turn, growth in (0, 1), (2.2, 1), (4.1, 0.93), (5.3, 1.07):
            if loose := [case for case in doubtful if case.needs_a_lie]:
                lies = self._locator.look(pyramid, [(case.lie.at, case.lie.size) for case in loose], mirrored=True)
                for case, lie in zip(loose, lies, strict=True):
                    case.add_lie(lie)
            if doubtful:
                faces = [(case.top, case.lie.size * growth, case.lie.tilt) for case in doubtful]
                for case, look in zip(doubtful, self._faces.look(pyramid, faces, turn), strict=True):
                    case.add_look(look)
            doubtful = [case for case in doubtful if not case.is_plain]
        return [case.die for case in cases if case.die and not case.is_a_blur]

    def _with_lessons(self, pyramid: Pyramid, die: Die) -> Die:
        if not (known := self.lessons.recognise(pyramid, die.top, die.size, die.tilt, die.sure)):
            return die
        return Die(die.at, die.size, die.top, die.tilt, known[0], (known[1],), True, 1, known[:1])


def _overlap(one: Place, other: Place) -> bool:
    """Whether they are one die twice, or a die and a face or a pip of it, or a die and a tray or heap that holds it."""
    small, large = sorted((one[1], other[1]))
    return abs(one[0] - other[0]) < large * (0.95 if small < large * 0.62 else 0.7)


def _apart(places: list[Place]) -> tuple[list[Place], list[Place]]:
    """The first few that do not overlap; and the rest, of which many will prove to be parts of those."""
    batch, rest = list[Place](), list[Place]()
    for place in places:
        (rest if len(batch) == _BATCH or any(_overlap(place, other) for other in batch) else batch).append(place)
    return batch, rest


def _distinct(dice: list[Die]) -> list[Die]:
    kept: list[Die] = []
    for die in sorted(dice, key=lambda die: die.doubt / die.size):
        if not any(_overlap((die.at, die.size), (other.at, other.size)) for other in kept):
            kept.append(die)
    return kept


def _level(dice: list[Die], shape: tuple[int, ...]) -> list[Die]:
    """One that leans unlike the others is cocked, or a side of it has been taken for its top."""
    level, places = Level(), [off_centre(die.at, shape) for die in dice]
    for die, place in zip(dice, places, strict=True):
        if die.sure:
            level.learn(place, die.tilt)
    return [
        replace(die, sure=False) if die.sure and abs(die.tilt - level.flat_tilt(place, die.tilt)) > COCKED else die
        for die, place in zip(dice, places, strict=True)
    ]
