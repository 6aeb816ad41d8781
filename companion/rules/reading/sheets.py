"""Checks a combatant's keys and a system's options, whether a file, a phone or a terminal gave them."""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from msgspec.structs import replace

from companion.rules.lineup.colours import COLOURS
from companion.rules.reading.names import number_equal_names, same
from companion.rules.reading.values import (
    HIGHEST_SCORE,
    printed,
    read_name,
    read_number,
    read_printed,
    read_switch,
    switch_of,
)
from companion.rules.refusal import BadInput, Refusal, unknown
from companion.rules.state import PARTY, Sheet, Table, Value
from companion.rules.system import Option, System
from companion.rules.systems.savage_worlds import EDGES

MOST_COMBATANTS = 200
KEYS = tuple(key for key in Sheet.__struct_fields__ if key != "former_names")
RANGES = {
    "reaction": (-99, HIGHEST_SCORE),
    "dice": (0, 99),
    "intuition": (0, 99),
    "edge": (0, 99),
    "logic": (0, 99),
    "passes": (1, 99),
    "data_processing": (0, 99),
    "tokens": (0, 99),
    "modifier": (-99, 99),
    "count": (1, 999),
}
_OTHER_INITIATIVES = ("astral", "cold_sim", "hot_sim")
_SPEEDS = {"fast": "fast", "normal": "normal", "slow": "slow", "fast as lightning": "fast", "slow as molasses": "slow"}
PARTY_WORDS = (PARTY, "pc", "pcs", "player", "players", "player character", "player characters", "hero", "heroes")
_OTHER_SPELLINGS = {"purple": "violet", "gray": "grey"}
_SLIP_OF_THE_PEN = 0.85  # how alike two words are: Pary is, and NPC is not, a slip for a word for the party
Written = tuple[str, Mapping[str, object]]  # where a combatant is written, and their keys
Notify = Callable[[str], None]  # takes a notice: the roster loads, but not all of it may be as was meant


def _read_edges(value: object) -> tuple[str, ...]:
    words = value if isinstance(value, list | tuple) else re.split("[,;/|]", str(value))
    edges = [edge for word in words if (edge := same(str(word)).replace(" ", "-"))]
    for edge in edges:
        if edge not in EDGES:
            raise unknown("edge", edge, EDGES)
    return tuple(dict.fromkeys(edges))


def _read_initiative(value: object, dice: int | None) -> dict[str, int | None]:
    """With nothing, the score goes by reaction again. `dice` is that key's value, if it was given too."""
    if not same(str(value)):
        return {"initiative": None}
    roll = read_printed("initiative", value)
    if dice not in (None, roll.dice):
        raise BadInput(f"initiative is {printed(roll)}, but dice is {dice}: make them agree, or leave one out")
    return {"initiative": roll.flat, "dice": roll.dice}


def _read_other_initiative(key: str, value: object) -> str:
    if same(str(value)) in ("", "-") or switch_of(value) is False:
        return ""
    return "yes" if key == "astral" and switch_of(value) else printed(read_printed(key, value))


def _read_colour(value: object) -> str:
    colour = _OTHER_SPELLINGS.get(same(str(value)), same(str(value)))
    if colour not in ("", *COLOURS):
        raise unknown("colour", str(value), COLOURS)
    return colour


def _read_key(key: str, value: object) -> object:
    if key == "name":
        return read_name(value)
    if key == "side":
        side = same(read_name(value, key))
        return PARTY if side.removeprefix("the ").rstrip(".") in PARTY_WORDS else side
    if key == "edges":
        return _read_edges(value)
    if key in _OTHER_INITIATIVES:
        return _read_other_initiative(key, value)
    if key == "edge" and re.search("[a-z]{3}", same(str(value))):
        raise BadInput(f"edge is Shadowrun's number, not {str(value)[:40]!r}: Savage Worlds' go under `edges`")
    if key in RANGES:
        augmented = re.fullmatch(r"\s*[0-9]+\s*\(([0-9]+)\)\s*", same(str(value)))  # as in 4 (6)
        return read_number(key, augmented[1] if augmented else value, *RANGES[key])
    if key in ("auto", "hidden"):
        return read_switch(key, value)
    if key == "colour":
        return _read_colour(value)
    if key == "portrait":
        if not re.fullmatch("([0-9a-f]{32})?", str(value)):
            raise BadInput("a portrait is chosen in the combatant's form, on the GM's phone")
        return str(value)
    if key == "speed":
        speed = same(str(value)).lstrip("# ")
        if speed not in _SPEEDS:
            raise unknown("speed", str(value), ("fast", "normal", "slow"))
        return _SPEEDS[speed]
    raise unknown("key", key, KEYS)


def read_sheet(keys: Mapping[str, object], base: Sheet | None = None) -> Sheet:
    values: dict[str, Any] = {key: _read_key(key, value) for key, value in keys.items() if key != "initiative"}
    if "initiative" in keys:
        values |= _read_initiative(keys["initiative"], values.get("dice"))
    if base is None and "name" not in values:
        raise Refusal("nameless")
    sheet = replace(base, **values) if base else Sheet(**values)
    if sheet.flat + 6 * sheet.dice > HIGHEST_SCORE:
        raise Refusal("score-too-high", reaction=sheet.flat, dice=sheet.dice, limit=HIGHEST_SCORE)
    return sheet


def make_table(system: System, options: Mapping[str, object], sheets: list[Sheet]) -> Table:
    named = number_equal_names(sheets)
    numbered = tuple(sheet.name for sheet, written in zip(named, sheets, strict=True) if sheet != written)
    return Table(system.name, read_options(system, options), named, numbered)


def read_roster(system: System, options: Mapping[str, object], entries: Iterable[Written], notify: Notify) -> Table:
    """Checks a whole roster, whether a file holds it or it was written on the phone."""
    sheets, sides_given = list[Sheet](), False
    for place, keys in entries:
        name = str(keys.get("name", "")).strip()[:40]
        try:
            if len(sheets) == MOST_COMBATANTS:
                raise Refusal("too-many-combatants", limit=MOST_COMBATANTS)
            sheets.append(read_sheet(keys))
        except Refusal as refusal:
            raise refusal.within(f"{place} ({name})" if name and name.isprintable() else place) from None
        sides_given |= "side" in keys
    table = replace(make_table(system, options, sheets), sides_given=sides_given)
    for doubt in (*_doubts_of_sides(table.sheets), *system.doubts(table.sheets)):
        notify(doubt)
    return table


def _doubts_of_sides(sheets: tuple[Sheet, ...]) -> list[str]:
    sides = list(dict.fromkeys(sheet.side for sheet in sheets))
    slips = [side for side in sides if side != PARTY and get_close_matches(side, PARTY_WORDS, cutoff=_SLIP_OF_THE_PEN)]
    doubts = [f"the side {side!r} makes a foe: did you mean {PARTY!r}?" for side in slips]
    if len(sides) > 1 and PARTY not in sides:
        doubts.append(f"nobody's side is {PARTY!r}, so all are foes")
    return doubts


def _read_option(key: str, value: object, option: Option) -> Value:
    if isinstance(option.default, bool):
        return read_switch(key, value)
    if isinstance(option.default, int):
        return read_number(key, value, option.least, option.most)
    if same(str(value)) not in option.choices:
        raise unknown(f"value for {key},", str(value), option.choices)
    return same(str(value))


def read_options(system: System, given: Mapping[str, object]) -> dict[str, Value]:
    """Every option of the system: as given, else its default."""
    for key in given:
        if key not in system.options:
            raise unknown(f"{system.name} option", key, system.options)
    return {key: _read_option(key, given.get(key, option.default), option) for key, option in system.options.items()}
