"""What players put down among the cards, each with its length as a share of a card's."""

import cv2
import numpy as np

from vision.drawing import props
from vision.drawing.face import flat, outline
from vision.drawing.props import Prop, any_colour
from vision.pixels import Colour, Picture
from vision.tracking import markers

_WORDS = ("STR 14", "Armour 8", "Edge 3", "AGI 5 (7)", "Karma", "Quick", "Joe Kerr", "2d6+9", "Notes", "HP 10")


def write(page: Picture, text: str, at: tuple[int, int], size: float, ink: Colour) -> None:
    cv2.putText(page, text, at, cv2.FONT_HERSHEY_DUPLEX, size / 22, ink, max(1, round(size / 8)), cv2.LINE_AA)


def sheet(rng: np.random.Generator) -> Prop:
    page = flat(420, 300, (240, 243, 243))
    for top in range(24, 400, 26):
        for left in (14, 156):
            write(page, str(rng.choice(_WORDS)), (left, top + 14), 9, (40, 40, 40))
            cv2.rectangle(page, (left - 4, top), (left + 132, top + 20), (120, 120, 120))
    return page, np.full(page.shape[:2], 255, np.uint8)


def phone(rng: np.random.Generator) -> Prop:
    page = flat(300, 144, (22, 22, 24))
    if rng.random() < 0.6:
        page[10:-10, 6:-6] = 245
        for top in range(40, 280, 30):
            write(page, str(rng.choice(_WORDS)), (14, top), 12, (30, 30, 30))
    return page, outline(300, 144)


def mug(rng: np.random.Generator) -> Prop:
    page, mask = flat(200, 160, any_colour(rng, 215 if rng.random() < 0.6 else 0)), np.zeros((200, 160), np.uint8)
    cv2.circle(mask, (80, 80), 78, 255, -1, cv2.LINE_AA)
    cv2.line(mask, (80, 150), (80, 188), 255, 22, cv2.LINE_AA)
    cv2.circle(page, (80, 80), int(rng.integers(45, 70)), (25, 45, 80), -1, cv2.LINE_AA)
    return page, mask


def mini(rng: np.random.Generator) -> Prop:
    page, mask = flat(96, 96, any_colour(rng, 0, 80)), np.zeros((96, 96), np.uint8)
    cv2.circle(mask, (48, 48), 36, 255, -1, cv2.LINE_AA)
    for _ in range(9):
        limb = rng.integers(8, 88, (3, 2)).astype(np.int32)
        cv2.fillPoly(page, [limb], any_colour(rng), cv2.LINE_AA)
        cv2.fillPoly(mask, [limb], 255, cv2.LINE_AA)
    return page, mask


def any_belonging(rng: np.random.Generator) -> tuple[Prop, float]:
    kinds = [(props.chip, 0.42), (props.die, 0.22), (mini, 0.35), (mug, 1.2), (phone, 1.7), (sheet, 2.6)]
    if (kind := rng.integers(len(kinds) + 2)) >= len(kinds):
        return props.card_back(rng, 260), 1
    make, share = kinds[kind]
    return make(rng), share


def marker(number: int) -> Prop:
    """A seat's, as it is printed."""
    grey = np.pad(markers.pattern(number), 1, constant_values=255).repeat(10, 0).repeat(10, 1)
    picture = cv2.cvtColor((grey * 0.85 + 25).astype(np.uint8), cv2.COLOR_GRAY2BGR)
    return picture, np.full(grey.shape, 255, np.uint8)
