"""Whether a card that has come to rest is new, or a known one that was moved.

It is new if each known card that it may be is accounted for. It was moved if one of them is missing, and its name or
its looks say that it is that one. All else is unclear, and is asked about.
"""

from typing import Literal

from vision.tracking.moment import Moment
from vision.tracking.tracks import NEVER, Track
from vision.tracking.tuning import TUNING

Verdict = Literal["moved", "new", "unclear", "wait"]


def origin(new: Track, moment: Moment) -> tuple[Verdict, Track]:
    """Gives the verdict, with the known card that it is, or may be."""
    since = new.seen_at if new.guesses else new.rested_at  # a reading may outlast its card, but a shape does not
    known = (old for old in moment.tracks if old.told)
    missing = (old for old in known if (old.seen_at < since or _is_its_echo(old, new, moment)) and _may_be(old, new))
    verdicts = {_verdict(old, new, moment): old for old in sorted(missing, key=lambda old: old.may_be(new.guesses))}
    if "moved" in verdicts:
        return "moved", verdicts["moved"]
    if "wait" in verdicts and moment.now - new.rested_at < TUNING.patience:
        return "wait", new
    covered = verdicts.get("wait")
    old = verdicts.get("unclear") or (covered if covered and covered.may_be(new.guesses) else None)
    return ("unclear", old) if old and new.sure else ("new", new)


def namesake(read: Track, moment: Moment) -> Track | None:
    """Gives the known card that a doubtful one turns out to be, now that it has been read."""
    known = (old for old in moment.tracks if old.told == "sure" and old.guesses == read.guesses)
    return next((old for old in known if moment.remembers(old)), None) if moment.is_only_one(read) else None


def _verdict(old: Track, new: Track, moment: Moment) -> Verdict:
    named = _is_named_alike(old, new)
    if named and _is_where_it_was(old, new, moment):
        return "moved"
    if not _could_have_come(old, new, moment):
        return "unclear" if named and _may_be_uncovered(old, new, moment) else "new"
    if named and moment.is_only_one(new) and (old.sure or old.small or old.gone):
        return _from_under_others(old, new, moment) if _was_buried(old, new, moment) else "moved"
    verdict = _by_its_place(old, new, moment)
    return "unclear" if verdict == "moved" and not (named or old.looks_like(new)) else verdict


def _is_its_echo(old: Track, new: Track, moment: Moment) -> bool:
    """Says whether one card has been read twice over at one place."""
    return moment.is_only_one(new) and old.guesses == new.guesses and old.outline.under(new.outline) > 0.5


def _may_be(old: Track, new: Track) -> bool:
    if old.sighting and new.sighting and not old.read_as.isdisjoint(new.guesses):
        return 0.5 < old.sighting.size / new.sighting.size < 2  # a speck on the cloth may have borne the name too
    if new.guesses:
        is_a_trinket = old.has_body and not old.guesses and old.outline.length < new.outline.length / 2
        return old.arrived_at == NEVER and not is_a_trinket and (not old.sure or _is_too_small_to_tell(old, new))
    sized = 1 / TUNING.same_size < old.outline.length / new.outline.length < TUNING.same_size
    return sized and (not old.has_body or old.looks_like(new))


def _is_too_small_to_tell(old: Track, new: Track) -> bool:
    """Says whether scenery that could not be read well has left, so that a card of any name may be it."""
    return bool(old.gone) and old.arrived_at == NEVER and old.small and new.small


def _is_named_alike(old: Track, new: Track) -> bool:
    if old.small and new.small and new.guesses[0] in old.read_as:
        return True
    return (bool(new.guesses) and old.guesses[:1] == new.guesses[:1]) or _is_too_small_to_tell(old, new)


def _are_unread_alike(old: Track, new: Track) -> bool:
    return not (old.guesses or new.guesses) and old.has_body and old.looks_like(new)


def _is_nudged(old: Track, new: Track) -> bool:
    return not old.gone and _is_named_alike(old, new) and min(map(old.slip, new.corners)) < 3 * TUNING.same_place


def _is_where_it_was(old: Track, new: Track, moment: Moment) -> bool:
    """Says whether it lies too near its place for two cards to be told apart."""
    if old.gone:  # perhaps it never left: a sleeve may be of the table's colour, and a card may lie buried
        surely_it = moment.is_only_one(new) and moment.remembers(old)
        return old.lies_as(new) and (surely_it or not old.has_shifted(new.corners))
    return _is_nudged(old, new) and not (new.has_body and old.has_body)


def _could_have_come(old: Track, new: Track, moment: Moment) -> bool:
    in_time = _is_named_alike(old, new) or _was_carried(old, new)
    touched = old.away or _was_stirred(old, new, moment)  # or else it is still there, or left long ago unseen
    if not moment.remembers(old):
        return _is_nudged(old, new) and not old.away
    return _is_nudged(old, new) or (in_time and touched)


def _may_be_uncovered(old: Track, new: Track, moment: Moment) -> bool:
    """Says whether it may have lain there all along, and now peeps out, or has had its covers taken off."""
    in_place = old.gone != "bare" and old.outline.under(new.outline) > 0.5
    return in_place and (not new.has_body or moment.had_an_arm(new, since=new.rested_at - TUNING.calm))


def _was_buried(old: Track, new: Track, moment: Moment) -> bool:
    """Says whether it lay hidden under others, and now shows its body."""
    hidden = old.seen_at < new.arrived_at - TUNING.carry and any(cover.told for cover in moment.over(old))
    return hidden and new.has_body


def _from_under_others(old: Track, new: Track, moment: Moment) -> Verdict:
    """Only a hand brings a buried card to the top. With none, it was gathered from under a leftover and dealt again."""
    if _is_still_under([cover for cover in moment.over(old) if cover.told], new, moment):
        return "moved" if new.by_hand and _is_nudged(old, new) else "unclear"
    return "unclear" if moment.had_an_arm(new, since=new.rested_at - TUNING.doubt) else "new"


def _is_still_under(covers: list[Track], new: Track, moment: Moment) -> bool:
    """Says whether any of those cards shows where `new` would hide it."""
    picture, inside, over = moment.seen.shot.picture, new.outline.grown(0.85), [track.outline for track in covers]
    return any(cover.lies_there(picture, over[n + 1 :], inside) for n, cover in enumerate(covers))


def _was_carried(old: Track, new: Track) -> bool:
    return new.arrived_at - old.present_at < TUNING.carry


def _was_stirred(old: Track, new: Track, moment: Moment) -> bool:
    """Says whether something moved at `old`'s place in time to carry it to `new`'s."""
    return moment.stirred_at(old) >= new.arrived_at - TUNING.carry


def _by_its_place(old: Track, new: Track, moment: Moment) -> Verdict:
    """There may be two of them, so only what has become of `old`'s place can tell."""
    in_turn = old.gone == "bare" or (old.away and not new.guesses)
    if old.away and _are_unread_alike(old, new) and _was_carried(old, new):
        return "moved"
    if in_turn and old.arrived_at != NEVER and old.outline.under(new.outline) > TUNING.overlap:
        return "new"  # as when cards are shown one at a time
    if old.gone:
        if any(track.told and track.arrived_at > old.present_at for track in moment.tracks):
            return "new"
        return "moved" if _was_carried(old, new) else "unclear"
    covers = [track for track in moment.over(old) if track.told]
    if new.sure and not _is_named_alike(old, new) and (old.sure or covers):
        return "new"
    if old.outline.under(new.outline) > TUNING.overlap:
        return _on_it(old, new, covers, moment)
    return _elsewhere(old, new, moment)


def _on_it(old: Track, new: Track, covers: list[Track], moment: Moment) -> Verdict:
    """`new` lies where `old` did. A new card lies whole and on top, and the old one peeps from under it."""
    picture, inside = moment.seen.shot.picture, new.outline.grown(0.85)
    later = [track.outline for track in moment.over(old) if track is not new and not track.may_be(new.guesses)]
    if old.lies_there(picture, later, inside):  # it was only measured differently
        return "moved"
    if old.read_at >= new.rested_at and old.has_body and not old.outline.lies_as(new.outline, TUNING.same_card):
        return "unclear"  # both were read in one frame, though a reading may outlast its card
    shifted: Verdict = "moved" if new.by_hand else "unclear"
    if new.guesses and not covers and (old.lies_as(new) or old.outline.lies_as(new.outline, TUNING.same_card)):
        return shifted if old.has_shifted(new.corners) else "moved"
    handled = moment.stirred_at(new) > new.rested_at and not moment.is_calm(new)
    if handled and not any(track.sure and not track.may_be(new.guesses) for track in moment.over(new)):
        return "wait"
    if new.guesses and covers:
        return _on_its_covers(old, new, covers, moment)
    lies = moment.lies_there(old)
    if lies is None and new.guesses:  # its outline may have been measured short
        lies = old.lies_there(picture, [new.outline], roughly=True)
        if lies and moment.neighbours(old):
            return "unclear"  # what peeps out may be its neighbour
    if lies and new.by_hand and new.guesses and old.outline.under(new.outline) > 0.85:
        return "unclear"  # so thin a strip may be the table's print, beside a card that was pushed
    return "new" if lies or (lies is None and not new.guesses and (old.guesses or covers)) else shifted


def _on_its_covers(old: Track, new: Track, covers: list[Track], moment: Moment) -> Verdict:
    """Other cards lay on `old`. A new card hides them, but so does `old` if it has been drawn out and put on top."""
    if not new.has_body:
        return "moved"
    drawn_out = moment.had_an_arm(new, since=new.rested_at - TUNING.calm) and not moment.lies_there(old)
    return "unclear" if _is_still_under(covers, new, moment) or drawn_out or old.lies_as(new) else "new"


def _elsewhere(old: Track, new: Track, moment: Moment) -> Verdict:
    """`old` can have come here only if a hand was at its place, and it is no longer there."""
    if not _was_stirred(old, new, moment):
        return "new"
    if (lies := moment.lies_there(old)) or (not new.guesses and (lies is None or moment.has_paper(old))):
        return "new"
    if not moment.is_calm(old):
        return "wait"
    picture = moment.seen.shot.picture
    uncovered = lies is False and any(t.lies_there(picture, [], old.outline) for t in moment.neighbours(old))
    return "moved" if uncovered else "unclear"  # under cards, a sheet or a resting arm
