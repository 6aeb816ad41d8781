"""Draws findings on a picture."""

import cv2

from vision.cards.pairing import Sighting
from vision.pixels import Picture

SURE_COLOUR, UNSURE_COLOUR = (255, 225, 90), (0, 150, 255)


def annotated(picture: Picture, sightings: list[Sighting], widest: int = 100_000) -> Picture:
    """A copy, with each index ringed and each card named; a `?` marks doubt."""
    scale = min(1, widest / picture.shape[1])
    page = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    size = max(0.55, page.shape[1] / 1500)
    pen = max(1, round(size * 2))
    for sighting in sightings:
        colour, text = (SURE_COLOUR, sighting.card) if sighting.sure else (UNSURE_COLOUR, sighting.card + "?")
        for corner in sighting.corners:
            cv2.circle(page, _point(corner.at * scale), round(abs(corner.step) * scale * 1.3), colour, pen, cv2.LINE_AA)
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, size, pen)
        at = sighting.at if len(sighting.corners) > 1 else sighting.at - sighting.corners[0].step * 2.2
        x, y = _point(at * scale - complex(width, -height) / 2)
        cv2.rectangle(page, (x - 4, y - height - 4), (x + width + 4, y + 6), colour, -1)
        cv2.putText(page, text, (x, y), cv2.FONT_HERSHEY_DUPLEX, size, (0, 0, 0), pen, cv2.LINE_AA)
    return page


def _point(at: complex) -> tuple[int, int]:
    return round(at.real), round(at.imag)
