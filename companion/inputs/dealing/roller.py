"""Turns dice that have been read into commands, and asks about those that are unsure.

A question outlasts its die, which the next player may pick up.
"""

from collections import Counter
from collections.abc import Callable

from companion.game.commands import Sender, Throw
from companion.game.session import Session
from companion.inputs.dealing.die_kinds import kind_of, must_be_typed
from companion.inputs.dealing.questions import Questions
from companion.inputs.dealing.seen import Place, Seen
from companion.rules.cards import read_roll
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views.status import Question
from vision.throws.events import Landed


class Roller:
    def __init__(self, session: Session, questions: Questions, lay: Callable[[Throw], bool]) -> None:
        self._session, self._questions, self._lay = session, questions, lay

    def owed(self, fight: Fight) -> Counter[int]:
        return self._questions.queue.owed(fight)

    def next_owed(self, fight: Fight) -> int | None:
        return self._questions.queue.next_owed(fight) or flow.owed_real(fight)

    def room(self, fight: Fight, who: int | None) -> int:
        """Says how many dice the camera may count for them."""
        if who is None:
            return 1
        return max(0, self.owed(fight)[who] - len(must_be_typed(fight, who))) or len(self._replaceable(who))

    def count(self, dice: list[Landed], kinds: tuple[str, ...], who: int | None, sender: Sender) -> None:
        questions, then = self._questions, coming(self._session.fight)
        sure = [one for one in dice if one.die.sure and not one.cocked]
        if not self._session.attempt(lambda: _check(then, who, len(dice), self.room(then, who)), sender):
            return
        if who is None or self.owed(then)[who] <= len(must_be_typed(then, who)):
            questions.forget(*self._replaceable(who)[: len(dice)])
        questions.drop(*questions.queue.possible_throws())
        if not sure or self._lay(Throw(tuple(read_roll(one.die.name) for one in sure), who, sender=sender)):
            for one in (one for one in dice if one not in sure):
                which = _which_face(one, kind_of(one, kinds) or kinds[0], who)
                questions.put(Seen(one, one.picture, then, which, Place(who)))

    def ask_if_thrown(self, dice: list[Landed], who: int | None, picture: bytes) -> None:
        self._questions.drop(*self._questions.queue.possible_throws())
        offer = Question("throw", picture, tuple(read_roll(one.die.name) for one in dice), who)
        self._questions.put(Seen(dice[0], picture, coming(self._session.fight), offer))

    def _replaceable(self, who: int | None) -> list[int]:
        """With no other owed, a cocked die or the action die may be thrown again. One that is only unsure stands."""
        theirs = (seen for seen in self._questions.queue.of(Landed) if seen.place == Place(who))
        return [seen.order for seen in theirs if who is None or seen.thing.cocked]


def _which_face(landed: Landed, kind: str, who: int | None) -> Question:
    guesses = (read_roll(landed.die.name),) if landed.die.kind == kind and not landed.cocked else ()
    return Question("face", landed.picture, guesses, who, sides=int(kind[1:]), cocked=landed.cocked)


def _check(fight: Fight, who: int | None, thrown: int, room: int) -> None:
    if who is None and (flow.dealing(fight) or flow.system_of(fight).takes_scores):
        raise Refusal("only-auto-owed" if flow.dealing(fight) else "nobody-owed", thing="roll")
    if who is not None and not room and who in fight.round.debts:
        raise Refusal("answer-first", who)
    if thrown > room:
        raise Refusal("one-action-die") if who is None else Refusal("too-many-dice", who, thrown=thrown, owed=room)
