"""One physical card, as it lies at one place."""

import cmath
import math
from dataclasses import dataclass, field, replace
from itertools import count, product
from typing import Literal

import cv2
import numpy as np

from vision.cards.corners import Corner
from vision.cards.outline import PORTRAIT, Outline
from vision.cards.pairing import Sighting
from vision.pictures import around
from vision.pixels import Array, Picture
from vision.tracking.events import Doubt
from vision.tracking.tuning import TUNING

NEVER = -math.inf
Gone = Literal["", "bare", "replaced"]
_IDS = count(1)
_EDGE, _MARGIN = 1.04, 1.15  # times an outline's size: to take in the card's edge, and to frame its portrait
_NUDGES = tuple(product((0, -1, 1), repeat=2))  # pixels of a portrait, by which the camera may have crept
_LEAST_DETAIL = 0.03  # of a portrait's detail, which must show for it to be compared


@dataclass(eq=False)
class Track:
    outline: Outline
    arrived_at: float  # which gives its place in the deal
    rested_at: float  # at this place, under this name
    seen_at: float
    present_at: float  # when it was last seen, or last known to lie under a card or a moving hand
    id: int = field(default_factory=_IDS.__next__)
    sighting: Sighting | None = None  # its best; None for a body with no index
    corners: list[Corner] = field(default_factory=list)
    last_read: list[Corner] = field(default_factory=list)
    read_at: float = NEVER
    read_as: set[str] = field(default_factory=set)  # every name that it has had at this place
    clarity: float = 0  # of its best reading
    picture: Picture | None = None  # to ask with
    has_body: bool = False  # both its ends have been seen, or its shape
    by_hand: bool = False  # an arm brought it to this place
    misread: bool = False  # its name is made of the print of other cards
    told: Literal["", "unsure", "sure"] = ""
    vacated_at: float | None = None  # since when its place has lain still with no paper on it
    missed_for: float = 0  # seconds of a still table since then
    gone: Gone = ""  # what its place has been seen to be
    is_due: bool = False  # it has arrived, but is not yet told of
    doubt: Doubt = ""
    twin_of: "Track | None" = None  # the card that it may be, until that shows again
    back_at: float = NEVER  # when it last showed after being away
    _portrait: tuple[Outline, Array] | None = None

    @classmethod
    def at(cls, outline: Outline, now: float) -> "Track":
        return cls(outline, now, now, now, now)

    @property
    def away(self) -> bool:
        return bool(self.gone) or self.vacated_at is not None

    @property
    def small(self) -> bool:
        return bool(self.sighting and self.sighting.size < TUNING.small)

    @property
    def has_lain(self) -> bool:
        """Whether it was more than glimpsed on its way."""
        return bool(self.told) or (self.has_body and self.seen_at - self.rested_at >= TUNING.still)

    @property
    def guesses(self) -> tuple[str, ...]:
        return self.sighting.guesses[: 1 if self.sure else None] if self.sighting else ()

    @property
    def sure(self) -> bool:
        return bool(self.sighting and self.sighting.sure)

    def may_be(self, guesses: tuple[str, ...]) -> bool:
        return not set(guesses).isdisjoint(self.guesses)

    def misfit(self, sighting: Sighting) -> float:
        """How far a sighting is from being this card where it lies, in steps. Place comes first, and name second."""
        if abs(sighting.at - self.outline.middle) > 2 * self.outline.reach:
            return np.inf
        if not self.corners:
            return 0.4 if sighting.is_of(self.outline) else np.inf
        slips = sorted(map(self.slip, sighting.corners))
        # Scraps of two cards may be paired, so the far end must fit only if both ends are plain to see.
        slip = slips[self.has_body and len(self.corners) > 1 and sighting.sure and sighting.measured]
        if self.may_be(sighting.guesses[: 1 if sighting.sure else None]):
            if sighting.measured:
                return min(slip, 0.2) if self.lies_as(sighting) else slip
            return min(slip, 0.4) if self.has_body and not self.told and sighting.is_of(self.outline) else slip
        slip *= 2 if sighting.corners[0].giant else 1  # half a giant step is a good part of a card
        return np.inf if self.has_lain and self.is_overruled_by(sighting) else slip + 0.1

    def lies_as(self, other: "Sighting | Track") -> bool:
        """Whether both its ends are where the other's are. A card with four indices may show two that it had not."""
        near = TUNING.same_card / 2 * self.outline.length
        ends = sum(any(abs(corner.at - own.at) < near for own in self.corners) for corner in other.corners)
        return ends > 1 or self.outline.lies_as(other.outline, TUNING.same_card / 2)

    def is_overruled_by(self, sighting: Sighting) -> bool:
        """Bad light changes a suit sooner than a rank, and a thumb changes one index sooner than two."""
        clarity = sorted(corner.clarity for corner in sighting.corners)
        if all(guess[:-1] != sighting.card[:-1] for guess in self.guesses):
            return sighting.whole or (sighting.sure and clarity[-1] > TUNING.flawless)
        unmoved = min(map(self.slip, sighting.corners)) < TUNING.same_place / 3
        return sighting.whole and not unmoved and clarity[-2] > TUNING.clear

    def would_hide(self, other: "Track") -> bool:
        """Says whether that card came first, and was last read clearly at a place that this one would cover."""
        inside = self.outline.grown(0.8)
        plain = (corner.at for corner in other.last_read if corner.clarity > TUNING.clear)
        return other.rested_at < self.rested_at and any(map(inside.holds, plain))

    def slip(self, corner: Corner) -> float:
        """From the nearest of its own indices, in place, angle and size."""
        slips = (abs((corner.at - c.at) / c.step) + abs(cmath.log(corner.step / c.step)) for c in self.corners)
        return min(slips, default=np.inf)

    def has_shifted(self, corners: list[Corner]) -> bool:
        """Says whether none of these indices lies quite where one of its own did."""
        return min(map(self.slip, corners), default=0) > TUNING.jitter

    def see(self, now: float) -> None:
        self.seen_at = self.present_at = now
        self.back_at = now if self.away else self.back_at
        self.vacated_at, self.missed_for, self.gone = None, 0, ""

    def take(self, sighting: Sighting, picture: Picture, now: float) -> None:
        """Learn from a new reading. A shadow or a thumb takes nothing away from a better one."""
        self.see(now)
        named = self.may_be(sighting.guesses[:1])
        self.read_as.update(sighting.guesses[: 1 if sighting.sure else 2])
        if sighting.sure and not (self.sure and named) and not self.told:
            self.rested_at, self.is_due, self.misread = now, False, False
        self.last_read, self.read_at = sighting.corners, now
        if not self.sure or (sighting.sure and (named or not self.told)):
            self.sighting = sighting
            self.clarity = max(self.clarity * named, *(corner.clarity * sighting.sure for corner in sighting.corners))
        whole = sighting.measured and (sighting.sure or not self.has_body)
        if self.may_be(sighting.guesses) and (whole or not self.has_body or not self.corners):
            before, self.corners = self.corners, sighting.corners
            self.corners = self.corners + [corner for corner in before if self.slip(corner) > 2 * TUNING.same_place]
            self.outline = sighting.outline if whole or not self.has_body else self.outline
            self.has_body |= whole
            if not self.told:
                self.sit(picture)

    def take_body(self, body: Outline, picture: Picture) -> None:
        """Its shape shows, which gives its place better than an index at one end does."""
        if not (self.told or (self.has_body and self.sure)):
            self.outline, self.has_body = body, True
            self.sit(picture)

    def distrust(self) -> None:
        """Its name is only a guess, until it is read again."""
        self.sighting = self.sighting and replace(self.sighting, sure=False, rank_sure=False)

    def succeed(self, old: "Track") -> None:
        """It is that card, at a new place."""
        self.id, self.arrived_at, self.read_as = old.id, old.arrived_at, self.read_as | old.read_as
        self.doubt, self.twin_of = old.doubt, old.twin_of
        if old.sure and not self.sure:
            self.sighting = old.sighting

    def release(self, now: float) -> None:
        """From now on it is known only where it lay."""
        self.missed_for, self.vacated_at = math.inf, self.vacated_at or now

    def sit(self, picture: Picture) -> None:
        """For its portrait."""
        frame = self.outline.grown(_MARGIN)
        self._portrait = frame, frame.portrait(picture)
        if not self.told:
            self.photograph(picture)

    def photograph(self, picture: Picture) -> None:
        """To be asked about with."""
        self.picture = around(picture, self.outline.middle, _MARGIN * self.outline.reach)

    def shift(self, turn: complex, by: complex) -> None:
        """Follow the camera."""

        def moved(outline: Outline) -> Outline:
            return Outline(outline.middle * turn + by, outline.down * turn, outline.aspect)

        self.outline = moved(self.outline)
        self.corners = [replace(c, at=c.at * turn + by, step=c.step * turn) for c in self.corners]
        self._portrait = self._portrait and (moved(self._portrait[0]), self._portrait[1])

    def looks_like(self, other: "Track") -> bool:
        """Says whether their portraits show one face, either way up, wherever each lies."""
        assert self._portrait and other._portrait
        own, others = (_detail(portrait, 2) for _, portrait in (self._portrait, other._portrait))
        faces = own[10:-10, 8:-8], own[-11:9:-1, -9:7:-1]
        return any(cv2.matchTemplate(others, face, cv2.TM_CCOEFF_NORMED).max() > TUNING.likeness for face in faces)

    def lies_there(
        self, picture: Picture, over: list[Outline], within: Outline | None = None, roughly: bool = False
    ) -> bool | None:
        """Whether what shows of it from under the cards `over` it is as it was. None if too little would show."""
        assert self._portrait
        frame, portrait = self._portrait
        shows = _region(frame, [frame if roughly else self.outline.grown(_EDGE)]) & _region(frame, [within or frame])
        shows &= ~_region(frame, [outline.grown(_EDGE) for outline in over])
        if shows.mean() < _LEAST_DETAIL:
            return None
        before, now = _detail(portrait), _detail(frame.portrait(picture))
        whole, before = float((before**2).sum()), before[shows]
        if before @ before <= _LEAST_DETAIL * whole:
            return None
        tries = (np.roll(now, nudge, (0, 1))[shows] for nudge in _NUDGES)
        alike = any(before @ now > TUNING.likeness * np.sqrt((before @ before) * (now @ now)) for now in tries)
        return alike if alike or before @ before > 4 * _LEAST_DETAIL * whole else None  # a sliver may be ill measured


def _region(frame: Outline, outlines: list[Outline]) -> Array:
    """The pixels of a portrait that lie within any of them."""
    mask, upright = np.zeros(PORTRAIT[::-1], np.uint8), frame.upright()
    for outline in outlines:
        cv2.fillConvexPoly(mask, np.rint(cv2.transform(outline.points[None], upright)).astype(np.int32), (1,))
    return mask.view(bool)


def _detail(portrait: Picture, blur: float = 1) -> Array:
    """Its lines and edges, without its light."""
    grey = np.log(cv2.cvtColor(portrait, cv2.COLOR_RGB2GRAY).astype(np.float32) + 12)
    detail: Array = cv2.GaussianBlur(grey, (0, 0), 0.7 * blur) - cv2.GaussianBlur(grey, (0, 0), 1.6 * blur)
    return detail
