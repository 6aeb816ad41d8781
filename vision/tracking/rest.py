"""When a new track is a card at rest, and until then whether later ones wait for it."""

from vision.cards.corners import Corner
from vision.tracking.cells import CELL
from vision.tracking.moment import Moment
from vision.tracking.tracks import Track
from vision.tracking.tuning import TUNING


def is_at_rest(track: Track, moment: Moment) -> bool:
    lain = track.seen_at - track.rested_at
    if track.gone or not _is_card(track, moment):
        return False
    covers = [t for t in moment.over(track) if t.has_body and (t.sure or t.has_lain)]
    if covers and not (track.guesses and moment.shows(track)):  # the next card is on it, so it will show no better
        sharp = track.sure and sum(corner.clarity > TUNING.clear for corner in track.corners) > 1  # so not in flight
        at_rest = track.has_body and (sharp or track.seen_at > track.arrived_at) and _lies_under(track, covers, moment)
    elif track.sure:
        clear = track.has_body and track.clarity >= TUNING.quick
        at_rest = lain >= (TUNING.still if clear else TUNING.still_small if track.small else TUNING.still_alone)
    else:
        at_rest = lain >= TUNING.doubt and moment.shows(track) and (moment.is_calm(track) or lain > TUNING.carry)
    return at_rest


def _lies_under(track: Track, covers: list[Track], moment: Moment) -> bool:
    """Says whether it is a card under those, and not just one of them as it was seen a moment earlier."""
    lies = moment.lies_there(track)
    handled = not track.sure and moment.had_an_arm(track, since=track.rested_at)
    if handled and any(track.looks_like(cover) and not (lies and cover.sure) for cover in covers):
        return False
    if namesakes := [cover for cover in covers if track.may_be(cover.guesses)]:
        return bool(lies) or all(moment.may_be_under_its_twin(track, cover) for cover in namesakes)
    return lies is not False or track.has_lain


def _is_card(track: Track, moment: Moment) -> bool:
    deck = moment.seen.deck
    if track.misread:
        return False
    if track.has_body:
        return track.outline.length > TUNING.trinket * deck.length if track.corners else deck.may_have(track.outline)
    return any(_is_index(track, corner, moment) for corner in track.corners)


def _is_index(track: Track, index: Corner, moment: Moment) -> bool:
    """One with no body must be on paper, well within the frame, and of the deck's size or else plain to read."""
    deck = moment.seen.deck
    usual = deck.is_usual(abs(index.step), deck.size)
    plain = usual or index.clarity > TUNING.clear if track.sure else usual and moment.has_paper(track)
    rank, (rows, columns) = index.at - index.step / 2, moment.seen.shot.thumbnail.shape[:2]
    margin = min(rank.real, rank.imag, columns * CELL - rank.real, rows * CELL - rank.imag)
    return plain and index.on_paper and margin > abs(index.step) / 2


def keeps_its_place(track: Track, moment: Moment) -> bool:
    lately = moment.now - track.seen_at <= (TUNING.hidden if track.sure or track.has_lain else 0)
    return lately and moment.now - track.arrived_at < TUNING.patience and not track.away and _is_card(track, moment)
