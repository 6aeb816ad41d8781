"""What dice cost, in the reader and in the whole service: python -m tests.benchmarks.dice [BASELINE.onnx]

The service runs in real time, with a 1080p screen and a ribbon camera at 10 frames a second.
"""

import os
import sys
import tempfile
import threading
import time
from functools import partial
from itertools import chain, islice
from pathlib import Path

from companion.programs.run import serve

os.environ["SDL_VIDEODRIVER"] = "dummy"

import cv2

from companion.service import Service
from companion.settings import Settings
from tests.benchmarks.service import Environment
from tests.benchmarks.timing import baseline_from, compare, status, summary
from tests.support.devices import FakeRibbon, eventually
from tests.support.dice import D12, NUMBERED_D6, RED_D6, WHITE_D6
from tests.support.play import table_of, who
from tests.support.process import TOKEN, running
from tests.support.rig import request
from vision.dice.reader import DiceReader
from vision.drawing.tray import DiceTable
from vision.throws.watcher import DiceWatcher
from vision.tracking.cells import Shot

FIVE = [WHITE_D6, RED_D6, NUMBERED_D6, D12, WHITE_D6]
HD, FULL_HD = (1280, 720), (1920, 1080)
THROWS = 20


def tray(seed):
    table = DiceTable(seed, HD, 24 + 3 * seed, ("felt", "wood")[seed % 2])
    table.set_down(*table.scatter(FIVE, 640 + 360j))
    return table


def speed(baseline):
    reader, frames = DiceReader(), [tray(seed).picture() for seed in range(10)]
    sure = sum(die.sure for frame in frames for die in reader.read(frame))
    title = f"720p from cold, five drawn dice, {sure} of 50 sure"
    compare(title, [partial(reader.read, frame) for frame in frames * 10], baseline)
    watcher, shots = DiceWatcher(reader), [Shot(frame.view) for frame in tray(3).wait(15)]
    compare("That tray lying still", [partial(watcher.see, shot, n / 10) for n, shot in enumerate(shots)], baseline)


def throws(ribbon, felt):
    """For each throw of five d6s: the frames until all rest, the frames after that, and the clearing of the tray."""
    while True:
        dice, rolling, resting = felt.scatter([WHITE_D6] * 5, complex(*felt.size) / 2), [], []
        for frame in felt.throw(dice):
            (resting if len(felt.dice) == len(dice) else rolling).append(ribbon.exposed(frame))
        resting += [ribbon.exposed(frame) for frame in felt.wait(1)]
        yield rolling, resting, [ribbon.exposed(frame) for frame in (*felt.pick_up(dice), *felt.wait(1))]


def send(ribbon, frames):
    for frame in frames:
        ribbon.send(frame)
        time.sleep(0.1)


def delays(folder, felt, title, **cameras):
    ribbon, shown, times = FakeRibbon(folder.with_suffix(".bin"), Environment, felt.picture()), {}, []
    table = table_of(*(who(f"Runner {number}", dice=5) for number in range(THROWS + 1)), system="sr")
    service = Service(Settings(listen="127.0.0.1:0", **cameras), table, folder, 1, FULL_HD)
    service.core.loop.listeners.insert(1, lambda status: shown.setdefault(status.revision, time.monotonic()))

    def play():
        try:
            eventually(lambda: service.core.dice.look)
            time.sleep(2)
            for rolling, resting, clearing in islice(throws(ribbon, felt), THROWS):
                revision = service.core.session.revision + 1
                send(ribbon, rolling)
                rested = time.monotonic()
                send(ribbon, resting + clearing)
                times.append((shown[revision] - rested) * 1000)
            print(f"From five dice at rest to the screen, {title}: {summary(times)}")
        finally:
            service.stop()

    threading.Thread(target=play).start()
    serve(service)


def memory(folder, felt, title, table, *flags, camera="none"):
    ribbon = FakeRibbon(folder.with_suffix(".bin"), Environment, felt.picture())
    with running(folder, f"examples/{table}.toml", "--size", "1920x1080", *flags, camera=camera) as service:
        for number, parts in enumerate(islice(throws(ribbon, felt), 8)):
            for frame in chain(*parts):
                send(ribbon, [frame])
                if number >= 4:
                    request(service.port, "GET", "/api/camera.jpg?dice", token=TOKEN)
        print(f"Peak resident memory, {title}: {status('VmHWM', service.process.pid) * 1024 / 1e6:.0f} MB")


def main(baseline_file=None):
    cv2.setNumThreads(1)
    speed(baseline_from(baseline_file) if baseline_file else None)
    with tempfile.TemporaryDirectory() as scratch:
        own, shared, folder = DiceTable(1, HD, 36), DiceTable(1, FULL_HD, 26), Path(scratch)
        delays(folder / "1", own, "a 720p dice camera", camera="none", dice_camera="pi")
        delays(folder / "2", shared, "one 1080p camera", camera="pi")
        memory(folder / "3", shared, "one 1080p camera, cards alone", "u13", camera="pi")
        memory(folder / "4", shared, "one 1080p camera, with dice", "shadowrun", camera="pi")
        video = folder / "tray.avi"
        writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 10, HD)
        for _ in range(10):
            dice = own.scatter([WHITE_D6] * 5, 640 + 360j)
            for frame in (*own.throw(dice), *own.wait(1), *own.pick_up(dice)):
                writer.write(frame)
        writer.release()
        memory(folder / "5", shared, "with a 720p dice camera", "shadowrun", "--dice-camera", video, camera="pi")


if __name__ == "__main__":
    main(*sys.argv[1:])
