import http.client
import json

import pytest

from display.web.broadcast import MOST_STREAMS
from tests.support.play import table_of, who

AMBUSH = table_of("Aria", "Bo", who("Sniper", hidden=True))
NEXT = {"command": "next"}


def listen(rig, token=None):
    link = http.client.HTTPConnection("127.0.0.1", rig.service.server.port, timeout=30)
    link.request("GET", "/api/events", headers={"Authorization": f"Bearer {token}"} if token else {})
    response = link.getresponse()
    response.link = link
    return response


def next_state(stream):
    return json.loads(next(line for line in stream if line.startswith(b"data: "))[6:])


def test_the_gm_sees_all_and_the_players_see_no_secret(rig):
    rig.boot(AMBUSH)
    assert rig.http("POST", "/api/command", {"command": "in Sniper"})[0] == 409
    gm = rig.http("GET", "/api/state")[1]
    assert (list(gm["hands"]), gm["error"]) == (["Aria", "Bo", "Sniper"], "Sniper is in the fight already")
    for token in (None, "wrong", "é"):
        status, state = rig.http("GET", "/api/state", token=token)
        assert (status, list(state["hands"]), state["error"]) == (200, ["Aria", "Bo"], None)
        assert "Sniper" not in str(state) and rig.service.token.value not in str(state)


@pytest.mark.parametrize(
    "route",
    [
        "POST /api/command",
        "POST /api/roster",
        "POST /api/token",
        "GET /api/camera.jpg",
        "GET /api/camera",
        "GET /api/log.csv",
        "GET /api/odds/sr",
    ],
)
def test_nothing_without_the_token(rig, route):
    rig.boot(AMBUSH)
    assert [rig.http(*route.split(), NEXT, token)[0] for token in (None, "wrong")] == [401, 401]
    assert rig.state["revision"] == 0


def test_a_double_tap_or_a_retry_acts_once(rig):
    rig.boot(AMBUSH)
    answers = [
        rig.http("POST", "/api/command", order)
        for order in (*[NEXT | {"revision": 0}] * 2, *[NEXT | {"id": "x", "revision": 1}] * 2)
    ]
    assert [(status, state["revision"]) for status, state in answers] == [(200, 1), (409, 1), (200, 2), (200, 2)]
    assert "stale" in answers[1][1]["error"]


def test_bad_bodies(rig):
    rig.boot(AMBUSH)
    bodies = [
        b"",
        b"next",
        b"[]",
        b'{"command": 5}',
        b'{"command": "next", "revision": "1"}',
        b'{"command": "\xff"}',
        b'{"x":' + b"[" * 50_000,
        b" " * 70_000,
    ]
    assert [rig.http("POST", "/api/command", body)[0] for body in bodies] == [400] * 7 + [413]


def test_updates_are_pushed_and_a_crowd_never_locks_out_the_gm(rig):
    rig.boot(AMBUSH)
    phones = [listen(rig) for _ in range(MOST_STREAMS["players"])]
    extra, gm = listen(rig), [listen(rig, rig.service.token.value) for _ in range(MOST_STREAMS["gm"] + 1)]
    assert (extra.status, b"open already" in extra.read()) == (503, True)
    assert [next_state(phone)["revision"] for phone in (*phones, gm[-1])] == [0] * (len(phones) + 1)
    assert rig.http("POST", "/api/command", NEXT)[0] == 200
    assert [next_state(phone)["revision"] for phone in (*phones, gm[-1])] == [1] * (len(phones) + 1)
    phones[0].close(), phones[0].link.close()
    assert rig.until(lambda: listen(rig).status == 200)


def test_the_token_is_kept_and_can_be_renewed(rig):
    old = rig.boot(AMBUSH).service.token.value
    rig.shut_down()
    assert rig.boot(AMBUSH).service.token.value == old
    assert (rig.state_dir / "token").stat().st_mode & 0o077 == 0
    stream = listen(rig, old)
    new = rig.http("POST", "/api/token")[1]["token"]
    stream.read()  # it ends
    assert [rig.http("POST", "/api/command", NEXT, token)[0] for token in (old, new)] == [401, 200]


def test_an_uploads_notices_are_for_the_gm_alone(rig):
    rig.boot(AMBUSH)
    status, answer = rig.http("POST", "/api/roster?name=foes.csv", b"7,Orc")
    assert (status, answer["columns"]) == (400, {"1": ["7"], "2": ["Orc"]})
    state = rig.http("POST", "/api/roster?name=foes.csv&column=2", b"7,Orc")[1]
    assert (list(state["hands"]), state["view"]["notice"]) == (["Orc"], "Foes.csv: this column is ignored: number 1")
    assert "ignored" not in rig.screen


def test_a_roster_by_upload(rig):
    rig.boot(AMBUSH)
    status, answer = rig.http("POST", "/api/roster?name=foes.csv", b"name;dice\nOrc;lots")
    assert (status, answer["error"].startswith("foes.csv: row 2 (Orc): dice")) == (400, True)
    assert list(rig.http("POST", "/api/roster?name=foes.csv&join", b"name\nOrc")[1]["hands"]) == [
        "Aria",
        "Bo",
        "Sniper",
        "Orc",
    ]
    assert list(rig.http("POST", "/api/roster?name=foes.csv", b"name\nOrc")[1]["hands"]) == ["Orc"]
