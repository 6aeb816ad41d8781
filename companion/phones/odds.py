"""The party's odds for the GM's phone: one at a time, within a time limit, and only while the phone waits."""

import threading
import time
from collections.abc import Callable

import msgspec

from companion.analysis.odds import simulate
from companion.rules.reading.sheets import read_options
from companion.rules.refusal import Refusal
from companion.rules.state import Fight, Table
from companion.rules.systems import registry
from companion.views import refusals
from display.web.routes import Reply, failure

TIME_LIMIT = 5.0  # seconds, with the wait for a turn
_WORK = 6_000  # combatant-rounds
_WANTED_ROUNDS, _FEWEST_ROUNDS = 30, 3  # the least that is tried for, and the least that is worth showing
_MOST_WAITING = 3  # each holds one of the server's threads


class PhoneOdds:
    def __init__(self) -> None:
        self._places = threading.BoundedSemaphore(_MOST_WAITING)
        self._turn = threading.Lock()

    def answer(self, fight: Fight, system: str, given: dict[str, str], gone: Callable[[], bool]) -> Reply:
        sheets = tuple(combatant.sheet for combatant in fight.roster if combatant.standing)
        try:
            chosen = registry.named(system)
            table = Table(chosen.name, read_options(chosen, given), sheets)
        except Refusal as refusal:
            return failure(400, refusals.for_gm(refusal))
        if not sheets:
            return failure(409, "nobody is in the fight")
        if not self._places.acquire(blocking=False):
            return failure(503, "other odds are being worked out")
        deadline, rounds = time.monotonic() + TIME_LIMIT, max(_WANTED_ROUNDS, _WORK // len(sheets))
        try:
            with self._turn:
                odds = simulate(table, rounds, seed=0, stop=lambda: gone() or time.monotonic() > deadline)
        finally:
            self._places.release()
        if odds.rounds < _FEWEST_ROUNDS:
            return failure(503, f"these rounds are too long to play in {TIME_LIMIT:g} seconds: use `turncrier odds`")
        return Reply(200, msgspec.json.encode(odds))
