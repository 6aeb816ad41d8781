"""A correction says what should have been dealt, and is carried out by dealing that: no system has code for one.

`amend` deals the hands concerned again, and turns that have been played stay played. Where no turn has rested on the
slip, `game/replay.py` deals the whole round again instead, from the same amendments.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from companion.rules.cards import JOKER, Face
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.recall import prompted_again, recalled
from companion.rules.state import Fight
from companion.rules.system import PAST

_Dealt = list[tuple[Face, int | None]]  # to one hand, each with its place there, if it has one


class Amendment(NamedTuple):
    """One card or roll as it was entered, and as it should have been."""

    who: int
    face: Face
    right_who: int
    right_face: Face


def holders(fight: Fight, face: Face) -> list[int]:
    return [id for id, entry in fight.round.entries.items() if as_held(fight, id, face) in entry.dealt]


def as_held(fight: Fight, id: int, face: Face) -> Face:
    """A die that counts as one of another kind is shown as that, so it may be named so."""
    hand = entry.hand if (entry := fight.round.entries.get(id)) else []
    return face if face in hand else next((held for held in hand if flow.system_of(fight).counted(held) is face), face)


def mending(fight: Fight, id: int, old: Face, new: Face) -> list[Amendment]:
    if old not in flow.entry_of(fight, id).dealt:
        raise Refusal("not-held", id, face=old)
    flow.system_of(fight).check_it_is_plain(fight, id, old)
    return [Amendment(id, old, id, new)]


def swapping(fight: Fight, id: int, face: Face, other: int, other_face: Face) -> list[Amendment]:
    both = mending(fight, id, face, other_face) + mending(fight, other, other_face, face)
    if id == other:
        raise Refusal("same-hand", id)
    return both


def giving(fight: Fight, face: Face, giver: int, taker: int) -> list[Amendment]:
    """If the right player is owed none, they give in exchange their latest card that no earlier turn has used."""
    round, entry = fight.round, flow.entry_of(fight, taker)
    mending(fight, giver, face, face)
    if giver == taker:
        raise Refusal("nobody-else-holds", face=face)
    if taker in round.debts:
        if round.entries[giver].used:
            raise Refusal("already-acted", giver)
        return [Amendment(giver, face, taker, face)]
    in_play = round.last_turn.claims.get(taker, []) if fight.call_can_be_taken_back() else []
    spent = set(entry.taken).difference(in_play) if flow.system_of(fight).claims_are_cards else set()
    if not (left := [card for place, card in enumerate(entry.hand) if place not in spent]):
        raise Refusal("nothing-to-exchange", taker)
    return swapping(fight, giver, face, taker, left[-1])


def amend(fight: Fight, amendments: list[Amendment]) -> None:
    hands = {id: _dealt_to(fight, id) for one in amendments for id in (one.who, one.right_who)}
    places = [_place_of(fight, one) for one in amendments]
    for one, place in zip(amendments, places, strict=True):
        at = hands[one.who].index((one.face, place))
        if one.right_who == one.who:
            hands[one.who][at] = one.right_face, place
        else:
            hands[one.right_who].append((hands[one.who].pop(at)[0], None))
    _amend_the_deck(fight, amendments)
    with _called_again(fight, [one.who for one in amendments], call_rests_on(fight, amendments)):
        if len(amendments) == 2 and None not in places and flow.system_of(fight).claims_are_cards:
            _keep_played(fight, [(one.who, place or 0) for one, place in zip(amendments, places, strict=True)])
        for id, dealt in hands.items():
            _deal_again(fight, id, dealt)
        flow.system_of(fight).update_debts(fight)


def _dealt_to(fight: Fight, id: int) -> _Dealt:
    entry = fight.round.entries[id]
    return [*[(JOKER, None)] * entry.jokers, *((face, place) for place, face in enumerate(entry.hand))]


def _place_of(fight: Fight, slip: Amendment) -> int | None:
    """Of equal cards in a hand it is one that has yet to be played. A joker that was given up has none."""
    entry = fight.round.entries[slip.who]
    played = entry.taken if flow.system_of(fight).claims_are_cards else []
    return min((n for n, face in enumerate(entry.hand) if face is slip.face), key=played.__contains__, default=None)


def _amend_the_deck(fight: Fight, amendments: list[Amendment]) -> None:
    """A card that only changes hands stays out of it, or comes out if a hidden one had it."""
    round, system, drawn = fight.round, flow.system_of(fight), fight.round.drawn
    who, old, taker, new = amendments[0]
    if len(amendments) == 1 and who == taker:
        was_counted = (drawn.seen.get(old, 0) or drawn.real.count(old)) >= round.held().count(old)  # a guess never was
        if was_counted and not round.is_hidden(who):
            drawn.put_back(old)
        flow.check_kind(system, new)
        if not system.admit(fight, new, who, instead_of=old):
            raise Refusal("does-not-count", face=new, system=system.title)
    elif system.deals == "card":
        for one, other in zip(amendments, reversed(amendments), strict=True):
            if round.is_hidden(one.who) and not round.is_hidden(other.right_who):
                drawn.take(one.face)


def _keep_played(fight: Fight, exchanged: list[tuple[int, int]]) -> None:
    """A card that has been played stays played, whoever holds it. Each is given by its holder and its place."""
    entries = fight.round.entries
    for (giver, here), (taker, there) in (exchanged, exchanged[::-1]):
        if here in entries[giver].taken and there not in entries[taker].taken:
            entries[giver].taken.remove(here)
            entries[taker].taken.append(there)
            return


def _deal_again(fight: Fight, id: int, dealt: _Dealt) -> None:
    """What they were owed only because of the slip goes back to the deck."""
    round, system, entry = fight.round, flow.system_of(fight), fight.round.entries[id]
    old_hand, old_faces, places = entry.hand, entry.dealt, dict[int | None, int]()
    system.take_back_hand(fight, id)
    for face, place in sorted(dealt, key=lambda one: one[0] is not JOKER or not system.claims_are_cards):
        news = len(fight.events)
        if id in round.debts:
            round.debts.remove(id)
            system.receive(fight, id, face)
            places |= {place: len(entry.hand) - 1} if face in entry.hand else {}
        elif not entry.sheet.hidden:
            round.drawn.put_back(face)
        if face in old_faces:
            old_faces.remove(face)
            del fight.events[news:]
    if system.claims_are_cards:
        _renumber(fight, id, old_hand, dealt, places)


def _renumber(fight: Fight, id: int, old_hand: list[Face], dealt: _Dealt, places: dict[int | None, int]) -> None:
    """Their claims go by their cards' `places`, which may have shifted."""
    round, entry = fight.round, fight.round.entries[id]
    for place in (place for place in entry.taken if place not in places):
        raise Refusal("already-moved" if (JOKER, place) in dealt else "already-played", id, face=old_hand[place])
    turns = [*round.turns, *(prompt.turn for prompt in fight.prompts if prompt.round == round.number)]
    for numbers in (entry.taken, *(turn.claims.get(id, []) for turn in turns)):
        numbers[:] = [places.get(number, number) for number in numbers]


def is_first_score(fight: Fight, id: int) -> bool:
    """Whether a total for them would be part of the deal, and no correction."""
    return not flow.entry_of(fight, id).is_dealt_anew and (not fight.round.playing or id in fight.round.debts)


def rescore(fight: Fight, id: int, total: int) -> None:
    system = flow.system_of(fight)
    if is_first_score(fight, id) or not system.takes_scores:
        flow.give_score(fight, total, id)
        return
    with _called_again(fight, [id], call_rests_on(fight, [], id)):
        system.set_score(fight, id, total)


def call_rests_on(fight: Fight, amendments: list[Amendment], scored: int | None = None) -> bool:
    """Whether the table's call is to be made again: it is the round's first, or was made on one of those slips."""
    round, by_card = fight.round, flow.system_of(fight).claims_are_cards
    slips = [(one.who, _place_of(fight, one) if by_card else None) for one in amendments if one.who == one.right_who]
    for id, place in slips + ([(scored, None)] if scored else []):
        in_play = round.last_turn.claims.get(id, []) if id in round.acting else []
        if not round.is_hidden(id) and (len(round.turns) == 1 or place in in_play or (place is None and in_play)):
            return fight.call_can_be_taken_back()
    return False


@contextmanager
def _called_again(fight: Fight, whom: list[int], at_the_table: bool) -> Iterator[None]:
    with ExitStack() as calls:
        if at_the_table:
            calls.enter_context(recalled(fight))
        elif in_secret := [id for id in whom if fight.round.is_hidden(id)]:
            calls.enter_context(prompted_again(fight, in_secret))
        yield
        flow.recount_missed(fight)
    flow.finish_deal(fight)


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
