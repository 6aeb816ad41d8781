"""D&D's death saves and concentration."""

from msgspec.structs import replace

from companion.rules.events import ConditionEnded, Deed
from companion.rules.health.rule import HP, hit_points
from companion.rules.move import Move
from companion.rules.reading.values import read_number
from companion.rules.round import conditions
from companion.rules.state import Combatant, Fight, Member
from companion.rules.system import Check, System
from companion.rules.systems.death_saves import DeathSave, DeathSaves

CONCENTRATING = "Concentrating"
_INCAPACITATING = ("Incapacitated", "Paralyzed", "Petrified", "Stunned", "Unconscious")
EXHAUSTION, DEADLY_EXHAUSTION = "Exhaustion", 6
# A member's marks that begin so are saves that are due. Each lasts until the end of the table's next turn.
_NEW, _OLD = "new save", "old save"


def _saves(member: Member) -> list[int]:
    return [against for mark, against in member.marks.items() if mark.startswith((_NEW, _OLD))]


def _drop_saves(combatant: Combatant, ageing: bool = False) -> None:
    """With `ageing`, the new ones stay, as old ones."""
    for number, member in combatant.members.items():
        if _saves(member):
            kept = {
                mark: n for mark, n in member.marks.items() if not mark.startswith(_OLD if ageing else (_NEW, _OLD))
            }
            combatant.change(number, marks={mark.replace(_NEW, _OLD): n for mark, n in kept.items()})


class HitPoints(DeathSaves):
    lasting = (EXHAUSTION,)

    def is_dead(self, combatant: Combatant, member: Member) -> bool:
        tired = conditions.borne(combatant, EXHAUSTION) if combatant.sheet.count == 1 else None
        return super().is_dead(combatant, member) or bool(tired and tired.value >= DEADLY_EXHAUSTION)

    def after_rising(self, combatant: Combatant) -> None:
        if (tired := conditions.borne(combatant, EXHAUSTION)) and tired.value >= DEADLY_EXHAUSTION:
            conditions.put(combatant, replace(tired, value=DEADLY_EXHAUSTION - 1))

    def after_any_change(self, fight: Fight, combatant: Combatant) -> None:
        super().after_any_change(fight, combatant)
        for number in combatant.numbers if conditions.borne(combatant, CONCENTRATING) else ():
            spell = conditions.borne(combatant, CONCENTRATING, number)
            if spell and any(conditions.borne(combatant, label, number) for label in _INCAPACITATING):
                conditions.clear(combatant, CONCENTRATING, number)
                fight.events.append(ConditionEnded(spell.label, number, who=combatant.id))

    def after_damage(self, fight: Fight, combatant: Combatant, number: int, amount: int, beyond: int) -> None:
        super().after_damage(fight, combatant, number, amount, beyond)
        member, events = combatant.member(number), fight.events
        if beyond >= HP.of(combatant.sheet) and not combatant.is_a_foe:
            events.append(Deed("took enough to be killed outright", number, who=combatant.id))
        if not (spell := conditions.borne(combatant, CONCENTRATING, number)):
            return
        if hit_points(combatant.sheet, member):
            against = max(10, amount // 2)
            against = min(30, against) if fight.round.options["edition"] == 2024 else against
            combatant.change(number, marks=member.marks | {f"{_NEW} {len(member.marks)}": against})
        elif spell.member or combatant.sheet.count == 1:
            conditions.end(fight, combatant, spell)


def concentration_checks(fight: Fight) -> list[Check]:
    checks = []
    for one in (one for one in fight.roster if one.conditions):
        for number, member in one.members.items():
            if (saves := _saves(member)) and member.stands and conditions.borne(one, CONCENTRATING, number):
                against = ", then ".join(map(str, saves))
                text = f"{one.called(number)} is concentrating: a Constitution save against {against}"
                outcomes = {"It holds": Concentrate.verb(), "It fails": f"clear member={number} {CONCENTRATING}"}
                checks.append(Check(one.id, text, outcomes, is_private=one.is_a_foe))
    return checks


def age_concentration_checks(fight: Fight) -> None:
    for one in (one for one in fight.roster if one.members):
        _drop_saves(one, ageing=True)


class Concentrate(Move[System]):
    usage, help, noun = "concentrate NAME", "they have made the saves to concentrate that were due", "concentration"
    for_players = comes_with_a_check = True

    def offers(self) -> dict[str, str]:
        return {}

    def make(self, word: str) -> None:
        if not conditions.borne(self.combatant, CONCENTRATING):
            raise self.refusal("{name} is not concentrating")
        _drop_saves(self.combatant)
        self.announce("keeps concentrating")


class D20DeathSave(DeathSave):
    results = DeathSave.results | {"1": ("A 1", 0, 2), "20": ("A 20", 0, 0)}

    def make(self, word: str) -> None:
        roll = read_number("the die", word, 1, 20) if any(map(str.isdigit, word)) else None
        if roll == 20:
            self.come_round()
        else:
            super().make(word if roll is None else "1" if roll == 1 else "success" if roll >= 10 else "failure")
