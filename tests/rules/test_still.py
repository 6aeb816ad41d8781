"""The views share what is worked out for a still fight, so none may change it, or rely on another's coming first."""

import random

import pytest
from msgspec import to_builtins
from msgspec.structs import replace

from companion.core import Core
from companion.rules.systems.registry import SYSTEMS
from companion.storage.journal import Journal
from companion.storage.records import pack
from companion.views import audiences, fight, phones
from tests.rules.test_properties import ROSTER, any_command
from tests.support.play import table_of

AUDIENCES = (phones.for_gm, phones.for_players, audiences.for_table)
IN_THE_OPEN = [sheet for sheet in ROSTER if not sheet.get("hidden")]


@pytest.mark.parametrize("roster", [ROSTER, IN_THE_OPEN], ids=["some hidden", "none hidden"])
@pytest.mark.parametrize("system", SYSTEMS)
def test_each_audience_is_shown_what_it_would_be_if_nothing_were_shared(system, roster):
    rng, core = random.Random(system), Core(Journal(), table_of(*roster, system=system), 1, lambda: 0)
    session = core.session
    core.players.seat("Aria")
    for _ in range(40):
        while not session.enter(any_command(rng, session.fight), "phone"):
            pass
        status, stored = core.status(), (pack(session.fight), pack(session.public))
        shared = {audience: audience(status) for audience in rng.sample(AUDIENCES, len(AUDIENCES))}
        afresh = replace(status, fight=session.fight, public=session.public)
        for audience, shown in shared.items():
            assert to_builtins(shown) == to_builtins(audience(afresh))
        assert (pack(session.fight), pack(session.public)) == stored


@pytest.mark.parametrize(("roster", "whose"), [(ROSTER, ["the GM's", "the players'"]), (IN_THE_OPEN, ["the players'"])])
def test_the_players_view_is_built_once_for_a_change_and_serves_a_gm_with_no_secret(monkeypatch, roster, whose):
    core, built, rows_of = Core(Journal(), table_of(*roster), 1), [], fight.rows_of
    monkeypatch.setattr(
        fight, "rows_of", lambda call, *rest: built.append(call.fight.is_public) or rows_of(call, *rest)
    )
    core.loop.listeners += [*AUDIENCES, audiences.for_table]  # the voice has the table's view too
    assert core.session.enter("next", "phone")
    core.loop.publish()
    assert ["the players'" if is_public else "the GM's" for is_public in built] == whose
