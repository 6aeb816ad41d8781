"""The first release stored why a round ended as a sentence."""

import msgspec

from companion.rules.events import Reason
from companion.rules.state import Ending, Fight

_REASONS: dict[str, Reason] = {
    "Everyone has acted": "all acted",
    "Everyone has moved": "all moved",
    "The end-of-round token was drawn": "end token",
}


class _Round(msgspec.Struct):
    ended: str = ""


class _Fight(msgspec.Struct):
    round: _Round


def upgrade(fight: Fight, stored: bytes) -> Fight:
    """`fight` is what was decoded from the JSON in `stored`."""
    round, ended = fight.round, msgspec.json.decode(stored, type=_Fight).round.ended
    if ended and not round.begun:
        round.ending = Ending(_REASONS.get(ended, "unbeaten"), round.action_card)
    return fight
