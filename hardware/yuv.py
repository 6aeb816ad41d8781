"""A raw frame of the ribbon camera, and the pictures that are made from it.

rpicam-vid gives `yuv420` in JPEG's colour space, sYCC: BT.601's colours over the full range of 0 to 255.
"""

from dataclasses import dataclass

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
        """Returns the mean colour of each square of 8 by 8 pixels."""
        luma, chroma = _planes(self.rows)
        u, v = np.split(_halved(chroma.reshape(len(luma), -1), 2), 2)
        return cv2.cvtColor(cv2.merge([_halved(luma, 3), v, u]), cv2.COLOR_YCrCb2BGR)

    def looks_like(self, other: "Yuv") -> bool:
        """Compares the brightness of one pixel in each square of 8 by 8."""
        ours, theirs = (_planes(frame.rows)[0][4::8, 4::8] for frame in (self, other))
        return cv2.norm(ours, theirs, cv2.NORM_INF) <= _NOISE

    def picture(self) -> Picture:
        video = np.empty_like(self.rows)
        for full, narrow, scaling in zip(_planes(self.rows), _planes(video), (_VIDEO_LUMA, _VIDEO_CHROMA), strict=True):
            cv2.convertScaleAbs(full, narrow, *scaling)
        return cv2.cvtColor(video, cv2.COLOR_YUV2BGR_I420)


def _planes(rows: Picture) -> tuple[Picture, Picture]:
    """Returns Y, and U with V."""
    height = len(rows) * 2 // 3
    return rows[:height], rows[height:]


def _halved(plane: Picture, times: int) -> Picture:
    """OpenCV halves three times sooner than it shrinks once to an eighth."""
    for _ in range(times):
        plane = cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return plane
