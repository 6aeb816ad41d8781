"""Whether a card that shows after the table has been cleared may be only the bottom of the squared deck."""

from vision.tracking.moment import Moment
from vision.tracking.tracks import Track
from vision.tracking.tuning import TUNING

_LEAST_CARDS = 3


class Sweep:
    """The cards that have left since one last arrived."""

    def __init__(self) -> None:
        self.cards: list[Track] = []

    def may_have_left(self, new: Track, moment: Moment) -> bool:
        """Says whether it showed as they went; or a hand put it down too soon for a shuffle, or it is one of them."""
        gone, others = [card for card in self.cards if card.gone], len(moment.seen.sightings) - 1
        if len(gone) < max(_LEAST_CARDS, 2 * others + 1):
            return False
        since = new.arrived_at - max(card.present_at for card in gone)
        if not moment.had_an_arm(new, since=new.rested_at - TUNING.doubt):
            return since < TUNING.swept
        return since < (TUNING.memory if any(card.may_be(new.guesses) for card in gone) else TUNING.carry)
