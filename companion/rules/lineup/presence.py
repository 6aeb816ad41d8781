"""How someone comes into the round that is being played, and how they leave it."""

from companion.rules.events import WaitsForDeal
from companion.rules.round import conditions, flow, prompts
from companion.rules.state import Combatant, Dropped, Fight
from companion.rules.system import PAST


def arrive(fight: Fight, combatant: Combatant) -> None:
    round, system = fight.round, flow.system_of(fight)
    if not round.begun:
        return
    if not (system.admits_arrivals and flow.takes_part(fight, combatant)):
        fight.events.append(WaitsForDeal(who=combatant.id))
    elif (was := round.dropped.pop(combatant.id, None)) and was.entry.sheet.hidden == combatant.sheet.hidden:
        _take_up_again(fight, combatant, was)
    else:
        entry = round.entries[combatant.id] = system.enter(fight, combatant)
        entry.taken = round.spent.pop(combatant.id, [])
        round.debts += [combatant.id] * system.owed(round, entry)
        system.update_debts(fight)
        flow.note_arrival(fight, combatant.id)


def _take_up_again(fight: Fight, combatant: Combatant, was: Dropped) -> None:
    round, entry = fight.round, was.entry
    round.entries[combatant.id], combatant.marks = entry, was.marks
    round.spent.pop(combatant.id, None)
    for card in (card for card in entry.hand if not entry.sheet.hidden and card in round.drawn.dropped):
        round.drawn.dropped.remove(card)
    flow.system_of(fight).update_debts(fight)
    flow.note_arrival(fight, combatant.id)


def leave(fight: Fight, combatant: Combatant, keeps_their_roll: bool = False) -> None:
    """Whoever keeps their roll has it again if they are back in this round, so nobody drops to roll anew."""
    round, id = fight.round, combatant.id
    if id in round.entries and id not in round.debts:
        system = flow.system_of(fight)
        if keeps_their_roll and round.begun and not system.rolled_once(round.options):
            round.dropped[id] = Dropped(round.entries[id].copy(), dict(combatant.marks))
        levels = [claim.level for claim in system.claims(fight, id, round.entries[id]) if claim != PAST]
        conditions.keep_their_place(fight, id, levels, id in system.holds.in_their_turn(round.acting, round.last_turn))
    combatant.holding = False
    prompts.drop(fight, combatant.id)
    set_aside(fight, combatant)


def set_aside(fight: Fight, combatant: Combatant) -> None:
    """They have no more part in this round, and are owed nothing."""
    round, id = fight.round, combatant.id
    flow.system_of(fight).leave(fight, combatant)
    if entry := round.entries.pop(id, None):
        if not entry.sheet.hidden:
            round.drawn.dropped += entry.hand
        if entry.used:
            round.spent[id] = entry.used
    round.acting.pop(id, None)
    round.debts = [debtor for debtor in round.debts if debtor != id]
    round.first = [other for other in round.first if other != id]
    flow.system_of(fight).update_debts(fight)
