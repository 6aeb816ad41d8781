"""A command that only some systems have.

A system lists its own in `moves`. The syntax, the buttons and the players' rights follow from that.
"""

from typing import Any, ClassVar, Generic, TypeVar

from companion.rules.events import Deed
from companion.rules.health import counters
from companion.rules.health.counters import Counter
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Entry, Fight

S = TypeVar("S")


class Move(Generic[S]):
    usage: ClassVar[str]  # its verb and NAME, perhaps with a word or another NAME between them
    help: ClassVar[str]
    noun: ClassVar[str]  # as in "this system has no interrupts"
    phrases: ClassVar[tuple[str, ...]] = ()  # of several words, that may be typed for its word with no quotes
    group: ClassVar[str] = ""  # the heading over its buttons
    menu: ClassVar[str] = ""  # if what it offers is the same for everyone, it may wait behind a button of this name
    for_players: ClassVar[bool] = False  # a player may make it for their own character
    costs: ClassVar[Counter | None] = None  # one of these, of whoever has it. Their player may then make it too
    comes_with_a_check: ClassVar[bool] = False  # a player is offered it only when that is due
    comes_first: ClassVar[bool] = False  # before anyone acts: so at the round's first call, that is made again

    def __init__(self, system: S, fight: Fight, combatant: Combatant, other: Combatant | None = None) -> None:
        """`other` is the second whom its command names."""
        self.system, self.fight, self.round = system, fight, fight.round
        self.combatant, self.id, self.other = combatant, combatant.id, other or combatant

    @classmethod
    def verb(cls) -> str:
        return cls.usage.partition(" ")[0]

    @classmethod
    def is_between_two(cls) -> bool:
        return cls.usage.count("NAME") == 2

    @classmethod
    def is_for_the_player_of(cls, combatant: Combatant) -> bool:
        return cls.for_players or bool(cls.costs and cls.costs.of(combatant) is not None and not combatant.is_a_foe)

    @property
    def can_be_paid(self) -> bool:
        return self.costs is None or self.costs.of(self.combatant) != 0

    @property
    def entry(self) -> Entry:
        return self.round.entries[self.id]

    def bar(self) -> str:
        """Why they cannot just now, with {name} for them; or "" if they can."""
        return ""

    def bar_with(self, other: Combatant) -> str:
        """The same for a move between two, with {other} for the second."""
        if other is self.combatant:
            return "that takes two, and both are {name}"
        return "reveal whoever is hidden first" if other.sheet.hidden != self.combatant.sheet.hidden else ""

    def partners(self) -> list[Combatant]:
        """Those with whom they could make it."""
        return [one for one in self.fight.roster if one.id in self.round.entries and not self.bar_with(one)]

    def check(self) -> None:
        if why := self.bar() or (self.is_between_two() and self.bar_with(self.other)):
            raise self.refusal(why)

    def takes_the_call_back(self) -> bool:
        return self.comes_first and self.fight.is_at_first_call()

    def offers(self) -> dict[str, str]:
        """Its buttons, each with its word, or with the other's name."""
        raise NotImplementedError

    def make(self, word: str) -> None:
        raise NotImplementedError

    def pay(self) -> None:
        if self.costs and self.costs.of(self.combatant) is not None:
            counters.change(self.combatant, [self.costs], self.costs.name, -1, added=True)

    def refusal(self, why: str) -> Refusal:
        return Refusal("against-the-rules", self.id, why=why, other=self.other.name)

    def announce(self, deed: str) -> None:
        self.fight.events.append(Deed(deed, who=self.id))


Moves = tuple[type[Move[Any]], ...]
