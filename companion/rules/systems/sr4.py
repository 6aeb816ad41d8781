"""Shadowrun, fourth edition: a pool of dice adds its hits, and passes are bought, not rolled."""

from companion.rules.cards import Face
from companion.rules.state import Combatant, Entry, Fight, Roll, Sheet
from companion.rules.system import Readout, Span
from companion.rules.systems.later_passes import LaterInPasses
from companion.rules.systems.later_shadowrun import ASTRAL, COLD_SIM, HOT_SIM, PRINTED
from companion.rules.systems.scored import d6
from companion.rules.systems.shadowrun_keys import (
    DATA_PROCESSING,
    INITIATIVE,
    INTUITION,
    PASSES,
    REACTION,
)

_MOST_PASSES, _LARGEST_POOL = 4, 99
_PASSES = {ASTRAL: 3, COLD_SIM: 2, HOT_SIM: 3}


def _passes(combatant: Combatant, entry: Entry) -> int:
    return min(_MOST_PASSES, _PASSES.get(combatant.mode, PASSES.of(entry.sheet)))


class FourthEdition(LaterInPasses):
    name, title = "sr4", "Shadowrun, fourth edition"
    keys = (REACTION, INTUITION, PASSES, PRINTED[ASTRAL], DATA_PROCESSING)

    def doubts(self, sheets: tuple[Sheet, ...]) -> list[str]:
        lost = (sheet for sheet in sheets if INITIATIVE.of(sheet) and not REACTION.of(sheet) + INTUITION.of(sheet))
        return ["sr4 does not read initiative: give reaction and intuition"] if any(lost) else []

    def initiative(self, combatant: Combatant, sheet: Sheet) -> Roll:
        matrix = DATA_PROCESSING.of(sheet) + INTUITION.of(sheet)
        others = {ASTRAL: 2 * INTUITION.of(sheet), COLD_SIM: matrix, HOT_SIM: matrix + 1}
        pool = others.get(combatant.mode, REACTION.of(sheet) + INTUITION.of(sheet))
        return Roll(pool, max(1, min(_LARGEST_POOL, pool)))  # with none, a sheet of only a name would never be asked

    def worth(self, faces: list[Face]) -> int:
        return sum(d6(face) >= 5 for face in faces)

    def span_of(self, dice: int) -> Span:
        return Span((6,) * dice, 0, dice, "hits")

    def tiebreak(self, sheet: Sheet) -> tuple[int, ...]:
        return ()

    def counts(self, combatant: Combatant, entry: Entry) -> list[int]:
        score = self.score(combatant, entry)
        # A sheet of only a name mostly rolls 0, with nothing taken off.
        is_bare = score == entry.rolls[0].flat == 0 and not self.hurt(combatant)
        return [score] * _passes(combatant, entry) if score > 0 or is_bare else []

    def to_roll(self, entry: Entry) -> str:
        first = entry.rolls[0]
        if entry.is_dealt_anew:
            return super().to_roll(entry)
        return f"{first.flat} + hits on {first.dice}d6" if first.flat else "has no reaction or intuition"

    def readout(self, fight: Fight) -> Readout:
        readout = super().readout(fight)
        for id, entry in fight.round.entries.items():
            if (passes := _passes(fight.who(id), entry)) > 1:
                readout.details[id] += f", {passes} passes"
        return readout
