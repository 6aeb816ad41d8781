"""What Shadowrun's fourth, fifth and sixth editions share: their wounds, and a character's several initiatives."""

from collections.abc import Iterator
from typing import Any, ClassVar

from msgspec.structs import replace

from companion.rules.cards import Face
from companion.rules.events import TurnCalled
from companion.rules.keys import Key
from companion.rules.move import Move, Moves, S
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal, unknown
from companion.rules.state import Combatant, Entry, Fight, Roll, Round, Sheet
from companion.rules.system import Readout, Span
from companion.rules.systems import shadowrun_keys
from companion.rules.systems.scored import Adjust, d6, signed
from companion.rules.systems.shadowrun import Shadowrun
from companion.rules.systems.shadowrun_health import EDGE_POINTS, LaterMonitors
from companion.rules.systems.shadowrun_keys import (
    DATA_PROCESSING,
    DICE,
    EDGE,
    INITIATIVE,
    INTUITION,
    REACTION,
    plain_roll,
    printed,
    read_printed,
)

PHYSICAL, ASTRAL, COLD_SIM, HOT_SIM = MODES = "physical", "astral", "cold-sim", "hot-sim"
MOST_DICE = 5
PRINTED = {ASTRAL: shadowrun_keys.ASTRAL, COLD_SIM: shadowrun_keys.COLD_SIM, HOT_SIM: shadowrun_keys.HOT_SIM}


def _as_printed(sheet: Sheet, mode: str) -> str:
    """That initiative as the sheet prints it, or "". A mode such as 12+3d6 is its own print."""
    given = PRINTED[mode].of(sheet) if mode in PRINTED else mode
    return "" if given == "yes" else given


def _openly(combatant: Combatant, mode: str) -> str:
    """A foe's dice are the GM's."""
    return "changed" if combatant.is_a_foe and mode not in MODES else mode


def _throws(entry: Entry) -> Iterator[tuple[Roll, list[Face], int]]:
    """Each roll, with the faces that are its own and how many it needs. The hand holds them in that order."""
    place = 0
    for number, roll in enumerate(entry.rolls):
        needs = 0 if (roll.sum if number else entry.total) is not None else abs(roll.dice)
        yield roll, entry.hand[place : place + needs], needs
        place += needs


class WithEdge(Move[S]):
    """The GM may allow it to someone who has none left."""

    costs = EDGE_POINTS

    def spend_edge_and(self, deed: str) -> None:
        if self.can_be_paid:
            self.pay()
        elif not self.combatant.is_a_foe:
            deed += ", with no Edge left"
        self.announce(deed)


class Switch(Move["Later"]):
    usage, noun, group = "switch MODE NAME", "other initiatives to switch to", "Initiative"
    help = "to physical, astral, cold-sim or hot-sim; or to one such as 12+3d6"
    phrases = ("cold sim", "hot sim")

    def bar(self) -> str:
        is_owed_dice = self.id in self.round.debts and self.entry.is_dealt_anew
        return "{name} has yet to roll for the last switch" if is_owed_dice else ""

    def offers(self) -> dict[str, str]:
        sheet, now = self.combatant.sheet, self.combatant.mode or PHYSICAL
        modes = [mode for mode in MODES if mode != now and not self.system.key_lacking(sheet, mode)]
        return {f"Go {mode}": mode for mode in modes if mode != ASTRAL or PRINTED[ASTRAL].of(sheet)}

    def make(self, word: str) -> None:
        combatant, entry, mode = self.combatant, self.entry, self._read(word)
        if mode == (combatant.mode or PHYSICAL):
            raise self.refusal(f"{{name}} is on {mode} initiative already")
        combatant.mode = "" if mode == PHYSICAL else mode
        new = self.system.initiative(combatant, combatant.sheet)
        if self.system.has_rolled(self.fight, combatant):
            old = Roll(sum(roll.flat for roll in entry.rolls), sum(roll.dice for roll in entry.rolls))
            entry.rolls, entry.arrival = [*entry.rolls, Roll(new.flat - old.flat, new.dice - old.dice)], None
        else:
            entry.rolls, entry.hand = [new], entry.hand[: new.dice]
        self.system.owe(self.round, self.id, self.system.owed(self.round, entry))
        self.announce(f"switches to {_openly(combatant, mode)} initiative")

    def _read(self, word: str) -> str:
        mode = same(word).replace(" ", "-").replace("_", "-")
        if mode not in MODES and INITIATIVE in self.system.keys and any(map(str.isdigit, mode)):
            roll = read_printed("the initiative", word)
            return printed(Roll(roll.flat, min(MOST_DICE, roll.dice)))
        if mode not in MODES:
            raise unknown("initiative", word, MODES)
        if key := self.system.key_lacking(self.combatant.sheet, mode):
            raise self.refusal(f"{{name}} has no {mode} initiative: set their {key}")
        return mode


class Later(Shadowrun):
    keys: tuple[Key[Any], ...] = (INITIATIVE, REACTION, INTUITION, EDGE, DICE, DATA_PROCESSING, *PRINTED.values())
    moves: ClassVar[Moves] = (Adjust, Switch)
    health, counters = LaterMonitors(), (EDGE_POINTS,)
    offers_stand_ins = False
    astral_key = INTUITION  # without which the usual astral initiative cannot be worked out

    def usual_initiatives(self, sheet: Sheet) -> dict[str, Roll]:
        """The other initiatives of a sheet that does not print them."""
        matrix = DATA_PROCESSING.of(sheet) + INTUITION.of(sheet)
        return {ASTRAL: Roll(2 * INTUITION.of(sheet), 2), COLD_SIM: Roll(matrix, 3), HOT_SIM: Roll(matrix, 4)}

    def key_lacking(self, sheet: Sheet, mode: str) -> str:
        """The key that must be set before they can switch to that mode, or "" if they can."""
        if mode == PHYSICAL or _as_printed(sheet, mode):
            return ""
        key = self.astral_key if mode == ASTRAL else DATA_PROCESSING
        return "" if key.of(sheet) else key.name

    def initiative(self, combatant: Combatant, sheet: Sheet) -> Roll:
        """Their initiative in the mode that they are in."""
        mode = combatant.mode or PHYSICAL
        if mode == PHYSICAL:
            roll = (
                plain_roll(sheet)
                if INITIATIVE.of(sheet)
                else Roll(REACTION.of(sheet) + INTUITION.of(sheet), DICE.of(sheet))
            )
        elif given := _as_printed(sheet, mode):
            roll = read_printed(mode, given)
        else:
            roll = self.usual_initiatives(sheet)[mode]
        return Roll(roll.flat, min(MOST_DICE, roll.dice))

    def tiebreak(self, sheet: Sheet) -> tuple[int, ...]:
        return EDGE.of(sheet), REACTION.of(sheet), INTUITION.of(sheet)

    def worth(self, faces: list[Face]) -> int:
        return sum(map(d6, faces))

    def enter(self, fight: Fight, combatant: Combatant) -> Entry:
        entry = super().enter(fight, combatant)
        entry.rolls = entry.rolls or [self.initiative(combatant, combatant.sheet)]
        return entry

    def has_rolled(self, fight: Fight, combatant: Combatant) -> bool:
        round, id = fight.round, combatant.id
        return bool(combatant.rolled) or (id not in round.debts and (round.begun or round.entries[id].is_dealt_to))

    def roll(self, entry: Entry) -> Roll:
        return entry.rolls[0]

    def owed(self, round: Round, entry: Entry) -> int:
        return sum(needs - len(faces) for _, faces, needs in _throws(entry))

    def rolled(self, entry: Entry) -> int:
        first, *switches = (
            roll.flat + (self.worth(faces) if roll.sum is None else roll.sum) * (-1 if roll.dice < 0 else 1)
            for roll, faces, _ in _throws(entry)
        )
        return (first - self.hurt(entry) if entry.total is None else entry.total) + sum(switches)

    def span(self, fight: Fight, id: int) -> Span:
        entry = fight.round.entries[id]
        return self.span_of(abs(entry.rolls[-1].dice))._replace(
            alone=entry.is_dealt_anew, lost=entry.rolls[-1].dice < 0
        )

    def set_sum(self, fight: Fight, id: int, sum: int) -> None:
        round, entry = fight.round, fight.round.entries[id]
        if not entry.is_dealt_anew:
            super().set_sum(fight, id, sum)
            return
        *earlier, (last, _, _) = _throws(entry)
        entry.hand = [face for _, faces, _ in earlier for face in faces]
        entry.rolls = [*entry.rolls[:-1], replace(last, sum=sum)]
        round.debts = [debtor for debtor in round.debts if debtor != id]

    def set_score(self, fight: Fight, id: int, total: int) -> None:
        """The total is the first roll's, and any switches stay on top of it."""
        round, entry = fight.round, fight.round.entries[id]
        debts, later = round.debts, [face for _, faces, _ in list(_throws(entry))[1:] for face in faces]
        super().set_score(fight, id, total)
        entry.hand = later
        if self.owed(round, entry):
            round.debts = debts

    def check_it_is_plain(self, fight: Fight, id: int, face: Face) -> None:
        entry = fight.round.entries[id]
        if len({roll.dice < 0 for roll, faces, _ in _throws(entry) if face in faces}) > 1:
            why = "{name} has that face both among the dice added and among those taken off: use `adjust`"
            raise Refusal("against-the-rules", id, why=why)

    def to_roll(self, entry: Entry) -> str:
        if not entry.is_dealt_anew:
            return super().to_roll(entry)
        return f"switch: {signed(entry.rolls[-1].flat)} {signed(entry.rolls[-1].dice)}d6"

    def log_note(self, fight: Fight) -> str:
        """The count at each later call, and else the scores, as so much can change them."""
        round = fight.round
        if len(round.turns) > 1 and any(isinstance(event, TurnCalled) for event in fight.events):
            return f"At {self.label(round.turns[-1], fight)}"
        scores = [f"{fight.who(id).name} {self.score_of(fight, id)}" for id in round.entries if id not in round.debts]
        return f"Scores: {', '.join(scores)}" if scores else ""

    def readout(self, fight: Fight) -> Readout:
        readout = super().readout(fight)
        for combatant in fight.roster:
            readout.badges[combatant.id] = [_openly(combatant, combatant.mode)] if combatant.mode else []
        for id, entry in fight.round.entries.items():
            lost = [str(d6(face)) for roll, faces, _ in _throws(entry) if roll.dice < 0 for face in faces]
            if lost and id not in fight.round.debts:
                readout.details[id] += f" (lost dice: {' '.join(lost)})"
        return readout
