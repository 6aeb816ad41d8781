"""A command changes a copy of the fight, so the copy must share nothing that can be changed."""

import random

import pytest
from msgspec import Struct
from msgspec.structs import astuple, replace

from tests.rules.test_properties import ROSTER, any_command
from tests.support.play import Play, table_of


def changeable(thing):
    """Yields the id of each list, dict and unfrozen structure in it."""
    if isinstance(thing, Struct) and not thing.__struct_config__.frozen:
        parts = astuple(thing)
    elif isinstance(thing, list | dict):
        parts = thing.values() if isinstance(thing, dict) else thing
    else:
        return
    yield id(thing)
    for part in parts:
        yield from changeable(part)


@pytest.mark.parametrize("system", ["u13", "sr6", "savage-worlds"])
def test_a_copy_is_equal_and_apart(system):
    rng, game = random.Random(system), Play().open(table_of(*ROSTER, system=system))
    for _ in range(100):
        game.tries(any_command(rng, game.fight))
        copy = game.fight.copy()
        assert copy == replace(game.fight, events=[])
        assert set(changeable(copy)).isdisjoint(changeable(game.fight))
