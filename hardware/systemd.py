"""Tells systemd that the service is ready, and still alive."""

import os
import socket
from contextlib import suppress


class Supervisor:
    def __init__(self) -> None:
        address = os.environ.get("NOTIFY_SOCKET", "")
        self._address = "\0" + address[1:] if address.startswith("@") else address
        microseconds = os.environ.get("WATCHDOG_USEC", "")
        self.watchdog = int(microseconds) / 1e6 if microseconds.isdigit() else 0.0
        self._fed = -1e9

    @property
    def present(self) -> bool:
        return bool(self._address)

    def say(self, message: str) -> None:
        if self.present:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as link:
                link.setblocking(False)
                link.sendto(message.encode(), self._address)

    def feed(self, now: float) -> None:
        """Call from the main loop alone, so that a hang there is noticed."""
        if self.watchdog and now - self._fed >= self.watchdog / 4:
            self._fed = now
            self.say("WATCHDOG=1")
