"""Finds a die's top face, and how the die lies."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.dice.crops import SQUARE_REACH, square
from vision.net import Net, chances
from vision.pixels import Array
from vision.pyramid import Pyramid

Place = tuple[complex, float]  # a die's middle, and its size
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

    def look(self, pyramid: Pyramid, places: list[Place], mirrored: bool = False) -> list[Lie]:
        crops = [square(pyramid, at, size, off_centre(at, pyramid[0].shape)) for at, size in places]
        outputs = self._net(np.array([cv2.flip(crop, 1) for crop in crops] if mirrored else crops))[0]
        weights, ways = chances(outputs[:, 0]), outputs[:, 1:7:2] + 1j * outputs[:, 2:7:2]
        ways[:, 0] += ANCHORS
        agreeing = (abs(ways[:, :1] - ways[:, 0, :, None]) < _SAME_FACE) * weights[:, None]
        weights = agreeing[np.arange(len(places)), (agreeing.sum(2) + weights).argmax(1)]
        shares = (weights**2 / (weights**2).sum(1, keepdims=True))[:, None]
        means = ((-ways.conj() if mirrored else ways) * shares).sum(2).tolist()
        growths = np.exp((outputs[:, 7:8] * shares).sum((1, 2))).tolist()
        rows = zip(places, means, growths, weights.sum(1).tolist(), chances(outputs[:, 8:].mean(2)), strict=True)
        return [
            Lie(at + middle * size, size * growth, at + top * size, tilt, upmost, kinds)
            for (at, size), (top, middle, tilt), growth, upmost, kinds in rows
        ]
