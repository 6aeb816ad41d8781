"""Follows the cards on a live table, so that each newly laid one counts once and in order.

- A card is *new* until it has lain still and readable; then it is offered, in order of arrival.
- Within a round, a card that has counted never counts again, wherever it turns up.
- A card is *gone* only when its place has been seen bare. A covered card is not gone.
- The cards of a finished round are forgotten all together, once none has been in view for a moment.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from vision import tracks
from vision.live import Glimpse
from vision.pairing import Sighting
from vision.pictures import around
from vision.pixels import JOKER
from vision.tabletop import Tabletop
from vision.tracks import Track, same_span, slip, unmoved

STILL = 0.15  # seconds
_DOUBT = 0.75  # for which an unsure card is watched before it is asked about
_LOST = 0.7  # for which a card that was glimpsed and then hidden keeps those after it waiting
_FORGET = 0.8
_OUT_OF_SIGHT = 4.0
_CARRIED = 2.5  # the longest that a hand takes to move a card
_WARM_UP = 3.0
_MOST_TRACKS = 300
Stage = Literal["between", "running", "closing"]  # closing: the round's last action


@dataclass
class Play:
    """What the watcher needs to know of the game."""

    round: tuple[int, int] = (0, 0)
    stage: Stage = "between"
    dealt: list[str] = field(default_factory=list)  # the real cards that this round has accepted
    decks: int = 1
    jokers: int = 2
    suits_matter: bool = False

    def copies(self, card: str) -> int:
        return self.decks * (max(2, self.jokers) if card == JOKER else 1)


class Watcher:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._table: Tabletop | None = None
        self._forgotten: list[Track] = []
        self._sightings: list[Sighting] = []
        self._strays: list[tuple[Sighting, float]] = []  # lone corners that were passed over, and since when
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

    def see(self, glimpse: Glimpse) -> None:
        before, now = self._now, glimpse.time
        self._now = now
        if glimpse.first or self._table is None:
            self._started, self._warming = now, True
            self.tracks = [track for track in self.tracks if track.stage != "new"]
            self._table = Tabletop(glimpse, [(s.middle, 5.5 * s.size) for s in glimpse.sightings])
        else:
            self._table.see(glimpse, [(t.sighting.middle, t.reach) for t in self.tracks if not t.gone])
            # A camera that has just started may take some frames to find its exposure.
            if self._warming:
                ramping = glimpse.changed is not None and glimpse.changed.mean() > 0.6
                black = now - self._started < 0.35 and glimpse.thumbnail.max() < 12
                self._warming = now - self._started < _WARM_UP and bool(ramping or black)
        if glimpse.sightings is self._sightings and not self._new():  # a still table must cost next to nothing
            for track in self.tracks:
                if track.last_seen == before:
                    track.last_seen, track.frames = now, track.frames + 1
        else:
            self._sightings = glimpse.sightings
            left = [(s, self._first_noticed(s), self._stray(s)) for s in self._match(glimpse.sightings)]
            self._strays = [(s, since) for s, since, stray in left if stray]
            self._enrol([(s, since) for s, since, stray in left if not stray])
        for track in self.tracks:
            if track.last_seen < now and not track.gone and (glimpse.changed is not None or track.bare_frames):
                track.bare_frames = (
                    track.bare_frames + 1 if self._table.is_bare(track.spots) and not self._cover(track) else 0
                )
                track.gone = track.bare_frames >= 2
        self._note_burials()
        self._forget()
        for track in self._new():
            self._judge(track, glimpse)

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

    def _top(self, track: Track) -> Track | None:
        """The latest of the other cards that were laid over this joker."""
        over = (
            other
            for other in self.tracks
            if other.card != JOKER
            and (other.stage == "counted" or other.sure)
            and other.first_seen > track.first_seen
            and not other.gone
            and abs(other.sighting.middle - track.sighting.middle) < 0.6 * track.reach
        )
        return max(over, key=lambda other: other.first_seen, default=None)

    def _note_burials(self) -> None:
        for track in self.tracks:
            if track.card == JOKER and track.stage == "counted":
                top = self._top(track)
                if top and top.whole and top.last_seen == self._now:
                    track.buried_at = self._now

    def _laid_over(self, track: Track, sighting: Sighting) -> bool:
        """Whether this is a second joker: the first was buried a moment ago, and what buried it is now hidden too."""
        if self._now - track.buried_at > 1 or not same_span(sighting, track.rest) or unmoved(sighting, track.rest):
            return False
        top = self._top(track)
        return bool(top and not any(top.may_be(s.card) and s.sure and len(s.corners) > 1 for s in self._sightings))

    def _match(self, sightings: list[Sighting]) -> list[Sighting]:
        """Move each track to its sighting, and return the sightings that belong to none."""
        now, left, moves = self._now, list(sightings), []
        # Of two jokers, the one that lies where the first came to rest has the first claim on its track.
        jokers = [track.rest for track in self.tracks if track.card == JOKER]
        left.sort(key=lambda s: (not s.sure, s.card == JOKER and min((slip(s, j) for j in jokers), default=0)))
        for fits in (self._same_place, self._same_name, self._same_pose):
            for sighting in left.copy():
                free = [
                    t
                    for t in self.tracks
                    if t.last_seen < now and fits(t, sighting) and not self._laid_over(t, sighting)
                ]
                if free:
                    track = min(
                        free, key=lambda t: (not t.lies_at(sighting, 0.35), abs(t.sighting.middle - sighting.middle))
                    )
                    moves.append(sighting.middle - track.sighting.middle)
                    track.follow(sighting, now)
                    left = [other for other in left if other is not sighting]
        self._follow_bump(moves)
        return left

    def _first_noticed(self, sighting: Sighting) -> float:
        """A card that was at first taken for a stray corner keeps its place in the order."""
        earlier = (since for s, since in self._strays if s.card == sighting.card and slip(s, sighting) < 0.35)
        return min(earlier, default=self._now)

    def _same_place(self, track: Track, sighting: Sighting) -> bool:
        if (
            not any(map(track.may_be, sighting.guesses[: 1 if sighting.sure else 3]))
            or slip(sighting, track.sighting) > 0.6
        ):
            return False
        if track.stage == "counted" and (track.by_place or self._play.copies(track.card) > 1):
            # Another card can bear its name. One that was only covered has not moved at all.
            return self._now - track.last_seen < 0.35 or (not track.gone and unmoved(sighting, track.rest))
        return True

    def _same_name(self, track: Track, sighting: Sighting) -> bool:
        if track.by_place or not track.may_be(sighting.card) or (track.stage == "ignored" and not track.sure_frames):
            return False
        near = abs(sighting.middle - track.sighting.middle) < 0.6 * track.reach
        if track.stage == "new" and not track.sure_frames:
            lapsed = (self._now - track.last_seen > 0.25 or not near) and not track.asking
            if lapsed or (track.frames > 1 and not sighting.sure):
                return False  # two things that happen to share a guess
        if self._play.copies(track.card) == 1 and not track.suit_in_doubt:
            return True
        return self._now - track.last_seen < 0.35 and (near or (track.stage == "new" and track.frames < 3))

    def _same_pose(self, track: Track, sighting: Sighting) -> bool:
        """A card that has not counted yet may change its name."""
        if (
            track.stage == "counted"
            or track.gone
            or (track.sure and sighting.sure)
            or (sighting.sure and (track.stage == "ignored" or not (track.asking or sighting.card in track.votes)))
        ):
            return False
        return slip(sighting, track.sighting) < 0.35

    def _stray(self, sighting: Sighting) -> bool:
        """Whether it is really part of known cards, misread under a thumb or the edge of another card."""
        clarity = max(corner.clarity for corner in sighting.corners)
        if len(sighting.corners) == 1:
            return self._stray_corner(sighting, clarity > 0.997)
        if clarity > 0.8:
            return False
        # Scraps of buried cards can pair up. A card that was really new would have hidden the one on top.
        pile = [t for t in self.tracks if not t.gone and abs(t.sighting.middle - sighting.middle) < t.reach]
        scrap = any(t.stage != "new" and t.lies_at(sighting, 0.6) for t in pile)
        return scrap and any(t.whole and t.last_seen == self._now for t in pile)

    def _stray_corner(self, sighting: Sighting, flawless: bool) -> bool:
        for track in self.tracks:
            in_view = track.last_seen == self._now
            beside = in_view and abs(sighting.at - track.sighting.at) < 2.4 * track.reach
            if beside and track.card in sighting.guesses and (not sighting.sure or self._play.copies(track.card) == 1):
                return True
            whole = in_view and len(track.sighting.corners) > 1
            on_its_face = whole and abs(sighting.at - track.sighting.at) < 0.8 * track.reach
            if on_its_face and self._table and self._table.is_bare([sighting.middle]):
                return True  # two pips that pass for an index, with no card where its card would be
            if track.stage != "new" and not track.gone and not flawless and track.lies_at(sighting, 0.45):
                # With no other card about, it may be a new one, shown in the very same place.
                others = (
                    abs(other.middle - track.sighting.middle) for other in self._sightings if other is not sighting
                )
                if in_view or not sighting.rank_sure or min(others, default=track.reach) < track.reach:
                    return True
        return False

    def _follow_bump(self, moves: list[complex]) -> None:
        """When all the cards in view move alike it was the camera that moved, and the hidden ones go with them."""
        if len(moves) < 3 or sum(abs(move) > 5 for move in moves) < 0.8 * len(moves):
            return
        move = complex(np.median(np.real(moves)), np.median(np.imag(moves)))
        hidden = {
            id(c): c for t in self.tracks if t.last_seen < self._now for c in (*t.sighting.corners, *t.rest.corners)
        }
        if sum(abs(other - move) < 0.5 * abs(move) for other in moves) >= 0.7 * len(moves):
            for corner in hidden.values():
                corner.at += move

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

    def _judge(self, track: Track, glimpse: Glimpse) -> None:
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
            track.asking, track.picture = True, around(glimpse.picture, track.sighting.middle, 1.1 * track.reach)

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
            peeping = not other.gone and len(track.sighting.corners) == 1 and slip(track.sighting, other.rest) < 1
            if no_more or peeping or (other.gone and lately and not since and not same_spot):
                other.follow(track.sighting, self._now)
                self.tracks.remove(track)
                return "known"
            if other.gone:
                unclear |= not since and not same_spot
            elif not (same_spot and self._cover(other)):  # which would be the next card on a pile
                unclear |= self._table.disturbed_at(other.spots) > track.first_seen - _CARRIED
        return "unclear" if unclear else "new"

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
