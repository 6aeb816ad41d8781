"""Names the face at a place."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from vision.dice.classes import FACES, KINDS
from vision.dice.crops import squashed, unwrap
from vision.net import Net, chances
from vision.pixels import Array
from vision.pyramid import Pyramid

Face = tuple[complex, float, complex]  # its middle, and its die's size and tilt
TURNS = np.exp(2j * np.pi * np.arange(16) / 16).astype(np.complex64)


@dataclass
class Look:
    faces: Array  # a chance for each of FACES
    kinds: Array  # and for each of KINDS
    top: complex  # corrected


class FaceReader:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def look(self, pyramid: Pyramid, faces: list[Face], turn: float = 0) -> list[Look]:
        outputs = self._net(np.array([unwrap(pyramid, *face, turn) for face in faces]))[0]
        shares = chances(outputs[:, : len(FACES)].reshape(len(faces), -1)).reshape(len(faces), len(FACES), -1).sum(2)
        ways = (outputs[:, len(FACES)] + 1j * outputs[:, len(FACES) + 1]) @ TURNS * (np.exp(1j * turn) / len(TURNS))
        rows = zip(faces, shares, chances(outputs[:, -len(KINDS) :].mean(2)), ways.tolist(), strict=True)
        return [Look(named, kinds, top + squashed(way * size, tilt)) for (top, size, tilt), named, kinds, way in rows]
