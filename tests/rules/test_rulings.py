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


@pytest.mark.parametrize("verb", ["out", "remove", "wound +2", "stun 1", "condition Prone 0", "condition Blind turn"])
def test_a_command_for_several_is_each_ones_own_and_one_undo_takes_it_back(table, verb):
    table.seat("A", "B", "Old Wen", system="sr")
    before = table.fight.roster
    table.do(f"{verb} A", f"{verb} Old Wen")
    one_by_one = table.fight.roster
    table.do("undo", "undo", f'{verb} "A" "Old Wen"')
    assert table.fight.roster == one_by_one
    table.do("undo")
    assert table.fight.roster == before
    assert "Nobody" in table.refuse(f'{verb} "A" "Nobody"')


def test_several_are_added_at_once(table):
    table.seat("A").do('add side=foes "Dee" "Eve"')
    assert [(one["name"], one["side"]) for one in table.combatants[1:]] == [("Dee", "foes"), ("Eve", "foes")]


def test_a_key_after_the_name_is_refused_and_shows_nobody(table):
    assert table.seat("A").refuse("add Orc hidden=yes") == "keys come before the name: add KEY=VALUE NAME"


def test_wounds_past_the_limit_are_refused(table):
    table.seat("A").do("wound 46 A")
    assert table.refuse("wound +60 A") == "that would give A 106 wounds, and the limit is 99"


def test_where_several_hold_a_face_give_asks_whose_it_is(table):
    table.seat(*"ABC", system="u13-d12").deal(7, 7)
    assert table.refuse("give 7 C") == "several hold 7: put from=NAME before the card"
