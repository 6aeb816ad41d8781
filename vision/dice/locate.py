"""Finds a die's top face, and how the die lies."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.dice.crops import SQUARE_REACH, square
from vision.net import Net, chances
from vision.pixels import Array
from vision.pyramid import Pyramid

_STEPS = (np.arange(6) - 2.9) * SQUARE_REACH / 3
ANCHORS = np.add.outer(1j * _STEPS, _STEPS).ravel().astype(np.complex64)  # in sizes from the square's middle
_SAME_FACE = 0.33  # sizes between two guesses at one face's middle


@dataclass
class Lie:
    at: complex
    size: float
    top: complex
    tilt: complex
    upmost: float  # the chance that `top` is on the top face, and not on a side
    kinds: Array  # a chance for each of KINDS


def off_centre(at: complex, shape: tuple[int, ...]) -> complex:
    middle = complex(shape[1], shape[0]) / 2
    return (at - middle) / abs(middle)


class Locator:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def look(self, pyramid: Pyramid, at: complex, size: float, mirrored: bool = False) -> Lie:
        crop = square(pyramid, at, size, off_centre(at, pyramid[0].shape))
        outputs = self._net(np.ascontiguousarray(crop[None, :, :: -1 if mirrored else 1]))[0][0]
        weights, ways = chances(outputs[0]), outputs[1:7:2] + 1j * outputs[2:7:2]
        ways[0] += ANCHORS
        agreeing = (abs(ways[0] - ways[0][:, None]) < _SAME_FACE) * weights
        weights = agreeing[(agreeing.sum(1) + weights).argmax()]
        upmost, weights = float(weights.sum()), weights**2 / (weights**2).sum()
        top, middle, tilt = (complex(way) for way in (-ways.conj() if mirrored else ways) @ weights)
        grown = size * float(np.exp(outputs[7] @ weights))
        return Lie(at + middle * size, grown, at + top * size, tilt, upmost, chances(outputs[8:].mean(1)))
