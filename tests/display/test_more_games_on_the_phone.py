"""The d20 games, the ten cards and a GM's own game, on both phones, in real Chromium."""

from tests.support.phone import needs_chromium
from tests.support.process import TOKEN, running
from tests.support.rig import request

pytestmark = needs_chromium


def seated(phone, service, name):
    link = request(service.port, "GET", "/api/invitation", token=TOKEN)[1]["link"]
    player = phone(service, "/#" + link.partition("#")[2])
    player.tap(name)
    player.shows(name, "#me")
    return player


def acting(service):
    return [actor["name"] for actor in service.state()["acting"]]


def test_in_dnd_each_player_rolls_in_two_taps_and_the_gm_taps_nothing(tmp_path, phone):
    with running(tmp_path / "state", "examples/dnd5e.toml", "--seed", 1) as service:
        gm, ann, bo = phone(service), seated(phone, service, "Ann"), seated(phone, service, "Bo")
        ann.shows("Throw 2d20, and tap the higher die", picture="dnd-player-roll")
        gm.shows("Roll for", picture="dnd-deal")
        bo.tap("15", "Send 15")
        ann.tap("20", "Send 20")
        ann.shows("Your turn!", picture="dnd-player-turn")
        assert (ann.taps, bo.taps, gm.taps, service.state()["hands"]["Bo"]) == (3, 3, 0, ["d20:15"])  # with the seat's
        gm.shows("Dragon has 3 legendary actions left", picture="dnd-fight")
        assert "legendary" not in bo.page.content()
        gm.tap("Ann")
        gm.shows("Alert", "dialog", picture="dnd-combatant")
        gm.tap("Bo (16)")
        bo.shows("Your turn!")
        gm.tap("Dragon", "Condition…", "Frightened", "Bo")
        gm.shows("By Bo's next turn", "dialog", picture="dnd-condition")
        gm.tap("Until it starts")
        bo.shows("Frightened until Bo starts")
        bo.tap("Ready")
        bo.shows("Act now")
        assert acting(service) == ["Dragon"]


def test_the_gm_taps_in_a_d20_and_mends_it(tmp_path, phone):
    with running(tmp_path / "state", "examples/pf2e.toml", "--seed", 1) as service:
        gm = phone(service)
        gm.tap("Dice…")
        gm.shows("Ann's die", "dialog", picture="pf2e-die")
        gm.tap("17")
        gm.done()
        gm.tap("d20: 17", "7")
        gm.done()
        assert service.state()["combatants"][0]["score"] == 14


def test_a_dragonbane_player_waits_from_their_phone(tmp_path, phone):
    with running(tmp_path / "state", "examples/dragonbane.toml") as service:
        ann = seated(phone, service, "Ann")
        gm = phone(service)
        gm.tap("Card…", "2")  # a suit would mean nothing
        gm.done()
        service.do("card 4S", "card 9D", "card 6C")
        ann.shows("Trade with Griffon (4)", picture="dragonbane-player")
        ann.tap("Bo (6)")
        ann.shows("Ann waits, and trades cards with Bo")
        assert acting(service) == ["Bo"]


def test_a_gm_describes_their_own_game_and_its_keys_are_in_the_form(tmp_path, phone):
    with running(tmp_path / "state", "examples/dragonbane.toml") as service:
        gm = phone(service)
        gm.tap("Table", "System")
        games = gm.page.locator("optgroup").evaluate_all("(groups) => groups.map((group) => group.label)")
        assert (games[:2], len(games), gm.page.locator("optgroup option").count()) == (
            ["Unlucky 13", "Shadowrun"],
            6,
            17,
        )
        gm.page.get_by_label("System").select_option("custom")
        gm.fill(Its_name="Night <b>City", such_as_d10="d10 * cool", Keys_that_part="luck")
        gm.tap("Use it from the next deal")
        gm.shows("at character 5", picture="custom-form")
        gm.fill(such_as_d10="d10 + d4 + cool")
        gm.tap("Use it from the next deal")
        gm.shows("Night <b>City", "#title")
        gm.tap("Ann", "Edit…")
        gm.fill(Cool="7", Luck="2")
        gm.shows("Luck", "dialog", picture="custom-combatant")
        gm.tap("Save")
        gm.done()
        gm.tap("Dice…", "9", "4")
        gm.done()
        gm.shows("score 20", picture="custom-deal")
        assert service.state()["hands"]["Ann"] == ["d10:9", "d4:4"]
