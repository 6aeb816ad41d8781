"""Saved rosters: parties and encounters. Nothing here touches the fight."""

from companion.game.commands import Load, Save, StartEncounter, TakeRoster
from companion.rules.names import same
from companion.rules.refusal import Refusal, unknown
from companion.rules.state import PARTY, Fight, Table
from companion.storage.journal import Journal

_MOST_ROSTERS = 200


class Library:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal

    def save(self, fight: Fight, command: Save) -> None:
        sheets = tuple(
            combatant.sheet
            for combatant in fight.roster
            if command.whom in ("all", "party" if combatant.sheet.side == PARTY else "foes")
        )
        if not sheets:
            raise Refusal("nobody-to-save")
        label = self._known(command.label)
        if not label and len(self._journal.rosters) >= _MOST_ROSTERS:
            raise Refusal("too-many-rosters", limit=_MOST_ROSTERS)
        self._journal.keep_roster(label or command.label, Table(fight.system, fight.options, sheets))

    def fetch(self, command: Load) -> TakeRoster | StartEncounter:
        table = self._journal.rosters[label := self._saved(command.label)]
        if command.how == "start":
            return StartEncounter(table, label, sender=command.sender)
        return TakeRoster(table, label, command.how == "join", sender=command.sender)

    def forget(self, label: str) -> None:
        self._journal.keep_roster(self._saved(label), None)

    def _known(self, label: str) -> str | None:
        return next((known for known in self._journal.rosters if same(known) == same(label)), None)

    def _saved(self, label: str) -> str:
        if known := self._known(label):
            return known
        raise unknown("saved roster", label, self._journal.rosters)
