"""The Wi-Fi radio, as NetworkManager works it."""

import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from hardware.wifi.bus import MANAGER, Bus, Gone
from hardware.wifi.profiles import HOTSPOT_ID, Network, Profile, Security, name_of
from hardware.worker import Absent, Unavailable

# NetworkManager's numbers, from nm-dbus-interface.h
_ETHERNET, _WIFI = 1, 2
_UNMANAGED, _UNAVAILABLE, _PREPARING, _ACTIVATED, _FAILED = 10, 20, 40, 100, 120  # of a device
_ACTIVATING, _ACTIVE = 1, 2  # of a connection
_PSK, _SAE, _OWE, _OWE_BESIDE_OPEN = 0x100, 0x400, 0x800, 0x1000
_TO_DISK = 1
_REASONS = {
    5: "it gave no address",
    7: "the password is wrong",
    8: "the password is wrong, or the signal too weak",
    11: "it did not answer",
    18: "dnsmasq did not start",
    19: "dnsmasq did not start",
    53: "it is not in range",
}
_SCAN_SECONDS, _JOIN_SECONDS, _GLANCE = 15.0, 90.0, 0.25


class NotJoined(Unavailable):
    pass


class Link(NamedTuple):
    state: Literal["blocked", "idle", "joining", "joined", "hotspot"]
    wired: bool  # another interface has a network
    name: str = ""
    profile: str = ""  # its path
    open: bool = False


class Known(NamedTuple):
    name: str
    open: bool  # it has no password, or only WEP's, which is broken in minutes


class Radio:
    def __init__(self, bus: Bus, stop: threading.Event) -> None:
        self._bus, self._stop = bus, stop
        radios = [(path, device) for path, device in self._devices() if device["DeviceType"] == _WIFI]
        if not radios:
            raise Absent("this machine has no Wi-Fi")
        self._path, device = radios[0]
        self._interface = device["Interface"]

    def link(self) -> Link:
        devices = dict(self._devices())
        if (own := devices.pop(self._path, None)) is None:
            raise Unavailable("the Wi-Fi radio has gone")
        wired = any(d["State"] == _ACTIVATED and d["DeviceType"] in (_ETHERNET, _WIFI) for d in devices.values())
        if own["State"] == _UNAVAILABLE and not self._bus.properties(MANAGER)["WirelessEnabled"]:
            return Link("blocked", wired)
        if _PREPARING <= own["State"] <= _ACTIVATED and own["ActiveConnection"] != "/":
            with suppress(Gone):
                active = self._bus.properties(own["ActiveConnection"], "Connection.Active")
                profile = active["Connection"]
                name, is_open = _known(self._settings(profile))
                if own["State"] < _ACTIVATED:
                    return Link("joining", wired, name, profile, is_open)
                return Link("hotspot" if active["Id"] == HOTSPOT_ID else "joined", wired, name, profile, is_open)
        return Link("joining" if own["State"] == _UNAVAILABLE else "idle", wired)

    def known(self) -> dict[str, Known]:
        """Returns each profile's network, by its path."""
        networks = {}
        for path in self._bus.call(f"{MANAGER}/Settings", "Settings.ListConnections")[0]:
            with suppress(Unavailable):  # it has gone, or is one user's own
                settings = self._settings(path)
                if (wireless := settings.get("802-11-wireless")) and wireless.get("mode") != "ap":
                    networks[path] = _known(settings)
        return networks

    def scan(self) -> None:
        """Not as the hotspot, which cannot."""
        before, deadline = self._radio()["LastScan"], time.monotonic() + _SCAN_SECONDS
        with suppress(Unavailable):  # it is busy joining
            self._bus.call(self._path, "Device.Wireless.RequestScan", "a{sv}", {})
            while self._radio()["LastScan"] == before and time.monotonic() < deadline and not self._stop.wait(_GLANCE):
                pass

    def in_range(self) -> list[Network]:
        """The strongest first, and each name once."""
        networks: list[Network] = []
        for path in self._radio()["AccessPoints"]:
            with suppress(Gone):
                point = self._bus.properties(path, "AccessPoint")
                networks += [Network(point["Ssid"], point["Strength"], _security(point))] * any(point["Ssid"])
        strongest = {network.ssid: network for network in sorted(networks, key=lambda network: network.signal)}
        return sorted(strongest.values(), key=lambda network: -network.signal)

    def has_phones(self) -> bool:
        """NetworkManager does not know who is on a hotspot. In doubt, someone is."""
        try:
            dump = subprocess.run(["iw", "dev", self._interface, "station", "dump"], capture_output=True, timeout=5)
        except (OSError, subprocess.TimeoutExpired):
            return True
        return bool(dump.returncode or dump.stdout.strip())

    def activate(self, profile: Profile | str) -> str:
        """Returns the profile's path, once it works. A new one goes with its connection, unless it is kept."""
        with self._bus.signals(self._path, "Device", "StateChanged") as changes:
            if isinstance(profile, str):
                path, (active,) = (
                    profile,
                    self._bus.call(MANAGER, "ActivateConnection", "ooo", profile, self._path, "/"),
                )
            else:
                arguments = profile, self._path, "/", {"persist": ("s", "volatile")}
                path, active, _ = self._bus.call(MANAGER, "AddAndActivateConnection2", "a{sa{sv}}ooa{sv}", *arguments)
            deadline = time.monotonic() + _JOIN_SECONDS
            with suppress(Gone):
                while (state := self._bus.properties(active, "Connection.Active")["State"]) <= _ACTIVATING:
                    if self._stop.wait(_GLANCE) or time.monotonic() > deadline:
                        raise NotJoined("it did not answer")
                if state == _ACTIVE:
                    return path
            reason = next((change.body[2] for change in changes if change.body[0] == _FAILED), 0)
        raise NotJoined(_REASONS.get(reason, f"NetworkManager gave up (reason {reason})"))

    def leave(self) -> None:
        """Unlike disconnecting the device, this lets NetworkManager join a known network by itself."""
        with suppress(Gone):
            if (active := self._bus.properties(self._path, "Device")["ActiveConnection"]) != "/":
                self._bus.call(MANAGER, "DeactivateConnection", "o", active)

    def keep(self, profile: str) -> None:
        self._bus.call(profile, "Settings.Connection.Update2", "a{sa{sv}}ua{sv}", {}, _TO_DISK, {})

    def forget(self, profile: str) -> None:
        with suppress(Gone):
            self._bus.call(profile, "Settings.Connection.Delete")

    def _devices(self) -> Iterator[tuple[str, dict[str, Any]]]:
        for path in self._bus.call(MANAGER, "GetDevices")[0]:
            with suppress(Gone):
                if (device := self._bus.properties(path, "Device"))["State"] > _UNMANAGED:
                    yield path, device

    def _radio(self) -> dict[str, Any]:
        return self._bus.properties(self._path, "Device.Wireless")

    def _settings(self, profile: str) -> dict[str, dict[str, Any]]:
        (settings,) = self._bus.call(profile, "Settings.Connection.GetSettings")
        return {name: {key: value for key, (_, value) in section.items()} for name, section in settings.items()}


def _known(settings: dict[str, dict[str, Any]]) -> Known:
    keys = settings.get("802-11-wireless-security", {}).get("key-mgmt", "none")  # WEP's is "none" too
    return Known(name_of(settings["802-11-wireless"]["ssid"]), keys in ("none", "owe"))


def _security(point: dict[str, Any]) -> Security:
    flags = point["WpaFlags"] | point["RsnFlags"]
    if flags & (_PSK | _SAE):
        return "wpa-psk" if flags & _PSK else "sae"
    if flags & (_OWE | _OWE_BESIDE_OPEN):
        return "open"
    return "other" if point["Flags"] & 1 or flags else "open"
