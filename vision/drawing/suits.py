"""The four suit signs, from a few random proportions."""

import cv2
import numpy as np

from vision.drawing.paths import trace, trim
from vision.pixels import Mask


def _mirrored(half: str, rng: np.random.Generator) -> Mask:
    """A filled shape from the path of its right half, in a box from (0, 0) to (50, 100)."""
    right = np.vstack(trace(half, 0, rng))
    outline = np.vstack([right, right[::-1] * (-1, 1)]) + (70, 20)
    mask = np.zeros((140, 141), np.uint8)
    cv2.fillPoly(mask, [(outline * 8).astype(np.int32)], 255, cv2.LINE_AA, 3)
    return mask


def drawn_suits(rng: np.random.Generator) -> dict[str, Mask]:
    u = rng.uniform
    w, lobe, belly = u(40, 50), u(22, 32), u(-8, 8)
    heart = _mirrored(
        f"M0 {u(16, 32)}Q{u(3, 9)} 0 {w / 2} 0Q{w} 0 {w} {lobe}Q{w} {lobe + 16} {w * 0.58 + belly / 2} 63"
        f"Q{w * 0.2 + belly / 2} 84 0 100",
        rng,
    )
    w, hollow = u(32, 44), u(-0.02, 0.14)
    diamond = _mirrored(
        f"M0 0Q{w * (0.5 - hollow)} {25 + 50 * hollow} {w} 50Q{w * (0.5 - hollow)} {75 - 50 * hollow} 0 100", rng
    )
    foot, neck = u(9, 24), u(1.5, 5)
    stem = _mirrored(f"M0 45L{neck} 45Q{neck} {u(78, 98)} {foot} 100L0 100", rng)
    w, base, belly = u(36, 48), u(76, 88), u(-5, 6)
    spade = _mirrored(
        f"M0 0Q{w * 0.2 + belly / 2} 14 {w * 0.6 + belly / 2} {base * 0.39}Q{w} {base * 0.58} {w} {base * 0.75}"
        f"Q{w} {base} {w * 0.54} {base}Q{u(4, 10)} {base} 0 {base - u(10, 22)}",
        rng,
    )
    club = stem.copy()
    radius = u(19, 25)
    reach, low = radius + u(0, 6), u(54, 64)
    for x, y, r in ((0, radius, radius), (-reach, low, radius), (reach, low, radius), (0, 50, u(7, 15))):
        cv2.circle(club, (round(70 + x), round(20 + y)), round(r), 255, -1, cv2.LINE_AA)
    return {"S": trim(np.maximum(spade, stem)), "H": trim(heart), "D": trim(diamond), "C": trim(club)}
