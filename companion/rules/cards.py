"""Cards and the faces of dice, as the short strings that commands, saves and the screen all use."""

import re

from companion.rules.refusal import Refusal

JOKER = "JOKER"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "SHDC"
SIGNS = "♠♥♦♣"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
D12 = tuple(str(face) for face in range(1, 13))
D6 = tuple(f"d6:{face}" for face in range(1, 7))
DIE = re.compile(r"d[0-9]+:\S*", re.IGNORECASE)  # a roll that names its die

# Ace 1 to king 13; a d12 face counts as itself.
PIPS = {card: RANKS.index(card[:-1]) + 1 for card in DECK} | {face: int(face) for face in D12}
# Phones send a variation selector after a suit sign.
_LETTERS = str.maketrans(SIGNS + "♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


def is_card(face: str) -> bool:
    return not face.isdigit() and face not in D6


def read_card(text: str) -> str:
    card = text.upper().translate(_LETTERS)
    card = "10" + card[1:] if card.startswith("T") else card
    if card != JOKER and card not in DECK:
        raise Refusal("not-a-card", text=text)
    return card


def read_roll(text: str) -> str:
    """`7` and `d12:7` are one roll."""
    die, _, number = text.lower().partition(":") if DIE.fullmatch(text) else ("d12", "", text)
    face = f"d6:{number.lstrip('0')}" if die == "d6" else number.lstrip("0")
    if die not in ("d6", "d12"):
        raise Refusal("not-a-die", text=text)
    if face not in (D6 if die == "d6" else D12):
        raise Refusal("not-a-d6" if die == "d6" else "not-a-roll", text=text)
    return face


def read_face(text: str) -> str:
    return read_roll(text) if text.isdigit() or DIE.fullmatch(text) else read_card(text)


def die_of(roll: str) -> tuple[str, int]:
    """Its kind and its number."""
    return "d6" if roll in D6 else "d12", int(roll.removeprefix("d6:"))


def pretty(face: str) -> str:
    if face == JOKER:
        return "a joker"
    return face[:-1] + SIGNS[SUITS.index(face[-1])] if is_card(face) else face.removeprefix("d6:")


def a_rank(pips: int, dice: bool = False) -> str:
    """'a 9', 'an 8', 'a queen'."""
    name = str(pips) if dice else {1: "ace", 11: "jack", 12: "queen", 13: "king", 14: "ace"}.get(pips, str(pips))
    return ("an " if name in ("8", "11", "ace") else "a ") + name
