"""Turns dice that have been read into commands, and asks about those that are unsure.

A die that is asked about keeps its place, and later throws go to whoever is owed next. Its question outlasts the die,
which the next player may pick up. If Turncrier's own die fills the place first, the answer corrects that.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from companion.game.commands import Answer, Deal, Mend, Next, Sender, Throw, Undo
from companion.game.session import Outcome, Session
from companion.inputs.dealing.teacher import Teacher
from companion.rules.cards import Die, Face, read_roll
from companion.rules.events import Dealt
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views.status import WasItThrown, WhichFace
from vision.throws.events import Landed


def kinds_taken(fight: Fight) -> tuple[str, ...]:
    """The system's own kind first."""
    return tuple(f"d{sides}" for sides in flow.system_of(fight).dice or (12,))


def kind_of(landed: Landed, kinds: tuple[str, ...]) -> str | None:
    """Which of those kinds it is, or may be."""
    die = landed.die
    return next((kind for kind in (die.kind, *kinds) if kind in kinds and kind in die.may_be), None)


@dataclass(eq=False)
class _Asked:
    landed: Landed
    kind: str
    who: int | None  # None for the action die
    then: Fight
    stand_in: Face | None = None

    def stands(self, fight: Fight, earlier: int) -> bool:
        """`earlier` questions keep places of the same owner's."""
        fight = fight if self.stand_in else coming(fight)
        round = fight.round
        if fight.round_id != self.then.round_id or round.system != self.then.round.system:
            return False
        if self.who is None:
            return len(round.turns) == len(self.then.round.turns) and not round.debts
        if self.stand_in:
            return self.who in round.entries and self.stand_in in round.entries[self.who].hand
        return round.debts.count(self.who) > earlier


class Roller:
    def __init__(
        self, session: Session, teacher: Teacher, lay: Callable[[Throw], bool], cards_ask: Callable[[], bool]
    ) -> None:
        """While the `cards_ask`, their question comes first."""
        self._session, self._teacher, self._lay, self._cards_ask = session, teacher, lay, cards_ask
        self._asked: list[_Asked] = []
        self._offer: WasItThrown | None = None
        self._before: tuple[int, list[_Asked]] | None = None  # an answer's revision, and the questions that it found
        self._answer_a_card, self._step_back = session.handlers[Answer], session.handlers[Undo]
        session.handle(Answer, self._answer)
        session.handle(Undo, self._undo)
        for kind in Deal, Throw:
            session.handle(kind, partial(self._give, session.handlers[kind]))
        session.on_outcome.append(self._note)

    @property
    def question(self) -> WhichFace | WasItThrown | None:
        if not self._asked:
            return self._offer
        asked = self._asked[0]
        landed, die = asked.landed, asked.landed.die
        guess = read_roll(die.name) if die.kind == asked.kind and not landed.cocked else None
        return WhichFace(int(asked.kind[1:]), guess, landed.picture, asked.who, landed.cocked, bool(asked.stand_in))

    @property
    def kept(self) -> tuple[int, ...]:
        return tuple(asked.who for asked in self._asked if asked.who is not None and not asked.stand_in)

    @property
    def may_ask_again(self) -> bool:
        return self._before is not None and self._before[0] == self._session.revision

    def owed(self, fight: Fight) -> Counter[int]:
        """The real dice that each is owed, and that no question keeps a place for. The next to roll is first."""
        round = fight.round
        debts = [id for id in round.debts if not round.entries[id].sheet.automatic]
        for id in self.kept:
            if id in debts:
                debts.remove(id)
        return Counter(debts)

    def next_owed(self, fight: Fight) -> int | None:
        return next(iter(self.owed(fight)), flow.owed_real(fight))

    def room(self, fight: Fight, who: int) -> int:
        """For how many dice. With no other owed, a cocked die may be thrown again; one that is only unsure stands."""
        return self.owed(fight)[who] or sum(asked.landed.cocked for asked in self._open(who))

    def _open(self, who: int | None) -> list[_Asked]:
        return [asked for asked in self._asked if asked.who == who and not asked.stand_in]

    def count(self, dice: list[Landed], kinds: tuple[str, ...], who: int | None, sender: Sender) -> None:
        session, then = self._session, coming(self._session.fight)
        room = 1 if who is None else self.room(then, who)
        sure = [one for one in dice if one.die.sure and not one.cocked]
        faces = tuple(read_roll(one.die.name) for one in sure)
        if not session.attempt(lambda: _check(then, who, len(dice), room), sender):
            return
        if who is None or not self.owed(then)[who]:
            again = [asked for asked in self._open(who) if who is None or asked.landed.cocked][: len(dice)]
            self._asked = [asked for asked in self._asked if asked not in again]
        self._offer = None
        if not faces or self._lay(Throw(faces, who, sender=sender)):
            self._asked += [_Asked(one, kind_of(one, kinds) or kinds[0], who, then) for one in dice if one not in sure]

    def ask_if_thrown(self, dice: list[Landed], who: int | None, picture: bytes) -> None:
        self._offer = WasItThrown(tuple(read_roll(one.die.name) for one in dice), picture, who)

    def _give(self, give: Callable[[Deal | Throw], None], roll: Deal | Throw) -> None:
        """One that names nobody, typed or from a tower, goes to whoever is called for and not to a kept place."""
        give(replace(roll, who=self.next_owed(self._session.fight)) if self.kept and roll.who is None else roll)

    def _note(self, outcome: Outcome) -> None:
        self._offer = None if outcome.public else self._offer
        own = [event for event in outcome.events if isinstance(event, Dealt) and isinstance(outcome.command, Next)]
        for asked in self._asked:
            if not asked.stand_in and (event := next((event for event in own if event.who == asked.who), None)):
                own.remove(event)
                asked.stand_in = event.face
            elif asked.stand_in and isinstance(outcome.command, Undo) and asked.who in self._session.fight.round.debts:
                asked.stand_in = None
        waiting, self._asked = self._asked, []
        for asked in waiting:
            if asked.stands(self._session.fight, self.kept.count(asked.who)):
                self._asked.append(asked)

    def _answer(self, answer: Answer) -> None:
        if self._cards_ask() or not self.question:
            self._answer_a_card(answer)
            return
        face = answer.face
        if not isinstance(face, Die | None):
            raise Refusal("asks-of-a-die")
        if not self._asked:
            if answer.face:
                raise Refusal("no-question")
            self._offer = None
            return
        before, asked = self._asked, self._asked[0]
        if face and face.sides == 12 and asked.kind == "d6" and "d12:" not in answer.typed.lower():
            face = read_roll(f"d6:{face.number}")
        self._asked = before[1:]
        try:
            if face and asked.stand_in and asked.who is not None:
                self._session.run(Mend(asked.stand_in, face, asked.who, sender="camera"))
            elif face:
                self._session.run(Throw((face,), answer.who or asked.who, sender="camera"))
        except Refusal:
            self._asked = before
            raise
        if face and not (asked.landed.cocked or answer.guessed):
            self._teacher.teach(face, asked.landed.face, answer.who or asked.who)
        # The Undo button itself says "roll again", so that is final, or it could never undo anything else.
        self._before = (self._session.revision, before) if face else None

    def _undo(self, undo: Undo) -> None:
        before, self._before = self._before if self.may_ask_again else None, None
        self._step_back(undo)
        if before:
            self._asked = list(dict.fromkeys([*before[1], *self._asked]))


def _check(fight: Fight, who: int | None, thrown: int, room: int) -> None:
    if who is None and (flow.dealing(fight) or flow.system_of(fight).takes_scores):
        raise Refusal("only-auto-owed" if flow.dealing(fight) else "nobody-owed", thing="roll")
    if who is not None and not room and who in fight.round.debts:
        raise Refusal("answer-first", who)
    if thrown > room:
        raise Refusal("one-action-die") if who is None else Refusal("too-many-dice", who, thrown=thrown, owed=room)
