"""What all the routes share: the way onto the loop's thread, and the states that they answer with."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

import msgspec

from companion.core import Core
from companion.rules.refusal import Refusal
from companion.views import phones, refusals
from companion.views.status import Status
from display.web.broadcast import Broadcast
from display.web.routes import Reply, failure

_PATIENCE = 5.0  # seconds


class Desk:
    def __init__(self, core: Core) -> None:
        self.core, self.session, self.broadcast = core, core.session, Broadcast()
        self._ready: tuple[Status, dict[str, bytes]] | None = None
        self.session.journal.meanwhile = self._get_ready

    def publish(self, status: Status) -> None:
        self.broadcast.publish(self._states_of(status))

    def _get_ready(self) -> None:
        """While a command waits for the disk, builds the states that will be sent if nothing else changes."""
        with suppress(Exception):  # if the fault is still there when the command is done, `publish` meets it
            self._states_of(self.core.status())

    def _states_of(self, status: Status) -> dict[str, bytes]:
        if not self._ready or self._ready[0] != status:
            states = {"gm": phones.for_gm(status), "players": phones.for_players(status)}
            self._ready = status, {audience: msgspec.json.encode(state) for audience, state in states.items()}
        return self._ready[1]

    def state(self, accepted: bool, audience: str = "gm") -> Reply:
        """On the loop's thread."""
        self.core.loop.publish()
        return Reply(200 if accepted else 409, self.broadcast.latest(audience))

    def attempt(self, act: Callable[[], None]) -> Reply:
        """For the GM, on the loop; answered as a command is."""
        return self.on_the_loop(lambda: self.state(self.session.attempt(act, "phone")))

    def on_the_loop(self, work: Callable[[], Reply]) -> Reply:
        reply: Future[Reply] = Future()

        def run() -> None:
            if reply.set_running_or_notify_cancel():
                reply.set_result(work())

        self.core.loop.post(run)
        try:
            return reply.result(_PATIENCE)
        except TimeoutError:
            return failure(503, "the table is not answering" + ", and nothing was done" * reply.cancel())


def refused(status: int, refusal: Refusal) -> Reply:
    return failure(status, refusals.for_gm(refusal))
