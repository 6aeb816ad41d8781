"""Frames in, events out."""

from dataclasses import dataclass

from vision.cards.pairing import Sighting
from vision.reader import Reader
from vision.tracking.cells import Shot
from vision.tracking.events import Event
from vision.tracking.live import LiveReader
from vision.tracking.tracker import Tracker
from vision.tracking.tuning import TUNING


@dataclass(frozen=True)
class Look:
    """All that is made of one frame. Unlike an observation, it may be handed to another thread."""

    shot: Shot
    sightings: list[Sighting]
    markers: dict[int, complex]
    events: tuple[Event, ...]
    idle: bool  # nothing has moved for a while


class Watcher:
    def __init__(self, reader: Reader) -> None:
        self.live, self.tracker = LiveReader(reader), Tracker()

    def see(self, shot: Shot, now: float, decks: int, first: bool = False) -> Look:
        seen = self.live.see(shot, now, first)
        events, idle = tuple(self.tracker.see(seen, decks)), now - seen.motion.stirred_at > TUNING.carry
        return Look(shot, seen.sightings, seen.markers, events, idle)
