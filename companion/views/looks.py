"""Each combatant's colour and initials."""

import unicodedata
import zlib

from companion.rules.names import same
from companion.rules.sheets import COLOURS
from companion.rules.state import PARTY, Combatant

# All are light enough to bear dark letters, and to show on the dark screen.
_SHADES = "#ff7b72 #ffa657 #f2d65c #b5e06a #62d28f #5fd4d0 #7cc4ff #8f9dff #c49bff #ff9bd2 #d9b99b #c3cad6"
PALETTE = dict(zip(COLOURS, _SHADES.split(), strict=True))
_BRIGHT, _DULL = COLOURS[:10], COLOURS[10:]
_STRIDE = 3  # round the bright ones, so that the next try is no near shade


def colours(roster: list[Combatant]) -> dict[int, str]:
    """A name keeps its colour from fight to fight, as far as it is free. The party chooses first, the hidden last."""
    chosen: dict[int, str] = {}
    for one in sorted(roster, key=lambda one: (one.sheet.hidden, not one.sheet.colour, one.sheet.side != PARTY)):
        start, taken = zlib.crc32(same(one.name).encode()), set(chosen.values())
        tries = [*(_BRIGHT[(start + step * _STRIDE) % len(_BRIGHT)] for step in range(len(_BRIGHT))), *_DULL]
        chosen[one.id] = one.sheet.colour or next((colour for colour in tries if colour not in taken), tries[0])
    return {id: PALETTE[colour] for id, colour in chosen.items()}


def initials(name: str) -> str:
    """OW for Old Wen, and G2 for Goblin 2."""
    words = [word for part in name.split() if (word := "".join(filter(str.isalnum, part)))] or ["?"]
    first, last = words[0][0].upper(), words[-1]
    if len(words) == 1:
        return first
    if last.isdigit():
        return first + last[-2:]
    return first + last[0].upper() if unicodedata.name(first[0], "").startswith(("LATIN", "GREEK", "CYR")) else first
