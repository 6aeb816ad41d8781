"""`scan`, `learn`, `demo`, `doctor` and `run`, with dice."""

import json

import cv2
import pytest

from tests.support.devices import FakeRibbon, eventually
from tests.support.dice import D12, D20, WHITE_D6, runic_die
from tests.support.process import TOKEN, running, turncrier
from vision.drawing.tray import DiceTable


def photograph(path, *dice):
    table = DiceTable(1, (640, 400), 34)
    table.set_down(*(table.lying(die, number, 120 + 200 * n + 200j) for n, (die, number) in enumerate(dice)))
    cv2.imwrite(str(path), table.picture())
    return path


@pytest.fixture
def photo(tmp_path):
    return photograph(tmp_path / "tray.png", (WHITE_D6, 4), (D20, 5), (D12, 11))


def test_scan_names_each_die_only_when_asked(photo, tmp_path):
    done = turncrier("scan", "--dice", "--json", "--draw", tmp_path / "drawn", photo, tmp_path / "gone.png")
    read, missing = map(json.loads, done.stdout.splitlines())
    assert read["dice"] == [
        {"die": die, "face": face, "sure": True, "x": pytest.approx(x, abs=6), "y": pytest.approx(200, abs=6)}
        for die, face, x in (("d6", 4, 120), ("d20", 5, 320), ("d12", 11, 520))
    ]
    assert (read["cards"], missing["dice"], (tmp_path / "drawn/tray-read.jpg").exists()) == ([], [], True)
    assert "dice" not in json.loads(turncrier("scan", "--json", photo).stdout)


def test_a_face_is_learned_listed_and_forgotten(tmp_path):
    odd = photograph(tmp_path / "odd.png", (runic_die("d12"), 2))
    assert "Learned this face as the 7 of a d12" in turncrier("learn", "d12:7", odd).stdout
    assert turncrier("scan", "--dice", odd).stdout.endswith(": d12:7\n")
    assert "d12:7" in turncrier("learn").stdout
    assert [turncrier("learn", "dice", "--forget").returncode for _ in range(2)] == [0, 2]
    assert "'d6:7' is not a d6 roll" in turncrier("learn", "d6:7", odd).stderr


def test_a_restore_brings_back_a_lesson_whose_picture_has_since_been_taught_as_another(tmp_path):
    die, state = photograph(tmp_path / "odd.png", (runic_die("d12"), 2)), tmp_path / "state"
    with running(state, "--headless"):
        pass
    for words in (
        ("learn", "d12:7", die),
        ("backup", tmp_path / "b.zip"),
        ("learn", "dice", "--forget"),
        ("learn", "d12:1", die),
        ("restore", tmp_path / "b.zip"),
    ):
        assert turncrier(*words, "--state-dir", state).returncode == 0
    assert turncrier("learn", "--state-dir", state).stdout.split() == ["d12:1", "d12:7"]


@pytest.mark.parametrize(("way", "shown"), [("table", "An attack is rolled"), ("tower", "drops through the tower")])
def test_the_demo_plays_dice_through_the_reader(way, shown):
    done = turncrier("demo", "--dice", way, "--headless", "--rounds", 2)
    assert (done.returncode, done.stderr, shown in done.stdout, "Round 2 ends" in done.stdout) == (0, "", True, True)
    assert "types it in" not in done.stdout


def test_the_doctor_reads_the_dice_camera_alone_or_through_the_service(photo, tmp_path, monkeypatch):
    ribbon = FakeRibbon(tmp_path / "bin", monkeypatch, cv2.imread(str(photo)))
    monkeypatch.setenv("TURNCRIER_TOKEN", TOKEN)
    assert "it reads" in turncrier("doctor", "--camera", "none", "--dice-camera", "pi").stdout
    with running(tmp_path / "state", "--headless", "--dice-camera", "pi") as service:
        eventually(lambda: "ribbon camera" in str(service.state()))
        done = turncrier("doctor", "--camera", "none", "--state-dir", tmp_path / "state")
        assert "dice are in view" in turncrier("learn", "d6:6", "--state-dir", tmp_path / "state").stderr
    assert ("d6:4" in done.stdout, "d12:11" in done.stdout, len(ribbon.starts)) == (True, True, 2)
    done = turncrier("doctor", "--camera", "none", "--dice-camera", "/dev/video77")
    assert (done.returncode, "FAIL   Dice camera" in done.stdout) == (1, True)


@pytest.mark.parametrize(
    ("flags", "why"),
    [(("3", "/dev/video3"), "is named for both cards and dice"), (("none", "gone.mp4"), "gone.mp4")],
)
def test_run_refuses_a_dice_camera_that_can_never_work(flags, why):
    done = turncrier("run", "--headless", "--camera", flags[0], "--dice-camera", flags[1])
    assert (done.returncode, why in done.stderr) == (2, True)
