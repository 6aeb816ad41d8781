"""Cards, dice, tokens, faces and QR codes."""

import cmath
import io
import math
from collections.abc import Callable
from functools import lru_cache

import pygame
import segno
from PIL import Image

from display.screen.canvas import BLACK, DIM, GOLD, NIGHT, PANEL, PAPER, RAISED, RED, WHITE, Box, Canvas, disc, rgb
from display.screen.lettering import Colour
from display.view import SIGNS, Held, Row, face_text, is_red, sides_of

_LARGEST_PORTRAIT = 1024  # pixels on a side: ours are far smaller, but a backup could hold anything
CARD = 0.71  # its width for its height
_PIPS = (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8)  # places in a 3 x 3 grid
# Each die is known by its outline, and by the face in it: the corners of both, and the size of its number.
_SHAPES = {4: (3, 3, 0.6), 8: (4, 4, 0.85), 10: (6, 4, 0.8), 12: (10, 5, 0.85), 20: (6, 3, 0.72)}
_ANY_OTHER_SHAPE = 8, 8, 0.8
_QUIET_ZONE = 3  # modules


def card(canvas: Canvas, box: Box, face: str) -> None:
    """Drawn to be read across a room: one rank and one suit, both huge."""
    x, y, w, h = box
    canvas.fill(box, PAPER, w * 0.09)
    ink = RED if is_red(face) else BLACK
    if face == "JOKER":
        canvas.text("★", Box(x, y + h * 0.1, w, h * 0.5), h * 0.5, RED, align="centre")
        canvas.text("JOKER", Box(x + w * 0.08, y + h * 0.64, w * 0.84, h * 0.2), h * 0.2, ink, True, "centre", 6)
        return
    canvas.text(face[:-1], Box(x, y + h * 0.05, w, h * 0.46), h * 0.47, ink, True, "centre")
    canvas.text(SIGNS[face[-1]], Box(x, y + h * 0.5, w, h * 0.44), h * 0.48, ink, align="centre")


def die(canvas: Canvas, box: Box, face: str) -> None:
    (_d6 if sides_of(face) == 6 else _numbered)(canvas, box.square(), face)


def dice(canvas: Canvas, box: Box, faces: list[str]) -> None:
    def side(columns: int) -> float:
        return min(box.w / columns, box.h / math.ceil(len(faces) / columns))

    columns = max(range(1, len(faces) + 1), key=side)
    rows, size = math.ceil(len(faces) / columns), side(columns)
    for face, cell in zip(faces, box.centred(size * columns, size * rows).grid(columns, rows, 0), strict=False):
        die(canvas, cell.inset(size * 0.06, size * 0.06), face)


def _d6(canvas: Canvas, box: Box, face: str, body: Colour = PAPER, ink: Colour = BLACK) -> None:
    canvas.fill(box, body, box.w * 0.17)
    places = box.inset(box.w * 0.095, box.w * 0.095).grid(3, 3, 0)
    for place in _PIPS[int(face_text(face)) - 1]:
        canvas.disc(places[place].centred(box.w * 0.21, box.w * 0.21), ink)


def _numbered(canvas: Canvas, box: Box, face: str) -> None:
    outline, top, size = _SHAPES.get(sides_of(face), _ANY_OTHER_SHAPE)
    _polygon(canvas, box, outline, 1, (205, 199, 184))
    _polygon(canvas, box, top, 1 if (outline, top) == (6, 3) else 0.84, PAPER)
    canvas.text(face_text(face), box.inset(box.w * 0.16), box.w * size / 2, BLACK, True, "centre", 4)


def _polygon(canvas: Canvas, box: Box, count: int, share: float, colour: Colour) -> None:
    """It is regular, with a corner at the top, and spans that share of the box."""
    middle, radius = complex(box.x + box.w / 2, box.y + box.h / 2), share * box.w / 2
    points = (canvas.unit * (middle + cmath.rect(radius, math.tau * (n / count - 1 / 4))) for n in range(count))
    corners = [(point.real, point.imag) for point in points]
    pygame.draw.polygon(canvas.surface, colour, corners)
    pygame.draw.aalines(canvas.surface, colour, True, corners)


def token(canvas: Canvas, box: Box, text: str) -> None:
    box = box.square()
    canvas.disc(box, GOLD)
    canvas.disc(box.inset(4, 4), PANEL)
    words = text.replace("-", "−", text[:1] == "-").split()
    canvas.paragraph(words, box.inset(box.w * 0.13, box.w * 0.2), box.w * 0.5, 12, WHITE, True, "centre")


def back(canvas: Canvas, box: Box) -> None:
    canvas.framed(box, PANEL, RAISED, 2, box.w * 0.09)
    for sign, cell in zip("♠♥♦♣", box.inset(box.w * 0.2, box.h * 0.27).grid(2, 2, 0), strict=True):
        canvas.text(sign, cell, box.w * 0.3, RAISED, align="centre")


def qr_code(canvas: Canvas, box: Box, link: str) -> None:
    area, modules = canvas.rect(box), _modules(link)
    side = modules.get_width() * max(1, min(area.size) // modules.get_width())
    code = pygame.transform.scale(modules, (side, side))
    canvas.surface.blit(code, code.get_rect(center=area.center))


@lru_cache(maxsize=4)
def _modules(link: str) -> pygame.Surface:
    rows = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=_QUIET_ZONE)]
    pixels = b"".join(b"\0\0\0" if dark else b"\xff\xff\xff" for row in rows for dark in row)
    return pygame.image.frombuffer(pixels, (len(rows), len(rows)), "RGB")


def small(canvas: Canvas, box: Box, held: Held) -> None:
    """A card or a die in a hand. A spent one is dark and struck out."""
    body, ink = (NIGHT, DIM) if held.spent else (PAPER, RED if is_red(held.face) else BLACK)
    if (sides := sides_of(held.face)) == 6:
        _d6(canvas, box.square(), held.face, body, ink)
    elif sides:
        _polygon(canvas, box.square(), _SHAPES.get(sides, _ANY_OTHER_SHAPE)[0], 1.12, body)
        canvas.text(face_text(held.face), box.inset(1), box.h * 0.58, ink, True, "centre", 4)
    else:
        canvas.fill(box, body, box.h * 0.14)
        text = "★" if held.face == "JOKER" else face_text(held.face)
        canvas.text(text, box.inset(1), box.h * 0.68, ink, True, "centre", 4)
    if held.spent:
        canvas.stroke((box.x + 2, box.y + box.h - 3), (box.x + box.w - 3, box.y + 2), DIM, 1)


def avatar(canvas: Canvas, box: Box, row: Row) -> None:
    """Their portrait in a ring of their colour; or else their initials on it."""
    box = box.square()
    canvas.disc(box, DIM if row.state == "out" else rgb(row.colour))
    inner = canvas.rect(box.inset(box.w * 0.06, box.w * 0.06))
    if row.portrait and (face := _round_portrait(canvas.portrait, row.portrait, inner.w, row.state == "out")):
        canvas.surface.blit(face, face.get_rect(center=canvas.rect(box).center))
        return
    words = len(canvas.words)
    canvas.text(row.initials, box.inset(box.w * 0.14), box.h * 0.52, NIGHT, True, "centre", 5)
    del canvas.words[words:]  # they are part of a picture


@lru_cache(maxsize=64)
def _round_portrait(fetch: Callable[[str], bytes], digest: str, side: int, dimmed: bool) -> pygame.Surface | None:
    try:
        file = fetch(digest)
        if max(Image.open(io.BytesIO(file), formats=["JPEG"]).size) > _LARGEST_PORTRAIT:
            return None
        picture = pygame.image.load(io.BytesIO(file), "portrait.jpg").convert_alpha()
    except (pygame.error, OSError, Image.DecompressionBombError):  # its file is gone, or damaged
        return None
    picture = pygame.transform.smoothscale(picture, (side, side))
    picture.blit(disc(side, DIM if dimmed else (255, 255, 255)), (0, 0), special_flags=pygame.BLEND_RGBA_MULT)
    return picture
