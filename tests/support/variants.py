"""Every system, and those settings of one that make another game of it; and commands that only the newer ones take."""

from companion.rules.round import flow
from companion.rules.systems.registry import SYSTEMS

VARIANTS = {name: {"system": name} for name in SYSTEMS} | {
    "dnd5e-2014": {"system": "dnd5e", "edition": 2014},
    "custom-mixed": {"system": "custom", "initiative": "2d6 - d4 + reaction", "order": "lowest", "ties": "dice"},
    "custom-card": {"system": "custom", "initiative": "card", "ties": "reaction"},
    "custom-no-die": {"system": "custom", "initiative": "reaction"},
}
ONE_AT_A_TIME = ("dnd5e", "pf2e")
TEN_CARDS = ("dragonbane", "year-zero")
# What each has of its own. A test that draws on `own_command` can require that these were accepted.
OWN_VERBS = {
    "dnd5e": ("roll", "trade", "legendary"),
    "pf2e": ("roll", "drop", "act"),
    "dragonbane": ("card", "trade"),
    "year-zero": ("card", "trade"),
    "custom": ("condition",),
}


def any_face(rng, fight, id):
    """One that they could well be dealt. Low ones are likelier, for the sake of ties."""
    round, system = fight.round, flow.system_of(fight)
    if system.deals == "card":
        return rng.choice("A23456789TJ") + rng.choice("SHDC")
    sides = rng.choice((system.dice_owed(round, id) if id in round.debts else ()) or system.dice or [20])
    return f"d{sides}:{rng.randint(1, rng.choice([2, sides]))}"


def own_command(rng, fight, among):
    """A command for some of those, which the system in play is likely to take just now."""
    round, system = fight.round, flow.system_of(fight)
    one = rng.choice(among)
    called = {*round.acting, *(id for prompt in fight.prompts[:1] for id in prompt.acting)}
    actor = next((c for c in among if c.id in called), one)
    other = rng.choice([c for c in among if c is not actor] or among)
    owed = next((c for c in among if c.id in round.debts and not c.sheet.auto), None)
    if owed and not round.playing and rng.random() < 0.7:
        return f"{system.deals} {any_face(rng, fight, owed.id)} {owed.name}"
    lines = [f'condition by="{other.name}" Marked {rng.choice(["start", "turn", "2"])} {one.name}']
    lines += [f"condition Dodging start {one.name}", f"first {one.name}"]
    if system.holds.lasts:
        lines += [f"hold then=next {actor.name}", *(f"act {c.name}" for c in among if c.holding)] * 2
    if system.move_called("trade"):
        lines += [f'trade "{actor.name}" "{other.name}"'] * (12 if len(round.turns) == 1 else 2)
    lines += [f"drop {one.name}"] * 3 * bool(system.move_called("drop"))
    if system.move_called("legendary"):
        lines += [f"legendary {rng.randint(1, 2)} {c.name}" for c in among if "legendary" in c.sheet.stats] * 3
    return rng.choice(lines)
