"""Beside a hidden foe, the players see, hear and are answered just what they would be without it."""

import random
from collections import Counter

import msgspec
import pytest

from companion.core import Core
from companion.game import handlers
from companion.game.commands import Next, PassPrompt
from companion.rules.refusal import Refusal
from companion.rules.round import flow
from companion.rules.systems.registry import SYSTEMS
from companion.storage.journal import Journal
from companion.views import audiences, phones, refusals
from tests.support.faces import D6, D12, DECK, JOKER
from tests.support.play import table_of, who
from tests.support.variants import OWN_VERBS, VARIANTS, any_face, own_command

VISIBLE = (
    who("Aria", speed="fast", reaction=17, dice=2, hp=20, bennies=2, edge=2),
    who("Bo", edges=["quick"], advantage=True, boxes=6),
    who("Goblin archers", count=3, side="foes", reaction=8, legendary=3, hp=9, wild_card=True, bennies=1),
    who("Wolves", auto=True, side="pack", cards=2),
)
# The first has a name that is part of a visible one's.
HIDDEN = (
    who("Goblin", hidden=True, count=2, side="foes", speed="slow", reaction=12, cards=2, legendary=3, hp=9, bennies=1),
    who("Sniper", hidden=True, side="lurkers", speed="fast", reaction=19, dice=2, edges=["level-headed"]),
)
OWN = (
    *("surprise", "condition Shaken turn", "condition Blind 2turns", "stun +3", "adjust -4", "adjust +11", "dice 3"),
    *("interrupt 5", "interrupt full defense", "seize", "blitz", "switch astral", "switch physical", "redraw"),
    *("clear surprised", "condition Dodging start", "damage 8", "heal 9", "condition Frightened 2"),
    *("condition Concentrating 0", "counter bennies -1"),
)
KEYS = ("advantage=disadvantage", "advantage=yes", "fixed=2", "cards=1", "cards=7", "modifier=1", "side=party")


class Watched:
    """A running table, and all that reaches the players from it: their phones, the screen, the voice and the lamp."""

    def __init__(self, table, seed=1):
        self.core, self.signals = Core(Journal(), table, seed, lambda: 0), []
        self.session = self.core.session
        self.core.pages.hear_the_gm()
        self.core.board.on_alarm.append(lambda: self.signals.append("alarm"))
        self.core.board.on_acknowledge.append(lambda: self.signals.append("beep"))
        self.tokens = {name: self.core.players.seat(name) for name in ("Aria", "Bo")}

    def tries(self, line, sender="phone"):
        """`sender` may be a seated player's name. Returns what they are answered."""
        if sender not in self.tokens:
            return self.session.enter(line, sender)
        try:
            self.session.run(self.core.players.read(line, self.tokens[sender]))
        except Refusal as refusal:
            return refusal.code, refusals.for_player(refusal, self.session.public)
        return True

    @property
    def seen(self):
        """The screen and the voice are made from the table's view alone."""
        status = self.core.status()
        state = msgspec.to_builtins(phones.for_players(status))
        state["seats"]["taken"] = list(state["seats"]["taken"].values())  # their ids are random
        return state, msgspec.to_builtins(audiences.for_table(status)), self.signals

    @property
    def for_the_gm(self):
        return audiences.for_gm(self.core.status())

    @property
    def next_is_private(self):
        return isinstance(handlers.meant(self.session.fight, Next(sender="phone")), PassPrompt)


def is_for_a_newer_system(rng, fight):
    return fight.round.system in OWN_VERBS and rng.random() < 0.45


def newer_in_the_open(rng, fight):
    """Most of those systems roll once, and so need new fights."""
    one, luck = rng.choice(fight.roster), rng.random()
    if luck < 0.1:
        return rng.choice([f"set {rng.choice(KEYS)} {one.name}", f"add {rng.choice(KEYS)} Late{one.id}"]), "phone"
    if luck < 0.2 and (hand := flow.hand(fight, one.id)):
        return f"mend {rng.choice(hand)[0]} {any_face(rng, fight, one.id)} {one.name}", "screen"
    if luck > 0.92:
        return "new", "phone"
    return own_command(rng, fight, fight.roster), rng.choice(["phone", "phone", "screen", "screen", "Aria", "Bo"])


def newer_in_secret(rng, fight, hidden):
    one, luck = rng.choice(hidden), rng.random()
    if luck < 0.15:
        return f"set {rng.choice(KEYS)} {one.name}"
    if luck < 0.25:
        return f'trade "{one.name}" "{rng.choice(fight.roster).name}"'
    if luck < 0.35 and (hand := flow.hand(fight, one.id)):
        return f"mend {rng.choice(hand)[0]} {any_face(rng, fight, one.id)} {one.name}"
    line = own_command(rng, fight, hidden)
    return line.replace("hold then=next", "hold")  # or it would press for the table too


def in_the_open(rng, fight):
    """Any command that could be given with nobody hidden, and who gives it."""
    if is_for_a_newer_system(rng, fight):
        return newer_in_the_open(rng, fight)
    name = rng.choice([combatant.name for combatant in fight.roster])
    held = [str(face) for entry in fight.round.entries.values() for face in entry.hand] or ["7"]
    card, die = rng.choice([*DECK, *[JOKER] * 4]), rng.choice([*D12, *D6])
    if rng.random() < 0.25:
        own = ["next"] * 4 + [f"roll {die}", "dice 3", "score 14", "hold", "hold then=next", "act", "interrupt 5 Bo"]
        own += ["undo", "undo", "damage 7", "wound +1"]
        return rng.choice([*own, "hold Sniper"]), rng.choice(["Aria", "Bo"])
    rulings = [
        "out",
        "in",
        "in",
        "hold",
        "act",
        "first",
        "wound +2",
        f"score {rng.randint(1, 40)}",
        *rng.sample(OWN, 4),
        f'condition by="{rng.choice(fight.roster).name}" Marked {rng.choice(["start", "2"])}',
    ]
    slips = [f"mend {rng.choice(held)} {rng.choice([card, die])}", f"give {rng.choice(held)} {name}"]
    slips += [f"swap {rng.choice(held)} {rng.choice(held)}", f"rescore {rng.randint(1, 40)} {name}"]
    probes = ["out Sniper", "wound +1 Snipr", "unveil", "reveal Sniper", "set name=Sniper Bo", "load Room 9"]
    if rng.random() < 0.05:
        return rng.choice([*probes, f"add side=foes Late{len(fight.roster) % 3}"]), "screen"
    lines = [*["next"] * 12, *[f"card {card}"] * 4, f"roll {die}", *slips, *(f"{one} {name}" for one in rulings)]
    line = rng.choice(lines)
    # The GM's phone knows of the hidden, so there a card that they hold too would need a name.
    return line, "screen" if line in slips else rng.choice(["phone", "screen", "button"])


def in_secret(rng, fight):
    hidden = [combatant for combatant in fight.roster if combatant.sheet.hidden]
    if not hidden or rng.random() < 0.05:
        return f"add hidden=yes side=foes speed={rng.choice(['fast', 'slow'])} {rng.choice(['Sniper', 'Bo'])}"
    if is_for_a_newer_system(rng, fight):
        return newer_in_secret(rng, fight, hidden)
    one = rng.choice(hidden)
    held = rng.choice([*(fight.round.entries[one.id].hand if one.id in fight.round.entries else ()), "7"])
    verbs = [
        *("out", "in", "in", "hold", "first", "first", "wound +3", "condition aiming 1", "clear aiming", "place 1"),
        *("speed fast", "set count=3", "set reaction=30"),
        f'condition by="{rng.choice(hidden).name}" Marked {rng.choice(["start", "2"])}',
        *[f"rescore {rng.randint(1, 60)}", f"mend {held} {rng.choice([*DECK[:13], '12', JOKER])}"] * 2,
    ]
    verbs += [verb for verb in rng.sample(OWN, 8) if verb != "dice 3"]
    if fight.round.playing:
        verbs += ["act"] * 2
    else:  # after a round's last action, these would open the next deal as Next does
        verbs += [f"score {rng.randint(1, 60)}", f"card {rng.choice([*DECK, JOKER])}", "dice 3"] * 2
    return f"{'remove' if rng.random() < 0.03 else rng.choice(verbs)} {one.name}"


def play_both(variant, seed, steps=130):
    """Plays one table with hidden foes and one without, and compares them after every command.

    Returns how often each verb was accepted, in the open and in secret.
    """
    rng, done, rules = random.Random(f"{variant} {seed}"), Counter(), VARIANTS[variant]
    system = rules["system"]
    options = {key: rng.random() < 0.5 for key, o in SYSTEMS[system].options.items() if isinstance(o.default, bool)}
    everyone = rng.sample([*VISIBLE, *HIDDEN], 6)
    visible = [one for one in everyone if one in VISIBLE]
    table, twin = (Watched(table_of(*roster, **rules, **options), seed) for roster in (everyone, visible))
    played = []

    def both(line, sender):
        played.append(f"{sender}: {line}")
        answer = table.tries(line, sender)
        assert (answer, table.seen) == (twin.tries(line, sender), twin.seen), played
        done[line.split()[0]] += answer is True

    def alone(line):
        played.append(f"in secret: {line}")
        done[f"{line.split()[0]} in secret"] += table.tries(line)
        assert table.seen == twin.seen, played

    for _ in range(steps):
        if rng.random() < 0.6:
            alone(in_secret(rng, table.session.fight))
        line, sender = in_the_open(rng, twin.session.fight)
        while table.next_is_private and ((line, sender) == ("next", "phone") or rng.random() < 0.4):
            alone("next")
        if not any(combatant.standing for combatant in twin.session.fight.roster):
            line = "in Aria"
        both(line, sender)
        if rng.random() < 0.08:
            alone(in_secret(rng, table.session.fight))
            both("undo", "button")
        if rng.random() < 0.1:
            both("redo", "screen")
    return done


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_players_get_just_what_they_would_without_the_hidden(variant):
    own = OWN_VERBS.get(VARIANTS[variant]["system"], ())
    done = play_both(variant, 1)
    if any(not done[verb] + done[f"{verb} in secret"] for verb in own) or done["next in secret"] < 3:
        done += play_both(variant, 0)
    assert done["next in secret"] >= 3
    assert [verb for verb in own if not done[verb] + done[f"{verb} in secret"]] == []


def test_a_hidden_ones_condition_is_secret_though_it_goes_by_someone_at_the_table():
    table, twin = Watched(table_of(*VISIBLE, *HIDDEN)), Watched(table_of(*VISIBLE))
    assert table.tries("condition by=Bo Marked 2 Sniper")
    assert table.seen == twin.seen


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
