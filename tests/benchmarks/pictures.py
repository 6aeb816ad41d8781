"""The memory that the worst picture of each kind takes at its limit: to `scan`, as a portrait, and as a camera.

Any videos that are named are played as a camera too. Memory is resident megabytes, with the decoder's process.
"""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from companion.phones.address import running_at
from tests.benchmarks.timing import status
from tests.support.headers import claiming, one_vast_tile, saved
from tests.support.process import COMMAND, ROOT, TOKEN, running
from tests.support.rig import request

PHOTO = ROOT / "tests/released/three-cards.jpg"


def photo(width, height, mode="RGB"):
    image = Image.open(PHOTO).resize((width, height), Image.Resampling.NEAREST).convert(mode)
    if mode == "RGBA":
        image.putalpha(250)
    return image


def turned(image, format, **options):
    """A picture that must be turned upright is copied once more."""
    exif = Image.Exif()
    exif[0x0112] = 6
    return saved(image, format, exif=exif, **options)


def deep(suffix, width, height, *options):
    """Pillow writes no colour of 16 bits."""
    return cv2.imencode(suffix, np.asarray(photo(width, height, "RGBA"), np.uint16) * 257, options)[1].tobytes()


def two_frames(format, width, height, **options):
    first = photo(width, height, "RGBA")
    return saved(first, format, save_all=True, append_images=[first.rotate(180)], **options)


KINDS = {
    "JPEG, 13 MP": lambda: turned(photo(4160, 3120), "JPEG"),
    "JPEG, 48 MP": lambda: turned(photo(8000, 6000), "JPEG"),
    "JPEG, 200 MP": lambda: turned(photo(16320, 12240), "JPEG"),
    "JPEG, progressive, 26 MP": lambda: turned(photo(5880, 4420), "JPEG", progressive=True),
    "JPEG, progressive, 4:4:4, 13 MP": lambda: turned(photo(4160, 3120), "JPEG", progressive=True, subsampling=0),
    "JPEG, progressive, CMYK, 10 MP": lambda: turned(photo(4000, 2500, "CMYK"), "JPEG", progressive=True),
    "PNG, alpha, 13 MP": lambda: turned(photo(4160, 3120, "RGBA"), "PNG", compress_level=1),
    "PNG, 16-bit alpha, 25 MP": lambda: deep(".png", 5000, 5000),
    "PNG, alpha, 20,000 × 1,250": lambda: turned(photo(20_000, 1250, "RGBA"), "PNG", compress_level=1),
    "PNG, 1 × 20,000": lambda: saved(photo(1, 20_000), "PNG"),
    "PNG, animated, 8 MP": lambda: two_frames("PNG", 4000, 2000, disposal=1, compress_level=1),
    "GIF, animated, 25 MP": lambda: two_frames("GIF", 5000, 5000, disposal=2),
    "BMP, 25 MP": lambda: saved(photo(5000, 5000), "BMP"),
    "TIFF, 13 MP": lambda: turned(photo(4160, 3120, "RGBA"), "TIFF", compression="tiff_lzw"),
    "TIFF, one strip, 8 MP": lambda: turned(
        photo(4000, 2000, "RGBA"), "TIFF", compression="tiff_lzw", strip_size=2**30
    ),
    "TIFF, 16-bit, one strip, 8 MP": lambda: deep(".tif", 4000, 2000, cv2.IMWRITE_TIFF_ROWSPERSTRIP, 2000),
    "WebP, lossless, alpha, 8 MP": lambda: turned(photo(4000, 2000, "RGBA"), "WEBP", lossless=True, method=0),
    "AVIF, 13 MP": lambda: turned(photo(4160, 3120), "AVIF", speed=10),
    "AVIF, alpha, 4:4:4, 8 MP": lambda: turned(photo(4000, 2000, "RGBA"), "AVIF", speed=10, subsampling="4:4:4"),
    "TIFF, tiny, in a tile of 196 MP": one_vast_tile,
    "PNG, 1 × 25,000,000": lambda: claiming("PNG", 1, 25_000_000),
}


def resident(process):
    """Returns the megabytes of a process, and those of its children."""
    sizes = []
    with suppress(OSError, StopIteration):  # one has just ended
        sizes.append(status("VmRSS", process))
        own_command = Path(f"/proc/{process}/cmdline").read_bytes()
        for thread in Path(f"/proc/{process}/task").iterdir():
            for child in (thread / "children").read_text().split():
                if Path(f"/proc/{child}/cmdline").read_bytes() != own_command:  # until then it shares its parent's
                    sizes.append(status("VmRSS", child))
    return np.array([sum(sizes[:1]), sum(sizes[1:])]) * 1024 / 1e6


def peaks(process, going_on):
    """Returns the most of the process, of its children, and of both at once, sampled every millisecond."""
    most = np.zeros(3)
    while going_on():
        own, children = resident(process)
        most = np.maximum(most, (own, children, own + children))
        time.sleep(0.001)
    return most


def scanned(path):
    command = [*COMMAND, "scan", "--dice", path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        own, decoder, both = peaks(process.pid, lambda: process.poll() is None)
    return f"scan {own:.0f}, its decoder {decoder:.0f}, at once {both:.0f}" + (
        " (refused)" if process.returncode else ""
    )


def as_portrait(path, folder):
    if path.stat().st_size > 25_000_000:
        return "too long a file for a portrait"
    with running(folder, "examples/u13.toml", "--headless") as service, ThreadPoolExecutor() as pool:
        service.state()
        before = resident(service.process.pid).sum()
        upload = pool.submit(request, service.port, "POST", "/api/portrait", path.read_bytes(), TOKEN)
        added = peaks(service.process.pid, lambda: not upload.done())[2] - before
    return f"a portrait adds {added:.0f}" + ("" if upload.result()[0] == 200 else " (refused)")


def as_camera(path, folder):
    """Returns the peak of the whole service until it has run for four seconds, and whether it refused to run."""
    (folder / "address").unlink(missing_ok=True)
    flags = ["--headless", "--state-dir", folder, "--listen", "127.0.0.1:0", "--camera", path]
    with subprocess.Popen(
        [*COMMAND, "run", *flags], cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as run:
        starting = peaks(run.pid, lambda: run.poll() is None and not running_at(folder))[2]
        end = time.monotonic() + 4
        most = max(starting, peaks(run.pid, lambda: run.poll() is None and time.monotonic() < end)[2])
        refused = run.poll() is not None
        run.terminate()
    return most, refused


def main(*videos):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        path, folder = Path(scratch, "picture"), Path(scratch, "state")
        usual, _ = as_camera(PHOTO, folder)
        print(f"The service, with a small picture as its camera: {usual:.0f}", flush=True)

        def camera_adds(source):
            most, refused = as_camera(source, folder)
            return f"as a camera, it adds {most - usual:.0f}" + (" (refused)" if refused else "")

        for video in videos:
            print(f"{video}: {camera_adds(video)}", flush=True)
        for kind, make in KINDS.items():
            path.write_bytes(make())
            print(f"{kind}: {scanned(path)}; {as_portrait(path, folder)}; {camera_adds(path)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
