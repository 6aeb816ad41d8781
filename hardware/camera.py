"""A USB camera, the ribbon camera or a video file, as one source of the newest frame."""

import os
import queue
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from hardware import mjpeg, pictures, ribbon
from hardware.pictures import Picture
from hardware.worker import Absent, Report, Unavailable, Worker
from hardware.yuv import Yuv

Content = Picture | Yuv | memoryview  # the last is a JPEG
Shots = Generator[Callable[[], Content | None], None, None]
BY_ID = Path("/dev/v4l/by-id")
_MJPEG = cv2.VideoWriter.fourcc(*"MJPG")
_INTERVAL = 0.08  # the least time between frames that are looked at: about ten a second
_IDLE_JPEG_INTERVAL, _IDLE_RAW_INTERVAL = 0.17, 0.27  # a raw frame gives the surer hint of a change
_FIRST_FRAME = 15.0  # seconds that a webcam may take to wake
_NOISE = 0.002  # the share by which a JPEG's length varies while nothing moves
_LONGEST_SIDE = 4096  # pixels, of any frame
_JPEG_MEGAPIXELS = 9  # of a camera's frame
_FILE_MEGAPIXELS = 4  # a video with more is refused, as its decoder holds many frames; a picture is reduced
_VIDEO_THREADS = 1  # each would hold frames of its own

# Read by OpenCV when a capture is opened. A stalled camera otherwise blocks for ten seconds.
os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
# FFmpeg would decode a frame as it opens a file, before its size can be refused. Of these it reads only the header,
# and some of them give their size nowhere else.
os.environ.setdefault("OPENCV_FFMPEG_CAPTURE_OPTIONS", "codec_whitelist;mjpeg,mpeg4,h263,flv")


class Frame(NamedTuple):
    load: Callable[[], Picture]
    eighth: Picture | None  # a camera's frame at an eighth of its size, which is far quicker to make than the whole
    time: float
    first: bool  # since the camera was connected


def usb_cameras() -> list[Path]:
    return sorted(BY_ID.glob("*-video-index0"))


def is_device(source: str) -> bool:
    return source.isdigit() or source.startswith("/dev/") or Path(source).is_char_device()


def is_same(one: str, other: str) -> bool:
    """Whether two sources name one camera, which only one reader can hold."""
    paths = {Path(f"/dev/video{source}" if source.isdigit() else source).resolve() for source in (one, other)}
    return one == other == "pi" or (is_device(one) and len(paths) == 1)


def check(source: str) -> None:
    """Refuse a video that cannot be played. A camera that is missing may yet be plugged in."""
    if source not in ("auto", "pi") and not is_device(source):
        with closing(_video(source, threading.Event())) as shots:
            next(shots)


def _opened(source: str | int, backend: int, *properties: int) -> cv2.VideoCapture:
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    return cv2.VideoCapture(source, backend, properties)


def _check_size(width: int, height: int, megapixels: int) -> None:
    if not _fits(width, height, megapixels):
        limits = f"{megapixels} megapixels, or {_LONGEST_SIDE} pixels a side"
        raise Unavailable(f"frames of {width} × {height} are larger than the limit of {limits}")


def _fits(width: int, height: int, megapixels: int) -> bool:
    return width * height <= megapixels * 1_000_000 and max(width, height) <= _LONGEST_SIDE


def _retrieve(capture: cv2.VideoCapture) -> Picture | None:
    found, picture = capture.retrieve()
    return picture if found else None


def _retrieve_content(capture: cv2.VideoCapture) -> Content | None:
    """OpenCV gives a JPEG that it has not decoded as one row of bytes."""
    content = _retrieve(capture)
    if content is None or not content.size:
        return None
    return content if content.ndim == 3 else content.reshape(-1).data


def _as_it_is(content: Content) -> Content:
    return content


def _decode(jpeg: Picture) -> Picture:
    picture = cv2.imdecode(jpeg, cv2.IMREAD_COLOR)
    assert picture is not None  # its eighth was decoded from the same bytes
    return picture


def _frame(content: Content | None, time: float, first: bool) -> Frame | None:
    if isinstance(content, Yuv):
        return Frame(content.picture, content.eighth(), time, first)
    if isinstance(content, np.ndarray):
        return Frame(content.view, None, time, first)
    if content is None or (size := mjpeg.size_of(content)) is None:
        return None
    _check_size(*size, _JPEG_MEGAPIXELS)
    jpeg = np.frombuffer(content, np.uint8)
    eighth = cv2.imdecode(jpeg, cv2.IMREAD_REDUCED_COLOR_8)
    return None if eighth is None else Frame(partial(_decode, jpeg), eighth, time, first)


def _may_wait(content: Content | None, before: Content | None, seconds: float) -> bool:
    """Whether a frame may be passed over, as it looks like the one that was given so long `before`."""
    if isinstance(content, memoryview) and isinstance(before, memoryview):
        return seconds < _IDLE_JPEG_INTERVAL and abs(len(content) - len(before)) < _NOISE * len(before)
    if isinstance(content, Yuv) and isinstance(before, Yuv):
        return seconds < _IDLE_RAW_INTERVAL and content.looks_like(before)
    return False


def _usb(source: str, stop: threading.Event) -> Shots:
    path = Path(f"/dev/video{source}" if source.isdigit() else source)
    capture = _opened(int(source) if source.isdigit() else source, cv2.CAP_V4L2)
    try:
        if not capture.isOpened():
            if not path.exists():
                raise Unavailable(f"{path} is not plugged in")
            raise Unavailable(
                f"{path} is busy, or no camera"
                if os.access(path, os.R_OK)
                else f"no permission for {path}: add this user to the video group"
            )
        # The format goes first: uncompressed, USB 2 carries only a few large frames a second.
        capture.set(cv2.CAP_PROP_FOURCC, _MJPEG)
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1920)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 1080)
        if capture.get(cv2.CAP_PROP_FOURCC) == _MJPEG:
            capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # so that it gives the JPEG itself
        deadline = time.monotonic() + _FIRST_FRAME
        while not capture.grab():  # OpenCV has one time-out, and ours is too short for the first frame
            if stop.wait(0.1) or not path.exists() or time.monotonic() > deadline:
                raise Unavailable("the camera sends no frames")
        yield partial(_retrieve_content, capture)
        while capture.grab():  # all the time, or the driver's four buffers would go stale
            yield partial(_retrieve_content, capture)
        raise Unavailable("the camera was unplugged, or has stalled")
    finally:
        capture.release()


def _video(source: str, stop: threading.Event) -> Shots:
    path = Path(source)
    if not path.is_file():
        raise Unavailable(f"{source}: no such video or camera; give auto, none, pi, a device or a video file")
    capture, last = _opened(str(path.resolve()), cv2.CAP_FFMPEG, cv2.CAP_PROP_N_THREADS, _VIDEO_THREADS), None
    try:
        width, height = int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        rate, due = capture.get(cv2.CAP_PROP_FPS), time.monotonic()
        playable = min(width, height) > 0 and _fits(width, height, _FILE_MEGAPIXELS)
        while playable and capture.grab() and (picture := _retrieve(capture)) is not None:
            last = picture
            yield last.view
            due += 1 / (rate if 0 < rate < 1000 else 10)
            stop.wait(due - time.monotonic())
    finally:
        capture.release()
    if last is None:
        last = _still(path, width, height)
    while True:
        yield last.view
        stop.wait(0.1)


def _still(path: Path, width: int, height: int) -> Picture:
    """A file that was not played may be a picture. The width and height are what its header gave, as a video's."""
    try:
        return pictures.load(path, _FILE_MEGAPIXELS * 1_000_000).picture
    except pictures.NoPicture:
        _check_size(width, height, _FILE_MEGAPIXELS)
        raise Unavailable(f"{path}: not a video that can be played") from None
    except pictures.Unreadable as error:
        raise Unavailable(str(error)) from None


class Camera(Worker):
    retry = 0.3

    def __init__(self, source: str, report: Report, other: str = "none", second: bool = False) -> None:
        """On "auto" it leaves the `other` camera's source alone; if that is "auto" too, the `second` takes the next."""
        super().__init__("camera", report)
        self._source, self._idle = source, False
        self._other, self._skip = other, int(second and other == "auto")
        self._wanted, self._misfit = threading.Event(), False
        self._frames: queue.Queue[Frame] = queue.Queue(1)

    def frame(self, seconds: float, idle: bool = False) -> Frame | None:
        """The next frame to arrive. Frames that arrive while nobody waits are not decoded.

        While the caller is `idle`, half or more of a camera's are passed over too, unless they hint of a change.
        """
        self._idle = idle
        self._wanted.set()
        with suppress(queue.Empty):
            return self._frames.get(timeout=seconds)
        return None

    def work(self) -> None:
        if not self._wanted.wait(0.2):  # a video must not start to play before anyone watches
            return
        name, shots = self._choose()
        first, last, decoded = True, -1e9, 0.0
        before: Content | None = None
        with closing(shots):
            for shot in shots:
                now = time.monotonic()
                decoded = decoded or now
                if self._stop.is_set():
                    return
                if not self._wanted.is_set() or self._frames.full() or now - last < _INTERVAL:
                    continue
                content = shot()
                if self._idle and _may_wait(content, before, now - last):
                    continue
                if frame := _frame(content, now, first):
                    if first:
                        height, width = frame.load().shape[:2]
                    self._wanted.clear()
                    self._frames.put(frame)
                    self.report("ok", f"{name}, {width}×{height}")
                    first, last, decoded, before = False, now, now, content
                elif now - decoded > ribbon.SILENCE:
                    raise Unavailable("the camera sends only broken frames")

    def _choose(self) -> tuple[str, Shots]:
        source, skip, stop = self._source, self._skip, self._stop
        plugged = [path for path in usb_cameras() if not is_same(str(path), self._other)]
        if source == "auto" and len(plugged) > skip:
            return plugged[skip].name, _usb(str(plugged[skip]), stop)
        if source in ("auto", "pi"):
            cameras = ribbon.listing(stop)
            if source == "auto" and (not cameras or self._other == "pi" or len(plugged) < skip):
                self.retry = 3.0
                raise Absent("no second camera found" if skip else "no camera found")
            misfit, self._misfit, view = self._misfit, False, ribbon.view_of(cameras)
            if misfit:
                return "ribbon camera, by MJPEG as its raw frames did not fit", self._ribbon(ribbon.jpegs(view, stop))
            return "ribbon camera", self._ribbon(ribbon.raw_frames(view, stop))
        return Path(source).name, (_usb if is_device(source) else _video)(source, stop)

    def _ribbon(self, frames: Generator[Content, None, None]) -> Shots:
        """If raw frames do not fit, it ends, so that the next connection asks for JPEGs."""
        try:
            with closing(frames):
                for frame in frames:
                    yield partial(_as_it_is, frame)
        except ribbon.Misfit:
            self._misfit = True
