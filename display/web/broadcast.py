"""Hands the latest state to every phone that is listening."""

import threading
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple

MOST_STREAMS = {"players": 20, "gm": 4}
HEARTBEAT = 5.0  # seconds
GIVE_UP = 10.0  # seconds for which a phone may take nothing that it is sent. Its page connects again when it wakes
_CATCH_UP = 0.05


class Connection(NamedTuple):
    gone: Callable[[], bool]
    behind: Callable[[], bool]  # what was last written to it has not all left


class Full(Exception):
    pass


class Broadcast:
    def __init__(self) -> None:
        self._turn = threading.Condition()
        self._latest = dict.fromkeys(MOST_STREAMS, b"{}")
        self._streams: dict[str, list[object]] = {audience: [] for audience in MOST_STREAMS}

    def publish(self, states: dict[str, bytes]) -> None:
        with self._turn:
            self._latest = states
            self._turn.notify_all()

    def latest(self, audience: str) -> bytes:
        return self._latest[audience]

    def is_heard_by(self, audience: str) -> bool:
        return bool(self._streams[audience])

    def hang_up(self, *audiences: str) -> None:
        with self._turn:
            for audience in audiences or MOST_STREAMS:
                self._streams[audience].clear()
            self._turn.notify_all()

    def join(self, audience: str) -> object:
        """A place among the listeners. The GM is never refused: their oldest page makes way."""
        with self._turn:
            streams, place = self._streams[audience], object()
            if len(streams) >= MOST_STREAMS[audience]:
                if audience != "gm":
                    raise Full
                del streams[0]
                self._turn.notify_all()
            streams.append(place)
            return place

    def leave(self, audience: str, place: object) -> None:
        with self._turn:
            if place in self._streams[audience]:
                self._streams[audience].remove(place)

    def events(self, audience: str, place: object, phone: Connection) -> Iterator[bytes]:
        """Server-sent events. Each holds the whole state, so a phone that is behind is sent only the latest.

        Nothing is written while the last event is still unsent, so a phone that sleeps can never block this thread.
        """
        sent, sent_at = None, time.monotonic()
        while not phone.gone():
            behind = phone.behind()
            with self._turn:
                if place in self._streams[audience] and (behind or self._latest[audience] == sent):
                    self._turn.wait(_CATCH_UP if behind else 1)
                if place not in self._streams[audience]:
                    return
                state = self._latest[audience]
            quiet = time.monotonic() - sent_at
            if phone.behind():
                if quiet > GIVE_UP:
                    return
            elif state != sent or quiet >= HEARTBEAT:
                yield b"data: " + state + b"\n\n" if state != sent else b": still here\n\n"
                sent, sent_at = state, time.monotonic()
