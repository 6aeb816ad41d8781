"""The dice that lie, or lately lay, on the table. A die that moves starts a new track at its new place."""

from dataclasses import replace
from math import inf
from typing import NamedTuple

import cv2
import numpy as np

from vision.dice.judge import Die
from vision.pictures import around
from vision.pixels import Array, Mask, Picture
from vision.throws.stir import near
from vision.throws.tuning import TUNING

_UNCHANGED = 0.9  # the correlation of a place with its past, above which it holds the same thing
_SAME_TABLE = 18  # levels by which most cells round a die may differ, and nothing be covering them
_FAINT = 0.1  # the chance that it is no die, above which an unsure one counts only if it is needed
_CLEAR = 0.95  # the chance above which one reading will do, if a hand then prevents a second


def is_alike(now: Picture, then: Picture) -> bool:
    """Says whether two sets of cells show the same thing, in whatever light."""
    one, two = (cells - cells.mean((0, 1), np.float32) for cells in (now, then))
    return bool((one * two).sum() > _UNCHANGED * np.linalg.norm(one) * np.linalg.norm(two))


def _is_one_colour(one: Array, two: Array) -> bool:
    """Another face has more or less ink, which changes a die's brightness more than its tint."""
    colours = np.array([one, two])
    brightness = colours.mean(1)
    tints = colours - brightness[:, None]
    same_tint = np.ptp(tints, 0).max() < 22 + 0.4 * abs(tints).max()
    return bool(same_tint and np.ptp(brightness) < 40 + 0.3 * brightness.max())


class Crop(NamedTuple):
    """The part of a frame that shows one die. To keep whole frames for a handful would cost tens of megabytes."""

    picture: Picture
    corner: complex  # its top left, in the frame


def _crop(picture: Picture, die: Die) -> Crop:
    reach = max(8, round(1.9 * die.size))
    x, y = (
        min(max(round(at), 0), most - 1)
        for at, most in zip((die.at.real, die.at.imag), picture.shape[1::-1], strict=True)
    )
    return Crop(around(picture, complex(x, y), reach), complex(max(0, x - reach), max(0, y - reach)))


class Track:
    def __init__(self, die: Die, thumbnail: Picture, now: float, picture: Picture | None) -> None:
        """With no `picture`, it is scenery."""
        self.die = self._reading = die
        self.since = now
        self.crop = None if picture is None else _crop(picture, die)  # as it was last read, while it is new
        self.steady = picture is None  # it is known to be at rest
        self.hidden_at = inf  # since when its place has looked otherwise, if it does
        self.touched = False  # a hand has been there since then
        self.missing = False  # the reader has looked for it in vain
        self.gone_at = inf  # when its place was seen bare, if it has been
        self._study(thumbnail, now)

    @property
    def is_new(self) -> bool:
        """It has not been told of yet."""
        return self.crop is not None

    @property
    def is_faint(self) -> bool:
        """It may well be no die, such as a knuckle or a mark on the cloth."""
        return not self.die.sure and self.die.doubt > _FAINT

    @property
    def is_plain(self) -> bool:
        """It is a die, and has stopped."""
        return self.steady and not self.is_faint

    @property
    def is_hidden(self) -> bool:
        return self.hidden_at < inf

    @property
    def has_gone(self) -> bool:
        return self.gone_at < inf

    def sizes_from(self, die: Die) -> float:
        return abs(die.at - self.die.at) / self.die.size

    def looks_like(self, other: "Track") -> bool:
        """Says whether they may be one die, whichever faces are up."""
        one, two = self.die, other.die
        if one.name == two.name and self.sizes_from(two) < 1:
            return True
        same_kind = one.kind == two.kind or not (one.sure and two.sure)
        return same_kind and _is_one_colour(self.colour, other.colour) and 0.7 < one.size / two.size < 1.4

    def is_of_a_set_with(self, other: "Track") -> bool:
        """Says whether it lies still, and has the shape and the size of a die that is sure."""
        one, two = self.die, other.die
        return self.steady and two.sure and one.kind == two.kind and 0.85 < one.size / two.size < 1.18

    def is_read_as(self, die: Die, thumbnail: Picture) -> bool:
        if self.sizes_from(die) > TUNING.same_place:
            return False
        agrees = die.name == self.die.name or not (die.sure and self.die.sure)
        return agrees and (not self.missing or die.name == self.die.name or self.shows(thumbnail))

    def read_again(self, die: Die, picture: Picture, thumbnail: Picture, now: float) -> None:
        """A face is sure once two readings running are sure of it."""
        before, self._reading = self._reading, die
        agreed = die.name == before.name and ((die.sure and before.sure) or not (die.guesses or self.is_faint))
        if not self.steady:
            self.die, self.steady = die, agreed and self.sizes_from(die) < TUNING.creep * (now - self._read_at)
        elif agreed:
            self.die = die
        elif self.die.sure:
            self.die = replace(self.die, at=die.at)
        else:
            self.die = replace(die, sure=False)
        self.crop = self.crop and _crop(picture, die)
        self.hidden_at, self.touched, self.missing = inf, False, False
        self._study(thumbnail, now)

    def stop_waiting(self, now: float) -> None:
        """A die that keeps its place is at rest in the end, though no two readings are sure of it."""
        if not (self.steady or self.touched) and now - self.since > (
            TUNING.patience if self.die.sure else TUNING.doubt
        ):
            self.die, self.steady = replace(self.die, sure=False), True

    def shows(self, thumbnail: Picture) -> bool:
        return is_alike(thumbnail[self._own], self._cells)

    def watch(self, thumbnail: Picture, hands: Mask, now: float) -> None:
        """Notes whether its place looks as it did, going by the thumbnail alone."""
        if self.missing:
            return
        if self.shows(thumbnail):
            self.hidden_at, self.touched = inf, False
            return
        if not self.is_hidden:
            self.hidden_at = now
            if not self.steady and (now - self._read_at > TUNING.still or self.die.chance < _CLEAR):
                self.die = replace(self.die, sure=False)
        self.touched |= self._is_near(hands)

    def lose(self, now: float, replaced: bool) -> None:
        """It was looked for in vain. It has gone if another die has its place."""
        self.missing, self.hidden_at = True, min(self.hidden_at, now)
        if replaced:
            self.gone_at = now

    def look_for_the_table(self, thumbnail: Picture, hands: Mask, now: float) -> None:
        """A die that is missing has gone once the table round it shows. Until then, something may be covering it."""
        if not self.missing or self.has_gone or self._is_near(hands) or self.shows(thumbnail):
            return
        if np.median(cv2.absdiff(thumbnail[self._about], self._table).max(2)) < _SAME_TABLE:
            self.gone_at = now

    def has_rolled_on(self, others: list["Track"]) -> bool:
        """Says whether a new die has left its place by itself. One that was sure and at rest must show elsewhere."""
        later = (one for one in others if one.since > self._read_at and not one.is_faint)
        return self.is_new and self.missing and not self.touched and (any(later) or not (self.steady and self.die.sure))

    def is_forgotten(self, now: float) -> bool:
        return not self.is_new and (now - self.gone_at > TUNING.memory or now - self.hidden_at > TUNING.covered)

    def _is_near(self, hands: Mask) -> bool:
        return bool(hands[near(self.die.at, 1.5 * self.die.size)].any())

    def _study(self, thumbnail: Picture, now: float) -> None:
        at, size = self.die.at, self.die.size
        self._read_at, self._own, self._about = now, near(at, 1.2 * size), near(at, 2.5 * size)
        self._cells, self._table = thumbnail[self._own].copy(), thumbnail[self._about].copy()
        self.colour: Array = thumbnail[near(at, 0.6 * size)].mean((0, 1))
