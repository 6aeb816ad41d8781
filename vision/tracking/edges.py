"""Finds the topmost card at a place by its four edges, which show even on other cards or on a pale table."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from vision.cards.outline import Outline
from vision.pixels import Array, Mask, Picture
from vision.tracking.cells import CELL

# In pixels of the view that is searched, which is scaled to the cards
_LENGTH, _WIDTH = 128, 88
_VIEW = 288
_STRIDE = 4  # between the places that are tried
_PLAY = 6  # by which an edge may lie further in or out

_WHITE, _LEVELS = 235, 400  # the paper's shade in that view, and the shades to a factor of e in brightness
_PAPER = _WHITE - 90
_STEP = 8  # shades by which a plain edge is darker than the margin within it
_MOST_ANGLES = 10
_FOR_CHANGE = 0.3  # what a card scores by holding all that changed, where four whole edges score 1
_PLAIN = 1.2  # a score that ends the search
_LEAST_EDGE, _LEAST_EDGES = 0.35, 0.78  # the shares of a card's worst side, and of all four, that must show


class _Rectangle(NamedTuple):
    score: float
    middle: complex  # from the view's
    width: int
    height: int
    edges: list[float]  # the share of each side along which an edge shows


def topmost(picture: Picture, near: complex, length: float, changed: Mask) -> Outline | None:
    """Gives the card of about that length that has the best edges, and holds the most of the `changed` cells."""
    scale, tries = length / _LENGTH, []
    view, at = _view(picture, near, scale), near / CELL - 0.5 - 0.5j
    for way in _ways(view):
        upright = _cut(view, complex(_VIEW - 1, _VIEW - 1) / 2, way, _VIEW)
        cells = _cut(changed * 255, at, way * scale * _STRIDE / CELL, _VIEW // _STRIDE)
        tries.append((best := max(_rectangles(upright, cells), key=lambda one: one.score), way))
        if best.score > _PLAIN:
            break
    if not tries:
        return None
    (_, middle, width, height, edges), way = max(tries, key=lambda one: one[0].score)
    if min(edges) < _LEAST_EDGE or np.mean(edges) < _LEAST_EDGES:
        return None
    long = 1j * height if height > width else width
    return Outline(near + middle * way * scale, long * way * scale / 2, min(width, height) / abs(long))


def _view(picture: Picture, near: complex, scale: float) -> Picture:
    """Gives that place on a log scale of brightness, which is the same in any light."""
    side = round(_VIEW * scale)
    grey = cv2.cvtColor(cv2.getRectSubPix(picture, (side, side), (near.real, near.imag)), cv2.COLOR_BGR2GRAY)
    grey = cv2.resize(grey, (_VIEW, _VIEW), interpolation=cv2.INTER_AREA if scale > 2 else cv2.INTER_LINEAR)
    white = float(np.percentile(grey[::4, ::4], 97))
    shades = _WHITE + _LEVELS * np.log((np.arange(256) + 12) / (white + 12))
    return cv2.LUT(grey, shades.clip(0, 255).astype(np.uint8))


def _ways(view: Picture) -> list[complex]:
    """Gives the directions of the longest straight lines on the paper. Lines at right angles count as one."""
    paper = cv2.convertScaleAbs(np.maximum(view, _PAPER), alpha=2, beta=-2 * _PAPER)
    segments = cv2.createLineSegmentDetector(cv2.LSD_REFINE_NONE).detect(paper)[0]
    if segments is None:
        return []
    starts, ends = segments.reshape(-1, 4).view(np.complex64).T
    lengths, turns = abs(ends - starts), np.exp(4j * np.angle(ends - starts))
    ways: list[complex] = []
    for turn in turns[np.argsort(-lengths)[: (lengths > _WIDTH / 4).sum()]]:
        if len(ways) < _MOST_ANGLES and all(abs(turn - way**4) > 0.1 for way in ways):
            ways.append(complex(turn) ** 0.25)
    return ways


def _cut(picture: Array, middle: complex, across: complex, side: int) -> Array:
    """Gives a square of it, in which one pixel to the right is `across` in the picture."""
    corner = middle - across * complex(side - 1, side - 1) / 2
    mapping = np.array([(across.real, -across.imag, corner.real), (across.imag, across.real, corner.imag)])
    return cv2.warpAffine(picture, mapping, (side, side), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)


def _rectangles(view: Picture, changed: Array) -> Iterator[_Rectangle]:
    """Yields the best that stands and the best that lies on its side."""
    upright, level = _edges(view), _edges(cv2.transpose(view))
    for width, height in ((_WIDTH, _LENGTH), (_LENGTH, _WIDTH)):
        sides, ends = _Sides(upright, width, height), _Sides(level, height, width)
        held = cv2.blur(changed, (width // _STRIDE, height // _STRIDE))
        scores = (sides.scores + ends.scores.T) / 2 + _FOR_CHANGE * held / max(1, int(held.max()))
        _, score, _, (column, row) = cv2.minMaxLoc(scores)
        (left, right), (top, bottom) = sides.about(row, column), ends.about(column, row)
        middle = complex(left[0] + right[0] - _VIEW + 1, top[0] + bottom[0] - _VIEW + 1) / 2
        yield _Rectangle(score, middle, right[0] - left[0], bottom[0] - top[0], [left[1], right[1], top[1], bottom[1]])


def _edges(view: Picture) -> list[Array]:
    """Gives how plainly a card's left edge shows at each column of each band of rows, and then a right edge."""
    bands = cv2.resize(view, (_VIEW, _VIEW // _STRIDE), interpolation=cv2.INTER_AREA)
    margins = cv2.threshold(cv2.min(bands, _shifted(bands, 1)), _PAPER, 0, cv2.THRESH_TOZERO)[1]
    return [cv2.convertScaleAbs(cv2.subtract(_shifted(margins, by), bands), alpha=255 / _STEP) for by in (-3, 2)]


def _shifted(picture: Array, right: int) -> Array:
    shifted = np.zeros_like(picture)
    shifted[:, max(0, right) : _VIEW + min(0, right)] = picture[:, max(0, -right) : _VIEW - max(0, right)]
    return shifted


class _Sides:
    """The left and right edges of each rectangle of one size."""

    def __init__(self, edges: list[Array], width: int, height: int) -> None:
        span = 1, height * 9 // 10 // _STRIDE | 1
        lines = (cv2.blur(edge, span, borderType=cv2.BORDER_CONSTANT) for edge in edges)
        self._shifts = width // 2, -width // 2  # which bring each edge to the middle of its rectangle
        self._lines = [_shifted(line, shift) for line, shift in zip(lines, self._shifts, strict=True)]
        # An edge that lies near its place counts for more, as the edge of a lower card may run beside it.
        near, far = np.ones((1, _PLAY - 1), np.uint8), np.ones((1, 2 * _PLAY + 1), np.uint8)
        left, right = (
            cv2.addWeighted(cv2.dilate(line, near), 0.3, cv2.dilate(line, far), 0.7, 0)[:, _STRIDE // 2 :: _STRIDE]
            for line in self._lines
        )
        self.scores = (left.astype(np.float32) + right) / (2 * 255)

    def about(self, row: int, column: int) -> list[tuple[int, float]]:
        """Gives where each of the two lies, and the share of it that shows."""
        middle = column * _STRIDE + _STRIDE // 2
        columns = np.arange(max(0, middle - _PLAY), min(_VIEW, middle + _PLAY + 1))
        found = []
        for line, shift in zip(self._lines, self._shifts, strict=True):
            best = int(columns[(line[row, columns] - 6 * abs(columns - middle)).argmax()])
            found.append((best - shift, float(line[row, best]) / 255))
        return found
