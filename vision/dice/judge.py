"""Weighs the nets' looks at one place: which die it is, and whether that is sure."""

from dataclasses import dataclass, replace

import numpy as np

from vision.dice.classes import BARE, FACES, KINDS, NOTHING, PIPS, SIDES
from vision.dice.faces import Look
from vision.dice.locate import Lie
from vision.pixels import Array

SMALLEST = 11  # the size, in pixels, below which no die is read without asking
_A_DIE, _SURE, _PLAIN = 0.6, 0.88, 0.985  # chances; at the last, no more looks are needed
_SMALLEST_ONE = 15  # as any speck passes for one pip
_SURE_OF_A_D20 = 0.92  # which has more numerals that a stray sign can pass for
_SMALL_D20, _SQUARE_ON = 40, 0.25  # a size, and the sine of a tilt
_DECOYS = 0.4  # how common things that look like dice are on a table, beside how common they were in training
_BLUR_SCORE, _BLUR_CHANCE, _BLUR_DOUBT = 0.6, 0.45, 0.07  # what is worse than all three is taken for the cloth
_AT_A_CORNER = {"d12": 0.7, "d20": 0.95}  # the share of such dice whose numerals point at a corner, and not at an edge
_NOTHING = KINDS.index(NOTHING)
_PIPS, _BARE = ([FACES.index(face) for face in faces] for faces in (PIPS, BARE))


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
    numbers: Array = faces[: SIDES[kind]].copy()
    if kind == "d6":
        numbers += faces[_PIPS]
        numbers[5] += faces[8] + faces[_BARE].sum()  # a cube has no 9, so it is a 6
    else:
        numbers[[5, 8]] += faces[_BARE] * _AT_A_CORNER[kind] + faces[_BARE[::-1]] * (1 - _AT_A_CORNER[kind])
    return numbers


def _together(chances: list[Array]) -> Array:
    if len(chances) == 1:
        return chances[0]
    rows = np.array(chances)
    product = (rows + 1e-5).prod(0) ** (1 / len(rows))
    shares: Array = (product / product.sum() + rows.sum(0) / len(rows)) / 2
    return shares


class Case:
    """What has been seen of one place."""

    def __init__(self, score: float, lie: Lie) -> None:
        """The `score` is the detector's."""
        self._score, self._lies, self._looks = score, [lie], list[Look]()
        self.lie, self.top = lie, lie.top
        self.die: Die | None = None

    @property
    def needs_a_lie(self) -> bool:
        return len(self._lies) == 1 and (bool(self._looks) or self.lie.upmost * self.lie.kinds.max() < _PLAIN)

    @property
    def is_plain(self) -> bool:
        return self.die is None or self.die.chance > _PLAIN

    @property
    def is_a_blur(self) -> bool:
        die = self.die
        return bool(die and self._score < _BLUR_SCORE and die.chance < _BLUR_CHANCE and die.doubt > _BLUR_DOUBT)

    def add_lie(self, lie: Lie) -> None:
        self._lies.append(lie)
        self.lie, self.top = lie, (self.top + lie.top) / 2 if abs(self.top - lie.top) < 0.3 * lie.size else lie.top

    def add_look(self, look: Look) -> None:
        self._looks.append(look)
        self.top, self.die = look.top, _judge(self._lies, self._looks)


def _least_chance(kind: str, lie: Lie) -> float:
    """From a slant, a side of a d20 faces the camera just as its top does from above. A small one shows little else."""
    if kind != "d20":
        return _SURE
    return _PLAIN if lie.size < _SMALL_D20 and abs(lie.tilt) < _SQUARE_ON else _SURE_OF_A_D20


def _judge(lies: list[Lie], looks: list[Look]) -> Die | None:
    lie = lies[-1]
    kinds = _together([_together([one.kinds for one in lies]), _together([look.kinds for look in looks])])
    if 1 - kinds[_NOTHING] < _A_DIE:
        return None
    kind = KINDS[int(kinds[:_NOTHING].argmax())]
    doubt = float(kinds[_NOTHING])
    chance = float(kinds[KINDS.index(kind)]) / (1 - doubt * (1 - _DECOYS))
    may_be = tuple(one for one, share in zip(KINDS[:_NOTHING], kinds, strict=False) if one == kind or share > 0.15)
    die = Die(lie.at, lie.size, looks[-1].top, lie.tilt, kind, chance=chance, may_be=may_be, doubt=doubt)
    if kind not in SIDES:
        return die
    faces = _together([look.faces for look in looks])
    numbers = _numbers(faces, kind)
    if kind in _AT_A_CORNER and faces[_BARE].sum() > 0.5:  # only the table knows which way up it is read
        chance = min(chance, _SURE)
    agreed = all(abs(one.top - looks[-1].top) < 0.35 * lie.size for one in lies)
    chance *= float(numbers.max()) * sum(one.upmost for one in lies) / len(lies) * (1 if agreed else 0.5)
    guesses = tuple(int(n) + 1 for n in np.argsort(-numbers)[:3] if numbers[n] >= min(0.03, numbers.max()))
    sure = chance > _least_chance(kind, lie) and lie.size > (_SMALLEST_ONE if guesses[0] == 1 else SMALLEST)
    return replace(die, guesses=guesses, sure=sure, chance=chance)
