"""Turns the cards that the camera sees arrive into commands: to whom each goes, and what to ask."""

from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import dataclass, replace

from companion.game.commands import Deal, Give
from companion.game.session import Session
from companion.inputs.dealing.questions import MOST_CARDS, Questions
from companion.inputs.dealing.seats import SeatFinder
from companion.inputs.dealing.seen import Place, Seen
from companion.rules.cards import DECK, JOKER, Card, read_card
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT, Doubt, Question
from vision.tracking.events import Arrived, Event, Left, Lying, Moved


@dataclass
class _Known:
    """A card that the camera has seen arrive. No undo changes this."""

    order: int
    round_id: tuple[int, int]
    at: complex
    may_count_again: bool = False  # since it has been lifted


class Dealer:
    def __init__(self, session: Session, questions: Questions, lay: Callable[[Deal], bool]) -> None:
        self._session, self._questions, self._lay = session, questions, lay
        self._markers: dict[int, complex] = {}
        self._known: dict[int, _Known] = {}  # by the tracker's ids

    @property
    def asked_about(self) -> Lying | None:
        return next((seen.thing for seen in self._questions.queue.of(Lying) if seen.question), None)

    def see(self, events: tuple[Event, ...], markers: dict[int, complex], aimed: Container[int] = ()) -> None:
        """`aimed` holds the ids of the cards that were laid while the camera was aimed, which are only offered."""
        self._markers = markers
        for event in events:
            if isinstance(event, Left):
                self._lift(event.id)
            elif waiting := self._waiting(event.card.id):
                self._settle(replace(waiting, thing=event.card))
            elif isinstance(event, Arrived):
                self._meet(event, "aimed" if event.card.id in aimed else "")
            else:
                self._follow(event)
        self.review()

    def review(self) -> None:
        """A command from elsewhere may have made room for a card that waits at a seat."""
        for seen in self._questions.queue.of(Lying):
            if not seen.place and self._waiting(seen.thing.id):
                self._settle(seen)

    def blind(self) -> None:
        """The camera has gone, and its questions with it."""
        self._questions.forget(*(known.order for known in self._known.values()))
        self._known = {}

    def _waiting(self, id: int) -> Seen[Lying] | None:
        return next((seen for seen in self._questions.queue.of(Lying) if seen.thing.id == id), None)

    def _meet(self, event: Arrived | Moved, doubt: Doubt = "") -> None:
        fight = coming(self._session.fight)
        if flow.system_of(fight).takes_cards:
            doubt = doubt or ("twin" if self._may_have_counted(event.card, fight) else "")
            seen = Seen(event.card, event.picture, fight, doubt=doubt)
            known = event.card.id, _Known(seen.order, fight.round_id, event.card.at)
            self._known = dict([*self._known.items(), known][-MOST_CARDS:])
            self._questions.note_laid(seen, in_deal_order=not self._seats().nearest(seen.thing))
            self._settle(seen)

    def _may_have_counted(self, card: Lying, fight: Fight) -> bool:
        """Says whether one of its name has counted this round, and this may be that one, laid again."""
        if not card.sure:
            return False
        face, counted = read_card(card.guesses[0]), self._questions.queue.counted
        if _is_a_repeat(face, fight):
            return True
        dealt = [known for known in self._known.values() if known.round_id == fight.round_id and known.order in counted]
        lifted = [known for known in dealt if known.may_count_again]
        shown_in_turn = len(dealt) > 1 and lifted == dealt and abs(dealt[-1].at - card.at) < card.reach
        return not shown_in_turn and any(counted[known.order].face == face for known in lifted)

    def _lift(self, id: int) -> None:
        if known := self._known.get(id):
            waiting = self._waiting(id)
            known.may_count_again = not (waiting and waiting.stand_in)
            self._questions.forget(known.order)

    def _follow(self, moved: Moved) -> None:
        """A card that was undone, or never counted, counts once it has been lifted. A dealt one may change hands."""
        fight, known = self._session.fight, self._known.get(moved.card.id)
        if not known or known.round_id != coming(fight).round_id:
            return
        deal = self._questions.queue.counted.get(known.order)
        if known.may_count_again and not deal:
            self._meet(moved)
        elif deal and deal.who and not fight.round.playing:
            seats = self._seats()
            near = seats.nearest(moved.card)
            lies_at_a_short_hand = len(near) == 1 and near[0] != deal.who and near[0] in seats.owed
            if lies_at_a_short_hand and deal.face != JOKER:
                self._session.do(Give(deal.face, near[0], deal.who, sender="camera"))
                self._questions.note_counted(known.order, Deal(deal.face, near[0], sender="camera"))
        known.may_count_again = False

    def _settle(self, seen: Seen[Lying]) -> None:
        """Counts a card, or asks about it. One that lies at a seat that is owed nothing waits."""
        questions, fight = self._questions, coming(self._session.fight)
        card, near = _name(seen, fight), [] if seen.place else self._seats().nearest(seen.thing)
        questions.drop(seen.order)
        if seen.thing.sure and not takes_repeats(fight) and _is_a_repeat(read_card(seen.thing.guesses[0]), fight):
            return  # it was dealt before a restart, or typed in, or was out of sight for long
        if not (seen.place or questions.queue.owed(fight)) and near in ([], [ACTION_SPOT]):
            if seen.doubt == "aimed" and questions.queue.kept():
                questions.put(seen)  # it is offered once those before it have been
                return
            questions.stand_in()
        if len(near) == 1 and not self._seats().wants(near[0]):
            questions.put(replace(seen, question=None, surplus_at=near[0]))
        elif seen.place and not card:
            questions.put(seen)
        elif len(near) > 1 and (card or seen.thing.sure):
            whose = Question("seat", seen.picture, (read_card(seen.thing.guesses[0]),), _owner(near), tuple(near))
            questions.put(replace(seen, question=whose, surplus_at=None))
        elif card:
            self._count(seen, card, seen.place.who if seen.place else _owner(near))
        else:
            self._ask(seen, near)

    def _seats(self) -> SeatFinder:
        return SeatFinder(self._session.fight, self._markers, self._questions.queue.owed(self._session.fight))

    def _ask(self, seen: Seen[Lying], near: list[int]) -> None:
        fight, guesses = coming(self._session.fight), tuple(map(read_card, seen.thing.guesses))
        who = _owner(near) if near else self._questions.queue.next_owed(fight)
        if _takes_a_card(fight, who):
            doubt = (seen.thing.doubt or seen.doubt) if seen.thing.sure else ""
            which = Question("card", seen.picture, _unspent(guesses, fight) or guesses, who, doubt=doubt)
            self._questions.put(replace(seen, then=fight, question=which, place=Place(who), surplus_at=None))

    def _count(self, seen: Seen[Lying], card: Card, who: int | None) -> None:
        deal, correction = Deal(card, who, not seen.thing.sure, sender="camera"), seen.correction(card)
        if self._session.do(correction) if correction else self._lay(deal):
            self._questions.note_counted(seen.order, deal)


def takes_repeats(fight: Fight) -> bool:
    """Says whether a card may count twice in a round, as where it stands for a die and goes back into the deck."""
    return flow.system_of(fight).deals != "card"


def _owner(near: list[int]) -> int | None:
    return near[0] if near and near[0] != ACTION_SPOT else None


def _takes_a_card(fight: Fight, who: int | None) -> bool:
    for card in _unspent(DECK, fight):
        with suppress(Refusal):
            flow.give(fight.copy(), card, who, doubtful=True)
            return True
    return False


def _unspent(cards: tuple[Card, ...], fight: Fight) -> tuple[Card, ...]:
    return tuple(card for card in cards if not flow.system_of(fight).is_spent(fight.round, card))


def _is_a_repeat(card: Card, fight: Fight) -> bool:
    """Says whether this very card has been shown this round, as often as it can be."""
    return card in fight.round.drawn.real and flow.system_of(fight).is_spent(fight.round, card)


def _name(seen: Seen[Lying], fight: Fight) -> Card | None:
    """Where only the rank matters, a doubtful suit is guessed."""
    card = seen.thing
    if card.doubt or seen.doubt or not card.guesses:
        return None
    guess = read_card(card.guesses[0])
    by_rank = card.rank_sure and not flow.system_of(fight).suits_matter and _unspent((guess,), fight)
    return guess if card.sure or by_rank else None
