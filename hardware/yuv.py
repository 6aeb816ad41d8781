"""A raw frame of the ribbon camera, and the pictures that are made from it.

rpicam-vid gives `yuv420` in JPEG's colour space, sYCC: BT.601's colours over the full range of 0 to 255.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from hardware.pictures import Picture

# OpenCV's quick conversion expects video's narrower ranges, and would clip the paper and the ink.
_VIDEO_LUMA = 219 / 255, 16  # a gain and an offset
_VIDEO_CHROMA = 224 / 255, 128 * (1 - 224 / 255)
_NOISE = 32  # the most levels by which a pixel varies while nothing moves


@dataclass(frozen=True)
class Yuv:
    """The three planes lie one after another in `rows`. U and V have half of Y's width and half of its height."""

    rows: Picture

    @classmethod
    def empty(cls, width: int, height: int) -> "Yuv":
        """Both sides must be multiples of 8."""
        return cls(np.empty((height * 3 // 2, width), np.uint8))

    def eighth(self) -> Picture:
        """Returns the mean colour of each square of 8 by 8 pixels. Half of the rows are enough for its brightness."""
        luma, chroma = self._planes
        y = cv2.resize(_quartered(luma[1::2]), None, fx=0.5, fy=1)
        u, v = _quartered(chroma).reshape(2, *y.shape)
        return cv2.cvtColor(cv2.merge([y, v, u]), cv2.COLOR_YCrCb2BGR)

    def looks_like(self, other: "Yuv") -> bool:
        """Compares the brightness of every eighth pixel each way, and the colour of every sixteenth."""
        return cv2.norm(self._samples, other._samples, cv2.NORM_INF) <= _NOISE

    @cached_property
    def _samples(self) -> Picture:
        return np.concatenate([plane[4::8, 4::8] for plane in self._planes], None)

    @property
    def _planes(self) -> tuple[Picture, Picture]:
        """Y, and U above V."""
        height = len(self.rows) * 2 // 3
        return self.rows[:height], self.rows[height:].reshape(height, -1)

    def picture(self) -> Picture:
        video = Yuv(np.empty_like(self.rows))
        for full, narrow, scaling in zip(self._planes, video._planes, (_VIDEO_LUMA, _VIDEO_CHROMA), strict=True):
            cv2.convertScaleAbs(full, narrow, *scaling)
        return cv2.cvtColor(video.rows, cv2.COLOR_YUV2BGR_I420)


def _quartered(plane: Picture) -> Picture:
    """OpenCV halves twice sooner than it shrinks once to a quarter."""
    for _ in range(2):
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return plane
