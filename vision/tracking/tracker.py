"""Follows the cards on a live table, so that each newly laid one counts once and in order.

- A card is *new* until it has lain still and readable; then it is offered, in order of arrival.
- Within a round, a card that has counted never counts again, wherever it turns up.
- A card is *gone* only when its place has been seen bare. A covered card is not gone.
- The cards of a finished round are forgotten all together, once none has been in view for a moment.
"""

from dataclasses import dataclass, field
from typing import Literal

from vision.cards.pairing import Sighting
from vision.pictures import around
from vision.pixels import JOKER
from vision.tracking import matching, tracks
from vision.tracking.background import Background
from vision.tracking.fragments import is_fragment
from vision.tracking.live import Observation
from vision.tracking.tracks import Moment, Track, slip

STILL = 0.15  # seconds
_DOUBT = 0.75  # for which an unsure card is watched before it is asked about
_LOST = 0.7  # for which a card that was glimpsed and then hidden keeps those after it waiting
_FORGET = 0.8
_OUT_OF_SIGHT = 4.0
_CARRIED = 2.5  # the longest that a hand takes to move a card
_WARM_UP = 3.0
_MOST_TRACKS = 300
RoundStage = Literal["between", "running", "closing"]  # closing: the round's last action


@dataclass
class Play:
    """What the tracker needs to know of the game."""

    round: tuple[int, int] = (0, 0)
    stage: RoundStage = "between"
    dealt: list[str] = field(default_factory=list)  # the real cards that this round has accepted
    decks: int = 1
    jokers: int = 2
    suits_matter: bool = False

    def copies(self, card: str) -> int:
        return self.decks * (max(2, self.jokers) if card == JOKER else 1)


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._table: Background | None = None
        self._forgotten: list[Track] = []
        self._sightings: list[Sighting] = []
        self._fragments: list[tuple[Sighting, float]] = []  # those that were passed over, and since when
        self._play = Play()
        self._now = self._started = 0.0
        self._warming = False

    @property
    def waiting_for(self) -> list[str]:
        """The last round's cards that have not been seen to go."""
        return [track.card for track in self._old()] if self._play.stage == "between" else []

    @property
    def held_back(self) -> bool:
        return bool(self.waiting_for) and any(track.sure and self._settled(track) for track in self._new())

    def go_on(self) -> None:
        """Stop waiting: the old cards stay where they are, and are ignored."""
        for track in self._old():
            track.excused = True

    def told(self, play: Play) -> None:
        self._play = play

    def count(self, track: Track, card: str, round: tuple[int, int], suit_in_doubt: bool = False) -> None:
        if track.asking and self._play.copies(card) == 1:  # the question was about a scrap beside the real card
            for other in self._new():
                if (
                    other is not track
                    and other.card == card
                    and abs(other.sighting.at - track.sighting.at) < 2 * other.reach
                ):
                    self.ignore(other)
        track.stage, track.card, track.round, track.suit_in_doubt = "counted", card, round, suit_in_doubt
        track.asking, track.picture = False, None

    def ignore(self, track: Track) -> None:
        track.stage, track.asking, track.picture = "ignored", False, None

    def deny(self, track: Track) -> None:
        """The GM says that it is no new card. So if one of its name is missing, this is that one, moved."""
        missing = [
            t for t in self.tracks if t.stage == "counted" and t.card == track.card and t.last_seen < track.first_seen
        ]
        if missing and track.sure and track in self.tracks:
            self._merge(track, missing[-1])
        else:
            self.ignore(track)

    def ignore_new(self) -> None:
        for track in self._new():
            self.ignore(track)

    def arrivals(self) -> list[Track]:
        """The new cards that are ready, oldest first. One that is `asking` needs the GM's word before it counts."""
        if self.waiting_for:
            return []
        ready = []
        for track in self._new():
            if track.asking or (track.distinct and self._settled(track)):
                ready.append(track)
            elif self._may_yet_settle(track):
                break
        return ready

    def see(self, observation: Observation) -> None:
        before, now = self._now, observation.time
        self._now = now
        if observation.first or self._table is None:
            self._started, self._warming = now, True
            self.tracks = [track for track in self.tracks if track.stage != "new"]
            self._table = Background(observation, [(s.middle, 5.5 * s.size) for s in observation.sightings])
        else:
            self._table.see(observation, [(t.sighting.middle, t.reach) for t in self.tracks if not t.gone])
            # A camera that has just started may take some frames to find its exposure.
            if self._warming:
                ramping = observation.changed is not None and observation.changed.mean() > 0.6
                black = now - self._started < 0.35 and observation.thumbnail.max() < 12
                self._warming = now - self._started < _WARM_UP and bool(ramping or black)
        if observation.sightings is self._sightings and not self._new():  # a still table must cost next to nothing
            for track in self.tracks:
                if track.last_seen == before:
                    track.last_seen, track.frames = now, track.frames + 1
        else:
            self._sightings = observation.sightings
            moment = self._moment()
            left = [(s, self._first_noticed(s), is_fragment(s, moment, self._table)) for s in matching.match(moment)]
            self._fragments = [(s, since) for s, since, passed_over in left if passed_over]
            self._enrol([(s, since) for s, since, passed_over in left if not passed_over])
        for track in self.tracks:
            if track.last_seen < now and not track.gone and (observation.changed is not None or track.bare_frames):
                track.bare_frames = (
                    track.bare_frames + 1 if self._table.is_bare(track.spots) and not self._cover(track) else 0
                )
                track.gone = track.bare_frames >= 2
        matching.note_burials(self._moment())
        self._forget()
        for track in self._new():
            self._judge(track, observation)

    def _moment(self) -> Moment:
        return Moment(self._now, self.tracks, self._sightings, self._play.copies)

    def _may_yet_settle(self, track: Track) -> bool:
        lately = self._now - track.last_seen < _LOST and self._now - track.first_seen < 2 * _LOST
        return lately and not track.gone and (track.frames > 1 or track.sure_frames > 0)

    def _new(self) -> list[Track]:
        return [track for track in self.tracks if track.stage == "new"]

    def _old(self) -> list[Track]:
        play = self._play
        return [
            t
            for t in self.tracks
            if t.stage == "counted"
            and not (t.excused or t.by_place)
            and (t.round != play.round or play.stage == "closing")
        ]

    def _cover(self, track: Track) -> bool:
        """Whether a card that came later lies over this one."""
        return any(
            other.last_seen == self._now
            and other.rested_since > track.rested_since
            and abs(other.sighting.middle - track.sighting.middle) < track.reach
            for other in self.tracks
        )

    def _first_noticed(self, sighting: Sighting) -> float:
        """A card that was at first taken for a stray corner keeps its place in the order."""
        earlier = (since for s, since in self._fragments if s.card == sighting.card and slip(s, sighting) < 0.35)
        return min(earlier, default=self._now)

    def _enrol(self, noticed: list[tuple[Sighting, float]]) -> None:
        sightings = [sighting for sighting, _ in noticed]
        # Several cards back at once, each exactly where it lay, were never gone: the whole table was covered.
        back = [(s, t) for s in sightings for t in self._forgotten if t.card == s.card and slip(s, t.sighting) < 0.3]
        known = {id(s): t for s, t in back} if len({s.card for s, _ in back}) > 1 else {}
        # Nor did those arrive that appear together where nothing has changed, as the camera finds its focus.
        assert self._table
        focusing = self._now - self._started < _WARM_UP and len(sightings) > 1
        early = self._warming or (focusing and all(self._table.is_bare([s.at]) for s in sightings))
        for sighting, since in sorted(noticed, key=lambda n: (n[0].at.imag // (8 * n[0].size), n[0].at.real)):
            if (track := known.get(id(sighting))) and track in self._forgotten:
                self._forgotten.remove(track)
                track.follow(sighting, self._now)
            else:
                track = tracks.start(sighting, self._now)
                if early:
                    self.ignore(track)
            later = [n for n, other in enumerate(self.tracks) if other.stage == "new" and other.first_seen > since]
            self.tracks.insert(later[0] if later else len(self.tracks), track)

    def _settled(self, track: Track) -> bool:
        if not (track.sure or (track.rank_frames >= 4 and not self._play.suits_matter)):
            return False
        if track.last_seen == self._now:
            return track.frames >= 2 and self._now - track.rested_since >= STILL
        buried = self._now - track.last_seen < _LOST and self._cover(track)  # the next card has already landed on it
        return track.frames >= 2 and (track.distinct or buried)

    def _judge(self, track: Track, observation: Observation) -> None:
        """Decide whether a new card is really new, and whether to ask about it."""
        rested = track.last_seen - track.rested_since
        if self._settled(track) and not track.distinct:
            verdict = self._identify(track)
            track.distinct = verdict == "new"
            if verdict == "known":
                return
        if track.distinct and self._settled(track):
            track.asking = False
            self._withdraw_question(track)
        elif (
            rested >= _DOUBT
            and track.frames >= 5
            and track.last_seen == self._now
            and not track.asking
            and self._calm(track)
        ):
            track.asking, track.picture = True, around(observation.picture, track.sighting.middle, 1.1 * track.reach)

    def _calm(self, track: Track) -> bool:
        """Nothing has moved there lately, so no hand is about to uncover more of it."""
        assert self._table
        return self._now - self._table.disturbed_at(track.spots) > 0.4 or self._now - track.rested_since > 3 * _DOUBT

    def _withdraw_question(self, track: Track) -> None:
        """A doubtful card that was picked up and laid again, readably, takes its own place in the order."""
        for asked in self._new():
            if asked.asking and asked.last_seen < track.first_seen and asked.gone and track.card in asked.guesses:
                self.tracks.remove(track)
                self.tracks[self.tracks.index(asked)] = track
                return

    def _identify(self, track: Track) -> Literal["new", "known", "unclear"]:
        """Whether a card is new, or one of the same name that has been moved."""
        assert self._table
        play, card = self._play, track.card
        kin = [
            t
            for t in self.tracks
            if (t.stage == "counted" or (t.stage == "ignored" and t.sure_frames)) and not t.by_place and t.may_be(card)
        ]
        if (
            play.stage == "running"
            and play.dealt.count(card) > len(kin)
            and play.dealt.count(card) >= play.copies(card)
        ):
            self.count(track, card, play.round)  # it was dealt before a restart, or typed in
            return "known"
        absent = sorted((t for t in kin if t.last_seen < track.first_seen), key=lambda t: -t.last_seen)
        unclear = False
        for other in absent:
            since = [t for t in self.tracks if t.stage == "counted" and t.first_seen > other.last_seen]
            lately = track.first_seen - other.last_seen < _CARRIED
            same_spot = any(
                abs(track.sighting.middle - s.middle) < 0.5 * other.reach for s in (other.sighting, other.rest)
            )
            no_more = len(kin) >= play.copies(card) and not other.suit_in_doubt
            peeping = not other.gone and len(track.sighting.corners) == 1
            if (
                no_more
                or (peeping and other.lies_at(track.sighting, 1))
                or (other.gone and lately and not since and not same_spot)
            ):
                self._merge(track, other)
                return "known"
            if other.gone:
                unclear |= not since and not same_spot
            elif peeping and same_spot:  # a new card would lie whole on top
                unclear = True
            elif not (same_spot and self._cover(other)):  # which would be the next card on a pile
                unclear |= self._table.disturbed_at(other.spots) > track.first_seen - _CARRIED
        return "unclear" if unclear else "new"

    def _merge(self, new: Track, known: Track) -> None:
        """What seemed a new card is a known one, moved."""
        known.follow(new.sighting, self._now)
        self.tracks.remove(new)

    def _forget(self) -> None:
        now, play, old = self._now, self._play, self._old()
        if play.stage == "running":
            self.go_on()
            old = []
        # Those whose places were not seen bare may only be covered, and are known again if they turn up there.
        hurried = any(track.sure for track in self._new())
        cleared = all(now - t.last_seen > (0 if hurried and t.gone else _FORGET) for t in old)
        kept = []
        for track in self.tracks:
            unseen = now - track.last_seen
            if track.stage == "new":
                # One that was ready or asked about keeps its place when taken away, unless during a clearing.
                holds = (track.asking or track.distinct) and not self.waiting_for
                if (
                    unseen == 0
                    or holds
                    or (unseen < _CARRIED and not track.gone and (track.sure_frames or unseen < 0.35))
                ):
                    kept.append(track)
            elif (track in old and not cleared) or (
                play.stage == "running" and track.round == play.round and self._stands(track)
            ):
                kept.append(track)
            elif (track.gone and (track in old or unseen > 2 * _FORGET)) or (track.by_place and self._cover(track)):
                self._forgotten = [*self._forgotten[-60:], track]
            else:
                track.by_place |= unseen > _OUT_OF_SIGHT or track in old
                kept.append(track)
        self.tracks = kept[-_MOST_TRACKS:]

    def _stands(self, track: Track) -> bool:
        """A counted card that the GM has not undone."""
        return track.suit_in_doubt or track.card in self._play.dealt
