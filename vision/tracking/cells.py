"""A frame as a thumbnail of cells, which is enough to see that nothing has moved."""

from collections.abc import Callable, Iterable
from functools import cached_property

import cv2
import numpy as np

from vision.cards.outline import Outline
from vision.pixels import Array, Mask, Picture

CELL = 8  # pixels; a JPEG decodes to this size at a fraction of the cost
Window = tuple[slice, slice]


class Shot:
    """A frame, whose whole picture is made only if it is asked for."""

    def __init__(self, load: Callable[[], Picture], thumbnail: Picture | None = None) -> None:
        self._load = load
        self.thumbnail = _shrunk(self.picture) if thumbnail is None else thumbnail

    @cached_property
    def picture(self) -> Picture:
        return self._load()

    def pack_away(self) -> None:
        """Lets go of the whole picture, which is larger than the frame that it can be made from again."""
        vars(self).pop("picture", None)


def _shrunk(picture: Picture) -> Picture:
    columns, rows = max(1, picture.shape[1] // CELL), max(1, picture.shape[0] // CELL)
    # Sampling a quarter of the pixels and then averaging is several times quicker than averaging them all.
    sampled = cv2.resize(picture, (columns * 4, rows * 4), interpolation=cv2.INTER_NEAREST)
    half = cv2.resize(sampled, (columns * 2, rows * 2), interpolation=cv2.INTER_AREA)
    return cv2.resize(half, (columns, rows), interpolation=cv2.INTER_AREA)


def changes(thumbnail: Picture, before: Picture) -> Mask:
    """1 for each cell that differs by more than noise."""
    difference = cv2.cvtColor(cv2.absdiff(thumbnail, before), cv2.COLOR_BGR2GRAY)
    # Most of the frame is still, so most of the difference is the sensor's noise.
    noise = cv2.mean(cv2.min(difference, 8.0))[0]
    changed: Mask = cv2.threshold(difference, min(22, 7 + 4 * noise), 1, cv2.THRESH_BINARY)[1]
    if cv2.countNonZero(changed):
        changed &= cv2.boxFilter(changed, -1, (3, 3), normalize=False) >= 3
    return changed


def spread(mask: Mask, cells: int) -> Mask:
    return cv2.dilate(mask, np.ones((2 * cells + 1,) * 2, np.uint8))


def cell_of(at: complex, shape: tuple[int, ...]) -> tuple[int, int]:
    row, column = int(at.imag / CELL), int(at.real / CELL)
    if 0 <= row < shape[0] and 0 <= column < shape[1]:
        return row, column
    return min(max(row, 0), shape[0] - 1), min(max(column, 0), shape[1] - 1)


def covered(outlines: Iterable[Outline], shape: tuple[int, ...]) -> Mask:
    """1 for each cell within any of them."""
    mask = np.zeros(shape[:2], np.uint8)
    for points in np.rint(np.array([outline.points for outline in outlines]) / CELL - 0.5).astype(np.int32):
        cv2.fillConvexPoly(mask, points, (1,))
    return mask


_GRID = np.add.outer(np.linspace(-0.8, 0.8, 9), 1j * np.linspace(-0.75, 0.75, 7)).ravel()


def samples(outline: Outline, shape: tuple[int, ...]) -> tuple[Array, Array]:
    """The rows and columns of cells spread over it, as far as it is in the frame."""
    at = (outline.middle + outline.down * (_GRID.real + 1j * _GRID.imag * outline.aspect)) / CELL
    at = at[(at.real >= 0) & (at.imag >= 0) & (at.real < shape[1]) & (at.imag < shape[0])]
    return at.imag.astype(int), at.real.astype(int)
