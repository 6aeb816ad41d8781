"""What the GM may do to a round in play: surprise, held actions, ties, and the system's own moves."""

from contextlib import AbstractContextManager, nullcontext

from msgspec.structs import replace

from companion.rules.events import HoldLost, Surprised
from companion.rules.health import members
from companion.rules.lineup import presence
from companion.rules.reading.names import same
from companion.rules.refusal import Code, Refusal
from companion.rules.round import conditions, flow, prompts
from companion.rules.round.recall import prompted_again, recalled
from companion.rules.state import Combatant, Condition, Fight, Prompt, Turn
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
            presence.set_aside(fight, combatant)
    flow.system_of(fight).update_debts(fight)


def clear_condition(fight: Fight, combatant: Combatant, label: str, member: int) -> None:
    """End a condition; or their surprise, which is shown as one."""
    if not (same(label) == SURPRISED and combatant.surprised):
        conditions.clear(combatant, label, _one_of(combatant, member))
        return
    combatant.surprised = False
    if combatant.standing and combatant.id not in fight.round.entries:
        presence.arrive(fight, combatant)
    flow.system_of(fight).update_debts(fight)


def _one_of(combatant: Combatant, member: int) -> int:
    """What the only member bears, the whole combatant does."""
    return member if members.check(combatant, member) and combatant.sheet.count > 1 else 0


def may_ambush(fight: Fight, combatant: Combatant) -> bool:
    round = fight.round
    in_time = round.number == 1 and round.is_before_play
    return (
        flow.system_of(fight).holds.for_an_ambush
        and in_time
        and combatant.id in round.entries
        and not combatant.holding
    )


def barred_from_holding(fight: Fight, combatant: Combatant) -> str | None:
    """The condition that keeps them from it, if they bear one."""
    labels = flow.system_of(fight).holds.ends_with
    return next((label for label in labels if conditions.borne_by_all(combatant, label)), None)


def is_using_a_spent_hold(fight: Fight, id: int) -> bool:
    """Where holding ends the turn, the action cannot be held again as it is used."""
    prompt = prompts.of(fight, id)
    turn = prompt.turn if prompt else fight.round.last_turn
    return bool(prompt or id in fight.round.acting) and not flow.system_of(fight).holds.in_their_turn([id], turn)


def hold(fight: Fight, combatant: Combatant, move_on: bool = False) -> None:
    """With `move_on`, whoever follows is called, unless that would end someone's turn or this very hold."""
    round, id, rule = fight.round, combatant.id, flow.system_of(fight).holds
    if combatant.holding:
        raise Refusal("already-holding", id)
    if label := barred_from_holding(fight, combatant):
        raise Refusal("cannot-hold", id, label=label)
    if is_using_a_spent_hold(fight, id):
        raise Refusal("against-the-rules", id, why="{name}'s turn is over, so there is no action to hold")
    if prompt := prompts.of(fight, id):
        _hold_in_a_prompt(fight, combatant, prompt)
    elif may_ambush(fight, combatant):
        combatant.holding = True
    elif id in round.acting:
        if rule.ends_the_turn:
            conditions.end_turn(fight, [id])
            round.last_turn.ended += (id,)
        _put_off(fight, combatant, round.last_turn, round.acting)
        if move_on and not (round.acting or round.debts or _press_would_end_the_hold(fight, id)):
            flow.press(fight)
    else:
        raise Refusal("not-acting", id)


def _press_would_end_the_hold(fight: Fight, id: int) -> bool:
    """It is also not made where it would open a deal."""
    if not flow.last_action(fight):
        return id in flow.up_next(fight)
    coming = flow.coming(fight)
    return not (coming.round.playing and coming.who(id).holding)


def _put_off(fight: Fight, combatant: Combatant, turn: Turn, acting: dict[int, int]) -> None:
    acting[combatant.id] -= 1
    if not acting[combatant.id]:
        del acting[combatant.id]
    flow.system_of(fight).hold(fight, combatant, turn, acting)


def _hold_in_a_prompt(fight: Fight, combatant: Combatant, prompt: Prompt) -> None:
    """If its round is over, a Hold that lasts takes them out of the new one."""
    is_late, rule = prompt.round != fight.round.number, flow.system_of(fight).holds
    if rule.ends_the_turn:
        conditions.end_prompted_turn(fight, [combatant.id])
    _put_off(fight, combatant, Turn({}) if is_late else prompt.turn, prompt.acting)
    prompts.tidy(fight)
    if is_late and not rule.is_dealt_in:
        prompts.drop(fight, combatant.id)
        presence.set_aside(fight, combatant)


def pass_prompt(fight: Fight, round: int, claims: dict[int, list[int]]) -> None:
    """They have had their turn on those claims. If a correction has taken its prompt away, it is not to come again."""
    if prompt := next((p for p in fight.prompts if p.round == round and p.acting.keys() & claims.keys()), None):
        whom = claims.keys() & prompt.acting.keys()
        finished = flow.system_of(fight).holds.in_their_turn(whom, prompt.turn)
        conditions.end_prompted_turn(fight, finished)
        flow.system_of(fight).after_turn(fight, finished)
        prompt.acting = {id: moves for id, moves in prompt.acting.items() if id not in whom}
        prompts.tidy(fight)
    elif round == fight.round.number:
        for id in claims.keys() & fight.round.hidden():
            entry = fight.round.entries[id]
            entry.taken += [number for number in claims[id] if number not in entry.taken]


def end_own_turn(fight: Fight) -> None:
    """As a press, but one player does not end the round on another's held action. A hidden one is prompted for it."""
    lapsing = flow.last_action(fight) and not flow.holds_outlast_the_round(fight)
    holders = [combatant for combatant in fight.roster if combatant.holding and lapsing]
    if any(not holder.sheet.hidden for holder in holders):
        flow.system_of(fight).end_turn(fight)
        fight.round.acting = {}
        return
    for holder in holders:
        use_held(fight, holder)
    flow.press(fight)


def add_condition(fight: Fight, combatant: Combatant, condition: Condition) -> None:
    """Give them a condition. If it ends their hold before the deal is over, they have a turn after all."""
    label, member = condition.label, _one_of(combatant, condition.member)
    if member and not combatant.member(member).stands:
        raise Refusal("member-out", combatant.id, number=member)
    conditions.add(fight, combatant, replace(condition, member=member))
    ends_a_hold = same(label) in map(same, flow.system_of(fight).holds.ends_with)
    if combatant.holding and ends_a_hold and conditions.borne_by_all(combatant, label):
        combatant.holding = False
        fight.events.append(HoldLost(label, who=combatant.id))
        entry = fight.round.entries.get(combatant.id)
        if entry and not fight.round.is_before_play:
            entry.taken = entry.taken or [0]
        elif not entry and fight.round.is_before_play:
            presence.arrive(fight, combatant)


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
        waits = flow.system_of(fight).holds.waits_for_others
        ahead = {other: n for other, n in round.acting.items() if waits and other not in round.last_turn.claims}
        round.acting = {**ahead, id: moves, **round.acting}


def ties(fight: Fight) -> dict[int, set[float]]:
    """The levels at which each is tied, now or later in the round. The hidden make no tie for anyone at the table."""
    round, system = fight.round, flow.system_of(fight)
    if not (round.playing and (system.deals or system.takes_scores)):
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
    with _called_again(fight, [combatant]) if is_now or combatant.sheet.hidden else nullcontext():
        round.first = [id, *(other for other in round.first if other != id)]


def make_move(fight: Fight, whom: list[Combatant], verb: str, word: str) -> None:
    """Where the move is between two, it is made by whichever of them can."""
    system = flow.system_of(fight)
    if not (kind := system.move_called(verb)):
        raise Refusal("not-in-system", system=system.title, noun=registry.MOVES[verb].noun)
    for one in whom:
        if one.id not in fight.round.entries and (one.holding or one.surprised):
            raise Refusal("dealt-nothing", one.id, state="on Hold" if one.holding else SURPRISED)
        flow.entry_of(fight, one.id)
    moves = [kind(system, fight, *order) for order in (whom, whom[::-1])]
    move = next((move for move in moves if not move.bar()), moves[0])
    move.check()
    with _called_again(fight, whom) if move.takes_the_call_back() else nullcontext():
        move.make(word)
        flow.recount_missed(fight)


def _called_again(fight: Fight, whom: list[Combatant]) -> AbstractContextManager[None]:
    return prompted_again(fight, [one.id for one in whom]) if whom[0].sheet.hidden else recalled(fight)
