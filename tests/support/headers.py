"""Small files that ask a decoder for a great deal."""

import io
import struct
import zlib

from PIL import Image


def saved(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def claiming(format, width, height, mode="RGB", **options):
    """Returns a tiny picture whose header gives another size, so that only the header can be what refuses it."""
    data = saved(Image.new(mode, (19, 17)), format, **options)
    if format == "PNG":
        header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
        return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]
    spellings = {
        "JPEG": lambda w, h: [struct.pack(">BHH", 8, h, w)],
        "GIF": lambda w, h: [struct.pack("<HH", w, h)],
        "BMP": lambda w, h: [struct.pack("<ii", w, h)],
        "TIFF": lambda w, h: [struct.pack("<HHII", 256, 4, 1, w), struct.pack("<HHII", 257, 4, 1, h)],
        "WEBP": lambda w, h: [b"\x9d\x01\x2a" + struct.pack("<HH", w, h)],
        "AVIF": lambda w, h: [b"ispe" + struct.pack(">III", 0, w, h)],
    }[format]
    for true, false in zip(spellings(19, 17), spellings(width, height), strict=True):
        assert true in data
        data = data.replace(true, false)
    return data


def one_vast_tile(side=14_000):
    """Returns a sound TIFF of 16 by 16 pixels, which lie in the corner of a tile of 196 megapixels."""
    packer = zlib.compressobj(1)
    tile = b"".join(packer.compress(bytes(side)) for _ in range(side)) + packer.flush()
    tags = {256: 16, 257: 16, 258: 8, 259: 8, 262: 1, 322: side, 323: side, 324: 8, 325: len(tile)}
    directory = b"".join(struct.pack("<HHII", tag, 4, 1, value) for tag, value in tags.items())
    return b"II*\0" + struct.pack("<I", 8 + len(tile)) + tile + struct.pack("<H", len(tags)) + directory + bytes(4)
