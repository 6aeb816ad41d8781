"""Undo and redo at the table's keys, while the GM's phone is about.

The table takes back and brings back only what it saw, so both work as they would with nobody hidden. What the GM
has done in secret meanwhile stays done, unless it rested on what is taken back.
"""

from collections.abc import Callable
from contextlib import suppress

from companion.game import rights
from companion.game.commands import Change, PassPrompt, Redo, Undo
from companion.game.history import History
from companion.rules.refusal import Refusal
from companion.rules.round import prompts
from companion.rules.round.secrecy import differs_only_in_secret
from companion.storage.records import State


class TableUndo:
    def __init__(self, history: History, tell_the_gm: Callable[[str], None]) -> None:
        """`tell_the_gm` takes the story of what was done in secret, and could not stay done."""
        self._history, self._tell_the_gm = history, tell_the_gm
        self._undone: list[tuple[Change, int]] = []  # each with the revision that was left; the next to redo last
        self.redoing: int | None = None  # that revision, while its change is made again
        self._undone_at = -1  # the players' revision: once that moves on, there is nothing to redo

    @property
    def may_undo(self) -> bool:
        state = self._last_seen()[0]
        return state.back in self._history.states and not rights.is_for_the_gms_phone(state.command)

    @property
    def may_redo(self) -> bool:
        return bool(self._undone) and self._undone_at == self._history.players_revision

    def undo(self, undo: Undo) -> None:
        history, (last_seen, in_secret) = self._history, self._last_seen()
        _, earlier = history.state_after(undo, last_seen)
        # A restart forgets which changes were secret, and how to make them again.
        made = history.made.get(last_seen.back)
        is_forgotten = not made and differs_only_in_secret(last_seen.fight(), earlier)
        if is_forgotten or not self.may_undo:
            raise Refusal("needs-the-phone")
        undone, left = self._undone if self.may_redo else [], history.state.revision
        for _ in range(len(in_secret) + 1):
            history.step(undo)
        if lost := [deed for change, deed in in_secret if not self._make_again(change)]:
            self._tell_the_gm(" ".join(lost))
        self._undone, self._undone_at = [*undone, (made.change, left)] if made else [], history.players_revision

    def redo(self, _: Redo) -> None:
        """The same change gives the same cards, since those depend only on the fight."""
        if not self.may_redo:
            raise Refusal("not-undone-here")
        change, self.redoing = self._undone[-1]
        try:
            self._history.change(change)
        finally:
            self.redoing = None
        self._undone, self._undone_at = self._undone[:-1], self._history.players_revision

    def _last_seen(self) -> tuple[State, list[tuple[Change, str]]]:
        """The state that the last change in the open brought about, and the secret ones since, with their deeds."""
        history, in_secret = self._history, list[tuple[Change, str]]()
        state = history.state
        while (made := history.made.get(state.back)) and made.is_secret and state.back in history.states:
            in_secret.insert(0, (made.change, state.deed))
            state = history.states[state.back]
        return state, in_secret

    def _make_again(self, change: Change) -> bool:
        """It is left undone if it would now show, or if it belongs to a turn that has yet to come again."""
        history = self._history
        if isinstance(change, PassPrompt) and not any(prompts.of(history.fight, id) for id in change.claims):
            return False
        with suppress(Refusal):
            if differs_only_in_secret(history.fight, history.changed_by(change)[0]):
                history.change(change)
                return True
        return False
