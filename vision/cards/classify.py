"""Names the index at a pose."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.cards.detect import sizes
from vision.net import Net, chances
from vision.pixels import RANK_CLASSES, Array
from vision.pyramid import Pyramid

CROP_HEIGHT, CROP_WIDTH = 48, 32
CROP_STEP = 17  # the step from rank to suit, in a crop's pixels
INWARD_UNIT = 4  # the nets give the way from an index to its card's middle in this many steps


def cut(pyramid: Pyramid, poses: Array, height: int = CROP_HEIGHT, width: int = CROP_WIDTH) -> Array:
    """An upright picture of each pose, from the level of the pyramid that is nearest in size."""
    levels = np.log2(np.maximum(sizes(poses) / (0.8 * CROP_STEP), 1)).astype(int)
    scale = 2.0**-levels
    x, y = (poses[:, 0] + 0.5) * scale - 0.5, (poses[:, 1] + 0.5) * scale - 0.5
    dx, dy = poses[:, 2] * scale / CROP_STEP, poses[:, 3] * scale / CROP_STEP
    u, v = (width - 1) / 2, (height - 1) / 2
    maps = np.stack([dy, dx, x - dy * u - dx * v, -dx, dy, y + dx * u - dy * v], 1).reshape(-1, 2, 3)
    crops = np.empty((len(poses), height, width, 3), np.uint8)
    for crop, level, mapping in zip(crops, levels.tolist(), maps, strict=True):
        cv2.warpAffine(
            pyramid[level],
            mapping,
            (width, height),
            crop,
            cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            cv2.BORDER_REPLICATE,
        )
    return crops


def shifted(poses: Array, by: Array) -> Array:
    """Poses moved by rows of (across, down, turn, growth), each a share of the pose's own step."""
    down = poses[:, 2:4]
    across = down[:, ::-1] * (1, -1)
    return np.hstack(
        [poses[:, :2] + by[:, :1] * across + by[:, 1:2] * down, down + by[:, 2:3] * across + by[:, 3:] * down]
    )


@dataclass
class Look:
    """What a net made of some poses, a row for each."""

    ranks: Array  # a chance for each of RANK_CLASSES
    suits: Array
    poses: Array  # corrected
    inward: Array  # from each to its card's middle, in its own steps: see `Corner.middle`


class Classifier:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def look(self, pyramid: Pyramid, poses: Array) -> Look:
        # In small batches, because the runtime never gives back the memory that a large one takes.
        crops = cut(pyramid, poses)
        parts = [judge(self._net, crops[start : start + 32]) for start in range(0, len(crops), 32)]
        ranks, suits, corrections, inward = (np.concatenate(part) for part in zip(*parts, strict=True))
        return Look(ranks, suits, shifted(poses, corrections), inward)


def judge(net: Net, crops: Array) -> tuple[Array, Array, Array, Array]:
    """Rank chances, suit chances, corrections to the poses, and the ways inward."""
    outputs, ranks = net(crops)[0], len(RANK_CLASSES)
    inward = (outputs[:, -2] + 1j * outputs[:, -1]) * INWARD_UNIT
    return chances(outputs[:, :ranks]), chances(outputs[:, ranks:-6]), outputs[:, -6:-2], inward
