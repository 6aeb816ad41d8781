"""The Pi's ribbon camera, as MJPEG from rpicam-vid: OpenCV opens it but gets no frames."""

import os
import re
import selectors
import subprocess
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress

from hardware.mjpeg import Splitter
from hardware.worker import Unavailable

PROGRAM = "rpicam-vid"
SILENCE = 5.0  # seconds without a frame; with a loose ribbon the program lives on and sends nothing
_MODE = re.compile(r"(\d+)x(\d+) \[[\d.]+ fps - \(\d+, \d+\)/(\d+)x(\d+) crop\]")


@contextmanager
def _child(*arguments: str) -> Iterator["subprocess.Popen[bytes]"]:
    try:
        child = subprocess.Popen(
            [PROGRAM, *arguments], stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE
        )
    except OSError:
        raise Unavailable(f"{PROGRAM} is missing: apt install rpicam-apps-lite") from None
    with child:
        try:
            yield child
        finally:
            child.kill()


def _output(child: "subprocess.Popen[bytes]", stop: threading.Event) -> Generator[tuple[bytes, bytes], None, None]:
    """Pieces of standard output and standard error, and a pair of empty ones whenever there is a lull."""
    assert child.stdout and child.stderr
    with selectors.DefaultSelector() as selector:
        for pipe in (child.stdout, child.stderr):
            selector.register(pipe, selectors.EVENT_READ)
        while selector.get_map() and not stop.is_set():
            pieces = {key.fileobj: os.read(key.fd, 1 << 20) for key, _ in selector.select(0.1)}
            for ended in (pipe for pipe, piece in pieces.items() if not piece):
                selector.unregister(ended)
            yield pieces.get(child.stdout, b""), pieces.get(child.stderr, b"")


def listing(stop: threading.Event) -> str:
    """What the program says of the cameras attached, or "" if there are none."""
    text, deadline = b"", time.monotonic() + 3
    with suppress(Unavailable), _child("--list-cameras") as child, closing(_output(child, stop)) as output:
        for out, err in output:
            text += out + err
            if len(text) > 20_000 or time.monotonic() > deadline:
                break
    return "" if b"No cameras available" in text else text.decode(errors="replace")


def arguments(cameras: str) -> list[str]:
    """Ask for the smallest sensor mode that keeps the whole view: left alone, the program may pick a cropped one."""
    modes = [tuple(map(int, mode)) for mode in _MODE.findall(re.split(r"\n1 : ", cameras)[0])]
    size = ["--width", "1920", "--height", "1080"]
    if modes:
        widest = max(mode[2] * mode[3] for mode in modes)
        whole = sorted(mode for mode in modes if mode[2] * mode[3] > 0.95 * widest)
        width, height, *_ = next((mode for mode in whole if mode[0] >= 1600), whole[-1])
        wide = min(width, 1920) // 32 * 32
        size = ["--width", str(wide), "--height", str(wide * height // width // 2 * 2), "--mode", f"{width}:{height}"]
    return ["-t", "0", "-n", "--codec", "mjpeg", "-q", "85", *size, "--framerate", "10", "--flush", "-o", "-"]


def jpegs(cameras: str, stop: threading.Event) -> Generator[bytes, None, None]:
    splitter, said, last = Splitter(), b"", time.monotonic()
    with _child(*arguments(cameras)) as child, closing(_output(child, stop)) as output:
        for out, err in output:
            said = (said + err)[-300:]
            if jpeg := splitter.feed(out):
                last = time.monotonic()
                yield jpeg
            if time.monotonic() - last > SILENCE:
                raise Unavailable("the ribbon camera sends no frames: check the ribbon at both ends")
            if len(err) > 10_000 and not out:
                stop.wait(0.005)
    if not stop.is_set():
        why = said.decode(errors="replace").strip().rpartition("\n")[2][-120:]
        raise Unavailable("the ribbon camera has stopped" + f" ({PROGRAM}: {why})" * bool(why))
