"""What the GM may do to a round in play: hold, reorder a tie, and mend a slip."""

from companion.rules import chance, flow
from companion.rules.cards import is_card
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Entry, Fight


def hold(fight: Fight, combatant: Combatant) -> None:
    acting = fight.round.acting
    if combatant.holding:
        raise Refusal("already-holding", combatant.id)
    if combatant.id not in acting:
        raise Refusal("not-acting", combatant.id)
    combatant.holding = True
    acting[combatant.id] -= 1
    if not acting[combatant.id]:
        del acting[combatant.id]


def use_held(fight: Fight, combatant: Combatant) -> None:
    """They act now, ahead of whoever is acting, who keeps their turn."""
    round, id = fight.round, combatant.id
    if not combatant.holding:
        raise Refusal("not-holding", id)
    if not round.playing:
        raise Refusal("deal-unfinished")
    combatant.holding = False
    round.entries.setdefault(id, Entry(combatant.sheet, combatant.wounds))
    moves = round.acting.pop(id, 0) + 1
    round.acting = {id: moves, **round.acting}


def put_first(fight: Fight, combatant: Combatant) -> None:
    """They go ahead of everyone whom they tie with, for the rest of the round."""
    round, id = fight.round, combatant.id
    _entry(fight, combatant)
    turns = flow.system_of(fight).upcoming(fight) if round.playing else []
    current = round.turns[-1:] if round.acting else []
    levels = {turn.level for turn in current + turns if id in turn.claims}
    tied = {t.level for t in current + turns if t.level in levels and t.claims.keys() & round.entries.keys() - {id}}
    if not tied or not flow.system_of(fight).deals:
        raise Refusal("not-tied", id)
    round.first = [id, *(other for other in round.first if other != id)]
    if current and current[0].level in tied:
        _call_again(fight)


def mend(fight: Fight, combatant: Combatant, old: str, new: str) -> None:
    """One card or roll in a hand was really another."""
    entry, system = _entry(fight, combatant), flow.system_of(fight)
    if old not in entry.hand:
        raise Refusal("not-held", combatant.id, face=old)
    if is_card(old):
        chance.unshow(fight.round, old)
    if not system.admit(fight, new):
        raise Refusal("does-not-count", face=new, system=system.title)
    place = entry.hand.index(old)
    again = _release(fight, {combatant.id}, {(combatant.id, place)})
    system.mend(fight, combatant.id, place, new)
    _resume(fight, again)


def mend_score(fight: Fight, combatant: Combatant, total: int) -> None:
    system = flow.system_of(fight)
    _entry(fight, combatant)
    if not fight.round.playing or combatant.id in fight.round.debts or not system.takes_scores:
        flow.give_score(fight, total, combatant.id)
        return
    again = _release(fight, {combatant.id}, set())
    system.set_score(fight, combatant.id, total)
    _resume(fight, again)


def hand_over(fight: Fight, face: str, to: Combatant) -> None:
    """A card went to the wrong player. If the right one's hand is full, they give their latest in exchange."""
    round, system, taker = fight.round, flow.system_of(fight), _entry(fight, to)
    holders = [id for id, entry in round.entries.items() if face in entry.hand and id != to.id]
    if not holders:
        raise Refusal("nobody-else-holds", face=face)
    giver = round.entries[holders[-1]]
    place = giver.hand.index(face)
    if to.id in round.debts:
        if giver.taken:
            raise Refusal("already-acted", holders[-1])
        del giver.hand[place]
        round.debts.remove(to.id)
        round.debts.insert(0, holders[-1])
        system.receive(fight, to.id, face)
        return
    if not taker.hand:
        raise Refusal("nothing-to-exchange", to.id)
    last = len(taker.hand) - 1
    again = _release(fight, {holders[-1], to.id}, {(holders[-1], place), (to.id, last)})
    other = taker.hand[last]
    system.mend(fight, holders[-1], place, other)
    if taker.hand:
        system.mend(fight, to.id, last, face)
    _resume(fight, again)


def _entry(fight: Fight, combatant: Combatant) -> Entry:
    if combatant.id not in fight.round.entries:
        raise Refusal("not-in-round", combatant.id)
    return fight.round.entries[combatant.id]


def _release(fight: Fight, ids: set[int], cards: set[tuple[int, int]]) -> bool:
    """Take back the current call if the mend bears on it: it is the round's first, or rests on what is mended."""
    round = fight.round
    if not round.turns or not round.acting or any(c.holding and c.id in round.turns[-1].claims for c in fight.roster):
        return False
    used = {(id, number) for id, numbers in round.turns[-1].claims.items() for number in numbers}
    by_card = flow.system_of(fight).claims_are_cards
    if len(round.turns) > 1 and not (used & cards if by_card else ids & round.acting.keys()):
        return False
    _take_back(fight)
    return True


def _resume(fight: Fight, again: bool) -> None:
    round = fight.round
    if again and round.debts and not round.turns:
        round.playing = False
    elif again:
        flow.conclude(fight, flow.system_of(fight).start(fight))
    flow.settle(fight)


def _take_back(fight: Fight) -> None:
    round = fight.round
    for id, numbers in round.turns.pop().claims.items():
        if id in round.acting:
            round.entries[id].taken = [number for number in round.entries[id].taken if number not in numbers]
    round.acting = {}


def _call_again(fight: Fight) -> None:
    _take_back(fight)
    system = flow.system_of(fight)
    for turn in system.upcoming(fight, 1):
        system.take(fight, turn)
