"""The GM chooses a PIN, and later gives it for their token."""

from msgspec import Struct

from companion.phones.desk import Desk, refused
from companion.phones.token import Token
from companion.rules.refusal import Refusal
from companion.views import phrases
from display.web.routes import Call, Reply, Route, answer

_EXAMPLE = '{"pin": "4711"}'


class PinForm(Struct):
    pin: str


class Login:
    def __init__(self, desk: Desk, token: Token) -> None:
        self._desk, self._token, self._pin = desk, token, desk.core.pages.pin
        self.routes = [
            Route("POST", "/api/pin", self._choose),
            Route("GET", "/api/login", self._ways_in, lambda _: True),
            Route("POST", "/api/login", self._log_in, lambda _: True),
        ]

    def _ways_in(self, _: Call) -> Reply:
        return answer({"has_pin": self._pin.is_set, "may_renew_token": not self._token.is_fixed})

    def _choose(self, call: Call) -> Reply:
        pin = call.json(PinForm, _EXAMPLE).pin

        def choose() -> Reply:
            try:
                self._pin.choose(pin)
            except Refusal as refusal:
                return refused(400, refusal)
            return self._desk.state(True)

        return self._desk.on_the_loop(choose)

    def _log_in(self, call: Call) -> Reply:
        guess, core = call.json(PinForm, _EXAMPLE).pin, self._desk.core

        def log_in() -> Reply:
            try:
                self._pin.check(guess)
            except Refusal as refusal:
                if refusal.code == "wrong-pin":
                    core.board.warn("PIN", phrases.WRONG_PINS.format(self._pin.wrong_guesses), public="")
                return refused(429 if refusal.code == "too-many-guesses" else 401, refusal)
            core.board.withdraw("PIN")
            core.pages.stop_recovery()
            return answer({"token": self._token.value})

        return self._desk.on_the_loop(log_in)
