"""What the dice watcher tells the game."""

from dataclasses import dataclass
from typing import Literal

from vision.dice.judge import Die
from vision.pixels import Picture

# It fell there; a hand left it there; it was taken away, and lies as it did before; it was only pushed.
How = Literal["thrown", "placed", "returned", "nudged"]


@dataclass(frozen=True, eq=False)
class Landed:
    die: Die
    how: How
    cocked: bool
    picture: bytes  # JPEG
    face: Picture  # as a lesson keeps it


@dataclass(frozen=True)
class Throw:
    """All the dice that came to rest together, of whatever kind."""

    dice: tuple[Landed, ...]
    age: float  # seconds since they began to roll
    picture: bytes  # JPEG
