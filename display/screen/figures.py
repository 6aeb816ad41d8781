"""The large things on the screen's left: a card, dice, a token or a QR code."""

import math

import pygame
import segno

from display.screen.canvas import BLACK, DIM, GOLD, NIGHT, PANEL, PAPER, RAISED, RED, WHITE, Box, Canvas, Colour
from display.view import SIGNS, Held, face_text, is_d6, is_red

_PIPS = (4,), (2, 6), (2, 4, 6), (0, 2, 6, 8), (0, 2, 4, 6, 8), (0, 2, 3, 5, 6, 8)  # places in a 3 x 3 grid


def card(canvas: Canvas, box: Box, face: str) -> None:
    """Drawn to be read across a room: one rank and one suit, both huge."""
    x, y, w, h = box
    canvas.fill(box, PAPER, w * 0.08)
    ink = RED if is_red(face) else BLACK
    canvas.fill(box.inset(w * 0.045, w * 0.045), ink, w * 0.05, 0.6)
    if face == "JOKER":
        canvas.text("★", Box(x, y + h * 0.1, w, h * 0.5), h * 0.5, RED, align="centre")
        canvas.text("JOKER", Box(x + w * 0.1, y + h * 0.62, w * 0.8, h * 0.2), h * 0.2, ink, True, "centre", 6)
        return
    canvas.text(face[:-1], Box(x, y + h * 0.06, w, h * 0.46), h * 0.44, ink, True, "centre")
    canvas.text(SIGNS[face[-1]], Box(x, y + h * 0.48, w, h * 0.44), h * 0.46, ink, align="centre")


def die(canvas: Canvas, box: Box, face: str) -> None:
    (_d6 if is_d6(face) else _d12)(canvas, box, face)


def dice(canvas: Canvas, box: Box, faces: list[str]) -> None:
    columns = math.ceil((len(faces) * box.w / box.h) ** 0.5)
    rows = -(-len(faces) // columns)
    side = min(box.w / columns, box.h / rows)
    block = Box(box.x + (box.w - side * columns) / 2, box.y + (box.h - side * rows) / 2, side * columns, side * rows)
    for face, cell in zip(faces, block.grid(columns, rows, 0), strict=False):
        die(canvas, cell.inset(side * 0.07, side * 0.07), face)


def _d6(canvas: Canvas, box: Box, face: str, body: Colour = PAPER, ink: Colour = BLACK) -> None:
    side = min(box.w, box.h)
    x, y = box.x + box.w / 2, box.y + box.h / 2
    canvas.fill(Box(x - side / 2, y - side / 2, side, side), body, side * 0.17)
    for place in _PIPS[int(face_text(face)) - 1]:
        at = complex(x, y) + complex(place % 3 - 1, place // 3 - 1) * side * 0.27
        canvas.disc((at.real, at.imag), side * 0.105, ink)


def _d12(canvas: Canvas, box: Box, face: str) -> None:
    middle, radius = complex(box.x + box.w / 2, box.y + box.h / 2), min(box.w, box.h) * 0.52

    def point(tenth: int, share: float) -> tuple[float, float]:
        at = (
            middle + radius * share * complex(math.sin(tenth * math.pi / 5), -math.cos(tenth * math.pi / 5))
        ) * canvas.unit
        return at.real, at.imag

    pygame.draw.polygon(canvas.surface, (205, 199, 184), [point(n, 1) for n in range(10)])
    pygame.draw.polygon(canvas.surface, PAPER, [point(n, 0.8) for n in range(0, 10, 2)])
    for n in range(0, 10, 2):
        pygame.draw.line(canvas.surface, PAPER, point(n, 0.8), point(n, 1), max(1, round(1.5 * canvas.unit)))
    canvas.text(face, box, radius * 0.8, BLACK, True, "centre")


def token(canvas: Canvas, box: Box, text: str) -> None:
    side = min(box.w, box.h)
    disc = Box(box.x + (box.w - side) / 2, box.y + (box.h - side) / 2, side, side)
    canvas.fill(disc, PANEL, side / 2)
    canvas.fill(disc, GOLD, side / 2, 3)
    canvas.paragraph(
        text.replace("-", "−", text[:1] == "-").split(),
        disc.inset(side * 0.13, side * 0.2),
        side * 0.5,
        10,
        WHITE,
        True,
        "centre",
    )


def back(canvas: Canvas, box: Box) -> None:
    canvas.fill(box, PANEL, box.w * 0.08)
    canvas.fill(box.inset(6, 6), RAISED, box.w * 0.05, 1)
    for sign, cell in zip("♠♥♦♣", box.inset(box.w * 0.2, box.h * 0.27).grid(2, 2, 0), strict=True):
        canvas.text(sign, cell, box.w * 0.3, RAISED, align="centre")


def qr_code(canvas: Canvas, box: Box, link: str) -> None:
    cells = [list(row) for row in segno.make_qr(link, error="l").matrix_iter(border=3)]
    area = canvas.rect(box)
    size = max(1, min(area.size) // len(cells))
    left, top = area.centerx - size * len(cells) // 2, area.centery - size * len(cells) // 2
    for y, row in enumerate(cells):
        for x, dark in enumerate(row):
            canvas.surface.fill((0, 0, 0) if dark else (255, 255, 255), (left + x * size, top + y * size, size, size))


def small(canvas: Canvas, box: Box, held: Held) -> None:
    """A card or a die in a hand. A spent one is dark and struck out."""
    body, ink = (NIGHT, DIM) if held.spent else (PAPER, RED if is_red(held.face) else BLACK)
    if is_d6(held.face):
        _d6(canvas, box, held.face, body, ink)
    else:
        canvas.fill(box, body, 2.5)
        text = "★" if held.face == "JOKER" else face_text(held.face)
        canvas.text(text, box.inset(1), box.h * 0.7, ink, True, "centre", 4)
    if held.spent:
        canvas.stroke((box.x + 1, box.y + box.h - 2), (box.x + box.w - 2, box.y + 1), WHITE, 1.1)
