"""D&D, Pathfinder and Dragonbane as a GM plays them with a pencil: a list in order, a finger on it, and some ticks.

It is written from the manual's rules, and shares nothing with the engine. A method returns False to refuse.
"""

from dataclasses import dataclass, field
from math import ceil


@dataclass(eq=False)
class Fighter:
    name: str
    side: str
    count: int = 1
    modifier: int = 0
    advantage: int = 0  # 1, or -1 for disadvantage
    fixed: int | None = None
    cards: int = 1
    fallen: int = 0
    surprised: bool = False
    holding: bool = False
    waited: bool = False
    called_in: int = 0  # the round of their latest turn
    notes: dict = field(default_factory=dict)  # their conditions, by label

    @property
    def stands(self):
        return self.fallen < self.count


@dataclass(eq=False)
class Note:
    """A condition, which lasts for so many of someone's turns; with none, until their next turn starts."""

    counted: Fighter
    turns: int | None
    skip: bool  # it was given in their turn, which does not count, even if it is put off
    by: bool
    gap: int | None = None  # how high in the order they were, once they are out
    counted_in: int = 0  # the round in which that gap, or their turn, was last counted


@dataclass(eq=False)
class Line:
    """A place in the order."""

    who: Fighter
    number: int  # the score, or the card
    tie: tuple = ()
    first: int = 0  # the GM's latest `first` is the highest
    ticked: bool = False
    missed: bool = False  # it had gone by when they came


class Pad:
    """What the three games share: the roster, the conditions and the turn."""

    def __init__(self, fighters):
        self.fighters, self.lines, self.round = fighters, [], 1
        self.called, self.finger, self.calls, self.firsts = [], None, 0, 0
        self.cutting_in, self.rubbed_out, self.lapsed, self.were_called_in = [], [], [], []

    def standing(self):
        return [one for one in self.fighters if one.stands]

    def acting(self):
        return self.cutting_in + [line.who for line in self.called]

    def is_in_turn(self, one):
        return one in self.acting()

    def notes_on_turns_of(self, counted):
        return [
            (one, label, note) for one in self.fighters for label, note in one.notes.items() if note.counted is counted
        ]

    def give(self, bearer, label, turns, by):
        counted = by or bearer
        bearer.notes[label] = Note(counted, turns, self.is_in_turn(counted), bool(by))
        self.rubbed_out = [(one, old, note) for one, old, note in self.rubbed_out if (one, old) != (bearer, label)]

    def start_turn(self, counted):
        for one, label, note in self.notes_on_turns_of(counted):
            if note.turns is None and not note.skip:
                self.rubbed_out.append((one, label, one.notes.pop(label)))

    def end_turn(self, counted):
        for one, label, note in self.notes_on_turns_of(counted):
            if note.turns and not note.skip:
                note.turns -= 1
                if not note.turns:
                    del one.notes[label]
            note.skip = False

    def end_turns(self):
        for one in set(self.acting()):
            if self.is_in_turn(one):
                self.end_turn(one)
        self.called, self.cutting_in = [], []

    def end_round(self):
        self.pass_gaps(None)
        self.round, self.calls = self.round + 1, 0
        for one in self.fighters:
            one.surprised = one.waited = False
            for note in one.notes.values():
                note.skip = False

    def pass_gaps(self, height):
        """The gap that someone has left in the order stands for their turn."""
        for one in self.fighters:
            for label, note in list(one.notes.items()):
                is_reached = height is None or (note.gap is not None and note.gap >= height)
                if note.by and not note.counted.stands and is_reached and note.counted_in != self.round:
                    note.turns, note.counted_in = (note.turns or 1) - 1, self.round
                    if not note.turns:
                        del one.notes[label]

    def leave_a_gap(self, one):
        heights = [self.height(line) for line in self.lines if line.who is one]
        for _, _, note in self.notes_on_turns_of(one):
            is_cut_short = self.is_in_turn(one) and note.turns and not note.skip
            note.gap = max(heights, default=None) if self.has_a_turn(one) else None
            note.counted_in = self.round if one.called_in == self.round and not is_cut_short else 0

    def height(self, line):
        return line.number

    def has_a_turn(self, one):
        return True

    def call(self, lines):
        self.pass_gaps(self.height(lines[0]))
        self.were_called_in = [(line.who, line.who.called_in) for line in lines]
        self.called, self.finger, self.calls, self.rubbed_out = lines, lines[0], self.calls + 1, []
        self.lapsed = [line.who for line in lines if line.who.holding]
        for line in lines:
            self.start_turn(line.who)
            line.ticked, line.who.holding, line.who.called_in = True, False, self.round

    def take_back(self):
        """The call was no turn after all."""
        for line in self.called:
            line.ticked = False
        for one, number in self.were_called_in:
            one.called_in = number
        for one in self.lapsed:
            one.holding = True
        for one, label, note in self.rubbed_out:
            one.notes[label] = note
        self.called, self.calls = [], self.calls - 1

    def out(self, one):
        one.fallen += 1
        if not one.stands:
            self.leave_a_gap(one)
            self.leave(one)

    def remove(self, one):
        if one.stands:
            self.leave_a_gap(one)
        one.fallen = one.count
        self.leave(one)
        self.fighters.remove(one)

    def leave(self, one):
        one.holding = False
        self.called = [line for line in self.called if line.who is not one]
        self.cutting_in = [other for other in self.cutting_in if other is not one]


class Twenty(Pad):
    """One line each, for the fight. Whoever is out keeps theirs, and the finger passes over it."""

    def dice(self, one):
        """How many d20s, and which of them counts."""
        return 0 if one.fixed is not None else 1 + abs(self.edge(one)), min if self.edge(one) < 0 else max

    def edge(self, one):
        return one.advantage

    def line_of(self, one):
        return next(line for line in self.lines if line.who is one)

    def place_of(self, one):
        return self.line_of(one).number if one.stands else None

    def rank(self, line):
        return line.number, line.first, line.tie

    def write_in(self, line):
        place = next((n for n, other in enumerate(self.lines) if self.rank(other) < self.rank(line)), len(self.lines))
        self.lines.insert(place, line)

    def roll(self, one, faces):
        score = self.dice(one)[1](faces) + one.modifier if faces else one.fixed
        line = Line(one, score, (one.fixed is None, *self.tie(one), -len(self.lines)))
        self.write_in(line)
        line.ticked = self.has_gone_by(line)

    def has_gone_by(self, line):
        return self.finger is not None and self.lines.index(line) < self.lines.index(self.finger)

    def come_back(self, one):
        one.fallen -= 1
        if one.fallen == one.count - 1:
            line = self.line_of(one)
            line.ticked = line.ticked or self.has_gone_by(line)

    def to_come(self):
        return [line for line in self.lines if line.who.stands and not line.ticked]

    def next(self):
        self.end_turns()
        if not self.to_come():
            self.end_round()
            for line in self.lines:
                line.ticked = False
        self.call(self.to_come()[:1])

    def first(self, one):
        line = self.line_of(one)
        if not any(other.number == line.number for other in self.to_come() + self.called if other is not line):
            return False
        if line not in self.to_come() + self.called:
            return False
        again = self.called and self.finger.number == line.number
        self.firsts += 1
        line.first = self.firsts
        self.lines.remove(line)
        self.write_in(line)
        if again:
            self.take_back()
            self.call(self.to_come()[:1])
        return True

    def hold(self, one):
        if one not in self.acting():
            return False
        self.leave(one)
        one.holding = True
        return True

    def act(self, one):
        if not one.holding:
            return False
        one.holding = False
        self.cutting_in.insert(0, one)
        return True

    def trade(self, one, other):
        return False

    def drop(self, one):
        return False


class Dungeons(Twenty):
    def tie(self, one):
        return one.modifier, one.side == "party"

    def is_in_turn(self, one):
        """A readied action is no turn."""
        return one in [line.who for line in self.called]

    def hold(self, one):
        if not self.is_in_turn(one):
            return False
        self.end_turn(one)
        return super().hold(one)

    def trade(self, one, other):
        if one is other or one.fixed is not None or other.fixed is not None:
            return False
        if (self.round, self.calls) != (1, 1) or not self.called:
            return False
        self.take_back()
        mine, theirs = self.line_of(one), self.line_of(other)
        mine.number, theirs.number = theirs.number, mine.number
        self.lines.sort(key=self.rank, reverse=True)
        mine.ticked = theirs.ticked = False
        self.call(self.to_come()[:1])
        return True


class Dungeons2024(Dungeons):
    def edge(self, one):
        return max(-1, one.advantage - one.surprised)


class Dungeons2014(Dungeons):
    def has_a_turn(self, one):
        return not one.surprised

    def to_come(self):
        return [line for line in super().to_come() if not line.who.surprised]


class Pathfinder(Twenty):
    def tie(self, one):
        return (one.side != "party",)

    def move(self, line, before):
        """To just before that line, with its score; with none, last of all on the count that has been reached."""
        self.lines.remove(line)
        line.ticked, line.who.called_in = True, self.round
        if before:
            line.number, line.first, line.tie = before.number, before.first, before.tie
            self.lines.insert(self.lines.index(before), line)
        else:
            line.number, line.first, line.tie = self.finger.number, 0, (-1,)
            self.write_in(line)

    def act(self, one):
        if not super().act(one):
            return False
        self.cutting_in.append(self.cutting_in.pop(0))  # after any who have come back already
        line = self.line_of(one)
        if line is self.finger:
            self.cutting_in.remove(one)
            self.called = [line]
        elif self.called:
            self.move(line, self.finger)
        else:
            self.move(line, next((other for other in self.to_come() if other is not line), None))
        return True

    def drop(self, one):
        if one.side != "party" or not self.acting():
            return False
        if one not in self.acting():
            one.holding = False
            self.move(self.line_of(one), self.line_of((self.cutting_in or self.acting()[:1])[-1]))
        return True


class Dragonbane(Pad):
    """One line for each card, for the round."""

    def place_of(self, one):
        return sorted(line.number for line in self.lines if line.who is one)

    def height(self, line):
        return -line.number

    def has_a_turn(self, one):
        return len(self.place_of(one)) == one.cards

    def owed(self):
        """Whoever is dealt the next card. Those who have the surprise choose first."""
        short = [one for one in self.standing() if len(self.place_of(one)) < one.cards]
        return min(short, key=lambda one: one.surprised, default=None)

    def is_free(self, card):
        sets = ceil(sum(one.cards for one in self.standing()) / 10)
        return card <= 10 and sum(line.number == card for line in self.lines) < sets

    def deal(self, card):
        if not self.is_free(card):
            return False
        gone = self.finger is not None and card < self.finger.number
        self.lines.append(Line(self.owed(), card, ticked=gone, missed=gone))
        return True

    def to_come(self):
        return sorted((line for line in self.lines if not line.ticked), key=lambda line: line.number)

    def next(self):
        self.end_turns()
        if lines := self.to_come():
            self.call([line for line in lines if line.number == lines[0].number])
            return
        self.end_round()
        self.lines, self.finger = [], None

    def leave(self, one):
        super().leave(one)
        self.lines = [line for line in self.lines if line.who is not one]

    def trade(self, one, other):
        theirs = [line for line in self.to_come() if line.who is other]
        acted = any(line.ticked and not line.missed for line in self.lines if line.who is other)
        if one not in self.acting() or acted or other.waited or not theirs:
            return False
        mine = next(line for line in self.called if line.who is one)
        self.take_back()
        mine.who, theirs[0].who, one.waited = other, one, True
        self.next()
        return True
