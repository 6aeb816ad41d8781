"""A whole initiative system: everyone rolls a d12, and the lowest goes first."""

from companion.rules.cards import PIPS
from companion.rules.state import Entry, Fight
from companion.rules.system import Claim, Option, Sight, System


class Countdown(System):
    name, title = "countdown", "Lowest first"
    options = {"again": Option(False, "A roll of 1 acts again at the end")}  # noqa: RUF012

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        counts = [PIPS[face] for face in entry.hand]
        if counts == [1] and fight.round.options["again"]:
            counts.append(13)
        return [Claim(level=-count, phase=count) for count in counts]

    def sight(self, fight: Fight) -> Sight:
        turns = fight.round.turns
        return Sight(token=str(turns[-1].phase) if turns else None, caption="Count", timeline=True)
