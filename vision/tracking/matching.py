"""Decides which track each sighting and each body is: place first, name second. What fits none starts one."""

from itertools import permutations

from vision.cards.outline import Outline
from vision.cards.pairing import Sighting
from vision.tracking.bump import camera_motion
from vision.tracking.moment import Moment
from vision.tracking.tracks import NEVER, Track
from vision.tracking.tuning import TUNING


def match(moment: Moment) -> None:
    seen, now = moment.seen, moment.now
    if seen.read:
        _follow_camera(moment)
    owners = {id(corner): track for track in moment.lying for corner in track.last_read}
    unread = []
    for sighting in seen.sightings:
        track = owners.get(id(sighting.corners[0]))
        if track and list(map(id, track.last_read)) == list(map(id, sighting.corners)):
            track.see(now)
        else:
            unread.append(sighting)
    # Of cards first seen together, the first has lain still longest, or shows a single index from under the others.
    for sighting in sorted(unread, key=lambda one: (seen.stirred_at(one.outline), one.measured, one.at.real)):
        _place(sighting, moment)
    _match_bodies(moment)
    _give_each_body_one_name(moment)
    if moment.warming and seen.read:
        for part in seen.deck.parts_of_cards(seen.shot.thumbnail, [track.outline for track in moment.lying]):
            track = Track.at(part, now)
            track.sit(seen.shot.picture)
            _enrol(track, moment)


def is_explained(body: Outline, since: float, moment: Moment) -> bool:
    """Whether what has lain there since that time is only the topmost of the cards that were known by then."""
    there = (track for track in moment.tracks if track.told and body.under(track.outline) > TUNING.overlap)
    earlier = [track for track in there if track.rested_at < since or track.arrived_at == NEVER]
    known = [track for track in earlier if not track.gone]
    for track in (track for track in known if track.read_at >= since):
        plain = [corner.at for corner in track.last_read if corner.clarity > TUNING.clear]
        part = (
            body.length < 0.9 * min(track.outline.length, moment.seen.deck.length) and body.under(track.outline) > 0.9
        )
        if any(map(body.grown(0.7).holds, plain)) or (plain and part):
            return True  # another card would hide that index
    picture = moment.seen.shot.picture
    if any(t.outline.lies_as(body, TUNING.same_card) and t.lies_there(picture, [], body) for t in earlier):
        return True  # it has been uncovered
    top = max(known, key=lambda track: (not track.away, body.under(track.outline) > 0.5, track.rested_at), default=None)
    return bool(top and moment.lies_there(top, within=body.grown(0.9)))


def _follow_camera(moment: Moment) -> None:
    lately = [track for track in moment.lying if moment.now - track.seen_at < TUNING.carry]
    if motion := camera_motion(lately, moment.seen.sightings):
        moment.table.follow(*motion)
        for track in moment.tracks:
            track.shift(*motion)


def _place(sighting: Sighting, moment: Moment) -> None:
    now, picture = moment.now, moment.seen.shot.picture
    track = min(reversed(moment.lying), key=lambda track: track.misfit(sighting), default=None)
    if track and _fits(track, sighting, moment):
        track.take(sighting, picture, now)
    elif not _is_scrap(sighting, moment):
        track = Track.at(sighting.outline, now)
        track.take(sighting, picture, now)
        _enrol(track, moment)


def _fits(track: Track, sighting: Sighting, moment: Moment) -> bool:
    if (misfit := track.misfit(sighting)) > TUNING.same_place:
        return False
    if not track.corners or (track.has_lain and not (track.told or track.sure)):
        # It has no sure name, so only its looks can tell it from a card that was laid on it.
        others = [t.outline for t in moment.over(track)] if track.corners else []
        return track.lies_there(moment.seen.shot.picture, others) is not False
    if not (sighting.sure and track.may_be(sighting.guesses)):
        return not moment.buries(track, sighting.corners[0].at)
    # A card that has moved by ever so little may be under its twin.
    plain = sighting.sure and sighting.measured and track.has_body and track.told
    moved = misfit > TUNING.same_place / 2 and not track.outline.lies_as(sighting.outline, TUNING.same_card)
    return not plain or moment.is_only_one(track) or not (moved or _has_shifted_by_itself(track, sighting, moment))


def _has_shifted_by_itself(track: Track, sighting: Sighting, moment: Moment) -> bool:
    if not track.has_shifted(sighting.corners) or moment.was_handled(track):
        return False
    covers = [other.outline for other in moment.seen.sightings if other is not sighting and other.measured]
    covers += (other.outline for other in moment.over(track) if other.has_lain)
    covered = any(track.outline.under(cover) > TUNING.overlap for cover in covers)
    return not covered and track.lies_there(moment.seen.shot.picture, []) is False


def _is_scrap(sighting: Sighting, moment: Moment) -> bool:
    """Whether it is part of known cards: an index that is half covered or was not paired, or pips that pass for one."""
    corners, known = sighting.corners, [track for track in moment.lying if track.told]
    if sighting.sure and sighting.measured:  # unless one end of a known card is paired with a stranger
        twins = [track for track in known if track.may_be((sighting.card,))]
        if not moment.seen.deck.may_have(sighting.outline):
            return any(min(map(track.slip, corners)) < TUNING.same_place for track in twins)
        return any(min(map(t.slip, corners)) < TUNING.same_place / 3 and moment.lies_there(t) for t in twins)
    clarity = max(corner.clarity for corner in corners)
    if any(map(sighting.is_of, moment.seen.bodies)):
        return False
    tops = (other.outline for other in moment.seen.sightings if other.sure and other.measured)
    if any(all(top.grown(0.9).holds(corner.at) for corner in corners) for top in tops):
        return True
    ranks = (guess[:-1] for track in known if track.outline.holds(sighting.at) for guess in track.guesses)
    if moment.seen.deck.is_giant(corners[0]) and sighting.card[:-1] in ranks:
        return True  # it is that card's rank, with the suit of one that has been laid on it
    near = TUNING.same_place / (2 if corners[0].giant else 1)
    if all(any(t.slip(c) < near and not moment.buries(t, c.at) for t in known) for c in corners):
        return clarity < TUNING.flawless
    inside = sighting.outline.grown(0.8)  # a new card would hide the indices that show here
    shown = (c for other in moment.seen.sightings if other.sure and other.measured for c in other.corners)
    if any(inside.holds(c.at) and any(track.slip(c) < TUNING.same_place for track in known) for c in shown):
        return True
    under = [[track for track in known if track.outline.grown(1.1).holds(corner.at)] for corner in corners]
    its_own = any(moment.shows(t) and t.may_be(sighting.guesses) and moment.is_only_one(t) for t in under[0])
    least = TUNING.clear if inside.is_within(moment.seen.shot.picture) else TUNING.flawless
    return all(under) and (its_own or clarity < least)


def _enrol(track: Track, moment: Moment) -> None:
    """What was there at the start, or lies where nothing has changed, is scenery. A glimpse keeps a card's place."""
    if moment.warming or moment.table.is_bare(track.outline, wholly=True):
        track.told, track.arrived_at, track.picture = "sure" if track.sure else "unsure", NEVER, None
    track.by_hand = moment.was_handled(track)
    for place, other in enumerate(moment.tracks):
        if not (track.told or other.told or moment.shows(other)) and _was_a_glimpse(other, track, moment):
            track.arrived_at, moment.tracks[place] = other.arrived_at, track
            return
    moment.tracks.append(track)
    if not track.guesses:  # a body may be found late, with the first card that gives the deck's size
        calm_since = moment.stirred_at(track) + TUNING.still
        later = [t for t in moment.tracks if t.arrived_at == moment.now and moment.stirred_at(t) > calm_since]
        moment.tracks.sort(key=later.__contains__)


def _was_a_glimpse(earlier: Track, track: Track, moment: Moment) -> bool:
    if not earlier.may_be(track.guesses[:1]):
        return False
    close = track.outline.under(earlier.outline) > 0.85
    return not earlier.has_lain or (close and not moment.may_be_under_its_twin(earlier, track))


def _runs_on(body: Outline, moment: Moment) -> bool:
    """Says whether it is only part of a sheet or a phone's screen: paper that is no card goes on past one side."""
    if any(body.grown(1.5).under(track.outline) for track in moment.lying if track.guesses):
        return False
    across = 1j * body.down * body.aspect
    strips = (Outline(body.middle + 1.3 * way, way / 4, 2.4) for way in (body.down, -body.down, across, -across))
    return any((moment.seen.paper_in(strip) or 0) > 0.5 and moment.table.is_paler(strip) for strip in strips)


def _owner(body: Outline, moment: Moment) -> Track | None:
    """Gives the card in view whose index is printed on that body, or the unnamed one that has just been found there."""
    indices = [sighting.corners for sighting in moment.seen.sightings if sighting.is_of(body)]
    showing = (track for track in reversed(moment.lying) if moment.shows(track))
    for track in sorted(showing, key=lambda track: (track.rested_at, track.clarity), reverse=True):
        if any(corners[0] is corner for corners in indices for corner in track.last_read):
            return track
        if not (track.told or track.sure) and track.has_body and body.under(track.outline) > 0.7:
            return track
    return None


def _give_each_body_one_name(moment: Moment) -> None:
    """Of the names that are first read together on one card, the clearest stands. It is a guess unless it is clear."""
    new = [track for track in moment.lying if track.rested_at == moment.now and not track.told]
    for card, other in permutations(new, 2):
        on_it = card.has_body and other.sighting and other.sighting.is_of(card.outline)
        if on_it and other.clarity < card.clarity and not other.may_be(card.guesses):
            other.misread = True
            if other.sure and card.clarity < TUNING.clear:
                card.distrust()


def _match_bodies(moment: Moment) -> None:
    """A card with no sure name is known by its looks."""
    seen, now, table = moment.seen, moment.now, moment.table
    for track in moment.lying:
        if track.has_body and not (track.sure or moment.shows(track)):
            unstirred = track.seen_at == moment.before >= moment.stirred_at(track)
            landed = track.seen_at == moment.before or track.seen_at > track.rested_at
            worth_a_look = seen.read if track.told else landed
            if unstirred or (worth_a_look and not table.is_bare(track.outline) and moment.lies_there(track)):
                track.see(now)
    for body in seen.bodies:
        if owner := _owner(body, moment):
            owner.take_body(body, seen.shot.picture)
        elif is_explained(body, now, moment) or _runs_on(body, moment):
            continue
        elif moment.warming or not table.is_bare(body, wholly=True):
            track = Track.at(body, now)
            track.has_body = True
            track.sit(seen.shot.picture)
            _enrol(track, moment)
