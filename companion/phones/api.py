"""The game's side of the web server: all the routes, and the GM's token."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from companion.core import Core
from companion.phones.archive import Archive
from companion.phones.cameras import Cameras
from companion.phones.desk import Desk, refused
from companion.phones.odds import PhoneOdds
from companion.phones.orders import Orders
from companion.phones.portraits import Portraits
from companion.phones.rosters import Rosters
from companion.phones.seats import Seats
from companion.phones.token import Token
from companion.rules.refusal import Refusal
from display.web.routes import Call, Reply, Route, answer


class Api:
    def __init__(self, core: Core, token: Token, folder: Path, players_link: Callable[[], str]) -> None:
        self._core, self._token, self._odds = core, token, PhoneOdds()
        desk = Desk(core)
        self.broadcast, self.publish = desk.broadcast, desk.publish
        self.routes: Sequence[Route] = [
            *Orders(desk).routes,
            *Seats(desk, players_link).routes,
            *Rosters(desk).routes,
            *Portraits(desk).routes,
            *Archive(desk, folder).routes,
            *Cameras(core).routes,
            Route("GET", "/api/odds/<system>", self._work_out_odds),
            Route("POST", "/api/token", self._renew_token),
        ]

    # On the loop's thread

    def follow_token(self) -> None:
        before = self._token.value
        self._token.refresh()
        if self._token.value != before:
            self.broadcast.hang_up("gm")

    def lock_out(self) -> None:
        """As far as the token can be changed."""
        with suppress(Refusal):
            self._token.renew()
            self.broadcast.hang_up("gm")

    # On the server's threads

    def is_gm(self, token: str) -> bool:
        return self._token.matches(token)

    def gm_is_here(self) -> None:
        if not (self._core.pages.gm_has_joined and self._core.pages.gm_is_about):
            self._core.loop.post(self._core.pages.welcome_the_gm)

    def _work_out_odds(self, call: Call, system: str) -> Reply:
        return self._odds.answer(self._core.session.fight, system, dict(call.query.items()), call.gone)

    def _renew_token(self, _: Call) -> Reply:
        try:
            self._token.renew()
        except Refusal as refusal:
            return refused(409, refusal)
        self.broadcast.hang_up("gm")
        return answer({"token": self._token.value})
