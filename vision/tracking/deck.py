"""What the cards on this table look like, and where one lies that has no name."""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.cards.bodies import card_shapes, is_face
from vision.cards.outline import Outline
from vision.cards.pairing import Sighting
from vision.pixels import Array, Mask, Picture
from vision.tracking.cells import CELL, Shot, cell_of, covered, samples, spread
from vision.tracking.tuning import TUNING

_WHITE = np.full(3, 255.0)


class Deck:
    def __init__(self) -> None:
        self.size = self.length = 0.0  # of the ranks and of the cards, in pixels; 0 until one has been read
        self.smallest = 0.0  # the least step to expect: among giant indices, a joker's word is of the usual size
        self._paper: Array | None = None
        self._light = _WHITE  # of a few cells, as they were when the paper was last seen

    def learn(self, sightings: list[Sighting], thumbnail: Picture, stale: Mask) -> None:
        """From the cards that are plain to see."""
        whole = [sighting for sighting in sightings if sighting.sure and sighting.measured]
        if whole:
            self.length = float(np.median([sighting.outline.length for sighting in whole]))
        if plain := whole or [s for s in sightings if s.sure and s.corners[0].clarity > TUNING.clear]:
            self.size = float(np.median([sighting.size for sighting in plain]))
            self.smallest = self.size / (2 if any(sighting.corners[0].giant for sighting in plain) else 1)
        cells = [samples(sighting.outline, stale.shape) for sighting in whole[:5]]
        colours = [np.sort(thumbnail[at], 0)[len(at[0]) * 4 // 5] for at in cells if len(at[0]) and not stale[at].any()]
        if colours:
            # A hand may lie between a card's indices, so the paper is only slowly taken to be darker.
            known = self._paper_now(thumbnail)
            self._paper = np.maximum(np.median(colours, 0), 0 if known is None else 0.93 * known)
            self._light = _light(thumbnail)

    def _paper_now(self, thumbnail: Picture) -> Array | None:
        """Its colour, in the light that most of the frame has."""
        if self._paper is None or (light := _light(thumbnail)).shape != self._light.shape:
            return None
        colour: Array = np.minimum(self._paper * np.sort(light / self._light, 0)[len(light) // 2], 255)
        return colour

    def is_usual(self, size: float, usual: float) -> bool:
        return bool(usual) and 1 / TUNING.same_size < size / usual < TUNING.same_size

    def paper(self, thumbnail: Picture) -> Mask:
        """The cells that may be paper. Until a card has shown its colour, that is white, and as bright as any."""
        if (colour := self._paper_now(thumbnail)) is None:
            colour = np.full(3, cv2.minMaxLoc(thumbnail.reshape(len(thumbnail), -1))[1])
        return _as_bright_as(thumbnail, colour)

    def bodies(self, shot: Shot, sightings: list[Sighting], where: Mask, changed: Mask) -> list[Outline]:
        """Cards that lie face up `where` the frame was read, and are not among the whole sightings.

        One lies alone, as a patch of paper; or on other paper, where only what has `changed` shows its shape.
        """
        thumbnail, whole = shot.thumbnail, [sighting for sighting in sightings if sighting.whole]
        if (colour := self._paper_now(thumbnail)) is None:
            colour = np.sort(thumbnail[where.view(bool)], 0)[-40:].mean(0)
        paper = cv2.morphologyEx(_as_bright_as(thumbnail, colour), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        cv2.drawContours(paper, cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1)
        new = [s.outline.grown(1.1) for s in whole if any(changed[cell_of(c.at, changed.shape)] for c in s.corners)]
        alone = card_shapes(paper & ~covered((sighting.outline for sighting in whole), paper.shape), CELL)
        changed = changed & paper & ~covered(new, paper.shape)
        bodies: list[Outline] = []
        for shape in (*alone, *card_shapes(changed, CELL), *self._laid_over(changed, paper)):
            if (
                self.is_usual(shape.length, self.length or shape.length)
                and shape.is_within(shot.picture, CELL / 2)
                and where[samples(shape, where.shape)].any()
                and all(shape.under(other) < 0.7 for other in new + bodies)
                and is_face(shot.picture, shape, deck_known=bool(self.length))
            ):
                bodies.append(shape)
        return bodies

    def _laid_over(self, changed: Mask, paper: Mask) -> Iterator[Outline]:
        """White on white does not change, so such a patch is smaller than its card, and ragged."""
        if not self.length or cv2.countNonZero(changed) < 12:
            return
        count, patches = cv2.connectedComponents(spread(changed, round(0.12 * self.length / CELL)))
        for number in range(1, count):
            shape = Outline.round((np.argwhere((patches == number) & (changed > 0))[:, ::-1] + 0.5) * CELL)
            if 0.65 < shape.length / self.length < 1.2 and 0.3 < shape.length * shape.aspect / self.length < 0.95:
                card = Outline(shape.middle, shape.down * self.length / shape.length)
                if (under := paper[samples(card, paper.shape)]).size and under.mean() > 0.85:
                    yield card


def _light(thumbnail: Picture) -> Array:
    return thumbnail[::9, ::9].reshape(-1, 3) + 2.0


def _as_bright_as(thumbnail: Picture, paper: Array) -> Mask:
    bright: Mask = cv2.inRange(thumbnail, TUNING.paper * paper, _WHITE)
    return bright & 1
