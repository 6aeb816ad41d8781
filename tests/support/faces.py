"""Cards and rolls as they are typed."""

from companion.rules import cards

DECK, D6, D12 = (tuple(map(str, faces)) for faces in (cards.DECK, cards.D6, cards.D12))
JOKER = str(cards.JOKER)


def is_card(face):
    return face in (*DECK, JOKER)


def spelt(faces):
    return list(map(str, faces))


def any_faces(system, rng):
    """Gives a pile for a system, from whose end a test takes each card or roll."""
    if system.deals != "card":
        return rng.sample(spelt(cards.die(system.bare_die or 20)) * 5, 50)
    if system.name in ("dragonbane", "year-zero"):  # a set of ten at a time
        return [card for suit in range(4) for card in rng.sample(DECK[13 * suit :][:10], 10)]
    return rng.sample(DECK, 50)
