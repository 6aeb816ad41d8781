"""What D&D and Pathfinder share: a d20 and a modifier, rolled once for the fight, with nobody acting together."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from companion.rules.cards import die
from companion.rules.events import Deed
from companion.rules.keys import Key
from companion.rules.reading.names import same
from companion.rules.reading.values import read_switch, switch_of
from companion.rules.refusal import BadInput, Refusal, unknown
from companion.rules.state import Combatant, Entry, Fight, Roll, Stat, Value
from companion.rules.system import Span
from companion.rules.systems.rolled import Rolled, dice_in
from companion.rules.systems.scored import MODIFIER, signed

_LATE = 1000  # more than any place in a roster
_THROWS = {  # by a Roll's dice, which are below zero where the lower counts
    0: Span((), 0, 0),
    1: Span((20,), 1, 20, "die"),
    2: Span((20, 20), 1, 20, "higher die"),
    -2: Span((20, 20), 1, 20, "lower die"),
}


def _read_advantage(key: str, value: object) -> str:
    word = {"adv": "advantage", "dis": "disadvantage", "none": ""}.get(same(str(value)), same(str(value)))
    if word in ADVANTAGE.choices:
        return word
    if switch_of(value) is None:
        raise unknown(f"value for {key},", str(value), ("true", "false", "disadvantage"))
    return "advantage" if read_switch(key, value) else ""


def _read_bonus(key: str, value: object) -> int:
    text = same(str(value)).replace(" ", "").replace("−", "-")
    # A stat block follows the bonus with its score in brackets, as in +3 (13).
    if not (parts := re.fullmatch(r"1?[dw]20([+-][0-9]+)?|([+-]?[0-9.,]+)(\([0-9]+\))?", text)):
        raise Refusal("not-an-initiative", key=key, text=str(value)[:40], wanted="a bonus, such as +3 or 1d20+3")
    return MODIFIER.read(key, parts[1] or parts[2] or 0)


def _take_for_the_modifier(stats: dict[str, Stat], given: Mapping[str, Stat]) -> None:
    if (bonus := given.get(_BONUS.name, "")) == "":
        return
    if given.get(MODIFIER.name, bonus) != bonus:
        raise BadInput(f"initiative is {bonus}, but modifier is {given[MODIFIER.name]}: give only one of them")
    stats[MODIFIER.name] = stats.pop(_BONUS.name)


ADVANTAGE = Key(
    "", "Advantage", ("", "advantage", "disadvantage"), hint="neither", reader=_read_advantage, name="advantage"
)
FIXED: Key[int | str] = Key("", "Or a fixed count", least=-99, most=99, hint="they roll", name="fixed")
_BONUS: Key[int | str] = Key("", "", hint="+3", reader=_read_bonus, reconcile=_take_for_the_modifier, name="initiative")


def is_fixed(entry: Entry) -> bool:
    return FIXED.of(entry.sheet) != ""


class D20(Rolled):
    dice = (20,)
    keys: tuple[Key[Any], ...] = (MODIFIER, ADVANTAGE, FIXED, _BONUS)
    sits_out_surprise = False

    def rolled_once(self, options: dict[str, Value]) -> bool:
        return True

    def has_disadvantage(self, fight: Fight, combatant: Combatant) -> bool:
        """From something other than their sheet."""
        return False

    def enter(self, fight: Fight, combatant: Combatant) -> Entry:
        entry = super().enter(fight, combatant)
        if combatant.rolled and FIXED.of(combatant.rolled.sheet) != FIXED.of(entry.sheet):
            entry.total = None
        entry.tiebreak = entry.tiebreak or self.settle_ties(fight, combatant)
        self._choose_dice(fight, combatant, entry)
        return entry

    def settle_ties(self, fight: Fight, combatant: Combatant) -> tuple[int, ...]:
        """By the roster's order, with latecomers last. The visible are counted as if the hidden were absent."""
        above = fight.roster[: next(place for place, one in enumerate(fight.roster) if one is combatant)]
        is_late = fight.round.begun or any(one.rolled and not one.sheet.hidden for one in fight.roster)
        place = _LATE if is_late else sum(not one.sheet.hidden for one in above)
        among_the_hidden = _LATE - len(above) if combatant.sheet.hidden and not is_late else 0
        return -place, among_the_hidden, -combatant.id

    def update_debts(self, fight: Fight) -> None:
        for combatant in fight.roster:
            if entry := fight.round.entries.get(combatant.id):
                self._choose_dice(fight, combatant, entry)
        super().update_debts(fight)

    def _choose_dice(self, fight: Fight, combatant: Combatant, entry: Entry) -> None:
        """Advantage and disadvantage cancel out. A roll from an earlier round stays what it was."""
        if combatant.rolled and entry.is_dealt_to:
            return
        own = ADVANTAGE.of(entry.sheet)
        lean = (own == "advantage") - (own == "disadvantage" or self.has_disadvantage(fight, combatant))
        dice, was = 0 if is_fixed(entry) else 2 * lean or 1, entry.rolls[0] if entry.rolls else Roll(0, 0)
        if was.dice not in (0, dice) and (entry.total is not None or was.sum):
            fight.events.append(
                Deed("has rolled already, and that stands: correct it if it is wrong", who=combatant.id)
            )
        entry.rolls = [replace(was, dice=dice)]

    def set_sum(self, fight: Fight, id: int, sum: int) -> None:
        """The die that counts goes to their hand, and stands for both if they threw two."""
        entry = fight.round.entries[id]
        stands_for_two = abs(entry.rolls[0].dice) == 2
        if is_fixed(entry):
            raise Refusal("against-the-rules", id, why="{name} acts at a fixed count, and rolls nothing")
        entry.total, entry.hand = None, [die(20)[sum - 1]]
        entry.rolls = [replace(entry.rolls[0], sum=sum if stands_for_two else None)]
        self.update_debts(fight)

    def throw(self, entry: Entry) -> Span:
        return _THROWS[0 if is_fixed(entry) else 1 if entry.rolls[0].sum else entry.rolls[0].dice]

    def flat(self, entry: Entry) -> int:
        return int(FIXED.of(entry.sheet)) if is_fixed(entry) else MODIFIER.of(entry.sheet)

    def worth(self, entry: Entry) -> int:
        numbers = [die.number for die in dice_in(entry)][: len(self.throw(entry).dice)]
        return (min if entry.rolls[0].dice < 0 else max)(numbers) if numbers else 0

    def to_roll(self, entry: Entry) -> str:
        lean = {2: ", advantage", -2: ", disadvantage"}.get(entry.rolls[0].dice, "")
        return f"d20{signed(flat) if (flat := self.flat(entry)) else ''}{lean}"
