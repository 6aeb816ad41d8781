"""Finds and names the corner indices in a picture, spending effort only where there is doubt."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.cards.classify import Classifier, Look, shifted
from vision.cards.detect import Detector, Detectors, sizes, thin
from vision.net import MODELS
from vision.pixels import FOREIGN_RANKS, JOKER, NOTHING, RANK_CLASSES, RANKS, STRANGE, Array
from vision.pyramid import Pyramid

_NOTHING, _JOKER, _STRANGE = (RANK_CLASSES.index(name) for name in (NOTHING, JOKER, STRANGE))
_LEAST_SCORE, _LIKELY, _STRONG = 0.1, 0.5, 0.8  # of the detector's scores
_FIRST_PIXELS = 65_000  # the search starts at the largest level with no more than these
_EASY_STEP = 7.25  # pixels, at which the detector also finds indices that are a third smaller
_SAMPLE = 10
_MOST_DOUBTS = 80
_MOST_AT_A_LEVEL = 400  # bounds the work on a picture that is all clutter
_SMALLEST_LEVEL = 24  # pixels
_PLAIN = 0.99  # the glance's chance above which a second opinion is not worth its time
_GIANT = 1.5  # steps from an index to the middle of its card
_SHAKES = np.array([(0.05, 0.04, 0.05, 0.08), (-0.05, -0.04, -0.05, -0.06)], np.float32)

# Adds the chance of each foreign letter to the rank that it stands for.
_FOLD = np.eye(len(RANK_CLASSES), _STRANGE + 1, dtype=np.float32)
for _letter, _rank in FOREIGN_RANKS.items():
    _FOLD[RANK_CLASSES.index(_letter), RANKS.index(_rank)] = 1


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
        return 1 - float(self.ranks[_NOTHING])

    @property
    def joker(self) -> bool:
        return bool(self.ranks[_JOKER] > 0.5 * self.real)

    @property
    def clarity(self) -> float:
        """The lesser of the two nets' confidence. An index that is partly covered falls short with one of them."""
        ranks = self.ranks.tolist()
        return float(min(self.score, max(max(ranks[:_JOKER]) * max(self.suits.tolist()), ranks[_JOKER])))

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
            waiting = np.vstack([giants, waiting])
        if len(plain) >= 2:
            # Pips and court figures look like indices of other sizes, and the cards of one picture are much alike.
            known = [abs(corner.step) for corner in plain]
            usual = (sizes(waiting) > 0.5 * min(known)) & (sizes(waiting) < 1.9 * max(known))
            waiting = waiting[usual | (waiting[:, 4] > 0.95)]
        doubtful = self._sift(pyramid, waiting[waiting[:, 4] > _STRONG], plain)
        faint = waiting[waiting[:, 4] <= _STRONG]
        doubtful = np.vstack([doubtful, self._sift(pyramid, faint[_off_whole_cards(faint, plain)], plain)])
        doubtful = thin(doubtful[_apart(doubtful, plain)], _MOST_DOUBTS)
        if not len(doubtful):
            return distinct(plain)
        look = self._ponder(pyramid, doubtful[:, :4])
        return distinct(plain + _corners(look, doubtful[:, 4], look.ranks[:, _NOTHING] < 0.7))

    def _survey(self, detector: Detector, pyramid: Pyramid, finest: int, plain: list[Corner]) -> Array:
        """Search one level, learn the cards' size from its best few, and search only the levels that suit it."""
        rows, columns = pyramid[0].shape[:2]
        start = max(finest, math.ceil(math.log(max(1, rows * columns / _FIRST_PIXELS), 4)))
        coarsest = int(math.log2(max(1, min(rows, columns) / _SMALLEST_LEVEL)))
        found = [np.zeros((0, 5), np.float32)]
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
            here = thin(detector.find(pyramid, level, _LEAST_SCORE), _MOST_AT_A_LEVEL)
            here = here[_apart(here, plain)]
            best = min(_SAMPLE, int((here[:, 4] > _STRONG).sum()))
            found += [self._sift(pyramid, here[:best], plain), here[best:]]
        return thin(np.vstack(found), _MOST_AT_A_LEVEL)

    def _sift(self, pyramid: Pyramid, found: Array, plain: list[Corner]) -> Array:
        """Glance at each. Adds those that are plain to `plain`, and returns those that are worth a longer look."""
        found = found[_apart(found, plain)]
        if not len(found):
            return found
        look, score = self._glance.look(pyramid, found[:, :4]), found[:, 4]
        look.ranks = ranks = look.ranks @ _FOLD
        # Print is easily taken for a joker, so the glance alone never names one.
        settled = (certainty(ranks, look.suits) > _PLAIN) & (score > _LIKELY) & (ranks[:, _JOKER] < 0.5)
        plain += _corners(look, score, settled)
        worthy = ~settled & (ranks[:, _NOTHING] < np.where(score > _LIKELY, 0.98, 0.8))
        return np.column_stack([look.poses, score])[worthy]

    def _ponder(self, pyramid: Pyramid, poses: Array) -> Look:
        """The large net's opinion; where that is in doubt too, its mean over slightly different crops."""
        look = self._study.look(pyramid, poses)
        ranks, suits = look.ranks @ _FOLD, look.suits
        again = (certainty(ranks, suits) < _PLAIN) & (ranks[:, _NOTHING] < 0.9)
        if again.any():
            shaken = np.vstack([shifted(look.poses[again], shake[None]) for shake in _SHAKES])
            more: Look = self._study.look(pyramid, shaken)
            for chances, others in ((ranks, more.ranks @ _FOLD), (suits, more.suits)):
                chances[again] = (chances[again] + others.reshape(len(_SHAKES), int(again.sum()), -1).sum(0)) / (
                    1 + len(_SHAKES)
                )
        return Look(ranks, suits, look.poses, look.inward)


def _corners(look: Look, scores: Array, chosen: Array) -> list[Corner]:
    parts = [part[chosen].tolist() for part in (look.poses, scores, look.inward)]
    parts += [look.ranks[chosen], look.suits[chosen]]
    return [
        Corner(complex(x, y), complex(dx, dy), rank, suit, score, inward=inward)
        for (x, y, dx, dy), score, inward, rank, suit in zip(*parts, strict=True)
    ]


def _places(corners: list[Corner]) -> tuple[Array, Array]:
    return np.array([corner.at for corner in corners], complex), np.array([corner.step for corner in corners], complex)


def _apart(found: Array, corners: list[Corner]) -> Array:
    """Which of those found do not lie on the ink of one of the corners."""
    at, step = _places(corners)
    offset = (found[:, :1] + 1j * found[:, 1:2] - at) / step
    return np.asarray(((abs(offset.imag) > 0.36) | (abs(offset.real) > 0.8)).all(1))


def _off_whole_cards(found: Array, corners: list[Corner]) -> Array:
    """Which of those found do not lie between a card's opposite corners."""
    at, step = _places(corners)
    names = np.array([corner.ranks.argmax() * 4 + corner.suits.argmax() for corner in corners])
    span = (at - at[:, None]) / step[:, None]
    first, second = np.nonzero((names == names[:, None]) & (abs(step / step[:, None] + 1) < 0.3) & (abs(span) < 12))
    half = span[first, second] / 2
    offset = (found[:, :1] + 1j * found[:, 1:2] - at[first]) / step[first] - half
    off: Array = ((abs(offset.real) > abs(half.real) + 0.3) | (abs(offset.imag) > abs(half.imag) + 0.1)).all(1)
    return off


def distinct(corners: list[Corner]) -> list[Corner]:
    """Drop each corner that lies on the ink of a more certain one, such as the J of JOKER."""
    if len(corners) < 2:
        return corners
    ranks, suits = np.array([c.ranks for c in corners]), np.array([c.suits for c in corners])
    joker = ranks[:, _JOKER] > 0.5
    order = np.argsort(
        -(certainty(ranks, suits) + 0.1 * np.array([c.score for c in corners]) + 0.2 * (ranks[:, _JOKER] > 0.9))
    )
    at, step = _places(corners)
    offset = (at[None, :] - at[:, None]) / step[:, None]  # of each column's corner, in each row's own frame
    beside = np.where(joker[:, None], np.where(joker, 0.55, 0.3), 0.36)  # a joker's word has no exact middle
    names = ranks.argmax(1) * 4 + suits.argmax(1)
    beside = np.where(names[:, None] == names, 0.55, beside)
    on_ink = (abs(offset.imag) < beside) & (abs(offset.real) < np.where(joker, 1.5, 1.05)[:, None])
    dropped, kept = np.zeros(len(corners), bool), []
    for number in order.tolist():
        if not dropped[number]:
            kept.append(corners[number])
            dropped |= on_ink[number]
    return kept
