"""The pages and the routes of the HTTP API."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec
from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from display.web.broadcast import MOST_STREAMS, Broadcast, Connection, Full

LARGEST_BODY = 64_000
CONNECTION = "turncrier.connection"  # a key of the WSGI environment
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
    def camera(self, raw: bool, of_dice: bool) -> Reply: ...
    def advice(self, of_dice: bool) -> Reply: ...
    def log(self, format: str) -> Reply: ...
    def odds(self, system: str, given: dict[str, str], gone: Callable[[], bool]) -> Reply: ...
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

    def phone() -> Connection:
        connection: Connection = request.environ[CONNECTION]
        return connection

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
        stream = broadcast.events(who, place, phone())
        response = Response(stream, headers={"Cache-Control": "no-store"}, mimetype="text/event-stream")
        response.call_on_close(lambda: broadcast.leave(who, place))
        return response

    app.add_url_rule("/", "players", lambda: app.send_static_file("players.html"))
    app.add_url_rule("/gm", "gm", lambda: app.send_static_file("gm.html"))
    app.add_url_rule("/api/state", "state", lambda: _send(Reply(200, broadcast.latest(audience()))))
    app.add_url_rule("/api/events", "events", events)
    for_gm("POST", "/api/command", command)
    for_gm("POST", "/api/roster", roster)
    for_gm("POST", "/api/token", api.renew_token)
    for_gm("GET", "/api/camera.jpg", lambda: api.camera("raw" in request.args, "dice" in request.args))
    for_gm("GET", "/api/camera", lambda: api.advice("dice" in request.args))
    for_gm("GET", "/api/log.<format>", api.log)
    for_gm("GET", "/api/odds/<system>", lambda system: api.odds(system, request.args.to_dict(), phone().gone))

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
