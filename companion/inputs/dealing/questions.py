"""Holds the queue of things seen, and keeps it with each revision, so that undo and redo bring questions back.

A card or a die that is asked about keeps its place, and later ones go to whoever is owed next. If play has to go on
first, the place gets a stand-in, which the answer corrects.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from msgspec import structs

from companion.game.commands import Answer, Change, Deal, Mend, Next, Restore, Throw
from companion.game.session import Outcome, Session
from companion.inputs.dealing import places
from companion.inputs.dealing.seen import Queue, Seen
from companion.rules.cards import Card, Die
from companion.rules.events import Dealt
from companion.rules.refusal import Refusal
from companion.storage.journal import KEPT_STATES
from companion.views.status import Question
from vision.throws.events import Landed
from vision.tracking.events import Lying


class Questions:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.queue = Queue()
        self.takes_answers: dict[type, Callable[[Seen[Any], Answer], None]] = {}  # by the kind of thing
        self._queues: dict[int, Queue] = {}  # as each revision was left
        self._last_denied = 0  # the order of the newest thing that was answered with "none"
        session.handle(Answer, self._answer)
        session.on_outcome.append(self._follow)
        session.called_for = self._called_for

    @property
    def asked_about(self) -> Seen[Any] | None:
        return next((seen for seen in self.queue.things if seen.question), None)

    @property
    def question(self) -> Question | None:
        if not ((seen := self.asked_about) and seen.question):
            return None
        passed = bool(seen.place and seen.place.stand_in)
        return structs.replace(seen.question, passed=passed, denied=seen.order <= self._last_denied)

    def put(self, seen: Seen[Any]) -> None:
        self.queue = self.queue.holding(seen)

    def drop(self, *gone: Seen[Any]) -> None:
        self.queue = self.queue.without(*gone)

    def change(self, **fields: Any) -> None:
        self.queue = replace(self.queue, **fields)

    def _called_for(self, change: Deal | Throw) -> int | None:
        """A roll that names nobody passes over every kept place. A typed card may be the one that is asked about."""
        is_a_card = isinstance(change, Deal) and isinstance(change.face, Card)
        queue = self.queue.without(*self.queue.of(Lying)) if is_a_card else self.queue
        return queue.next_owed(self._session.fight) if queue.kept() else None

    def _answer(self, answer: Answer) -> None:
        seen, before, revision = self._meant_by(answer), self.queue, self._session.revision
        try:
            with self._session.as_one_step(answer, answer.typed or f"answer {answer.face or 'none'}"):
                self.drop(seen)
                self.takes_answers[type(seen.thing)](seen, answer)
        except Refusal:
            self.queue = before
            raise
        self._queues[revision] = before
        if answer.face is None:
            self._last_denied = max(self._last_denied, seen.order)

    def _meant_by(self, answer: Answer) -> Seen[Any]:
        """A card answers the oldest question of a card, a die that of a die, and "none" the one that is shown."""
        if not (shown := self.asked_about):
            raise Refusal("no-question")
        if answer.face is None:
            return shown
        is_a_die = isinstance(answer.face, Die)
        for seen in self.queue.things:
            if seen.question and isinstance(seen.thing, Landed) == is_a_die:
                return seen
        raise Refusal("asks-of-a-card" if is_a_die else "asks-of-a-die")

    def _follow(self, outcome: Outcome) -> None:
        left, now = self._session.revision - 1, self.queue
        self._queues[left] = now
        self._queues.pop(left - KEPT_STATES, None)
        if isinstance(outcome.command, Restore):
            self._queues, queue = {}, Queue()
        elif outcome.restored is None:
            queue = _after(now, outcome)
        else:
            queue = self._queues.get(outcome.restored, Queue())
            seen_since = tuple(seen for seen in now.things if seen.order > queue.newest)
            queue = replace(queue, things=queue.things + seen_since)
        self.queue = places.without_the_lapsed(queue, self._session.fight)


def _after(queue: Queue, outcome: Outcome) -> Queue:
    command, redeal = outcome.command, queue.redeal
    if isinstance(command, Next):
        queue = places.with_stand_ins(queue, [event for event in outcome.events if isinstance(event, Dealt)])
    if outcome.public:
        queue = queue.without(*(seen for seen in queue.things if seen.question and seen.question.kind == "throw"))
    is_of_dice = isinstance(command, Throw) or (isinstance(command, Mend) and isinstance(command.new, Die))
    if redeal is None or (command.sender == "camera" and not is_of_dice):
        return queue
    if isinstance(command, Change) and not outcome.public:
        return replace(queue, redeal=redeal._replace(secrets=(*redeal.secrets, command)))
    return replace(queue, redeal=None)
