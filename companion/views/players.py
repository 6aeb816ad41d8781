"""What the players' page needs for its seats. All of it is made from the players' fight."""

from msgspec import Struct

from companion.game import rights
from companion.rules.round import flow
from companion.rules.state import Combatant, Fight
from companion.views import offers
from companion.views.status import Seating
from display.view import Action


class DiceSum(Struct):
    """What the dice that someone is owed can come to."""

    least: int
    most: int
    noun: str
    alone: bool  # no total can stand for them
    lost: bool
    dice: int  # how many are thrown for it


class Seat(Struct):
    name: str
    owed: int  # dice
    sum: DiceSum | None  # if they are d6s
    actions: list[Action]
    may_end_turn: bool


class Seats(Struct):
    open: bool
    free: list[str]
    taken: dict[str, Seat | None]  # by their ids; None while the character is not in the fight
    code_id: int


def dice_sum(fight: Fight, id: int) -> DiceSum:
    span = flow.system_of(fight).span(fight, id)
    return DiceSum(*span, dice=span.least or span.most)  # a sum is at least one for each, and hits at most


def seats(seating: Seating, fight: Fight, in_order: bool) -> Seats:
    present = {combatant.name: combatant for combatant in fight.roster}
    free = [name for name, one in present.items() if not one.sheet.auto and name not in seating.names.values()]
    taken = {
        id: _seat(fight, present[name], in_order) if name in present else None for id, name in seating.names.items()
    }
    return Seats(seating.open, free, taken, seating.code_id)


def _seat(fight: Fight, combatant: Combatant, in_order: bool) -> Seat:
    system, round, id = flow.system_of(fight), fight.round, combatant.id
    actions = [Action("Act now", "act")] if offers.may_act(fight, combatant) else []
    if offers.may_hold(fight, combatant, in_order):
        actions.append(Action(system.hold_label, offers.holding(in_order)))
    for kind in (kind for kind in system.moves if kind.verb() in rights.VERBS and id in round.entries):
        if not (move := kind(system, fight, combatant)).bar():
            actions += [Action(label, f"{move.verb()} {word}", move.group) for label, word in move.offers().items()]
    owed = round.debts.count(id) if system.deals == "roll" else 0
    return Seat(
        combatant.name,
        owed,
        dice_sum(fight, id) if owed and system.takes_scores else None,
        [Action(one.label, f"{one.command} {combatant.name}", one.group) for one in actions],
        rights.may_end_turn(fight, id),
    )
