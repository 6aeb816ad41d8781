"""A whole initiative system: everyone rolls a d12, and the lowest goes first."""

from companion.rules.cards import PIPS
from companion.rules.state import Entry, Fight
from companion.rules.system import Claim, Option, Readout, System


class Countdown(System):
    name, title = "countdown", "Lowest first"
    options = {"again": Option(False, "A roll of 1 acts again at the end")}  # noqa: RUF012

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        counts = [PIPS[face] for face in entry.hand]
        if counts == [1] and fight.round.options["again"]:
            counts.append(13)
        return [Claim(level=-count, phase=count) for count in counts]

    def readout(self, fight: Fight) -> Readout:
        turns = fight.round.turns
        return Readout(token=str(turns[-1].phase) if turns else None, caption="Count", timeline=True)
