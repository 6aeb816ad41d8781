"""Which throws count, and for whom: from frames to the fight."""

from dataclasses import replace

import pytest

from companion.rules.cards import read_roll
from companion.views import phones, phrases
from hardware.tower_lines import Heard
from tests.support.dice import BLACK_D6, D12, D20, RED_D6, WHITE_D6, runic_die
from tests.support.play import table_of, who
from tests.support.throwing import FAULTS, RUNNERS, TRIO, WAYS, DiceScene, Night
from vision.dice.reader import DiceReader
from vision.drawing.tray import DiceTable
from vision.tracking import markers

SEATS = {"Joe": 100 + 420j, "Helena": 480 + 70j, "Sam": 860 + 420j}
MIDDLE = 480 + 270j


def felt(die_size=22):
    return DiceTable(3, (960, 540), die_size)


def tray(table=RUNNERS, **more):
    return DiceScene(table, felt(), **more)


def tower(table=TRIO, **more):
    return DiceScene(table, DiceTable(3, (640, 480), 42, "wood"), tower=True, **more)


def seated(reader, table=RUNNERS):
    cloth = felt()
    for name, number in markers.numbers(list(SEATS)).items():
        cloth.put_marker(number, SEATS[name])
    return DiceScene(table, cloth, reader)


def faces(scene):
    return {name: sorted(int(face.removeprefix("d6:")) for face in hand) for name, hand in scene.hands.items()}


@pytest.mark.parametrize("way", WAYS)
def test_an_untidy_round(reader, way):
    night = Night(reader, 100 + WAYS.index(way), way)
    night.play_round()
    assert night.tally["throws"] >= 3
    assert not any(night.tally[fault] for fault in FAULTS), night.notes
    assert night.tally["told"] <= night.tally["knocks"], night.notes


def test_a_tray_takes_each_runners_throw_whole_or_in_parts_and_then_no_attack():
    scene = tray()
    scene.throw(WHITE_D6, [4], 200 + 150j)
    assert (scene.view.thrown, scene.view.notice) == (["d6:4"], "Joe rolled 4")
    scene.throw(RED_D6, [2, 6], 700 + 150j)
    two = scene.throw(WHITE_D6, [1, 5], 300 + 380j)
    scene.watch(scene.felt.pick_up(two))
    scene.throw(WHITE_D6, [5], 600 + 380j)
    assert (faces(scene), scene.state["revision"]) == ({"Joe": [4], "Helena": [2, 6], "Sam": [1, 5, 5]}, 4)
    scene.throw(RED_D6, [3, 3, 6], MIDDLE)
    assert (scene.state["revision"], scene.said) == (4, [])


def test_the_last_actors_attack_is_not_the_next_rounds_initiative_however_soon_next_is_pressed():
    scene = tray(table_of("Joe", system="sr"))
    scene.do("score 5 Joe")
    scene.throw(WHITE_D6, [6], 200 + 150j)
    scene.watch(scene.felt.throw([scene.felt.lying(WHITE_D6, 2, 700 + 350j)], by_hand=False))
    scene.do("next")
    scene.wait(1.5)
    assert (scene.state["round"], scene.hands, scene.said) == (2, {}, [phrases.THROWN_TOO_SOON])


def test_too_many_dice_or_other_kinds_do_not_count():
    scene = tray()
    scene.throw(WHITE_D6, [1, 2, 3, 4, 5], 250 + 250j)
    scene.throw(D20, [17], 800 + 150j)
    scene.watch(scene.felt.throw(scene.felt.scatter([D20, WHITE_D6], 700 + 400j)))
    scene.wait(1)
    assert (scene.hands, scene.said) == ({}, ["5 dice do not count: Joe is owed 1", phrases.MIXED_DICE])


def test_a_die_that_lay_there_is_scenery_through_pushes_arms_and_changes_of_light():
    cloth = felt()
    cloth.set_down(old := cloth.lying(WHITE_D6, 6, MIDDLE))
    scene = DiceScene(RUNNERS, cloth)
    scene.watch(cloth.rest_arm(MIDDLE - 100j, 1.5))
    scene.wait(1)
    cloth.light = (0.42, 0.56, 0.68)
    scene.wait(1)
    assert scene.said == []
    scene.watch(cloth.push(old, 60 + 20j))
    scene.wait(1)
    assert (scene.hands, scene.core.questions.question, scene.said) == ({}, None, [phrases.ONLY_MOVED])


def test_dice_that_a_hand_leaves_are_asked_about():
    scene = tray()
    scene.watch(scene.felt.put_down(scene.felt.lying(WHITE_D6, 5, MIDDLE)))
    scene.wait(1)
    assert (scene.hands, scene.view.question.text) == ({}, "Was this a throw?")
    scene.do("press next")
    assert (faces(scene), scene.core.questions.question) == ({"Joe": [5]}, None)


def test_an_undone_throw_does_not_count_again_by_lying_there():
    scene = tray()
    scene.throw(WHITE_D6, [4])
    scene.do("undo")
    scene.watch(scene.felt.reach(MIDDLE))
    scene.wait(1)
    assert (scene.hands, scene.counted) == ({}, [(1, read_roll("d6:4"))])


def test_on_the_open_table_only_just_the_dice_that_are_owed_count_and_cards_count_too(reader):
    scene = DiceScene(RUNNERS, felt(), reader)
    scene.watch(scene.felt.slide(scene.felt.card("QH", 150 + 150j)))
    scene.wait(1)
    scene.throw(WHITE_D6, [3], 500 + 120j)
    scene.throw(WHITE_D6, [1, 2, 3], 750 + 200j)
    scene.throw(RED_D6, [6, 2], 450 + 400j)
    assert {name: sorted(hand) for name, hand in scene.hands.items()} == {"Joe": ["QH"], "Helena": ["d6:2", "d6:6"]}
    assert scene.said == [
        "1 die does not count: Helena is owed 2, thrown together",
        "3 dice do not count: Helena is owed 2",
    ]


def test_a_pale_die_is_not_asked_about_as_a_card(reader):
    scene = DiceScene(RUNNERS, felt(30), reader)
    scene.do("next")
    for at in 200 + 150j, 700 + 150j, 450 + 400j:
        scene.throw(WHITE_D6, [1, 2], at)
    assert scene.core.questions.question is None


def test_with_seats_everyone_throws_at_once(reader):
    scene = seated(reader)
    throws = {"Joe": [4], "Helena": [2, 6], "Sam": [1, 1, 5]}
    near = {name: at + (MIDDLE - at) * 0.2 for name, at in SEATS.items()}
    dice = [one for name, own in throws.items() for one in scene.felt.scatter([WHITE_D6] * len(own), near[name], own)]
    scene.watch(scene.felt.throw(dice, by_hand=False))
    scene.wait(1.5)
    assert faces(scene) == throws


def test_a_throw_at_a_seat_that_is_owed_nothing_is_nobodys(reader):
    scene = seated(reader)
    scene.throw(WHITE_D6, [2], SEATS["Sam"] - 80)
    scene.throw(WHITE_D6, [4], SEATS["Joe"] + 80)
    scene.throw(WHITE_D6, [6, 6], SEATS["Joe"] - 100j)
    assert (faces(scene), scene.said) == ({"Joe": [4], "Sam": [2]}, ["2 dice do not count: Joe is owed none"])


def test_u13_plays_from_a_d12_with_no_tower(reader):
    scene = DiceScene(TRIO, felt(28), reader)
    for number, at in (11, 150 + 150j), (9, 450 + 120j), (2, 800 + 150j):
        scene.throw(D12, [number], at)
    scene.throw(WHITE_D6, [1], 450 + 400j)
    scene.throw(D20, [1], 600 + 300j)
    assert scene.state["action_card"] is None
    scene.throw(D12, [3], 800 + 400j)
    assert (scene.state["action_card"], scene.view.question.text) == (None, phrases.WAS_IT_THE_ROLL)
    scene.do("press next")
    assert (scene.state["action_card"], scene.state["acting"][0]["name"], scene.said) == ("3", "Dax", [])


@pytest.mark.parametrize("delay", [1, 4, 12])
def test_the_same_face_in_the_same_place_twice_is_two_rolls(delay):
    scene = tower()
    die = scene.felt.lying(D12, 7, 320 + 240j)
    for _ in range(2):
        scene.watch(scene.felt.pick_up(scene.felt.dice))
        scene.drop([die], delay)
        scene.wait(1)
    assert (scene.hands, scene.said) == ({"Aria": ["7"], "Dax": ["7"]}, [])


def test_a_die_that_misses_the_tray_is_rolled_again_and_the_one_that_lies_there_is_not_taken_for_it():
    scene = tower()
    scene.drop([scene.felt.lying(D12, 7, 320 + 240j)])
    scene.wait(1)
    scene.core.tower.hear(Heard("drop"))
    scene.wait(3)
    assert (scene.hands, scene.view.notice) == ({"Aria": ["7"]}, "No die landed in the tray: roll again")


@pytest.mark.parametrize("seed", [1, 7, 8])
def test_dice_that_were_picked_up_take_nothing_from_the_next_throw(seed):
    """All show one face, so that each may be mistaken for any that lay near its place."""
    scene = DiceScene(table_of(*(who(name, dice=5) for name in "ABC"), system="sr"), DiceTable(seed, (960, 540), 22))
    for _ in range(3):
        scene.watch(scene.felt.pick_up(scene.throw(WHITE_D6, [4] * 5)))
        scene.wait(1)
    assert faces(scene) == dict.fromkeys("ABC", [4] * 5)


def test_on_a_patterned_table_a_die_is_seen_to_be_picked_up():
    scene = DiceScene(table_of("A", "B", "C", system="sr"), DiceTable(0, (960, 540), 26, "carpet"))
    for at in MIDDLE, MIDDLE + 60:
        scene.watch(scene.felt.throw([scene.felt.lying(WHITE_D6, 4, at)]))
        scene.wait(1)
        scene.watch(scene.felt.pick_up(scene.felt.dice))
        scene.wait(0.5)
    assert faces(scene) == {"A": [4], "B": [4]}


def test_a_die_that_was_rolling_at_the_press_does_not_count():
    scene = tray(table_of("Joe", system="sr"))
    scene.do("score 5 Joe")
    frames = list(scene.felt.throw([scene.felt.lying(WHITE_D6, 4, MIDDLE)], by_hand=False))
    scene.watch(frames[:2])
    scene.do("next")
    scene.watch(frames[2:])
    scene.wait(1)
    assert (scene.hands, scene.said) == ({}, [phrases.THROWN_TOO_SOON])


def owed(*dice, **more):
    return tray(
        table_of(*(who(name, dice=count) for name, count in zip("ABC", dice, strict=False)), system="sr"), **more
    )


@pytest.mark.parametrize(("every", "low"), [(1, True), (2, False)])
def test_twins_that_are_snatched_up_all_count(every, low):
    scene = owed(5, 5, every=every)
    dice = scene.felt.scatter([WHITE_D6] * 5, MIDDLE, [2, 2, 2, 5, 5])
    scene.watch([*scene.felt.throw(dice, low=low), *scene.felt.snatch(dice), *scene.felt.wait(1)])
    assert (faces(scene), scene.view.question) == ({"A": [2, 2, 2, 5, 5]}, None)


def test_a_die_that_a_hand_hides_as_the_throw_ends_is_not_counted_when_it_shows_again():
    scene = owed(1, 1, 1, every=2)
    felt = scene.felt
    scene.watch([*felt.throw([old := felt.lying(RED_D6, 3, MIDDLE)]), *felt.wait(0.7)])
    felt.lift(old)
    felt.set_down(felt.lying(WHITE_D6, 5, MIDDLE - 150))
    scene.wait(0.2)
    felt.set_down(felt.lying(RED_D6, 1, MIDDLE + 50))
    scene.wait(0.2)
    scene.watch([felt.picture(hand=MIDDLE + 50 - 90j) for _ in range(14)])
    scene.wait(1.5)
    assert (faces(scene), scene.view.question) == ({"A": [3], "B": [5]}, None)


def test_each_die_of_a_u13_hand_may_be_a_throw_of_its_own_with_no_question():
    scene = tower(table_of(who("Aria", speed="fast"), "Dax", system="u13-d12"))
    scene.drop([scene.felt.lying(D12, 7, 320 + 240j)])
    scene.wait(0.2)
    assert (scene.hands, scene.view.question) == ({"Aria": ["7"]}, None)


def test_a_whole_throw_counts_at_its_second_frame_at_rest():
    scene = owed(3, 3)
    scene.watch(scene.felt.throw(scene.felt.scatter([RED_D6] * 3, MIDDLE, [1, 4, 4]), by_hand=False))
    scene.wait(0.1)
    assert faces(scene) == {"A": [1, 4, 4]}


@pytest.mark.parametrize("every", [3, 5])
def test_a_throw_counts_though_most_frames_are_dropped(every):
    scene = owed(3, 3, every=every)
    scene.throw(RED_D6, [2, 3, 3], rest=1.5)
    assert (faces(scene), scene.view.question) == ({"A": [2, 3, 3]}, None)


def knock(scene, thrown, struck, to):
    """A's 3 is struck by B's throw."""
    felt = scene.felt
    scene.watch([*felt.throw([old := felt.lying(RED_D6, 3, MIDDLE)]), *felt.wait(0.6)])
    dice = [felt.lying(die, number, MIDDLE - 90 - 70j * place) for place, (die, number) in enumerate(thrown)]
    scene.watch([*felt.throw(dice, knocks=(old, felt.lying(RED_D6, struck, MIDDLE + to))), *felt.wait(0.6)])


@pytest.mark.parametrize(("die", "struck", "to"), [(RED_D6, 3, 50), (RED_D6, 5, 170), (WHITE_D6, 1, 170)])
def test_a_die_that_is_knocked_is_told_from_the_throw_by_its_face_or_colour_or_need_not_be(die, struck, to):
    scene = owed(1, 2, 1)
    knock(scene, [(die, 5), (die, 5)], struck, to)
    assert (faces(scene), scene.view.question) == ({"A": [3], "B": [5, 5]}, None)


def test_a_die_that_cannot_be_told_from_the_one_it_knocked_over_is_asked_about_and_teaches_nothing():
    scene = owed(1, 1, 1)
    knock(scene, [(RED_D6, 5)], 2, 170)
    assert (faces(scene), scene.view.question.text) == ({"A": [3]}, phrases.WHICH_FACE_IF_KNOCKED)
    scene.do("answer 5")
    assert (faces(scene), scene.core.lessons.pictures()) == ({"A": [3], "B": [5]}, [])


def test_several_dice_that_knock_over_one_like_them_are_offered_together():
    scene = owed(1, 2, 1)
    knock(scene, [(RED_D6, 5), (RED_D6, 6)], 2, 60)
    assert (faces(scene), scene.view.question.text) == ({"A": [3]}, phrases.A_DIE_WAS_KNOCKED)
    scene.do("press next")
    assert faces(scene) == {"A": [3], "B": [5, 6]}


def test_the_die_that_a_short_throw_lacks_is_asked_for_and_teaches_nothing():
    scene = owed(3, 1)
    scene.throw(WHITE_D6, [1, 4])
    assert (faces(scene), scene.view.question.text) == ({"A": [1, 4]}, phrases.more_owed(1))
    scene.do("answer 6")
    assert (faces(scene), scene.view.question, scene.core.lessons.pictures()) == ({"A": [1, 4, 6]}, None, [])


def test_a_die_that_is_thrown_again_at_once_counts_though_it_shows_the_same_face_nearby():
    scene = owed(1, 1, 1)
    felt, (die,) = scene.felt, scene.throw(WHITE_D6, [4], rest=0.3)
    scene.watch([*felt.pick_up([die]), *felt.throw([felt.lying(WHITE_D6, 4, die.lie.at + 40)]), *felt.wait(0.6)])
    assert faces(scene) == {"A": [4], "B": [4]}


@pytest.mark.parametrize("die", [WHITE_D6, BLACK_D6])
def test_a_die_that_is_put_down_by_a_hand_the_colour_of_the_table_does_not_pass_for_a_throw(die):
    scene = owed(1, 1)
    scene.felt._arm[0][:210] = scene.felt._top.mean((0, 1))
    scene.watch([*scene.felt.put_down(scene.felt.lying(die, 5, MIDDLE)), *scene.felt.wait(1)])
    assert (scene.hands, scene.view.question.text) == ({}, "Was this a throw?")


def test_black_dice_count_on_a_black_table():
    cloth = felt(26)
    cloth._top[:] = 28
    scene = DiceScene(table_of(who("A", dice=3), "B", system="sr"), cloth)
    scene.throw(BLACK_D6, [1, 2, 3], rest=1.5)
    assert faces(scene) == {"A": [1, 2, 3]}


def test_dice_are_not_thrown_by_a_bump_to_the_camera_or_by_the_lifting_of_a_card():
    scene = owed(2, 2)
    felt = scene.felt
    scene.throw(WHITE_D6, [1, 4])
    felt.bump(30 + 20j)
    scene.wait(1)
    felt.lift(die := felt.dice[0])
    card = felt.put(felt.card("KH", die.lie.at))
    scene.wait(4)
    felt.take(card)
    felt.set_down(die)
    scene.wait(1)
    assert (faces(scene), scene.view.question) == ({"A": [1, 4]}, None)


def test_a_cocked_die_is_rolled_again():
    scene = tower()
    scene.drop([scene.felt.lying(D12, 7, 320 + 240j, cocked=0.42j)])
    scene.wait(1.5)
    assert (scene.hands, scene.view.notice) == ({}, "The die is cocked: roll again")


def test_another_shape_through_the_tower_is_refused_by_name():
    scene = tower()
    scene.drop([scene.felt.lying(D20, 12, 320 + 240j)])
    scene.wait(1.5)
    assert (scene.hands, scene.core.questions.question, scene.said) == ({}, None, ["That is a d20: roll a d12"])


@pytest.mark.parametrize("crumb", [D20, WHITE_D6])
def test_a_crumb_that_comes_down_with_the_die_does_not_spoil_the_drop(crumb):
    scene = tower()
    die, scene.felt.die_size = scene.felt.lying(D12, 7, 320 + 240j), 10
    scene.drop([die, scene.felt.lying(crumb, 1, 180 + 150j)])
    scene.wait(1.5)
    assert sorted(one.sure for one in scene.core.dice.look.dice) == [False, True]
    assert (scene.hands, scene.said) == ({"Aria": ["7"]}, [])


def test_under_a_tower_a_die_that_did_not_drop_does_not_count():
    scene = tower()
    scene.throw(D12, [12], rest=3)
    assert (scene.hands, scene.said) == ({}, [phrases.NOT_DROPPED])


def test_a_tower_that_sends_its_own_number_is_believed_over_the_camera():
    scene = tower()
    scene.watch(scene.felt.throw([scene.felt.lying(D12, 7, 320 + 240j)], by_hand=False))
    scene.core.tower.hear(Heard("roll", "3"))
    scene.wait(3)
    assert (scene.hands, scene.said) == ({"Aria": ["3"]}, [])


def test_d6s_drop_through_a_tower_too():
    scene = tower(table_of(who("Helena", dice=2), "Joe", system="sr"))
    scene.drop(scene.felt.scatter([RED_D6] * 2, 320 + 240j, [2, 5]))
    scene.wait(1)
    assert faces(scene) == {"Helena": [2, 5]}


def test_a_drop_is_told_to_wait_for_the_answer_when_nothing_else_is_owed():
    scene = tower(table_of("Joe", system="sr"))
    for die, at in (runic_die("d6"), 200 + 240j), (RED_D6, 440 + 240j):
        scene.drop([scene.felt.lying(die, 3, at)])
        scene.wait(2)
    assert (scene.hands, scene.said) == ({}, ["Joe has rolled already: answer the question about that die first"])


class TestAnUnsureDie:
    ODD = runic_die("d6")

    @pytest.fixture
    def scene(self):
        scene = DiceScene(RUNNERS, felt(34))
        scene.throw(self.ODD, [3], 200 + 150j, rest=1.3)
        assert (scene.view.question.text, scene.view.question.note) == ("Which face is up?", "For Joe")
        return scene

    def lessons(self, scene):
        return [name for name, _ in scene.core.lessons.pictures()]

    def test_keeps_its_place_and_its_answer_teaches_it(self, scene):
        scene.watch(scene.felt.pick_up(scene.felt.dice))
        scene.throw(WHITE_D6, [2, 6], 700 + 150j)
        assert faces(scene) == {"Helena": [2, 6]}
        scene.do("answer 3")
        assert (faces(scene)["Joe"], self.lessons(scene)) == ([3], ["d6:3"])
        scene.throw(self.ODD, [3], MIDDLE + 100j)
        assert (faces(scene)["Sam"], scene.view.question.text) == ([3], phrases.more_owed(2))

    @pytest.mark.parametrize("remedy", ["undo", "mend d6:5 d6:3 Joe", "unlearn d6:5", "unlearn dice"])
    def test_a_wrong_answer_is_forgotten(self, scene, remedy):
        scene.do("answer d6:5")
        assert self.lessons(scene) == ["d6:5"]
        scene.do(remedy)
        assert ("d6:5" in self.lessons(scene), bool(scene.core.questions.question)) == (False, remedy == "undo")

    def test_is_stood_in_for_by_a_press_and_an_answer_corrects_that(self, scene):
        scene.do("next")
        assert scene.state["acting"] and "stand-in plays for now" in scene.view.question.note
        scene.do("answer d6:3")
        assert (scene.hands["Joe"], scene.core.questions.question) == (["d6:3"], None)

    def test_is_not_taught_by_a_press_that_takes_the_guess(self, scene):
        scene.do("press next")
        assert (list(scene.hands), scene.core.questions.question, self.lessons(scene)) == (["Joe"], None, [])

    def test_has_every_page_call_for_the_next_roll_and_any_roll_go_there(self, scene):
        gm, players = (page(scene.core.status()) for page in (phones.for_gm, phones.for_players))
        assert (gm.awaiting_for, players.awaiting_for, players.view.names) == ("Helena", "Helena", ["Helena"])
        scene.do("roll d6:2")
        scene.core.tower.hear(Heard("roll", "11"))
        scene.wait(0.1)
        assert (scene.hands, scene.view.question.note) == ({"Helena": ["d6:2", "11"]}, "For Joe")

    def test_is_not_replaced_by_a_stray_die_when_nothing_else_is_owed(self, scene):
        scene.do("score 9 Helena", "score 9 Sam")
        scene.throw(WHITE_D6, [6], 700 + 150j)
        assert (scene.hands, scene.view.lead, scene.view.question.note) == ({}, "Answer for", "For Joe")

    def test_may_be_rolled_again(self, scene):
        scene.do("press undo")
        scene.throw(WHITE_D6, [2], 700 + 150j)
        assert (faces(scene), self.lessons(scene)) == ({"Joe": [2]}, [])

    def test_takes_no_card_and_no_seventh_face_for_an_answer(self, scene):
        assert not any(scene.core.session.enter(line, "phone") for line in ("answer KH", "answer 7", "unlearn dice"))
        assert scene.core.questions.question


def test_a_die_that_can_hardly_be_made_out_is_asked_about_though_anothers_throw_is_whole(reader, monkeypatch):
    def faintly(self, *arguments, read=DiceReader.read):
        dice = read(self, *arguments)
        return [replace(die, sure=False, doubt=0.2) if die.at.real > 650 else die for die in dice]

    monkeypatch.setattr(DiceReader, "read", faintly)
    scene = seated(reader, table_of(*SEATS, system="sr"))
    dice = [scene.felt.lying(WHITE_D6, 4, SEATS["Joe"] + 90), scene.felt.lying(WHITE_D6, 2, SEATS["Sam"] - 90)]
    scene.watch(scene.felt.throw(dice))
    scene.wait(1.5)
    assert (faces(scene), scene.view.question.note) == ({"Joe": [4]}, "For Sam")
