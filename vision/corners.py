"""Finds and names the corner indices in a picture, spending effort only where there is doubt."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.classify import Classifier, Look, shifted
from vision.detect import Detector, Pyramid, sizes, thin
from vision.net import MODELS
from vision.pixels import FOREIGN_RANKS, JOKER, NOTHING, RANK_CLASSES, RANKS, STRANGE, Array

_NOTHING, _JOKER, _STRANGE = (RANK_CLASSES.index(name) for name in (NOTHING, JOKER, STRANGE))
_LEAST_SCORE = 0.12
_MOST_AT_A_LEVEL = 400  # bounds the work on a picture that is all clutter
_SMALLEST_LEVEL = 24  # pixels
_PLAIN = 0.985  # the glance's chance above which a second opinion is not worth its time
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

    @property
    def real(self) -> float:
        """The chance that this is an index at all."""
        return 1 - float(self.ranks[_NOTHING])

    @property
    def joker(self) -> bool:
        return bool(self.ranks[_JOKER] > 0.5 * self.real)

    @property
    def pose(self) -> Array:
        return np.array([self.at.real, self.at.imag, self.step.real, self.step.imag], np.float32)


def certainty(ranks: Array, suits: Array) -> Array:
    """For each row, the chance of its likeliest card."""
    best: Array = np.maximum(ranks[:, :_JOKER].max(1) * suits.max(1), ranks[:, _JOKER])
    return best


class CornerFinder:
    def __init__(self, models: Path = MODELS) -> None:
        self._detector = Detector(models / "detector.onnx")
        self._glance = Classifier(models / "glance.onnx")
        self.study = Classifier(models / "study.onnx")

    def find(self, pyramid: Pyramid, finest: int = 0) -> list[Corner]:
        """Look from coarse to fine, and stop when the cards found are too large to need a finer level."""
        shape = pyramid[0].shape[:2]
        coarsest = max(finest, int(np.log2(max(1, min(shape) / _SMALLEST_LEVEL))))
        corners: list[Corner] = []
        clear = np.zeros((0, 4), np.float32)  # the poses that need no further look
        # The coarse levels cost next to nothing, and go together.
        first = min(coarsest, max(finest, 2))
        for levels in [range(first, coarsest + 1), *([level] for level in range(first - 1, finest - 1, -1))]:
            found = np.vstack([self._detector.find(pyramid, level, _LEAST_SCORE) for level in levels])
            found = thin(found, _MOST_AT_A_LEVEL)
            found = found[_apart(found, clear)]
            if len(found):
                new, plain = self._name(pyramid, found)
                corners, clear = corners + new, np.vstack([clear, plain])
            # One card's indices may be half as large as another's, in a picture taken from a slant.
            if len(clear) >= 2 and np.percentile(sizes(clear), 20) > 7.5 * 2 ** levels[0]:
                break
        return distinct(corners)

    def _name(self, pyramid: Pyramid, found: Array) -> tuple[list[Corner], Array]:
        look = self._glance.look(pyramid, found[:, :4])
        ranks, suits, poses = look.ranks @ _FOLD, look.suits, look.poses
        plain = certainty(ranks, suits) > _PLAIN
        doubtful = ~plain & (ranks[:, _NOTHING] < np.where(found[:, 4] > 0.5, 0.99, 0.8)) & _apart(poses, poses[plain])
        if doubtful.any():
            ranks[doubtful], suits[doubtful], poses[doubtful] = self._ponder(pyramid, poses[doubtful])
        kept = (plain | doubtful) & (ranks[:, _NOTHING] < 0.7)
        corners = [
            Corner(complex(x, y), complex(dx, dy), rank, suit, score)
            for (x, y, dx, dy), rank, suit, score in zip(
                poses[kept].tolist(), ranks[kept], suits[kept], found[kept, 4].tolist(), strict=True
            )
        ]
        return corners, poses[kept & (certainty(ranks, suits) > _PLAIN)]

    def _ponder(self, pyramid: Pyramid, poses: Array) -> tuple[Array, Array, Array]:
        """The large net's opinion; where that is in doubt too, its mean over slightly different crops."""
        look = self.study.look(pyramid, poses)
        ranks, suits = look.ranks @ _FOLD, look.suits
        again = (certainty(ranks, suits) < _PLAIN) & (ranks[:, _NOTHING] < 0.9)
        if again.any():
            shaken = np.vstack([shifted(look.poses[again], shake[None]) for shake in _SHAKES])
            more: Look = self.study.look(pyramid, shaken)
            for chances, others in ((ranks, more.ranks @ _FOLD), (suits, more.suits)):
                chances[again] = (chances[again] + others.reshape(len(_SHAKES), int(again.sum()), -1).sum(0)) / (
                    1 + len(_SHAKES)
                )
        return ranks, suits, look.poses


def _apart(poses: Array, others: Array) -> Array:
    """Which poses do not lie on one of the others."""
    distance = np.hypot(poses[:, None, 0] - others[:, 0], poses[:, None, 1] - others[:, 1])
    apart: Array = (distance > 0.38 * sizes(others)).all(1)
    return apart


def distinct(corners: list[Corner]) -> list[Corner]:
    """Drop each corner that lies on the ink of a more certain one, such as the J of JOKER."""
    if len(corners) < 2:
        return corners
    ranks, suits = np.array([c.ranks for c in corners]), np.array([c.suits for c in corners])
    joker = ranks[:, _JOKER] > 0.5
    order = np.argsort(
        -(certainty(ranks, suits) + 0.1 * np.array([c.score for c in corners]) + 0.2 * (ranks[:, _JOKER] > 0.9))
    )
    at, step = np.array([c.at for c in corners]), np.array([c.step for c in corners])
    offset = (at[None, :] - at[:, None]) / step[:, None]  # of each column's corner, in each row's own frame
    beside = np.where(joker[:, None], np.where(joker, 0.55, 0.3), 0.36)  # a joker's word has no exact middle
    on_ink = (abs(offset.imag) < beside) & (abs(offset.real) < np.where(joker, 1.5, 1.05)[:, None])
    dropped, kept = np.zeros(len(corners), bool), []
    for number in order.tolist():
        if not dropped[number]:
            kept.append(corners[number])
            dropped |= on_ink[number]
    return kept
