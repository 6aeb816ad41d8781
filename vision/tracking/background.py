"""Remembers what the table looks like without its cards, to tell a card that has gone from one that is covered."""

import cv2
import numpy as np

from vision.cards.outline import Outline
from vision.pixels import Array
from vision.tracking.cells import CELL, covered, samples, spread
from vision.tracking.live import Observation
from vision.tracking.tuning import TUNING

# On a log scale a change of light adds a constant. The offset keeps it tame where the table is nearly black.
_LOG = np.log(np.arange(256, dtype=np.float32) + 12)
_NUDGES = np.array([(row, column) for row in range(-2, 3) for column in range(-2, 3)])  # cells that a bump may hide
_ADAPTS = 2.5  # a camera's own exposure and white balance may move by this many times the usual shade and tint


def _smooth(thumbnail: Array) -> Array:
    return cv2.LUT(cv2.blur(thumbnail, (3, 3)), _LOG)


def _alike(light: Array, other: Array, times: float = 1) -> Array:
    blue, green, red = (light - other).T  # NumPy is slow along an axis of three
    tint = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
    alike: Array = (tint < TUNING.tint * times) & (abs(blue + green + red) < 3 * TUNING.shade * times)
    return alike


class Background:
    def __init__(self, seen: Observation) -> None:
        """Under the cards that already lie there, the table is guessed."""
        thumbnail, cards = seen.shot.thumbnail, [s.outline for s in seen.sightings] + seen.bodies
        self._guessed = spread(covered((card.grown(1.1) for card in cards), thumbnail.shape), 1)
        guess = thumbnail.copy()
        if (around := thumbnail[spread(self._guessed, 3) > self._guessed]).size:
            guess[self._guessed > 0] = np.median(around, 0)
        self._bare, self._now = _smooth(guess), _smooth(thumbnail)
        self._light = self._gain = np.zeros(3, np.float32)  # as last made sure of, and as most of the frame has it
        self._learned_at = seen.time

    def see(self, seen: Observation, lying: list[Outline]) -> None:
        """`lying` are the cards that are thought to be there, in view or not."""
        now = seen.time
        learning = now - self._learned_at > 1 and self._learned_at <= seen.motion.stirred_at + TUNING.learn
        if not (seen.read or learning or seen.motion.stirred_at == now):
            return
        self._now = _smooth(seen.shot.thumbnail)
        gains = np.sort((self._now[::6, ::6] - self._bare[::6, ::6]).reshape(-1, 3), 0)
        self._gain = (gains[(len(gains) - 1) // 2] + gains[len(gains) // 2]) / 2  # far quicker than `np.median`
        if not (seen.read or learning):
            return
        # An arm over most of the table looks like a change of light, but the table round a card that shows does not.
        cards = spread(covered(lying, self._now.shape), 2)
        rim = spread(covered((s.outline for s in seen.sightings if s.whole), cards.shape), 4) > cards
        change = (self._now - self._bare).reshape(-1, 3).compress(rim.ravel(), 0)
        if not lying or (len(change) and _alike(change, self._gain, 2).mean() > 0.7):
            self._light = self._gain
        if learning:
            self._learned_at = now
            free = (now - seen.motion.stirred > TUNING.learn) & (cards == 0)
            self._bare[free], self._guessed[free] = self._now[free] - self._light, 0

    def follow(self, turn: complex, shift: complex) -> None:
        """The cards have all moved alike. If the table has too, it was the camera."""
        shift = (shift + (turn - 1) * (CELL / 2) * (1 + 1j)) / CELL
        move = np.array([(turn.real, -turn.imag, shift.real), (turn.imag, turn.real, shift.imag)])
        moved = cv2.warpAffine(self._bare, move, self._bare.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        before, after = (np.minimum(abs(self._now - bare - self._gain), 0.2).mean() for bare in (self._bare, moved))
        if after < before:
            self._bare, self._guessed = moved, cv2.warpAffine(self._guessed, move, self._bare.shape[1::-1])

    def is_paler(self, outline: Outline) -> bool:
        """Says whether most of it is plainly paler than the bare table, in the light that most of the frame has."""
        cells = samples(outline, self._now.shape)
        return bool(np.median(self._now[cells] - self._bare[cells] - self._gain) > TUNING.shade / 2)

    def is_bare(self, outline: Outline, wholly: bool = False) -> bool:
        """Whether it looks as it did before any card came, with the light allowed for: mostly, or `wholly`."""
        rows, columns = samples(outline, self._now.shape)
        if len(rows) < 12:
            return False
        height, width = self._now.shape[:2]
        there = (rows + _NUDGES[:, :1]).clip(0, height - 1), (columns + _NUDGES[:, 1:]).clip(0, width - 1)
        bare = self._bare[there]
        change = self._now[rows, columns] - bare
        usual = np.sort(change, 1)[:, len(rows) // 2]
        slack = 2.5 if self._guessed[rows, columns].mean() > 0.5 and not wholly else 1
        # Lettering comes out a little differently with each change of light, and each bump.
        allowed = TUNING.grain * slack + 0.3 * bare.std(1, keepdims=True)
        even = (abs(change - usual[:, None]) < allowed).all(2).mean(1) > (0.98 if wholly else 0.75)
        lit = _alike(usual, self._light, slack)
        if _alike(self._gain, self._light, _ADAPTS):
            lit |= _alike(usual, self._gain, slack)
        return bool((even & lit).any())
