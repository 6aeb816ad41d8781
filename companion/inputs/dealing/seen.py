"""The queue of cards and dice that have been seen and have yet to count, as an immutable value."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from companion.game.commands import Change, Deal
from companion.rules.cards import Face
from companion.rules.state import Fight
from companion.views.status import Holdup, Question
from vision.throws.events import Landed
from vision.tracking.events import Lying

Thing = TypeVar("Thing", Lying, Landed)


class Place(NamedTuple):
    """The place in a round that is kept for a card or a die while it is asked about."""

    who: int | None  # None for the action card or die
    stand_in: Face | None = None  # fills it once play has had to go on


@dataclass(frozen=True)
class Seen(Generic[Thing]):
    thing: Thing
    picture: bytes
    then: Fight  # as the thing found it
    question: Question | None = None
    place: Place | None = None
    surplus_at: int | None = None  # the seat at which it waits, since that is owed nothing
    order: int = field(default_factory=count(1).__next__)


class Redeal(NamedTuple):
    """What has happened since a card's place was first kept, in case the answer shows that later cards must move."""

    revision: int
    cards: tuple[Seen[Lying], ...] = ()
    secrets: tuple[Change, ...] = ()


@dataclass(frozen=True)
class Queue:
    things: tuple[Seen[Any], ...] = ()  # the oldest first
    newest: int = 0  # the highest `order` that it has ever held
    counted: dict[int, Deal] = field(default_factory=dict)  # the cards that have counted, by the tracker's ids
    redeal: Redeal | None = None

    def of(self, kind: type[Thing]) -> list[Seen[Thing]]:
        return [seen for seen in self.things if isinstance(seen.thing, kind)]

    def holding(self, seen: Seen[Any]) -> "Queue":
        things = sorted([*self.without(seen).things, seen], key=lambda one: one.order)
        return replace(self, things=tuple(things), newest=max(self.newest, seen.order))

    def without(self, *gone: Seen[Any]) -> "Queue":
        orders = {seen.order for seen in gone}
        return replace(self, things=tuple(seen for seen in self.things if seen.order not in orders))

    def open_places(self) -> list[tuple[Seen[Any], Place]]:
        """Gives the places that have no stand-in."""
        return [(seen, seen.place) for seen in self.things if seen.place and not seen.place.stand_in]

    def kept(self) -> list[int]:
        return [place.who for _, place in self.open_places() if place.who is not None]

    def owed(self, fight: Fight) -> Counter[int]:
        """Counts the real cards or dice that each is owed, less the places that are kept. Whoever is next is first."""
        debts = [id for id in fight.round.debts if not fight.round.entries[id].sheet.automatic]
        for id in self.kept():
            if id in debts:
                debts.remove(id)
        return Counter(debts)

    def next_owed(self, fight: Fight) -> int | None:
        return next(iter(self.owed(fight)), None)

    def holdup(self, fight: Fight) -> Holdup:
        overfull = tuple(dict.fromkeys(seen.surplus_at for seen in self.things if seen.surplus_at is not None))
        return Holdup(overfull, tuple(self.owed(fight)) if overfull else (), tuple(self.kept()))
