"""What the players' page needs for its seats. All of it is made from the players' fight."""

from msgspec import Struct

from companion.game import rights
from companion.rules.cards import dice_named
from companion.rules.round import flow
from companion.rules.state import Combatant, Fight
from companion.rules.system import Span
from companion.views import offers
from companion.views.status import Seating
from display.view import Action


class DiceSum(Struct):
    """What the dice that someone is owed can come to: see `Span`."""

    dice: tuple[int, ...]
    least: int
    most: int
    noun: str
    alone: bool
    lost: bool
    command: str
    owed: list[int]  # those of the dice that have yet to be given
    named: str  # such as "2d6"


class Seat(Struct):
    name: str
    roll: DiceSum | None  # that they are owed
    actions: list[Action]
    may_end_turn: bool


class Seats(Struct):
    open: bool
    free: list[str]
    taken: dict[str, Seat | None]  # by their ids; None while the character is not in the fight
    code_id: int


def dice_sum(fight: Fight, id: int) -> DiceSum:
    """Where there are no scores, each roll is given alone."""
    system = flow.system_of(fight)
    owed = system.dice_owed(fight.round, id)
    span = system.span(fight, id) if system.takes_scores else Span((owed[0],), 1, owed[0], alone=True)
    if len(owed) == 1 < len(span.dice):  # the others have been given, and stand
        span = span._replace(dice=(owed[0],), least=1, most=owed[0], noun="sum")
    return DiceSum(*span, command=span.command, owed=owed, named=dice_named(list(span.dice)))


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
        actions.append(Action(system.holds.label, offers.holding(in_order)))
    for move in offers.open_moves(system, fight, combatant):
        if move.for_players:
            actions += offers.buttons_of(move)
    return Seat(
        combatant.name,
        dice_sum(fight, id) if id in round.debts and system.deals == "roll" else None,
        [Action(one.label, f"{one.command} {combatant.name}", one.group) for one in actions],
        rights.may_end_turn(fight, id),
    )
