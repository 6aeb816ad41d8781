"""Pictures as bytes, and crops."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from vision.pixels import Picture

_MOST_PIXELS = 9_000_000


class BadPicture(Exception):
    pass


@contextmanager
def minding_memory(path: Path) -> Iterator[None]:
    """For the loading and the reading of one picture."""
    try:
        yield
    except (MemoryError, cv2.error) as error:
        if isinstance(error, cv2.error) and error.code != cv2.Error.StsNoMem:
            raise
        raise BadPicture(f"{path}: there is not enough memory for a picture this large: scale it down") from None


def decode(data: bytes) -> Picture | None:
    """Decodes a JPEG or a PNG that Turncrier made. A backup may bring another, so one that is too large gives None."""
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG")) as header:
            if header.width * header.height > _MOST_PIXELS:
                return None
    except (OSError, ValueError, Image.DecompressionBombError):
        return None
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def jpeg(picture: Picture, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def around(picture: Picture, at: complex, reach: float) -> Picture:
    x, y, r = round(at.real), round(at.imag), max(8, round(reach))
    x, y = min(max(x, 0), picture.shape[1] - 1), min(max(y, 0), picture.shape[0] - 1)
    return picture[max(0, y - r) : y + r, max(0, x - r) : x + r].copy()
