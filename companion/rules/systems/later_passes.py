"""The passes of Shadowrun's fourth and fifth editions, and seizing the initiative in them."""

from typing import ClassVar

from companion.rules.move import Moves
from companion.rules.state import Combatant, Entry, Fight
from companion.rules.system import PAST, Claim, Readout
from companion.rules.systems.later_shadowrun import Later, Switch, WithEdge
from companion.rules.systems.scored import Adjust
from companion.rules.systems.shadowrun import InPasses

_SEIZED, _FIRST = "seized", 5_000  # the mark, and a level that lies above all else in a pass


class Seize(WithEdge["LaterInPasses"]):
    usage, help, noun = "seize NAME", "Seize the Initiative: first in every pass of this round", "Seize the Initiative"
    comes_first = True

    def bar(self) -> str:
        return "{name} has seized the initiative already" if _SEIZED in self.combatant.marks else ""

    def offers(self) -> dict[str, str]:
        return {"Seize": ""}

    def make(self, word: str) -> None:
        self.combatant.marks[_SEIZED] = 1
        self.spend_edge_and("seizes the initiative")


class LaterInPasses(Later, InPasses):
    """Whoever has yet to act in the pass that is being played acts in it, however they came by their score."""

    moves: ClassVar[Moves] = (Seize, Adjust, Switch)
    arrivals_miss_the_past = False

    def counts(self, combatant: Combatant, entry: Entry) -> list[int]:
        """The count at which they act, for each pass in which they do."""
        raise NotImplementedError

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        combatant, gone, tiebreak = fight.who(id), self.passes_gone(fight.round), self.tiebreak(entry.sheet)
        ahead = _FIRST * (_SEIZED in combatant.marks)
        return [
            PAST if n < gone else Claim(count + ahead * (count > 0) - self.PASS * n, tiebreak, count)
            for n, count in enumerate(self.counts(combatant, entry))
        ]

    def use_held(self, fight: Fight, id: int) -> None:
        """Nobody acts twice in a pass."""
        taken, now = fight.round.entries[id].taken, self.passes_gone(fight.round)
        if now not in taken:
            taken.append(now)

    def readout(self, fight: Fight) -> Readout:
        readout = super().readout(fight)
        for combatant in fight.roster:
            readout.badges[combatant.id] += ["seized"] if _SEIZED in combatant.marks else []
        return readout
