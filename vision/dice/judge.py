"""Weighs the nets' looks at one place: which die it is, and whether that is sure."""

from dataclasses import dataclass, replace

import numpy as np

from vision.dice.classes import FACES, KINDS, NOTHING, NUMERALS, SIDES
from vision.dice.faces import Look
from vision.dice.locate import Lie
from vision.pixels import Array

SMALLEST = 11  # the size, in pixels, below which no die is read without asking
_A_DIE, _SURE = 0.6, 0.9  # chances
_NOTHING = KINDS.index(NOTHING)


@dataclass(frozen=True)
class Die:
    at: complex
    size: float  # the radius of a circle of its area
    top: complex  # the middle of its top face
    tilt: complex
    kind: str  # of KINDS
    guesses: tuple[int, ...] = ()  # at its face, likeliest first; none if its kind is not read
    sure: bool = False
    chance: float = 0  # of its kind and its first guess
    may_be: tuple[str, ...] = ()  # its kind, and any other that is not ruled out
    doubt: float = 0  # the chance that it is no die, or not the whole of one

    @property
    def name(self) -> str:
        """Such as `d6:4`, or `d20`."""
        return f"{self.kind}:{self.guesses[0]}" if self.guesses else self.kind


def _numbers(faces: Array, kind: str) -> Array:
    """The chance of each number on that kind of die. What is left over is that of a symbol, or of no such face."""
    numerals = faces[: len(NUMERALS)]
    if kind == "d12":
        return numerals
    numbers: Array = numerals[:6] + faces[FACES.index("1 pips") :][:6]
    numbers[5] += numerals[8]  # a cube has no 9, so it is a 6
    return numbers


def _together(chances: list[Array]) -> Array:
    product = np.exp(np.mean(np.log(np.array(chances) + 1e-5), 0))
    shares: Array = (product / product.sum() + np.mean(chances, 0)) / 2
    return shares


def judge(lies: list[Lie], looks: list[Look]) -> Die | None:
    lie = lies[-1]
    kinds = _together([_together([one.kinds for one in lies]), _together([look.kinds for look in looks])])
    if 1 - kinds[_NOTHING] < _A_DIE:
        return None
    kind = KINDS[int(kinds[:_NOTHING].argmax())]
    chance = float(kinds[KINDS.index(kind)])
    may_be = tuple(one for one, share in zip(KINDS[:_NOTHING], kinds, strict=False) if one == kind or share > 0.15)
    die = Die(
        lie.at, lie.size, looks[-1].top, lie.tilt, kind, chance=chance, may_be=may_be, doubt=float(kinds[_NOTHING])
    )
    if kind not in SIDES:
        return die
    numbers = _numbers(_together([look.faces for look in looks]), kind)
    agreed = all(abs(one.top - looks[-1].top) < 0.35 * lie.size for one in lies)
    chance *= float(numbers.max()) * float(np.mean([one.upmost for one in lies])) * (1 if agreed else 0.5)
    guesses = tuple(int(n) + 1 for n in np.argsort(-numbers)[:3] if numbers[n] >= min(0.03, numbers.max()))
    return replace(die, guesses=guesses, sure=chance > _SURE and lie.size > SMALLEST, chance=chance)
