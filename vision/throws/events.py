"""What the dice watcher tells the game."""

from dataclasses import dataclass
from typing import Literal

from vision.dice.judge import Die
from vision.pixels import Picture

# They were thrown; they may have been put down, or only jolted; they lay there before, and show what they showed.
How = Literal["thrown", "doubtful", "moved"]


@dataclass(frozen=True, eq=False)
class Landed:
    die: Die
    cocked: bool
    picture: bytes  # JPEG
    face: Picture | None  # as a lesson keeps it; None if an answer is to teach nothing
    knocked: bool = False  # the throw upset a die that lay there, and this may be that one


@dataclass(frozen=True)
class Throw:
    """All the dice that came to rest together, of whatever kind."""

    dice: tuple[Landed, ...]
    how: How
    age: float  # seconds since they began to roll
    picture: bytes  # JPEG
