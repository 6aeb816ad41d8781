"""The queue of cards and dice that have been seen and have yet to count, as an immutable value."""

from collections import Counter
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from companion.game.commands import Deal, Mend
from companion.rules.cards import Face, die
from companion.rules.events import Dealt
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views.status import Doubt, Holdup, Question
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
    doubt: Doubt = ""  # that the dealer has of a card, beside the tracker's
    order: int = field(default_factory=count(1).__next__)

    @property
    def stand_in(self) -> Face | None:
        return self.place.stand_in if self.place else None

    def correction(self, face: Face) -> Mend | None:
        """Gives the change that puts the true face in place of its stand-in, if it has one."""
        who, stand_in = self.place or Place(None)
        return Mend(stand_in, face, who, sender="camera") if stand_in and who is not None else None

    def stands(self, fight: Fight, kept_for_older: list[int]) -> bool:
        """Nothing outlasts its round. A place lapses when something else fills it, or when play moves past it."""
        now, then = fight if self.stand_in else coming(fight), self.then
        if (now.round_id, now.round.system) != (then.round_id, then.round.system):
            return False
        if self.place is None or self.stand_in:
            return True
        if self.place.who is None:
            return len(now.round.turns) == len(then.round.turns) and not now.round.debts
        return now.round.debts.count(self.place.who) > kept_for_older.count(self.place.who)


class Run(NamedTuple):
    """The cards that were laid in deal order since a place was first kept, while only the camera has acted."""

    cards: tuple[Seen[Lying], ...] = ()
    changes: int = 0  # that it has made since


@dataclass(frozen=True)
class Queue:
    things: tuple[Seen[Any], ...] = ()  # the oldest first
    newest: int = 0  # the highest order that it has held
    counted: dict[int, Deal] = field(default_factory=dict)  # the cards that have counted, by their orders
    run: Run | None = None

    def of(self, kind: type[Thing]) -> list[Seen[Thing]]:
        return [seen for seen in self.things if isinstance(seen.thing, kind)]

    def possible_throws(self) -> list[int]:
        """Gives the orders of dice that a hand put down. They keep no place, and lapse as soon as play moves."""
        return [seen.order for seen in self.of(Landed) if not seen.place]

    def offered_with(self, seen: Seen[Any]) -> list[tuple[Seen[Any], Question]]:
        """Gives it and the other cards that were laid in aiming, if it was. One answer serves for them all."""
        asked = ((one, one.question) for one in self.things if one.question and not one.stand_in)
        offered = [(one, question) for one, question in asked if question.doubt == "aimed"]
        return offered if any(one.order == seen.order for one, _ in offered) else []

    def open_places(self) -> list[tuple[Seen[Any], Place]]:
        return [(seen, seen.place) for seen in self.things if seen.place and not seen.stand_in]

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

    def holding(self, seen: Seen[Any]) -> "Queue":
        things = sorted([*self.without(seen.order).things, seen], key=lambda one: one.order)
        return replace(self, things=tuple(things), newest=max(self.newest, seen.order))

    def without(self, *orders: int) -> "Queue":
        return replace(self, things=tuple(seen for seen in self.things if seen.order not in orders))

    def with_stand_ins(self, supplied: list[Dealt]) -> "Queue":
        """What Turncrier has supplied for a kept place stands in for the thing that is asked about."""
        queue = self
        for seen, place in self.open_places():
            theirs = [event for event in supplied if event.who == place.who]
            alike = [event for event in theirs if seen.question and event.face in die(seen.question.sides)]
            if event := next(iter(alike or theirs), None):
                supplied.remove(event)
                queue = queue.holding(replace(seen, place=Place(place.who, event.face)))
        return queue

    def without_the_lapsed(self, fight: Fight) -> "Queue":
        """A place whose stand-in has left the hand is open again."""
        queue, hands = replace(self, things=()), {id: entry.hand for id, entry in fight.round.entries.items()}
        for seen in self.things:
            if seen.place and seen.place.who and seen.stand_in not in hands.get(seen.place.who, ()):
                seen = replace(seen, place=Place(seen.place.who))
            if seen.stands(fight, queue.kept()):
                queue = queue.holding(seen)
        return queue
