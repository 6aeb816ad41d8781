"""Health, conditions and counters, as badges. A foe's numbers are the GM's, and the table gets a word for them."""

from typing import Literal

from companion.rules.health import counters
from companion.rules.health.rule import Health, Word
from companion.rules.state import UNHURT, Combatant, Condition, Fight, Member, Sheet
from companion.rules.system import System
from display.view import Tone

Badges = dict[str, Tone | None]
# The table is told only of what has changed, and the GM also of what is full.
Reader = Literal["table", "gm"]
_BARS: dict[Word, float] = {"hurt": 2 / 3, "badly hurt": 1 / 3, "down": 0}


def is_exact(combatant: Combatant, reader: Reader) -> bool:
    return reader == "gm" or not combatant.is_a_foe


def bar(health: Health, combatant: Combatant, reader: Reader) -> float | None:
    sheet, member = combatant.sheet, combatant.member()
    if sheet.count > 1 or member.is_out or not health.lost(sheet, member):
        return None
    if is_exact(combatant, reader):
        return round(max(0, 1 - health.lost(sheet, member)), 2)
    return _BARS[health.word(sheet, member)]


def of_health(health: Health, combatant: Combatant, reader: Reader) -> Badges:
    sheet, exact = combatant.sheet, is_exact(combatant, reader)
    if sheet.count == 1:
        return of_a_member(health, sheet, combatant.member(), exact) if combatant.members or reader == "gm" else {}
    present = {number: one for number, one in sorted(combatant.members.items()) if not one.is_out}
    if not exact:
        words = {number: health.word(sheet, one) for number, one in present.items()}
        numbers = {word: [f"#{number}" for number in words if words[number] == word] for word in _BARS}
        return {f"{word}: {' '.join(numbers[word])}": "wound" for word in _BARS if numbers[word]}
    badges: Badges = {f"{most} each": None} if reader == "gm" and (most := health.when_unhurt(sheet)) else {}
    return badges | {f"#{n} {', '.join(of_a_member(health, sheet, one, exact))}": "wound" for n, one in present.items()}


def of_a_member(health: Health, sheet: Sheet, member: Member, exact: bool) -> Badges:
    if member.is_out:
        return {"dead": "wound"} if member.state == "dead" else {}
    word = health.word(sheet, member)
    if not exact:
        return {} if word == "unhurt" else {word: "wound"}
    down = ["down"] if word == "down" else []
    return dict.fromkeys([*down, *health.described(sheet, member)], None if word == "unhurt" else "wound")


def of_counters(system: System, combatant: Combatant, reader: Reader) -> Badges:
    if not is_exact(combatant, reader):
        return {}
    with_the_full = reader == "gm" and system.health.is_counted(combatant.sheet)
    counts = counters.all_of(combatant, system.counters) if with_the_full else combatant.counters
    return {counted(system, label, count): None for label, count in counts.items()}


def counted(system: System, label: str, count: int) -> str:
    return next((own.counted(count) for own in system.counters if own.name == label), f"{label}: {count}")


def of_conditions(fight: Fight, combatant: Combatant) -> Badges:
    bearers: dict[str, list[int]] = {}
    for condition in combatant.conditions:
        bearers.setdefault(condition_in_words(fight, condition), []).append(condition.member)
    return {
        words if 0 in numbers else f"{words}: {' '.join(f'#{number}' for number in sorted(numbers))}": "condition"
        for words, numbers in bearers.items()
    }


def labelled(condition: Condition) -> str:
    return f"{condition.label} {condition.value}" if condition.value else condition.label


def condition_in_words(fight: Fight, condition: Condition) -> str:
    label, length = labelled(condition), condition.length
    by = next((one.name for one in fight.roster if one.id == length.by), "") if length.by else ""
    if length.unit == "start":
        return f"{label} until {by} starts" if by else f"{label} until turn starts"
    comma = "," if condition.value else ""
    if length.unit == "turn":
        return f"{label}{comma} {length.left} {'turn' if length.left == 1 else 'turns'}" + (f" of {by}" if by else "")
    if condition.value and length.left:
        return f"{label}, {length.left} {'round' if length.left == 1 else 'rounds'}"
    return f"{label} {length.left or ''}".strip()


def needs_a_rest(system: System, combatant: Combatant) -> bool:
    is_hurt = any(one.state != "dead" and one != UNHURT for one in combatant.members.values())
    has_spent = any(own.lasts and own.full(combatant.sheet) not in (None, own.of(combatant)) for own in system.counters)
    return not combatant.is_a_foe and ((is_hurt and system.health.is_counted(combatant.sheet)) or has_spent)
