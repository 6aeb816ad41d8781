"""Text, boxes and pictures on a pygame surface, in units that make every screen at least 480 by 320."""

import io
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import pygame

from display import fonts
from display.screen.controls import Target

Colour = tuple[int, int, int]
Align = Literal["left", "centre", "right"]

NIGHT, PANEL, RAISED = (15, 19, 28), (27, 34, 48), (45, 56, 77)
WHITE, GREY, DIM = (244, 241, 232), (166, 176, 194), (112, 123, 143)
GOLD, TEAL, ALARM = (255, 200, 87), (116, 214, 200), (176, 44, 52)
PAPER, RED, BLACK = (252, 250, 243), (198, 32, 44), (22, 22, 26)


class Box(NamedTuple):
    x: float
    y: float
    w: float
    h: float

    def inset(self, across: float, down: float = 0) -> "Box":
        return Box(self.x + across, self.y + down, self.w - 2 * across, self.h - 2 * down)

    def grid(self, columns: int, rows: int, gap: float) -> list["Box"]:
        """Row by row."""
        w, h = (self.w + gap) / columns, (self.h + gap) / rows
        return [Box(self.x + c * w, self.y + r * h, w - gap, h - gap) for r in range(rows) for c in range(columns)]


@lru_cache(maxsize=96)
def _font(path: Path, pixels: int) -> pygame.font.Font:
    return pygame.font.Font(str(path), pixels)


@lru_cache(maxsize=1024)
def _file_for(text: str, bold: bool) -> Path:
    shipped = fonts.BOLD if bold else fonts.REGULAR
    font = _font(shipped, 40)
    blank = font.metrics("\u0fff")  # a character that no font has
    lacking = next((c for c in text if c.isalpha() and c > "\u052f" and font.metrics(c) in (blank, [None])), None)
    return (lacking and fonts.stand_in(lacking)) or shipped


def font_for(text: str, pixels: float, bold: bool) -> pygame.font.Font:
    # Large sizes come in steps, so that few fonts and glyph caches are ever alive.
    size = max(6, int(pixels))
    return _font(_file_for(text, bold), size - size % (1 + size // 24))


def forget_fonts() -> None:
    """Call before pygame's font module is shut down: a font that outlives it crashes the process."""
    _font.cache_clear()


class Canvas:
    def __init__(self, surface: pygame.Surface) -> None:
        self.surface = surface
        self.unit = min(surface.get_width() / 480, surface.get_height() / 320)
        self.width, self.height = surface.get_width() / self.unit, surface.get_height() / self.unit
        self.targets: list[tuple[pygame.Rect, Target]] = []  # what a tap does, topmost last
        self.words: list[str] = []  # all the text that was drawn

    def rect(self, box: Box) -> pygame.Rect:
        return pygame.Rect([round(length * self.unit) for length in box])

    def fill(self, box: Box, colour: Colour, radius: float = 4, line: float = 0) -> None:
        width = max(1, round(line * self.unit)) if line else 0
        pygame.draw.rect(self.surface, colour, self.rect(box), width, border_radius=round(radius * self.unit))

    def stroke(self, start: tuple[float, float], end: tuple[float, float], colour: Colour, width: float) -> None:
        ends = [(x * self.unit, y * self.unit) for x, y in (start, end)]
        pygame.draw.line(self.surface, colour, ends[0], ends[1], max(1, round(width * self.unit)))

    def disc(self, at: tuple[float, float], radius: float, colour: Colour) -> None:
        side = max(2, round(2 * radius * self.unit))
        large = pygame.Surface((side * 4, side * 4), pygame.SRCALPHA)
        large.fill((*colour, 0))
        pygame.draw.circle(large, colour, (side * 2, side * 2), side * 2)
        corner = round(at[0] * self.unit - side / 2), round(at[1] * self.unit - side / 2)
        self.surface.blit(pygame.transform.smoothscale(large, (side, side)), corner)

    def tap(self, box: Box, target: Target) -> None:
        self.targets.append((self.rect(box), target))

    def button(self, box: Box, label: str, target: Target, size: float = 13, lit: bool = False) -> None:
        self.fill(box, GOLD if lit else RAISED)
        self.text(label, box.inset(3), size, NIGHT if lit else WHITE, bold=True, align="centre", least=size * 0.5)
        self.tap(box, target)

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        return font_for(text, 60, bold).size(text)[0] * size / 60

    def text(
        self,
        text: str,
        box: Box,
        size: float,
        colour: Colour,
        bold: bool = False,
        align: Align = "left",
        least: float = 0,
    ) -> float:
        """One line, shrunk as far as `least` and then cut short to fit. Returns its width."""
        if not text or box.w < 4:
            return 0
        self.words.append(text)
        text = text[:200]
        size = max(least or size, min(size, size * box.w / max(1, self.measure(text, size, bold))))
        font, area = font_for(text, size * self.unit, bold), self.rect(box)
        while len(text) > 2 and (over := font.size(text)[0] / (area.width * 1.03 + 1)) > 1:
            text = text[: min(len(text) - 2, int(len(text) / over))].rstrip() + "…"
        try:
            line = font.render(text, True, colour)
        except pygame.error:  # nothing in it has any width
            return 0
        spare = area.width - line.get_width()
        self.surface.blit(
            line, (area.x + spare * {"left": 0, "centre": 0.5, "right": 1}[align], area.centery - line.get_height() / 2)
        )
        return line.get_width() / self.unit

    def paragraph(
        self,
        pieces: list[str],
        box: Box,
        size: float,
        least: float,
        colour: Colour,
        bold: bool = False,
        align: Align = "left",
    ) -> None:
        """Pieces joined by spaces, broken only between them, as large as fits."""
        widths, space = [self.measure(piece, 1, bold) for piece in pieces], self.measure(" ", 1, bold)
        while True:
            lines: list[list[str]] = []
            used = box.w
            for piece, width in zip(pieces, widths, strict=True):
                if not lines or used + (space + width) * size > box.w:
                    lines.append([])
                    used = -space * size
                lines[-1].append(piece)
                used += (space + width) * size
            room = max(1, int(box.h / (1.12 * size)))
            if size <= least or (len(lines) <= room and size <= box.h and max(widths, default=0) * size <= box.w):
                break
            size = max(least, size * 0.9)
        texts = [" ".join(line) for line in lines]
        texts[room - 1 :] = [" ".join(texts[room - 1 :])] if texts[room - 1 :] else []
        top = box.y + (box.h - len(texts) * 1.12 * size) / 2
        for number, line in enumerate(texts):
            self.text(line, Box(box.x, top + number * 1.12 * size, box.w, 1.12 * size), size, colour, bold, align)

    def picture(self, jpeg: bytes, box: Box) -> None:
        image, area = pygame.image.load(io.BytesIO(jpeg), "picture.jpg"), self.rect(box)
        place = image.get_rect().fit(area)
        self.surface.blit(
            pygame.transform.smoothscale(
                image.convert(self.surface) if image.get_bitsize() < 24 else image, place.size
            ),
            place,
        )
