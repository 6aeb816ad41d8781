"""The program that `FakeRibbon` installs. It does as rpicam-apps' source does, with a file for its sensor.

It scales to the size that is asked for. For `yuv420` it pads each row, and writes the whole buffer at once; for `mjpeg`
it encodes each frame in software. While its reader is stalled it keeps six frames, and then sends them with no pause.
"""

import mmap
import os
import site
import sys
import time
from pathlib import Path

LISTING = """Available cameras
-----------------
0 : imx708 [{0}x{1} 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)
    Modes: 'SRGGB10_CSI2P' : {0}x{1} [56.03 fps - (0, 0)/{0}x{1} crop]
"""
BUFFERS = 6


def option(name):
    return sys.argv[sys.argv.index(name) + 1]


def libraries():
    """The script starts without them, which spares most tests the time."""
    if "cv2" not in sys.modules:
        site.main()
    import cv2
    import numpy as np

    cv2.setNumThreads(1)
    return cv2, np


def planes(frame, sensor, size):
    cv2, np = libraries()
    rows = np.frombuffer(frame, np.uint8).reshape(-1, sensor[0])
    u, v = rows[sensor[1] :].reshape(2, sensor[1] // 2, -1)
    half = size[0] // 2, size[1] // 2
    return [cv2.resize(rows[: sensor[1]], size), cv2.resize(u, half), cv2.resize(v, half)]


def raw(frame, sensor, size, row_step):
    padding = -size[0] % row_step
    if size == sensor and not padding:
        return frame
    _, np = libraries()
    padded = zip(planes(frame, sensor, size), (padding, padding // 2, padding // 2), strict=True)
    return b"".join(np.pad(plane, ((0, 0), (0, columns))) for plane, columns in padded)


def colours(frame, sensor, size):
    cv2, _ = libraries()
    y, u, v = (cv2.resize(plane, size) for plane in planes(frame, sensor, size))
    return cv2.cvtColor(cv2.merge([y, v, u]), cv2.COLOR_YCrCb2BGR)


def encoded(picture):
    cv2, _ = libraries()
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(option("-q"))])[1]


def film(path, sensor, prepare):
    """Yields the frames of the file for ever. Each is prepared only once, as a Pi does that work in hardware."""
    length = sensor[0] * sensor[1] * 3 // 2
    while True:
        with path.open("rb") as file:
            reel = memoryview(mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ))
            frames, number = {}, 0
            while os.path.samestat(os.fstat(file.fileno()), path.stat()):
                if (start := number * length % len(reel)) not in frames:
                    frames[start] = prepare(reel[start : start + length])
                yield frames[start]
                number += 1


def main(folder, sensor, row_step):
    if "--list-cameras" in sys.argv:
        print(LISTING.format(*sensor))
        return
    folder = Path(folder)
    with (folder / "starts").open("a") as starts:
        print(os.getpid(), *sys.argv[1:], file=starts)
    size, interval = (int(option("--width")), int(option("--height"))), 1 / int(option("--framerate"))
    if option("--codec") == "yuv420":
        frames = film(folder / "film", sensor, lambda frame: raw(frame, sensor, size, row_step))
    else:
        frames = map(encoded, film(folder / "film", sensor, lambda frame: colours(frame, sensor, size)))
    print(f"INFO Camera camera.cpp:1215 configuring streams: (0) {size[0]}x{size[1]}-YUV420/sYCC", file=sys.stderr)
    faults, due = folder / "fault", None
    with (folder / "sent").open("ab", buffering=0) as sent:
        for frame in frames:
            fault = faults.read_bytes().decode()
            if fault == "dies":
                sys.exit("ERROR: Device timeout detected")
            if fault == "floods":
                sys.stderr.write("retrying\n" * 20000)
            if fault == "halves":
                sys.stdout.buffer.write(frame[: len(frame) // 2])
            due = max(due or time.monotonic(), time.monotonic() - BUFFERS * interval) + interval
            if not fault:
                sys.stdout.buffer.write(frame)
                sent.write(b".")
            sys.stdout.buffer.flush()
            time.sleep(max(0, due - time.monotonic()))
