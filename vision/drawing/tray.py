"""Dice on a simulated table: they are thrown, tumble, knock each other over, and are pushed about and picked up."""

import cmath
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.drawing.dice import Die, Lie, Light, cast_shadow, draw_die
from vision.drawing.die_faces import engrave, numeral, pips
from vision.drawing.letters import pen_letters
from vision.drawing.simulation import Frames, SimulatedTable, Thing
from vision.drawing.solids import solid
from vision.pixels import Colour, Picture

IVORY, RED, BLUE = (225, 236, 240), (40, 35, 190), (150, 70, 25)
_LENS = 0.3  # by which dice lean outward at the corners of the view


def plain_die(kind: str, body: Colour = IVORY, spotted: bool = True) -> Die:
    """Its faces are numbered in order, from 1. Only a d6 can be `spotted`."""
    shape, ink = solid(kind), (25, 25, 25) if sum(body) > 450 else (245, 245, 245)
    numbers = range(1, len(shape.normals) + 1)
    if kind == "d6" and spotted:
        inks, depths = zip(*(pips(number, 0.2, 0.52 + 0.52j) for number in numbers), strict=True)
        return Die(shape, engrave(list(inks), None, list(depths)), body, ink, ball=0.87, depth=0.4, gloss=0.15)
    glyphs, height = pen_letters(np.random.default_rng(3), plain=True), shape.room * (0.58 if kind == "d6" else 0.66)
    marks = {6: "bar", 9: "bar"} if kind != "d6" else {}
    faces = [numeral(str(number), glyphs, height, 0.85, marks.get(number, "")) for number in numbers]
    return Die(shape, engrave(faces), body, ink, bevel=0.05, depth=0.3, gloss=0.15)


def _path(start: complex, end: complex, frames: int | np.integer) -> list[complex]:
    """Gives the place of a rolling die in each frame before it stops. It slows as it goes."""
    return [end + (start - end) * (1 - frame / int(frames)) ** 1.5 for frame in range(frames)]


@dataclass(eq=False)
class Lying:
    die: Die
    lie: Lie

    @property
    def name(self) -> str:
        return f"{self.die.shape.kind}:{self.lie.top + 1}"


class DiceTable(SimulatedTable):
    """`die_size` is the radius of a die in pixels. Hands are in proportion."""

    def __init__(
        self, seed: int = 0, size: tuple[int, int] = (1280, 720), die_size: float = 26, top: str = "felt"
    ) -> None:
        super().__init__(seed, size, round(die_size * 8), top)
        self.die_size = die_size
        self.dice: list[Lying] = []
        self._rolling: list[Lying] = []
        self._lamp = Light(ambient=0.75, shadow=0.3)

    def lying(self, die: Die, number: int, at: complex, cocked: complex = 0) -> Lying:
        """A die that is not on the table yet. `cocked` is a tilt beyond that of a die that lies flat."""
        middle = complex(*self.size) / 2
        scale = self.die_size / (1.2 if die.shape.kind in ("d6", "d12") else die.shape.radius * 0.85)
        return Lying(
            die, Lie(at, scale, number - 1, self.rng.uniform(0, 6.28), (at - middle) / abs(middle) * _LENS + cocked)
        )

    def scatter(self, dice: list[Die], at: complex, numbers: list[int] | None = None) -> list[Lying]:
        """Where a throw of these will come to rest, clear of all that lies there."""
        thrown: list[Lying] = []
        for place, die in enumerate(dice):
            for tries in range(10_000):
                spot = at + complex(*self.rng.normal(0, self.die_size * (1.3 + len(dice) * 0.25 + tries / 20), 2))
                inside = (
                    min(spot.real, spot.imag, self.size[0] - spot.real, self.size[1] - spot.imag) > 2 * self.die_size
                )
                taken = [(one.lie.at, 2.4 * self.die_size) for one in self.dice + thrown]
                taken += [(thing.at, thing.height * 0.75 + self.die_size) for thing in self.things]
                if inside and all(abs(spot - other) > room for other, room in taken):
                    break
            number = numbers[place] if numbers else int(self.rng.integers(len(die.shape.normals))) + 1
            thrown.append(self.lying(die, number, spot))
        return thrown

    def set_down(self, *dice: Lying) -> None:
        """At once, with no hand and no motion."""
        self.dice += dice
        if self._still is not None:
            self._draw_dice(self._still, list(dice))
            self._drawn += 1

    def lift(self, *dice: Lying) -> None:
        self.dice, self._still = [one for one in self.dice if one not in dice], None

    def throw(
        self, dice: list[Lying], by_hand: bool = True, low: bool = False, knocks: tuple[Lying, Lying] | None = None
    ) -> Frames:
        """They tumble to their places, each in its own time, while the hand that threw them draws back.

        The hand of a `low` throw follows them, and passes over the first. With `knocks`, the first strikes a die that
        lies there, and the pair is that die as it lies now and as it will lie.
        """
        middle = sum(one.lie.at for one in dice) / len(dice)
        way = (self.dealer - middle) / max(1, abs(self.dealer - middle))
        start = middle + way * min(self.die_size * self.rng.uniform(7, 11), 0.9 * abs(self.dealer - middle))
        paths = {one: _path(one.lie.at + start - middle, one.lie.at, self.rng.integers(3, 9)) for one in dice}
        hands = [start + (self.dealer - start) * step**2 / 17 for step in range(5)] if by_hand else []
        if low:
            over = self._over(dice[0].lie.at)
            hands = [start, start, (start + over) / 2, over, (start + over) / 2, *hands[2:]]
        if knocks:
            struck = knocks[0].lie.at
            paths[dice[0]] = [*_path(struck + start - middle, struck, 2), *_path(struck, dice[0].lie.at, 4)[1:]]
            paths[knocks[1]] = [struck, struck, *_path(struck, knocks[1].lie.at, self.rng.integers(2, 6))[1:]]
        for share in (0.5, 0.1) if by_hand else ():
            yield self.picture(hand=start + (self.dealer - start) * share)
        for frame in range(max(len(hands), *(len(path) + 1 for path in paths.values()))):
            if knocks and frame == 2:
                self.lift(knocks[0])
            self.set_down(*(one for one, path in paths.items() if len(path) == frame))
            loose = dice if frame < 2 else paths
            self._rolling = [self._tumbling(one, paths[one][frame]) for one in loose if frame < len(paths[one])]
            yield self.picture(hand=hands[frame] if frame < len(hands) else None)

    def snatch(self, dice: list[Lying]) -> Frames:
        """Straight after a throw: the hand is over the first of them 0.3 s after the last has stopped."""
        yield self.picture()
        yield from self.pick_up(dice)

    def pick_up(self, dice: list[Lying]) -> Frames:
        while dice:
            at = dice[0].lie.at
            yield self.picture(hand=(self.dealer + at) / 2)
            yield self.picture(hand=self._over(at))
            self.lift(*(one for one in dice if abs(one.lie.at - at) < 3 * self.die_size))
            dice = [one for one in dice if one in self.dice]
            yield self.picture(hand=self._over(at))
            yield self.picture(hand=(self.dealer + at) / 2)
        yield self.picture()

    def put_down(self, one: Lying) -> Frames:
        """A hand leaves it there."""
        for share in (0.5, 1):
            yield self.picture(hand=self.dealer + (self._over(one.lie.at) - self.dealer) * share)
        self.set_down(one)
        for share in (1, 1, 0.6, 0.2):
            yield self.picture(hand=self.dealer + (self._over(one.lie.at) - self.dealer) * share)
        yield self.picture()

    def push(self, one: Lying, by: complex) -> Frames:
        yield self.picture(hand=(self.dealer + one.lie.at) / 2)
        for step in (0, 0.4, 0.4, 0.2):
            one.lie, self._still = replace(one.lie, at=one.lie.at + by * step, spin=one.lie.spin + step * 0.4), None
            yield self.picture(hand=one.lie.at)
        for share in (0.4, 0.8):
            yield self.picture(hand=one.lie.at + (self.dealer - one.lie.at) * share)
        yield self.picture()

    def picture(self, moving: Thing | None = None, speed: complex = 0, hand: complex | None = None) -> Picture:
        if self._still is None:
            self._draw_dice(self._at_rest(), self.dice)
        if not self._rolling:
            return super().picture(moving, speed, hand)
        still, self._still = self._at_rest(), self._at_rest().copy()
        self._draw_dice(self._still, self._rolling)
        for one in self._rolling:
            x, y, reach = round(one.lie.at.real), round(one.lie.at.imag), round(self.die_size * 1.6)
            if (part := self._still[max(0, y - reach) : max(0, y + reach), max(0, x - reach) : max(0, x + reach)]).size:
                part[:] = cv2.blur(part, (int(self.rng.integers(1, int(self.die_size // 2))), 2))
        self._drawn += 1
        picture = super().picture(moving, speed, hand)
        self._still, self._drawn = still, self._drawn + 1
        return picture

    def _over(self, at: complex) -> complex:
        """Where fingertips are when the palm covers a place."""
        return at + (at - self.dealer) / max(1, abs(at - self.dealer)) * self.card_height * 0.5

    def _tumbling(self, one: Lying, at: complex) -> Lying:
        top, lean = int(self.rng.integers(len(one.die.shape.normals))), cmath.rect(0.45, self.rng.uniform(0, 6.28))
        return Lying(one.die, replace(one.lie, at=at, top=top, spin=self.rng.uniform(0, 6.28), tilt=lean))

    def _draw_dice(self, scene: Picture, dice: list[Lying]) -> None:
        lies = [(one.die, replace(one.lie, at=complex(one.lie.at + self.shift))) for one in dice]
        for die, lie in lies:
            cast_shadow(scene, die, lie, self._lamp)
        for die, lie in lies:
            draw_die(scene, die, lie, self._lamp)
