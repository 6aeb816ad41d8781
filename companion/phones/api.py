"""The game's side of the web server: it hands requests to the main loop, and publishes the states."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import msgspec

from companion.analysis import odds
from companion.app import App
from companion.phones.token import Token
from companion.rules import flow, registry
from companion.rules.refusal import Refusal
from companion.rules.secrecy import as_players_see_it
from companion.rules.sheets import RANGES, read_options
from companion.rules.state import Sheet, Table
from companion.rules.systems.savage_worlds import EDGES
from companion.storage import export
from companion.storage.table_files import parse_table
from companion.views import fight as present
from companion.views import refusals
from display.web.broadcast import Broadcast
from display.web.server import Order, Reply, failure
from vision.pictures import jpeg

_PATIENCE = 5.0  # seconds
_REMEMBERED_ORDERS = 200
_ODDS_WORK = 6_000  # combatant-rounds that a phone waits for
_SYSTEMS = {
    name: {
        "title": system.title,
        "keys": system.keys,
        "options": {key: option._asdict() for key, option in system.options.items()},
    }
    for name, system in registry.SYSTEMS.items()
}


class Api:
    def __init__(self, app: App, token: Token) -> None:
        self._app, self._token = app, token
        self.broadcast = Broadcast()
        self._done: dict[str, None] = {}  # the ids of recent orders
        self._simulating = threading.Lock()

    def publish(self) -> None:
        game = self._app.game
        players = present.state(as_players_see_it(game.fight), game.revision, None) | {
            "view": self._app.view("players")
        }
        self.broadcast.publish({"gm": msgspec.json.encode(self._gm_state()), "players": msgspec.json.encode(players)})

    def is_gm(self, token: str) -> bool:
        return self._token.matches(token)

    def command(self, order: Order) -> Reply:
        def carry_out() -> Reply:
            if order.id not in self._done:
                if order.revision is not None and order.revision != self._app.game.revision:
                    stale = f"revision {order.revision} is stale: the fight has moved on to {self._app.game.revision}"
                    return Reply(409, msgspec.json.encode(self._gm_state() | {"error": stale}))
                if not self._app.do(order.command):
                    return self._state(409)
                if order.id:
                    self._done = dict.fromkeys([*self._done, order.id[:100]][-_REMEMBERED_ORDERS:])
            return self._state(200)

        return self._on_main_loop(carry_out)

    def roster(self, data: bytes, name: str, join: bool) -> Reply:
        game, label = self._app.game, "".join(filter(str.isprintable, name))[-100:]
        try:
            own_system = label.lower().endswith(".toml")
            table = parse_table(data, label, None if own_system else game.fight.system)
        except Refusal as refusal:
            return failure(400, refusals.for_gm(refusal))
        table = table if own_system else Table(table.system, game.fight.options, table.sheets)
        return self._on_main_loop(
            lambda: self._state(200 if game.attempt(lambda: game.take_roster(label, table, join)) else 409)
        )

    def camera(self, raw: bool) -> Reply:
        eyes, observation = self._app.eyes, self._app.dealer.observation
        if not (eyes and observation):
            return failure(503, "the camera is not giving a picture")
        return Reply(
            200,
            jpeg(observation.picture, 95) if raw else eyes.live_view()[0] or jpeg(observation.picture, 60),
            "image/jpeg",
        )

    def advice(self) -> Reply:
        eyes, observation = self._app.eyes, self._app.dealer.observation
        cards = [sighting.card for sighting in observation.sightings if sighting.sure] if observation else []
        return Reply(200, msgspec.json.encode({"advice": eyes.live_view()[1] if eyes else [], "cards": cards}))

    def log(self, format: str) -> Reply:
        try:
            if format == "json":
                return Reply(
                    200,
                    msgspec.json.encode(
                        [line._asdict() for line in export.read_log(self._app.game.journal.path, most=300)]
                    ),
                )
            if format not in export.FORMATS:
                return failure(404, "the log comes as md, csv or json")
            text = export.FORMATS[format](export.read_log(self._app.game.journal.path))
        except Refusal as refusal:
            return failure(503, refusals.for_gm(refusal))
        return Reply(200, text.encode(), "text/csv" if format == "csv" else "text/markdown")

    def odds(self, system: str, given: dict[str, str]) -> Reply:
        fight = self._app.game.fight
        sheets = tuple(combatant.sheet for combatant in fight.roster if combatant.standing)
        try:
            chosen = registry.named(system)
            table = Table(chosen.name, read_options(chosen, given), sheets)
        except Refusal as refusal:
            return failure(400, refusals.for_gm(refusal))
        if not sheets:
            return failure(409, "nobody is in the fight")
        if not self._simulating.acquire(timeout=_PATIENCE):
            return failure(503, "other odds are being worked out")
        try:
            return Reply(200, msgspec.json.encode(odds.simulate(table, max(30, _ODDS_WORK // len(sheets)), seed=0)))
        finally:
            self._simulating.release()

    def renew_token(self) -> Reply:
        try:
            self._token.renew()
        except Refusal as refusal:
            return failure(409, refusals.for_gm(refusal))
        self.broadcast.hang_up("gm")
        return Reply(200, msgspec.json.encode({"token": self._token.value}))

    def _gm_state(self) -> dict[str, Any]:
        game = self._app.game
        fight, system = game.fight, flow.system_of(game.fight)
        setup = {
            "system": fight.system,
            "options": fight.options,
            "roster": [msgspec.structs.asdict(combatant.sheet) for combatant in fight.roster],
            "saved": {
                label: [sheet.name for sheet in table.sheets[:12]] for label, table in game.journal.rosters.items()
            },
            "systems": _SYSTEMS,
            "ranges": RANGES,
            "edges": EDGES,
            "blank": msgspec.structs.asdict(Sheet("")),
            "takes": {"cards": bool(system.deals), "rolls": system.takes_rolls, "scores": system.takes_scores},
        }
        extras = {"view": self._app.view("gm"), "setup": setup, "undo": game.last_command}
        return present.state(fight, game.revision, game.error) | extras

    def _state(self, status: int) -> Reply:
        self._app.refresh()
        return Reply(status, self.broadcast.latest("gm"))

    def _on_main_loop(self, work: Callable[[], Reply]) -> Reply:
        reply: Future[Reply] = Future()

        def run() -> None:
            if reply.set_running_or_notify_cancel():
                self._app.invite = False  # the GM has found the page
                reply.set_result(work())

        self._app.post(run)
        try:
            return reply.result(_PATIENCE)
        except TimeoutError:
            return failure(503, "the table is not answering" + ", and nothing was done" * reply.cancel())
