"""Cards and d12 faces, as the short strings that commands, saves and the screen all use."""

from companion.rules.refusal import Refusal

JOKER = "JOKER"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = "SHDC"
SIGNS = "♠♥♦♣"
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)
D12 = tuple(str(face) for face in range(1, 13))

# Ace 1 to king 13; a d12 face counts as itself.
PIPS = {card: RANKS.index(card[:-1]) + 1 for card in DECK} | {face: int(face) for face in D12}
# Phones send a variation selector after a suit sign.
_LETTERS = str.maketrans(SIGNS + "♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")


def is_card(face: str) -> bool:
    return not face.isdigit()


def read_card(text: str) -> str:
    card = text.upper().translate(_LETTERS)
    card = "10" + card[1:] if card.startswith("T") else card
    if card != JOKER and card not in DECK:
        raise Refusal("not-a-card", text=text)
    return card


def read_roll(text: str) -> str:
    if text.lstrip("0") not in D12:
        raise Refusal("not-a-roll", text=text)
    return text.lstrip("0")


def read_face(text: str) -> str:
    return read_roll(text) if text.isdigit() else read_card(text)


def pretty(face: str) -> str:
    if face == JOKER:
        return "a joker"
    return face[:-1] + SIGNS[SUITS.index(face[-1])] if is_card(face) else face


def a_rank(pips: int, dice: bool = False) -> str:
    """'a 9', 'an 8', 'a queen'."""
    name = str(pips) if dice else {1: "ace", 11: "jack", 12: "queen", 13: "king", 14: "ace"}.get(pips, str(pips))
    return ("an " if name in ("8", "11", "ace") else "a ") + name
