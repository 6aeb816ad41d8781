"""Takes the edits to a table file into the fight. Changes made at the table stay."""

from collections import Counter
from collections.abc import Callable, Hashable

from msgspec.structs import asdict, replace

from companion.rules.lineup import roster
from companion.rules.reading.names import same, unnumbered
from companion.rules.refusal import BadInput
from companion.rules.round import flow
from companion.rules.state import Combatant, Fight, Sheet, Table


def has_changed(fight: Fight, table: Table) -> bool:
    """Only what the file says is compared: a table that an earlier release stored lacks what was learnt from it."""
    old = fight.source
    return not old or (old.system, old.options, old.sheets) != (table.system, table.options, table.sheets)


def follow_file(fight: Fight, table: Table) -> None:
    old, fight.source = fight.source or Table(fight.system, fight.options), table
    standing_for = _who_is_who(fight, old)
    earlier = _earlier_selves(old, table, standing_for)
    _refuse_to_reveal(table, earlier, standing_for)
    for combatant in fight.roster:
        combatant.listed_as = None
    for sheet in set(standing_for).difference(earlier.values()):
        standing_for[sheet].leaving, standing_for[sheet].next_name = True, None
    for sheet, was in earlier.items():
        if was in standing_for:
            _update(fight, standing_for[was], was, sheet)
    flow.take_next_names(fight)
    for place, sheet in enumerate(table.sheets):
        if sheet not in earlier:
            _welcome(fight, sheet, table.sheets[:place])
    kept = [earlier[sheet] for sheet in table.sheets if sheet in earlier]
    if kept != [sheet for sheet in old.sheets if sheet in kept]:
        places: dict[str | None, int] = {sheet.name: place for place, sheet in enumerate(table.sheets)}
        fight.roster.sort(key=lambda combatant: places.get(combatant.listed_as, len(places)))
    changed = {key: value for key, value in table.options.items() if value != old.options.get(key)}
    if old.system != table.system:
        roster.choose_system(fight, table.system, table.options)
    elif changed and fight.system == table.system:
        roster.choose_system(fight, table.system, changed)


def _refuse_to_reveal(table: Table, earlier: dict[Sheet, Sheet], standing_for: dict[Sheet, Combatant]) -> None:
    """A new name in the file is a new combatant, who would be seen if the old one was hidden only at the table."""
    newcomer = next((sheet for sheet in table.sheets if sheet not in earlier and not sheet.hidden), None)
    for was, combatant in standing_for.items():
        if newcomer and was not in earlier.values() and combatant.sheet.hidden and not was.hidden:
            raise BadInput(
                f"{newcomer.name} may be a new name for {combatant.name}, who is hidden: make them hidden in the file,"
                f" or else remove {combatant.name} at the table and save the file again"
            )


def _who_is_who(fight: Fight, old: Table) -> dict[Sheet, Combatant]:
    """For each sheet of the file as it was. Someone from a saved roster stands for the sheet of their name."""
    by_name = {same(c.name): c for c in fight.roster if c.listed_as is None and not c.leaving}
    by_name |= {same(c.listed_as): c for c in fight.roster if c.listed_as is not None}
    return {sheet: by_name[same(sheet.name)] for sheet in old.sheets if same(sheet.name) in by_name}


def _earlier_selves(old: Table, new: Table, standing_for: dict[Sheet, Combatant]) -> dict[Sheet, Sheet]:
    """What each sheet was before the edit. Numbers shift as twins come and go, so twins are told by their keys."""
    before, after = ({sheet: _as_written(sheet, table) for sheet in table.sheets} for table in (old, new))
    fewer = Counter(before.values()) - Counter(after.values())
    likenesses: list[Callable[[Sheet, str], Hashable]] = [
        lambda sheet, name: object() if name in fewer else sheet,
        lambda sheet, name: replace(sheet, name=name),
        lambda sheet, name: same(sheet.name),
        lambda sheet, name: name,
    ]
    # Of twins that nothing tells apart, it is one who has fallen that is struck off.
    left = sorted(old.sheets, key=lambda sheet: not (sheet in standing_for and standing_for[sheet].standing))
    earlier = _edited_in_place(before, after)
    left = [sheet for sheet in left if sheet not in earlier.values()]
    for likeness in likenesses:
        for sheet in (sheet for sheet in new.sheets if sheet not in earlier):
            wanted = likeness(sheet, after[sheet])
            if was := next((was for was in left if likeness(was, before[was]) == wanted), None):
                left.remove(earlier.setdefault(sheet, was))
    return earlier


def _edited_in_place(before: dict[Sheet, str], after: dict[Sheet, str]) -> dict[Sheet, Sheet]:
    """If the edit was to one entry's keys alone, each sheet is the one that had its place."""
    if list(before.values()) != list(after.values()):
        return {}
    pairs = dict(zip(after, before, strict=True))
    return pairs if sum(replace(sheet, name=was.name) != was for sheet, was in pairs.items()) <= 1 else {}


def _as_written(sheet: Sheet, table: Table) -> str:
    return same(unnumbered(sheet.name) if table.numbered is None or sheet.name in table.numbered else sheet.name)


def _update(fight: Fight, combatant: Combatant, was: Sheet, sheet: Sheet) -> None:
    changes = {key: value for key, value in asdict(sheet).items() if value != getattr(was, key) and key != "name"}
    stats = {key: value for key, value in combatant.sheet.stats.items() if sheet.stats.get(key) == was.stats.get(key)}
    changes["stats"] = stats | {key: value for key, value in sheet.stats.items() if value != was.stats.get(key)}
    roster.rewrite(fight, combatant, replace(combatant.sheet, **changes))
    combatant.listed_as, combatant.leaving = sheet.name, False
    # A name that the GM gave at the table stays; a number is the file's to change.
    if sheet.name != was.name and same(unnumbered(combatant.name)) == same(unnumbered(was.name)):
        combatant.next_name = sheet.name


def _welcome(fight: Fight, sheet: Sheet, above: tuple[Sheet, ...]) -> None:
    """They take their place after those who are `above` them in the file."""
    namesake = next((c for c in fight.roster if c.listed_as is None and same(c.name) == same(sheet.name)), None)
    if namesake and _is_being_written_down(namesake, sheet):
        was = namesake.sheet
        # Only the table knows of these. Someone who was cut from the file and is pasted back is not revealed by it.
        known = replace(sheet, former_names=was.former_names, portrait=sheet.portrait or was.portrait)
        _update(fight, namesake, was, replace(known, hidden=sheet.hidden or was.hidden))
    else:
        namesake = roster.enrol(fight, sheet)
        namesake.listed_as, namesake.next_name = sheet.name, sheet.name if namesake.name != sheet.name else None
    fight.roster.remove(namesake)
    names = {other.name for other in above}
    after = max((place for place, c in enumerate(fight.roster, 1) if c.listed_as in names), default=0)
    fight.roster.insert(after, namesake)


def _is_being_written_down(combatant: Combatant, sheet: Sheet) -> bool:
    """They were about to leave, or were added at the table, and taking them for it would neither reveal nor revive."""
    return combatant.leaving or bool(combatant.standing and (sheet.hidden or not combatant.sheet.hidden))
