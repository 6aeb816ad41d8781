"""Things that look a little like cards and are not."""

from string import digits

import cv2
import numpy as np

from vision.drawing import props
from vision.drawing.face import flat, outline, stamp
from vision.drawing.paths import fit
from vision.drawing.props import Prop, any_colour
from vision.pixels import SUITS, Picture
from vision.training.decks import pick
from vision.training.material import Material
from vision.training.patterns import jumble, ornament, write


def print_suits(page: Picture, rng: np.random.Generator, material: Material, size: float) -> None:
    """Suit signs with no ranks, as on a poker cloth."""
    suits, ink, pitch = pick(rng, material.suits), any_colour(rng), size * rng.uniform(1.2, 3)
    for y in np.arange(0, page.shape[0], pitch)[:9]:
        for x in np.arange(0, page.shape[1], pitch)[:9]:
            stamp(page, fit(suits[pick(rng, SUITS)], size * 0.9, size), x, y, ink)


def _sheet(rng: np.random.Generator, material: Material) -> Prop:
    paper, ink = (
        (any_colour(rng, 215), any_colour(rng, 0, 70)) if rng.random() < 0.7 else (any_colour(rng), any_colour(rng))
    )
    page = flat(300, 220, paper)
    if rng.random() < 0.4:
        drawing = pick(rng, material.clipart)
        stamp(page, drawing[..., 3], 110, 100, drawing[..., :3].copy())
    if rng.random() < 0.3:
        ornament(page, rng, ink)
    if rng.random() < 0.35:  # a form: boxes and dots, with numbers in and over them
        font = pick(rng, material.alphabets)
        for x, y, size in rng.uniform((10, 10, 8), (210, 290, 26), (rng.integers(4, 20), 3)):
            cv2.rectangle(page, (round(x - size), round(y - size)), (round(x + size), round(y + size * 1.7)), ink)
            stamp(page, fit(font[str(rng.choice([*digits, *"AJQK"]))], size * 0.7, size), x, y, ink)
            cv2.circle(page, (round(x), round(y + size)), round(size * 0.3), ink, pick(rng, [1, 1, -1]), cv2.LINE_AA)
    if rng.random() < 0.25:  # close notes
        write(page, rng, material, rng.uniform(5, 9), ink, 30, 10)
    write(page, rng, material, rng.uniform(7, 24), ink, int(rng.integers(1, 14)))
    return page, outline(300, 220)


def _other_game(rng: np.random.Generator, material: Material) -> Prop:
    """A card with a number in its corners and no suit under it."""
    colour, white, font = any_colour(rng), (245, 245, 245), pick(rng, material.alphabets)
    page, ink = flat(300, 200, white), colour
    if rng.random() < 0.65:
        page[12:-12, 12:-12], ink = colour, white
        cv2.ellipse(page, (100, 150), (66, 122), 25, 0, 360, white, int(rng.choice([-1, 6])), cv2.LINE_AA)
    number = font[str(rng.choice(list(digits)))]
    stamp(page, fit(number, 70, 100), 100, 150, colour)
    corner, x = fit(number, rng.uniform(18, 30), rng.uniform(28, 40)), rng.uniform(24, 36)
    stamp(page, corner, x, 40, ink)
    stamp(page, corner[::-1, ::-1], 200 - x, 260, ink)
    if rng.random() < 0.3:
        for left, top in ((x, 62), (200 - x, 236)):
            cv2.line(page, (round(left - 10), top), (round(left + 10), top), ink, 4)
    return page, outline(300, 200)


def _token(rng: np.random.Generator, material: Material) -> Prop:
    """A chip with suit signs and lettering round its rim."""
    page, mask = props.chip(rng)
    suits, ink = pick(rng, material.suits), pick(rng, [(245, 245, 245), (30, 30, 30)])
    for turn in np.arange(8) * np.pi / 4:
        stamp(page, fit(suits[pick(rng, SUITS)], 13, 15), 64 + 48 * np.cos(turn), 64 + 48 * np.sin(turn), ink)
    write(page, rng, material, rng.uniform(7, 26), (30, 30, 30), int(rng.integers(1, 4)), rng.uniform(40, 70))
    return page, mask


def _chip_stacks(rng: np.random.Generator, material: Material) -> Prop:
    """Stacks of chips from the side, whose stripes and squashed lettering pass for words."""
    page, mask = flat(300, 300, any_colour(rng, 0, 90)), np.zeros((300, 300), np.uint8)
    squash = rng.uniform(0.35, 0.8)
    for y in np.sort(rng.uniform(110, 260, rng.integers(1, 7))):
        (top, shape), x = _token(rng, material), rng.uniform(50, 250)
        for level in range(int(rng.integers(1, 12))):
            turned = cv2.warpAffine(top, cv2.getRotationMatrix2D((64, 64), rng.uniform(0, 360), 1), (128, 128))
            disc = fit(shape, 96, 96 * squash)
            stamp(page, disc, x, y - level * 7 + 2, (25, 25, 25))
            stamp(page, disc, x, y - level * 7, fit(turned, 96, 96 * squash))
            cv2.ellipse(mask, ((x, y - level * 7), (96, 96 * squash + 4), 0), 255, -1)
    return page, mask


def _ornate_die(rng: np.random.Generator, material: Material) -> Prop:
    """A many-sided die with a numeral on each face, among scrolls."""
    body = any_colour(rng, 170) if rng.random() < 0.6 else any_colour(rng)
    ink = any_colour(rng, 0, 90) if sum(body) > 380 else any_colour(rng, 190)
    page, mask, font = flat(160, 160, body), np.zeros((160, 160), np.uint8), pick(rng, material.alphabets)
    sides = int(rng.choice([3, 4, 5, 6]))
    turns = np.arange(sides) * 2 * np.pi / sides
    rim = (80 + np.stack([np.sin(turns), -np.cos(turns)], 1) * 78).astype(np.int32)
    cv2.fillPoly(mask, [rim], 255, cv2.LINE_AA)
    for _ in range(rng.integers(3)):
        ornament(page, rng, ink)
    cv2.polylines(page, [(rim + np.roll(rim, 1, 0)) // 2, rim], True, ink, int(rng.integers(1, 6)), cv2.LINE_AA)
    size = rng.uniform(26, 48)
    cv2.circle(page, (80, 76), round(size * 0.6), body, -1)
    stamp(page, fit(font[str(rng.integers(10))], size * 0.7, size), 80, 76, ink)
    if rng.random() < 0.5:
        cv2.circle(page, (80, round(84 + size / 2)), int(rng.integers(3, 7)), ink, -1, cv2.LINE_AA)
    return page, mask


def any_prop(rng: np.random.Generator, material: Material, dice: bool = True) -> tuple[Prop, float]:
    """A prop, and its height as a share of a card's."""
    kind = rng.choice([0, 1, 2, 3, 3, 3, 4, 4, 5, 6, 6, 7, 8, 9, 10, 10] if dice else [0, 1, 3, 4, 5, 6, 6, 6, 7, 8, 9])
    if kind == 9:
        return _chip_stacks(rng, material), rng.uniform(0.8, 1.8)
    if kind == 10:
        return _ornate_die(rng, material), rng.uniform(0.2, 0.6)
    if kind == 7:
        return (jumble(rng, 200), outline(200, 200)), rng.uniform(0.7, 2)
    if kind == 8:
        return _token(rng, material), rng.uniform(0.3, 0.6)
    if kind == 0:
        return props.card_back(rng, 260), 1
    if kind == 1:
        return props.chip(rng), 0.45
    if kind == 2:
        return props.die(rng), rng.uniform(0.18, 0.4)
    if kind == 3:
        return _sheet(rng, material), rng.uniform(0.8, 2)
    if kind == 4:
        return _other_game(rng, material), 1
    if kind == 5:
        return props.arm(rng), 4.5
    drawing = pick(rng, material.clipart)
    return (drawing[..., :3].copy(), drawing[..., 3].copy()), rng.uniform(0.3, 1.4)
