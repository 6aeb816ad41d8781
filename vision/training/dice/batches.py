"""Cuts training batches out of the drawn throws, with the same code that cuts at run time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.dice.classes import KINDS, NOTHING
from vision.dice.crops import square, squashed, unwrap
from vision.dice.detect import CELL, SIZE_UNIT, SIZES, Detector, log_bytes, thin
from vision.pictures import around
from vision.pixels import Array
from vision.pyramid import Pyramid
from vision.training.batches import IGNORED, Batch, photos
from vision.training.dice.scenes import Photo

TILE = 96
_POOL = 500  # photographs whose crops are shuffled together
_NOTHING, _D4 = KINDS.index(NOTHING), KINDS.index("d4")
_READABLE = 0.85  # share of the top face in view

Sample = tuple[Any, ...]


def _batches(
    folder: Path, rng: np.random.Generator, size: int, cut: Callable[[Photo], Iterable[Sample]]
) -> Iterator[Batch]:
    source = photos(folder, rng)
    while True:
        pool = [sample for photo in islice(source, _POOL) for sample in cut(photo)]
        parts, order = [np.array(part) for part in zip(*pool, strict=True)], rng.permutation(len(pool))
        for start in range(0, len(order) - size, size):
            yield tuple(part[order[start : start + size]] for part in parts)


def _pyramid(photo: Photo, rng: np.random.Generator) -> Pyramid:
    """Now and then in other colours."""
    picture = photo.picture()
    if rng.random() < 0.4:
        mix = np.eye(3)[rng.permutation(3)] + rng.normal(0, 0.08, (3, 3))
        picture = cv2.transform(picture, mix * rng.uniform(0.7, 1.2))
    return Pyramid(picture)


def _noise(rng: np.random.Generator, spread: float) -> complex:
    return complex(*rng.normal(0, spread, 2))


def detector_batches(folder: Path, rng: np.random.Generator, size: int) -> Iterator[Batch]:
    """Tiles, their cells' ways to a die's middle with its size, and their cells' truth: 1, 0, or -1 for either."""

    def cut(photo: Photo) -> Iterator[Sample]:
        picture = _pyramid(photo, rng)[0]
        usual = float(np.median(photo.dice["size"])) if len(photo.dice) else len(picture) / 12
        if usual < len(picture) / 18:
            yield _tile(picture, photo.dice, rng.uniform(12, 60) / len(picture), rng)
        for low, high in (5.5, 14), (5.5, 14) if rng.random() < 0.55 else (14, 60 if len(photo.dice) else 30):
            yield _tile(picture, photo.dice, np.exp(rng.uniform(np.log(low), np.log(high))) / usual, rng)
        for _, size in photo.decoys[:1]:
            yield _tile(picture, photo.dice, rng.uniform(*SIZES) / size, rng)

    return _batches(folder, rng, size, cut)


def _tile(picture: Array, dice: Array, scale: float, rng: np.random.Generator) -> Sample:
    small = cv2.resize(
        picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    )
    left, top = (int(rng.integers(min(0, spare), max(0, spare) + 1)) for spare in np.array(small.shape[1::-1]) - TILE)
    move = np.array([(1, 0, -left), (0, 1, -top)], float)
    tile = cv2.warpAffine(small, move, (TILE, TILE), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    at, size = (dice["at"] + 0.5 + 0.5j) * scale - complex(left, top), dice["size"] * scale
    middles = (np.arange(TILE // CELL, dtype=np.float32) + 0.5) * CELL
    ways = np.append(at, 1e4)[:, None, None] - np.add.outer(1j * middles, middles)
    size, seen = np.append(size, 1), np.append(dice["seen"], 0)
    inside = np.append(np.maximum(abs(at.real - TILE / 2), abs(at.imag - TILE / 2)) < TILE / 2 - size[:-1] / 2, False)
    distance = abs(ways) / np.maximum(3, 0.38 * size)[:, None, None]
    truth = -(distance[(size > SIZES[0] * 0.6) & (size < SIZES[1] * 1.4)] < 1.6).any(0).astype(np.float32)
    distance[~(inside & (seen > 0.6) & (size > SIZES[0]) & (size < SIZES[1]))] = np.inf
    owner = distance.argmin(0)
    truth[distance.min(0) < 1] = 1
    way = np.take_along_axis(ways, owner[None], 0)[0] / CELL * (truth > 0)
    return log_bytes(tile), np.stack([way.real, way.imag, np.log(size[owner] / SIZE_UNIT)]).astype(np.float32), truth


def _visible(photo: Photo, pyramid: Pyramid, seen: float) -> Iterator[Any]:
    """Not those that are lost in the dark or in glare: they would teach that a blank is a die."""
    for die in photo.dice[(photo.dice["seen"] > seen) & (photo.dice["size"] > 9)]:
        if cv2.meanStdDev(around(pyramid[0], die["top"], die["size"] * 0.5))[1].max() > 5:
            yield die


def _nothing_at(photo: Photo, at: complex, size: float) -> bool:
    ratio = size / photo.dice["size"]
    return not ((abs(photo.dice["at"] - at) < photo.dice["size"] * 0.75) & (ratio > 0.58) & (ratio < 1.7)).any()


def _decoys(
    photo: Photo, pyramid: Pyramid, rng: np.random.Generator, detector: Detector | None
) -> Iterator[tuple[complex, float]]:
    """Places with no die, or with only a piece of one: the detector's own mistakes, and some by chance."""
    side = len(pyramid[0])
    places = [
        (complex(*rng.uniform(0, side, 2)), side * rng.uniform(0.03, 0.2)) for _ in range(int(rng.random() < 0.6))
    ]
    if len(photo.dice) and rng.random() < 0.4:
        die = photo.dice[rng.integers(len(photo.dice))]
        places.append((die["top"] + _noise(rng, 0.3) * die["size"], die["size"] * rng.uniform(0.3, 0.55)))
    far = len(photo.dice) > 0 and photo.dice["size"].max() < side / 16
    if len(photo.dice) and rng.random() < (1 if far else 0.15):  # a heap, or a tray
        places.append((photo.dice["at"].mean() * 0.3 + side * 0.35 * (1 + 1j), side * rng.uniform(0.22, 0.5)))
    if detector and rng.random() < (0.25 if len(photo.dice) and not far else 1):
        found = thin(detector.find(pyramid, (1, 2, 3, 4), 0.05), 30)
        places += [(complex(x, y), size) for x, y, size, _ in found.tolist()]
    places[:0] = [(at + _noise(rng, 0.08) * size, size * np.exp(rng.normal(0, 0.1))) for at, size in photo.decoys[:7]]
    clear = ((complex(at), float(size)) for at, size in places if _nothing_at(photo, at, size))
    return islice(clear, 10 if photo.decoys else 6)


def locator_batches(folder: Path, rng: np.random.Generator, size: int, detector: Detector | None) -> Iterator[Batch]:
    """Squares, their kinds, and their truth: the top face, the middle, the tilt and the growth."""

    def cut(photo: Photo) -> Iterator[Sample]:
        pyramid = _pyramid(photo, rng)
        # A picture may have been cropped, and then its middle says nothing.
        off_centre = photo.off_centre if rng.random() < 0.85 else _noise(rng, 0.25)
        for die in _visible(photo, pyramid, 0.6):
            loose = rng.choice([0.5, 1.2])
            at, size = (
                die["at"] + _noise(rng, 0.1 * loose) * die["size"],
                die["size"] * np.exp(rng.normal(0, 0.1 * loose)),
            )
            ways = np.array([(die["top"] - at) / size, (die["at"] - at) / size, die["tilt"]], np.complex64)
            crop = square(pyramid, complex(at), float(size), off_centre)
            if rng.random() < 0.5:
                crop, ways = cv2.flip(crop, 1), -ways.conj()
            yield crop, int(die["kind"]), np.append(ways.view(np.float32), np.float32(np.log(die["size"] / size)))
        for at, size in _decoys(photo, pyramid, rng, detector):
            yield square(pyramid, at, size, off_centre), _NOTHING, np.zeros(7, np.float32)

    return _batches(folder, rng, size, cut)


def face_batches(folder: Path, rng: np.random.Generator, size: int, detector: Detector | None) -> Iterator[Batch]:
    """Rings, their kinds and faces, and their truth: the way to the face's middle, and to its numeral's top."""

    def cut(photo: Photo) -> Iterator[Sample]:
        pyramid = _pyramid(photo, rng)
        for die in _visible(photo, pyramid, _READABLE):
            loose, turn = 0.5 if rng.random() < 0.7 else 1.3, rng.uniform(0, 2 * np.pi)
            size, tilt = float(die["size"] * np.exp(rng.normal(0, 0.07))), complex(die["tilt"]) + _noise(rng, 0.05)
            miss = squashed(np.array(_noise(rng, 0.06 * loose) * size), tilt)
            ways = squashed(np.array([-miss / size, die["upright"]]), tilt, -1) * np.exp(-1j * turn)
            ways[1] /= abs(ways[1])
            face = IGNORED if die["kind"] == _D4 else int(die["face"])
            crop = unwrap(pyramid, complex(die["top"] + miss), size, tilt, turn)
            yield crop, int(die["kind"]), face, ways.astype(np.complex64).view(np.float32)
        for at, size in _decoys(photo, pyramid, rng, detector):
            yield unwrap(pyramid, at, size, _noise(rng, 0.2)), _NOTHING, IGNORED, np.zeros(4, np.float32)

    return _batches(folder, rng, size, cut)
