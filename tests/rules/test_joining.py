import pytest

from companion.game.commands import TakeRoster
from tests.support.play import table_of, who


def foes(names):
    return [who(name, side="foes") for name in names.split(", ")]


def join(table, *combatants):
    assert table.session.do(TakeRoster(table_of(*combatants), "them", True, sender="phone"))


def test_a_party_member_of_the_same_name_is_the_same_character(table):
    table.seat("Aria", "Bo", *foes("Ogre")).do("save all Tuesday", "wound 2 Aria", "remove Bo", "join Tuesday")
    assert list(table.hands) == ["Aria", "Ogre 1", "Bo", "Ogre 2"]
    assert (table.view.rows[0].badges, table.view.notice) == (["2 wounds"], "Aria is here already")


@pytest.mark.parametrize(
    ("here", "joining", "names"),
    [
        ("Goblin, Goblin", "Goblin, Goblin", "Goblin 1, Goblin 2, Goblin 3, Goblin 4"),
        ("Goblin", "Goblin", "Goblin 1, Goblin 2"),
        ("Goblin", "Goblin, Goblin", "Goblin 1, Goblin 2, Goblin 3"),
        ("Goblin 1, Goblin 4", "Goblin", "Goblin 1, Goblin 4, Goblin 5"),
        ("Goblin 3", "Goblin, Goblin", "Goblin 3, Goblin 4, Goblin 5"),
        ("Orc", "Goblin, Goblin", "Orc, Goblin 1, Goblin 2"),
        ("Unit 9", "Unit 7", "Unit 9, Unit 7"),
    ],
)
def test_foes_of_the_same_name_are_numbered_on_from_the_last(table, here, joining, names):
    join(table.seat(*foes(here)), *foes(joining))
    assert ", ".join(table.hands) == names


def test_a_foe_is_never_taken_for_a_party_member_nor_a_party_member_for_a_foe(table):
    join(table.seat("Aria", *foes("Wolf")), "Wolf", *foes("Aria"))
    assert [one["side"] for one in table.combatants] == ["party", "foes", "party", "foes"]


def test_no_number_betrays_a_hidden_one_of_their_kind(table):
    join(table.seat(who("Goblin 7", side="foes", hidden=True), *foes("Goblin 1")), *foes("Goblin"))
    assert list(table.players["hands"]) == ["Goblin 1", "Goblin 2"]
