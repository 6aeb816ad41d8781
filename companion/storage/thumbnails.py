"""Makes an uploaded picture into a portrait."""

import io
import warnings

from PIL import Image, ImageOps, UnidentifiedImageError

from companion.rules.refusal import BadInput

_SIDE = 384  # pixels
_MOST_MEGAPIXELS = 25  # to decode. A JPEG is decoded at as little as an eighth of its width
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
_FACES_LIE_HIGH = (0.5, 0.3)


def made_small(upload: bytes) -> bytes:
    """As a square JPEG, upright, and without the camera's notes of time and place."""
    too_large = BadInput(f"the picture is larger than the limit of {_MOST_MEGAPIXELS} megapixels: scale it down")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(upload), formats=_FORMATS) as file:
            file.draft("RGB", (_SIDE, _SIDE))
            if file.width * file.height > _MOST_MEGAPIXELS * 1e6:
                raise too_large
            picture = ImageOps.exif_transpose(file)
            if picture.mode.startswith("I"):  # 16-bit grey, which Pillow would clip
                picture = picture.point(lambda value: value / 256)
            square = ImageOps.fit(picture.convert("RGBA"), (_SIDE, _SIDE), centering=_FACES_LIE_HIGH)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise BadInput("that is not a picture that can be read: use JPEG, PNG, WebP, GIF or AVIF") from None
    except (OSError, ValueError, SyntaxError, RuntimeError) as error:
        raise BadInput(f"the picture is damaged: {error}") from None
    small = io.BytesIO()
    Image.alpha_composite(Image.new("RGBA", square.size, "white"), square).convert("RGB").save(
        small, "JPEG", quality=82
    )
    return small.getvalue()
