"""Cards and rolls as they are typed."""

from companion.rules import cards

DECK, D6, D12 = (tuple(map(str, faces)) for faces in (cards.DECK, cards.D6, cards.D12))
JOKER = str(cards.JOKER)


def is_card(face):
    return face in (*DECK, JOKER)


def spelt(faces):
    return list(map(str, faces))
