"""The GPIO buttons' edges, as presses, holds and the wish to switch off."""

from collections.abc import Callable
from functools import partial

from companion.game.commands import Press, Redo
from companion.game.session import Session
from companion.loop import Work
from companion.views import phrases
from companion.views.notices import Noticeboard
from display.view import Health
from hardware.gestures import Gesture, Gestures


class PanelInput:
    def __init__(
        self,
        session: Session,
        board: Noticeboard,
        post: Callable[[Work], None],
        clock: Callable[[], float],
    ) -> None:
        self._session, self._board, self._post, self._clock = session, board, post, clock
        self.switch_off: Callable[[], None] | None = None  # if a long hold may
        self._gestures = {"next": Gestures(), "undo": Gestures()}
        self._stuck: set[str] = set()
        self._undone_to: int | None = None  # the revision that a hold brought about

    @property
    def deciding(self) -> bool:
        """Whether an edge was a bounce is about to be known, so the loop should not sleep long."""
        return any(gestures.deciding for gestures in self._gestures.values())

    def edge(self, name: str, down: bool) -> None:
        """From the pin library's thread."""
        self._post(partial(self._edge, name, down, self._clock()))

    def tick(self) -> None:
        for name, gestures in self._gestures.items():
            for gesture in gestures.tick(self._clock()):
                self._obey(name, gesture)

    def _edge(self, name: str, down: bool, now: float) -> None:
        for gesture in self._gestures[name].edge(down, now):
            self._obey(name, gesture)
        if name in self._stuck and not down:
            self._stuck.remove(name)
            if not self._stuck:
                self._board.report(phrases.BUTTON_FREE)

    def _obey(self, name: str, gesture: Gesture) -> None:
        session, revision = self._session, self._session.revision
        if gesture == "press" and name == "next":
            session.do(Press("next", sender="button"))
        elif gesture in ("press", "hold"):
            session.do(Press("undo", sender="button"))
            self._undone_to = session.revision if session.revision != revision else None
        elif gesture == "long hold":
            if self._undone_to == revision and session.table_may_redo:  # it was never meant as an undo
                session.do(Redo(sender="button"))
            if self.switch_off:
                self._board.say(phrases.LET_GO, alarm=False)
        elif gesture == "long release" and self.switch_off:
            self.switch_off()
        elif gesture == "stuck":
            self._stuck.add(name)
            self._board.report(Health("Button", "trouble", phrases.STUCK.format(name)))
