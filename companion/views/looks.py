"""The shade of each colour, and a name's initials."""

import unicodedata

from companion.rules.lineup.colours import COLOURS

# All are light enough to bear dark letters, and to show on the dark screen.
_SHADES = "#ff7b72 #ffa657 #f2d65c #b5e06a #62d28f #5fd4d0 #7cc4ff #8f9dff #c49bff #ff9bd2 #d9b99b #c3cad6"
PALETTE = dict(zip(COLOURS, _SHADES.split(), strict=True))


def initials(name: str) -> str:
    """OW for Old Wen, and G2 for Goblin 2."""
    words = [word for part in name.split() if (word := "".join(filter(str.isalnum, part)))] or ["?"]
    first, last = words[0][0].upper(), words[-1]
    if len(words) == 1:
        return first
    if last.isdigit():
        return first + last[-2:]
    return first + last[0].upper() if unicodedata.name(first[0], "").startswith(("LATIN", "GREEK", "CYR")) else first
