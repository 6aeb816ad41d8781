"""Whether a card that seems to arrive may be only print of the cards that it lies among.

In a pile, one card's rank passes with another's suit, and one card's index with another's far end.
"""

from vision.tracking.moment import Moment
from vision.tracking.tracks import Track
from vision.tracking.tuning import TUNING


def may_be_a_scrap(track: Track, moment: Moment) -> bool:
    """A card that is dealt onto others lies on top, and shows a body of the deck's size unless a hand hides it."""
    deck, among = moment.seen.deck, _among(track, moment)
    if not (among and track.corners):
        return False
    if track.has_body and deck.may_have(track.outline):
        is_an_echo = any(_has_its_rank(track, one) for one in among) and any(_came_under(track, one) for one in among)
        return is_an_echo or lies_under_an_earlier_card(track, moment)
    if not track.has_body and deck.is_giant(track.corners[0]):
        return True
    nothing_landed = moment.stirred_at(track) < track.arrived_at - TUNING.carry
    return nothing_landed or any(_has_its_rank(track, other) or _came_under(track, other) for other in among)


def lies_under_an_earlier_card(track: Track, moment: Moment) -> bool:
    read_since = (other for other in _among(track, moment) if moment.shows(other) and other.read_at >= track.rested_at)
    return track.has_body and any(map(track.would_hide, read_since))


def _among(track: Track, moment: Moment) -> list[Track]:
    return [other for other in moment.lying if other is not track and track.outline.under(other.outline)]


def _has_its_rank(track: Track, other: Track) -> bool:
    """Says whether the other card has that rank, and lies where the index was read."""
    alike = any(own[:-1] == guess[:-1] for own in track.guesses[:1] for guess in other.guesses[:1])
    return alike and other.has_lain and any(other.outline.holds(corner.at) for corner in track.corners)


def _came_under(track: Track, other: Track) -> bool:
    """Says whether it first showed as a whole card landed there, which accounts for the change."""
    together = other.has_body and other.has_lain and other.rested_at == track.rested_at
    return together and track.outline.under(other.outline) > 0.5
