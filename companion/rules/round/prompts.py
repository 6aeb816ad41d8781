"""The turns of the hidden.

The table plays the round that there would be without them. Just before it calls a turn, each turn of theirs that comes
earlier becomes a *prompt*, which only the GM sees. So a round's `turns` and `acting` are the table's alone, and nothing
in it waits for a prompt. Whoever is revealed keeps their prompts, and then everyone sees those.
"""

from collections import Counter
from collections.abc import Collection

from msgspec.structs import replace

from companion.rules.round import conditions
from companion.rules.state import Fight, Prompt, Turn


def of(fight: Fight, id: int) -> Prompt | None:
    """The earliest prompt in which they act."""
    return next((prompt for prompt in fight.prompts if id in prompt.acting), None)


def came_with_the_call(fight: Fight, prompt: Prompt) -> bool:
    """Whether it came just before the turn that the table is playing, or in it."""
    return (prompt.round, prompt.after) == (fight.round.number, len(fight.round.turns) - 1)


def is_shared(fight: Fight, prompt: Prompt) -> bool:
    """Whether it is part of the turn that the table is playing, so that one press ends both."""
    return prompt.together and fight.round.playing and came_with_the_call(fight, prompt)


def apart(fight: Fight) -> Prompt | None:
    """The first prompt, if it is a turn of its own."""
    return fight.prompts[0] if fight.prompts and not is_shared(fight, fight.prompts[0]) else None


def interrupt(fight: Fight, id: int) -> None:
    """A hidden one uses a held action, ahead of whoever is acting. Passing it ends no other turn."""
    round = fight.round
    fight.prompts.insert(0, Prompt(round.number, _beside_the_call(fight), {id: 1}, len(round.turns) - 1))


def go_on_unseen(fight: Fight, id: int) -> None:
    """Someone who is acting at the table has been hidden. The press that ends the table's turn still ends theirs."""
    round = fight.round
    prompt = next((prompt for prompt in fight.prompts if is_shared(fight, prompt)), None)
    if not prompt:
        prompt = Prompt(round.number, _beside_the_call(fight), {}, len(round.turns) - 1, together=True)
        fight.prompts.append(prompt)
    prompt.acting[id] = round.acting.pop(id)
    if round.turns and id in round.turns[-1].claims:
        prompt.turn.claims[id] = round.turns[-1].claims.pop(id)


def _beside_the_call(fight: Fight) -> Turn:
    turns = fight.round.turns
    return replace(turns[-1], claims={}, lapsed=[]) if turns else Turn({})


def drop(fight: Fight, id: int) -> None:
    """They will have none of the turns that are waiting for them."""
    for prompt in fight.prompts:
        prompt.acting.pop(id, None)
    tidy(fight)


def tidy(fight: Fight) -> None:
    fight.prompts = [prompt for prompt in fight.prompts if prompt.acting]


def take_back(fight: Fight, whom: Collection[int]) -> None:
    """Their turns that came with the table's call are as if they had not come. A held action in use stays so."""
    for prompt in (prompt for prompt in fight.prompts if came_with_the_call(fight, prompt)):
        for id in [id for id in prompt.turn.claims if id in whom and id in prompt.acting]:
            numbers = prompt.turn.claims.pop(id)[: prompt.acting[id]]
            _give_back(fight, {id: numbers})
            conditions.take_back_start(fight, [id])
            prompt.acting[id] -= len(numbers)
            if not prompt.acting[id]:
                del prompt.acting[id]
            if id in prompt.turn.lapsed:
                fight.who(id).holding = True
    tidy(fight)


def gather_the_oldest(fight: Fight) -> None:
    """Those from before this round become one, so that a GM who was not looking has one to pass, and not fifty."""
    old = [prompt for prompt in fight.prompts if prompt.round < fight.round.number]
    if len(old) > 1:
        moves = sum((Counter(prompt.acting) for prompt in old), Counter[int]())
        gathered = Prompt(max(prompt.round for prompt in old), Turn({}), dict(moves))
        fight.prompts = [gathered, *(prompt for prompt in fight.prompts if prompt.round == fight.round.number)]


def as_called(fight: Fight) -> Fight:
    """The fight as one order of turns, to show it: the hidden are in their places, and the first prompt is the call."""
    if not (fight.prompts or fight.round.hidden()):
        return fight
    # All that it does not change is shared with `fight`, so an entry or a turn is replaced and never altered.
    round = replace(fight.round, entries={**fight.round.entries}, turns=[*fight.round.turns])
    shown = replace(fight, round=round)
    for id, entry in round.entrants(hidden=True).items():
        round.entries[id] = replace(entry, sheet=replace(entry.sheet, hidden=False, auto=True))
    for later in shown.prompts[1:]:
        if later.round == round.number:
            _give_back(shown, later.turn.claims)
    for first in shown.prompts[:1]:
        if is_shared(shown, first) and (round.acting or not first.turn.claims):
            _share_the_call(shown, first)
        elif first.round == round.number and round.playing and first.turn.claims:
            if round.acting and round.turns:
                _give_back(shown, round.turns.pop().claims)
            round.turns.append(first.turn)
            round.acting = {id: moves for id, moves in first.acting.items() if id in round.entries}
    return shown


def _share_the_call(fight: Fight, prompt: Prompt) -> None:
    """Those who use a held action come first, and then those who were called, in the order of the roster."""
    round = fight.round
    called = prompt.turn.claims
    if round.turns:
        called = round.turns[-1].claims | called
        round.turns[-1] = replace(round.turns[-1], claims=called)
    acting = {id: moves for id, moves in (prompt.acting | round.acting).items() if id in round.entries}
    places = {id: place for place, id in enumerate(round.entries) if id in called}
    round.acting = {id: acting[id] for id in sorted(acting, key=lambda id: places.get(id, -1))}


def _give_back(fight: Fight, claims: dict[int, list[int]]) -> None:
    for id in claims.keys() & fight.round.entries.keys():
        entry = fight.round.entries[id]
        fight.round.entries[id] = replace(entry, taken=[number for number in entry.taken if number not in claims[id]])
