"""Invents what is cut into dice: the numbers, their type, and the ornament round them."""

from dataclasses import dataclass
from string import ascii_letters, digits

import cv2
import numpy as np

from vision.dice.classes import FACES, OTHER_NUMBER, SYMBOL
from vision.drawing.die_faces import SIDE, engrave, numeral, pips, place, polygon
from vision.drawing.paths import beside, fit, trim
from vision.drawing.props import clouds
from vision.drawing.solids import Solid, solid
from vision.pixels import Array, Mask
from vision.training.decks import hand, pick, reweigh
from vision.training.material import Alphabet, Material

# A numeral's height, as a share of the widest circle in its face.
_HEIGHTS = {"d4": (0.36, 0.55), "d6": (0.36, 0.72), "d8": (0.6, 0.95), "d10": (0.55, 0.9), "d12": (0.42, 0.8)}
_HEIGHTS["d20"] = _HEIGHTS["d8"]
_COMMON_FONTS = 60  # the material's first, which are the types that most dice have


@dataclass(frozen=True)
class Design:
    shape: Solid
    faces: Array
    classes: list[int]  # of each face, in FACES
    turn: float = 0  # of the numerals from upright, clockwise in degrees
    spotted: bool = False
    ornate: bool = False


def invent(rng: np.random.Generator, material: Material, kind: str, spotted: bool) -> Design:
    shape = solid("d6", pick(rng, (1.5, 1.7, 2.0))) if kind == "d4" and rng.random() < 0.35 else solid(kind)
    numbers = _numbering(rng, shape)
    return _spotted(rng, material, numbers) if spotted else _numbered(rng, material, shape, numbers)


def _numbering(rng: np.random.Generator, shape: Solid) -> list[int]:
    """Opposite faces mostly add up alike."""
    count = len(shape.normals)
    numbers = rng.permutation(count) + 1
    if shape.kind != "d4" and rng.random() < 0.85:
        opposite = (shape.normals @ shape.normals.T).argmin(1)
        near = np.flatnonzero(np.arange(count) < opposite)
        low = rng.permutation(count // 2) + 1
        numbers[near] = np.where(rng.random(count // 2) < 0.5, low, count + 1 - low)
        numbers[opposite[near]] = count + 1 - numbers[near]
    return [int(number) for number in numbers]


def _blank(side: int = SIDE) -> Mask:
    return np.zeros((side, side), np.uint8)


def _spotted(rng: np.random.Generator, material: Material, numbers: list[int]) -> Design:
    u, shape = rng.uniform, solid("d6")
    spread = u(0.38, 0.6)
    radius = min(u(0.13, 0.27), spread * 0.53)
    big_one, red, narrow = u(1.2, 2.1) if rng.random() < 0.2 else 1, rng.random() < 0.12, min(1, u(0.6, 1.2))
    ringed, plain = rng.random() < 0.05, rng.random() < 0.88
    frame = _blank() if plain else _frame(rng, shape, u(0.86, 0.96))
    inks, trims, depths = [], [], []
    for number in numbers:
        apart = complex(max(spread * narrow, radius * 1.25), spread * 1.05)
        apart = apart if number == 6 else (apart.real if number in (2, 4) and rng.random() < 0.5 else spread) * (1 + 1j)
        size = radius * (big_one if number == 1 else 1)
        ink, depth = pips(number, size, apart, rng.random() < 0.5)
        if ringed:
            ink = cv2.subtract(ink, pips(number, size * 0.5, apart)[0]) if number not in (2, 3) else ink
        coloured = red and plain and number in (1, 4)
        inks.append(_blank() if coloured else ink)
        trims.append(ink if coloured else frame)
        depths.append(depth)
    classes = [FACES.index(f"{number} pips") for number in numbers]
    if rng.random() < 0.12:
        at = numbers.index(pick(rng, (1, 6)))
        inks[at], trims[at], classes[at] = _symbol(rng, material, shape), frame, FACES.index(SYMBOL)
        depths[at] = cv2.GaussianBlur(inks[at], (0, 0), 1.1)
    return Design(shape, engrave(inks, trims, depths), classes, spotted=True)


def _type(rng: np.random.Generator, material: Material, ornate: bool) -> Alphabet:
    chance = rng.random()
    if chance < 0.12:
        font = hand(int(rng.integers(4000)))
    elif chance < (0.4 if ornate else 0.2):
        font = pick(rng, material.fancy)
    else:
        font = pick(rng, material.alphabets[:_COMMON_FONTS] if chance > 0.55 else material.alphabets)
    weight = int(rng.choice([-4, -2, 0, 0, 0, 2, 4, 6]))
    glyphs = {digit: reweigh(font[digit], weight) for digit in digits}
    if rng.random() < 0.15:  # a 1 that is one stroke
        glyphs["1"] = np.full((100, int(rng.integers(11, 22))), 255, np.uint8)
    if rng.random() < 0.5:  # a milling cutter leaves round ends
        blur = rng.uniform(1.5, 4)
        for digit, glyph in glyphs.items():
            soft = cv2.GaussianBlur(np.pad(glyph, 8), (0, 0), blur)
            glyphs[digit] = trim(cv2.addWeighted(soft, 4, soft, 0, -230))
    return glyphs


def _numbered(rng: np.random.Generator, material: Material, shape: Solid, numbers: list[int]) -> Design:
    u, kind, ornate = rng.uniform, shape.kind, rng.random() < 0.24
    glyphs, width = _type(rng, material, ornate), u(0.75, 1.2)
    share = u(0.27, 0.6) if ornate else u(*_HEIGHTS["d6" if len(numbers) == 6 else kind])
    height, mark = share * shape.room, pick(rng, ("bar", "bar", "dot", "stop", "stop"))
    marked = kind in ("d10", "d12", "d20") or rng.random() < 0.35
    numbers = [1, 2, 3, 4, 1, 1] if shape.lies_on < len(numbers) else numbers
    texts = [str(number % 10 if kind == "d10" and numbers[0] % 4 else number) for number in numbers]
    turn = {"d12": 180 * (rng.random() < 0.3), "d6": 45 * (rng.random() < 0.06)}.get(kind, 0)
    if kind == "d10" and rng.random() < 0.45:
        texts, turn = [f"{number % 10}0" for number in numbers], pick(rng, (0, 90, 90, -90))
    elif kind == "d6" and rng.random() < 0.04:  # backgammon's
        texts = [str(2**number) for number in numbers]
    inks, classes = [], [FACES.index(text if text in FACES else OTHER_NUMBER) for text in texts]
    shift, narrow = complex(*rng.normal(0, 0.015, 2)), u(0.75, 1)
    for text in texts:
        size = height * (narrow if len(text) > 1 else 1)
        ink = numeral(text, glyphs, size, width * (narrow if len(text) > 1 else 1), mark * (marked and text in "69"))
        inks.append(place(_blank(), ink, shift, turn))
    if kind == "d4" and not shape.points_up:
        inks[4:] = _blank(), _blank()
    elif kind == "d4":
        inks = _three_to_a_face(rng, inks)
    elif rng.random() < 0.1:
        at = numbers.index(pick(rng, (1, len(numbers), len(numbers))))
        inks[at], classes[at] = _symbol(rng, material, shape), FACES.index(SYMBOL)
    if rng.random() < 0.04:  # outlined
        inks = [cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for ink in inks]
    if ornate:
        return Design(shape, engrave(inks, _ornaments(rng, material, shape, inks, height)), classes, turn, ornate=True)
    frame = _frame(rng, shape, u(0.76, 0.95)) if rng.random() < 0.2 else None
    return Design(shape, engrave(inks, frame), classes, turn)


def _three_to_a_face(rng: np.random.Generator, inks: list[Mask]) -> list[Mask]:
    out = pick(rng, (-0.42j, -0.42j, 0.28j))
    faces = []
    for first in range(4):
        page = _blank()
        for step in range(3):
            page = place(page, inks[(first + step) % 4], out * np.exp(2j * np.pi * step / 3), step * 120)
        faces.append(page)
    return faces


def _frame(rng: np.random.Generator, shape: Solid, inner: float) -> Mask:
    """A rim at the face's edge, or a line just inside it."""
    outer = 1.2 if rng.random() < 0.7 else inner + 0.05
    return cv2.subtract(polygon(shape, outer), polygon(shape, inner))


def _drawing(rng: np.random.Generator, material: Material) -> Mask:
    art = pick(rng, material.clipart)
    dark = cv2.cvtColor(art, cv2.COLOR_BGRA2GRAY) < rng.uniform(110, 256)
    mask = ((art[..., 3] > 127) & dark).astype(np.uint8) * 255
    return trim(mask) if mask.mean() > 15 else trim(art[..., 3].copy())


def _symbol(rng: np.random.Generator, material: Material, shape: Solid) -> Mask:
    """Never so plain that it might be a pip or a 1."""
    size = shape.room * SIDE * rng.uniform(0.6, 0.98)
    while True:
        mask = fit(_drawing(rng, material), size * rng.uniform(0.8, 1), size)
        if rng.random() < 0.2:  # a maker's name
            font = pick(rng, material.alphabets)
            word = beside([font[letter] for letter in rng.choice(list(ascii_letters), rng.integers(3, 9))], 8)
            mask = np.vstack([fit(mask, size, size * 0.72), fit(word, size, size * 0.22)])
        if cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)).sum() > 255 * size * 5:
            return place(_blank(), mask, 0)


def _ornaments(
    rng: np.random.Generator, material: Material, shape: Solid, inks: list[Mask], height: float
) -> list[Mask]:
    """Scrolls, runes, gears and rings, which keep just clear of the numeral."""
    u, side = rng.uniform, SIDE * 2
    page, pen, clear = _blank(side), int(rng.integers(2, 6)), height * rng.uniform(1.15, 1.6)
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
    page = cv2.max(page, _frame(rng, shape, inner)) if rng.random() < 0.7 else page
    gap = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(rng.integers(5, 12)),) * 2)
    return [cv2.subtract(page, cv2.dilate(_filled(ink), gap)) for ink in inks]


def _filled(ink: Mask) -> Mask:
    return cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((13, 13), np.uint8))
