"""Plays many rounds through the real rules, and counts what each combatant gets."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable

from msgspec import Struct

from companion.rules.lineup import fights
from companion.rules.round import flow
from companion.rules.state import Fight, Table, Turn

_DROUGHT = 3
_PROGRESS = 500  # rounds between two reports of it


class Chances(Struct):
    """Each `_error` is one standard error of the figure before it."""

    name: str
    acts: float  # the share of rounds with a move
    acts_error: float
    moves: float  # the mean in a round
    moves_error: float
    opens: float  # the share of rounds whose first turn they are in
    opens_error: float
    sits_out_three: float  # the chance of no move in three given rounds running
    sits_out_three_error: float


class Odds(Struct):
    system: str
    options: dict[str, str | int | bool]
    rounds: int
    combatants: list[Chances]


def _never() -> bool:
    return False


def play_round(fight: Fight, stop: Callable[[], bool] = _never) -> list[dict[int, int]] | None:
    """Press the button to the round's end. Returns the moves of each turn, by id, unless it was stopped."""
    round = fight.round
    while fight.round is round:
        if stop():
            return None
        flow.press(fight)
    fight.events.clear()
    turns: dict[float, Counter[int]] = defaultdict(Counter)  # by their places
    for place, turn in enumerate(round.turns):
        turns[place] += _moves(turn)
    prompts, fight.prompts = [prompt for prompt in fight.prompts if prompt.round == round.number], []
    for number, prompt in enumerate(prompts):
        turns[prompt.after if prompt.together else prompt.after - 1 / (2 + number)] += _moves(prompt.turn)
    return [turns[place] for place in sorted(turns)]


def _moves(turn: Turn) -> Counter[int]:
    return Counter({id: len(numbers) for id, numbers in turn.claims.items() if numbers})


def simulate(
    table: Table,
    rounds: int,
    seed: int,
    advance: Callable[[int], None] = lambda _: None,
    stop: Callable[[], bool] = _never,
) -> Odds:
    """`stop` is asked before each press, since one round can be very long. The odds are of those played by then.

    Where initiative is rolled once, all of a fight's rounds are alike, so each round is a new fight's.
    """
    fight = flow.new_fight(table, seed)
    once = flow.system_of(fight).rolled_once(fight.options)
    moves: dict[int, list[int]] = {combatant.id: [] for combatant in fight.roster}
    opened, played = dict.fromkeys(moves, 0), 0
    while played < rounds and (turns := play_round(fight, stop)) is not None:
        for counts in moves.values():
            counts.append(0)
        for turn in turns:
            for id, count in turn.items():
                moves[id][-1] += count
        for id in turns[0] if turns else ():
            opened[id] += 1
        if once:
            fights.start_again(fight, party_only=False)
            flow.prepare_deal(fight)
        played += 1
        if played % _PROGRESS == 0:
            advance(_PROGRESS)
    advance(played % _PROGRESS)
    chances = (
        [_chances(c.name, moves[c.id], opened[c.id], 1 if once else _DROUGHT) for c in fight.roster] if played else []
    )
    return Odds(table.system, fight.options, played, chances)


def _share(hits: int, trials: int) -> tuple[float, float]:
    share = hits / max(1, trials)
    return share, math.sqrt(share * (1 - share) / max(1, trials))


def _chances(name: str, moves: list[int], opened: int, drought: int) -> Chances:
    rounds = len(moves)
    mean = sum(moves) / rounds
    spread = math.sqrt(max(0, sum(count * count for count in moves) / rounds - mean**2) / rounds)
    # Runs that do not overlap are independent, which keeps their error simple and true.
    runs = [any(moves[start : start + drought]) for start in range(0, rounds - drought + 1, drought)]
    return Chances(
        name,
        *_share(rounds - moves.count(0), rounds),
        mean,
        spread,
        *_share(opened, rounds),
        *_share(runs.count(False), len(runs)),
    )
