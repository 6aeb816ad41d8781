"""What a camera's frames cost, beside an earlier commit: python -m tests.benchmarks.frames [BASELINE.onnx [COMMIT]]

The service runs in real time on one core, with a 1080p screen, twelve phones, and 18 cards under a 1080p camera at 10
frames a second. The CPU time is that of all its threads and of the ribbon camera's program, for each frame sent.
That and the baseline's time are both means.
"""

import os
import pickle
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import cv2

from tests.benchmarks.service import Environment, phones, place
from tests.benchmarks.timing import RELEASE, baseline_from, cpu_milliseconds, cpu_milliseconds_of, unpacked
from tests.support.devices import FakeRibbon, eventually
from tests.support.process import ROOT, running
from vision.drawing.simulation import SimulatedTable
from vision.pictures import jpeg
from vision.pixels import DECK

SETTLING, TURN = 5.0, 3.2  # seconds. In a turn the arm goes round twice
TURNS = 10


class Ribbon:
    title, source = "Ribbon camera", "pi"

    def __init__(self, folder, picture):
        self._fake, self.paths = FakeRibbon(folder, Environment, picture), []
        self.show = self._fake.show

    def programs(self):
        return [start[0] for start in self._fake.starts[-1:]]


class Usb:
    title, source = "USB MJPEG", "0"

    def __init__(self, folder, picture):
        self._folder, self.paths = folder, [folder]
        folder.mkdir()
        (folder / "sitecustomize.py").write_text((ROOT / "tests/support/usb_capture.py").read_text())
        (folder / "sent").touch()
        self.show(picture)

    def show(self, *pictures):
        (self._folder / "part").write_bytes(pickle.dumps([jpeg(picture, 85) for picture in pictures]))
        (self._folder / "part").replace(self._folder / "film")

    def programs(self):
        return []


def scenes():
    """The frames differ by noise, as real ones do."""
    felt = SimulatedTable(1, (1920, 1080), 220)
    for number, card in enumerate(DECK[:18]):
        felt.put(felt.card(card, place(number), number * 20))
    arm = [frame for to in (300 + 200j, 1000 + 500j, 1600 + 200j) for frame in felt.reach(to)]
    # The tracker reads the whole frame every 30 frames, and with 15 it would always meet the arm at one place.
    arm.append(felt.picture(hand=felt.dealer))
    return {"a still table": list(felt.wait(1)), "an arm moving": arm}


@contextmanager
def watching(tree, kind, picture):
    """Runs a tree's service. Gives its camera, and a function that tells the frames sent and the CPU time so far."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "camera")
        camera = kind(folder, picture)
        paths = os.pathsep.join(map(str, [tree, *camera.paths]))
        environment = {"PYTHONSAFEPATH": "1", "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
        flags = "examples/u13.toml", "--size", "1920x1080"
        with running(Path(scratch, "state"), *flags, camera=camera.source, **environment) as service:
            eventually(lambda: "1920×1080" in str(service.state()))
            listeners, processes = phones(service.port), [service.process.pid, *camera.programs()]
            yield camera, lambda: ((folder / "sent").stat().st_size, *map(cpu_milliseconds, processes))
            listeners.communicate("")


def measure(title, meter, baseline):
    """The service and the baseline take turns, so that both meet the same load on the machine."""
    time.sleep(SETTLING)
    spent, theirs = [], []
    for _ in range(TURNS):
        before = meter()
        time.sleep(TURN)
        spent.append([now - then for now, then in zip(meter(), before, strict=True)])
        theirs += [cpu_milliseconds_of(baseline) for _ in range(5 if baseline else 0)]
    frames, *parts = map(sum, zip(*spent, strict=True))
    line = f"{title}: {sum(parts) / frames:.2f} ms"
    if parts[1:]:
        line += f", of which the camera's program {parts[1] / frames:.2f}"
    if baseline:
        other = statistics.mean(theirs)
        line += f"; baseline {other:.1f} ms, {other * frames / sum(parts):.1f} times as long"
    print(line, flush=True)


def main(baseline_file=None, commit=RELEASE):
    cv2.setNumThreads(1)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    baseline, films = baseline_from(baseline_file) if baseline_file else None, scenes()
    with unpacked(commit) as earlier:
        for kind in (Ribbon, Usb):
            for name, tree in ((commit, earlier), ("now", ROOT)):
                with watching(tree, kind, films["a still table"][0]) as (camera, meter):
                    for scene, film in films.items():
                        camera.show(*film)
                        measure(f"{kind.title}, {scene}, {name}", meter, baseline)


if __name__ == "__main__":
    main(*sys.argv[1:])
