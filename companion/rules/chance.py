"""Turncrier's own dice and deck."""

from companion.rules.cards import DECK, JOKER
from companion.rules.refusal import Refusal
from companion.rules.state import Fight, Round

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


def roll(fight: Fight, faces: tuple[str, ...], in_secret: bool = False) -> str:
    return faces[below(fight, len(faces), in_secret)]


def copies(round: Round, card: str) -> int:
    """How many of a card the table's decks hold."""
    return int(round.options.get("decks", 1)) * (int(round.options.get("jokers", 2)) if card == JOKER else 1)


def unseen(round: Round) -> dict[str, int]:
    """What is left in the deck."""
    left = {
        card: copies(round, card) + round.spare_decks - round.seen.get(card, 0) - round.discards.get(card, 0)
        for card in DECK
    }
    left[JOKER] = copies(round, JOKER) - round.seen.get(JOKER, 0)
    return {card: count for card, count in left.items() if count > 0}


def draw(fight: Fight) -> str | None:
    """A card that has not been seen, or None if the deck has run out."""
    round = fight.round
    decks, jokers = int(round.options["decks"]), int(round.options["jokers"])
    plain = 52 * (decks + round.spare_decks)
    for _ in range(6):  # trying places in the full deck is far quicker than listing what is left
        place = below(fight, plain + jokers * decks)
        copy, card = (place // 52, DECK[place % 52]) if place < plain else (place - plain, JOKER)
        if copy >= round.seen.get(card, 0) + round.discards.get(card, 0):
            break
    else:
        left = [card for card, count in unseen(round).items() for _ in range(count)]
        if not left:
            return None
        card = left[below(fight, len(left))]
    take_from_the_deck(round, card)
    return card


def draw_in_secret(fight: Fight) -> str:
    """A card that nobody holds. It stays in the table's deck, where its absence would show."""
    round, held = fight.round, _held_in_secret(fight.round)
    # It tries places in a full deck, so a correction at the table changes the card only if it names that very one.
    for _ in range(_MOST_TRIES):
        place = below(fight, len(DECK) + int(round.options["jokers"]), in_secret=True)
        card = DECK[place] if place < len(DECK) else JOKER
        if round.seen.get(card, 0) + round.discards.get(card, 0) + held.count(card) < copies(round, card):
            break
    return card


def _held_in_secret(round: Round) -> list[str]:
    return [card for entry in round.entrants(hidden=True).values() for card in entry.hand]


def restock(round: Round, held: list[str]) -> None:
    """Shuffle back every card but the jokers and those still `held`; if there are none, open another deck."""
    round.discards = {}
    if not unseen(round):
        round.seen = {card: held.count(card) for card in held} | {JOKER: round.seen.get(JOKER, 0)}
        round.real = [card for card in round.real if card in round.seen]
    if not unseen(round):
        round.spare_decks += 1


def show(round: Round, card: str, in_secret: bool = False) -> None:
    """Count a real card, or refuse it if the table has shown it already. One for a hidden hand is only checked."""
    limit, shown = copies(round, card), round.real + _held_in_secret(round) if in_secret else round.real
    if shown.count(card) >= limit:
        if card == JOKER:
            raise Refusal("too-many-jokers", limit=limit)
        raise Refusal("already-seen", face=card)
    if not in_secret:
        round.real.append(card)
        take_from_the_deck(round, card)


def take_from_the_deck(round: Round, card: str) -> None:
    round.seen[card] = round.seen.get(card, 0) + 1


def unshow(round: Round, card: str) -> None:
    """Take back a card that was never really there."""
    if card in round.real:
        round.real.remove(card)
    if round.seen.get(card):
        round.seen[card] -= 1
