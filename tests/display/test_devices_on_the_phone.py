"""What the cameras and the tower ask of the GM's page, in real Chromium."""

from companion.storage.journal import Journal
from companion.storage.lessons import Lessons
from tests.support.devices import FakeRibbon, PtyTower, eventually
from tests.support.dice import runic_die
from tests.support.phone import needs_chromium
from tests.support.process import TOKEN, running
from tests.support.rig import request
from vision.drawing.simulation import SimulatedTable
from vision.drawing.tray import DiceTable

pytestmark = needs_chromium


def learned(tmp_path):
    return [name for name, _ in Lessons(Journal.as_stored(tmp_path / "state")).pictures()]


def test_a_card_with_no_index_is_named_on_the_phone_while_the_deal_goes_on(tmp_path, monkeypatch, phone):
    felt = SimulatedTable(2, (960, 540), 150)
    ribbon = FakeRibbon(tmp_path / "bin", monkeypatch, felt.picture())
    (tmp_path / "three.csv").write_text("name\nAria\nDax\nOrc")
    with running(tmp_path / "state", tmp_path / "three.csv", "--system", "u13", camera="pi") as service:
        gm = phone(service)
        eventually(lambda: request(service.port, "GET", "/api/camera.jpg?raw", token=TOKEN)[0] == 200)
        felt.put(felt.smudge(felt.card("7C", 200 + 200j)))
        ribbon.show(felt.picture())
        gm.shows("For Aria")
        felt.put(felt.card("KH", 500 + 200j))
        ribbon.show(felt.picture())
        eventually(lambda: service.state()["hands"]["Dax"] == ["KH"])
        gm.shows("Which card is this?", picture="no-index")
        gm.tap("Name it…", "7", "7♣\ufe0e")
        assert eventually(lambda: service.state()["hands"]["Aria"]) == ["7C"]


def test_the_camera_and_the_tower_reach_the_phone(tmp_path, monkeypatch, phone):
    felt, tower = SimulatedTable(2, (960, 540)), PtyTower(tmp_path / "tower")
    ribbon = FakeRibbon(tmp_path / "bin", monkeypatch, felt.picture())
    tower.plug()
    with running(tmp_path / "state", "examples/u13.toml", "--tower", tower.path, camera="pi") as service:
        gm = phone(service)
        gm.tap("Table", "Camera")
        gm.shows("Lay a few cards in view")
        gm.tap("Fight")
        felt.put(felt.card("VS", 300 + 250j, 10))
        ribbon.show(felt.picture())
        gm.shows("Which card is this?", picture="question")
        gm.tap("Learn it…", "J", "J♠\ufe0e")
        eventually(lambda: service.state()["hands"]["Aria"] == ["JS"])
        gm.tap("Table", "Camera")
        gm.shows("The view is good: J♠", picture="camera")
        tower.send(b"DROP\n")
        gm.shows("The die fell", "dialog")
        gm.tap("11")
        gm.done()
        assert service.state()["hands"]["Aria"] == ["JS", "11"]
    tower.unplug()
    assert learned(tmp_path) == ["JS"]


def test_d6s_are_entered_corrected_asked_about_and_forgotten_on_the_phone(tmp_path, monkeypatch, phone):
    felt = DiceTable(2, (960, 540), 36)
    ribbon = FakeRibbon(tmp_path / "bin", monkeypatch, felt.picture())
    with running(tmp_path / "state", "examples/shadowrun.toml", "--dice-camera", "pi") as service:
        gm, player = phone(service), phone(service, "/")
        gm.tap("Dice…", "d6: 5")
        gm.shows("Joe rolled 5")
        gm.tap("Dice…", "d6: 1", "Take one back", "d6: 2")
        gm.shows("Die 2 of 2", "dialog", picture="d6-entry")
        gm.tap("d6: 6")
        gm.shows("Helena rolled 2 and 6", picture="d6-thrown")
        player.shows("Helena rolled", picture="d6-player")
        gm.tap("d6: 5")
        gm.shows("Joe's 5 is really", "dialog")
        gm.tap("d6: 4")
        gm.done()
        eventually(lambda: request(service.port, "GET", "/api/camera.jpg?raw&dice", token=TOKEN)[0] == 200)
        felt.set_down(felt.lying(runic_die("d6"), 3, 480 + 270j))
        ribbon.show(felt.picture())
        gm.shows("Which face is up?", picture="d6-question")
        gm.tap("3")
        gm.shows("Sam rolled 3")
        hands = {name: sorted(hand) for name, hand in service.state()["hands"].items()}
        assert hands == {"Joe": ["d6:4"], "Helena": ["d6:2", "d6:6"], "Sam": ["d6:3"], "Merou": []}
        eventually(lambda: learned(tmp_path))
        gm.tap("Table", "Camera", "Dice camera")
        gm.shows("No die counts while this page is open", picture="dice-camera")
        gm.tap("Forget the learned dice…", "Forget")
        gm.shows("Forgot what was learned of every die")
    assert learned(tmp_path) == []
