"""Joining and forgetting Wi-Fi networks from the GM's phone. No reply has the password of one."""

from collections.abc import Callable

from msgspec import Struct

from companion.devices.machine import Machine
from display.web.routes import Call, Reply, Route, answer, failure
from hardware import network
from hardware.wifi.keeper import TRIAL, Keeper
from hardware.wifi.profiles import Security
from hardware.worker import Unavailable

_NOT_OURS = "only the installed service manages this machine's network"


class SeatRequest(Struct):
    name: str
    password: str = ""


class InRange(Struct):
    name: str
    signal: int
    security: Security


class NetworkForm(Struct):
    state: str  # as hardware.wifi.radio.Link has it, or "" with no Wi-Fi
    name: str
    wired: bool
    in_range: list[InRange]
    known: list[str]
    known_open: list[str]  # those of them that are not joined, since they have no password
    joining: str
    failure: str
    hotspot: str
    hotspot_password: str
    local_name: str
    trial: int  # seconds


class Networks:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.routes = [
            Route("GET", "/api/network", lambda _: self._do(str)),
            Route("POST", "/api/network/scan", lambda _: self._do(Keeper.look_around)),
            Route("POST", "/api/network/join", self._join),
            Route("POST", "/api/network/forget", self._forget),
        ]

    def _join(self, call: Call) -> Reply:
        wish = call.json(SeatRequest, '{"name": "Home", "password": "..."}')
        return self._do(lambda keeper: keeper.move_to(wish.name, wish.password))

    def _forget(self, call: Call) -> Reply:
        name = call.json(SeatRequest, '{"name": "Home"}').name
        return self._do(lambda keeper: keeper.forget(name))

    def _do(self, order: Callable[[Keeper], object]) -> Reply:
        if not self._machine.network:
            return failure(409, _NOT_OURS)
        try:
            order(keeper := self._machine.network.keeper)
        except Unavailable as why:
            return failure(409, str(why))
        wifi = keeper.wifi
        return answer(
            NetworkForm(
                state=wifi.link.state if wifi.link else "",
                name=wifi.link.name if wifi.link else "",
                wired=bool(wifi.link and wifi.link.wired),
                in_range=[InRange(one.name, one.signal, one.security) for one in wifi.in_range],
                known=list(wifi.known),
                known_open=[name for name in wifi.known if name not in wifi.protected],
                joining=keeper.joining,
                failure=wifi.failure,
                hotspot=keeper.hotspot.name,
                hotspot_password=keeper.hotspot.password,
                local_name=network.local_name(),
                trial=TRIAL,
            )
        )
