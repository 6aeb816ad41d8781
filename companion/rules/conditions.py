"""Conditions, and how they run out: by rounds, or by their bearer's turns."""

from companion.rules.events import ConditionEnded
from companion.rules.names import same
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Counted, Fight, Round, Turns

_MOST_CONDITIONS = 12


def add(fight: Fight, combatant: Combatant, label: str, length: int, by_turn: bool) -> None:
    """`length` is in rounds, with 0 for "until cleared", or else in turns."""
    known, round = borne(combatant, label), fight.round
    if not known and len(combatant.conditions) >= _MOST_CONDITIONS:
        raise Refusal("too-many-conditions", combatant.id, limit=_MOST_CONDITIONS)
    label = known or label
    _stop_counting(round, combatant, label)
    combatant.conditions[label] = 0 if by_turn else length
    if by_turn:
        combatant.by_turn[label] = Turns(length, _own_turn(round, combatant) if combatant.id in round.acting else None)


def clear(fight: Fight, combatant: Combatant, label: str) -> None:
    if not (known := borne(combatant, label)):
        raise Refusal("no-such-condition", combatant.id, label=same(label))
    _stop_counting(fight.round, combatant, known)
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


def count_turn(fight: Fight, in_secret: bool = False) -> None:
    """Those who are acting have finished. If a hidden one is next, the players must not learn that yet."""
    round = fight.round
    for combatant in (c for c in fight.roster if c.by_turn and c.id in round.acting):
        for label, turns in list(combatant.by_turn.items()):
            if turns.given_in == _own_turn(round, combatant):
                continue
            combatant.by_turn[label] = Turns(turns.left - 1)
            round.counted.append(Counted(combatant.id, label, turns))
            if turns.left == 1:
                del combatant.by_turn[label], combatant.conditions[label]
    if round.counted:
        untold = [one for one in round.counted if in_secret and one.who not in fight.hidden()]
        ended = (one for one in round.counted if one.was.left == 1 and one not in untold)
        fight.events += [ConditionEnded(one.label, who=one.who) for one in ended]
        round.counted = untold


def _own_turn(round: Round, combatant: Combatant) -> tuple[int, int]:
    """An action that is held and then used is still the same turn."""
    return round.number, sum(combatant.id in turn.claims for turn in round.turns)


def _stop_counting(round: Round, combatant: Combatant, label: str) -> None:
    combatant.by_turn.pop(label, None)
    round.counted = [one for one in round.counted if (one.who, same(one.label)) != (combatant.id, same(label))]
