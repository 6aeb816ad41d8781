"""Finds and names the corner indices in a picture, spending effort only where there is doubt.

A picture has a few dozen of them. For so few, plain lists and complex numbers are mostly quicker than arrays.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np

from vision.cards.classify import Classifier
from vision.cards.detect import Detector, Detectors, thin
from vision.net import MODELS
from vision.pixels import FOREIGN_RANKS, JOKER, NOTHING, RANK_CLASSES, RANKS, STRANGE, Array
from vision.pyramid import Pyramid

_NOTHING, _JOKER, _STRANGE = (RANK_CLASSES.index(name) for name in (NOTHING, JOKER, STRANGE))
_LEAST_SCORE, _LIKELY, _STRONG = 0.1, 0.5, 0.8  # of the detector's scores
_FIRST_PIXELS = 65_000  # the search starts at the largest level with no more than these
_EASY_STEP = 7.25  # pixels, at which the detector also finds indices that are a third smaller
_SAMPLE = 10
_FEW = 3  # places, which are not worth a run of the net to themselves
_MOST_DOUBTS = 80
_MOST_AT_A_LEVEL = 400  # bounds the work on a picture that is all clutter
_SMALLEST_LEVEL = 24  # pixels
_PLAIN = 0.99  # the glance's chance above which a second opinion is not worth its time
_GIANT = 1.5  # steps from an index to the middle of its card
_SHAKES = (0.05, 0.04, 0.05, 0.08), (-0.05, -0.04, -0.05, -0.06)

# Adds the chance of each foreign letter to the rank that it stands for.
_FOLD = np.eye(len(RANK_CLASSES), _STRANGE + 1)
for _letter, _rank in FOREIGN_RANKS.items():
    _FOLD[RANK_CLASSES.index(_letter), RANKS.index(_rank)] = 1


class Place(NamedTuple):
    """Where an index may be."""

    at: complex
    step: complex
    score: float  # the detector's

    def shifted(self, across: float, down: float, turn: float, growth: float) -> "Place":
        """Each is a share of its own step."""
        at, step, score = self
        return Place(at + step * complex(down, -across), step * complex(1 + growth, -turn), score)


@dataclass(slots=True)
class Corner:
    at: complex  # x + iy
    step: complex  # from the rank to the suit
    ranks: Array  # chances: the thirteen ranks, then joker, nothing and strange
    suits: Array
    score: float  # the detector's
    cut: bool = False  # by the picture's edge; half a 6 or an 8 is easily a 5
    inward: complex = 2.9 - 2.4j  # to its card's middle, in steps
    on_paper: bool = True

    @property
    def giant(self) -> bool:
        """Whether it is so large that its card has little else."""
        return abs(self.inward) < _GIANT

    @property
    def middle(self) -> complex:
        return self.at + self.step * self.inward

    @property
    def real(self) -> float:
        """The chance that this is an index at all."""
        return 1 - float(self.ranks.item(_NOTHING))

    @property
    def joker(self) -> bool:
        return bool(self.ranks.item(_JOKER) > 0.5 * self.real)

    @property
    def certainty(self) -> float:
        """The chance of its likeliest card."""
        ranks = self.ranks.tolist()
        return float(max(max(ranks[:_JOKER]) * max(self.suits.tolist()), ranks[_JOKER]))

    @property
    def clarity(self) -> float:
        """The lesser of the two nets' confidence. An index that is partly covered falls short with one of them."""
        return min(self.score, self.certainty)

    @property
    def place(self) -> Place:
        return Place(self.at, self.step, self.score)

    @property
    def pose(self) -> Array:
        return np.array([self.at.real, self.at.imag, self.step.real, self.step.imag], np.float32)


def certainty(ranks: Array, suits: Array) -> Array:
    """For each row, the chance of its likeliest card."""
    best: Array = np.maximum(ranks[:, :_JOKER].max(1) * suits.max(1), ranks[:, _JOKER])
    return best


class CornerFinder:
    def __init__(self, models: Path = MODELS) -> None:
        self._detectors = Detectors(models)
        self._glance = Classifier(models / "glance.onnx")
        self._study = Classifier(models / "study.onnx")

    def find(self, pyramid: Pyramid, finest: int = 0) -> list[Corner]:
        """`finest` is the largest level of the pyramid that may be searched."""
        plain: list[Corner] = []
        waiting = self._survey(self._detectors.usual, pyramid, finest, plain)
        if len(plain) < 2 or any(corner.giant for corner in plain):
            # A giant index is twice the size of its deck's jokers' word, for which the finest level is chosen.
            giants = self._survey(self._detectors.giant, pyramid, finest + 1, plain)
            waiting = giants + waiting
        if len(plain) >= 2:
            waiting = _of_usual_size(waiting, plain)
        waiting = _apart(waiting, plain)
        strong, doubtful = [place for place in waiting if place.score > _STRONG], []
        if len(strong) > _FEW:  # then the cards that they make may spare many faint places
            strong, doubtful = [], self._sift(pyramid, strong, plain)
        faint = _off_whole_cards([place for place in waiting if place.score <= _STRONG], plain)
        doubtful += self._sift(pyramid, strong + _apart(faint, plain), plain)
        doubtful = _thinned(_apart(doubtful, plain), _MOST_DOUBTS)
        return distinct(plain + [corner for corner in self._ponder(pyramid, doubtful) if corner.real > 0.3])

    def _survey(self, detector: Detector, pyramid: Pyramid, finest: int, plain: list[Corner]) -> list[Place]:
        """Search one level, learn the cards' size from its best few, and search only the levels that suit it."""
        rows, columns = pyramid[0].shape[:2]
        start = max(finest, math.ceil(math.log(max(1, rows * columns / _FIRST_PIXELS), 4)))
        coarsest = int(math.log2(max(1, min(rows, columns) / _SMALLEST_LEVEL)))
        waiting: list[Place] = []
        finer, searched = range(start - 1, finest - 1, -1), float(start)
        level: float
        for level in (start, *finer[:1], *range(start + 1, coarsest + 1), *finer[1:]):
            # From a slant, one card's indices may be half as large again as another's.
            if len(plain) >= 2 and level > start and max(abs(corner.step) for corner in plain) < 4.8 * 2**level:
                continue
            if len(plain) >= 2 and level < start:
                level = max(level, math.log2(min(abs(corner.step) for corner in plain) / _EASY_STEP))
                if level > searched - 0.1:
                    continue
            searched = min(searched, level)
            here = _apart(_places(thin(detector.find(pyramid, level, _LEAST_SCORE), _MOST_AT_A_LEVEL)), plain)
            strong = [place for place in here if place.score > _STRONG]
            best = strong[:_SAMPLE] + (_of_usual_size(strong[_SAMPLE:], plain) if len(plain) >= 2 else [])
            glanced = set(best)
            waiting += self._sift(pyramid, best, plain) + [place for place in here if place not in glanced]
        return _thinned(waiting, _MOST_AT_A_LEVEL)

    def _sift(self, pyramid: Pyramid, places: list[Place], plain: list[Corner]) -> list[Place]:
        """Glance at each. Adds those that are plain to `plain`, and returns those that are worth a longer look."""
        worthy = []
        for corner in _look(self._glance, pyramid, places):
            likely = corner.score > _LIKELY
            # Print is easily taken for a joker, so the glance alone never names one.
            if likely and corner.certainty > _PLAIN and corner.ranks[_JOKER] < 0.5:
                plain.append(corner)
            elif corner.real > (0.02 if likely else 0.2):
                worthy.append(corner.place)
        return worthy

    def _ponder(self, pyramid: Pyramid, places: list[Place]) -> list[Corner]:
        """The large net's opinion; where that is in doubt too, its mean over slightly different crops."""
        corners = _look(self._study, pyramid, places)
        again = [corner for corner in corners if corner.certainty < _PLAIN and corner.real > 0.1]
        shaken = _look(self._study, pyramid, [corner.place.shifted(*shake) for shake in _SHAKES for corner in again])
        for number, corner in enumerate(again):
            looks = [corner, *shaken[number :: len(again)]]
            corner.ranks = sum((look.ranks for look in looks[1:]), corner.ranks) / len(looks)
            corner.suits = sum((look.suits for look in looks[1:]), corner.suits) / len(looks)
        return corners


def _look(classifier: Classifier, pyramid: Pyramid, places: list[Place]) -> list[Corner]:
    """Returns what a net makes of each place, at the pose to which it corrects it."""
    if not places:
        return []
    ranks, suits, corrections, inwards = classifier.look(pyramid, _rows(places)[:, :4])
    ranks, corners = ranks @ _FOLD, []
    for row, (place, by, inward) in enumerate(zip(places, corrections.tolist(), inwards.tolist(), strict=True)):
        at, step, score = place.shifted(*by)
        corners.append(Corner(at, step, ranks[row], suits[row], score, inward=inward))
    return corners


def _places(rows: Array) -> list[Place]:
    return [Place(complex(x, y), complex(dx, dy), score) for x, y, dx, dy, score in rows.tolist()]


def _rows(places: Sequence[Place]) -> Array:
    return np.array([(at.real, at.imag, step.real, step.imag, score) for at, step, score in places])


def _thinned(places: list[Place], most: int) -> list[Place]:
    return _places(thin(_rows(places), most)) if len(places) > 1 else places


def _name(corner: Corner) -> tuple[int, int]:
    return int(corner.ranks.argmax()), int(corner.suits.argmax())


def _of_usual_size(places: list[Place], corners: list[Corner]) -> list[Place]:
    """Pips and court figures look like indices of other sizes, and the cards of one picture are much alike."""
    known = [abs(corner.step) for corner in corners]
    least, most = 0.5 * min(known), 1.9 * max(known)
    return [place for place in places if least < abs(place.step) < most or place.score > 0.95]


def _apart(places: list[Place], corners: list[Corner]) -> list[Place]:
    """Returns those that do not lie on the ink of one of the corners."""
    if not (places and corners):
        return places
    at, step = np.array([corner.at for corner in corners]), np.array([corner.step for corner in corners])
    return _outside(places, at, step, 0.8, 0.36)


def _off_whole_cards(places: list[Place], corners: list[Corner]) -> list[Place]:
    """Returns those that do not lie between a card's opposite corners."""
    namesakes: dict[tuple[int, int], list[Corner]] = {}
    for corner in corners if places else ():
        namesakes.setdefault(_name(corner), []).append(corner)
    cards = []  # each one's middle, its first corner's step, and the way from there to its middle, in steps
    for one, other in (pair for group in namesakes.values() for pair in permutations(group, 2)):
        if abs(other.step / one.step + 1) < 0.3 and abs(half := (other.at - one.at) / one.step / 2) < 6:
            cards.append(((one.at + other.at) / 2, one.step, half))
    if not cards:
        return places
    middle, step, way = np.array(cards).T
    return _outside(places, middle, step, abs(way.real) + 0.3, abs(way.imag) + 0.1)


def _outside(
    places: list[Place], middle: Array, step: Array, along: Array | float, across: Array | float
) -> list[Place]:
    """Returns those that lie in none of the oblongs, which reach so many of their steps from their middles."""
    offset = (np.array([place.at for place in places])[:, None] - middle) / step
    return list(compress(places, ((abs(offset.real) > along) | (abs(offset.imag) > across)).all(1).tolist()))


def distinct(corners: list[Corner]) -> list[Corner]:
    """Drop each corner that lies on the ink of a more certain one, such as the J of JOKER."""
    kept: list[Corner] = []
    reach = 1.6 * max((abs(corner.step) for corner in corners), default=0)  # no ink goes further
    for corner in sorted(corners, key=lambda c: -(c.certainty + 0.1 * c.score + (0.2 if c.ranks[_JOKER] > 0.9 else 0))):
        at = corner.at
        if not any(_lies_on(corner, other) for other in kept if abs(other.at - at) < reach):
            kept.append(corner)
    return kept


def _lies_on(corner: Corner, ink: Corner) -> bool:
    offset, on_a_joker = (corner.at - ink.at) / ink.step, ink.ranks[_JOKER] > 0.5
    # A joker's word has no exact middle.
    alike = _name(corner) == _name(ink) or (on_a_joker and corner.ranks[_JOKER] > 0.5)
    beside = 0.55 if alike else 0.3 if on_a_joker else 0.36
    return abs(offset.imag) < beside and abs(offset.real) < (1.5 if on_a_joker else 1.05)
