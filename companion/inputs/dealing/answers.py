"""Carries out the GM's answer to a question of the camera's. Each answer is one change, so one undo takes it back."""

from typing import Any

from companion.game.commands import Answer, Change, Deal, Several, Throw
from companion.game.session import Session
from companion.inputs.dealing.moving_up import deal_again, moves_the_rest
from companion.inputs.dealing.questions import Questions
from companion.inputs.dealing.seen import Seen
from companion.inputs.dealing.teacher import Teacher
from companion.rules.cards import Die, Face, read_roll
from companion.rules.refusal import Refusal
from companion.views.status import Question


class Answers:
    def __init__(self, session: Session, questions: Questions, teacher: Teacher) -> None:
        self._session, self._questions, self._teacher = session, questions, teacher
        session.handle(Answer, self._answer)

    def _answer(self, answer: Answer) -> None:
        seen, question = self._meant_by(answer.face)
        face, who = answer.face, answer.who or (None if answer.action_card else question.owner)
        if isinstance(face, Die) and face.sides == 12 and "d12:" not in answer.typed.lower():
            face = read_roll(face.pretty, question.sides)  # a bare number is a face of the die that is asked about
        queue = self._questions.queue
        if who == question.owner and moves_the_rest(queue, seen, face):
            self._questions.settle(*deal_again(queue, seen, face))
        else:
            self._questions.settle(_change_for(seen, face, who), queue.without(seen.order))
        if face is None:
            self._questions.last_denied = max(self._questions.last_denied, seen.order)
        elif not isinstance(face, Die):
            self._questions.note_counted(seen.order, Deal(face, who, sender="camera"))
        elif not (question.cocked or answer.guessed):
            self._teacher.teach(face, seen, who)

    def _meant_by(self, face: Face | None) -> tuple[Seen[Any], Question]:
        """A card answers the oldest question of a card, a die that of a die, and "none" the one that is shown."""
        kinds = ("face",) if isinstance(face, Die) else ("card", "seat")
        for seen in self._questions.queue.things:
            if seen.question and (face is None or seen.question.kind in kinds):
                return seen, seen.question
        if (shown := self._questions.question) is None or shown.kind == "throw":
            raise Refusal("no-question")
        raise Refusal("asks-of-a-die" if shown.kind == "face" else "asks-of-a-card")


def _change_for(seen: Seen[Any], face: Face | None, who: int | None) -> Change:
    if face is None:
        return Several((), sender="camera", typed="answer none")  # it changes nothing, but can be undone
    if correction := seen.correction(face):
        return correction
    return Throw((face,), who, sender="camera") if isinstance(face, Die) else Deal(face, who, sender="camera")
