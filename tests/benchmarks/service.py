"""Delays and memory of the whole service, in real time: python -m tests.benchmarks.service

It has a 1080p screen, a 1080p ribbon camera, and twelve phones that listen from another process.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from functools import partial
from pathlib import Path

from companion.programs.run import serve

os.environ["SDL_VIDEODRIVER"] = "dummy"

import cv2
import gpiozero
from gpiozero.pins.mock import MockFactory

from companion.service import Service
from companion.settings import Settings
from tests.benchmarks.timing import status, summary
from tests.support.devices import FakeRibbon, eventually
from tests.support.play import table_of
from tests.support.process import TOKEN, running
from tests.support.rig import request
from vision.drawing.simulation import SimulatedTable
from vision.pixels import DECK

PHONES = """
import json, sys, threading, urllib.request
seen = {}
def listen(number):
    for line in urllib.request.urlopen(f"http://127.0.0.1:{sys.argv[1]}/api/events"):
        if line.startswith(b"data: "):
            seen[number] = json.loads(line[6:])["revision"]
for number in range(12):
    threading.Thread(target=listen, args=[number], daemon=True).start()
sys.stdin.read()
print(*seen.values())
"""


class Environment:
    setenv = staticmethod(os.environ.__setitem__)


def phones(port):
    return subprocess.Popen(
        [sys.executable, "-c", PHONES, str(port)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    )


def place(number):
    return complex(200 + 300 * (number % 6), 190 + 340 * (number // 6))


def flicker(ribbon, felt):
    """Every frame differs all over, so that the reader is never idle."""
    light, pictures = felt.light, []
    for felt.light in ((0.9, 0.9, 0.9), (0.6, 0.6, 0.6), (0.4, 0.4, 0.4)):
        pictures.append(felt.picture())
    felt.light = light
    ribbon.show(*pictures)


def delays(folder, ribbon, felt):
    pins = gpiozero.Device.pin_factory = MockFactory()
    settings = Settings(camera="pi", listen="127.0.0.1:0")
    service = Service(settings, table_of(*"ABCDEFGHIJKLMNOPQR"), folder, 1, (1920, 1080))
    listeners, shown = phones(service.server.port), {}
    service.core.loop.listeners.insert(1, lambda status: shown.setdefault(status.revision, time.monotonic()))

    def delay(act):
        revision = service.core.session.revision + 1
        act()
        started = time.monotonic()
        return (eventually(lambda: shown.get(revision)) - started) * 1000

    def play():
        try:
            eventually(lambda: service.core.camera.look)
            time.sleep(3)
            cards, presses = [], []
            for number, card in enumerate(DECK[:18]):
                felt.put(felt.card(card, place(number), number * 20))
                time.sleep(felt.rng.uniform(0.3, 2.5))  # a card comes at no particular moment of a frame
                cards.append(delay(partial(ribbon.send, ribbon.exposed(felt.picture()))))
            print(f"From a card lying still to the screen: {summary(cards)}")
            flicker(ribbon, felt)
            time.sleep(1.5)
            for _ in range(60):
                pins.pin(17).drive_low()
                time.sleep(0.08)
                presses.append(delay(pins.pin(17).drive_high))
                time.sleep(0.45)
            print(f"From a press to the screen, reader busy: {summary(presses)}")
            revisions = listeners.communicate("")[0].strip()
            print(f"The phones are at revisions {revisions}; the table at {service.core.session.revision}")
        finally:
            service.stop()

    threading.Thread(target=play).start()
    serve(service)


def memory(folder, ribbon, felt):
    """The table is bare at first, as then the detectors search the whole frame at its full size."""
    ribbon.show(SimulatedTable(1, felt.size).picture())
    with running(folder, "examples/u13.toml", "--size", "1920x1080", camera="pi") as service:
        listeners = phones(service.port)
        time.sleep(5)
        flicker(ribbon, felt)
        for _ in range(100):
            service.do("next")
            request(service.port, "GET", "/api/camera.jpg", token=TOKEN)
            time.sleep(0.2)
        print(f"Peak resident memory, with the live view: {status('VmHWM', service.process.pid) * 1024 / 1e6:.0f} MB")
        listeners.communicate("")


def main():
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        felt = SimulatedTable(1, (1920, 1080), 220)
        ribbon = FakeRibbon(Path(scratch, "bin"), Environment, felt.picture())
        delays(Path(scratch, "one"), ribbon, felt)
        memory(Path(scratch, "two"), ribbon, felt)


if __name__ == "__main__":
    main()
