"""What is moving in a fixed camera's view: hands, which reach in from its edge, and dice, which roll free."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.pixels import Mask, Picture
from vision.throws.tuning import TUNING
from vision.tracking.cells import CELL, spread
from vision.tracking.motion import Motion

_ARM, _TOO_BIG = 6, 40  # dice of area: of a hand that touches the edge; of anything else that is no throw


def near(at: complex, reach: float) -> tuple[slice, slice]:
    """The cells within that many pixels."""
    top, left = max(0, round((at.imag - reach) / CELL)), max(0, round((at.real - reach) / CELL))
    bottom, right = round((at.imag + reach) / CELL), round((at.real + reach) / CELL)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


@dataclass(frozen=True)
class Moment:
    time: float
    moving: Mask
    hands: Mask
    busy: Mask  # the hands that move
    rolling: Mask


class Stir:
    def __init__(self, thumbnail: Picture, now: float) -> None:
        self._motion, self._nothing = Motion(thumbnail, now), np.zeros(thumbnail.shape[:2], np.uint8)
        self._moments: deque[Moment] = deque(maxlen=60)  # only those in which something moved
        self.now = Moment(now, *[self._nothing] * 4)

    def see(self, thumbnail: Picture, now: float, size: float) -> None:
        """`size` is that of the table's dice."""
        self._motion.see(thumbnail, now, True)
        self.now = Moment(now, *[self._nothing] * 4)
        if self._motion.stirred_at < now - TUNING.flight:
            return
        moving, new = self._motion.within(1e-6, now), self._motion.since_rest()
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(new, cv2.MORPH_CLOSE, np.ones((3, 3))))
        at_edge = (stats[:, :2] == 0).any(1) | (stats[:, :2] + stats[:, 2:4] == new.shape[::-1]).any(1)
        hand = stats[:, 4] > np.where(at_edge, _ARM, _TOO_BIG) * np.pi * (size / CELL + 0.5) ** 2
        hand[0], owners = False, np.asarray(labels, np.int32)
        busy = hand & (np.bincount(owners[moving > 0], minlength=len(hand)) > 3)
        hands = hand[owners].view(np.uint8)
        self.now = Moment(now, moving, hands, busy[owners].view(np.uint8), moving & new & ~spread(hands, 1))
        self._moments.append(self.now)

    def was_placed(self, at: complex, size: float, landed: float) -> bool:
        """Whether a hand drew back from a die that nobody saw roll. For one frame, fingertips look like rolling."""
        lately = [moment for moment in self._moments if landed - TUNING.flight < moment.time < landed]
        own, about = near(at, size * 0.6), near(at, size * 6)
        held = [moment.time for moment in lately if moment.hands[own].mean() > 0.5]
        if not held:
            return False
        rolled = [moment for moment in lately if moment.rolling[about].sum() > 1.5 * (size / CELL) ** 2]
        return sum(moment.time > held[-1] for moment in rolled) < 2 and sum(m.time < held[0] for m in rolled) < 2

    def rolling_since(self, at: complex, size: float, landed: float) -> float:
        """When the dice about a place began to roll. A die that is hard to see may be found well after they stop."""
        began, about = landed, near(at, size * TUNING.scatter / 2)
        for moment in reversed(self._moments):
            follows = began == landed or began - moment.time < 0.25
            if follows and landed - TUNING.rolling < moment.time < began and moment.rolling[about].any():
                began = moment.time
        return began
