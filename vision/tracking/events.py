"""What the tracker tells the game."""

from dataclasses import dataclass
from typing import Literal

# Why a card may not be newly dealt, whatever it is named: it may be a known card of its name; or one that lay there
# unread, or the bottom of the deck.
Doubt = Literal["", "twin", "old"]


@dataclass(frozen=True)
class Lying:
    """A card at rest."""

    id: int  # the same for as long as it is known, wherever it is moved
    at: complex
    reach: float  # from its middle to a corner, in pixels
    guesses: tuple[str, ...]  # likeliest first; none if no index can be read
    sure: bool
    rank_sure: bool
    doubt: Doubt = ""


@dataclass(frozen=True)
class Arrived:
    card: Lying
    picture: bytes  # JPEG


@dataclass(frozen=True)
class Moved:
    """A known card lies somewhere else, or is now better known."""

    card: Lying
    picture: bytes


@dataclass(frozen=True)
class Left:
    id: int


Event = Arrived | Moved | Left
