"""All commands mixed at random, with undo, redo and restart."""

import random
from collections import Counter

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.game.commands import Change
from companion.game.syntax import VERBS
from companion.rules.round import flow
from companion.rules.round.secrecy import as_players_see_it
from companion.rules.systems.registry import SYSTEMS
from companion.storage.journal import Journal
from companion.views.fight import view_of
from companion.views.state import state
from tests.support.faces import D6, D12, DECK
from tests.support.play import Play, table_of, who
from tests.support.variants import OWN_VERBS, VARIANTS, any_face, own_command

COMMANDS = [word for word, verb in VERBS.items() if issubclass(verb.command, Change)]
ROSTER = (
    who("Aria", speed="fast", reaction=17, dice=2, data_processing=4, passes=2, edges=["quick", "level-headed"]),
    who("Bo", edges=["hesitant"], advantage=True),
    who("Orcs", count=2, auto=True, side="foes", cards=2, legendary=3),
    who("Sniper", hidden=True, speed="slow", side="foes", cards=2, legendary=2),
)
KEYS = ("advantage=disadvantage", "advantage=yes", "fixed=10", 'fixed=""', "cards=1", "cards=9", "modifier=3")


def any_newer_command(rng, fight):
    """For the systems whose dice, cards, keys and moves a command at random would seldom hit."""
    one, luck = rng.choice(fight.roster), rng.random()
    if luck < 0.15:
        return f"{rng.choice(['set', 'set', 'add'])} {rng.choice(KEYS)} {one.name}"
    if luck < 0.25 and (hand := flow.hand(fight, one.id)):
        return f"mend {rng.choice(hand)[0]} {any_face(rng, fight, one.id)} {one.name}"
    return "new" if luck > 0.97 else own_command(rng, fight, fight.roster)


def any_command(rng, fight):
    if fight.round.system in OWN_VERBS and fight.roster and rng.random() < 0.4:
        return any_newer_command(rng, fight)
    name = rng.choice([combatant.name for combatant in fight.roster] or ["Nobody"])
    card, held = (
        rng.choice([*DECK[::3], "JOKER"]),
        rng.choice([face for e in fight.round.entries.values() for face in e.hand] or ["2C"]),
    )
    rules = dict(rng.choice(list(VARIANTS.values())))
    system, other = rules.pop("system"), rng.choice([combatant.name for combatant in fight.roster] or ["Nobody"])
    switches = {key: o.default for key, o in SYSTEMS[system].options.items() if isinstance(o.default, bool)}
    option = rng.choice(["", *(f"{key}={not default}" for key, default in switches.items())])
    by = rng.choice(["", "", f'by="{other}"'])
    rest = {
        "next": "",
        "card": f"{card} {rng.choice(['', name])}",
        "roll": rng.choice([rng.choice(D12), " ".join(rng.choices(D6, k=rng.randint(1, 3)))]),
        "score": f"{rng.randint(-1, 32)} {name}",
        "dice": f"{rng.randint(1, 9)} {name}",
        "stun": f"+3 {name}",
        "adjust": f"{rng.randint(-12, 12)} {name}",
        "interrupt": f"{rng.choice(['5', 'dodge', 'full defense'])} {name}",
        "switch": f"{rng.choice(['physical', 'astral', 'hot-sim', '4+0d6'])} {name}",
        "add": f"auto={rng.randint(0, 1)} {rng.choice(['Aria', 'Cy', 'Orcs'])}",
        "set": f"{rng.choice(['count=1', 'count=3', 'auto=no', 'auto=yes', 'dice=0'])} {name}",
        "speed": f"fast {name}",
        "place": f"2 {name}",
        "wound": f"+3 {name}",
        "condition": f"{by} {rng.choice(['prone 2', 'prone turn', 'shaken 2turns', 'prone start'])} {name}",
        "clear": f"{rng.choice(['prone', 'surprised'])} {name}",
        "mend": f"{held} {rng.choice([card, '7'])}",
        "rescore": f"{rng.randint(0, 32)} {name}",
        "give": f"{held} {name}",
        "swap": f"{held} {rng.choice([*(face for e in fight.round.entries.values() for face in e.hand), '7'])}",
        "system": " ".join([system, option, *(f'{key}="{value}"' for key, value in rules.items())]),
        "trade": f'"{name}" "{other}"',
        "legendary": f"1 {name}",
        "new": "",
        "end": "",
        "unveil": "",
        "hold": f"{rng.choice(['', 'then=next'])} {name}",
        "undo": "",
        "redo": "",
    }
    verbs = [
        *COMMANDS,
        "undo",
        "undo",
        "redo",
        *["next", "card", "roll", "in", "mend", "give", "hold", "first"] * 2,
        *["next"] * 6,
    ]
    verb = rng.choice(
        [verb for verb in verbs if verb not in ("new", "end", "unveil", "remove", "system") or rng.random() < 0.3]
    )
    verb = "new" if fight.over and rng.random() < 0.2 else verb
    return f"{verb} {rest.get(verb, name)}"


def any_roster(rng):
    """As after an edit of the table file."""
    return [one | rng.choice([{}, {}, {"hidden": True}, {"count": 3}]) for one in rng.choices(ROSTER, k=4)]


def check(fight):
    round, standing = fight.round, {combatant.id for combatant in fight.roster if combatant.standing}
    assert {*round.debts, *round.acting, *round.first} <= round.entries.keys() <= standing
    assert all(len(entry.taken) == len(set(entry.taken)) for entry in round.entries.values())
    assert len({combatant.name.casefold() for combatant in fight.roster}) == len(fight.roster)
    assert round.playing or not round.acting
    assert round.hidden() == fight.hidden() & round.entries.keys() and round.hidden().isdisjoint(round.acting)
    assert all(prompt.acting and prompt.acting.keys() <= standing for prompt in fight.prompts)
    assert not (fight.over and (round.entries or round.begun))
    assert not (round.begun and round.debts) or flow.owed_real(fight) is not None, round
    view_of(fight)
    public = as_players_see_it(fight)
    shown = msgspec.json.encode([state(public, 0, None), view_of(public)]).decode()
    assert [c.name for c in public.roster] == [c.name for c in fight.roster if not c.sheet.hidden]
    assert ("Sniper" in shown) == any("Sniper" in combatant.name for combatant in public.roster)


@pytest.mark.parametrize("variant", VARIANTS)
def test_any_evening(tmp_path, variant):
    rng, table = random.Random(f"{variant} 0"), table_of(*ROSTER, **VARIANTS[variant])
    game = Play().open(table, 0, Journal(tmp_path))
    snapshot = lambda: msgspec.structs.replace(game.fight, events=[])  # noqa: E731
    past, future = [snapshot()], []
    for _ in range(160):
        if rng.random() < 0.05:
            game.session.journal.close()
            game = Play().open(None, None, Journal(tmp_path))
        if rng.random() < 0.04:
            revision, table = game.session.revision, table_of(*any_roster(rng), **VARIANTS[variant])
            assert game.session.follow_file(table) or "who is hidden" in game.error, game.error
            past, future = ([*past, snapshot()], []) if game.session.revision > revision else (past, future)
            check(game.fight)
        line, revision = any_command(rng, game.fight), game.session.revision
        accepted = game.tries(line)
        assert game.session.revision == revision + accepted
        if line.strip() in ("undo", "redo"):
            assert accepted == bool(past[1:] if "undo" in line else future)
            if accepted:
                future.append(past.pop()) if "undo" in line else past.append(future.pop())
        elif accepted:
            past, future = [*past, snapshot()], []
        assert snapshot() == past[-1], line
        check(game.fight)
    game.do(*["new"] * game.fight.over)
    number = game.fight.round.number
    game.tries("add Last")
    for _ in range(400):  # however it was left, the button alone finishes the round
        if game.fight.round.number == number:
            game.do("next")
    assert game.fight.round.number > number
    game.session.journal.close()


@pytest.mark.parametrize("system", OWN_VERBS)
def test_the_random_commands_reach_what_a_system_has_of_its_own(system):
    rng, accepted = random.Random(system), Counter()
    for seed in range(12):
        game = Play().seat(*ROSTER, system=system, seed=seed)
        for _ in range(30):
            line = any_command(rng, game.fight)
            accepted[line.split()[0]] += game.fight.system == system and game.tries(line)
    assert [verb for verb in OWN_VERBS[system] if accepted[verb] < 3] == []


@given(
    st.sampled_from([*COMMANDS, "undo", "save", "load", ""]),
    st.lists(st.text(max_size=8) | st.sampled_from(["Aria", "KH", "7", "d6:4", '"', "name=", "-1", "²"]), max_size=4),
)
def test_any_line_is_accepted_or_refused_with_a_reason(verb, words):
    game = Play().open(table_of(*ROSTER, system="sr"), 1)
    assert game.tries(" ".join([verb, *words])) or game.error
    check(game.fight)
