"""Hands the latest state to every phone that is listening."""

import threading
from collections.abc import Callable, Iterator

MOST_STREAMS = {"players": 20, "gm": 4}
_HEARTBEAT = 5.0  # seconds; also how soon a phone that has gone gives up its place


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

    def events(self, audience: str, place: object, gone: Callable[[], bool]) -> Iterator[bytes]:
        """Server-sent events. Each holds the whole state, so a phone that has slept needs only the next one."""
        sent, quiet = None, 0.0
        while not gone():
            with self._turn:
                if place in self._streams[audience] and self._latest[audience] == sent:
                    self._turn.wait(1)
                if place not in self._streams[audience]:
                    return
                state = self._latest[audience]
            quiet += 1
            if state != sent or quiet >= _HEARTBEAT:
                yield b"data: " + state + b"\n\n" if state != sent else b": still here\n\n"
                sent, quiet = state, 0
