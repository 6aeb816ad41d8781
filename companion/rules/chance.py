"""Turncrier's own dice and deck."""

from collections import Counter

from companion.rules.cards import JOKER, Card, Deck, Die, Face, die
from companion.rules.refusal import Refusal
from companion.rules.state import Drawn, Fight, Round

_64 = 2**64 - 1
_MOST_TRIES = 50  # for a hidden one's card: after these the deck is all but out, and any card serves


def below(fight: Fight, limit: int, in_secret: bool = False) -> int:
    """The fight's next random number, from 0 up to `limit`: SplitMix64, whose whole state is a counter.

    The hidden have a counter of their own, which runs downwards, so that their draws never change the table's.
    """
    if in_secret:
        fight.secret_draws += 1
    else:
        fight.draws += 1
    count = -fight.secret_draws if in_secret else fight.draws
    z = (fight.seed * 0xD1342543DE82EF95 + count * 0x9E3779B97F4A7C15) & _64
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 & _64
    z = (z ^ z >> 27) * 0x94D049BB133111EB & _64
    return (z ^ z >> 31) * limit >> 64


def roll(fight: Fight, sides: int, in_secret: bool = False) -> Die:
    return die(sides)[below(fight, sides, in_secret)]


def unseen(deck: Deck, drawn: Drawn) -> dict[Card, int]:
    """What is left in the deck."""
    left = dict.fromkeys(deck.cards, deck.packs + drawn.spare_packs) | {JOKER: deck.copies(JOKER)}
    for card, count in (*drawn.seen.items(), *drawn.earlier.items()):
        if card in left:
            left[card] -= count
    return {card: count for card, count in left.items() if count > 0}


def draw(fight: Fight, deck: Deck) -> Card | None:
    """A card that has not been seen, or None if the deck has run out."""
    drawn, size = fight.round.drawn, len(deck.cards)
    plain = size * (deck.packs + drawn.spare_packs)
    for _ in range(6):  # trying places in the full deck is far quicker than listing what is left
        place = below(fight, plain + deck.copies(JOKER))
        copy, card = (place // size, deck.cards[place % size]) if place < plain else (place - plain, JOKER)
        if copy >= drawn.missing(card):
            break
    else:
        if not (left := list(Counter(unseen(deck, drawn)).elements())):
            return None
        card = left[below(fight, len(left))]
    drawn.take(card)
    return card


def draw_in_secret(fight: Fight, deck: Deck) -> Card:
    """A card that nobody holds. It stays in the table's deck, where its absence would show."""
    held = fight.round.held(hidden=True)
    # It tries places in a full deck, so a correction at the table changes the card only if it names that very one.
    for _ in range(_MOST_TRIES):
        place = below(fight, len(deck.cards) + deck.jokers, in_secret=True)
        card = deck.cards[place] if place < len(deck.cards) else JOKER
        if fight.round.drawn.missing(card) + held.count(card) < deck.copies(card):
            break
    return card


def restock(deck: Deck, drawn: Drawn, held: list[Face]) -> None:
    """Shuffle back every card but the jokers and those still `held`; if there are none, open another pack."""
    drawn.earlier = {}
    if not unseen(deck, drawn):
        drawn.seen = {card: held.count(card) for card in held} | {JOKER: drawn.seen.get(JOKER, 0)}
        drawn.real = [card for card in drawn.real if card in drawn.seen]
    if not unseen(deck, drawn):
        drawn.spare_packs += 1


def show(deck: Deck, round: Round, card: Face, in_secret: bool = False) -> None:
    """Count a real card, or refuse it if the table has shown it already. One for a hidden hand is only checked."""
    shown = round.drawn.real + round.held(hidden=True) if in_secret else round.drawn.real
    if shown.count(card) >= deck.copies(card):
        if card is JOKER:
            raise Refusal("too-many-jokers", limit=deck.copies(card))
        raise Refusal("already-seen", face=card)
    if not in_secret:
        round.drawn.real.append(card)
        round.drawn.take(card)
