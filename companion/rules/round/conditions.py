"""Conditions, and how they run out: by rounds, or as someone's turns start or end."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from companion.rules.events import ConditionEnded, Event
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Fight, Length

MOST_CONDITIONS = 12
_IN_A_PROMPT = 0, 0  # stands for a hidden one's turn, which has no place among the round's


def add(fight: Fight, combatant: Combatant, label: str, length: Length) -> None:
    known = borne(combatant, label)
    if not known and len(combatant.conditions) >= MOST_CONDITIONS:
        raise Refusal("too-many-conditions", combatant.id, limit=MOST_CONDITIONS)
    if length.unit != "round":
        length = replace(length, given_in=_turn_in_play(fight, length.by or combatant.id))
    combatant.conditions[known or label] = length
    combatant.just_ended = {was: old for was, old in combatant.just_ended.items() if same(was) != same(label)}


def clear(combatant: Combatant, label: str) -> None:
    if not (known := borne(combatant, label)):
        raise Refusal("no-such-condition", combatant.id, label=same(label))
    del combatant.conditions[known]


def borne(combatant: Combatant, label: str) -> str | None:
    """That condition as they bear it, in whichever letter case."""
    return next((known for known in combatant.conditions if same(known) == same(label)), None)


def end_round(fight: Fight, combatant: Combatant) -> None:
    for label, length in list(combatant.conditions.items()):
        if length.left and length.unit == "round":
            _count_down(fight, combatant, label)


def keep_their_place(fight: Fight, id: int, levels: list[float], is_their_turn: bool) -> None:
    """They are leaving the round, in which they act at those levels. Their first place will count for their turns."""
    round, turn = fight.round, _own_turn(fight, id)
    for bearer, label, length, _ in _counted_by(fight, [id]):
        is_cut_short = is_their_turn and length.unit == "turn" and length.given_in != turn
        has_counted = bool(round.entries[id].used) and not is_cut_short
        if length.by:
            given_in = turn if has_counted else None
            bearer.conditions[label] = replace(length, level=max(levels, default=None), given_in=given_in)


def pass_empty_places(fight: Fight, level: float | None) -> None:
    """The count has come down to that level, or with none to the round's end. Each place counts once in a round."""
    for bearer in (bearer for bearer in fight.roster if bearer.conditions):
        for label, length in list(bearer.conditions.items()):
            has_left = length.by and not any(one.id == length.by and one.standing for one in fight.roster)
            has_come = level is None or (length.level is not None and length.level >= level)
            if has_left and has_come and (length.given_in or (0,))[0] != fight.round.number:
                _count_down(fight, bearer, label)
                if label in bearer.conditions:
                    bearer.conditions[label] = replace(bearer.conditions[label], given_in=(fight.round.number, 0))


def start_turn(fight: Fight, whom: Collection[int]) -> None:
    for bearer, label, length, id in _counted_by(fight, whom):
        if length.unit == "start" and length.given_in not in (_IN_A_PROMPT, _own_turn(fight, id)):
            _count_down(fight, bearer, label)
            bearer.just_ended[label] = length


def as_the_table_sees(fight: Fight, bearer: Combatant) -> dict[str, Length]:
    """One that goes by a hidden one's turns has no length. It is over once its last has come, passed or not."""
    seen = dict(bearer.conditions)
    for label, length in bearer.conditions.items():
        if length.by and length.by in fight.hidden():
            have_come = sum(length.by in prompt.acting for prompt in fight.prompts) - (length.given_in == _IN_A_PROMPT)
            seen[label] = Length()
            if length.unit == "turn" and have_come >= length.left:
                del seen[label]
    return seen


def take_back_start(fight: Fight, whom: Collection[int]) -> list[Event]:
    """Their turn has not started after all. Returns the news that is thus no longer true."""
    untrue: list[Event] = []
    for bearer in fight.roster:
        for label, length in list(bearer.just_ended.items()):
            if (length.by or bearer.id) in whom:
                bearer.conditions[borne(bearer, label) or label] = bearer.just_ended.pop(label)
                untrue.append(ConditionEnded(label, who=bearer.id))
    return untrue


def end_turn(fight: Fight, whom: Collection[int]) -> None:
    """They have finished at the table."""
    for bearer in (bearer for bearer in fight.roster if bearer.just_ended):
        bearer.just_ended = {}
    for bearer, label, length, id in _counted_by(fight, whom):
        if length.unit == "turn" and length.given_in != _own_turn(fight, id):
            _count_down(fight, bearer, label)


def end_prompted_turn(fight: Fight, whom: Collection[int]) -> None:
    for bearer, label, length, _ in _counted_by(fight, whom):
        if length.given_in == _IN_A_PROMPT:
            bearer.conditions[label] = replace(length, given_in=None)
        elif length.unit == "turn":
            _count_down(fight, bearer, label, unseen=fight.round.is_hidden(length.by))


def _counted_by(fight: Fight, whom: Collection[int]) -> Iterator[tuple[Combatant, str, Length, int]]:
    """Yields each condition that goes by the turns of one of them, and which one."""
    for bearer in (bearer for bearer in fight.roster if bearer.conditions):
        for label, length in list(bearer.conditions.items()):
            if (id := length.by or bearer.id) in whom:
                yield bearer, label, length, id


def _count_down(fight: Fight, bearer: Combatant, label: str, unseen: bool = False) -> None:
    length = bearer.conditions[label]
    if length.left > 1:
        bearer.conditions[label] = replace(length, left=length.left - 1, given_in=None)
    else:
        del bearer.conditions[label]
        fight.events.append(ConditionEnded(label, who=bearer.id, is_private=unseen))


def _turn_in_play(fight: Fight, id: int) -> tuple[int, int] | None:
    if fight.prompts and id in fight.prompts[0].acting:
        return _IN_A_PROMPT
    return _own_turn(fight, id) if id in fight.round.acting else None


def _own_turn(fight: Fight, id: int) -> tuple[int, int]:
    """An action that is held and then used is still the same turn."""
    return fight.round.number, sum(id in turn.claims for turn in fight.round.turns)
