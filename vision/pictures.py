"""Picture files, JPEG bytes and crops."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.pixels import Picture

MOST_PIXELS = 100_000_000
_STRIP = 2_000_000  # pixels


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


def load(path: Path) -> Picture:
    """Upright, as its EXIF says, and on white where it is transparent."""
    too_large = BadPicture(f"{path}: the picture is larger than the limit of 100 megapixels")
    try:
        with minding_memory(path), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(path) as file:
                if file.width * file.height > MOST_PIXELS:
                    raise too_large
                ImageOps.exif_transpose(file, in_place=True)
                return _as_array(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadPicture(f"{path}: not a picture that can be read: use JPEG, PNG, WebP, TIFF or BMP") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise BadPicture(f"{path}: {getattr(error, 'strerror', None) or f'the picture is damaged: {error}'}") from None


def _as_array(image: Image.Image) -> Picture:
    """A strip at a time, since each step makes a copy."""
    picture = np.empty((image.height, image.width, 3), np.uint8)
    rows = max(1, _STRIP // image.width)
    for top in range(0, image.height, rows):
        picture[top : top + rows] = _as_bgr(image.crop((0, top, image.width, min(image.height, top + rows))))
    return picture


def _as_bgr(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def decode(data: bytes) -> Picture | None:
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def jpeg(picture: Picture, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def keep_numbered(folder: Path, name: str, picture: Picture) -> Path:
    """As `NAME-N.png`, with the first number that is free. A power cut leaves it whole, or not there."""
    folder.mkdir(parents=True, exist_ok=True)
    path = next(p for n in count(1) if not (p := folder / f"{name}-{n}.png").exists())
    with path.with_suffix(".part").open("wb") as file:
        file.write(cv2.imencode(".png", picture)[1].tobytes())
        file.flush()
        os.fsync(file.fileno())
    return path.with_suffix(".part").replace(path)


def around(picture: Picture, at: complex, reach: float) -> Picture:
    x, y, r = round(at.real), round(at.imag), max(8, round(reach))
    x, y = min(max(x, 0), picture.shape[1] - 1), min(max(y, 0), picture.shape[0] - 1)
    return picture[max(0, y - r) : y + r, max(0, x - r) : x + r].copy()
