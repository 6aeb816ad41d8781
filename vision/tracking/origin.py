"""Whether a card that has come to rest is new, or a known one that was moved."""

from typing import Literal

from vision.tracking.moment import Moment
from vision.tracking.tracks import NEVER, Track
from vision.tracking.tuning import TUNING

Verdict = Literal["moved", "new", "unclear", "wait"]


def origin(new: Track, moment: Moment) -> tuple[Verdict, Track]:
    """With the known card that it is, or may be."""
    since = new.seen_at if new.guesses else new.rested_at  # a reading may outlast its card, but a shape does not
    missing = (old for old in moment.tracks if old.told and old.seen_at < since and _may_be(old, new))
    verdicts = {_verdict(old, new, moment): old for old in sorted(missing, key=lambda old: old.may_be(new.guesses))}
    if "moved" in verdicts:
        return "moved", verdicts["moved"]
    if "wait" in verdicts and moment.now - new.rested_at < TUNING.patience:
        return "wait", new
    old = verdicts.get("unclear") or verdicts.get("wait")
    return ("unclear", old) if old and new.sure else ("new", new)


def namesake(read: Track, moment: Moment) -> Track | None:
    """The known card that a doubtful one turns out to be, now that it has been read."""
    known = (old for old in moment.tracks if old.told == "sure" and old.guesses == read.guesses)
    return next((old for old in known if moment.remembers(old)), None) if moment.is_only_one(read) else None


def _may_be(old: Track, new: Track) -> bool:
    if old.sighting and new.sighting and not old.read_as.isdisjoint(new.guesses):
        return 0.5 < old.sighting.size / new.sighting.size < 2  # a speck on the cloth may have borne the name too
    sized = 1 / TUNING.same_size < old.outline.length / new.outline.length < TUNING.same_size
    return sized and (not new.guesses or _was_never_read(old, new))


def _was_never_read(old: Track, new: Track) -> bool:
    """Scenery that could not be read well has left, so a card of any name may be it."""
    return bool(old.gone) and old.arrived_at == NEVER and (not old.guesses or (old.small and new.small))


def _had_a_hand(old: Track, new: Track, moment: Moment) -> bool:
    """Whether something moved at `old`'s place in time to carry it to `new`'s."""
    return moment.stirred_at(old) >= new.arrived_at - TUNING.carry


def _verdict(old: Track, new: Track, moment: Moment) -> Verdict:
    named = bool(new.guesses) and old.guesses[:1] == new.guesses[:1]
    named |= old.small and new.small and (new.guesses[0] in old.read_as or _was_never_read(old, new))
    nudged = named and not old.gone and min(map(old.slip, new.corners)) < 3 * TUNING.same_place
    if named and old.gone and old.lies_as(new):  # it never left: a sleeve may be of the table's colour
        return "moved"
    carried = new.arrived_at - old.present_at < TUNING.carry
    untouched = not old.away and not _had_a_hand(old, new, moment)  # it left long ago, unseen
    if not (nudged or (moment.remembers(old) and (named or carried) and not untouched)):
        return "new"
    if (named and moment.is_only_one(new) and (old.sure or old.small or old.gone)) or (
        nudged and not (new.has_body and old.has_body)
    ):
        return "moved"
    # From here on there may be two of them.
    in_turn = old.gone == "bare" or (old.away and not new.guesses)
    if in_turn and old.outline.under(new.outline) > 0.5:  # as when cards are shown one at a time
        return "new"
    if old.gone:
        if any(track.told and track.arrived_at > old.present_at for track in moment.tracks):
            return "new"
        return "moved" if carried else "unclear"
    covers = [track for track in moment.over(old) if track.told]
    if new.sure and not named and (old.sure or covers):
        return "new"
    if old.outline.under(new.outline) > TUNING.overlap:
        return _on_it(old, new, covers, moment)
    return _elsewhere(old, new, moment)


def _on_it(old: Track, new: Track, covers: list[Track], moment: Moment) -> Verdict:
    """`new` lies where `old` did. A new card lies whole and on top, and the old one peeps from under it."""
    picture, inside = moment.seen.shot.picture, new.outline.grown(0.85)
    unmoved = old.lies_as(new) or (not covers and old.outline.lies_as(new.outline, TUNING.same_card))
    later = [track.outline for track in moment.over(old) if track is not new and not track.may_be(new.guesses)]
    if (new.guesses and unmoved) or old.lies_there(picture, later, inside):  # it was only measured differently
        return "moved"
    handled = moment.stirred_at(new) > new.rested_at and not moment.is_calm(new)
    if handled and not any(track.sure and not track.may_be(new.guesses) for track in moment.over(new)):
        return "wait"
    if not (new.guesses and covers):
        if (lies := moment.lies_there(old)) is None and new.guesses:  # its outline may have been measured short
            lies = old.lies_there(picture, [new.outline], roughly=True)
            if lies and moment.neighbours(old):
                return "unclear"  # what peeps out may be its neighbour
        return "new" if lies or (lies is None and not new.guesses) else "moved"
    showing = (c.lies_there(picture, [t.outline for t in covers[n + 1 :]], inside) for n, c in enumerate(covers))
    return "new" if new.has_body and not any(showing) else "moved"


def _elsewhere(old: Track, new: Track, moment: Moment) -> Verdict:
    """`old` can have come here only if a hand was at its place, and it is no longer there."""
    if not _had_a_hand(old, new, moment):
        return "new"
    if (lies := moment.lies_there(old)) or (not new.guesses and (lies is None or moment.has_paper(old))):
        return "new"
    if not moment.is_calm(old):
        return "wait"
    picture = moment.seen.shot.picture
    uncovered = lies is False and any(t.lies_there(picture, [], old.outline) for t in moment.neighbours(old))
    return "moved" if uncovered else "unclear"  # under cards, a sheet or a resting arm
