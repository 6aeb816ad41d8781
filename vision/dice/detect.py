"""Finds the places that may be a die."""

import math
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from vision.net import Net
from vision.pixels import Array, Picture
from vision.pyramid import Pyramid, brightness

CELL = 4  # pixels to a cell of the net's output
SIZES = 5.5, 14.0  # of the dice that it finds in one picture
SIZE_UNIT = 9
_TILE, _OVERLAP = 720, 32  # pixels: a large picture is searched in tiles, to bound the memory
LOG_STEP, LOG_ZERO = 0.0193, 171  # by which `brightness` fits in a byte
_LOG_BYTES = np.rint(brightness(np.arange(256, dtype=np.uint8)) / LOG_STEP + LOG_ZERO).astype(np.uint8)


def log_bytes(picture: Picture) -> Array:
    """What the net takes. To make floats of three colours, only to round them again, would cost as much as the net."""
    return cv2.LUT(picture, _LOG_BYTES)


class Detector:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def find(self, pyramid: Pyramid, levels: Iterable[int], least: float) -> Array:
        """Rows of x, y, size and a score from `least` to 1. Neighbouring cells repeat a die: see `thin`."""
        tiles = [
            self._search(pyramid[level], 2**level, top, left, least)
            for level in levels
            for top in range(0, pyramid[level].shape[0], _TILE)
            for left in range(0, pyramid[level].shape[1], _TILE)
        ]
        scale, rows, columns, score, x, y, size = np.hstack([np.zeros((7, 0)), *tiles])
        x, y = ((part + 0.5) * CELL * scale - 0.5 for part in (columns + x, rows + y))
        return np.stack([x, y, np.exp(size.clip(-1, 1)) * SIZE_UNIT * scale, 1 / (1 + np.exp(-score))], 1)

    def _search(self, picture: Picture, scale: int, top: int, left: int, least: float) -> Array:
        up, back = min(top, _OVERLAP), min(left, _OVERLAP)
        tile = picture[top - up : top + _TILE + _OVERLAP, left - back : left + _TILE + _OVERLAP]
        tile = cv2.copyMakeBorder(tile, 0, -len(tile) % 8, 0, -tile.shape[1] % 8, cv2.BORDER_REPLICATE)
        cells = self._net(log_bytes(tile)[None])[0][0][:, up // CELL :, back // CELL :][
            :, : _TILE // CELL, : _TILE // CELL
        ]
        rows, columns = np.nonzero(cells[0] > math.log(least / (1 - least)))
        return np.vstack(
            [np.full(len(rows), scale), rows + top // CELL, columns + left // CELL, cells[:, rows, columns]]
        )


def thin(found: Array, most: int) -> Array:
    """The best of each cluster of rows from `find`, best first."""
    boxes = np.hstack([found[:, :2] - found[:, 2:3], found[:, 2:3] * 2, found[:, 2:3] * 2]).astype(float)
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), found[:, 3].tolist(), 0, 0.38)
    return found.take(np.array(kept, int).ravel()[:most], 0)
