"""What a room's light and a cheap camera do to a clean scene."""

import cv2
import numpy as np

from vision.drawing.props import clouds
from vision.pixels import Picture


def photograph(
    scene: Picture, rng: np.random.Generator, rank_px: float, gloom: float = 0.25, exposure: float = 1
) -> bytes:
    """A JPEG. `rank_px` bounds the blur and noise, so that most indices stay readable.

    `gloom` is the chance of a dark room.
    """
    u, (h, w) = rng.uniform, scene.shape[:2]
    picture: Picture = scene.astype(np.float32)
    light = np.exp(clouds(rng, h, w, 3, 3) * u(0, 0.25))
    if rng.random() < 0.3:  # a shadow with an edge
        edge = np.clip(clouds(rng, h, w, 3, 4) * u(3, 30), 0, 1)
        light *= 1 - edge * u(0.15, 0.65)
    if rng.random() < 0.25:  # glare washes the ink out
        shine = np.clip(clouds(rng, h, w, 4, 4) * 0.5 + u(-0.3, 0.4), 0, 1) * u(0.2, 0.75)
        picture += (255 - picture) * shine[..., None]
    dark = rng.random() < gloom
    gain = u(0.16, 0.5) if dark else u(0.55, 1.1) if rng.random() < 0.85 else u(1.1, 1.6)
    cast = np.exp(rng.normal(0, 0.06, 3))
    if rng.random() < (0.7 if dark else 0.35):
        warmth = u(-0.3, 0.65) if rng.random() < 0.8 else u(0.6, 1.8)
        cast *= np.exp([-warmth, -warmth * u(0.1, 0.5), 0])
    picture *= cv2.merge([light * np.float32(c) for c in exposure * gain * cast / cast.max()])
    picture = _blur(picture, rng, rank_px)
    colour = u(0.55, 1.25)
    mix = colour * np.eye(3) + (1 - colour) * np.array([0.15, 0.55, 0.3])
    picture = cv2.transform(picture, np.hstack([mix, np.full((3, 1), u(-12, 18) * gain)]))
    grain = u(1, 6) if dark else u(0, 4) if rng.random() < 0.8 else u(3, 9)
    noise = np.empty((h, w * 3), np.float32)
    cv2.setRNGSeed(int(rng.integers(2**31)))
    cv2.randn(noise, (0,), (min(grain, gain * rank_px * 1.1),))  # type: ignore[call-overload]
    picture = np.clip(picture + noise.reshape(h, w, 3), 0, 255).astype(np.uint8)
    if rng.random() < 0.4:
        picture = cv2.LUT(picture, (255 * np.linspace(0, 1, 256) ** u(0.7, 1.4)).astype(np.uint8))
    quality = int(u(72, 100) if rng.random() < 0.75 else u(35, 70))
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def _blur(picture: Picture, rng: np.random.Generator, rank_px: float) -> Picture:
    sigma = min(rank_px, 34) * 0.085 * rng.random() ** 1.8
    if sigma > 0.3:
        picture = cv2.GaussianBlur(picture, (0, 0), sigma)
    if rng.random() < 0.1:  # a shaking hand
        streak, reach = np.zeros((9, 9), np.float32), min(4, rank_px * 0.11)
        x, y = np.rint(rng.uniform(-reach, reach, 2)).astype(int)
        cv2.line(streak, (4 - x, 4 - y), (4 + x, 4 + y), 1)
        picture = cv2.filter2D(picture, -1, streak / streak.sum())
    if rng.random() < 0.3:  # in-camera sharpening, with its halo
        amount = rng.uniform(0.3, 1.3)
        picture = cv2.addWeighted(
            picture, 1 + amount, cv2.GaussianBlur(picture, (0, 0), rng.uniform(0.8, 2)), -amount, 0
        )
    return picture
