"""Finds the places that may be a corner index.

A *pose* is x, y, dx, dy in the picture's pixels: the point midway between the rank and the suit,
and the step from the rank to the suit. The step gives angle and size, and so tells a 6 from a 9.
"""

import math
from pathlib import Path

import cv2
import numpy as np

from vision.net import Net
from vision.pixels import Array
from vision.pyramid import Pyramid, brightness

CELL = 4  # pixels to a cell of the net's output
_SQUARE = 2 * CELL  # the net gives its cells in squares of four
STEP_UNIT = 8  # the net gives steps in these
# The net needs some 25 bytes for each pixel, so a large picture is searched in tiles.
_WIDE, _TALL, _OVERLAP = 640, 360, 48  # pixels
_LEAST_STEP = 2  # pixels of the level that is searched

# What each of a cell's five outputs, and each of its four indices in `as_cells`, adds to x, y, dx, dy and the score.
_TO_POSE = np.zeros((9, 5))
_TO_POSE[range(5), (4, 0, 1, 2, 3)] = 1, CELL, CELL, STEP_UNIT, STEP_UNIT
_TO_POSE[range(5, 9), (1, 0, 1, 0)] = CELL, CELL, _SQUARE, _SQUARE


def sizes(poses: Array) -> Array:
    lengths: Array = np.hypot(poses[:, 2], poses[:, 3])
    return lengths


class Detector:
    """At each level of a pyramid it finds indices whose step is about 5 to 13 pixels."""

    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def find(self, pyramid: Pyramid, level: float, least: float) -> Array:
        """Rows of a pose and a score from `least` to 1. Neighbouring cells repeat an index: see `thin`."""
        picture = pyramid.grey(level)
        tiles = [
            self._search(picture, top, left, least)
            for top in range(0, picture.shape[0], _TALL)
            for left in range(0, picture.shape[1], _WIDE)
        ]
        found = np.concatenate(tiles) * (*[2**level] * 4, 1) - (0.5, 0.5, 0, 0, 0)
        found[:, 4] = 1 / (1 + np.exp(-found[:, 4]))
        plausible: Array = found.compress(sizes(found) > _LEAST_STEP * 2**level, 0)
        return plausible

    def _search(self, picture: Array, top: int, left: int, least: float) -> Array:
        """Gives a row for each likely cell of one tile: a pose in this picture's pixels, and a score's logit."""
        up, back = min(top, _OVERLAP), min(left, _OVERLAP)
        tile = picture[top - up : top + _TALL + _OVERLAP, left - back : left + _WIDE + _OVERLAP]
        below, right = -len(tile) % _SQUARE, -tile.shape[1] % _SQUARE
        tile = brightness(cv2.copyMakeBorder(tile, 0, below, 0, right, cv2.BORDER_REPLICATE))
        squares = self._net(tile[None, None])[0][0, :, up // _SQUARE :, back // _SQUARE :]
        cells = as_cells(squares[:, : _TALL // _SQUARE, : _WIDE // _SQUARE])
        likely = np.flatnonzero(cells[0] > math.log(least / (1 - least)))
        outputs, indices = cells.reshape(5, -1).take(likely, 1), np.unravel_index(likely, cells.shape[1:])
        found: Array = np.concatenate([outputs, indices]).T @ _TO_POSE
        return found + (left + CELL / 2, top + CELL / 2, 0, 0, 0)


def as_cells(squares: Array) -> Array:
    """Views what the net gives by output, a cell's row and column in its square, and that square's row and column."""
    return squares.reshape(5, 2, 2, *squares.shape[1:])


class Detectors:
    """One net that knew both kinds would take a pip beside a usual rank for its suit."""

    def __init__(self, folder: Path) -> None:
        self.usual, self.giant = Detector(folder / "detector.onnx"), Detector(folder / "giants.onnx")


def thin(found: Array, most: int) -> Array:
    """The best of each cluster of rows from `find`, best first."""
    side = sizes(found)[:, None] * 0.68
    boxes = np.concatenate([found[:, :2] - side / 2, side, side], 1)
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), found[:, 4].tolist(), 0, 0.25)
    return found.take(kept[:most], 0) if len(kept) else found[:0]
