"""Invents what dice are made of: plastic, marbled, speckled, clear or metal."""

import colorsys

import numpy as np

from vision.drawing.dice import Die
from vision.drawing.props import any_colour
from vision.pixels import Colour
from vision.training.decks import pick
from vision.training.dice.designs import Design

_METALS = (50, 170, 215), (70, 150, 190), (190, 190, 190), (70, 110, 180), (120, 120, 120)


def _vivid(rng: np.random.Generator) -> Colour:
    r, g, b = colorsys.hsv_to_rgb(rng.random(), 1 - rng.random() ** 2, 255 - 205 * rng.random() ** 1.4)
    return b, g, r


def _grey(rng: np.random.Generator, low: float, high: float) -> Colour:
    b, g, r = rng.uniform(low, high) * rng.uniform((0.82, 0.94, 0.96), 1)
    return b, g, r


def _contrast(a: Colour, b: Colour) -> float:
    apart = np.sqrt(a) - np.sqrt(b)
    return float(abs(apart.mean()) * 0.7 + abs(apart).max() * 0.3)


def _ink(rng: np.random.Generator, body: Colour, least: float) -> Colour:
    while True:
        white, black = _grey(rng, 195, 255), _grey(rng, 5, 50)
        ink = pick(rng, (white, white, white, black, black, pick(rng, _METALS), _vivid(rng)))
        if _contrast(ink, body) > least:
            return ink


def make(rng: np.random.Generator, design: Design, like: Colour | None = None) -> Die:
    """It may be plain, and of much the same colour as something that it is `like`."""
    u, chance, cube = rng.uniform, rng.random(), design.shape.kind == "d6"
    pale = 0.35 if design.spotted else 0.1
    body = _grey(rng, 190, 255) if chance < pale else _grey(rng, 8, 60) if chance < pale + 0.15 else _vivid(rng)
    plain = 9 if design.ornate else 6 if design.spotted else 3
    stuff = pick(rng, ("plain",) * plain + ("marbled", "marbled", "speckled", "clear", "clear", "metal"))
    if like is not None:
        b, g, r = np.clip(np.array(like) * u(0.95, 1.3) * u(0.93, 1.03, 3), 5, 255)
        body, stuff = (b, g, r), "plain"
    if stuff == "metal":
        body = pick(rng, (*_METALS, (50, 50, 50), body))
    ink = _ink(rng, body, u(4 if design.ornate else 2.5, 5.5))
    veins, grain = None, (1.0, 1.0, 0.0)
    if stuff == "marbled" or (stuff == "clear" and rng.random() < 0.25):
        b, g, r = np.clip(np.array(body) * pick(rng, (0.3, 0.5, 1.6, 2.2)) + u(0, 50), 0, 255)
        veins, grain = pick(rng, ((b, g, r), (b, g, r), _vivid(rng))), (u(0.4, 2.2), u(0.3, 2.5), u(-0.8, 0.3))
    elif stuff == "speckled":
        veins, grain = pick(rng, (any_colour(rng), _grey(rng, 0, 255))), (u(3, 7), u(1, 4), u(-1.6, -0.3))
    if veins is not None and _contrast(veins, ink) < 2.5:
        b, g, r = (np.array(veins) + body) / 2
        veins = b, g, r
    trim = ink if rng.random() < 0.7 else (30, 25, 200) if design.spotted else _ink(rng, body, 2)
    bar = design.shape.lies_on < len(design.classes)
    rounded = bar or (cube and rng.random() < (0.75 if design.spotted else 0.3))
    shiny = u(0.3, 0.9) * (rng.random() < (0.7 if ink in _METALS else 0.08))
    return Die(
        design.shape,
        design.faces,
        body,
        ink,
        trim,
        veins,
        grain,
        bevel=u(0.02, 0.2) if cube or bar else u(0.015, 0.09) + u(0, 0.1) * (rng.random() < 0.35),
        ball=u(0.77, 0.93) if rounded else u(0.91, 1),
        depth=u(0.05, 1),
        gloss=0.05 + rng.random() ** 1.5 * (0.4 if design.ornate else 0.9),
        metal=(u(0.5, 1) * (stuff == "metal"), shiny, shiny),
        clear=u(0.4, 1) * (stuff == "clear"),
    )
