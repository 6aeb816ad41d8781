"""What the systems share in which dice make a score: it can be given whole, adjusted, and kept for the fight."""

from typing import ClassVar

from companion.rules.cards import D6, PIPS, Die, Face
from companion.rules.keys import Key
from companion.rules.move import Move, Moves
from companion.rules.reading.values import HIGHEST_SCORE, read_number
from companion.rules.state import Combatant, Entry, Fight
from companion.rules.system import Readout, System

MODIFIER = Key(0, "Modifier", least=-99, most=99, name="modifier")
ADJUSTED = "adjusted"  # the mark: all that has been added to a score since it was rolled


def shift(combatant: Combatant, by: int) -> None:
    combatant.marks[ADJUSTED] = combatant.marks.get(ADJUSTED, 0) + by


def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−")


class Adjust(Move["Scored"]):
    usage, help, noun = "adjust CHANGE NAME", "change their score at once, such as by -5", "scores to adjust"
    menu = "Adjust"

    def offers(self) -> dict[str, str]:
        return {signed(sign * by): f"{sign * by:+}" for sign in (-1, 1) for by in range(1, 11)}

    def make(self, word: str) -> None:
        by = read_number("the change", word, -HIGHEST_SCORE, HIGHEST_SCORE)
        shift(self.combatant, by)
        if abs(self.combatant.marks[ADJUSTED]) > HIGHEST_SCORE:
            raise self.refusal(f"{{name}}'s score can be changed by {HIGHEST_SCORE} at most")
        self.entry.arrival = None  # whatever they missed then, a turn that is still to come is theirs
        score = self.system.score_of(self.fight, self.id)
        self.announce(f"takes {signed(by)}" + (f", for a score of {score}" if score is not None else ""))


class Scored(System):
    takes_scores = True
    moves: ClassVar[Moves] = (Adjust,)

    def to_roll(self, entry: Entry) -> str:
        """What they are to roll, in a few characters."""
        raise NotImplementedError

    def readout(self, fight: Fight) -> Readout:
        readout = super().readout(fight)
        for id, entry in fight.round.entries.items():
            score = self.score_of(fight, id)
            readout.details[id] = self.to_roll(entry) if score is None else f"score {score}"
        return readout

    def is_placed(self, fight: Fight, id: int) -> bool:
        return self.score_of(fight, id) is not None


def d6(face: Face) -> int:
    """A d6's face; or a d12's, or an ace to a queen, as a d6."""
    return face.number if isinstance(face, Die) and face.sides == 6 else (PIPS[face] + 1) // 2


class ScoredOnD6s(Scored):
    """A d12, or a card that stands for one, counts as a d6."""

    dice = (6, 12)

    def counted(self, face: Face) -> Face:
        return D6[d6(face) - 1] if isinstance(face, Die) else face
