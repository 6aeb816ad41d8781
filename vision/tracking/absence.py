"""What has become of the cards that do not show. Gone needs proof: covered is not gone, for however long."""

import math

from vision.tracking.moment import Moment
from vision.tracking.tracks import NEVER, Gone, Track
from vision.tracking.tuning import TUNING


def look_for_the_missing(moment: Moment) -> list[Track]:
    """Returns those that are now proved gone."""
    missing = [track for track in moment.lying if not moment.shows(track)]
    quiet = moment.before >= moment.seen.motion.stirred_at + TUNING.calm
    for track in sorted(missing, key=lambda track: -track.rested_at):  # from the top of a pile down
        stirred_at = NEVER if quiet else moment.stirred_at(track)
        if moment.before < stirred_at + TUNING.calm or track.seen_at == moment.before:
            track.gone = _is_gone(track, moment)
            if not track.gone and moment.now >= stirred_at + TUNING.calm:
                _examine(track, moment)
        elif moment.seen.read and track.vacated_at is not None:  # the light may be better known by now
            track.gone = _is_gone(track, moment)
        if not track.away:
            track.present_at = moment.now
    for bare in [track for track in missing if track.gone == "bare" and track.told]:
        for track in missing:  # the table that shows at a later card's place also shows that this one has gone
            if not track.gone and track.away and track.rested_at < bare.rested_at:
                track.gone = "bare" if track.outline.under(bare.outline) > 0.6 else ""
    for track in moment.tracks:
        if track.gone == "replaced" and not quiet and _has_just_calmed(track, moment):
            track.gone = "bare" if moment.table.is_bare(track.outline) else "replaced"
    return [track for track in missing if track.gone]


def _has_just_calmed(track: Track, moment: Moment) -> bool:
    return moment.before < moment.stirred_at(track) + TUNING.calm <= moment.now


def _is_gone(track: Track, moment: Moment) -> Gone:
    """Its place is bare, or shows a card that it hid, or was long without it and now has another."""
    # On a white table, or if it was taken for table, a card may pass for bare table, and only its print tells.
    has_a_card = any(moment.shows(other) and track.outline.under(other.outline) > 0.5 for other in moment.lying)
    if not has_a_card and moment.table.is_bare(track.outline):
        return "" if moment.lies_there(track) else "bare"
    empty_since = math.inf if track.vacated_at is None or moment.remembers(track) else track.vacated_at
    for other in (t for t in moment.tracks if t.told and moment.shows(t)):
        if other.rested_at > empty_since and track.outline.under(other.outline) > 0.5:
            return "replaced"
        if track.has_body and other.read_at > track.seen_at and track.would_hide(other):
            return "replaced"
    return ""


def _examine(track: Track, moment: Moment) -> None:
    """Its place has come to rest: with some sign of it, or without."""
    if moment.seen.paper_in(track.outline) is None:
        return
    lies = moment.has_paper(track) and moment.lies_there(track)
    if lies is None and track.vacated_at is not None:  # it is back if a card that covered it then is back
        lies = any(t.rested_at < track.vacated_at < t.back_at for t in moment.over(track))
    if lies is not False:
        track.vacated_at, track.missed_for = None, 0
    elif track.vacated_at is None:
        track.vacated_at = moment.now


def forget(moment: Moment) -> None:
    """While no hand is about, the cards that have left may be going through the deck: soon, if most have."""
    now, known = moment.now, [track for track in moment.tracks if track.told and moment.remembers(track)]
    away = [track for track in known if track.away]
    if away and moment.seen.motion.within(TUNING.calm, now).mean() < TUNING.hand:
        swept = _swept(known, away, moment) if now - max(track.present_at for track in away) >= TUNING.swept else []
        for track in known:
            if track in swept:
                track.release(now)
            elif track.away:
                track.missed_for += now - moment.before
    moment.tracks[:] = [track for track in moment.tracks if _matters(track, moment)]


def _swept(known: list[Track], away: list[Track], moment: Moment) -> list[Track]:
    """If most cards have left: those, and the hidden ones. However many lie hidden, they have one vote."""
    hidden = [track for track in known if not track.away and _may_have_gone_too(track, moment)]
    staying = len(known) - len(away) - len(hidden) + bool(hidden)
    return away + hidden if len(away) > staying else []


def _may_have_gone_too(track: Track, moment: Moment) -> bool:
    handled = moment.now - moment.stirred_at(track) < TUNING.memory
    return handled and not moment.shows(track) and not moment.lies_there(track)


def _matters(track: Track, moment: Moment) -> bool:
    if not track.told:
        return moment.now - track.seen_at < _kept_for(track)
    # One that was replaced may yet lie under the others, so its place is known until it is seen to be bare.
    return track.gone != "bare" or (moment.now - track.present_at < TUNING.memory and track.missed_for < math.inf)


def _kept_for(glimpsed: Track) -> float:
    if glimpsed.sure:
        return TUNING.carry
    if glimpsed.gone:
        return 0
    return TUNING.carry if glimpsed.has_lain else TUNING.hidden
