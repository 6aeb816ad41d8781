"""Which page the table's screen shows: the fight, a QR code, or a camera's view; and who may see the GM's code."""

import math
from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from companion.game.commands import Page, Recover, Show
from companion.game.session import Outcome, Session
from companion.loop import every
from companion.rules.refusal import Refusal
from companion.views.status import Codes, Links

RECOVERY_SECONDS = 30  # in which a GM who still has their phone can stop it
_CODE_SECONDS = 120  # for which the GM's code stays up, once it has been asked for
_ADDRESS_SECONDS = 1.0  # between looks at the network
_MOST_HOSTS = 20


class _Gm(Struct, frozen=True):
    joined: bool = False
    hosts: tuple[str, ...] = ()  # the addresses at which they have, the latest last


class ScreenPages:
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self._gm = session.journal.kept("gm", _Gm())
        self.page: Page = "table"
        self.has_dice_camera = self.gm_is_about = False
        self._inviting, self._shown_at = False, 0.0
        self._recovery_at: float | None = None
        self._links, self._find_links = Links(), every(_ADDRESS_SECONDS, clock, str)
        self._look: Callable[[], Links] = Links
        self._last_host, self._moved = "".join(self._gm.value.hosts[-1:]), False
        self._lock_out: Callable[[], object] = str
        session.handle(Show, self._show)
        session.handle(Recover, self._recover)
        session.on_outcome.append(self._back_to_the_fight)

    @property
    def gm_has_joined(self) -> bool:
        """A browser keeps the token for one address alone, so at a new one the GM must scan again."""
        gm, host = self._gm.value, self._links.host
        return gm.joined and (host in gm.hosts or not (host and gm.hosts))

    def codes(self) -> Codes:
        self._find_links()
        fight, links = self._session.public, self._links
        inviting = not self.gm_has_joined and (self._inviting or self._moved or not fight.roster)
        at_ease = fight.over or (fight.round.number == 1 and not fight.round.begun)
        gm = links.gm if self.page == "phone" or (inviting and self.page == "table") else ""
        players = links.players if at_ease or self._moved or self.page == "players" else ""
        recovery_in = None if self._recovery_at is None else math.ceil(self._recovery_at - self._clock())
        return Codes(replace(links, gm=gm, players=players), self.gm_has_joined, self.gm_is_about, recovery_in)

    def offer(self, links: Callable[[], Links], lock_out: Callable[[], object]) -> None:
        """There are pages, and `lock_out` renews the GM's token."""
        self._look, self._lock_out = links, lock_out
        self._find_links, self._inviting = every(_ADDRESS_SECONDS, self._clock, self._follow), not self._session.resumed

    def welcome_the_gm(self) -> None:
        self._follow()
        self.page = "table" if self.page == "phone" and not self.gm_has_joined else self.page
        self.gm_is_about, hosts = True, [host for host in self._gm.value.hosts if host != self._links.host]
        self._gm.change(joined=True, hosts=tuple(filter(None, [*hosts, self._links.host]))[-_MOST_HOSTS:])

    def stop_recovery(self) -> None:
        self._recovery_at = None

    def tend(self) -> None:
        if self._recovery_at is not None and self._clock() >= self._recovery_at:
            self._recovery_at = None
            self._lock_out()
            self._follow()
            self._gm.change(joined=False, hosts=())
            self.page, self._shown_at = "phone", self._clock()
        if self.page == "phone" and self._clock() - self._shown_at > _CODE_SECONDS:
            self.page = "table"

    def _follow(self) -> None:
        """Wherever the phones have lost the table, the codes show until play goes on."""
        before, self._links = self._links, self._look()
        if host := self._links.host:
            self._moved |= self._last_host not in ("", host) or bool(self._links.wifi and not before.wifi)
            self._last_host = host

    def _show(self, show: Show) -> None:
        page = "camera" if show.page == "dice" and not self.has_dice_camera else show.page
        if page == "phone" != self.page and self.gm_has_joined and show.sender != "phone":
            raise Refusal("code-withheld")
        self.page, self._inviting, self._shown_at = "table" if page == self.page else page, False, self._clock()
        self._moved = False
        if page == "table":
            self.stop_recovery()

    def _recover(self, _: Recover) -> None:
        self._recovery_at = self._recovery_at or self._clock() + RECOVERY_SECONDS

    def _back_to_the_fight(self, outcome: Outcome) -> None:
        if outcome.public and outcome.command.sender not in ("file", "player"):
            self.page, self._inviting, self._moved = "table", False, False
