"""What the players' page needs for its seats. All of it is made from the players' fight."""

from msgspec import Struct

from companion.game import commands as c
from companion.game import rights
from companion.rules.cards import dice_named
from companion.rules.health import counters
from companion.rules.reading.names import quote
from companion.rules.round import flow
from companion.rules.state import Combatant, Fight
from companion.rules.system import Span
from companion.views import health, health_offers, offers
from companion.views.status import Status
from display.view import Action, Row, View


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
    own: Row | None  # their health, and what they can do to it; a foe's player has none
    slip: str  # what their undo would take back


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


def seats(status: Status, view: View) -> Seats:
    seating, fight = status.seating, status.public
    present = {combatant.name: combatant for combatant in fight.roster}
    free = [name for name, one in present.items() if not one.sheet.auto and name not in seating.names.values()]
    taken = {id: _seat(status, view, present[name]) if name in present else None for id, name in seating.names.items()}
    return Seats(seating.open, free, taken, seating.code_id)


def _own_row(view: View, fight: Fight, combatant: Combatant) -> Row:
    system = flow.system_of(fight)
    badges = health.of_health(system.health, combatant, "gm") | health.of_conditions(fight, combatant)
    row = Row(combatant.name, "waiting", badges=list(badges), tones={one: tone for one, tone in badges.items() if tone})
    health_offers.add_to(row, view, fight, combatant)
    return row


def _in_words(slip: c.Change) -> str:
    match slip:
        case c.Damage(amount=amount):
            return f"{amount} damage"
        case c.Heal() | c.GiveTemporary():
            return f"{slip.amount} {'healed' if isinstance(slip, c.Heal) else 'temporary'}"
        case c.Wound(boxes=boxes, added=added, track=track):
            return f"{track} {boxes:+}" if added else f"{track} {boxes}"
        case c.AddCondition(label=label):
            return label
        case c.ClearCondition(label=label):
            return f"the end of {label}"
        case c.Count(label):
            return f"what you spent of {label}"
        case c.Throw() | c.Sum() | c.Score():
            return "your roll"
        case c.Next() | c.PassPrompt():
            return "the end of your turn"
    return "your last move"


def _seat(status: Status, view: View, combatant: Combatant) -> Seat:
    fight, in_order = status.public, bool(view.timeline)
    system, round, id = flow.system_of(fight), fight.round, combatant.id
    actions = [Action("Act now", "act")] if offers.may_act(fight, combatant) else []
    if offers.may_hold(fight, combatant, in_order):
        actions.append(Action(system.holds.label, offers.holding(in_order)))
    for move in offers.open_moves(system, fight, combatant):
        if move.is_for_the_player_of(combatant) and not move.comes_with_a_check:
            group = move.group or (move.costs.several if move.costs else "")
            actions += [Action(one.label, one.command, group) for one in offers.buttons_of(move)]
    for label, count in () if combatant.is_a_foe else counters.all_of(combatant, system.counters).items():
        group = next((own.several for own in system.counters if own.name == label), label)
        actions += [Action(f"Spend 1 ({count} left)", f"counter {quote(label)} -1", group)] if count else []
    is_owed = round.debts.count(id) > status.holdup.kept.count(id)  # a die that the GM is asked about has been thrown
    return Seat(
        combatant.name,
        dice_sum(fight, id) if is_owed and system.deals == "roll" else None,
        [Action(one.label, f"{one.command} {combatant.name}", one.group) for one in actions],
        rights.may_end_turn(fight, id),
        None if combatant.is_a_foe else _own_row(view, fight, combatant),
        _in_words(status.slips[id]) if id in status.slips else "",
    )
