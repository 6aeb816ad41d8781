"""The old way: a d6 and a modifier, for each combatant or for each side."""

from companion.rules.cards import Face
from companion.rules.refusal import Refusal
from companion.rules.state import Combatant, Entry, Fight, Round, Turn, Value
from companion.rules.system import Claim, Option, Span
from companion.rules.systems.scored import ADJUSTED, MODIFIER, ScoredOnD6s, d6


def _sides(round: Round) -> list[list[int]]:
    """Those who share a roll, each side led by its first member. The hidden of a side are apart from the rest."""
    sides: dict[object, list[int]] = {}
    for id, entry in round.entries.items():
        sides.setdefault((entry.sheet.side, entry.sheet.hidden) if round.options["by_side"] else id, []).append(id)
    return list(sides.values())


def _is_beside(one: Entry, other: Entry) -> bool:
    return (one.sheet.side, one.sheet.hidden) == (other.sheet.side, other.sheet.hidden)


def _followed(round: Round, entry: Entry) -> Entry | None:
    """Someone at the table whose roll a hidden one shares."""
    if not (entry.sheet.hidden and round.options["by_side"]):
        return None
    return next((other for other in round.entrants().values() if other.sheet.side == entry.sheet.side), None)


def _score(entry: Entry) -> int | None:
    return (
        entry.total if entry.total is not None else MODIFIER.of(entry.sheet) + d6(entry.hand[0]) if entry.hand else None
    )


class D6(ScoredOnD6s):
    name, title = "d6", "d6 initiative"
    options = {
        "by_side": Option(False, "Roll once for each side"),
        "reroll": Option(True, "Roll again in each round"),
    }
    keys = (MODIFIER,)

    def rolled_once(self, options: dict[str, Value]) -> bool:
        return not options["reroll"]

    def enter(self, fight: Fight, combatant: Combatant) -> Entry:
        round, entry = fight.round, super().enter(fight, combatant)
        side = (other for other in round.entries.values() if _is_beside(other, entry))
        if round.begun and round.options["by_side"] and any(_score(other) is not None for other in side):
            entry.total, entry.hand = None, []  # the side's may have been corrected while they were out
        return entry

    def debts(self, round: Round) -> list[int]:
        return [side[0] for side in _sides(round) if all(_score(round.entries[id]) is None for id in side)]

    def receive(self, fight: Fight, id: int, face: Face) -> None:
        super().receive(fight, id, face)
        self.update_debts(fight)

    def set_score(self, fight: Fight, id: int, total: int) -> None:
        if _followed(fight.round, fight.round.entries[id]):
            raise Refusal(
                "against-the-rules", id, why="{name} is hidden, and shares the roll of the rest of their side"
            )
        self._forget(fight.round, id)
        fight.round.entries[id].total = total
        self.update_debts(fight)

    def span(self, fight: Fight, id: int) -> Span:
        return Span((6,), 1, 6)

    def set_sum(self, fight: Fight, id: int, sum: int) -> None:
        leader = next(side for side in _sides(fight.round) if id in side)[0]
        self.set_score(fight, id, MODIFIER.of(fight.round.entries[leader].sheet) + sum)

    def take_back_hand(self, fight: Fight, id: int) -> None:
        self._forget(fight.round, id)
        fight.round.debts.insert(0, id)

    def score_of(self, fight: Fight, id: int) -> int | None:
        score = _score(fight.round.entries[id])
        return None if score is None else score + fight.who(id).marks.get(ADJUSTED, 0)

    def _forget(self, round: Round, id: int) -> None:
        for member in next(side for side in _sides(round) if id in side):
            round.entries[member].total, round.entries[member].hand = None, []

    def update_debts(self, fight: Fight) -> None:
        # Each member keeps the side's score, so that it outlives whoever rolled it.
        round = fight.round
        for side in _sides(round):
            entries = [round.entries[id] for id in side]
            score = next((score for entry in entries if (score := _score(entry)) is not None), None)
            for entry in entries:
                if _score(entry) != score:
                    entry.total = score
        for entry in round.entrants(hidden=True).values():
            if (leader := _followed(round, entry)) and (score := _score(leader)) is not None:
                entry.total, entry.hand = score, []
        round.debts = self.debts(round)

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        return [] if (score := self.score_of(fight, id)) is None else [Claim(score)]

    def label(self, turn: Turn, fight: Fight) -> str:
        return f"{turn.level:.0f}"

    def to_roll(self, entry: Entry) -> str:
        return f"d6{MODIFIER.of(entry.sheet):+}".removesuffix("+0")
