"""Networks, and the profiles by which NetworkManager joins one or raises the hotspot."""

import re
import secrets
from typing import Literal, NamedTuple

from hardware.network import HOTSPOT_ADDRESS
from hardware.worker import Unavailable

# "open" is any network that needs no password, also with OWE: that hides the air, but lets anyone in.
Security = Literal["open", "wpa-psk", "sae", "other"]
Profile = dict[str, dict[str, tuple[str, object]]]  # each value has its D-Bus signature
HOTSPOT_ID = "turncrier-hotspot"
_CHANNEL = 6  # which every country allows
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that is misread for another


class Network(NamedTuple):
    ssid: bytes
    signal: int  # out of 100
    security: Security
    hidden: bool = False

    @property
    def name(self) -> str:
        return name_of(self.ssid)


class Hotspot(NamedTuple):
    name: str
    password: str


def name_of(ssid: bytes) -> str:
    return ssid.decode(errors="backslashreplace")


def new_hotspot() -> Hotspot:
    mark, password = ("".join(secrets.choice(_LETTERS) for _ in range(length)) for length in (4, 12))
    return Hotspot(f"Turncrier-{mark}", password)


def why_not_open(name: str) -> str:
    """The pages travel as plain HTTP, so the Wi-Fi's password is all that guards the GM's token."""
    return f"{name} is an open network, where anyone nearby could take over the GM's page. Play needs no internet"


def check(network: Network, password: str) -> None:
    """What cannot work is refused while the phone is still there to hear it."""
    if not 0 < len(network.ssid) <= 32:
        raise Unavailable("that is too long for a network's name" if network.ssid else "give the network's name")
    if network.security == "other":
        raise Unavailable(f"{network.name} wants a user name, or uses WEP: Turncrier cannot join it")
    if network.security == "open":
        raise Unavailable(why_not_open(network.name))
    if not password:
        raise Unavailable(f"{network.name} needs a password")
    least = 8 if network.security == "wpa-psk" else 1
    if not (least <= len(password.encode()) <= 63 or re.fullmatch("[0-9a-fA-F]{64}", password)):
        raise Unavailable(f"a Wi-Fi password has from {least} to 63 characters")
    if re.search("[\0-\x1f]", password):
        raise Unavailable("a Wi-Fi password cannot hold a control character")


def to_join(network: Network, password: str) -> Profile:
    return {
        "connection": {"id": ("s", ascii(network.name)[1:-1]), "type": ("s", "802-11-wireless")},
        # Power saving, left on, holds up a phone's requests.
        "802-11-wireless": {"ssid": ("ay", network.ssid), "hidden": ("b", network.hidden), "powersave": ("u", 2)},
        "802-11-wireless-security": {"key-mgmt": ("s", network.security), "psk": ("s", password)},
    }


def to_raise(hotspot: Hotspot) -> Profile:
    addresses = [{"address": ("s", HOTSPOT_ADDRESS), "prefix": ("u", 24)}]
    return {
        "connection": {"id": ("s", HOTSPOT_ID), "type": ("s", "802-11-wireless"), "autoconnect": ("b", False)},
        "802-11-wireless": {
            "ssid": ("ay", hotspot.name.encode()),
            "mode": ("s", "ap"),
            "band": ("s", "bg"),
            "channel": ("u", _CHANNEL),
        },
        # Plain WPA2, with no protected management frames, suits old and new phones and the Pi's own radio.
        "802-11-wireless-security": {
            "key-mgmt": ("s", "wpa-psk"),
            "psk": ("s", hotspot.password),
            "proto": ("as", ["rsn"]),
            "pairwise": ("as", ["ccmp"]),
            "group": ("as", ["ccmp"]),
            "pmf": ("i", 1),
        },
        "ipv4": {"method": ("s", "shared"), "address-data": ("aa{sv}", addresses)},
        "ipv6": {"method": ("s", "disabled")},
    }
