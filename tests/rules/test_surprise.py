import pytest

from companion.rules.systems.registry import SYSTEMS
from tests.support.play import who
from tests.support.variants import VARIANTS

SITTING_OUT = [name for name, system in SYSTEMS.items() if system.sits_out_surprise]
STILL_ACTING = ("dnd5e", "pf2e", "dragonbane", "year-zero")


@pytest.mark.parametrize("system", SITTING_OUT)
def test_the_surprised_are_dealt_nothing_and_sit_out_one_round(table, system):
    table.seat(*"ABC", system=system).do("surprise A", "wound 0 B", "set tokens=3 A")
    assert (table.awaiting_for != "A", table.view.rows[0].badges) == (True, ["surprised"])
    table.press()
    assert (table.hands["A"], table.combatants[0]["score"]) == ([], None)
    assert table.round > 1 or "A" not in table.order()
    assert "A" in " ".join(table.order() for _ in range(12))


def test_surprise_in_mid_deal_takes_back_what_was_dealt_and_can_end_the_deal(table):
    table.seat("A", "B", "Old Wen", system="savage-worlds").do("card KH", "card 2C", 'surprise "Old Wen" "a"')
    assert (table.view.notice, table.order()) == ("Old Wen is surprised. A is surprised", "B")


def test_it_is_too_late_once_the_deal_is_over_but_not_for_an_arrival(table):
    table.seat("A", "B", system="sr").do("score 9 A", "score 5 B", "add Late")
    assert table.refuse("surprise B") == "it is too late to surprise B: that comes before or during the deal"
    table.do("surprise Late")
    assert table.refuse("surprise Late") == "Late is surprised already"
    table.do("out Late", "next", "in Late")
    assert table.order() == "B"


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_round_in_which_all_are_surprised_passes_by_the_button(table, variant):
    table.seat("A", "B", **VARIANTS[variant]).do('surprise "A" "B"')
    assert (sorted(table.order().split()), table.round) == (["A", "B"] if variant in STILL_ACTING else [], 2)


def test_a_side_rolls_though_its_leader_is_surprised(table):
    table.seat("A", "B", who("X", side="foes"), system="d6", by_side=True).do("surprise A", "roll d6:2", "roll d6:5")
    assert table.order() == "X B"


def test_a_new_fight_finds_nobody_surprised(table):
    table.seat("A", "B").do("surprise A", "new")
    assert table.awaiting_for == "A"


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("presses", [0, 1])
def test_a_surprise_that_was_a_slip_is_cleared_as_if_never_given(table, variant, presses):
    def states(*lines):
        table.seat(*"ABCD", **VARIANTS[variant], seed=3).do(*lines, *["next"] * (1 - presses))
        return [table.state | {"revision": 0} for _ in range(9) if not table.press()]

    then = ["next"] * presses
    assert states('surprise "A" "B"', *then, "clear Surprised A") == states("surprise B", *then)


def test_later_whoever_is_surprised_no_more_joins_as_an_arrival(table):
    table.seat(*"ABC", system="sr").do("surprise C", "score 9 A", "score 5 B", "next", "clear surprised C", "score 2 C")
    assert table.order() == "B C"


def test_whoever_was_surprised_takes_up_their_sides_lasting_roll(table):
    table.seat("A", "B", who("Orc", side="foes"), system="d6", by_side=True, reroll=False)
    table.do("surprise B", "score 5 A", "score 2 Orc")
    assert (table.order(), table.order()) == ("A Orc", "A+B Orc")
