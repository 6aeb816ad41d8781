"""Mending a slip in the round as it stands."""

from companion.rules import chance, flow
from companion.rules.cards import is_card
from companion.rules.refusal import Refusal
from companion.rules.state import Entry, Fight


def holders(fight: Fight, face: str) -> list[int]:
    return [id for id, entry in fight.round.entries.items() if face in entry.hand]


def mend(fight: Fight, id: int, old: str, new: str) -> None:
    """One card or roll in a hand was really another."""
    entry, system = entry_of(fight, id), flow.system_of(fight)
    if old not in entry.hand:
        raise Refusal("not-held", id, face=old)
    if is_card(old):
        chance.unshow(fight.round, old)
    if not system.admit(fight, new):
        raise Refusal("does-not-count", face=new, system=system.title)
    place = entry.hand.index(old)
    again = _release(fight, {id}, {(id, place)})
    system.mend(fight, id, place, new)
    _resume(fight, again)


def mend_score(fight: Fight, id: int, total: int) -> None:
    system = flow.system_of(fight)
    entry_of(fight, id)
    if not fight.round.playing or id in fight.round.debts or not system.takes_scores:
        flow.give_score(fight, total, id)
        return
    again = _release(fight, {id}, set())
    system.set_score(fight, id, total)
    _resume(fight, again)


def hand_over(fight: Fight, face: str, to: int) -> None:
    """A card went to the wrong player. If the right one's hand is full, they give their latest in exchange."""
    round, system, taker = fight.round, flow.system_of(fight), entry_of(fight, to)
    holders = [id for id, entry in round.entries.items() if face in entry.hand and id != to]
    if not holders:
        raise Refusal("nobody-else-holds", face=face)
    giver = round.entries[holders[-1]]
    place = giver.hand.index(face)
    if to in round.debts:
        if giver.taken:
            raise Refusal("already-acted", holders[-1])
        del giver.hand[place]
        round.debts.remove(to)
        round.debts.insert(0, holders[-1])
        system.receive(fight, to, face)
        return
    if not taker.hand:
        raise Refusal("nothing-to-exchange", to)
    last = len(taker.hand) - 1
    again = _release(fight, {holders[-1], to}, {(holders[-1], place), (to, last)})
    other = taker.hand[last]
    system.mend(fight, holders[-1], place, other)
    if taker.hand:
        system.mend(fight, to, last, face)
    _resume(fight, again)


def entry_of(fight: Fight, id: int) -> Entry:
    if id not in fight.round.entries:
        raise Refusal("not-in-round", id)
    return fight.round.entries[id]


def _release(fight: Fight, ids: set[int], cards: set[tuple[int, int]]) -> bool:
    """Take back the current call if the mend bears on it: it is the round's first, or rests on what is mended."""
    round = fight.round
    if not round.turns or not round.acting or any(c.holding and c.id in round.turns[-1].claims for c in fight.roster):
        return False
    used = {(id, number) for id, numbers in round.turns[-1].claims.items() for number in numbers}
    by_card = flow.system_of(fight).claims_are_cards
    if len(round.turns) > 1 and not (used & cards if by_card else ids & round.acting.keys()):
        return False
    take_back(fight)
    return True


def _resume(fight: Fight, again: bool) -> None:
    round = fight.round
    if again and round.debts and not round.turns:
        round.playing = False
    elif again:
        flow.conclude(fight, flow.system_of(fight).start(fight))
    flow.settle(fight)


def take_back(fight: Fight) -> None:
    round = fight.round
    for id, numbers in round.turns.pop().claims.items():
        if id in round.acting:
            round.entries[id].taken = [number for number in round.entries[id].taken if number not in numbers]
    round.acting = {}
