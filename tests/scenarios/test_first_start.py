"""The guide that leads from a blank table to a first deal."""

import pytest

from companion.storage.rows import KEPT
from companion.views import audiences
from tests.support.play import table_of


def step(rig):
    rig.settle()
    return rig.core.guide.step


def test_each_step_ends_when_its_device_is_heard_from(rig):
    rig.fit_ribbon()
    rig.tower.plug()
    rig.boot(tower=str(rig.tower.path))
    assert "Join with" in rig.screen and "/gm#" in audiences.for_table(rig.core.status()).code.link
    rig.http("GET", "/api/state")
    assert step(rig) == "camera"
    rig.lay("KH", 300 + 270j)
    rig.until(lambda: "The view is good" in rig.screen)
    rig.tap("guide next")
    rig.shut_down()
    assert step(rig.boot(tower=str(rig.tower.path))) == "button"
    rig.push()
    assert step(rig) == "die" and "The button works" in rig.screen
    rig.tower.send(b"ROLL 7\n")
    rig.until(lambda: "The tower read a 7" in rig.screen)
    assert (step(rig), rig.state["revision"], rig.state["error"], rig.core.board.notice) == ("party", 0, None, None)
    rig.do("add Aria", "add Bo", "guide next")
    assert step(rig) == "deal" and "DEAL TO Aria" in rig.screen
    rig.frames(3)
    rig.deal("9S", 650 + 270j)
    assert (step(rig), rig.state["hands"]["Aria"]) == (None, ["9S"])
    rig.do("undo", "undo", "undo")
    rig.shut_down()
    assert step(rig.boot()) is None


@pytest.mark.parametrize("skip", [lambda rig: rig.tap("guide next"), lambda rig: rig.keys(" "), lambda rig: rig.push()])
def test_every_step_can_be_skipped_with_no_phone(rig, skip):
    rig.boot()
    for expected in ("join", "camera", "button", "die", "party"):
        assert step(rig) == expected
        skip(rig)
    assert (step(rig), rig.core.pages.page, rig.state["error"]) == (None, "table", None)
    assert not rig.core.session.enter("guide next", "phone") and rig.state["error_code"] == "no-guide"


def test_it_never_holds_up_a_gm_who_just_plays(rig):
    rig.boot().do("guide next", "add Aria", "add Bo")
    assert (step(rig), rig.core.pages.page) == ("party", "table")
    rig.push()
    assert step(rig) is None and rig.acting


def test_whoever_brings_a_table_or_has_played_here_gets_none(rig):
    assert step(rig.boot(table_of("Aria"))) is None
    rig.do("remove Aria")
    rig.core.session.journal.change({(KEPT, "guide"): None})  # as from a release that had no guide
    rig.shut_down()
    assert step(rig.boot()) is None
