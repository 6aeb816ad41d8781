"""What else lies on a table: its top, card backs, chips, dice and hands."""

import cv2
import numpy as np

from vision.drawing.face import PIPS, flat, outline
from vision.pixels import Array, Colour, Mask, Picture

Prop = tuple[Picture, Mask]


def any_colour(rng: np.random.Generator, low: float = 0, high: float = 255) -> Colour:
    b, g, r = rng.uniform(low, high, 3)
    return float(b), float(g), float(r)


def clouds(rng: np.random.Generator, height: int, width: int, rows: int, columns: int) -> Array:
    """Smooth noise around zero, with about `rows` x `columns` bumps."""
    coarse = rng.standard_normal((max(2, rows), max(2, columns)), np.float32)
    return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def table_top(rng: np.random.Generator, height: int, width: int, kind: str) -> Picture:
    """A top of wood, felt, carpet, cloth or plain paint."""
    colour = np.array(any_colour(rng), np.float32)
    grain = clouds(rng, height, width, 4, 4) * 0.04
    if kind == "wood":
        colour = np.array([rng.uniform(0.25, 0.7), rng.uniform(0.6, 0.85), 1], np.float32) * rng.uniform(70, 235)
        grain += clouds(rng, height, width, height // 3, 5) * rng.uniform(0.02, 0.09)
        grain += np.sin(clouds(rng, height, width, 7, 2) * 9) * rng.uniform(0.02, 0.1)
    elif kind == "felt":
        colour = np.array([rng.uniform(0.3, 0.9), 1, rng.uniform(0.1, 0.5)], np.float32) * rng.uniform(60, 160)
        grain += clouds(rng, height, width, height // 2, width // 2) * 0.04
    elif kind == "carpet":
        colour = colour * 0.4 + rng.uniform(10, 130)
        tuft = int(rng.integers(2, 9))
        grain += clouds(rng, height, width, height // tuft, width // tuft) * rng.uniform(0.08, 0.35)
    elif kind == "cloth":
        pitch = rng.uniform(0.08, 1.2)
        stripes = np.sign(np.sin(np.arange(max(height, width), dtype=np.float32) * pitch))
        grain += stripes[:height, None] * rng.uniform(0, 0.3) + stripes[None, :width] * rng.uniform(0, 0.3)
    else:
        colour = colour * 0.08 + rng.choice([rng.uniform(5, 50), rng.uniform(190, 235), rng.uniform(50, 190)])
    return cv2.merge([cv2.convertScaleAbs(grain, alpha=float(c), beta=float(c)) for c in colour])


def card_back(rng: np.random.Generator, height: int) -> Prop:
    width, border = round(height * 0.71), max(2, round(height * 0.045))
    picture, ink = flat(height, width, (245, 245, 245)), any_colour(rng, 10, 190)
    tile = clouds(rng, 24, 24, int(rng.integers(3, 8)), int(rng.integers(3, 8))) > 0.3
    tile = np.block([[tile, tile[:, ::-1]], [tile[::-1], tile[::-1, ::-1]]])
    repeats = int(rng.integers(1, 7))
    pattern = np.where(np.tile(tile, (repeats + 1, repeats))[..., None], 240, np.array(ink)).astype(np.uint8)
    picture[border:-border, border:-border] = cv2.resize(
        pattern, (width - 2 * border, height - 2 * border), interpolation=cv2.INTER_AREA
    )
    return picture, outline(height, width)


def chip(rng: np.random.Generator) -> Prop:
    picture, mask = flat(128, 128, any_colour(rng)), np.zeros((128, 128), np.uint8)
    cv2.circle(mask, (64, 64), 62, 255, -1, cv2.LINE_AA)
    for angle in range(0, 360, int(rng.choice([45, 60]))):
        cv2.ellipse(picture, (64, 64), (56, 56), angle, 0, 14, (240, 240, 240), 13, cv2.LINE_AA)
    cv2.circle(picture, (64, 64), 36, (235, 235, 235), int(rng.choice([-1, 2])), cv2.LINE_AA)
    value = str(rng.choice(["5", "10", "25", "50", ""]))
    cv2.putText(picture, value, (64 - 13 * len(value), 77), cv2.FONT_HERSHEY_DUPLEX, 1.3, (30, 30, 30), 3, cv2.LINE_AA)
    return picture, mask


def die(rng: np.random.Generator) -> Prop:
    """A d6 with spots, or a d12 with a number."""
    pale = rng.random() < 0.5
    body, ink = ((238, 240, 240), (25, 25, 25)) if pale else (any_colour(rng, 0, 170), (245, 245, 245))
    picture = flat(96, 96, body)
    if rng.random() < 0.5:
        for x, y in PIPS[str(rng.choice(["A", "2", "3", "4", "5", "6"]))]:
            cv2.circle(picture, (round(48 + x * 24), round(48 + y * 26)), 9, ink, -1, cv2.LINE_AA)
        return picture, outline(96, 96)
    mask, turns = np.zeros((96, 96), np.uint8), np.arange(10) * np.pi / 5
    rim = np.stack([np.sin(turns), -np.cos(turns)], 1)
    cv2.fillPoly(mask, [(48 + rim * 47).astype(np.int32)], 255, cv2.LINE_AA)
    cv2.polylines(picture, [(48 + rim[::2] * 32).astype(np.int32)], True, (120, 120, 120), 1, cv2.LINE_AA)
    value = str(rng.integers(1, 13))
    cv2.putText(picture, value, (48 - 9 * len(value), 58), cv2.FONT_HERSHEY_DUPLEX, 0.9, ink, 2, cv2.LINE_AA)
    return picture, mask


def arm(rng: np.random.Generator) -> Prop:
    """A hand at the top of a long sleeve."""
    skin = np.array([0.62, 0.74, 1]) * rng.uniform(90, 235)
    picture = np.clip(skin * (1 + clouds(rng, 600, 130, 30, 8)[..., None] * 0.05), 0, 255).astype(np.uint8)
    picture[210:] = any_colour(rng, 15, 160)
    mask = np.zeros((600, 130), np.uint8)
    cv2.ellipse(mask, (65, 125), (42, 52), 0, 0, 360, 255, -1, cv2.LINE_AA)
    cv2.line(mask, (65, 170), (65, 640), 255, 72, cv2.LINE_AA)
    for root, tip in ((36, (30, 28)), (56, (56, 13)), (76, (82, 20)), (94, (106, 46)), (34, (12, 92))):
        cv2.line(mask, (root, 120), tip, 255, 19, cv2.LINE_AA)
    return picture, mask


def placement(shape: tuple[int, ...], x: float, y: float, height: float, degrees: float) -> Array:
    """The 3 x 3 map that lays a picture with its middle at (x, y), `height` tall, turned clockwise."""
    middle = ((shape[1] - 1) / 2, (shape[0] - 1) / 2)
    affine: Array = cv2.getRotationMatrix2D(middle, -degrees, height / shape[0])
    affine[:, 2] += (x - middle[0], y - middle[1])
    return np.vstack([affine, (0, 0, 1)])


def lay(scene: Picture, prop: Prop, mapping: Array, shadow: float = 0.3, lift: float = 1.5) -> tuple[int, int, Mask]:
    """Lay a prop on the scene, over its own shadow. Returns the left, top and mask of what it covers."""
    picture, mask = prop
    h, w = mask.shape
    corners = cv2.perspectiveTransform(np.array([[(0, 0), (w, 0), (w, h), (0, h)]], float), mapping)[0]
    reach = 3 * lift + 2
    x0, y0 = np.maximum(corners.min(0) - reach, 0).astype(int)
    x1, y1 = np.minimum(corners.max(0) + reach, scene.shape[1::-1]).astype(int)
    if x0 >= x1 or y0 >= y1:
        return 0, 0, np.zeros((0, 0), np.uint8)
    local, size = np.array([(1, 0, -x0), (0, 1, -y0), (0, 0, 1)]) @ mapping, (int(x1 - x0), int(y1 - y0))
    cover = cv2.warpPerspective(mask, local, size)
    over = cv2.warpPerspective(picture, local, size, borderMode=cv2.BORDER_REPLICATE)
    under = scene[y0:y1, x0:x1]
    soft = cv2.blur(cover, (round(3 * lift) + 1,) * 2, anchor=(round(2 * lift),) * 2)
    share = cover.astype(np.float32) / 255
    lit = cv2.cvtColor(cv2.convertScaleAbs(soft, alpha=-shadow, beta=255), cv2.COLOR_GRAY2BGR)
    under[:] = cv2.blendLinear(over, cv2.multiply(under, lit, scale=1 / 255), share, 1 - share)
    return int(x0), int(y0), cover
