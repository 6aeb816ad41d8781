"""An untidy evening of U13 on the simulated table, with a tally of what the camera got wrong."""

from collections import Counter

from companion.core import Core
from companion.game.commands import Deal
from companion.rules import flow
from companion.rules.cards import DECK, JOKER
from companion.rules.state import Sheet, Table
from companion.storage.journal import Journal
from companion.views.status import WhoseCard
from tests.support.play import Play
from vision.drawing.simulation import FRAME_RATE, SimulatedTable
from vision.tracking import markers
from vision.tracking.live import LiveReader

PARTY = Table("u13", {}, (Sheet("Aria", "fast"), Sheet("Bo"), Sheet("Cy", "fast"), Sheet("Dax"), Sheet("Ogre", "slow")))
SEATS = {"Aria": 110 + 440j, "Bo": 330 + 150j, "Cy": 640 + 140j, "Dax": 950 + 150j, "Ogre": 1170 + 440j}
ACTION_SPOT, DISCARDS = 700 + 570j, 420 + 600j
LIGHTS = [(0.92, 0.95, 0.97), (0.42, 0.56, 0.68), (1.0, 0.98, 0.9), (0.3, 0.36, 0.42)]
WAYS = ("pitched", "by hand", "piled", "one at a time", "seats")


class Camera:
    """Frames go through the real reader and tracker to a game, on a clock that the frames drive."""

    def __init__(self, reader, table=PARTY, journal=None):
        self.now = 0.0
        self.core = Core(journal or Journal(), table, 1, lambda: self.now)
        self.live = LiveReader(reader)
        self.cards = []  # that the camera sent, whether or not they were accepted
        deal = self.core.session.handlers[Deal]

        def recorded(command):
            self.cards.append(command.face + "?" * command.doubtful)
            deal(command)

        self.core.session.handle(Deal, recorded)

    def do(self, line):
        return self.core.session.enter(line, "phone")

    def watch(self, frames):
        for picture in frames:
            self.now += 1 / FRAME_RATE
            self.core.camera.see(self.live.see(picture, self.now))
            self.core.loop.step()


class Evening:
    def __init__(self, reader, seed, way):
        self.way, self.tally, self.notes = way, Counter(), []
        self.table = table = SimulatedTable(
            seed, top=("felt", "wood", "carpet", "paint")[seed % 4], card_height=140 + seed * 7 % 40
        )
        self.rng = table.rng
        self.camera, self.truth = Camera(reader), Play().open(PARTY)
        self.dealt, self.laid = [], {}
        for _ in range(6):
            table.put_trinket(complex(self.rng.uniform(20, 1260), self.rng.uniform(20, 700)))
        if way == "seats":
            for name, number in markers.numbers(list(SEATS)).items():
                table.put_marker(number, SEATS[name] + 150j)
            table.put_marker(markers.ACTION_SPOT, ACTION_SPOT + 160)
        self.watch(table.wait(0.5))

    def watch(self, frames):
        for picture in frames:
            self.camera.watch([picture])
            dealer = self.camera.core.dealer
            if dealer.question:
                self.tally["asked"] += 1
                place = dealer.asked_about.sighting.middle - self.table.shift
                card = min(self.laid, key=lambda name: abs(self.laid[name].at - place), default="")
                self.notes.append(f"round {self.truth.fight.number - 1} asked {dealer.asked_about.guesses} near {card}")
                card, nth = (JOKER, 2) if card == JOKER + "2" else (card, 1)
                owed = card and [c.rstrip("?") for c in self.camera.cards].count(card) < nth
                seat = dict(self.dealt).get(card) or "-" if isinstance(dealer.question, WhoseCard) else ""
                self.camera.do(f"answer {card} {seat}" if owed else "answer none")

    def play_round(self):
        table, rng, truth = self.table, self.rng, self.truth
        deck = [str(card) for card in rng.permutation([*DECK, JOKER, JOKER])]
        self.dealt, self.laid, hands = [], {}, Counter()
        self.camera.cards.clear()
        while truth.fight.round.number == 1 and not flow.last_action(truth.fight):
            fight, card = truth.fight, deck.pop()
            owed = (
                fight.round.debts
                and fight.round.debts[rng.integers(len(fight.round.debts)) if self.way == "seats" else 0]
            )
            name = fight.who(owed).name if owed else None
            truth.do(f"card {card} {name or ''}")
            self.dealt.append((card, name))
            self._lay(card, name, hands[name])
            hands[name] += 1
            if not truth.fight.round.debts or rng.random() < 0.12:
                self.watch(table.wait(0.4))
                self._fidget()
        self.watch(table.wait(1.2))
        self._score()
        self.watch(table.gather())
        self.watch(table.wait(1.2))
        if extra := self.camera.cards:
            self.tally["twice"] += len(extra)
            self.notes.append(f"counted while gathering: {extra}")
        for game in (truth, self.camera):
            game.do("new")

    def _lay(self, card, name, nth):
        table, rng, way = self.table, self.rng, self.way
        if way in ("piled", "one at a time"):
            at, degrees = 640 + 360j + complex(*rng.normal(0, 14, 2)), rng.normal(0, 14)
        elif name:
            at, degrees = (
                SEATS[name] + complex(32 * nth - 32, 8 * nth) + complex(*rng.normal(0, 5, 2)),
                rng.normal(6 * nth, 8),
            )
        else:
            at, degrees = ACTION_SPOT + complex(*rng.normal(0, 18, 2)), rng.uniform(0, 360)
        thing = self.laid[card + "2" * (card in self.laid)] = table.card(card, at, degrees)
        if way == "one at a time" and table.cards:
            self.watch(table.wait(0.2))
            table.take(*table.cards)
            self.watch(table.wait(0.3))
        if way == "by hand" or (not name and rng.random() < 0.5):
            self.watch(table.slide(thing, 2, by_hand=True))
        else:  # three a second, or on a pile as fast as each can still be seen
            self.watch(table.slide(thing, 1))
            self.watch(table.wait(0.2 if way in ("piled", "one at a time") or len(self.dealt) % 3 == 0 else 0.1))

    def _fidget(self):
        table, rng, roll = self.table, self.rng, self.rng.random()
        card = table.cards[rng.integers(len(table.cards))]
        if roll < 0.25:
            self.watch(table.reach(card.at, linger=rng.choice([0, 0.4, 1.5])))
        elif roll < 0.45 and self.way != "one at a time":  # nudged, or fanned out
            self.watch(table.nudge(card, complex(*rng.normal(0, 14, 2)), rng.normal(0, 14)))
        elif roll < 0.65 and not self.truth.fight.round.debts:
            self.watch(table.move(card, DISCARDS + complex(*rng.normal(0, 10, 2)), rng.uniform(0, 360)))
        elif roll < 0.75:
            table.light = LIGHTS[rng.integers(len(LIGHTS))]
        elif roll < 0.85:
            table.bump(complex(*rng.normal(0, 9, 2)) - table.shift * 0.5)
        self.watch(table.wait(0.3))

    def _score(self):
        got = [card.rstrip("?") for card in self.camera.cards]
        wanted = [card for card, _ in self.dealt]
        extra, missing = Counter(got) - Counter(wanted), Counter(wanted) - Counter(got)
        self.tally["dealt"] += len(wanted)
        self.tally["twice"] += sum(count for card, count in extra.items() if card in wanted)
        self.tally["wrong"] += sum(count for card, count in extra.items() if card not in wanted)
        self.tally["missed"] += missing.total()
        ours, true = (game.fight.round for game in (self.camera.core.session, self.truth))
        alike = ours.action_card == true.action_card and [e.hand for e in ours.entries.values()] == [
            e.hand for e in true.entries.values()
        ]
        if not extra and not missing and (not alike or (self.way != "seats" and got != wanted)):
            self.tally["misdealt"] += max(1, sum(a != b for a, b in zip(got, wanted, strict=True)))
        if got != wanted or not alike:
            self.notes.append(
                f"round {self.truth.fight.number - 1} dealt {' '.join(wanted)}\n  got {' '.join(self.camera.cards)}"
            )
        self.camera.cards.clear()
