"""Takes the current call back, so that it can be made again once a slip or a tie has been put right."""

from collections.abc import Iterator
from contextlib import contextmanager

from companion.rules import flow
from companion.rules.state import Fight


@contextmanager
def recalled(fight: Fight) -> Iterator[None]:
    """A held action that is in use stays so, and one that lapsed as the turn began is given back."""
    round = fight.round
    turn, shown = round.turns.pop(), dict(round.shown)
    beyond_the_turn = {id: moves - len(turn.claims.get(id, ())) for id, moves in round.acting.items()}
    in_use = {id: moves for id, moves in beyond_the_turn.items() if moves > 0}
    for id in turn.claims.keys() & round.acting.keys():
        round.entries[id].taken = [number for number in round.entries[id].taken if number not in turn.claims[id]]
    for id in round.entries.keys() & turn.lapsed:
        fight.who(id).holding = True
    round.acting = {}

    yield

    if round.debts and not round.turns:
        round.playing = False
        flow.settle(fight)
    else:
        flow.conclude(fight, flow.system_of(fight).start(fight))
    round.shown = shown
    if round.playing:
        round.acting = in_use | {id: moves + in_use.get(id, 0) for id, moves in round.acting.items()}
    else:
        for id in in_use:
            fight.who(id).holding = True
