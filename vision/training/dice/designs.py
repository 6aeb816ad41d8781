"""Invents what is cut into dice: the numbers, their type, and the ornament round them."""

from dataclasses import dataclass
from string import digits
from typing import Literal

import cv2
import numpy as np

from vision.dice.classes import BARE, FACES, OTHER_NUMBER, SYMBOL
from vision.drawing.die_faces import engrave, numeral, pips, place
from vision.drawing.paths import trim
from vision.drawing.solids import Solid, solid
from vision.pixels import Array, Mask
from vision.training.decks import hand, pick, reweigh
from vision.training.dice.ornaments import blank, leaves, rim, scrolls, symbol
from vision.training.material import Alphabet, Material

Style = Literal["spotted", "numbered", "overgrown"]
# A numeral's height, as a share of the widest circle in its face.
_HEIGHTS = {"d4": (0.36, 0.55), "d6": (0.36, 0.72), "d8": (0.6, 0.95), "d10": (0.55, 0.9), "d12": (0.42, 0.8)}
_HEIGHTS["d20"] = 0.42, 0.82
_TURNED = {"d6": (0.06, 45), "d12": (0.3, 180), "d20": (0.1, 180)}  # how many have their numerals turned, and how far
_BARE = 0.16  # the share of dice with a 9 on which nothing tells it from the 6
_SCROLLED = 0.2  # the share of numbered dice that have scrolls
_COMMON_FONTS = 60  # the material's first, which are the types that most dice have


@dataclass(frozen=True)
class Design:
    shape: Solid
    faces: Array
    classes: list[int]  # of each face, in FACES
    turn: float = 0  # of the numerals from upright, clockwise in degrees
    spotted: bool = False
    ornate: bool = False


def invent(rng: np.random.Generator, material: Material, kind: str, style: Style) -> Design:
    shape = solid("d6", pick(rng, (1.5, 1.7, 2.0))) if kind == "d4" and rng.random() < 0.35 else solid(kind)
    numbers = _numbering(rng, shape)
    if style == "spotted":
        return _spotted(rng, material, numbers)
    return _numbered(rng, material, shape, numbers, style == "overgrown")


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


def _spotted(rng: np.random.Generator, material: Material, numbers: list[int]) -> Design:
    u, shape = rng.uniform, solid("d6")
    spread = u(0.38, 0.6)
    radius = min(u(0.13, 0.27), spread * 0.53)
    big_one, red, narrow = u(1.2, 2.1) if rng.random() < 0.2 else 1, rng.random() < 0.12, min(1, u(0.6, 1.2))
    ringed, plain = rng.random() < 0.05, rng.random() < 0.88
    frame = blank() if plain else rim(rng, shape, u(0.86, 0.96))
    inks, trims, depths = [], [], []
    for number in numbers:
        apart = complex(max(spread * narrow, radius * 1.25), spread * 1.05)
        apart = apart if number == 6 else (apart.real if number in (2, 4) and rng.random() < 0.5 else spread) * (1 + 1j)
        size = radius * (big_one if number == 1 else 1)
        ink, depth = pips(number, size, apart, rng.random() < 0.5)
        if ringed:
            ink = cv2.subtract(ink, pips(number, size * 0.5, apart)[0]) if number not in (2, 3) else ink
        coloured = red and plain and number in (1, 4)
        inks.append(blank() if coloured else ink)
        trims.append(ink if coloured else frame)
        depths.append(depth)
    classes = [FACES.index(f"{number} pips") for number in numbers]
    if rng.random() < 0.12:
        at = numbers.index(pick(rng, (1, 6)))
        inks[at], trims[at], classes[at] = symbol(rng, material, shape), frame, FACES.index(SYMBOL)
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


def _numbered(
    rng: np.random.Generator, material: Material, shape: Solid, numbers: list[int], overgrown: bool
) -> Design:
    u, kind, ornate = rng.uniform, shape.kind, overgrown or rng.random() < _SCROLLED
    glyphs, width = _type(rng, material, ornate), u(0.75, 1.2)
    share = u(0.27, 0.6) if ornate and kind != "d20" else u(*_HEIGHTS["d6" if len(numbers) == 6 else kind])
    share = max(share, u(0.45, 0.7)) if overgrown else share
    height, mark = share * shape.room, pick(rng, ("bar", "bar", "dot", "stop", "stop"))
    has_a_nine = len(numbers) >= 9
    marked = rng.random() > _BARE if has_a_nine else rng.random() < 0.35
    numbers = [1, 2, 3, 4, 1, 1] if shape.lies_on < len(numbers) else numbers
    texts = [str(number % 10 if kind == "d10" and numbers[0] % 4 else number) for number in numbers]
    chance, degrees = _TURNED.get(kind, (0, 0))
    turn = degrees * (rng.random() < chance)
    if kind == "d10" and rng.random() < 0.45:
        texts, turn = [f"{number % 10}0" for number in numbers], pick(rng, (0, 90, 90, -90))
    elif kind == "d6" and rng.random() < 0.04:  # backgammon's
        texts = [str(2**number) for number in numbers]
    inks, classes = [], [FACES.index(text if text in FACES else OTHER_NUMBER) for text in texts]
    for at, text in enumerate(texts):
        if has_a_nine and not marked and text in ("6", "9"):
            classes[at] = FACES.index(BARE[(text == "9") != (turn == 180)])
    shift, narrow = complex(*rng.normal(0, 0.015, 2)), u(0.75, 1)
    shift -= 1j * u(-0.04, 0.1) * (kind == "d20")  # toward the corner that the numeral points at
    narrow **= 0.5 if kind == "d20" else 1
    weight = u(0.65, 1.35)
    for text in texts:
        share = narrow if len(text) > 1 else 1
        ink = numeral(text, glyphs, height * share, width * share, mark * (marked and text in "69"), weight)
        inks.append(place(blank(), ink, shift, turn))
    if kind == "d4" and not shape.points_up:
        inks[4:] = blank(), blank()
    elif kind == "d4":
        inks = _three_to_a_face(rng, inks)
    elif rng.random() < 0.1:
        at = numbers.index(pick(rng, (1, len(numbers), len(numbers))))
        inks[at], classes[at] = symbol(rng, material, shape), FACES.index(SYMBOL)
    if rng.random() < 0.04:  # outlined
        inks = [cv2.morphologyEx(ink, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for ink in inks]
    if ornate:
        trims = leaves(rng, material, shape, inks) if overgrown else scrolls(rng, material, shape, inks, height)
        return Design(shape, engrave(inks, trims), classes, turn, ornate=True)
    frame = rim(rng, shape, u(0.76, 0.95)) if rng.random() < 0.2 else None
    return Design(shape, engrave(inks, frame), classes, turn)


def _three_to_a_face(rng: np.random.Generator, inks: list[Mask]) -> list[Mask]:
    out = pick(rng, (-0.42j, -0.42j, 0.28j))
    faces = []
    for first in range(4):
        page = blank()
        for step in range(3):
            page = place(page, inks[(first + step) % 4], out * np.exp(2j * np.pi * step / 3), step * 120)
        faces.append(page)
    return faces
