"""The one meaning of Next and Undo, whether a button, a key, a touch or the GM's phone gave them."""

from collections.abc import Callable

from companion.game.commands import Answer, Command, Next, Press, Sender, Throw, Undo
from companion.game.session import Session
from companion.inputs.dealing.one_draw import OneDraw
from companion.inputs.dealing.questions import Questions
from companion.rules.cards import Die
from hardware.gestures import DOUBLE_PRESS


class Buttons:
    def __init__(self, session: Session, questions: Questions, draws: OneDraw, clock: Callable[[], float]) -> None:
        self._session, self._questions, self._draws, self._clock = session, questions, draws, clock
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
        question = self._questions.question
        if not question or question.passed or not question.guesses:
            return None if self._draws.just_flipped else Next(sender=sender)
        if question.kind == "throw":
            dice = tuple(face for face in question.guesses if isinstance(face, Die))
            return Throw(dice, question.owner, sender=sender)
        return Answer(question.guesses[0], guessed=True, sender=sender)

    def _undo(self, sender: Sender) -> Command:
        question = self._questions.question
        says_none = question and not (question.passed or question.denied)
        return Answer(None, sender=sender) if says_none else Undo(sender=sender)
