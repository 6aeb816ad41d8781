"""Decides which of a frame's sightings is which known card."""

import numpy as np

from vision.cards.pairing import Sighting
from vision.pixels import JOKER
from vision.tracking.tracks import Moment, Track, same_span, slip, unmoved

_JUST_NOW = 0.35  # seconds


def match(moment: Moment) -> list[Sighting]:
    """Move each track to its sighting, and return the sightings that belong to none."""
    moves = []
    # Of two jokers, the one that lies where the first came to rest has the first claim on its track.
    jokers = [track.rest for track in moment.tracks if track.card == JOKER]
    left = sorted(
        moment.sightings, key=lambda s: (not s.sure, s.card == JOKER and min((slip(s, j) for j in jokers), default=0))
    )
    for fits in (_same_place, _same_name, _same_pose):
        for sighting in left.copy():
            free = [
                t
                for t in moment.tracks
                if not moment.in_view(t) and fits(t, sighting, moment) and not _laid_over(t, sighting, moment)
            ]
            if free:
                track = min(
                    free, key=lambda t: (not t.lies_at(sighting, 0.35), abs(t.sighting.middle - sighting.middle))
                )
                moves.append(sighting.middle - track.sighting.middle)
                track.follow(sighting, moment.now)
                left = [other for other in left if other is not sighting]
    _follow_bump(moves, moment)
    return left


def note_burials(moment: Moment) -> None:
    for track in moment.tracks:
        if track.card == JOKER and track.stage == "counted":
            top = _top(track, moment)
            if top and top.sighting.whole and moment.in_view(top):
                track.buried_at = moment.now


def _same_place(track: Track, sighting: Sighting, moment: Moment) -> bool:
    named = any(map(track.may_be, sighting.guesses[: 1 if sighting.sure else 3]))
    if not named or slip(sighting, track.sighting) > 0.6:
        return False
    if track.stage == "counted" and (track.by_place or moment.copies(track.card) > 1):
        # Another card can bear its name. One that was only covered has not moved at all.
        return moment.now - track.last_seen < _JUST_NOW or (not track.gone and unmoved(sighting, track.rest))
    return True


def _same_name(track: Track, sighting: Sighting, moment: Moment) -> bool:
    if track.by_place or not track.may_be(sighting.card) or (track.stage == "ignored" and not track.sure_frames):
        return False
    near, unseen = abs(sighting.middle - track.sighting.middle) < 0.6 * track.reach, moment.now - track.last_seen
    if track.stage == "new" and not track.sure_frames:
        lapsed = (unseen > 0.25 or not near) and not track.asking
        if lapsed or (track.frames > 1 and not sighting.sure):
            return False  # two things that happen to share a guess
    if moment.copies(track.card) == 1 and not (track.suit_in_doubt or all(c.cut for c in sighting.corners)):
        return True
    return unseen < _JUST_NOW and (near or (track.stage == "new" and track.frames < 3))


def _same_pose(track: Track, sighting: Sighting, _: Moment) -> bool:
    """A card that has not counted yet may change its name."""
    if track.stage == "counted" or track.gone:
        return False
    if sighting.sure and (track.sure or track.stage == "ignored" or not (track.asking or sighting.card in track.votes)):
        return False
    return slip(sighting, track.sighting) < 0.35


def _laid_over(track: Track, sighting: Sighting, moment: Moment) -> bool:
    """Whether this is a second joker: the first was buried a moment ago, and what buried it is now hidden too."""
    if moment.now - track.buried_at > 1:
        return False
    if len(sighting.corners) == 1:
        elsewhere = sighting.sure and not track.lies_at(sighting, 0.6)
    else:
        elsewhere = same_span(sighting, track.rest) and not unmoved(sighting, track.rest)
    top = _top(track, moment) if elsewhere else None
    return bool(top and not any(top.may_be(s.card) and s.whole for s in moment.sightings))


def _top(joker: Track, moment: Moment) -> Track | None:
    """The latest of the other cards that were laid over it."""
    over = (
        other
        for other in moment.tracks
        if other.card != JOKER
        and (other.stage == "counted" or other.sure)
        and other.first_seen > joker.first_seen
        and not other.gone
        and abs(other.sighting.middle - joker.sighting.middle) < 0.6 * joker.reach
    )
    return max(over, key=lambda other: other.first_seen, default=None)


def _follow_bump(moves: list[complex], moment: Moment) -> None:
    """When all the cards in view move alike it was the camera that moved, and the hidden ones go with them."""
    if len(moves) < 3 or sum(abs(move) > 5 for move in moves) < 0.8 * len(moves):
        return
    move = complex(np.median(np.real(moves)), np.median(np.imag(moves)))
    hidden = {id(c): c for t in moment.tracks if not moment.in_view(t) for c in (*t.sighting.corners, *t.rest.corners)}
    if sum(abs(other - move) < 0.5 * abs(move) for other in moves) >= 0.7 * len(moves):
        for corner in hidden.values():
            corner.at += move
