"""What the cards on this table look like, and where one lies that has no name."""

from collections import deque
from collections.abc import Iterator

import cv2
import numpy as np

from vision.cards.bodies import card_shapes, is_face
from vision.cards.corners import Corner
from vision.cards.outline import Outline
from vision.cards.pairing import Sighting
from vision.pixels import Array, Mask, Picture
from vision.tracking.cells import CELL, Shot, covered, samples, spread
from vision.tracking.edges import topmost
from vision.tracking.tuning import TUNING

_WHITE = np.full(3, 255.0)
_MOST_SEEN, _SAMPLE = 100, 5  # cards that are remembered, and the latest of them, which give the size
_NEARLY_BLACK = 20  # of 255, below which a shade is mostly the camera's own
_LEAST_PART = 0.12  # of a card
_MOST_PLACES = 2  # of one frame, at which edges are looked for
_LEAST_CHANGE = 0.08  # the share of the cells about a place that a card changes, even on a card that is much like it


class Deck:
    def __init__(self) -> None:
        self.size = self.length = 0.0  # of the ranks and of the cards, in pixels; 0 until one has been read
        self.smallest = 0.0  # the least step to expect: among giant indices, a joker's word is of the usual size
        self._paper: Array | None = None
        self._light = _WHITE  # of a few cells, as they were when the paper was last seen
        self._seen: deque[Sighting] = deque(maxlen=_MOST_SEEN)  # each card that has shown both ends, at each place
        self._new: list[Sighting] = []  # those that did so first at the last reading, which accounts for their change
        self._is_giant = False
        self._measured_size = 0.0  # of the ranks of the cards that gave the length

    def learn(self, sightings: list[Sighting], thumbnail: Picture, stale: Mask) -> None:
        """From the cards that are plain to see."""
        whole = [sighting for sighting in sightings if sighting.sure and sighting.measured]
        self._new = [sighting for sighting in whole if not any(_is_where(sighting, old) for old in self._seen)]
        self._seen += self._new
        if sample := list(self._seen)[-max(_SAMPLE, len(self._new)) :]:
            self.length, self._measured_size = np.median([(s.outline.length, s.size) for s in sample], 0).tolist()
            self._is_giant = 2 * sum(any(corner.giant for corner in s.corners) for s in sample) > len(sample)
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
        colour: Array = np.minimum(self._paper * _gains(light, self._light), 255)
        return colour

    def may_pair(self, a: Corner, b: Corner) -> bool:
        """Says whether they are near enough to be on one card, if they are of this deck."""
        if len(self._seen) < _SAMPLE or not (a.joker or b.joker or self.is_usual(abs(a.step), self._measured_size)):
            return True
        return abs(a.at - b.at) < TUNING.same_size * self.length

    def is_giant(self, index: Corner) -> bool:
        """The deck tells, as an index that is half covered may not look its size."""
        return self._is_giant and not index.joker

    def is_usual(self, size: float, usual: float) -> bool:
        return bool(usual) and 1 / TUNING.same_size < size / usual < TUNING.same_size

    def may_have(self, body: Outline) -> bool:
        """Says whether it is of the size of these cards, as far as that is known."""
        return self.is_usual(body.length, self.length) if self.length else body.length > 3 * self.smallest

    def paper(self, thumbnail: Picture) -> Mask:
        """The cells that may be paper. Until a card has shown its colour, that is white, and as bright as any."""
        if (colour := self._paper_now(thumbnail)) is None:
            colour = np.full(3, cv2.minMaxLoc(thumbnail.reshape(len(thumbnail), -1))[1])
        return _as_bright_as(thumbnail, colour)

    def bodies(self, shot: Shot, sightings: list[Sighting], where: Mask, changed: Mask) -> list[Outline]:
        """Gives the cards that lie face up `where` the frame was read, less those that their indices just found.

        One lies where something has `changed`, and its edges show; or it lies alone, as a patch of paper.
        """
        thumbnail, picture = shot.thumbnail, shot.picture
        if (colour := self._paper_now(thumbnail)) is None:
            colour = np.sort(thumbnail[where.view(bool)], 0)[-40:].mean(0)
        paper = cv2.morphologyEx(_as_bright_as(thumbnail, colour), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8))
        cv2.drawContours(paper, cv2.findContours(paper, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, (1,), -1)
        new = [sighting.outline.grown(1.1) for sighting in self._new]
        alone = paper & ~covered((sighting.outline for sighting in sightings if sighting.whole), paper.shape)
        changed = changed & paper & where & ~covered(new, paper.shape)
        measured = [sighting.outline for sighting in sightings if sighting.measured]
        patches = (shape for mask in (alone, changed) for shape in card_shapes(mask, CELL))
        edged, bodies = list(self._edged(picture, changed, paper)), list[Outline]()
        for shape in (*edged, *(patch for patch in patches if all(patch.under(card) < 0.85 for card in measured))):
            if (
                self.may_have(shape)
                and shape.is_within(picture, CELL / 2, corners=3)
                and where[samples(shape, where.shape)].any()
                and all(shape.under(other) < 0.7 for other in new)
                and all(max(shape.under(other), other.under(shape)) < 0.7 for other in bodies)
                and (
                    any(s.is_of(shape) for s in sightings if s.sure or s.measured)
                    or is_face(picture, shape, shape in edged)
                )
            ):
                bodies.append(shape)
        return bodies

    def parts_of_cards(self, thumbnail: Picture, cards: list[Outline]) -> Iterator[Outline]:
        """Yields the paper that peeps from under those cards, as an unread card does in a fan."""
        if not cards:
            return
        known, area = covered(cards, thumbnail.shape), min(card.length**2 * card.aspect for card in cards) / CELL**2
        paper = cv2.morphologyEx(self.paper(thumbnail), cv2.MORPH_CLOSE, np.ones((3, 3), np.uint8)) & ~known
        paper = cv2.morphologyEx(paper, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        _, patches, sizes, _ = cv2.connectedComponentsWithStats(paper)
        for number in np.unique(patches[spread(known, 1) > 0]):
            if number and _LEAST_PART * area < sizes[number, cv2.CC_STAT_AREA] < 2 * area:
                yield Outline.round((np.argwhere(patches == number)[:, ::-1] + 0.5) * CELL)

    def _edged(self, picture: Picture, changed: Mask, paper: Mask) -> Iterator[Outline]:
        """Yields the topmost card at each of the places where most paper has changed."""
        if not (cells := round(self.length / CELL)) or not cv2.countNonZero(changed):
            return
        width = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(0.55 * cells) | 1,) * 2)
        room = spread(cv2.erode(paper, width, borderValue=(0,)), cells // 2)  # where there is paper enough for a card
        changed = cv2.min(changed, room)
        for _ in range(_MOST_PLACES):
            shares = cv2.GaussianBlur(changed.astype(np.float32), (0, 0), cells / 4)
            _, share, _, (column, row) = cv2.minMaxLoc(shares)
            if share < _LEAST_CHANGE:
                return
            near = complex(column + 0.5, row + 0.5) * CELL
            if card := topmost(picture, near, self.length, changed):
                yield card
            cv2.circle(changed, (column, row), cells, (0,), -1)


def _is_where(sighting: Sighting, old: Sighting) -> bool:
    return sighting.card == old.card and sighting.outline.under(old.outline) > 0.5


def _light(thumbnail: Picture) -> Array:
    return thumbnail[::9, ::9].reshape(-1, 3) + 2.0


def _gains(light: Array, before: Array) -> Array:
    """Gives how the light has changed in each colour.

    A green cloth reflects too little red to tell, so that colour follows the brightest, and errs on the dark side.
    """
    gains, levels = np.sort([light / before, np.minimum(light, before)], 1)[:, len(light) // 2]
    brightest = gains[levels.argmax()]
    is_too_dark = levels < min(_NEARLY_BLACK, levels.max())
    trusted: Array = np.where(is_too_dark, min(brightest**0.8, brightest**1.2), gains)
    return trusted


def _as_bright_as(thumbnail: Picture, paper: Array) -> Mask:
    bright: Mask = cv2.inRange(thumbnail, TUNING.paper * paper, _WHITE)
    return bright & 1
