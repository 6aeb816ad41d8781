"""The reader beside a baseline network, on one core: python -m tests.benchmarks.reader [BASELINE.onnx [PICTURE...]]

Pictures are scaled to fit 1280 x 720, and padded to that size. The last release reads the same frames, in turn.
"""

import os
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path

import cv2

from hardware.pictures import load
from tests.benchmarks.timing import RELEASE, baseline_from, compare, cpu_milliseconds_of, unpacked
from tests.support.drawn import spread
from tests.support.messy import Camera
from tests.support.process import ROOT
from vision.drawing.simulation import SimulatedTable
from vision.net import MODELS
from vision.pixels import DECK
from vision.reader import Reader

# This runs in a tree of its own, and times the reading of each frame that it is sent.
SIDE = """
import sys, time, cv2, numpy
from vision.reader import Reader
cv2.setNumThreads(1)
reader, frame = Reader(), numpy.empty((720, 1280, 3), numpy.uint8)
while sys.stdin.buffer.readinto(frame):
    started = time.process_time()
    reader.read(frame)
    print((time.process_time() - started) * 1000, flush=True)
"""


def side(tree):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", SIDE]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tree, env=environment)


def from_cold(title, frames, baseline, release):
    """All take turns, so that they meet the same load on the machine."""
    with side(ROOT) as ours, side(release) as earlier:
        times, theirs = {ours: [], earlier: []}, []
        for number, frame in enumerate(frames):
            for process in (ours, earlier) if number % 2 else (earlier, ours):  # the second finds the caches warm
                process.stdin.write(frame.tobytes())
                process.stdin.flush()
                times[process].append(float(process.stdout.readline()))
            if baseline and number % 5 == 0:
                theirs.append(cpu_milliseconds_of(baseline))
    own, before = map(statistics.median, times.values())
    line = f"720p from cold, {title}: {own:.2f} ms; {RELEASE} {before:.2f} ms, of which it is {own / before:.2f}"
    if baseline:
        line += f"; baseline {(other := statistics.median(theirs)):.1f} ms, {other / own:.1f} times as long"
    print(line)


def as_720p(picture):
    picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) if picture.shape[0] > picture.shape[1] else picture
    scale = min(1280 / picture.shape[1], 720 / picture.shape[0])
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:720, :1280]
    return cv2.copyMakeBorder(picture, 0, 720 - picture.shape[0], 0, 1280 - picture.shape[1], cv2.BORDER_REPLICATE)


def main(baseline_file=None, *pictures):
    cv2.setNumThreads(1)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    reader, baseline = Reader(), baseline_from(baseline_file) if baseline_file else None
    with unpacked(RELEASE) as release:
        for count in (6, 18):
            tables = (SimulatedTable(seed, top=("felt", "wood")[seed % 2]) for seed in range(10))
            frames = [spread(table, DECK[seed * 3 :][:count]) for seed, table in enumerate(tables)]
            from_cold(f"{count} drawn cards", frames * 10, baseline, release)
        if pictures:
            frames = (as_720p(load(Path(name), 13_000_000).picture) for name in pictures)
            from_cold(f"{len(pictures)} pictures", frames, baseline, release)
    for size in ((1280, 720), (1920, 1080)):
        table, camera = SimulatedTable(1, size), Camera(reader)
        spread(table, DECK[:18])
        camera.watch(table.wait(4))
        compare(
            f"A still {size[1]}p table, reader and tracker",
            (partial(camera.watch, [table.picture()]) for _ in range(150)),
            baseline,
        )
    print(f"Models: {sum(path.stat().st_size for path in MODELS.glob('*.onnx')) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
