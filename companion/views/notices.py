"""Passing notices, lasting warnings and the health of each device."""

import logging
from collections.abc import Callable

from companion.game.commands import AT_THE_TABLE, Sender
from companion.game.session import Outcome, Session
from companion.rules.refusal import Refusal
from companion.views import phrases, refusals
from companion.views.status import Notice
from display.view import Health, printable

log = logging.getLogger(__name__)

_NOTICE_SECONDS = 8.0
_WARNING_COMMANDS = 5  # however long they take


class Noticeboard:
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self.devices: dict[str, Health] = {}
        self.on_alarm: list[Callable[[], None]] = []
        self.on_acknowledge: list[Callable[[], None]] = []
        self._notice: Notice | None = None
        self._notice_until = 0.0
        self._warnings: dict[str, tuple[Notice, int]] = {}  # by source, each with the commands that it has left
        session.on_outcome.append(self._move_on)
        session.on_refusal.append(self._refused)
        session.on_lost_secret.append(
            lambda story: self.warn("Undo", phrases.ALSO_UNDONE.format(story.rstrip(".")), public="")
        )

    @property
    def notice(self) -> Notice | None:
        return self._notice if self._clock() <= self._notice_until else None

    @property
    def warning(self) -> Notice | None:
        """All of them, the oldest first: a device that fails must not push out word of a lost fight."""
        notices = [notice for notice, _ in self._warnings.values()]
        if not notices:
            return None
        return Notice(". ".join(n.text for n in notices), ". ".join(n.public for n in notices if n.public), True)

    def say(self, text: str, alarm: bool = True, public: str | None = None) -> None:
        """`public` stands in for a text that the players must not see."""
        before, notice = self.notice, _notice(text, public, alarm)
        self._notice, self._notice_until = notice, self._clock() + _NOTICE_SECONDS
        if notice != before:  # a noisy line must not beep, or fill the log, all evening
            log.log(logging.WARNING if alarm else logging.INFO, "%s", notice.public)
            _ring(self.on_alarm if alarm else self.on_acknowledge)

    def mention(self, text: str) -> None:
        """With no sound: nothing is wrong, and nothing has been done."""
        self._notice, self._notice_until = _notice(text, None, False), self._clock() + _NOTICE_SECONDS

    def take_down(self) -> None:
        """What was said has been overtaken."""
        self._notice = None

    def warn(self, source: str, text: str, public: str | None = None, error: Exception | None = None) -> None:
        notice = _notice(text, public, True)
        if notice != self._warnings.get(source, (None,))[0]:  # what fails at every step must not fill the log
            log.warning("%s", notice.text, exc_info=error)
        self._warnings[source] = notice, _WARNING_COMMANDS

    def withdraw(self, source: str) -> None:
        self._warnings.pop(source, None)
        self.devices.pop(source, None)

    def report(self, health: Health, public: str | None = None) -> None:
        before = self.devices.get(health.name)
        lost = health.state == "absent" and before is not None and before.state in ("ok", "trouble")
        health = Health(health.name, "trouble" if lost else health.state, printable(health.text))
        self.devices[health.name] = health
        text = f"{health.name}: {health.text}"
        if health.state not in ("starting", "trouble"):
            log.info("%s", text)
        if health.state != "trouble":
            self._warnings.pop(health.name, None)
            return
        self.warn(health.name, text, public and f"{health.name}: {public}")
        if before and before.state == "ok":
            _ring(self.on_alarm)

    def fault(self, error: Exception) -> None:
        """Something of Turncrier's own failed. Its message may hold anything, so only the log has that."""
        self.warn("Fault", f"Turncrier met a fault ({type(error).__name__}), and plays on", error=error)

    def _refused(self, refusal: Refusal, sender: Sender) -> None:
        if sender in AT_THE_TABLE:  # they hear of a refusal only on its screen
            fight = self._session.fight
            self.say(refusals.for_gm(refusal, fight), public=refusals.for_table(refusal, fight))

    def _move_on(self, outcome: Outcome) -> None:
        if outcome.public or outcome.command.sender == "screen":  # all can see the GM at its keys
            self._notice = None
        if not outcome.public:
            return
        self._warnings = {source: (notice, left - 1) for source, (notice, left) in self._warnings.items() if left > 1}
        if outcome.command.sender in ("camera", "tower"):
            _ring(self.on_acknowledge)


def _notice(text: str, public: str | None, alarm: bool) -> Notice:
    text, public = printable(text), printable(text if public is None else public)
    return Notice(text[:1].upper() + text[1:], public[:1].upper() + public[1:], alarm)


def _ring(listeners: list[Callable[[], None]]) -> None:
    for listener in listeners:
        listener()
