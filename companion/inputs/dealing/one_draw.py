"""A hand that flips the action card and also presses Next means one draw, whichever is noticed first.

So do a player who ends their turn and a GM who hears them say so.
"""

from collections.abc import Callable

from companion.game.commands import Deal, Redo, Throw, Undo
from companion.game.session import Outcome, Session
from companion.rules.events import ActionCardShown, RoundEnded, TurnCalled
from companion.rules.refusal import Refusal

_PRESS_AFTER_CARD, _CARD_AFTER_PRESS = 1.2, 0.9  # seconds
_NEVER = float("-inf")


class OneDraw:
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self._flipped_at = self._drawn_at = _NEVER
        session.on_outcome.append(self._note)

    @property
    def just_flipped(self) -> bool:
        """A real card or roll, or a player, has moved play on, this very moment."""
        return self._clock() - self._flipped_at < _PRESS_AFTER_CARD

    def lay(self, deal: Deal | Throw) -> bool:
        """A card or a die from the camera. It takes the place of an action card that a press has only just drawn."""
        if self._clock() - self._drawn_at >= _CARD_AFTER_PRESS:
            return self._session.do(deal)
        return self._session.attempt(lambda: self._replace(deal), deal.sender)

    def _replace(self, deal: Deal | Throw) -> None:
        self._session.run(Undo(sender="button"))
        try:
            self._session.run(deal)
        except Refusal:
            self._session.run(Redo(sender="button"))
            raise

    def _note(self, outcome: Outcome) -> None:
        moved_on = any(isinstance(event, TurnCalled | RoundEnded) for event in outcome.events)
        seen = isinstance(outcome.command, Deal | Throw) and outcome.command.sender in ("camera", "tower")
        by_a_player = outcome.command.sender == "player"
        drawn = any(isinstance(event, ActionCardShown) and not event.real for event in outcome.events)
        self._flipped_at = self._clock() if (seen or by_a_player) and moved_on else _NEVER
        self._drawn_at = self._clock() if drawn else _NEVER
