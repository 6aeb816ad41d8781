"""The GM's page in real Chromium, at a phone's size."""

import signal

import cv2
from playwright.sync_api import expect

from tests.display.gallery import drawn_face
from tests.support.devices import FakeRibbon, PtyTower, eventually
from tests.support.dice import runic_die
from tests.support.phone import NASTY, needs_chromium
from tests.support.process import TOKEN, running
from tests.support.rig import request
from vision.drawing.simulation import SimulatedTable
from vision.drawing.tray import DiceTable

pytestmark = needs_chromium


def test_a_newcomer_gets_from_first_boot_to_the_first_deal_with_the_phone_alone(tmp_path, phone):
    with running(tmp_path / "state") as service:
        gm = phone(service)
        gm.tap("Leave the guide")
        gm.shows("Nobody is here yet", picture="welcome")
        assert TOKEN not in gm.page.url
        for way, name, speed in (("2. Add the party", "Aria", "fast"), ("Add to the party…", NASTY, "normal")):
            gm.tap(way)
            gm.page.get_by_label("Name").fill(name)
            gm.page.get_by_label("Speed").select_option(speed)
            gm.shows("A new combatant", picture="add")
            gm.tap("Add")
            gm.done()
        gm.tap("Fight")
        gm.shows("Aria", ".names")
        gm.tap("Card…")
        gm.shows("A card for Aria", picture="picker")
        gm.tap("K", "K♥\ufe0e")
        gm.done()
        gm.page.locator("#next").dblclick()
        gm.shows("Acting")
        gm.shows(NASTY, ".rows")
        assert service.state()["revision"] == 4
        gm.tap("#undo")
        gm.shows("Deal to")


def test_an_untidy_fight_from_the_gms_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do(*(f"card {card}" for card in ["KH", "QC", "9D", "10S", "4C", "3H", "2C", "8S", "7D", "5H", "6H"]))
        gm = phone(service)
        gm.tap("Goblins")
        gm.shows("One falls", picture="combatant")
        gm.tap("One falls")
        gm.done()
        gm.tap("Ogre", "Condition…", "Stunned", "2 rounds")
        gm.done()
        gm.tap("9♦\ufe0e", "J", "J♦\ufe0e")
        gm.shows("Next: Bo, on a 10 or lower")
        gm.shows("Stunned 2", picture="fight")
        gm.tap("Encounters", "The party")
        gm.page.get_by_label("Under the name").fill("Us")
        gm.tap("OK")
        gm.done()
        gm.shows("Aria, Bo, Dax", picture="encounters")
        gm.choose("Upload…", "foes.csv", b"name,count\nWolf,x")
        gm.tap("They join this fight")
        gm.shows("foes.csv: row 2 (Wolf): count", "dialog")
        gm.tap("Close", "Log")
        gm.shows("Bo's 9♦ was really J♦", picture="log")
        gm.tap("The whole story")
        with gm.page.expect_download() as download:
            gm.tap("Save as CSV")
        assert "Goblins lose one" in download.value.path().read_text()
        gm.tap("Table", "System")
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
        gm.tap("7", "Give to Ogre")
        gm.done()
        assert [service.state()["hands"][name] for name in ("Aria", "Goblins")] == [["1", "2"], ["7", "6"]]


def test_a_sheet_with_no_header_is_asked_about_and_a_printed_initiative_is_kept(tmp_path, phone):
    with running(tmp_path / "state", "examples/shadowrun.toml") as service:
        gm = phone(service)
        gm.tap("Roster")
        gm.choose("Upload…", "foes.csv", b"12,Wolf\n30,Bear")
        gm.tap("A new fight with them alone")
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
        setting_up.tap("Table", "System")
        setting_up.page.get_by_label("Indexes between").fill("8")
        rows = [one.page.locator(".row", has_text="Sam").element_handle() for one in (gm, player)]
        service.do("remove Joe", "next", "add Late", "wound 2 Sam")
        for one, row in zip((gm, player), rows, strict=True):
            one.shows("2 wounds")
            assert row.evaluate("row => row.isConnected && row.textContent.includes('2 wounds')")
        setting_up.shows("Sam takes 2 wounds", "footer")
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
    assert cv2.imread(str(tmp_path / "state/learned/JS-1.png")) is not None


def test_the_odds_and_the_log_say_so_when_the_table_is_out_of_reach(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm = phone(service)
        gm.shows("Aria")
        gm.page.context.set_offline(True)
        for taps in (["Table", "System", "Work out the odds"], ["Log", "The whole story"]):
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
        gm.tap("Table", "Camera", "Dice camera")
        gm.shows("No die counts while this page is open", picture="dice-camera")
        gm.tap("Forget the learned dice…", "Forget")
        gm.shows("Forgot what was learned of every die")
    assert list(tmp_path.glob("state/learned/*")) == []


def offered(gm, name):
    gm.tap(name)
    labels = gm.page.locator("dialog[open] :is(button, h2)").all_text_contents()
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
        gm.shows("8 + 5d6")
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
        gm.tap("Razor", "Stun: more")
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
        gm.page.get_by_text("Astral and VR").tap()
        gm.page.get_by_label("Or hot-sim").fill("9 + 4D6")
        gm.shows("Astral", picture="sr5-edit")
        gm.tap("Save")
        gm.shows("hot sim 9+4d6")


def test_the_phone_offers_only_what_the_system_in_play_has(tmp_path, phone):
    own = {"Seize", "Blitz", "Dodge −5", "Stun", "Adjust…", "Go astral", "Benny: a new card", "Distracted"}
    systems = {
        "sr3": {"Stun", "Adjust…"},
        "sr4": {"Stun", "Adjust…", "Go astral", "Seize"},
        "sr5": {"Stun", "Adjust…", "Go astral", "Seize", "Dodge −5"},
        "sr6": {"Stun", "Adjust…", "Go astral"},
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
        gm.tap("Razor", "Condition…", "Shaken")
        gm.shows("Their next turn", picture="lengths")
        gm.tap("2 of their turns")
        gm.shows("Shaken 2 turns")
        service.do("next")
        gm.shows("Wisp is Shaken: roll Spirit", picture="sw-reminder")


def taps_for(gm, *labels):
    before = gm.taps
    gm.tap(*labels)
    gm.done()
    return gm.taps - before


def test_the_usual_jobs_take_three_taps_at_most(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do("save foes Bridge", *(f"card {card}" for card in ["KS", "QH", "10C", "JD", "9S"]))
        gm = phone(service)
        assert taps_for(gm, "Bo", "Wound +2") == taps_for(gm, "Bo", "Prone") == 2
        gm.shows("✚ 2 wounds◆ Prone")
        gm.tap("10♣\ufe0e")
        gm.shows("swap it for", picture="card")
        assert 1 + taps_for(gm, "J♦\ufe0e") == 2
        assert [service.state()["hands"][name] for name in ("Bo", "Dax")] == [["JD"], ["10C"]]
        gm.tap("End fight")
        gm.shows("The fight is over", picture="over")
        assert 1 + taps_for(gm, "Start Bridge", "#next") == 3
        gm.shows("Acting")


def test_the_library_is_kept_from_the_phone_while_the_fight_stands_still(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml") as service:
        fight, gm = service.do("next"), phone(service)
        gm.tap("Encounters")
        gm.shows("An encounter is", picture="no-encounters")
        gm.tap("New encounter…")
        gm.fill(Its_name=NASTY)
        gm.tap("Add a foe…")
        gm.page.locator("dialog").get_by_label("Name").fill("Ganger")
        gm.fill(Initiative="8+2d6")
        gm.choose("Choose one", "notes.txt", b"no picture")
        gm.shows("not a picture", "dialog", picture="no-picture")
        gm.choose("Take a photo", "face.png", drawn_face())
        gm.shows("No portrait", picture="portrait")
        gm.tap("Add", "Ganger", "Duplicate")
        gm.page.reload()
        gm.tap("Encounters")
        gm.shows("initiative 8+2d6", picture="draft")
        gm.tap("Save the encounter")
        gm.shows("Ganger 1, Ganger 2")
        for taps in ([], ["Replace it"]):
            gm.choose("Upload…", "Sewers.csv", b"name,count\nGhouls,%d" % (3 + len(taps)))
            gm.shows("Keep it as", picture="upload")
            gm.tap("Keep it as an encounter…", "OK")
            gm.shows("Replace Sewers?" if taps else "Ghouls ×3", picture="replace")
            gm.tap(*taps)
        gm.shows("Ghouls ×4")
        gm.tap("Ganger 1")
        gm.shows("Rename…", picture="encounter")
        gm.tap("Rename…")
        gm.fill(Under_the_name="Alley")
        gm.tap("OK")
        gm.done()
        gm.tap("Alley", "Delete")
        gm.shows("Deleted Alley", picture="deleted")
        gm.tap("Bring back", "Alley", "Edit…", "Ganger 2", "Remove", "Save the encounter")
        gm.shows("New encounter…", picture="library")
        assert [service.state()[key] for key in ("revision", "acting")] == [1, fight["acting"]]
        gm.tap("Start Alley")
        gm.shows("8 + 2d6")
        assert [row["name"] for row in service.state()["view"]["rows"] if row["portrait"]] == ["Ganger 1"]


def test_a_double_tap_acts_once_wherever_it_falls(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm = phone(service)
        gm.tap("Add…")
        gm.fill(Name="Cy")
        gm.double_tap("Add")  # the sheet's last row lies over Next
        gm.tap("Roster")
        gm.choose("Upload…", "foes.csv", b"name,side\nWolf,foes")
        gm.double_tap("They join this fight")  # and this, over Undo
        gm.done()
        state = service.state()
        assert (state["revision"], list(state["hands"])[-2:]) == (2, ["Cy", "Wolf"])


def test_an_old_link_keeps_the_good_token_and_a_stranger_gets_nothing(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm, stranger = phone(service), phone(service, "/gm#%E0wrong")
        stranger.shows("does not have the GM's token", picture="stranger")
        gm.shows("Deal to")
        gm.page.goto(f"{gm.site}/gm#an-old-token")
        gm.page.wait_for_url(f"{gm.site}/gm")
        gm.tap("#next")
        gm.shows("Acting")


def test_a_server_that_falls_silent_raises_a_banner_that_stays_in_sight(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do(*(f"add Goblin {n}" for n in range(20)))
        gm = phone(service)
        gm.page.clock.install()
        gm.page.reload()
        gm.shows("Goblin 19")
        service.process.send_signal(signal.SIGSTOP)
        try:
            gm.page.mouse.wheel(0, 5000)
            gm.page.clock.fast_forward(13_000)
            expect(gm.page.locator("#offline")).to_be_in_viewport()
            assert gm.page.evaluate("scrollY") > 300
        finally:
            service.process.send_signal(signal.SIGCONT)
        expect(gm.page.locator("#offline")).to_be_hidden()


def test_a_backup_is_saved_and_restored_from_the_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm = phone(service)
        gm.tap("Table")
        gm.shows("Turn timer", picture="table")
        gm.tap("Backup")
        with gm.page.expect_download() as download:
            gm.tap("Save a backup")
        service.do("remove Aria", "next")
        gm.choose("Restore one…", "tuesday.zip", download.value.path().read_bytes())
        gm.tap("Restore")
        gm.shows("Restored tuesday.zip", picture="backup")
        gm.tap("Fight")
        gm.shows("Aria", ".names")
        gm.tap("#next")
        gm.shows("Acting")
