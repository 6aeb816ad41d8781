"""Cuts a stream of JPEGs into pictures, without decoding any."""

import re
import struct

LARGEST_FRAME = 8_000_000
START, _END = b"\xff\xd8\xff", b"\xff\xd9"
_MARKER = re.compile(rb"\xff[^\x00\x01\xd0-\xd8\xff]")  # of those that a length follows
_FRAME_HEADERS = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}


def size_of(jpeg: bytes | memoryview) -> tuple[int, int] | None:
    """Returns the width and height that its header gives. Like libjpeg, this passes over stray bytes."""
    place = 0
    while (marker := _MARKER.search(jpeg, place)) and marker.end() + 7 <= len(jpeg):
        length, _, height, width = struct.unpack_from(">HBHH", jpeg, marker.end())
        if jpeg[marker.end() - 1] in _FRAME_HEADERS:
            return width, height
        place = marker.end() + length
    return None


class Splitter:
    """Inside a JPEG's coded data an FF is always followed by 00 or a restart marker, so the two marks suffice."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def __len__(self) -> int:
        return len(self._buffer)

    def feed(self, data: bytes) -> bytes | None:
        """The newest picture that `data` completes. Older ones, and halves, are dropped."""
        fresh = max(0, len(self._buffer) - 1)
        self._buffer += data
        frame = None
        if (end := self._buffer.rfind(_END, fresh)) >= 0:
            if (start := self._buffer.rfind(START, 0, end)) >= 0:
                frame = bytes(self._buffer[start : self._buffer.find(_END, start) + 2])
            del self._buffer[: end + 2]
        if len(self._buffer) > LARGEST_FRAME:
            self._buffer.clear()
        return frame
