"""The demo's drawn dice: Shadowrun thrown on the table, or U13 with a d12 that drops through a tower."""

from collections.abc import Callable
from functools import partial

from companion.core import Core
from companion.game.commands import Answer, Next, Throw, Undo
from companion.rules.cards import read_roll
from companion.rules.round import flow
from display.view import Health
from hardware.tower_lines import Heard
from vision.dice.aim import annotated
from vision.dice.reader import DiceReader
from vision.drawing.simulation import FRAME_RATE, Frames
from vision.drawing.tray import BLUE, IVORY, RED, DiceTable, Lying, plain_die
from vision.pixels import Picture
from vision.throws.watcher import DiceWatcher
from vision.tracking.cells import Shot

Say = Callable[[str], None]


class DiceDemo:
    def __init__(self, core: Core, seed: int, tower: bool) -> None:
        self._core, self._tower = core, tower
        self.table = DiceTable(seed, (960, 540), 48 if tower else 24, "wood" if tower else "felt")
        self._watcher = DiceWatcher(DiceReader(), overhead=tower)
        self._dice = [plain_die("d6", IVORY), plain_die("d6", RED), plain_die("d6", BLUE, spotted=False)]
        if tower:
            self._dice = [plain_die("d12", BLUE)]
            core.dice.read_by(None)
            core.board.report(Health("Tower", "ok", "simulated"))

    def see(self, picture: Picture, now: float) -> Callable[[int], Picture]:
        """Returns how to draw what was read, at some width."""
        look = self._watcher.see(Shot(picture.view), now, owed=self._core.dice.owed())
        self._core.dice.see(look, {})
        return partial(annotated, picture, look.dice)

    def prepare(self, number: int) -> None:
        """Every round is of one system."""

    def play_round(self, pause: float, say: Say) -> Frames:
        """What the table does in one round, going by what the screen asks for."""
        session, number = self._core.session, self._core.session.fight.round.number
        while (fight := session.fight).round.number == number:
            owed = flow.owed_real(fight)
            if owed is not None or (self._tower and fight.round.playing and not flow.last_action(fight)):
                yield from self._roll(owed, say)
            else:
                if len(fight.round.turns) == 2 and not self._tower:
                    say("An attack is rolled, and is no initiative")
                    yield from self._throw(self._handful(0, 6, 480 + 380j))
                    yield from self.table.wait(pause)
                say("The GM presses Next")
                session.do(Next(sender="button"))
            self._core.loop.publish()
            yield from self.table.wait(pause)
        yield from self.table.pick_up(self.table.dice)

    def _handful(self, which: int, count: int, at: complex) -> list[Lying]:
        return self.table.scatter([self._dice[which % len(self._dice)]] * count, at)

    def _throw(self, dice: list[Lying]) -> Frames:
        yield from self.table.throw(dice, by_hand=not self._tower)
        if self._tower:
            self._core.tower.hear(Heard("drop"))

    def _roll(self, owed: int | None, say: Say) -> Frames:
        core, fight = self._core, self._core.session.fight
        if self._tower:
            yield from self.table.pick_up(self.table.dice)
            dice = self._handful(0, 1, 480 + 270j)
            say(f"The d12 drops through the tower, and shows {dice[0].name.partition(':')[2]}")
        else:
            assert owed is not None
            dice = self._handful(owed, fight.round.debts.count(owed), complex(owed * 290 % 870 + 190, 160))
            say(f"{fight.who(owed).name} throws {' '.join(one.name for one in dice)}")
        yield from self._throw(dice)
        faces = tuple(read_roll(one.name) for one in dice)
        for _ in range(3 * FRAME_RATE):
            yield self.table.picture()
            question = core.questions.question
            if question and question.kind == "face" and set(question.guesses) & set(faces):
                yield from self.table.wait(1.5)
                say("The camera asks which face is up, and the GM takes its guess")
                core.session.do(Answer(question.guesses[0], sender="screen"))
            if core.session.fight is not fight and not core.questions.question:
                return
        say("The camera did not read it all, so the GM types it in")
        if core.session.fight is not fight:
            core.session.do(Undo(sender="screen"))
        core.session.do(Throw(faces, owed, sender="screen"))
