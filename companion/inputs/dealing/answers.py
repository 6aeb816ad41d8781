"""Carries out the GM's answer to a question of the camera's. Each answer is one change, so one undo takes it back."""

from typing import Any, NamedTuple

from companion.game.commands import Answer, Change, Deal, Several, Throw
from companion.game.session import Session
from companion.inputs.dealing.moving_up import deal_again, moves_the_rest
from companion.inputs.dealing.questions import Questions
from companion.inputs.dealing.seen import Seen
from companion.inputs.dealing.teacher import Teacher
from companion.rules.cards import Die, Face, read_roll
from companion.rules.refusal import Refusal
from companion.views.status import Question


class _Answered(NamedTuple):
    seen: Seen[Any]
    face: Face | None
    who: int | None


class Answers:
    def __init__(self, session: Session, questions: Questions, teacher: Teacher) -> None:
        self._session, self._questions, self._teacher = session, questions, teacher
        session.handle(Answer, self._answer)

    def _answer(self, answer: Answer) -> None:
        seen, question = self._meant_by(answer.face)
        face, who = answer.face, answer.who or (None if answer.action_card else question.owner)
        if isinstance(face, Die) and face.sides == 12 and "d12:" not in answer.typed.lower():
            face = read_roll(face.pretty, question.sides)  # a bare number is a face of the die that is asked about
        means_all = face in (None, *question.guesses[:1]) and who == question.owner
        self._settle((means_all and self._all_offered(seen, face)) or [_Answered(seen, face, who)])
        if isinstance(face, Die) and not (question.cocked or answer.guessed):
            self._teacher.teach(face, seen, who)

    def _all_offered(self, seen: Seen[Any], face: Face | None) -> list[_Answered]:
        """Gives the answer for each card that was laid in aiming. A no is also for those not yet offered."""
        offered = self._questions.queue.offered_with(seen)
        answers = [_Answered(one, face and asked.guesses[0], asked.owner) for one, asked in offered]
        if offered and face is None:
            waiting = (one for one in self._questions.queue.things if one.doubt == "aimed" and not one.question)
            answers += (_Answered(one, None, None) for one in waiting)
        return answers

    def _settle(self, answers: list[_Answered]) -> None:
        queue, faces = self._questions.queue, {seen.order: face for seen, face, _ in answers}
        if any(moves_the_rest(queue, seen, face, who) for seen, face, who in answers):
            self._questions.settle(*deal_again(queue, faces))
        else:
            self._questions.settle(_change_for(answers), queue.without(*faces))
        for seen, face, who in answers:
            if face is None:
                self._questions.last_denied = max(self._questions.last_denied, seen.order)
            elif not isinstance(face, Die):
                self._questions.note_counted(seen.order, Deal(face, who, sender="camera"))

    def _meant_by(self, face: Face | None) -> tuple[Seen[Any], Question]:
        """A card answers the oldest question of a card, a die that of a die, and "none" the one that is shown."""
        kinds = ("face",) if isinstance(face, Die) else ("card", "seat")
        for seen in self._questions.queue.things:
            if seen.question and (face is None or seen.question.kind in kinds):
                return seen, seen.question
        if (shown := self._questions.question) is None or shown.kind == "throw":
            raise Refusal("no-question")
        raise Refusal("asks-of-a-die" if shown.kind == "face" else "asks-of-a-card")


def _change_for(answers: list[_Answered]) -> Change:
    """A "none" changes nothing, but can be undone."""
    changes = tuple(_counting(seen, face, who) for seen, face, who in answers if face)
    if len(changes) == 1:
        return changes[0]
    return Several(changes, sender="camera", typed=f"answer {answers[0].face or 'none'}")


def _counting(seen: Seen[Any], face: Face, who: int | None) -> Change:
    if correction := seen.correction(face):
        return correction
    return Throw((face,), who, sender="camera") if isinstance(face, Die) else Deal(face, who, sender="camera")
