"""All that the views are made from. Whenever this differs from before, everything is shown again."""

from msgspec import Struct

from companion.game.commands import Page
from companion.rules.refusal import Refusal
from companion.rules.state import Fight, Table
from display.view import Health

ACTION_SPOT = 0  # among the ids of those with seats, where action cards are laid


class Notice(Struct, frozen=True):
    text: str  # for the GM
    public: str  # for the table's screen and the voice
    alarm: bool


class WhichCard(Struct, frozen=True):
    guesses: tuple[str, ...]
    picture: bytes  # JPEG
    second_joker: bool  # it is surely a joker, but may be one that has counted


class WhoseCard(Struct, frozen=True):
    card: str
    seats: tuple[int, ...]
    picture: bytes


class Holdup(Struct, frozen=True):
    """Why the camera is not dealing what it sees."""

    old_cards: tuple[str, ...] = ()  # from the last round, and not seen to go
    new_among_old: bool = False
    overfull: tuple[int, ...] = ()  # seats at which a card lies that is not owed
    short: tuple[int, ...] = ()


class Aim(Struct, frozen=True):
    picture: bytes = b""  # JPEG, with what is read drawn on it
    advice: tuple[str, ...] = ()


class Status(Struct, frozen=True, kw_only=True):
    fight: Fight
    public: Fight  # as the players see it
    revision: int
    refusal: Refusal | None
    last_command: str
    rosters: dict[str, Table]
    unsaved: str  # why the journal is not saving
    notice: Notice | None  # for a few seconds
    warning: Notice | None  # for a few commands
    devices: tuple[Health, ...]
    question: WhichCard | WhoseCard | None
    holdup: Holdup
    die_fell: bool
    page: Page
    link: str  # to the GM's page, while its code is shown
    aim: Aim
