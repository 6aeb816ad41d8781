"""Saved rosters: parties and encounters. Nothing here touches the fight."""

from msgspec import Struct

from companion.game.commands import Load, Save, StartEncounter, TakeRoster
from companion.rules.names import free_name, same
from companion.rules.refusal import Refusal, unknown
from companion.rules.state import PARTY, Fight, Table
from companion.storage.journal import Journal
from companion.storage.kept import Kept

_MOST_ROSTERS, _MOST_DELETED = 200, 20


class _Deleted(Struct, frozen=True):
    rosters: dict[str, Table] = {}  # the oldest first


class Library:
    def __init__(self, journal: Journal) -> None:
        self._journal, self._deleted = journal, Kept(journal.folder, "deleted", _Deleted())

    @property
    def deleted(self) -> dict[str, Table]:
        """Or written over."""
        return self._deleted.value.rosters

    def save(self, fight: Fight, command: Save) -> None:
        sheets = tuple(
            combatant.sheet
            for combatant in fight.roster
            if command.whom in ("all", "party" if combatant.sheet.side == PARTY else "foes")
        )
        self.keep(command.label, Table(fight.system, fight.options, sheets), replace=True)

    def keep(self, label: str, table: Table, replace: bool, was: str = "") -> None:
        """`was` is the label of the roster of which this is an edit."""
        rosters = self._journal.rosters
        edited, taken = _spelling(was, rosters), _spelling(label, rosters)
        if not table.sheets:
            raise Refusal("nobody-to-save")
        if not (edited or taken) and len(rosters) >= _MOST_ROSTERS:
            raise Refusal("too-many-rosters", limit=_MOST_ROSTERS)
        if taken and taken != edited:
            if not replace:
                raise Refusal("label-taken", label=taken)
            self._set_aside(label := taken)
        self._journal.keep_roster(label, table)
        if edited and edited != label:
            self._journal.keep_roster(edited, None)

    def find(self, label: str) -> tuple[str, Table]:
        return _find("saved roster", label, self._journal.rosters)

    def fetch(self, command: Load) -> TakeRoster | StartEncounter:
        label, table = self.find(command.label)
        if command.how == "start":
            return StartEncounter(table, label, sender=command.sender)
        return TakeRoster(table, label, command.how == "join", sender=command.sender)

    def forget(self, label: str) -> None:
        self._set_aside(label := self.find(label)[0])
        self._journal.keep_roster(label, None)

    def unforget(self, label: str) -> None:
        """It is numbered, if another has its label."""
        (label, table), rosters = _find("deleted roster", label, self.deleted), self._journal.rosters
        self.keep(free_name(label, rosters, 2) if _spelling(label, rosters) else label, table, replace=False)
        self._deleted.change(rosters={other: kept for other, kept in self.deleted.items() if other != label})

    def _set_aside(self, label: str) -> None:
        others = [(other, kept) for other, kept in self.deleted.items() if same(other) != same(label)]
        self._deleted.change(rosters=dict([*others, (label, self._journal.rosters[label])][-_MOST_DELETED:]))


def _spelling(label: str, rosters: dict[str, Table]) -> str | None:
    return next((known for known in rosters if same(known) == same(label)), None)


def _find(kind: str, label: str, rosters: dict[str, Table]) -> tuple[str, Table]:
    if known := _spelling(label, rosters):
        return known, rosters[known]
    raise unknown(kind, label, rosters)
