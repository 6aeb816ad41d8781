"""An untidy evening of U13 on the simulated table, with a tally of what the camera got wrong."""

from collections import Counter
from dataclasses import replace

import numpy as np

from companion.core import Core
from companion.game.commands import Deal, DealAgain, Mend, Next
from companion.rules.round import flow
from companion.rules.state import Sheet, Table
from companion.storage.journal import Journal
from tests.support.faces import DECK, JOKER
from tests.support.play import Play
from vision.drawing import face
from vision.drawing.simulation import FRAME_RATE, SimulatedTable
from vision.tracking import markers
from vision.tracking.cells import Shot
from vision.tracking.watcher import Watcher

PARTY = Table(
    "u13",
    {},
    (
        Sheet("Aria", stats={"speed": "fast"}),
        Sheet("Bo"),
        Sheet("Cy", stats={"speed": "fast"}),
        Sheet("Dax"),
        Sheet("Ogre", stats={"speed": "slow"}),
    ),
)
SEATS = {"Aria": 110 + 440j, "Bo": 330 + 150j, "Cy": 640 + 140j, "Dax": 950 + 150j, "Ogre": 1170 + 440j}
ACTION_SPOT, DISCARDS = 700 + 570j, 420 + 600j
LIGHTS = [(0.92, 0.95, 0.97), (0.42, 0.56, 0.68), (1.0, 0.98, 0.9), (0.3, 0.36, 0.42)]
WAYS = ("pitched", "by hand", "piled", "one at a time", "seats")
ASIDE = (90 + 640j, 1190 + 640j, 640 + 330j, 1210 + 90j, 70 + 90j)  # where things are put down
FAULTS = ("wrong", "twice", "misdealt", "missed")
SMUDGED = 0.02  # the share of cards whose indices are worn away


class Camera:
    """Frames go through the real reader and tracker to a game, on a clock that the frames drive."""

    def __init__(self, reader, table=PARTY, journal=None, every=1):
        """Only one frame in `every` is looked at."""
        self.now, self.frames, self.every = 0.0, 0, every
        self.core = Core(journal or Journal(), table, 1, lambda: self.now)
        self.watcher = Watcher(reader)
        self.cards = []  # that the camera sent, whether or not they were accepted
        self._sent = [0]  # how many of them, after each change
        deal = self.core.session.handlers[Deal]

        def recorded(command):
            self.cards.append(str(command.face) + "?" * command.doubtful)
            deal(command)

        self.core.session.handle(Deal, recorded)
        self.core.session.on_outcome.append(self._correct)

    def _correct(self, outcome):
        match outcome.command:
            case DealAgain(last, deals):
                self.cards[self._sent[-1 - last] :] = [str(deal.face) + "?" * deal.doubtful for deal in deals]
            case Next(sender="camera"):
                self.cards.append("stand-in?")
            case Mend(old, new, sender="camera"):
                self.cards[self.cards.index(f"{old}?" if f"{old}?" in self.cards else "stand-in?")] = str(new)
        self._sent.append(len(self.cards))

    def do(self, line):
        return self.core.session.enter(line, "phone")

    def watch(self, frames):
        for picture in frames:
            self.frames += 1
            self.now = self.frames / FRAME_RATE
            if (self.frames - 1) % self.every == 0:
                camera = self.core.camera
                camera.see(self.watcher.see(Shot(picture.view), self.now, camera.decks()))
                self.core.loop.step()


class Evening:
    """The seed settles the table, the deck, how many decks there are and how quick the camera is."""

    def __init__(self, reader, seed, way):
        self.way, self.tally, self.notes = way, Counter(), []
        self.table = table = SimulatedTable(
            seed, top=("felt", "wood", "carpet", "paint")[seed % 4], card_height=140 + seed * 7 % 40
        )
        self.rng = rng = table.rng
        self.gm = np.random.default_rng([seed, 1])  # apart, so that no question changes what is dealt
        self.decks, every, look = int(rng.choice([1, 1, 2])), int(rng.choice([1, 1, 2, 3])), rng.random()
        self.giant = look < 0.12
        table.style = face.giant_style(table.style) if self.giant else replace(table.style, four_corners=look > 0.8)
        self.title = f"{way}, {self.decks} decks, {FRAME_RATE // every} frames a second" + ", giant" * self.giant
        party = Table("u13", {"decks": self.decks}, PARTY.sheets)
        self.camera, self.truth = Camera(reader, party, every=every), Play().open(party)
        self.laid, self.smudged, self.asked, self.things = [], [], {}, {}
        if rng.random() < 0.4:
            table.letter_the_cloth()
        for _ in range(6):
            table.put_trinket(complex(rng.uniform(20, 1260), rng.uniform(20, 700)))
        if way == "seats":
            for name, number in markers.numbers(list(SEATS)).items():
                table.put_marker(number, SEATS[name] + 150j)
            table.put_marker(markers.ACTION_SPOT, ACTION_SPOT + 160)
        self.watch(table.wait(0.7))

    def watch(self, frames):
        for picture in frames:
            self.camera.watch([picture])
            if asked := self.camera.core.questions.asked_about:
                if asked.order not in self.asked:
                    self._hear(asked)
                if self.camera.now >= self.asked[asked.order][0]:
                    self._answer(asked)

    def _hear(self, asked):
        """The GM knows the card by its picture, and may deal on for a while before answering."""
        place = asked.thing.at - self.table.shift
        near = [thing for thing, _ in self.laid if abs(thing.at - place) < 0.6 * self.table.card_height]
        meant = [thing for thing in near if self._is_owed(thing)]
        meant.sort(key=lambda thing: thing not in self.smudged)
        thing = next((t for t in meant if t not in (t for _, t in self.asked.values())), None)
        if thing not in self.smudged:
            self.tally["asked"] += 1
            about = f"{asked.thing.guesses} {asked.question.doubt} near {thing and thing.card}"
            self.notes.append(f"at {self.camera.now:.1f} s asked {about}")
        in_the_deal = asked.place and asked.place.who is not None
        self.asked[asked.order] = self.camera.now + self.gm.choice([0, 1.2]) * bool(in_the_deal), thing

    def _is_owed(self, thing):
        counted = [card for card in self.camera.cards if card[-1] != "?"]
        return counted.count(thing.card) < [other.card for other, _ in self.laid].count(thing.card)

    def _answer(self, asked):
        thing = self.asked[asked.order][1]
        owed = thing and self._is_owed(thing)
        seat = dict(self.laid).get(thing) or "-" if asked.question.kind == "seat" else ""
        self.camera.do(f"answer {thing.card} {seat}" if owed else "answer none")

    def play_round(self):
        table, rng, truth = self.table, self.rng, self.truth
        deck = [str(card) for card in rng.permutation([*DECK, JOKER, JOKER] * self.decks)]
        if rng.random() < 0.15:  # a joker on a joker
            deck = [card for card in deck if card != JOKER]
            deck[-2:-2] = [JOKER, JOKER]
        for leftover in table.cards:
            if leftover.card in deck:
                deck.remove(leftover.card)
        self.laid, hands, asked_before = [], Counter(), len(self.asked)
        self.camera.cards.clear()
        while truth.fight.round.number == 1 and not flow.last_action(truth.fight):
            fight, card = truth.fight, deck.pop()
            debts = fight.round.debts
            name = fight.who(debts[rng.integers(len(debts)) if self.way == "seats" else 0]).name if debts else None
            truth.do(f"card {card} {name or ''}")
            self._lay(card, name, hands[name])
            hands[name] += 1
            if not truth.fight.round.debts or rng.random() < 0.12:
                self.watch(table.wait(0.4))
                self._fidget()
        self.watch(table.wait(2))
        is_right, was_asked = self._score(), len(self.asked) > asked_before
        smudged, self.laid = any(thing in self.smudged for thing, _ in self.laid), []  # no card is owed from here on
        self.watch(table.gather(but=table.cards[rng.integers(len(table.cards))] if rng.random() < 0.3 else None))
        self.watch(table.wait(1.5))
        if extra := self.camera.cards:
            self.tally["twice"] += len(extra)
            self.notes.append(f"at {self.camera.now:.1f} s counted while gathering: {extra}")
        if extra or not is_right:
            silent = bool(extra) or not was_asked
            self.tally.update(spoiled=1, spoiled_with_no_question=int(silent), spoiled_with_unreadable=int(smudged))
        for game in (truth, self.camera):
            game.do("new")

    def _lay(self, card, name, nth):
        table, rng, way = self.table, self.rng, self.way
        if way in ("piled", "one at a time"):
            at, degrees = 640 + 360j + complex(*rng.normal(0, 14, 2)), rng.normal(0, 14)
        elif name:
            at, degrees = (
                SEATS[name] + complex(32, 8) * (nth % 5) - 32 + complex(*rng.normal(0, 5, 2)),
                rng.normal(6 * nth, 8),
            )
        else:
            at, degrees = ACTION_SPOT + complex(*rng.normal(0, 18, 2)), rng.uniform(0, 360)
        thing = table.card(card, at, degrees)
        if rng.random() < SMUDGED and not self.giant and card != JOKER:
            self.smudged.append(table.smudge(thing))
            self.tally["unreadable"] += 1
        if way == "one at a time" and table.cards:
            self.watch(table.wait(0.2))
            table.take(*table.cards)
            self.watch(table.wait(0.3))
        self.laid.append((thing, name))
        if way == "by hand" or (not name and rng.random() < 0.5):
            self.watch(table.slide(thing, 2, by_hand=True))
        else:  # three a second, or on a pile as fast as each can still be seen
            self.watch(table.slide(thing, 1))
            self.watch(table.wait(0.2 if way in ("piled", "one at a time") or len(self.laid) % 3 == 0 else 0.1))
        self.watch(table.wait(0.2 * (self.camera.every - 1)))  # so that a slow camera sees it at all
        if thing in self.smudged and (way == "one at a time" or not name):  # the GM waits for it to be taken
            self.watch(table.wait(3))

    def _fidget(self):
        table, rng, roll = self.table, self.rng, self.rng.random()
        card = table.cards[rng.integers(len(table.cards))]
        if roll < 0.2:
            self.watch(table.reach(card.at, linger=rng.choice([0, 0.4, 1.5])))
        elif roll < 0.24:
            self.watch(table.rest_arm(card.at - 60j, rng.choice([3, 10])))
        elif roll < 0.42 and self.way != "one at a time":  # nudged, or fanned out
            self.watch(table.nudge(card, complex(*rng.normal(0, 14, 2)), rng.normal(0, 14)))
        elif roll < 0.6 and not self.truth.fight.round.debts:
            later = table.cards[table.cards.index(card) + 1 :]
            card = table.cards[-1] if any(abs(other.at - card.at) < 30 for other in later) else card  # one that shows
            self.watch(table.move(card, DISCARDS + complex(*rng.normal(0, 10, 2)), rng.uniform(0, 360)))
        elif roll < 0.68:
            table.light = LIGHTS[rng.integers(len(LIGHTS))]
        elif roll < 0.76:
            table.bump(complex(*rng.normal(0, 9, 2)) - table.shift * 0.5)
        elif roll < 0.95:
            self._put_something_down()
        self.watch(table.wait(0.3))

    def _put_something_down(self):
        table, at = self.table, ASIDE[self.rng.integers(len(ASIDE))]
        table.take(self.things.pop(at, None))
        thing = table.belonging(at)
        cards_and_markers = [other for other in table.things if other.height >= 0.5 * table.card_height]
        if all(abs(other.at - at) > (thing.height + other.height) / 2 for other in cards_and_markers):
            self.things[at] = thing
            self.watch(table.slide(thing, 2, by_hand=True))
            self.watch(table.wait(self.rng.choice([0, 1.2])))

    def _score(self):
        """Says whether the game has the very cards that were laid, each in its hand."""
        got = [card.rstrip("?") for card in self.camera.cards]
        wanted = [thing.card for thing, _ in self.laid]
        extra, missing = Counter(got) - Counter(wanted), Counter(wanted) - Counter(got)
        self.tally["dealt"] += len(wanted)
        self.tally["twice"] += sum(count for card, count in extra.items() if card in wanted)
        self.tally["wrong"] += sum(count for card, count in extra.items() if card not in wanted)
        self.tally["missed"] += missing.total()
        ours, true = (_standing(game.fight.round) for game in (self.camera.core.session, self.truth))
        self.tally["misdealt"] += ours != true and not extra and not missing
        self.tally["deals"] += 1
        if not (is_right := not extra and not missing and ours == true):
            shown = [thing.card + "*" * (thing in self.smudged) for thing, _ in self.laid]
            self.notes.append(
                f"by {self.camera.now:.1f} s dealt {' '.join(shown)}\n  got {' '.join(self.camera.cards)}"
            )
        self.camera.cards.clear()
        return is_right


def _standing(round):
    return round.action_card, [sorted(map(str, entry.hand)) for entry in round.entries.values()]
