"""Draws findings on a picture."""

from vision.cards.pairing import Sighting
from vision.labels import Labelled
from vision.pixels import Picture


def annotated(picture: Picture, sightings: list[Sighting], widest: int = 100_000) -> Picture:
    """A copy, with each index ringed and each card named."""
    page = Labelled(picture, widest)
    for sighting in sightings:
        for corner in sighting.corners:
            page.ring(corner.at, abs(corner.step) * 1.3, sighting.sure)
        at = sighting.at if len(sighting.corners) > 1 else sighting.at - sighting.corners[0].step * 2.2
        page.label(at, sighting.card, sighting.sure)
    return page.picture
