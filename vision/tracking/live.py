"""Keeps a reading of a fixed camera's view up to date, reading as little as it can.

A place is read when it differs from its last reading: at once if new paper shows there, else when it has come to rest.
So a still table is never decoded in full, and nor is an arm that passes over it.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.cards.corners import Corner, distinct
from vision.cards.outline import Outline
from vision.cards.pairing import Sighting, gather
from vision.pixels import Mask, Picture
from vision.reader import Reader
from vision.tracking.arms import Arms
from vision.tracking.cells import CELL, Shot, cell_of, changes, samples, spread
from vision.tracking.deck import Deck
from vision.tracking.markers import Markers
from vision.tracking.motion import Motion
from vision.tracking.tuning import TUNING

Box = tuple[int, int, int, int]  # left, top, right, bottom
_SECOND_LOOKS = 4  # in one frame
_LEAST_STEP = 7.5  # pixels; no level of the pyramid is searched at which the deck's are twice this


@dataclass(frozen=True)
class Observation:
    """The table at one moment."""

    time: float
    shot: Shot
    first: bool  # since the camera was connected
    read: bool  # some of this very frame was
    sightings: list[Sighting]  # but not those that something has covered since they were read
    bodies: list[Outline]  # of cards that lie face up where this frame was read, and have no sure name
    markers: dict[int, complex]
    motion: Motion
    arms: Arms
    deck: Deck

    @cached_property
    def _paper(self) -> Mask:
        return self.deck.paper(self.shot.thumbnail)

    def paper_in(self, outline: Outline) -> float | None:
        """The share of it that may be paper, or None if it is out of the frame."""
        cells = self._paper[samples(outline, self._paper.shape)]
        return float(cells.mean()) if len(cells) > 12 else None

    def stirred_at(self, outline: Outline) -> float:
        """When something last moved over more than a speck of it."""
        times = np.sort(self.motion.stirred[samples(outline, self.motion.stirred.shape)])
        return float(times[-3]) if len(times) >= 3 else -np.inf


class LiveReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._markers, self._deck = reader, Markers(), Deck()
        self._read: Picture = np.zeros((0, 0, 3), np.uint8)  # each cell of the thumbnail as it was when last read
        self._motion, self._arms = Motion(self._read, 0), Arms(self._read.shape)
        self._first = self._read  # the thumbnail of the first frame
        self._corners: list[Corner] = []
        self._sightings: list[Sighting] = []
        self._read_at = self._refresh_at = -np.inf
        self._stale = False  # some cells differ from their last reading

    def forget(self) -> None:
        """Read everything again, as the reader has learned something."""
        self._refresh_at = -np.inf

    def see(self, shot: Shot, now: float, first: bool = False) -> Observation:
        thumbnail = shot.thumbnail
        if first := first or thumbnail.shape != self._read.shape:
            self._read, self._motion, self._refresh_at = thumbnail.copy(), Motion(thumbnail, now), now
            self._arms, self._first = Arms(thumbnail.shape), thumbnail
        stale = changes(thumbnail, self._read)
        was_stale, self._stale = self._stale, bool(cv2.countNonZero(stale))
        self._motion.see(thumbnail, now, was_stale or self._stale)
        due, boxes, bodies = stale, [], []
        if self._stale:
            paper = self._deck.paper(thumbnail)
            if self._motion.stirred_at == now:
                self._arms.see(stale & self._motion.since_rest(), paper, self._deck.length, now)
            self._refresh_at = min(self._refresh_at, now + TUNING.refresh)
            due = self._due(thumbnail, stale, paper, now)
            boxes = self._boxes(due)
        self._read_at = now if boxes else self._read_at
        if now - self._read_at < TUNING.doubt:
            boxes += self._second_looks(boxes, stale)
        if read := bool(boxes) or now >= self._refresh_at:
            changed, knew_the_deck = stale & self._motion.since_rest(), bool(self._deck.length)
            where = np.ones_like(due) if first else spread(due, 2)
            self._read_boxes(shot, boxes, stale, now)
            if self._deck.length and not knew_the_deck:  # only now can a card with no index be found by its edges
                changed = changes(thumbnail, self._first)
                where |= changed
            if cv2.countNonZero(where):
                bodies = self._deck.bodies(shot, self._sightings, where, changed)
                bodies = [body for body in bodies if not any(map(body.holds, self._markers.places.values()))]
        showing = self._sightings
        if self._stale:
            hidden = cv2.boxFilter(stale, -1, (3, 3), normalize=False) > 2
            showing = [s for s in showing if not all(hidden[cell_of(c.at, hidden.shape)] for c in s.corners)]
        markers = self._markers.places
        return Observation(now, shot, first, read, showing, bodies, markers, self._motion, self._arms, self._deck)

    @property
    def _step(self) -> float:
        """Of the deck's indices. Until one has been read, of large ones."""
        return self._deck.size or len(self._read) * CELL / 16

    @property
    def _reach(self) -> int:
        """In cells. An index counts as changed if any part of it is."""
        return max(2, round(1.2 * self._step / CELL))

    def _due(self, thumbnail: Picture, stale: Mask, paper: Mask, now: float) -> Mask:
        due: Mask = ~spread(self._motion.within(TUNING.calm, now), self._reach)
        brighter: Mask = cv2.cvtColor(cv2.subtract(thumbnail, self._read), cv2.COLOR_BGR2GRAY) > 0
        new_paper: Mask = stale & paper & brighter
        if new_paper.any():
            new_paper &= self._motion.since_rest()
        if cv2.countNonZero(new_paper) >= 3:
            due |= spread(new_paper, 2 * self._reach)
        return due & stale

    def _boxes(self, due: Mask) -> list[Box]:
        contours = cv2.findContours(spread(due, self._reach), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        return [(x * CELL, y * CELL, (x + w) * CELL, (y + h) * CELL) for x, y, w, h in map(cv2.boundingRect, contours)]

    def _second_looks(self, boxes: list[Box], stale: Mask) -> list[Box]:
        """Noise differs from frame to frame, so a doubt may pass."""
        doubts = (corner.at for sighting in self._sightings if not sighting.sure for corner in sighting.corners)
        doubts = (at for at in doubts if not stale[cell_of(at, stale.shape)])
        return [_square(at, 2 * CELL) for at in doubts if not any(_inside(at, box) for box in boxes)][:_SECOND_LOOKS]

    def _read_boxes(self, shot: Shot, boxes: list[Box], stale: Mask, now: float) -> None:
        """The cells that are read are no longer `stale`."""
        picture, (height, width) = shot.picture, shot.picture.shape[:2]
        refreshing = now >= self._refresh_at
        thorough = refreshing and now >= self._motion.stirred_at + TUNING.calm
        finest = 0 if thorough else int(math.log2(max(1, self._deck.smallest / _LEAST_STEP)))
        if refreshing or sum((r - x + 128) * (b - y + 128) for x, y, r, b in boxes) > 0.7 * width * height:
            self._corners, boxes = self._reader.corners(picture, finest), [(0, 0, width, height)]
            self._markers.look_all_over(picture, thorough)
            self._refresh_at = np.inf if thorough else now + TUNING.refresh
        else:
            for box in boxes:
                self._read_part(picture, box, finest)
        for left, top, right, bottom in boxes:
            cells = np.s_[max(0, top // CELL) : -(-bottom // CELL), max(0, left // CELL) : -(-right // CELL)]
            self._read[cells], stale[cells] = shot.thumbnail[cells], 0
        self._sightings = gather(self._corners, self._deck.may_pair)
        self._deck.learn(self._sightings, shot.thumbnail, stale)

    def _read_part(self, picture: Picture, box: Box, finest: int) -> None:
        margin = round(max(48, 2.5 * self._step))
        left, top = max(0, box[0] - margin) // 16 * 16, max(0, box[1] - margin) // 16 * 16
        part, origin = picture[top : box[3] + margin, left : box[2] + margin], complex(left, top)
        found = self._reader.corners(part, finest)
        for corner in found:
            corner.at += origin
        fresh = [corner for corner in found if _inside(corner.at, box, 0.3 * abs(corner.step))]
        self._corners = distinct([corner for corner in self._corners if not _inside(corner.at, box)] + fresh)
        self._markers.look_at(part, origin)


def _square(at: complex, reach: int) -> Box:
    return round(at.real) - reach, round(at.imag) - reach, round(at.real) + reach, round(at.imag) + reach


def _inside(at: complex, box: Box, slack: float = 0) -> bool:
    return box[0] - slack <= at.real < box[2] + slack and box[1] - slack <= at.imag < box[3] + slack
