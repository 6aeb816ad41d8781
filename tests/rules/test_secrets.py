"""Nothing that the players can see or hear shows a hidden combatant, and no public line is lost."""

import random

import msgspec
import pytest
from msgspec.structs import replace

from companion.core import Core
from companion.rules.cards import D12, DECK
from companion.rules.registry import SYSTEMS
from companion.storage.journal import Journal
from companion.views import audiences, phones
from tests.support.play import table_of, who

VISIBLE = (
    who("Aria", speed="fast", reaction=17, dice=2),
    who("Bo", edges=["quick"]),
    who("Goblin archers", count=3, side="foes", reaction=8),
    who("Wolves", auto=True, side="pack"),
)
# The first has a name that is part of a visible one's.
HIDDEN = (
    who("Goblin", hidden=True, count=2, side="foes", speed="slow", reaction=12),
    who("Sniper", hidden=True, side="lurkers", speed="fast", reaction=19, dice=2, edges=["level-headed"]),
)
OWN = (
    *("surprise", "condition Shaken turn", "condition Blind 2turns", "stun +3", "adjust -4", "adjust +11", "dice 3"),
    *("interrupt 5", "interrupt full defense", "seize", "blitz", "switch astral", "switch physical", "redraw"),
    "clear surprised",
)


class Watched:
    """A running table, and all that reaches the players from it: their phones, the screen, the voice and the lamp."""

    def __init__(self, table, seed=1):
        self.core, self.signals = Core(Journal(), table, seed, lambda: 0), []
        self.session = self.core.session
        self.core.board.on_alarm.append(lambda: self.signals.append("alarm"))
        self.core.board.on_acknowledge.append(lambda: self.signals.append("beep"))

    def tries(self, line, sender="phone"):
        return self.session.enter(line, sender)

    @property
    def seen(self):
        """The revision is public. The screen and the voice are made from the table's view alone."""
        status = self.core.status()
        shown = replace(phones.for_players(status), revision=0), audiences.for_table(status), list(self.signals)
        return msgspec.to_builtins(shown)


def in_the_open(rng, fight):
    name = rng.choice([combatant.name for combatant in fight.roster if not combatant.sheet.hidden])
    rulings = [f"out {name}", f"in {name}", f"hold {name}", f"act {name}", f"condition dazed 1 {name}", "show phone"]
    rulings += [f"{rng.choice(OWN)} {name}"] * 2
    return rng.choice([*["next"] * 8, *[f"card {rng.choice(DECK)}"] * 3, f"roll {rng.choice(D12)}", *rulings])


def in_secret(rng, fight):
    hidden = [combatant for combatant in fight.roster if combatant.sheet.hidden]
    if not hidden or rng.random() < 0.1:
        return f"add hidden=yes side=lurkers speed={rng.choice(['fast', 'slow'])} {rng.choice(['Sniper', 'Bo'])}"
    one = rng.choice(hidden)
    held = rng.choice([*(fight.round.entries[one.id].hand if one.id in fight.round.entries else ()), "7"])
    verbs = [
        *("out", "in", "hold", "act", "first", "first", "wound +3", "condition aiming 1", "clear aiming", "place 1"),
        *("speed fast", "set count=3", "set reaction=30", f"score {rng.randint(1, 60)}", f"card {rng.choice(DECK)}"),
        *[f"rescore {rng.randint(1, 60)}", f"mend {held} {rng.choice([*DECK[:13], '12'])}"] * 2,
    ]
    verbs += rng.sample(OWN, 8)
    return f"{'remove' if rng.random() < 0.04 else rng.choice(verbs)} {one.name}"


def moved_play_on(before, after):
    """As Next would have: the hidden one's turn has passed to someone else, or the round has ended."""
    hidden = {combatant.id for combatant in before.roster if combatant.sheet.hidden}
    visible_turns = [sum(bool(t.claims.keys() - hidden) for t in fight.round.turns) for fight in (before, after)]
    started = after.round.playing and not before.round.playing
    called = visible_turns[1] > visible_turns[0] or after.round.acting.keys() - before.round.acting.keys() - hidden
    return after.round.number != before.round.number or started or called


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("seed", range(2))
def test_whatever_is_done_to_a_hidden_combatant_the_players_notice_nothing(system, seed):
    rng, unnoticed = random.Random(f"{system} {seed}"), 0
    options = {"by_side": seed % 2 == 1} if system == "troika" else {}
    table = Watched(table_of(*rng.sample([*VISIBLE, *HIDDEN], 6), system=system, **options), seed)
    for _ in range(120):
        table.tries(in_the_open(rng, table.session.fight), rng.choice(["phone", "camera"]))
        before, seen, line = table.session.fight, table.seen, in_secret(rng, table.session.fight)
        if table.tries(line) and not moved_play_on(before, table.session.fight):
            unnoticed += 1
            assert table.seen == seen, line
            if rng.random() < 0.3:
                assert table.tries("undo") and table.seen == seen, line
        assert "Sniper" not in str(table.seen), line
    assert unnoticed > 30


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_refusal_on_the_screen_reads_the_same_as_if_they_did_not_exist(system):
    rng, compared = random.Random(system), 0
    table, without = (Watched(table_of(*VISIBLE, *HIDDEN[1:] * n, system=system)) for n in (1, 0))
    for _ in range(150):
        table.tries(in_the_open(rng, table.session.fight))
        line = rng.choice([in_secret(rng, table.session.fight), "out Snipr", "next Sniper", "mend Sniper", "Sniper"])
        if not line.startswith(("add", "remove")) and not table.tries(line, "screen"):
            compared += 1
            assert not without.tries(line, "screen")
            assert table.seen[1]["notice"] == without.seen[1]["notice"], line
            assert "Snip" not in str(table.seen)
    assert compared > 80


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_players_hear_every_line_that_is_not_about_the_hidden(system):
    rng, table, heard = random.Random(system), Watched(table_of(*VISIBLE, *HIDDEN, system=system)), 0
    for _ in range(200):
        table.tries(in_secret(rng, table.session.fight))
        if (line := in_the_open(rng, table.session.fight)) != "show phone" and table.tries(line):
            hidden = [combatant.name for combatant in table.session.fight.roster if combatant.sheet.hidden]
            about_them = [form.format(name) for name in hidden for form in ("{} is no ", "{}'s held", "{} joins")]
            lines = audiences.for_gm(table.core.status()).notice.split(". ")
            public = [one for one in lines if one and not one.startswith(tuple(about_them)) and "joker:" not in one]
            assert all(one in table.seen[0]["view"]["notice"] for one in public), (line, lines)
            heard += len(public)
    assert heard > 3


def test_a_hidden_goblin_takes_nothing_from_the_news_of_the_goblin_archers(table):
    table.seat(*VISIBLE, *HIDDEN).do("out Goblin archers", "out Goblin")
    assert (table.view.notice, table.players_view.notice) == ("Goblin: 1 left", "Goblin archers: 2 left")


def test_mending_a_hidden_ones_card_to_one_that_turncrier_drew_changes_no_visible_hand(table):
    table.seat(HIDDEN[0], "A", who("Orc", auto=True), system="savage-worlds").do("card 2C Goblin", "card AS")
    hands = table.players["hands"]
    table.do(f"mend 2C {hands['Orc'][0]} Goblin")
    assert table.players["hands"] == hands


def test_no_gap_in_the_numbers_betrays_a_hidden_twin(table):
    table.seat("Orc").do("add hidden=yes Orc", "add Orc", "add Orc")
    assert list(table.players["hands"]) == ["Orc 1", "Orc 2", "Orc 3"]
    assert len(table.hands) == 4


def test_a_hidden_foe_does_not_change_which_side_rolls_first(table):
    table.seat(HIDDEN[0], "Aria", who("Orc", side="foes"), system="d6", by_side=True)
    assert table.players["awaiting_for"] == "Aria"


def test_a_held_action_in_a_hidden_ones_turn_goes_ahead_as_in_any_other(table):
    table.seat("Aria", "Bo", who("Sniper", hidden=True), system="d6")
    table.do("score 1 Sniper", "score 6 Aria", "score 4 Bo", "hold then=next Aria", "next", "act Aria")
    assert (table.acting, table.players_view.names) == (["Aria", "Sniper"], ["Aria", "Bo"])
