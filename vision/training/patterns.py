"""Busy print and texture, from which an eager reader would invent cards."""

from string import ascii_letters, digits

import cv2
import numpy as np

from vision.drawing.face import flat, stamp
from vision.drawing.paths import fit
from vision.drawing.props import any_colour, clouds
from vision.pixels import Colour, Picture
from vision.training.material import Material

_PRINT = list(ascii_letters + digits + "etaoinsrhl" * 5 + "okerj" * 2)


def write(
    page: Picture,
    rng: np.random.Generator,
    material: Material,
    size: float,
    ink: Colour,
    lines: int,
    top: float | None = None,
) -> None:
    fonts = material.fancy if rng.random() < 0.3 else material.alphabets
    font = fonts[rng.integers(len(fonts))]
    scale, capitals, spacing = size / font["H"].shape[0], rng.random() < 0.35, rng.uniform(1.25, 2.6)
    y = rng.uniform(size, max(size, page.shape[0] - lines * size * spacing)) if top is None else top
    tracking, sized = rng.uniform(0.04, 0.25), {}
    for _ in range(lines):
        x = rng.uniform(0.03, 0.3) * page.shape[1]
        for character in rng.choice(_PRINT, int(rng.choice([5, 9, 40, 40]))):
            letter = character.upper() if capitals else character
            if letter not in sized:
                sized[letter] = fit(font[letter], font[letter].shape[1] * scale, font[letter].shape[0] * scale)
            mask = sized[letter]
            stamp(page, mask, x + mask.shape[1] / 2, y - mask.shape[0] / 2 + size * 0.25 * (letter in "gjpqy"), ink)
            x += mask.shape[1] + size * (0.7 if rng.random() < 0.18 else tracking)
            if x > page.shape[1] * 0.9:
                break
        y += size * spacing
        if y > page.shape[0]:
            break


def bar_code(page: Picture, rng: np.random.Generator, x: float, y: float, width: float, height: float) -> None:
    bars = np.repeat(np.arange(14) % 2 * 255, rng.integers(1, 4, 14)).astype(np.uint8)
    stamp(page, fit(np.repeat(bars, 8)[None], width, height), x, y, (30, 30, 30))


def ornament(page: Picture, rng: np.random.Generator, ink: Colour) -> None:
    """Beads, zigzags and scrolls along curves, as on a dress, a banknote or an ace."""
    side = min(page.shape[:2])
    for _ in range(rng.integers(3, 10)):
        middle, radius, bead = (
            rng.uniform(0.2, 0.8, 2) * page.shape[1::-1],
            rng.uniform(0.08, 0.6) * side,
            rng.uniform(0.01, 0.04) * side,
        )
        turns = rng.uniform(0, 6.3) + np.arange(rng.integers(4, 30)) * bead * rng.uniform(1.8, 3) / radius
        kind = rng.integers(3)
        radii = (
            radius + np.arange(len(turns)) % 2 * bead * 2
            if kind == 0
            else radius * np.linspace(1, 0.1 if kind == 1 else 1, len(turns))
        )
        points = (middle + np.stack([np.cos(turns), np.sin(turns)], 1) * radii[:, None]).astype(np.int32)
        pen = int(rng.integers(1, 4))
        if kind == 2:
            for x, y in points.tolist():
                cv2.circle(page, (x, y), max(1, round(bead)), ink, pen if pen < 3 else -1, cv2.LINE_AA)
        else:
            cv2.polylines(page, [points], False, ink, pen, cv2.LINE_AA)


def jumble(rng: np.random.Generator, side: int) -> Picture:
    """Overlapping shapes of all sizes, or marbling: the statistics of an untidy room."""
    base, spread = np.array(any_colour(rng, 40, 240)), rng.uniform(15, 110)
    if rng.random() < 0.45:
        stretch = rng.choice([1, 1, 4, 10])
        grain = sum(clouds(rng, side, side, n, int(n / stretch)) * n ** -rng.uniform(0, 0.5) for n in (5, 14, 36, 80))
        grain = np.sin(grain * rng.uniform(1, 6)) if rng.random() < 0.4 else grain
        marbled: Picture = np.clip(
            base + np.asarray(grain)[..., None] * spread * rng.uniform(0.6, 1, 3), 0, 255
        ).astype(np.uint8)
        return marbled
    page = flat(side, side, tuple(base))
    for size in np.sort(rng.uniform(0.04, 1, 160) ** 3)[::-1] * side * 0.3 + 2:
        colour = (base + rng.normal(0, spread) + rng.normal(0, spread / 3, 3)).tolist()
        box = (tuple(rng.uniform(0, side, 2)), (size, size * rng.uniform(0.1, 1.5)), rng.uniform(0, 180))
        if rng.random() < 0.5:
            cv2.ellipse(page, box, colour, int(rng.choice([-1, -1, 1, 2])), cv2.LINE_AA)
        else:
            cv2.fillPoly(page, [cv2.boxPoints(box).astype(np.int32)], colour, cv2.LINE_AA)
    return page
