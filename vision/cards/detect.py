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
STEP_UNIT = 8  # the net gives steps in these
# The net needs some 25 bytes for each pixel, so a large picture is searched in tiles.
_TILE, _OVERLAP = 960, 48  # pixels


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
            for top in range(0, picture.shape[0], _TILE)
            for left in range(0, picture.shape[1], _TILE)
        ]
        rows, columns, score, x, y, dx, dy = np.hstack(tiles)
        scale = 2**level
        x, y = (columns + 0.5 + x) * CELL * scale - 0.5, (rows + 0.5 + y) * CELL * scale - 0.5
        found = np.stack([x, y, dx * STEP_UNIT * scale, dy * STEP_UNIT * scale, 1 / (1 + np.exp(-score))], 1)
        plausible: Array = found[np.hypot(dx, dy) > 0.25].astype(np.float32)
        return plausible

    def _search(self, picture: Array, top: int, left: int, least: float) -> Array:
        """For each likely cell of one tile: its row and column in the whole picture, then the net's outputs."""
        up, back = min(top, _OVERLAP), min(left, _OVERLAP)
        tile = picture[top - up : top + _TILE + _OVERLAP, left - back : left + _TILE + _OVERLAP]
        tile = brightness(cv2.copyMakeBorder(tile, 0, -len(tile) % 8, 0, -tile.shape[1] % 8, cv2.BORDER_REPLICATE))
        cells = self._net(tile[None, None])[0][0][:, up // CELL :, back // CELL :][:, : _TILE // CELL, : _TILE // CELL]
        rows, columns = np.divmod(np.flatnonzero(cells[0] > math.log(least / (1 - least))), cells.shape[2])
        return np.vstack([rows + top // CELL, columns + left // CELL, cells[:, rows, columns]])


class Detectors:
    """One net that knew both kinds would take a pip beside a usual rank for its suit."""

    def __init__(self, folder: Path) -> None:
        self.usual, self.giant = Detector(folder / "detector.onnx"), Detector(folder / "giants.onnx")


def thin(found: Array, most: int) -> Array:
    """The best of each cluster of rows from `find`, best first."""
    side = sizes(found)[:, None] * 0.68
    boxes = np.hstack([found[:, :2] - side / 2, side, side]).astype(float)
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), found[:, 4].tolist(), 0, 0.25)
    return found.take(np.array(kept, int).ravel()[:most], 0)
