"""The dice's side of a camera's thread, and the thread of a camera that watches nothing else."""

import time
from collections.abc import Callable

from companion.inputs.cameras.live_view import LiveView
from companion.views.status import Aim
from hardware.camera import Camera
from hardware.worker import Report, Worker
from vision.album import Album
from vision.dice import aim
from vision.dice.reader import DiceReader
from vision.pictures import jpeg
from vision.throws.verdict import Owed
from vision.throws.watcher import DiceLook, DiceWatcher
from vision.tracking.cells import Shot
from vision.tracking.markers import Markers

Saw = Callable[[DiceLook | None, dict[int, complex]], None]  # with the markers in view; None while nothing is read


class DiceEye:
    """It reads only while dice are `wanted`, and loads no net until they first are."""

    def __init__(
        self, learned: Album, wanted: Callable[[], bool], owed: Callable[[], Owed], saw: Saw, overhead: bool = False
    ) -> None:
        self._learned, self._wanted, self._owed, self.saw, self._overhead = learned, wanted, owed, saw, overhead
        self._watcher: DiceWatcher | None = None
        self._watching = False

    def see(self, shot: Shot, now: float, first: bool, aiming: bool = False) -> DiceLook | None:
        was_watching, self._watching = self._watching, aiming or self._wanted()
        if not self._watching:
            return None
        self._watcher = self._watcher or DiceWatcher(DiceReader(self._learned), self._overhead)
        return self._watcher.see(shot, now, first or not was_watching, self._owed())


class DiceCameraReader(Worker):
    def __init__(self, camera: Camera, eye: DiceEye, report: Report) -> None:
        super().__init__("reader", report)
        self._camera, self._eye = camera, eye
        self.live = LiveView()
        self.shot: Shot | None = None  # the latest

    def work(self) -> None:
        markers, idle, fresh = Markers(), False, True
        while not self._stop.is_set():
            if (frame := self._camera.frame(0.25, idle)) is None:
                continue
            self.shot = shot = Shot(frame.load, frame.eighth)
            look = self._eye.see(shot, frame.time, frame.first or fresh, self.live.is_watched(time.monotonic()))
            idle, fresh = not look or look.idle, False
            if self._reported:  # an earlier frame made the reader fail
                self.report("ok", "reading again")
            if look and (look.throw or frame.first):
                markers.look_all_over(shot.picture, calm=True)
            self._eye.saw(look, markers.places)
            if look and self.live.is_due(frame.time):
                view, read = aim.annotated(shot.picture, look.dice, LiveView.WIDTH), aim.names(look.dice)
                self.live.show(Aim(jpeg(view), tuple(aim.advice(shot.picture, look.dice)), dice=read), frame.time)
