"""Checks a combatant's keys and a system's options, whether a file, a phone or a terminal gave them."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from companion.rules.keys import Key, Keys, by_name
from companion.rules.lineup.colours import COLOURS
from companion.rules.reading.names import number_equal_names, same
from companion.rules.reading.values import read_name, read_text
from companion.rules.refusal import BadInput, Refusal, unknown
from companion.rules.state import PARTY, Sheet, Stat, Table, Value
from companion.rules.system import System
from companion.rules.systems import registry

MOST_COMBATANTS = 200
PARTY_WORDS = (PARTY, "pc", "pcs", "player", "players", "player character", "player characters", "hero", "heroes")
_OTHER_SPELLINGS = {"purple": "violet", "gray": "grey"}
_SLIP_OF_THE_PEN = 0.85  # how alike two words are: Pary is, and NPC is not, a slip for a word for the party
Written = tuple[str, Mapping[str, object]]  # where a combatant is written, and their keys
Notify = Callable[[str], None]  # takes a notice: the roster loads, but not all of it may be as was meant


def _read_side(key: str, value: object) -> str:
    side = same(read_name(value, key))
    return PARTY if side.removeprefix("the ").rstrip(".") in PARTY_WORDS else side


def _read_colour(key: str, value: object) -> str:
    colour = _OTHER_SPELLINGS.get(same(str(value)), same(str(value)))
    if colour not in COLOURS:
        raise unknown(key, str(value), COLOURS)
    return colour


def _read_portrait(key: str, value: object) -> str:
    if not re.fullmatch("([0-9a-f]{32})?", str(value)):
        raise BadInput("a portrait is chosen in the combatant's form, on the GM's phone")
    return str(value)


OWN_KEYS = by_name(  # which every system has: these are fields of a Sheet
    Key("", "Name", name="name"),
    Key(PARTY, "Side", reader=_read_side, name="side"),
    Key(1, "How many", least=1, most=999, name="count"),
    Key("", "Colour", ("", *COLOURS), hint="any", reader=_read_colour, name="colour"),
    Key(False, "Turncrier rolls or deals for them", name="auto"),
    Key(False, "Hidden from the players", name="hidden"),
    Key("", "Notes, for you alone", hint="armour, tactics, a stat block", reader=read_text, is_long=True, name="notes"),
    Key("", "", reader=_read_portrait, name="portrait"),
)


def keys_for(*systems: System) -> dict[str, Key[Any]]:
    """A roster may carry every system's keys. Where several declare one, the first of these reads it."""
    return OWN_KEYS | registry.KEYS | by_name(*(key for system in reversed(systems) for key in system.all_keys))


def read_sheet(written: Mapping[str, object], keys: Keys, base: Sheet | None = None) -> Sheet:
    for name in (name for name in written if same(name) not in keys):
        raise unknown("key", name, keys)
    given = {same(name): keys[same(name)].read(name, value) for name, value in written.items()}
    if base is None and "name" not in given:
        raise Refusal("nameless")
    own = {name: given.pop(name) for name in given.keys() & OWN_KEYS}
    stats = (base.stats if base else {}) | given
    for key in keys.values():
        if key.reconcile and given:
            key.reconcile(stats, given)
    stats = {name: value for name, value in stats.items() if name not in keys or value != keys[name].default}
    return replace(base or Sheet(""), **own, stats=stats)


def keys_of(sheet: Sheet) -> dict[str, Stat]:
    """Gives the keys that would be read as that sheet."""
    return {name: getattr(sheet, name) for name in OWN_KEYS} | sheet.stats


def make_table(system: System, options: Mapping[str, object], sheets: list[Sheet]) -> Table:
    named = number_equal_names(sheets)
    numbered = tuple(sheet.name for sheet, written in zip(named, sheets, strict=True) if sheet != written)
    return Table(system.name, read_options(system, options), named, numbered)


def read_roster(
    system: System, options: Mapping[str, object], entries: Iterable[Written], keys: Keys, notify: Notify
) -> Table:
    """Checks a whole roster, whether a file holds it or it was written on the phone."""
    sheets, sides_given = list[Sheet](), False
    for place, written in entries:
        name = str(written.get("name", "")).strip()[:40]
        try:
            if len(sheets) == MOST_COMBATANTS:
                raise Refusal("too-many-combatants", limit=MOST_COMBATANTS)
            sheets.append(read_sheet(written, keys))
        except Refusal as refusal:
            raise refusal.within(f"{place} ({name})" if name and name.isprintable() else place) from None
        sides_given |= "side" in map(same, written)
    table = replace(make_table(system, options, sheets), sides_given=sides_given)
    for doubt in (*_doubts_of_sides(table.sheets), *system.under(table.options).doubts(table.sheets)):
        notify(doubt)
    return table


def _doubts_of_sides(sheets: tuple[Sheet, ...]) -> list[str]:
    sides = list(dict.fromkeys(sheet.side for sheet in sheets))
    slips = [side for side in sides if side != PARTY and get_close_matches(side, PARTY_WORDS, cutoff=_SLIP_OF_THE_PEN)]
    doubts = [f"the side {side!r} makes a foe: did you mean {PARTY!r}?" for side in slips]
    if len(sides) > 1 and PARTY not in sides:
        doubts.append(f"nobody's side is {PARTY!r}, so all are foes")
    return doubts


def read_options(system: System, given: Mapping[str, object]) -> dict[str, Value]:
    """Every option of the system: as given, else its default."""
    for key in given:
        if key not in system.options:
            raise unknown(f"{system.name} option", key, system.options)
    return {key: option.read(key, given.get(key, option.default)) for key, option in system.options.items()}
