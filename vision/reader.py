"""A picture to the cards in it."""

from pathlib import Path

from vision.album import Album
from vision.cards.bodies import on_paper
from vision.cards.corners import Corner, CornerFinder
from vision.cards.lessons import Lessons
from vision.cards.pairing import Sighting, gather
from vision.net import MODELS
from vision.pixels import Picture
from vision.pyramid import Pyramid

_PLAINLY_AN_INDEX = 0.9


class Reader:
    def __init__(self, learned: Album | None = None, models: Path = MODELS) -> None:
        """`learned` holds the cards that have been taught."""
        self._finder = CornerFinder(models)
        self.lessons = Lessons(learned, self._finder)

    def corners(self, picture: Picture, finest: int = 0) -> list[Corner]:
        pyramid = Pyramid(picture)
        corners, (height, width) = self._finder.find(pyramid, finest), picture.shape[:2]
        for corner in corners:
            rank = corner.at - corner.step / 2
            corner.cut = min(rank.real, rank.imag, width - rank.real, height - rank.imag) < 0.27 * abs(corner.step)
            corner.on_paper = corner.clarity > _PLAINLY_AN_INDEX or on_paper(pyramid, corner)
        return self.lessons.apply(pyramid, corners)

    def read(self, picture: Picture) -> list[Sighting]:
        """One sighting for each physical card."""
        return gather(self.corners(picture))
