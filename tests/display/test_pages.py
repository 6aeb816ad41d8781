"""Both pages in real Chromium, at a phone's size. Set PICTURES to a folder to keep a picture of each step."""

import os
import shutil

import cv2
import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.devices import FakeRibbon, PtyTower, eventually
from tests.support.dice import runic_die
from tests.support.process import TOKEN, running
from tests.support.rig import request
from vision.drawing.simulation import SimulatedTable
from vision.drawing.tray import DiceTable

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync"
)
NASTY = '<img src=x onerror=alert(1)> "Bo"'
pytestmark = pytest.mark.skipif(
    not CHROMIUM and not os.environ.get("CI"), reason="needs Chromium: apt install chromium"
)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


class Phone:
    def __init__(self, browser, service, route, size):
        self.page = browser.new_context(viewport={"width": size[0], "height": size[1]}, has_touch=True).new_page()
        self.errors = []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("dialog", lambda dialog: self.errors.append(dialog))
        self.page.goto(f"http://127.0.0.1:{service.port}{route}")

    def tap(self, *labels):
        for label in labels:
            within = self.page.locator("dialog[open]") if self.page.locator("dialog[open]").count() else self.page
            within.get_by_role("button", name=label, exact=len(label) < 4).first.tap()

    def done(self):
        expect(self.page.locator("dialog[open]")).to_have_count(0)

    def shows(self, text, where="body", picture=None):
        expect(self.page.locator(where)).to_contain_text(text)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if picture and os.environ.get("PICTURES"):
            self.page.screenshot(path=f"{os.environ['PICTURES']}/{picture}.png")


@pytest.fixture
def phone(browser):
    phones = []

    def open_page(service, route=f"/gm#{TOKEN}", size=(375, 740)):
        phones.append(Phone(browser, service, route, size))
        return phones[-1]

    yield open_page
    for one in phones:
        one.page.context.close()
        assert one.errors == []


def test_a_newcomer_gets_from_first_boot_to_the_first_deal_with_the_phone_alone(tmp_path, phone):
    with running(tmp_path / "state") as service:
        gm = phone(service)
        gm.shows("Nobody is here yet", picture="welcome")
        assert TOKEN not in gm.page.url
        for name, speed in (("Aria", "fast"), (NASTY, "normal")):
            gm.tap("Add…")
            gm.page.get_by_label("Name").fill(name)
            gm.page.get_by_label("Speed").select_option(speed)
            gm.shows("A new combatant", picture="add")
            gm.tap("Add")
            gm.done()
        gm.shows("Aria", ".names")
        gm.tap("Card…")
        gm.shows("A card for Aria", picture="picker")
        gm.tap("K", "K♥\ufe0e")
        gm.done()
        gm.page.locator("#next").dblclick()
        gm.shows("Acting")
        gm.shows(NASTY, ".rows")
        assert service.state()["revision"] == 4
        gm.page.locator("#undo").tap()
        gm.shows("Deal to")


def test_an_untidy_fight_from_the_gms_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do(*(f"card {card}" for card in ["KH", "QC", "9D", "10S", "4C", "3H", "2C", "8S", "7D", "5H", "6H"]))
        gm = phone(service)
        gm.tap("Goblins")
        gm.shows("One falls", picture="combatant")
        gm.tap("One falls")
        gm.done()
        gm.tap("Ogre", "Condition…", "stunned", "2 rounds")
        gm.done()
        gm.tap("9♦\ufe0e", "J", "J♦\ufe0e")
        gm.shows("Next: Bo, on a 10 or lower")
        gm.shows("stunned 2", picture="fight")
        gm.tap("Roster", "Save the party")
        gm.page.get_by_label("Under the name").fill("Us")
        gm.tap("OK")
        gm.done()
        gm.shows("Aria, Bo, Dax", picture="roster")
        gm.page.locator("input[type=file]").set_input_files(
            {"name": "foes.csv", "mimeType": "text/csv", "buffer": b"name,count\nWolf,x"}
        )
        gm.tap("They join this fight")
        gm.shows("foes.csv: row 2 (Wolf): count", "dialog")
        gm.tap("Close", "Log")
        gm.shows("mend 9D JD Bo", picture="log")
        with gm.page.expect_download() as download:
            gm.tap("Save as CSV")
        assert "out Goblins" in download.value.path().read_text()
        gm.tap("System")
        gm.page.get_by_label("System").select_option("sr")
        gm.tap("Work out the odds")
        gm.shows("100%", "table", picture="system")
        gm.tap("Use it from the next deal")
        gm.shows("This counts from the next deal")
        service.do("card KS")
        gm.shows("Roll for")
        gm.tap("Total…", "2", "5")
        gm.shows("25", ".typed", picture="pad")
        gm.tap("OK")
        gm.shows("score 25")


def test_a_card_mended_to_one_that_another_holds_offers_the_swap(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do(*(f"card {card}" for card in ["KS", "QH", "10C", "JD", "9S", "8H", "7D", "6C", "5S", "4H"]))
        gm = phone(service)
        gm.tap("10♣\ufe0e", "J", "J♦\ufe0e")
        gm.shows("is with Dax", "dialog", picture="swap")
        gm.tap("Swap")
        gm.done()
        assert [service.state()["hands"][name] for name in ("Bo", "Dax")] == [["JD", "7D"], ["10C", "6C"]]


def test_a_roll_is_handed_over_by_the_one_whose_roll_was_tapped(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml", "--system", "u13-d12") as service:
        service.do(*(f"roll {face}" for face in (12, 7, 7, 3, 7, 2, 5, 4, 6, 1)))
        gm = phone(service)
        gm.tap("7", "Ogre")
        gm.done()
        assert [service.state()["hands"][name] for name in ("Aria", "Goblins")] == [["1", "2"], ["7", "6"]]


def test_a_sheet_with_no_header_is_asked_about_and_a_printed_initiative_is_kept(tmp_path, phone):
    with running(tmp_path / "state", "examples/shadowrun.toml") as service:
        gm = phone(service)
        gm.tap("Roster")
        upload = {"name": "foes.csv", "mimeType": "text/csv", "buffer": b"12,Wolf\n30,Bear"}
        gm.page.locator("input[type=file]").set_input_files(upload)
        gm.tap("Start a new fight")
        gm.shows("Which column has the names?", picture="columns")
        gm.tap("Wolf, Bear")
        gm.shows("is ignored", "main", picture="notices")
        for label, text in (("Initiative, as printed", "9+2d6"), ("Reaction", "4")):
            gm.tap("Wolf")
            gm.page.get_by_label(label).fill(text)
            gm.shows("Initiative dice", picture="initiative")
            gm.tap("Save")
            gm.done()
        gm.tap("Fight")
        gm.shows("9 + 2d6", ".rows")


def test_the_pages_update_in_place(tmp_path, phone):
    with running(tmp_path / "state", "examples/shadowrun.toml") as service:
        gm, player, setting_up = phone(service), phone(service, "/"), phone(service)
        setting_up.tap("System")
        setting_up.page.get_by_label("Indexes between").fill("8")
        rows = [one.page.locator(".row", has_text="Sam").element_handle() for one in (gm, player)]
        service.do("remove Joe", "next", "add Late", "wound 2 Sam")
        for one, row in zip((gm, player), rows, strict=True):
            one.shows("2 wounds")
            assert row.evaluate("row => row.isConnected && row.textContent.includes('2 wounds')")
        setting_up.shows("wound 2 Sam", "footer")
        expect(setting_up.page.get_by_label("Indexes between")).to_have_value("8")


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
        gm.tap("Table")
        gm.shows("Lay a few cards in view")
        gm.tap("Fight")
        felt.put(felt.card("VS", 300 + 250j, 10))
        ribbon.show(felt.picture())
        gm.shows("Which card is this?", picture="question")
        gm.tap("Learn it…", "J", "J♠\ufe0e")
        eventually(lambda: service.state()["hands"]["Aria"] == ["JS"])
        gm.tap("Table")
        gm.shows("The view is good: J♠", picture="table")
        tower.send(b"DROP\n")
        gm.shows("The die fell", "dialog")
        gm.tap("11")
        gm.done()
        assert service.state()["hands"]["Aria"] == ["JS", "11"]
    tower.unplug()
    assert cv2.imread(str(tmp_path / "state/learned/JS-1.png")) is not None


def test_the_players_page_alerts_hides_and_catches_up(tmp_path, phone):
    with running(tmp_path / "state", "examples/roster.csv", "--system", "sr", "--seed", 1) as service:
        player, television, stranger = phone(service, "/"), phone(service, "/", (1920, 1080)), phone(service, "/gm")
        stranger.shows("does not have the GM's token", picture="stranger")
        player.page.get_by_label("Alert me").select_option("Bo")
        service.do("score 60 Aria", "score 58 Bo", "score 9 Dax", "score 4 Old Wen")
        player.shows("You are next", picture="player")
        television.shows("Aria", ".names", picture="television")
        assert "Sniper" not in player.page.content()
        port = service.port
    player.shows("Lost the table")
    with running(tmp_path / "state", port=port) as service:
        service.do("next")
        player.shows("Your turn!")


def test_the_odds_and_the_log_say_so_when_the_table_is_out_of_reach(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm = phone(service)
        gm.shows("Aria")
        gm.page.context.set_offline(True)
        for taps in (["System", "Work out the odds"], ["Log"]):
            gm.tap(*taps)
            gm.shows("The table does not answer", "main")
        gm.tap("Save as CSV")
        gm.shows("The table does not answer", "#error")


def test_d6s_are_entered_corrected_asked_about_and_forgotten_on_the_phone(tmp_path, monkeypatch, phone):
    felt = DiceTable(2, (960, 540), 36)
    ribbon = FakeRibbon(tmp_path / "bin", monkeypatch, felt.picture())
    with running(tmp_path / "state", "examples/shadowrun.toml", "--dice-camera", "pi") as service:
        gm, player = phone(service), phone(service, "/")
        gm.tap("Dice…", "d6: 5")
        gm.shows("Joe rolled 5")
        gm.tap("Dice…", "d6: 1", "Take one back", "d6: 2")
        gm.shows("Helena's die 2 of 2", "dialog", picture="d6-entry")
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
        eventually(lambda: list(tmp_path.glob("state/learned/*.png")))
        gm.tap("Table", "Dice camera")
        gm.shows("No die counts while this tab is open", picture="dice-camera")
        gm.tap("Forget the learned dice…", "Forget")
        gm.shows("Forgot what was learned of every die")
    assert list(tmp_path.glob("state/learned/*")) == []


def offered(gm, name):
    gm.tap(name)
    labels = gm.page.locator("dialog[open] button").all_inner_texts()
    gm.tap("Close")
    return labels


def test_a_round_of_the_fifth_edition_from_the_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        gm, player = phone(service), phone(service, "/")
        gm.shows("Roll for", picture="sr5-deal")
        gm.tap("Surprise…")
        gm.page.get_by_label("Guards").check()
        gm.shows("Who is surprised?", picture="sr5-surprise")
        gm.tap("OK")
        gm.done()
        gm.tap("Surprise…", "The party")
        gm.shows("Razor is surprised. Wisp is surprised. Glitch is surprised")
        service.do("undo")
        gm.tap("Sum…")
        gm.shows("Razor's dice: the sum", picture="sr5-sum")
        gm.tap("9")
        gm.done()
        gm.tap("Wisp", "Blitz")
        gm.shows("Throw 5d6")
        gm.tap("Total…", "9", "OK")
        gm.shows("Wisp can roll 13 to 38, not 9, but it counts")
        gm.tap("Dice…", "d6: 6")
        gm.done()
        gm.tap("Wisp", "Full Defense")
        gm.shows("Full Defense costs 10, and Wisp has 9 left", "dialog", picture="sr5-combatant")
        gm.tap("Dodge")
        gm.done()
        gm.tap("Glitch", "Full Defense")
        player.shows("Full Defense", ".rows", picture="sr5-player")
        gm.tap("Razor", "Stun…")
        gm.shows("Razor: Stun", picture="sr5-stun")
        gm.tap("+6")
        gm.done()
        gm.tap("Glitch", "Go hot-sim")
        gm.shows("switch: +2 +3d6", picture="sr5-switch")
        gm.tap("Sum…", "18")
        gm.done()
        gm.tap("Wisp", "Adjust…")
        gm.shows("Wisp: Adjust", picture="sr5-adjust")
        gm.tap("+2")
        gm.done()
        expect(gm.page.locator(".row .who")).to_contain_text(["Razor", "Glitch", "Wisp", "Guards"])
        assert [one["score"] for one in service.state()["combatants"][:3]] == [19, 6, 25]
        gm.tap("Roster")
        gm.shows("data processing 6", picture="sr5-roster")
        gm.tap("Wisp")
        gm.page.get_by_label("Or hot-sim").fill("9 + 4D6")
        gm.shows("Astral", picture="sr5-edit")
        gm.tap("Save")
        gm.shows("hot sim 9+4d6")


def test_the_phone_offers_only_what_the_system_in_play_has(tmp_path, phone):
    own = {"Seize", "Blitz", "Dodge −5", "Stun…", "Adjust…", "Go astral", "Benny: a new card", "Distracted"}
    systems = {
        "sr3": {"Stun…", "Adjust…"},
        "sr4": {"Stun…", "Adjust…", "Go astral", "Seize"},
        "sr5": {"Stun…", "Adjust…", "Go astral", "Seize", "Dodge −5"},
        "sr6": {"Stun…", "Adjust…", "Go astral"},
        "d6": {"Adjust…"},
        "savage-worlds": {"Benny: a new card", "Distracted"},
        "u13": set(),
    }
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        gm = phone(service)
        for system, wanted in systems.items():
            service.do(f"system {system}", "new", "next")
            gm.shows(service.state()["view"]["title"], "#title", picture=f"playing-{system}")
            gm.shows("Acting")
            assert own.intersection(offered(gm, "Wisp")) == wanted, system


def test_hits_and_a_benny_and_a_condition_by_turn_from_the_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr4.toml") as service:
        gm = phone(service)
        gm.tap("Hits…", "0")
        gm.shows("score 11, 3 passes")
        service.do("roll " + "d6:1 " * 8)
        gm.tap("8 dice")
        gm.shows("Wisp's dice", "dialog", picture="pool")
        gm.tap("d6: 1", "d6: 5")
        gm.shows("score 9", picture="pools")
        service.do("system savage-worlds", "new", "card JOKER Guards", "card 9C", "card 5D")
        gm.shows("A Benny for the GM")
        gm.tap("Wisp")
        gm.shows("Vulnerable", "dialog", picture="sw-combatant")
        gm.tap("Benny")
        gm.done()
        gm.tap("Card…", "A", "A♦\ufe0e")
        gm.done()
        gm.tap("Wisp", "Shaken")
        gm.done()
        gm.tap("Razor", "Condition…", "prone")
        gm.shows("Their next turn", picture="lengths")
        gm.tap("2 of their turns")
        gm.shows("prone 2 turns")
        service.do("next")
        gm.shows("Wisp is Shaken: roll Spirit", picture="sw-reminder")
