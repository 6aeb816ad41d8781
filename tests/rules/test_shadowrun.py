import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.play import Play, who

POST = {"J": 6, "H": 15, "S": 25, "M": 41}


def scored(table, scores=POST, system="sr", **options):
    table.seat(*(who(name, reaction=n) for n, name in enumerate(scores)), system=system, **options)
    table.do(*(f"score {score} {name}" for name, score in scores.items()))
    return table


@pytest.mark.parametrize(
    ("rules", "order", "phases"),
    [
        ({}, "M S M H S J M H S M M", [21, 13, 11, 8, 3, 3, 1, -2, -7, -9, -19]),
        ({"step": 8}, "M M S H M S J H M S M", [21, 13, 13, 8, 5, 5, 3, 0, -3, -3, -11]),
        ({"halve": False, "step": 20}, "M S M H J S M H S M M", [41, 25, 21, 15, 6, 5, 1, -5, -15, -19, -39]),
        ({"halve": False, "step": 15}, "M M S H M S J H M S M", [41, 26, 25, 15, 11, 10, 6, 0, -4, -5, -19]),
        ({"system": "sr2"}, "M M S M S H M J S H M", [41, 31, 25, 21, 15, 15, 11, 6, 5, 5, 1]),
        ({"system": "sr3"}, "M S H J M S H M S M M", [41, 25, 15, 6, 31, 15, 5, 21, 5, 11, 1]),
        ({"system": "sr-even"}, "M S M H S M J M H S M", [None] * 11),
    ],
)
def test_the_posts_example(table, rules, order, phases):
    assert scored(table, **rules).order() == order
    scored(table, **rules)
    for phase in phases:
        assert table.phase == phase
        table.press()


def test_a_very_large_step_is_third_edition(table):
    assert scored(table, step=100).order() == scored(table, system="sr3").order()


def test_third_edition_passes(table):
    scored(table, dict(zip("ABCDEFGH", (37, 26, 22, 19, 18, 17, 15, 9), strict=True)), "sr3")
    assert (table.view.caption, table.order()) == ("Pass 1 of 4", " ".join("ABCDEFGH" + "ABCDEFG" + "ABC" + "A"))


def test_a_wound_can_cost_a_pass_in_third_edition_but_waits_for_the_next_roll_in_the_others(table):
    scored(table, {"A": 21, "B": 5}, "sr3").do("wound 1 A")
    assert table.order() == "A B A"
    scored(table, {"A": 21, "B": 5}).do("wound 3 A")
    assert table.order() == "A B A A"
    table.deal(12, 2)
    assert table.view.rows[0].detail == "score 4"


def test_a_d12_or_a_card_stands_for_a_d6(table):
    table.seat(who("A", reaction=10, dice=3), who("B", reaction=1), system="sr").deal(1, "KH", 12, "JOKER", "7D", "QS")
    assert [row.detail for row in table.view.rows] == ["score 21", "score 7"]
    assert "nobody is owed" in table.refuse("roll 3")
    assert "not owed" in table.refuse("score 9 B")


def test_ties_go_to_the_score_then_the_reaction_then_together(table):
    table.seat(who("A", reaction=1), who("B", reaction=2), who("C", reaction=2), "D", system="sr")
    table.do("score 9 A", "score 9 B", "score 9 C", "score 10 D")
    assert table.order() == "D B+C A"


def test_a_score_of_nothing_has_no_action(table):
    assert scored(table, {"A": 0, "B": -2, "C": 1}).order() == "C"
    scored(table, {"A": 0})
    assert (table.acting, table.awaiting) == ([], "next")


def test_a_score_after_the_last_action_opens_the_next_deal(table):
    scored(table, {"A": 5, "B": 3}).press()
    table.do("score 7 B")
    assert (table.round, table.awaiting_for) == (2, "A")


def test_a_held_action_lasts_until_the_next_index_and_adds_none(table):
    scored(table, {"A": 25, "B": 18}).do("hold A", "next", "act A")
    assert table.acting == ["A", "B"]
    assert "not holding" in table.refuse("act A")
    scored(table, {"A": 25, "B": 18}).do("hold A", "next", "next")
    assert table.state["acting"] == [{"name": "A", "moves": 1}]
    assert "not holding" in table.refuse("act A")


@given(st.lists(st.integers(-3, 60), min_size=1, max_size=6), st.sampled_from(["sr", "sr2", "sr3", "sr-even"]))
def test_every_variant_gives_a_tenth_of_the_score_rounded_up_and_the_fastest_opens(scores, system):
    table = scored(Play(), {f"P{n}": score for n, score in enumerate(scores)}, system)
    turns = [turn.split("+") for turn in table.order().split()]
    assert [sum(f"P{n}" in turn for turn in turns) for n in range(len(scores))] == [
        max(0, -(-score // 10)) for score in scores
    ]
    openers = {scores[int(name[1:])] for turn in turns[:1] for name in turn}
    assert openers == ({max(scores)} if max(scores) > 0 else set())
