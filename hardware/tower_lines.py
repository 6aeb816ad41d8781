"""Bytes from a dice tower to results."""

import re
from typing import Literal, NamedTuple

LONGEST_LINE = 200
_NUMBER = r"(?P<face>[-+]?[0-9]+(?:[.,][0-9]+)?)"
_RESULTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:ROLL\s+d12\s+|ROLL\s+|ROLL\s*:\s*|d12\s*[:=]\s*|You rolled\s*:\s*)?{_NUMBER}(?:\s+seq=(?P<seq>[0-9]+))?",
        rf'\{{\s*"roll"\s*:\s*{_NUMBER}\s*\}}',
    )
]
_PIXELS = re.compile(rf"Roll state:\s*(?P<state>\w+)(?:\s+value:\s*{_NUMBER})?.*", re.IGNORECASE)
_OTHER_DIE = re.compile(r"ROLL\s+(d[0-9]+)\s+[0-9]+.*", re.IGNORECASE)
_CHATTER = re.compile(r"PING\b.*|#.*|.*batt.*", re.IGNORECASE)


class Heard(NamedTuple):
    kind: Literal["roll", "drop", "hello", "bad", "noise"]
    text: str = ""  # the face, or what is wrong


class TowerLines:
    """One for each connection. Only whole lines count: half of a `12` is not a `1`."""

    def __init__(self) -> None:
        self._partial = b""
        self._overlong = self._rolling = self._first_line_cut = False
        self._seq: int | None = None

    def joined_mid_line(self) -> None:
        """Bytes were already flowing when the port opened, so a bare number may be the tail of another line."""
        self._first_line_cut = True

    def feed(self, data: bytes) -> list[Heard]:
        *lines, self._partial = re.split(b"[\r\n]", self._partial + data)
        heard = []
        for line in lines:
            if self._overlong or len(line) > LONGEST_LINE:
                heard.append(Heard("noise", "noise on the line: a line was too long"))
            elif not (self._first_line_cut and line.strip().isdigit()) and (one := self._read(line)):
                heard.append(one)
            self._overlong = self._first_line_cut = False
        if len(self._partial) > LONGEST_LINE:
            self._partial, self._overlong = b"", True
        return heard

    def _read(self, raw: bytes) -> Heard | None:
        if raw.startswith((b">>>>", b"<<<<")):  # the Pixels library's example lists its dice so, by name
            return None
        if re.search(rb"[^\t -~]", raw):
            if b"HELLO" in raw:  # a board's boot loader may print noise just before
                return self._hello()
            return Heard("noise", "noise on the line: check the cable and the baud rate")
        line = raw.decode().strip()
        word = line.upper().partition(" ")[0]
        if word == "HELLO":
            return self._hello()
        if line.upper() == "DROP":
            return Heard("drop")
        if word == "COCKED":
            return Heard("bad", "the die is cocked: roll again")
        if pixels := _PIXELS.fullmatch(line):
            state, rolled = pixels["state"].upper(), self._rolling
            # A die that is only picked up and put down also reports a face.
            self._rolling = state == "ROLLING"
            return self._face(pixels["face"]) if state == "ON_FACE" and rolled and pixels["face"] else None
        if result := next(filter(None, (pattern.fullmatch(line) for pattern in _RESULTS)), None):
            seq = result.groupdict().get("seq")
            if seq and int(seq) == self._seq:
                return None
            heard = self._face(result["face"])
            if seq and heard.kind == "roll":
                self._seq = int(seq)
            return heard
        if other := _OTHER_DIE.fullmatch(line):
            return (
                Heard("bad", f"{line[:40]!r} is not a d12 roll") if other[1].lower() != "d12" else self._unknown(line)
            )
        return None if not line or _CHATTER.fullmatch(line) else self._unknown(line)

    def _hello(self) -> Heard:
        self._seq, self._rolling = None, False
        return Heard("hello")

    def _unknown(self, line: str) -> Heard:
        return Heard("bad", f"{line[:40]!r} is not a roll")

    def _face(self, text: str) -> Heard:
        if text.isdigit() and 1 <= int(text) <= 12:
            return Heard("roll", str(int(text)))
        return Heard("bad", f"{text[:12]} is not a face of a d12")
