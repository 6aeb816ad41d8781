"""Shadowrun, sixth edition: one roll for the fight, and one turn each in a round."""

from companion.rules.state import Entry, Fight, Roll, Sheet, Value
from companion.rules.system import Check, Claim
from companion.rules.systems.later_shadowrun import ASTRAL, COLD_SIM, HOT_SIM, Later, Switch
from companion.rules.systems.scored import Adjust
from companion.rules.systems.shadowrun_keys import DATA_PROCESSING, INTUITION, LOGIC


class AdjustOrEdge(Adjust):
    def offers(self) -> dict[str, str]:
        return {"Edge +3" if word == "+3" else label: word for label, word in super().offers().items()}


class SixthEdition(Later):
    name, title = "sr6", "Shadowrun, sixth edition"
    keys = (*Later.keys, LOGIC)
    astral_key = LOGIC
    moves = (AdjustOrEdge, Switch)
    caption = "Initiative"
    sits_out_surprise = False

    def usual_initiatives(self, sheet: Sheet) -> dict[str, Roll]:
        matrix = DATA_PROCESSING.of(sheet) + INTUITION.of(sheet)
        return {
            ASTRAL: Roll(LOGIC.of(sheet) + INTUITION.of(sheet), 2),
            COLD_SIM: Roll(matrix, 2),
            HOT_SIM: Roll(matrix, 3),
        }

    def rolled_once(self, options: dict[str, Value]) -> bool:
        return True

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        combatant = fight.who(id)
        score = self.score(combatant, entry)
        return [] if combatant.surprised else [Claim(score, self.tiebreak(entry.sheet), score)]

    def checks(self, fight: Fight) -> list[Check]:
        """The number of a foe's minor actions would tell how many dice they have."""
        checks, acting = [], {} if fight.round.debts else fight.round.acting
        for combatant in map(fight.who, acting):
            minors = 1 + sum(roll.dice for roll in fight.round.entries[combatant.id].rolls)
            whose = f"{combatant.name}: " if len(acting) > 1 else ""
            text = f"{whose}1 major and {minors} minor {'actions' if minors > 1 else 'action'}"
            checks.append(Check(combatant.id, text, {}, is_private=combatant.is_a_foe))
        return checks
