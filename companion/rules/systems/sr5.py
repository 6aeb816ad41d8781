"""Shadowrun, fifth edition: each pass costs ten of the score, and so can an interrupt."""

import re

from companion.rules.move import Move
from companion.rules.reading.names import same
from companion.rules.reading.values import read_number
from companion.rules.refusal import unknown
from companion.rules.state import Combatant, Entry, Fight, Roll, Sheet
from companion.rules.system import Readout
from companion.rules.systems.later_passes import LaterInPasses
from companion.rules.systems.later_shadowrun import MOST_DICE, WithEdge
from companion.rules.systems.scored import shift
from companion.rules.systems.shadowrun_health import FifthMonitors

_FULL_DEFENSE, _BLITZ = "Full Defense", "Blitz"  # the marks, too
_COSTS = {"Block": 5, "Dodge": 5, "Parry": 5, "Intercept": 5, "Hit the Dirt": 5, _FULL_DEFENSE: 10}
_FOR_A_PASS = _FOR_SURPRISE = 10


class Interrupt(Move["FifthEdition"]):
    usage, noun, group = "interrupt COST NAME", "interrupts", "Interrupts"
    help = "pay that much score; or by name: block, dodge, parry, intercept, hit the dirt, full defense"
    for_players = True
    phrases = ("full defense", "full defence", "hit the dirt")

    def bar(self) -> str:
        return "{name} has no score to pay with yet" if self.id in self.round.debts or not self.round.begun else ""

    def offers(self) -> dict[str, str]:
        left, marks = self.system.left(self.fight, self.combatant), self.combatant.marks
        return {f"{kind} −{cost}": kind for kind, cost in _COSTS.items() if cost <= left and kind not in marks}

    def make(self, word: str) -> None:
        kind, cost = self._read(word)
        left = max(0, self.system.left(self.fight, self.combatant))
        if kind in self.combatant.marks:
            raise self.refusal(f"{{name}} is on {kind} already")
        if cost > left:
            raise self.refusal(f"{kind or 'that interrupt'} costs {cost}, and {{name}} has {left} left")
        shift(self.combatant, -cost)
        if kind == _FULL_DEFENSE:
            self.combatant.marks[kind] = 1
        self.announce(f"pays {cost} for {kind or 'an interrupt'}, and has {left - cost} left")

    def _read(self, word: str) -> tuple[str, int]:
        if any(map(str.isdigit, word)):
            return "", read_number("the cost", word, 1, 99)
        wanted = re.sub("[-_]", " ", same(word)).replace("defence", "defense")
        if not (kind := next((kind for kind in _COSTS if same(kind) == wanted), None)):
            raise unknown("interrupt", word, _COSTS)
        return kind, _COSTS[kind]


class Blitz(WithEdge["FifthEdition"]):
    usage, help, noun = "blitz NAME", "five dice this round; before the roll", "Blitz"

    def bar(self) -> str:
        if self.entry.hand or self.entry.is_dealt_anew or self.system.has_rolled(self.fight, self.combatant):
            return "Blitz comes before the roll, and {name} has rolled"
        return "{name} has a Blitz already" if _BLITZ in self.combatant.marks else ""

    def offers(self) -> dict[str, str]:
        return {"Blitz": ""}

    def make(self, word: str) -> None:
        self.combatant.marks[_BLITZ] = 1
        self.entry.rolls = [self.system.initiative(self.combatant, self.entry.sheet)]
        self.system.owe(self.round, self.id, MOST_DICE)
        self.spend_edge_and(f"blitzes, with {MOST_DICE} dice")


class FifthEdition(LaterInPasses):
    name, title = "sr5", "Shadowrun, fifth edition"
    moves = (Interrupt, Blitz, *LaterInPasses.moves)
    health = FifthMonitors()
    sits_out_surprise = False

    def initiative(self, combatant: Combatant, sheet: Sheet) -> Roll:
        roll = super().initiative(combatant, sheet)
        return Roll(roll.flat, MOST_DICE) if _BLITZ in combatant.marks else roll

    def score(self, combatant: Combatant, entry: Entry) -> int:
        return super().score(combatant, entry) - _FOR_SURPRISE * combatant.surprised

    def left(self, fight: Fight, combatant: Combatant) -> int:
        """In the pass that is being played."""
        return self.score(combatant, fight.round.entries[combatant.id]) - _FOR_A_PASS * self.passes_gone(fight.round)

    def counts(self, combatant: Combatant, entry: Entry) -> list[int]:
        return list(range(self.score(combatant, entry), 0, -_FOR_A_PASS))

    def readout(self, fight: Fight) -> Readout:
        readout, round = super().readout(fight), fight.round
        for combatant in fight.roster:
            id = combatant.id
            readout.badges[id] += [mark for mark in (_BLITZ, _FULL_DEFENSE) if mark in combatant.marks]
            if id in round.entries and id not in round.debts and self.passes_gone(round):
                readout.details[id] += f", {max(0, self.left(fight, combatant))} left"
        return readout
