"""What a command brought about. Events name combatants by id, and are never stored."""

from typing import Literal

from msgspec import Struct

from companion.rules.cards import Face

Reason = Literal["all acted", "all moved", "unbeaten", "end token"]  # for which a round ends


class Event(Struct, frozen=True, kw_only=True):
    who: int | None = None  # whom it concerns: if they are hidden, so is the event
    is_private: bool = False  # it is hidden even so


class Dealt(Event, frozen=True):
    """A card or a roll went to a hand."""

    face: Face
    real: bool  # or else Turncrier's own


class SetAside(Event, frozen=True):
    """A real card cannot stand for what is owed, and another must be drawn."""

    face: Face


class TwoMoreOwed(Event, frozen=True):
    """A joker has been given up for two more cards."""


class ActionCardShown(Event, frozen=True):
    face: Face
    real: bool


class TurnCalled(Event, frozen=True):
    """There is one for each of those who act together."""


class Prompted(Event, frozen=True):
    """A hidden one's turn has come."""

    label: str  # the card or the count


class TurnsStand(Event, frozen=True):
    """A correction came too late to change the turns that were played."""


class RoundEnded(Event, frozen=True):
    number: int
    reason: Reason
    card: Face | None


class MemberFell(Event, frozen=True):
    """One of a group is out, and the rest fight on."""

    left: int


class HealthChanged(Event, frozen=True):
    """For the table to hear, so it has no number of a foe's."""

    words: str  # which follow the name
    member: int = 0


class WaitsForDeal(Event, frozen=True):
    """An arrival cannot join the round in play."""


class AlreadyHere(Event, frozen=True):
    """A roster that joined the fight has this party member too."""


class TakenForFoes(Event, frozen=True):
    """A roster gives no sides, and shares nobody with the party. It concerns one of them."""


class Surprised(Event, frozen=True):
    pass


class Deed(Event, frozen=True):
    """Something that only one system knows of, in its own words, which follow the name."""

    words: str
    member: int = 0


class OddTotal(Event, frozen=True):
    """They could not have rolled it, but it counts."""

    total: int
    least: int
    most: int


class FacesReplaced(Event, frozen=True):
    """Some of their dice had been given one by one."""

    sum: int


class ConditionEnded(Event, frozen=True):
    label: str
    member: int = 0


class HoldLapsed(Event, frozen=True):
    pass


class HoldLost(Event, frozen=True):
    label: str  # of the condition that ended it


class SystemDeferred(Event, frozen=True):
    """A change of system or options must wait for the next deal."""


class Undone(Event, frozen=True):
    pass


class Redone(Event, frozen=True):
    pass
