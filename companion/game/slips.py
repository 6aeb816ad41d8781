"""A player's own undo. Their last change is left out, and all that has been done since is done again."""

from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from companion.game import commands as c
from companion.game.commands import Change
from companion.rules.round.secrecy import as_players_see_it
from companion.rules.state import Fight
from companion.storage.records import State

_FURTHEST_BACK = 40  # changes that the table has seen


class Made(NamedTuple):
    change: Change
    is_secret: bool
    round: tuple[int, int]  # that it left the fight in
    taken_back: int | None = None  # for a player's undo, the revision before the change that it left out


def standing_changes(
    state: State, states: dict[int, State], made: dict[int | None, Made]
) -> Iterator[tuple[int, Made]]:
    """Yields this round's that have not been taken back, the last first, each with the revision before it."""
    seen, left_out, round = 0, set[int | None](), None
    while state.back in states and (one := made.get(state.back)) and seen < _FURTHEST_BACK:
        assert state.back is not None
        if isinstance(one.change, c.DealAgain) or (round := round or one.round) != one.round:
            return
        if state.back not in left_out:
            yield state.back, one
        left_out.add(one.taken_back)
        state, seen = states[state.back], seen + (not one.is_secret)


def last_of_each(changes: Iterator[tuple[int, Made]]) -> dict[int, tuple[int, Change]]:
    """By character. Nothing is left to take back after an undo, or after a turn's end that another has followed."""
    last: dict[int, tuple[int, Change] | None] = {}
    has_moved_on = False
    for revision, made in changes:
        ends_a_turn = isinstance(made.change, c.Next) and not made.is_secret
        if made.change.player is not None:
            is_gone = isinstance(made.change, c.TakeBack) or (ends_a_turn and has_moved_on)
            last.setdefault(made.change.player, None if is_gone else (revision, made.change))
        has_moved_on |= ends_a_turn
    return {who: one for who, one in last.items() if one}


def without(slip: int, changes: Iterator[tuple[int, Made]]) -> tuple[int, list[Made]]:
    """Gives the revision to start from, and what to do again. It lies before any other slip that has gone."""
    start, again = slip, list[Made]()
    for revision, made in changes:
        if revision < start:
            break
        if made.taken_back is not None:
            start = min(start, made.taken_back)
        elif revision != slip:
            again.insert(0, made)
    return start, again


def leaves_the_others_alone(before: Fight, after: Fight, who: int) -> bool:
    """Whether nothing that the table has done since rested on the slip."""

    def of_the_others(secret: Fight) -> tuple[object, ...]:
        fight = as_players_see_it(secret)
        round = fight.round
        others = [one for one in fight.roster if one.id != who]
        entries = {id: replace(entry, missed=[]) for id, entry in round.entries.items() if id != who}
        turns = [set(turn.claims) for turn in round.turns]
        return secret.draws, fight.round_id, others, entries, turns, round.acting.keys() - {who}, round.action_card

    return of_the_others(before) == of_the_others(after)
