"""The loop's side of the dice reader: each throw goes to the tower or the referee.

A throw that is made while a camera is being aimed is asked about when the view closes.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from companion.game.session import Session
from companion.inputs.cameras.dice_reader import DiceCameraReader
from companion.inputs.cameras.live_view import PhoneWatch
from companion.inputs.controls.pages import ScreenPages
from companion.inputs.dealing.die_kinds import kinds_awaited
from companion.inputs.dealing.referee import Referee
from companion.inputs.dealing.tower import TowerInput
from companion.loop import Work
from companion.rules.round import flow
from companion.views import phrases
from companion.views.notices import Noticeboard
from companion.views.status import Aim
from vision.throws.events import Throw
from vision.throws.verdict import Owed
from vision.throws.watcher import DiceLook
from vision.tracking.cells import Shot

_SILENCE = 3.0  # seconds without a frame, after which the camera is not waited for


class DiceInput:
    def __init__(
        self, session: Session, board: Noticeboard, referee: Referee, tower: TowerInput, pages: ScreenPages,
        phone: PhoneWatch, post: Callable[[Work], None], clock: Callable[[], float],
    ) -> None:  # fmt: skip
        """`phone` is the card camera's."""
        self._session, self._referee, self._tower, self._pages = session, referee, tower, pages
        self._board, self._post, self._clock = board, post, clock
        self.phone = phone
        self.own_camera = False  # or else the card camera reads the dice too
        self.reader: DiceCameraReader | None = None
        self.look: DiceLook | None = None  # the latest
        self._seen_at = float("-inf")
        self._markers: dict[int, complex] = {}
        self._while_aiming: tuple[Throw, float] | None = None  # the last throw in an open view, and when it began
        self._throws_while_aiming = 0
        self.on_trial: Callable[[], bool] = lambda: False  # dice are wanted, whatever the system

    @property
    def aim(self) -> Aim:
        return self.reader.live.ask() if self.reader and self.has_picture else Aim()

    @property
    def has_picture(self) -> bool:
        return self._clock() - self._seen_at <= _SILENCE

    @property
    def shot(self) -> Shot | None:
        """Of their own camera."""
        return self.reader.shot if self.reader and self.has_picture else None

    def read_by(self, reader: DiceCameraReader | None) -> None:
        """The dice have a camera of their own."""
        self.reader, self.own_camera, self.phone = reader, True, PhoneWatch(self._clock)
        self._pages.has_dice_camera = True

    def unplug(self, phone: PhoneWatch) -> None:
        """The card camera, whose `phone` this is, reads them again."""
        self.reader, self.own_camera, self.phone = None, False, phone
        self._pages.has_dice_camera = False
        self.blind()

    def wanted(self) -> bool:
        """From any thread. A card system has a use for dice only through a tower."""
        fight = self._session.fight
        by_tower = self._tower.is_connected if self.own_camera else self._tower.drops
        takes_dice = flow.system_of(fight).deals == "roll" or by_tower
        return (takes_dice and bool(kinds_awaited(fight))) or self.on_trial()

    def owed(self) -> Owed:
        """From any thread. One die is a whole throw if it comes through the tower."""
        return self._referee.whole_rolls(self._markers) | frozenset([1] if self._tower.awaits_a_die else [])

    def lies_at(self, at: complex) -> bool:
        """Whether a die does, in the card camera's view. A pale one may pass for a card with no index."""
        dice = look.dice if (look := self.look) and not self.own_camera else []
        return any(abs(die.at - at) < 1.3 * die.size and die.doubt < 0.1 for die in dice)

    def see(self, look: DiceLook | None, markers: dict[int, complex]) -> None:
        """From the reader's thread."""
        self.look, self._seen_at, self._markers = look, self._clock(), markers
        if look and look.throw:
            self._post(partial(self._judge, look.throw, self._seen_at - look.throw.age))

    def blind(self) -> None:
        self.look, self._seen_at = None, float("-inf")

    def tend(self) -> None:
        look = self.look if self.has_picture else None
        self._tower.tend(watched=bool(look and self.own_camera), unsettled=bool(look and look.unsettled))
        if self._while_aiming and not self._is_aimed:
            (throw, began), self._while_aiming = self._while_aiming, None
            self._board.mention(phrases.thrown_while_aiming(self._throws_while_aiming))
            self._throws_while_aiming = 0
            self._referee.judge(replace(throw, how="doubtful"), began, self._markers, self.own_camera)

    @property
    def _is_aimed(self) -> bool:
        return self._pages.page == ("dice" if self.own_camera else "camera") or self.phone.is_open

    def _judge(self, throw: Throw, began: float) -> None:
        if self.on_trial() and (read := [one.die.name for one in throw.dice if one.die.sure]):
            self._tower.taken_elsewhere(phrases.CAMERA_READ.format(", ".join(read).replace(":", " showing ")))
        elif self._is_aimed:
            if throw.how != "moved" and self.owed():
                self._while_aiming = throw, began
                self._throws_while_aiming += 1
            self._tower.only_a_trial()
        else:
            if throw.how != "moved" and self.owed():
                self._board.take_down()
            by_hand = partial(self._referee.judge, throw, began, self._markers, self.own_camera)
            self._tower.see(throw, self.own_camera, by_hand)
