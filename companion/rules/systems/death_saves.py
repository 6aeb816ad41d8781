"""Whoever is down rolls on each of their turns, until they have three successes or three failures."""

from typing import ClassVar

from companion.rules.events import Deed
from companion.rules.health import dying
from companion.rules.health.rule import HP, Health
from companion.rules.move import Move
from companion.rules.reading.names import same
from companion.rules.refusal import unknown
from companion.rules.state import Combatant, Fight, Member, Sheet
from companion.rules.system import Check, System

_SUCCESSES, _FAILURES, _ENOUGH = "successes", "failures", 3  # a member's marks
_DEAD = "dead"  # a result that no roll has: it is for massive damage, or a ruling


def _counts(member: Member) -> tuple[int, int]:
    return member.marks.get(_SUCCESSES, 0), member.marks.get(_FAILURES, 0)


def _tally(member: Member) -> str:
    successes, failures = _counts(member)
    good, bad = "success" if successes == 1 else "successes", "failure" if failures == 1 else "failures"
    return f"{successes} {good} and {failures} {bad}"


def _is_dying(member: Member) -> bool:
    return member.keeps_turn and _counts(member)[0] < _ENOUGH


def _count(combatant: Combatant, successes: int, failures: int) -> None:
    """A failure makes someone who was stable start again."""
    had = _counts(combatant.member()) if _is_dying(combatant.member()) else (0, 0)
    combatant.change(1, marks={_SUCCESSES: min(_ENOUGH, had[0] + successes), _FAILURES: had[1] + failures})


class DeathSaves(Health):
    keeps_turn = True
    roll: ClassVar[str] = "death save"
    after_three: ClassVar[str] = "is stable"

    def described(self, sheet: Sheet, member: Member) -> list[str]:
        successes, failures = _counts(member)
        saves = f"{successes}✓ {failures}✗" if _is_dying(member) else "stable"
        return super().described(sheet, member) + ([saves] if member.keeps_turn else [])

    def after_damage(self, fight: Fight, combatant: Combatant, number: int, amount: int, beyond: int) -> None:
        if combatant.member(number).keeps_turn:
            _count(combatant, 0, 1)
            fight.events.append(Deed(f"has {_tally(combatant.member())}", who=combatant.id))

    def after_dropping(self, fight: Fight, combatant: Combatant) -> None:
        dying.settle(fight, combatant)

    def after_any_change(self, fight: Fight, combatant: Combatant) -> None:
        dying.follow(fight, combatant, _is_dying(combatant.member()))

    def is_dead(self, combatant: Combatant, member: Member) -> bool:
        return _counts(member)[1] >= _ENOUGH


class DeathSave(Move[System]):
    usage, noun, group = "deathsave RESULT NAME", "death saves", "Death save"
    help = "success, failure, stable or dead; or in D&D the number on the die, and in Dragonbane dragon or demon"
    for_players = comes_with_a_check = True
    # By its word: a result's button, and the successes and the failures that it counts for.
    results: ClassVar[dict[str, tuple[str, int, int]]] = {
        "success": ("Success", 1, 0),
        "failure": ("Failure", 0, 1),
        "stable": ("Stabilised", _ENOUGH, 0),
        _DEAD: ("Dead", 0, _ENOUGH),
    }

    @classmethod
    def checks(cls, system: System, fight: Fight) -> list[Check]:
        assert isinstance(system.health, DeathSaves)
        checks = []
        outcomes = {label: f"{cls.verb()} {word}" for word, (label, *_) in cls.results.items() if word != _DEAD}
        for one in (one for one in fight.roster if one.members and one.member().keeps_turn):
            is_acting, is_dying = one.id in fight.round.acting, _is_dying(one.member())
            if is_acting and not is_dying:
                checks.append(Check(one.id, f"{one.name} is down, and {system.health.after_three}", {}))
            elif is_dying and dying.is_due(one):
                so_far = f", with {_tally(one.member())}" if any(_counts(one.member())) else ""
                text = f"is down{so_far}: make a" if is_acting else "has yet to make their last"
                checks.append(Check(one.id, f"{one.name} {text} {system.health.roll}", outcomes))
        return checks

    def bar(self) -> str:
        return "" if _is_dying(self.combatant.member()) else "{name} is not dying"

    def offers(self) -> dict[str, str]:
        return {label: word for word, (label, *_) in self.results.items()}

    def make(self, word: str) -> None:
        if same(word) not in self.results:
            raise unknown("result", word, self.results)
        _count(self.combatant, *self.results[same(word)][1:])
        dying.settle(self.fight, self.combatant)
        health, member = self.system.health, self.combatant.member()
        assert isinstance(health, DeathSaves)
        if same(word) != _DEAD:
            self.announce(f"has {_tally(member)}" if _is_dying(member) else health.after_three)

    def come_round(self) -> None:
        self.combatant.change(1, damage=HP.of(self.combatant.sheet) - 1)
        self.announce("is up again, with 1 hit point")
