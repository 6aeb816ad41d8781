"""Turns the cards that the camera sees arrive into commands: to whom each goes, and what to ask."""

from collections.abc import Callable

from companion.game.commands import Answer, Deal, Give, Proceed
from companion.game.session import Session
from companion.inputs.seats import Seats
from companion.rules import flow
from companion.rules.cards import JOKER
from companion.rules.refusal import Refusal
from companion.views.status import ACTION_SPOT, Holdup, WhichCard, WhoseCard
from vision.pictures import around, jpeg
from vision.tracking.live import Observation
from vision.tracking.tracker import Play, RoundStage, Tracker
from vision.tracking.tracks import Track

_FRAMES_AT_REST = 3  # before a card that was moved counts as being at its new seat


class Dealer:
    def __init__(self, session: Session, lay: Callable[[Deal], bool]) -> None:
        self._session, self._lay = session, lay
        self.tracker = Tracker()
        self.observation: Observation | None = None
        self.question: WhichCard | WhoseCard | None = None
        self.asked_about: Track | None = None
        self.holdup = Holdup()
        self._named: dict[Track, str] = {}  # cards that the GM has named, while they wait for a seat
        self._seated: dict[Track, int] = {}  # who was given each card of this deal
        session.handle(Answer, self._answer)
        session.handle(Proceed, self._proceed)

    def see(self, observation: Observation, aiming: bool = False) -> None:
        self.observation = observation
        self._tell_tracker()
        self.tracker.see(observation)
        if aiming:
            self.tracker.ignore_new()
        self._deal()

    def blind(self) -> None:
        """The camera has gone: nothing that it saw may hold up play."""
        self.tracker.go_on()
        self.tracker.ignore_new()
        self.observation = None
        self._deal()

    def _proceed(self, _: Proceed) -> None:
        self.tracker.go_on()
        self._deal()

    def _answer(self, answer: Answer) -> None:
        track = self.asked_about
        if track is None:
            raise Refusal("no-question")
        if answer.card is None:
            self.tracker.deny(track)
        elif answer.who is None and not answer.action_card and self._seats().places:
            self._named[track] = answer.card
        elif not self._send(track, answer.card, answer.who):
            track.stage, track.asking = "new", True
            assert self._session.refusal
            raise self._session.refusal
        self._deal()

    def _deal(self) -> None:
        self._tell_tracker()
        self._follow_moves()
        arrivals, overfull, question, asked_about = self.tracker.arrivals(), [], None, None
        self._named = {track: card for track, card in self._named.items() if track in arrivals}
        for track in arrivals:
            if self.tracker.waiting_for:  # the card before this one ended the round
                break
            card, seats = self._named.get(track) or self._name(track), self._seats()
            near = seats.nearest(track)
            if question := self._question(track, card, near):
                asked_about = track
                break
            if not near or seats.wants(near[0]):
                self._send(track, card, near[0] if near and near[0] != ACTION_SPOT else None)
            elif track.gone:  # it is new again wherever it is put down
                self.tracker.tracks.remove(track)
            else:
                overfull.append(near[0])
        self.question, self.asked_about = question, asked_about
        short = self._seats().owed() if overfull else []
        self.holdup = Holdup(
            tuple(self.tracker.waiting_for), self.tracker.held_back, tuple(dict.fromkeys(overfull)), tuple(short)
        )

    def _question(self, track: Track, card: str, near: list[int]) -> WhichCard | WhoseCard | None:
        """One that is open stays as it is, so that its choices never change under a finger."""
        open = self.question if track is self.asked_about else None
        if track.asking and track not in self._named:
            second_joker = track.card == JOKER and track.sure
            if isinstance(open, WhichCard) and open.second_joker == second_joker:
                return open
            return WhichCard(tuple(self._unseen(track.guesses)), self._picture(track), second_joker)
        if len(near) < 2:
            return None
        if isinstance(open, WhoseCard) and open.card == card:
            return open
        return WhoseCard(card, tuple(near), self._picture(track))

    def _picture(self, track: Track) -> bytes:
        assert self.observation
        if track.picture is None:
            return jpeg(around(self.observation.picture, track.sighting.middle, track.reach))
        return jpeg(track.picture)

    def _seats(self) -> Seats:
        return Seats(self._session.fight, self.observation.markers if self.observation else {})

    def _tell_tracker(self) -> None:
        fight = self._session.fight
        round = fight.round
        stage: RoundStage = "closing" if flow.last_action(fight) else "running" if round.begun else "between"
        decks, jokers = int(round.options.get("decks", 1)), int(round.options.get("jokers", 2))
        self.tracker.told(Play(fight.round_id, stage, round.real, decks, jokers, flow.system_of(fight).suits_matter))

    def _unseen(self, guesses: list[str]) -> list[str]:
        real = self._session.fight.round.real
        return [guess for guess in guesses if guess not in real or guess == JOKER] or guesses

    def _name(self, track: Track) -> str:
        if track.sure:
            return track.card
        return self._unseen([guess for guess in track.guesses if guess[:-1] == track.card[:-1]] or [track.card])[0]

    def _send(self, track: Track, card: str, who: int | None) -> bool:
        doubtful, before = not (track.sure or track.asking), self._session.fight
        if accepted := self._lay(Deal(card, who, doubtful, sender="camera")):
            # A card that ends a round belongs to that round; one that opens a deal, to the new one.
            fight = self._session.fight if self._session.fight.round.begun else before
            self.tracker.count(track, card, fight.round_id, doubtful)
            if who is not None:
                self._seated[track] = who
        else:
            self.tracker.ignore(track)
        self._tell_tracker()
        return accepted

    def _follow_moves(self) -> None:
        """During the deal, a card that is moved to a short hand goes with it."""
        fight = self._session.fight
        dealing, now = fight.round.begun and not fight.round.playing, fight.round_id
        self._seated = {track: seat for track, seat in self._seated.items() if dealing and track.round == now}
        for track, seat in list(self._seated.items()):
            seats = self._seats()
            near = seats.nearest(track) if track.frames >= _FRAMES_AT_REST and track.card != JOKER else []
            if len(near) == 1 and near[0] != seat and near[0] in seats.owed():
                self._seated[track] = near[0]
                self._session.do(Give(track.card, near[0], seat, sender="camera"))
