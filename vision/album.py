"""Where the readers keep what they have been taught. A lesson is only a picture, so it outlives any change of model."""

from typing import Protocol

import cv2

from vision.pixels import Picture

Lesson = tuple[str, bytes]  # a card such as JS, or a die's face such as d12:7; and a PNG of it


class Album(Protocol):
    def pictures(self) -> list[Lesson]: ...

    def keep(self, name: str, picture: bytes) -> object: ...


def as_png(picture: Picture) -> bytes:
    return cv2.imencode(".png", picture)[1].tobytes()
