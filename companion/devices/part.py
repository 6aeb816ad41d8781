"""One device's ties to the loop, which can all be undone while the table plays on."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import partial
from typing import TypeVar

from companion.core import Core
from companion.loop import Work
from display.view import Health
from hardware.worker import Report, Worker

T = TypeVar("T")


class Part:
    def __init__(self, core: Core) -> None:
        self._core, self._ties, self._closed = core, ExitStack(), False
        self.workers: list[Worker] = []
        self.names: list[str] = []  # under which it reports

    def hook(self, hooks: list[T], *added: T) -> None:
        hooks += added
        self.on_close(*(partial(hooks.remove, one) for one in added))

    def on_close(self, *undoings: Callable[[], object]) -> None:
        for undo in undoings:
            self._ties.callback(undo)

    def post(self, work: Work) -> None:
        """From a device's thread. What a replaced device says as it stops is dropped."""
        self._core.loop.post(lambda: self._closed or work())

    def reporter(self, name: str) -> Report:
        board = self._core.board
        self.names.append(name)
        board.report(Health(name, "starting", "starting"))
        return lambda state, text: self.post(partial(board.report, Health(name, state, text)))

    def start(self, after: Sequence[Worker] = ()) -> None:
        for worker in self.workers:
            worker.start(after)

    def close(self) -> list[Worker]:
        """Returns those that are stopping."""
        self._closed = True
        for worker in self.workers:
            worker.stop()
        self._ties.close()
        for name in self.names:
            self._core.board.withdraw(name)
        return self.workers
