"""What the dice tower says, as commands and notices."""

from collections.abc import Callable
from functools import partial

from companion.game.commands import Deal
from companion.game.session import Outcome, Session
from companion.loop import Work
from companion.views import phrases
from companion.views.notices import Noticeboard
from hardware.tower_lines import Heard


class TowerInput:
    def __init__(self, session: Session, board: Noticeboard, post: Callable[[Work], None]) -> None:
        self._session, self._board, self._post = session, board, post
        self.die_fell = False  # and its face has yet to be typed
        session.on_outcome.append(self._move_on)

    def hear(self, heard: Heard) -> None:
        """From the tower's thread."""
        self._post(partial(self._obey, heard))

    def _obey(self, heard: Heard) -> None:
        if heard.kind == "roll":
            self._session.do(Deal(heard.text, sender="tower"))
        elif heard.kind == "drop":
            self.die_fell = True
            self._board.say(phrases.DIE_FELL, alarm=False)
        elif heard.kind in ("bad", "noise"):
            self._board.say(phrases.TOWER.format(heard.text))

    def _move_on(self, outcome: Outcome) -> None:
        if outcome.public or isinstance(outcome.command, Deal):
            self.die_fell = False
