"""Shadowrun: one score a round, one action for each ten of it, and four ways to order them."""

from companion.rules.state import Entry, Fight, Round, Turn, Value
from companion.rules.system import Claim, Option, Readout, System, d6


def wound_modifier(boxes: int) -> int:
    return (boxes >= 1) + (boxes >= 3) + (boxes >= 6)


def actions(score: int) -> int:
    return max(0, -(-score // 10))


class Shadowrun(System):
    keys = ("reaction", "dice", "initiative")
    takes_scores = takes_d6 = True
    caption = "Initiative index"

    def owed(self, round: Round, entry: Entry) -> int:
        return entry.sheet.dice

    def score(self, entry: Entry) -> int:
        if entry.total is not None:
            return entry.total
        return entry.sheet.flat + sum(map(d6, entry.hand)) - wound_modifier(entry.wounds)

    def score_of(self, round: Round, id: int) -> int | None:
        return None if id in round.debts else self.score(round.entries[id])

    def spread(self, score: int, reaction: int, options: dict[str, Value]) -> list[Claim]:
        raise NotImplementedError

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        return self.spread(self.score(entry), entry.sheet.reaction, fight.round.options)

    def readout(self, fight: Fight) -> Readout:
        round = fight.round
        readout = Readout(caption=self.caption, timeline=True)
        if round.turns:
            readout.token = self.label(round.turns[-1], fight)
        for turn in self.upcoming(fight, 1) if round.playing else ():
            readout.condition = f"at {self.label(turn, fight)}"
        for id, entry in round.entries.items():
            rolled = id not in round.debts
            readout.details[id] = (
                f"score {self.score(entry)}" if rolled else f"{entry.sheet.flat} + {entry.sheet.dice}d6"
            )
        return readout


class Centred(Shadowrun):
    """Achille Autran's: start from half the score, and count on below zero."""

    name, title = "sr", "Shadowrun, centred"
    options = {
        "step": Option(10, "Indexes between one action and the next", least=1, most=9999),
        "halve": Option(True, "Start from half the score"),
    }

    def spread(self, score: int, reaction: int, options: dict[str, Value]) -> list[Claim]:
        first = (score + 1) // 2 if options["halve"] else score
        indexes = (first - int(options["step"]) * k for k in range(actions(score)))
        return [Claim(index, (score, reaction), index) for index in indexes]


class SecondEdition(Shadowrun):
    name, title = "sr2", "Shadowrun, second edition"
    caption = "Combat phase"

    def spread(self, score: int, reaction: int, options: dict[str, Value]) -> list[Claim]:
        return [Claim(phase, (reaction,), phase) for phase in range(score, 0, -10)]


class ThirdEdition(Shadowrun):
    name, title = "sr3", "Shadowrun, third edition"
    _PASS = 10_000  # more than any score, so that a whole pass lies above the next

    def spread(self, score: int, reaction: int, options: dict[str, Value]) -> list[Claim]:
        return self._passes(score, score, reaction)

    def _passes(self, now: int, rolled: int, reaction: int) -> list[Claim]:
        return [Claim(left - self._PASS * n, (rolled, reaction), left) for n, left in enumerate(range(now, 0, -10))]

    def claims(self, fight: Fight, id: int, entry: Entry) -> list[Claim]:
        since = wound_modifier(fight.who(id).wounds) - wound_modifier(entry.wounds)
        return self._passes(self.score(entry) - since, self.score(entry), entry.sheet.reaction)

    def _pass(self, turn: Turn) -> int:
        return 1 - int(turn.level // self._PASS)

    def label(self, turn: Turn, fight: Fight) -> str:
        return f"{turn.phase} · P{self._pass(turn)}"

    def readout(self, fight: Fight) -> Readout:
        readout, turns = super().readout(fight), fight.round.turns
        if turns:
            last = self._pass((turns + self.upcoming(fight))[-1])
            readout.token, readout.caption = str(turns[-1].phase), f"Pass {self._pass(turns[-1])} of {last}"
        for turn in self.upcoming(fight, 1) if fight.round.playing else ():
            readout.condition = f"at {turn.phase} in pass {self._pass(turn)}"
        return readout


class Even(Shadowrun):
    """Turncrier's own: each combatant's actions lie evenly through the round."""

    name, title = "sr-even", "Shadowrun, evenly spread"
    caption = "Through the round"

    def spread(self, score: int, reaction: int, options: dict[str, Value]) -> list[Claim]:
        # Division rounds correctly, so equal fractions give equal floats and ties are exact.
        return [Claim(-10 * k / (score + 10), (score, reaction)) for k in range(1, actions(score) + 1)]

    def label(self, turn: Turn, fight: Fight) -> str:
        return f"{-turn.level:.0%}"
