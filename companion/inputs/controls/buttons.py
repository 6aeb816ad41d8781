"""The one meaning of Next and Undo, whether a button, a key, a touch or the GM's phone gave them."""

from collections.abc import Callable

from companion.game.commands import Answer, Command, Next, Press, Sender, Throw, Undo
from companion.game.session import Session
from companion.inputs.dealing.one_draw import OneDraw
from companion.views.status import ACTION_SPOT, Doubt, WasItThrown, WhichCard, WhichFace, WhoseCard
from hardware.gestures import DOUBLE_PRESS


class Buttons:
    def __init__(
        self, session: Session, question: Callable[[], Doubt | None], draws: OneDraw, clock: Callable[[], float]
    ) -> None:
        self._session, self._question, self._draws, self._clock = session, question, draws, clock
        self.taken_elsewhere: Callable[[Sender], bool] = lambda _: False  # a press of Next
        self._pressed_at: dict[Sender, float] = {}
        session.handle(Press, self._press)

    def _press(self, press: Press) -> None:
        if press.button == "undo":
            self._session.run(self._undo(press.sender))
        elif self._is_double(press.sender) or self.taken_elsewhere(press.sender):
            return
        elif command := self._next(press.sender):
            self._session.run(command)

    def _is_double(self, sender: Sender) -> bool:
        if self._clock() - self._pressed_at.get(sender, float("-inf")) < DOUBLE_PRESS:
            return True
        self._pressed_at[sender] = self._clock()
        return False

    def _next(self, sender: Sender) -> Command | None:
        question = self._question()
        if isinstance(question, WhoseCard):
            seat = question.seats[0]
            return Answer(question.card, None if seat == ACTION_SPOT else seat, seat == ACTION_SPOT, sender=sender)
        if isinstance(question, WasItThrown):
            return Throw(question.faces, question.owner, sender=sender)
        if isinstance(question, WhichFace) and question.guess and not question.passed:
            return Answer(question.guess, guessed=True, sender=sender)
        if isinstance(question, WhichCard) and question.guesses and not question.passed:
            return Answer(question.guesses[0], sender=sender)
        return None if self._draws.just_flipped else Next(sender=sender)

    def _undo(self, sender: Sender) -> Command:
        question = self._question()
        passed = isinstance(question, WhichCard | WhichFace) and question.passed
        return Answer(None, sender=sender) if question and not passed else Undo(sender=sender)
