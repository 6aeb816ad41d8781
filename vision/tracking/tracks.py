"""One physical card, followed from frame to frame."""

import cmath
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from vision.cards.pairing import Sighting, misfit
from vision.pixels import Picture

Standing = Literal["new", "counted", "ignored"]


@dataclass(eq=False)
class Track:
    sighting: Sighting  # the latest
    card: str
    first_seen: float
    last_seen: float
    rested_since: float
    rest: Sighting  # where it came to rest, with as many corners as it has shown there
    stage: Standing = "new"
    frames: int = 1  # in which it was seen at rest
    sure_frames: int = 0  # in a row, under this name
    rank_frames: int = 0  # likewise, for the rank alone
    votes: Counter[str] = field(default_factory=Counter)
    gone: bool = False  # its place has been seen bare
    bare_frames: int = 0
    distinct: bool = False  # known not to be a counted card of the same name, moved
    asking: bool = False
    picture: Picture | None = None
    round: tuple[int, int] | None = None  # in which it was counted
    suit_in_doubt: bool = False  # it was counted on its rank alone
    excused: bool = False  # from holding up the next deal
    buried_at: float = -1e9  # when a later card was last seen whole on top of it
    by_place: bool = False  # out of sight for so long that only a card in the same place can be it

    @property
    def guesses(self) -> list[str]:
        return [card for card, _ in self.votes.most_common(3)]

    @property
    def sure(self) -> bool:
        return self.sure_frames >= 2

    @property
    def reach(self) -> float:
        """From its middle to a corner, generously."""
        return 5.5 * self.sighting.size

    @property
    def spots(self) -> list[complex]:
        """A few points that lie on the card."""
        middle = self.sighting.middle
        return [middle, *(corner.at + 0.3 * (middle - corner.at) for corner in self.sighting.corners)]

    def may_be(self, card: str) -> bool:
        return card == self.card or (self.suit_in_doubt and card[:-1] == self.card[:-1] and card in self.votes)

    def lies_at(self, sighting: Sighting, within: float) -> bool:
        return min(slip(sighting, self.rest), slip(sighting, self.sighting)) < within

    def may_own(self, sighting: Sighting) -> bool:
        """Whether a lone corner of its suit or rank lies where its own far corner would."""
        corner, alike = sighting.corners[0], sighting.card[0] == self.card[0] or sighting.card[-1] == self.card[-1]
        return alike and any(
            abs(corner.step / c.step + 1) < 0.2 and misfit(c, corner) < 1 for c in self.sighting.corners
        )

    def follow(self, sighting: Sighting, now: float) -> None:
        if slip(sighting, self.rest) > 0.6:
            self.rest, self.rested_since, self.frames = sighting, now, 0
            if self.stage == "new" and not self.asking:
                self.votes.clear()  # what was read on the move was blurred
        elif len(sighting.corners) > len(self.rest.corners):
            self.rest = sighting
        self.sighting, self.last_seen, self.frames = sighting, now, self.frames + 1
        self.gone, self.bare_frames, self.by_place = False, 0, False
        if self.stage != "counted":
            self.vote(sighting)

    def vote(self, sighting: Sighting) -> None:
        for place, guess in enumerate(sighting.guesses):
            self.votes[guess] += 20 if sighting.sure and not place else 3 - place
        if self.sure and not sighting.sure:
            return  # a passing shadow takes nothing away from the sure frames before it
        self.sure_frames = (self.sure_frames if sighting.card == self.card else 0) + sighting.sure
        self.rank_frames = (self.rank_frames if sighting.card[:-1] == self.card[:-1] else 0) + sighting.rank_sure
        self.card = sighting.card


@dataclass
class Moment:
    """One frame's sightings, and the cards that were known before it."""

    now: float
    tracks: list[Track]
    sightings: list[Sighting]
    copies: Callable[[str], int]  # how many cards bear a name

    def in_view(self, track: Track) -> bool:
        return track.last_seen == self.now


def start(sighting: Sighting, now: float) -> Track:
    track = Track(sighting, sighting.card, now, now, now, sighting)
    track.vote(sighting)
    return track


def slip(a: Sighting, b: Sighting) -> float:
    """How far apart two sightings lie, in rank heights, going by their closest corners that point the same way."""
    return min(
        (
            abs(p.at - q.at) / abs(q.step)
            for p in a.corners
            for q in b.corners
            if abs(cmath.phase(p.step / q.step)) < 0.35
        ),
        default=99.0,
    )


def same_span(a: Sighting, b: Sighting) -> bool:
    """Whether both show two corners equally far apart, as whole cards of one deck do."""
    spans = [abs(_span(s)) for s in (a, b) if len(s.corners) == 2]
    return len(spans) == 2 and max(spans) < 1.12 * min(spans)


def unmoved(a: Sighting, b: Sighting) -> bool:
    if len(a.corners) != 2 or len(b.corners) != 2:
        return slip(a, b) < 0.35
    # The line between two corners shows a turn far better than either corner does.
    return abs(a.at - b.at) < 0.25 * a.size and abs(cmath.phase((_span(a) / _span(b)) ** 2)) < 0.1


def _span(sighting: Sighting) -> complex:
    return sighting.corners[0].at - sighting.corners[1].at
