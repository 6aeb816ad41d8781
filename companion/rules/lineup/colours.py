"""Each combatant's colour: the one on their sheet, or else one that is chosen once and then stays."""

import zlib

from companion.rules.reading.names import same
from companion.rules.state import PARTY, Combatant

COLOURS = ("red", "orange", "yellow", "lime", "green", "teal", "sky", "blue", "violet", "pink", "sand", "grey")
_BRIGHT, _DULL = COLOURS[:10], COLOURS[10:]
_STRIDE = 3  # round the bright ones, so that the next try is no near shade


def colours(roster: list[Combatant]) -> dict[int, str]:
    """A name has the same one in every fight, as far as it is free. The party chooses first, and the hidden last."""
    chosen: dict[int, str] = {}
    for one in sorted(roster, key=lambda c: (c.sheet.hidden, not (c.sheet.colour or c.colour), c.sheet.side != PARTY)):
        chosen[one.id] = one.sheet.colour or one.colour or _free(one.name, set(chosen.values()))
    return chosen


def settle_colours(roster: list[Combatant]) -> None:
    """The hidden get none until they are seen, or a gap would betray them."""
    if newcomers := [one for one in roster if not (one.colour or one.sheet.hidden)]:
        chosen = colours(roster)
        for one in newcomers:
            one.colour = chosen[one.id]


def _free(name: str, taken: set[str]) -> str:
    start = zlib.crc32(same(name).encode())
    tries = [*(_BRIGHT[(start + step * _STRIDE) % len(_BRIGHT)] for step in range(len(_BRIGHT))), *_DULL]
    return next((colour for colour in tries if colour not in taken), tries[0])
