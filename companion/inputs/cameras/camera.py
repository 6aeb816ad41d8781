"""The loop's side of the camera: events go to the dealer, unless it is being aimed; lessons, to the reader."""

from collections.abc import Callable
from functools import partial

from companion.game.commands import Learn, Restore
from companion.game.session import Outcome, Session
from companion.inputs.cameras.camera_reader import CameraReader
from companion.inputs.cameras.live_view import PhoneWatch
from companion.inputs.controls.pages import ScreenPages
from companion.inputs.dealing.dealer import Dealer
from companion.loop import Work
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.views.status import Aim
from vision.pictures import around
from vision.tracking.cells import Shot
from vision.tracking.events import Arrived, Event
from vision.tracking.watcher import Look

_SILENCE = 3.0  # seconds without a frame, after which the camera's questions are dropped
_LESSON_MARGIN = 1.3  # of a card's reach
_MOST_HELD = 500  # events, while a view is left open
_NEVER = float("-inf")


class CameraInput:
    def __init__(
        self,
        session: Session,
        dealer: Dealer,
        pages: ScreenPages,
        post: Callable[[Work], None],
        clock: Callable[[], float],
    ) -> None:
        self._session, self._dealer, self._pages, self._post, self._clock = session, dealer, pages, post, clock
        self.reader: CameraReader | None = None
        self.look: Look | None = None  # the latest
        self._seen_at, self.phone = _NEVER, PhoneWatch(clock)
        self._held: list[tuple[float, Event]] = []
        self.is_a_die: Callable[[complex], bool] = lambda _: False  # what lies at a place
        session.handle(Learn, self._learn)
        session.on_outcome.append(self._rest)

    @property
    def aim(self) -> Aim:
        return self.reader.live.ask() if self.reader and self._pages.page == "camera" else Aim()

    @property
    def shot(self) -> Shot | None:
        return look.shot if (look := self.look) else None

    def read_by(self, reader: CameraReader) -> None:
        self.reader = reader

    def unplug(self) -> None:
        self.reader = None
        self.blind()

    def decks(self) -> int:
        """From any thread."""
        fight = self._session.fight
        return flow.system_of(fight).deck(fight.round).packs

    def see(self, look: Look) -> None:
        """From the reader's thread. A frame in which nothing happened does not wake the loop."""
        before, self.look, self._seen_at = self.look, look, self._clock()
        if look.events or not before or look.markers is not before.markers:
            self._post(partial(self._see, look))

    def blind(self) -> None:
        self.look, self._held = None, []
        self._dealer.blind()

    def tend(self) -> None:
        if self.look and self._clock() - self._seen_at > _SILENCE:
            self.blind()
        if self.look and self._held:
            self._pass_on(self.look)
        self._dealer.review()

    def _rest(self, outcome: Outcome) -> None:
        """Between fights the table is cleared, and no card is asked about."""
        if self._session.fight.over or isinstance(outcome.command, Restore):
            self._held = []
            self._dealer.blind()

    def _see(self, look: Look) -> None:
        idle = self._pages.page == "camera" or self._session.fight.over
        for event in look.events:
            if not (isinstance(event, Arrived) and (idle or (not event.card.sure and self.is_a_die(event.card.at)))):
                self._held.append((self._clock(), event))
        self._pass_on(look)

    def _pass_on(self, look: Look) -> None:
        """A phone does not say when it closes the view, so cards wait to see whether it asks for another picture."""
        self._held = [
            held for held in self._held if held[0] > self.phone.watched_at or not isinstance(held[1], Arrived)
        ]
        if self._pages.page != "camera" and not self.phone.is_open:
            held, self._held = self._held, []
            self._dealer.see(tuple(event for _, event in held), look.markers)
        del self._held[:-_MOST_HELD]

    def _learn(self, learn: Learn) -> None:
        look, card = self.look, self._dealer.asked_about
        if not (self.reader and look):
            raise Refusal("no-picture")
        picture = look.shot.picture
        self.reader.teach(learn.card.text, around(picture, card.at, _LESSON_MARGIN * card.reach) if card else picture)
