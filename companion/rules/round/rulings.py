"""What the GM may do to a round in play: surprise, held actions, ties, and the system's own moves."""

from contextlib import AbstractContextManager, nullcontext

from companion.rules.events import HoldLost, Surprised
from companion.rules.lineup import roster
from companion.rules.reading.names import same
from companion.rules.refusal import Code, Refusal
from companion.rules.round import conditions, flow, prompts
from companion.rules.round.recall import prompted_again, recalled
from companion.rules.state import Combatant, Fight, Prompt, Turn
from companion.rules.system import is_at_first_call
from companion.rules.systems import registry

SURPRISED = "surprised"


def may_be_surprised(fight: Fight, combatant: Combatant) -> bool:
    round = fight.round
    entry = round.entries.get(combatant.id)
    is_arriving = entry is not None and combatant.id in round.debts and not (entry.is_dealt_anew or entry.used)
    in_time = round.is_before_play or is_arriving
    return in_time and bool(combatant.standing) and not (combatant.surprised or fight.over)


def surprise(fight: Fight, whom: list[Combatant]) -> None:
    for combatant in whom:
        if not may_be_surprised(fight, combatant):
            code: Code = "already-surprised" if combatant.surprised else "too-late-for-surprise"
            raise Refusal(code if combatant.standing else "not-in-round", combatant.id)
    for combatant in whom:
        combatant.surprised, combatant.holding = True, False
        fight.events.append(Surprised(who=combatant.id))
        if flow.system_of(fight).sits_out_surprise:
            roster.set_aside(fight, combatant)
    flow.finish_deal(fight)


def clear_condition(fight: Fight, combatant: Combatant, label: str) -> None:
    """End a condition; or their surprise, which is shown as one."""
    if not (same(label) == SURPRISED and combatant.surprised):
        conditions.clear(fight, combatant, label)
        return
    combatant.surprised = False
    if combatant.standing and combatant.id not in fight.round.entries:
        roster.arrive(fight, combatant)


def may_ambush(fight: Fight, combatant: Combatant) -> bool:
    round = fight.round
    in_time = round.number == 1 and round.is_before_play
    return flow.system_of(fight).ambushers_hold and in_time and combatant.id in round.entries and not combatant.holding


def barred_from_holding(fight: Fight, combatant: Combatant) -> str | None:
    """The condition that keeps them from it, if they bear one."""
    return next((label for label in flow.system_of(fight).holds_end_with if conditions.borne(combatant, label)), None)


def hold(fight: Fight, combatant: Combatant, move_on: bool = False) -> None:
    """With `move_on`, whoever follows is called, unless that would end someone's turn, the round or this very hold."""
    round, id = fight.round, combatant.id
    if combatant.holding:
        raise Refusal("already-holding", id)
    if label := barred_from_holding(fight, combatant):
        raise Refusal("cannot-hold", id, label=label)
    if prompt := prompts.of(fight, id):
        _hold_in_a_prompt(fight, combatant, prompt)
    elif may_ambush(fight, combatant):
        combatant.holding = True
    elif id in round.acting:
        _put_off(fight, combatant, round.turns[-1] if round.turns else Turn({}), round.acting)
        if move_on and not (round.acting or round.debts or flow.last_action(fight) or id in flow.up_next(fight)):
            flow.press(fight)
    else:
        raise Refusal("not-acting", id)


def _put_off(fight: Fight, combatant: Combatant, turn: Turn, acting: dict[int, int]) -> None:
    acting[combatant.id] -= 1
    if not acting[combatant.id]:
        del acting[combatant.id]
    flow.system_of(fight).hold(fight, combatant, turn, acting)


def _hold_in_a_prompt(fight: Fight, combatant: Combatant, prompt: Prompt) -> None:
    """If its round is over, a Hold that lasts takes them out of the new one."""
    is_late = prompt.round != fight.round.number
    _put_off(fight, combatant, Turn({}) if is_late else prompt.turn, prompt.acting)
    prompts.tidy(fight)
    if is_late and flow.system_of(fight).holds_last:
        prompts.drop(fight, combatant.id)
        roster.set_aside(fight, combatant)
        flow.finish_deal(fight)


def pass_prompt(fight: Fight, round: int, claims: dict[int, list[int]]) -> None:
    """They have had their turn on those claims. If a correction has taken its prompt away, it is not to come again."""
    if prompt := next((p for p in fight.prompts if p.round == round and p.acting.keys() & claims.keys()), None):
        prompts.finish(fight, prompt, claims.keys() & prompt.acting.keys())
    elif round == fight.round.number:
        for id in claims.keys() & fight.round.hidden():
            entry = fight.round.entries[id]
            entry.taken += [number for number in claims[id] if number not in entry.taken]


def end_own_turn(fight: Fight) -> None:
    """As a press, but one player does not end the round on another's held action. A hidden one is prompted for it."""
    lapsing = flow.last_action(fight) and not flow.holds_outlast_the_round(fight)
    holders = [combatant for combatant in fight.roster if combatant.holding and lapsing]
    if any(not holder.sheet.hidden for holder in holders):
        conditions.count_turn(fight)
        fight.round.acting = {}
        return
    for holder in holders:
        use_held(fight, holder)
    flow.press(fight)


def add_condition(fight: Fight, combatant: Combatant, label: str, length: int, by_turn: bool) -> None:
    """Give them a condition. If it ends their hold before the deal is over, they have a turn after all."""
    conditions.add(fight, combatant, label, length, by_turn)
    if combatant.holding and same(label) in map(same, flow.system_of(fight).holds_end_with):
        combatant.holding = False
        fight.events.append(HoldLost(label, who=combatant.id))
        entry = fight.round.entries.get(combatant.id)
        if entry and not fight.round.is_before_play:
            entry.taken = entry.taken or [0]
        elif not entry and fight.round.is_before_play:
            roster.arrive(fight, combatant)


def use_held(fight: Fight, combatant: Combatant) -> None:
    """They act now, ahead of whoever is acting, who keeps their turn."""
    round, id = fight.round, combatant.id
    if not combatant.holding:
        raise Refusal("not-holding", id)
    if not (round.playing or set(round.debts) - round.hidden()):  # all are on hold, or sit the round out
        flow.press(fight)
    if not round.playing:
        raise Refusal("deal-unfinished")
    combatant.holding = False
    round.entries.setdefault(id, flow.system_of(fight).enter(fight, combatant))
    flow.system_of(fight).use_held(fight, id)
    if combatant.sheet.hidden:
        prompts.interrupt(fight, id)
    else:
        moves = round.acting.pop(id, 0) + 1
        round.acting = {id: moves, **round.acting}


def ties(fight: Fight) -> dict[int, set[float]]:
    """The levels at which each is tied, now or later in the round. The hidden make no tie for anyone at the table."""
    round, system = fight.round, flow.system_of(fight)
    if not (round.playing and system.deals):
        return {}
    turns = [*(round.turns[-1:] if round.acting else []), *system.upcoming(fight), *system.upcoming(fight, hidden=True)]
    turns += [prompt.turn for prompt in fight.prompts if prompts.came_with_the_call(fight, prompt)]
    by_level: dict[float, set[int]] = {}
    for turn in turns:
        by_level.setdefault(turn.level, set()).update(turn.claims.keys() & round.entries.keys())
    tied: dict[int, set[float]] = {}
    hidden = round.hidden()
    for level, ids in by_level.items():
        if len(ids) > 1:
            for id in ids if len(ids - hidden) > 1 else ids & hidden:
                tied.setdefault(id, set()).add(level)
    return tied


def put_first(fight: Fight, combatant: Combatant) -> None:
    """They go ahead of everyone whom they tie with, for the rest of the round."""
    round, id = fight.round, combatant.id
    flow.entry_of(fight, id)
    if not (levels := ties(fight).get(id)):
        raise Refusal("not-tied", id)
    is_now = bool(round.acting and round.turns) and round.turns[-1].level in levels
    with _called_again(fight, combatant) if is_now or combatant.sheet.hidden else nullcontext():
        round.first = [id, *(other for other in round.first if other != id)]


def make_move(fight: Fight, combatant: Combatant, verb: str, word: str) -> None:
    system = flow.system_of(fight)
    if not (kind := next((kind for kind in system.moves if kind.verb() == verb), None)):
        raise Refusal("not-in-system", system=system.title, noun=registry.MOVES[verb].noun)
    if combatant.id not in fight.round.entries and (combatant.holding or combatant.surprised):
        raise Refusal("dealt-nothing", combatant.id, state="on Hold" if combatant.holding else SURPRISED)
    flow.entry_of(fight, combatant.id)
    move = kind(system, fight, combatant)
    if why := move.bar():
        raise move.refusal(why)
    with _called_again(fight, combatant) if move.comes_first and is_at_first_call(fight) else nullcontext():
        move.make(word)
    flow.prepare_deal(fight)
    flow.finish_deal(fight)


def _called_again(fight: Fight, combatant: Combatant) -> AbstractContextManager[None]:
    return prompted_again(fight, [combatant.id]) if combatant.sheet.hidden else recalled(fight)
