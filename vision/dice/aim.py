"""A dice camera's view: what is read drawn on it, and what is wrong with it."""

import cv2
import numpy as np

from vision.dice.judge import Die
from vision.labels import Labelled
from vision.pixels import Picture

GOOD_SIZE = {"d6": 16, "d12": 22, "d20": 28}  # a die that is smaller than this is often asked about


def names(dice: list[Die]) -> tuple[str, ...]:
    return tuple(die.name for die in sorted(dice, key=lambda die: die.at.real) if die.sure)


def annotated(picture: Picture, dice: list[Die], widest: int = 100_000, scale: float = 1) -> Picture:
    """A copy, with each die ringed and named; a `?` marks doubt. The picture may be shrunk by `scale` already."""
    page = Labelled(picture, widest)
    for die in dice:
        sure = die.sure or not die.guesses
        page.ring(die.at * scale, die.size * 1.3 * scale, sure)
        page.label((die.at - die.size * 1.3j) * scale - 12j / page.scale, die.name, sure)
    return page.picture


def advice(picture: Picture, dice: list[Die]) -> list[str]:
    read, notes = [die for die in dice if die.guesses], []
    if np.percentile(cv2.cvtColor(picture[::4, ::4], cv2.COLOR_BGR2GRAY), 99.95) < (45 if dice else 12):
        notes.append("Too dark: add light")
    if read and all(die.size < GOOD_SIZE[die.kind] for die in read):
        notes.append("Dice are too small: lower the camera")
    if read and np.median([abs(die.tilt) for die in read]) > 0.55:
        notes.append("Dice are seen from the side: aim straight down")
    if not notes and not all(die.sure for die in read):
        notes.append("A die is unsure: check the focus and the glare. In play, an answer teaches it")
    return notes
