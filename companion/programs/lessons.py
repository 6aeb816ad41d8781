"""What has been taught of cards and dice, for a program that reads pictures."""

from pathlib import Path

from companion.settings import learned_folder


def stored_lessons(state_dir: Path | None) -> Path:
    return learned_folder(state_dir)
