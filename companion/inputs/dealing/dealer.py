"""Turns the cards that the camera sees arrive into commands: to whom each goes, and what to ask."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

from companion.game.commands import Answer, Deal, Give, Mend, Next
from companion.game.session import Session
from companion.inputs.dealing import places
from companion.inputs.dealing.questions import Questions
from companion.inputs.dealing.seats import SeatFinder
from companion.inputs.dealing.seen import Place, Redeal, Seen
from companion.rules.cards import DECK, JOKER, Card, Face, read_card
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT, Question
from vision.throws.events import Landed
from vision.tracking.events import Arrived, Event, Left, Lying

_MOST_REMEMBERED = 300
T = TypeVar("T")


@dataclass
class _Known:
    """A card that the camera has seen arrive. No undo changes this."""

    order: int
    round_id: tuple[int, int]
    lifted: bool = False


class Dealer:
    def __init__(self, session: Session, questions: Questions, lay: Callable[[Deal], bool]) -> None:
        self._session, self._questions, self._lay = session, questions, lay
        self._markers: dict[int, complex] = {}
        self._known: dict[int, _Known] = {}  # by the tracker's ids
        questions.takes_answers[Lying] = self._answer

    @property
    def asked_about(self) -> Lying | None:
        return next((seen.thing for seen in self._questions.queue.of(Lying) if seen.question), None)

    def see(self, events: tuple[Event, ...], markers: dict[int, complex]) -> None:
        self._markers = markers
        for event in events:
            if isinstance(event, Left):
                self._lift(event.id)
            elif waiting := self._waiting(event.card.id):
                self._settle(replace(waiting, thing=event.card))
            elif isinstance(event, Arrived) or self._counts_again(event.card.id):
                self._meet(Seen(event.card, event.picture, coming(self._session.fight)))
            elif known := self._known.get(event.card.id):
                known.lifted = False
                self._follow(event.card)
        self.review()

    def review(self) -> None:
        """An undo may have brought back a card that has gone, and any command may have made room for one."""
        for seen in self._questions.queue.of(Lying):
            known = self._known.get(seen.thing.id)
            if not known or known.lifted or known.order != seen.order:
                self._set_aside(seen)
            elif not seen.place and self._waiting(seen.thing.id):
                self._settle(seen)

    def blind(self) -> None:
        """The camera has gone, and its questions with it."""
        self._known = {}
        self.review()

    def _waiting(self, id: int) -> Seen[Lying] | None:
        return next((seen for seen in self._questions.queue.of(Lying) if seen.thing.id == id), None)

    def _meet(self, seen: Seen[Lying]) -> None:
        if flow.system_of(seen.then).takes_cards:
            self._known = _with(self._known, seen.thing.id, _Known(seen.order, seen.then.round_id))
            self._settle(seen)

    def _lift(self, id: int) -> None:
        if (seen := self._waiting(id)) and seen.place and seen.place.stand_in:
            self._known.pop(id, None)  # its stand-in stays, so it must not count again
        elif known := self._known.get(id):
            known.lifted = True
        if seen:
            self._set_aside(seen)

    def _set_aside(self, seen: Seen[Lying]) -> None:
        """The next card has its place, so those that were dealt round it stay where they are."""
        self._questions.drop(seen)
        self._questions.change(redeal=None)

    def _is_of_this_round(self, id: int) -> bool:
        return id in self._known and self._known[id].round_id == coming(self._session.fight).round_id

    def _counts_again(self, id: int) -> bool:
        """A card that was undone, or never counted, counts if it is lifted and laid again."""
        return self._is_of_this_round(id) and self._known[id].lifted and id not in self._questions.queue.counted

    def _follow(self, card: Lying) -> None:
        """During the deal, a card that is moved to a short hand goes with it."""
        seats, deal = self._seats(), self._questions.queue.counted.get(card.id)
        if not (deal and deal.who and self._is_of_this_round(card.id)) or self._session.fight.round.playing:
            return
        near = seats.nearest(card)
        lies_at_a_short_hand = len(near) == 1 and near[0] != deal.who and near[0] in seats.owed
        if lies_at_a_short_hand and deal.face != JOKER:
            self._session.do(Give(deal.face, near[0], deal.who, sender="camera"))
            self._note_counted(card.id, Deal(deal.face, near[0], sender="camera"))

    def _settle(self, seen: Seen[Lying]) -> None:
        """Counts a card, or asks about it. One that lies at a seat that is owed nothing waits."""
        questions, near = self._questions, [] if seen.place else self._seats().nearest(seen.thing)
        questions.drop(seen)
        if near == [ACTION_SPOT] and not self._seats().owed:
            self._stand_in()
        card = _name(seen.thing, coming(self._session.fight))
        if seen.thing.sure and _is_a_repeat(read_card(seen.thing.guesses[0]), self._session.fight):
            return  # it was dealt before a restart, or typed in, or was out of sight for long
        if len(near) == 1 and not self._seats().wants(near[0]):
            questions.put(replace(seen, question=None, surplus_at=near[0]))
        elif card and len(near) > 1:
            whose = Question("seat", seen.picture, (card,), seats=tuple(near))
            questions.put(replace(seen, question=whose, surplus_at=None))
        elif card:
            self._count(seen, card, _owner(near))
        elif not seen.place:
            self._ask(seen, near)
        else:
            questions.put(seen)

    def _ask(self, seen: Seen[Lying], near: list[int]) -> None:
        questions, card = self._questions, seen.thing
        who = _owner(near) if near else self._next_owed()
        fight = coming(self._session.fight)
        if not any(places.given(fight, one, who) for one in _unspent(DECK, fight)):
            return  # the system takes no card here
        if not any(other.place for other in questions.queue.of(Lying)):
            questions.change(redeal=None if near else Redeal(self._session.revision))
        guesses = tuple(map(read_card, card.guesses))
        which = Question("card", seen.picture, _unspent(guesses, fight) or guesses, who, twin=card.twin)
        questions.put(Seen(card, seen.picture, fight, which, Place(who), order=seen.order))

    def _seats(self) -> SeatFinder:
        return SeatFinder(self._session.fight, self._markers, self._questions.queue.owed(self._session.fight))

    def _next_owed(self) -> int | None:
        """If nobody is owed a card but those whose places are kept, those places are given stand-ins."""
        if not self._questions.queue.owed(coming(self._session.fight)):
            self._stand_in()
        return self._questions.queue.next_owed(coming(self._session.fight))

    def _stand_in(self) -> None:
        """Each kept place gets its best guess, or else a card or a die of Turncrier's own."""
        session, questions = self._session, self._questions
        for seen, (who, _) in questions.queue.open_places():
            guesses = seen.question.guesses if seen.question and who else ()
            if guess := next((one for one in guesses if not places.moves_the_rest(seen, who, one)), None):
                questions.put(replace(seen, place=Place(who, guess)))
                if not session.do(Deal(guess, who, doubtful=True, sender="camera")):
                    questions.put(seen)
        if questions.queue.kept() and session.fight.round.debts:
            session.do(Next(sender="camera"))

    def _count(self, seen: Seen[Lying], card: Face, who: int | None) -> bool:
        questions, place = self._questions, seen.place
        if who is None and (place or questions.queue.kept()):
            who = place.who if place else self._next_owed()
        deal = Deal(card, who, not seen.thing.sure, sender="camera")
        if place and place.stand_in and place.who is not None:
            accepted = self._session.do(Mend(place.stand_in, card, place.who, sender="camera"))
        else:
            accepted = self._lay(deal)
        if accepted:
            self._note_counted(seen.thing.id, deal)
        if accepted and (redeal := questions.queue.redeal):
            questions.change(redeal=redeal._replace(cards=(*redeal.cards, seen)))
        return accepted

    def _note_counted(self, id: int, deal: Deal) -> None:
        self._questions.change(counted=_with(self._questions.queue.counted, id, deal))

    def _answer(self, seen: Seen[Lying], answer: Answer) -> None:
        card, place, redeal = answer.face, seen.place, self._questions.queue.redeal
        if card:
            seen = replace(seen, thing=replace(seen.thing, guesses=(card.text,), sure=True, twin=False))
        is_possible = answer.who is None and not (card and _is_a_repeat(card, self._session.fight))
        seats = list(seen.question.seats) if seen.question and not answer.action_card else []
        if redeal and place and is_possible and places.moves_the_rest(seen, place.who, card):
            self._deal_again(redeal, seen, is_a_card=card is not None)
        elif card is None:
            self._set_aside(seen)
        elif not self._count(seen, card, answer.who or _owner(seats)):
            assert self._session.refusal
            raise self._session.refusal
        self.review()

    def _deal_again(self, redeal: Redeal, answered: Seen[Lying], is_a_card: bool) -> None:
        session, questions = self._session, self._questions
        cards = [*redeal.cards, *questions.queue.of(Lying), answered]
        if redeal.cards or any(seen.place and seen.place.stand_in for seen in cards):
            session.go_back_to(redeal.revision, "camera")
            for secret in redeal.secrets:
                session.do(secret)
        questions.change(things=tuple(questions.queue.of(Landed)), redeal=None)
        for seen in sorted(cards, key=lambda seen: seen.order):
            if is_a_card or seen is not answered:
                self._settle(replace(seen, place=None, question=None))


def _with(remembered: dict[int, T], id: int, value: T) -> dict[int, T]:
    return dict([*remembered.items(), (id, value)][-_MOST_REMEMBERED:])


def _owner(near: list[int]) -> int | None:
    return near[0] if near and near[0] != ACTION_SPOT else None


def _unspent(cards: tuple[Card, ...], fight: Fight) -> tuple[Card, ...]:
    return tuple(card for card in cards if not flow.system_of(fight).is_spent(fight.round, card))


def _is_a_repeat(card: Face, fight: Fight) -> bool:
    """Says whether this very card has been shown this round, as often as it can be."""
    fight = coming(fight)
    return card in fight.round.drawn.real and flow.system_of(fight).is_spent(fight.round, card)


def _name(card: Lying, fight: Fight) -> Card | None:
    """Where only the rank matters, a doubtful suit is guessed."""
    if card.twin or not card.guesses:
        return None
    guess = read_card(card.guesses[0])
    by_rank = card.rank_sure and not flow.system_of(fight).suits_matter and _unspent((guess,), fight)
    return guess if card.sure or by_rank else None
