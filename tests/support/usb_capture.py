"""As a process's `sitecustomize`, this replaces OpenCV's capture with a USB camera that sends ten JPEGs a second.

It sends those of the pickle named `film` that lies beside it, in turn, and adds a byte to `sent` for each.
"""

import pickle
import time
from pathlib import Path

import cv2
import numpy as np

FILM, SENT = (Path(__file__).with_name(name) for name in ("film", "sent"))


class Capture:
    def __init__(self, *_):
        self._loaded, self._jpegs, self._number, self._sent = None, [], 0, SENT.open("ab", buffering=0)

    def get(self, key):
        return cv2.VideoWriter.fourcc(*"MJPG")

    def grab(self):
        if (changed := FILM.stat().st_mtime_ns) != self._loaded:
            self._loaded, self._jpegs = changed, pickle.loads(FILM.read_bytes())
        time.sleep(0.1 - time.monotonic() % 0.1)
        self._number += 1
        return bool(self._sent.write(b"."))

    def retrieve(self):
        return True, np.frombuffer(self._jpegs[self._number % len(self._jpegs)], np.uint8)[None].copy()

    set = isOpened = release = lambda *_: True


cv2.VideoCapture = Capture
