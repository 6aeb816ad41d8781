"""The Year Zero games: the ten cards are drawn once for the fight, and can be traded as a round begins."""

from companion.rules.keys import Option
from companion.rules.state import PARTY, Combatant, Entry, Fight, Value
from companion.rules.system import Readout
from companion.rules.systems.ten_cards import CARDS, TenCards, Trade, ambushers, kept

_TRADED = "traded"  # the mark: they have given up any card that they drew and did not keep


def _keep_the_lowest(entry: Entry) -> None:
    entry.hand = [entry.hand[place] for place in sorted(kept(entry))]


class TradeCards(Trade):
    group = "Before the first turn ends"
    comes_first = True

    def bar(self) -> str:
        if not (self.round.is_before_play or self.fight.is_at_first_call()):
            return "a trade comes before the round's first turn ends"
        return "{name} has yet to be dealt to" if self.id in self.round.debts else ""

    def bar_with(self, other: Combatant) -> str:
        if why := super().bar_with(other):
            return why
        if other.id in self.round.debts:
            return "{other} has yet to be dealt to"
        has_missed = self.entry.missed or self.round.entries[other.id].missed
        return "one of them came too late for their card" if has_missed else ""

    def offers(self) -> dict[str, str]:
        """Others may trade too, but seldom do."""
        party = self.partners() if self.combatant.sheet.side == PARTY else []
        return self.offer_of([one for one in party if one.sheet.side == PARTY])

    def make(self, word: str) -> None:
        for one in self.combatant, self.other:
            _keep_the_lowest(self.round.entries[one.id])
            one.marks[_TRADED] = 1
        self.exchange()
        self.announce(f"trades cards with {self.other.name}")


class YearZero(TenCards):
    name, title = "year-zero", "Year Zero"
    options = {"reroll": Option(False, "Draw again in each round")}
    moves = (TradeCards,)
    conditions = dict.fromkeys(("Broken", "Grappled", "In cover", "Prone", "Stunned"), "0") | {"Overwatch": "start"}

    def rolled_once(self, options: dict[str, Value]) -> bool:
        return not options["reroll"]

    def enter(self, fight: Fight, combatant: Combatant) -> Entry:
        _keep_the_lowest(entry := super().enter(fight, combatant))
        return entry

    def update_debts(self, fight: Fight) -> None:
        """An ambusher draws one more. Once play has begun, that changes nothing for those who have their cards."""
        round, extra = fight.round, self._draw_one_more(fight)
        for id, entry in round.entries.items():
            owed = max(0, CARDS.of(entry.sheet) + (id in extra) - len(entry.hand))
            if owed != round.debts.count(id) and (round.is_before_play or id in round.debts):
                self.owe(round, id, owed)

    def _draw_one_more(self, fight: Fight) -> set[int]:
        return {one.id for one in map(fight.who, ambushers(fight)) if not (one.rolled or _TRADED in one.marks)}

    def readout(self, fight: Fight) -> Readout:
        readout = super().readout(fight)
        for id in self._draw_one_more(fight).intersection(fight.round.debts):
            readout.details[id] = "draws one more, and drops the highest"
        return readout
