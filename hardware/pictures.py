"""Reads a picture from outside, in bounded memory, by handing it to `decoder`."""

import io
import sys
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hardware import decoder

Picture = NDArray[Any]  # rows x columns x BGR


class Unreadable(Exception):
    pass


class NoPicture(Unreadable):
    """The file is in none of the formats."""


class Reduced(NamedTuple):
    picture: Picture
    scale: int  # the original's pixels to one of these, each way


def decode(source: BinaryIO | bytes, most_pixels: int) -> Reduced:
    """Decodes a picture, and halves it until it has at most so many pixels. `decoder` says how, and has the limits."""
    command = [sys.executable, "-P", decoder.__file__, str(most_pixels)]
    with Popen(command, stdin=PIPE if isinstance(source, bytes) else source, stdout=PIPE, stderr=DEVNULL) as child:
        assert isinstance(child.stdout, io.BufferedReader)
        if isinstance(source, bytes) and child.stdin:
            with suppress(BrokenPipeError), child.stdin:
                child.stdin.write(source)
        line = child.stdout.readline().decode().strip()
        if line == decoder.NO_PICTURE:
            raise NoPicture("not a picture that can be read: use JPEG, PNG, WebP, GIF, AVIF, TIFF or BMP")
        if line.startswith(decoder.REFUSED):
            raise Unreadable(line.removeprefix(decoder.REFUSED))
        if line:
            width, height, scale = map(int, line.split())
            picture = np.empty((height, width, 3), np.uint8)
            if child.stdout.readinto(picture.data) == picture.size:
                return Reduced(picture, scale)
    limits = f"{decoder.MOST_MEGABYTES} MB and {decoder.MOST_SECONDS} seconds"
    raise Unreadable(f"the picture could not be read within the limits of {limits}")


def load(path: Path, most_pixels: int) -> Reduced:
    """The picture is upright, as its EXIF says, and on white where it is transparent."""
    try:
        with path.open("rb") as file:
            return decode(file, most_pixels)
    except OSError as error:
        raise Unreadable(f"{path}: {error.strerror}") from None
    except Unreadable as error:
        raise type(error)(f"{path}: {error}") from None
