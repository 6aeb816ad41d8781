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
    write(page, rng, material, 9, (30, 30, 30), 1, 46)
    return page, mask


def any_prop(rng: np.random.Generator, material: Material) -> tuple[Prop, float]:
    """A prop, and its height as a share of a card's."""
    kind = rng.choice([0, 1, 2, 3, 3, 3, 4, 4, 5, 6, 6, 7, 8])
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
