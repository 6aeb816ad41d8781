"""The loop's side of the appliance's Wi-Fi."""

import logging

from msgspec import Struct

from companion.core import Core
from companion.devices.part import Part
from companion.rules.refusal import BadInput
from companion.storage.journal import Journal
from hardware.network import HOTSPOT_ADDRESS
from hardware.wifi.keeper import Keeper
from hardware.wifi.probes import Probes
from hardware.wifi.profiles import Hotspot, new_hotspot

log = logging.getLogger(__name__)
_FAILURE = "Wi-Fi"  # the source of that warning


class _Key(Struct, frozen=True):
    name: str = ""
    password: str = ""


def own_hotspot(journal: Journal) -> Hotspot | None:
    """It is made at the appliance's first start, which is its installation."""
    key = journal.kept("hotspot", _Key()).value
    return Hotspot(key.name, key.password) if key.password else None


def renew_hotspot(journal: Journal) -> Hotspot:
    hotspot = new_hotspot()
    journal.kept("hotspot", _Key()).change(**hotspot._asdict())
    return hotspot


class NetworkInput:
    def __init__(self, core: Core, host: str, port: int) -> None:
        """`host` and `port` are where the pages are served."""
        self._core, self._host, self._port, self._part = core, host, port, Part(core)
        hotspot = own_hotspot(core.session.journal) or renew_hotspot(core.session.journal)
        self.keeper = Keeper(hotspot, self._part.reporter("Network"), core.clock)
        self._probes: Probes | None = None
        self._was_up, self._failure = False, ""
        self._part.workers.append(self.keeper)
        self._part.hook(core.loop.chores, self._tend)

    @property
    def hotspot(self) -> Hotspot | None:
        """While it is up."""
        link = self.keeper.wifi.link
        return self.keeper.hotspot if link and link.state == "hotspot" else None

    @property
    def joined(self) -> str:
        """The name of the network that it is on."""
        link = self.keeper.wifi.link
        return link.name if link and link.state == "joined" else ""

    def start(self, may_raise: bool) -> None:
        self.keeper.may_raise = may_raise
        self._part.start()

    def allow(self, may_raise: bool) -> None:
        link = self.keeper.wifi.link
        if not may_raise and link and (self.hotspot or not (link.wired or link.state == "joined")):
            raise BadInput("the hotspot is the way in just now: join another network first")
        self.keeper.may_raise = may_raise

    def close(self) -> None:
        """The hotspot stays up, so that the phones are still on it after a restart."""
        self._part.close()
        self._answer_probes(False)

    def _tend(self) -> None:
        if (up := bool(self.hotspot)) != self._was_up:
            self._was_up = up
            self._answer_probes(up)
        if (failure := self.keeper.wifi.failure) != self._failure:
            self._failure = failure
            self._core.board.withdraw(_FAILURE)
            if failure:
                self._core.board.warn(_FAILURE, failure)

    def _answer_probes(self, up: bool) -> None:
        if self._probes:
            self._probes.close()
        try:
            self._probes = Probes(self._host, f"http://{HOTSPOT_ADDRESS}:{self._port}/") if up else None
        except OSError as error:
            self._probes = None
            log.warning("Port 80 cannot be had, so phones may leave the hotspot: %s", error.strerror)
