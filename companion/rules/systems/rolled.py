"""What the systems share in which each has one turn in a round, on a score from dice of any kind."""

from collections import Counter

from companion.rules.cards import Die, Face
from companion.rules.events import OddTotal
from companion.rules.refusal import Refusal
from companion.rules.state import Entry, Fight, Round, Turn
from companion.rules.system import Span
from companion.rules.systems.scored import ADJUSTED, Scored

_UNWRITTEN_BONUS = 20  # the most that is believed of someone whose sheet has only a name


def dice_in(entry: Entry) -> list[Die]:
    return [face for face in entry.hand if isinstance(face, Die)]


class Rolled(Scored):
    bare_die = None
    takes_cards = offers_stand_ins = False

    def throw(self, entry: Entry) -> Span:
        """The dice that they throw, and what those can come to."""
        raise NotImplementedError

    def worth(self, entry: Entry) -> int:
        """What the dice in their hand come to, once all have come."""
        raise NotImplementedError

    def flat(self, entry: Entry) -> int:
        """What is added to that."""
        raise NotImplementedError

    def _lacking(self, entry: Entry) -> list[int]:
        wanted = Counter(self.throw(entry).dice if entry.total is None else ())
        return list((wanted - Counter(die.sides for die in dice_in(entry))).elements()) if wanted else []

    def owed(self, round: Round, entry: Entry) -> int:
        return len(self._lacking(entry))

    def dice_owed(self, round: Round, id: int) -> list[int]:
        return self._lacking(round.entries[id])

    def update_debts(self, fight: Fight) -> None:
        round, counts = fight.round, Counter(fight.round.debts)
        for id, entry in round.entries.items():
            if (owed := self.owed(round, entry)) != counts[id]:
                self.owe(round, id, owed)

    def receive(self, fight: Fight, id: int, face: Face) -> None:
        if isinstance(face, Die) and face.sides not in self.dice_owed(fight.round, id):
            raise Refusal("against-the-rules", id, why=f"{{name}} is not owed a d{face.sides}")
        super().receive(fight, id, face)

    def take_back_hand(self, fight: Fight, id: int) -> None:
        """It may hold a die that is no longer needed."""
        super().take_back_hand(fight, id)
        self.update_debts(fight)

    def span(self, fight: Fight, id: int) -> Span:
        return self.throw(fight.round.entries[id])

    def set_sum(self, fight: Fight, id: int, sum: int) -> None:
        self.set_score(fight, id, self.flat(fight.round.entries[id]) + sum)

    def set_score(self, fight: Fight, id: int, total: int) -> None:
        flat, span = self.flat(entry := fight.round.entries[id]), self.throw(entry)
        leeway = 0 if flat else _UNWRITTEN_BONUS
        if span.dice and not span.least - leeway <= total - flat <= span.most + leeway:
            fight.events.append(OddTotal(total, flat + span.least, flat + span.most, who=id))
        super().set_score(fight, id, total)

    def score_of(self, fight: Fight, id: int) -> int | None:
        if id in fight.round.debts:
            return None
        entry = fight.round.entries[id]
        rolled = self.flat(entry) + self.worth(entry) if entry.total is None else entry.total
        return rolled + fight.who(id).marks.get(ADJUSTED, 0)

    def label(self, turn: Turn, fight: Fight) -> str:
        return f"{turn.level:.0f}"
