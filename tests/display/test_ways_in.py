"""How the GM and the players get in, and back in, in real Chromium."""

from playwright.sync_api import expect

from tests.display.test_evenings import players_route, seated
from tests.support.phone import needs_chromium
from tests.support.process import running

pytestmark = needs_chromium


def test_the_gm_is_asked_for_a_pin_until_there_is_one_and_gets_in_by_it(tmp_path, phone):
    with running(tmp_path / "state") as service:
        gm, other = phone(service), phone(service, "/")
        other.page.get_by_role("link", name="I am the GM").tap()
        other.shows("No PIN is set", picture="no-pin")
        expect(gm.page.locator(".reminding")).to_be_in_viewport()
        gm.tap("Choose one…")
        for pin, again, refusal in (("4711", "4712", "not the same"), ("47", "47", "4 to 12")):
            gm.fill(A_PIN=pin, The_same=again)
            gm.tap("Set the PIN")
            expect(gm.page.locator("dialog .notice")).to_contain_text(refusal)
        gm.shows("Choose a PIN", picture="choosing-pin")
        gm.fill(A_PIN="4711", The_same="4711")
        gm.tap("Set the PIN")
        expect(gm.page.locator(".reminding")).to_have_count(0)

        other.fill(Your_PIN="1234")
        other.tap("Let me in")
        other.shows("PIN", "#error", picture="login")
        other.page.locator("#error").tap(trial=True)  # which fails if anything lies over it
        other.fill(Your_PIN="4711")
        other.tap("Let me in")
        other.shows("Encounters", "nav")
        other.tap("Table", "Players", "Sign this phone out…")
        other.page.wait_for_timeout(450)  # or it is taken for a double tap
        other.page.get_by_role("button", name="Sign out", exact=True).tap()
        other.shows("This phone is not known as the GM's")


def test_a_seat_comes_back_by_itself_after_the_browser_has_wiped_the_pages_storage(tmp_path, phone):
    with running(tmp_path / "state", "examples/sr5.toml") as service:
        razor = seated(phone, service, "Razor")
        (cookie,) = razor.page.context.cookies()
        assert (cookie["httpOnly"], cookie["sameSite"], cookie["path"]) == (True, "Strict", "/api/seats/mine")
        razor.page.evaluate("localStorage.clear()")
        razor.page.reload()
        razor.tap("9", "Send")
        razor.shows("Your initiative is 21")
        service.do("free Razor")
        razor.page.evaluate("localStorage.clear()")
        razor.page.reload()
        razor.shows("Who are you?", "#me")


def test_a_taken_seat_cannot_be_tapped_and_one_who_watches_does_not_look_seated(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        seated(phone, service, "Aria")
        again, watcher = phone(service, players_route(service)), phone(service, "/")
        again.shows("Taken. If it is yours", picture="player-taken")
        expect(again.button("Aria")).to_have_count(0)
        service.do("free Aria")
        again.tap("Aria")
        expect(again.page.locator("#me bdi")).to_have_text("Aria")
        watcher.tap("#me", "Aria")
        watcher.shows("Watching Aria", "#me")
        watcher.shows("You have no seat", picture="player-watching")


def test_a_new_code_takes_the_dead_one_from_a_television_and_from_a_second_gm(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        dead = players_route(service)
        television, gm = phone(service, dead, (1920, 1080)), phone(service)
        gm.tap("Table", "Players")
        gm.shows(dead)
        expect(television.page.locator(".code")).to_be_visible()
        service.do("seats reset")
        gm.shows(players_route(service))
        expect(television.page.locator(".code")).to_have_count(0)
        with television.page.expect_response("**/api/invitation") as asked:
            television.page.reload()
        assert asked.value.status == 401
