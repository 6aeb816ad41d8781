"""Tells a new card from part of a known one, misread under a thumb or the edge of another card."""

from vision.cards.pairing import Sighting
from vision.pixels import JOKER
from vision.tracking.background import Background
from vision.tracking.tracks import Moment, Track

_FLAWLESS = 0.997  # a clarity that half-covered indices did not reach on the simulated table
_SCRAP = 0.8


def is_fragment(sighting: Sighting, moment: Moment, table: Background) -> bool:
    """For a sighting that matches no track."""
    if len(sighting.corners) > 1:
        return _scraps(sighting, moment)
    return any(
        _other_corner(sighting, track, moment)
        or _pips(sighting, track, moment, table)
        or (
            track.stage != "new"
            and not track.gone
            and (_misshapen(sighting, track) or _half_covered(sighting, track, moment))
        )
        for track in moment.tracks
    )


def _scraps(sighting: Sighting, moment: Moment) -> bool:
    """Scraps of buried cards can pair up. A card that was really new would have hidden the one on top."""
    if any(corner.clarity > _SCRAP for corner in sighting.corners):
        return False
    pile = [t for t in moment.tracks if not t.gone and abs(t.sighting.middle - sighting.middle) < t.reach]
    buried = any(t.stage != "new" and t.lies_at(sighting, 0.6) for t in pile)
    return buried and any(t.sighting.whole and moment.in_view(t) for t in pile)


def _other_corner(sighting: Sighting, track: Track, moment: Moment) -> bool:
    beside = moment.in_view(track) and abs(sighting.at - track.sighting.at) < 2.4 * track.reach
    return beside and track.card in sighting.guesses and (not sighting.sure or moment.copies(track.card) == 1)


def _pips(sighting: Sighting, track: Track, moment: Moment, table: Background) -> bool:
    """Two pips can pass for an index, but the table is bare where its card would be."""
    on_its_face = len(track.sighting.corners) > 1 and abs(sighting.at - track.sighting.at) < 0.8 * track.reach
    return moment.in_view(track) and on_its_face and table.is_bare([sighting.middle])


def _misshapen(sighting: Sighting, track: Track) -> bool:
    """Half an index at the picture's edge, or a rank and a pip that make one of twice the size."""
    odd = sighting.corners[0].cut or (sighting.card != JOKER and sighting.size > 1.7 * track.rest.size)
    return odd and abs(sighting.at - track.rest.middle) < 1.3 * track.reach


def _half_covered(sighting: Sighting, track: Track, moment: Moment) -> bool:
    if not (track.lies_at(sighting, 0.45) or track.may_own(sighting)) or sighting.corners[0].clarity > _FLAWLESS:
        return False
    # With no other card about, it may be a new one, shown in the very same place.
    others = (other for other in moment.sightings if other is not sighting)
    crowded = any(abs(o.middle - at) < track.reach for o in others for at in (track.sighting.middle, sighting.at))
    return moment.in_view(track) or not sighting.rank_sure or crowded
