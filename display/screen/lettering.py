"""A line of text as a surface. Pillow sets it, since Debian's pygame can neither join Arabic nor run it leftwards."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import pygame
from PIL import Image, ImageDraw, ImageFont, features

from display import fonts

Colour = tuple[int, int, int]
_ABOVE, _BELOW = 1.2, 0.4  # the baseline, in ems: as far as any letter reaches
_IN_NO_FONT = "\u0fff"
_SHADES = 32  # from the ground to the ink
_TO_SHADES = [round(cover * (_SHADES - 1) / 255) for cover in range(256)]
_CAN_JOIN = bool(features.check("raqm"))  # it needs libfribidi
_LEFTWARD_ENDS = "(?<=[\u0590-\u08ff])(?=[.,:+]| &)"
_EMBOLDEN = 0.015  # ems, for a font that has no bold


class Line(NamedTuple):
    """It has a palette and no colour of its own, so it takes little memory and serves for every ink."""

    surface: pygame.Surface
    left: int  # of the surface, from where the baseline begins
    top: int


@lru_cache(maxsize=4)
def _font(path: Path, pixels: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, pixels)


@lru_cache(maxsize=4096)
def _file_for(character: str, bold: bool) -> Path | None:
    def has_it(path: Path) -> bool:
        font = _font(path, 24)
        return bytes(font.getmask(character)) != bytes(font.getmask(_IN_NO_FONT))

    usual = fonts.BOLD if bold else fonts.REGULAR
    return (
        usual
        if character.isascii()
        else next(filter(has_it, (usual, fonts.EAST_ASIAN)), None) or fonts.stand_in(character)
    )


def _runs(text: str, bold: bool) -> list[tuple[Path, str]]:
    """The stretches that one font can set. An emoji that no font has is left out, rather than drawn as a box."""
    runs: list[tuple[Path, str]] = []
    # The mark keeps what follows a leftward name, such as a number, from being drawn into it.
    for character in re.sub(_LEFTWARD_ENDS, "\u200e", text) if _direction(text) else text:
        category = unicodedata.category(character)
        clings = category in ("Mn", "Mc", "Me", "Cf") and runs
        path = runs[-1][0] if clings else _file_for(character, bold)
        if (not path and category.startswith("S")) or (character == " " and not runs):
            continue
        path = path or fonts.REGULAR
        if runs and runs[-1][0] == path:
            runs[-1] = path, runs[-1][1] + character
        else:
            runs.append((path, character))
    return runs


def _direction(text: str) -> str | None:
    """A line of several scripts runs rightwards, even if it begins with Arabic. A name alone runs its own way."""
    return "ltr" if _CAN_JOIN and re.search("[A-Za-z\u2e80-\ud7ff]", text) else None


@lru_cache(maxsize=4096)
def width(text: str, pixels: int, bold: bool) -> float:
    return sum(_font(path, pixels).getlength(run, direction=_direction(text)) for path, run in _runs(text, bold))


@lru_cache(maxsize=320)
def line(text: str, pixels: int, bold: bool) -> Line:
    baseline, direction, x = round(pixels * _ABOVE), _direction(text), 0.0
    mask = Image.new("L", (int(width(text, pixels, bold) + pixels * 0.1) + 1, baseline + int(pixels * _BELOW)))
    draw = ImageDraw.Draw(mask)
    for path, run in _runs(text, bold):
        font, stroke = _font(path, pixels), _EMBOLDEN * pixels * (bold and path != fonts.BOLD)
        draw.text((round(x), baseline), run, 255, font, "ls", direction=direction, stroke_width=stroke)
        x += font.getlength(run, direction=direction)
    inked = mask.getbbox() or (0, 0, 1, 1)
    mask = mask.crop(inked).point(_TO_SHADES)
    surface = pygame.image.frombuffer(mask.tobytes(), mask.size, "P")
    surface.set_colorkey(0)
    return Line(surface, inked[0], inked[1] - baseline)


@lru_cache(maxsize=128)
def shades(ground: Colour, ink: Colour) -> list[Colour]:
    """The palette for a line's surface."""
    return [blend(ground, ink, step / (_SHADES - 1)) for step in range(_SHADES)]


def blend(one: Colour, other: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(one, other, strict=True))
    return red, green, blue
