"""Throws invented dice on an invented table and photographs them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.dice.classes import BARE, FACES, KINDS
from vision.drawing import props
from vision.drawing.dice import Die, Lie, Light, cast_shadow, draw_die
from vision.drawing.paths import fit
from vision.pixels import Array, Colour, Picture
from vision.training.decks import pick
from vision.training.dice.designs import Design, Style, invent
from vision.training.dice.looks import make
from vision.training.dice.tables import SIDE, deal, paper, table, tray
from vision.training.material import Material
from vision.training.optics import photograph

Sort = tuple[str, Style]
_SORTS: list[Sort] = [("d6", "spotted")] * 5
_SORTS += [(kind, "numbered") for kind in ["d6"] * 5 + ["d12"] * 8 + ["d20"] * 13 + ["d4", "d4", "d8", "d10", "d10"]]
_OVERGROWN: list[Sort] = [(kind, "overgrown") for kind in ["d20"] * 7 + ["d12", "d12", "d6", "d8", "d10"]]
_CLOSE = 0.2  # share of scenes seen close and sharp: only in those can a numeral be made out among leaves
_POOL, _USES = 12, 8  # designs of each sort at a time, and how often each is used: they are slow to make
_GLARING = 0.12  # share of scenes whose lamp the top faces mirror, as they do one beside a camera overhead
_BLACK = 0.05  # share of scenes in a box so dark that the camera shows only its own blotches
_SLANTED = 0.42  # share of scenes seen from one side
_FLAT = 0.25  # share of scenes lit evenly from all round, where no shade tells a top face from a side
_BLENDING = 0.15  # share of throws whose dice have the table's colour: white on white looks like a card's pips

# Places are x + iy. `size` is the radius of a circle of the die's area; `upright` points to the top of its numeral.
TRUTH = np.dtype(
    [(name, np.complex64) for name in ("at", "top", "tilt", "upright")]
    + [("size", np.float32), ("seen", np.float32), ("kind", np.int8), ("face", np.int8)]
)


@dataclass
class Photo:
    """A part of what a camera sees."""

    jpeg: bytes
    dice: Array  # of TRUTH
    off_centre: complex  # where it lies in the whole view, whose corners are 1 from its middle
    decoys: tuple[tuple[complex, float], ...] = ()  # places and sizes of things that look like dice

    def picture(self) -> Picture:
        picture = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        return picture


class _Bag:
    def __init__(self, rng: np.random.Generator, material: Material) -> None:
        self._rng, self._material = rng, material
        self._designs: dict[Sort, list[Design]] = {sort: [] for sort in _SORTS + _OVERGROWN}

    def take(self, sort: Sort, like: Colour | None = None) -> tuple[Design, Die]:
        designs = self._designs[sort]
        if not designs or self._rng.random() < 1 / _USES:
            designs[:] = [invent(self._rng, self._material, *sort), *designs[:_POOL]]
        design = pick(self._rng, designs)
        return design, make(self._rng, design, like)


def draw_shard(material: Material, number: int, scenes: int) -> list[Photo]:
    rng = np.random.default_rng(number)
    bag = _Bag(rng, material)
    return [photo for _ in range(scenes) for photo in _scene(rng, material, bag)]


def _any_way(rng: np.random.Generator) -> complex:
    return complex(np.exp(2j * np.pi * rng.random()))


def _black(rng: np.random.Generator) -> Picture:
    bumps = int(rng.integers(6, 40))
    blotches = cv2.merge([props.clouds(rng, SIDE, SIDE, bumps, bumps) for _ in range(3)])
    dark: Picture = (blotches * rng.uniform(1, 8, 3) + rng.uniform(0, 12, 3)).clip(0, 255).astype(np.uint8)
    return dark


def _scene(rng: np.random.Generator, material: Material, bag: _Bag) -> Iterator[Photo]:
    u = rng.uniform
    far, empty = rng.random() < 0.13, rng.random() < 0.25
    close = not far and rng.random() < _CLOSE
    size = u(7, 20) if far else u(40, 54) if close else u(25, 36) if rng.random() < 0.7 else u(36, 48)
    scene = table(rng, material, size, int(rng.integers(0, 10)) if empty else int(rng.choice([0, 0, 0, 1, 3])))
    blending = not (far or empty) and rng.random() < _BLENDING
    scene = paper(rng) if blending and rng.random() < 0.7 else scene
    scene = _black(rng) if not blending and rng.random() < _BLACK else scene
    b, g, r, _ = cv2.mean(scene)
    decoys = deal(rng, material, scene) if rng.random() < (0.7 if empty else 0.04) and not far else []
    room = tray(rng, scene) if far else SIDE
    off_centre, slanted = _any_way(rng) * u(0, 0.85), rng.random() < _SLANTED
    pitch = -1j * u(0.25, 1) * np.exp(1j * rng.normal(0, 0.16)) if slanted else _any_way(rng) * u(0, 0.2)
    lean = pitch + off_centre * u(0, 0.35 if slanted else 0.55)
    tilt = lean / abs(lean) * np.sin(min(abs(lean), 1.03))
    lamp = _any_way(rng) * u(0.1, 1.3) + tilt * 0.7
    if rng.random() < _GLARING:
        lamp = tilt * 1.7 + _any_way(rng) * u(0, 0.3)
    light = Light((lamp.real, lamp.imag, -0.8), u(0.3, 0.95), u(0.08, 0.5), u(0.05, 0.7), int(rng.integers(10**6)))
    if rng.random() < _FLAT:
        light = replace(
            light, lamp=(u(-0.5, 0.5), u(-0.5, 0.5), -0.8), ambient=u(0.5, 1), shadow=u(0, 0.15), sky=u(0, 0.1)
        )
    distance, matched = np.exp(u(np.log(6), np.log(40))), bag.take(pick(rng, _SORTS)) if rng.random() < 0.08 else None
    thrown = []
    for at, radius in () if empty else _layout(rng, size, tilt, room, pick(rng, (1, 1, 2, 4, 6, 16)) if far else 16):
        blends = blending and rng.random() < 0.7
        sort = pick(rng, _OVERGROWN if close and rng.random() < 0.75 else _SORTS)
        sort = ("d6", "spotted") if blends and rng.random() < 0.45 else sort
        design, die = matched or bag.take(sort, (b, g, r) if blends else None)
        own = tilt + _any_way(rng) * (u(0.1, 0.3) if rng.random() < 0.04 and not slanted else u(0, 0.05))
        scale = radius / {"d4": die.shape.radius * 0.72, "d6": 1.28, "d12": 1.15, "d20": 1.12}.get(die.shape.kind, 1.3)
        lie = Lie(at, scale, _top_face(rng, design), u(0, 2 * np.pi), own, float(distance))
        thrown.append((design, die, lie))
        cast_shadow(scene, die, lie, light)
    thrown.sort(key=lambda one: -(one[2].at * np.conj(tilt)).real)
    cover, dice = np.full((SIDE, SIDE), -1, np.int8), np.zeros(len(thrown), TRUTH)
    for number, (design, die, lie) in enumerate(thrown):
        there, mask, area = draw_die(scene, die, lie, light)
        cover[there][mask] = number
        dice[number] = _truth(design, lie, area)
    if rng.random() < 0.04:
        arm = props.arm(rng)
        x, y, mask = props.lay(scene, arm, props.placement(arm[1].shape, u(0, SIDE), u(0, SIDE), size * 22, u(0, 360)))
        cover[y : y + mask.shape[0], x : x + mask.shape[1]][mask > 127] = -1
    for number, one in enumerate(dice):
        points = one["top"] + one["size"] * 0.4 * np.array([0, *np.exp(1j * np.arange(9) * 0.7)])
        x, y = np.rint([points.real, points.imag]).astype(int)
        inside = (np.minimum(x, y) >= 0) & (np.maximum(x, y) < SIDE)
        one["seen"] = (inside & (cover[y.clip(0, SIDE - 1), x.clip(0, SIDE - 1)] == number)).mean()
    for share in (1,) if far else (u(0.8, 1), u(0.7 if close else 0.36, 0.85)):
        photo = _photograph(rng, scene, dice, share, size * (0.2 if close else 0.6), off_centre)
        yield replace(photo, decoys=tuple((at * share, reach * share) for at, reach in decoys))


def _top_face(rng: np.random.Generator, design: Design) -> int:
    """A 6 or a 9 comes up twice as often as another face, as so little tells the two apart."""
    weights = np.array([1 + (FACES[face] in ("6", "9", *BARE)) for face in design.classes[: design.shape.lies_on]])
    return int(rng.choice(len(weights), p=weights / weights.sum()))


def _truth(design: Design, lie: Lie, area: float) -> tuple[complex, complex, complex, complex, float, int, int, int]:
    shape, turn = design.shape, np.radians(design.turn)
    upright = lie.rotation(shape) @ (shape.ups[lie.top] * np.cos(turn) + shape.rights[lie.top] * np.sin(turn))
    top, above = lie.project(np.array([lie.up, lie.up + upright * 0.3]), shape)
    return (
        lie.at,
        top,
        lie.tilt,
        above - top,
        (area / np.pi) ** 0.5,
        0,
        KINDS.index(shape.kind),
        design.classes[lie.top],
    )


def _photograph(
    rng: np.random.Generator, scene: Picture, dice: Array, share: float, detail: float, off_centre: complex
) -> Photo:
    """`detail` is a length in pixels, which bounds the blur and the noise."""
    squeeze = np.exp(rng.uniform(-0.2, 0.2)) if rng.random() < 0.12 else 1  # as a picture made to fit a square is
    picture, dice = fit(scene, SIDE * share * squeeze, SIDE * share / squeeze), dice.copy()
    down, across = np.array(picture.shape[:2]) / SIDE
    for name, edge in (("at", 0.5 + 0.5j), ("top", 0.5 + 0.5j), ("upright", 0)):
        dice[name] = (dice[name] + edge).real * across + 1j * (dice[name] + edge).imag * down - edge
    dice["size"] *= share
    chance = rng.random()
    if chance < 0.14 and picture.mean() < 125:  # a camera that exposes for a black tray, and overdoes colour
        colour = rng.uniform(1, 2)
        mix = (colour * np.eye(3) + (1 - colour) / 3) * rng.uniform(1.2, 2.4)
        picture = cv2.transform(picture, np.hstack([mix, np.full((3, 1), rng.uniform(-70, 0))]))
    elif chance > 0.97:
        picture = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    exposure = float(np.clip(160 / (picture.mean() + 1), 1.05, rng.uniform(1.15, 1.6)))
    return Photo(photograph(picture, rng, detail * share, 0.08, exposure), dice, off_centre)


def _layout(
    rng: np.random.Generator, size: float, tilt: complex, room: float, most: int
) -> Iterator[tuple[complex, float]]:
    """The middle and radius of each die: apart, or in heaps that touch."""
    heaped, placed = pick(rng, (0, 0.3, 0.9)), list[tuple[complex, float]]()
    squash = (1 - abs(tilt) ** 2) ** 0.5 * 0.7 + 0.3
    for _ in range(int(rng.integers(20, 70))):
        at, radius = complex(*rng.uniform(-0.5, 0.5, 2)) * (room - size * 1.6), size * rng.uniform(0.82, 1.2)
        if placed and rng.random() < heaped:
            other, reach = pick(rng, placed)
            at = other + _any_way(rng) * (radius + reach) * rng.uniform(0.86, 1.05)
        inside = max(abs(at.real), abs(at.imag) * squash) < SIDE / 2 - size * 0.4
        if inside and all(abs(at - other) > (radius + reach) * (1.15 - 0.3 * (heaped > 0)) for other, reach in placed):
            placed.append((at, radius))
    for at, radius in placed[:most]:
        yield complex(at.real, at.imag * squash) + SIDE * (0.5 + 0.5j), radius
