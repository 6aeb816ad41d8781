"""Checks a combatant's keys and a system's options, whether a file, a phone or a terminal gave them."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from companion.rules.colours import COLOURS
from companion.rules.names import number_equal_names, same
from companion.rules.refusal import BadInput, Refusal, unknown
from companion.rules.state import PARTY, Sheet, Table, Value
from companion.rules.system import Option, System
from companion.rules.systems.savage_worlds import EDGES
from companion.rules.values import HIGHEST_SCORE, SWITCHES, printed, read_name, read_number, read_printed, read_switch

MOST_COMBATANTS = 200
KEYS = tuple(key for key in Sheet.__struct_fields__ if key != "former_names")
RANGES = {
    "reaction": (-99, HIGHEST_SCORE),
    "dice": (0, 99),
    "intuition": (0, 99),
    "edge": (0, 99),
    "passes": (1, 99),
    "data_processing": (0, 99),
    "tokens": (0, 99),
    "modifier": (-99, 99),
    "count": (1, 999),
}
OTHER_INITIATIVES = ("astral", "cold_sim", "hot_sim")
_SPEEDS = {"fast": "fast", "normal": "normal", "slow": "slow", "fast as lightning": "fast", "slow as molasses": "slow"}
PARTY_WORDS = (PARTY, "pc", "pcs", "player", "players", "player character", "player characters", "hero", "heroes")


def _read_edges(value: object) -> tuple[str, ...]:
    words = value if isinstance(value, list | tuple) else re.split("[,;/|]", str(value))
    edges = [edge for word in words if (edge := same(str(word)).replace(" ", "-"))]
    for edge in edges:
        if edge not in EDGES:
            raise unknown("edge", edge, EDGES)
    return tuple(dict.fromkeys(edges))


def _read_initiative(value: object) -> dict[str, int | None]:
    """With nothing, the score goes by reaction again."""
    if not same(str(value)):
        return {"initiative": None}
    roll = read_printed("initiative", value)
    return {"initiative": roll.flat, "dice": roll.dice}


def _read_other_initiative(key: str, value: object) -> str:
    text = same(str(value))
    if text == "-" or not SWITCHES.get(text, bool(text)):
        return ""
    return "yes" if key == "astral" and text in SWITCHES else printed(read_printed(key, value))


def _read_key(key: str, value: object) -> object:
    if key == "name":
        return read_name(value)
    if key == "side":
        side = read_name(value, key).casefold()
        return PARTY if side.removeprefix("the ") in PARTY_WORDS else side
    if key == "edges":
        return _read_edges(value)
    if key in OTHER_INITIATIVES:
        return _read_other_initiative(key, value)
    if key in RANGES:
        augmented = re.fullmatch(r"\s*[0-9]+\s*\(([0-9]+)\)\s*", str(value))  # as in 4 (6)
        return read_number(key, augmented[1] if augmented else value, *RANGES[key])
    if key in ("auto", "hidden"):
        return read_switch(key, value)
    if key == "colour":
        if same(str(value)) not in ("", *COLOURS):
            raise unknown("colour", str(value), COLOURS)
        return same(str(value))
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
        parts = _read_initiative(keys["initiative"])
        values |= {"initiative": None} if "dice" in keys else parts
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
