"""Reads one value, as a person or a spreadsheet wrote it."""

import re
import unicodedata

from companion.rules.names import LONGEST_NAME, same, tidy
from companion.rules.refusal import Refusal

HIGHEST_SCORE = 999
_SWITCHES = dict.fromkeys(("yes", "true", "1", "y", "x", "✓"), True) | dict.fromkeys(("no", "false", "0", "n"), False)


def read_name(value: object, key: str = "name") -> str:
    if not isinstance(value, str):
        raise Refusal("not-text", key=key, value=value)
    name = tidy(value)
    if not name:
        raise Refusal("empty-text", key=key)
    if len(name) > LONGEST_NAME:
        raise Refusal("text-too-long", key=key, length=len(name), limit=LONGEST_NAME)
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise Refusal("control-character", key=key, text=name)
    return name


def read_number(key: str, value: object, least: int, most: int) -> int:
    text = unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]+)?[eE]\+0?[0-9]", text):
        text = f"{float(text):.12g}"
    # A spreadsheet may hand over 6 as 6.0 or 6,00, or, as above, 6E+00.
    whole = re.fullmatch(r"([+-]?[0-9]{1,12})(?:[.,]0{1,2})?", text)
    if not whole or not least <= int(whole[1]) <= most:
        raise Refusal("not-a-number", key=key, least=least, most=most, text=text[:40])
    return int(whole[1])


def read_switch(key: str, value: object) -> bool:
    try:
        return _SWITCHES[same(str(value))]
    except KeyError:
        raise Refusal("not-a-switch", key=key, text=str(value)[:40]) from None
