"""What is wrong with the camera's view, in words that say how to mend it."""

import cv2
import numpy as np

from vision.cards.bodies import card_shapes, is_face
from vision.cards.outline import Outline
from vision.cards.pairing import Sighting
from vision.pixels import Array, Picture

SMALLEST_RANK = 10  # pixels
_RANK = 0.12  # of a usual card's length
_DARKEST_WHITE = 60
_WIDTH = 480  # at which the view is judged


def advice(picture: Picture, sightings: list[Sighting]) -> list[str]:
    grey, cell = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), max(1, picture.shape[1] / _WIDTH)
    shrunk = min(_WIDTH, grey.shape[1]), max(1, round(len(grey) / cell))
    small = cv2.resize(grey, shrunk, interpolation=cv2.INTER_AREA)
    white, sure = float(np.percentile(small, 99.8)), [sighting for sighting in sightings if sighting.sure]
    unread = [
        face
        for face in _faces(picture, small, white, cell)
        if not any(face.holds(corner.at) for sighting in sure for corner in sighting.corners)
    ]
    # Lettering and dice may pass for small cards, so those that are read, or else the largest, give the size.
    size = float(np.median([s.size for s in sure])) if sure else _RANK * max((f.length for f in unread), default=0)
    notes = []
    if white < (_DARKEST_WHITE if size else _DARKEST_WHITE / 2):  # with no card on it, the table may just be a dark one
        notes.append("Too dark: add light")
    if (picture[::8, ::8].max(2) >= 250).mean() > 0.5:
        notes.append("Too bright: dim the light, or lay a darker cloth")
    if 0 < size < SMALLEST_RANK:
        notes.append("Cards are too small: lower the camera")
    if _edge_width(grey) > max(4.5, 0.2 * size):
        notes.append("Blurred: focus the camera, or wipe its lens")
    if _glare(small):
        notes.append("Glare: move the lamp, or tilt the camera")
    if any(all(corner.cut for corner in sighting.corners) for sighting in sightings):
        notes.append("A card is cut by the edge of the picture: move it in")
    shortest = 0.7 * min((sighting.outline.length for sighting in sure), default=0)
    if not notes and (len(sure) < len(sightings) or any(face.length > shortest for face in unread)):
        notes.append("The view is good, but a card is not known: uncover a corner of it, or teach it with Learn")
    return notes


def _faces(picture: Picture, small: Array, white: float, cell: float) -> list[Outline]:
    if white - (table := float(np.median(small))) < 12:
        return []
    shapes = card_shapes((small > (white + table) / 2).astype(np.uint8), cell)
    # The print of a card that is too small to read is too small to tell from a back.
    return [s for s in shapes if _RANK * s.length < SMALLEST_RANK / 2 or is_face(picture, s, deck_known=False)]


def _edge_width(grey: Array) -> float:
    """Over how many pixels the strongest edges rise, or 0 if there are none. It overwrites `grey`."""
    grey, wide, narrow = cv2.blur(grey, (2, 2), grey), np.ones((25, 25), np.uint8), np.ones((2, 2), np.uint8)
    # It works in two arrays, as each of a frame's size adds to the service's peak of memory.
    work = cv2.dilate(grey, wide)
    rise = work[::4, ::4].copy()
    rise = cv2.subtract(rise, cv2.erode(grey, wide, work)[::4, ::4])
    slopes = cv2.subtract(cv2.dilate(grey, narrow, work), cv2.erode(grey, narrow, grey), work)
    steepest = cv2.dilate(slopes, wide, grey)[::4, ::4]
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
