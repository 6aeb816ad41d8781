"""The printable page of seat markers."""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.pdfgen.canvas import Canvas

from display import fonts

PAPERS = {"a4": A4, "letter": LETTER}
MOST_MARKERS = 20
# The part that A4 and Letter share, less a margin: either file prints whole on either paper.
_WIDTH, _HEIGHT = 186 * mm, 236 * mm
Pattern = Sequence[Sequence[int]]  # rows of cells, 0 for black


def write(path: Path, markers: list[tuple[str, Pattern]], paper: str) -> None:
    page = Canvas(str(path), PAPERS[paper])
    page.setTitle("Turncrier seats")
    columns = 2 if len(markers) <= 6 else 3 if len(markers) <= 12 else 4
    width, height = _WIDTH / columns, _HEIGHT / max(columns + 1, -(-len(markers) // columns))
    left, top = (PAPERS[paper][0] - _WIDTH) / 2, (PAPERS[paper][1] + _HEIGHT) / 2
    _text(
        page,
        "Cut these out, and lay each where that player's cards will be dealt.",
        left + _WIDTH / 2,
        top + 4 * mm,
        10,
        _WIDTH,
    )
    for number, (name, pattern) in enumerate(markers):
        x, y = left + number % columns * width, top - (number // columns + 1) * height
        page.setStrokeGray(0.6)
        page.setDash(2, 3)
        page.rect(x, y, width, height)
        cell = min(width, height - 8 * mm) / (len(pattern) + 2)  # a white border of one cell is part of the marker
        corner = x + (width - cell * len(pattern)) / 2, y + height - cell
        black = page.beginPath()  # as one path, or a viewer leaves hairlines between the cells
        for row, cells in enumerate(pattern):
            for column in (column for column, white in enumerate(cells) if not white):
                black.rect(corner[0] + column * cell, corner[1] - (row + 1) * cell, cell, cell)
        page.drawPath(black, stroke=0, fill=1)
        _text(page, name, x + width / 2, y + 3.5 * mm, 54 / columns, width - 6 * mm)
    page.save()


def _text(page: Canvas, text: str, x: float, y: float, size: float, room: float) -> None:
    runs = [(font or fonts.BOLD.name, "".join(run) if font else "?") for font, run in groupby(text, _font_for)]
    widths = [pdfmetrics.stringWidth(run, font, 1) for font, run in runs]
    size = min(size, room / max(0.1, sum(widths)))
    for number, (font, run) in enumerate(runs):
        page.setFont(font, size)
        page.drawString(x + (sum(widths[:number]) - sum(widths) / 2) * size, y, run)


def _font_for(character: str) -> str | None:
    """The name of one that has it."""
    shipped = (path for path in (fonts.BOLD, fonts.EAST_ASIAN) if _has(path, character))
    path = next(shipped, None) or fonts.stand_in(character)
    return path.name if path and _has(path, character) else None


def _has(path: Path, character: str) -> bool:
    font = _registered(path)
    return font is not None and ord(character) in font.face.charToGlyph


@cache
def _registered(path: Path) -> TTFont | None:
    try:
        pdfmetrics.registerFont(font := TTFont(path.name, path))
    except TTFError:  # PostScript outlines, which cannot be embedded
        return None
    return font
