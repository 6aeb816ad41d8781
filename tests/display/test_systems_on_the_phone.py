"""Each system's own controls on the GM's page, in real Chromium."""

from playwright.sync_api import expect

from tests.support.phone import needs_chromium
from tests.support.process import running

pytestmark = needs_chromium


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
        gm.tap("Wisp")
        gm.shows("Dodge", "dialog", picture="sr5-combatant")
        expect(gm.button("Full Defense").and_(gm.page.locator(":not([aria-disabled=true])"))).to_have_count(0)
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
        service.do("set logic=4 Wisp")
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
        gm.shows("Until it ends", picture="lengths")
        gm.tap("2 turns")
        gm.shows("Shaken 2 turns")
        service.do("next")
        gm.shows("Wisp is Shaken: roll Spirit", picture="sw-reminder")
