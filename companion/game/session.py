"""A fight with its history: commands go in, and each change is journalled before anyone sees it."""

import logging
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple, TypeVar

from msgspec.structs import replace

from companion.game import commands as c
from companion.game import handlers, replay, rights, syntax
from companion.game.commands import Change, Command, Redo, Sender, Undo
from companion.game.library import Library
from companion.rules import corrections, flow, following, prompts
from companion.rules.events import Event, Redone, TurnsStand, Undone
from companion.rules.refusal import Refusal
from companion.rules.secrecy import as_players_see_it, differs_only_in_secret
from companion.rules.state import Fight, Table
from companion.storage import portraits
from companion.storage.journal import KEPT_STATES, Journal
from companion.storage.records import UNREADABLE, Line, State, pack

log = logging.getLogger(__name__)

C = TypeVar("C", bound=Command)
_CORRECTIONS = (c.Mend, c.Rescore, c.Give, c.Swap)


class Told(NamedTuple):
    """A command in words."""

    result: str  # for the log
    story: str
    title: str  # of the fight; "" until it is under way
    deed: str  # what an undo would take back


Narrator = Callable[[Fight | None, Command | None, Fight], Told]  # of a fight before a command, and after it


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
        self.phone_is_about: Callable[[], bool] = lambda: False  # the GM's; then the table's keys are not the GM's
        self._secret_changes: dict[int | None, Change] = {}  # by the revision that their undo restores
        self._undone_at_the_table: set[int] = set()  # the revisions that it may redo
        self.fight: Fight
        self.library = library = Library(journal)
        self.handlers: dict[type[Command], Callable[[Any], None]] = {
            **dict.fromkeys([*handlers.CHANGES, c.Several], self._change),
            Undo: self._undo_or_redo,
            Redo: self._undo_or_redo,
            c.Save: lambda save: library.save(self.fight, save),
            c.Load: lambda load: self._change(library.fetch(load)),
            c.Forget: lambda forget: library.forget(forget.label),
            c.Unforget: lambda unforget: library.unforget(unforget.label),
        }
        self.resumed = bool(journal.states)
        if self.resumed:
            self._resume()
            if table:
                self.follow_file(table)
        else:
            fight = flow.new_fight(table or Table(), secrets.randbits(63) if seed is None else seed % 2**63)
            portraits.hand_down(journal, None, fight)
            told = narrate(None, None, fight)
            self._state, self.fight, self.public = (
                State(0, None, None, "start", pack(fight)),
                fight,
                as_players_see_it(fight),
            )
            journal.append(self._state, Line(0, fight.number, 1, "start", *told[:3], int(time.time())))

    @property
    def revision(self) -> int:
        return self._state.revision

    @property
    def players_revision(self) -> int:
        return self._state.revision - self._state.secrets

    @property
    def last_command(self) -> str:
        """What undo would take back, or "" if it cannot."""
        state = self._state
        return (state.deed or state.command) if state.back in self.journal.states else ""

    @property
    def may_redo(self) -> bool:
        return self._state.forward in self.journal.states

    @property
    def table_may_undo(self) -> bool:
        """While the GM's phone is about, the table's keys take back only what they could have done."""
        if not self.phone_is_about():
            return bool(self.last_command)
        state = self._last_seen_by_the_table(self._state)[0]
        return state.back in self.journal.states and not rights.is_for_the_gms_phone(state.command)

    @property
    def table_may_redo(self) -> bool:
        return self.may_redo and (not self.phone_is_about() or self._state.forward in self._undone_at_the_table)

    def handle(self, kind: type[C], handler: Callable[[C], None]) -> None:
        """Adds a command that only a running table can carry out."""
        self.handlers[kind] = handler

    def read(self, line: str, sender: Sender) -> Command:
        """Raises a Refusal if the line is no command."""
        if not self._is_anyones(sender):
            return syntax.parse(line, sender, self.fight, self.handlers)
        if rights.is_for_the_gms_phone(line):
            raise Refusal("needs-the-phone")
        return syntax.parse(line, sender, self.public, self.handlers)

    def enter(self, line: str, sender: Sender) -> bool:
        """As `do`, for text."""
        return self.attempt(lambda: self.run(self.read(line, sender)), sender)

    def do(self, command: Command) -> bool:
        """If the command is refused, nothing changes but `refusal`."""
        return self.attempt(lambda: self.run(command), command.sender)

    def run(self, command: Command) -> None:
        """For a handler that comes down to another command: a refusal is raised."""
        with _concerning(command):
            self.handlers[type(command)](command)

    def rehearse(self, command: Command) -> None:
        """Raises the refusal that a change to the fight would meet, and changes nothing."""
        change = self.library.fetch(command) if isinstance(command, c.Load) else command
        if isinstance(change, Change):
            with _concerning(command):
                self._changed_by(handlers.meant(self.fight, change))

    def follow_file(self, table: Table) -> bool:
        return not following.has_changed(self.fight, table) or self.do(c.FollowFile(table, sender="file"))

    def take_up_restored(self) -> None:
        """A backup has taken the place of all that the journal held."""
        self._resume()
        self._tell(c.Restore(sender="phone"), public=True)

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

    def _is_anyones(self, sender: Sender) -> bool:
        return sender in ("button", "screen") and self.phone_is_about()

    def _resume(self) -> None:
        self._secret_changes, self._undone_at_the_table = {}, set()
        self._state = self.journal.states[max(self.journal.states)]
        self.fight = self._state.fight()
        self.public = as_players_see_it(self.fight)

    def _change(self, command: Change, forward: int | None = None) -> None:
        text, change = syntax.written(command, self.fight), handlers.meant(self.fight, command)
        fight, tape = self._changed_by(change)
        if portraits.hand_down(self.journal, self.fight, fight):
            tape = None  # which would bring them in again without their portraits
        state = State(self.revision + 1, self.revision, forward, text, pack(fight), replay.pack(tape))
        is_to_the_hidden = bool(change.concerns) and self.fight.hidden().issuperset(change.concerns)
        self._secret_changes.pop(self.revision - KEPT_STATES, None)
        if self._keep(state, fight, change, text, is_to_the_hidden):
            self._secret_changes[state.back] = replace(change, typed=text)

    def _changed_by(self, change: Change) -> tuple[Fight, replay.Tape | None]:
        before, fight, tape = self.fight, self.fight.copy(), replay.unpack(self._state.tape)
        handlers.apply(fight, change)
        if tape and (exact := replay.corrected(tape, before, change, fight, self._fight_at)):
            return exact
        if isinstance(change, _CORRECTIONS) and len(before.round.turns) > 1:
            corrections.check_no_turn_is_lost(before, fight, change.concerns)
            fight.events.append(TurnsStand(who=change.who))
        return fight, replay.extended(tape, self.revision, before, change, fight)

    def _undo_or_redo(self, command: Undo | Redo) -> None:
        if not self._is_anyones(command.sender):
            self._step(command)
        elif isinstance(command, Undo):
            self._undo_for_the_table(command)
        elif self.table_may_redo:
            self._step(command, is_open=True)
        else:
            raise Refusal("not-undone-here")

    def _undo_for_the_table(self, undo: Undo) -> None:
        """It takes back the last thing that the table saw. What the GM has done in secret since is done again."""
        last_seen, in_secret = self._last_seen_by_the_table(self._state)
        _, earlier = self._state_after(undo, last_seen)
        # A restart forgets which commands were secret, and so how to do them again.
        is_forgotten = differs_only_in_secret(last_seen.fight(), earlier)
        if is_forgotten or rights.is_for_the_gms_phone(last_seen.command):
            raise Refusal("needs-the-phone")
        was = self.revision
        for _ in in_secret:
            self._step(undo)
        self._undone_at_the_table |= {was, self.revision}
        self._step(undo)
        for change in in_secret:
            if not isinstance(change, c.PassPrompt) or any(prompts.of(self.fight, id) for id in change.claims):
                self._do_again(change, was)

    def _last_seen_by_the_table(self, state: State) -> tuple[State, list[Change]]:
        """The state that the last command in the open brought about, and the secret ones that have followed."""
        in_secret = list[Change]()
        while state.back in self._secret_changes and state.back in self.journal.states:
            in_secret.insert(0, self._secret_changes[state.back])
            state = self.journal.states[state.back]
        return state, in_secret

    def _do_again(self, change: Change, forward: int) -> None:
        """Only if that too leaves the table as it is. The GM's page shows that the rest was undone."""
        with suppress(Refusal):
            if differs_only_in_secret(self.fight, self._changed_by(change)[0]):
                self._change(change, forward)

    def _state_after(self, step: Undo | Redo, state: State) -> tuple[State, Fight]:
        undoing = isinstance(step, Undo)
        wanted = state.back if undoing else state.forward
        if wanted is None or wanted not in self.journal.states:
            raise Refusal("nothing-to-undo" if undoing else "nothing-to-redo")
        if not (fight := self._fight_at(wanted)):
            raise Refusal("history-damaged", verb="undo" if undoing else "redo")
        return self.journal.states[wanted], fight

    def _step(self, command: Undo | Redo, is_open: bool = False) -> None:
        now = self._state
        then, fight = self._state_after(command, now)
        if is_open:  # what was done in secret on top of it is in place already
            seen = self._last_seen_by_the_table(then)[0]
            then = then._replace(command=seen.command, deed=seen.deed)
        if isinstance(command, Undo):
            fight.events, text = [Undone()], f"undo ({now.command})"
            state = then._replace(revision=now.revision + 1, forward=now.revision)
        else:
            fight.events, text = [Redone()], f"redo ({then.command})"
            state = then._replace(revision=now.revision + 1, back=now.revision)
        secret = None if is_open else self._secret_changes.get(now.back if isinstance(command, Undo) else then.back)
        if self._keep(state, fight, command, text, secret is not None) and secret and isinstance(command, Redo):
            self._secret_changes[state.back] = secret

    def _fight_at(self, revision: int) -> Fight | None:
        try:
            return self.journal.states[revision].fight()
        except (KeyError, *UNREADABLE):
            return None

    def _keep(self, state: State, fight: Fight, command: Command, text: str, is_to_the_hidden: bool) -> bool:
        """Returns whether it was done in secret."""
        before, seen_before = self.fight, self.public
        told, public = self._narrate(before, command, fight), as_players_see_it(fight, seen_before)
        is_unseen = public is seen_before and seen_before.names().keys().isdisjoint(command.concerns)
        is_secret = is_unseen and (is_to_the_hidden or differs_only_in_secret(before, fight))
        deed = told.deed if isinstance(command, Change) else state.deed
        self._state = state._replace(deed=deed, secrets=self._state.secrets + is_secret)
        self.fight, self.public = fight, public
        place = _place_in_the_log(before, command, fight)
        self.journal.append(self._state, Line(state.revision, *place, text, *told[:3], int(time.time())))
        self._tell(command, public is not seen_before)
        return is_secret

    def _tell(self, command: Command, public: bool) -> None:
        for listener in self.on_outcome:
            listener(Outcome(command, self.fight.events, public))


@contextmanager
def _concerning(command: Command) -> Iterator[None]:
    """Any refusal of a command concerns those whom it names."""
    try:
        yield
    except Refusal as refusal:
        refusal.who += command.concerns
        raise


def _place_in_the_log(before: Fight, command: Command, fight: Fight) -> tuple[int, int]:
    """The fight and the round that a line belongs to. What is done between fights is round 0 of the next."""
    if is_preparation(before, command, fight):
        return fight.number + 1, 0
    if not isinstance(command, Change) or fight.round.begun or fight.number != before.number:
        return fight.number, fight.round.number
    was_never_played = isinstance(command, c.End) and before.round.number > 1 and not before.round.begun
    return fight.number, before.round.number - was_never_played


def is_preparation(before: Fight, command: Command, fight: Fight) -> bool:
    return fight.over and (before.over or before.number != fight.number) and not isinstance(command, c.Entitle)
