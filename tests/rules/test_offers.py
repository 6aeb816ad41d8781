"""No button is offered that would be refused."""

import random

import pytest

from companion.core import Core
from companion.rules.round.conditions import MOST_CONDITIONS
from companion.storage.journal import Journal
from companion.views import audiences, phones
from display.screen.controls import Controls, Menu
from tests.rules.test_properties import ROSTER, any_command
from tests.support.faces import DECK
from tests.support.play import table_of
from tests.support.variants import VARIANTS


def commands_in(view):
    for row in view.rows:
        gives = (action for action in view.conditions if action.label not in row.barred_conditions)
        yield from (f"{action.command} {row.name}" for action in (*row.actions, *gives))
        for menu in row.menus:
            yield from (f"{action.command} {row.name}" for action in view.menus[menu][::7])
    if view.may_next:
        yield "next"
    if view.card_pad:
        yield next(f"card {card}" for card in (*DECK[::3], *DECK) if card not in view.barred_cards)
    if view.pad and view.pad.before == "roll ":
        yield "roll 4"


@pytest.mark.parametrize("variant", VARIANTS)
def test_whatever_is_offered_would_be_accepted(variant):
    rng, tried = random.Random(variant), 0
    core = Core(Journal(), table_of(*ROSTER, **VARIANTS[variant]), 1, lambda: 0)
    session, token = core.session, core.players.seat("Aria")
    core.pages.hear_the_gm()
    for _ in range(40):
        while not session.enter(any_command(rng, session.fight), "phone"):
            pass
        status = core.status()
        commands = [session.read(line, "phone") for line in commands_in(audiences.for_gm(status))]
        commands += [session.read(line, "screen") for line in commands_in(audiences.for_table(status))]
        for seat in filter(None, phones.for_players(status).seats.taken.values()):
            lines = [action.command for action in seat.actions] + ["next"] * seat.may_end_turn
            commands += [core.players.read(line, token) for line in lines]
        for command in {command.typed: command for command in commands}.values():
            session.rehearse(command)
            tried += 1
    assert tried > 500


def test_hold_is_not_offered_to_someone_whose_own_turn_is_next():
    core = Core(Journal(), table_of("A", "B", system="sr2"), 1)
    for line in ("score 25 A", "score 3 B"):
        assert core.session.enter(line, "phone")
    assert "Hold" not in [action.label for action in audiences.for_gm(core.status()).rows[0].actions]
    assert core.session.enter("hold then=next A", "phone")
    view = audiences.for_gm(core.status())
    assert ("holding" in view.rows[0].badges, view.next_hint) == (True, "ends the hold of A")


def test_the_touch_screen_offers_each_usual_condition_to_those_who_lack_it():
    core, controls = Core(Journal(), table_of("A", "B"), 1), Controls()
    assert core.session.enter("condition prone 2 A", "phone")
    view = audiences.for_table(core.status())

    def buttons_for(name):
        controls.choose(Menu("row", name), view)
        return dict(controls.menu_of(view)[1])

    first, second = buttons_for("A"), buttons_for("B")
    assert (first["◆ End prone"], "◆ Prone" in first, first["Out"]) == ('clear "prone" A', False, "out A")
    assert (first["◆ Slowed"], second["◆ Prone"]) == ('condition "Slowed" 0 A', 'condition "Prone" 0 B')


def test_no_condition_is_offered_to_someone_who_bears_the_most():
    core = Core(Journal(), table_of("A", "B"), 1)
    for number in range(MOST_CONDITIONS):
        assert core.session.enter(f"condition curse{number} 0 A", "phone")
    view = audiences.for_gm(core.status())
    assert [row.barred_conditions for row in view.rows] == [tuple(action.label for action in view.conditions), ()]
