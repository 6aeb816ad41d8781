"""Lays invented cards on an invented table and photographs it."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.drawing import props
from vision.drawing.face import outline
from vision.drawing.paths import fit
from vision.pixels import JOKER, RANK_CLASSES, SUITS, Array, Picture
from vision.training import clutter, patterns
from vision.training.decks import Deck, pick
from vision.training.material import Material
from vision.training.optics import photograph

_TOPS = ("wood", "wood", "felt", "carpet", "cloth", "paint", "paint")


@dataclass
class Mark:
    """A corner index in a scene."""

    rank: str
    suit: str
    points: Array  # as in Face.corners
    middle: Array  # of its card
    round: bool  # a joker's sign that looks the same from every side
    seen: float = 1.0  # the share in view of whichever is more covered, its rank or its suit


@dataclass
class Photo:
    jpeg: bytes
    poses: Array  # of the indices, as in vision.detect
    middles: Array  # of each one's card, as x + iy
    labels: Array  # rank class and suit of each
    seen: Array
    round: Array

    @property
    def giant(self) -> Array:
        """Which of the indices are."""
        giant: Array = abs(self.middles - self.poses[:, :2] @ (1, 1j)) < 1.3 * abs(self.poses[:, 2:] @ (1, 1j))
        return giant

    def picture(self) -> Picture:
        picture = cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR)
        assert picture is not None
        return picture


def draw_scene(
    rng: np.random.Generator, material: Material, size: int, rank_px: float, many_jokers: bool
) -> list[Photo]:
    """One scene, photographed twice: in other light and from further off the second time."""
    fine = 2 if rank_px < 14 else 1  # drawn larger and shrunk, as a sensor averages
    side, deck = round(size * fine), Deck(rng, material, many_jokers)
    card_px = rank_px * fine / deck.style.rank_height
    scene, view = any_table(rng, material, side, card_px), _viewpoint(rng, side)
    marks: list[Mark] = []
    cover = np.zeros((side, side), np.int16)  # the number of the top thing at each pixel
    layers: list[int] = []
    shadow, layer = rng.uniform(0.05, 0.5), 0

    def put(prop: props.Prop, mapping: Array) -> None:
        nonlocal layer
        layer += 1
        x, y, mask = props.lay(scene, prop, mapping, shadow, max(0.7, card_px / 220))
        cover[y : y + mask.shape[0], x : x + mask.shape[1]][mask > 127] = layer

    def scatter(count: int) -> None:
        for _ in range(count):
            (picture, mask), share = clutter.any_prop(rng, material)
            tall = min(card_px * share * 1.2, mask.shape[0])
            small = (
                fit(picture, mask.shape[1] * tall / mask.shape[0], tall),
                fit(mask, mask.shape[1] * tall / mask.shape[0], tall),
            )
            x, y = rng.uniform(0, side, 2)
            put(small, view @ props.placement(small[1].shape, x, y, card_px * share, rng.uniform(0, 360)))

    empty = rng.random() < 0.2
    scatter(int(rng.integers(3, 12)) if empty else int(rng.choice([0, 0, 1, 2])))
    height = round(min(max(card_px * 1.15, 120), 640))
    shape = outline(height, round(height * deck.style.aspect))
    for x, y, degrees in () if empty else _layout(rng, side, card_px, deck):
        rank, suit, face = deck.deal(height)
        mapping = view @ props.placement(shape.shape, x, y, card_px, degrees)
        put((cv2.convertScaleAbs(face.picture, alpha=rng.uniform(0.93, 1.02)), shape), mapping)
        middle = cv2.perspectiveTransform(np.array([[shape.shape[::-1]]]) / 2 - 0.5, mapping)[0, 0]
        for corner in face.corners:
            points = cv2.perspectiveTransform(corner[None], mapping)[0]
            marks.append(Mark(rank, suit, points, middle, rank == JOKER and deck.round_joker))
            layers.append(layer)
    scatter(int(rng.random() < 0.15))
    _crop_tightly(rng, scene, cover, marks)
    for mark, own in zip(marks, layers, strict=True):
        x, y = np.rint(mark.points[2:]).astype(int).T
        inside = (x >= 0) & (y >= 0) & (x < side) & (y < side)
        showing = inside & (cover[y.clip(0, side - 1), x.clip(0, side - 1)] == own)
        mark.seen = float(min(showing[:5].mean(), showing[5:].mean()))
    marks = [mark for mark in marks if mark.seen > 0]
    ends = np.array([mark.points[:2] for mark in marks], np.float32).reshape(-1, 2, 2)
    labels = np.array([(RANK_CLASSES.index(m.rank), SUITS.index(m.suit)) for m in marks], int).reshape(-1, 2)
    seen, round_signs = np.array([m.seen for m in marks], np.float32), np.array([m.round for m in marks], bool)
    photos = []
    for pixels in (size, round(size * rng.uniform(min(1, max(0.45, 8.5 / rank_px)), 1))):
        scaled = (ends + 0.5) * pixels / side - 0.5
        poses = np.hstack([scaled.mean(1), scaled[:, 1] - scaled[:, 0]])
        jpeg = photograph(fit(scene, pixels, pixels), rng, rank_px * pixels / size)
        middles = (np.array([complex(*mark.middle) for mark in marks]) + 0.5 + 0.5j) * pixels / side - 0.5 - 0.5j
        photos.append(Photo(jpeg, poses, middles, labels, seen, round_signs))
    return photos


def draw_shard(material: Material, number: int, scenes: int) -> list[Photo]:
    rng, photos = np.random.default_rng(number), []
    for _ in range(scenes):
        low, high = (8.5, 34) if rng.random() < 0.86 else (34, 120)
        photos += draw_scene(
            rng, material, 320, float(np.exp(rng.uniform(np.log(low), np.log(high)))), many_jokers=number % 5 == 4
        )
    return photos


def any_table(rng: np.random.Generator, material: Material, side: int, card_px: float) -> Picture:
    busy = rng.random() < 0.22
    top = patterns.jumble(rng, 240) if busy else props.table_top(rng, side // 2, side // 2, pick(rng, _TOPS))
    top = cv2.resize(top, (side, side))
    if rng.random() < 0.04:
        clutter.print_suits(top, rng, material, card_px * rng.uniform(0.08, 0.3))
    if rng.random() < 0.06:
        patterns.write(top, rng, material, card_px * rng.uniform(0.06, 0.2), props.any_colour(rng), 4)
    if rng.random() < 0.05:  # a casino's cloth
        patterns.write(top, rng, material, min(side / 4, card_px * rng.uniform(0.2, 0.5)), props.any_colour(rng), 3)
    if rng.random() < 0.08:  # as a camera that overdoes colour and contrast shows a grain
        top = cv2.addWeighted(top, 3.5, cv2.blur(top, (25, 25)), -2.5, 0)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(top, turn, (side, side), flags=cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT)


def _viewpoint(rng: np.random.Generator, side: int) -> Array:
    """Mostly from above; else from a slant, or with the picture squeezed out of shape."""
    squash = rng.uniform(0.88, 1) if rng.random() < 0.55 else rng.uniform(0.5, 0.9)
    angle = rng.uniform(0, np.pi)
    turn = np.array([(np.cos(angle), -np.sin(angle), 0), (np.sin(angle), np.cos(angle), 0), (0, 0, 1)])
    tilt = np.array([(squash**-0.4, 0, 0), (0, squash**0.6, 0), (0, (1 - squash) * rng.uniform(0, 0.5) / side, 1)])
    centre = np.array([(1, 0, side / 2), (0, 1, side / 2), (0, 0, 1)])
    view: Array = centre @ turn @ tilt @ turn.T @ np.linalg.inv(centre)
    return view


def _layout(rng: np.random.Generator, side: int, card_px: float, deck: Deck) -> Iterator[tuple[float, float, float]]:
    """The middle and angle of each card: singly, in fans, and in rows and columns that show only the corners."""
    style, u = deck.style, rng.uniform
    corner = np.array([style.aspect / 2 - 0.06, 0.38]) * card_px  # from an index to the middle of its card
    for _ in range(int(np.clip(rng.poisson(1.1 * (side / card_px) ** 1.5), 1, 6 if style.pips else 4))):
        across = (style.left + style.rank_height * style.rank_width * 1.15 + style.beside) * card_px
        down = (style.top + style.rank_height + (0.04 if style.beside else style.gap + style.suit_height)) * card_px
        at, degrees, kind = u(0.08, 0.92, 2) * side, u(0, 360), rng.random()
        if rng.random() < 0.25:
            degrees = rng.choice([0, 90, 180, 270]) + rng.normal(0, 3)
        count, slack = 1 if kind < 0.45 else int(rng.integers(2, 7)), u(0.95, 2)
        spin = u(3, 16) if kind > 0.75 else 0
        if kind > 0.57 and rng.random() < (
            0.6 if style.four_corners else 0.35
        ):  # a bridge hand, squeezed until the indices touch
            count, slack, spin = int(rng.integers(5, 11)), u(0.72, 1.1), spin / 2
        if rng.random() < (0.04 if style.pips else 0.6):  # whole cards in a row or a column
            count, spin, slack = int(rng.integers(1, 5)), 0, u(0.85, 1.3)
            across, down = style.aspect * card_px, card_px
        hand = np.array([-1 if style.four_corners and rng.random() < 0.5 else 1, 1])  # fanned to the left or the right
        for _ in range(count):
            c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
            turn = np.array([(c, -s), (s, c)])
            x, y = at + turn @ (corner * hand)
            yield x, y, degrees
            step = (
                (rng.normal(0, 0.2) * across, down * u(0.85, 1.4))
                if kind < 0.57
                else (across * slack, rng.normal(0, 0.1) * down)
            )
            at, degrees = at + turn @ (step * hand), degrees + spin * hand[0] + rng.normal(0, 2)


def _crop_tightly(rng: np.random.Generator, scene: Picture, cover: Array, marks: list[Mark]) -> None:
    """Now and then end the picture just beside an index, and fill the rest as the reader pads a picture."""
    if not marks or rng.random() > (0.3 if marks[0].rank == JOKER else 0.13):
        return
    x, y = np.rint(
        pick(rng, [mark for mark in marks if mark.rank == JOKER] or marks).points.min(0) - rng.uniform(0, 8, 2)
    ).astype(int)
    if 0 < x < len(scene) * 0.6:
        scene[:, :x], cover[:, :x] = scene[:, x : x + 1], -1
    if 0 < y < len(scene) * 0.6:
        scene[:y], cover[:y] = scene[y], -1
