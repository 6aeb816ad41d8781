"""Cuts the views of a die that the nets and the lessons look at.

Places are x + iy. A die's *size* is the radius of a circle of its area. Its *tilt* is the part of "up" that lies
across the picture: zero from straight above, and pointing from the die's middle toward its top face.
"""

import cmath
import math
from typing import TypeVar

import cv2
import numpy as np

from vision.pixels import Array
from vision.pyramid import Pyramid

SQUARE, SQUARE_REACH = 48, 1.45  # pixels across, and sizes from its middle to its edge
RINGS, SPOKES = 32, 64
FLAT = 112  # pixels across a flattened face, which reaches 1.2 sizes each way
_RADII = 1.2 * ((np.arange(RINGS) + 0.8) / RINGS) ** 1.3  # closer together where the numeral is
_ANGLES = np.pi * (np.arange(2 * SPOKES) + 0.5) / SPOKES
_WEB = np.multiply.outer(_RADII, np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], 1)).astype(np.float32)
_ACROSS = np.linspace(-84, 84, SQUARE, dtype=np.float32)
_Steps = TypeVar("_Steps", complex, Array)


def _level(pyramid: Pyramid, at: complex, size: float, least: float) -> tuple[Array, complex, float]:
    """The smallest picture in which the die's size is at least `least`, and its place and size there."""
    level = int(math.log2(max(size / least, 1)))
    return pyramid[level], (at + 0.5 + 0.5j) / 2**level - 0.5 - 0.5j, size / 2**level


def square(pyramid: Pyramid, at: complex, size: float, off_centre: complex) -> Array:
    """The die as it stands, with a fourth channel that rises away from the middle of the camera's view.

    That is the way that a top face leans. `off_centre` is 1 at the view's corners.
    """
    picture, at, size = _level(pyramid, at, size, 14)
    step = size * SQUARE_REACH * 2 / SQUARE
    corner = at - step * (SQUARE - 1) / 2 * (1 + 1j)
    mapping = np.array([(step, 0, corner.real), (0, step, corner.imag)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpAffine(picture, mapping, (SQUARE, SQUARE), None, flags, cv2.BORDER_REPLICATE)
    ramp = np.add.outer(128 + _ACROSS * off_centre.imag, _ACROSS * off_centre.real)
    return cv2.merge([crop, ramp.astype(np.uint8)])


def squashed(points: _Steps, tilt: complex, power: float = 1) -> _Steps:
    """Steps on a top face, as the camera sees them; with a power of -1, the other way."""
    way, short = tilt / (abs(tilt) + 1e-6), max(1 - abs(tilt) ** 2, 0.2) ** (power / 2)
    seen: _Steps = points + (points * way.conjugate()).real * (way * (short - 1))
    return seen


def unwrap(pyramid: Pyramid, top: complex, size: float, tilt: complex, turn: float = 0) -> Array:
    """The top face as if from above, with a row for each ring round its middle: a turn of the die is a shift."""
    picture, top, size = _level(pyramid, top, size, 24)
    across, down = (squashed(cmath.rect(size, turn) * way, tilt) for way in (1, 1j))
    places = cv2.transform(_WEB, np.array([(across.real, down.real, top.real), (across.imag, down.imag, top.imag)]))
    fine = cv2.remap(picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    return cv2.resize(fine, (SPOKES, RINGS), interpolation=cv2.INTER_AREA)


def flatten(pyramid: Pyramid, top: complex, size: float, tilt: complex) -> Array:
    """The top face as if from above."""
    picture, top, size = _level(pyramid, top, size, 36)
    across, down = squashed(np.array([1, 1j]) * 2.4 * size / FLAT, tilt)
    steps = np.array([across, down, top - (across + down) * (FLAT - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(picture, np.array([steps.real, steps.imag]), (FLAT, FLAT), None, flags, cv2.BORDER_REPLICATE)
