"""The reader beside a baseline network, on one core: python -m tests.benchmarks.reader [BASELINE.onnx [PICTURE...]]

Pictures are scaled to fit 1280 x 720, and padded to that size.
"""

import sys
from functools import partial
from pathlib import Path

import cv2

from hardware.pictures import load
from tests.benchmarks.timing import baseline_from, compare
from tests.support.drawn import spread
from tests.support.messy import Camera
from vision.drawing.simulation import SimulatedTable
from vision.net import MODELS
from vision.pixels import DECK
from vision.reader import Reader


def as_720p(picture):
    picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) if picture.shape[0] > picture.shape[1] else picture
    scale = min(1280 / picture.shape[1], 720 / picture.shape[0])
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)[:720, :1280]
    return cv2.copyMakeBorder(picture, 0, 720 - picture.shape[0], 0, 1280 - picture.shape[1], cv2.BORDER_REPLICATE)


def main(baseline_file=None, *pictures):
    cv2.setNumThreads(1)
    reader, baseline = Reader(), baseline_from(baseline_file) if baseline_file else None
    report = partial(compare, baseline=baseline)
    for count in (6, 18):
        frames = [
            spread(SimulatedTable(seed, top=("felt", "wood")[seed % 2]), DECK[seed * 3 :][:count]) for seed in range(10)
        ]
        report(f"720p from cold, {count} drawn cards", [partial(reader.read, frame) for frame in frames * 10])
    if pictures:
        report(
            f"720p from cold, {len(pictures)} pictures",
            (partial(reader.read, as_720p(load(Path(name), 13_000_000).picture)) for name in pictures),
        )
    for size in ((1280, 720), (1920, 1080)):
        table, camera = SimulatedTable(1, size), Camera(reader)
        spread(table, DECK[:18])
        camera.watch(table.wait(4))
        report(
            f"A still {size[1]}p table, reader and tracker",
            (partial(camera.watch, [table.picture()]) for _ in range(150)),
        )
    print(f"Models: {sum(path.stat().st_size for path in MODELS.glob('*.onnx')) / 1e6:.2f} MB")


if __name__ == "__main__":
    main(*sys.argv[1:])
