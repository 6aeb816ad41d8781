"""The GM's page with an old link, or a table that is slow or gone, in real Chromium."""

import signal

from playwright.sync_api import expect

from tests.support.devices import eventually
from tests.support.phone import needs_chromium
from tests.support.process import running

pytestmark = needs_chromium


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


def test_an_old_link_keeps_the_good_token_and_a_stranger_gets_nothing(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm, stranger = phone(service), phone(service, "/gm#%E0wrong")
        stranger.shows("is not known as the GM's", picture="stranger")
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


def test_a_reply_that_comes_late_does_not_put_back_an_older_view(tmp_path, phone):
    with running(tmp_path / "state", "examples/u13.toml") as service:
        gm, held, direct = phone(service), [], f"http://127.0.0.1:{service.port}/api/command"
        gm.page.route("**/api/command", lambda route: held.append((route, route.fetch(url=direct))))
        gm.tap("Table", "30 s")
        gm.shows("✓ 30 s")
        route, reply = eventually(lambda: held, lambda: gm.page.wait_for_timeout(20))[0]
        service.do("timer 90")
        gm.shows("✓ 90 s")
        gm.page.evaluate("document.querySelector('#error').hidden = false")  # taking in a reply hides it again
        route.fulfill(response=reply)
        expect(gm.page.locator("#error")).to_have_js_property("hidden", True)
        gm.shows("✓ 90 s")
