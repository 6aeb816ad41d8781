"""The thread that reads the camera's frames, so that the button never waits for the reader."""

import queue
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from companion.views import phrases
from companion.views.status import Aim
from hardware.camera import Camera
from hardware.worker import Report, Worker
from vision.cards import aim
from vision.cards.annotate import annotated
from vision.pictures import BadPicture, jpeg
from vision.pixels import Picture
from vision.reader import Reader
from vision.tracking.cells import Shot
from vision.tracking.watcher import Look, Watcher

_LIVE_WIDTH = 960
_LINGER = 3.0  # seconds for which the live view is kept up after it was last asked for


class CameraReader(Worker):
    def __init__(
        self,
        camera: Camera,
        learned: Path | None,
        saw: Callable[[Look], None],
        decks: Callable[[], int],
        say: Callable[[str, bool], None],
        report: Report,
    ) -> None:
        super().__init__("reader", report)
        self._camera, self._learned, self._saw, self._say = camera, learned, saw, say
        self._decks = decks
        self._lessons: queue.SimpleQueue[tuple[str, Picture]] = queue.SimpleQueue()
        self._live_until = self._drawn = self._listed = 0.0
        self._live = Aim()

    def live_view(self) -> Aim:
        """The view with what is read drawn on it, and advice. It is drawn only while someone keeps asking."""
        now = time.monotonic()
        self._live_until = now + _LINGER
        return self._live if now - self._drawn < _LINGER else Aim()

    def teach(self, card: str, picture: Picture) -> None:
        self._lessons.put((card, picture))

    def work(self) -> None:
        reader = Reader(self._learned)
        watcher, idle = Watcher(reader), False
        while not self._stop.is_set():
            with suppress(queue.Empty):
                self._learn(reader, *self._lessons.get_nowait())
            if (frame := self._camera.frame(0.25, idle)) is None:
                continue
            if frame.time - self._listed > 1:
                self._listed = frame.time
                if reader.lessons.refresh():
                    watcher.live.forget()
            shot = Shot(frame.load, frame.eighth)
            look = watcher.see(shot, frame.time, self._decks(), frame.first)
            idle = look.idle
            if self._reported:  # an earlier frame made the reader fail
                self.report("ok", "reading again")
            self._saw(look)
            if frame.time < self._live_until and frame.time - self._drawn > 0.25:
                view, advice = (
                    annotated(shot.picture, look.sightings, _LIVE_WIDTH),
                    aim.advice(shot.picture, look.sightings),
                )
                cards = tuple(sighting.card for sighting in look.sightings if sighting.sure)
                self._live, self._drawn = Aim(jpeg(view), tuple(advice), cards), frame.time

    def _learn(self, reader: Reader, card: str, picture: Picture) -> None:
        try:
            self._say(reader.lessons.teach(card, picture), False)
        except BadPicture as error:
            self._say(phrases.NOT_LEARNED.format(error), True)
