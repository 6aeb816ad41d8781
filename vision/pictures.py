"""Reads picture files, and draws findings on pictures."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.pairing import Sighting
from vision.pixels import Picture

MOST_PIXELS = 100_000_000
SURE_COLOUR, UNSURE_COLOUR = (255, 225, 90), (0, 150, 255)


class BadPicture(Exception):
    pass


def load(path: Path) -> Picture:
    """Upright, as its EXIF says, and on white where it is transparent."""
    too_large = BadPicture(f"{path}: the picture is larger than the limit of 100 megapixels")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with Image.open(path) as file:
                if file.width * file.height > MOST_PIXELS:
                    raise too_large
                image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadPicture(f"{path}: not a picture that can be read: use JPEG, PNG, WebP, TIFF or BMP") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise BadPicture(f"{path}: {getattr(error, 'strerror', None) or f'the picture is damaged: {error}'}") from None
    if image.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return cv2.cvtColor(np.asarray(image.convert("RGB")), cv2.COLOR_RGB2BGR)


def decode(data: bytes) -> Picture | None:
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)


def jpeg(picture: Picture, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def around(picture: Picture, at: complex, reach: float) -> Picture:
    x, y, r = round(at.real), round(at.imag), max(8, round(reach))
    x, y = min(max(x, 0), picture.shape[1] - 1), min(max(y, 0), picture.shape[0] - 1)
    return picture[max(0, y - r) : y + r, max(0, x - r) : x + r].copy()


def annotated(picture: Picture, sightings: list[Sighting], widest: int = 100_000) -> Picture:
    """A copy, with each index ringed and each card named; a `?` marks doubt."""
    scale = min(1, widest / picture.shape[1])
    page = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    size = max(0.55, page.shape[1] / 1500)
    pen = max(1, round(size * 2))
    for sighting in sightings:
        colour, text = (SURE_COLOUR, sighting.card) if sighting.sure else (UNSURE_COLOUR, sighting.card + "?")
        for corner in sighting.corners:
            cv2.circle(page, _point(corner.at * scale), round(abs(corner.step) * scale * 1.3), colour, pen, cv2.LINE_AA)
        (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_DUPLEX, size, pen)
        at = sighting.at if len(sighting.corners) > 1 else sighting.at - sighting.corners[0].step * 2.2
        x, y = _point(at * scale - complex(width, -height) / 2)
        cv2.rectangle(page, (x - 4, y - height - 4), (x + width + 4, y + 6), colour, -1)
        cv2.putText(page, text, (x, y), cv2.FONT_HERSHEY_DUPLEX, size, (0, 0, 0), pen, cv2.LINE_AA)
    return page


def _point(at: complex) -> tuple[int, int]:
    return round(at.real), round(at.imag)
