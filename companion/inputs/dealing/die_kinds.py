"""Which kinds of die are owed, and which of those the camera can read. A kind is named as the reader does: "d6"."""

from companion.rules.round import flow
from companion.rules.state import Fight
from vision.dice.classes import SIDES as READABLE
from vision.throws.events import Landed


def kinds_owed(fight: Fight, who: int | None) -> list[str]:
    """Gives each die that they are owed, or else the system's own."""
    system = flow.system_of(fight)
    owed = system.dice_owed(fight.round, who) if who is not None and who in fight.round.debts else system.dice[:1]
    return [f"d{sides}" for sides in owed]


def must_be_typed(fight: Fight, who: int | None) -> list[str]:
    return [kind for kind in kinds_owed(fight, who) if kind not in READABLE]


def kinds_taken(fight: Fight, *whom: int | None) -> tuple[str, ...]:
    """Gives the readable kinds that they are owed, and after those any that may stand for them."""
    owed = [kind for who in whom or [None] for kind in kinds_owed(fight, who) if kind in READABLE]
    others = [f"d{sides}" for sides in flow.system_of(fight).dice if f"d{sides}" in READABLE]
    return tuple(dict.fromkeys(owed + others)) if owed else ()


def kinds_awaited(fight: Fight) -> tuple[str, ...]:
    """Gives the readable kinds that anyone at the table may throw just now."""
    return kinds_taken(fight, *(id for id in fight.round.debts if not fight.round.entries[id].sheet.automatic))


def kind_of(landed: Landed, kinds: tuple[str, ...]) -> str | None:
    """Says which of those kinds it is, or may be."""
    die = landed.die
    return next((kind for kind in (die.kind, *kinds) if kind in kinds and kind in die.may_be), None)
