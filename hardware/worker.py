"""A device's thread: it connects, works until something fails, says so, and tries again."""

import threading
from collections.abc import Callable, Sequence
from typing import Literal

State = Literal["ok", "starting", "absent", "trouble"]
Report = Callable[[State, str], None]  # with a few words on it
_LETTING_GO = 5.0  # seconds


class Unavailable(Exception):
    """The device cannot be used just now. The text says why, for the GM."""


class Absent(Unavailable):
    """No such device was asked for by name, and none was found."""


class Worker:
    retry = 1.0  # seconds

    def __init__(self, name: str, report: Report) -> None:
        self._report = report
        self._reported: tuple[State, str] | None = None
        self._after: list[Worker] = []
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self, after: Sequence["Worker"] = ()) -> None:
        """It waits a while for those that it replaces to let go of the device."""
        self._after = list(after)
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()

    def join(self, seconds: float) -> bool:
        """Whether the thread has ended."""
        if self._thread.is_alive():
            self._thread.join(seconds)
        return not self._thread.is_alive()

    def report(self, state: State, text: str) -> None:
        if (state, text) != self._reported:
            self._reported = state, text
            self._report(state, text)

    def work(self) -> None:
        """Return when stopped; raise Unavailable when the device fails."""
        raise NotImplementedError

    def _run(self) -> None:
        while self._after:
            self._after.pop().join(_LETTING_GO)
        while not self._stop.is_set():
            try:
                self.work()
            except Unavailable as why:
                self.report("absent" if isinstance(why, Absent) else "trouble", str(why))
            except Exception as error:  # whatever a driver throws, the thread must live to try again
                self.report("trouble", f"{type(error).__name__}: {error}")
            self._stop.wait(self.retry)
