"""A picture to the dice in it."""

from pathlib import Path

import numpy as np

from vision.dice import lesson_files
from vision.dice.classes import KINDS, NOTHING
from vision.dice.crops import flatten
from vision.dice.detect import SIZES, Detector, thin
from vision.dice.faces import FaceReader, Look
from vision.dice.judge import Die, judge
from vision.dice.lessons import DiceLessons
from vision.dice.locate import Locator
from vision.net import MODELS
from vision.pictures import BadPicture
from vision.pixels import Array, Picture
from vision.pyramid import Pyramid

Box = tuple[int, int, int, int]  # left, top, right, bottom
_MOST_PLACES = 120  # that are looked at in one picture
_LIKELY_PLACE, _PLAINLY_A_DIE = 0.15, 0.01
_PLAIN = 0.99  # the chance at which no more looks are needed
_NOTHING = KINDS.index(NOTHING)


class DiceReader:
    def __init__(self, learned: Path | None = None, models: Path = MODELS) -> None:
        """`learned` is the folder of faces that have been taught."""
        self._detector = Detector(models / "dice-detector.onnx")
        self._locator, self._faces = Locator(models / "dice-locator.onnx"), FaceReader(models / "dice-faces.onnx")
        self._learned, self.lessons = learned, DiceLessons(learned, self._faces)

    def read(self, picture: Picture, within: list[Box] | None = None) -> list[Die]:
        """Every die, of whatever kind; or only those whose middles are `within` some boxes."""
        pyramid, dice = Pyramid(picture), list[Die]()
        found = [self._search(pyramid)] if within is None else [self._search_box(picture, box) for box in within]
        for x, y, size, _ in thin(np.vstack(found), _MOST_PLACES).tolist():
            if any(_overlap(complex(x, y), size, die) and die.doubt < _PLAINLY_A_DIE for die in dice):
                continue
            if die := self._study(pyramid, complex(x, y), size):
                dice.append(die)
        return _distinct(dice)

    def teach(self, kind: str, number: int, picture: Picture) -> str:
        """Learn the top face of the one die in the picture. Returns what was learned, in words."""
        assert self._learned
        if len(dice := self.read(picture)) != 1:
            raise BadPicture(f"{len(dice)} dice are in view: show this one alone" if dice else "no die is in view")
        lesson_files.keep(
            self._learned, kind, number, flatten(Pyramid(picture), dice[0].top, dice[0].size, dice[0].tilt)
        )
        self.lessons.refresh()
        return f"Learned this face as the {number} of a {kind}"

    def _search(self, pyramid: Pyramid) -> Array:
        shortest = min(pyramid[0].shape[:2])
        levels = [level for level in range(1, 12) if shortest >> level > 2 * SIZES[0]]
        return np.vstack([np.zeros((0, 4)), *(self._detector.find(pyramid, level, _LIKELY_PLACE) for level in levels)])

    def _search_box(self, picture: Picture, box: Box) -> Array:
        margin = 32
        left, top = max(0, box[0] - margin) // 16 * 16, max(0, box[1] - margin) // 16 * 16
        found = self._search(Pyramid(picture[top : box[3] + margin, left : box[2] + margin])) + (left, top, 0, 0)
        inside: Array = found[((found[:, :2] >= box[:2]) & (found[:, :2] < box[2:])).all(1)]
        return inside

    def _study(self, pyramid: Pyramid, at: complex, size: float) -> Die | None:
        first = self._locator.look(pyramid, at, size)
        if first.kinds[_NOTHING] > 0.97:
            return None
        lies, looks = [first, self._locator.look(pyramid, first.at, first.size, mirrored=True)], list[Look]()
        lie = lies[1]
        top = (first.top + lie.top) / 2 if abs(first.top - lie.top) < 0.3 * lie.size else lie.top
        for turn, growth in (0, 1), (2.2, 1), (4.1, 0.93), (5.3, 1.07):
            looks.append(self._faces.look(pyramid, top, lie.size * growth, lie.tilt, turn))
            top, die = looks[-1].top, judge(lies, looks)
            if die is None or (die.chance > _PLAIN and len(looks) > bool(die.guesses)):
                break
        return die and self._with_lessons(pyramid, die)

    def _with_lessons(self, pyramid: Pyramid, die: Die) -> Die:
        if not (known := self.lessons.recognise(pyramid, die.top, die.size, die.tilt, die.sure)):
            return die
        return Die(die.at, die.size, die.top, die.tilt, known[0], (known[1],), True, 1, known[:1])


def _overlap(at: complex, size: float, die: Die) -> bool:
    """Whether a find is that die again, a face or a pip of it, or a tray or a heap that holds it."""
    small, large = sorted((size, die.size))
    return abs(at - die.at) < large * (0.95 if small < large * 0.62 else 0.7)


def _distinct(dice: list[Die]) -> list[Die]:
    kept: list[Die] = []
    for die in sorted(dice, key=lambda die: die.doubt / die.size):
        if not any(_overlap(die.at, die.size, other) for other in kept):
            kept.append(die)
    return kept
