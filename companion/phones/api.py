"""The game's side of the web server: it hands requests to the loop, and publishes the states."""

from collections.abc import Callable
from concurrent.futures import Future

import msgspec
from msgspec.structs import replace

from companion.core import Core
from companion.game.commands import TakeRoster
from companion.inputs.camera import CameraInput
from companion.inputs.dice import DiceInput
from companion.phones.odds import PhoneOdds
from companion.phones.token import Token
from companion.rules.refusal import Refusal
from companion.storage import export, logs
from companion.storage.spreadsheets import NoHeader
from companion.storage.table_files import parse_table
from companion.views import phones, refusals
from companion.views.status import Status
from display.web.broadcast import Broadcast
from display.web.routes import Order, Reply, failure
from vision.dice.aim import names
from vision.pictures import jpeg

_PATIENCE = 5.0  # seconds
_REMEMBERED_ORDERS = 200
_LOG_LINES = 300  # that the page shows


class Api:
    def __init__(self, core: Core, token: Token) -> None:
        self._core, self._session, self._token = core, core.session, token
        self.broadcast = Broadcast()
        self._done: dict[str, None] = {}  # the ids of recent orders
        self._odds = PhoneOdds()

    # On the loop's thread

    def publish(self, status: Status) -> None:
        states = {"gm": phones.for_gm(status), "players": phones.for_players(status)}
        self.broadcast.publish({audience: msgspec.json.encode(state) for audience, state in states.items()})

    def follow_token(self) -> None:
        before = self._token.value
        self._token.refresh()
        if self._token.value != before:
            self.broadcast.hang_up("gm")

    # On the server's threads

    def is_gm(self, token: str) -> bool:
        return self._token.matches(token)

    def command(self, order: Order) -> Reply:
        def carry_out() -> Reply:
            id = (order.id or "")[:100]
            if id in self._done:
                return self._state(True)
            if order.revision not in (None, self._session.revision):
                stale = Refusal("stale", theirs=order.revision, ours=self._session.revision)
                return Reply(409, msgspec.json.encode(phones.for_gm(replace(self._core.status(), refusal=stale))))
            if (accepted := self._session.enter(order.command, "phone")) and id:
                self._done = dict.fromkeys([*self._done, id][-_REMEMBERED_ORDERS:])
            return self._state(accepted)

        return self._on_the_loop(carry_out)

    def roster(self, data: bytes, name: str, join: bool, name_column: int | None) -> Reply:
        fight, label, notices = self._session.fight, "".join(filter(str.isprintable, name))[-100:], list[str]()
        own_system = label.lower().endswith(".toml")
        try:
            table = parse_table(data, label, None if own_system else fight.system, notices.append, name_column)
        except Refusal as refusal:
            columns = refusal.columns if isinstance(refusal, NoHeader) else {}
            return Reply(400, msgspec.json.encode(phones.UploadRefused(refusals.for_gm(refusal), columns)))
        take = TakeRoster(table if own_system else replace(table, options=fight.options), label, join, sender="phone")

        def carry_out() -> Reply:
            self._core.board.withdraw("Upload")
            if (accepted := self._session.do(take)) and notices:
                self._core.board.warn("Upload", f"Uploaded {'. '.join(notices)}", public="")
            return self._state(accepted)

        return self._on_the_loop(carry_out)

    def camera(self, raw: bool, of_dice: bool) -> Reply:
        camera = self._camera(of_dice)
        if not (camera.reader and (shot := camera.shot)):
            return failure(503, refusals.for_gm(Refusal("no-picture")))
        if raw:
            return Reply(200, jpeg(shot.picture, 95), "image/jpeg")
        camera.phone.shown()
        return Reply(200, camera.reader.live.ask().picture or jpeg(shot.picture, 60), "image/jpeg")

    def advice(self, of_dice: bool) -> Reply:
        camera, dice = self._camera(of_dice), self._core.dice
        look = self._core.camera.look if camera is not dice else None
        cards = [sighting.card for sighting in look.sightings if sighting.sure] if look else []
        lying = names(seen.dice) if (seen := dice.look) and (camera is dice) == dice.own_camera else ()
        advice = camera.reader.live.ask().advice if camera.reader else ()
        return Reply(200, msgspec.json.encode(phones.CameraReport(advice, cards, list(lying))))

    def _camera(self, of_dice: bool) -> CameraInput | DiceInput:
        return self._core.dice if of_dice and self._core.dice.own_camera else self._core.camera

    def log(self, format: str) -> Reply:
        if format not in ("json", *export.FORMATS):
            return failure(404, "the log comes as md, csv or json")
        try:
            lines = logs.read_log(self._session.journal.path, most=_LOG_LINES if format == "json" else -1)
        except Refusal as refusal:
            return failure(503, refusals.for_gm(refusal))
        if format == "json":
            return Reply(200, msgspec.json.encode([phones.LogLine(*line[:5]) for line in lines]))
        return Reply(200, export.FORMATS[format](lines).encode(), "text/csv" if format == "csv" else "text/markdown")

    def odds(self, system: str, given: dict[str, str], gone: Callable[[], bool]) -> Reply:
        return self._odds.answer(self._session.fight, system, given, gone)

    def renew_token(self) -> Reply:
        try:
            self._token.renew()
        except Refusal as refusal:
            return failure(409, refusals.for_gm(refusal))
        self.broadcast.hang_up("gm")
        return Reply(200, msgspec.json.encode({"token": self._token.value}))

    def _state(self, accepted: bool) -> Reply:
        self._core.loop.publish()
        return Reply(200 if accepted else 409, self.broadcast.latest("gm"))

    def _on_the_loop(self, work: Callable[[], Reply]) -> Reply:
        reply: Future[Reply] = Future()

        def run() -> None:
            if reply.set_running_or_notify_cancel():
                self._core.pages.gm_has_joined()
                reply.set_result(work())

        self._core.loop.post(run)
        try:
            return reply.result(_PATIENCE)
        except TimeoutError:
            return failure(503, "the table is not answering" + ", and nothing was done" * reply.cancel())
