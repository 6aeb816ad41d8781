"""Reads one value, as a person or a spreadsheet wrote it."""

import re
import unicodedata

from companion.rules.reading.names import LONGEST_NAME, same, tidy
from companion.rules.refusal import Refusal

HIGHEST_SCORE = 999
LONGEST_TEXT = 4000
# A cross other than the letter x is in neither list: some tick with it, and some say no.
_YES = "yes y true 1 1.0 x ✓ ✔ ✅ ☑ 🗸 🗹 ja j wahr waar oui vrai sí si sì sim verdadero verdadeiro vero tak да はい 是"
_NO = "no n false 0 0.0 ☐ ⬜ nein nee nej nei falsch onwaar non faux não nao falso nie нет いいえ 否"
_SWITCHES = dict.fromkeys(_YES.split(), True) | dict.fromkeys(_NO.split(), False)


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


def read_text(key: str, value: object) -> str:
    """It keeps its lines, and loses any other character that cannot be shown."""
    if isinstance(value, list | dict):
        raise Refusal("not-text", key=key, value=value)
    lines = (re.sub("[\0-\x1f\x7f-\x9f\ud800-\udfff]", " ", line) for line in str(value).splitlines())
    if len(text := "\n".join(map(tidy, lines)).strip()) > LONGEST_TEXT:
        raise Refusal("text-too-long", key=key, length=len(text), limit=LONGEST_TEXT)
    return text


def read_number(key: str, value: object, least: int, most: int) -> int:
    text = unicodedata.normalize("NFKC", str(value)).strip().replace("−", "-")
    if re.fullmatch(r"[+-]?[0-9](\.[0-9]+)?[eE]\+0?[0-9]", text):
        text = f"{float(text):.12g}"
    # A spreadsheet may hand over 6 as 6.0 or 6,00, or, as above, 6E+00.
    whole = re.fullmatch(r"([+-]?[0-9]{1,12})(?:[.,]0{1,2})?", text)
    if not whole or not least <= int(whole[1]) <= most:
        raise Refusal("not-a-number", key=key, least=least, most=most, text=text[:40])
    return int(whole[1])


def switch_of(value: object) -> bool | None:
    """Returns None for what is neither a yes nor a no. A phone's keyboard puts an unseen U+FE0F after a tick."""
    return _SWITCHES.get(same(str(value)).rstrip("!.\ufe0e\ufe0f "))


def read_switch(key: str, value: object) -> bool:
    if (switch := switch_of(value)) is None:
        raise Refusal("not-a-switch", key=key, text=str(value)[:40])
    return switch
