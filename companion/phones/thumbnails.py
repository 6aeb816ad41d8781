"""Makes an uploaded picture into a portrait."""

import io

from PIL import Image, ImageOps

from companion.rules.refusal import BadInput
from hardware.pictures import Unreadable, decode

_SIDE = 384  # pixels
_PIXELS_TO_DECODE = 2_000_000
_FACES_LIE_HIGH = (0.5, 0.3)


def made_small(upload: bytes) -> bytes:
    """Returns a square JPEG, upright, and without the camera's notes of time and place."""
    try:
        picture = decode(upload, _PIXELS_TO_DECODE).picture
    except Unreadable as error:
        raise BadInput(str(error)) from None
    square = ImageOps.fit(Image.fromarray(picture[..., ::-1]), (_SIDE, _SIDE), centering=_FACES_LIE_HIGH)
    small = io.BytesIO()
    square.save(small, "JPEG", quality=82)
    return small.getvalue()
