"""Dungeons & Dragons, fifth edition, by its rules of 2024 or of 2014."""

from companion.rules.health import counters
from companion.rules.health.counters import Counter
from companion.rules.keys import Key, Option
from companion.rules.move import Move
from companion.rules.reading.values import read_number
from companion.rules.round.conditions import borne_by_all
from companion.rules.state import PARTY, Combatant, Entry, Fight, Turn
from companion.rules.system import Check, Claim, HoldRule
from companion.rules.systems.d20 import D20, is_fixed
from companion.rules.systems.dnd5e_health import (
    DEADLY_EXHAUSTION,
    EXHAUSTION,
    Concentrate,
    D20DeathSave,
    HitPoints,
    age_concentration_checks,
    concentration_checks,
)
from companion.rules.systems.scored import ADJUSTED, MODIFIER, Adjust

LEGENDARY = Key(0, "Legendary actions", most=9, name="legendary")
LEGENDARY_ACTIONS = Counter(LEGENDARY, "legendary action", "legendary actions", lasts=False)
_UNABLE_TO_ACT = "Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious"
_CONDITIONS = (
    "Blinded Charmed Concentrating Deafened Exhaustion Frightened Grappled Incapacitated Invisible Paralyzed Petrified"
    " Poisoned Prone Restrained Stunned Unconscious"
)


def _uses_left(combatant: Combatant) -> int:
    return LEGENDARY_ACTIONS.of(combatant) or 0


class Trade(Move["DungeonsAndDragons"]):
    usage, help, noun = "trade NAME NAME", "the two exchange their initiative, as the game allows", "trades"
    group = "Alert"
    comes_first = True

    def bar(self) -> str:
        if self.round.number > 1 or not (self.round.is_before_play or self.fight.is_at_first_call()):
            return "a trade comes before the fight's first turn ends"
        return self._cannot(self.combatant, "{name}")

    def bar_with(self, other: Combatant) -> str:
        return super().bar_with(other) or self._cannot(other, "{other}")

    def _cannot(self, one: Combatant, name: str) -> str:
        if is_fixed(self.round.entries[one.id]):
            return f"{name} acts at a fixed count"
        return f"{name} has yet to roll" if one.id in self.round.debts else ""

    def offers(self) -> dict[str, str]:
        """Foes may trade too, but seldom do."""
        if self.combatant.sheet.side != PARTY:
            return {}
        party = (one for one in self.partners() if one.sheet.side == PARTY)
        return {f"Trade with {one.name} ({self.system.score_of(self.fight, one.id)})": one.name for one in party}

    def make(self, word: str) -> None:
        both = self.combatant, self.other
        scores = [self.system.score_of(self.fight, one.id) for one in both]
        for one, score in zip(both, reversed(scores), strict=True):
            one.marks.pop(ADJUSTED, None)
            entry = self.round.entries[one.id]
            entry.total, entry.hand = score, []
            entry.taken, entry.missed, entry.arrival = entry.used, [], None  # for an arrival, no place has gone by now
        self.announce(f"trades initiative with {self.other.name}")


class Legendary(Move["DungeonsAndDragons"]):
    usage, help, noun = "legendary COST NAME", "use so many legendary actions", "legendary actions"
    group = "Legendary action"

    def bar(self) -> str:
        return self.system.bar_to_legendary_actions(self.fight, self.combatant)

    def offers(self) -> dict[str, str]:
        """At the table's screen they would tell how many are left."""
        most = 0 if self.fight.is_public else min(3, _uses_left(self.combatant))
        return {f"Use {cost}": str(cost) for cost in range(1, most + 1)}

    def make(self, word: str) -> None:
        cost = read_number("the cost", word, 1, LEGENDARY.most)
        counters.change(self.combatant, [LEGENDARY_ACTIONS], LEGENDARY.name, -cost, added=True)
        self.announce("uses a legendary action")


class DungeonsAndDragons(D20):
    name, title, game = "dnd5e", "D&D, fifth edition", "D&D and Pathfinder"
    options = {"edition": Option(2024, "The rules of", ("2024", "2014"))}
    health, counters = HitPoints(), (LEGENDARY_ACTIONS,)
    moves = (D20DeathSave, Concentrate, Legendary, Trade, Adjust)
    valued = {EXHAUSTION: DEADLY_EXHAUSTION}
    holds = HoldRule("Ready", "readied", lasts=True, ends_the_turn=True)
    conditions = dict.fromkeys(_CONDITIONS.split(), "0") | {"Dodging": "start"}

    def has_disadvantage(self, fight: Fight, combatant: Combatant) -> bool:
        return combatant.surprised and fight.round.options["edition"] == 2024

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        misses_the_turn = fight.round.options["edition"] == 2014 and fight.who(id).surprised
        if misses_the_turn or (score := self.score_of(fight, id)) is None:
            return []
        return [
            Claim(
                score,
                (int(not is_fixed(entry)), MODIFIER.of(entry.sheet), int(entry.sheet.side == PARTY), *entry.tiebreak),
            )
        ]

    def begin_turn(self, fight: Fight, turn: Turn) -> None:
        super().begin_turn(fight, turn)
        for id in turn.claims:
            counters.refill(fight.who(id), [LEGENDARY_ACTIONS])

    def end_turn(self, fight: Fight) -> None:
        super().end_turn(fight)
        age_concentration_checks(fight)

    def bar_to_legendary_actions(self, fight: Fight, combatant: Combatant) -> str:
        round = fight.round
        if not round.playing:
            return "finish the deal first"
        for label in (label for label in _UNABLE_TO_ACT if borne_by_all(combatant, label)):
            return f"{{name}} is {label.lower()}, and can take no action"
        misses_the_turn = round.options["edition"] == 2014 and combatant.surprised
        if misses_the_turn and (self.score_of(fight, combatant.id) or 0) < round.last_turn.level:
            return "{name} is surprised, and can take no action until their place has gone by"
        return ""

    def checks(self, fight: Fight) -> list[Check]:
        checks, round = D20DeathSave.checks(self, fight) + concentration_checks(fight), fight.round
        for one in (one for one in fight.roster if round.acting and _uses_left(one)):
            if one.id in round.entries.keys() - round.acting and not self.bar_to_legendary_actions(fight, one):
                left = _uses_left(one)
                outcomes = {f"Use {cost}": f"legendary {cost}" for cost in range(1, min(3, left) + 1)}
                checks.append(Check(one.id, f"{one.name} has {LEGENDARY_ACTIONS.counted(left)} left", outcomes, True))
        return checks
