"""The rectangle that a card covers in a picture."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.pixels import Array, Picture

PORTRAIT = 56, 80  # width and height, in pixels


@dataclass(frozen=True)
class Outline:
    middle: complex  # x + iy
    down: complex  # from the middle to a short edge
    aspect: float = 0.71

    @classmethod
    def round(cls, points: Array) -> "Outline":
        """The smallest that holds these points."""
        (x, y), (wide, tall), degrees = cv2.minAreaRect(points.astype(np.float32))
        way = np.exp(1j * np.radians(degrees + 90 * (tall > wide)))
        return cls(complex(x, y), complex(way * max(wide, tall, 1) / 2), min(wide, tall) / max(wide, tall, 1))

    @property
    def length(self) -> float:
        return 2 * abs(self.down)

    @property
    def reach(self) -> float:
        """From the middle to a corner."""
        return abs(self.down * complex(1, self.aspect))

    def grown(self, times: float) -> "Outline":
        return Outline(self.middle, self.down * times, self.aspect)

    @cached_property
    def points(self) -> Array:
        left = 1j * self.aspect
        corners = [self.middle + self.down * corner for corner in (left - 1, -left - 1, 1 - left, 1 + left)]
        return np.array(corners, np.complex64).view(np.float32).reshape(4, 2)

    def holds(self, at: complex) -> bool:
        inside = (at - self.middle) / self.down
        return abs(inside.real) < 1 and abs(inside.imag) < self.aspect

    def is_within(self, picture: Picture, margin: float = 0, corners: int = 4) -> bool:
        """Says whether at least so many of its corners are."""
        inside = (self.points > margin) & (self.points + margin < picture.shape[1::-1])
        return bool(inside.all(1).sum() >= corners)

    def lies_as(self, other: "Outline", within: float) -> bool:
        """Whether no end of it is further from the other's than that share of its length, whatever their sizes."""
        turn = abs((self.down / other.down).imag) * other.length / self.length
        return abs(self.middle - other.middle) / self.length + turn / 2 < within

    def under(self, other: "Outline") -> float:
        """The share of this one that the other covers."""
        if abs(self.middle - other.middle) > self.reach + other.reach:
            return 0
        return float(cv2.intersectConvexConvex(self.points, other.points)[0] / (self.length**2 * self.aspect))

    def upright(self) -> Array:
        """The affine map from the picture to a portrait."""
        width, height = PORTRAIT
        corners = np.array([(0, 0), (width, 0), (width, height)], np.float32) - 0.5
        return cv2.getAffineTransform(self.points[:3], corners)

    def portrait(self, picture: Picture) -> Picture:
        """What lies within it, upright and of one size."""
        # Cut at twice the size and shrunk, or fine print would alias.
        twice = self.upright() * 2 + ((0, 0, 0.5), (0, 0, 0.5))
        large = cv2.warpAffine(picture, twice, (2 * PORTRAIT[0], 2 * PORTRAIT[1]), borderMode=cv2.BORDER_REPLICATE)
        return cv2.resize(large, PORTRAIT, interpolation=cv2.INTER_AREA)
