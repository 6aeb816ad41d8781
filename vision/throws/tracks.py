"""A die that lies, or lay, on the table; and which of them a die that has just been found may be."""

from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.dice.judge import Die
from vision.pixels import Array, Picture
from vision.throws.events import How
from vision.throws.stir import near
from vision.throws.tuning import TUNING
from vision.tracking.cells import Window

_NOISE = 9  # levels by which a bare place may differ from the table round it


def _colour(cells: Picture) -> Array:
    colour: Array = np.median(cells.reshape(-1, 3), 0)
    return colour


class _Patch:
    """The cells that a die has covered. On a patterned table, no one colour tells when they show again."""

    def __init__(self, window: Window, thumbnail: Picture, before: Picture) -> None:
        self._window, self._cells = window, before[window].copy()
        self._contrast = self._difference(thumbnail)

    def _difference(self, thumbnail: Picture) -> float:
        return float(cv2.absdiff(thumbnail[self._window], self._cells).max(2).mean())

    def shows(self, thumbnail: Picture) -> bool:
        return self._contrast > 2 * _NOISE and self._difference(thumbnail) < TUNING.bare * self._contrast


@dataclass(eq=False)
class Track:
    die: Die
    landed: float
    settled: bool = False  # it has been read enough
    missing_since: float | None = None
    bare_since: float | None = None  # its place has shown the table
    _table: Array = field(default_factory=lambda: np.zeros(3))
    _own: Array = field(default_factory=lambda: np.zeros(3))
    _contrast: float = 0
    _patch: _Patch | None = None

    def study(self, thumbnail: Picture, before: Picture) -> None:
        """`before` shows its place from before it came, unless it has always been there."""
        own, about = near(self.die.at, self.die.size * 0.6), near(self.die.at, self.die.size * 2.5)
        self._own, around, under = _colour(thumbnail[own]), _colour(thumbnail[about]), _colour(before[own])
        self._table = (
            around
            if abs(under - self._own).max() < _NOISE
            else min(under, around, key=lambda colour: abs(colour - _colour(before[about])).max())
        )
        self._contrast, self._patch = self._off_the_table(thumbnail), _Patch(own, thumbnail, before)

    def follow_on(self, old: "Track", thumbnail: Picture) -> None:
        """It is the same die on the same table, and what its place last showed may have been a hand."""
        self._table, self._patch = old._table, old._patch if old.is_at(self.die) else None
        self._contrast = self._off_the_table(thumbnail)

    def _off_the_table(self, thumbnail: Picture) -> float:
        cells = thumbnail[near(self.die.at, self.die.size * 0.6)].astype(np.float32)
        shade = np.clip(cells.sum() / (self._table.sum() * cells.size / 3 + 1), 0.75, 1.1)
        return float(abs(cells - self._table * shade).max(2).mean())

    def watch(self, thumbnail: Picture, now: float) -> None:
        if self.bare_since is None and (
            self._off_the_table(thumbnail) < min(2 * _NOISE, TUNING.bare * self._contrast)
            or (self._patch and self._patch.shows(thumbnail))
        ):
            self.bare_since = now

    def is_at(self, die: Die) -> bool:
        return abs(die.at - self.die.at) < TUNING.same_place * die.size and 0.7 < die.size / self.die.size < 1.4

    def is_forgotten(self, now: float) -> bool:
        if self.missing_since is None:
            return False
        if self.bare_since is None:
            return now - self.missing_since > TUNING.covered
        return now - self.bare_since > TUNING.carry

    def has_just_left(self, now: float) -> bool:
        limits = (self.bare_since, TUNING.nudge), (self.missing_since, TUNING.carry)
        return all(since is None or now - since < limit for since, limit in limits)

    def may_be(self, other: "Track") -> bool:
        """Whether they look like one die, with one face up."""
        one, two = self.die, other.die
        doubtful = min(one.chance, two.chance) < 0.7
        alike = abs(self._own - other._own).max() < 30 + 0.25 * self._own.max()
        return bool(alike and 0.75 < one.size / two.size < 1.33 and (one.name == two.name or doubtful))


def is_unchanged(die: Die, thumbnail: Picture, before: Picture) -> bool:
    """Whether its place shows what it showed before, in whatever light."""
    now, then = (cells[near(die.at, die.size * 1.2)].astype(np.float32) for cells in (thumbnail, before))
    now, then = now - now.mean((0, 1)), then - then.mean((0, 1))
    return bool((now * then).sum() > TUNING.unchanged * np.linalg.norm(now) * np.linalg.norm(then))


def origin(new: Track, missing: list[Track], placed: bool) -> tuple[How | None, Track | None]:
    """How a die came to lie there, if it was not just covered; and its track, if it is one of the `missing`."""
    for old in sorted(missing, key=lambda old: abs(old.die.at - new.die.at)):
        if not old.may_be(new):
            continue
        apart, lately = abs(old.die.at - new.die.at) / new.die.size, old.has_just_left(new.landed)
        if old.is_at(new.die) and (old.bare_since is None or lately or placed or apart < TUNING.same_spot):
            return "returned" if old.bare_since is not None else None, old
        if lately and apart < TUNING.knock:
            return "nudged", old
        if placed:
            return "nudged", old
    return "placed" if placed else "thrown", None
