"""Turns dice that have been read into commands, and asks about those that are unsure.

A question outlasts its die, which the next player may pick up.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from companion.game.commands import Sender, Throw
from companion.game.session import Session
from companion.inputs.dealing.die_kinds import kind_of, kinds_taken, must_be_typed
from companion.inputs.dealing.questions import Questions
from companion.inputs.dealing.seen import Place, Seen
from companion.rules.cards import read_roll
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views import phrases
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
        return self._readable(fight, who) or len(self._replaceable(who))

    def count(self, dice: list[Landed], kinds: tuple[str, ...], who: int | None, sender: Sender) -> None:
        questions, then = self._questions, coming(self._session.fight)
        sure = [one for one in dice if _is_clear(one)]
        if not self._session.attempt(lambda: _check(then, who, len(dice), self.room(then, who)), sender):
            return
        if who is None or not self._readable(then, who):
            questions.forget(*self._replaceable(who)[: len(dice)])
        questions.drop(*questions.queue.possible_throws())
        if not sure or self._lay(Throw(tuple(read_roll(one.die.name) for one in sure), who, sender=sender)):
            for one in (one for one in dice if one not in sure):
                questions.put(Seen(one, one.picture, then, _which_face(one, kinds, who), Place(who)))

    def offer(self, dice: list[Landed], kinds: tuple[str, ...], who: int | None, picture: bytes, wording: str) -> bool:
        """Asks whether they count, and keeps no place meanwhile. Returns False if it has no face to offer for one."""
        if len(dice) == 1 and not _is_clear(dice[0]):
            self._ask(dice[0], _which_face(dice[0], kinds, who, phrases.WHICH_FACE_IF_ROLLED))
            return True
        if not all(one.die.kind in kinds for one in dice):
            return False
        if not all(map(_is_clear, dice)):
            wording = phrases.A_DIE_WAS_KNOCKED if any(one.knocked for one in dice) else phrases.A_FACE_IS_UNSURE
        faces = tuple(read_roll(one.die.name) for one in dice)
        self._ask(dice[0], Question("throw", picture, faces, who, wording=wording))
        return True

    def ask_for_the_rest(self, before: Counter[int], seen: Landed, picture: bytes) -> None:
        """Asks after the dice of each roll that a throw has begun and left short. They were owed that much `before`."""
        fight = self._session.fight
        for who, left in self.owed(fight).items():
            if left < before[who] and (missing := self._readable(fight, who)):
                sides = int(kinds_taken(fight, who)[0][1:])
                wording = phrases.more_owed(missing)
                question = Question("face", picture, (), who, sides=sides, unseen=True, wording=wording)
                self._ask(replace(seen, face=None), question)

    def _ask(self, die: Landed, question: Question) -> None:
        """It takes the place of any such question about an earlier throw of theirs."""
        for seen in self._questions.queue.of(Landed):
            if not seen.place and seen.question and seen.question.owner == question.owner:
                self._questions.drop(seen.order)
        self._questions.put(Seen(die, question.picture, coming(self._session.fight), question))

    def _readable(self, fight: Fight, who: int) -> int:
        return max(0, self.owed(fight)[who] - len(must_be_typed(fight, who)))

    def _replaceable(self, who: int | None) -> list[int]:
        """With no other owed, a cocked die or the action die may be thrown again. One that is only unsure stands."""
        theirs = (seen for seen in self._questions.queue.of(Landed) if seen.place == Place(who))
        return [seen.order for seen in theirs if who is None or seen.thing.cocked]


def is_muddled(dice: list[Landed]) -> bool:
    """Says whether several may each be a die that was knocked, so that no question about one face can settle it."""
    return sum(one.knocked for one in dice) > 1


def _is_clear(landed: Landed) -> bool:
    return landed.die.sure and not (landed.cocked or landed.knocked)


def _which_face(landed: Landed, kinds: tuple[str, ...], who: int | None, wording: str = "") -> Question:
    kind = kind_of(landed, kinds) or kinds[0]
    guesses = (read_roll(landed.die.name),) if landed.die.kind == kind and not landed.cocked else ()
    wording = phrases.WHICH_FACE_IF_KNOCKED if landed.knocked else wording
    return Question("face", landed.picture, guesses, who, sides=int(kind[1:]), cocked=landed.cocked, wording=wording)


def _check(fight: Fight, who: int | None, thrown: int, room: int) -> None:
    if who is None and (flow.dealing(fight) or flow.system_of(fight).takes_scores):
        raise Refusal("only-auto-owed" if flow.dealing(fight) else "nobody-owed", thing="roll")
    if who is not None and not room and who in fight.round.debts:
        raise Refusal("answer-first", who)
    if thrown > room:
        raise Refusal("one-action-die") if who is None else Refusal("too-many-dice", who, thrown=thrown, owed=room)
