"""Shadowrun's fourth, fifth and sixth editions."""

import pytest

from companion.views.fight import log_line
from tests.support.play import who

ABC = who("A"), who("B", edge=3), who("C", edge=2)
BO = who("Bo", reaction=5, intuition=4, dice=2, astral=True, data_processing=6)


def scored(table, system, *combatants, **scores):
    table.seat(*(combatants or scores), system=system).do(*(f"score {n} {name}" for name, n in scores.items()))
    return table


def scores(table):
    return [one["score"] for one in table.combatants]


def passes(table):
    """The rest of the round, with | after each pass."""
    words, number, caption = [], table.round, table.view.caption.split()[:2]
    while table.round == number:
        words += ["|"] * (table.view.caption.split()[:2] != caption) + ["+".join(table.acting)] * bool(table.acting)
        caption = table.view.caption.split()[:2]
        table.press()
    return " ".join(words)


def test_the_fifth_editions_example(table):
    assert passes(scored(table, "sr5", *ABC, A=21, B=15, C=15)) == "A B C | A B C | A"
    scored(table, "sr5", *ABC, A=21, B=15, C=15).do("next", "next", "interrupt Full Defense B", "wound 3 A")
    assert (scores(table), table.view.rows[1].badges) == ([20, 5, 15], ["Full Defense"])
    assert passes(table) == "C | A C"
    assert table.view.rows[1].badges == []


def test_the_sixth_editions_example(table):
    scored(table, "sr6", who("A"), who("B", edge=4), who("C", edge=2), A=14, B=12, C=12)
    assert [table.order(), table.order()] == ["A B C"] * 2
    assert (table.round, table.awaiting, table.acting) == (3, "next", ["A"])
    table.do("next", "next", "adjust +3 C")
    assert [table.order(), table.order(), table.order()] == ["C", "C A B", "C A B"]


def test_the_fourth_editions_example(table):
    scored(table, "sr4", who("A", passes=2), who("B", passes=3), "C", A=16, B=15, C=9)
    assert passes(table) == "A B C | A B | B"


@pytest.mark.parametrize(
    ("system", "keys", "faces", "score"),
    [
        ("sr5", {"reaction": 5, "intuition": 4, "dice": 2}, "46", 19),
        ("sr6", {"reaction": 5, "intuition": 4, "dice": 9}, "11111", 14),
        ("sr5", {"reaction": 5, "intuition": 4, "initiative": "12+1d6"}, "3", 15),
        ("sr4", {"reaction": 3, "intuition": 2, "initiative": "12+1d6"}, "65415", 8),
        ("sr3", {"reaction": 5, "intuition": 4, "edge": 3, "passes": 4}, "1", 6),
    ],
)
def test_what_a_score_is_made_of(table, system, keys, faces, score):
    table.seat(who("A", **keys), system=system).do("roll " + " ".join(f"d6:{face}" for face in faces))
    assert (table.acting, scores(table)) == (["A"], [score])


def test_the_fourth_edition_takes_hits(table):
    table.seat(who("A", reaction=5, intuition=4, passes=6), system="sr4").do("wound 3 A")
    assert table.refuse("dice 10 A") == "A's hits can be 0 to 9, not 10"
    table.do("dice 0 A", "stun 30 A")
    assert (scores(table), passes(table)) == ([-2], "A")


def test_in_the_fourth_edition_wounds_that_bring_a_score_to_nothing_end_its_actions(table):
    table.seat(who("A", reaction=3, passes=2), who("B", reaction=2, passes=2), "Bare", system="sr4")
    table.do("dice 0 A", "dice 0 B", "dice 0 Bare", "wound 6 B")
    assert (scores(table), passes(table)) == ([3, 0, 0], "A Bare | A")


def test_the_sixth_edition_asks_for_logic_before_it_goes_astral(table):
    table.seat(BO | {"astral": True}, system="sr6")
    assert table.refuse("switch astral Bo") == "Bo has no astral initiative: set their logic"


@pytest.mark.parametrize(("system", "order"), [("sr5", "A B C D+E"), ("sr6", "A B C D+E"), ("sr4", "A+B+C+D+E")])
def test_ties(table, system, order):
    roster = who("A", edge=1), who("B", reaction=1), who("C", intuition=9), "D", "E"
    assert scored(table, system, *roster, **dict.fromkeys("ABCDE", 9)).order() == order


@pytest.mark.parametrize(("system", "now"), [("sr4", 9), ("sr5", 9), ("sr6", 11)])
def test_each_track_takes_one_for_three_boxes(table, system, now):
    table.seat(who("A", reaction=10), "B", system=system).do("wound 5 A", "stun 2 A", "dice 2 A", "next")
    assert scores(table)[0] == 11
    table.do("stun +1 A", "wound +1 A")
    assert scores(table)[0] == now


@pytest.mark.parametrize("kind", ["block", "DODGE", "parry", "intercept", "hit the dirt", '"Hit-the-Dirt"', "5"])
def test_an_interrupt_must_be_covered_by_what_is_left_in_this_pass(table, kind):
    scored(table, "sr5", A=21, Bo=15).press(2)
    assert table.refuse("interrupt full defence Bo") == "Full Defense costs 10, and Bo has 5 left"
    assert table.refuse("interrupt 6 Bo") == "that interrupt costs 6, and Bo has 5 left"
    table.do(f"interrupt {kind} Bo")
    assert (table.view.notice.endswith("and has 0 left"), table.view.rows[1].detail) == (True, "score 10, 0 left")
    assert passes(table) == "A | A"


@pytest.mark.parametrize(
    ("system", "lines", "why"),
    [
        ("sr5", "interrupt 5 Bo", "Bo has no score to pay with yet"),
        ("sr5", "next; interrupt dogde Bo", "unknown interrupt 'dogde': did you mean 'Dodge'?"),
        ("sr5", "next; interrupt -5 Bo", "the cost must be a whole number from 1 to 99, not '-5'"),
        ("sr5", "score 21 Bo; interrupt full-defense Bo; interrupt full defense Bo", "Bo is on Full Defense already"),
        ("sr5", "roll d6:1; blitz Bo", "Blitz comes before the roll, and Bo has rolled"),
        ("sr5", "next; blitz Bo", "Blitz comes before the roll, and Bo has rolled"),
        ("sr5", "blitz Bo; blitz Bo", "Bo has a Blitz already"),
        ("sr5", "seize Bo; seize Bo", "Bo has seized the initiative already"),
        ("sr5", "out Bo; seize Bo", "Bo is not in this round"),
        ("sr5", "switch physical Bo", "Bo is on physical initiative already"),
        ("sr5", "switch hot sim Cy", "Cy has no hot-sim initiative: set their data_processing"),
        ("sr5", "switch astral Cy", "Cy has no astral initiative: set their intuition"),
        ("sr5", "switch astrl Bo", "unknown initiative 'astrl': did you mean 'astral'?"),
        ("sr5", "next; switch hot-sim Bo; switch astral Bo", "Bo has yet to roll for the last switch"),
        ("sr4", "next; interrupt 5 Bo", "Shadowrun, fourth edition has no interrupts"),
        ("sr4", "blitz Bo", "Shadowrun, fourth edition has no Blitz"),
        ("sr6", "seize Bo", "Shadowrun, sixth edition has no Seize the Initiative"),
        ("sr3", "switch astral Bo", "Shadowrun, third edition has no other initiatives to switch to"),
    ],
)
def test_a_refusal_says_why_in_the_games_words(table, system, lines, why):
    *first, last = lines.split("; ")
    table.seat(BO, "Cy", system=system).do(*first)
    assert table.refuse(last) == why


def test_those_who_seize_go_first_in_every_pass_by_score_while_above_zero(table):
    table.seat(*"ABC", system="sr5").do("seize C", "score 21 A", "score 12 B", "score 5 C")
    table.do("seize B")  # nobody has acted yet
    assert (table.view.rows[1].badges, table.phase) == (["seized"], 12)
    assert passes(table) == "B C A | B A | A"
    table.do("score 21 A", "score 12 B", "score 5 C", "next", "seize C")
    assert passes(table) == "B C | A B | A"
    scored(table, "sr4", who("A", passes=2), who("B", passes=2), A=16, B=9).do("seize B")
    assert passes(table) == "B A | B A"


def test_a_blitz_is_five_dice_for_one_round(table):
    table.seat("A", BO, "C", system="sr5").do("roll d6:1", "blitz Bo")
    assert (table.awaiting_for, table.view.prompt[:9]) == ("Bo", "Throw 5d6")
    table.do("dice 30 Bo", "next")
    assert scores(table)[1] == 39
    table.order()
    assert table.view.rows[1].detail == "9 + 2d6"


@pytest.mark.parametrize(("score", "rest"), [(10, "A B | A"), (13, "A B N | A"), (31, "A N B | N A | N")])
def test_an_arrival_loses_ten_for_each_pass_gone(table, score, rest):
    scored(table, "sr5", A=25, B=15).do("next", "next", "add N", f"score {score} N")
    assert passes(table) == rest


def test_nobody_acts_twice_in_a_pass_by_coming_back_in(table):
    scored(table, "sr5", A=25, B=15).do("out A", "next", "in A", "score 12 A")
    assert passes(table) == "B | B A"


def test_a_held_action_crosses_passes_and_keeps_its_score(table):
    scored(table, "sr5", A=25, B=8).do("next", "hold B", "next", "next", "act B")
    assert (table.acting, scores(table), table.view.caption) == (["B", "A"], [25, 8], "Pass 3 of 3")
    assert table.view.lead == "Acting in this order"


def test_a_held_action_that_is_used_in_a_later_pass_is_the_action_of_that_pass(table):
    scored(table, "sr5", A=25, B=22).do("next", "hold B", "next", "act B")
    assert passes(table) == "B+A | A B"


def test_surprise_costs_ten_in_the_fifth_edition_and_a_turn_in_the_sixth(table):
    table.seat("A", "B", system="sr5").do("surprise A", "score 21 A", "score 15 B")
    assert (scores(table), passes(table)) == ([11, 15], "B A | B A")
    table.seat("A", "B", system="sr6").do("score 21 A", "surprise A", "score 15 B")
    assert (scores(table), table.order(), table.order()) == ([21, 15], "B", "A B")


@pytest.mark.parametrize(
    ("system", "keys", "mode", "initiative"),
    [
        ("sr5", {}, "astral", "8 + 2d6"),
        ("sr5", {"astral": "8 + 3D6"}, "astral", "8 + 3d6"),
        ("sr5", {}, "cold sim", "10 + 3d6"),
        ("sr6", {}, "HOT_SIM", "10 + 3d6"),
        ("sr6", {}, "cold-sim", "10 + 2d6"),
        ("sr6", {"logic": 5}, "astral", "9 + 2d6"),
        ("sr6", {"astral": "7+3d6"}, "astral", "7 + 3d6"),
        ("sr6", {"hot_sim": "10+4d6"}, "hot-sim", "10 + 4d6"),
        ("sr5", {}, "12+3d6", "12 + 3d6"),
        ("sr4", {}, "astral", "8 + hits on 8d6, 3 passes"),
        ("sr4", {}, "cold-sim", "10 + hits on 10d6, 2 passes"),
        ("sr4", {}, "hot-sim", "11 + hits on 11d6, 3 passes"),
    ],
)
def test_a_character_keeps_several_initiatives(table, system, keys, mode, initiative):
    table.seat(BO | keys, system=system).do(f"switch {mode} Bo")
    assert table.view.rows[0].detail == initiative


def test_a_switch_in_mid_round_adds_the_flat_difference_and_rolls_the_dice_gained_or_lost(table):
    table.seat(BO, "A", system="sr5").do("roll d6:3 d6:4", "score 19 A", "switch hot-sim Bo")
    assert (table.awaiting_for, table.acting, table.view.rows[0].detail) == ("Bo", ["A"], "switch: +1 +2d6")
    assert table.refuse("score 9 Bo") == "Bo is owed dice that change their score: give what they come to with `dice`"
    table.do("wound 3 Bo", "roll d6:6 d6:5")
    assert scores(table)[0] == 16 + 1 + 11 - 1
    table.do("next", "switch astral Bo", "dice 3 Bo", "mend d6:6 d6:5 Bo")
    assert scores(table)[0] == 27 - 2 - 3 - 1
    table.do("rescore 15 Bo")
    assert passes(table) == "Bo | Bo A"
    assert (table.view.rows[0].detail, table.view.rows[0].badges) == ("8 + 2d6", ["astral", "3 wounds"])


def test_a_total_can_be_corrected_while_the_dice_of_a_switch_are_owed(table):
    table.seat(BO, "A", system="sr5").do("score 52 Bo", "score 19 A", "switch hot-sim Bo", "roll d6:2", "rescore 12 Bo")
    table.do("roll d6:3")
    assert (scores(table), table.acting) == ([12 + 1 + 5, 19], ["A"])


def test_a_face_that_was_both_added_and_taken_off_is_not_guessed_at(table):
    table.seat(BO, system="sr5").do("roll d6:3 d6:4", "switch 9+0d6 Bo")
    assert table.view.prompt.startswith("Throw 2d6 to take off")
    table.do("roll d6:3 d6:1", "mend d6:1 d6:2 Bo")
    assert table.view.rows[0].detail == "score 11 (lost dice: 3 2)"
    assert "both among the dice added and among those taken off" in table.refuse("mend d6:3 d6:5 Bo")


def test_a_switch_lasts_in_the_sixth_edition_and_sets_the_minor_actions(table):
    table.seat(BO, "A", system="sr6").do("dice 2 Bo", "score 12 A")
    assert table.view.reminder == "1 major and 2 minor actions"
    table.do("switch hot-sim Bo")
    assert table.view.reminder == ""
    table.do("dice 2 Bo", "set dice=1 Bo")
    assert (table.order(), table.acting, table.view.reminder) == ("A Bo", ["Bo"], "1 major and 4 minor actions")


def test_the_sixth_edition_keeps_a_roll_until_a_new_fight_or_another_system(table):
    scored(table, "sr6", A=14, B=12).do("next", "next", "rescore 11 A", "set reaction=9 A", "add N", "score 20 N")
    assert [table.order(), table.order()] == ["B A", "N B A"]
    table.do("system sr5")
    table.order()
    assert (table.awaiting_for, scores(table)) == ("A", [None] * 3)


def test_the_log_has_the_scores_and_the_passes(table):
    scored(table, "sr5", A=14, B=12).do("wound 3 B")
    assert log_line(table.fight) == "Scores: A 14, B 11. Acting: A"
    table.press(2)
    assert log_line(table.fight) == "At 4 · P2. Acting: A"


def test_a_tie_that_the_gm_parts_stays_parted_while_the_roll_lasts(table):
    scored(table, "sr6", A=12, B=12).do("first B")
    assert [table.order(), table.order()] == ["B A"] * 2
    table.do("system sr5")
    table.order()
    table.do("score 9 A", "score 9 B")
    assert table.order() == "A+B"
