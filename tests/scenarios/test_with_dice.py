"""The whole application with real dice: from pixels and serial bytes to what the screen shows."""

import pytest

from tests.support.devices import write_video
from tests.support.dice import D12, RED_D6, WHITE_D6, runic_die
from tests.support.play import table_of, who
from tests.support.process import turncrier
from tests.support.throwing import RUNNERS, TRIO
from vision.dice import reader
from vision.drawing.tray import DiceTable

MIDDLE = 480 + 270j


@pytest.fixture
def tray(rig):
    """Its camera shows each picture until the next, so dice appear and vanish with no hand."""
    rig.felt = DiceTable(2, (960, 540), 36)
    rig.fit_ribbon()
    return rig


def boot(rig, table, tower=False, **settings):
    if tower:
        rig.tower.plug()
    settings = {"camera": "none", "dice_camera": "pi", "tower": str(rig.tower.path) if tower else "none"} | settings
    rig.boot(table, **settings).until(lambda: rig.core.dice.look)
    rig.settle()


def throw(rig, die, numbers, at=MIDDLE):
    rig.felt.set_down(*rig.felt.scatter([die] * len(numbers), at, numbers))
    rig.ribbon.show(rig.felt.picture())


def sweep(rig):
    rig.felt.lift(*rig.felt.dice)
    rig.ribbon.show(rig.felt.picture())
    rig.until(lambda: not rig.core.dice.look.dice)


def test_a_drop_takes_the_true_face_even_twice_in_one_place(tray):
    boot(tray, TRIO, tower=True)
    die = tray.felt.lying(D12, 9, MIDDLE)
    for name in "Aria", "Dax":
        tray.tower.send(b"DROP\n")
        tray.felt.set_down(die)
        tray.ribbon.show(tray.felt.picture())
        tray.until(lambda name=name: tray.state["hands"][name] == ["9"])
        assert f"{name} rolled" in tray.screen and "type its face" not in tray.screen
        sweep(tray)
    tray.tower.send(b"DROP\n")
    tray.until(lambda: tray.pass_time(0.2) or "No die landed in the tray: roll again" in tray.screen)
    assert tray.state["revision"] == 2
    tray.tower.send(b"ROLL d12 4\n")
    tray.until(lambda: tray.state["hands"]["Ogre"] == ["4"])


def test_a_tower_whose_camera_is_lost_asks_for_the_face_until_it_is_back(tray):
    boot(tray, TRIO, tower=True)
    tray.ribbon.fail("dies")
    tray.until(lambda: tray.health("Dice camera") == "trouble")
    tray.tower.send(b"DROP\n")
    tray.until(lambda: "The die fell" in tray.screen)
    tray.keys("7", "\r")
    tray.ribbon.fail("")
    tray.until(lambda: tray.health("Dice camera") == "ok" and tray.core.dice.look)
    tray.settle()
    tray.tower.send(b"DROP\n")
    throw(tray, D12, [3])
    tray.until(lambda: tray.state["hands"] == {"Aria": ["7"], "Dax": ["3"], "Ogre": []})


def test_a_tower_may_send_any_die_and_the_system_says_which_count(rig):
    rig.tower.plug()
    rig.boot(RUNNERS, tower=str(rig.tower.path))
    rig.tower.send(b"ROLL d20 17\n")
    rig.until(lambda: "is not played with a d20" in rig.screen)
    rig.tower.send(b"ROLL d6 4\n")
    rig.until(lambda: rig.state["hands"]["Joe"] == ["d6:4"])
    rig.do("system u13", "new")
    revision = rig.state["revision"]
    rig.tower.send(b"17\n")
    rig.until(lambda: "A d12 shows 1 to 12" in rig.screen)
    assert rig.state["revision"] == revision


def test_a_dice_camera_that_is_not_there_stops_nothing(rig):
    rig.boot(RUNNERS, dice_camera="/dev/video77")
    assert (rig.health("Dice camera"), rig.http("GET", "/api/camera.jpg?dice")[0]) == ("trouble", 503)
    rig.keys("d")
    assert "The camera is not giving a picture" in rig.screen
    rig.keys("d")
    rig.push()
    assert rig.acting


def test_one_camera_reads_a_card_and_then_dice(tray):
    boot(tray, RUNNERS, camera="pi", dice_camera="none")
    tray.deal("4H", 200 + 270j)
    throw(tray, RED_D6, [2, 6], 700 + 270j)
    tray.until(lambda: "Helena rolled 2 and 6" in tray.screen or "Helena rolled 6 and 2" in tray.screen)
    assert "ROLL FOR Sam" in tray.screen and "Throw 3d6" in tray.screen
    assert sorted(tray.http("GET", "/api/camera")[1]["dice"]) == ["d6:2", "d6:6"]


def test_a_card_system_loads_no_dice_net_until_the_system_changes(tray, monkeypatch):
    loaded, load = [], reader.Detector
    monkeypatch.setattr(reader, "Detector", lambda path: loaded.append(path) or load(path))
    tray.boot(table_of("Aria", "Dax"))
    throw(tray, D12, [5], 700 + 270j)
    tray.deal("KH", 200 + 270j)
    assert (loaded, tray.state["hands"]) == ([], {"Aria": ["KH"], "Dax": []})
    tray.do("system u13-d12", "new")
    tray.until(lambda: tray.core.dice.look)
    tray.pass_time(1)
    throw(tray, D12, [8], 480 + 270j)
    tray.until(lambda: tray.state["hands"] == {"Aria": ["8"], "Dax": []})
    assert len(loaded) == 1


def test_the_camera_reads_a_pool_for_its_hits_and_the_dice_of_a_switch(tray):
    boot(tray, table_of(who("Wisp", reaction=3, intuition=5), system="sr4"))
    throw(tray, WHITE_D6, [6, 5, 5, 4, 3, 2, 1, 1])
    tray.until(lambda: tray.state["combatants"][0]["score"] == 8 + 3)
    sweep(tray)
    tray.do("switch astral Wisp")
    tray.pass_time(3)
    throw(tray, RED_D6, [6, 2], at=MIDDLE - 200)
    tray.until(lambda: tray.state["combatants"][0]["score"] == 11 + 2 + 1)


def test_a_video_serves_as_the_dice_camera(rig, tmp_path):
    felt = DiceTable(2, (640, 480), 26)
    frames = [*felt.wait(1.5), *felt.throw(felt.scatter([WHITE_D6], 320 + 200j, [5])), *felt.wait(0.3)]
    rig.boot(RUNNERS, dice_camera=str(write_video(tmp_path / "tray.avi", frames)))
    rig.until(lambda: rig.state["hands"]["Joe"] == ["d6:5"])


def test_no_die_counts_while_the_dice_camera_is_aimed(tray):
    boot(tray, RUNNERS)
    tray.keys("d")
    throw(tray, WHITE_D6, [4])
    tray.until(lambda: "The view is good" in tray.screen and not tray.core.dice.look.unsettled)
    tray.settle()
    assert tray.http("GET", "/api/camera?dice")[1] == {"advice": [], "cards": [], "dice": ["d6:4"]}
    tray.keys("d")
    assert (tray.state["revision"], "ROLL FOR Joe" in tray.screen) == (0, True)


def test_an_answer_on_the_screen_teaches_a_die_through_a_backup_and_a_restore(tray, tmp_path):
    odd = runic_die("d6")
    boot(tray, RUNNERS)
    throw(tray, odd, [3])
    tray.until(lambda: "Which face is up?" in tray.screen)
    assert (tray.state["revision"], "ROLL FOR Helena" in tray.screen) == (0, True)
    assert tray.http("GET", "/api/state")[1]["question"] == "Which face is up?"
    tray.tap("answer d6:3")
    assert tray.state["hands"]["Joe"] == ["d6:3"]
    tray.shut_down()
    turncrier("backup", tmp_path / "backup.zip", "--state-dir", tray.state_dir)
    tray.state_dir = tmp_path / "another Pi"
    turncrier("restore", tmp_path / "backup.zip", "--state-dir", tray.state_dir)
    boot(tray, None)
    throw(tray, odd, [3], 200 + 150j)
    tray.until(lambda: tray.state["hands"]["Helena"] == ["d6:3"])
    tray.do("unlearn dice")
    assert tray.core.lessons.pictures() == []
    throw(tray, odd, [3], 760 + 400j)
    tray.until(lambda: "Which face is up?" in tray.screen)


def test_a_d12s_face_is_answered_on_the_number_pad(tray):
    boot(tray, TRIO)
    throw(tray, runic_die("d12"), [11])
    tray.until(lambda: "Which face is up?" in tray.screen)
    tray.keys("1", "1", "\r")
    assert tray.state["hands"]["Aria"] == ["11"]
