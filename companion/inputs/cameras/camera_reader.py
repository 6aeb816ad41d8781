"""The thread that reads the camera's frames, so that the button never waits for the reader."""

import queue
from collections.abc import Callable
from contextlib import suppress

from companion.inputs.cameras.dice_reader import DiceEye
from companion.inputs.cameras.live_view import LiveView
from companion.views import phrases
from companion.views.status import Aim
from hardware.camera import Camera
from hardware.worker import Report, Worker
from vision.album import Album
from vision.cards import aim
from vision.cards.annotate import annotated
from vision.dice import aim as dice_aim
from vision.dice.judge import Die
from vision.pictures import BadPicture, jpeg
from vision.pixels import Picture
from vision.reader import Reader
from vision.tracking.cells import Shot
from vision.tracking.watcher import Look, Watcher


class CameraReader(Worker):
    def __init__(
        self,
        camera: Camera,
        learned: Album,
        saw: Callable[[Look], None],
        decks: Callable[[], int],
        say: Callable[[str, bool], None],
        report: Report,
        eye: DiceEye | None = None,
    ) -> None:
        """With an `eye`, this camera reads the dice too."""
        super().__init__("reader", report)
        self._camera, self._learned, self._saw, self._say = camera, learned, saw, say
        self._decks, self._eye = decks, eye
        self._lessons: queue.SimpleQueue[tuple[str, Picture]] = queue.SimpleQueue()
        self._listed, self.live = 0.0, LiveView()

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
            idle, dice = look.idle, None
            if self._eye:
                dice = self._eye.see(shot, frame.time, frame.first)
                self._eye.saw(dice, look.markers)
            if self._reported:  # an earlier frame made the reader fail
                self.report("ok", "reading again")
            self._saw(look)
            if self.live.is_due(frame.time):
                self.live.show(_aim(look, dice.dice if dice else []), frame.time)
            shot.pack_away()  # the loop keeps it while the next is read

    def _learn(self, reader: Reader, card: str, picture: Picture) -> None:
        try:
            self._say(reader.lessons.teach(card, picture), False)
        except BadPicture as error:
            self._say(phrases.NOT_LEARNED.format(error), True)


def _aim(look: Look, dice: list[Die]) -> Aim:
    picture = look.shot.picture
    advice, view = aim.advice(picture, look.sightings), annotated(picture, look.sightings, LiveView.WIDTH)
    if dice:
        view = dice_aim.annotated(view, dice, scale=view.shape[1] / picture.shape[1])
        advice = list(dict.fromkeys((advice if look.sightings else []) + dice_aim.advice(picture, dice)))
    cards = tuple(sighting.card for sighting in look.sightings if sighting.sure)
    return Aim(jpeg(view), tuple(advice), cards, dice_aim.names(dice))
