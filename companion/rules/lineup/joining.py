"""A saved roster arrives in the fight."""

from msgspec.structs import replace

from companion.rules.events import AlreadyHere
from companion.rules.lineup import roster, sides
from companion.rules.reading.names import same, unnumbered
from companion.rules.state import PARTY, Combatant, Fight, Sheet, Table


def join(fight: Fight, table: Table) -> None:
    """A party member who is here already is the same character. Foes of a name that is here are more of their kind."""
    sheets, here = sides.as_meant(fight, table).sheets, sides.already_here(fight, table)
    foes = [sheet for sheet in sheets if sheet.side != PARTY]
    more_of = {_kind(sheet) for sheet in foes if _follows_on(sheet, roster.rivals_of(fight, sheet))}
    first_id = fight.next_id
    for sheet in sheets:
        if sheet in here:
            fight.events.append(AlreadyHere(who=here[sheet].id))
        else:
            roster.add(fight, _numbered_on(fight, sheet) if sheet in foes and _kind(sheet) in more_of else sheet)
    if sheets != table.sheets:
        sides.tell_of_foes(fight, [combatant for combatant in fight.roster if combatant.id >= first_id])


def _kind(sheet: Sheet) -> str:
    return same(unnumbered(sheet.name))


def _follows_on(sheet: Sheet, present: list[Combatant]) -> bool:
    """Goblin and Goblin 1 follow any goblin. Unit 7 follows only a Unit 7, as that may be a name of its own."""
    kin = [same(other.name) for other in present if other.sheet.side != PARTY and _kind(other.sheet) == _kind(sheet)]
    return bool(kin) and same(sheet.name) in (*kin, _kind(sheet), f"{_kind(sheet)} 1")


def _numbered_on(fight: Fight, sheet: Sheet) -> Sheet:
    """Named as one of their kind is, by a number if any has one: the roster then numbers them on from the last."""
    kin = [other.name for other in roster.rivals_of(fight, sheet) if _kind(other.sheet) == _kind(sheet)]
    return replace(sheet, name=max(kin, key=lambda name: name != unnumbered(name), default=sheet.name))
