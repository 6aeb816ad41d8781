"""How one fight ends, and the next begins."""

from companion.rules import flow, registry
from companion.rules.sheets import read_options
from companion.rules.state import PARTY, Combatant, Fight, Round, Table


def start_again(fight: Fight, party_only: bool) -> None:
    """A new fight. Wounds stay, as they do between fights; all else is put right."""
    _start_with(fight, [_rested(c) for c in fight.roster if c.sheet.side == PARTY or not party_only])


def _start_with(fight: Fight, combatants: list[Combatant]) -> None:
    first = Round(1, fight.round.system, fight.round.options)
    flow.system_of(fight).hand_on(fight, first)
    fight.round, fight.roster = first, [combatant for combatant in combatants if not combatant.leaving]
    fight.number += 1
    flow.take_next_names(fight, renumber=True)
    flow.reopen(fight)


def _rested(c: Combatant) -> Combatant:
    return Combatant(
        c.id, c.sheet, wounds=c.wounds, stun=c.stun, leaving=c.leaving, listed_as=c.listed_as, next_name=c.next_name
    )


def load(fight: Fight, table: Table) -> None:
    """A new fight with another roster."""
    combatants = [Combatant(id, sheet) for id, sheet in enumerate(table.sheets, fight.next_id)]
    fight.next_id += len(combatants)
    fight.system, fight.options = table.system, read_options(registry.named(table.system), table.options)
    _start_with(fight, combatants)
