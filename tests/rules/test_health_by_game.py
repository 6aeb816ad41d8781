"""What each game makes of harm."""

import pytest

from tests.support.play import who

RAZOR = who("Razor", boxes=11, stun_boxes=10, edge=2, overflow=3)


def badges(table, place=0):
    return table.view.rows[place].badges


def due(table):
    return [check.text for check in table.view.checks]


@pytest.fixture
def dnd(table):
    table.seat(who("Ann", hp=90), who("Bo", hp=10), who("Orc", hp=90, side="foes"), system="dnd5e")
    table.do("score 20 Orc", "score 15 Ann", "score 10 Bo")
    return table


def test_in_dnd_whoever_is_down_keeps_their_turn_for_a_death_save(dnd):
    dnd.do("damage 12 Bo", "next")
    assert due(dnd) == []
    dnd.do("next")
    assert dnd.players_view.reminder == "Bo is down: make a death save"
    dnd.do(dnd.view.checks[0].outcomes[0].command)
    assert (due(dnd), badges(dnd, 1)) == ([], ["down", "0/10 hp", "1✓ 0✗"])


@pytest.mark.parametrize(
    ("lines", "shown", "is_out"),
    [
        ("deathsave 10; deathsave 9; deathsave 19; deathsave success", ["down", "0/10 hp", "stable"], False),
        ("deathsave 1", ["down", "0/10 hp", "0✓ 2✗"], False),
        ("deathsave 1; damage 1", ["dead"], True),
        ("deathsave failure; deathsave 20", ["1/10 hp"], False),
        ("deathsave 1; deathsave 12; heal 2; damage 2", ["down", "0/10 hp", "0✓ 0✗"], False),
        ("deathsave failure; deathsave stable; damage 1", ["down", "0/10 hp", "0✓ 1✗"], False),
    ],
)
def test_death_saves_are_counted(dnd, lines, shown, is_out):
    dnd.do("damage 10 Bo", *(f"{line} Bo" for line in lines.split("; ")))
    assert (badges(dnd, 1), dnd.of("Bo")["out"], "Bo" in dnd.order()) == (shown, is_out, not is_out)


def test_the_dead_stay_so_through_a_rest_and_a_new_fight(dnd):
    dnd.do("damage 10 Bo", "deathsave 1 Bo", "deathsave 2 Bo", "rest", "new")
    assert dnd.of("Bo")["out"]
    assert "Bo is dead" in dnd.refuse("heal 5 Bo")
    dnd.do("in Bo")
    assert (dnd.of("Bo")["hp"], dnd.of("Bo")["out"]) == (1, False)


@pytest.mark.parametrize(
    ("edition", "damage", "against"), [(2024, 5, 10), (2024, 25, 12), (2024, 70, 30), (2014, 70, 35)]
)
def test_damage_to_someone_concentrating_calls_for_a_save(table, edition, damage, against):
    table.seat(who("Ann", hp=90), "Bo", system="dnd5e", edition=edition).do("next", "condition Concentrating Ann")
    table.do(f"damage {damage} Ann")
    assert due(table) == [f"Ann is concentrating: a Constitution save against {against}"]
    table.do("damage 2 Ann", "next")
    assert due(table)[0].endswith(f"against {against}, then 10")
    table.do("next")
    assert due(table) == []
    table.do("damage 2 Ann")
    table.do(table.view.checks[0].outcomes[0].command)
    assert (due(table), table.of("Ann")["conditions"]) == ([], ["Concentrating"])


def test_concentration_ends_with_a_failed_save_or_the_last_hit_point(dnd):
    dnd.do('condition Concentrating "Bo" "Orc"', "damage 30 Orc")
    assert (len(due(dnd)), dnd.players_view.checks) == (1, [])
    dnd.do(dnd.view.checks[0].outcomes[1].command, "damage 10 Bo")
    assert [one["conditions"] for one in dnd.combatants] == [[], [], []]


def test_legendary_actions_are_a_counter_that_comes_back(table):
    table.seat("Ann", who("Dragon", legendary=3, side="foes"), system="dnd5e").do("score 20 Ann", "score 5 Dragon")
    table.do("counter legendary -1 Dragon", "legendary 2 Dragon")
    assert (table.of("Dragon")["counters"], due(table)) == ({"legendary": 0}, [])
    table.do("next")
    assert table.of("Dragon")["counters"] == {"legendary": 3}


def test_in_dragonbane_a_dragon_or_a_demon_counts_twice(table):
    table.seat(who("Ann", hp=9), "Bo", system="dragonbane").do("damage 9 Ann", "card AS", "card 5S")
    assert due(table) == ["Ann is down: make a death roll"]
    table.do("deathsave dragon Ann", "deathsave demon Ann")
    assert badges(table)[-1] == "2✓ 2✗"


@pytest.fixture
def pf(table):
    table.seat(who("Ann", hp=20), who("Cy", hp=10), who("Orc", hp=30, side="foes"), system="pf2e")
    table.do("score 18 Orc", "score 15 Ann", "score 7 Cy")
    return table


def test_in_pathfinder_whoever_drops_moves_is_dying_and_comes_back_wounded(pf):
    pf.do("damage 10 Cy")
    assert (pf.order(), pf.acting) == ("Orc Ann", ["Cy"])
    assert due(pf) == ["Cy is Dying 1: make a recovery check against 11"]
    pf.do("recovery failure Cy")
    assert (badges(pf, 1)[-1], due(pf)) == ("Dying 2", [])
    pf.do("recovery critical success Cy")
    assert badges(pf, 1) == ["down", "0/10 hp", "Wounded 1"]
    pf.do("heal 4 Cy", "damage 4 Cy")
    assert badges(pf, 1)[2:] == ["Wounded 1", "Dying 2"]
    pf.do("heal 1 Cy", "end", "new")
    assert badges(pf, 1) == ["1/10 hp", "Wounded 2"]
    pf.do("damage 1 Cy", "damage 1 Cy")
    assert (badges(pf, 1)[0], pf.of("Cy")["out"]) == ("dead", True)


@pytest.mark.parametrize("given", ["Frightened 2", '"Frightened 2" 0', '"frightened 2"'])
def test_frightened_falls_by_one_as_each_turn_ends(pf, given):
    pf.do(f"condition {given} Orc", "next")
    assert badges(pf, 2)[-1].lower() == "frightened 1"
    pf.press(3)
    assert pf.of("Orc")["conditions"] == []


def test_persistent_damage_is_told_of_as_the_turn_ends(pf):
    pf.do('condition "Persistent fire 1d6" 0 Ann', "next")
    assert "a flat check against 15" in due(pf)[0]
    pf.do("next")
    assert pf.players_view.aloud == "Ann must take persistent fire 1d6"


@pytest.mark.parametrize("system", ["sr", "sr2", "sr3", "sr4", "sr5", "sr6"])
@pytest.mark.parametrize("harm", ["wound 14", "stun 10"])
def test_a_runner_with_a_full_track_is_not_called(table, system, harm):
    table.seat(RAZOR, "Wisp", system=system).do("score 30 Wisp", "score 25 Razor", f"{harm} Razor")
    assert (table.of("Razor")["health"], table.of("Razor")["out"]) == ("down", False)
    assert "Razor" not in table.order()
    assert table.awaiting_for in ("Wisp", None)


@pytest.mark.parametrize(("system", "wounds"), [("sr5", 2), ("sr4", 5), ("sr6", 5), ("sr3", 5)])
def test_stun_beyond_its_track_goes_to_the_physical_one(table, system, wounds):
    table.seat(RAZOR, system=system).do("stun +8 Razor", "stun +5 Razor", "stun +1 Razor", "stun +1 Razor")
    assert (table.of("Razor")["stun"], table.of("Razor")["wounds"]) == (10, wounds)


def test_the_tracks_show_their_sizes_the_penalty_and_the_overflow(table):
    table.seat(RAZOR, system="sr5").do("wound 7 Razor", "stun 3 Razor")
    assert badges(table) == ["7/11 wounds", "3/10 stun", "−3 dice", "2 Edge"]
    table.do("wound 14 Razor")
    assert badges(table)[:2] == ["down", "11/11 wounds, 3 overflow"]
    table.do("wound +1 Razor")
    assert (badges(table)[0], table.of("Razor")["out"]) == ("dead", True)


def test_gangers_keep_neither_the_wounds_nor_the_penalty_of_their_dead(table):
    table.seat(who("Gangers", count=5, side="foes", initiative="8+1d6"), system="sr5").do(
        "wound 9 Gangers", "dice 4 Gangers"
    )
    assert table.of("Gangers")["score"] == 12
    table.do("out Gangers")
    gangers = table.of("Gangers")
    assert [(one["wounds"], one["out"]) for one in gangers["members"]] == [(9, True), *[(0, False)] * 4]
    assert (gangers["health"], gangers["wounds"], gangers["score"]) == ("unhurt", 0, 12)
    table.do(*(f"wound member={number} {number + 2} Gangers" for number in range(2, 6)))
    assert table.of("Gangers")["score"] == 11


@pytest.mark.parametrize("back", ["stun -3 Razor", "in Razor"])
def test_nobody_drops_to_roll_anew(table, back):
    table.seat(RAZOR, "Wisp", system="sr5").do("blitz Razor", "dice 24 Razor", "score 30 Wisp", "stun +10 Razor", back)
    assert (table.awaiting, table.of("Razor")["score"]) == ("next", 22 if "stun" in back else 21)
    assert table.order().split()[:2] == ["Wisp", "Razor"]


def test_a_wild_card_who_soaks_keeps_their_card(wild):
    wild.do("card AS", "card 9C", "card 4C", "card 5C", "wound 4 Doc", "wound -1 Doc")
    assert wild.order() == "Red Doc Thugs Boss"


def test_a_grunt_marks_stun_on_their_one_track(table):
    table.seat("Wisp", who("Guard", side="foes", boxes=10), system="sr5").do("wound 7 Guard", "stun 5 Guard")
    assert table.of("Guard")["out"]
    table.do("in Guard")
    assert table.of("Guard")["wounds"] + table.of("Guard")["stun"] == 9


def test_exhaustion_kills_at_six_and_goes_no_higher(dnd):
    assert "from 1 to 6" in dnd.refuse("condition Exhaustion 7 Bo")
    dnd.do("condition Exhaustion 6 Bo")
    assert badges(dnd, 1)[0] == "dead"
    dnd.do("in Bo")
    assert badges(dnd, 1)[-1] == "Exhaustion 5"


def test_seizing_the_initiative_spends_edge(table):
    table.seat(RAZOR, "Wisp", system="sr5").do("seize Razor", "blitz Razor", "seize Wisp")
    assert [one["counters"] for one in table.combatants] == [{"edge": 0}, {}]


@pytest.fixture
def wild(table):
    boss = who("Boss", side="foes", wild_card=True, bennies=2)
    return table.seat(
        who("Red", bennies=1), who("Doc", bennies=3), boss, who("Thugs", side="foes", count=10), system="savage-worlds"
    )


def test_a_wild_card_takes_three_wounds_and_an_extra_one(wild):
    wild.do('wound 3 "Red" "Boss"', "wound +1 Thugs")
    assert [one["health"] for one in wild.combatants] == ["badly hurt", "unhurt", "badly hurt", "unhurt"]
    assert (badges(wild)[:2], badges(wild, 3)) == (["3 wounds", "−3 to rolls"], ["×9"])
    wild.do('wound +1 "Red" "Boss"')
    assert [(one["health"], one["out"]) for one in wild.combatants[::2]] == [("down", False), ("down", True)]


def test_one_shaken_extra_is_reminded_of_and_keeps_the_rest_from_nothing(wild):
    wild.do('condition Shaken "Thugs"#2 "Thugs"#7', "card 2C", "card 3C", "card 4C", "card AS")
    assert due(wild) == ["Thugs #2, #7 are Shaken: roll Spirit"]
    wild.do(wild.view.checks[0].outcomes[1].command, "hold Thugs")
    assert [n for n, one in enumerate(wild.of("Thugs")["members"], 1) if one["conditions"]] == [2]


def bennies(table):
    return [one["counters"].get("bennies") for one in table.combatants]


def test_a_new_card_costs_a_benny_and_a_joker_earns_some(wild):
    wild.do("card 2C", "card 3C", "card JOKER", "card 5C", "redraw Red", "card 4H")
    assert bennies(wild) == [0, 3, 3, None]
    assert wild.refuse("redraw Red") == "Red has no Bennies left"
    wild.do("redraw Doc", "card JOKER")
    assert bennies(wild) == [1, 3, 3, None]


@pytest.mark.parametrize("presses", [0, 2])
def test_a_correction_pays_for_a_joker_once_or_takes_the_bennies_back(wild, presses):
    wild.do("card JOKER", "card 3C", "card 4C", "card 5C", *["next"] * presses, "mend 3C 2C")
    assert bennies(wild) == [2, 4, 2, None]
    wild.do("mend JOKER AS")
    assert bennies(wild) == [1, 3, 2, None]


def test_a_wild_card_takes_no_wound_past_the_one_that_drops_them(table):
    table.seat("Red", "Doc", system="savage-worlds").do("wound +2 Red", "wound +3 Red", "wound -1 Red")
    assert badges(table) == ["3 wounds", "−3 to rolls"]


def test_each_of_a_group_that_is_shaken_as_one_recovers_alone(table):
    table.seat(who("Thugs", side="foes", count=5), "Red", system="savage-worlds")
    table.do("out member=5 Thugs", "condition Shaken Thugs", "card AS", "card 2C")
    assert due(table) == ["Thugs #1 to #4 are Shaken: roll Spirit"]
    table.do(table.view.checks[0].outcomes[1].command)
    assert due(table) == ["Thugs #1, #3, #4 are Shaken: roll Spirit"]
    table.do(table.view.checks[0].outcomes[-1].command)
    assert due(table) == []


@pytest.mark.parametrize(("label", "holds"), [("Paralyzed", False), ("stunned", False), ("Prone", True)])
def test_a_condition_that_incapacitates_ends_concentration(dnd, label, holds):
    dnd.do("condition Concentrating 0 Bo", f"condition {label} 0 Bo")
    assert ("Concentrating" in badges(dnd, 1)) == holds


def test_a_death_save_that_is_skipped_is_still_asked_for_in_the_next_round_too(dnd):
    dnd.do("damage 90 Ann", "next", "next")
    assert due(dnd) == ["Ann has yet to make their last death save"]
    dnd.do("next")
    assert (dnd.fight.round.number, len(due(dnd))) == (2, 1)
    dnd.do("deathsave success Ann")
    assert due(dnd) == []
    dnd.do("heal 1 Ann", "damage 1 Ann")
    assert due(dnd) == []


def test_whoever_is_killed_outright_is_marked_dead_in_one_step(dnd):
    dnd.do("damage 30 Bo", "deathsave dead Bo")
    assert dnd.players_view.aloud == "Bo is dead"
    dnd.do("rest")
    assert badges(dnd, 1) == ["dead"]


def test_the_gm_sees_the_size_of_each_track_and_a_grunts_as_one(table):
    table.seat(RAZOR, who("Guards", side="foes", count=2, boxes=10), system="sr5")
    assert (badges(table), badges(table, 1)[1]) == (["11 boxes, 10 stun boxes", "2 Edge"], "10 boxes each")
    assert table.players_view.rows[0].badges == []
    table.do("wound +4 Guards", "stun +3 Guards", "stun 11 Razor")
    assert "#1 7/10 boxes, 3 of them stun, −2 dice" in badges(table, 1)
    assert "1 stun past the track" in badges(table)


def test_in_pathfinder_no_recovery_check_is_due_before_their_first_turn_of_dying(table):
    table.seat(who("Cy", hp=9), "Di", who("Orc", side="foes"), system="pf2e")
    table.do("score 10 Cy", "score 5 Di", "score 15 Orc", "damage 9 Cy", "next")
    assert due(table) == []
    table.do("next")
    assert due(table) == ["Cy is Dying 1: make a recovery check against 11"]


def test_one_of_a_group_who_is_stunned_loses_concentration_alone(table):
    table.seat(who("Mages", count=3, side="foes"), "Bo", system="dnd5e")
    table.do("condition Concentrating 0 Mages", "condition member=3 Stunned 0 Mages")
    assert "Concentrating: #1 #2" in badges(table)
