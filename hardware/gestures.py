"""A button's edges to what the finger meant: one gesture, however the contact bounces."""

from typing import Literal

Gesture = Literal["press", "hold", "long hold", "long release", "stuck"]

HOLD, LONG_HOLD, STUCK = 0.8, 5.0, 15.0  # seconds
DOUBLE_PRESS = 0.4
_BOUNCE = 0.025
_STAGES: tuple[tuple[float, Gesture], ...] = ((HOLD, "hold"), (LONG_HOLD, "long hold"), (STUCK, "stuck"))


class Gestures:
    def __init__(self) -> None:
        self._down: float | None = None
        self._flicker: float | None = None  # a release so soon after the press that it may be a bounce
        self._stage = 0
        self._quiet_until = -1e9

    @property
    def deciding(self) -> bool:
        return self._flicker is not None

    def edge(self, down: bool, now: float) -> list[Gesture]:
        gestures = self.tick(now)
        if down:
            if self._flicker is None:
                self._down, self._stage = now, 0
            self._flicker = None
        elif self._down is not None:  # else it was already held at start-up
            if now - self._down < _BOUNCE:
                self._flicker = now
            else:
                gestures += self._release(self._down, now)
        return gestures

    def tick(self, now: float) -> list[Gesture]:
        if self._down is None:
            return []
        if self._flicker is not None:
            return self._release(self._down, self._flicker) if now - self._flicker >= _BOUNCE else []
        due = [gesture for after, gesture in _STAGES[self._stage :] if now - self._down >= after]
        self._stage += len(due)
        return due

    def _release(self, down: float, now: float) -> list[Gesture]:
        self._down = self._flicker = None
        if not self._stage and down < self._quiet_until:
            return []
        self._quiet_until = now + DOUBLE_PRESS
        return ["press"] if self._stage == 0 else ["long release"] if self._stage == 2 else []
