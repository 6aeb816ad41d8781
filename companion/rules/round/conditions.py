"""Conditions, and how they run out: by rounds, or by their bearer's turns."""

from collections.abc import Collection

from companion.rules.events import ConditionEnded
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Fight, Round, Turns

MOST_CONDITIONS = 12
_IN_A_PROMPT = 0, 0  # stands for a hidden one's turn, which has no place among the round's


def add(fight: Fight, combatant: Combatant, label: str, length: int, by_turn: bool) -> None:
    """`length` is in rounds, with 0 for "until cleared", or else in turns."""
    known = borne(combatant, label)
    if not known and len(combatant.conditions) >= MOST_CONDITIONS:
        raise Refusal("too-many-conditions", combatant.id, limit=MOST_CONDITIONS)
    label = known or label
    combatant.by_turn.pop(label, None)
    combatant.conditions[label] = 0 if by_turn else length
    if by_turn:
        combatant.by_turn[label] = Turns(length, _turn_in_play(fight, combatant))


def clear(fight: Fight, combatant: Combatant, label: str) -> None:
    if not (known := borne(combatant, label)):
        raise Refusal("no-such-condition", combatant.id, label=same(label))
    combatant.by_turn.pop(known, None)
    del combatant.conditions[known]


def borne(combatant: Combatant, label: str) -> str | None:
    """That condition as they bear it, in whichever letter case."""
    return next((known for known in combatant.conditions if same(known) == same(label)), None)


def count_round(fight: Fight, combatant: Combatant) -> None:
    for label, left in list(combatant.conditions.items()):
        if left == 1:
            del combatant.conditions[label]
            fight.events.append(ConditionEnded(label, who=combatant.id))
        elif left:
            combatant.conditions[label] = left - 1


def count_turn(fight: Fight) -> None:
    """Those who are acting at the table have finished."""
    for combatant in (c for c in fight.roster if c.by_turn and c.id in fight.round.acting):
        for label, turns in list(combatant.by_turn.items()):
            if turns.given_in != _own_turn(fight.round, combatant):
                _count_down(fight, combatant, label)


def count_prompted_turn(fight: Fight, whom: Collection[int]) -> None:
    for combatant in (c for c in fight.roster if c.id in whom):
        for label, turns in list(combatant.by_turn.items()):
            if turns.given_in == _IN_A_PROMPT:
                combatant.by_turn[label] = Turns(turns.left)
            else:
                _count_down(fight, combatant, label)


def _count_down(fight: Fight, combatant: Combatant, label: str) -> None:
    if left := combatant.by_turn[label].left - 1:
        combatant.by_turn[label] = Turns(left)
    else:
        del combatant.by_turn[label], combatant.conditions[label]
        fight.events.append(ConditionEnded(label, who=combatant.id))


def _turn_in_play(fight: Fight, combatant: Combatant) -> tuple[int, int] | None:
    if fight.prompts and combatant.id in fight.prompts[0].acting:
        return _IN_A_PROMPT
    return _own_turn(fight.round, combatant) if combatant.id in fight.round.acting else None


def _own_turn(round: Round, combatant: Combatant) -> tuple[int, int]:
    """An action that is held and then used is still the same turn."""
    return round.number, sum(combatant.id in turn.claims for turn in round.turns)
