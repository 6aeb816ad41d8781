"""Rings and names drawn on a copy of a picture."""

import cv2

from vision.pixels import Picture

SURE_COLOUR, UNSURE_COLOUR = (255, 225, 90), (0, 150, 255)


class Labelled:
    """Places and lengths are in the first picture's pixels."""

    def __init__(self, picture: Picture, widest: int) -> None:
        self.scale = min(1, widest / picture.shape[1])
        self.picture = cv2.resize(picture, None, fx=self.scale, fy=self.scale, interpolation=cv2.INTER_AREA)
        self._size = max(0.55, self.picture.shape[1] / 1500)
        self._pen = max(1, round(self._size * 2))

    def ring(self, at: complex, radius: float, sure: bool) -> None:
        colour = SURE_COLOUR if sure else UNSURE_COLOUR
        cv2.circle(self.picture, _point(at * self.scale), round(radius * self.scale), colour, self._pen, cv2.LINE_AA)

    def label(self, at: complex, name: str, sure: bool) -> None:
        """A `?` marks doubt."""
        colour, text = (SURE_COLOUR, name) if sure else (UNSURE_COLOUR, name + "?")
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, self._size, self._pen)
        x, y = _point(at * self.scale - complex(width, -height) / 2)
        cv2.rectangle(self.picture, (x - 4, y - height - 4), (x + width + 4, y + 6), colour, -1)
        cv2.putText(self.picture, text, (x, y), cv2.FONT_HERSHEY_DUPLEX, self._size, (0, 0, 0), self._pen, cv2.LINE_AA)


def _point(at: complex) -> tuple[int, int]:
    return round(at.real), round(at.imag)
