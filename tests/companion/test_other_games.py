"""The cameras and the tower in games that take other dice or fewer cards, or none."""

import pytest

from companion.rules.cards import PIPS
from companion.rules.refusal import Refusal
from companion.rules.system import CardSystem, Claim, Readout, System
from companion.rules.systems.registry import SYSTEMS
from companion.views import phrases
from hardware.tower_lines import Heard
from tests.support.play import table_of
from tests.support.sightings import Table


class Plain(System):
    name = title = "made-up"

    def claims(self, fight, id, entry):
        return [Claim(id)]

    def readout(self, fight):
        return Readout()


class OnDice(Plain):
    bare_die, takes_cards = None, False

    def __init__(self, *dice):
        self.dice = dice

    def owed(self, round, entry):
        return len(self.dice)

    def dice_owed(self, round, id):
        thrown = [face.sides for face in round.entries[id].hand]
        return [sides for sides in self.dice if sides not in thrown]


class OnTenCards(Plain, CardSystem):
    dice = ()

    def is_spent(self, round, card):
        return any(shown.rank == card.rank for shown in round.drawn.real)

    def admit(self, fight, face, id, doubtful=False, instead_of=None):
        if PIPS.get(face, 99) > 10 or self.is_spent(fight.round, face):
            raise Refusal("already-seen", face=face)
        return super().admit(fight, face, id, doubtful)


@pytest.fixture
def playing(monkeypatch):
    def seat(system):
        monkeypatch.setitem(SYSTEMS, system.name, system)
        return Table(table_of(*"ABC", system=system.name))

    return seat


def hear(table, *heard):
    table.throw()  # the camera has a picture
    table.core.tower.hear(Heard(*heard))
    table.core.loop.step()


def test_no_camera_reads_a_d20_and_nothing_is_said_of_cards(playing):
    table = playing(OnDice(20))
    table.throw("d20")
    table.throw("d12:7")
    table.lay("KH", "7S?")
    assert (table.core.dice.wanted(), table.seen, table.view.notice) == (False, ([""] * 3, None), "")


@pytest.mark.parametrize(("dice", "seen"), [((20,), "d20"), ((20,), "d12:7"), ((10, 6), "d10")])
def test_a_drop_asks_for_the_face_that_no_camera_can_read(playing, dice, seen):
    table = playing(OnDice(*dice))
    hear(table, "drop")
    assert table.view.notice == phrases.DIE_FELL
    table.throw(seen)
    assert (table.hands[0], table.view.notice, table.view.pad.urgent) == ("", phrases.DIE_FELL, True)


def test_a_towers_bare_number_is_of_the_die_that_is_owed(playing):
    table = playing(OnDice(20, 6))
    for number in "17", "17", "4":
        hear(table, "roll", number)
    assert table.hands[:2] == ["d20:17 d6:4", ""]


def test_of_a_mixed_roll_the_camera_counts_what_it_can_read(playing):
    table = playing(OnDice(10, 6, 12))
    table.throw("d10", "d6:4", "d12:9")
    table.throw("d6:2")
    assert (table.hands[:2], table.view.notice) == (["d6:4 9", ""], "A rolled 4 and 9")


def test_the_stand_in_for_a_die_is_one_of_its_own_kind(playing):
    table = playing(OnDice(10, 6))
    table.throw("d6:4?")
    table.do("next", "answer 5")
    assert table.hands[0].startswith("d10:") and table.hands[0].endswith("d6:5")


def test_a_card_is_asked_about_whichever_ranks_are_spent(playing):
    table = playing(OnTenCards())
    table.lay("AH", "2H", "7S?")
    assert table.view.question.note == "For C"


@pytest.mark.parametrize(("card", "is_refused"), [("JS", True), ("7S", True), ("7H", False)])
def test_a_card_that_the_rules_refuse_is_told_of_unless_it_is_one_that_was_shown(playing, card, is_refused):
    table = playing(OnTenCards())
    table.lay("7H", card)
    assert (table.hands, table.view.alarm) == (["7H", "", ""], is_refused)
