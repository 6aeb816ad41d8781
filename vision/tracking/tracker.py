"""Follows the cards on a live table, so that each newly laid one is told of once, and in order.

A track is a card at one place. A sighting that fits no track starts one, and when that has come to rest it is either a
known card that was moved, or an arrival. docs/tracker.md gives the design.
"""

from vision.cards.corners import Corner
from vision.pictures import jpeg
from vision.tracking import absence, matching
from vision.tracking.background import Background
from vision.tracking.cells import CELL
from vision.tracking.events import Arrived, Event, Left, Lying, Moved
from vision.tracking.live import Observation
from vision.tracking.moment import Moment
from vision.tracking.origin import namesake, origin
from vision.tracking.tracks import NEVER, Track
from vision.tracking.tuning import TUNING

_MOST_TRACKS = 300


class Tracker:
    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self._table: Background | None = None
        self._before = self._started = NEVER

    def see(self, seen: Observation, decks: int) -> list[Event]:
        if (warming := self._is_warming(seen)) or self._table is None:
            self._table, self.tracks = Background(seen), [track for track in self.tracks if track.told]
        else:
            self._table.see(seen, [track.outline for track in self.tracks if not track.gone])
        moment = Moment(seen, self._before, self._table, self.tracks, decks, warming)
        matching.match(moment)
        left = [Left(track.id) for track in absence.look_for_the_missing(moment) if track.told]
        events = [*left, *_settle(moment)]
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


def _settle(moment: Moment) -> list[Event]:
    events: list[Event] = []
    held_up = False
    for track in [track for track in moment.tracks if track.told != "sure"]:
        if track.told:
            if track.sure and _is_at_rest(track, moment):
                if known := namesake(track, moment):
                    events.append(Left(track.id))
                    _merge(track, known, moment)
                events.append(Moved(*_tell(track)))
            continue
        verdict, known = origin(track, moment) if _is_at_rest(track, moment) else ("wait", track)
        if not track.guesses and ((verdict == "moved" and not known.away) or _is_anothers_shape(track, moment)):
            track.gone = "replaced"
        elif verdict == "moved":
            _merge(track, known, moment)
            events.append(Moved(*_tell(track)))
        elif verdict == "wait" or held_up:
            held_up |= _keeps_its_place(track, moment)
        else:
            if verdict == "unclear":  # whatever the answer, that card is accounted for
                known.release(moment.now)
            events.append(Arrived(*_tell(track, twin=verdict == "unclear")))
    return events


def _is_anothers_shape(body: Track, moment: Moment) -> bool:
    """Of a card that was known, or of one that came with it and was read a moment later."""
    with_it = (t for t in moment.lying if t.sure and abs(t.rested_at - body.rested_at) < TUNING.calm)
    read = any(body.outline.under(t.outline) > 0.6 or t.outline.under(body.outline) > 0.85 for t in with_it)
    return read or matching.is_explained(body.outline, body.rested_at, moment)


def _merge(track: Track, known: Track, moment: Moment) -> None:
    if known.arrived_at == NEVER and known.sure and known.read_as.isdisjoint(track.guesses or known.guesses):
        track.arrived_at, known.arrived_at = NEVER, known.seen_at  # it may have been read rightly, and come back
    else:
        track.succeed(known)
        moment.tracks.remove(known)


def _is_at_rest(track: Track, moment: Moment) -> bool:
    lain = track.seen_at - track.rested_at
    if track.gone or not _is_card(track, moment):
        return False
    covers = [t for t in moment.over(track) if t.has_body and t.sure]
    if covers and not (track.guesses and moment.shows(track)):  # the next card is on it, so it will show no better
        lies = moment.lies_there(track)  # a namesake that hides it wholly is itself, a moment later
        lies = not any(track.may_be(cover.guesses) for cover in covers) if lies is None else lies
        at_rest = track.has_body and (track.sure or lain > 0) and lies
    elif track.sure:
        clear = track.has_body and track.clarity >= TUNING.quick
        at_rest = lain >= (TUNING.still if clear else TUNING.still_small if track.small else TUNING.still_alone)
    else:
        at_rest = lain >= TUNING.doubt and moment.shows(track) and (moment.is_calm(track) or lain > TUNING.carry)
    return at_rest


def _is_card(track: Track, moment: Moment) -> bool:
    deck = moment.seen.deck
    if track.has_body:
        return bool(track.corners) or not deck.length or deck.is_usual(track.outline.length, deck.length)
    return any(_is_index(track, corner, moment) for corner in track.corners)


def _is_index(track: Track, index: Corner, moment: Moment) -> bool:
    """One with no body must be on paper, well within the frame, and of the deck's size or else plain to read."""
    deck = moment.seen.deck
    usual = deck.is_usual(abs(index.step), deck.size)
    plain = usual or index.clarity > TUNING.clear if track.sure else usual and moment.has_paper(track)
    rank, (rows, columns) = index.at - index.step / 2, moment.seen.shot.thumbnail.shape[:2]
    margin = min(rank.real, rank.imag, columns * CELL - rank.real, rows * CELL - rank.imag)
    return plain and index.on_paper and margin > abs(index.step) / 2


def _keeps_its_place(track: Track, moment: Moment) -> bool:
    lately = moment.now - track.seen_at <= (TUNING.hidden if track.sure else 0)
    return lately and moment.now - track.arrived_at < TUNING.patience and not track.gone and _is_card(track, moment)


def _renew_portraits(moment: Moment) -> None:
    """Only with nothing on the card: both its ends may show from under another."""
    for track in moment.tracks:
        read = track.told and track.read_at == moment.now and len(track.last_read) >= len(track.corners[:2])
        if read and moment.is_calm(track) and not moment.over(track):
            track.sit(moment.seen.shot.picture)


def _tell(track: Track, twin: bool = False) -> tuple[Lying, bytes]:
    outline, rank_sure = track.outline, bool(track.sighting and track.sighting.rank_sure)
    picture, track.picture, track.told = track.picture, None, "sure" if track.sure else "unsure"
    card = Lying(track.id, outline.middle, outline.reach, track.guesses, track.sure, rank_sure, twin)
    return card, b"" if picture is None else jpeg(picture)
