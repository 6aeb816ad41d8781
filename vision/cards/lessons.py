"""Cards that were taught by showing them once.

If the card has an index with a suit, its letter is learned, for all four suits. Otherwise, as with most odd jokers,
its whole face is learned, by keypoints.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.album import Album, Lesson, as_png
from vision.cards import keypoints
from vision.cards.classify import cut, shifted
from vision.cards.corners import Corner, CornerFinder
from vision.cards.pairing import gather
from vision.pictures import BadPicture, around, decode
from vision.pixels import DECK, JOKER, NOTHING, RANK_CLASSES, RANKS, STRANGE, SUITS, Array, Picture
from vision.pyramid import Pyramid

_STRANGE = RANK_CLASSES.index(STRANGE)
_ALIKE = 0.8  # correlation between two prints of one letter
_TRIES = np.array([(0, 0, turn, growth) for turn in (-0.1, 0, 0.1) for growth in (-0.08, 0, 0.08)], np.float32)
_KEPT_SIZE = 900


@dataclass
class _Letter:
    rank: str
    print: Array
    taken_for: int  # the rank class that the nets give it


def _sure_of(rank: str, suit: str | None = None) -> tuple[Array, Array]:
    ranks, suits = np.zeros(_STRANGE + 1, np.float32), np.full(4, 0.25, np.float32)
    ranks[RANK_CLASSES.index(rank)] = 1
    return ranks, np.eye(4, dtype=np.float32)[SUITS.index(suit)] if suit else suits


def _greys(pyramid: Pyramid, poses: Array) -> list[Array]:
    return [crop[..., 1].copy() for crop in cut(pyramid, poses)]


class Lessons:
    def __init__(self, album: Album | None, finder: CornerFinder) -> None:
        self._album, self._finder = album, finder
        self._studied: list[Lesson] = []
        self._letters: list[_Letter] = []
        self._faces: list[tuple[str, keypoints.Face]] = []
        self.refresh()

    def refresh(self) -> bool:
        """Take in lessons that were added or deleted. Whether there were any."""
        lessons = [one for one in self._album.pictures() if one[0] in (*DECK, JOKER)] if self._album else []
        if lessons == self._studied:
            return False
        self._studied, self._letters, self._faces = lessons, [], []
        for card, png in lessons:
            if (picture := decode(png)) is not None:
                self._study(card, picture)
        return True

    def teach(self, card: str, picture: Picture) -> str:
        """Learn the one card in the picture. Returns what was learned, in words."""
        assert self._album
        sightings = gather(self._finder.find(Pyramid(picture)))
        others = [s.card for s in sightings if s.sure and s.card != card]
        if len(others) > 1 or (others and len(sightings) > 1):
            raise BadPicture(f"other cards are in view ({', '.join(others[:5])}): show this one alone")
        index = self._index(card, picture)
        part = around(picture, index.at, abs(index.step) * 12) if index else keypoints.cut_out(picture)
        scale = min(1, _KEPT_SIZE / max(part.shape[:2]))
        part = cv2.resize(part, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        if not self._study(card, part):
            raise BadPicture("there is no card with enough detail to know again: show it larger, and in good light")
        self._album.keep(card, as_png(part))
        return f"Learned this letter as {card[:-1]}, in every suit" if index else f"Learned this card as {card}"

    def apply(self, pyramid: Pyramid, corners: list[Corner]) -> list[Corner]:
        for corner in corners if self._letters else ():
            self._read_letter(pyramid, corner)
        if not self._faces:
            return corners
        scene = keypoints.describe_scene(pyramid[0])
        for card, face in self._faces:
            for middle, down in keypoints.locate(face, scene):
                # The face overrules what the nets made of it, but not the plain indices of cards that lie over it.
                corners = [
                    c for c in corners if not (face.covers(middle, down, c.at) and _yields(c, card, face.misread))
                ]
                ranks, suits = _sure_of(JOKER) if card == JOKER else _sure_of(card[:-1], card[-1])
                corners += [
                    Corner(middle - turn * down * (0.36 - 0.27j), turn * down * 0.12, ranks, suits, 1)
                    for turn in (1, -1)
                ]
        return corners

    def _index(self, card: str, picture: Picture) -> Corner | None:
        corners = [] if card == JOKER else self._finder.find(Pyramid(picture))
        suited = [c for c in corners if c.real > 0.8 and not c.joker and c.suits[SUITS.index(card[-1])] > 0.8]
        return max(suited, key=lambda corner: corner.score, default=None)

    def _study(self, card: str, picture: Picture) -> bool:
        if index := self._index(card, picture):
            letter = _greys(Pyramid(picture), index.pose[None])[0][4:26, 7:25]
            self._letters.append(_Letter(card[:-1], letter, int(index.ranks.argmax())))
            return True
        face = keypoints.describe_card(picture)
        if face:
            face.misread = {int(corner.ranks.argmax()) for corner in self._finder.find(Pyramid(picture))}
            self._faces.append((card, face))
        return face is not None

    def _read_letter(self, pyramid: Pyramid, corner: Corner) -> None:
        best, plain = int(corner.ranks.argmax()), corner.ranks[: len(RANKS) + 1].max() > 0.97
        letters = [letter for letter in self._letters if not plain or letter.taken_for == best]
        if not letters or corner.real < 0.5:
            return
        views = _greys(pyramid, shifted(corner.pose[None], _TRIES))
        likeness = [
            max(cv2.matchTemplate(view[:30], letter.print, cv2.TM_CCOEFF_NORMED).max() for view in views)
            for letter in letters
        ]
        # To overrule the nets takes a closer likeness than to settle their doubt.
        if max(likeness) > (0.93 if plain else _ALIKE):
            corner.ranks = _sure_of(letters[int(np.argmax(likeness))].rank)[0]


def _yields(corner: Corner, card: str, misread: set[int]) -> bool:
    best = int(corner.ranks.argmax())
    own = RANK_CLASSES[best] in (JOKER, NOTHING, card[:-1]) or best in misread
    return own or corner.certainty < 0.97
