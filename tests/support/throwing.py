"""An untidy evening of dice on the simulated table, with a tally of what the camera got wrong."""

from collections import Counter

from companion.core import Core
from companion.game.commands import Throw
from companion.rules.cards import read_roll
from companion.rules.round import flow
from companion.storage.journal import Journal
from companion.views import audiences
from display.view import Health
from hardware.tower_lines import Heard
from tests.support.messy import LIGHTS
from tests.support.play import state_of, table_of, who
from vision.dice.classes import SIDES
from vision.dice.reader import DiceReader
from vision.drawing.simulation import FRAME_RATE
from vision.drawing.tray import BLUE, IVORY, RED, DiceTable, plain_die
from vision.throws.watcher import DiceWatcher
from vision.tracking import markers
from vision.tracking.cells import Shot
from vision.tracking.watcher import Watcher

RUNNERS = table_of(
    who("Joe", reaction=3), who("Helena", reaction=4, dice=2), who("Sam", reaction=5, dice=3), system="sr"
)
TRIO = table_of("Aria", "Dax", "Ogre", system="u13-d12")
SEATS = {"Joe": 150 + 420j, "Helena": 640 + 110j, "Sam": 1130 + 420j}
PARTY = table_of("Joe", who("Helena", advantage=True), "Sam", system="dnd5e")
GAMES = {"d6": RUNNERS, "d12": TRIO, "d20": PARTY}
_WAYS = {"d6": ("tray", "table", "seats"), "d12": ("tower", "table"), "d20": ("tray", "table", "seats", "tower")}
WAYS = tuple(f"{kind}-{place}" for kind in SIDES for place in _WAYS[kind])
FAULTS = ("wrong", "twice", "attacks_counted", "lost")
_BODIES = IVORY, RED, BLUE, (30, 30, 30), (60, 200, 235), (170, 60, 140)


class DiceScene:
    """Frames go through the real readers and trackers to a game, on a clock that the frames drive.

    With a card `reader` there is one camera for both; without, the dice have their own.
    """

    def __init__(self, table, felt, reader=None, tower=False, every=1):
        self.felt, self.frames, self.every, self.has_tower = felt, 0, every, tower
        self.core = core = Core(Journal(), table, 1, lambda: self.frames / FRAME_RATE)
        self._dice, self._cards = DiceWatcher(DiceReader(core.lessons), tower), reader and Watcher(reader)
        self._markers = markers.Markers()
        self.counted, self.said = [], []  # each die that the camera sent, with whose it was; and each notice
        core.session.on_outcome.append(self._note)
        if not reader:
            core.dice.read_by(None)
        if tower:
            core.board.report(Health("Tower", "ok", "simulated"))
        self.wait(0.4)

    def _note(self, outcome):
        if isinstance(throw := outcome.command, Throw) and throw.sender in ("camera", "tower"):
            self.counted += [(throw.who, face) for face in throw.faces]

    def watch(self, frames):
        core = self.core
        for picture in frames:
            self.frames += 1
            before = core.board.notice
            if (self.frames - 1) % self.every == 0:
                shot = Shot(picture.view)
                look = self._dice.see(shot, core.clock(), owed=core.dice.owed())
                if self._cards:
                    core.camera.see(cards := self._cards.see(shot, core.clock(), 1))
                elif look.throw:
                    self._markers.look_all_over(picture, calm=True)
                core.dice.see(look, cards.markers if self._cards else self._markers.places)
            for _ in range(3):
                core.loop.step()
            if core.board.notice and core.board.notice is not before:
                self.said.append(core.board.notice.text)

    def wait(self, seconds):
        self.watch(self.felt.wait(seconds))

    def do(self, *lines):
        for line in lines:
            assert self.core.session.enter(line, "phone"), self.state["error"]

    def throw(self, die, numbers, at=None, rest=1.0):
        dice = self.felt.scatter([die] * len(numbers), at or complex(*self.felt.size) / 2, numbers)
        self.watch(self.felt.throw(dice))
        self.wait(rest)
        return dice

    def drop(self, dice, delay=4):
        """The tower speaks `delay` frames after the die has left its beam."""
        frames = list(self.felt.throw(dice, by_hand=False))
        frames += self.felt.wait(delay / FRAME_RATE)
        self.watch(frames[:delay])
        self.core.tower.hear(Heard("drop"))
        self.watch(frames[delay:])

    @property
    def state(self):
        return state_of(self.core.session)

    @property
    def hands(self):
        return {name: hand for name, hand in self.state["hands"].items() if hand}

    @property
    def view(self):
        return audiences.for_table(self.core.status())


class Night:
    """The seed settles the table, the dice, their size and how quick the camera is."""

    def __init__(self, reader, seed, way):
        (self.kind, self.way), self.tally, self.notes = way.split("-"), Counter(), []
        size = 20 + seed * 7 % 12 + (18 if self.way == "tower" else 0 if self.kind == "d6" else 6)
        self.felt = felt = DiceTable(seed, die_size=size, top=("felt", "wood", "carpet", "paint")[seed % 4])
        self.rng = rng = felt.rng
        every = int(rng.choice([1, 1, 2]))
        self.title = f"{way}, {FRAME_RATE // every} frames a second"
        self.own = [plain_die(self.kind, self.body(), rng.random() < 0.7) for _ in range(3)]
        self.others = [plain_die(kind, self.body()) for kind in ("d20", "d8", "d10", "d4") if kind != self.kind]
        for name, number in markers.numbers(list(SEATS)).items() if self.way == "seats" else ():
            felt.put_marker(number, SEATS[name])
        for _ in range(0 if self.way == "tower" else 3):
            felt.set_down(*felt.scatter([self.any_die()], self.anywhere()))
        cards = None if self.way in ("tray", "tower") else reader
        self.scene = DiceScene(GAMES[self.kind], felt, cards, self.way == "tower", every=every)
        self.has_action_die = self.kind == "d12"

    def body(self):
        return _BODIES[self.rng.integers(len(_BODIES))]

    def any_die(self):
        return (dice := self.own + self.others)[self.rng.integers(len(dice))]

    def anywhere(self):
        return complex(self.rng.uniform(250, 1030), self.rng.uniform(150, 520))

    def chance(self, share):
        return self.rng.random() < share

    @property
    def fight(self):
        return self.scene.core.session.fight

    def play_round(self):
        scene, number = self.scene, self.fight.round.number
        if self.fight.round.playing and self.kind == "d20":  # its rolls last for the whole fight
            scene.do("new")
            number = 1
        while self.fight.round.number == number:
            self.fidget()
            fight, owed = self.fight, flow.owed_real(self.fight)
            if fight.round.playing and self.chance(0.3):
                self.attack()
            elif owed is not None or (self.has_action_die and not flow.last_action(fight)):
                self.roll(owed)
            else:
                scene.do("next")
                scene.wait(0.2)

    def fidget(self):
        """Nothing in this is a throw."""
        scene, felt, luck = self.scene, self.felt, self.rng.random()
        one = felt.dice[self.rng.integers(len(felt.dice))] if felt.dice else None
        if len(felt.dice) > (0 if self.way == "tower" and self.chance(0.9) else 12):
            frames = felt.pick_up(felt.dice[:12])
        elif luck < 0.08:
            frames = felt.reach(self.anywhere(), self.rng.choice([0, 0, 1.2]))
        elif luck < 0.16 and one:
            frames = felt.push(one, felt.scatter([one.die], one.lie.at)[0].lie.at - one.lie.at)
        elif luck < 0.24 and one:
            frames = felt.pick_up([one])
        elif luck < 0.28 and self.way != "tower":
            frames = felt.put_down(*felt.scatter([self.any_die()], self.anywhere()))
        elif luck < 0.3:
            felt.light, frames = LIGHTS[self.rng.integers(len(LIGHTS))], ()
        else:
            return
        scene.watch(frames)
        scene.wait(self.rng.uniform(0.3, 1))
        self.judge([], "twice")

    def attack(self):
        """Where the action die is owed, a throw of one in a tower's tray is the roll: so those are of other dice."""
        scene, felt = self.scene, self.felt
        is_ambiguous = self.has_action_die and (self.way == "tower" or flow.last_action(self.fight))
        dice = self.others if is_ambiguous or self.chance(0.15) else self.own
        die = dice[self.rng.integers(len(dice))]
        count = 1 if self.way == "tower" else int(self.rng.integers(1, 9 if die.shape.kind == "d6" else 3))
        dice = felt.scatter([die] * count, list(SEATS.values())[count % 3] if self.way == "seats" else self.anywhere())
        self.tally.update(attacks=1)
        scene.watch(felt.throw(dice))
        # The GM may press Next before the camera has made sense of it.
        scene.wait(self.rng.choice([0, 0.3, 1]))
        if not self.has_action_die or flow.last_action(self.fight):
            scene.do("next")
        scene.wait(1)
        self.judge([], "attacks_counted")

    def roll(self, owed):
        scene, felt, fight = self.scene, self.felt, self.fight
        throwers = list(dict.fromkeys(fight.round.debts)) if self.way == "seats" and self.chance(0.5) else [owed]
        dice, truth = [], []
        for id in throwers:
            count = 1 if self.has_action_die else fight.round.debts.count(id)
            count = 1 if self.way in ("tray", "seats") and self.chance(0.15) else count
            at = SEATS[fight.who(id).name] if self.way == "seats" else self.anywhere()
            twins = [int(self.rng.integers(SIDES[self.kind])) + 1] * count if self.chance(0.3) else None
            own = felt.scatter([self.own[(id or 0) % len(self.own)]] * count, at, twins)
            dice, truth = dice + own, truth + [(id, read_roll(one.name)) for one in own]
        self.tally.update(throws=len(throwers), dice=len(dice))
        scene.said.clear()
        if self.way == "tower":
            scene.drop(dice, int(self.rng.integers(2, 7)))
        else:
            scene.watch(felt.throw(dice, low=len(throwers) == 1 and self.chance(0.3), knocks=self.knock(dice)))
        if self.chance(0.25):
            scene.watch(felt.snatch(dice))
        for _ in range(12):
            if len(scene.counted) >= len(truth) or scene.said or scene.core.questions.question:
                break
            scene.wait(0.3)
        scene.wait(self.rng.uniform(0.2, 0.8))
        self.judge(truth, "twice")

    def knock(self, dice):
        """Often a die that lies in the way is struck. It slides a little, or rolls on to any face."""
        felt, at = self.felt, dice[0].lie.at
        old = min(felt.dice, key=lambda one: abs(one.lie.at - at), default=None)
        if not old or abs(old.lie.at - at) > 10 * felt.die_size or self.chance(0.4):
            return None
        felt.dice += dice
        (new,) = felt.scatter([old.die], old.lie.at, [old.lie.top + 1] if self.chance(0.5) else None)
        del felt.dice[-len(dice) :]
        self.tally.update(knocks=1)
        return old, new

    def judge(self, truth, fault):
        """The GM answers each question truly, and types in what the camera says that it has not counted."""
        scene, session, asked = self.scene, self.scene.core.session, False
        while question := scene.core.questions.question:
            left, asked = Counter(truth) - Counter(scene.counted), True
            face = next((face for id, face in left if id == question.owner), None)
            offered = Counter((question.owner, face) for face in question.guesses)
            if self.way == "table" and self.fight.round.playing and question.kind == "throw":
                self.tally.update(asked_in_mid_round=1)
            elif truth and not face:
                self.tally.update(asked_for_the_rest=1)
            else:
                self.note("asked" if truth else "asked_for_nothing", scene.view.question.text)
            if question.kind == "throw" and offered <= left:
                session.do(Throw(question.guesses, question.owner, sender="phone"))
                scene.counted += offered.elements()
            else:
                scene.do(f"answer {face.text}" if question.kind == "face" and face else "answer none")
        missed, extra = Counter(truth) - Counter(scene.counted), Counter(scene.counted) - Counter(truth)
        if extra:
            self.note("wrong" if missed else fault, f"{list(extra)} for {truth}")
        elif missed:
            self.note("told" if scene.said or asked else "lost", f"{list(missed)} of {truth}: {scene.said}")
            for id, face in missed.elements():
                session.do(Throw((face,), id, sender="phone"))
        scene.counted.clear()

    def note(self, what, text):
        self.tally[what] += 1
        self.notes.append(f"{what} at frame {self.scene.frames}: {text}")
