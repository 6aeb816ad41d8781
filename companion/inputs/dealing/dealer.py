"""Turns the cards that the camera sees arrive into commands: to whom each goes, and what to ask.

A card that is asked about keeps its place, and later ones are dealt round it. If the deal ends first it has a stand-in,
which the answer corrects. If the answer shows that the later cards belong elsewhere, they are dealt again.
"""

from collections.abc import Callable

from companion.game.commands import Answer, Deal, Give, Mend, Next, Redo, Undo
from companion.game.session import Outcome, Session
from companion.inputs.dealing.laid import Laid, Regret, Stretch
from companion.inputs.dealing.places import Place, is_spent
from companion.inputs.dealing.recounts import Recounts
from companion.inputs.dealing.seats import SeatFinder
from companion.rules.cards import JOKER, Card
from companion.rules.events import Dealt
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.round.flow import coming
from companion.views.status import ACTION_SPOT, Holdup, WhichCard, WhoseCard
from vision.tracking.events import Arrived, Event, Left, Lying

_MOST_REMEMBERED = 300


class Dealer:
    def __init__(self, session: Session, lay: Callable[[Deal], bool]) -> None:
        self._session, self._lay = session, lay
        self.holdup = Holdup()
        self._markers: dict[int, complex] = {}
        self._waiting: list[Laid] = []
        self._counted: dict[int, tuple[Deal, tuple[int, int]]] = {}  # each with its round
        self._recounts = Recounts(session)
        self._stretch: Stretch | None = None
        self._regret: Regret | None = None
        self._reviewed, self._depth, self._step_back = session.revision, 0, session.handlers[Undo]
        session.handle(Answer, self._answer)
        session.handle(Undo, self._undo)
        session.on_outcome.append(self._note)

    @property
    def asked_about(self) -> Laid | None:
        return next((laid for laid in self._waiting if laid.question), None)

    @property
    def question(self) -> WhichCard | WhoseCard | None:
        return laid.question if (laid := self.asked_about) else None

    @property
    def may_ask_again(self) -> bool:
        """Whether an undo would bring a question back."""
        return self._regret is not None and self._regret.revision == self._session.revision

    def see(self, events: tuple[Event, ...], markers: dict[int, complex]) -> None:
        self._markers = markers
        for event in events:
            id = event.id if isinstance(event, Left) else event.card.id
            laid = next((laid for laid in self._waiting if laid.card.id == id), None)
            if isinstance(event, Left):
                if laid:
                    self._drop(laid)
                    self._stretch = None if laid.place else self._stretch
                self._recounts.lifted(id)
                self._regret = None if self._regret and self._regret.concerns(id) else self._regret
            elif laid:
                laid.card = event.card
            elif isinstance(event, Arrived) or self._recounts.claim(id):
                self._waiting.append(Laid(event.card, event.picture))
            elif id in self._counted:
                self._follow(event.card)
        self._deal()

    def review(self) -> None:
        """A command from elsewhere may have filled a place that was kept, or made room for a card."""
        if self._waiting and self._reviewed != self._session.revision:
            self._deal()

    def blind(self) -> None:
        """The camera has gone, and its questions with it."""
        for laid in self._waiting.copy():
            self._drop(laid)
        self.holdup, self._stretch, self._regret = Holdup(), None, None

    def _note(self, outcome: Outcome) -> None:
        command = outcome.command
        if command.sender != "camera" and not isinstance(command, Undo | Redo) and self.question:
            self._regret = Regret(self._waiting, self._stretch, self._depth)
            self._regret.revision = self._session.revision
        self._depth += -1 if isinstance(command, Undo) else 1
        if isinstance(command, Next):
            self._take_for_stand_ins([event for event in outcome.events if isinstance(event, Dealt)])
        if self._stretch and command.sender == "camera":
            self._stretch.commands += 1
        else:
            self._stretch = None

    def _undo(self, undo: Undo) -> None:
        if not (self._regret and self.may_ask_again) or undo.sender == "camera":
            self._step_back(undo)
            return
        regret, self._regret = self._regret, None
        while self._depth > regret.depth:
            self._step_back(undo)
        self._waiting, self._stretch = regret.restore(self._waiting)
        self._deal()

    def _drop(self, laid: Laid) -> None:
        """It does not count, unless it is lifted and laid again."""
        self._waiting.remove(laid)
        if not (laid.place and laid.place.stand_in):
            self._recounts.uncounted(laid.card.id)

    def _follow(self, card: Lying) -> None:
        """During the deal, a card that is moved to a short hand goes with it."""
        fight, seats, (deal, round) = self._session.fight, self._seats(), self._counted[card.id]
        if deal.who is None or deal.face == JOKER or round != fight.round_id or fight.round.playing:
            return
        if len(near := seats.nearest(card)) == 1 and near[0] != deal.who and near[0] in seats.owed():
            self._counted[card.id] = Deal(deal.face, near[0], deal.doubtful, sender="camera"), round
            self._session.do(Give(deal.face, near[0], deal.who, sender="camera"))

    def _deal(self) -> None:
        self._lapse()
        overfull = [seat for laid in self._waiting.copy() if (seat := self._settle(laid)) is not None]
        self._lapse()
        for laid in self._waiting:
            if place := laid.place:
                passed = bool(place.stand_in)
                laid.question = WhichCard(self._guesses(laid), laid.picture, laid.card.twin, place.who, passed)
        short = self._seats().owed() if overfull else []
        self.holdup = Holdup(tuple(dict.fromkeys(overfull)), tuple(short), tuple(self._kept()))
        self._reviewed = self._session.revision

    def _settle(self, laid: Laid) -> int | None:
        """Count it, or ask about it. If it lies at a seat that is owed nothing it waits, and that is returned."""
        card, near = self._name(laid), [] if laid.place else self._seats().nearest(laid.card)
        if near == [ACTION_SPOT] and self._kept() and not self._seats().owed():
            self._stand_in()
        if laid.card.sure and not laid.named and is_spent(laid.guesses[0], self._session.fight):
            self._drop(laid)  # it was dealt before a restart, or typed in, or was out of sight for long
        elif len(near) == 1 and not self._seats().wants(near[0]):
            laid.question, laid.surplus_in = None, laid.surplus_in or coming(self._session.fight).round_id
            return near[0]
        elif not card:
            laid.place = laid.place or self._keep_a_place(laid, near)
        elif len(near) > 1:
            laid.question = laid.question or WhoseCard(card, tuple(near), laid.picture)
        else:
            self._count(laid, card, near[0] if near and near[0] != ACTION_SPOT else None)
        return None

    def _lapse(self) -> None:
        fight = self._session.fight
        for laid in self._waiting.copy():
            left_over = laid.surplus_in and laid.surplus_in != coming(fight).round_id
            if left_over or (laid.place and not laid.place.is_kept(fight)):
                self._drop(laid)

    def _name(self, laid: Laid) -> Card | None:
        """Where only the rank matters, a doubtful suit is guessed."""
        card, fight = laid.card, self._session.fight
        if laid.named or card.twin or not card.guesses:
            return laid.named
        by_rank = card.rank_sure and not flow.system_of(fight).suits_matter and not is_spent(laid.guesses[0], fight)
        return laid.guesses[0] if card.sure or by_rank else None

    def _guesses(self, laid: Laid) -> tuple[Card, ...]:
        if isinstance(laid.question, WhichCard):
            return laid.question.guesses
        guesses = laid.guesses
        return tuple(guess for guess in guesses if not is_spent(guess, self._session.fight)) or guesses

    def _seats(self) -> SeatFinder:
        return SeatFinder(self._session.fight, self._markers, self._kept())

    def _open(self) -> list[tuple[Laid, Place]]:
        return [(laid, laid.place) for laid in self._waiting if laid.place and not laid.place.stand_in]

    def _kept(self) -> list[int]:
        return [place.who for _, place in self._open() if place.who is not None]

    def _keep_a_place(self, laid: Laid, near: list[int]) -> Place:
        if not any(other.place for other in self._waiting):
            self._stretch = None if near else Stretch()
        if self._stretch:
            self._stretch.cards.add(laid)
        who = self._next_owed() if not near else None if near[0] == ACTION_SPOT else near[0]
        return Place(coming(self._session.fight), who)

    def _next_owed(self) -> int | None:
        """Who is owed a card that no place is kept for. If nobody is, those places are given stand-ins."""
        round, kept = coming(self._session.fight).round, self._kept()
        debts = [id for id in round.debts if not round.entries[id].sheet.automatic]
        for id in kept:
            if id in debts:
                debts.remove(id)
        if kept and not debts:
            self._stand_in()
            return flow.owed_real(self._session.fight)
        return debts[0] if debts else None

    def _stand_in(self) -> None:
        """The best guess at each, and Turncrier's own cards for the rest."""
        session = self._session
        for laid, place in self._open():
            guess = next((guess for guess in self._guesses(laid) if not place.moves_the_rest(guess)), None)
            if guess and place.who is not None and session.do(Deal(guess, place.who, True, sender="camera")):
                place.stand_in = guess
        if self._open() and session.fight.round.debts:
            session.do(Next(sender="camera"))

    def _take_for_stand_ins(self, own: list[Dealt]) -> None:
        for _, place in self._open():
            if event := next((event for event in own if event.who == place.who), None):
                own.remove(event)
                place.stand_in = event.face

    def _count(self, laid: Laid, card: Card, who: int | None) -> bool:
        session, place = self._session, laid.place
        self._waiting.remove(laid)
        if self._stretch:
            self._stretch.cards.add(laid)
        if who is None and (place or self._kept()):
            who = place.who if place else self._next_owed()
        deal, before = Deal(card, who, not (laid.card.sure or laid.named), sender="camera"), session.fight
        if place and place.stand_in and place.who is not None:
            accepted = session.do(Mend(place.stand_in, card, place.who, sender="camera"))
        else:
            accepted = self._lay(deal)
        if not accepted:
            self._recounts.uncounted(laid.card.id)
        else:
            self._recounts.counted(laid.card.id)
            # A card that ends a round belongs to that round; one that opens a deal, to the new one.
            counted = laid.card.id, (deal, (session.fight if session.fight.round.begun else before).round_id)
            self._counted = dict([*self._counted.items(), counted][-_MOST_REMEMBERED:])
        return accepted

    def _answer(self, answer: Answer) -> None:
        laid, card, waiting = self.asked_about, answer.face, self._waiting.copy()
        if laid is None:
            raise Refusal("no-question")
        if not isinstance(card, Card | None):
            raise Refusal("asks-of-a-card")
        possible = answer.who is None and not (card and is_spent(card, self._session.fight))
        moves = possible and laid.place and laid.place.moves_the_rest(card)
        if taken_back := self._stretch if moves else None:
            self._take_back(taken_back)
        regret, laid.named = Regret(self._waiting, self._stretch, self._depth), card
        if taken_back:
            self._waiting = [other for other in self._waiting if card or other is not laid]
        elif card is None:
            self._drop(laid)
            self._stretch = None
        elif answer.who is None and not answer.action_card and self._lies_between_seats(laid):
            laid.place = laid.question = None  # it is named, and whose it is will be asked
        elif not self._count(laid, card, answer.who):
            laid.named, self._waiting, refusal = None, waiting, self._session.refusal
            assert refusal
            raise refusal
        self._deal()
        # The Undo button itself says "no new card", so the second no is final, or it could never undo anything else.
        self._regret, regret.revision = regret if card or not laid.restored else None, self._session.revision

    def _lies_between_seats(self, laid: Laid) -> bool:
        return len(SeatFinder(self._session.fight, self._markers, []).nearest(laid.card)) > 1

    def _take_back(self, stretch: Stretch) -> None:
        self._stretch = None
        for _ in range(stretch.commands):
            self._session.run(Undo(sender="camera"))
        self._waiting = sorted(stretch.cards.union(self._waiting), key=lambda laid: laid.order)
        for laid in self._waiting:
            laid.place = laid.question = None
