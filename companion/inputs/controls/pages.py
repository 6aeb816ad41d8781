"""Which page the table's screen shows: the fight, a QR code, or a camera's view; and who may see the GM's code."""

import math
from collections.abc import Callable
from ipaddress import ip_address

from msgspec import Struct
from msgspec.structs import replace

from companion.game.commands import AT_THE_TABLE, Edit, Page, Recover, Show, Unveil
from companion.game.session import Outcome, Session
from companion.inputs.access.pin import Pin
from companion.loop import every
from companion.rules.refusal import Refusal
from companion.views.status import Codes, Links

# Seconds in which a GM who still has their phone can stop a recovery. One who has a PIN should seldom need it.
RECOVERY_SECONDS, RECOVERY_SECONDS_WITH_A_PIN = 30, 600
ABOUT_SECONDS = 3600  # for which a phone that was heard is taken to be in the GM's pocket
_CODE_SECONDS = 120  # for which the GM's code stays up, once it has been asked for
_ADDRESS_SECONDS = 1.0  # between looks at the network


class _Gm(Struct, frozen=True):
    joined: bool = False
    hosts: tuple[str, ...] = ()  # the last is where they were last heard
    missed_a_reveal: bool = False  # at the screen, while their phone was away


def only_this_machine_reaches(host: str) -> bool:
    return bool(host) and ip_address(host).is_loopback


class ScreenPages:
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self._gm = session.journal.kept("gm", _Gm())
        self.pin = Pin(session.journal, clock)
        self.page: Page = "table"
        self.has_dice_camera = False
        self._inviting, self._shown_at, self._heard_at = False, 0.0, -math.inf
        self._recovery_at: float | None = None
        self._links, self._find_links = Links(), every(_ADDRESS_SECONDS, clock, str)
        self._look: Callable[[], Links] = Links
        self._last_host, self._moved = "".join(self._gm.value.hosts[-1:]), False
        self._lock_out: Callable[[], object] = str
        session.phone_is_about = lambda: self.gm_is_about
        session.handle(Show, self._show)
        session.handle(Recover, self._recover)
        session.on_outcome += [self._back_to_the_fight, self._note_a_reveal]

    @property
    def gm_has_joined(self) -> bool:
        """If the record of it is lost, they may have."""
        return self._gm.value.joined or self._gm.is_lost

    @property
    def gm_is_about(self) -> bool:
        return self._clock() - self._heard_at < ABOUT_SECONDS

    @property
    def gm_is_here(self) -> bool:
        """Whether their phone is about, and has found the table at its present address."""
        return self.gm_is_about and self._links.host in ("", *self._gm.value.hosts[-1:])

    def codes(self) -> Codes:
        self._find_links()
        fight, links = self._session.public, self._links
        inviting = not self.gm_has_joined and (self._inviting or self._moved or not fight.roster)
        at_ease = fight.over or (fight.round.number == 1 and not fight.round.begun)
        gm = links.gm if self.page == "phone" or (inviting and self.page == "table") else ""
        players = links.players if at_ease or self._moved or self.page == "players" else ""
        return Codes(
            links=replace(links, gm=gm, players=players),
            gm_has_joined=self.gm_has_joined,
            gm_is_about=self.gm_is_about,
            recovery_in=None if self._recovery_at is None else math.ceil(self._recovery_at - self._clock()),
            has_pin=self.pin.is_set,
            may_recover=self.gm_has_joined and not self.gm_is_here and self._recovery_at is None,
        )

    def offer(self, links: Callable[[], Links], lock_out: Callable[[], object]) -> None:
        """There are pages, and `lock_out` renews the GM's token."""
        self._look, self._lock_out = links, lock_out
        self._find_links, self._inviting = every(_ADDRESS_SECONDS, self._clock, self._follow), not self._session.resumed

    def welcome_the_gm(self) -> bool:
        """Their phone has called. Returns whether the hidden were revealed at the screen while it was away."""
        self._follow()
        self.page = "table" if self.page == "phone" and not self.gm_has_joined else self.page
        self.hear_the_gm()
        gm = self._gm.value
        self._gm.change(joined=True, hosts=(self._links.host,) if self._links.host else gm.hosts, missed_a_reveal=False)
        return gm.missed_a_reveal

    def hear_the_gm(self) -> None:
        self._heard_at = self._clock()

    def stop_recovery(self) -> None:
        self._recovery_at = None

    def tend(self) -> None:
        if self._recovery_at is not None and self._clock() >= self._recovery_at:
            self._recovery_at = None
            self._lock_out()
            self._follow()
            self._gm.change(joined=False, hosts=())
            self.pin.clear()
            self.page, self._shown_at, self._heard_at = "phone", self._clock(), -math.inf
        if self.page == "phone" and self._clock() - self._shown_at > _CODE_SECONDS:
            self.page = "table"

    def _follow(self) -> None:
        """Wherever the phones have lost the table, the codes show until play goes on."""
        before, self._links = self._links, self._look()
        if only_this_machine_reaches(self._links.host):
            self._links = Links(is_local=True)
        if host := self._links.host:
            self._moved |= self._last_host not in ("", host) or bool(self._links.wifi and not before.wifi)
            self._last_host = host

    def _show(self, show: Show) -> None:
        page = "camera" if show.page == "dice" and not self.has_dice_camera else show.page
        if page == "phone" != self.page and self.gm_has_joined and show.sender != "phone":
            raise Refusal("code-withheld")
        if page in ("phone", "players") and page != self.page and self._links.is_local:
            raise Refusal("no-phone-can-join")
        self.page, self._inviting, self._shown_at = "table" if page == self.page else page, False, self._clock()
        self._moved = False
        if page == "table":
            self.stop_recovery()

    def _recover(self, recover: Recover) -> None:
        if self._links.is_local:
            raise Refusal("no-phone-can-join")
        if recover.sender in AT_THE_TABLE and self.gm_is_here:
            raise Refusal("phone-is-about")
        wait = RECOVERY_SECONDS_WITH_A_PIN if self.pin.is_set else RECOVERY_SECONDS
        self._recovery_at = self._recovery_at or self._clock() + wait

    def _note_a_reveal(self, outcome: Outcome) -> None:
        """An undo would take it out of the story, so the GM is told of it when they are back."""
        command = outcome.command
        reveals = isinstance(command, Unveil) or (isinstance(command, Edit) and "hidden" in dict(command.keys))
        if reveals and command.sender == "screen" and self.gm_has_joined:
            self._gm.change(joined=True, missed_a_reveal=True)

    def _back_to_the_fight(self, outcome: Outcome) -> None:
        if outcome.public and outcome.command.sender not in ("file", "player"):
            self.page, self._inviting, self._moved = "table", False, False
