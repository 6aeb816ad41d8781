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
    thing: pygame.Surface | None  # none for one that glides


class Motion:
    def __init__(
        self, surface: pygame.Surface, before: dict[object, Mark], marks: dict[object, Mark], began: float
    ) -> None:
        self._surface, self._began = surface, began
        self._moves: list[_Move] = []
        self._covered: list[tuple[pygame.Surface, pygame.Rect]] = []  # what the last frame was drawn over
        changed = {key: m for key, m in marks.items() if key not in before or before[key].content != m.content}
        crowded = sum(mark.way == "land" for mark in changed.values()) > _MOST_LANDING
        for key, mark in changed.items():
            area = mark.area
            if not (area.w and area.h and surface.get_rect().contains(area)) or (mark.way == "land" and crowded):
                continue
            start = {
                "rise": area.move(0, round(area.h * _RISE)),
                "flip": area.inflate(round(area.w * (_FLIP_FROM - 1)), 0),
                "land": area.inflate(round(area.w * (_LAND_FROM - 1)), round(area.h * (_LAND_FROM - 1))),
                "glide": before.get(key, mark).area,
            }[mark.way]
            self._moves.append(_Move(mark, start, None if mark.way == "glide" else surface.subsurface(area).copy()))

    @property
    def moving(self) -> bool:
        return bool(self._moves)

    def draw(self, now: float) -> list[pygame.Rect]:
        """Returns the parts of the surface that it has changed. The last frame is the finished picture."""
        to_go = max(0.0, 1 - (now - self._began) / SECONDS) ** 2
        restored = [self._surface.blit(*patch) for patch in reversed(self._covered)]
        self._covered, self._moves = [], self._moves if to_go else []
        for move in self._moves:
            ends = zip(move.start, move.mark.area, strict=True)
            self._draw_at(move, pygame.Rect([round(end + (start - end) * to_go) for start, end in ends]))
        return restored + [area for _, area in self._covered]

    def _draw_at(self, move: _Move, place: pygame.Rect) -> None:
        surface, (mark, _, thing) = self._surface, move
        if thing and mark.way != "land":  # it stays within its own area
            self._covered.append((thing, mark.area))
            surface.fill(mark.colour, mark.area)
            surface.set_clip(mark.area)
        else:
            reach = place.clip(surface.get_rect())
            self._covered.append((surface.subsurface(reach).copy(), reach))
        if thing:
            surface.blit(thing if place.size == thing.get_size() else pygame.transform.scale(thing, place.size), place)
        else:
            pygame.draw.rect(surface, mark.colour, place, max(2, place.h // 14), border_radius=place.h // 6)
        surface.set_clip(None)
