"""Every figure by which a live table is read and followed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Seconds
    still: float = 0.07  # that a whole card lies before it counts
    still_alone: float = 0.25  # the same, if one index shows, or none is clear
    still_small: float = 0.55  # the same, if it is also too small to be read well
    doubt: float = 0.75  # that an unsure card is watched before it is asked about
    calm: float = 0.28  # without movement, after which no hand is thought to be at a place
    hidden: float = 0.9  # that a card which was only glimpsed keeps later ones waiting
    patience: float = 1.6  # the longest that any card keeps later ones waiting
    carry: float = 2.5  # the longest that a hand takes to move a card
    memory: float = 15.0  # for which a card that has left is known again by its name, while hands are about
    put_away: float = 2.0  # of a still table without it, after which a card may have gone through the deck
    swept: float = 0.8  # the same, if most of the cards left with it
    warm_up: float = 3.0  # the longest that a camera takes to find its exposure
    refresh: float = 3.0  # from a change to one reading of the whole frame
    learn: float = 8.0  # that a place lies still before it is taken for table

    # Steps of an index
    same_place: float = 0.5  # within which an index has not moved; a turn of a radian counts as one step
    jitter: float = 0.12  # by which two readings of an index that has not moved at all differ

    # Pixels
    small: float = 10  # of a rank
    tiny: float = 7  # below which a card is never dealt without asking

    # Chances
    quick: float = 0.85  # that an index of a whole card must reach for it to count at once
    clear: float = 0.93  # that a lone index must reach where it lies on another card
    flawless: float = 0.997  # and where it lies on another card's index

    # Shares
    paper: float = 0.78  # of the cards' brightness, above which a place may be paper
    papered: float = 0.3  # of a place, which is paper if a card lies there
    hand: float = 0.005  # of the frame, which moves if a hand is about
    overlap: float = 0.25  # of a card, which another must cover to lie on it
    same_card: float = 0.065  # of its length, within which a card of its name is taken for itself
    same_size: float = 1.3  # the most by which two cards of a table differ in length
    trinket: float = 0.35  # of the deck's length, below which two indices are only print on something else
    likeness: float = 0.68  # correlation between two pictures of a card that has not moved
    grain: float = 0.07  # by which the bare table differs from its own picture
    tint: float = 0.09  # by which its colour does, with the light allowed for
    shade: float = 0.28  # and its brightness


TUNING = Tuning()
