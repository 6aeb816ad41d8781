"""Which member of a group is meant where a command does not say, and what becomes of them when its count changes."""

from companion.rules.health.rule import Health
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Member


def check(combatant: Combatant, number: int) -> int:
    """Gives that number, which may be 0 for no one member."""
    if number > combatant.sheet.count:
        raise Refusal("no-such-member", combatant.id, number=number, count=combatant.sheet.count)
    return number


def most_hurt(health: Health, combatant: Combatant) -> int:
    """Of those who stand, or else the first who does. If none does, it is one who is down, or the last to fall."""
    if combatant.sheet.count == 1 or not combatant.members:
        return 1

    def hurt(number: int) -> tuple[float, int]:
        one = combatant.member(number)
        return health.lost(combatant.sheet, one), one.damage + sum(one.harm.values())

    if standing := [number for number in combatant.numbers if combatant.member(number).stands]:
        return max(standing, key=hurt)
    return min(reversed(combatant.members), key=lambda number: combatant.member(number).is_out)


def last_to_fall(combatant: Combatant) -> int:
    """Gives 0 if all are up."""
    return next((number for number, one in reversed(combatant.members.items()) if one.state != "up"), 0)


def recount(combatant: Combatant, count: int) -> None:
    """The highest numbers go. A change of count neither fells the last of a group nor raises it."""
    numbers = range(1, count + 1)
    kept = {number: one for number, one in combatant.members.items() if number <= count}
    if not combatant.standing:
        kept = {number: kept.get(number, Member(state="out")) for number in numbers}
    elif len(kept) == count and not any(one.stands for one in kept.values()):
        kept[count] = next(one for one in map(combatant.member, combatant.numbers) if one.stands)
    combatant.members = kept
    combatant.conditions = tuple(one for one in combatant.conditions if one.member <= (count if count > 1 else 0))
