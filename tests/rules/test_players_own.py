"""A player keeps their own health, spends their own counters, and takes back their own last slip."""

import pytest

from companion.game.rights import FORBIDDEN
from tests.rules.test_secrets import Watched
from tests.support.play import state_of, table_of, who

PARTY = who("Aria", hp=20, bennies=1, edge=1), who("Bo", hp=12)
ORC = who("Orc", hp=15, side="foes", auto=True)


def seated(system):
    return Watched(table_of(*PARTY, ORC, system=system))


def said(table, *lines):
    """Each is "sender: command"."""
    for line in lines:
        assert table.tries(*reversed(line.split(": "))) is True, line


def of_each(table, key):
    return [one[key] for one in state_of(table.session)["combatants"]]


def test_a_player_changes_their_own_health_and_conditions():
    table = seated("dnd5e")
    said(table, "Aria: damage 9", "Aria: heal 2 Aria", "Aria: temp 3", "Aria: condition Prone", "Bo: condition Blind 2")
    said(table, "Bo: clear Blind")
    assert (of_each(table, "hp"), of_each(table, "conditions")) == ([13, 12, 15], [["Prone"], [], []])


@pytest.mark.parametrize(
    "line",
    [
        *(
            "damage 3 Bo",
            "damage 3 Orc",
            'heal 3 "Aria" "Bo"',
            "wound +1 Bo",
            "condition Prone 0 Orc",
            "clear Prone Bo",
        ),
        *("counter bennies +1", "counter bennies 9", "counter bennies none", "counter ammo -1 Bo", "clear surprised"),
        *("redraw Bo", "rest", "out Aria", "in Aria", "set hp=99 Aria", "undo"),
    ],
)
def test_a_player_touches_nobody_elses_and_awards_themselves_nothing(line):
    table = seated("savage-worlds")
    said(table, "phone: condition Prone Bo", "phone: counter ammo 3 Bo", "phone: surprise Aria")
    revision = table.session.revision
    assert table.tries(line, "Aria")[0] in FORBIDDEN
    assert table.session.revision == revision


def test_a_player_spends_a_benny_or_edge_while_they_have_any():
    table = seated("savage-worlds")
    said(table, "phone: card 2C", "phone: card AS", "Aria: redraw", "phone: card 3C")
    assert table.tries("redraw", "Aria") == ("none-left", "Aria has no Bennies left")
    table = seated("sr5")
    said(table, "Aria: seize")
    assert (table.tries("blitz", "Aria")[0], table.tries("seize", "Bo")[0]) == ("none-left", "gm-only")


def test_a_player_takes_back_their_slip_and_what_others_did_since_stays():
    table = seated("dnd5e")
    said(table, "phone: next", "Aria: damage 15", "Bo: damage 2", "phone: damage 4 Orc", "phone: next")
    said(table, "phone: damage 1 Aria", "Aria: undo")
    assert of_each(table, "hp") == [19, 10, 11]
    assert table.tries("undo", "Aria")[0] == "nothing-of-yours"
    said(table, "Bo: undo")
    assert of_each(table, "hp") == [19, 12, 11]
    said(table, "phone: undo", "phone: undo")
    assert of_each(table, "hp") == [4, 10, 11]


def test_a_roll_is_taken_back_until_play_rests_on_it():
    table = Watched(table_of(*PARTY, "Cy", system="dnd5e"))
    said(table, "Aria: roll 2", "Bo: roll 9", "Aria: undo", "Aria: roll 12", "phone: roll 5 Cy")
    assert of_each(table, "score") == [12, 9, 5]
    assert table.tries("undo", "Aria")[0] == "too-late-to-take-back"


def test_a_benny_is_not_taken_back_once_its_card_has_been_seen():
    table = seated("savage-worlds")
    said(table, "phone: card 2C", "phone: card AS", "Aria: redraw", "Aria: undo", "Aria: redraw", "phone: next")
    assert table.tries("undo", "Aria")[0] == "too-late-to-take-back"


def test_a_turn_that_was_ended_too_soon_is_taken_back():
    table = seated("dnd5e")
    said(table, "phone: score 30 Aria", "phone: score 29 Bo", "Aria: next", "Aria: undo")
    assert state_of(table.session)["acting"] == [{"name": "Aria", "moves": 1}]
