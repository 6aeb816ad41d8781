"""Conditions, and how they run out: by rounds, or as someone's turns start or end."""

from collections.abc import Collection, Iterator

from msgspec.structs import replace

from companion.rules.events import ConditionEnded, Event
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Condition, Fight, Length

MOST_CONDITIONS = 12
_IN_A_PROMPT = 0, 0  # stands for a hidden one's turn, which has no place among the round's


def add(fight: Fight, combatant: Combatant, condition: Condition) -> None:
    length = condition.length
    if length.unit != "round":
        length = replace(length, given_in=_turn_in_play(fight, length.by or combatant.id))
    combatant.just_ended = tuple(one for one in combatant.just_ended if not _covers(condition, one))
    put(combatant, replace(condition, length=length))
    if len({same(one.label) for one in combatant.conditions}) > MOST_CONDITIONS:
        raise Refusal("too-many-conditions", combatant.id, limit=MOST_CONDITIONS)


def put(combatant: Combatant, condition: Condition) -> None:
    """It takes the place of those of its label that the same members bear, and keeps their spelling."""
    if known := borne(combatant, condition.label):
        condition = replace(condition, label=known.label)
    kept = (condition if _covers(condition, one) else one for one in combatant.conditions)
    combatant.conditions = tuple(dict.fromkeys([*kept, condition]))


def clear(combatant: Combatant, label: str, member: int = 0) -> None:
    """If one member is rid of what the whole group bore, each of the others goes on bearing it."""
    if not borne(combatant, label, member):
        raise Refusal("no-such-condition", combatant.id, label=same(label), whom=combatant.called(member))
    others = [number for number in combatant.numbers if number != member and combatant.member(number).stands]
    left: list[Condition] = []
    for one in combatant.conditions:
        if member and not one.member and same(one.label) == same(label):
            left += [replace(one, member=number) for number in others]
        elif not _covers(Condition(label, member=member), one):
            left.append(one)
    combatant.conditions = tuple(left)


def borne(combatant: Combatant, label: str, member: int = 0) -> Condition | None:
    """That condition, in whichever letter case: as that member bears it, or else as any of them does."""
    own = of_member(combatant, member) if member else combatant.conditions
    return next((one for one in own if same(one.label) == same(label)), None)


def borne_by_all(combatant: Combatant, label: str) -> bool:
    bearers = {one.member for one in combatant.conditions if same(one.label) == same(label)}
    return 0 in bearers or len(bearers) >= max(1, combatant.standing)


def of_member(combatant: Combatant, member: int) -> list[Condition]:
    """Their own, and the whole group's."""
    own_last = sorted((one for one in combatant.conditions if one.member in (0, member)), key=lambda one: one.member)
    return list({one.label: one for one in own_last}.values())


def _covers(condition: Condition, other: Condition) -> bool:
    return same(condition.label) == same(other.label) and condition.member in (0, other.member)


def end_round(fight: Fight, combatant: Combatant) -> None:
    for condition in combatant.conditions:
        if condition.length.left and condition.length.unit == "round":
            _count_down(fight, combatant, condition)


def keep_their_place(fight: Fight, id: int, levels: list[float], is_their_turn: bool) -> None:
    """They are leaving the round, in which they act at those levels. Their first place will count for their turns."""
    round, turn = fight.round, _own_turn(fight, id)
    for bearer, condition, length, _ in _counted_by(fight, [id]):
        is_cut_short = is_their_turn and length.unit == "turn" and length.given_in != turn
        has_counted = bool(round.entries[id].used) and not is_cut_short
        if length.by:
            _change(bearer, condition, level=max(levels, default=None), given_in=turn if has_counted else None)


def pass_empty_places(fight: Fight, level: float | None) -> None:
    """The count has come down to that level, or with none to the round's end. Each place counts once in a round."""
    for bearer in (bearer for bearer in fight.roster if bearer.conditions):
        for condition in bearer.conditions:
            length = condition.length
            has_left = length.by and not any(one.id == length.by and one.standing for one in fight.roster)
            has_come = level is None or (length.level is not None and length.level >= level)
            if has_left and has_come and (length.given_in or (0,))[0] != fight.round.number:
                _count_down(fight, bearer, condition, counted_in=(fight.round.number, 0))


def start_turn(fight: Fight, whom: Collection[int]) -> None:
    for bearer, condition, length, id in _counted_by(fight, whom):
        if length.unit == "start" and length.given_in not in (_IN_A_PROMPT, _own_turn(fight, id)):
            _count_down(fight, bearer, condition)
            bearer.just_ended += (condition,)


def as_the_table_sees(fight: Fight, bearer: Combatant) -> tuple[Condition, ...]:
    """One that goes by a hidden one's turns has no length. It is over once its last has come, passed or not."""
    seen = []
    for condition in bearer.conditions:
        if (length := condition.length).by and length.by in fight.hidden():
            have_come = sum(length.by in prompt.acting for prompt in fight.prompts) - (length.given_in == _IN_A_PROMPT)
            if length.unit != "turn" or have_come < length.left:
                seen.append(replace(condition, length=Length()))
        else:
            seen.append(condition)
    return tuple(seen)


def take_back_start(fight: Fight, whom: Collection[int]) -> list[Event]:
    """Their turn has not started after all. Returns the news that is thus no longer true."""
    untrue: list[Event] = []
    for bearer in fight.roster:
        for condition in bearer.just_ended:
            if (condition.length.by or bearer.id) in whom:
                put(bearer, condition)
                bearer.just_ended = tuple(one for one in bearer.just_ended if one is not condition)
                untrue.append(ConditionEnded(condition.label, condition.member, who=bearer.id))
    return untrue


def end_turn(fight: Fight, whom: Collection[int]) -> None:
    """They have finished at the table."""
    for bearer in (bearer for bearer in fight.roster if bearer.just_ended):
        bearer.just_ended = ()
    for bearer, condition, length, id in _counted_by(fight, whom):
        if length.unit == "turn" and length.given_in != _own_turn(fight, id):
            _count_down(fight, bearer, condition)


def end_prompted_turn(fight: Fight, whom: Collection[int]) -> None:
    for bearer, condition, length, _ in _counted_by(fight, whom):
        if length.given_in == _IN_A_PROMPT:
            _change(bearer, condition, given_in=None)
        elif length.unit == "turn":
            _count_down(fight, bearer, condition, unseen=fight.round.is_hidden(length.by))


def end(fight: Fight, bearer: Combatant, condition: Condition, unseen: bool = False) -> None:
    bearer.conditions = tuple(one for one in bearer.conditions if one is not condition)
    fight.events.append(ConditionEnded(condition.label, condition.member, who=bearer.id, is_private=unseen))


def _counted_by(fight: Fight, whom: Collection[int]) -> Iterator[tuple[Combatant, Condition, Length, int]]:
    """Yields each condition that goes by the turns of one of them, and which one."""
    for bearer in (bearer for bearer in fight.roster if bearer.conditions):
        for condition in bearer.conditions:
            if (id := condition.length.by or bearer.id) in whom:
                yield bearer, condition, condition.length, id


def _change(bearer: Combatant, condition: Condition, **length: object) -> None:
    changed = replace(condition, length=replace(condition.length, **length))
    bearer.conditions = tuple(changed if one is condition else one for one in bearer.conditions)


def _count_down(
    fight: Fight,
    bearer: Combatant,
    condition: Condition,
    unseen: bool = False,
    counted_in: tuple[int, int] | None = None,
) -> None:
    if condition.length.left > 1:
        _change(bearer, condition, left=condition.length.left - 1, given_in=counted_in)
    else:
        end(fight, bearer, condition, unseen)


def _turn_in_play(fight: Fight, id: int) -> tuple[int, int] | None:
    if fight.prompts and id in fight.prompts[0].acting:
        return _IN_A_PROMPT
    return _own_turn(fight, id) if id in fight.round.acting else None


def _own_turn(fight: Fight, id: int) -> tuple[int, int]:
    """An action that is held and then used is still the same turn."""
    return fight.round.number, sum(id in turn.claims for turn in fight.round.turns)
