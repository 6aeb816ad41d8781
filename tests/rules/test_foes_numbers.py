"""Two tables differ only in what is the GM's of their foes, and the players cannot tell them apart."""

import random

import pytest

from companion.rules.round import flow
from tests.rules.test_secrets import Watched
from tests.support.play import table_of, who
from tests.support.variants import VARIANTS

PARTY = who("Aria", hp=20, bennies=2, notes="Is the mole"), who("Bo", hp=12, boxes=9, stun_boxes=9)


def foes(scale):
    """The second table's have so many times the health, and take so many times the harm."""
    keys = {"side": "foes", "hp": 30 * scale, "notes": f"Armour {scale}", "legendary": 3 * scale, "bennies": scale - 1}
    return who("Boss", **keys, wild_card=True, auto=True), who("Mob", **keys, count=3, auto=True)


def any_change(rng):
    """Gives a command as each table gets it."""
    foe, amount = rng.choice(["Boss", "Mob", '"Mob"#2']), rng.randint(1, 20)
    lines = [
        *[f"damage {{{amount}}} {foe}"] * 3,
        *(f"heal {{{amount}}} {foe}", f"temp {{{amount}}} {foe}", "counter doom {5} Boss", "counter doom -{2} Boss"),
        *(f"condition Concentrating 0 {foe}", 'set notes="Flees at {7}" Boss', "set notes={3} Aria", "damage 3 Aria"),
        *["next"] * 6,
    ]
    line = rng.choice(lines)
    return [line.format(*range(0, 21 * scale, scale)) for scale in (1, 3)]


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_players_learn_no_number_note_or_counter_of_a_foes(variant):
    rng, words = random.Random(variant), set()
    one, other = (Watched(table_of(*PARTY, *foes(scale), **VARIANTS[variant])) for scale in (1, 3))
    for _ in range(50):
        lines = any_change(rng)
        assert one.tries(lines[0]) == other.tries(lines[1])
        assert one.seen == other.seen, lines
        words |= {each["health"] for each in one.seen[0]["combatants"] if each["side"] == "foes"}
    assert len(words) > 1
    assert one.for_the_gm != other.for_the_gm
    assert "mole" not in str(one.seen)


@pytest.mark.parametrize(
    ("system", "keys", "throws"),
    [
        ("sr5", ({"initiative": "9+1d6"}, {"initiative": "5+3d6"}), ("d6:5", "d6:1 d6:2 d6:6")),
        ("sr6", ({"initiative": "9+1d6"}, {"initiative": "5+3d6"}), ("d6:5", "d6:1 d6:2 d6:6")),
        ("dnd5e", ({"modifier": 1}, {"modifier": 5, "advantage": True}), ("d20:13", "d20:9 d20:2")),
    ],
)
def test_the_players_see_a_foes_score_and_not_their_dice(system, keys, throws):
    seen = []
    for own, throw in zip(keys, throws, strict=True):
        table = Watched(table_of("Aria", "Bo", who("Orc", side="foes", **own), system=system))
        assert all(map(table.tries, ("score 3 Aria", "score 2 Bo", f"roll {throw} Orc")))
        assert (flow.score_of(table.session.fight, 3), len(table.for_the_gm.rows[2].cards)) == (14, len(throw.split()))
        seen.append(table.seen)
    assert seen[0] == seen[1]


def test_a_foes_other_initiative_is_not_named_by_its_dice():
    table = Watched(table_of("Aria", "Bo", who("Orc", side="foes", auto=True), system="sr5"))
    assert table.tries("switch 12+3d6 Orc")
    assert "3d6" not in str(table.seen)


def test_a_refusal_at_the_screen_tells_no_number_of_a_foes():
    table = Watched(table_of(*PARTY, *foes(1), system="dnd5e"))
    assert all(map(table.tries, ("wound 90 Boss", "next")))
    for line in ("wound +20 Boss", "legendary 4 Boss", "counter legendary -9 Boss"):
        assert not table.tries(line, "screen")
        assert not any(map(str.isdigit, table.seen[1]["notice"])), line


def test_each_blow_to_a_foe_is_acknowledged_with_no_number(table):
    table.seat(*PARTY, *foes(1), system="dnd5e")
    for line, heard in ("damage 3", "is hurt"), ("damage 4", "is hit"), ("heal 2", "heals"), ("heal 5", "is unhurt"):
        table.do(f"{line} Boss")
        assert table.players_view.aloud == f"Boss {heard}"
