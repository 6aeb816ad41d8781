"""What is moving in a fixed camera's view: hands, which reach in from its edge, and dice, which roll free."""

from dataclasses import dataclass, field
from math import inf

import cv2
import numpy as np

from vision.dice.judge import Die
from vision.pixels import Array, Mask, Picture
from vision.throws.tuning import TUNING
from vision.tracking.cells import CELL, Window, changes, spread

_ARM, _TOO_BIG = 6, 14  # dice of area: of a hand that touches the edge; of anything else that is no throw
_OUTLINE = 0.6  # of a patch's difference from the table, which it must reach within two cells somewhere
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def near(at: complex, reach: float) -> Window:
    """Gives the cells within that many pixels."""
    top, left = max(0, round((at.imag - reach) / CELL)), max(0, round((at.real - reach) / CELL))
    bottom, right = round((at.imag + reach) / CELL), round((at.real + reach) / CELL)
    return slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))


@dataclass(frozen=True)
class _Moment:
    """A frame in which something moved."""

    time: float
    disturbed: Mask  # the cells that moved, or were part of a hand
    has_a_hand: bool  # or anything else at the edge of the view
    places: Array  # of the cells that were rolling, as x + iy
    colours: Array  # of those cells
    table: Array  # the colours that they covered
    passing: list[complex] = field(default_factory=list)  # where dice were read that had moved on by the next frame

    def shows_rolling(self, die: Die, colour: Array, resting: Array) -> bool:
        """Says whether a die, or something of this one's colour, rolled away from where dice are now `resting`."""
        if any(abs(at - die.at) < TUNING.scatter * die.size for at in self.passing):
            return True
        alike = np.linalg.norm(self.colours - colour, axis=1) < 0.6 * np.linalg.norm(self.table - colour, axis=1)
        apart = abs(self.places[:, None] - resting).min(1) > 1.2 * die.size
        within = abs(self.places - die.at) < TUNING.scatter * die.size
        return bool((alike & apart & within).sum() > 0.6 * (die.size / CELL) ** 2)


class _Patches:
    """The connected patches of a mask. Each test gives an answer for each, and the first is the rest of the view."""

    def __init__(self, cells: Mask) -> None:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(cells, cv2.MORPH_CLOSE, _NEIGHBOURS))
        self._shape, self._areas, self._cells = cells.shape, stats[:, 4], np.flatnonzero(labels > 0)
        self._owners = np.asarray(labels, np.intp).take(self._cells)  # the patch of each of those cells
        self.at_edge: Array = (stats[:, :2] == 0).any(1) | (stats[:, :2] + stats[:, 2:4] == cells.shape[::-1]).any(1)

    def too_large(self, size: float) -> Array:
        """Says which are too large for dice of that size."""
        return self._areas > np.where(self.at_edge, _ARM, _TOO_BIG) * np.pi * (size / CELL + 0.5) ** 2

    def holding(self, cells: Mask) -> Array:
        return self._most(cells) > 0

    def sharp(self, difference: Picture) -> Array:
        """Says which have an outline, going by their `difference` from the table. An arm's shadow has none."""
        depth = cv2.cvtColor(difference, cv2.COLOR_BGR2GRAY)
        return self._most(cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, _NEIGHBOURS)) > _OUTLINE * self._most(depth)

    def mask(self, chosen: Array) -> Mask:
        mask = np.zeros(self._shape, np.uint8)
        mask.put(self._cells, chosen[self._owners])
        return mask

    def _most(self, values: Array) -> Array:
        most = np.zeros(len(self._areas), np.uint8)
        np.maximum.at(most, self._owners, values.take(self._cells))
        return most


class Stir:
    def __init__(self, thumbnail: Picture) -> None:
        self._last, self._table = thumbnail, thumbnail.copy()  # the table is each cell as it last lay still
        self._moved = np.full(thumbnail.shape[:2], -inf)  # for each cell, when it last did
        self._moments: list[_Moment] = []
        self.moved_at = self._ended_at = -inf
        self.moving = self.hands = self.rolling = self._nothing = np.zeros(thumbnail.shape[:2], np.uint8)

    def see(self, thumbnail: Picture, now: float, size: float) -> None:
        """`size` is that of the table's dice."""
        self.moving, self._last = changes(thumbnail, self._last), thumbnail
        if cv2.countNonZero(self.moving):
            self._moved[self.moving.view(bool)] = self.moved_at = now
        elif now - self.moved_at > TUNING.doubt:
            self.hands, self.rolling, self._table[:] = self._nothing, self._nothing, thumbnail
            return
        # A cell is new only if it is unlike all its neighbours on the table, so a view that drifts brings nothing new.
        darkest, lightest = cv2.erode(self._table, _NEIGHBOURS), cv2.dilate(self._table, _NEIGHBOURS)
        new = changes(thumbnail, cv2.min(cv2.max(thumbnail, darkest), lightest))
        lately = self.moved_within(TUNING.doubt, now)
        patches = _Patches(new)
        self.hands = patches.mask(patches.too_large(size) & patches.holding(lately))
        loose = patches.mask(patches.sharp(cv2.absdiff(thumbnail, self._table)) & ~patches.at_edge)
        self.rolling = self.moving & new & loose & ~spread(self.hands, 1)
        if self.moved_at == now:
            self._remember(thumbnail, now, self.hands.any() or (patches.at_edge & patches.holding(self.moving)).any())
        unsettled = (spread(new, 1) & lately) | (self.hands & self.moved_within(TUNING.memory, now))
        cv2.copyTo(thumbnail, 1 - unsettled, self._table)

    def moved_within(self, seconds: float, now: float) -> Mask:
        return (self._moved > now - seconds).view(np.uint8)

    def note_passing(self, at: complex, time: float) -> None:
        """A die that was read there at that time has moved on by itself."""
        for moment in self._moments:
            if moment.time == time:
                moment.passing.append(at)

    def end_the_throw(self, now: float) -> None:
        """Its rolling is no evidence for the next, but only for a die that is found just too late for this one."""
        self._ended_at = now

    def rolls_like(self, die: Die, colour: Array, resting: list[complex]) -> bool:
        """Says whether something of its colour is rolling just now."""
        return bool(self.rolling.any()) and self._moments[-1].shows_rolling(die, colour, np.array(resting))

    def times_rolling(self, die: Die, colour: Array, landed: float, resting: list[complex]) -> list[float]:
        """Gives the times at which it was seen to roll before it `landed`, the latest first."""
        times: list[float] = []
        since = self._ended_at if landed - self._ended_at > TUNING.straggle else -inf
        for moment in reversed(self._moments):
            if (times[-1] if times else landed) - moment.time > (TUNING.doubt if times else TUNING.flight):
                break
            if since < moment.time < landed and moment.shows_rolling(die, colour, np.array(resting)):
                times.append(moment.time)
        return times

    def was_handled(self, die: Die, landed: float) -> bool:
        """Says whether a hand may have left it. Of a hand the colour of the table, only scraps of motion are seen."""
        earlier = [moment for moment in self._moments if landed - TUNING.carry < moment.time < landed]
        before = [moment for moment in earlier if moment.time > landed - TUNING.flight] or earlier[-1:]
        about = near(die.at, TUNING.beside * die.size)
        return any(one.has_a_hand for one in before) and any(one.disturbed[about].any() for one in before)

    def last_motion(self, landed: float) -> float:
        """Gives the time at which a die must have come. One that is hard to see is found after the motion ends."""
        return max((one.time for one in self._moments if landed - TUNING.flight < one.time <= landed), default=landed)

    def _remember(self, thumbnail: Picture, now: float, has_a_hand: bool | np.bool) -> None:
        rows, columns = cells = np.unravel_index(np.flatnonzero(self.rolling.view(bool)), self.rolling.shape)
        places = (columns + 0.5 + 1j * (rows + 0.5)) * CELL
        moment = _Moment(now, self.moving | self.hands, bool(has_a_hand), places, thumbnail[cells], self._table[cells])
        self._moments = [*(one for one in self._moments if now - one.time < TUNING.memory), moment]
