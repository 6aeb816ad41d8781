"""How a program gets its changes into the store, whether or not a service holds it."""

import time
from contextlib import closing
from pathlib import Path

from companion.programs.notices import to_stderr
from companion.storage import inbox
from companion.storage.folder import in_use
from companion.storage.journal import Journal
from companion.storage.rows import Changes

_PATIENCE = 5.0  # seconds


def _is_taken(letter: Path) -> bool:
    deadline = time.monotonic() + _PATIENCE
    while letter.exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    return not letter.exists()


def save(state: Path, changes: Changes) -> None:
    letter = inbox.send(state, changes)
    if not in_use(state):
        with closing(Journal(state)) as journal:
            tell_of_losses(journal)
    if not _is_taken(letter):
        to_stderr(f"Turncrier is not saving just now: the change waits in {letter} until it can")


def is_up_to_date(state: Path) -> bool:
    """Whether the disk has all that a running service does. It saves an empty change only along with the rest."""
    try:
        letter = inbox.send(state, {}) if in_use(state) else None
    except OSError:
        return False
    if letter and not _is_taken(letter):
        letter.unlink(missing_ok=True)
        return False
    return True


def tell_of_losses(journal: Journal) -> None:
    while journal.losses:
        to_stderr(journal.losses.popleft().text)
