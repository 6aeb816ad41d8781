"""The one loop. It alone touches the fight and the screen; every other thread only posts work to it."""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from companion.game import syntax
from companion.game.session import Session
from companion.inputs.dealer import Dealer
from companion.rules import flow
from companion.rules.cards import read_card
from companion.rules.refusal import Refusal, unknown
from companion.rules.secrecy import as_players_see_it
from companion.views import fight as present
from companion.views import refusals
from display.view import Action, Health, Pad, View
from hardware.tower_lines import Heard
from vision.pictures import around
from vision.tracking.live import Observation

if TYPE_CHECKING:
    from companion.inputs.camera import CameraReader

log = logging.getLogger(__name__)

TABLE_COMMANDS = {
    "answer CARD|none [NAME]": "settle the camera's question",
    "proceed": "stop waiting for the old cards to go",
    "learn CARD": "learn the card in question, or the only one in view",
    "show table|phone|camera": "what the screen shows",
}
# A hand that flips the action card and presses the button means one draw, whichever is noticed first.
_PRESS_AFTER_CARD, _CARD_AFTER_PRESS = 1.2, 0.9
_NOTICE_TIME = 8.0
_WARNING_COMMANDS = 5
_CAMERA_SILENCE = 3.0


class App:
    def __init__(self, game: Session, clock: Callable[[], float] = time.monotonic) -> None:
        self.game, self.clock = game, clock
        self.dealer = Dealer(game, self._camera_card)
        self.eyes: CameraReader | None = None
        self.devices: dict[str, Health] = {}
        self.link: Callable[[], str] = str
        self.showing = "table"
        self.invite = False  # show the GM's QR code where the action card will be
        self.on_change: list[Callable[[], None]] = []
        self.on_card: list[Callable[[], None]] = []
        self.on_trouble: list[Callable[[], None]] = []
        self._urgent: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._rolls: deque[Heard] = deque(maxlen=256)
        self._observations: deque[Observation] = deque(maxlen=4)
        self._wake = threading.Event()
        self._notice, self._alarm, self._notice_until = "", False, 0.0
        self._warning, self._warned_at = "", 0  # it stays for a few commands, however long they take
        self._dropped = False
        self._flipped = self._drew = (-1, -1e9)  # the revision and the time
        self._shown: object = None
        self._observed = 0.0
        game.journal.changed = self._wake.set

    # These four may be called from any thread.

    def post(self, work: Callable[[], None]) -> None:
        self._urgent.put(work)
        self._wake.set()

    def hear(self, heard: Heard) -> None:
        self._rolls.append(heard)
        self._wake.set()

    def see(self, observation: Observation) -> None:
        self._observations.append(observation)
        self._wake.set()

    def reporter(self, name: str) -> Callable[[bool, str], None]:
        return lambda working, text: self.post(partial(self.report, Health(name, "ok" if working else "trouble", text)))

    def step(self, patience: float = 0) -> None:
        """Wait up to `patience` for something to happen, deal with it, and show the result."""
        if self._urgent.empty() and not self._rolls and not self._observations:
            self._wake.wait(patience)
        self._wake.clear()
        # One thing at a time, the GM's first, so that a press never queues behind a device.
        if not self._urgent.empty():
            self._urgent.get()()
        elif self._observations:
            self._observed = self.clock()
            self.dealer.see(self._observations.popleft(), aiming=self.showing == "camera")
        elif self._rolls:
            self._tower(self._rolls.popleft())
        if self.dealer.observation and self.clock() - self._observed > _CAMERA_SILENCE:
            self.dealer.blind()
        self.refresh()

    def refresh(self) -> None:
        """Tell the screen, the phones and the voice, if anything that they show has changed."""
        game, journal = self.game, self.game.journal
        if journal.notice:
            self._warning, self._warned_at, journal.notice = journal.notice, game.revision, ""
        if game.revision >= self._warned_at + _WARNING_COMMANDS:
            self._warning = ""
        if self._notice and self.clock() > self._notice_until:
            self._notice = ""
        live = self.eyes.live_view() if self.eyes and self.showing == "camera" else None
        shown = (
            game.revision, game.error, journal.trouble, id(journal.rosters), self._notice, self._warning, self._dropped,
            self.dealer.question, self.dealer.note, dict(self.devices), self.showing, self.invite, live,
        )  # fmt: skip
        if shown != self._shown:
            self._shown = shown
            for listener in self.on_change:
                listener()

    def do(self, line: str) -> bool:
        """Any command, from anywhere."""
        revision, before = self.game.revision, self.game.fight
        accepted = self.game.attempt(lambda: self._do(line))
        if self.game.revision != revision:
            if line.strip().lower() == "next" and not flow.dealing(before) and self.game.fight.draws != before.draws:
                self._drew = self.game.revision, self.clock()
            self._notice, self._dropped, self.showing = "", False, "table"
            self.invite = self.invite and not self.game.fight.roster
        return accepted

    def do_at_table(self, line: str) -> bool:
        """A command whose sender has only the table's screen on which to hear of a refusal."""
        accepted = self.do(line)
        if self.game.refusal:
            self.say(refusals.for_table(self.game.refusal, self.game.fight))
        return accepted

    def press(self) -> None:
        """The Next button, or its key."""
        if self.dealer.question:
            self.do_at_table(self.dealer.question.choices[0].command)
        elif self.dealer.tracker.held_back:
            self.do_at_table("proceed")
        elif self._flipped[0] != self.game.revision or self.clock() - self._flipped[1] >= _PRESS_AFTER_CARD:
            self.do_at_table("next")

    def back(self) -> None:
        """The Undo button, a held Next, or their key."""
        self.do_at_table("answer none" if self.dealer.question else "undo")

    def say(self, text: str, alarm: bool = True) -> None:
        before, self._notice = self._notice, text[0].upper() + text[1:]
        self._alarm, self._notice_until = alarm, self.clock() + _NOTICE_TIME
        if self._notice == before:  # a noisy line must not beep, or fill the log, all evening
            return
        log.log(logging.WARNING if alarm else logging.INFO, "%s", text)
        for listener in self.on_trouble if alarm else self.on_card:
            listener()

    def report(self, health: Health) -> None:
        before, self.devices[health.name] = self.devices.get(health.name), health
        log.log(logging.WARNING if health.state == "trouble" else logging.INFO, "%s: %s", health.name, health.text)
        if health.state == "trouble":
            self._warning, self._warned_at = f"{health.name}: {health.text}", self.game.revision
        elif self._warning.startswith(f"{health.name}: "):
            self._warning = ""
        if health.state == "trouble" and before and before.state == "ok":
            for listener in self.on_trouble:
                listener()

    def view(self, audience: str) -> View:
        """For the "gm", the "players", or the "table": its screen, which the GM works but the players see."""
        game, dealer = self.game, self.dealer
        view = present.view(game.fight if audience == "gm" else as_players_see_it(game.fight))
        view.devices = list(self.devices.values())
        if game.journal.trouble:
            view.devices.append(Health("Not saving", "trouble", game.journal.trouble))
        if audience == "players":
            view.devices = [Health(health.name, health.state) for health in view.devices]
            view.actions, view.pad, view.prompt = [], None, ""
            for row in view.rows:
                row.actions = []
            return view
        if self._dropped:
            view.pad = Pad("The die fell. Its face", "roll ", urgent=True)
        if dealer.tracker.waiting_for:
            view.actions.insert(0, Action("Ignore the old cards", "proceed"))
        view.question, view.prompt = dealer.question, dealer.note or view.prompt
        if self._notice:
            view.notice, view.alarm = self._notice, self._alarm
        elif game.journal.trouble:
            view.notice, view.alarm = f"Not saving: {game.journal.trouble}", True
        elif self._warning and not dealer.note:
            view.notice, view.alarm = self._warning, True
        if audience == "table" and (self.showing == "phone" or self.invite):
            view.link = self.link()
        if audience == "table" and self.showing == "camera" and self.eyes:
            view.live, advice = self.eyes.live_view()
            view.prompt = "No card is dealt while you aim"
            view.notice, view.alarm = ". ".join(advice) or "The view is good" * bool(view.live), bool(advice)
        return view

    def _do(self, line: str) -> None:
        verb, rest = syntax.split(line)
        if verb == "answer":
            word, _, name = rest.partition(" ")
            self.dealer.answer(None if word.lower() == "none" else read_card(word), {"": None, "-": ""}.get(name, name))
        elif verb == "proceed":
            self.dealer.tracker.go_on()
            self.dealer.deal()
        elif verb == "learn":
            self._learn(read_card(rest))
        elif verb == "show":
            if rest not in ("table", "phone", "camera"):
                raise unknown("view", rest, ("table", "phone", "camera"))
            self.showing, self.invite = "table" if rest == self.showing else rest, False
        elif not self.game.do(line) and self.game.refusal:
            raise self.game.refusal

    def _learn(self, card: str) -> None:
        observation, track = self.dealer.observation, self.dealer.asked_about
        if not (self.eyes and observation):
            raise Refusal("no-picture")
        self.eyes.teach(
            card,
            around(observation.picture, track.sighting.middle, 1.2 * track.reach) if track else observation.picture,
        )

    def _real(self, line: str) -> bool:
        before = self.game.fight.round
        accepted = self.do_at_table(line)
        if accepted:
            after = self.game.fight.round
            if len(after.turns) != len(before.turns) or after.number != before.number:
                self._flipped = self.game.revision, self.clock()
            for listener in self.on_card:
                listener()
        return accepted

    def _camera_card(self, line: str) -> bool:
        if (
            self._drew[0] == self.game.revision
            and self.clock() - self._drew[1] < _CARD_AFTER_PRESS
            and line.startswith("card")
        ):
            self.do("undo")
            if not self._real(line):
                self.game.do("redo")
                return False
            return True
        return self._real(line)

    def _tower(self, heard: Heard) -> None:
        if heard.kind == "roll":
            self._real(f"roll {heard.text}")
        elif heard.kind == "drop":
            self._dropped = True
            self.say("The die fell: type its face", alarm=False)
        elif heard.kind == "bad":
            self.say(f"Tower: {heard.text}")
