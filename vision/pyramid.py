"""A picture at every size, and in the forms that the detectors take."""

import cv2
import numpy as np

from vision.pixels import Array, Picture

# On a log scale a dim picture differs from a bright one by a constant, which a filter can ignore.
_LOG = (np.log(np.arange(256, dtype=np.float32) + 10) - 4.5) * 1.5


class Pyramid:
    """A picture at full size, half size, quarter size and so on, each made when first asked for."""

    def __init__(self, picture: Picture) -> None:
        self._levels = [picture]

    def __getitem__(self, level: int) -> Picture:
        while len(self._levels) <= level:
            last = self._levels[-1]
            rows, columns = max(1, last.shape[0] // 2), max(1, last.shape[1] // 2)
            self._levels.append(
                cv2.resize(last[: rows * 2, : columns * 2], (columns, rows), interpolation=cv2.INTER_AREA)
            )
        return self._levels[level]

    def grey(self, level: float) -> Array:
        """It may lie between two levels."""
        above, share = grey(self[int(level)]), 2 ** -(level % 1)
        return above if share == 1 else cv2.resize(above, None, fx=share, fy=share)


def grey(picture: Picture) -> Array:
    # Swapping the weights of red and blue gives a grey in which red ink is dark too.
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY)


def brightness(greys: Array) -> Array:
    return cv2.LUT(greys, _LOG)
