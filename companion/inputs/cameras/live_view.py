"""A camera's view with what is read drawn on it, and advice. It is drawn only while someone keeps asking."""

import time
from collections.abc import Callable

from companion.views.status import Aim

_LINGER = 3.0  # seconds for which it is kept up after it was last asked for
_EVERY = 0.25
_WATCHING = 1.5  # a phone that asks for the view this often has it open
_NEVER = float("-inf")


class LiveView:
    WIDTH = 960

    def __init__(self) -> None:
        self._until = self._drawn = 0.0
        self._aim = Aim()

    def ask(self) -> Aim:
        now = time.monotonic()
        self._until = now + _LINGER
        return self._aim if now - self._drawn < _LINGER else Aim()

    def is_watched(self, now: float) -> bool:
        return now < self._until

    def is_due(self, now: float) -> bool:
        return self.is_watched(now) and now - self._drawn > _EVERY

    def show(self, aim: Aim, now: float) -> None:
        self._aim, self._drawn = aim, now


class PhoneWatch:
    """Whether a phone has a camera's view open. One picture is no view; a second soon after is."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._shown_at = self.watched_at = _NEVER

    @property
    def is_open(self) -> bool:
        return self._clock() - self.watched_at < _WATCHING

    def shown(self) -> None:
        """From the server's threads."""
        now = self._clock()
        if now - self._shown_at < _WATCHING:
            self.watched_at = now
        self._shown_at = now
