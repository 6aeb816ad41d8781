"""Which page the table's screen shows: the fight, a QR code, or a camera's view; and who may see the GM's code."""

import math
from collections.abc import Callable

from msgspec import Struct

from companion.game.commands import Page, Recover, Show
from companion.game.session import Outcome, Session
from companion.loop import every
from companion.rules.refusal import Refusal
from companion.storage.kept import Kept
from companion.views.status import Codes

RECOVERY_SECONDS = 30  # in which a GM who still has their phone can stop it
_CODE_SECONDS = 120  # for which the GM's code stays up, once it has been asked for
_ADDRESS_SECONDS = 1.0  # the network may come up, or change, while a code is shown


class _Gm(Struct, frozen=True):
    joined: bool = False


class ScreenPages:
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self._gm = Kept(session.journal.folder, "gm", _Gm())
        self.page: Page = "table"
        self.has_dice_camera = self.gm_is_about = False
        self._inviting, self._shown_at = False, 0.0
        self._recovery_at: float | None = None
        self._links, self._find_links = ("", ""), every(_ADDRESS_SECONDS, clock, str)
        self._lock_out: Callable[[], object] = str
        session.handle(Show, self._show)
        session.handle(Recover, self._recover)
        session.on_outcome.append(self._back_to_the_fight)

    @property
    def gm_has_joined(self) -> bool:
        return self._gm.value.joined

    def codes(self) -> Codes:
        fight = self._session.public
        inviting = not self.gm_has_joined and (self._inviting or not fight.roster)
        at_ease = fight.over or (fight.round.number == 1 and not fight.round.begun)
        if inviting or at_ease or self.page in ("phone", "players"):
            self._find_links()
        gm, players = self._links
        return Codes(
            gm if self.page == "phone" or (inviting and self.page == "table") else "",
            players if at_ease or self.page == "players" else "",
            self.gm_has_joined,
            self.gm_is_about,
            None if self._recovery_at is None else math.ceil(self._recovery_at - self._clock()),
        )

    def offer(self, links: Callable[[], tuple[str, str]], lock_out: Callable[[], object]) -> None:
        """There are pages: `links` gives the GM's and the players', and `lock_out` renews the GM's token."""

        def find() -> None:
            self._links = links()

        self._find_links, self._lock_out = every(_ADDRESS_SECONDS, self._clock, find), lock_out
        self._inviting = not self._session.resumed

    def welcome_the_gm(self) -> None:
        self.gm_is_about = True
        if not self.gm_has_joined:
            self._gm.change(joined=True)
            self.page = "table" if self.page == "phone" else self.page

    def stop_recovery(self) -> None:
        self._recovery_at = None

    def tend(self) -> None:
        if self._recovery_at is not None and self._clock() >= self._recovery_at:
            self._recovery_at, self._links = None, ("", "")
            self._lock_out()
            self._gm.change(joined=False)
            self.page, self._shown_at = "phone", self._clock()
        if self.page == "phone" and self._clock() - self._shown_at > _CODE_SECONDS:
            self.page = "table"

    def _show(self, show: Show) -> None:
        page = "camera" if show.page == "dice" and not self.has_dice_camera else show.page
        if page == "phone" != self.page and self.gm_has_joined and show.sender != "phone":
            raise Refusal("code-withheld")
        self.page, self._inviting, self._shown_at = "table" if page == self.page else page, False, self._clock()
        if page == "table":
            self.stop_recovery()

    def _recover(self, _: Recover) -> None:
        self._recovery_at = self._recovery_at or self._clock() + RECOVERY_SECONDS

    def _back_to_the_fight(self, outcome: Outcome) -> None:
        if outcome.public and outcome.command.sender not in ("file", "player"):
            self.page, self._inviting = "table", False
