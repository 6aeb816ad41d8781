"""The times and distances by which dice are followed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # Seconds
    still: float = 0.29  # without motion, after which a place is read even beside a hand, or is searched again
    straggle: float = 0.2  # after a throw has ended, within which a die that shows rolled with it
    doubt: float = 0.45  # that an unsure die is watched before it is asked about, and a missing one is waited for
    patience: float = 1.2  # that a throw waits while things move nearby
    rolling: float = 3.0  # that it waits instead, if it is short and something still rolls
    flight: float = 0.7  # before a die lands, in which it is looked for in the air or under a hand
    carry: float = 1.5  # the longest that a hand takes to move a die
    memory: float = 3.0  # for which motion is remembered, and so is a die whose place has been seen bare
    covered: float = 600.0  # for which a die is remembered, if its place has not been seen bare

    # Sizes of a die
    same_place: float = 0.5
    same_spot: float = 0.15  # by which two readings of a die that has not moved may differ
    creep: float = 2.5  # in a second, by which a die may slide, and have stopped rolling
    crumb: float = 0.4  # below which something unsure that lands with a sure die is dirt
    slide: float = 3.5  # within which a die that shows the face of one that was struck is that one
    knock: float = 18.0  # the furthest that one die knocks another
    beside: float = 3.0  # within which a hand may have left a die, or may be hiding another
    scatter: float = 30.0  # the furthest apart that dice of one throw lie


TUNING = Tuning()
