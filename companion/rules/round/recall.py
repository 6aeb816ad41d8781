"""Takes the current call back, so that it can be made again once a slip or a tie has been put right."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from companion.rules.events import HoldLapsed, TurnCalled
from companion.rules.phases import Phase
from companion.rules.round import conditions, flow, prompts
from companion.rules.state import Fight


@contextmanager
def recalled(fight: Fight) -> Iterator[None]:
    """Held actions come through it: one in use stays so, and one that lapsed as the turn began is given back.

    If anything more comes to be owed, the call waits for it.
    """
    round = fight.round
    prompts.take_back(fight, round.hidden())
    turn, acting = round.turns.pop(), round.acting
    beyond_the_turn = {id: moves - len(turn.claims.get(id, ())) for id, moves in acting.items()}
    in_use = {id: moves for id, moves in beyond_the_turn.items() if moves > 0}
    held_just_now = [id for id in turn.claims if id in acting and fight.who(id).holding]
    for id in turn.claims.keys() & acting.keys():
        given_back = turn.claims[id][: acting[id]]
        round.entries[id].taken = [number for number in round.entries[id].taken if number not in given_back]
    for id in round.entries.keys() & turn.lapsed:
        fight.who(id).holding = True
    old_news = conditions.take_back_start(fight, turn.claims.keys() & acting.keys())
    round.acting, owed = {}, set(round.debts)

    yield

    if set(round.debts) - owed - round.hidden():
        round.turn_to(Phase.PAUSED if round.turns else Phase.DEALING)
        flow.finish_deal(fight)
    else:
        flow.end_round_if(fight, flow.system_of(fight).start(fight))
    if fight.round is not round:
        return
    if round.playing:
        round.acting = in_use | {id: moves + in_use.get(id, 0) for id, moves in round.acting.items()}
    for id in [*held_just_now, *(() if round.playing else in_use)]:
        fight.who(id).holding = True
    # It is no news that those who were acting still are.
    old_news += [kind(who=id) for id in acting for kind in (TurnCalled, HoldLapsed)]
    fight.events = [event for event in fight.events if event not in old_news]


@contextmanager
def prompted_again(fight: Fight, whom: Collection[int]) -> Iterator[None]:
    """The same for hidden ones: the table's call stands, and which of their turns come before it is judged anew."""
    round, system = fight.round, flow.system_of(fight)
    prompts.take_back(fight, whom)

    yield

    flow.finish_deal(fight)
    if fight.round is round and round.playing and round.turns:
        call = round.turns.pop()
        system.prompt_the_hidden(fight, call)
        round.turns.append(call)
        with_the_call = [prompt for prompt in fight.prompts if prompts.came_with_the_call(fight, prompt)]
        with_the_call.sort(key=lambda prompt: round.rank(prompt.turn), reverse=True)
        fight.prompts = [prompt for prompt in fight.prompts if prompt not in with_the_call] + with_the_call
