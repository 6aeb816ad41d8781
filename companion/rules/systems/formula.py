"""Reads the initiative and the ties of a GM's own game. The text is parsed, and never evaluated."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from companion.rules.cards import MOST_SIDES
from companion.rules.reading.names import same
from companion.rules.reading.values import HIGHEST_SCORE
from companion.rules.refusal import BadInput
from companion.rules.state import Sheet

CARD = "card"
LONGEST, MOST_DICE = 200, 40
_TOKEN = re.compile(r"[0-9]*[dD]%|\w+|\S")
_DICE = re.compile("([0-9]*)[dw]([0-9]+|%)")  # in German a die is a W
_SIGNS = {"+": 1, "-": -1, "−": -1, "–": -1}
_NOT_KEYS = Sheet.__struct_fields__


class Formula(NamedTuple):
    """Each die and key comes with its sign, which is 1 or -1."""

    number: int
    dice: tuple[tuple[int, int], ...]  # by their sides
    keys: tuple[tuple[int, str], ...]


class _Token(NamedTuple):
    word: str
    where: str  # for a message

    def refusal(self, why: str) -> BadInput:
        return BadInput(f"{self.where}: {why}")


def _tokens(option: str, text: str) -> Iterator[_Token]:
    """The last has no word, and stands for the end."""
    if len(text) > LONGEST:
        raise BadInput(f"{option} is {len(text)} characters long; the limit is {LONGEST}")
    for match in _TOKEN.finditer(text):
        yield _Token(same(match[0]) or match[0], f"{option} {text!r}, at character {match.start() + 1}")
    yield _Token("", f"{option} {text!r}, at its end (character {len(text.rstrip()) + 1})")


def _key(token: _Token, wanted: str) -> str:
    if not token.word:
        raise token.refusal(f"{wanted} is missing")
    if not token.word.isidentifier() or _DICE.fullmatch(token.word):
        raise token.refusal(f"{token.word!r} is not {wanted}")
    if token.word in (CARD, "cards"):
        raise token.refusal(f"{token.word!r} cannot name a number. To draw one card each, write just {CARD!r}")
    if token.word in _NOT_KEYS:
        raise token.refusal(f"{token.word!r} has another meaning, so it cannot name a number: choose another word")
    return token.word


def read_formula(text: str) -> Formula:
    """Reads whole numbers, keys and dice, with + and - between them."""
    number, dice, keys = 0, list[tuple[int, int]](), list[tuple[int, str]]()
    tokens = _tokens("initiative", text)
    token, is_first = next(tokens), True
    while token.word or is_first:
        sign = _SIGNS.get(token.word, 1)
        if token.word in _SIGNS:
            token = next(tokens)
        elif not is_first:
            advice = ": join the words of a key with _" if token.word.isidentifier() else ""
            raise token.refusal(f"only + or - can come here, not {token.word!r}{advice}")
        if re.fullmatch("[0-9]+", token.word):
            if abs(number := number + sign * int(token.word)) > HIGHEST_SCORE:
                raise token.refusal(f"the numbers can come to {HIGHEST_SCORE} at most")
        elif thrown := _DICE.fullmatch(token.word):
            count, sides = int(thrown[1] or 1), int(thrown[2].replace("%", "100"))
            if not 2 <= sides <= MOST_SIDES:
                raise token.refusal(f"a die has 2 to {MOST_SIDES} sides, not {sides}")
            if not 1 <= count <= MOST_DICE - len(dice):
                raise token.refusal(f"there can be 1 to {MOST_DICE} dice in all")
            dice += [(sign, sides)] * count
        else:
            keys.append((sign, _key(token, "a whole number, a key or a die")))
        token, is_first = next(tokens), False
    return Formula(number, tuple(dice), tuple(keys))


def read_ties(text: str) -> tuple[str, ...]:
    """Reads keys, with commas between them."""
    tokens, keys = _tokens("ties", text), list[str]()
    while (token := next(tokens)).word:
        keys.append(_key(token, "a key"))
        if not (token := next(tokens)).word:
            break
        if token.word != ",":
            raise token.refusal(f"only a comma can come here, not {token.word!r}")
    return tuple(keys)
