"""The keys of Shadowrun's editions, and an initiative as a character sheet prints it."""

import re
from collections.abc import Mapping
from functools import lru_cache

from companion.rules.keys import Key
from companion.rules.reading.names import same
from companion.rules.reading.values import HIGHEST_SCORE, switch_of
from companion.rules.refusal import BadInput, Refusal
from companion.rules.state import Roll, Sheet, Stat

_LONGEST_PRINTED = 100
_PRINTED = re.compile(r"(?:(?P<before>-?[0-9]{1,3})\+)?(?P<dice>[0-9]{0,2})[dw]6(?(before)|(?P<after>[+-][0-9]{1,3})?)")
_OTHERS = "Astral and VR"


@lru_cache(maxsize=1024)
def read_printed(key: str, value: str) -> Roll:
    """Reads one such as 9+2d6. In 7 (9) + 1 (2) d6, the augmented values count."""
    text = same(value).replace(" ", "").replace("−", "-")
    if re.fullmatch("[+-]?[0-9]{1,3}", text):
        raise BadInput(f"{key} {text!r} has no dice: write them too, as in {int(text)}+1d6, or leave it out")
    parts = len(text) <= _LONGEST_PRINTED and _PRINTED.fullmatch(re.sub(r"[0-9dw]+\(([0-9dw]+)\)", r"\1", text))
    if not parts:
        raise Refusal("not-an-initiative", key=key, text=value[:40], wanted="a number and some d6, such as 9+2d6")
    return Roll(int(parts["before"] or parts["after"] or 0), int(parts["dice"] or 1))


def printed(roll: Roll) -> str:
    return f"{roll.flat}+{roll.dice}d6"


def plain_roll(sheet: Sheet) -> Roll:
    """Gives their initiative as it is printed, or else their reaction and their dice."""
    given = INITIATIVE.of(sheet)
    return read_printed(INITIATIVE.name, given) if given else Roll(REACTION.of(sheet), DICE.of(sheet))


def _read_initiative(key: str, value: object) -> str:
    return printed(read_printed(key, str(value)))


def _read_other(key: str, value: object) -> str:
    if same(str(value)) == "-" or switch_of(value) is False:
        return ""
    return "yes" if key == ASTRAL.name and switch_of(value) else _read_initiative(key, value)


def _read_edge(key: str, value: object) -> int:
    if re.search("[a-z]{3}", same(str(value))):
        raise BadInput(f"edge is Shadowrun's number, not {str(value)[:40]!r}: Savage Worlds' go under `edges`")
    return INTUITION.read(key, value)


def _reconcile(stats: dict[str, Stat], given: Mapping[str, Stat]) -> None:
    """A printed initiative holds the dice, so `dice` must agree with it, or else changes it."""
    roll, dice = plain_roll(Sheet("", stats=stats)), given.get(DICE.name)
    if INITIATIVE.of(Sheet("", stats=stats)):
        if given.get(INITIATIVE.name) and dice not in (None, roll.dice):
            raise BadInput(f"initiative is {printed(roll)}, but dice is {dice}: make them agree, or leave one out")
        roll = Roll(roll.flat, dice) if isinstance(dice, int) else roll
        stats[INITIATIVE.name] = printed(roll)
        stats.pop(DICE.name, None)
    if roll.flat + 6 * roll.dice > HIGHEST_SCORE:
        too_high = f"reaction {roll.flat} and {roll.dice} dice"
        raise Refusal("score-too-high", too_high=too_high, limit=HIGHEST_SCORE)


INITIATIVE = Key(
    "", "Initiative, as printed", hint="9+2d6", reader=_read_initiative, reconcile=_reconcile, name="initiative"
)
REACTION = Key(0, "Reaction", least=-99, most=HIGHEST_SCORE, name="reaction")
DICE = Key(1, "Initiative dice", most=99, hint="1, or as printed", name="dice")
INTUITION = Key(0, "Intuition", most=99, name="intuition")
EDGE = Key(0, "Edge", most=99, reader=_read_edge, name="edge")
LOGIC = Key(0, "Logic", most=99, name="logic")
PASSES = Key(1, "Passes", least=1, most=99, name="passes")
ASTRAL = Key("", "Astral: yes, or as printed", hint="no", group=_OTHERS, reader=_read_other, name="astral")
DATA_PROCESSING = Key(0, "Data Processing", most=99, group=_OTHERS, name="data_processing")
COLD_SIM = Key("", "Or cold-sim, as printed", hint="9+3d6", group=_OTHERS, reader=_read_other, name="cold_sim")
HOT_SIM = Key("", "Or hot-sim, as printed", hint="9+4d6", group=_OTHERS, reader=_read_other, name="hot_sim")
