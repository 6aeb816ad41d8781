"""Text, boxes and pictures on a pygame surface, in units that make every screen at least 720 by 480, or 480 by 800."""

import io
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

import pygame
from pygame import gfxdraw

from display.screen import lettering
from display.screen.controls import Target
from display.screen.lettering import Colour
from display.screen.motion import Mark, Way

Align = Literal["left", "centre", "right"]

NIGHT, PANEL, RAISED = (15, 19, 28), (27, 34, 48), (45, 56, 77)
WHITE, GREY, DIM = (244, 241, 232), (176, 186, 203), (128, 139, 159)
GOLD, TEAL, ALARM = (255, 200, 87), (116, 214, 200), (176, 44, 52)
PAPER, RED, BLACK = (252, 250, 243), (198, 32, 44), (22, 22, 26)
_LARGEST_KEPT = 100  # pixels across a disc; larger ones would fill the memory
_GREYED = (84, 94, 112)
_RED_SUIT = (255, 140, 140)
_LEADING = 1.15
_HALF_A_CAPITAL = 0.365  # ems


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

    def top(self, h: float, gap: float = 0) -> tuple["Box", "Box"]:
        """So much of it, and the rest."""
        return self._replace(h=h), Box(self.x, self.y + h + gap, self.w, self.h - h - gap)

    def bottom(self, h: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self.top(self.h - h - gap, gap)[::-1]

    def left(self, w: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self._replace(w=w), Box(self.x + w + gap, self.y, self.w - w - gap, self.h)

    def right(self, w: float, gap: float = 0) -> tuple["Box", "Box"]:
        return self.left(self.w - w - gap, gap)[::-1]

    def centred(self, w: float, h: float) -> "Box":
        return self.inset((self.w - w) / 2, (self.h - h) / 2)

    def square(self) -> "Box":
        return self.centred(min(self.w, self.h), min(self.w, self.h))


def rgb(code: str) -> Colour:
    red, green, blue = bytes.fromhex(code[1:])
    return red, green, blue


def tint(colour: Colour, share: float) -> Colour:
    """So much of it, on the night."""
    return lettering.blend(NIGHT, colour, share)


@lru_cache(maxsize=96)
def disc(side: int, colour: Colour) -> pygame.Surface:
    """With a smooth edge, which pygame's own circles lack."""
    finer = 4 if side < 150 else 2
    large = pygame.Surface((side * finer, side * finer), pygame.SRCALPHA)
    large.fill((*colour, 0))
    pygame.draw.ellipse(large, colour, large.get_rect())
    return pygame.transform.smoothscale(large, (side, side))


class Part(NamedTuple):
    """A box that has been painted, and what that added to its canvas."""

    content: object
    targets: list[tuple[pygame.Rect, Target]]
    marks: dict[object, Mark]
    words: list[str]


class Canvas:
    def __init__(
        self, surface: pygame.Surface, portrait: Callable[[str], bytes] = lambda _: b"", before: "Canvas | None" = None
    ) -> None:
        """`before` is the canvas whose finished picture is still on the surface."""
        self.surface, self.portrait = surface, portrait
        w, h = surface.get_size()
        self.upright = h > w
        self.unit = min(w / 480, h / 800) if self.upright else min(w / 720, h / 480)
        self.box = Box(0, 0, w / self.unit, h / self.unit)
        self.targets: list[tuple[pygame.Rect, Target]] = []  # what a tap does, topmost last
        self.marks: dict[object, Mark] = {}  # what moves if it is new
        self.words: list[str] = []  # all the text that was drawn
        self.scene: object = None
        self._parts: dict[Box, Part] = {}
        self._before = (before.scene, before._parts) if before else (None, {})

    def set_scene(self, scene: object) -> None:
        """Call it first. While the scene is the same, so are the boxes of its parts."""
        self.scene = scene
        if scene != self._before[0]:
            self._before = scene, {}
            self.surface.fill(NIGHT)

    def part(self, box: Box, content: object, paint: Callable[[], None]) -> None:
        """It is left as it is, if it was last painted for the same `content`."""
        part = self._before[1].get(box)
        if not part or part.content != content:
            whole, part = (self.targets, self.marks, self.words), Part(content, [], {}, [])
            self.targets, self.marks, self.words = part[1:]
            self.surface.set_clip(self.rect(box))
            self.surface.fill(NIGHT)
            paint()
            self.surface.set_clip(None)
            self.targets, self.marks, self.words = whole
        self._parts[box] = part
        self.targets += part.targets
        self.marks = part.marks | self.marks
        self.words += part.words

    def rect(self, box: Box) -> pygame.Rect:
        return pygame.Rect([round(length * self.unit) for length in box])

    def fill(self, box: Box, colour: Colour, radius: float = 8) -> None:
        area = self.rect(box)
        r = max(0, min(round(radius * self.unit), area.w // 2, area.h // 2))
        self.surface.fill(colour, area.inflate(0, -2 * r))
        for y, top in ((area.top, 0), (area.bottom - r, r)) if r else ():
            self.surface.fill(colour, (area.x + r, y, area.w - 2 * r, r))
            for x, left in ((area.left, 0), (area.right - r, r)):
                self.surface.blit(disc(2 * r, colour), (x, y), (left, top, r, r))

    def framed(self, box: Box, colour: Colour, frame: Colour, line: float, radius: float = 8) -> None:
        self.fill(box, frame, radius)
        self.fill(box.inset(line, line), colour, radius - line)

    def stroke(self, start: tuple[float, float], end: tuple[float, float], colour: Colour, width: float) -> None:
        ends = [(x * self.unit, y * self.unit) for x, y in (start, end)]
        pygame.draw.line(self.surface, colour, ends[0], ends[1], max(1, round(width * self.unit)))

    def disc(self, box: Box, colour: Colour) -> None:
        area = self.rect(box.square())
        if area.w <= _LARGEST_KEPT:
            self.surface.blit(disc(max(2, area.w), colour), area)
        else:
            for draw in (gfxdraw.aacircle, gfxdraw.filled_circle):
                draw(self.surface, *area.center, area.w // 2, colour)

    def tap(self, box: Box, target: Target) -> None:
        self.targets.append((self.rect(box), target))

    def mark(self, key: object, box: Box, way: Way, content: object, colour: Colour = NIGHT) -> None:
        self.marks[key] = Mark(self.rect(box), way, content, colour)

    def button(self, box: Box, label: str, target: Target | None, size: float = 20, lit: bool = False) -> None:
        """With no target it is greyed, and takes no tap."""
        if target is None:
            ground, ink = PANEL, _GREYED
        elif lit:
            ground, ink = GOLD, NIGHT
        else:
            ground, ink = RAISED, _RED_SUIT if label.endswith(("♥", "♦")) else WHITE
        self.fill(box, ground)
        words = re.findall(r"(?:\W )?\S+", label)  # a sign stays on the line of its word
        self.paragraph(words, box.inset(6, 3), size, size * 0.6, ink, True, "centre")
        if target is not None:
            self.tap(box, target)

    def measure(self, text: str, size: float, bold: bool = False) -> float:
        return lettering.width(text, 64, bold) * size / 64

    def text(
        self, text: str, box: Box, size: float, colour: Colour, bold: bool = False, align: Align = "left",
        least: float = 0,
    ) -> float:  # fmt: skip
        """One line, shrunk as far as `least` and then cut short to fit. Returns its width."""
        if not text or box.w < 4:
            return 0
        self.words.append(text)
        text, area = text[:200], self.rect(box)
        size = max(least or size, min(size, size * box.w / max(1, self.measure(text, size, bold))))
        pixels = max(6, int(size * self.unit))
        pixels -= pixels % (1 + pixels // 32)  # large sizes come in steps, so that few fonts are ever open
        room = area.width * 1.01 + 3
        if self.measure(text, size, bold) <= box.w * 1.01:  # small letters are fitted to the pixels, and may run wider
            pixels = next((n for n in range(pixels, 6, -1) if lettering.width(text, n, bold) <= room), 6)
        kept = re.sub(" [0-9]{1,3}$", "", text)  # the number may be all that tells two apart
        number = text.removeprefix(kept)
        while len(kept) > 1 and (over := lettering.width(text, pixels, bold) / room) > 1:
            kept = kept[: min(len(kept) - 1, int(len(kept) / over))].rstrip()
            text = f"{kept}…{number}"
        wide = lettering.width(text, pixels, bold)
        x = area.x + (area.width - wide) * {"left": 0, "centre": 0.5, "right": 1}[align]
        line = lettering.line(text, pixels, bold)
        place = line.surface.get_rect(
            left=round(x) + line.left, top=round(area.centery + _HALF_A_CAPITAL * pixels) + line.top
        )
        if self.surface.get_rect().collidepoint(place.center):
            red, green, blue, _ = self.surface.get_at(place.center)  # all text stands on plain colour
            line.surface.set_palette(lettering.shades((red, green, blue), colour))
            self.surface.blit(line.surface, place)
        return wide / self.unit

    def paragraph(
        self, pieces: list[str], box: Box, size: float, least: float, colour: Colour, bold: bool = False,
        align: Align = "left",
    ) -> None:  # fmt: skip
        """Pieces joined by spaces, broken only between them, as large as fits."""
        widths = [self.measure(piece, 1, bold) for piece in pieces]
        space = self.measure("n n", 1, bold) - self.measure("nn", 1, bold)  # alone, it is not drawn
        while True:
            lines: list[list[str]] = []
            used = box.w
            for piece, width in zip(pieces, widths, strict=True):
                if not lines or used + (space + width) * size > box.w:
                    lines.append([])
                    used = -space * size
                lines[-1].append(piece)
                used += (space + width) * size
            room = max(1, int(box.h / (_LEADING * size)))
            if size <= least or (len(lines) <= room and size <= box.h and max(widths, default=0) * size <= box.w):
                break
            size = max(least, size * 0.94)
        texts, tall = [" ".join(line) for line in lines], _LEADING * size
        texts[room - 1 :] = [" ".join(texts[room - 1 :])] if texts[room - 1 :] else []
        top = box.y + (box.h - len(texts) * tall) / 2
        for number, line in enumerate(texts):
            self.text(line, Box(box.x, top + number * tall, box.w, tall), size, colour, bold, align)

    def picture(self, jpeg: bytes, box: Box) -> None:
        image = pygame.image.load(io.BytesIO(jpeg), "picture.jpg")
        place = image.get_rect().fit(self.rect(box))
        image = image.convert(self.surface) if image.get_bitsize() < 24 else image
        self.surface.blit(pygame.transform.smoothscale(image, place.size), place)
