"""How one fight ends, and the next begins."""

from msgspec.structs import replace

from companion.rules import flow, registry, roster
from companion.rules.names import same
from companion.rules.sheets import read_options
from companion.rules.state import PARTY, Combatant, Fight, Round, Table

FOES = "foes"


def end(fight: Fight) -> None:
    """The fallen and the wounded stay so, until the next fight."""
    _clear_the_table(fight, fight.round.number)
    fight.roster = [replace(_rested(combatant), fallen=combatant.fallen) for combatant in fight.roster]
    fight.over = True
    flow.reopen(fight)


def start_again(fight: Fight, party_only: bool) -> None:
    """A new fight. Wounds stay, as they do between fights; all else is put right."""
    _start_with(
        fight,
        [_rested(c) for c in fight.roster if c.sheet.side == PARTY or not party_only],
        "" if party_only else fight.title,
    )


def start_encounter(fight: Fight, table: Table, label: str) -> None:
    """The party and the system stay, and the encounter's foes take the place of the last."""
    if not fight.roster and any(sheet.side == PARTY for sheet in table.sheets):
        load(fight, table, label)
        return
    party = [_rested(combatant) for combatant in fight.roster if combatant.sheet.side == PARTY]
    _start_with(fight, party, label)
    here = {same(combatant.name) for combatant in fight.roster}
    sheets = [sheet for sheet in table.sheets if not (sheet.side == PARTY and same(sheet.name) in here)]
    # A list of monsters often gives no side, and whoever has none is of the party.
    all_strangers = here and len(sheets) == len(table.sheets) and all(sheet.side == PARTY for sheet in sheets)
    for sheet in sheets:
        roster.enrol(fight, replace(sheet, side=FOES) if all_strangers else sheet)
    flow.reopen(fight)


def _clear_the_table(fight: Fight, number: int) -> None:
    blank = Round(number, fight.round.system, fight.round.options)
    flow.system_of(fight).hand_on(fight, blank)
    fight.round = blank


def _start_with(fight: Fight, combatants: list[Combatant], title: str) -> None:
    _clear_the_table(fight, 1)
    fight.roster = [combatant for combatant in combatants if not combatant.leaving]
    fight.number, fight.title, fight.over = fight.number + 1, title, False
    flow.take_next_names(fight, renumber=True)
    flow.reopen(fight)


def _rested(c: Combatant) -> Combatant:
    rested = Combatant(c.id, c.sheet, wounds=c.wounds, stun=c.stun, colour=c.colour)
    return replace(rested, leaving=c.leaving, listed_as=c.listed_as, next_name=c.next_name)


def load(fight: Fight, table: Table, label: str) -> None:
    """A new fight with another roster."""
    combatants = [Combatant(id, sheet) for id, sheet in enumerate(table.sheets, fight.next_id)]
    fight.next_id += len(combatants)
    fight.system, fight.options = table.system, read_options(registry.named(table.system), table.options)
    _start_with(fight, combatants, label)
