"""Picture files, JPEG bytes and crops."""

import warnings
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.pixels import Picture

MOST_PIXELS = 100_000_000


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
