import threading

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware import camera, mjpeg, ribbon
from hardware.worker import Absent, Unavailable
from tests.support.devices import LISTING, FakeRibbon, eventually, write_video
from vision.pictures import jpeg

NOISY = [jpeg(np.random.default_rng(seed).integers(0, 256, (16, 16, 3), np.uint8)) for seed in range(3)]


def grey(level):
    return np.full((48, 64, 3), level, np.uint8)


@pytest.fixture
def watch():
    cameras = []

    def start(source):
        reports = []
        cameras.append(camera.Camera(str(source), lambda *report: reports.append(report)))
        cameras[-1].start()
        return cameras[-1], reports

    yield start
    for one in cameras:
        one.stop()
        assert one.join(10)


@given(st.integers(1, 200))
def test_the_splitter_gives_whole_pictures_however_the_stream_is_cut(size):
    stream, splitter = NOISY[0] + NOISY[1][:300] + NOISY[1] + b"junk" + NOISY[2], mjpeg.Splitter()
    assert list(filter(None, (splitter.feed(stream[n : n + size]) for n in range(0, len(stream), size)))) == NOISY


@given(st.lists(st.binary(max_size=40) | st.sampled_from([b"\xff\xd8\xff", b"\xff\xd9", b"\xff"])))
def test_the_splitter_recovers_from_any_noise(pieces):
    splitter = mjpeg.Splitter()
    for piece in pieces:
        splitter.feed(piece)
    assert splitter.feed(NOISY[0] + NOISY[1]) == NOISY[1]


def test_a_picture_that_never_ends_fills_no_memory():
    splitter = mjpeg.Splitter()
    splitter.feed(NOISY[0][:-2])
    for _ in range(30):
        splitter.feed(bytes(1_000_000))
        assert len(splitter) <= mjpeg.LARGEST_FRAME


def test_the_ribbon_camera_is_asked_for_its_whole_view():
    assert (
        " ".join(ribbon.arguments(LISTING))
        == "-t 0 -n --codec mjpeg -q 85 --width 1920 --height 1080 --mode 2304:1296 --framerate 10 --flush -o -"
    )
    second = "1640x1232 [41.85 fps - (0, 0)/3280x2464 crop]\n1920x1080 [47.57 fps - (680, 692)/1920x1080 crop]"
    assert "--width 1632 --height 1224 --mode 1640:1232" in " ".join(ribbon.arguments(second))


def test_a_missing_rpicam_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Unavailable, match="rpicam-vid is missing"):
        next(ribbon.jpegs("", threading.Event()))


def test_a_video_plays_from_its_first_frame_and_its_last_stays(tmp_path, watch):
    source, _ = watch(write_video(tmp_path / "a.avi", [grey(20), grey(100), grey(200)]))
    frames = [eventually(lambda: source.frame(1)) for _ in range(6)]
    assert [frame.first for frame in frames] == [True] + [False] * 5
    assert [frames[n].load().mean() for n in (0, -2, -1)] == pytest.approx([20, 200, 200], abs=4)


def test_an_idle_caller_is_spared_frames_of_one_length_but_not_one_that_differs(tmp_path, monkeypatch, watch):
    monkeypatch.setattr(camera, "_IDLE_INTERVAL", 1000)
    fake = FakeRibbon(tmp_path / "bin", monkeypatch, grey(9))
    source, _ = watch("pi")
    eventually(lambda: source.frame(1))
    sent = fake.sent
    while fake.sent < sent + 4:
        assert source.frame(0.1, idle=True) is None
    fake.send(NOISY[0])
    assert eventually(lambda: source.frame(1, idle=True)).load().shape == (16, 16, 3)


def test_a_usb_camera_is_found_set_up_drained_and_found_again(tmp_path, monkeypatch, watch):
    """A test has no V4L2 device, so this stands in for OpenCV's capture itself."""
    calls, plugged = [], tmp_path / "usb-Cam-video-index0"

    class Capture:
        def __init__(self, path, backend, properties):
            calls.append(("open", path, backend))

        def set(self, key, value):
            calls.append(key)

        def get(self, key):
            return cv2.VideoWriter.fourcc(*"MJPG")

        def grab(self):
            calls.append("grab")
            awake = calls.count("grab") > 3  # before that, OpenCV's wait for a frame times out
            return not threading.Event().wait(0.002) and awake and any(tmp_path.glob("usb*"))

        def retrieve(self):
            calls.append("decode")
            raw = cv2.CAP_PROP_CONVERT_RGB in calls  # then OpenCV gives the driver's bytes as one row
            return True, np.frombuffer(jpeg(grey(9)), np.uint8)[None] if raw else grey(9)

        isOpened = release = lambda self: True

    monkeypatch.setattr(cv2, "VideoCapture", Capture)
    monkeypatch.setattr(camera, "BY_ID", tmp_path)
    monkeypatch.setenv("PATH", "")
    plugged.touch()
    source, reports = watch("auto")
    frame = eventually(lambda: source.frame(1))
    assert (frame.first, frame.eighth.shape, frame.load().shape) == (True, (6, 8, 3), (48, 64, 3))
    assert calls[:3] == [("open", str(plugged), cv2.CAP_V4L2), cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH]
    eventually(lambda: calls.count("grab") > 80)
    assert calls.count("decode") == 1 and [state for state, _ in reports] == ["ok"]
    plugged.unlink()
    eventually(lambda: reports[-1][0] != "ok")
    (tmp_path / "usb-Other-video-index0").touch()
    assert eventually(lambda: source.frame(1)).first


@pytest.mark.parametrize(
    ("other", "second", "plugged", "taken"),
    [
        ("auto", False, "AB", "usb-A-video-index0"),
        ("auto", True, "AB", "usb-B-video-index0"),
        ("auto", True, "A", "ribbon camera"),
        ("auto", True, "", None),
        ("A", False, "AB", "usb-B-video-index0"),
        ("A", True, "A", "ribbon camera"),
        ("pi", True, "", None),
    ],
)
def test_two_cameras_never_take_one_device(tmp_path, monkeypatch, other, second, plugged, taken):
    FakeRibbon(tmp_path / "bin", monkeypatch, grey(9))
    monkeypatch.setattr(camera, "BY_ID", tmp_path)
    for name, device in zip(plugged, ("/dev/null", "/dev/zero"), strict=False):
        (tmp_path / f"usb-{name}-video-index0").symlink_to(device)
    source = camera.Camera("auto", print, "/dev/null" if other == "A" else other, second)
    if taken:
        assert source._choose()[0] == taken
    else:
        with pytest.raises(Absent):
            source._choose()
