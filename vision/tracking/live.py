"""Keeps a reading of a fixed camera's view up to date by reading only what changed."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.cards.corners import Corner, distinct
from vision.cards.pairing import Sighting, gather
from vision.pixels import Array, Picture
from vision.reader import Reader
from vision.tracking.markers import MarkerFinder

CELL = 8  # pixels to a cell of the thumbnail
_SECOND_LOOKS = 8  # at a doubtful card that is not moving; noise differs from frame to frame
_REFRESH = 3.0  # seconds after a change when the whole frame is read again, to catch what was missed
Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass
class Observation:
    """The table at one moment."""

    time: float
    picture: Picture
    thumbnail: Picture
    changed: Array | None  # the thumbnail's cells that differ from the last observation, if any do
    sightings: list[Sighting]
    markers: dict[int, complex]
    first: bool = False  # since the camera was connected


class LiveReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._finder = reader, MarkerFinder()
        self._read: Picture | None = None  # each cell of the thumbnail as it was when last read
        self._corners: list[Corner] = []
        self._sightings: list[Sighting] = []
        self._markers: dict[int, complex] = {}
        self._size = 0.0  # of the ranks that this camera sees
        self._looks_left = self._markerless = 0
        self._refresh_at: float | None = None

    def forget(self) -> None:
        self._read = None

    def see(self, picture: Picture, now: float, first: bool = False) -> Observation:
        height, width = picture.shape[:2]
        columns, rows = max(1, width // CELL), max(1, height // CELL)
        # Sampling a quarter of the pixels and then averaging is several times quicker than averaging them all.
        sampled = cv2.resize(picture, (columns * 2, rows * 2), interpolation=cv2.INTER_NEAREST)
        thumbnail = cv2.resize(sampled, (columns, rows), interpolation=cv2.INTER_AREA)
        first = first or (self._read is not None and self._read.shape != thumbnail.shape)
        fresh = first or self._read is None
        changed: Array | None
        if fresh or self._read is None:
            self._read, changed = thumbnail.copy(), np.ones((rows, columns), np.uint8)
        else:
            changed = _changes(thumbnail, self._read)
        boxes = [] if changed is None else self._boxes(changed)
        if changed is not None:
            self._looks_left, self._refresh_at = _SECOND_LOOKS, self._refresh_at or now + _REFRESH
        if self._looks_left:
            self._looks_left -= 1
            doubtful = (c.at for s in self._sightings if not s.sure for c in s.corners)
            boxes += [_square(at, 2 * CELL) for at in doubtful if not any(_inside(at, box) for box in boxes)][:4]
        area = sum((right - left + 128) * (bottom - top + 128) for left, top, right, bottom in boxes)
        if area > 0.7 * width * height or (changed is None and self._refresh_at is not None and now > self._refresh_at):
            self._read_all(picture, thorough=changed is None or fresh)
            self._read = thumbnail.copy()
        else:
            for box in boxes:
                self._read_part(picture, box)
                cells = np.s_[max(0, box[1] // CELL) : box[3] // CELL, max(0, box[0] // CELL) : box[2] // CELL]
                self._read[cells] = thumbnail[cells]
            if not boxes:
                return Observation(now, picture, thumbnail, None, self._sightings, self._markers)
        self._sightings = gather(self._corners)
        if sizes := [sighting.size for sighting in self._sightings if sighting.sure]:
            self._size = float(np.median(sizes))
        return Observation(now, picture, thumbnail, changed, self._sightings, self._markers, first)

    @property
    def _finest(self) -> int:
        return int(self._size > 15)

    def _boxes(self, changed: Array) -> list[Box]:
        reach = max(2, round(1.2 * self._size / CELL))  # an index counts as changed if any part of it is
        grown = cv2.dilate(changed, np.ones((2 * reach + 1,) * 2, np.uint8))
        boxes = (cv2.boundingRect(c) for c in cv2.findContours(grown, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])
        return [(x * CELL, y * CELL, (x + w) * CELL, (y + h) * CELL) for x, y, w, h in boxes]

    def _read_all(self, picture: Picture, thorough: bool) -> None:
        self._corners = self._reader.corners(picture, 0 if thorough else self._finest)
        self._refresh_at = None if thorough else self._refresh_at
        found = self._finder.find(picture)
        self._markerless = 0 if found else self._markerless + thorough
        # A covered marker stays where it was; if the camera was bumped, it moves as the others did.
        moves = [found[number] - at for number, at in self._markers.items() if number in found]
        move = complex(np.median(np.real(moves)), np.median(np.imag(moves))) if moves else 0
        self._markers = (
            {} if self._markerless >= 2 else {number: at + move for number, at in self._markers.items()} | found
        )

    def _read_part(self, picture: Picture, box: Box) -> None:
        margin = round(max(48, 2.5 * self._size))
        left, top = max(0, box[0] - margin) // 16 * 16, max(0, box[1] - margin) // 16 * 16
        part, origin = picture[top : box[3] + margin, left : box[2] + margin], complex(left, top)
        found = self._reader.corners(part, self._finest)
        for corner in found:
            corner.at += origin
        fresh = [corner for corner in found if _inside(corner.at, box, 0.3 * abs(corner.step))]
        self._corners = distinct([corner for corner in self._corners if not _inside(corner.at, box)] + fresh)
        self._markers = self._markers | {number: at + origin for number, at in self._finder.find(part).items()}


def _changes(thumbnail: Picture, read: Picture) -> Array | None:
    difference = cv2.cvtColor(cv2.absdiff(thumbnail, read), cv2.COLOR_BGR2GRAY)
    # Most of the frame is still, so most of the difference is the sensor's noise.
    noise = cv2.mean(cv2.min(difference, 8.0))[0]
    changed = cv2.threshold(difference, min(22, 7 + 4 * noise), 1, cv2.THRESH_BINARY)[1]
    if cv2.countNonZero(changed) < 3:
        return None
    changed[cv2.boxFilter(changed, -1, (3, 3), normalize=False) < 3] = 0
    return changed if changed.any() else None


def _square(at: complex, reach: int) -> Box:
    return round(at.real) - reach, round(at.imag) - reach, round(at.real) + reach, round(at.imag) + reach


def _inside(at: complex, box: Box, slack: float = 0) -> bool:
    return box[0] - slack <= at.real < box[2] + slack and box[1] - slack <= at.imag < box[3] + slack
