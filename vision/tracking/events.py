"""What the tracker tells the game."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Lying:
    """A card at rest."""

    id: int  # the same for as long as it is known, wherever it is moved
    at: complex
    reach: float  # from its middle to a corner, in pixels
    guesses: tuple[str, ...]  # likeliest first; none if no index can be read
    sure: bool
    rank_sure: bool
    twin: bool = False  # it may be a card of its name that was there before, moved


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
