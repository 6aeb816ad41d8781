"""Shadowrun 4, 5 and 6 as a GM plays them with a pencil: a running score by each name, and a tick for who has acted.

It is written from the manual's rules, and shares nothing with the engine. A method returns False to refuse.
"""

from dataclasses import dataclass


@dataclass(eq=False)
class Runner:
    name: str
    reaction: int
    intuition: int
    edge: int
    dice: int
    passes: int
    data_processing: int
    logic: int
    wound: int = 0
    stun: int = 0
    mode: str = "physical"
    score: int | None = None
    acted: bool = False
    holding: bool = False
    seized: bool = False
    blitz: bool = False
    surprised: bool = False

    @property
    def modifier(self):
        return self.wound // 3 + self.stun // 3


class Pencil:
    def __init__(self, runners):
        self.runners, self.round, self.pass_, self.calls, self.acting, self.called = runners, 1, 1, 0, [], []

    def initiative(self, runner):
        """The flat part, and how many dice."""
        flat, dice = {
            "physical": (runner.reaction + runner.intuition, min(5, runner.dice)),
            "astral": (2 * runner.intuition, 2),
            "cold-sim": (runner.data_processing + runner.intuition, 3),
            "hot-sim": (runner.data_processing + runner.intuition, 4),
        }[runner.mode]
        return flat, 5 if runner.blitz else dice

    def worth(self, faces):
        return sum(faces)

    def must_roll(self):
        return [runner for runner in self.runners if runner.score is None]

    def roll(self, runner, faces):
        runner.score = self.initiative(runner)[0] + self.worth(faces) - runner.modifier

    def rank(self, runner):
        return runner.seized and runner.score > 0, runner.score, runner.edge, runner.reaction, runner.intuition

    def best(self, runners):
        return [runner for runner in runners if self.rank(runner) == max(map(self.rank, runners))]

    def call(self):
        """Whoever is next in this pass."""
        self.acting = self.best([runner for runner in self.runners if self.can_act(runner) and not runner.acted])
        self.called = list(self.acting)
        self.calls += bool(self.acting)
        for runner in self.acting:
            runner.acted, runner.holding = True, False
        return bool(self.acting)

    def next(self):
        if not self.call() and not (self.new_pass() and self.call()):
            self.round, self.pass_, self.calls = self.round + 1, 1, 0
            self.new_round()

    def new_pass(self):
        self.pass_ += 1
        for runner in self.runners:
            runner.acted = False
        return True

    def new_round(self):
        for runner in self.runners:
            runner.score = None
            runner.acted = runner.holding = runner.seized = runner.blitz = runner.surprised = False

    def hurt(self, runner, track, boxes):
        before = runner.modifier
        setattr(runner, track, max(0, getattr(runner, track) + boxes))
        if runner.score is not None:
            runner.score -= runner.modifier - before

    def adjust(self, runner, by):
        runner.score += by

    def interrupt(self, runner, cost):
        return False

    def seize(self, runner):
        if runner.seized:
            return False
        runner.seized = True
        if self.calls == 1 and self.acting and not any(one.holding for one in self.called):
            for one in self.acting:
                one.acted = False
            self.calls = 0
            self.call()
        return True

    def hold(self, runner):
        if runner not in self.acting or runner.holding:
            return False
        self.acting.remove(runner)
        runner.holding = True
        return True

    def act(self, runner):
        if not runner.holding:
            return False
        runner.holding, runner.acted = False, True
        self.acting.append(runner)
        return True

    def switch(self, runner, mode, throw):
        flat, dice = self.initiative(runner)
        runner.mode = mode
        new_flat, new_dice = self.initiative(runner)
        thrown = self.worth(throw(abs(new_dice - dice)))
        runner.score += new_flat - flat + (thrown if new_dice > dice else -thrown)

    def arrive(self, runner, faces):
        self.runners.append(runner)
        self.roll(runner, faces)

    def fall(self, runner):
        self.runners.remove(runner)
        runner.holding = False
        self.acting = [one for one in self.acting if one is not runner]

    def round_score(self, runner):
        """Before any passes are taken off."""
        return runner.score


class Fifth(Pencil):
    def roll(self, runner, faces):
        super().roll(runner, faces)
        runner.score -= 10 * (self.pass_ - 1) + 10 * runner.surprised

    def can_act(self, runner):
        return runner.score > 0

    def new_pass(self):
        for runner in self.runners:
            runner.score -= 10
        return super().new_pass()

    def interrupt(self, runner, cost):
        if cost > runner.score:
            return False
        runner.score -= cost
        return True

    def round_score(self, runner):
        return None if runner.score is None else runner.score + 10 * (self.pass_ - 1)


class Fourth(Pencil):
    def initiative(self, runner):
        matrix = runner.data_processing + runner.intuition
        pools = {"astral": 2 * runner.intuition, "cold-sim": matrix, "hot-sim": matrix + 1}
        return (pools.get(runner.mode, runner.reaction + runner.intuition),) * 2

    def worth(self, faces):
        return faces.count(5) + faces.count(6)

    def must_roll(self):
        return [runner for runner in super().must_roll() if not runner.surprised]

    def rank(self, runner):
        return super().rank(runner)[:2]

    def can_act(self, runner):
        passes = {"astral": 3, "cold-sim": 2, "hot-sim": 3}.get(runner.mode, runner.passes)
        return not runner.surprised and runner.score > 0 and self.pass_ <= min(4, passes)


class Sixth(Pencil):
    def initiative(self, runner):
        matrix = runner.data_processing + runner.intuition
        own = {"astral": (runner.logic + runner.intuition, 2), "cold-sim": (matrix, 2), "hot-sim": (matrix, 3)}
        return own.get(runner.mode) or super().initiative(runner)

    def can_act(self, runner):
        return not runner.surprised

    def call(self):
        called = super().call()
        self.count = self.rank(self.acting[0]) if called else None
        return called

    def new_pass(self):
        return False

    def new_round(self):
        for runner in self.runners:
            runner.acted = runner.holding = runner.surprised = False
        self.call()

    def hurt(self, runner, track, boxes):
        setattr(runner, track, max(0, getattr(runner, track) + boxes))

    def seize(self, runner):
        return False

    def arrive(self, runner, faces):
        super().arrive(runner, faces)
        runner.acted = self.count is not None and self.rank(runner) > self.count


MODELS = {"sr4": Fourth, "sr5": Fifth, "sr6": Sixth}
