"""The phases of a round, and every way from one to another.

A round is made READY, and only `Round.turn_to` changes its phase. One that ends is not kept: the next takes its place.

- While it is READY, nothing has been dealt at the table, and any change to the roster draws its deal up anew.
- Somebody acts only while it is PLAYING. Cards can be owed even then, to an arrival or for a move such as a redraw.
- It is OVER between fights, and nobody has a part in it.
"""

from enum import Enum


class Phase(Enum):
    READY = "ready"
    DEALING = "dealing"
    PLAYING = "playing"
    PAUSED = "paused"  # turns have been played, and a call that was taken back waits for a card
    OVER = "over"


TRANSITIONS = {
    Phase.READY: {
        Phase.DEALING,  # the first card, roll or press
        Phase.OVER,  # it takes the place of the last round of a fight that has ended
    },
    Phase.DEALING: {Phase.PLAYING},  # nothing more is owed
    Phase.PLAYING: {
        Phase.DEALING,  # the first call is taken back, and more is owed
        Phase.PAUSED,  # a later one is
    },
    Phase.PAUSED: {Phase.PLAYING},
    Phase.OVER: set(),
}
