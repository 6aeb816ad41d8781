"""Waitress stores a whole body before any route sees it. This decides from the headers alone how much it may store."""

import copy
import io
import json
from typing import Any

from waitress.parser import HTTPRequestParser
from waitress.receiver import FixedStreamReceiver
from waitress.utilities import RequestEntityTooLarge

from display.web.routes import SMALL, Api, Limit, bearer

_SLACK = 1_000_000  # bytes over the limit that a body of unknown length may reach
_MOST_DRAINED = 64_000_000  # a client that is cut off while it sends never reads why


class _Drain(io.BytesIO):
    def append(self, data: bytes) -> None:
        pass

    def getfile(self) -> io.BytesIO:
        return self


class _TooLarge(RequestEntityTooLarge):
    def to_response(self, ident: str | None = None) -> Any:
        return (
            f"{self.code} {self.reason}",
            [("Content-Type", "application/json")],
            json.dumps({"error": self.body}).encode(),
        )


def parser_for(api: Api) -> type[HTTPRequestParser]:
    limits = {route.rule: route.limit for route in api.routes if route.limit != SMALL}

    class Parser(HTTPRequestParser):
        path: str
        limit: Limit = SMALL

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            if api.is_gm(bearer(self.headers.get("AUTHORIZATION", ""))):
                self.limit = limits.get(self.path, SMALL)
            self.adj = copy.copy(self.adj)
            self.adj.max_request_body_size = self.limit.bytes + _SLACK
            if self.limit.bytes < self.content_length < _MOST_DRAINED:  # the route refuses it, by its length
                self.body_rcv = FixedStreamReceiver(self.content_length, _Drain())  # type: ignore[arg-type]
                self.adj.max_request_body_size = _MOST_DRAINED

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            if isinstance(self.error, RequestEntityTooLarge):
                self.error = _TooLarge(self.limit.refusal)
            return consumed

    return Parser
