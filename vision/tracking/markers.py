"""The printed ArUco markers that stand for seats."""

import zlib

import cv2
import numpy as np

from vision.pixels import Mask, Picture

ACTION_SPOT = 0
_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)


def numbers(names: list[str]) -> dict[str, int]:
    """A marker for each name. It comes from the name alone, so a printed sheet outlives edits to the roster."""
    given: dict[str, int] = {}
    for name in sorted(names):
        number = zlib.crc32(name.casefold().encode()) % 999 + 1
        while number in given.values():
            number = number % 999 + 1
        given[name] = number
    return given


def pattern(number: int) -> Mask:
    """Seven cells by seven, 0 for black."""
    return cv2.aruco.generateImageMarker(_DICTIONARY, number, 7)


class Markers:
    """Where each lies. One that is covered stays where it was, or moves as the others do if the camera is bumped."""

    def __init__(self) -> None:
        self.places: dict[int, complex] = {}
        self._missed = 0  # calm looks in a row that found none
        self._parameters = parameters = cv2.aruco.DetectorParameters()
        parameters.adaptiveThreshWinSizeMin = parameters.adaptiveThreshWinSizeMax = 17  # one pass, not three
        self._detector = cv2.aruco.ArucoDetector(_DICTIONARY, parameters)

    def look_at(self, part: Picture, origin: complex) -> None:
        if found := self.find(part):
            self.places = self.places | {number: at + origin for number, at in found.items()}

    def look_all_over(self, picture: Picture, calm: bool) -> None:
        if not (calm or self.places):
            return
        found = self.find(picture)
        self._missed = 0 if found else self._missed + calm
        moves = [found[number] - at for number, at in self.places.items() if number in found]
        move = complex(np.median(np.real(moves)), np.median(np.imag(moves))) if moves else 0
        self.places = {} if self._missed >= 2 else {number: at + move for number, at in self.places.items()} | found

    def find(self, picture: Picture) -> dict[int, complex]:
        # OpenCV takes these as shares of the picture's size, and this may be given a small part of a frame.
        self._parameters.minMarkerPerimeterRate = 80 / max(picture.shape[:2])
        self._detector.setDetectorParameters(self._parameters)
        corners, ids, _ = self._detector.detectMarkers(picture)
        if ids is None:
            return {}
        return {int(id): complex(*quad[0].mean(0)) for id, quad in zip(np.ravel(ids), corners, strict=True)}
