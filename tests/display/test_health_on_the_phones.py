"""Health, groups, counters and notes on both phones, in real Chromium, with their taps counted."""

from tests.display.test_more_games_on_the_phone import seated
from tests.support.phone import NASTY, needs_chromium
from tests.support.process import running

pytestmark = needs_chromium


def of(service, name):
    return next(one for one in service.state()["combatants"] if one["name"] == name)


def taps_for(phone, *labels):
    before = phone.taps
    phone.tap(*labels)
    phone.done()
    return phone.taps - before


def member(number):
    return f"#sheet .members button:nth-child({number})"


def test_a_dnd_fight_with_nothing_on_paper(tmp_path, phone):
    with running(tmp_path / "state", "examples/dnd5e.toml", "--seed", 1) as service:
        service.do("add side=foes auto=yes hp=40 count=3 Orcs", "score 30 Ann", "score 29 Bo")
        gm, bo = phone(service), seated(phone, service, "Bo")
        assert taps_for(gm, "Dragon", "3", "7", "Damage") == 4
        gm.tap("Orcs")
        gm.shows("40 hp each", "dialog", picture="health-group")
        assert 1 + taps_for(gm, member(2), "3", "7", "Damage") == 5
        assert (of(service, "Dragon")["hp"], [one["hp"] for one in of(service, "Orcs")["members"]]) == (
            141,
            [40, 3, 40],
        )
        bo.shows("badly hurt: #2", picture="health-player")
        assert "141" not in bo.page.content() and "AC 18" not in bo.page.content()

        before = gm.taps
        gm.tap("Several…", "Ann", "Bo", "Bo", "Dragon", "Dragon", '#sheet .targets button:text-is("#1")', "2", "9")
        gm.shows("Bo ½", "dialog", picture="health-several")
        assert gm.taps - before + taps_for(gm, "Damage") == 10
        assert [of(service, name)["hp"] for name in ("Ann", "Bo", "Dragon")] == [2, 30, 127]

        bo.tap("Health and conditions…", "3", "5")
        bo.shows("30/44 hp", "dialog", picture="health-own")
        bo.tap("Damage")
        gm.tap("Use 2")
        gm.shows("Dragon has 1 legendary action left")
        service.do("next")
        bo.shows("make a death save", picture="health-death-save")
        gm.shows("make a death save", picture="health-fight")
        bo.tap("A 1", "Take back", "Success")
        gm.shows("1✓ 0✗")

        gm.tap("Dragon", "Edit…")
        gm.fill(Notes=f"AC 18\n{NASTY}")
        gm.tap("Save")
        gm.done()
        while service.state()["acting"][0]["name"] != "Dragon":
            service.do("next")
        gm.shows(NASTY, ".notes", picture="health-notes")
        service.do("end")
        assert taps_for(gm, "The party rests") == 1
        bo.shows("44/44 hp")


def test_ten_extras_and_a_benny(tmp_path, phone):
    with running(tmp_path / "state", "examples/savage-worlds.toml") as service:
        service.do("set count=10 Bandits", *(f"card {card}" for card in ("KS", "QS", "3D", "2C", "9C")))
        gm, doc = phone(service), seated(phone, service, "Doc")
        assert taps_for(gm, "Bandits", member(4), "Shaken") == 3
        assert taps_for(gm, "Bandits", member(9), "Falls") == 3
        gm.tap("Bandits")
        gm.shows("Shaken", member(4), picture="health-extras")
        members = of(service, "Bandits")["members"]
        assert [(n, one["out"]) for n, one in enumerate(members, 1) if one["conditions"] or one["out"]] == [
            (4, False),
            (9, True),
        ]
        doc.shows("Spend 1 (3 left)", picture="health-bennies")
        assert taps_for(doc, "Benny: a new card") == 1
        gm.tap("Close", "Doc")
        gm.shows("bennies2", "dialog", picture="health-counter")
        gm.tap("bennies +1")
        doc.shows("Spend 1 (3 left)")
        assert service.state()["awaiting_for"] == "Doc"
        service.do('counter "silver -1 shot" 30 Doc')
        doc.tap('#stage section:has(> h2:text-is("silver -1 shot")) button:text-is("Spend more…")', "1", "2", "Spend")
        doc.shows("Spend 1 (18 left)", picture="health-spent")
