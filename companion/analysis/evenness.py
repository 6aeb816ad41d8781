"""How evenly each Shadowrun variant spreads a party's actions through the round.

The round's actions, one after another, are laid at equal steps from 0 to 1. Someone with n actions
would be perfectly spread at 1/2n, 3/2n and so on: each action in the middle of its own nth of the
round. *Unevenness* is the root mean square distance of all actions from those ideal places, as a
share of the round. Simultaneous actions share the middle of their steps.
"""

import math

from msgspec import Struct

from companion.analysis import odds
from companion.rules.reading.sheets import read_options
from companion.rules.round import flow
from companion.rules.state import Sheet, Table, Value
from companion.rules.systems import registry
from companion.rules.systems.shadowrun import actions


class Together(Struct):
    label: str  # the index, or whatever the variant counts by
    names: list[str]


class Variant(Struct):
    title: str
    unevenness: float
    timeline: list[Together]


class Comparison(Struct):
    variants: list[Variant]
    # For the scores halved and not: every step that is as even as any.
    best_steps: dict[str, list[int]]
    by_step: dict[str, dict[int, float]]


def unevenness(timeline: list[Together]) -> float:
    places: dict[str, list[float]] = {}
    total, done = sum(len(together.names) for together in timeline), 0
    for together in timeline:
        for name in together.names:
            places.setdefault(name, []).append((done + len(together.names) / 2) / total)
        done += len(together.names)
    misses = [at - (k + 0.5) / len(own) for own in places.values() for k, at in enumerate(own)]
    return math.sqrt(sum(miss**2 for miss in misses) / max(1, total))


def variant(scores: dict[str, int], system: str, **options: Value) -> Variant:
    """One round through the real rules.

    A higher score stands in for a higher reaction, which breaks ties in `sr2`; and each ten of it for a pass in `sr4`.
    """
    sheets = tuple(Sheet(name, stats={"reaction": score, "passes": actions(score)}) for name, score in scores.items())
    fight = flow.new_fight(Table(system, read_options(registry.named(system), options), sheets), 0)
    round = fight.round
    for combatant in fight.roster:
        flow.give_score(fight, scores[combatant.name], combatant.id)
    odds.play_round(fight)
    timeline = [
        Together(registry.named(system).label(turn, fight), [fight.who(id).name for id in turn.claims])
        for turn in round.turns
    ]
    title = " ".join([system, *(f"{key}={str(value).lower()}" for key, value in options.items())])
    return Variant(title, unevenness(timeline), timeline)


def compare(scores: dict[str, int]) -> Comparison:
    # Beyond the gap between the highest score and the lowest, every step gives the same order.
    steps = range(1, max(20, min(100, max(scores.values()) - min(scores.values()) + 2)) + 1)
    by_step = {
        name: {step: variant(scores, "sr", halve=halve, step=step).unevenness for step in steps}
        for name, halve in (("halved", True), ("unhalved", False))
    }
    best = {
        name: [step for step, value in row.items() if value <= min(row.values()) + 1e-12]
        for name, row in by_step.items()
    }
    variants = [
        *(variant(scores, system) for system in ("sr2", "sr3", "sr")),
        variant(scores, "sr", step=8),
        *(variant(scores, "sr", halve=False, step=step) for step in dict.fromkeys((20, 15, best["unhalved"][0]))),
        *(variant(scores, system) for system in ("sr-even", "sr4", "sr5", "sr6")),
    ]
    return Comparison(variants, best, by_step)
