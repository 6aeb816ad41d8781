"""Keeps the list of dice on the table up to date, reading only the places that have changed."""

from collections import deque

import cv2
import numpy as np

from vision.dice.judge import Die
from vision.dice.reader import Box, DiceReader
from vision.pixels import Mask, Picture
from vision.throws.stir import Stir, near
from vision.throws.tracks import Track, is_alike
from vision.throws.tuning import TUNING
from vision.tracking.cells import CELL, Shot, cell_of, changes, spread


class Census:
    def __init__(self, reader: DiceReader, shot: Shot, now: float) -> None:
        """Whatever lies there already is scenery."""
        self._reader, self._read = reader, shot.thumbnail.copy()  # each cell as it was when it was last read
        self._read_at, self._past = now, deque([(now, shot.thumbnail)], maxlen=3)  # the past, a second apart
        self.stir = Stir(shot.thumbnail)
        self.tracks = [Track(die, shot.thumbnail, now, None) for die in reader.read(shot.picture)]
        self.shape, self._size = shot.thumbnail.shape, len(shot.thumbnail) * CELL / 36
        self._learn_the_size([track.die for track in self.tracks])

    def see(self, shot: Shot, now: float, everywhere: bool) -> None:
        """With `everywhere`, it also reads what seems not to have changed."""
        thumbnail = self._evenly_lit(shot.thumbnail)
        self.stir.see(thumbnail, now, self._size)
        if everywhere:
            self._update(shot, thumbnail, np.ones(self.shape[:2], np.uint8), now)
        elif self._only_an_arm_moves() and now - self._read_at < TUNING.still:
            self._update(shot, thumbnail, np.zeros(self.shape[:2], np.uint8), now)
        elif (due := changes(thumbnail, self._read)).any() or self._is_unsettled(now):
            self._update(shot, thumbnail, due, now)
        self._forget(now)
        if now - self._past[-1][0] >= 1:
            self._past.append((now, thumbnail))

    def _only_an_arm_moves(self) -> bool:
        """Its shadow and its fringes change in every frame, and are not worth reading so often."""
        return bool(self.stir.hands.any()) and cv2.countNonZero(self.stir.rolling) < 2 * (self._size / CELL) ** 2

    def _is_unsettled(self, now: float) -> bool:
        return now - self.stir.moved_at < TUNING.patience or not all(track.steady for track in self.tracks)

    def _forget(self, now: float) -> None:
        """The dice that lay there before a throw are kept until it has been judged."""
        tracks, until = self.tracks, min((track.since for track in self.tracks if track.is_new), default=now)
        self.tracks = [track for track in tracks if not (track.has_rolled_on(tracks) or track.is_forgotten(until))]

    def _evenly_lit(self, thumbnail: Picture) -> Picture:
        """A camera changes its exposure and its colours as an arm comes and goes, and so does a lamp."""
        gains = np.median(((self._read[::4, ::4] + 4.0) / (thumbnail[::4, ::4] + 4.0)).reshape(-1, 3), 0)
        if not 0.02 < abs(np.log(gains)).max() < 1.4:
            return thumbnail
        return cv2.transform(thumbnail, np.column_stack([np.diag(gains), 4 * (gains - 1)]))

    def _update(self, shot: Shot, thumbnail: Picture, due: Mask, now: float) -> None:
        stir, reach = self.stir, max(1, round(self._size / CELL))
        clear = 1 - (spread(stir.hands, 1) & spread(stir.moved_within(TUNING.still, now), 1))
        due &= 1 - spread(1 - clear, 1)
        for track in self.tracks:
            track.watch(thumbnail, stir.hands, now)
            if not (track.steady or track.touched):
                due[near(track.die.at, 0.6 * track.die.size)] = 1
        if due.any():
            looked, self._read_at = spread(due, reach) & clear, now
            self._follow(self._read_places(shot, spread(due, reach + 1)), looked, shot.picture, thumbnail, now)
            cv2.copyTo(thumbnail, looked & ~stir.moving, self._read)  # what moves is read again once it has stopped
        for track in self.tracks:
            track.look_for_the_table(thumbnail, stir.hands, now)
            track.stop_waiting(now)

    def _read_places(self, shot: Shot, places: Mask) -> list[Die]:
        contours = cv2.findContours(places, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes: list[Box] = [
            (x * CELL, y * CELL, (x + w) * CELL, (y + h) * CELL) for x, y, w, h in map(cv2.boundingRect, contours)
        ]
        self._reader.lessons.refresh()
        found = self._reader.read(shot.picture, boxes)
        self._learn_the_size(found)
        return found

    def _learn_the_size(self, dice: list[Die]) -> None:
        for die in dice:
            if die.chance > 0.9:
                self._size += (die.size - self._size) * 0.5

    def _follow(self, found: list[Die], looked: Mask, picture: Picture, thumbnail: Picture, now: float) -> None:
        unread, arrivals = [track for track in self.tracks if not track.has_gone], []
        for die in found:
            if track := next((track for track in unread if track.is_read_as(die, thumbnail)), None):
                track.read_again(die, picture, thumbnail, now)
                unread.remove(track)
            elif looked[cell_of(die.at, self.shape)]:
                arrivals.append(Track(die, thumbnail, now, None if self._was_overlooked(die, thumbnail) else picture))
        for track in unread:
            replaced = any(track.sizes_from(other.die) < 1 for other in arrivals)
            if replaced or (looked[cell_of(track.die.at, self.shape)] and not track.shows(thumbnail)):
                track.lose(now, replaced)
                if not (track.steady or track.touched or track.is_faint):
                    self.stir.note_passing(track.die.at, track.since)
        self.tracks += arrivals

    def _was_overlooked(self, die: Die, thumbnail: Picture) -> bool:
        """Says whether it has lain there for some seconds, though the reader has only now made it out."""
        place = near(die.at, 1.2 * die.size)
        is_unknown = all(track.sizes_from(die) > 1 for track in self.tracks)
        return is_unknown and is_alike(thumbnail[place], self._past[0][1][place])
