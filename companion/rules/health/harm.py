"""Damage, healing and rest, and who drops or rises of them. A `number` is a member's, or 0 for the usual one."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import asdict

from companion.rules.events import HealthChanged, MemberFell
from companion.rules.health import counters, members
from companion.rules.health.rule import HP, Health, Track, hit_points
from companion.rules.lineup import presence
from companion.rules.reading.names import same
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.state import UNHURT, Combatant, Fight, Member, Sheet
from companion.rules.system import System

_MOST_BOXES = 99


def damage(fight: Fight, combatant: Combatant, number: int, amount: int) -> None:
    number = _with_hit_points(fight, combatant, number)
    was, most = combatant.member(number), HP.of(combatant.sheet)
    absorbed = min(amount, was.temporary)
    total = min(most, was.damage) + amount - absorbed
    with _changing(fight, combatant, number, f"takes {amount} damage", is_harmed=amount > 0):
        combatant.change(number, damage=min(most, total), temporary=was.temporary - absorbed)
        if amount and not was.is_out:
            _health(fight).after_damage(fight, combatant, number, amount, max(0, total - most))


def heal(fight: Fight, combatant: Combatant, number: int, amount: int) -> None:
    number = _with_hit_points(fight, combatant, number)
    lost = min(HP.of(combatant.sheet), combatant.member(number).damage)
    with _changing(fight, combatant, number, f"heals {min(amount, lost)}"):
        combatant.change(number, damage=max(0, lost - amount))


def give_temporary(fight: Fight, combatant: Combatant, number: int, amount: int) -> None:
    """They take the place of any that the member had."""
    number = _with_hit_points(fight, combatant, number)
    with _changing(fight, combatant, number, f"has {amount} temporary hit points"):
        combatant.change(number, temporary=amount)


def mark_boxes(fight: Fight, combatant: Combatant, number: int, track: Track, boxes: int, added: bool) -> None:
    system, number = flow.system_of(fight), _meant(fight, combatant, number)
    if track not in system.health.tracks:
        raise Refusal("not-in-system", system=system.title, noun=f"{track.name} track")
    had = combatant.member(number).harm.get(track.name, 0)
    total = max(0, had + boxes if added else boxes)
    now = system.health.with_boxes(combatant.sheet, combatant.member(number), track, total)
    if (highest := max(total, *now.harm.values(), 0)) > _MOST_BOXES:
        raise Refusal("too-many-wounds", combatant.id, total=highest, track=track.plural, limit=_MOST_BOXES)
    deed = f"{'takes' if total > had else 'heals'} {track.counted(abs(total - had))}"
    with _changing(fight, combatant, number, deed if now != combatant.member(number) else "", is_harmed=total > had):
        combatant.change(number, **asdict(now))


def take_out(fight: Fight, combatant: Combatant, number: int) -> None:
    if combatant.is_out:
        raise Refusal("already-out", combatant.id)
    if combatant.member(number := _meant(fight, combatant, number)).is_out:
        raise Refusal("member-out", combatant.id, number=number)
    _put(fight, combatant, number, "out")


def bring_in(fight: Fight, combatant: Combatant, number: int) -> None:
    """One whose health was spent comes back with the least that keeps them up."""
    if not members.last_to_fall(combatant):
        raise Refusal("already-in", combatant.id)
    health, sheet = _health(fight), combatant.sheet
    member = combatant.member(number := members.check(combatant, number) or members.last_to_fall(combatant))
    if member.state == "up":
        raise Refusal("member-in", combatant.id, number=number)
    member = combatant.change(number, damage=min(member.damage, max(0, HP.of(sheet) - 1)))
    while health.is_spent(sheet, member):
        worst = max(member.harm, key=lambda name: health.lost(sheet, Member(harm={name: member.harm[name]})))
        harm = {name: left for name, boxes in member.harm.items() if (left := boxes - (name == worst))}
        member = combatant.change(number, harm=harm)
    _put(fight, combatant, number, "up")


def rest(fight: Fight, whom: list[Combatant]) -> None:
    """With nobody named, it is the party's. The dead stay so, and so does whoever was taken out unspent."""
    system = flow.system_of(fight)
    if not (whom := whom or [one for one in fight.roster if not one.is_a_foe]):
        raise Refusal("nobody-to-rest")
    for combatant in whom:
        for number, member in combatant.members.items():
            if member.state != "dead":
                combatant.change(number, damage=0, temporary=0, harm={}, marks={})
                comes_back = member.state == "down" or system.health.is_spent(combatant.sheet, member)
                _put(fight, combatant, number, "up" if comes_back else member.state)
        combatant.conditions = ()
        counters.refill(combatant, system.counters)


def into_the_next_fight(system: System, combatant: Combatant) -> None:
    """All are back, with their harm. But the party's dead and down stay so, and a foe who fell is a fresh one."""
    health = system.health
    if combatant.is_a_foe and combatant.is_out:
        counters.refill(combatant, system.counters)
    for number, member in combatant.members.items():
        is_spent = health.is_spent(combatant.sheet, member)
        if combatant.is_a_foe and (is_spent or member.is_out) and health.is_counted(combatant.sheet):
            combatant.change(number, **asdict(UNHURT))
        elif member.state != "dead" or combatant.is_a_foe:
            stays_down = is_spent and not combatant.is_a_foe
            keeps_turn = stays_down and _keeps_turn(health, combatant)
            combatant.change(number, state="down" if stays_down else "up", keeps_turn=keeps_turn)


def carried_over(health: Health, combatant: Combatant) -> Combatant:
    """Gives them as they leave a fight: with their health, and little else."""
    lasting = tuple(one for one in combatant.conditions if same(one.label) in map(same, health.lasting))
    return Combatant(combatant.id, combatant.sheet, combatant.members, combatant.counters, lasting)


def judge_again(fight: Fight, combatant: Combatant, old: Sheet) -> None:
    """Their sheet has changed. With a lower `hp` they keep the hit points that they had, as far as those fit."""
    health, most = _health(fight), HP.of(combatant.sheet)
    for number, member in combatant.members.items():
        if most < HP.of(old):
            combatant.change(number, damage=max(0, most - (hit_points(old, member) or 0)))
        was_spent = health.is_spent(old, member)
        _drop_or_rise(fight, combatant, number, was_spent, is_harmed=not was_spent)


def settle(fight: Fight) -> None:
    """Follows up whatever a system's own moves, or a condition, have done to anyone's health."""
    health = _health(fight)
    for combatant in (one for one in fight.roster if one.members or one.conditions):
        health.after_any_change(fight, combatant)
        for number, member in (combatant.members or {1: UNHURT}).items():
            if not member.is_out and not combatant.is_a_foe and health.is_dead(combatant, member):
                _put(fight, combatant, number, "dead")
                _tell(fight, combatant, number, "is dead")
            elif member.state == "down" and not health.is_spent(combatant.sheet, member):
                _put(fight, combatant, number, "up")


def _health(fight: Fight) -> Health:
    return flow.system_of(fight).health


def _meant(fight: Fight, combatant: Combatant, number: int) -> int:
    return members.check(combatant, number) or members.most_hurt(_health(fight), combatant)


def _with_hit_points(fight: Fight, combatant: Combatant, number: int) -> int:
    if not HP.of(combatant.sheet):
        raise Refusal("no-hit-points", combatant.id)
    return _meant(fight, combatant, number)


def _keeps_turn(health: Health, combatant: Combatant) -> bool:
    return health.keeps_turn and combatant.sheet.count == 1


@contextmanager
def _changing(fight: Fight, combatant: Combatant, number: int, deed: str, is_harmed: bool = False) -> Iterator[None]:
    """The table hears a party member's `deed`. Of a foe it hears a new word, or only that they are hit or heal."""
    health, sheet, was = _health(fight), combatant.sheet, combatant.member(number)
    if was.state == "dead" and not is_harmed:
        raise Refusal("is-dead", combatant.id, whom=combatant.called(number))
    if deed and not combatant.is_a_foe and health.is_counted(sheet):
        _tell(fight, combatant, number, deed)

    yield

    _drop_or_rise(fight, combatant, number, health.is_spent(sheet, was), is_harmed)
    now = combatant.member(number)
    if combatant.is_a_foe and health.is_counted(sheet) and now.state == was.state == "up":
        word, is_better = health.word(sheet, now), health.lost(sheet, now) < health.lost(sheet, was)
        if word != health.word(sheet, was):
            _tell(fight, combatant, number, f"is {word}")
        elif is_harmed or is_better:
            _tell(fight, combatant, number, "is hit" if is_harmed else "heals")
    _note_harm(fight, combatant)


def _drop_or_rise(fight: Fight, combatant: Combatant, number: int, was_spent: bool, is_harmed: bool) -> None:
    health, member = _health(fight), combatant.member(number)
    is_spent = health.is_spent(combatant.sheet, member)
    if is_spent and is_harmed and member.state == "up":
        state = "out" if health.is_out_when_spent(combatant) else "down"
        _tell(fight, combatant, number, f"is {state}")
        _put(fight, combatant, number, state)
    elif was_spent and not is_spent and member.state in ("down", "out"):
        _tell(fight, combatant, number, "is up again")
        _put(fight, combatant, number, "up")


def _put(fight: Fight, combatant: Combatant, number: int, state: str) -> None:
    """Whoever has nobody left standing leaves the round, and arrives in it again when one gets up."""
    health, stood, was = _health(fight), combatant.standing, combatant.member(number).state
    combatant.change(number, state=state, keeps_turn=state == "down" and _keeps_turn(health, combatant))
    if state == "up" and was != "up":
        combatant.change(number, marks={})
        health.after_rising(combatant)
    elif state == "down" and combatant.sheet.count == 1:
        health.after_dropping(fight, combatant)
    if not combatant.member(number).stands:
        combatant.conditions = tuple(one for one in combatant.conditions if one.member != number)
    if stood and not combatant.standing:
        presence.leave(fight, combatant, keeps_their_roll=health.is_spent(combatant.sheet, combatant.member(number)))
    elif combatant.standing and not stood:
        presence.arrive(fight, combatant)
    elif combatant.standing < stood:
        fight.events.append(MemberFell(combatant.standing, who=combatant.id))
    _note_harm(fight, combatant)


def _note_harm(fight: Fight, combatant: Combatant) -> None:
    """Whoever has yet to roll does so with the harm that they now have."""
    if combatant.id in fight.round.debts and not (entry := fight.round.entries[combatant.id]).is_dealt_anew:
        entry.harm = dict(_health(fight).harm_that_counts(combatant))


def _tell(fight: Fight, combatant: Combatant, number: int, words: str) -> None:
    fight.events.append(HealthChanged(words, number, who=combatant.id))
