"""Decides which track each sighting and each body is: place first, name second. What fits none starts one."""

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
    # Of cards first seen together, one that shows a single index lies under the others.
    for sighting in sorted(unread, key=lambda sighting: (sighting.measured, sighting.at.real)):
        _place(sighting, moment)
    _match_bodies(moment)


def is_explained(body: Outline, since: float, moment: Moment) -> bool:
    """Whether what has lain there since that time is only the topmost of the cards that were known by then."""
    known = [t for t in moment.lying if t.told and t.rested_at <= since and body.under(t.outline) > TUNING.overlap]
    for track in (track for track in known if track.read_at >= since):
        plain = [corner.at for corner in track.last_read if corner.clarity > TUNING.clear]
        part = body.length < 0.9 * track.outline.length and body.under(track.outline) > 0.9
        if any(map(body.grown(0.7).holds, plain)) or (plain and part):
            return True  # another card would hide that index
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
    if not track.corners:  # so only its looks can tell it from a card that was laid on it
        return track.lies_there(moment.seen.shot.picture, []) is not False
    if not track.may_be(sighting.guesses):
        return not moment.buries(track, sighting.corners[0].at)
    # A card that has moved by ever so little may be under its twin.
    plain = sighting.sure and sighting.measured and track.has_body and track.told
    moved = misfit > TUNING.same_place / 2 and not track.outline.lies_as(sighting.outline, TUNING.same_card)
    return not (plain and moved) or moment.is_only_one(track)


def _is_scrap(sighting: Sighting, moment: Moment) -> bool:
    """Whether it is part of known cards: an index that is half covered or was not paired, or pips that pass for one."""
    corners, known = sighting.corners, [track for track in moment.lying if track.told]
    if sighting.sure and sighting.measured:  # unless one end of a known card is paired with a stranger
        twins = [track for track in known if track.may_be((sighting.card,)) and moment.lies_there(track)]
        return any(min(map(track.slip, corners)) < TUNING.same_place / 3 for track in twins)
    clarity = max(corner.clarity for corner in corners)
    for body in moment.seen.bodies:
        plain = sighting.sure and (corners[0].giant or clarity > TUNING.quick) and body.grown(0.8).holds(sighting.at)
        if plain or abs(body.middle - sighting.outline.middle) < 0.15 * body.length:
            return False
    tops = (other.outline for other in moment.seen.sightings if other.sure and other.measured)
    if any(all(top.grown(0.9).holds(corner.at) for corner in corners) for top in tops):
        return True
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
    for place, other in enumerate(moment.tracks):
        glimpse = not other.has_lain or track.outline.under(other.outline) > 0.85
        if glimpse and not (track.told or other.told or moment.shows(other)) and other.may_be(track.guesses[:1]):
            track.arrived_at, moment.tracks[place] = other.arrived_at, track
            return
    moment.tracks.append(track)


def _runs_on(body: Outline, moment: Moment) -> bool:
    """Whether it is only part of something longer, such as a phone's screen: paper that is no card goes on past it."""
    ends = (Outline(body.middle + way * body.down, body.down / 4, 2.4) for way in (1.3, -1.3))
    among_cards = any(body.grown(1.5).under(track.outline) for track in moment.lying if track.guesses)
    return not among_cards and any((moment.seen.paper_in(e) or 0) > 0.75 and not moment.table.is_bare(e) for e in ends)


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
        if new := [t for t in moment.tracks if not t.told and moment.shows(t) and body.under(t.outline) > 0.5]:
            new[-1].has_body = True
        elif is_explained(body, now, moment) or _runs_on(body, moment):
            continue
        elif moment.warming or not table.is_bare(body, wholly=True):
            track = Track.at(body, now)
            track.has_body = True
            track.sit(seen.shot.picture)
            _enrol(track, moment)
