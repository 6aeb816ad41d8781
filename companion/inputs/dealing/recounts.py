"""Which known cards count if they are laid again: those that were undone, or never counted, and have been lifted."""

from collections import deque

from companion.game.commands import Redo, Undo
from companion.game.session import Outcome, Session

_MOST = 300


class Recounts:
    def __init__(self, session: Session) -> None:
        self._done: deque[int | None] = deque(maxlen=_MOST)  # for each change that undo can take back, its card
        self._undone: list[int | None] = []
        self._uncounted: dict[int, bool] = {}  # each with whether it has been lifted
        session.on_outcome.append(self._note)

    def counted(self, id: int) -> None:
        """By the change that was just made."""
        self._done[-1] = id
        self._uncounted.pop(id, None)

    def uncounted(self, id: int) -> None:
        self._uncounted = dict([*self._uncounted.items(), (id, False)][-_MOST:])

    def lifted(self, id: int) -> None:
        if id in self._uncounted:
            self._uncounted[id] = True

    def claim(self, id: int) -> bool:
        return self._uncounted.get(id, False) and self._uncounted.pop(id)

    def _note(self, outcome: Outcome) -> None:
        if isinstance(outcome.command, Undo):
            self._undone.append(id := self._done.pop() if self._done else None)
            if id is not None:
                self.uncounted(id)
        elif isinstance(outcome.command, Redo):
            self._done.append(None)
            if self._undone and (id := self._undone.pop()) is not None:
                self.counted(id)
        else:
            self._done.append(None)
            self._undone.clear()
