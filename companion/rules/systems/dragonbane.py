"""Dragonbane: the ten cards are drawn afresh in each round, and whoever is called may wait."""

from companion.rules.cards import PIPS, Face
from companion.rules.round import prompts
from companion.rules.state import Combatant, Fight
from companion.rules.system import Check, Readout
from companion.rules.systems.death_saves import DeathSave, DeathSaves
from companion.rules.systems.ten_cards import TenCards, Trade, ambushers, lowest_left, next_card

_WAITED = "waited"  # the mark
_CONDITIONS = "Exhausted Sickly Dazed Angry Scared Disheartened Poisoned Prone"


class Wait(Trade):
    group = "Wait"
    for_players = True

    def bar(self) -> str:
        fight, id = self.fight, self.id
        if self.combatant.sheet.hidden:
            prompt = prompts.of(fight, id)
            is_called = bool(prompt and id in prompt.turn.claims and prompts.came_with_the_call(fight, prompt))
        else:
            is_called = id in self.round.acting and id in self.round.last_turn.claims and fight.call_can_be_taken_back()
        return "" if is_called else "only someone whose turn it is can wait, and it is not {name}'s"

    def bar_with(self, other: Combatant) -> str:
        entry = self.round.entries[other.id]
        if why := super().bar_with(other):
            return why
        if entry.used or _WAITED in other.marks:
            return "{other} has waited already" if _WAITED in other.marks else "{other} has acted already"
        return "{other} has no card to come" if other.id in self.round.debts or next_card(entry) is None else ""

    def takes_the_call_back(self) -> bool:
        return True

    def offers(self) -> dict[str, str]:
        return self.offer_of(self.partners())

    def make(self, word: str) -> None:
        self.exchange()
        self.combatant.marks[_WAITED] = 1
        self.announce(f"waits, and trades cards with {self.other.name}")


class DeathRolls(DeathSaves):
    roll, after_three = "death roll", "recovers a d6 of hit points: heal them"


class DeathRoll(DeathSave):
    group = "Death roll"
    results = DeathSave.results | {"dragon": ("Dragon", 2, 0), "demon": ("Demon", 0, 2)}


class Dragonbane(TenCards):
    name, title = "dragonbane", "Dragonbane"
    moves, health = (Wait, DeathRoll), DeathRolls()
    conditions = dict.fromkeys(_CONDITIONS.split(), "0")

    def update_debts(self, fight: Fight) -> None:
        """Those who choose their cards come first. Where Turncrier chooses at the table, it does so at once."""
        round = fight.round
        choosers = ambushers(fight) if round.is_before_play else []
        round.debts.sort(key=lambda id: id not in choosers)
        for id in [id for id in round.debts if id in choosers and round.entries[id].sheet.auto]:
            if not round.is_hidden(id):
                self.receive(fight, id, self.supply(fight, id))
                round.debts.remove(id)

    def supply(self, fight: Fight, id: int | None) -> Face:
        round = fight.round
        if round.is_before_play and id in ambushers(fight):
            return lowest_left(round, self.deck(round), round.is_hidden(id))
        return super().supply(fight, id)

    def checks(self, fight: Fight) -> list[Check]:
        return DeathRoll.checks(self, fight)

    def readout(self, fight: Fight) -> Readout:
        readout, round = super().readout(fight), fight.round
        readout.badges = {one.id: [_WAITED] for one in fight.roster if _WAITED in one.marks}
        choosers = ambushers(fight) if round.is_before_play else []
        if chosen := sorted(PIPS[card] for id in choosers for card in round.entries[id].hand):
            readout.note = f"Chosen, so leave out of the deal: {', '.join(map(str, chosen))}"
        owed = next((id for id in round.debts if not round.entries[id].sheet.automatic), None)
        if owed and owed in choosers:
            readout.reminders.append(f"With surprise, {fight.who(owed).name} may choose any card")
        return readout
