"""Cuts training batches out of the drawn photographs, with the same code that cuts at run time."""

import pickle
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.cards.classify import INWARD_UNIT, cut, judge, shifted
from vision.cards.detect import CELL, STEP_UNIT, Detectors, sizes, thin
from vision.net import Net
from vision.pixels import JOKER, NOTHING, RANK_CLASSES, Array
from vision.pyramid import Pyramid, brightness, grey
from vision.training.scenes import Photo

TILE = 112
_POOL = 1500  # photographs whose crops are shuffled together
IGNORED = -100  # torch's own "no label"
_JOKER, _NOTHING = RANK_CLASSES.index(JOKER), RANK_CLASSES.index(NOTHING)
_SIX_AND_NINE = RANK_CLASSES.index("6"), RANK_CLASSES.index("9")
_READABLE, _HIDDEN = 0.79, 0.21  # shares of an index in view; what lies between teaches nothing

Batch = tuple[Array, ...]


def photos(folder: Path, rng: np.random.Generator) -> Iterator[Any]:
    while True:
        shards = sorted(folder.glob("*.pickle"))
        if not shards:
            raise FileNotFoundError(f"{folder} is empty: run the stage `{folder.name}` first")
        for number in rng.permutation(len(shards)):
            shard = pickle.loads(shards[number].read_bytes())
            yield from (shard[i] for i in rng.permutation(len(shard)))


def detector_batches(folder: Path, rng: np.random.Generator, size: int, giants: bool = False) -> Iterator[Batch]:
    """Tiles, their cells' poses, and their cells' truth: 1, 0, or -1 for either."""
    source = (photo for photo in photos(folder, rng) if photo.giant.any() == giants or rng.random() < 0.08)
    while True:
        tiles = [_tile(next(source), rng, giants) for _ in range(size)]
        yield tuple(np.stack(part) for part in zip(*tiles, strict=True))


def _sought(photo: Photo) -> Photo:
    """Without the suits far below ranks that also have one beside them: asked for both, the detector finds neither."""
    along = ((photo.middles - photo.poses[:, :2] @ (1, 1j)) / (photo.poses[:, 2:] @ (1, 1j))).real
    keep = (abs(along) > 0.3) | ~((photo.middles[:, None] == photo.middles) & (along > 0.45)).any(1)
    parts = photo.poses, photo.middles, photo.labels, photo.seen, photo.round
    return Photo(photo.jpeg, *(part[keep] for part in parts))


def _tile(photo: Photo, rng: np.random.Generator, giants: bool) -> Batch:
    photo = _sought(photo)
    picture, poses = photo.picture(), photo.poses.copy()
    step = float(np.median(sizes(poses))) if len(poses) else 14
    scale = 1.0 if step < 13 and rng.random() < 0.45 else 0.25 if 24 < step < 52 and rng.random() < 0.5 else 0.5
    scale *= rng.uniform(0.4, 1) if rng.random() < 0.05 else 1
    picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    poses[:, :2] += 0.5
    poses *= scale
    for _ in range(rng.integers(4)):
        poses = np.stack([len(picture) - poses[:, 1], poses[:, 0], -poses[:, 3], poses[:, 2]], 1)
        picture = cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE)
    spare = len(picture) - TILE
    corner = rng.integers(min(0, spare), max(0, spare) + 1, 2)
    if len(poses) and spare > 0 and rng.random() < 0.6:
        corner = np.clip(poses[rng.integers(len(poses)), :2] - rng.uniform(8, TILE - 8, 2), 0, spare).astype(int)
    move = np.array([(1, 0, -corner[0]), (0, 1, -corner[1])], float)
    picture = cv2.warpAffine(picture, move, (TILE, TILE), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    poses[:, :2] -= corner
    picture = cv2.convertScaleAbs(picture, alpha=rng.uniform(0.7, 1.1))
    return brightness(grey(picture))[None], *_cells(poses, photo, giants)


def _cells(poses: Array, photo: Photo, giants: bool) -> tuple[Array, Array]:
    count = TILE // CELL
    if not len(poses):
        return np.zeros((4, count, count), np.float32), np.zeros((count, count), np.float32)
    step, joker = sizes(poses), photo.labels[:, 0] == _JOKER
    inside = (np.abs(poses[:, :2] - TILE / 2) < TILE / 2 - np.abs(poses[:, 2:]) * 0.7 - 1).all(1)
    wanted = (photo.seen > _READABLE) & inside & (step > np.where(joker, 7, 4.5)) & (step < np.where(joker, 16, 13))
    wanted &= ~joker & photo.giant.any() if giants else ~photo.giant
    tolerated = (photo.seen > _HIDDEN) & (step > 3) & (step < np.where(joker, 22, 18))
    middles = (np.arange(count, dtype=np.float32) + 0.5) * CELL
    x, y = np.broadcast_arrays(poses[:, 0, None, None] - middles, poses[:, 1, None, None] - middles[:, None])
    distance = np.hypot(x, y) / np.maximum(3, 0.36 * step)[:, None, None]
    truth = -(distance[tolerated] < 1.7).any(0).astype(np.float32)
    distance[~wanted] = np.inf
    owner = distance.argmin(0)
    truth[distance.min(0) < 1] = 1
    offsets = [np.take_along_axis(axis, owner[None], 0)[0] / CELL for axis in (x, y)]
    return np.stack([*offsets, poses[owner, 2] / STEP_UNIT, poses[owner, 3] / STEP_UNIT]).astype(np.float32), truth


def classifier_batches(
    folder: Path, rng: np.random.Generator, size: int, detectors: Detectors, sieve: Net | None
) -> Iterator[Batch]:
    """Crops, their ranks, their suits, and the corrections to their poses with the way to their cards' middles.

    Most of the crops that the `sieve` net finds easy are left out, as they would teach nothing.
    """
    source = photos(folder, rng)
    while True:
        pool = [_crops(next(source), rng, detectors) for _ in range(_POOL)]
        parts = [np.concatenate(part) for part in zip(*pool, strict=True)]
        order = rng.permutation(len(parts[0]))
        if sieve:
            order = order[~_easy(sieve, *parts[:3])[order] | (rng.random(len(order)) < 0.3)]
        for start in range(0, len(order) - size, size):
            yield tuple(part[order[start : start + size]] for part in parts)


def _easy(sieve: Net, crops: Array, ranks: Array, suits: Array) -> Array:
    looks = [judge(sieve, crops[start : start + 64]) for start in range(0, len(crops), 64)]
    rank_chances, suit_chances = (np.vstack([look[part] for look in looks]) for part in (0, 1))
    rows = np.arange(len(crops))
    easy: Array = rank_chances[rows, ranks] * np.where(suits < 0, 1, suit_chances[rows, suits.clip(0)]) > 0.98
    return easy


def _crops(photo: Photo, rng: np.random.Generator, detectors: Detectors) -> Batch:
    pyramid, true = Pyramid(_recoloured(photo.picture(), rng)), photo.poses
    readable = true[(photo.seen > _READABLE) & (sizes(true) > 7)]
    # Mostly what the detector really proposes, mistakes and all; then true poses shaken, and near misses.
    small = not len(true) or np.median(sizes(true)) < 13
    levels = (0, 1, 2) if rng.random() < (0.5 if small else 0.1) else (1, 2, 3)
    detector = detectors.giant if rng.random() < (0.7 if photo.giant.any() else 0.1) else detectors.usual
    proposed = thin(np.vstack([detector.find(pyramid, level, 0.06) for level in levels]), 36)[:, :4]
    proposed = shifted(proposed, rng.normal(0, 0.025, proposed.shape))
    shaken = shifted(readable, rng.normal(0, (0.08, 0.08, 0.09, 0.08), readable.shape))
    # Upside down, a giant 6 is a 9 with its suit on the wrong side, and nothing else in the crop says so.
    near = true[rng.random(len(true)) < np.where(photo.giant, 0.3, 0.08)]
    turned = true[photo.giant & np.isin(photo.labels[:, 0], _SIX_AND_NINE)]
    misses = np.array(
        [
            (0, 0, 0, -2),
            (0, 1, 0, 0),
            (0, 1, 0, -2),
            (0, -0.6, 0, -0.55),
            (0, 0, 1, -1),
            (0, 0, -1, -1),
            (0.9, 0.6, 0, 0.3),
        ]
    )
    missed = shifted(near, misses[rng.integers(len(misses), size=len(near))] + rng.normal(0, 0.08, near.shape))
    turned = shifted(turned, rng.normal((0, 0, 0, -2), 0.12, turned.shape))
    poses = np.vstack([proposed, shaken[rng.random(len(shaken)) < 0.35], missed, turned])
    ranks, suits, corrections = _label(poses, photo)
    keep = (ranks != IGNORED) & ((ranks != _NOTHING) | (rng.random(len(ranks)) < 0.8)) & (sizes(poses) > 3)
    return cut(pyramid, poses[keep]), ranks[keep], suits[keep], corrections[keep].astype(np.float32)


def _recoloured(picture: Array, rng: np.random.Generator) -> Array:
    """A little more wear, so that a photograph is never the same twice."""
    if rng.random() < 0.15:
        picture = cv2.GaussianBlur(picture, (3, 3), rng.uniform(0.3, 0.6))
    return cv2.transform(picture, np.diag(rng.uniform(0.8, 1.05, 3)) + rng.normal(0, 0.025, (3, 3)))


def _label(poses: Array, photo: Photo) -> Batch:
    ranks, suits = np.full(len(poses), _NOTHING), np.full(len(poses), IGNORED)
    if not len(photo.poses):
        return ranks, suits, np.zeros((len(poses), 6))
    # As complex numbers, dividing by a pose's step gives the truth in that pose's own frame.
    at, step = poses[:, :1] + 1j * poses[:, 1:2], poses[:, 2:3] + 1j * poses[:, 3:4]
    true_at, true_step = (photo.poses[:, 0] + 1j * photo.poses[:, 1]), (photo.poses[:, 2] + 1j * photo.poses[:, 3])
    move, change = (true_at - at) / step, true_step / step
    # A joker's word has no exact middle or size, so its pose may be further out.
    slack = np.where(photo.labels[:, 0] == _JOKER, 1.35, 1)
    error = np.maximum.reduce(
        [
            abs(move.imag) / 0.36,
            abs(move.real) / 0.42 / slack,
            abs(np.angle(change)) / 0.55,
            abs(np.log(abs(change))) / 0.36 / slack,
        ]
    )
    error[:, photo.seen < _HIDDEN] = np.inf
    rows, best = np.arange(len(poses)), error.argmin(1)
    ranks[error[rows, best] < 1.5] = IGNORED
    # Nothing in a round sign says which way it points, so a crop of it from another side is no mistake.
    on_sign = (abs(move - change / 2 + 0.5) < 0.4) & (abs(np.log(abs(change))) < 0.5)
    ranks[(on_sign & photo.round & (photo.seen > _HIDDEN)).any(1)] = IGNORED
    matched = (
        (error[rows, best] < 1)
        & (photo.seen[best] > _READABLE)
        & (abs(true_step[best]) > np.where(slack[best] > 1, 11, 6.8))
    )
    ranks[matched], suits[matched] = photo.labels[best[matched]].T
    suits[ranks == _JOKER] = IGNORED
    move, change = move[rows, best], change[rows, best]
    inward = ((photo.middles - true_at) / true_step)[best] / INWARD_UNIT
    parts = [-move.imag, move.real, -change.imag, change.real - 1, inward.real, inward.imag]
    return ranks, suits, np.stack(parts, 1) * matched[:, None]
