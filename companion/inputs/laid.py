"""A card that the camera has seen laid, and what is remembered so that its dealing can be taken back."""

from dataclasses import dataclass, field
from itertools import count

from companion.inputs.places import Place
from companion.views.status import WhichCard, WhoseCard
from vision.tracking.events import Lying


@dataclass(eq=False)
class Laid:
    card: Lying
    picture: bytes
    order: int = field(default_factory=count().__next__)
    named: str = ""  # by the GM
    place: Place | None = None
    surplus_in: tuple[int, int] | None = None  # the round in which it lay at a seat that was owed nothing
    question: WhichCard | WhoseCard | None = None


@dataclass
class Stretch:
    """All that has happened since a place was first kept, if only the camera has acted."""

    cards: set[Laid] = field(default_factory=set)
    commands: int = 0
