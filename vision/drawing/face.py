"""Paints one playing card in a given style, and says where its corner indices are."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from vision.drawing.letters import pen_letters
from vision.drawing.paths import fit
from vision.drawing.suits import drawn_suits
from vision.pixels import JOKER, Array, Colour, Mask, Picture

WORD_HEIGHT = 0.19  # a joker's mark of this height or more is a word
_SIDES = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX = [*_SIDES, (-1, 0), (1, 0)]
_EIGHT = [*_SIDES, *((x, y / 3) for x, y in _SIDES)]
PIPS: dict[str, Sequence[tuple[float, float]]] = {
    "A": [(0, 0)],
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _SIDES,
    "5": [*_SIDES, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -0.67), (0, 0.67)],
}


@dataclass
class Style:
    """A deck's look. Lengths are shares of the card's height."""

    letters: dict[str, Mask]
    suits: dict[str, Mask]
    aspect: float = 0.71
    rank_height: float = 0.115
    rank_width: float = 0.68  # of the rank's height
    suit_height: float = 0.085
    suit_stretch: float = 1.0
    gap: float = 0.016
    left: float = 0.022
    top: float = 0.04
    four_corners: bool = False
    beside: float = 0  # in a giant index, the suit's middle is this far to the right of the rank's, not below it
    pips: bool = True  # giant indices leave no room for them
    pip_height: float = 0.17
    pip_reach: float = 0.3
    frame_pips: bool = False
    frame_courts: bool = True
    frame_fill: Colour | None = None
    frame_ink: Colour = (110, 60, 30)
    paper: Colour = (246, 248, 248)
    inks: dict[str, Colour] = field(
        default_factory=lambda: {"S": (28, 26, 26), "C": (28, 26, 26), "H": (40, 30, 200), "D": (40, 30, 200)}
    )
    ace_size: float = 0.3
    joker_mark: Mask | None = None  # the corner sign of a joker; the stacked word if None
    joker_height: float = 0.36
    joker_ink: Colour = (28, 26, 26)


@dataclass
class Face:
    picture: Picture
    # For each corner: the middle of the rank and of the suit, then five points on each, in pixels.
    corners: list[Array]


def plain_style(rng: np.random.Generator) -> Style:
    return Style(pen_letters(rng, plain=True), drawn_suits(rng))


def giant_style(style: Style) -> Style:
    """As casinos print for a camera: ranks in two corners and suits in the other two, each a third of the card tall."""
    return replace(style, rank_height=0.3, rank_width=0.8, suit_height=0.29, left=0.04, beside=0.39, pips=False)


def stamp(picture: Picture, mask: Mask, x: float, y: float, ink: Colour | Picture) -> None:
    """Print `mask` with its middle at (x, y), in one colour or through a picture of its own size."""
    h, w = mask.shape
    left, top = round(x - w / 2), round(y - h / 2)
    x0, y0, x1, y1 = max(left, 0), max(top, 0), min(left + w, picture.shape[1]), min(top + h, picture.shape[0])
    if x0 >= x1 or y0 >= y1:
        return
    window = np.s_[y0 - top : y1 - top, x0 - left : x1 - left]
    under = picture[y0:y1, x0:x1]
    over = ink[window] if isinstance(ink, np.ndarray) else flat(y1 - y0, x1 - x0, ink)
    share = mask[window].astype(np.float32) / 255
    under[:] = cv2.blendLinear(over, under, share, 1 - share)


def flat(height: int, width: int, colour: Colour) -> Picture:
    picture = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(picture, (0, 0), (width, height), colour, -1)
    return picture


def outline(height: int, width: int) -> Mask:
    """The shape of a card: a rectangle with round corners."""
    mask, r = np.zeros((height, width), np.uint8), max(2, round(height * 0.04))
    mask[r:-r] = mask[:, r:-r] = 255
    for x in (r, width - 1 - r):
        for y in (r, height - 1 - r):
            cv2.circle(mask, (x, y), r, 255, -1)
    return mask


def stacked(letters: list[Mask], width: float, gap: float, initial: float = 1.0) -> Mask:
    """Letters one under another, each `width` times as wide as tall, the first enlarged by `initial`."""
    full = round(40 * width * initial) + 2
    rows = []
    for letter, size in zip(letters, [40 * initial] + [40] * (len(letters) - 1), strict=True):
        row = fit(letter, size * min(width, 1.5 * width * letter.shape[1] / letter.shape[0]), size)
        side = (full - row.shape[1]) // 2
        rows.append(np.pad(row, ((0, round(40 * gap)), (side, full - row.shape[1] - side))))
    return np.vstack(rows)[: -round(40 * gap) or None]


def paint(rank: str, suit: str, style: Style, height: int, art: Picture | None = None) -> Face:
    """A card `height` pixels tall. `rank` is a key of the style's letters, or JOKER."""
    width = round(height * style.aspect)
    picture = flat(height, width, style.paper)
    margin = (style.left + style.rank_height * style.rank_width + 0.014) * height
    if style.pips or rank == JOKER:
        _paint_middle(picture, rank, suit, style, art, margin)
    if style.beside and rank != JOKER:
        return Face(picture, _paint_side_by_side(picture, rank, suit, style))
    if rank == JOKER:
        marks, points = _joker_index(style, height)
    else:
        marks, points = _index(rank, suit, style, height)
    x = style.left * height + max(style.rank_height * style.rank_width * height, marks[0][0].shape[1] * 0.85) / 2
    corners = []
    for across in (x, width - x) if style.four_corners else (x,):
        for mask, y, ink in marks:
            stamp(picture, mask, across, y, ink)
            stamp(picture, mask[::-1, ::-1], width - across, height - y, ink)
        upper = points + (across - 0.5, -0.5)
        corners += [upper, (width - 1, height - 1) - upper]
    return Face(picture, corners)


_Marks = list[tuple[Mask, float, Colour]]
_SPREAD = np.array([(0, 0), (-0.38, -0.38), (0.38, -0.38), (-0.38, 0.38), (0.38, 0.38)])
_ON_SUIT = np.array([(0, 0), (0, -0.36), (0.36, 0), (-0.36, 0), (0, 0.36)])


def _index(rank: str, suit: str, style: Style, height: int) -> tuple[_Marks, Array]:
    letter, sign, model = style.letters[rank], style.suits[suit], style.letters["8"]
    tall = style.rank_height * height
    # A wide letter is squeezed, as on real cards, to about the width of a digit.
    natural = (letter.shape[1] / letter.shape[0]) / (model.shape[1] / model.shape[0])
    wide = tall * style.rank_width * min(natural, 1 + (natural - 1) * 0.4)
    small = style.suit_height * height
    letter, sign = fit(letter, wide, tall), fit(sign, small * style.suit_stretch * sign.shape[1] / sign.shape[0], small)
    upper, lower = style.top * height + tall / 2, (style.top + style.gap) * height + tall + small / 2
    points = np.vstack(
        [(0, upper), (0, lower), _SPREAD * letter.shape[::-1] + (0, upper), _ON_SUIT * sign.shape[::-1] + (0, lower)]
    )
    return [(letter, upper, style.inks[suit]), (sign, lower, style.inks[suit])], points


def _paint_side_by_side(picture: Picture, rank: str, suit: str, style: Style) -> list[Array]:
    """The suit beside the rank. Such an index points down the card like any other, and its step is its width."""
    height, width = picture.shape[:2]
    ((letter, y, ink), (sign, _, _)), _ = _index(rank, suit, style, height)
    x, step = style.left * height + letter.shape[1] / 2, style.beside * height
    step = max(step + style.rank_height * style.rank_width * height / 2 - letter.shape[1] / 2, step * 0.9)
    for mask, across in ((letter, x), (sign, x + step)):
        stamp(picture, mask, across, y, ink)
        stamp(picture, mask[::-1, ::-1], width - across, height - y, ink)
    on_rank, on_suit = _SPREAD * letter.shape[::-1] + (x, y), _ON_SUIT * sign.shape[::-1] + (x + step, y)
    indices = [np.vstack([(x + step / 2, y - step / 2), (x + step / 2, y + step / 2), on_rank, on_suit])]
    under = (width, height) - on_suit
    if abs(under[0, 0] - x) < 0.15 * (under[0, 1] - y):  # the other end's suit lies far below this rank
        indices.append(np.vstack([on_rank[0], under[0], on_rank, under]))
    return [points for upper in indices for points in (upper - 0.5, (width - 0.5, height - 0.5) - upper)]


def _joker_index(style: Style, height: int) -> tuple[_Marks, Array]:
    mark = style.joker_mark
    if mark is None:
        mark = stacked([style.letters[letter] for letter in JOKER], 0.9, 0.2)
    tall, top = style.joker_height * height, style.top * height
    mark = fit(mark, tall * mark.shape[1] / mark.shape[0], tall)
    # A word is taken whole; a lone sign stands where a rank would, over an empty suit.
    word = style.joker_height >= WORD_HEIGHT
    upper, lower = (top + 0.25 * tall, top + 0.65 * tall) if word else (top + 0.5 * tall, top + 1.4 * tall)
    spread = _SPREAD * mark.shape[::-1] * (1, 0.5)
    points = np.vstack([(0, upper), (0, lower), spread + (0, top + tall * 0.25), spread + (0, top + tall * 0.65)])
    return [(mark, top + tall / 2, style.joker_ink)], points


def _paint_middle(picture: Picture, rank: str, suit: str, style: Style, art: Picture | None, margin: float) -> None:
    height, width = picture.shape[:2]
    left = round(min(margin, width * 0.34))
    top = round(height * (0.5 - style.pip_reach - style.pip_height * 0.65))
    box = (left, top), (width - 1 - left, height - 1 - top)
    framed = rank != JOKER and (style.frame_pips if rank in PIPS else style.frame_courts)
    if framed and style.frame_fill:
        cv2.rectangle(picture, *box, style.frame_fill, -1)
    if art is not None:
        inside = picture[top : height - top, left : width - left]
        inside[:] = cv2.multiply(inside, fit(art, *inside.shape[1::-1]), scale=1 / 255)
    if framed:
        cv2.rectangle(picture, *box, style.frame_ink, max(1, height // 260))
    if rank == JOKER:
        return
    sign, room = style.suits[suit], width / 2 - left
    size = min(style.pip_height * height, room * 0.98)
    if rank == "A":
        size = min(style.ace_size * height, room * 1.9)
    pip = fit(sign, size * sign.shape[1] / sign.shape[0], size)
    reach = room - size * (0.58 if framed else 0.42)
    for x, y in PIPS.get(rank, [(-1, -1), (1, 1)]):
        at = width / 2 + x * reach, height * (0.5 + y * style.pip_reach)
        if rank not in PIPS:
            stamp(picture, cv2.dilate(pip, np.ones((5, 5), np.uint8)), *at, style.paper)
        stamp(picture, pip[::-1] if y > 0 else pip, *at, style.inks[suit])


def figure(rng: np.random.Generator) -> Picture:
    """A double-headed pattern in a court card's colours, for decks with no artwork."""
    half = flat(150, 160, (255, 255, 255))
    colours = [(40, 35, 200), (60, 200, 240), (140, 70, 30), (30, 28, 28), (250, 250, 250)]
    for _ in range(26):
        middle = rng.uniform((25, 85), (135, 150))
        shape = (middle + rng.uniform(-30, 30, (4, 2))).astype(np.int32)
        cv2.fillPoly(half, [shape], colours[rng.integers(5)], cv2.LINE_AA)
        cv2.polylines(half, [shape], True, colours[3], 1, cv2.LINE_AA)
    crown = np.array([(72, 34), (66, 8), (82, 22), (94, 5), (106, 22), (122, 8), (116, 34)], np.int32)
    cv2.ellipse(half, (94, 54), (27, 30), 0, 0, 360, colours[2], -1, cv2.LINE_AA)
    cv2.ellipse(half, (94, 54), (19, 25), 0, 0, 360, (215, 230, 250), -1, cv2.LINE_AA)
    cv2.fillPoly(half, [crown], colours[1], cv2.LINE_AA)
    for x in (86, 102):
        cv2.circle(half, (x, 50), 2, colours[3], -1, cv2.LINE_AA)
    cv2.line(half, (88, 67), (100, 67), colours[0], 2, cv2.LINE_AA)
    return np.vstack([half, half[::-1, ::-1]])
