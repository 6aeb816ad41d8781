import pytest

from tests.support.play import table_of, who


def test_mending_a_card_keeps_the_rest_and_calls_the_right_actor(table):
    table.seat(*"ABC").deal("KH", "9C", "4D")
    table.do("mend KH 3H")
    assert (table.acting, table.hands) == (["B"], {"A": ["3H"], "B": [], "C": ["4D"]})
    table.flip("2C")
    table.do("mend 3H KH")
    assert (table.acting, table.up_next) == (["C"], ["A"])
    assert "already been seen" in table.refuse("mend KH 9C")


def test_a_card_mended_to_a_joker_is_owed_two_more(table):
    table.seat("A", "B").deal("KH", "9C")
    table.do("mend KH JOKER")
    assert (table.awaiting_for, table.acting) == ("A", [])
    table.deal("2C", "3C")
    assert table.acting == ["B"]


def test_a_card_that_went_to_the_wrong_player(table):
    table.seat(*"ABC").deal("KH")
    table.do("give KH B")
    assert (table.hands["B"], table.awaiting_for) == (["KH"], "A")
    table.deal("2C", "3C")
    table.do("give KH C")
    assert (table.acting, table.hands["B"]) == (["C"], ["3C"])


def test_mending_a_roll_or_a_score(table):
    table.seat(who("A", reaction=9), "B", "C", system="sr").deal(2, 8, 4)
    table.do("mend 2 12 A", "next", "rescore 21 C")
    assert table.order() == "B C C A C"


def test_conditions_count_down_in_rounds(table):
    table.seat("A", system="sr").do("condition stunned 2 A", 'condition "on fire" 0 A')
    table.order()
    assert table.view.rows[0].badges == ["stunned 1", "on fire"]
    table.order()
    assert "A is no longer stunned" in table.view.notice
    table.do('clear "On Fire" A')
    assert table.view.rows[0].badges == []


def test_a_new_fight_keeps_the_party_and_can_be_undone(table):
    table.seat("A", who("Orc", side="foes")).do("next", "out A", "wound 2 A", "new party")
    assert (table.round, table.hands, table.awaiting_for, table.view.rows[0].badges) == (
        1,
        {"A": []},
        "A",
        ["2 wounds"],
    )
    table.do("undo")
    assert list(table.hands) == ["A", "Orc"]


def test_saved_parties_and_encounters(table):
    table.seat("A", who("Orc", side="foes", count=3)).do(
        "save foes The bridge", "save party Us", "load us", "join the BRIDGE"
    )
    assert [(row.name, row.badges) for row in table.view.rows] == [("A", []), ("Orc", ["×3"])]
    table.do("forget Us")
    assert "unknown saved roster" in table.refuse("load Us")


def test_an_edited_table_file_counts_from_the_next_deal_and_keeps_changes_made_at_the_table(table):
    table.seat("A", "B", "Gone").do("add Late", "wound 1 A", "card KH")
    table.session.follow_file(table_of(who("A", speed="fast"), "B", "New"))
    table.deal("9C", "8C", "7C")
    assert table.acting == ["A"]
    table.flip("KS")
    assert list(table.hands) == ["A", "B", "New", "Late"]
    assert (table.view.rows[0].detail, table.view.rows[0].badges) == ("fast", ["1 wound"])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("card 1X", "'1X' is not a card"),
        ("card", "card CARD [NAME]"),
        ("roll 13", "1 to 12"),
        ("roll 0", "1 to 12"),
        ("roll 7.5", "1 to 12"),
        ("roll ٧", "1 to 12"),
        ("score 1000 Aria", "999"),
        ("score 5 Aria", "has no scores"),
        ("out Aira", "did you mean 'Aria'"),
        ("in Aria", "already"),
        ("nxet", "did you mean 'next'"),
        ("next please", "too much"),
        ("add sped=fast Bo", "did you mean 'speed'"),
        ("add " + "x" * 101, "the limit is 100"),
        ("x" * 5000, "the limit is 1000"),
        ("system sr ace=low", "unknown sr option"),
        ("hold Aria", "not acting"),
        ("redo", "nothing to redo"),
    ],
)
def test_a_bad_command_names_its_cause_and_changes_nothing(table, line, cause):
    assert cause in table.seat("Aria", "Zoë Ångström").refuse(line)


def test_names_match_in_any_case_and_composition(table):
    table.seat("Aria", "Zoë Ångström", "ドラゴン").do("CARD th  zoe\u0308 ångström", "card a♠\ufe0f ドラゴン")
    assert table.hands == {"Aria": [], "Zoë Ångström": ["10H"], "ドラゴン": ["AS"]}
