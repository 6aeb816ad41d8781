"""Bytes from a dice tower to results."""

import re
from typing import Literal, NamedTuple

LONGEST_LINE = 200
_MOST_SIDES = 100
_NUMBER = r"(?P<face>[-+]?[0-9]+(?:[.,][0-9]+)?)"
_SEQ = r"(?:\s+seq=(?P<seq>[0-9]+))?"
_RESULTS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"(?:ROLL\s+|ROLL\s*:\s*|You rolled\s*:\s*)?{_NUMBER}{_SEQ}",
        rf"ROLL\s+d(?P<sides>[0-9]+)\s+{_NUMBER}{_SEQ}",
        rf"d(?P<sides>[0-9]+)\s*[:=]\s*{_NUMBER}{_SEQ}",
        rf'\{{\s*"roll"\s*:\s*{_NUMBER}\s*\}}',
    )
]
_PIXELS = re.compile(rf"Roll state:\s*(?P<state>\w+)(?:\s+value:\s*{_NUMBER})?.*", re.IGNORECASE)
_CHATTER = re.compile(r"PING\b.*|#.*|.*batt.*", re.IGNORECASE)
_UNPRINTABLE = re.compile(rb"[^\t -~]")
_WORDS = re.compile(r"(?:[A-Za-z][a-z]{2}|[A-Z]{3})[\w .,:!?'=()/-]*")  # as a sketch might print, and noise seldom does
# Seconds: without a byte, after which noise is over; and within which a line must then be whole.
_SILENCE, _AT_ONCE = 1.0, 0.3
_NEVER = float("-inf")


class Heard(NamedTuple):
    kind: Literal["roll", "drop", "hello", "bad", "noise"]
    text: str = ""  # the face, or what is wrong
    sides: int | None = None  # of the die, if the line names it


_NOISE = Heard("noise", "noise on the line: check the cable and the baud rate")


class TowerLines:
    """One for each connection. Only whole lines count: half of a `12` is not a `1`.

    Noise spells a bare number by chance, a few times in a megabyte. So one is held until it is plain that no noise
    follows it; and after noise it counts only once a worded line or a silence has shown the line to be clean.
    """

    def __init__(self) -> None:
        self._partial = b""
        self._overlong = self._rolling = self._first_line_cut = self._noisy = False
        self._seq: int | None = None
        self._held: Heard | None = None  # a bare number
        self._last_byte_at = self._fresh_until = _NEVER

    def joined_mid_line(self) -> None:
        """Bytes were already flowing when the port opened, so a bare number may be the tail of another line."""
        self._first_line_cut = True

    def feed(self, data: bytes, now: float) -> list[Heard]:
        """`data` is empty when a read has timed out. `now` is in seconds."""
        heard = self._after_silence(now) if now - self._last_byte_at >= _SILENCE else []
        if not data:
            more_noise = self._is_garbled() or (self._noisy and bool(self._partial))
            return heard + self._settle(clean=not more_noise)
        self._last_byte_at = now
        *lines, self._partial = re.split(b"[\r\n]", self._partial + data)
        for line in lines:
            if self._overlong or len(line) > LONGEST_LINE:
                heard += self._noise(Heard("noise", "noise on the line: a line was too long"))
            elif line.strip():
                heard += self._take(line, now)
            self._overlong = self._first_line_cut = False
        if len(self._partial) > LONGEST_LINE:
            self._partial, self._overlong = b"", True
        return heard

    def _is_garbled(self) -> bool:
        return self._overlong or bool(_UNPRINTABLE.search(self._partial))

    def _after_silence(self, now: float) -> list[Heard]:
        """Noise that no line end has closed, such as a boot loader's, is over. What comes next is judged afresh."""
        heard = []
        if self._is_garbled():
            heard = self._noise(_NOISE)
            self._partial, self._overlong, self._first_line_cut = b"", False, False
        if not self._partial:
            self._fresh_until = now + _AT_ONCE
        return heard

    def _take(self, line: bytes, now: float) -> list[Heard]:
        one = self._read(line)
        if one and one.kind == "noise":
            return self._noise(one)
        heard = self._settle(clean=True)
        if one and one.kind == "roll" and line.strip().isdigit():
            if self._first_line_cut:
                return [*heard, Heard("bad", f"a {one.text} was not counted, as it may be half a line: roll again")]
            self._held = one
            return heard + (self._settle(clean=False) if self._noisy and now > self._fresh_until else [])
        if (one and one.kind != "bad") or line.strip().upper() == b"PING":
            self._noisy = False
        return [*heard, one] if one else heard

    def _noise(self, notice: Heard) -> list[Heard]:
        self._noisy, self._fresh_until = True, _NEVER
        return [notice, *self._settle(clean=False)]

    def _settle(self, clean: bool) -> list[Heard]:
        """Counts the number that is held, if there is one, or else tells of it."""
        held, self._held = self._held, None
        if held is None:
            return []
        self._noisy = not clean
        return [held if clean else Heard("bad", f"a {held.text} amid noise was not counted: roll again")]

    def _read(self, raw: bytes) -> Heard | None:
        if raw.startswith((b">>>>", b"<<<<")):  # the Pixels library's example lists its dice so, by name
            return None
        if _UNPRINTABLE.search(raw):
            if b"HELLO" in raw:  # a board's boot loader may print noise just before
                return self._hello()
            return _NOISE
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
            heard = self._face(result["face"], result.groupdict().get("sides"))
            if seq and heard.kind == "roll":
                self._seq = int(seq)
            return heard
        return None if _CHATTER.fullmatch(line) else self._unknown(line)

    def _hello(self) -> Heard:
        self._seq, self._rolling = None, False
        return Heard("hello")

    def _unknown(self, line: str) -> Heard:
        return Heard("bad" if _WORDS.fullmatch(line) else "noise", f"{line[:40]!r} is not a roll")

    def _face(self, text: str, named_sides: str | None = None) -> Heard:
        sides = int(named_sides) if named_sides else None
        if sides is not None and not 2 <= sides <= _MOST_SIDES:
            return Heard("bad", f"a die has 2 to {_MOST_SIDES} sides, not {str(sides)[:12]}")
        if text.isdigit() and 1 <= int(text) <= (sides or _MOST_SIDES):
            return Heard("roll", str(int(text)), sides)
        die = f"a d{sides}" if sides else "any die"
        return Heard("bad", f"{text[:12]} is not a face of {die}")
