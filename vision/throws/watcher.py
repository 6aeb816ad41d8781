"""Frames in, throws out.

A place is read when it differs from its last reading and has stopped moving. A new die is read in two frames running,
and is told of once the rest of its throw has come to rest too.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.dice.crops import flatten
from vision.dice.judge import Die
from vision.dice.level import COCKED, Level
from vision.dice.locate import off_centre
from vision.dice.reader import Box, DiceReader
from vision.pictures import around, jpeg
from vision.pixels import Mask, Picture
from vision.pyramid import Pyramid
from vision.throws.events import Landed, Throw
from vision.throws.stir import Stir, near
from vision.throws.tracks import Track, is_unchanged, origin
from vision.throws.tuning import TUNING
from vision.tracking.cells import CELL, Shot, cell_of, changes, spread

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
        self._read: Picture = np.zeros((0, 0, 3), np.uint8)  # each cell of the thumbnail as it was when last read
        self._stir = Stir(self._read, 0)
        self._tracks: list[Track] = []
        self._landed: list[tuple[Track, Landed]] = []
        self._size = self._moved_at = self._began = 0.0

    def see(self, shot: Shot, now: float, first: bool = False) -> DiceLook:
        if first or shot.thumbnail.shape != self._read.shape:
            self._start(shot, now)
        thumbnail = self._evenly_lit(shot.thumbnail)
        self._stir.see(thumbnail, now, self._size)
        moment = self._stir.now
        if moment.moving.any():
            self._moved_at = now
            for track in self._tracks:
                track.watch(thumbnail, now)
        stale = changes(thumbnail, self._read)
        for track in self._lying:
            if not track.settled or track.bare_since is not None:
                stale[near(track.die.at, track.die.size * 0.6)] = 1
        if stale.any():
            self._read_places(shot, thumbnail, stale, now)
        self._tracks = [track for track in self._tracks if not track.is_forgotten(now)]
        throw = self._finish(shot, stale, now) if self._landed else None
        unsettled = bool(self._landed or moment.rolling.any() or not all(track.settled for track in self._lying))
        return DiceLook(
            shot, [track.die for track in self._lying], throw, unsettled, now - self._moved_at > TUNING.carry
        )

    @property
    def _lying(self) -> list[Track]:
        return [track for track in self._tracks if track.missing_since is None]

    def _start(self, shot: Shot, now: float) -> None:
        """Whatever lies there already is scenery."""
        self._read, self._stir, self._landed = shot.thumbnail.copy(), Stir(shot.thumbnail, now), []
        self._size, self._level = len(self._read) * CELL / 36, Level()
        self._tracks = [Track(die, now, settled=True) for die in self._reader.read(shot.picture)]
        for track in self._tracks:
            self._study(track, self._read, self._read)

    def _evenly_lit(self, thumbnail: Picture) -> Picture:
        """A camera changes its exposure and its colours as an arm comes and goes, and so does a lamp."""
        gains = np.median(((self._read[::4, ::4] + 4.0) / (thumbnail[::4, ::4] + 4.0)).reshape(-1, 3), 0)
        if not 0.02 < abs(np.log(gains)).max() < 1.4:
            return thumbnail
        return cv2.transform(thumbnail, np.column_stack([np.diag(gains), 4 * (gains - 1)]))

    def _study(self, track: Track, thumbnail: Picture, before: Picture) -> None:
        track.study(thumbnail, before)
        if track.die.chance > 0.9:
            self._size += (track.die.size - self._size) * 0.5
            self._level.learn(
                off_centre(track.die.at, (len(thumbnail) * CELL, thumbnail.shape[1] * CELL)), track.die.tilt
            )

    def _read_places(self, shot: Shot, thumbnail: Picture, stale: Mask, now: float) -> None:
        """The cells that are read are no longer `stale`."""
        moment, reach = self._stir.now, max(1, round(self._size / CELL))
        calm = 1 - spread(moment.moving | moment.busy, 1)
        if not (due := stale & (1 - spread(1 - calm, reach // 2))).any():
            return
        where = spread(due, reach) & calm
        contours = cv2.findContours(spread(due, reach + 1), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes: list[Box] = [
            (x * CELL, y * CELL, (x + w) * CELL, (y + h) * CELL) for x, y, w, h in map(cv2.boundingRect, contours)
        ]
        self._reader.lessons.refresh()

        def is_clear(die: Die) -> bool:
            return bool(where[cell_of(die.at, where.shape)] and calm[near(die.at, die.size * 0.7)].all())

        found = self._reader.read(shot.picture, boxes)
        for track in self._lying:
            if is_clear(track.die) and not any(map(track.is_at, found)):
                track.missing_since = now
        self._tracks = [track for track in self._tracks if track.settled or track.missing_since is None]
        for die in found:
            if is_clear(die):
                self._follow(die, shot, thumbnail, now)
        for die in found:
            where[near(die.at, die.size * 0.6)] &= is_clear(die)
        for track in self._lying:
            where[near(track.die.at, track.die.size * 0.6)] &= track.settled
        cv2.copyTo(thumbnail, where, self._read)
        stale &= 1 - where

    def _follow(self, die: Die, shot: Shot, thumbnail: Picture, now: float) -> None:
        track = next((track for track in self._lying if track.is_at(die)), None)
        if track and track.settled and track.bare_since is None:
            track.die = die if die.sure or not track.die.sure else track.die
        elif not track or track.settled:
            overlooked = not any(old.is_at(die) for old in self._tracks) and is_unchanged(die, thumbnail, self._read)
            if track:
                track.missing_since = now
            self._tracks.append(Track(die, now, settled=overlooked))
            if overlooked:
                self._study(self._tracks[-1], thumbnail, self._read)
        else:
            agrees = die.name == track.die.name and ((die.sure and track.die.sure) or not die.guesses)
            track.die, track.settled = die, agrees or now - track.landed > TUNING.doubt
            if track.settled:
                self._land(track, shot, thumbnail, sure=agrees and die.sure)

    def _land(self, track: Track, shot: Shot, thumbnail: Picture, sure: bool) -> None:
        die, picture = replace(track.die, sure=sure), shot.picture
        flat = self._level.flat_tilt(off_centre(die.at, picture.shape), die.tilt, self._overhead)
        cocked = abs(die.tilt - flat) > COCKED
        placed = self._stir.was_placed(die.at, die.size, track.landed)
        self._study(track, thumbnail, thumbnail if placed else self._read)
        track.bare_since = None
        gone = [old for old in self._tracks if old.settled and old is not track and self._has_left(old)]
        how, old = origin(track, gone, placed)
        if old:
            track.follow_on(old, thumbnail)
            self._tracks.remove(old)
        if earlier := next((one for one in self._landed if one[0] is old), None):  # knocked by its own throw
            self._landed.remove(earlier)
            how = earlier[1].how
        if how is None:
            return
        began = self._stir.rolling_since(die.at, die.size, track.landed)
        self._began = min(self._began, began) if self._landed else began
        face = flatten(Pyramid(picture), die.top, die.size, die.tilt)
        self._landed.append((track, Landed(die, how, cocked, _shown(picture, die.at, die.size * 1.9), face)))

    def _has_left(self, track: Track) -> bool:
        hidden = self._stir.now.hands[near(track.die.at, track.die.size * 0.6)].mean() > 0.5
        return track.missing_since is not None or track.bare_since is not None or bool(hidden)

    def _finish(self, shot: Shot, stale: Mask, now: float) -> Throw | None:
        moment, dice = self._stir.now, [landed.die for _, landed in self._landed]
        awaited = (moment.rolling | stale) & (1 - spread(moment.hands, 1))
        busy = any(
            awaited[near(die.at, die.size * TUNING.scatter)].any()
            or moment.busy[near(die.at, die.size * TUNING.beside)].any()
            for die in dice
        )
        if busy and now - max(track.landed for track, _ in self._landed) < TUNING.patience:
            return None
        # One that was knocked over by the next of its throw has landed again.
        upset = [track for track, _ in self._landed if self._was_upset(track)]
        least = TUNING.crumb * min((die.size for die in dice if die.sure), default=0)
        landed = tuple(one for track, one in self._landed if track not in upset and one.die.size >= least)
        self._landed = []
        middle = sum(die.at for die in dice) / len(dice)
        reach = max(abs(die.at - middle) + 2 * die.size for die in dice)
        return Throw(landed, now - self._began, _shown(shot.picture, middle, reach)) if landed else None

    def _was_upset(self, track: Track) -> bool:
        later = (other for other, _ in self._landed if other.landed > track.landed)
        reach = TUNING.knock * track.die.size
        return track.missing_since is not None and any(abs(other.die.at - track.die.at) < reach for other in later)


def _shown(picture: Picture, at: complex, reach: float) -> bytes:
    part = around(picture, at, reach)
    scale = _PICTURE / max(part.shape[:2])
    return jpeg(
        cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC if scale > 1 else cv2.INTER_AREA)
    )
