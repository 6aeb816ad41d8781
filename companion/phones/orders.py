"""Commands, from the GM's phone or a player's."""

from msgspec import Struct
from msgspec.structs import replace

from companion.game import rights
from companion.phones.desk import Desk
from companion.rules.refusal import Refusal
from companion.views import phones, refusals
from display.web.routes import Call, Reply, Route, answer

_REMEMBERED = 200


class Order(Struct):
    command: str
    revision: int | None = None
    id: str | None = None  # an order that repeats a recent id is not carried out again


class Orders:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._core, self._session = desk, desk.core, desk.session
        self._done: dict[tuple[str, str], None] = {}  # recent orders, by their token and id
        self.routes = [Route("POST", "/api/command", self._take, desk.core.players.is_seated)]

    def _take(self, call: Call) -> Reply:
        order = call.json(Order, '{"command": "next"}')
        return self._desk.on_the_loop(lambda: self._carry_out(order, call))

    def _carry_out(self, order: Order, call: Call) -> Reply:
        key, audience = (call.token, (order.id or "")[:100]), "gm" if call.from_gm else "players"
        if key in self._done:
            return self._desk.state(True, audience)
        stale = None
        if order.revision not in (None, self._session.revision):
            stale = Refusal("stale", theirs=order.revision, ours=self._session.revision)
        reply = self._for_gm(order, stale) if call.from_gm else self._for_player(order, call.token, stale)
        if reply.status == 200 and order.id:
            self._done = dict.fromkeys([*self._done, key][-_REMEMBERED:])
        return reply

    def _for_gm(self, order: Order, stale: Refusal | None) -> Reply:
        self._core.pages.stop_recovery()  # the GM has a phone after all
        if stale:
            return answer(phones.for_gm(replace(self._core.status(), refusal=stale)), 409)
        return self._desk.state(self._session.enter(order.command, "phone"))

    def _for_player(self, order: Order, token: str, stale: Refusal | None) -> Reply:
        session = self._session

        def carry_out() -> None:
            command = self._core.players.read(order.command, token)
            if stale:
                raise stale
            session.run(command)

        gms_own = session.refusal
        session.attempt(carry_out, "player")
        refusal, session.refusal = session.refusal, gms_own
        if not refusal:
            return self._desk.state(True, "players")
        state = phones.for_players(self._core.status())
        state.error, state.error_code = refusals.for_player(refusal, session.public), refusal.code
        return answer(state, 403 if refusal.code in rights.FORBIDDEN else 409)
