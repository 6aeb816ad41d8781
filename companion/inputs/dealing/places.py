"""How the places that are kept for cards and dice follow the fight: when one has a stand-in, and when it lapses."""

from dataclasses import replace
from typing import Any

from companion.inputs.dealing.seen import Place, Queue, Seen
from companion.rules.cards import Face
from companion.rules.events import Dealt
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.state import Fight


def with_stand_ins(queue: Queue, supplied: list[Dealt]) -> Queue:
    """What Turncrier has supplied for a kept place stands in for the thing that is asked about."""
    for seen, place in queue.open_places():
        if event := next((event for event in supplied if event.who == place.who), None):
            supplied.remove(event)
            queue = queue.holding(replace(seen, place=Place(place.who, event.face)))
    return queue


def without_the_lapsed(queue: Queue, fight: Fight) -> Queue:
    standing = replace(queue, things=())
    for seen in queue.things:
        if (place := seen.place) and not _is_held(place, fight):
            seen = replace(seen, place=Place(place.who))
        if _stands(seen, fight, standing.kept()):
            standing = standing.holding(seen)
    return standing


def moves_the_rest(seen: Seen[Any], who: int | None, face: Face | None) -> bool:
    """Says whether later cards belong elsewhere if this lay there: no card frees the place, and a joker wants more."""
    if face is None or who is None:
        return face is None
    after = given(seen.then, face, who)
    return after is not None and after.round.debts.count(who) >= seen.then.round.debts.count(who)


def given(fight: Fight, face: Face, who: int | None) -> Fight | None:
    """Gives the fight as it would be with that face, or None if the rules refuse it."""
    after = fight.copy()
    try:
        flow.give(after, face, who, doubtful=True)
    except Refusal:
        return None
    return after


def _is_held(place: Place, fight: Fight) -> bool:
    return any(id == place.who and place.stand_in in entry.hand for id, entry in fight.round.entries.items())


def _stands(seen: Seen[Any], fight: Fight, kept_for_older: list[int]) -> bool:
    """Nothing outlasts its round. A place lapses when something else fills it, or when play moves past it."""
    place, then = seen.place, seen.then
    if place and place.stand_in:
        return fight.round_id == then.round_id
    now = flow.coming(fight)
    if (now.round_id, now.round.system) != (then.round_id, then.round.system):
        return False
    if place is None:
        return True
    if place.who is None:
        return len(now.round.turns) == len(then.round.turns) and not now.round.debts
    return now.round.debts.count(place.who) > kept_for_older.count(place.who)
