"""When two names are the same, and how equal ones are numbered."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from companion.rules.state import Sheet

LONGEST_NAME = 100
_PLAIN_LETTERS = {ord("！") + step: ord("!") + step for step in range(94)}  # for the full-width ones


def tidy(text: str) -> str:
    """One spelling for what looks the same: composed letters, single spaces, no invisible padding."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", text)).split())


def same(name: str) -> str:
    """A key under which names that a GM would take for one are equal."""
    return tidy(name).translate(_PLAIN_LETTERS).casefold()


def quote(text: str) -> str:
    """As a command takes it."""
    return '"' + text.replace('"', '""') + '"'


def in_order(names: Iterable[str]) -> list[str]:
    """Room 2 comes before Room 10."""
    return sorted(names, key=lambda name: re.sub("[0-9]+", lambda digits: digits[0].zfill(LONGEST_NAME), same(name)))


def free_name(name: str, taken: Iterable[str], start: int = 1) -> str:
    keys, number = {same(other) for other in taken}, start
    while same(numbered := f"{name[: LONGEST_NAME - 4]} {number}") in keys:
        number += 1
    return numbered


def unnumbered(name: str) -> str:
    """Goblin, for Goblin 2."""
    return re.sub(" [0-9]{1,3}$", "", name)


def number_equal_names(sheets: list[Sheet]) -> tuple[Sheet, ...]:
    """The visible are numbered first, and as if the hidden were absent: a gap would give one away."""
    everyone = Counter(same(sheet.name) for sheet in sheets)
    visible = Counter(same(sheet.name) for sheet in sheets if not sheet.hidden)
    named, taken = list(sheets), [sheet.name for sheet in sheets]
    kept = set[str]()
    for place, sheet in sorted(enumerate(sheets), key=lambda item: item[1].hidden):
        key, base = same(sheet.name), unnumbered(sheet.name)
        if (everyone if sheet.hidden else visible)[key] == 1:
            kept.add(key)
        elif base == sheet.name or key in kept:
            own_number = int(sheet.name.removeprefix(base) or 0)
            taken.append(free_name(base, taken, max(own_number, 2 if visible[key] == 1 else 1)))
            named[place] = replace(sheet, name=taken[-1])
        else:  # the first Guard 1 stays so, and the next is Guard 2
            kept.add(key)
    return tuple(named)
