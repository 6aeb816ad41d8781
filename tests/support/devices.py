"""Stand-ins at the lowest layer: a pty for the tower, a script for rpicam-vid, a file for a camera."""

import os
import pty
import sys
import time
import tty

import cv2

from vision.pictures import jpeg


def eventually(condition, step=lambda: time.sleep(0.01), seconds=30):
    """Wait for something that must happen. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        step()
    return result


class PtyTower:
    def __init__(self, path):
        self.path, self._ends = path, ()

    def plug(self):
        self._ends = pty.openpty()
        tty.setraw(self._ends[1])
        self.path.symlink_to(os.ttyname(self._ends[1]))

    def unplug(self):
        self.path.unlink(missing_ok=True)
        for end in self._ends:
            os.close(end)
        self._ends = ()

    @property
    def end(self):
        """The tower's end of the cable."""
        return self._ends[0]

    def send(self, data):
        os.write(self.end, data)


def install(folder, name, body, monkeypatch):
    """Put a Python script on the PATH under a program's name."""
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!{sys.executable} -S\nimport os, sys, time\nHERE = {str(folder)!r}\n{body}")
    (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}:{os.environ['PATH']}")


LISTING = """Available cameras
-----------------
0 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]
                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]
                             4608x2592 [14.35 fps - (0, 0)/4608x2592 crop]
"""
_RPICAM = f"""
if "--list-cameras" in sys.argv:
    sys.exit(print({LISTING!r}))
with open(HERE + "/starts", "a") as starts:
    print(os.getpid(), *sys.argv[1:], file=starts)
while True:
    fault = open(HERE + "/fault").read()
    frame = open(HERE + "/frame.jpg", "rb").read()
    if fault == "dies":
        sys.exit("ERROR: Device timeout detected")
    if fault == "floods":
        sys.stderr.write("retrying\\n" * 20000)
    if fault == "halves":
        sys.stdout.buffer.write(frame[: len(frame) // 2])
    if not fault:
        sys.stdout.buffer.write(frame)
        with open(HERE + "/sent", "a") as sent:
            sent.write(".")
    sys.stdout.buffer.flush()
    time.sleep(0.1)
"""


class FakeRibbon:
    """An rpicam-vid that sends whichever picture it was last shown."""

    def __init__(self, folder, monkeypatch, picture):
        self.folder = folder
        install(folder, "rpicam-vid", _RPICAM, monkeypatch)
        self.fail("")
        self._write("sent", b"")
        self.show(picture)

    def _write(self, name, data):
        (self.folder / "part").write_bytes(data)
        (self.folder / "part").replace(self.folder / name)

    def show(self, picture):
        self.send(jpeg(picture, 85))

    def send(self, frame):
        self._write("frame.jpg", frame)

    def fail(self, how):
        self._write("fault", how.encode())

    @property
    def sent(self):
        return (self.folder / "sent").stat().st_size

    @property
    def starts(self):
        path = self.folder / "starts"
        return [line.split() for line in path.read_text().splitlines()] if path.exists() else []


def write_video(path, frames, rate=10):
    writer = None
    for frame in frames:
        writer = writer or cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), rate, frame.shape[1::-1])
        writer.write(frame)
    writer.release()
    return path
