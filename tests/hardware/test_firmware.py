"""The tower's real firmware, in simavr, heard through a pty by the real pyserial reader."""

import os
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from hardware import tower
from tests.support.devices import PtyTower, eventually
from tests.support.process import ROOT

TOOLS = shutil.which("avr-g++") and Path("/usr/include/simavr").exists()
pytestmark = pytest.mark.skipif(
    not TOOLS and not os.environ.get("CI"), reason="needs the AVR packages that .ci/run installs"
)

BOOT, ROLLING_BOOT = "2 1 1\n4 1 100000\n", "2 1 1\n4 0 100000\n"
DROP = "2 0 3000\n2 1 450000\n"
BOUNCING_DROP = "2 0 300\n2 1 60000\n2 0 9000\n2 1 200000\n" + DROP
JAM = "2 0 3500000\n2 1 450000\n"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("firmware")
    subprocess.run(["make", "-s", "-C", ROOT / "hardware/firmware", f"OUT={folder}"], check=True)
    subprocess.run(
        ["gcc", "-O1", "-o", folder / "board", Path(__file__).with_name("board.c"), "-lsimavr", "-lelf"], check=True
    )
    return folder


@pytest.fixture
def play(built, tmp_path, monkeypatch):
    monkeypatch.setattr(tower, "_BURST", 10_000)  # simulated dice fall far faster than real ones
    wire, heard, reports = PtyTower(tmp_path / "tower"), [], []
    wire.plug()
    reader = tower.Tower(str(wire.path), 115200, heard.append, lambda *report: reports.append(report))
    reader.start()
    eventually(lambda: reports)

    def play(script):
        heard.clear()
        command = [built / "board", built / "tower.elf", tmp_path / "eeprom", str(wire.end)]
        subprocess.run(command, input=script, text=True, pass_fds=[wire.end], check=True, timeout=100)
        wire.send(b"HELLO again\n")
        eventually(lambda: [one.kind for one in heard].count("hello") == 2)
        return heard[1:-1]

    yield play
    reader.stop()
    reader.join(5)
    wire.unplug()


def test_each_die_is_one_drop_however_it_bounces_and_a_jam_is_none(play):
    heard = play(BOOT + DROP + BOUNCING_DROP + JAM + DROP)
    assert [one.kind for one in heard] == ["drop", "drop", "bad", "drop"]
    assert "cocked" in heard[2].text


def test_its_own_rolls_are_fair_even_if_the_dice_fall_like_clockwork(play):
    faces = Counter(int(one.text) for one in play(ROLLING_BOOT + DROP * 600))
    assert (faces.total(), sorted(faces)) == (600, list(range(1, 13)))
    assert sum((count - 50) ** 2 / 50 for count in faces.values()) < 31.3  # chi-squared, 11 degrees, 1 in 1,000


def test_no_two_starts_roll_alike(play):
    assert len({tuple(play(ROLLING_BOOT + DROP * 8)) for _ in range(4)}) == 4
