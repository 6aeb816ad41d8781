"""The known cards at one frame, and what can be asked of how they lie."""

from dataclasses import dataclass

from vision.cards.outline import Outline
from vision.pixels import JOKER
from vision.tracking.background import Background
from vision.tracking.live import Observation
from vision.tracking.tracks import Track
from vision.tracking.tuning import TUNING


@dataclass(frozen=True)
class Moment:
    seen: Observation
    before: float  # the time of the last frame
    table: Background
    tracks: list[Track]  # in order of arrival
    decks: int
    warming: bool  # the camera has just started, so nothing arrives

    @property
    def now(self) -> float:
        return self.seen.time

    @property
    def lying(self) -> list[Track]:
        return [track for track in self.tracks if not track.gone]

    def shows(self, track: Track) -> bool:
        return track.seen_at == self.now

    def stirred_at(self, track: Track) -> float:
        return self.seen.stirred_at(track.outline)

    def is_calm(self, track: Track) -> bool:
        return self.now >= self.stirred_at(track) + TUNING.calm

    def had_an_arm(self, track: Track, since: float) -> bool:
        return self.seen.arms.last_over(track.outline) >= since

    def was_handled(self, track: Track) -> bool:
        """Says whether an arm had a part in the latest movement at its place."""
        return self.had_an_arm(track, since=self.stirred_at(track) - TUNING.calm - (self.now - self.before))

    def has_paper(self, track: Track) -> bool:
        return (self.seen.paper_in(track.outline) or 0) > TUNING.papered

    def is_only_one(self, track: Track) -> bool:
        """Whether no other card can bear its name."""
        return self.decks == 1 and track.sure and track.guesses != (JOKER,)

    def may_be_under_its_twin(self, lower: Track, upper: Track) -> bool:
        """Says whether `lower` lay still, and then `upper` lay beside its place, with no hand to have pushed it."""
        alike = upper.has_body and self.seen.deck.is_usual(lower.outline.length, upper.outline.length)
        shifted = alike and lower.has_shifted(upper.corners)
        return shifted and lower.has_lain and not (upper.by_hand or self.is_only_one(upper))

    def remembers(self, track: Track) -> bool:
        """Whether it is too soon for it to have gone through the deck."""
        return self.now - track.present_at < TUNING.memory and track.missed_for < TUNING.put_away

    def over(self, track: Track) -> list[Track]:
        """The cards that were laid on it, the lowest first."""
        over = (later for later in self._later(track) if track.outline.under(later.outline) > TUNING.overlap)
        return sorted(over, key=lambda later: later.rested_at)

    def neighbours(self, track: Track) -> list[Track]:
        """The known cards that overlap it at all, from above or below."""
        return [t for t in self.lying if t.told and t is not track and track.outline.under(t.outline)]

    def buries(self, track: Track, at: complex) -> bool:
        """Whether that point of it is well under a later card."""
        return any(t.told and not t.away and t.outline.grown(0.85).holds(at) for t in self._later(track))

    def lies_there(self, track: Track, within: Outline | None = None) -> bool | None:
        """By the looks of what shows of it from under later cards. None if too little would."""
        over = [t.outline for t in self._later(track) if not t.away and (t.told or not within)]
        return track.lies_there(self.seen.shot.picture, over, within)

    def _later(self, track: Track) -> list[Track]:
        return [t for t in self.lying if t.rested_at > track.rested_at and (t.told or t.seen_at >= self.before)]
