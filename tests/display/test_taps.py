"""A tap does what it said, once, or nothing: in real Chromium, while other devices play on."""

import time

from playwright.sync_api import expect

from tests.display.test_evenings import players_route, seated
from tests.support.devices import eventually
from tests.support.phone import centre, needs_chromium
from tests.support.process import running

pytestmark = needs_chromium
DEAL = [f"card {card}" for card in ["KH", "QC", "9D", "10S", "4C", "3H", "2C", "8S", "7D", "5H"]]


def hear_nothing(one):
    """The page keeps the state that it has, as it does while its stream lags."""
    one.page.route("**/api/events", lambda route: route.abort())
    one.page.evaluate("dispatchEvent(new Event('online'))")
    one.shows("Lost the table")


def test_a_sheet_acts_on_the_moment_that_it_was_opened_for(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do(*DEAL[:-1])
        gm = phone(service)
        gm.tap("Card…")
        gm.shows("A card for Ogre")
        service.do(DEAL[-1])
        gm.done()
        gm.shows("The fight has moved on", "#error", picture="moved-on")

        gm.tap("Aria")
        service.do("card 2D", "card 2H")
        expect(gm.button("Hold")).to_be_disabled()
        gm.tap("Wound +2")
        gm.shows("2 wounds")

        service.do("new", *DEAL[:-1])
        gm.shows("Ogre", ".names")
        hear_nothing(gm)
        gm.tap("Card…", "6")
        expect(gm.button("6♥\ufe0e")).to_be_enabled()
        revision = service.do(DEAL[-1])["revision"]
        gm.tap("6♥\ufe0e")
        gm.shows("Ogre is not owed a card", "dialog")
        assert service.state()["revision"] == revision


def test_next_and_a_wound_from_a_page_that_lags_do_not_reach_a_later_turn_or_fight(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        service.do("next")
        gm = phone(service)
        gm.shows("Acting")
        hear_nothing(gm)
        for command, taps in (("next", ["#next"]), ("new", ["Wisp", "Wound +1"])):
            gm.tap(*taps[:-1])
            gm.look()
            revision = service.do(command)["revision"]
            with gm.page.expect_response("**/api/command") as answered:
                gm.tap(taps[-1])
            gm.done()
            gm.shows("The fight has moved on", "#error")
            assert (answered.value.status, service.state()["revision"]) == (409, revision)


def test_the_page_holds_still_under_a_finger_and_drops_a_tap_that_was_aimed_at_what_has_gone(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        service.do("score 30 Razor", "score 13 Wisp", "score 12 Glitch")
        gm = phone(service, size=(375, 1000))
        gm.shows("Razor", ".names")
        spot = centre(gm.button("Wisp"))
        gm.page.clock.install()
        gm.page.clock.pause_at(time.time() + 60)  # so the finger can stay for as long as this takes
        gm.touch("touchStart", spot)
        service.do("rescore 14 Glitch")
        arrived = "import('/pages/api.js').then(({page}) => page.state.revision)"
        eventually(lambda: gm.page.evaluate(arrived) == 4)
        assert centre(gm.button("Wisp")) == spot
        gm.touch("touchCancel")
        gm.page.clock.resume()
        eventually(lambda: centre(gm.button("Wisp")) != spot)

        gm = phone(service, size=(375, 1000))
        for aim, command in (("Glitch", "rescore 12 Glitch"), ("Next", "next")):
            gm.shows("Acting")
            gm.look()
            spot, before, shown = centre(gm.button(aim)), time.time(), gm.page.locator("main").inner_text()
            revision = service.do(command)["revision"]
            expect(gm.page.locator("main")).not_to_have_text(shown, use_inner_text=True)
            gm.tap_at(spot, when=before)
            gm.shows("That changed just as you tapped", "#error")
            gm.done()
            assert service.state()["revision"] == revision


def test_the_dice_pad_stays_put_and_a_double_tap_ticks_nothing(tmp_path, phone):
    with running(tmp_path / "state", "examples/shadowrun.toml") as service:
        service.do("roll d6:5")
        gm = phone(service)
        gm.tap("Dice…")
        gm.double_tap("d6: 2")
        gm.shows("Helena rolled 2 and 2")

        service.do("system savage-worlds", "new")
        gm.shows("Deal to")
        gm.look()
        spot = centre(gm.button("Add…"))
        gm.tap_at(spot, spot)
        assert gm.page.evaluate("([x, y]) => Boolean(document.elementFromPoint(x, y).closest('label.switch'))", spot)
        expect(gm.page.locator("dialog input:checked")).to_have_count(0)
        gm.look()
        gm.tap_at(spot)
        expect(gm.page.locator("dialog input:checked")).to_have_count(1)


def test_no_banner_or_refusal_moves_a_button(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        service.do("score 30 Razor", "score 13 Wisp", "score 12 Glitch")
        gm, glitch = phone(service), seated(phone, service, "Glitch")
        glitch.page.reload()
        glitch.shows("Not your turn", "#alert", picture="player-waiting")
        call = glitch.page.locator(".hero").bounding_box()["y"]
        glitch.tap("#asleep")
        service.do("rescore 31 Glitch")
        glitch.shows("Your turn", "#alert")
        hear_nothing(glitch)
        assert glitch.page.locator(".hero").bounding_box()["y"] == call

        gm.tap("Wisp", "Edit…")
        gm.fill(Initiative="nonsense")
        places = [centre(gm.button(label)) for label in ("Close", "Save", "Remove")]
        gm.page.get_by_label("Initiative").first.press("Enter")
        gm.shows("must be a number and some d6", "dialog", picture="refused-form")
        assert [centre(gm.button(label)) for label in ("Close", "Save", "Remove")] == places


def lose_replies(one, service, route):
    """Each request gets through, and its reply is lost, until the list that this returns is cleared."""
    losing = [True]

    def lose(held):
        if not losing:
            return held.continue_()
        held.fetch(url=held.request.url.replace(one.site, f"http://127.0.0.1:{service.port}"))
        losing.append(True)
        return held.abort()

    one.page.route(route, lose)
    return losing


def test_a_tap_whose_answer_is_lost_is_shown_as_on_its_way_and_counts_once(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        service.do("score 30 Razor", "score 23 Wisp", "score 12 Glitch")
        wisp = phone(service, players_route(service))
        losing = lose_replies(wisp, service, "**/api/seats")
        wisp.tap("Wisp")
        eventually(lambda: len(losing) > 1, lambda: wisp.page.wait_for_timeout(20))
        losing.clear()
        wisp.shows("Wisp", "#me")

        losing = lose_replies(wisp, service, "**/api/command")
        wisp.tap("Dodge")
        wisp.shows("Still trying", "footer", picture="still-trying")
        wisp.tap("Dodge")
        eventually(lambda: len(losing) > 4, lambda: wisp.page.wait_for_timeout(50))
        expect(wisp.page.locator("#error")).to_be_hidden()
        losing.clear()
        expect(wisp.page.locator("footer .sending")).to_be_hidden()
        assert service.state()["combatants"][1]["score"] == 18


def test_a_card_that_is_gone_is_greyed_and_says_why_and_nothing_is_offered_for_nobody(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        service.do("system u13 jokers=0", "card 2S", "card 2H", "card 2D", "card 2C", "card KH")
        gm = phone(service)
        gm.tap("Card…")
        greyed = gm.page.locator("dialog [aria-disabled=true]")
        expect(greyed).to_have_text(["2", "Joker"])
        gm.tap("K")
        expect(greyed).to_have_text(["K♥\ufe0e"])
        gm.look()
        gm.tap_at(centre(greyed))
        gm.shows("has already been seen", "dialog", picture="greyed")
        gm.tap("Close")

        service.do("new party", *(f"out {name}" for name in ("Aria", "Bo", "Dax")))
        expect(gm.page.locator("#next")).to_be_disabled()
        expect(gm.button("Card…")).to_have_count(0)
        gm.tap("Encounters")
        gm.shows("The party")
        expect(gm.button("The foes")).to_have_count(0)


def test_a_hidden_ones_turn_is_a_private_prompt_on_every_tab(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml", "--seed", 1) as service:
        service.do("add side=foes hidden=yes initiative=29+0d6 Sniper", "score 30 Razor", "score 13 Wisp")
        service.do("score 12 Glitch")
        gm, razor = phone(service), seated(phone, service, "Razor")
        gm.tap("Log")
        razor.tap("End my turn")
        gm.shows("Only you see this", "footer", picture="private-elsewhere")
        gm.tap("Fight")
        gm.shows("Sniper", ".secret", picture="private")
        expect(razor.page.locator(".names")).not_to_contain_text("Razor")
        assert ("Sniper" in razor.page.content(), gm.page.evaluate("vibrations")) == (False, 1)
        time.sleep(1.2)  # a press just after a player's is taken for the same one
        gm.tap("#next")
        expect(gm.page.locator(".secret")).to_have_count(0)
        service.do("hide Razor")
        razor.shows("Your character is not shown just now")


def test_a_next_that_the_table_ignores_says_so_and_one_that_counts_does_not(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm = phone(service)
        # As the table answers a press that comes just after a card or a player has moved play on.
        gm.page.route("**/api/command", lambda route: route.fulfill(json=service.state()), times=1)
        gm.tap("#next")
        gm.shows("that press did not count", "#error")
        gm.tap("#next")
        gm.shows("Acting")
        expect(gm.page.locator("#error")).to_be_hidden()
