"""When two names are the same, and how equal ones are numbered."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from companion.rules.state import Sheet

LONGEST_NAME = 100


def tidy(text: str) -> str:
    """One spelling for what looks the same: composed letters, single spaces, no invisible padding."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\ufeff\u200b]", "", text)).split())


def same(name: str) -> str:
    """A key under which names that a GM would take for one are equal."""
    return tidy(name).casefold()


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
    for place, sheet in sorted(enumerate(sheets), key=lambda item: item[1].hidden):
        if (everyone if sheet.hidden else visible)[same(sheet.name)] > 1:
            taken.append(free_name(sheet.name, taken, 2 if visible[same(sheet.name)] == 1 else 1))
            named[place] = replace(sheet, name=taken[-1])
    return tuple(named)
