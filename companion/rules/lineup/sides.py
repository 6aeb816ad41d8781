"""Who, in a saved or uploaded roster, is a foe, and who is at the table already."""

from collections.abc import Callable, Iterable

from msgspec.structs import replace

from companion.rules.events import TakenForFoes
from companion.rules.reading.names import same, unnumbered
from companion.rules.state import PARTY, Combatant, Fight, Sheet, Table

FOES = "foes"


def as_meant(fight: Fight, table: Table) -> Table:
    """A list of monsters often gives no sides. It is one of foes if the table has a party, and it has none of them."""
    has_party = any(combatant.sheet.side == PARTY for combatant in fight.roster)
    gives_sides = table.sides_given or any(sheet.side != PARTY for sheet in table.sheets)
    if gives_sides or not has_party or already_here(fight, table):
        return table
    return replace(table, sheets=tuple(replace(sheet, side=FOES) for sheet in table.sheets))


def already_here(fight: Fight, table: Table) -> dict[Sheet, Combatant]:
    """Pairs the roster's party with the table's: by name, and those who are left by a name that either once had."""
    likenesses: list[Callable[[Sheet, Sheet], bool]] = [
        lambda one, other: same(one.name) == same(other.name),
        lambda one, other: _was_called(one, other.name) or _was_called(other, one.name),
    ]
    unpaired = [combatant for combatant in fight.roster if combatant.sheet.side == PARTY]
    pairs: dict[Sheet, Combatant] = {}
    for are_one in likenesses:
        for sheet in (sheet for sheet in table.sheets if sheet.side == PARTY and sheet not in pairs):
            if match := next((combatant for combatant in unpaired if are_one(sheet, combatant.sheet)), None):
                pairs[sheet] = match
                unpaired.remove(match)
    return pairs


def with_the_portraits_of(earlier: Iterable[Sheet], table: Table) -> Table:
    """No file holds a portrait, so a roster that takes the place of the same characters keeps theirs."""
    faces = {same(sheet.name): sheet.portrait for sheet in earlier}

    def dressed(sheet: Sheet) -> Sheet:
        own, of_their_kind = faces.get(same(sheet.name)), faces.get(same(unnumbered(sheet.name)), "")
        return replace(sheet, portrait=sheet.portrait or (of_their_kind if own is None else own))

    return replace(table, sheets=tuple(map(dressed, table.sheets)))


def _was_called(sheet: Sheet, name: str) -> bool:
    return same(name) in map(same, sheet.former_names)


def tell_of_foes(fight: Fight, strangers: list[Combatant]) -> None:
    """The news is of a visible one, if there is any, so that it reads the same to the players as with no hidden."""
    fight.events.append(TakenForFoes(who=min(strangers, key=lambda stranger: stranger.sheet.hidden).id))
