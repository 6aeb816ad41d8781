"""Troika: tokens come out of a bag until the one that ends the round."""

from itertools import accumulate

from companion.rules import chance
from companion.rules.cards import Face
from companion.rules.events import Deed, Reason
from companion.rules.keys import Key
from companion.rules.state import PARTY, Combatant, Entry, Fight, Round, Turn
from companion.rules.system import Claim, HoldRule, Option, Readout, System

TOKENS = Key(2, "Tokens", most=99, name="tokens")
_MOST_IN_A_ROW = 100  # turns of the hidden, between two of the table's


def _tokens(fight: Fight, id: int) -> int:
    """Each standing member of a group has their own."""
    return TOKENS.of(fight.round.entries[id].sheet) * fight.who(id).standing


def _bag(fight: Fight, hidden: bool = False) -> dict[int, int]:
    """How many tokens each has in the bag."""
    return {id: max(0, _tokens(fight, id) - len(entry.taken)) for id, entry in fight.round.entrants(hidden).items()}


def _owner(bag: dict[int, int], place: int) -> int | None:
    """Whose token lies at that place, or None if it is past all of theirs."""
    return next((id for id, end in zip(bag, accumulate(bag.values()), strict=True) if place < end), None)


class Troika(System):
    name, title = "troika", "Troika"
    options = {"by_side": Option(True, "Any enemy may use a token of their side")}
    keys = (TOKENS,)
    deals = ""
    dice, takes_cards = (), False
    holds = HoldRule("Delay")

    def owed(self, round: Round, entry: Entry) -> int:
        return 0

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        return []  # there is no order until a token is drawn

    def exhausted(self, fight: Fight) -> Reason | None:
        return None

    def start(self, fight: Fight) -> Reason | None:
        return self.advance(fight)

    def advance(self, fight: Fight, face: Face | None = None) -> Reason | None:
        bag = _bag(fight)
        self._draw_for_the_hidden(fight, sum(bag.values()) + 1)
        if (id := _owner(bag, chance.below(fight, sum(bag.values()) + 1))) is None:
            return "end token"
        self.take(fight, self._turn_of(fight, id))
        return None

    def _draw_for_the_hidden(self, fight: Fight, others: int) -> None:
        """Draws as if their tokens lay among so many others, until one of the others comes out."""
        bag = _bag(fight, hidden=True)
        for _ in range(_MOST_IN_A_ROW if bag else 0):
            if (id := _owner(bag, chance.below(fight, sum(bag.values()) + others, in_secret=True))) is None:
                return
            self.prompt(fight, self._turn_of(fight, id))
            bag[id] -= 1

    def _turn_of(self, fight: Fight, id: int) -> Turn:
        """Those who may use the token are in the turn too, but use no claim."""
        round, owner = fight.round, fight.round.entries[id]
        claims = {id: [max(owner.taken, default=-1) + 1]}
        if round.options["by_side"] and owner.sheet.side != PARTY:
            fellows = (other for other, entry in round.entries.items() if entry.sheet.side == owner.sheet.side)
            claims = {
                other: [] for other in fellows if round.entries[other].sheet.hidden == owner.sheet.hidden
            } | claims
        return Turn(claims)

    def hold(self, fight: Fight, combatant: Combatant, turn: Turn, acting: dict[int, int]) -> None:
        """This is the book's Delay."""
        for id, numbers in turn.claims.items():
            if numbers and id in fight.round.entries:
                fight.round.entries[id].taken.remove(numbers.pop())
            acting.pop(id, None)
        fight.events.append(Deed("delays: the token goes back in the bag", who=combatant.id))

    def readout(self, fight: Fight) -> Readout:
        round, bag = fight.round, _bag(fight)
        readout = Readout(prompt="Press Next to draw a token", caption="Token drawn")
        owners = [
            id for turn in round.turns[-1:] for id, numbers in turn.claims.items() if numbers and id in round.entries
        ]
        if owners and len(round.turns[-1].claims) > 1:
            readout.token, readout.caption = round.entries[owners[0]].sheet.side, "Any one of them acts"
        elif owners:
            readout.token = fight.who(owners[0]).name
        elif round.ending and not round.begun:
            readout.token = "End of round"
        left = sum(bag.values())
        readout.note = f"In the bag: {left} {'token' if left == 1 else 'tokens'} and the end of the round"
        readout.details = {id: f"{count} of {_tokens(fight, id)} in the bag" for id, count in bag.items()}
        return readout
