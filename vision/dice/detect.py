"""Finds the places that may be a die."""

import math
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


class Detector:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def find(self, pyramid: Pyramid, level: int, least: float) -> Array:
        """Rows of x, y, size and a score from `least` to 1. Neighbouring cells repeat a die: see `thin`."""
        picture = pyramid[level]
        tiles = [
            self._search(picture, top, left, least)
            for top in range(0, picture.shape[0], _TILE)
            for left in range(0, picture.shape[1], _TILE)
        ]
        rows, columns, score, x, y, size = np.hstack(tiles)
        x, y = ((part + 0.5) * CELL * 2**level - 0.5 for part in (columns + x, rows + y))
        return np.stack([x, y, np.exp(size.clip(-1, 1)) * SIZE_UNIT * 2**level, 1 / (1 + np.exp(-score))], 1)

    def _search(self, picture: Picture, top: int, left: int, least: float) -> Array:
        up, back = min(top, _OVERLAP), min(left, _OVERLAP)
        tile = picture[top - up : top + _TILE + _OVERLAP, left - back : left + _TILE + _OVERLAP]
        tile = cv2.copyMakeBorder(tile, 0, -len(tile) % 8, 0, -tile.shape[1] % 8, cv2.BORDER_REPLICATE)
        cells = self._net(brightness(tile)[None])[0][0][:, up // CELL :, back // CELL :][
            :, : _TILE // CELL, : _TILE // CELL
        ]
        rows, columns = np.nonzero(cells[0] > math.log(least / (1 - least)))
        return np.vstack([rows + top // CELL, columns + left // CELL, cells[:, rows, columns]])


def thin(found: Array, most: int) -> Array:
    """The best of each cluster of rows from `find`, best first."""
    boxes = np.hstack([found[:, :2] - found[:, 2:3], found[:, 2:3] * 2, found[:, 2:3] * 2]).astype(float)
    kept = cv2.dnn.NMSBoxes(boxes.tolist(), found[:, 3].tolist(), 0, 0.38)
    return found.take(np.array(kept, int).ravel()[:most], 0)
