"""Pathfinder's Dying and Wounded, and what comes as a turn ends."""

from collections.abc import Iterator

from msgspec.structs import replace

from companion.rules.events import Deed
from companion.rules.health import dying
from companion.rules.health.rule import Health
from companion.rules.move import Move
from companion.rules.reading.names import quote, same
from companion.rules.refusal import unknown
from companion.rules.round import conditions
from companion.rules.state import Combatant, Condition, Fight, Member
from companion.rules.system import Check, System

DYING, WOUNDED, FRIGHTENED = "Dying", "Wounded", "Frightened"
DEAD_AT = 4
_WAS_DYING = "dying"  # a member's mark, by which it is seen that they no longer are
_RESULTS = {"critical success": -2, "success": -1, "failure": 1, "critical failure": 2}


def _value(combatant: Combatant, label: str) -> int:
    condition = conditions.borne(combatant, label) if combatant.sheet.count == 1 else None
    return (condition.value or 1) if condition else 0


def _set(combatant: Combatant, label: str, value: int) -> None:
    if value > 0:
        conditions.put(combatant, Condition(label, value=value))
    elif conditions.borne(combatant, label):
        conditions.clear(combatant, label)


def _persistent(combatant: Combatant) -> Iterator[Condition]:
    return (one for one in combatant.conditions if same(one.label).startswith("persistent"))


class Dying(Health):
    keeps_turn, lasting = True, (DYING, WOUNDED, "Doomed", "Drained")

    def after_damage(self, fight: Fight, combatant: Combatant, number: int, amount: int, beyond: int) -> None:
        if combatant.member(number).keeps_turn:
            _set(combatant, DYING, 1 + (_value(combatant, DYING) or _value(combatant, WOUNDED)))
            fight.events.append(Deed(f"is Dying {_value(combatant, DYING)}", who=combatant.id))

    def after_dropping(self, fight: Fight, combatant: Combatant) -> None:
        _set(combatant, DYING, 1 + _value(combatant, WOUNDED))
        dying.settle(fight, combatant)

    def after_rising(self, combatant: Combatant) -> None:
        if _value(combatant, DYING):
            self._stop_dying(combatant)

    def after_any_change(self, fight: Fight, combatant: Combatant) -> None:
        is_dying, was_dying = bool(_value(combatant, DYING)), _WAS_DYING in combatant.member().marks
        dying.follow(fight, combatant, is_dying)
        if is_dying and not was_dying:
            combatant.change(1, marks={_WAS_DYING: 1})
        elif was_dying and not is_dying:
            self._stop_dying(combatant)

    def _stop_dying(self, combatant: Combatant) -> None:
        _set(combatant, DYING, 0)
        _set(combatant, WOUNDED, _value(combatant, WOUNDED) + 1)
        combatant.change(1, marks={})

    def is_dead(self, combatant: Combatant, member: Member) -> bool:
        return _value(combatant, DYING) >= max(1, DEAD_AT - _value(combatant, "Doomed"))


class Recovery(Move[System]):
    usage, noun, group = "recovery RESULT NAME", "recovery checks", "Recovery check"
    help = "critical success, success, failure or critical failure"
    phrases = ("critical success", "critical failure")
    for_players = comes_with_a_check = True

    def bar(self) -> str:
        return "" if _value(self.combatant, DYING) else "{name} is not dying"

    def offers(self) -> dict[str, str]:
        return {result.capitalize(): result for result in _RESULTS}

    def make(self, word: str) -> None:
        if same(word) not in _RESULTS:
            raise unknown("result", word, _RESULTS)
        _set(self.combatant, DYING, value := _value(self.combatant, DYING) + _RESULTS[same(word)])
        dying.settle(self.fight, self.combatant)
        self.announce(f"is Dying {value}" if value > 0 else "is no longer dying")


def checks(fight: Fight) -> Iterator[Check]:
    for one in (one for one in fight.roster if one.conditions):
        if (value := _value(one, DYING)) and dying.is_due(one):
            outcomes = {result.capitalize(): f"recovery {result}" for result in _RESULTS}
            yield Check(one.id, f"{one.name} is Dying {value}: make a recovery check against {10 + value}", outcomes)
        for condition in _persistent(one) if one.id in fight.round.acting else ():
            text = f"As this turn ends, {one.called(condition.member)} takes {condition.label.lower()}"
            ending = f"clear member={condition.member} {quote(condition.label)}"
            yield Check(one.id, f"{text}, and a flat check against 15 ends it", {"It ends": ending})


def end_turn(fight: Fight, combatant: Combatant) -> None:
    for condition in _persistent(combatant):
        fight.events.append(Deed(f"must take {condition.label.lower()}", condition.member, who=combatant.id))
    for condition in [one for one in combatant.conditions if same(one.label) == same(FRIGHTENED) and one.value]:
        if condition.value > 1:
            lower = replace(condition, value=condition.value - 1)
            combatant.conditions = tuple(lower if one is condition else one for one in combatant.conditions)
        else:
            conditions.end(fight, combatant, condition)
