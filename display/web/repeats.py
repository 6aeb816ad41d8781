"""A phone that gets no answer sends its request again, with the same `Idempotency-Key`. It must act only once."""

import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

_REMEMBERED = 30  # replies
Answer = TypeVar("Answer")


class Repeats(Generic[Answer]):
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._answers: dict[Hashable, Future[Answer]] = {}  # the oldest first

    def once(self, key: Hashable, work: Callable[[], Answer]) -> Answer:
        """A repeat gets the first request's answer, and waits for it if need be. A failure is not remembered."""
        ours: Future[Answer] = Future()
        with self._lock:
            first = self._answers.setdefault(key, ours)
        if first is not ours:
            return first.result()
        try:
            ours.set_result(work())
        except Exception as error:
            ours.set_exception(error)
        with self._lock:
            if ours.exception():
                del self._answers[key]
            answered = [other for other, answer in self._answers.items() if answer.done()]
            for old in answered[:-_REMEMBERED]:
                del self._answers[old]
        return ours.result()
