"""A command that only some systems have, such as an interrupt or a Benny.

A system lists its own in `moves`. The syntax, the phone and the touch screen take them up from there.
"""

from typing import Any, ClassVar, Generic, TypeVar

from companion.rules.events import Deed
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Entry, Fight

S = TypeVar("S")


class Move(Generic[S]):
    usage: ClassVar[str]  # "seize NAME", or with one word before the name
    help: ClassVar[str]
    noun: ClassVar[str]  # as in "Troika has no interrupts"
    phrases: ClassVar[tuple[str, ...]] = ()  # of several words, that may be typed for its word with no quotes
    group: ClassVar[str] = ""  # the heading over its buttons
    menu: ClassVar[str] = ""  # if what it offers is the same for everyone, it may wait behind a button of this name
    comes_first: ClassVar[bool] = False  # before anyone acts: so at the round's first call, that is made again

    def __init__(self, system: S, fight: Fight, combatant: Combatant) -> None:
        self.system, self.fight, self.round = system, fight, fight.round
        self.combatant, self.id = combatant, combatant.id

    @classmethod
    def verb(cls) -> str:
        return cls.usage.partition(" ")[0]

    @property
    def entry(self) -> Entry:
        return self.round.entries[self.id]

    def bar(self) -> str:
        """Why they cannot just now, with {name} for them; or "" if they can."""
        return ""

    def offers(self) -> dict[str, str]:
        """Its buttons, each with its word."""
        raise NotImplementedError

    def make(self, word: str) -> None:
        raise NotImplementedError

    def owe(self, count: int) -> None:
        """They are now owed so many, at the place in the deal that they had, or else at its end."""
        debts = self.round.debts
        place = debts.index(self.id) if self.id in debts else len(debts)
        debts[place:] = [self.id] * count + [id for id in debts[place:] if id != self.id]

    def refusal(self, why: str) -> Refusal:
        return Refusal("against-the-rules", self.id, why=why)

    def announce(self, deed: str) -> None:
        self.fight.events.append(Deed(deed, who=self.id))


Moves = tuple[type[Move[Any]], ...]
