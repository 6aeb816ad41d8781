"""The loop's side of the dice reader: each throw goes to the tower or the referee, unless a camera is being aimed."""

from collections.abc import Callable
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
from companion.views.status import Aim
from vision.throws.events import Throw
from vision.throws.watcher import DiceLook
from vision.tracking.cells import Shot

_SILENCE = 3.0  # seconds without a frame, after which the camera is not waited for


class DiceInput:
    def __init__(
        self, session: Session, referee: Referee, tower: TowerInput, pages: ScreenPages, phone: PhoneWatch,
        post: Callable[[Work], None], clock: Callable[[], float],
    ) -> None:  # fmt: skip
        """`phone` is the card camera's."""
        self._session, self._referee, self._tower, self._pages = session, referee, tower, pages
        self._post, self._clock = post, clock
        self.phone = phone
        self.own_camera = False  # or else the card camera reads the dice too
        self.reader: DiceCameraReader | None = None
        self.look: DiceLook | None = None  # the latest
        self._seen_at = float("-inf")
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

    def lies_at(self, at: complex) -> bool:
        """Whether a die does, in the card camera's view. A pale one may pass for a card with no index."""
        dice = look.dice if (look := self.look) and not self.own_camera else []
        return any(abs(die.at - at) < 1.3 * die.size and die.doubt < 0.1 for die in dice)

    def see(self, look: DiceLook | None, markers: dict[int, complex]) -> None:
        """From the reader's thread."""
        self.look, self._seen_at = look, self._clock()
        if look and look.throw:
            self._post(partial(self._judge, look.throw, markers))

    def blind(self) -> None:
        self.look, self._seen_at = None, float("-inf")

    def tend(self) -> None:
        look = self.look if self.has_picture else None
        self._tower.tend(watched=bool(look and self.own_camera), unsettled=bool(look and look.unsettled))

    def _judge(self, throw: Throw, markers: dict[int, complex]) -> None:
        if self.on_trial() and (read := [one.die.name for one in throw.dice if one.die.sure]):
            self._tower.taken_elsewhere(phrases.CAMERA_READ.format(", ".join(read).replace(":", " showing ")))
        elif self._pages.page == ("dice" if self.own_camera else "camera") or self.phone.is_open:
            self._tower.only_a_trial()
        elif not self._tower.claims(throw, self.own_camera):
            self._referee.judge(throw, markers, all_a_tray=self.own_camera)
