"""A command carries what its sender was looking at."""

import pytest

from tests.support.play import table_of, who

PARTY = table_of("Aria", "Bo", "Cy", who("Sniper", hidden=True), system="sr5")
DEALT = ("score 9 Sniper", "score 25 Aria", "score 15 Bo", "score 5 Cy")


def look(rig, token=True):
    rig.settle()
    return rig.http("GET", "/api/state", token=token)[1]


def tap(rig, command, state, token=True, **more):
    status, answer = rig.http("POST", "/api/command", {"command": command, "seen": state["moment"], **more}, token)
    return answer["error_code"] if status != 200 else "done"


@pytest.mark.parametrize(
    ("before", "meanwhile", "command", "outcome"),
    [
        ((), ["score 25 Aria"], "score 15 Bo", "done"),
        ((), ["score 25 Aria"], "roll d6:4", "stale"),
        ((), ["score 1 Sniper", "score 1 Aria", "score 0 Bo", "score 0 Cy", "next"], "score 15 Bo", "stale"),
        (DEALT, ["wound 1 Cy"], "next", "done"),
        (DEALT, ["next"], "next", "stale"),
        (DEALT, ["next"], "wound +1 Cy", "done"),
        (DEALT, ["wound 1 Cy"], "undo", "stale"),
        (DEALT, ["next"] * 7, "rescore 4 Cy", "stale"),
        (DEALT, ["new"], "wound +1 Cy", "stale"),
        ((*DEALT, "next", "next"), ["next"], "next", "stale"),
    ],
)
def test_a_tap_is_refused_only_if_it_would_now_do_something_else(rig, before, meanwhile, command, outcome):
    rig.boot(PARTY, screen=False).do(*before)
    state = look(rig)
    rig.do(*meanwhile)
    assert tap(rig, command, state) == outcome


def test_what_the_gm_does_in_secret_makes_no_players_tap_stale(rig):
    rig.boot(PARTY, screen=False).do(*DEALT)
    token, state = rig.core.players.seat("Aria"), look(rig, None)
    rig.do("wound 3 Sniper")
    assert tap(rig, "next", state, token, revision=state["revision"]) == "done"


def test_a_retry_acts_once_even_across_a_restart(rig):
    rig.boot(PARTY, screen=False).do(*DEALT)
    state = look(rig)
    assert [tap(rig, "interrupt 5 Aria", state, id="x7") for _ in range(2)] == ["done", "done"]
    rig.shut_down()
    assert tap(rig.boot(PARTY, screen=False), "interrupt 5 Aria", state, id="x7") == "stale"
    assert rig.state["combatants"][0]["score"] == 20
