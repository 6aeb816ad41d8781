"""What is cut into a die's faces: pips, numerals and trim."""

import cv2
import numpy as np

from vision.drawing.paths import beside, fit
from vision.drawing.solids import Solid
from vision.pixels import Array, Mask

SIDE = 96  # pixels across a face's square, which reaches the face's farthest corner
_CORNERS = [-1 - 1j, 1 + 1j, 1 - 1j, -1 + 1j]
_PIPS = [[0], _CORNERS[:2], [0, *_CORNERS[:2]], _CORNERS, [0, *_CORNERS], [-1, 1, *_CORNERS]]
_GRID = np.add.outer(1j * (np.arange(SIDE) + 0.5), np.arange(SIDE) + 0.5) * 2 / SIDE - 1 - 1j


def pips(count: int, radius: float, spread: complex, mirrored: bool = False) -> tuple[Mask, Mask]:
    """The ink and the depth of a cube's face. Lengths are shares of the way from its middle to its edge."""
    places = np.array(_PIPS[count - 1], complex)
    places = places.real * spread.real * (-1 if mirrored else 1) + 1j * places.imag * spread.imag
    away = abs(_GRID[..., None] * 2**0.5 - places).min(2) / radius
    ink = np.clip((1 - away) * radius * SIDE / 3 + 0.5, 0, 1)
    return (ink * 255).astype(np.uint8), (np.clip(1 - away**2, 0, 1) * 255).astype(np.uint8)


def numeral(
    text: str, glyphs: dict[str, Mask], height: float, width: float = 1, mark: str = "", weight: float = 1
) -> Mask:
    """`height` is a share of the square.

    The `mark` that tells a 6 from a 9 is a "bar", a "dot" or a "stop", and is as heavy as `weight` times the usual.
    """
    word, tall = beside([glyphs[digit] for digit in text], len(glyphs["0"]) // 9), height * SIDE * 2
    wide = min(tall * word.shape[1] / len(word) * width, tall * 1.3)
    page = place(np.zeros((SIDE * 2, SIDE * 2), np.uint8), fit(word, wide, tall), 0)
    pen = max(2, round(tall * 0.085 * weight))
    low, half = round(SIDE + tall / 2), round(wide / 2)
    if mark == "bar":
        cv2.rectangle(page, (SIDE - half + 1, low + pen), (SIDE + half - 1, round(low + pen * 2.2)), 255, -1)
    elif mark:
        at = (SIDE, low + 2 * pen) if mark == "dot" else (SIDE + half + round(pen * 1.6), low - pen)
        cv2.circle(page, at, pen, 255, -1)
    return fit(page, SIDE, SIDE)


def place(page: Mask, mask: Mask, at: complex, degrees: float = 0) -> Mask:
    """The page with the mask's middle at `at`, which runs from -1 to 1 each way."""
    middle = ((mask.shape[1] - 1) / 2, (mask.shape[0] - 1) / 2)
    move = cv2.getRotationMatrix2D(middle, -degrees, 1)
    move[:, 2] += (np.array([at.real, at.imag]) + 1) * len(page) / 2 - 0.5 - middle
    return cv2.max(page, cv2.warpAffine(mask, move, page.shape[::-1]))


def polygon(shape: Solid, share: float, side: int = SIDE) -> Mask:
    """A face's outline, filled, at a share of its size."""
    points = (shape.outline * share + 1 + 1j) * side / 2 - 0.5 - 0.5j
    corners = (np.stack([points.real, points.imag], 1) * 16).astype(np.int32)
    return cv2.fillPoly(np.zeros((side, side), np.uint8), [corners], 255, cv2.LINE_AA, 4)


def engrave(inks: list[Mask], trim: Mask | list[Mask] | None = None, depths: list[Mask] | None = None) -> Array:
    """The faces one below another, each pixel with its ink, its trim, and its slope each way (128 is level)."""
    ink = np.vstack(inks)
    trims = np.zeros_like(ink) if trim is None else np.vstack(trim if isinstance(trim, list) else [trim] * len(inks))
    depth = np.vstack(depths) if depths else cv2.GaussianBlur(cv2.max(ink, trims), (0, 0), 1.1)
    slopes = [cv2.Sobel(depth, cv2.CV_8U, x, 1 - x, scale=0.2, delta=128) for x in (1, 0)]
    return cv2.merge([ink, trims, *slopes])
