"""Pathfinder, second edition: whoever comes back from a Delay, or drops, has a new place from then on.

A place is a score and a tiebreak. To put someone just before another, they get that score, and that tiebreak with more
on its end: a longer one is the greater. What is added falls with time, so the latest to move is nearest.
"""

from collections.abc import Collection
from itertools import takewhile

from companion.rules.health.rule import HP
from companion.rules.move import Move
from companion.rules.round import prompts
from companion.rules.state import PARTY, Combatant, Entry, Fight, Prompt
from companion.rules.system import Check, Claim, HoldRule
from companion.rules.systems import pf2e_health
from companion.rules.systems.d20 import D20, FIXED
from companion.rules.systems.pf2e_health import Dying, Recovery
from companion.rules.systems.scored import ADJUSTED, Adjust

_MOVED = "moved"  # the round's mark: how many at the table have changed their places in it
_LAST_IN_A_TIE = (-1,)
_CONDITIONS = (
    "Blinded Clumsy Concealed Confused Dazzled Deafened Doomed Drained Dying Enfeebled Fatigued Flat-footed"
    " Fleeing Frightened Grabbed Immobilized Paralyzed Prone Quickened Restrained Sickened Slowed Stunned Stupefied"
    " Unconscious Wounded"
)
_VALUED = "Clumsy Doomed Drained Dying Enfeebled Frightened Sickened Slowed Stunned Stupefied Wounded"


def _acting(fight: Fight, combatant: Combatant) -> list[int]:
    """Whose turn it is. Someone at the table cannot go by a hidden one's, or their score would give it away."""
    prompted = fight.prompts[0].acting if fight.prompts and combatant.sheet.hidden else {}
    return [id for id in (*prompted, *fight.round.acting) if id in fight.round.entries]


def _called(fight: Fight, combatant: Combatant) -> int | None:
    """Which of those was called, and has not just come back from a Delay."""
    turns = [fight.round.last_turn, *(prompt.turn for prompt in fight.prompts[:1])]
    return next((id for id in _acting(fight, combatant) if any(id in turn.claims for turn in turns)), None)


def _is_just_before_the_call(fight: Fight, prompt: Prompt) -> bool:
    ends_the_last_round = prompt.round == fight.round.number - 1 and len(fight.round.turns) == 1
    return ends_the_last_round or prompts.came_with_the_call(fight, prompt)


class Drop(Move["Pathfinder"]):
    usage, help = "drop NAME", "a party member with no `hp` has dropped, and moves to just before this turn"
    noun = "new place for whoever drops"

    def bar(self) -> str:
        if self.combatant.sheet.side != PARTY:
            return "{name} is not of the party: take a foe who drops `out`"
        if self.id in self.round.debts or not _acting(self.fight, self.combatant):
            return "{name} can drop only in someone's turn, and once they have rolled"
        return ""

    def offers(self) -> dict[str, str]:
        """Where their hit points are counted, it follows from the damage."""
        return {} if self.id in self.round.acting or HP.of(self.combatant.sheet) else {"Drops to 0": ""}

    def make(self, word: str) -> None:
        acting, called = _acting(self.fight, self.combatant), _called(self.fight, self.combatant)
        come_back = list(takewhile(lambda id: id != called, acting))
        other = come_back[-1] if come_back else acting[0]
        if other == self.id or self.id in self.round.acting:
            self.announce("drops in their own turn, and keeps their place")
            return
        self.combatant.holding = False
        self.system.put_before(self.fight, self.id, other)
        if not self.entry.sheet.hidden:
            self.system.keep_the_hidden_after(self.fight, self.id)
        self.announce(f"drops, and moves to just before {self.fight.who(other).name}")


class DyingInANewPlace(Dying):
    def after_dropping(self, fight: Fight, combatant: Combatant) -> None:
        super().after_dropping(fight, combatant)
        if combatant.id in fight.round.entries and not (drop := Drop(Pathfinder(), fight, combatant)).bar():
            drop.make("")


class Pathfinder(D20):
    name, title, game = "pf2e", "Pathfinder, second edition", "D&D and Pathfinder"
    moves, health = (Recovery, Drop, Adjust), DyingInANewPlace()
    valued = dict.fromkeys(_VALUED.split(), 99) | {pf2e_health.DYING: pf2e_health.DEAD_AT}
    holds = HoldRule("Delay", "delaying", lasts=True, waits_for_others=True)
    conditions = dict.fromkeys([*_CONDITIONS.split(), "Persistent damage"], "0") | {"Shield raised": "start"}

    def settle_ties(self, fight: Fight, combatant: Combatant) -> tuple[int, ...]:
        rolls, is_a_foe = FIXED.of(combatant.sheet) == "", combatant.sheet.side != PARTY
        return int(rolls), int(is_a_foe), *super().settle_ties(fight, combatant)

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        return [] if (score := self.score_of(fight, id)) is None else [Claim(score, entry.tiebreak)]

    def checks(self, fight: Fight) -> list[Check]:
        return list(pf2e_health.checks(fight))

    def after_turn(self, fight: Fight, whom: Collection[int]) -> None:
        for combatant in (one for one in fight.roster if one.conditions and one.id in whom):
            pf2e_health.end_turn(fight, combatant)

    def use_held(self, fight: Fight, id: int) -> None:
        """Between two turns they come before the next, or else last. Straight after their Delay, nothing moves."""
        round, called = fight.round, _called(fight, fight.who(id))
        if called is None and id in round.last_turn.claims:
            return
        following = (other for turn in self.upcoming(fight, 2) for other in turn.claims if other != id)
        if (other := called or next(following, None)) is not None:
            self.put_before(fight, id, other)
        else:
            self._move(fight, id, int(round.last_turn.level), _LAST_IN_A_TIE)

    def put_before(self, fight: Fight, id: int, other: int) -> None:
        round = fight.round
        self._move(fight, id, self.score_of(fight, other), round.entries[other].tiebreak)
        if other in round.first:
            round.first.insert(round.first.index(other), id)

    def keep_the_hidden_after(self, fight: Fight, id: int) -> None:
        """Someone has moved to just before the table's call. The hidden whose turns have yet to be passed follow."""
        round = fight.round
        waiting = [one for prompt in fight.prompts if _is_just_before_the_call(fight, prompt) for one in prompt.acting]
        for place, other in enumerate(one for one in waiting if round.is_hidden(one)):
            self._move(fight, other, self.score_of(fight, id), ())
            round.entries[other].tiebreak = *round.entries[id].tiebreak[:-1], -fight.next_id - place

    def _move(self, fight: Fight, id: int, score: int | None, tiebreak: tuple[int, ...]) -> None:
        """That place has had its turn in this round."""
        round, entry = fight.round, fight.round.entries[id]
        if not entry.sheet.hidden:
            round.marks[_MOVED] = round.marks.get(_MOVED, 0) + 1
        entry.total, entry.hand, entry.tiebreak = (
            score,
            [],
            (*tiebreak, -round.number, -round.marks.get(_MOVED, 0), -id),
        )
        entry.taken, entry.missed, entry.arrival = [0], [], None
        round.first = [other for other in round.first if other != id]
        fight.who(id).marks.pop(ADJUSTED, None)
