"""Gathers what is still sound in a damaged journal, and says what was lost."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import msgspec

from companion.rules.state import Table
from companion.storage import records
from companion.storage.records import UNREADABLE, Contents, Head, Line, State
from companion.storage.sqlite_pages import Row

_MOST_NAMED = 5


class Loss(NamedTuple):
    text: str  # for the GM
    public: str  # it quotes no command and no label, since either may name someone hidden


class Salvage:
    def __init__(self, rows: Iterable[Row], witness: Head | None) -> None:
        """`witness` is the head that was kept beside the journal."""
        self._states: dict[int, State] = {}
        self._lines: dict[int, Line] = {}
        self._rosters: list[tuple[str, Table]] = []
        self._garbled_labels: set[str] = set()
        self._heads = [witness] if witness else []
        for rowid, columns in rows:
            with suppress(*UNREADABLE):
                self._take(rowid, columns)
        self._head = max(self._heads, key=lambda head: (head.writes, head.revision), default=None)
        self._witnessed = witness is not None
        self.contents = Contents(self._sound_states(), self._sound_rosters(), self._head)
        self.lines = [line for revision, line in sorted(self._lines.items()) if revision <= self.contents.revision]

    def loss(self) -> Loss:
        parts = [*self._lost_commands(), *self._lost_rosters()]
        if not parts:
            parts = [Loss(text := "The fight and the saved rosters are whole", text)]
        if self._has_gaps():
            parts.append(Loss(text := "Some earlier commands cannot be undone, or are gone from the log", text))
        return Loss(*(". ".join(wordings) for wordings in zip(*parts, strict=True)))

    def _take(self, rowid: int, columns: list[object]) -> None:
        """No two of the journal's tables have rows of the same shape."""
        match columns:
            case [None, _, _, str(), bytes(), *_]:
                self._states[rowid] = records.read_state(rowid, *columns[1:])
            case [None, int(fight), int(round), str(command), str(result), *later]:
                self._lines[rowid] = Line(rowid, fight, round, command, result)  # if the rest is garbled
                self._lines[rowid] = msgspec.convert((rowid, fight, round, command, result, *later), Line)
            case [str(label), str(), *check] if len(check) < 2:
                self._garbled_labels.add(label)
                self._rosters.append(records.read_roster(*columns))
            case [str(text)]:
                self._heads.append(records.read_head(text))

    def _sound_states(self) -> dict[int, State]:
        states = sorted(self._states.values())
        while states and not _opens(states[-1]):
            states.pop()
        return {state.revision: state for state in states}

    def _sound_rosters(self) -> dict[str, Table]:
        """The files may hold earlier versions of a roster too, and some that were deleted."""
        latest = dict(self._rosters)
        if not self._head:
            return latest
        exact = {label: table for label, table in self._rosters if self._is_current(label, table)}
        return {label: table for label, table in (latest | exact).items() if label in self._head.rosters}

    def _is_current(self, label: str, table: Table) -> bool:
        return bool(self._head and self._head.rosters.get(label) == records.roster_row(label, table)[2])

    def _lost_commands(self) -> list[Loss]:
        resumed = self.contents.revision
        if resumed < 0:
            return [Loss(text := "No fight could be read from it, so this one is new", text)]
        newest = self._head.revision if self._head else resumed
        while newest + 1 in self._lines:
            newest += 1
        where = f"The fight goes on from round {self.contents.states[resumed].fight().round.number}"
        if newest <= resumed:
            unsure = f"{where}, and its last commands may be lost: check it against the table"
            return [] if self._witnessed else [Loss(unsure, unsure)]
        count = newest - resumed
        text = f"{where}, {'at least ' * (not self._witnessed)}{count} command{'s' * (count > 1)} back"
        known = [line.command for n in range(resumed + 1, newest + 1) if (line := self._lines.get(n))]
        named = f" ({'lost' if len(known) == count else 'among them'}: {_some(known)})"
        return [Loss(text + named * bool(known), text)]

    def _lost_rosters(self) -> list[Loss]:
        rosters = self.contents.rosters
        if not self._head:
            lost = sorted(self._garbled_labels - rosters.keys())
            doubt = [Loss(text := f"Saved rosters found: {len(rosters)}, which may not be all", text)]
        else:
            lost = [label for label in self._head.rosters if label not in rosters]
            older = [label for label, table in rosters.items() if not self._is_current(label, table)]
            text = "Saved rosters that are back as they were earlier"
            doubt = [Loss(f"{text}: {_some(older)}", f"{text}: {len(older)}")] * bool(older)
        return doubt + [Loss(f"Saved rosters lost: {_some(lost)}", f"Saved rosters lost: {len(lost)}")] * bool(lost)

    def _has_gaps(self) -> bool:
        kept = [list(self.contents.states), [line.revision for line in self.lines]]
        return any(len(revisions) <= revisions[-1] - revisions[0] for revisions in kept if revisions)


def _opens(state: State) -> bool:
    try:
        return bool(state.fight())
    except UNREADABLE:
        return False


def _some(texts: list[str]) -> str:
    return ", ".join(text[:40] for text in texts[:_MOST_NAMED]) + ", …" * (len(texts) > _MOST_NAMED)
