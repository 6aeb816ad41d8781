"""Calls to NetworkManager over D-Bus, where a name or a password is only ever a value."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, Message, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import unwrap_msg

from hardware.worker import Absent, Unavailable

MANAGER = "/org/freedesktop/NetworkManager"
_NAME = "org.freedesktop.NetworkManager"
_PATIENCE = 25.0  # seconds, as D-Bus's own library waits
_NOT_RUNNING = "NetworkManager is not running"


class Gone(Unavailable):
    """An object went between two calls, as an access point or a failed connection does."""


class Bus:
    def __init__(self) -> None:
        try:
            self._link = open_dbus_connection("SYSTEM", auth_timeout=_PATIENCE)
        except OSError:
            raise Absent(_NOT_RUNNING) from None

    def close(self) -> None:
        self._link.close()

    def call(self, path: str, method: str, signature: str | None = None, *arguments: object) -> Any:
        """`method` has before it what its interface adds to NetworkManager's name, as in `Device.Disconnect`."""
        interface, _, member = f"{_NAME}.{method}".rpartition(".")
        return self._ask(new_method_call(DBusAddress(path, _NAME, interface), member, signature, arguments))

    def properties(self, path: str, interface: str = "") -> dict[str, Any]:
        address = DBusAddress(path, _NAME, "org.freedesktop.DBus.Properties")
        (found,) = self._ask(new_method_call(address, "GetAll", "s", (f"{_NAME}.{interface}".rstrip("."),)))
        return {key: value for key, (_, value) in found.items()}

    @contextmanager
    def signals(self, path: str, interface: str, member: str) -> Iterator[deque[Message]]:
        """They gather while other calls are made."""
        rule = MatchRule(type="signal", path=path, interface=f"{_NAME}.{interface}", member=member)
        self._ask(message_bus.AddMatch(rule))
        try:
            with self._link.filter(rule, bufsize=100) as heard:
                yield heard
        finally:
            self._ask(message_bus.RemoveMatch(rule))

    def _ask(self, message: Message) -> Any:
        try:
            return unwrap_msg(self._link.send_and_get_reply(message, timeout=_PATIENCE))
        except OSError:
            raise Unavailable("NetworkManager does not answer") from None
        except DBusErrorResponse as error:
            kind = error.name.rpartition(".")[2]
            if kind in ("ServiceUnknown", "NameHasNoOwner", "NoSuchUnit"):
                raise Absent(_NOT_RUNNING) from None
            if kind in ("PermissionDenied", "AccessDenied"):
                raise Unavailable("no permission to change the network: run the installer again") from None
            fault = Gone if kind in ("UnknownMethod", "UnknownObject", "ConnectionNotActive") else Unavailable
            raise fault(f"NetworkManager refused: {error.data[0] if error.data else kind}") from None
