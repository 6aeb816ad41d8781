"""Every figure by which dice are followed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Seconds
    doubt: float = 0.45  # that an unsure die is watched before it is asked about
    patience: float = 1.5  # that landed dice wait for the rest of their throw, while things move nearby
    rolling: float = 2.5  # the longest that a throw is taken to have rolled
    flight: float = 0.7  # before it lands, in which a die is looked for in the air
    nudge: float = 0.8  # that a place may lie bare, and its die still have been pushed and not thrown again
    carry: float = 3.0  # the longest that a hand takes to move a die; after this a die that has left is forgotten
    covered: float = 600.0  # for which one is remembered, if its place has not been seen bare

    # Sizes of a die
    same_place: float = 0.4
    same_spot: float = 0.15  # by which two readings of a die that has not moved may differ
    crumb: float = 0.4  # below which something unsure that lands with a sure die is dirt
    knock: float = 3.5  # the furthest that one die knocks another
    scatter: float = 30.0  # the furthest apart that dice of one throw lie
    beside: float = 3.0  # within which a hand may be hiding more of a throw

    # Shares
    bare: float = 0.3  # of a die's difference from the table, below which its place is bare
    unchanged: float = 0.9  # the correlation of a place with its past, above which nothing new lies there


TUNING = Tuning()
