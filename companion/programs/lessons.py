"""What has been taught of cards and dice, for a program that reads pictures."""

from pathlib import Path

from companion.settings import state_folder
from companion.storage.journal import Journal
from companion.storage.lessons import Lessons
from companion.storage.rows import LESSONS


def stored_lessons(state_dir: Path | None) -> Lessons:
    return Lessons(Journal.as_stored(state_folder(state_dir), LESSONS))
