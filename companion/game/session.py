"""A fight with its history: commands go in, and each change is journalled before anyone sees it."""

import logging
import secrets
import time
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from companion.game import handlers, replay, syntax
from companion.game.commands import (
    Change,
    Command,
    End,
    FollowFile,
    Forget,
    Load,
    Redo,
    Restore,
    Save,
    Sender,
    Several,
    Undo,
    Unforget,
)
from companion.game.library import Library
from companion.rules import flow, following
from companion.rules.events import Event, Redone, Undone
from companion.rules.refusal import Refusal
from companion.rules.secrecy import as_players_see_it, keep_the_call
from companion.rules.state import Fight, Table
from companion.storage.journal import KEPT_STATES, Journal
from companion.storage.records import UNREADABLE, Line, State, Words, pack

log = logging.getLogger(__name__)

C = TypeVar("C", bound=Command)
Narrator = Callable[[Fight | None, Command | None, Fight], Words]  # of a fight before a command, and after it


class Outcome(NamedTuple):
    """Of a command that changed the fight."""

    command: Command
    events: list[Event]
    public: bool  # the players have something new to see; if not, the table must show no sign of it


class Session:
    def __init__(self, journal: Journal, narrate: Narrator, table: Table | None, seed: int | None) -> None:
        """Resumes the journal's fight if it has one, taking in any edits to `table`. `narrate` words the log."""
        self.journal, self._narrate = journal, narrate
        self.refusal: Refusal | None = None  # of the last command
        self.on_outcome: list[Callable[[Outcome], None]] = []
        self.on_refusal: list[Callable[[Refusal, Sender], None]] = []
        self.handlers: dict[type[Command], Callable[[Any], None]] = dict.fromkeys(
            [*handlers.CHANGES, Several], self._change
        )
        self._deeds: dict[int | None, str] = {}  # the story of each command, by the revision that its undo restores
        self.fight: Fight
        self.library = library = Library(journal)
        self.handlers |= {
            Undo: self._step,
            Redo: self._step,
            Save: lambda save: library.save(self.fight, save),
            Load: lambda load: self._change(library.fetch(load)),
            Forget: lambda forget: library.forget(forget.label),
            Unforget: lambda unforget: library.unforget(unforget.label),
        }
        self.resumed = bool(journal.states)
        if self.resumed:
            self._resume()
            if table:
                self.follow_file(table)
        else:
            fight = flow.new_fight(table or Table(), secrets.randbits(63) if seed is None else seed % 2**63)
            self.public = as_players_see_it(fight)
            self._keep(State(0, None, None, "start", pack(fight)), fight, None, "start", fight.round.number)

    @property
    def revision(self) -> int:
        return self._state.revision

    @property
    def players_revision(self) -> int:
        return self._state.revision - self._state.secrets

    @property
    def last_command(self) -> str:
        """What undo would take back, or "" if it cannot."""
        back = self._state.back
        return (self._deeds.get(back) or self._state.command) if back in self.journal.states else ""

    @property
    def may_redo(self) -> bool:
        return self._state.forward in self.journal.states

    def handle(self, kind: type[C], handler: Callable[[C], None]) -> None:
        """Adds a command that only a running table can carry out."""
        self.handlers[kind] = handler

    def read(self, line: str, sender: Sender) -> Command:
        """Raises a Refusal if the line is no command."""
        return syntax.parse(line, sender, self.fight, self.handlers)

    def enter(self, line: str, sender: Sender) -> bool:
        """As `do`, for text."""
        return self.attempt(lambda: self.run(self.read(line, sender)), sender)

    def do(self, command: Command) -> bool:
        """If the command is refused, nothing changes but `refusal`."""
        return self.attempt(lambda: self.run(command), command.sender)

    def run(self, command: Command) -> None:
        """For a handler that comes down to another command: a refusal is raised."""
        try:
            self.handlers[type(command)](command)
        except Refusal as refusal:
            refusal.who += command.concerns
            raise

    def follow_file(self, table: Table) -> bool:
        return not following.has_changed(self.fight, table) or self.do(FollowFile(table, sender="file"))

    def take_up_restored(self) -> None:
        """A backup has taken the place of all that the journal held."""
        self._resume()
        self._tell(Restore(sender="phone"), public=True)

    def attempt(self, act: Callable[[], None], sender: Sender) -> bool:
        try:
            act()
            self.refusal = None
            return True
        except Refusal as refusal:
            self.refusal = refusal
        except Exception as error:  # a fault of ours spoils only its copy of the fight
            log.exception("A command failed")
            self.refusal = Refusal("fault", kind=type(error).__name__)
        for listener in self.on_refusal:
            listener(self.refusal, sender)
        return False

    def _resume(self) -> None:
        self._deeds = {}
        self._state = self.journal.states[max(self.journal.states)]
        self.fight = self._state.fight()
        self.public = as_players_see_it(self.fight)

    def _change(self, command: Change) -> None:
        before, text = self.fight, syntax.written(command, self.fight)
        fight = before.copy()
        handlers.apply(fight, command)
        tape = replay.unpack(self._state.tape)
        if tape and (exact := replay.corrected(tape, before, command, fight, self._fight_at)):
            fight, tape = exact
        else:
            tape = replay.extended(tape, self.revision, before, command, fight)
        keep_the_call(fight, before, self.public, command.concerns)
        began = fight.round.begun or fight.number != before.number
        state = State(self.revision + 1, self.revision, None, text, pack(fight), replay.pack(tape))
        round = (fight if began else before).round
        never_played = isinstance(command, End) and round.number > 1 and not round.begun
        self._tell(command, self._keep(state, fight, command, text, round.number - never_played))

    def _step(self, command: Undo | Redo) -> None:
        now, undoing = self._state, isinstance(command, Undo)
        verb, wanted = ("undo", now.back) if undoing else ("redo", now.forward)
        if wanted is None or wanted not in self.journal.states:
            raise Refusal("nothing-to-undo" if undoing else "nothing-to-redo")
        then = self.journal.states[wanted]
        if not (fight := self._fight_at(wanted)):
            raise Refusal("history-damaged", verb=verb)
        fight.events = [Undone() if undoing else Redone()]
        back, forward = (then.back, now.revision) if undoing else (now.revision, then.forward)
        state = then._replace(revision=now.revision + 1, back=back, forward=forward)
        self._deeds[back] = self._deeds.get(then.back, "")
        text = f"{verb} ({(now if undoing else then).command})"
        self._tell(command, self._keep(state, fight, command, text, fight.round.number))

    def _fight_at(self, revision: int) -> Fight | None:
        try:
            return self.journal.states[revision].fight()
        except (KeyError, *UNREADABLE):
            return None

    def _keep(self, state: State, fight: Fight, command: Command | None, text: str, round: int) -> bool:
        """Returns whether the players have something new to see."""
        words = self._narrate(self.fight if command else None, command, fight)
        line = Line(state.revision, fight.number, round, text, *words, int(time.time()))
        if not isinstance(command, Undo | Redo):
            self._deeds[state.back] = words.story
        self._deeds.pop(state.revision - KEPT_STATES, None)
        seen_before, self.public = self.public, as_players_see_it(fight, self.public)
        self._state, self.fight = state, fight
        self.journal.append(state, line)
        return self.public is not seen_before

    def _tell(self, command: Command, public: bool) -> None:
        for listener in self.on_outcome:
            listener(Outcome(command, self.fight.events, public))
