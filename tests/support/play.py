"""A game driven by commands, so that a test reads like play."""

from companion.game.session import Session
from companion.rules import registry
from companion.rules.secrecy import as_players_see_it
from companion.rules.sheets import number_equal_names, read_options, read_sheet
from companion.rules.state import Table
from companion.views import fight as present


def who(name, **keys):
    return {"name": name, **keys}


def table_of(*combatants, system="u13", **options):
    sheets = number_equal_names([read_sheet(who(c) if isinstance(c, str) else c) for c in combatants])
    return Table(system, read_options(registry.named(system), options), sheets)


class Play:
    def seat(self, *combatants, seed=1, **rules):
        self.game = Session(table_of(*combatants, **rules), seed)
        return self

    def do(self, *lines):
        for line in lines:
            assert self.game.do(line), f"{line}: {self.game.error}"

    def refuse(self, line):
        """Returns why, having checked that nothing else changed."""
        before = self.game.revision, self.game.fight
        assert not self.game.do(line)
        assert (self.game.revision, self.game.fight) == before
        return self.game.error

    def deal(self, *cards):
        self.do(*(f"roll {card}" if isinstance(card, int) else f"card {card}" for card in cards))

    flip = deal

    def press(self, times=1):
        self.do(*["next"] * times)

    def order(self):
        """Press to the round's end, and return who acted, turn by turn."""
        turns, number = [], self.round
        while self.round == number:
            turns += ["+".join(self.acting)] if self.acting else []
            self.press()
        return " ".join(turns)

    @property
    def state(self):
        return present.state(self.game.fight, self.game.revision, self.game.error)

    @property
    def players(self):
        return present.state(as_players_see_it(self.game.fight), self.game.revision, None)

    @property
    def view(self):
        return present.view(self.game.fight)

    @property
    def players_view(self):
        return present.view(as_players_see_it(self.game.fight))

    @property
    def acting(self):
        return [actor["name"] for actor in self.state["acting"]]

    def __getattr__(self, key):
        if key == "game":
            raise AttributeError("seat someone first")
        return self.state[key]
