"""A card that the camera has seen laid, and what is remembered so that its dealing can be taken back."""

from copy import copy
from dataclasses import dataclass, field
from itertools import count

from companion.inputs.dealing.places import Place
from companion.rules.cards import Card, read_card
from companion.views.status import WhichCard, WhoseCard
from vision.tracking.events import Lying


@dataclass(eq=False)
class Laid:
    card: Lying
    picture: bytes
    order: int = field(default_factory=count().__next__)
    named: Card | None = None  # by the GM
    place: Place | None = None
    surplus_in: tuple[int, int] | None = None  # the round in which it lay at a seat that was owed nothing
    question: WhichCard | WhoseCard | None = None
    restored: bool = False  # its question has been brought back once

    @property
    def guesses(self) -> tuple[Card, ...]:
        return tuple(map(read_card, self.card.guesses))


@dataclass
class Stretch:
    """All that has happened since a place was first kept, if only the camera has acted."""

    cards: set[Laid] = field(default_factory=set)
    commands: int = 0


class Regret:
    """How the cards waited before the GM's last word, so that one undo can bring a question back."""

    def __init__(self, cards: list[Laid], stretch: Stretch | None, depth: int) -> None:
        self._cards = {laid: (laid.named, copy(laid.place)) for laid in cards}
        self._stretch = stretch and Stretch(stretch.cards.copy(), stretch.commands)
        self.depth = depth  # of the history that undo goes back through
        self.revision = -1  # at which that word had taken full effect

    def concerns(self, id: int) -> bool:
        return any(laid.card.id == id for laid in self._cards)

    def restore(self, waiting: list[Laid]) -> tuple[list[Laid], Stretch | None]:
        for laid, before in self._cards.items():
            (laid.named, laid.place), laid.question, laid.restored = before, None, True
        return sorted({*self._cards, *waiting}, key=lambda laid: laid.order), self._stretch
