"""The one error that the rules raise."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """A command or a table that cannot be accepted. Its text is for the GM."""


def unknown(kind: str, word: str, known: Iterable[str]) -> Refusal:
    """Names the nearest known word, or all of them if none is near."""
    by_lower = {choice.casefold(): choice for choice in known}
    near = get_close_matches(word[:100].casefold(), by_lower, 1)
    listed = ", ".join(list(by_lower.values())[:30])
    hint = f"did you mean {by_lower[near[0]]!r}?" if near else f"choose from {listed}" if listed else "there are none"
    return Refusal(f"unknown {kind} {word[:100]!r}: {hint}")
