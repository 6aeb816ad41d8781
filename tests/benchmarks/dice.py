"""What dice cost, in the reader and in the whole service: python -m tests.benchmarks.dice [BASELINE.onnx]

The service runs in real time, with a 1080p screen and a ribbon camera at 10 frames a second.
"""

import os
import sys
import tempfile
import threading
import time
from functools import partial
from itertools import cycle, islice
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
from vision.pictures import jpeg
from vision.throws.watcher import DiceWatcher
from vision.tracking.cells import Shot

FIVE = [WHITE_D6, RED_D6, NUMBERED_D6, D12, WHITE_D6]
HD, FULL_HD = (1280, 720), (1920, 1080)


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


def throws(felt):
    """For each throw of five d6s: the frames until all rest, the frames after that, and the clearing of the tray."""
    while True:
        dice, rolling, resting = felt.scatter([WHITE_D6] * 5, complex(*felt.size) / 2), [], []
        for frame in felt.throw(dice):
            (resting if len(felt.dice) == len(dice) else rolling).append(jpeg(frame, 85))
        resting += [jpeg(frame, 85) for frame in felt.wait(1)]
        yield rolling, resting, [jpeg(frame, 85) for frame in (*felt.pick_up(dice), *felt.wait(1))]


def send(ribbon, frames):
    for frame in frames:
        ribbon.send(frame)
        time.sleep(0.1)


def delays(folder, ribbon, felt, title, **cameras):
    played, shown, times = list(islice(throws(felt), 20)), {}, []
    ribbon.send(played[0][2][-1])
    table = table_of(*(who(f"Runner {number}", dice=5) for number in range(len(played) + 1)), system="sr")
    service = Service(Settings(listen="127.0.0.1:0", **cameras), table, folder, 1, FULL_HD)
    service.core.loop.listeners.insert(1, lambda status: shown.setdefault(status.revision, time.monotonic()))

    def play():
        try:
            eventually(lambda: service.core.dice.look)
            time.sleep(2)
            for rolling, resting, clearing in played:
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


def memory(folder, ribbon, felt, title, table, *flags, camera="none"):
    frames = [frame for parts in islice(throws(felt), 4) for part in parts for frame in part]
    ribbon.send(frames[-1])
    with running(folder, f"examples/{table}.toml", "--size", "1920x1080", *flags, camera=camera) as service:
        send(ribbon, islice(cycle(frames), 150))
        for frame in frames:
            send(ribbon, [frame])
            request(service.port, "GET", "/api/camera.jpg?dice", token=TOKEN)
        print(f"Peak resident memory, {title}: {status('VmHWM', service.process.pid) * 1024 / 1e6:.0f} MB")


def main(baseline_file=None):
    cv2.setNumThreads(1)
    speed(baseline_from(baseline_file) if baseline_file else None)
    with tempfile.TemporaryDirectory() as scratch:
        own, shared, folder = DiceTable(1, HD, 36), DiceTable(1, FULL_HD, 26), Path(scratch)
        ribbon = FakeRibbon(folder / "bin", Environment, own.picture())
        delays(folder / "1", ribbon, own, "a 720p dice camera", camera="none", dice_camera="pi")
        delays(folder / "2", ribbon, shared, "one 1080p camera", camera="pi")
        memory(folder / "3", ribbon, shared, "one 1080p camera, cards alone", "u13", camera="pi")
        memory(folder / "4", ribbon, shared, "one 1080p camera, with dice", "shadowrun", camera="pi")
        video = folder / "tray.avi"
        writer = cv2.VideoWriter(str(video), cv2.VideoWriter.fourcc(*"MJPG"), 10, HD)
        for _ in range(10):
            dice = own.scatter([WHITE_D6] * 5, 640 + 360j)
            for frame in (*own.throw(dice), *own.wait(1), *own.pick_up(dice)):
                writer.write(frame)
        writer.release()
        memory(
            folder / "5", ribbon, shared, "with a 720p dice camera", "shadowrun", "--dice-camera", video, camera="pi"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
