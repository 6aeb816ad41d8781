"""Conditions, and how they run out."""

from companion.rules.events import ConditionEnded
from companion.rules.names import same
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Fight

_MOST_CONDITIONS = 12


def add(combatant: Combatant, label: str, rounds: int) -> None:
    known = _condition(combatant, label)
    if not known and len(combatant.conditions) >= _MOST_CONDITIONS:
        raise Refusal("too-many-conditions", combatant.id, limit=_MOST_CONDITIONS)
    combatant.conditions[known or label] = rounds


def clear(combatant: Combatant, label: str) -> None:
    if not (known := _condition(combatant, label)):
        raise Refusal("no-such-condition", combatant.id, label=same(label))
    del combatant.conditions[known]


def _condition(combatant: Combatant, label: str) -> str | None:
    return next((known for known in combatant.conditions if same(known) == same(label)), None)


def count_round(fight: Fight, combatant: Combatant) -> None:
    for label, left in list(combatant.conditions.items()):
        if left == 1:
            del combatant.conditions[label]
            fight.events.append(ConditionEnded(label, who=combatant.id))
        elif left:
            combatant.conditions[label] = left - 1
