"""Which page the table's screen shows: the fight, the GM's QR code, or a camera's view."""

from collections.abc import Callable

from companion.game.commands import Page, Show
from companion.game.session import Outcome, Session
from companion.loop import every

_ADDRESS_SECONDS = 1.0  # the network may come up, or change, while the code is shown


class ScreenPages:
    def __init__(self, session: Session, clock: Callable[[], float]) -> None:
        self._session, self._clock = session, clock
        self.page: Page = "table"
        self.has_dice_camera = False
        self._inviting, self._link = False, ""
        self._find_link: Callable[[], object] = str
        session.handle(Show, self._show)
        session.on_outcome.append(self._back_to_the_fight)

    @property
    def link(self) -> str:
        if not (self._inviting or self.page == "phone"):
            return ""
        self._find_link()
        return self._link

    def offer(self, link: Callable[[], str]) -> None:
        """There is a GM's page. Unless a fight is under way, its code stands where the action card will be."""

        def find() -> None:
            self._link = link()

        self._find_link = every(_ADDRESS_SECONDS, self._clock, find)
        self._inviting = not (self._session.resumed and self._session.fight.roster)

    def gm_has_joined(self) -> None:
        self._inviting = False

    def _show(self, show: Show) -> None:
        page = "camera" if show.page == "dice" and not self.has_dice_camera else show.page
        self.page, self._inviting = "table" if page == self.page else page, False

    def _back_to_the_fight(self, outcome: Outcome) -> None:
        if outcome.public and outcome.command.sender != "file":
            self.page, self._inviting = "table", self._inviting and not self._session.fight.roster
