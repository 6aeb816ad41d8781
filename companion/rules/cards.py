"""Cards, dice and decks, as values. Text is only their spelling, in a command, a file or the state."""

import re
from functools import cache
from typing import ClassVar, NamedTuple

from companion.rules.refusal import Refusal

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = {"S": "♠", "H": "♥", "D": "♦", "C": "♣"}
MOST_SIDES = 100
DIE = re.compile(r"d[0-9]+:\S*", re.IGNORECASE)  # a roll that names its die
# Phones send a variation selector after a suit sign.
_LETTERS = str.maketrans("♠♥♦♣♤♡♢♧", "SHDCSHDC", "\ufe0e\ufe0f")


class Face:
    """What a card or a die shows. Each is made only once, by `DECK` or by `die`, so equal faces are one object."""

    noun: ClassVar[str]

    def __init__(self, text: str, pretty: str) -> None:
        self.text, self.pretty = text, pretty  # as it is typed, and as it is told of
        self.short = text.removeprefix("d12:")  # as the state and the log have it

    def __repr__(self) -> str:
        return self.short


class Card(Face):
    noun = "card"

    def __init__(self, rank: str, suit: str = "") -> None:
        super().__init__(rank + suit, rank + SUITS[suit] if suit else "a joker")
        self.rank, self.suit = rank, suit


class Die(Face):
    noun = "roll"

    def __init__(self, sides: int, number: int) -> None:
        super().__init__(f"d{sides}:{number}", str(number))
        self.sides, self.number = sides, number


_DICE: dict[int, tuple[Die, ...]] = {}


def die(sides: int) -> tuple[Die, ...]:
    """Returns the faces of that die, the 1 first."""
    return _DICE.get(sides) or _DICE.setdefault(sides, tuple(Die(sides, n) for n in range(1, sides + 1)))


JOKER = Card("JOKER")
DECK = tuple(Card(rank, suit) for suit in SUITS for rank in RANKS)
D6, D12 = die(6), die(12)
_CARDS = {card.text: card for card in (*DECK, JOKER)}
# Ace 1 to king 13; a d12's face counts as itself.
PIPS: dict[Face, int] = {**{card: RANKS.index(card.rank) + 1 for card in DECK}, **{face: face.number for face in D12}}


class Deck(NamedTuple):
    """All that is shuffled together."""

    cards: tuple[Card, ...] = DECK  # of one pack, less its jokers
    packs: int = 1
    jokers: int = 2  # in each pack

    def copies(self, card: Face) -> int:
        return self.packs * (self.jokers if card is JOKER else 1)


def read_card(text: str) -> Card:
    if not (card := _CARDS.get(re.sub("^T", "10", text.upper().translate(_LETTERS)))):
        raise Refusal("not-a-card", text=text)
    return card


def read_roll(text: str, bare: int = 12) -> Die:
    """`bare` is the die that a number alone stands for, by its sides."""
    kind, _, number = text[1:].partition(":") if DIE.fullmatch(text) else (str(bare), "", text)
    if not 2 <= (sides := int(kind[:9])) <= MOST_SIDES:
        raise Refusal("not-a-die", text=text, most=MOST_SIDES)
    if not (face := next((face for face in die(sides) if face.pretty == number.lstrip("0")), None)):
        raise Refusal("not-a-d6" if sides == 6 else "not-a-roll", text=text, sides=sides)
    return face


def read_face(text: str, bare: int = 12) -> Face:
    return read_roll(text, bare) if text.isdigit() or DIE.fullmatch(text) else read_card(text)


def spelling(face: Face) -> str:
    """This is msgspec's `enc_hook` for whatever holds faces."""
    return face.text


_stored_roll = cache(read_roll)


def from_spelling(kind: type, text: str) -> Face:
    """And this is its `dec_hook`."""
    try:
        return _CARDS.get(text) or _stored_roll(text)
    except Refusal:
        raise ValueError(f"{text!r} is not a card or a roll") from None


def dice_named(sides: list[int]) -> str:
    """Such as "2d6 and 1d10"."""
    return " and ".join(f"{sides.count(kind)}d{kind}" for kind in dict.fromkeys(sides))
