"""A fight with its history: commands go in, and each accepted one is journalled before anyone sees it."""

import secrets
from collections.abc import Callable

from companion.game import syntax
from companion.rules import flow, roster
from companion.rules.events import Redone, Undone
from companion.rules.refusal import Refusal, unknown
from companion.rules.sheets import read_name, same
from companion.rules.state import PARTY, Fight, Table
from companion.storage.journal import UNREADABLE, Journal, Line, State, pack
from companion.views import refusals
from companion.views.fight import spoken

HISTORY_COMMANDS = {
    "undo": "one accepted command back, across rounds",
    "redo": "and forward again",
    "save all|party|foes LABEL": "keep those combatants under a label",
    "load LABEL": "a new fight with a saved roster",
    "join LABEL": "a saved roster arrives in this fight",
    "forget LABEL": "delete a saved roster",
}
_MOST_ROSTERS = 200


class Session:
    def __init__(self, table: Table | None = None, seed: int | None = None, journal: Journal | None = None) -> None:
        """Resumes the journal's fight if it has one, taking in any edits to `table`."""
        self.journal = journal or Journal()
        self.refusal: Refusal | None = None
        self.resumed = bool(self.journal.states)
        if self.resumed:
            self._state = self.journal.states[max(self.journal.states)]
            self.fight = self._state.fight()
            if table:
                self.follow_file(table)
        else:
            fight = flow.new_fight(table or Table(), secrets.randbits(63) if seed is None else seed % 2**63)
            self._accept(State(0, None, None, "start", pack(fight)), fight, "start", fight.round.number)

    @property
    def revision(self) -> int:
        return self._state.revision

    @property
    def error(self) -> str | None:
        return refusals.for_gm(self.refusal, self.fight) if self.refusal else None

    @property
    def last_command(self) -> str:
        """What undo would take back, or "" if it cannot."""
        return self._state.command if self._state.back in self.journal.states else ""

    def do(self, line: str) -> bool:
        """Carry out a command. If it is refused, nothing changes but `error`."""
        return self.attempt(lambda: self._do(line))

    def attempt(self, act: Callable[[], None]) -> bool:
        try:
            act()
        except Refusal as refusal:
            self.refusal = refusal
            return False
        self.refusal = None
        return True

    def follow_file(self, table: Table) -> None:
        if table != self.fight.source:
            self.attempt(lambda: self._change("(the table file was edited)", lambda f: roster.follow_file(f, table)))

    def take_roster(self, label: str, table: Table, join: bool) -> None:
        def arrive(fight: Fight) -> None:
            for sheet in table.sheets:
                roster.add(fight, sheet)

        self._change(
            f"{'join' if join else 'load'} {label}", arrive if join else lambda fight: roster.load(fight, table)
        )

    def _do(self, line: str) -> None:
        verb, rest = syntax.split(line)
        if verb in ("undo", "redo"):
            if rest:
                raise Refusal("bad-input", text=f"{verb} takes nothing after it")
            self._step(verb)
        elif verb == "save":
            self._save(rest)
        elif verb == "forget":
            self.journal.keep_roster(self._saved(rest), None)
        elif verb in ("load", "join"):
            label = self._saved(rest)
            self.take_roster(label, self.journal.rosters[label], join=verb == "join")
        else:
            others = tuple(usage.split()[0] for usage in HISTORY_COMMANDS)
            self._change(f"{verb} {rest}".strip(), lambda fight: syntax.carry_out(fight, verb, rest, others))

    def _change(self, command: str, change: Callable[[Fight], None]) -> None:
        fight = self.fight.copy()
        change(fight)
        began = fight.round.begun or fight.number != self.fight.number
        state = State(self.revision + 1, self.revision, None, command, pack(fight))
        self._accept(state, fight, command, (fight if began else self.fight).round.number)

    def _step(self, verb: str) -> None:
        now = self._state
        wanted = now.back if verb == "undo" else now.forward
        if wanted is None or wanted not in self.journal.states:
            raise Refusal("nothing-to-undo" if verb == "undo" else "nothing-to-redo")
        then = self.journal.states[wanted]
        try:
            fight = then.fight()
        except UNREADABLE:
            raise Refusal("history-damaged", verb=verb) from None
        back, forward = (then.back, now.revision) if verb == "undo" else (now.revision, then.forward)
        fight.events = [Undone() if verb == "undo" else Redone()]
        state = State(now.revision + 1, back, forward, then.command, then.packed)
        self._accept(state, fight, f"{verb} ({(now if verb == 'undo' else then).command})", fight.round.number)

    def _accept(self, state: State, fight: Fight, command: str, round: int) -> None:
        self.journal.append(state, Line(state.revision, fight.number, round, command, spoken(fight)))
        self._state, self.fight = state, fight

    def _saved(self, label: str) -> str:
        for known in self.journal.rosters:
            if same(known) == same(label):
                return known
        raise unknown("saved roster", label, self.journal.rosters)

    def _save(self, rest: str) -> None:
        which, _, label = rest.partition(" ")
        if which not in ("all", "party", "foes"):
            raise Refusal("save-whom")
        sheets = tuple(
            c.sheet for c in self.fight.roster if which == "all" or (c.sheet.side == PARTY) == (which == "party")
        )
        if not sheets:
            raise Refusal("nobody-to-save")
        label = read_name(label, "the label")
        label = next((known for known in self.journal.rosters if same(known) == same(label)), label)
        if label not in self.journal.rosters and len(self.journal.rosters) >= _MOST_ROSTERS:
            raise Refusal("too-many-rosters", limit=_MOST_ROSTERS)
        self.journal.keep_roster(label, Table(self.fight.system, self.fight.options, sheets))
