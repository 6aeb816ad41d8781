"""Knows a card by its body: paper, of a card's shape, with a face's sparse print."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.cards.classify import cut
from vision.cards.corners import Corner
from vision.cards.outline import PORTRAIT, Outline
from vision.pixels import Array, Mask, Picture
from vision.pyramid import Pyramid

_ASPECTS = 0.54, 0.88
_LEAST_FILL = 0.87  # of its rectangle; an ellipse fills 0.79
_PAPER, _INK = 0.76, 0.6  # shares of the paper's brightness, above and below which
_LEAST_INK = 0.005  # of a face, in bold marks
_ON_PAPER = 0.5  # the least share of paper round an index


def _shades(picture: Picture, paper: Array) -> Array:
    """Each pixel as a share of the paper's brightness, in the colour where it is darkest."""
    shades: Array = ((picture + np.float32(4)) / (paper + 4)).min(-1)
    return shades


def on_paper(pyramid: Pyramid, corner: Corner) -> bool:
    """Whether the paper that an index is printed on goes on along its card's edges, as a chip's or a die's does not."""
    crop = cut(pyramid, (corner.pose * (1, 1, 3, 3))[None], 64, 64)[0]  # a step is under six pixels
    paper = np.percentile(crop[27:37, 30:34].reshape(-1, 3), 85, 0)
    along, across = np.clip([corner.inward.real * 5.7, -corner.inward.imag * 5.7], -31, 31).astype(int)
    side = crop[40 : max(44, 32 + along), 30:34]
    top = crop[26:30, 35 : max(39, 32 + across)] if across >= 0 else crop[26:30, min(25, 32 + across) : 29]
    alike = [np.abs(np.log((strip + 4.0) / (paper + 4))).max(-1) < -np.log(_PAPER) for strip in (side, top)]
    return bool(np.mean([strip.mean() for strip in alike]) > _ON_PAPER)


def card_shapes(mask: Mask, cell: float) -> Iterator[Outline]:
    """The patches of a mask that have a card's shape. `cell` is the size of its pixels in the picture's."""
    for contour in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if min(cv2.boundingRect(contour)[2:]) < 5:
            continue
        hull = cv2.convexHull(contour)
        shape = Outline.round(hull)
        if cv2.contourArea(hull) > _LEAST_FILL * shape.length**2 * shape.aspect:
            length, width = shape.length + 0.5, shape.length * shape.aspect + 0.5  # a contour runs through pixels
            if _ASPECTS[0] < width / length < _ASPECTS[1]:
                middle = (shape.middle + 0.5 + 0.5j) * cell
                yield Outline(middle, shape.down / shape.length * length * cell, width / length)


def is_face(picture: Picture, outline: Outline, deck_known: bool) -> bool:
    """A face has bare margins and bold marks. A back is patterned to its border, and a sheet's print is fine.

    If its edges are a known deck's, it may be blank. Else it must have marks, and not the holes of a large letter.
    """
    portrait, (width, height) = outline.portrait(picture), PORTRAIT
    paper = np.percentile(portrait[4:-4, 4:-4].reshape(-1, 3), 92, 0)
    shades = _shades(portrait, paper)
    margins = np.hstack([shades[height // 4 : -height // 4, 4:9], shades[height // 4 : -height // 4, width - 9 : -4]])
    bare = float((shades[4:-4, 4:-4] > _PAPER).mean())
    # A court is busy, but not in its margins. Pips crowd those, but leave the paper in one piece.
    _, _, pieces, _ = cv2.connectedComponentsWithStats((shades[6:-6, 6:-6] > _PAPER).view(np.uint8), connectivity=4)
    in_one_piece = bare > 0.5 and pieces[1:, -1].max(initial=0) > 0.9 * pieces[1:, -1].sum()
    if bare < 0.35 or (margins > _PAPER).mean() < (0.55 if in_one_piece else 0.85):
        return False
    ink = cv2.erode((shades[6:-6, 6:-6] < _INK).view(np.uint8), np.ones((3, 3), np.uint8)).view(bool)
    if deck_known or ink.mean() < _LEAST_INK:
        return deck_known and bool(ink.mean() >= _LEAST_INK or bare > 0.9)
    around = outline.grown(1.3).portrait(picture)
    table = np.median(np.vstack([around[0], around[-1], around[:, 0], around[:, -1]]), 0)
    return bool(np.abs(np.median(portrait[6:-6, 6:-6][ink], 0) - table).max() > 0.06 * paper.max())
