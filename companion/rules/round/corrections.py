"""Mends a slip in the round as it stands. Turns that have been played stay played.

Where no turn has rested on the slip, `game/replay.py` goes further, and plays the round again without it.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from companion.rules.cards import JOKER, Face
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.recall import prompted_again, recalled
from companion.rules.state import Fight
from companion.rules.system import DISCARDED, PAST


class Slot(NamedTuple):
    """Where one card or roll lies."""

    who: int
    place: int


def holders(fight: Fight, face: Face) -> list[int]:
    entries = fight.round.entries.items()
    return [id for id, entry in entries if as_held(fight, id, face) in entry.hand or (face == JOKER and entry.jokers)]


def as_held(fight: Fight, id: int, face: Face) -> Face:
    """A die that counts as one of another kind is shown as that, so it may be named so."""
    hand = entry.hand if (entry := fight.round.entries.get(id)) else []
    return face if face in hand else next((held for held in hand if flow.system_of(fight).counted(held) is face), face)


def mend(fight: Fight, id: int, old: Face, new: Face) -> None:
    """One card or roll in a hand was really another."""
    system, slot = flow.system_of(fight), _find(fight, id, old)
    round, drawn = fight.round, fight.round.drawn
    was_counted = (drawn.seen.get(old, 0) or drawn.real.count(old)) >= round.held().count(old)  # a guess never was
    if was_counted and not round.is_hidden(id):
        drawn.put_back(old)
    flow.check_kind(system, new)
    if not system.admit(fight, new, id, instead_of=old):
        raise Refusal("does-not-count", face=new, system=system.title)
    with _correcting(fight, slot):
        system.mend(fight, *slot, new)


def is_first_score(fight: Fight, id: int) -> bool:
    """Whether a total for them would be part of the deal, and no correction."""
    return not flow.entry_of(fight, id).is_dealt_anew and (not fight.round.playing or id in fight.round.debts)


def mend_score(fight: Fight, id: int, total: int) -> None:
    system = flow.system_of(fight)
    if is_first_score(fight, id) or not system.takes_scores:
        flow.give_score(fight, total, id)
        return
    with _correcting(fight, Slot(id, 0)):
        system.set_score(fight, id, total)


def swap(fight: Fight, first: tuple[int, Face], second: tuple[int, Face]) -> None:
    """Each is a holder and their card."""
    _exchange(fight, _find(fight, *first), _find(fight, *second))


def _exchange(fight: Fight, one: Slot, other: Slot) -> None:
    """A card that has been played stays played, whoever holds it."""
    system, entries = flow.system_of(fight), fight.round.entries
    faces = face_at(fight, one), face_at(fight, other)
    if one.who == other.who:
        raise Refusal("same-hand", one.who)
    with _correcting(fight, one, other):
        system.mend(fight, *one, faces[1])
        system.mend(fight, *other, faces[0])
        for giver, taker, face in ((one.who, other.who, faces[0]), (other.who, one.who, faces[1])):
            if system.deals == "card" and entries[giver].sheet.hidden and not entries[taker].sheet.hidden:
                fight.round.drawn.take(face)
        if system.claims_are_cards and DISCARDED not in (one.place, other.place):
            played, unplayed = sorted((one, other), key=lambda slot: slot.place not in entries[slot.who].taken)
            if played.place in entries[played.who].taken and unplayed.place not in entries[unplayed.who].taken:
                entries[played.who].taken.remove(played.place)
                entries[unplayed.who].taken.append(unplayed.place)


def hand_over(fight: Fight, face: Face, giver: int, taker: int) -> None:
    """A card went to the wrong player. If the right one is owed none, they give one in exchange."""
    round, system = fight.round, flow.system_of(fight)
    flow.entry_of(fight, taker)
    slot = _find(fight, giver, face)
    if giver == taker:
        raise Refusal("nobody-else-holds", face=face)
    if taker not in round.debts:
        _exchange(fight, slot, given_in_exchange(fight, taker))
        return
    if round.entries[giver].used:
        raise Refusal("already-acted", giver)
    round.debts.remove(taker)
    system.receive(fight, taker, face)
    system.withdraw(fight, *slot)
    flow.recount_missed(fight)
    flow.finish_deal(fight)


def given_in_exchange(fight: Fight, id: int) -> Slot:
    """Their latest card, other than one that an earlier turn has used."""
    round, entry = fight.round, fight.round.entries[id]
    in_play = round.turns[-1].claims.get(id, []) if fight.call_can_be_taken_back() else []
    spent = set(entry.taken).difference(in_play) if flow.system_of(fight).claims_are_cards else set()
    left = [place for place in range(len(entry.hand)) if place not in spent]
    if not left:
        raise Refusal("nothing-to-exchange", id)
    return Slot(id, left[-1])


def check_no_turn_is_lost(before: Fight, mended: Fight, whom: tuple[int, ...]) -> None:
    """Refuses a correction that gives someone a turn whose moment has gone by, as they could never have it."""
    if before.round_id != mended.round_id:
        return
    for id in whom:
        if _gone_by(mended, id) - _gone_by(before, id):
            raise Refusal("pass-is-over", id)


def _gone_by(fight: Fight, id: int) -> set[int]:
    if not (entry := fight.round.entries.get(id)) or id in fight.round.debts:
        return set()
    claims = flow.system_of(fight).claims(fight, id, entry)
    return {number for number, claim in enumerate(claims) if claim == PAST and number not in entry.taken}


def face_at(fight: Fight, slot: Slot) -> Face:
    return JOKER if slot.place == DISCARDED else fight.round.entries[slot.who].hand[slot.place]


def _find(fight: Fight, id: int, face: Face) -> Slot:
    """Of equal cards in a hand, one that has yet to be played."""
    entry = flow.entry_of(fight, id)
    places = [place for place, held in enumerate(entry.hand) if held == face]
    if places and flow.system_of(fight).claims_are_cards:
        return Slot(id, min(places, key=lambda place: place in entry.taken))
    if places or (face == JOKER and entry.jokers):
        return Slot(id, places[0] if places else DISCARDED)
    raise Refusal("not-held", id, face=face)


@contextmanager
def _correcting(fight: Fight, *slots: Slot) -> Iterator[None]:
    """The call is made again if it is the round's first, or rests on one of the slots."""
    round, hidden = fight.round, fight.round.hidden()
    in_the_open = [slot for slot in slots if slot.who not in hidden]
    rests_on_one = any(len(round.turns) == 1 or _in_play(fight, slot) for slot in in_the_open)
    with ExitStack() as calls:
        if rests_on_one and fight.call_can_be_taken_back():
            calls.enter_context(recalled(fight))
        elif in_secret := [slot.who for slot in slots if slot.who in hidden]:
            calls.enter_context(prompted_again(fight, in_secret))
        yield
        flow.recount_missed(fight)
    flow.finish_deal(fight)


def _in_play(fight: Fight, slot: Slot) -> bool:
    numbers = fight.round.turns[-1].claims.get(slot.who, []) if slot.who in fight.round.acting else []
    if flow.system_of(fight).claims_are_cards and slot.place != DISCARDED:
        return slot.place in numbers
    return bool(numbers)
