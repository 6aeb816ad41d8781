"""What a command did to someone's health, conditions and counters, as sentences for the GM."""

from collections.abc import Iterator

from companion.rules.health import counters
from companion.rules.health.rule import HP, hit_points
from companion.rules.round import flow
from companion.rules.state import Combatant, Fight, Length
from companion.rules.systems.registry import TRACKS
from companion.views import health


def does(who: Combatant, verb: str, *members: int) -> str:
    """`verb` is in the plural, as it is for a whole group."""
    first, space, rest = verb.partition(" ")
    singular = {"are": "is", "have": "has"}.get(first, f"{first}s")
    is_one = who.sheet.count == 1 or (len(members) == 1 and members[0] > 0)
    return f"{who.called(*members)} {singular + space + rest if is_one else verb}"


def differences(fight: Fight, was: Combatant, now: Combatant) -> Iterator[str]:
    doers: dict[str, list[int]] = {}
    for number in sorted(was.members.keys() | now.members.keys()):
        for deed in _deeds(was, now, number) if number in now.numbers else ():
            doers.setdefault(deed, []).append(number)
    yield from (does(now, deed, *numbers) for deed, numbers in doers.items())
    if now.sheet.count > 1 and was.standing and not now.standing:
        yield does(now, "fall")
    borne = {(one.label, one.member, one.value) for one in was.conditions}
    for one in now.conditions:
        if borne.isdisjoint({(one.label, one.member, one.value), (one.label, 0, one.value)}):
            yield does(now, f"are {health.labelled(one)}", one.member) + _how_long(fight, one.length)
    if was.counters != now.counters:
        system = flow.system_of(fight)
        then, counts = (counters.all_of(one, system.counters) for one in (was, now))
        for label in (label for label in then | counts if then.get(label) != counts.get(label)):
            yield does(now, f"have {health.counted(system, label, counts.get(label, 0))}")


def _deeds(was: Combatant, now: Combatant, number: int) -> Iterator[str]:
    then, member = was.member(number), now.member(number)
    lost, spent = member.damage - then.damage, then.temporary - member.temporary
    left = f"({hit_points(now.sheet, member)} of {HP.of(now.sheet)} left)"
    if lost:
        yield f"take {lost + spent} damage {left}" if lost > 0 else f"heal {-lost} {left}"
    elif spent:
        yield f"have {member.temporary} temporary hit points"
    for track in TRACKS.values():
        had, boxes = then.harm.get(track.name, 0), member.harm.get(track.name, 0)
        if by := abs(boxes - had):
            yield f"{'take' if boxes > had else 'heal'} {track.counted(by)}" + (
                f" ({boxes} in all)" if had and boxes else ""
            )
    if member.state != then.state and not (member.state == "out" and now.sheet.count > 1 and not now.standing):
        yield {"up": "are back in the fight", "down": "are down", "out": "fall", "dead": "are dead"}[member.state]


def _how_long(fight: Fight, length: Length) -> str:
    whose = f"{fight.names()[length.by]}'s" if length.by and length.by in fight.names() else "their"
    if length.unit == "start":
        return f" until {whose} next turn starts"
    if length.unit == "turn":
        return f" until {whose} next turn ends" if length.left == 1 else f" for {length.left} of {whose} turns"
    return {0: "", 1: " for this round"}.get(length.left, f" for {length.left} rounds")
