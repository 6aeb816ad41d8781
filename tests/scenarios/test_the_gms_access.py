"""Who gets the GM's code, and what the table's keys can do."""

import pytest

from companion.inputs.controls import pages
from companion.inputs.controls.pages import ABOUT_SECONDS, RECOVERY_SECONDS, RECOVERY_SECONDS_WITH_A_PIN
from companion.inputs.controls.pages import only_this_machine_reaches as really_only_this_machine_reaches
from companion.views import audiences
from tests.support.play import table_of, who

AMBUSH = table_of("Aria", "Bo", who("Sniper", hidden=True, side="foes"), system="d6")


def shown_link(rig):
    code = audiences.for_table(rig.core.status()).code
    return code.link if code else ""


def gm_state(rig):
    state = rig.http("GET", "/api/state")[1]
    rig.settle()
    return state


def types(rig, line):
    rig.keys(*f":{line}\r")


def wait(rig, seconds):
    rig.now += seconds
    rig.settle()


def log_in(rig, pin):
    return rig.http("POST", "/api/login", {"pin": pin}, token=None)


@pytest.fixture
def joined(rig):
    assert "/gm#" in shown_link(rig.boot(AMBUSH))
    gm_state(rig)
    return rig


def test_once_a_gm_has_joined_only_their_phone_can_show_their_code(joined):
    for _ in range(2):
        joined.keys("q")
        assert "/gm#" not in shown_link(joined) and "Only the GM's phone can show" in joined.screen
        joined.shut_down()
        joined.boot(AMBUSH)
    joined.do("show phone")
    assert joined.service.token.value in shown_link(joined)
    wait(joined, 121)
    assert "/gm#" not in shown_link(joined)


def test_on_loopback_the_screen_shows_no_code_and_says_why(rig, monkeypatch):
    monkeypatch.setattr(pages, "only_this_machine_reaches", really_only_this_machine_reaches)
    assert (shown_link(rig.boot()), "--listen" in rig.screen) == ("", True)
    rig.keys("p")
    assert (shown_link(rig), rig.state["error_code"]) == ("", "no-phone-can-join")


def test_the_pin_lets_the_gm_in_even_after_a_restart_and_is_in_no_state_or_file(joined):
    assert (log_in(joined, "")[0], gm_state(joined)["setup"]["has_pin"]) == (401, False)
    assert joined.http("POST", "/api/pin", {"pin": "80471193"}, token=None)[0] == 401
    assert joined.http("POST", "/api/pin", {"pin": "123"}) == (400, {"error": "a PIN has 4 to 12 digits"})
    status, state = joined.http("POST", "/api/pin", {"pin": "80471193"})
    assert (status, state["setup"]["has_pin"], "80471193" in str(state)) == (200, True, False)
    joined.shut_down()
    assert not any(b"80471193" in path.read_bytes() for path in joined.state_dir.iterdir() if path.is_file())
    assert log_in(joined.boot(AMBUSH), "80471193") == (200, {"token": joined.service.token.value})


def test_wrong_pins_start_a_wait_that_doubles_and_outlasts_a_restart_and_the_gm_is_told(joined):
    joined.http("POST", "/api/pin", {"pin": "4711"})
    assert [log_in(joined, f"000{n}")[0] for n in range(5)] == [401] * 5
    assert log_in(joined, "4711")[0] == 429
    assert "Wrong PINs so far: 5" in gm_state(joined)["view"]["notice"] and "PIN" not in joined.screen
    joined.shut_down()
    assert log_in(joined.boot(AMBUSH), "0000")[0] == 401
    wait(joined, 119)
    assert log_in(joined, "4711")[0] == 429
    wait(joined, 2)
    assert log_in(joined, "4711")[0] == 200


@pytest.mark.parametrize(("pin", "seconds"), [("", RECOVERY_SECONDS), ("4711", RECOVERY_SECONDS_WITH_A_PIN)])
def test_a_gm_with_no_phone_and_no_pin_in_mind_gets_in_at_the_screen_after_a_wait(joined, pin, seconds):
    joined.http("POST", "/api/pin", {"pin": pin})
    old = joined.service.token.value
    types(joined, "recover")
    assert joined.state["error_code"] == "phone-is-about"
    wait(joined, ABOUT_SECONDS)
    types(joined, "recover")
    wait(joined, seconds - 2)
    assert "locked out" in joined.screen and "/gm#" not in shown_link(joined)
    wait(joined, 3)
    new = shown_link(joined).partition("/gm#")[2]
    assert [joined.http("POST", "/api/command", {"command": "next"}, token)[0] for token in (old, new)] == [401, 200]
    assert log_in(joined, pin)[0] == 401


def test_a_gm_who_has_their_phone_after_all_stops_a_recovery(joined):
    wait(joined, ABOUT_SECONDS)
    types(joined, "recover")
    assert "is lost" in gm_state(joined)["setup"]["recovery"]
    joined.http("POST", "/api/command", {"command": "next"})
    wait(joined, RECOVERY_SECONDS + 1)
    assert "/gm#" not in shown_link(joined)


def test_while_the_phone_is_about_the_keys_neither_reveal_nor_read_nor_change_what_is_the_gms(joined):
    joined.do("save foes Room9")
    before = gm_state(joined)
    lines = ["unveil", "REVEAL Sniper", "set hidden=no Sniper", "load Room9", "join Room9", "start Room9", "new party"]
    lines += ["add hidden=yes Spy"]
    for line in [*lines, "save all Room9", "forget Room9", "out Sniper", "wound 3 Sniper", "seats reset"]:
        assert not joined.core.session.enter(line, "screen"), line
        joined.settle()
        assert "Sniper" not in joined.screen and "Room9" not in str(audiences.for_table(joined.core.status()))
    after = gm_state(joined)
    assert (after["revision"], after["setup"]) == (before["revision"], before["setup"])


def test_the_tables_undo_takes_back_what_the_table_saw_and_leaves_the_gms_secrets(joined):
    joined.do("wound 1 Bo", "wound 2 Sniper")
    joined.push(pin=27)
    assert [one.member().harm.get("wound", 0) for one in joined.core.session.fight.roster] == [0, 0, 2]
    joined.keys("r")
    assert [one.member().harm.get("wound", 0) for one in joined.core.session.fight.roster] == [0, 1, 2]
    joined.do("reveal Sniper", "undo")
    joined.keys("r")
    joined.do("hide Bo")
    joined.keys("u")
    assert joined.core.session.fight.hidden() == {2, 3}


def test_with_the_phone_away_the_keys_are_the_gms_and_the_phone_is_told_of_a_reveal(joined):
    wait(joined, ABOUT_SECONDS)
    types(joined, "unveil")
    assert "Sniper" in joined.screen
    joined.keys("u")
    gm_state(joined)
    assert "someone revealed the hidden" in gm_state(joined)["view"]["notice"]


def test_the_gm_is_told_when_the_tables_undo_takes_a_hidden_turn_back_too(joined):
    joined.do("score 4 Sniper", "score 6 Aria", "score 1 Bo", "next", "hold Sniper")
    joined.keys("u")
    assert "also took back what you had done since: Sniper holds an action" in gm_state(joined)["view"]["notice"]
    assert (joined.acting, "Sniper" in joined.screen) == (["Aria"], False)
