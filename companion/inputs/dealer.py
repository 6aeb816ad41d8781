"""Turns the cards that the camera sees arrive into commands: to whom each goes, and what to ask."""

from collections.abc import Callable

from companion.game.session import Session
from companion.rules import flow
from companion.rules.cards import JOKER, pretty
from companion.rules.refusal import Refusal
from display.view import Action, Question, face_text, listed
from vision.pictures import around, jpeg
from vision.tracking import markers
from vision.tracking.live import Observation
from vision.tracking.tracker import Play, RoundStage, Tracker
from vision.tracking.tracks import Track

_MIDWAY = 1.18  # a card is between two seats unless the second is this much further off than the first
_FAR = 4.0  # in reaches of a card: beyond this from every marker, it may be for someone who has none
_SPOT = ""  # stands for the action-card spot among the seats' names


class Dealer:
    def __init__(self, game: Session, do: Callable[[str], bool]) -> None:
        self._game, self._do = game, do
        self.tracker = Tracker()
        self.question: Question | None = None
        self.note = ""  # what is holding up the deal
        self.observation: Observation | None = None
        self._asked: Track | None = None
        self._seats: dict[str, complex] = {}
        self._ruled: dict[Track, str] = {}  # cards that the GM has named, while they wait for a seat
        self._seated: dict[Track, str] = {}  # who was given each card of this deal

    @property
    def asked_about(self) -> Track | None:
        return self._asked

    def see(self, observation: Observation, aiming: bool = False) -> None:
        self.observation = observation
        self._tell_tracker()
        self.tracker.see(observation)
        if aiming:
            self.tracker.ignore_new()
        self.deal()

    def blind(self) -> None:
        """The camera has gone: nothing that it saw may hold up play."""
        self.tracker.go_on()
        self.tracker.ignore_new()
        self.observation = None
        self.deal()

    def answer(self, card: str | None, name: str | None = None) -> None:
        """The GM's word on the card in question; None if it is no new card."""
        track = self._asked
        if track is None:
            raise Refusal("no-question")
        if card is None:
            self.tracker.deny(track)
        elif name is not None or not self._seats:
            if not self._send(track, card, name):
                track.stage, track.asking = "new", True
                raise self._game.refusal or Refusal("no-question")
        else:
            self._ruled[track] = card
        self.deal()

    def deal(self) -> None:
        self._tell_tracker()
        self._find_seats()
        self._follow_moves()
        asked, self._asked, misplaced = self._asked, None, []
        arrivals = self.tracker.arrivals()
        self._ruled = {track: card for track, card in self._ruled.items() if track in arrivals}
        for track in arrivals:
            if self.tracker.waiting_for:  # the card before this one ended the round
                break
            card = self._ruled.get(track) or self._name(track)
            seats = self._nearest(track)
            if track.asking and track not in self._ruled:
                choices = [Action(face_text(guess), f"answer {guess}") for guess in self._unseen(track.guesses)]
                self._ask(
                    track,
                    "Is this another joker?" if track.card == JOKER and track.sure else "Which card is this?",
                    choices,
                    asked,
                )
            elif len(seats) > 1:
                choices = [Action(seat or "Action card", f"answer {card} {seat or '-'}") for seat in seats]
                self._ask(track, f"Whose is the {face_text(card)}?", choices, asked)
            elif seats and not self._wants(seats[0]):
                if track.gone:  # it is new again wherever it is put down
                    self.tracker.tracks.remove(track)
                else:
                    misplaced.append(f"{seats[0]} has a card too many" if seats[0] else "The action card came early")
            else:
                self._send(track, card, seats[0] if seats else None)
            if self._asked:
                break
        if self._asked is None:
            self.question = None
        self.note = self._holdup(misplaced)

    def _tell_tracker(self) -> None:
        fight = self._game.fight
        round = fight.round
        stage: RoundStage = "closing" if flow.last_action(fight) else "running" if round.begun else "between"
        decks, jokers = int(round.options.get("decks", 1)), int(round.options.get("jokers", 2))
        self.tracker.told(
            Play((fight.number, round.number), stage, round.real, decks, jokers, flow.system_of(fight).suits_matter)
        )

    def _unseen(self, guesses: list[str]) -> list[str]:
        real = self._game.fight.round.real
        return [guess for guess in guesses if guess not in real or guess == JOKER] or guesses

    def _name(self, track: Track) -> str:
        return (
            track.card
            if track.sure
            else self._unseen([g for g in track.guesses if g[:-1] == track.card[:-1]] or [track.card])[0]
        )

    def _send(self, track: Track, card: str, name: str | None) -> bool:
        doubtful = not (track.sure or track.asking)
        before = self._game.fight
        accepted = self._do(f"card {card}{'?' * doubtful} {name or ''}".strip())
        if accepted:
            # A card that ends a round belongs to that round; one that opens a deal, to the new one.
            fight = self._game.fight if self._game.fight.round.begun else before
            self.tracker.count(track, card, (fight.number, fight.round.number), doubtful)
            self._seated[track] = name or _SPOT
        else:
            self.tracker.ignore(track)
        self._tell_tracker()
        return accepted

    def _ask(self, track: Track, text: str, choices: list[Action], before: Track | None) -> None:
        self._asked = track
        if track is not before or self.question is None or self.question.text != text:
            assert self.observation
            picture = (
                around(self.observation.picture, track.sighting.middle, track.reach)
                if track.picture is None
                else track.picture
            )
            self.question = Question(text, [*choices, Action("No new card", "answer none")], jpeg(picture))

    def _find_seats(self) -> None:
        found = self.observation.markers if self.observation else {}
        names = [c.name for c in self._game.fight.roster if not c.sheet.automatic] if found else []
        self._seats = {name: found[number] for name, number in markers.numbers(names).items() if number in found}
        if self._seats and markers.ACTION_SPOT in found:
            self._seats[_SPOT] = found[markers.ACTION_SPOT]

    def _owed(self) -> list[str]:
        fight = self._game.fight
        return [
            fight.who(id).name for id in dict.fromkeys(fight.round.debts) if not fight.round.entries[id].sheet.automatic
        ]

    def _nearest(self, track: Track) -> list[str]:
        """The seat that a card lies at, two if it lies between them, or none if deal order decides."""
        fight = self._game.fight
        playing = fight.round.playing and not fight.round.debts and not flow.last_action(fight)
        if not self._seats or (playing and _SPOT not in self._seats):
            return []
        (near, first), *others = sorted((abs(at - track.sighting.middle), name) for name, at in self._seats.items())
        unmarked = [name for name in self._owed() if name not in self._seats]
        if unmarked and near > _FAR * track.reach:
            return unmarked[:1]
        close = [name for far, name in others[:1] if far < _MIDWAY * near]
        if close and (wanting := [name for name in (first, *close) if self._wants(name)]):
            return wanting if playing else [first, *close]
        return [first]

    def _wants(self, seat: str) -> bool:
        fight = self._game.fight
        if flow.last_action(fight):
            return seat != _SPOT
        return not flow.dealing(fight) if seat == _SPOT else seat in self._owed()

    def _follow_moves(self) -> None:
        """During the deal, a card that is moved to a short hand goes with it."""
        fight = self._game.fight
        if not (fight.round.begun and self._seats) or fight.round.playing:
            self._seated = {}
        self._seated = {t: seat for t, seat in self._seated.items() if t.round == (fight.number, fight.round.number)}
        for track, seat in list(self._seated.items()):
            seats = self._nearest(track)
            if (
                seat
                and track.frames >= 3
                and track.card != JOKER
                and len(seats) == 1
                and seats[0] != seat
                and seats[0] in self._owed()
            ):
                self._seated[track] = seats[0]
                self._do(f"give {track.card} {seats[0]}")

    def _holdup(self, misplaced: list[str]) -> str:
        if old := self.tracker.waiting_for:
            if self.tracker.held_back:
                return "Old cards are still in view: clear them, or press Next to count the new ones"
            return f"Camera waits for the old cards to go ({', '.join(map(pretty, old[:3]))}{'…' * (len(old) > 3)})"
        if misplaced and (short := self._owed()):
            misplaced.append(f"{listed(short[:4])} {'is' if len(short) == 1 else 'are'} short")
        return ". ".join(dict.fromkeys(misplaced))
