"""The names by which a phone can reach this machine, found without contacting anyone."""

import fcntl
import socket
from contextlib import suppress

HOTSPOT_ADDRESS = "10.42.0.1"
_GET_ADDRESS = 0x8915  # SIOCGIFADDR


def addresses() -> list[str]:
    """IPv4 addresses of the interfaces other than loopback: the hotspot's first, then Wi-Fi and Ethernet."""
    found = []
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        for _, name in sorted(socket.if_nameindex(), key=lambda interface: interface[1][0] not in "we"):
            with suppress(OSError):
                found.append(socket.inet_ntoa(fcntl.ioctl(probe, _GET_ADDRESS, name.encode().ljust(40, b"\0"))[20:24]))
    return sorted((address for address in found if not address.startswith("127.")), key=HOTSPOT_ADDRESS.__ne__)


def local_name() -> str:
    return socket.gethostname().partition(".")[0] + ".local"
