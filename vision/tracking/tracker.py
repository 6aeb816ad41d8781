"""Follows the cards on a live table, so that each newly laid one is told of once, and in order.

A track is a card at one place. A sighting that fits no track starts one, and when that has come to rest it is either a
known card that was moved, or an arrival. docs/tracker.md gives the design.
"""

from vision.pictures import jpeg
from vision.tracking import absence, matching
from vision.tracking.background import Background
from vision.tracking.events import Arrived, Event, Left, Lying, Moved
from vision.tracking.live import Observation
from vision.tracking.moment import Moment
from vision.tracking.origin import namesake, origin
from vision.tracking.rest import is_at_rest, keeps_its_place
from vision.tracking.scraps import lies_under_an_earlier_card, may_be_a_scrap
from vision.tracking.sweep import Sweep
from vision.tracking.tracks import NEVER, Track
from vision.tracking.tuning import TUNING

_MOST_TRACKS = 300


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._table: Background | None = None
        self._sweep = Sweep()
        self._before = self._started = NEVER

    def see(self, seen: Observation, decks: int) -> list[Event]:
        if (warming := self._is_warming(seen)) or self._table is None:
            self._table, self.tracks = Background(seen), [track for track in self.tracks if track.told]
        else:
            self._table.see(seen, [track.outline for track in self.tracks if not track.gone])
        moment = Moment(seen, self._before, self._table, self.tracks, decks, warming)
        matching.match(moment)
        left = [track for track in absence.look_for_the_missing(moment) if track.told]
        events = [*(Left(track.id) for track in left), *_settle(moment, self._sweep)]
        self._sweep.cards += (track for track in left if track not in self._sweep.cards)
        absence.forget(moment)
        _renew_portraits(moment)
        del self.tracks[:-_MOST_TRACKS]
        self._before = seen.time
        return events

    def _is_warming(self, seen: Observation) -> bool:
        """A camera that has just started may send black frames, and then take some to find its exposure."""
        self._started = seen.time if seen.first else self._started
        if not seen.first and (age := seen.time - self._started) < TUNING.warm_up:
            black = age < TUNING.doubt and seen.shot.thumbnail.max() < 12
            if not black and (seen.motion.stirred == seen.time).mean() < 0.6:
                self._started = NEVER
        return seen.time - self._started < TUNING.warm_up


def _settle(moment: Moment, sweep: Sweep) -> list[Event]:
    events: list[Event] = []
    for track in moment.lying:
        if track.twin_of and moment.shows(track.twin_of) and moment.shows(track):
            track.doubt, track.twin_of = "", None
            events.append(Moved(*_tell(track)))
    held_up = False
    for track in [track for track in moment.tracks if track.told != "sure"]:
        if track.told:
            events += _name(track, moment)
            continue
        if not track.is_due:
            events += _judge(track, moment, sweep)
        if track.is_due and (track.gone or not (held_up or _may_be_the_deck(track, moment))):
            events += _arrive(track, moment, sweep)
        elif not track.told:
            held_up |= keeps_its_place(track, moment)
    return events


def _judge(track: Track, moment: Moment, sweep: Sweep) -> list[Event]:
    """Tells of it if it is a known card that was moved, and marks it as due if it has arrived."""
    verdict, known = origin(track, moment) if is_at_rest(track, moment) else ("wait", track)
    if not track.guesses and ((verdict == "moved" and not known.away) or _is_anothers_shape(track, moment)):
        track.gone = "replaced"
    elif verdict == "moved":
        _merge(track, known, moment)
        return [Moved(*_tell(track))]
    elif verdict == "unclear":
        known.release(moment.now)  # whatever the answer, that card is accounted for
        track.is_due, track.twin_of = True, known
        track.doubt = "twin" if known.may_be(track.guesses) else "old"
    elif verdict == "new":
        track.is_due, track.doubt = True, "old" if track.sure and sweep.may_have_left(track, moment) else ""
    return []


def _name(asked: Track, moment: Moment) -> list[Event]:
    """Tells of a card that was in doubt, once it has been read."""
    if not (asked.sure and is_at_rest(asked, moment)) or may_be_a_scrap(asked, moment):
        return []
    events: list[Event] = []
    if known := namesake(asked, moment):
        events.append(Left(asked.id))
        _merge(asked, known, moment)
    return [*events, Moved(*_tell(asked))]


def _may_be_the_deck(first: Track, moment: Moment) -> bool:
    """Says whether the first card after a sweep should still wait for a second, which shows that a deal has begun."""
    if first.doubt != "old" or first.twin_of:
        return False
    if any(not track.told and track.has_lain for track in moment.lying if track is not first):
        first.doubt = ""
    return bool(first.doubt) and moment.now - first.rested_at < TUNING.patience


def _arrive(track: Track, moment: Moment, sweep: Sweep) -> list[Event]:
    sweep.cards.clear()
    if may_be_a_scrap(track, moment):
        track.distrust()
        track.misread = lies_under_an_earlier_card(track, moment)  # so no later reading settles the question
    if not track.sure and moment.shows(track) and not moment.over(track):  # the hand that laid it has gone by now
        track.photograph(moment.seen.shot.picture)
    if not track.gone:
        return [Arrived(*_tell(track))]
    track.doubt = track.doubt if track.twin_of else ""  # it was shown and taken away, as a deck is not
    return [Arrived(*_tell(track)), Left(track.id)]


def _is_anothers_shape(body: Track, moment: Moment) -> bool:
    """Says whether it is the shape of a known card, or of one that came with it and was read a moment later."""
    with_it = (t for t in moment.lying if t.sure and abs(t.rested_at - body.rested_at) < TUNING.calm)
    on_it = (t.outline for t in with_it if t.has_body or (t.sighting and t.sighting.is_of(body.outline.grown(1.1))))
    read = any(body.outline.under(card) > 0.6 or card.under(body.outline) > 0.85 for card in on_it)
    return read or matching.is_explained(body.outline, body.rested_at, moment)


def _merge(track: Track, known: Track, moment: Moment) -> None:
    if known.arrived_at == NEVER and known.sure and known.read_as.isdisjoint(track.guesses or known.guesses):
        track.arrived_at, known.arrived_at = NEVER, known.seen_at  # it may have been read rightly, and come back
    else:
        track.succeed(known)
        moment.tracks.remove(known)


def _renew_portraits(moment: Moment) -> None:
    """Only with nothing on the card: both its ends may show from under another."""
    for track in moment.tracks:
        read = track.told and track.read_at == moment.now and len(track.last_read) >= len(track.corners[:2])
        if read and moment.is_calm(track) and not moment.over(track):
            track.sit(moment.seen.shot.picture)


def _tell(track: Track) -> tuple[Lying, bytes]:
    outline, read = track.outline, track.sighting
    sure, rank_sure = (read.sure, read.rank_sure) if read and read.size >= TUNING.tiny else (False, False)
    picture, track.picture, track.told = track.picture, None, "sure" if track.sure else "unsure"
    card = Lying(track.id, outline.middle, outline.reach, track.guesses, sure, rank_sure, track.doubt)
    return card, b"" if picture is None else jpeg(picture)
