"""Remembers what the bare table looks like, to tell a card that was taken away from one that is covered."""

import cv2
import numpy as np

from vision.pixels import Array
from vision.tracking.live import CELL, Observation

_SETTLED = 2.5  # seconds for which a spot must be still before it is taken for table
_EVERY = 0.5


class Background:
    def __init__(self, observation: Observation, cards: list[tuple[complex, float]]) -> None:
        """`cards` are the middles and reaches of those already lying there, under which the table must be guessed."""
        self._now = self._smooth(observation)
        self._bare = self._now.copy()
        under = self._near(cards)
        self._bare[under] = np.median(self._now[~under] if not under.all() else self._now.reshape(-1, 3), 0)
        self._changed_at = np.full(self._now.shape[:2], -1e9)
        self._gain: Array = np.ones(3, np.float32)  # of the whole picture, since the start
        self._light = self._gain
        self._learned_at = self._moved_at = observation.time

    def see(self, observation: Observation, cards: list[tuple[complex, float]]) -> None:
        now = observation.time
        if observation.changed is not None:
            touched = cv2.dilate(observation.changed, np.ones((5, 5), np.uint8))  # the smoothing spreads a change
            self._changed_at[touched > 0] = self._moved_at = now
            self._now = self._smooth(observation)
            self._gain = np.median((self._now[::5, ::5] / self._bare[::5, ::5]).reshape(-1, 3), 0)
            if observation.sightings:  # so this is how the table is lit now, and no sleeve over the lens
                self._light = self._gain
        # Shortly after the last change everything has been learned, and a still table costs nothing.
        if now - self._learned_at >= _EVERY and self._learned_at <= self._moved_at + _SETTLED:
            self._learned_at = now
            free = (now - self._changed_at > _SETTLED) & ~self._near(cards)
            self._bare[free] = self._now[free] / self._gain

    def is_bare(self, points: list[complex]) -> bool:
        gain = self._gain
        if not any(g.max() < 1.25 * g.min() and 0.5 < g[1] < 2 for g in (gain, gain / self._light)):
            return False
        # One point in three may differ: a chip may have slid there, or the camera moved.
        ratios = [self._now[cell] / (self._bare[cell] * gain) for cell in map(self._cell, points)]
        return sum(r.max() < 1.3 and r.min() > 0.72 and r.max() < 1.17 * r.min() for r in ratios) > 0.6 * len(ratios)

    def disturbed_at(self, points: list[complex]) -> float:
        """When anything last moved at these points."""
        return max(float(self._changed_at[self._cell(point)]) for point in points)

    def _smooth(self, observation: Observation) -> Array:
        # The offset keeps ratios tame where the table is nearly black.
        return cv2.blur(observation.thumbnail, (3, 3)).astype(np.float32) + 12

    def _cell(self, at: complex) -> tuple[int, int]:
        rows, columns = self._now.shape[:2]
        return min(max(int(at.imag // CELL), 0), rows - 1), min(max(int(at.real // CELL), 0), columns - 1)

    def _near(self, cards: list[tuple[complex, float]]) -> Array:
        mask = np.zeros(self._now.shape[:2], np.uint8)
        for at, reach in cards:
            cv2.circle(mask, self._cell(at)[::-1], round(1.5 * reach / CELL) + 2, (1,), -1)
        return mask > 0
