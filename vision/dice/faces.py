"""Names the face at a place."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.dice.classes import FACES, KINDS
from vision.dice.crops import squashed, unwrap
from vision.net import Net, chances
from vision.pixels import Array
from vision.pyramid import Pyramid

TURNS = np.exp(2j * np.pi * np.arange(16) / 16).astype(np.complex64)


@dataclass
class Look:
    faces: Array  # a chance for each of FACES
    kinds: Array  # and for each of KINDS
    top: complex  # corrected


class FaceReader:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def look(self, pyramid: Pyramid, top: complex, size: float, tilt: complex, turn: float = 0) -> Look:
        outputs = self._net(unwrap(pyramid, top, size, tilt, turn)[None])[0][0]
        faces = chances(outputs[: len(FACES)].ravel()).reshape(len(FACES), -1).sum(1)
        way = ((outputs[len(FACES)] + 1j * outputs[len(FACES) + 1]) * TURNS).mean() * size * np.exp(1j * turn)
        return Look(faces, chances(outputs[-len(KINDS) :].mean(1)), top + complex(squashed(way, tilt)))
