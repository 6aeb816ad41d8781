"""Invents what is cut into dice besides their numbers: rims, symbols, scrolls and leaves."""

from string import ascii_letters

import cv2
import numpy as np

from vision.drawing.die_faces import SIDE, place, polygon
from vision.drawing.paths import beside, fit, trim
from vision.drawing.props import clouds
from vision.drawing.solids import Solid
from vision.pixels import Mask
from vision.training.decks import pick
from vision.training.material import Material


def blank(side: int = SIDE) -> Mask:
    return np.zeros((side, side), np.uint8)


def rim(rng: np.random.Generator, shape: Solid, inner: float) -> Mask:
    """A rim at the face's edge, or a line just inside it."""
    outer = 1.2 if rng.random() < 0.7 else inner + 0.05
    return cv2.subtract(polygon(shape, outer), polygon(shape, inner))


def _drawing(rng: np.random.Generator, material: Material) -> Mask:
    art = pick(rng, material.clipart)
    dark = cv2.cvtColor(art, cv2.COLOR_BGRA2GRAY) < rng.uniform(110, 256)
    mask = ((art[..., 3] > 127) & dark).astype(np.uint8) * 255
    return trim(mask) if mask.mean() > 15 else trim(art[..., 3].copy())


def symbol(rng: np.random.Generator, material: Material, shape: Solid) -> Mask:
    """Never so plain that it might be a pip or a 1."""
    size = shape.room * SIDE * rng.uniform(0.6, 0.98)
    while True:
        mask = fit(_drawing(rng, material), size * rng.uniform(0.8, 1), size)
        if rng.random() < 0.2:  # a maker's name
            font = pick(rng, material.alphabets)
            word = beside([font[letter] for letter in rng.choice(list(ascii_letters), rng.integers(3, 9))], 8)
            mask = np.vstack([fit(mask, size, size * 0.72), fit(word, size, size * 0.22)])
        if cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).sum() > 255 * size * 5:
            return place(blank(), mask, 0)


def scrolls(rng: np.random.Generator, material: Material, shape: Solid, inks: list[Mask], height: float) -> list[Mask]:
    """Scrolls, runes, gears and rings, which keep just clear of the numeral."""
    u, side = rng.uniform, SIDE * 2
    page, pen, clear = blank(side), int(rng.integers(2, 6)), height * rng.uniform(1.15, 1.6)
    for style in rng.choice(4, rng.integers(1, 3), replace=False):
        if style == 0:
            bumps = int(rng.integers(5, 14))
            waves = np.sin(clouds(rng, side, side, bumps, bumps) * u(2, 6)) > u(-0.1, 0.7)
            page = cv2.max(page, waves.astype(np.uint8) * 255)
        elif style == 1:
            for x, y, size in rng.uniform((0, 0, 5), (side, side, 32), (rng.integers(8, 36), 3)):
                axes, start = (round(size), round(size * u(0.5, 1))), u(0, 360)
                cv2.ellipse(page, (round(x), round(y)), axes, start, 0, u(150, 500), 255, pen, cv2.LINE_AA)
        else:
            count = int(rng.integers(8, 20)) if style == 2 else len(shape.outline) * int(rng.integers(1, 3))
            size, font, motif = (
                u(14, 30) if style == 2 else u(24, 60),
                pick(rng, material.fancy),
                _drawing(rng, material),
            )
            away = u(min(clear + 0.1, shape.room), max(shape.room * 1.05, clear + 0.1))
            for turn in np.arange(count) * 2 * np.pi / count + np.angle(shape.outline[0]):
                piece = font[pick(rng, tuple(ascii_letters))] if style == 2 else motif
                page = place(page, fit(piece, size * 0.8, size), away * np.exp(1j * turn), np.degrees(turn) + 90)
    if rng.random() < 0.6:
        radius, middle = round(clear * SIDE), (SIDE, SIDE)
        cv2.circle(page, middle, radius + pen, 0, -1, cv2.LINE_AA)
        if rng.random() < 0.7:
            cv2.circle(page, middle, radius + pen, 255, pen + int(rng.integers(4)), cv2.LINE_AA)
            for degrees in range(0, 360, pick(rng, (12, 18, 30))) if rng.random() < 0.5 else ():
                cv2.ellipse(page, middle, (radius + 2 * pen + 3,) * 2, degrees, 0, 4, 255, 5, cv2.LINE_AA)
    inner = u(0.8, 0.95)
    page = cv2.min(fit(page, SIDE, SIDE), polygon(shape, inner - u(0, 0.06)))
    page = cv2.max(page, rim(rng, shape, inner)) if rng.random() < 0.7 else page
    gap = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.integers(5, 12)),) * 2)
    return [cv2.subtract(page, cv2.dilate(_filled(ink), gap)) for ink in inks]


def _filled(ink: Mask) -> Mask:
    return cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((13, 13), np.uint8))


def leaves(rng: np.random.Generator, material: Material, shape: Solid, inks: list[Mask]) -> list[Mask]:
    """Stems, leaves and small pictures, which fill the face and all but touch the numeral."""
    u, side = rng.uniform, SIDE * 2
    page, size, pen = blank(side), u(13, 30), int(rng.integers(1, 4))
    motifs = [pick(rng, (_leaf(rng), _leaf(rng), _drawing(rng, material))) for _ in range(rng.integers(1, 5))]
    for x, y, bend, start in rng.uniform((0, 0, 8, 0), (side, side, 50, 360), (rng.integers(0, 24), 4)):
        cv2.ellipse(page, (round(x), round(y)), (round(bend),) * 2, start, 0, u(40, 160), 255, pen, cv2.LINE_AA)
    steps = np.arange(-1, 1, size * u(0.65, 1.05) / SIDE)
    for at in np.add.outer(1j * steps, steps).ravel():
        if abs(at) < 1:
            piece = fit(pick(rng, motifs), size * u(0.7, 1.2), size * u(0.9, 1.4))
            piece = place(blank(side), piece, at + complex(*rng.normal(0, 0.2 * size / SIDE, 2)), u(0, 360))
            page = cv2.max(cv2.subtract(page, cv2.dilate(piece, np.ones((3, 3), np.uint8))), piece)
    page = cv2.min(fit(page, SIDE, SIDE), polygon(shape, u(0.88, 1.1)))
    gap = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (pick(rng, (3, 5, 5, 7)),) * 2)
    closing = np.ones((pick(rng, (1, 5, 9)),) * 2, np.uint8)
    clearings = (cv2.dilate(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, closing), gap) for ink in inks)
    return [page * (clearing < 90) for clearing in clearings]


def _leaf(rng: np.random.Generator) -> Mask:
    """With one lobe or several, and perhaps veins."""
    turns, lobes = np.linspace(0, 2 * np.pi, 90), pick(rng, (2, 2, 3, 5, 7))
    edge = (1 - rng.uniform(0.25, 0.65) * abs(np.sin(turns * lobes / 2))) * np.exp(1j * turns) * 30 + 32 + 32j
    leaf = cv2.fillPoly(blank(64), [np.stack([edge.real, edge.imag], 1).astype(np.int32)], 255, cv2.LINE_AA)
    for tip in 32 + 32j + 24 * np.exp(2j * np.pi * np.arange(lobes) / lobes) if rng.random() < 0.5 else ():
        cv2.line(leaf, (32, 32), (round(tip.real), round(tip.imag)), 0, 3)
    return trim(leaf)
