"""The loop's side of the camera: observations go to the dealer, and lessons to the reader."""

from collections.abc import Callable
from functools import partial

from companion.game.commands import Learn
from companion.game.session import Session
from companion.inputs.camera_reader import CameraReader
from companion.inputs.dealer import Dealer
from companion.inputs.pages import ScreenPages
from companion.loop import Work
from companion.rules.refusal import Refusal
from companion.views.status import Aim
from vision.pictures import around
from vision.tracking.live import Observation

_SILENCE = 3.0  # seconds, after which what the camera last saw holds nothing up
_LESSON_MARGIN = 1.2  # of a card's reach


class CameraInput:
    def __init__(
        self,
        session: Session,
        dealer: Dealer,
        pages: ScreenPages,
        post: Callable[[Work], None],
        clock: Callable[[], float],
    ) -> None:
        self._dealer, self._pages, self._post, self._clock = dealer, pages, post, clock
        self.reader: CameraReader | None = None
        self._seen_at = 0.0
        session.handle(Learn, self._learn)

    @property
    def aim(self) -> Aim:
        return self.reader.live_view() if self.reader and self._pages.page == "camera" else Aim()

    def read_by(self, reader: CameraReader) -> None:
        self.reader = reader

    def see(self, observation: Observation) -> None:
        """From the reader's thread."""
        self._post(partial(self._see, observation))

    def notice_silence(self) -> None:
        if self._dealer.observation and self._clock() - self._seen_at > _SILENCE:
            self._dealer.blind()

    def _see(self, observation: Observation) -> None:
        self._seen_at = self._clock()
        self._dealer.see(observation, aiming=self._pages.page == "camera")

    def _learn(self, learn: Learn) -> None:
        observation, track = self._dealer.observation, self._dealer.asked_about
        if not (self.reader and observation):
            raise Refusal("no-picture")
        picture = observation.picture
        if track:
            picture = around(picture, track.sighting.middle, _LESSON_MARGIN * track.reach)
        self.reader.teach(learn.card, picture)
