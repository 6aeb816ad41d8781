"""The GM's token."""

import hmac
import os
import secrets
from contextlib import suppress
from pathlib import Path

from companion.rules.refusal import BadInput, Refusal
from companion.storage.folder import write_whole


class Token:
    def __init__(self, folder: Path | None) -> None:
        self._path = folder / "token" if folder else None
        self._fixed = self.value = os.environ.get("TURNCRIER_TOKEN", "")
        self.refresh()
        if not self.value:
            self.value = secrets.token_urlsafe(16)
            with suppress(Refusal):  # on a failing disk, it serves for this evening
                self._keep(self.value)

    @property
    def is_fixed(self) -> bool:
        return bool(self._fixed)

    def refresh(self) -> None:
        """Follow the file, which `turncrier link --renew` may have rewritten."""
        if self._path and not self._fixed:
            with suppress(OSError, UnicodeError):
                self.value = self._path.read_text("ascii").strip() or self.value

    def matches(self, offered: str) -> bool:
        return hmac.compare_digest(offered.encode(errors="replace"), self.value.encode(errors="replace"))

    def renew(self) -> None:
        if self._fixed:
            raise BadInput("the token is set by TURNCRIER_TOKEN: change it there")
        value = secrets.token_urlsafe(16)
        self._keep(value)
        self.value = value

    def _keep(self, value: str) -> None:
        if self._path is None:
            return
        try:
            write_whole(self._path, f"{value}\n".encode())
        except OSError as error:
            raise BadInput(f"{self._path}: cannot keep the token: {error.strerror}") from None
