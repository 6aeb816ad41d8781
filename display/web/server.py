"""The pages and the HTTP API."""

import logging
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import msgspec
from flask import Flask, Response, abort, request
from waitress import create_server, wasyncore  # type: ignore[attr-defined]
from werkzeug.exceptions import HTTPException

from display.web.broadcast import MOST_STREAMS, Broadcast, Full

LARGEST_BODY = 64_000
PAGES = Path(__file__).parents[1] / "pages"
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class Order(msgspec.Struct):
    command: str
    revision: int | None = None
    id: str | None = None  # an order that repeats a recent id is not carried out again


class Reply(NamedTuple):
    status: int
    body: bytes
    type: str = "application/json"


class Api(Protocol):
    """What the pages may ask of the game. These are called on the server's threads."""

    def is_gm(self, token: str) -> bool: ...
    def command(self, order: Order) -> Reply: ...
    def roster(self, data: bytes, name: str, join: bool, name_column: int | None) -> Reply: ...
    def camera(self, raw: bool) -> Reply: ...
    def advice(self) -> Reply: ...
    def log(self, format: str) -> Reply: ...
    def odds(self, system: str, given: dict[str, str]) -> Reply: ...
    def renew_token(self) -> Reply: ...


def failure(status: int, error: str) -> Reply:
    return Reply(status, msgspec.json.encode({"error": error}))


def _send(reply: Reply) -> Response:
    return Response(reply.body, reply.status, {"Cache-Control": "no-store"}, mimetype=reply.type)


def create_app(api: Api, broadcast: Broadcast) -> Flask:
    app = Flask(__name__, static_folder=PAGES, static_url_path="/pages")
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY

    def audience() -> str:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        return "gm" if scheme.lower() == "bearer" and api.is_gm(token.strip()) else "players"

    def for_gm(method: str, route: str, answer: Callable[..., Reply]) -> None:
        def view(**parts: str) -> Response:
            if audience() != "gm":
                abort(401, "this needs the GM's token")
            return _send(answer(**parts))

        app.add_url_rule(route, route, view, methods=[method])

    def command() -> Reply:
        try:
            return api.command(msgspec.json.decode(request.get_data(), type=Order))
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return failure(400, f'the body must be JSON such as {{"command": "next"}}: {error}')

    def roster() -> Reply:
        column = request.args.get("column", type=int)
        if "column" in request.args and (column or 0) < 1:
            return failure(400, "column must be a whole number from 1")
        return api.roster(request.get_data(), request.args.get("name", "roster.csv"), "join" in request.args, column)

    def events() -> Response:
        who = audience()
        try:
            place = broadcast.join(who)
        except Full:
            abort(503, f"{MOST_STREAMS[who]} players' pages are open already: close one")
        gone = request.environ.get("waitress.client_disconnected", bool)
        response = Response(
            broadcast.events(who, place, gone), headers={"Cache-Control": "no-store"}, mimetype="text/event-stream"
        )
        response.call_on_close(lambda: broadcast.leave(who, place))
        return response

    app.add_url_rule("/", "players", lambda: app.send_static_file("players.html"))
    app.add_url_rule("/gm", "gm", lambda: app.send_static_file("gm.html"))
    app.add_url_rule("/api/state", "state", lambda: _send(Reply(200, broadcast.latest(audience()))))
    app.add_url_rule("/api/events", "events", events)
    for_gm("POST", "/api/command", command)
    for_gm("POST", "/api/roster", roster)
    for_gm("POST", "/api/token", api.renew_token)
    for_gm("GET", "/api/camera.jpg", lambda: api.camera("raw" in request.args))
    for_gm("GET", "/api/camera", api.advice)
    for_gm("GET", "/api/log.<format>", api.log)
    for_gm("GET", "/api/odds/<system>", lambda system: api.odds(system, request.args.to_dict()))

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> Response:
        text = "the body is larger than the limit of 64 kB" if error.code == 413 else error.description
        response = _send(failure(error.code or 500, text or ""))
        if error.code == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    @app.after_request
    def harden(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    return app


class Server:
    def __init__(self, host: str, port: int, api: Api, broadcast: Broadcast) -> None:
        """Raises OSError if the address cannot be had."""
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        self.host, self.port = listener.getsockname()[:2]
        self._broadcast = broadcast
        self._channels: dict[int, Any] = {}
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._server: Any = create_server(
            create_app(api, broadcast),
            self._channels,
            sockets=[listener],
            threads=sum(MOST_STREAMS.values()) + 6,  # each stream holds one, and commands must still get through
            max_request_body_size=1_000_000,  # below this the refusal is ours, and names the limit
            outbuf_high_watermark=2_000_000,
            connection_limit=400,
            channel_timeout=30,
            cleanup_interval=10,
            channel_request_lookahead=1,  # lets a stream notice that its phone has gone
            asyncore_use_poll=True,
            ident="Turncrier",
        )
        self._thread = threading.Thread(target=self._server.run, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._broadcast.hang_up()
        with suppress(OSError):  # the loop can close its trigger before the pull has returned
            self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._channels))
        self._thread.join(0.5)
        self._server.task_dispatcher.shutdown(timeout=0.5)
