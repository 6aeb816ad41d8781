"""A portrait belongs to a character."""

import pytest

from companion.rules.refusal import Refusal
from companion.storage import portraits
from tests.display.gallery import drawn_face
from tests.support.play import Play, table_of, who


def faces(rig, token=True):
    return {row["name"]: row["portrait"] for row in rig.http("GET", "/api/state", token=token)[1]["view"]["rows"]}


def upload(rig, ground):
    return rig.http("POST", "/api/portrait", drawn_face(ground))[1]["portrait"]


def test_a_portrait_is_one_characters_through_a_new_name_an_undo_and_a_restart(rig):
    rig.boot(table_of("Ganger 1", "Ganger 2", who("Sniper", hidden=True)), screen=False)
    red, blue, secret = (upload(rig, ground) for ground in ("red", "blue", "black"))
    assert set(faces(rig).values()) == {""}
    rig.do(f"set portrait={red} Ganger 1", f"set portrait={red} Ganger 2", f"set portrait={secret} Sniper")
    rig.do(f"set portrait={blue} Ganger 1", "undo", "set name=Razor Ganger 1", 'set portrait="" Ganger 2')
    rig.shut_down()
    assert faces(rig.boot(screen=False), None) == {"Razor": red, "Ganger 2": ""}
    assert secret not in str(rig.http("GET", "/api/state", token=None))
    rig.do("undo")
    assert faces(rig, None) == {"Razor": red, "Ganger 2": red}
    assert [rig.http("GET", f"/api/portraits/{name}.jpg", token=None)[0] for name in (red, "*")] == [200, 404]


def test_at_the_limit_only_portraits_that_nothing_uses_give_way(monkeypatch):
    monkeypatch.setattr(portraits, "_MOST_PORTRAITS", 8)
    monkeypatch.setattr(portraits, "_FRESH", 2)
    game = Play().open(table_of("Aria"))
    journal = game.session.journal
    undone, *unused = (portraits.keep(journal, bytes([n])) for n in range(8))
    game.do(f"set portrait={undone} Aria", "undo")
    portraits.keep(journal, b"one more")
    assert [bool(portraits.picture(journal, one)) for one in (undone, *unused)] == [True, *[False] * 5, True, True]
    with pytest.raises(Refusal):
        for n in range(9):
            game.do(f"set portrait={portraits.keep(journal, bytes([n, n]))} Aria")


def test_a_portrait_of_a_saved_or_deleted_roster_never_gives_way(monkeypatch):
    monkeypatch.setattr(portraits, "_MOST_PORTRAITS", 4)
    monkeypatch.setattr(portraits, "_FRESH", 1)
    session = Play().open(table_of("Aria")).session
    old, new = (portraits.keep(session.journal, picture) for picture in (b"old", b"new"))
    for portrait in (old, new):
        session.library.keep("Camp", table_of(who("Orc", portrait=portrait)), replace=True)
    for n in range(9):
        portraits.keep(session.journal, bytes([n]))
    assert [portraits.picture(session.journal, portrait) for portrait in (old, new)] == [b"old", b"new"]


def test_a_revised_sheet_keeps_the_portraits_of_the_characters_that_it_replaces(rig):
    face, sheet = "a" * 32, b"name,side,reaction\nBlade,party,9\nOrc,foes,2\n"
    rig.boot(screen=False).do(f"add portrait={face} Blade", f"add side=foes portrait={face} Orc", "save all Gate")
    for query in ("&save=Gate&replace", ""):
        assert rig.http("POST", f"/api/roster?name=p.csv{query}", sheet)[0] == 200
    assert [one.portrait for one in rig.core.session.journal.rosters["Gate"].sheets] == [face, face]
    assert [one.sheet.portrait for one in rig.core.session.fight.roster] == [face, ""]  # that Orc is another
