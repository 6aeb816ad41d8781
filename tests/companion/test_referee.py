"""Which throws count unasked, by where and when they are made."""

import pytest

from companion.views import phones, phrases
from display.view import Health
from hardware.tower_lines import Heard
from tests.support.play import table_of, who
from tests.support.sightings import Table
from vision.tracking import markers

SEATS = markers.numbers(["A", "B", "New"])


def with_an_arrival(tray=False):
    table = Table(table_of("A", "B", system="sr"), tray)
    table.do("score 25 A", "score 22 B", "add New")
    return table


def with_a_tower():
    table = Table(table_of("A", "B", "C", system="sr"), tray=False)
    table.core.board.report(Health("Tower", "ok", "simulated"))
    return table


def after(table, seconds, *heard):
    table.now += seconds
    if heard:
        table.core.tower.hear(Heard(*heard))
    table.core.loop.step()
    table.core.loop.step()


@pytest.mark.parametrize(("die", "text"), [("d6:4", phrases.WAS_IT_THE_ROLL), ("d6:4?", phrases.WHICH_FACE_IF_ROLLED)])
def test_once_a_round_is_in_play_a_throw_on_the_open_table_is_asked_about(die, text):
    table = with_an_arrival()
    table.throw(die)
    assert (table.hands[-1], table.view.question.text) == ("", text)
    table.do("press undo")
    assert (table.hands[-1], table.view.question) == ("", None)
    table.throw(die)
    table.do("press next")
    assert table.hands[-1] == "d6:4"


@pytest.mark.parametrize(
    ("tray", "marker", "hand"),
    [
        (True, None, "d6:4"),
        (False, markers.ACTION_SPOT, "d6:4"),
        (False, SEATS["New"], "d6:4"),
        (False, SEATS["A"], ""),
    ],
)
def test_in_a_tray_or_at_their_own_seat_it_counts(tray, marker, hand):
    table = with_an_arrival(tray)
    table.throw("d6:4", markers={} if marker is None else {marker: 50j})
    assert (table.hands[-1], table.view.question) == (hand, None)


def test_through_the_tower_it_counts():
    table = with_an_arrival()
    after(table, 1, "drop")
    table.throw("d6:4")
    assert (table.hands[-1], table.view.question) == ("d6:4", None)


@pytest.mark.parametrize(("heard", "hand"), [((), "d6:4"), (("drop",), "d6:4"), (("roll", "11"), "11")])
def test_under_the_card_camera_a_die_counts_once_whether_or_not_the_tower_speaks_after_it(heard, hand):
    table = with_a_tower()
    table.throw("d6:4")
    after(table, 0.3, *heard)
    after(table, 1)
    assert (table.hands, table.core.tower.die_fell) == ([hand, "", ""], False)


def test_dice_that_were_thrown_while_the_camera_was_aimed_are_offered_when_the_view_closes():
    table = Table(table_of(who("A", dice=2), "B", system="sr"))
    table.core.pages.page = "dice"
    table.throw("d6:4", "d6:1")
    assert table.seen == (["", ""], None)
    table.core.pages.page = "table"
    after(table, 5)
    assert (table.hands[0], table.view.notice) == ("", phrases.thrown_while_aiming(1))
    table.do("press next")
    assert table.hands == ["d6:4 d6:1", ""]


def test_it_is_said_if_the_throw_that_is_offered_after_aiming_was_not_the_only_one():
    table = Table(table_of("A", "B", system="sr"))
    table.core.pages.page = "dice"
    table.throw("d6:4")
    table.throw("d6:2")
    table.core.pages.page = "table"
    after(table, 5)
    assert (table.view.notice[:8], table.view.next_means) == ("2 throws", "Yes: 2")


def test_a_die_that_is_asked_about_gives_no_score_and_ends_the_notice_of_the_last():
    table = Table(table_of(who("A", modifier=3), "B", system="dnd5e"))
    table.core.board.say(phrases.MISSED_THE_TRAY)
    table.throw("d20:4?")
    assert (table.view.rows[0].score, table.view.rows[0].detail, table.view.notice) == (None, "asked about", "")


def test_a_player_whose_die_is_asked_about_is_not_told_to_throw_again():
    table = Table(table_of("A", "B", system="dnd5e"))
    for name in "AB":
        table.core.players.seat(name)
    table.throw("d20:4?")
    seats = phones.for_players(table.core.status()).seats.taken.values()
    assert {seat.name: bool(seat.roll) for seat in seats} == {"A": False, "B": True}
