"""Whose a card is, going by the printed marker that it lies nearest."""

from collections.abc import Iterable

from companion.rules.round import flow
from companion.rules.state import Fight
from companion.views.status import ACTION_SPOT
from vision.tracking import markers
from vision.tracking.events import Lying

_MIDWAY = 1.18  # a card is between two seats unless the second is this much further off than the first
_FAR = 4.0  # in reaches of a card: beyond this from every marker, it may be for someone who has none


def marked_places(fight: Fight, found: dict[int, complex]) -> dict[int, complex]:
    """Where each combatant's marker lies, and the action spot's. `found` holds those in view, by their numbers."""
    ids = {c.name: c.id for c in fight.roster if not c.sheet.automatic} if found else {}
    places = {ids[name]: found[n] for name, n in markers.numbers(list(ids)).items() if n in found}
    return places | ({ACTION_SPOT: found[markers.ACTION_SPOT]} if markers.ACTION_SPOT in found else {})


class SeatFinder:
    def __init__(self, fight: Fight, found: dict[int, complex], owed: Iterable[int]) -> None:
        self._fight, self.owed, places = fight, list(owed), marked_places(fight, found)
        self.places = places if places.keys() - {ACTION_SPOT} else {}

    def wants(self, seat: int) -> bool:
        if flow.last_action(self._fight):
            return seat != ACTION_SPOT
        return not flow.dealing(self._fight) if seat == ACTION_SPOT else seat in self.owed

    def nearest(self, card: Lying) -> list[int]:
        """The seat that a card lies at, two if it lies between them, or none if deal order decides."""
        if not self.places:
            return []
        round = self._fight.round
        playing = round.playing and not round.debts and not flow.last_action(self._fight)
        if playing and ACTION_SPOT not in self.places:
            return []
        (near, first), *others = sorted((abs(at - card.at), id) for id, at in self.places.items())
        unmarked = [id for id in self.owed if id not in self.places]
        if unmarked and near > _FAR * card.reach:
            return unmarked[:1]
        close = [id for far, id in others[:1] if far < _MIDWAY * near]
        if close and (wanting := [id for id in (first, *close) if self.wants(id)]):
            return wanting if playing else [first, *close]
        return [first]
