"""Frames in, throws out.

A throw begins when a new die is seen, and ends at the first frame in which all that is owed lies still.
"""

from dataclasses import dataclass, replace
from math import inf

import cv2

from vision.dice.crops import flatten
from vision.dice.judge import Die
from vision.dice.level import COCKED, Level
from vision.dice.locate import off_centre
from vision.dice.reader import DiceReader
from vision.pictures import around, jpeg
from vision.pixels import Picture
from vision.pyramid import Pyramid
from vision.throws.census import Census
from vision.throws.events import Landed, Throw
from vision.throws.stir import near
from vision.throws.tracks import Crop, Track
from vision.throws.tuning import TUNING
from vision.throws.verdict import Owed, Verdict, judge
from vision.tracking.cells import Shot

_PICTURE = 240  # pixels across one that is asked with


@dataclass(frozen=True)
class DiceLook:
    """All that is made of one frame. It may be handed to another thread."""

    shot: Shot
    dice: list[Die]  # that lie in view
    throw: Throw | None
    unsettled: bool  # something rolls, or has landed and is not yet told of
    idle: bool


class DiceWatcher:
    def __init__(self, reader: DiceReader, overhead: bool = False) -> None:
        self._reader, self._overhead, self._level = reader, overhead, Level()
        self._census: Census | None = None
        self._searched_at = self._rolled_at = -inf

    def see(self, shot: Shot, now: float, first: bool = False, owed: Owed = frozenset()) -> DiceLook:
        if first or not self._census or shot.thumbnail.shape != self._census.shape:
            self._census, self._level = Census(self._reader, shot, now), Level()
            for track in self._census.tracks:
                self._learn_the_level(track.die, shot.picture.shape)
        census = self._census
        # While a roll is owed, the whole view is searched once after a short throw, or a stir that brought no die.
        stirred_at = max(
            (one.since for one in census.tracks if one.is_new and one.steady), default=census.stir.moved_at
        )
        if search := bool(owed) and self._searched_at < stirred_at < now - TUNING.still:
            self._searched_at = now
        census.see(shot, now, search)
        throw = self._finish(census, shot, now, owed)
        unsettled = bool(census.stir.rolling.any()) or any(track.is_new for track in census.tracks)
        dice = [track.die for track in census.tracks if not track.missing]
        return DiceLook(shot, dice, throw, unsettled, now - census.stir.moved_at > TUNING.memory)

    def _finish(self, census: Census, shot: Shot, now: float, owed: Owed) -> Throw | None:
        if not (landed := _landed(census.tracks)):
            return None
        verdict = judge(landed, [track for track in census.tracks if not track.is_new], census.stir, owed)
        if not self._is_over(verdict, landed, census, now, owed):
            return None
        throw = self._tell(verdict, landed, shot.picture, now) if verdict.tracks else None
        for track in landed:  # one that was seen only once is remembered, unless its place has since been bare
            track.crop, track.steady = None, track.steady or not track.has_gone
        census.tracks = [track for track in census.tracks if track.steady or track.is_new]
        if throw:
            census.stir.end_the_throw(now)
            self._searched_at = now
        return throw

    def _is_over(self, verdict: Verdict, landed: list[Track], census: Census, now: float, owed: Owed) -> bool:
        """A whole throw waits only for a die that still rolls. Any other is given time for the rest of it to show."""
        landed_at = max(track.since for track in verdict.tracks or landed)
        if all(track.is_plain for track in verdict.tracks) and not verdict.is_short(owed):
            return not _a_die_rolls(landed, census) or now - landed_at > TUNING.patience
        if _a_die_rolls(landed, census) or _anything_rolls(landed, census):
            self._rolled_at = now
        if now - max(self._rolled_at, landed_at) < TUNING.doubt:
            return now - landed_at > TUNING.rolling
        hands = census.stir.hands
        may_hide_more = any(hands[near(one.die.at, TUNING.beside * one.die.size)].any() for one in landed)
        return not may_hide_more or any(track.touched for track in landed) or now - landed_at > TUNING.patience

    def _tell(self, verdict: Verdict, landed: list[Track], frame: Picture, now: float) -> Throw:
        """The throw's picture also shows any die that it knocked."""
        crops = {track: track.crop for track in landed if track.crop and (track in verdict.tracks or track.is_plain)}
        picture, dice = _together(crops, frame), []
        for track in verdict.tracks:
            one = self._portray(track.die, crops[track], frame.shape)
            dice.append(replace(one, picture=picture, face=None, knocked=True) if track in verdict.knocked else one)
        return Throw(tuple(dice), verdict.how, now - verdict.began, picture)

    def _portray(self, die: Die, crop: Crop, shape: tuple[int, ...]) -> Landed:
        flat = self._level.flat_tilt(off_centre(die.at, shape), die.tilt, self._overhead)
        self._learn_the_level(die, shape)
        face = flatten(Pyramid(crop.picture), die.top - crop.corner, die.size, die.tilt)
        return Landed(die, abs(die.tilt - flat) > COCKED, _shown(crop.picture), face)

    def _learn_the_level(self, die: Die, shape: tuple[int, ...]) -> None:
        if die.chance > 0.9:
            self._level.learn(off_centre(die.at, shape), die.tilt)


def _landed(tracks: list[Track]) -> list[Track]:
    """Gives the new dice that have stopped. Once a hand is on one, any that appears belongs to the next throw."""
    stopped = [track for track in tracks if track.is_new and (track.steady or track.touched)]
    taken_at = min((track.hidden_at for track in stopped if track.is_plain and track.touched), default=inf)
    return [track for track in stopped if track.since <= taken_at]


def _a_die_rolls(landed: list[Track], census: Census) -> bool:
    resting = [track.die.at for track in census.tracks if track.steady and not track.missing]
    loose = [track.die for track in census.tracks if not (track.steady or track.touched or track.is_faint)]
    return any(
        any(track.sizes_from(die) < TUNING.scatter for die in loose)
        or census.stir.rolls_like(track.die, track.colour, [track.die.at, *resting])
        for track in landed
    )


def _anything_rolls(landed: list[Track], census: Census) -> bool:
    rolling = census.stir.rolling.copy()
    for track in landed:
        rolling[near(track.die.at, 1.5 * track.die.size)] = 0
    return any(rolling[near(track.die.at, TUNING.scatter * track.die.size)].any() for track in landed)


def _together(crops: dict[Track, Crop], frame: Picture) -> bytes:
    """Shows each die as it was read, since a hand may have covered it by now."""
    picture = frame.copy()
    for part, corner in crops.values():
        picture[int(corner.imag) :, int(corner.real) :][: part.shape[0], : part.shape[1]] = part
    middle = sum(track.die.at for track in crops) / len(crops)
    return _shown(around(picture, middle, max(abs(track.die.at - middle) + 2 * track.die.size for track in crops)))


def _shown(part: Picture) -> bytes:
    scale = _PICTURE / max(part.shape[:2])
    return jpeg(
        cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
    )
