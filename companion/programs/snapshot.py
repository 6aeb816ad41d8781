"""One picture from one of the table's cameras, whether or not the service is using it."""

import time
from pathlib import Path

from companion.phones import address
from companion.rules.refusal import BadInput
from companion.settings import Settings
from hardware.camera import Camera, Frame
from hardware.worker import State
from vision.pictures import decode
from vision.pixels import Picture

_PATIENCE = 8.0  # seconds
_FRAMES = 12  # a camera needs some to find its exposure and focus


class NoCamera(BadInput):
    """None was named, and none was found."""


def snapshot(settings: Settings, folder: Path, of_dice: bool = False) -> Picture:
    """Dice are seen by the card camera, unless they have their own."""
    second = of_dice and settings.dice_camera != "none"
    source, other = (settings.dice_camera, settings.camera) if second else (settings.camera, settings.dice_camera)
    if (served := address.ask(folder, "/api/camera.jpg?raw" + "&dice" * of_dice)) and (
        picture := decode(served)
    ) is not None:
        return picture
    if source == "none":
        raise BadInput("the camera is set to none")
    failures: list[BadInput] = []
    last: Frame | None = None
    count = 0

    def report(state: State, text: str) -> None:
        if state != "ok":
            failures.append(NoCamera(text) if state == "absent" else BadInput(text))

    camera = Camera(source, report, other, second)
    camera.start()
    deadline = time.monotonic() + _PATIENCE
    try:
        while count < _FRAMES and not failures and time.monotonic() < deadline:
            if frame := camera.frame(0.2):
                last, count = frame, count + 1
    finally:
        camera.stop()
        camera.join(3)
    if not last:
        raise failures[0] if failures else BadInput("the camera sends no frames")
    return last.load()
