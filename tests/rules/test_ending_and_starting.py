"""From one fight to the next."""

import pytest

from companion.rules.cards import read_card
from companion.rules.systems.registry import SYSTEMS
from tests.support.play import who

PARTY = who("Aria"), who("Bo")
ORCS = who("Orcs", side="foes", count=2)


@pytest.mark.parametrize("system", SYSTEMS)
def test_an_ended_fight_waits_for_the_next_and_one_undo_brings_it_back(table, system):
    table.seat(*PARTY, ORCS, system=system).do("next", "next", "wound 2 Bo", "condition prone 0 Bo", "out Aria")
    before = table.state
    table.do("end")
    assert (table.awaiting, table.awaiting_for, table.acting, table.up_next) == ("fight", None, [], [])
    assert [(one["out"], one["conditions"]) for one in table.combatants] == [(True, []), (False, []), (False, [])]
    for line in ("next", "card KH", "roll 7", "score 9 Bo", "hold Bo", "surprise Bo", "end"):
        assert table.refuse(line) == "the fight is over: start another, or undo"
    table.do("undo")
    assert table.state == before | {"revision": table.revision}
    table.do("redo", "add Cy", "wound -1 Bo", "in Aria", "remove Orcs")
    assert (table.awaiting, table.view.names) == ("fight", ["The fight is over"])
    table.do("new", "next")
    assert (table.round, table.awaiting, table.fight.roster[1].member().harm.get("wound", 0)) == (1, "next", 1)


def test_the_savage_worlds_deck_carries_over_an_end_as_it_does_without_one(table):
    decks = []
    for script in (["new"], ["end", "add Cy", "remove Cy", "new"]):
        table.seat(*PARTY, system="savage-worlds").do("card KH", "card 2C", *script)
        decks.append(table.fight.round.drawn.earlier)
    assert decks == [{read_card("KH"): 1, read_card("2C"): 1}] * 2


def sides(table):
    return {one["name"]: one["side"] for one in table.combatants}


def test_an_encounter_keeps_the_party_their_wounds_and_the_system(table):
    table.seat(*PARTY, ORCS).do("save all Camp", "remove Orcs", "add side=foes Troll", "system sr step=8")
    table.do("set reaction=9 Aria", "wound 3 Aria", "next", "end", "start camp")
    assert sides(table) == {"Aria": "party", "Bo": "party", "Orcs": "foes"}
    aria = table.fight.roster[0]
    assert (
        table.system,
        table.fight.options["step"],
        aria.member().harm.get("wound", 0),
        aria.sheet.stats.get("reaction", 0),
    ) == ("sr", 8, 3, 9)
    assert (table.awaiting, table.fight.title, table.session.public.title) == ("deal", "Camp", "")


def test_a_held_action_that_the_rounds_end_drops_is_warned_of_and_announced(table):
    table.seat(*PARTY, system="d6").do("score 6 Aria", "score 2 Bo", "hold then=next Aria")
    assert (table.acting, table.view.then) == (["Bo"], "Aria can still use a held action")
    assert table.view.prompt == "Press Next to end the round: held actions then lapse"
    table.press()
    assert table.view.notice == "Aria's held action lapses"


def test_holding_the_last_turn_does_not_end_the_round(table):
    table.seat(*PARTY, system="d6").do("score 6 Aria", "score 2 Bo", "next", "hold then=next Bo", "act Bo")
    assert (table.round, table.acting) == (1, ["Bo"])


def test_colours_differ_and_stay_through_a_new_name_a_departure_and_the_next_fight(table):
    def colours():
        return [row.colour for row in table.view.rows]

    before = table.seat(*"ABCDEFGHIJKL") and colours()
    table.do("set name=Zed B", "remove A", "end", "new")
    assert (len(set(before)), colours()) == (12, before[1:])
    table.do("set colour=Grey C")
    assert (colours()[1], "did you mean 'teal'" in table.refuse("set colour=teel C")) == ("#c3cad6", True)
