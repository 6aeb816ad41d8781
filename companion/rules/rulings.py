"""What the GM may do to a round in play: surprise, held actions, ties, and the system's own moves."""

from contextlib import nullcontext

from companion.rules import conditions, flow, registry, roster
from companion.rules.events import HoldLost, Surprised
from companion.rules.names import same
from companion.rules.recall import recalled
from companion.rules.refusal import Code, Refusal
from companion.rules.state import Combatant, Fight
from companion.rules.system import is_at_first_call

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
    flow.settle(fight)


def relieve(fight: Fight, combatant: Combatant, label: str) -> None:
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
    acting, id = fight.round.acting, combatant.id
    if combatant.holding:
        raise Refusal("already-holding", id)
    if label := barred_from_holding(fight, combatant):
        raise Refusal("cannot-hold", id, label=label)
    if may_ambush(fight, combatant):
        combatant.holding = True
        return
    if id not in acting:
        raise Refusal("not-acting", id)
    acting[id] -= 1
    if not acting[id]:
        del acting[id]
    flow.system_of(fight).hold(fight, combatant, acting)
    if move_on and not (acting or fight.round.debts or flow.last_action(fight) or id in flow.up_next(fight)):
        flow.press(fight)


def end_own_turn(fight: Fight) -> None:
    """As a press, but one player does not end the round on another's held action."""
    waiting = any(combatant.holding and not combatant.sheet.hidden for combatant in fight.roster)
    if waiting and flow.last_action(fight) and not flow.holds_outlast_the_round(fight):
        conditions.count_turn(fight)
        fight.round.acting = {}
    else:
        flow.press(fight)


def afflict(fight: Fight, combatant: Combatant, label: str, length: int, by_turn: bool) -> None:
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
    if not (round.playing or round.debts):  # all are on hold, or sit the round out
        flow.press(fight)
    if not round.playing:
        raise Refusal("deal-unfinished")
    combatant.holding = False
    round.entries.setdefault(id, flow.system_of(fight).enter(fight, combatant))
    flow.system_of(fight).use_held(fight, id)
    moves = round.acting.pop(id, 0) + 1
    round.acting = {id: moves, **round.acting}


def put_first(fight: Fight, combatant: Combatant) -> None:
    """They go ahead of everyone whom they tie with, for the rest of the round."""
    round, id = fight.round, combatant.id
    flow.entry_of(fight, id)
    turns = flow.system_of(fight).upcoming(fight) if round.playing else []
    current = round.turns[-1:] if round.acting else []
    levels = {turn.level for turn in current + turns if id in turn.claims}
    tied = {t.level for t in current + turns if t.level in levels and t.claims.keys() & round.entries.keys() - {id}}
    if not tied or not flow.system_of(fight).deals:
        raise Refusal("not-tied", id)
    with recalled(fight) if current and current[0].level in tied else nullcontext():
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
    with recalled(fight) if move.comes_first and is_at_first_call(fight) else nullcontext():
        move.make(word)
    flow.reopen(fight)
    flow.settle(fight)
