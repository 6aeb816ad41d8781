"""What is wrong with the camera's view, in words that say how to mend it."""

import cv2
import numpy as np

from vision.cards.pairing import Sighting
from vision.pixels import Array, Picture

SMALLEST_RANK = 10  # pixels
_DARKEST_WHITE = 60


def advice(picture: Picture, sightings: list[Sighting]) -> list[str]:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    small = cv2.resize(grey, (320, max(1, round(320 * grey.shape[0] / grey.shape[1]))), interpolation=cv2.INTER_AREA)
    white = float(np.percentile(small, 99.8))
    size = float(np.median([sighting.size for sighting in sightings])) if sightings else None
    notes = []
    seen = size or _blank_card_size(small, white) * grey.shape[1] / 320
    if white < (_DARKEST_WHITE if seen else _DARKEST_WHITE / 2):  # with no card on it, the table may just be a dark one
        notes.append("Too dark: add light")
    if 0 < seen < SMALLEST_RANK:
        notes.append("Cards are too small: lower the camera")
    if _edge_width(grey) > max(4.5, 0.2 * (size or 0)):
        notes.append("Blurred: focus the camera, or wipe its lens")
    if _glare(small):
        notes.append("Glare: move the lamp, or tilt the camera")
    return notes


def _blank_card_size(small: Array, white: float) -> float:
    """The rank height that the card-shaped bright patches would have, for when none can be read."""
    bright = (small > (white + np.median(small)) / 2).astype(np.uint8)
    boxes = [
        sorted(cv2.minAreaRect(c)[1]) for c in cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    ]
    heights = [long + 1 for short, long in boxes if long >= 4 and 0.55 < short / long < 0.85]
    return 0.12 * float(np.median(heights)) if heights and white - np.median(small) > 30 else 0


def _edge_width(grey: Array) -> float:
    """Over how many pixels the strongest edges rise, or 0 if there are none."""
    grey = cv2.blur(grey, (2, 2))
    rise = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((25, 25), np.uint8))[::4, ::4]
    steepest = cv2.dilate(
        cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)), np.ones((25, 25), np.uint8)
    )[::4, ::4]
    strong = rise > max(40, 0.7 * int(rise.max()))
    return float(np.median(rise[strong] / np.maximum(steepest[strong], 1))) if strong.any() else 0


def _glare(small: Array) -> bool:
    """A burnt-out patch that fades away. A well-lit card may burn out too, but has a hard edge."""
    burnt = cv2.morphologyEx((small >= 250).astype(np.uint8), cv2.MORPH_OPEN, np.ones((5, 5), np.uint8))
    rim = cv2.dilate(burnt, np.ones((7, 7), np.uint8)) > cv2.dilate(burnt, np.ones((3, 3), np.uint8))
    return bool(
        burnt.mean() > 0.004
        and (not rim.any() or np.percentile(small[rim], 60) > max(150, (250 + np.median(small)) / 2))
    )
