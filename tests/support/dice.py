"""Dice for tests to throw."""

from dataclasses import replace

import cv2
import numpy as np

from vision.drawing.dice import Die
from vision.drawing.die_faces import SIDE, engrave, numeral
from vision.drawing.letters import pen_letters
from vision.drawing.solids import solid
from vision.drawing.tray import BLUE, IVORY, RED, plain_die

WHITE_D6, RED_D6, NUMBERED_D6 = plain_die("d6", IVORY), plain_die("d6", RED), plain_die("d6", BLUE, spotted=False)
BLACK_D6, D12, D20 = plain_die("d6", (30, 30, 30)), plain_die("d12", BLUE), plain_die("d20", RED)


def unmarked_die(kind):
    """Nothing but the shape of its face tells its 6 from its 9."""
    die, glyphs = plain_die(kind, BLUE), pen_letters(np.random.default_rng(3), plain=True)
    glyphs["9"], numbers = glyphs["6"][::-1, ::-1].copy(), range(1, len(die.shape.normals) + 1)
    return replace(die, faces=engrave([numeral(str(n), glyphs, die.shape.room * 0.62, 0.85) for n in numbers]))


def runic_die(kind, seed=0, body=(150, 60, 120)):
    """It has a sign of its own on each face, which no net can read."""
    rng, shape, faces = np.random.default_rng(seed), solid(kind), []
    for _ in shape.normals:
        turns = np.exp(2j * np.pi * (rng.permutation(7) + rng.uniform(0, 0.6, 7)) / 7) * rng.uniform(0.5, 1, 7)
        points = (turns * shape.room * 0.8 + 1 + 1j) * SIDE / 2
        corners = np.stack([points.real, points.imag], 1).astype(np.int32)
        faces.append(cv2.polylines(np.zeros((SIDE, SIDE), np.uint8), [corners], False, 255, 4, cv2.LINE_AA))
    return Die(shape, engrave(faces), body, (235, 240, 245), bevel=0.05, depth=0.3, gloss=0.15)
