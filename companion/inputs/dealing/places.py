"""The place in a round that is kept for a card while the camera asks about it."""

from dataclasses import dataclass

from companion.rules.cards import DECK, Face
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight


def is_spent(card: Face, fight: Fight) -> bool:
    """Whether every card of that name has been dealt this round."""
    fight = coming(fight)
    return card in fight.round.drawn.real and flow.system_of(fight).is_spent(fight.round, card)


@dataclass
class Place:
    then: Fight  # as the card found it
    who: int | None  # None for the action card
    stand_in: Face | None = None  # that fills it, once play has had to go on

    def is_kept(self, fight: Fight) -> bool:
        """It lapses when something else fills it, or play moves past it."""
        fight = fight if self.stand_in else coming(fight)
        round = fight.round
        if fight.round_id != self.then.round_id:
            return False
        if not self._given(DECK[1]):  # the system takes no card here
            return False
        if self.who is None:
            return len(round.turns) == len(self.then.round.turns) and not round.debts
        if self.stand_in:
            return self.who in round.entries and self.stand_in in round.entries[self.who].hand
        return self.who in round.debts

    def moves_the_rest(self, card: Face | None) -> bool:
        """Whether later cards belong elsewhere if this lay here: no card frees the place, and a joker wants more."""
        if card is None or self.who is None:
            return card is None
        after = self._given(card)
        return after is not None and after.round.debts.count(self.who) >= self.then.round.debts.count(self.who)

    def _given(self, card: Face) -> Fight | None:
        after = self.then.copy()
        try:
            flow.give(after, card, self.who, doubtful=True)
        except Refusal:
            return None
        return after
