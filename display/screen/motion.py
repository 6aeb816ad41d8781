"""Brief movement over a finished picture, so that the eye finds what has changed. Its first frame can be read."""

from typing import Literal, NamedTuple

import pygame

from display.screen.lettering import Colour

Way = Literal["rise", "flip", "land", "glide"]
SECONDS = 0.3
_MOST_LANDING = 8  # a whole deal at once leads the eye nowhere
_RISE, _FLIP_FROM, _LAND_FROM = 0.2, 0.35, 1.9  # of the thing's own size


class Mark(NamedTuple):
    area: pygame.Rect
    way: Way
    content: object  # it moves when this differs
    colour: Colour  # behind it; or, of one that glides, its outline's


class _Move(NamedTuple):
    mark: Mark
    start: pygame.Rect
    thing: pygame.Surface
    reach: pygame.Rect
    beneath: pygame.Surface


class Motion:
    def __init__(
        self, surface: pygame.Surface, before: dict[object, Mark], marks: dict[object, Mark], began: float
    ) -> None:
        self._surface, self._began, whole = surface, began, surface.get_rect()
        changed = {key: m for key, m in marks.items() if key not in before or before[key].content != m.content}
        crowded = sum(mark.way == "land" for mark in changed.values()) > _MOST_LANDING
        self._moves: list[_Move] = []
        for key, mark in changed.items():
            area = mark.area
            if not (area.w and area.h and whole.contains(area)) or (mark.way == "land" and crowded):
                continue
            start = {
                "rise": area.move(0, round(area.h * _RISE)),
                "flip": area.inflate(round(area.w * (_FLIP_FROM - 1)), 0),
                "land": area.inflate(round(area.w * (_LAND_FROM - 1)), round(area.h * (_LAND_FROM - 1))),
                "glide": before.get(key, mark).area,
            }[mark.way]
            reach = (area if mark.way == "rise" else area.union(start)).clip(whole)
            beneath = surface.subsurface(reach).copy()
            thing = beneath.subsurface(area.move(-reach.x, -reach.y))
            self._moves.append(_Move(mark, start, thing, reach, beneath))

    @property
    def moving(self) -> bool:
        return bool(self._moves)

    def draw(self, now: float) -> list[pygame.Rect]:
        """Returns the parts of the surface that it has changed. The last frame is the finished picture."""
        surface, moves, to_go = self._surface, self._moves, max(0.0, 1 - (now - self._began) / SECONDS) ** 2
        for move in moves:
            surface.blit(move.beneath, move.reach)
        if not to_go:
            self._moves = []
        for mark, start, thing, reach, _ in self._moves:
            place = pygame.Rect([round(end + (was - end) * to_go) for was, end in zip(start, mark.area, strict=True)])
            surface.set_clip(reach)
            if mark.way == "glide":
                pygame.draw.rect(surface, mark.colour, place, max(2, place.h // 14), border_radius=place.h // 6)
                continue
            if mark.way != "land":
                surface.fill(mark.colour, mark.area)
            surface.blit(thing if place.size == thing.get_size() else pygame.transform.scale(thing, place.size), place)
        surface.set_clip(None)
        return [move.reach for move in moves]
