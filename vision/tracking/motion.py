"""Where a fixed camera's view has moved, and when."""

import cv2
import numpy as np

from vision.pixels import Mask, Picture
from vision.tracking.cells import changes
from vision.tracking.tuning import TUNING


class Motion:
    def __init__(self, thumbnail: Picture, now: float) -> None:
        self.stirred = np.full(thumbnail.shape[:2], -np.inf)  # for each cell, when it last moved
        self.stirred_at = -np.inf  # the latest of those
        self.last = thumbnail
        self._rest = thumbnail.copy()  # each cell as it last lay still for a good while
        self._rested_at = now

    def see(self, thumbnail: Picture, now: float, may_have_moved: bool) -> None:
        if may_have_moved and cv2.countNonZero(moving := changes(thumbnail, self.last)):
            self.stirred[moving.view(bool)] = self.stirred_at = now
        if self._rested_at < self.stirred_at + TUNING.doubt:
            self._rested_at = now
            cv2.copyTo(thumbnail, ~self.within(TUNING.doubt, now) & 1, self._rest)
        self.last = thumbnail

    def within(self, seconds: float, now: float) -> Mask:
        """The cells that have moved in that time."""
        return (self.stirred > now - seconds).view(np.uint8)

    def since_rest(self) -> Mask:
        """The cells that differ from how they last lay. What an arm has only passed over does not."""
        return changes(self.last, self._rest)
