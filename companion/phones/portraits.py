"""The GM gives a portrait, and every page that shows its bearer can fetch it."""

import threading

from companion.phones.desk import Desk, refused
from companion.rules.refusal import Refusal
from companion.rules.values import read_name
from companion.storage.portraits import portrait_of
from companion.storage.thumbnails import made_small
from display.web.routes import Call, Limit, Reply, Route, answer, failure

_LIMIT = Limit(25_000_000, "the picture is larger than the limit of 25 MB")


class Portraits:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._portraits = desk, desk.core.portraits
        self._decoding = threading.Lock()  # one large picture takes as much memory as all the rest
        self.routes = [
            Route("POST", "/api/portrait", self._keep, limit=_LIMIT),
            Route("DELETE", "/api/portrait", self._drop),
            Route("GET", "/api/portraits/<digest>.jpg", self._fetch, lambda _: True),
        ]

    def _keep(self, call: Call) -> Reply:
        try:
            name = read_name(call.query.get("name", ""))
            with self._decoding:
                picture = made_small(call.body)
        except Refusal as refusal:
            return refused(400, refusal)
        reply = self._desk.attempt(lambda: self._portraits.keep(name, picture))
        return answer({"portrait": portrait_of(name, self._portraits.index)}) if reply.status == 200 else reply

    def _drop(self, call: Call) -> Reply:
        return self._desk.attempt(lambda: self._portraits.drop(read_name(call.query.get("name", ""))))

    def _fetch(self, _: Call, digest: str) -> Reply:
        picture = self._portraits.picture(digest)
        return Reply(200, picture, "image/jpeg", lasting=True) if picture else failure(404, "there is no such portrait")
