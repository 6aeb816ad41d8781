"""A running table that is told of cards and dice, with no pictures to read."""

import numpy as np

from companion.core import Core
from companion.storage.journal import Journal
from companion.views import audiences
from vision.dice.judge import Die
from vision.throws.events import Landed, Throw
from vision.throws.watcher import DiceLook
from vision.tracking.events import Arrived, Lying


class Table:
    def __init__(self, table, tray=True):
        """With no `tray`, dice are thrown on the open table."""
        self.now, self.laid = 0.0, 0
        self.core = Core(Journal(), table, 1, lambda: self.now)
        if tray:
            self.core.dice.read_by(None)

    def lay(self, *cards):
        """`7S?` is a guess."""
        for card in cards:
            self.now, self.laid = self.now + 2, self.laid + 1
            lying = Lying(self.laid, 0j, 100, (card.rstrip("?"),), card[-1] != "?", False)
            self.core.dealer.see((Arrived(lying, card.encode()),), {})
        return lying

    def throw(self, *dice, how="thrown", markers=None):
        """`d6:4?` is a guess, and `d10` has no face that can be read."""
        self.now += 2
        landed = []
        for name in dice:
            kind, _, number = name.rstrip("?").partition(":")
            guesses = (int(number),) if number else ()
            die = Die(0j, 20, 0j, 0j, kind, guesses, name[-1].isdigit() and bool(number), 0.95, (kind,))
            landed.append(Landed(die, False, name.encode(), np.zeros((8, 8, 3), np.uint8)))
        self.core.dice.see(
            DiceLook(None, [], Throw(tuple(landed), how, 0, b"") if dice else None, False, False), markers or {}
        )
        self.core.loop.step()

    def do(self, *lines, sender="phone"):
        for line in lines:
            self.now += 2
            assert self.core.session.enter(line, sender), (line, self.core.session.refusal)
            self.core.loop.step()

    @property
    def hands(self):
        entries = self.core.session.public.round.entries.values()
        return [" ".join(map(str, entry.hand)) for entry in entries]

    @property
    def view(self):
        return audiences.for_table(self.core.status())

    @property
    def seen(self):
        return self.hands, self.view.question
