"""Hit points, groups, counters, notes and rest, which every game has."""

import random

import pytest

from companion.rules.systems.registry import SYSTEMS
from tests.support.play import table_of, who
from tests.support.variants import VARIANTS

ANN, ORC = who("Ann", hp=20), who("Orc", hp=15, side="foes")
GOBLINS = who("Goblins", hp=7, count=4, side="foes")


def each(table, name, key):
    return [member[key] for member in table.of(name)["members"]]


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_foe_at_no_hit_points_is_out_and_a_party_member_is_down(table, system):
    table.seat(ANN, "Bo", ORC, system=system).do("next", "damage 99 Orc", "damage 20 Ann")
    assert [(one["hp"], one["health"], one["out"]) for one in table.combatants] == [
        (0, "down", False),
        (None, "unhurt", False),
        (0, "down", True),
    ]
    table.do("heal 99 Ann", "heal 3 Orc")
    assert [(one["hp"], one["health"], one["out"]) for one in table.combatants[::2]] == [
        (20, "unhurt", False),
        (3, "badly hurt", False),
    ]


def test_whoever_is_down_is_dealt_nothing_and_the_table_is_told(table):
    table.seat(ANN, "Bo").do("damage 25 Ann")
    assert (table.awaiting_for, table.players_view.aloud) == ("Bo", "Ann takes 25 damage. Ann is down")


@pytest.mark.parametrize(
    ("damage", "word"), [(0, "unhurt"), (1, "hurt"), (9, "hurt"), (10, "badly hurt"), (19, "badly hurt")]
)
def test_the_words_for_health(table, damage, word):
    table.seat(who("Ogre", hp=20, side="foes")).do(f"damage {damage} Ogre")
    seen = table.players["combatants"][0]
    assert (seen["health"], seen["hp"], seen["wounds"], seen["stun"]) == (word, None, None, None)
    assert table.players_view.rows[0].badges == ([] if word == "unhurt" else [word])


def test_temporary_hit_points_go_first_and_do_not_add_up(table):
    table.seat(ANN).do("temp 9 Ann", "temp 5 Ann", "damage 3 Ann")
    assert (table.of("Ann")["hp"], table.of("Ann")["temp"]) == (20, 2)
    table.do("damage 6 Ann")
    assert (table.of("Ann")["hp"], table.of("Ann")["temp"]) == (16, 0)


def test_a_fireball_is_one_command_and_one_undo(table):
    table.seat(ANN, ORC, GOBLINS).do('damage 11 "Ann"/2 "Orc" "Goblins"#2 "Goblins"#4/2')
    assert (table.of("Ann")["hp"], table.of("Orc")["hp"], each(table, "Goblins", "hp")) == (15, 4, [7, 0, 7, 2])
    table.do("undo")
    assert [one["health"] for one in table.combatants] == ["unhurt"] * 3


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("damage 10000 Ann", "from 0 to 9999"),
        ("damage -3 Ann", "from 0 to 9999"),
        ("damage 3 Bo", "Bo has no hit points"),
        ('damage 3 "Ann" "Bo"', "Bo has no hit points"),
        ("damage member=5 3 Goblins", "no member 5"),
        ("set hp=10000 Ann", "from 0 to 9999"),
        ("counter ammo 10000 Ann", "to 9999"),
        ("counter ammo -1 Ann", "no counter called ammo"),
        ('out "Ann"/2', "too much"),
        ("in member=2 Goblins", "in the fight already"),
        (f"set notes={'x' * 4001} Ann", "the limit is 4000"),
    ],
)
def test_a_value_past_a_limit_is_refused(table, line, why):
    assert why in table.seat(ANN, "Bo", GOBLINS).refuse(line)


def test_damage_and_out_go_to_the_most_hurt_who_stands_or_else_the_first(table):
    table.seat(ANN, GOBLINS).do("damage member=3 2 Goblins", "damage 2 Goblins")
    assert each(table, "Goblins", "hp") == [7, 7, 3, 7]
    table.do("out Goblins", "damage 1 Goblins")
    assert (each(table, "Goblins", "hp"), each(table, "Goblins", "out")) == ([6, 7, 3, 7], [False, False, True, False])
    table.do("out member=4 Goblins", "next", "in Goblins")
    assert each(table, "Goblins", "out") == [False, False, True, False]


def test_a_condition_is_one_members_or_the_whole_groups(table):
    table.seat(ANN, GOBLINS).do("condition member=2 Prone 0 Goblins", "condition Blind 2 Goblins")
    assert table.of("Goblins")["conditions"] == ["Blind"]
    table.do("clear member=1 Blind Goblins")
    assert [set(one) for one in each(table, "Goblins", "conditions")] == [
        set(),
        {"Prone", "Blind"},
        {"Blind"},
        {"Blind"},
    ]
    assert "Goblins #1 is not prone" in table.refuse("clear member=1 Prone Goblins")
    for _ in range(2):
        table.order()
    assert each(table, "Goblins", "conditions") == [[], ["Prone"], [], []]


def test_a_change_of_count_or_of_hit_points_counts_at_once(table):
    table.seat(ANN, GOBLINS).do("out Goblins", "damage member=4 3 Goblins", "set count=1 Goblins", "damage 12 Ann")
    assert not table.of("Goblins")["out"]
    for most, left in (10, 8), (5, 5), (9, 9):
        table.do(f"set hp={most} Ann")
        assert table.of("Ann")["hp"] == left


def test_whoever_is_brought_in_with_nothing_left_has_one_hit_point(table):
    table.seat(ANN, ORC).do("damage 40 Orc", "in Orc")
    assert (table.of("Orc")["hp"], table.of("Orc")["out"]) == (1, False)


def test_health_and_counters_carry_into_the_next_fight_until_a_rest(table):
    table.seat(ANN, who("Bo", hp=5, edge=3), ORC, system="sr5")
    table.do("damage 4 Ann", "damage 5 Bo", "counter edge -2 Bo", "counter ammo 6 Bo", "damage 15 Orc", "end", "new")
    assert [(one["hp"], one["health"]) for one in table.combatants] == [(16, "hurt"), (0, "down"), (15, "unhurt")]
    assert table.of("Bo")["counters"] == {"edge": 1, "ammo": 6}
    table.do("damage 1 Orc", "end", "rest")
    assert [one["hp"] for one in table.combatants] == [20, 5, 14]
    assert (table.of("Bo")["health"], table.of("Bo")["counters"]) == ("unhurt", {"edge": 3, "ammo": 6})


def test_the_foes_who_fell_come_back_fresh_and_those_who_stood_as_they_were(table):
    table.seat(ANN, GOBLINS).do('damage 3 "Goblins"#1 "Goblins"#2', "out Goblins", "end", "new")
    assert each(table, "Goblins", "hp") == [7, 4, 7, 7]


def test_what_befalls_several_of_a_group_is_told_once(table):
    table.seat(ANN, GOBLINS).do('damage 7 "Goblins"#1 "Goblins"#2 "Goblins"#4')
    assert table.players_view.notice == "Goblins #1, #2, #4 are out. Goblins: 1 left"
    assert table.session.last_command.endswith("Goblins #1, #2, #4 fall. Goblins: 1 left.")


def test_a_counter_is_set_changed_and_deleted(table):
    table.seat(ANN, ORC).do('counter "Spell slots" 3 Ann', 'counter "spell slots" -1 Ann', "counter rage +2 Orc")
    assert [one["counters"] for one in table.combatants] == [{"Spell slots": 2}, {"rage": 2}]
    assert [one["counters"] for one in table.players["combatants"]] == [{"Spell slots": 2}, {}]
    assert table.refuse('counter "Spell slots" -3 Ann') == "Ann has only 2 Spell slots left"
    table.do("counter rage none Orc")
    assert table.of("Orc")["counters"] == {}


def test_notes_keep_their_lines_and_are_shown_to_the_gm_on_their_turn(table):
    table.seat(ANN, ORC).do('set notes="AC 13\n<b>Flees</b> at ""half""" Orc', "card 2C", "card KS")
    assert [(note.name, note.text) for note in table.view.notes] == [("Orc", 'AC 13\n<b>Flees</b> at "half"')]
    assert table.players_view.notes == []
    table.do("card AC")
    assert (table.acting, table.view.notes) == (["Ann"], [])


def test_a_table_with_no_hit_points_shows_nothing_new(table):
    table.seat("Ann", who("Orc", side="foes")).do("wound 2 Ann")
    assert [(row.badges, row.bar) for row in table.view.rows] == [(["2 wounds"], None), ([], None)]
    assert (table.view.notice, table.view.checks) == ("", [])


def test_a_correction_keeps_the_damage_that_was_dealt_after_the_slip(table):
    table.seat(ANN, "Bo", GOBLINS).do("card KH", "damage member=2 7 Goblins", "damage 3 Ann", "card 9C", "mend KH 3H")
    assert (table.hands["Ann"], table.of("Ann")["hp"], each(table, "Goblins", "hp")) == (["3H"], 17, [7, 0, 7, 7])


def test_the_story_tells_each_ones_health(table):
    table.seat(ANN, GOBLINS).do('damage 8 "Ann" "Goblins"#3')
    assert table.session.last_command == (
        "Ann takes 8 damage (12 of 20 left). Goblins #3 takes 7 damage (0 of 7 left). Goblins #3 falls."
        " Goblins: 3 left."
    )


@pytest.mark.parametrize("variant", VARIANTS)
def test_hit_points_agree_with_plain_arithmetic(table, variant):
    rng, left, extra = random.Random(variant), [7] * 4, [0] * 4
    table.open(table_of("Ann", GOBLINS, **VARIANTS[variant]))
    for _ in range(80):
        verb, place, amount = (
            rng.choice(["damage", "damage", "heal", "temp", "next"]),
            rng.randrange(4),
            rng.randrange(7),
        )
        table.do("next" if verb == "next" else f"{verb} member={place + 1} {amount} Goblins")
        if verb == "damage":
            left[place], extra[place] = (
                max(0, left[place] - max(0, amount - extra[place])),
                max(0, extra[place] - amount),
            )
        left[place] = min(7, left[place] + amount) if verb == "heal" else left[place]
        extra[place] = amount if verb == "temp" else extra[place]
        assert (each(table, "Goblins", "hp"), each(table, "Goblins", "out")) == (left, [not one for one in left])
        assert any(left) or "Goblins" not in table.acting
