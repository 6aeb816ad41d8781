"""What the training dice lie on, and among."""

import cv2
import numpy as np

from vision.drawing import belongings, props
from vision.drawing.face import flat, outline, stamp
from vision.drawing.paths import fit
from vision.pixels import Picture
from vision.training import clutter, patterns
from vision.training.decks import Deck, pick
from vision.training.material import Material
from vision.training.scenes import any_table

SIDE = 352


def table(rng: np.random.Generator, material: Material, size: float, things: int) -> Picture:
    u, card = rng.uniform, size * 9
    scene = any_table(rng, material, SIDE, card)
    if rng.random() < 0.2:
        scene = flat(SIDE, SIDE, pick(rng, (props.any_colour(rng, 0, 25), (u(190, 255),) * 3, props.any_colour(rng))))
    if rng.random() < 0.2:
        scene = _mat(rng, material, size)
    for _ in range(rng.choice([0, 0, 0, 0, 3, 20])):  # crumbs and dust
        cv2.circle(scene, rng.integers(SIDE, size=2).tolist(), int(u(1, 5)), props.any_colour(rng), -1, cv2.LINE_AA)
    for _ in range(rng.choice([0, 0, 0, 1, 3])):  # a tray's walls and seams
        box = cv2.boxPoints((tuple(u(-SIDE / 2, SIDE * 1.5, 2)), (SIDE * 2, u(3, SIDE / 2)), u(0, 180)))
        cv2.fillPoly(scene, [box.astype(np.int32)], np.array(cv2.mean(scene)[:3]) * u(0.3, 1.5), cv2.LINE_AA)
    for _ in range(things):
        chance = rng.random()
        if chance < 0.25:
            deck = Deck(rng, material, False)
            prop, share = (deck.deal(260)[2].picture, outline(260, round(260 * deck.style.aspect))), u(0.25, 1)
        elif chance < 0.4:
            prop, share = _keys(rng, material), u(0.3, 1.3)
        elif chance < 0.5:
            prop, share = pick(rng, (belongings.mini, belongings.mug, belongings.phone))(rng), u(0.2, 0.6)
        elif chance < 0.64:
            prop, share = belongings.marker(int(rng.integers(1000))), u(0.2, 0.7)
        else:
            prop, share = clutter.any_prop(rng, material, dice=False)
            share *= u(0.4, 1)
        place = props.placement(prop[1].shape, u(0, SIDE), u(0, SIDE), card * share, u(0, 360))
        props.lay(scene, prop, place, u(0.1, 0.6), 3)
    return scene


def paper(rng: np.random.Generator) -> Picture:
    colour = rng.uniform(150, 245) * rng.uniform((0.8, 0.92, 0.96), 1)
    return np.clip((1 + props.clouds(rng, SIDE, SIDE, 2, 2)[..., None] * 0.04) * colour, 0, 255).astype(np.uint8)


def deal(rng: np.random.Generator, material: Material, scene: Picture) -> list[tuple[complex, float]]:
    """Lay cards and chips, which pass for dice more than all else. Returns the places and sizes that might."""
    u, deck, laid = rng.uniform, Deck(rng, material, False), list[tuple[complex, float]]()
    height = np.exp(u(np.log(60), np.log(330)))
    for _ in range(14):
        at, chip = complex(*u(0.15 * SIDE, 0.85 * SIDE, 2)), rng.random() < 0.15
        if all(abs(at - other) > height * u(0.5, 1.1) for other, _ in laid):
            shape = outline(260, round(260 * deck.style.aspect))
            prop, tall = (props.chip(rng), height * 0.45) if chip else ((deck.deal(260)[2].picture, shape), height)
            props.lay(scene, prop, props.placement(prop[1].shape, at.real, at.imag, tall, u(0, 360)), u(0.1, 0.6), 3)
            laid.append((at, tall * 0.48))
    pieces = [(at + complex(*rng.normal(0, size * 0.45, 2)), size * u(0.12, 0.55)) for at, size in laid * 2]
    return laid + [piece for piece in pieces if piece[1] > 12]


def _mat(rng: np.random.Generator, material: Material, size: float) -> Picture:
    """A battle map, squared paper or a printed table; or else cloth."""
    u, side = rng.uniform, SIDE * 3 // 2
    if rng.random() < 0.55:
        page = _cloth(rng, side, int(side / size * u(0.5, 4)))
    else:
        page, pitch = flat(side, side, props.any_colour(rng, 170)), max(8, round(size * u(0.5, 3.5)))
        ink, pen = props.any_colour(rng, 0, 170), int(u(1, 3.5))
        for at in range(0, side, pitch):
            page[at : at + pen], page[:, at : at + pen] = ink, ink
        if rng.random() < 0.4:
            patterns.write(page, rng, material, size * u(0.3, 1), ink, 20, 10)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), u(0, 360), 1) - (0, 0, (side - SIDE) / 2)
    return cv2.warpAffine(page, turn, (SIDE, SIDE))


def _cloth(rng: np.random.Generator, side: int, tufts: int) -> Picture:
    """A deep carpet or a fleece, with creases between its tufts; or a tweed, whose flecks pass for pips."""
    u, colour = rng.uniform, np.array(props.any_colour(rng, 50, 230))
    lumps = props.clouds(rng, side, side, tufts, int(tufts * u(1, 2)))
    fibres = props.clouds(rng, side, side, 170, int(u(30, 170))) * u(0.03, 0.14)
    if rng.random() < 0.55:
        shade = 0.7 + np.minimum(abs(lumps), u(0.3, 2)) * u(0.1, 0.5)
    else:
        shade = np.clip((lumps + fibres * 4 - u(0, 1.2)) * u(0.6, 3), u(0.04, 0.3), 1)
    cloth: Picture = np.clip((shade * (1 + fibres))[..., None] * colour, 0, 255).astype(np.uint8)
    return cloth


def tray(rng: np.random.Generator, scene: Picture) -> float:
    """From afar a tray with a few dice looks like one die with pips. Returns the room that it has for them."""
    sides, radius = pick(rng, (4, 4, 6, 8, 40)), SIDE * rng.uniform(0.25, 0.55)
    turns = rng.uniform(0, 6.3) + np.arange(sides) * 2 * np.pi / sides
    floor = np.array(props.any_colour(rng, 0, pick(rng, (30, 255))))
    for share, colour in (
        (1, props.any_colour(rng)),
        (0.96, floor * rng.uniform(0.5, 1.2)),
        (rng.uniform(0.8, 0.96), floor),
    ):
        corners = SIDE / 2 + np.stack([np.cos(turns), np.sin(turns)], 1) * radius * share
        cv2.fillPoly(scene, [corners.astype(np.int32)], np.array(colour).tolist(), cv2.LINE_AA)
    return radius * 1.2


def _keys(rng: np.random.Generator, material: Material) -> props.Prop:
    """A keyboard's, or a sheet of counters: squares and discs with lettering or studs."""
    page, key, font = (
        flat(192, 256, props.any_colour(rng, 0, 120)),
        props.any_colour(rng),
        pick(rng, material.alphabets),
    )
    ink, studs = props.any_colour(rng, 190) if sum(key) < 380 else props.any_colour(rng, 0, 60), rng.random() < 0.3
    for x in range(32, 256, 64):
        for y in range(32, 192, 64):
            if studs:
                cv2.circle(page, (x, y), 20, key, -1, cv2.LINE_AA)
            else:
                stamp(page, outline(56, 56), x, y, key)
                stamp(page, fit(pick(rng, list(font.values())), 14, 19), x - 10, y - 10, ink)
    return page, outline(192, 256)
