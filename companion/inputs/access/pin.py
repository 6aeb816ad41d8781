"""The GM's PIN, which gets them back in from a browser that does not have their token."""

import hashlib
import hmac
import math
import re
import secrets
import unicodedata
from collections.abc import Callable

from msgspec import Struct

from companion.rules.refusal import Refusal
from companion.storage.journal import Journal

FEWEST_DIGITS, MOST_DIGITS = 4, 12
_FREE_GUESSES = 5
_FIRST_WAIT, _LONGEST_WAIT = 60, 3600  # seconds; it doubles with each wrong guess


class _Pin(Struct, frozen=True):
    salt: bytes = b""
    digest: bytes = b""
    wrong_guesses: int = 0  # since the last right one


def _digits(pin: str) -> str:
    return unicodedata.normalize("NFKC", pin[:100]).strip()


def _digest(pin: str, salt: bytes) -> bytes:
    return hashlib.scrypt(_digits(pin).encode(errors="replace"), salt=salt, n=2**13, r=8, p=1)


class Pin:
    def __init__(self, journal: Journal, clock: Callable[[], float]) -> None:
        self._kept, self._clock = journal.kept("pin", _Pin()), clock
        self._next_guess_at = -math.inf

    @property
    def is_set(self) -> bool:
        return bool(self._kept.value.digest)

    @property
    def wrong_guesses(self) -> int:
        return self._kept.value.wrong_guesses

    def choose(self, pin: str) -> None:
        if not re.fullmatch(f"[0-9]{{{FEWEST_DIGITS},{MOST_DIGITS}}}", _digits(pin)):
            raise Refusal("not-a-pin", least=FEWEST_DIGITS, most=MOST_DIGITS)
        salt = secrets.token_bytes(16)
        self._keep(salt=salt, digest=_digest(pin, salt))

    def clear(self) -> None:
        self._keep(salt=b"", digest=b"")

    def check(self, guess: str) -> None:
        """Raises a Refusal unless the guess is right. During a wait, even the right one is refused."""
        pin = self._kept.value
        if not self.is_set:
            raise Refusal("no-pin")
        if (wait := self._next_guess_at - self._clock()) > 0:
            raise Refusal("too-many-guesses", minutes=math.ceil(wait / 60))
        if hmac.compare_digest(_digest(guess, pin.salt), pin.digest):
            self._keep()
            return
        self._kept.change(wrong_guesses=pin.wrong_guesses + 1)
        if self.wrong_guesses >= _FREE_GUESSES:
            wait = min(_LONGEST_WAIT, _FIRST_WAIT * 2 ** (self.wrong_guesses - _FREE_GUESSES))
            self._next_guess_at = self._clock() + wait
        raise Refusal("wrong-pin")

    def _keep(self, **fields: bytes) -> None:
        """The GM has been here, so the wrong guesses are forgotten."""
        self._kept.change(**fields, wrong_guesses=0)
        self._next_guess_at = -math.inf
