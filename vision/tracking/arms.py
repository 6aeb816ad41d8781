"""Where an arm has been. Unlike a pitched card, it reaches in from the edge of the picture, and is not paper."""

import cv2
import numpy as np

from vision.cards.outline import Outline
from vision.pixels import Mask
from vision.tracking.cells import CELL, samples, spread

_HAND = 0.18  # the least area of one, in squares of a card's length; a court's picture has less
_MOST_PLACES = 4  # that change as cards land


class Arms:
    """A knock to the camera or a change of light passes for an arm, as it too explains a card that has shifted."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self._times = np.full(shape[:2], -np.inf)

    def see(self, changed: Mask, paper: Mask, card_length: float, now: float) -> None:
        count, patches = cv2.connectedComponents(spread(changed, 1), ltype=cv2.CV_16U)
        if count - 1 > _MOST_PLACES and _places(changed, card_length) > _MOST_PLACES:
            self._times[:] = now
            return
        # A sleeve may be of the table's colour, so that only the hand shows.
        not_paper = cv2.erode(cv2.subtract(changed, paper), np.ones((3, 3), np.uint8)).view(bool)
        arms = np.bincount(patches[not_paper], minlength=count) > _HAND * (card_length / CELL) ** 2
        arms[np.hstack([patches[0], patches[-1], patches[:, 0], patches[:, -1]]).astype(int)] = True
        arms[0] = False
        for number in np.flatnonzero(arms):
            np.copyto(self._times, now, where=patches == number)

    def last_over(self, outline: Outline) -> float:
        """Gives the time when one was last over any of it."""
        return float(self._times[samples(outline, self._times.shape)].max(initial=-np.inf))


def _places(changed: Mask, card_length: float) -> int:
    """Counts the places that have changed. A card that lands on another changes many patches, which lie close."""
    return cv2.connectedComponents(spread(changed, max(1, round(card_length / CELL / 6))))[0] - 1
