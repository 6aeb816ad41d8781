"""Names the index at a pose."""

import math
from pathlib import Path

import cv2
import numpy as np

from vision.net import Net
from vision.pixels import RANK_CLASSES, SUITS, Array
from vision.pyramid import Pyramid

CROP_HEIGHT, CROP_WIDTH = 48, 32
CROP_STEP = 17  # the step from rank to suit, in a crop's pixels
INWARD_UNIT = 4  # the nets give the way from an index to its card's middle in this many steps
_RANKS, _NAMES = len(RANK_CLASSES), len(RANK_CLASSES) + len(SUITS)  # of the nets' outputs
_RIVALS = np.equal.outer(*[np.arange(_NAMES) < _RANKS] * 2).astype(float)  # 1 between two ranks, and between two suits


def cut(pyramid: Pyramid, poses: Array, height: int = CROP_HEIGHT, width: int = CROP_WIDTH) -> Array:
    """An upright picture of each pose, from the level of the pyramid that is nearest in size."""
    crops = np.empty((len(poses), height, width, 3), np.uint8)
    u, v = (width - 1) / 2, (height - 1) / 2
    for number, (x, y, dx, dy) in enumerate(poses.tolist()):
        level = int(math.log2(max(math.hypot(dx, dy) / (0.8 * CROP_STEP), 1)))
        scale = 0.5**level
        x, y = (x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5
        dx, dy = dx * scale / CROP_STEP, dy * scale / CROP_STEP
        mapping = np.array([(dy, dx, x - dy * u - dx * v), (-dx, dy, y + dx * u - dy * v)])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        cv2.warpAffine(pyramid[level], mapping, (width, height), crops[number], flags, cv2.BORDER_REPLICATE)
    return crops


def shifted(poses: Array, by: Array) -> Array:
    """Poses moved by rows of (across, down, turn, growth), each a share of the pose's own step."""
    down = poses[:, 2:4]
    across = down[:, ::-1] * (1, -1)
    return np.hstack(
        [poses[:, :2] + by[:, :1] * across + by[:, 1:2] * down, down + by[:, 2:3] * across + by[:, 3:] * down]
    )


class Classifier:
    def __init__(self, path: Path) -> None:
        self._net = Net(path)

    def look(self, pyramid: Pyramid, poses: Array) -> tuple[Array, ...]:
        """Returns what `judge` does, with a row for each pose."""
        # In small batches, because the runtime never gives back the memory that a large one takes.
        parts = [judge(self._net, cut(pyramid, poses[start : start + 32])) for start in range(0, len(poses), 32)]
        return parts[0] if len(parts) == 1 else tuple(map(np.concatenate, zip(*parts, strict=True)))


def judge(net: Net, crops: Array) -> tuple[Array, Array, Array, Array]:
    """Rank chances, suit chances, corrections to the poses as `shifted` takes them, and the ways inward."""
    outputs = net(crops)[0].astype(float)
    weights = np.exp(outputs[:, :_NAMES])
    chances, inward = weights / (weights @ _RIVALS), outputs[:, -2:].view(complex)[:, 0] * INWARD_UNIT
    return chances[:, :_RANKS], chances[:, _RANKS:], outputs[:, -6:-2], inward
