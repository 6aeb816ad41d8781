"""The shapes of dice. Each is the space within some planes. Those that it can lie on are one unit from its middle."""

from functools import cache
from itertools import combinations, product

import numpy as np

from vision.pixels import Array

_GOLDEN = (1 + 5**0.5) / 2


def _signed(*axes: float) -> list[tuple[float, ...]]:
    """With every choice of signs, and each way round."""
    points = sorted(set(product(*((a, -a) for a in axes))))
    return sorted({(*point[turn:], *point[:turn]) for point in points for turn in range(3)})


_NORMALS = {
    "d4": [point for point in _signed(1, 1, 1) if np.prod(point) > 0],
    "d6": _signed(1, 0, 0),
    "d8": _signed(1, 1, 1),
    "d10": [(np.cos(k * np.pi / 5), np.sin(k * np.pi / 5), 0.88 * (-1) ** k) for k in range(10)],
    "d12": _signed(0, 1, _GOLDEN),
    "d20": _signed(1, 1, 1) + _signed(0, 1 / _GOLDEN, _GOLDEN),
}


def unit(vectors: Array) -> Array:
    scaled: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return scaled


class Solid:
    def __init__(self, kind: str, length: float = 1) -> None:
        """A cube with a `length` is a bar that lies on only four faces, which come first: a kind of d4."""
        self.kind, self.normals = kind if length == 1 else "d4", unit(np.array(_NORMALS[kind], float))
        self.points_up, self.lies_on = kind == "d4", len(self.normals) if length == 1 else 4
        if length != 1:
            self.normals = self.normals[abs(self.normals[:, 0]).argsort(kind="stable")]
        self.depths = np.where(np.arange(len(self.normals)) < self.lies_on, 1.0, length)
        planes = self.normals / self.depths[:, None]
        triples = planes[np.array(list(combinations(range(len(planes)), 3)))]
        points = np.linalg.inv(triples[abs(np.linalg.det(triples)) > 1e-6]).sum(2)
        self.corners = np.unique(points[(points @ planes.T).max(1) < 1.001].round(5) + 0.0, axis=0)
        self.radius = float(np.linalg.norm(self.corners, axis=1).max())
        spokes = [self.corners[self.corners @ plane > 0.999] - plane / (plane @ plane) for plane in planes]
        # A numeral points at its face's farthest corner; on a cube, at an edge.
        self.ups = unit(np.array([own[np.linalg.norm(own, axis=1).argmax()] for own in spokes]))
        if kind == "d6":
            self.ups = np.where(abs(self.normals[:, :1]) > 0.5, (0.0, 1, 0), (1.0, 0, 0))
        self.rights = np.cross(self.ups, self.normals)
        flat = spokes[0] @ self.rights[0] - 1j * (spokes[0] @ self.ups[0])
        self.reach = float(abs(flat).max())  # from a face's middle to its farthest corner
        self.outline = flat[np.angle(flat).argsort()] / self.reach  # of a face, as x + iy with y down
        edges = np.roll(self.outline, 1) - self.outline
        self.room = float(abs((self.outline * edges.conj()).imag / abs(edges)).min())  # to its nearest edge


@cache
def solid(kind: str, length: float = 1) -> Solid:
    return Solid(kind, length)
