"""Six hours of play on a quickened clock, with 1,000 replugs: python -m tests.benchmarks.evening [REPLUGS]"""

import logging
import os
import sys
import tempfile
from pathlib import Path

os.environ["SDL_VIDEODRIVER"] = "dummy"

import cv2
import pytest

from hardware.camera import Camera
from hardware.tower import Tower
from tests.benchmarks.timing import status
from tests.support.play import table_of
from tests.support.rig import Rig
from vision.pixels import DECK

HOURS = 6


def replug_tower(rig, number):
    rig.tower.unplug()
    rig.until(lambda: rig.health("Tower") == "trouble")
    rig.tower.plug()
    rig.until(lambda: rig.health("Tower") == "ok")
    revision = rig.state["revision"]
    rig.tower.send(b"ROLL d12 %d\n" % (number % 12 + 1))
    rig.until(lambda: rig.state["revision"] > revision)


def replug_camera(rig, number):
    rig.ribbon.fail("dies")
    rig.until(lambda: rig.health("Camera") == "trouble")
    rig.clear_table()
    rig.lay(DECK[number % 52], complex(200 + number % 500, 250))
    rig.ribbon.fail("")
    rig.until(lambda: rig.health("Camera") == "ok")


def main(replugs=1000):
    cv2.setNumThreads(1)
    logging.disable()
    Camera.retry = Tower.retry = 0.01
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        rig, samples = Rig(Path(folder), patch), []
        rig.fit_ribbon()
        rig.tower.plug()
        rig.boot(table_of(*"ABCDEF"), tower=str(rig.tower.path))
        for number in range(1, replugs + 1):
            (replug_camera if number % 2 else replug_tower)(rig, number)
            for _ in range(3):
                rig.push(after=HOURS * 3600 / replugs / 3)
            assert rig.http("POST", "/api/command", {"command": "next"})[0] == 200
            for pin in (17, 22, 23):
                rig.pins.pin(pin).clear_states()  # the mock's own record, which a real pin does not keep
            if number % (replugs // 5) == 0:
                rig.frames(4)
                samples.append((status("VmRSS") / 1024, len(list(Path("/proc/self/fd").iterdir())), status("Threads")))
                print(
                    f"{rig.now / 3600:.1f} h, {number} replugs, {rig.state['revision']} commands: "
                    + "{:.0f} MiB, {} descriptors, {} threads".format(*samples[-1]),
                    flush=True,
                )
        rig.close()
    growth = [last - first for first, last in zip(samples[1], samples[-1], strict=True)]
    assert growth[0] < 10 and growth[1] <= 2 and growth[2] <= 2, growth


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
