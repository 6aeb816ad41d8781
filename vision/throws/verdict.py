"""Compares the dice before a throw with those after it, and says which were thrown."""

from math import inf
from typing import NamedTuple

from vision.throws.events import How
from vision.throws.stir import Stir
from vision.throws.tracks import Track
from vision.throws.tuning import TUNING

Owed = frozenset[int]  # each number of dice that would be someone's whole roll; empty if no roll is owed


class Verdict(NamedTuple):
    how: How
    tracks: list[Track]
    began: float
    rolled: bool = False
    knocked: frozenset[Track] = frozenset()  # of which any may be a die that lay there, and was upset

    def is_short(self, owed: Owed) -> bool:
        count = len(self.tracks)
        return self.how != "moved" and count not in owed and count < max(owed, default=1)


def judge(new: list[Track], old: list[Track], stir: Stir, owed: Owed) -> Verdict:
    """What is faint, or was unsure at its only reading, is taken only to make up a short throw."""
    least = TUNING.crumb * min((track.die.size for track in new if track.die.sure), default=0)
    # A die that was seen only once, before another appeared, may have been that one rolling.
    latest = max((track.since for track in new if not track.is_faint), default=0)
    new = [track for track in new if track.die.size >= least and (track.steady or track.since >= latest)]
    dice = [track for track in new if track.is_plain or track.die.sure]
    kinds, old = {track.die.kind for track in dice}, [track for track in old if not track.is_faint]
    spares = [track for track in new if track not in dice and (not kinds or kinds & set(track.die.may_be))]
    verdict = _compare(dice, old, stir, owed) if dice else Verdict("doubtful", [], 0)
    for spare in sorted(spares, key=lambda track: track.die.doubt):
        may_be_a_knuckle = spare.is_faint and not dice and stir.was_handled(spare.die, spare.since)
        if verdict.is_short(owed) and (not may_be_a_knuckle or any(map(spare.is_of_a_set_with, old))):
            fuller = _compare([*dice, spare], old, stir, owed)
            if fuller.rolled:
                dice, verdict = [*dice, spare], fuller
    return verdict


def _compare(new: list[Track], old: list[Track], stir: Stir, owed: Owed) -> Verdict:
    resting = [track.die.at for track in new]
    times = {time for one in new for time in stir.times_rolling(one.die, one.colour, one.since, resting)}
    began, rolled = min(times, default=stir.last_motion(min(track.since for track in new))), bool(times)

    # A die that lies just where it lay was only hidden.
    arrived, away = _without_the_moved(new, [track for track in old if track.is_hidden], TUNING.same_spot)
    if not arrived:
        return Verdict("moved", new, began)
    away = [one for one in away if any(map(one.looks_like, arrived))]
    handled = [stir.was_handled(track.die, track.since) for track in arrived]
    put_down = all(handled) and not rolled

    # If every face was there a moment ago, the dice may only have been carried or pushed.
    left = [one for one in away if one.hidden_at > began - TUNING.doubt]
    carried = [one for one in away if one.gone_at > began - TUNING.carry]
    if not _without_the_moved(arrived, carried if put_down else left)[0]:
        return Verdict("doubtful" if rolled else "moved", arrived, began, rolled)

    # If there are no more dice than before, a tray or a machine has shaken them, or the table has been jolted.
    struck = [one for one in left if one.missing and not one.touched]
    if len(struck) >= len(arrived):
        tumbled = rolled and max(times) - began > TUNING.still and min(one.hidden_at for one in struck) <= began
        return Verdict("thrown" if tumbled and not any(handled) else "doubtful", arrived, began, rolled)

    # A die that went from under a hand may have been picked up, or struck. What is owed tells which.
    unclear = [one for one in away if one.touched and one.has_gone and one.gone_at >= began]
    more = len(arrived) - len(struck)
    if more not in owed and more - len(unclear) in owed:
        struck, unclear = struck + unclear, []
    thrown, knocked = _without_the_struck(arrived, struck)
    knocked.update(track for one in unclear if one.hidden_at >= began for track in _could_be(one, thrown))
    return Verdict("doubtful" if put_down else "thrown", thrown, began, rolled, frozenset(knocked))


def _without_the_moved(new: list[Track], old: list[Track], reach: float = inf) -> tuple[list[Track], list[Track]]:
    """Pairs off those that look alike and show one face, and gives what is left of the new and of the old."""
    new, rest = list(new), []
    for one in old:
        twins = [track for track in new if one.looks_like(track) and _may_show_one_face(one, track)]
        twin = min(twins, key=lambda track: one.sizes_from(track.die), default=None)
        if twin and one.sizes_from(twin.die) < reach:
            new.remove(twin)
        else:
            rest.append(one)
    return new, rest


def _may_show_one_face(one: Track, other: Track) -> bool:
    return one.die.name == other.die.name or min(one.die.chance, other.die.chance) < 0.7


def _could_be(struck: Track, dice: list[Track]) -> list[Track]:
    return [one for one in dice if struck.looks_like(one) and struck.sizes_from(one.die) < TUNING.knock]


def _without_the_struck(arrived: list[Track], struck: list[Track]) -> tuple[list[Track], set[Track]]:
    """Takes one die away for each that was struck. Gives the rest, and those of them that it might have been."""
    thrown, tumbled = _without_the_moved(arrived, struck, TUNING.slide)
    knocked = set[Track]()
    for one in tumbled:
        if alike := _could_be(one, thrown):
            thrown.remove(min(alike, key=lambda track: (track.die.name != one.die.name, one.sizes_from(track.die))))
        if len({track.die.name for track in alike}) > 1:
            knocked.update(alike)
    return thrown, knocked
