"""The d20 games and the ten cards at the table: by touch, the tower and the camera."""

from display.screen.controls import Menu
from tests.support.play import table_of, who


def test_a_d20_is_tapped_typed_and_sent_by_a_tower(rig):
    rig.tower.plug()
    rig.boot(table_of("Ann", "Bo", who("Cy", advantage=True), "Dee", system="dnd5e"), tower=str(rig.tower.path))
    for target in (Menu("row", "Ann"), Menu("row", "Ann", "Die, 1 to 20"), "roll d20:19 Ann"):
        rig.tap(target)
    rig.keys("1", "2", "\r")
    rig.tower.send(b"ROLL d20 17\nROLL d12 3\nROLL 20\nROLL d20 1\n")
    rig.until(lambda: rig.acting)
    assert ([one["score"] for one in rig.state["combatants"]], rig.acting) == ([19, 12, 20, 1], ["Cy"])
    assert rig.state["hands"]["Ann"] == ["d20:19"]


def test_the_camera_deals_the_ten_cards_and_a_wait_is_tapped(rig):
    rig.fit_ribbon()
    rig.boot(table_of("Ann", who("Griffon", cards=2), "Bo", system="dragonbane"))
    rig.deal("2H", 150 + 150j)
    for card, at, why in (("QS", 150 + 400j, "not among the ten cards"), ("2C", 400 + 400j, "same rank")):
        rig.lay(card, at)
        rig.until(lambda why=why: why in rig.screen)
    for card, at in (("4S", 350 + 150j), ("9D", 550 + 150j), ("6C", 750 + 150j)):
        rig.deal(card, at)
    for target in (Menu("row", "Ann"), 'trade "Bo" Ann'):
        rig.tap(target)
    assert (rig.acting, rig.state["hands"]) == (["Bo"], {"Ann": ["6C"], "Griffon": ["4S", "9D"], "Bo": []})
