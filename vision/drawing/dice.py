"""Ray-casts one die, with its shadow, onto a picture.

Directions are in the camera's frame: x to the right, y down, z away. Arrays of them have a column for each pixel.
"""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from vision.drawing.die_faces import SIDE
from vision.drawing.props import clouds
from vision.drawing.solids import Solid, unit
from vision.pixels import Array, Colour, Mask, Picture


@dataclass(frozen=True)
class Die:
    shape: Solid
    faces: Array  # from `engrave`
    body: Colour
    ink: Colour
    trim: Colour = (0, 0, 0)
    veins: Colour | None = None  # a second colour, swirled or speckled through the body
    grain: tuple[float, float, float] = (1, 1, 0)  # of the veins: their fineness, sharpness and share
    bevel: float = 0.1  # of the edges
    ball: float = 1.0  # corners are ground off beyond this share of their distance
    depth: float = 1.0  # of the engraving
    gloss: float = 0.3
    metal: tuple[float, float, float] = (0, 0, 0)  # how far the body, the ink and the trim are mirrors
    clear: float = 0.0


@dataclass(frozen=True)
class Lie:
    """How a die lies in a picture."""

    at: complex  # its middle
    scale: float  # pixels from there to a face
    top: int  # which face is up; of a pyramid, down
    spin: float
    tilt: complex = 0  # the part of "up" that lies across the picture: zero from straight above
    distance: float = 15  # of the camera, in the die's own radii

    @property
    def up(self) -> Array:
        return np.array([self.tilt.real, self.tilt.imag, -((1 - abs(self.tilt) ** 2) ** 0.5)])

    def rotation(self, shape: Solid) -> Array:
        """From the die's frame to the camera's."""
        normal = self.up * (-1 if shape.points_up else 1)
        right = np.array([-normal[2], 0, normal[0]]) / np.hypot(normal[0], normal[2])
        ahead = np.array([normal[1] * right[2], normal[2] * right[0] - normal[0] * right[2], -normal[1] * right[0]])
        cos, sin = np.cos(self.spin), np.sin(self.spin)
        own = np.array([shape.rights[self.top], shape.ups[self.top], shape.normals[self.top]])
        turned: Array = np.array([right * cos - ahead * sin, ahead * cos + right * sin, normal]).T @ own
        return turned

    def project(self, points: Array, shape: Solid) -> Array:
        """Rows of points in the camera's frame, as x + iy in the picture."""
        nearness = 1 / (1 + points[:, 2] / (self.distance * shape.radius)).clip(0.3)
        seen: Array = self.at + (points[:, 0] + 1j * points[:, 1]) * self.scale * nearness
        return seen


@dataclass(frozen=True)
class Light:
    lamp: tuple[float, float, float] = (-0.4, -0.35, -0.85)  # the way to it
    ambient: float = 0.6  # the share of the light that is not the lamp's
    width: float = 0.2  # of the lamp, in radians
    shadow: float = 0.4
    room: int = 0  # seeds what else there is to reflect
    sky: float = 0.28  # the share of the ambient light that comes from straight above


@cache
def _noise() -> Array:
    rng = np.random.default_rng(0)
    layers = [sum(clouds(rng, 256, 256, n, n) * (n / 8) ** -0.7 for n in (8, 20, 50)) for _ in range(2)]
    return np.array(layers[0] + np.sin(np.asarray(layers[1]) * 3) * 0.4, np.float32)


def _look_up(sheet: Array, x: Array, y: Array, side: int) -> Array:
    maps = (part.astype(np.float32, copy=False).reshape(-1, side) for part in (x, y))
    found = cv2.remap(sheet, *maps, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)  # type: ignore[call-overload]
    return np.array(found.reshape(len(x), -1).T, np.float32, order="C")


def _dot(a: Array, b: Array) -> Array:
    dots: Array = np.einsum("ij,ij->j", a, b)
    return dots


def _unit(columns: Array) -> Array:
    scaled: Array = columns / np.sqrt(_dot(columns, columns) + 1e-9)
    return scaled


def _column(colour: Colour | Array) -> Array:
    return np.array(colour, np.float32)[:, None] / 255


def _mix(a: Array, b: Array, share: Array | float) -> Array:
    mixed: Array = a + (b - a) * share
    return mixed


class _Cast:
    """The rays through a square of pixels, and where they meet a die."""

    def __init__(self, die: Die, lie: Lie) -> None:
        self.die, shape = die, die.shape
        half = int(lie.scale * shape.radius * die.ball * 1.05) + 2
        self.left, self.top, self.side = round(lie.at.real) - half, round(lie.at.imag) - half, 2 * half + 1
        turn = lie.rotation(shape).astype(np.float32)
        self.normals, self._rights, self._ups = (
            part.astype(np.float32) @ turn.T for part in (shape.normals, shape.rights, shape.ups)
        )
        far = lie.distance * shape.radius
        rays = np.full((3, self.side, self.side), far * lie.scale, np.float32)
        rays[0], rays[1] = (
            np.arange(self.side) + self.left - lie.at.real,
            np.arange(self.side)[:, None] + self.top - lie.at.imag,
        )
        self.rays = _unit(rays.reshape(3, -1))
        self._depths = shape.depths.astype(np.float32)[:, None]
        heights, slopes = self._depths + far * self.normals[:, 2:], self.normals @ self.rays
        front = heights[:, 0] < 0
        entries = heights[front] / np.minimum(slopes[front], -1e-7)
        leaving = (heights[~front] / np.maximum(slopes[~front], 1e-7)).min(0)
        ball, middle = shape.radius * die.ball, far * self.rays[2]
        inside = np.sqrt(np.maximum(ball**2 - far**2 * (self.rays[0] ** 2 + self.rays[1] ** 2), 0))
        entry = np.maximum(entries.max(0), middle - inside)
        chord = np.minimum(leaving, middle + inside) - entry
        cover = ((chord - die.bevel * 0.7) * lie.scale / 2).clip(0, 1).reshape(self.side, self.side)
        self.cover = cv2.GaussianBlur(cover, (3, 3), 0.5)
        self.face = np.flatnonzero(front)[entries.argmax(0)]
        self.points = self.rays * np.minimum(entry, middle + ball)
        self.points[2] -= far
        self.own = turn.T @ self.points
        # Near an edge the surface turns toward the next face, or toward the ball.
        away = np.sqrt(_dot(self.points, self.points))
        bent = self.normals.T @ np.maximum(self.normals @ self.points - (self._depths - die.bevel), 0)
        self.normal = _unit(bent + self.points * (np.maximum(away - ball + die.bevel, 0) / (away + 1e-6)))
        self._texels = SIDE >> int(np.clip(np.log2(SIDE / (lie.scale * shape.reach * 1.7)), 0, 3))
        size = (self._texels, self._texels * len(self.normals))
        self._sheet = cv2.resize(die.faces, size, interpolation=cv2.INTER_AREA)

    def marks(self, points: Array, face: Array) -> tuple[Array, Array, Array]:
        """The ink and the trim at points on those faces, and how the engraving turns the surface there."""
        right, up, half = self._rights.T.take(face, 1), self._ups.T.take(face, 1), self._texels / 2
        x, y = (
            (_dot(points, way) * (sign * half / self.die.shape.reach) + (half - 0.5)).clip(0, self._texels - 1)
            for way, sign in ((right, 1), (up, -1))
        )
        ink, trim, across, down = _look_up(self._sheet, x, y + face * self._texels, self.side) / 255
        return ink, trim, (right * (across - 0.5) - up * (down - 0.5)) * (self.die.depth * 3)

    def through(self, light: Light, ground: Array) -> Array:
        """What a clear die shows of its far faces, their ink, and the table."""
        cosine = -_dot(self.rays, self.normal)
        bent = self.rays * 0.67 + self.normal * (0.67 * cosine - np.sqrt(0.55 + 0.45 * cosine**2))
        slopes = self.normals @ bent
        runs = (self._depths + 0.001 - self.normals @ self.points) / np.maximum(slopes, 1e-3) + (
            slopes < 1e-3
        ) * np.float32(99)
        face, run = runs.argmin(0), runs.min(0).clip(0, 4)
        ink = self.marks(self.points + bent * run, face)[0] * (0.15 + light.room % 7 / 14)
        lit = np.random.default_rng(light.room).uniform(0.35, 1.25, (20, 20)).astype(np.float32)[self.face, face]
        far = _mix((ground * 0.5 + 0.5) * lit, _column(self.die.ink) * (light.room % 3 / 2), ink)
        seen: Array = far * (1.15 - run * 0.12)
        return seen


def _shade(cast: _Cast, lie: Lie, light: Light, ground: Array) -> Array:
    die, up, lamp = cast.die, lie.up.astype(np.float32), unit(np.array(light.lamp, np.float32))
    ink, trim, turned = cast.marks(cast.points, cast.face)
    normal, body = _unit(cast.normal + turned), _column(die.body)
    if die.veins is not None:
        fine, sharp, share = die.grain
        x, y, z = cast.own * (fine * 14)
        swirl = _look_up(_noise(), x + z * 0.6 + fine * 977 % 256, (y - z * 0.7) * (0.3 + sharp % 0.7), cast.side)
        body = _mix(body, _column(die.veins), ((swirl + share) * sharp + 0.5).clip(0, 1))
    height = up @ normal
    lit = light.ambient * (1 + light.sky * (1 - height) * (ground * 1.07 - 1))
    lit = lit + np.maximum(lamp @ normal, 0) * ((1 - light.ambient) / max(0.55, float(lamp @ up)))
    surface = body * lit
    if die.clear:
        surface = _mix(surface, body * cast.through(light, ground), die.clear)
    surface = _mix(_mix(surface, _column(die.trim) * lit, trim), _column(die.ink) * lit, ink)
    cosine = -_dot(cast.rays, normal)
    mirrored = cast.rays + normal * (2 * cosine)
    room = _look_up(_noise(), mirrored[0] * 22 + light.room % 251, mirrored[1] * 22 + light.room % 241, cast.side)
    room = _mix(np.exp(room * 0.8) * 0.45, ground, (0.5 - up @ mirrored * 4).clip(0, 1))
    glint = np.exp(np.maximum((lamp @ mirrored - 1) / light.width**2, -20)) * min(3, 0.3 / light.width)
    metal = _mix(
        _mix(np.array(die.metal[0], np.float32), np.array(die.metal[2], np.float32), trim),
        np.array(die.metal[1], np.float32),
        ink,
    )
    surface *= 1 + metal * (room * 1.2 + glint - 0.85)
    fresnel = 0.07 + 1.3 * (1 - cosine.clip(0, 1)) ** 2.5
    shaded: Array = surface + die.gloss * (1 - 0.5 * ink) * (room * fresnel * (1.2 - surface) + glint * 0.7)
    return shaded


def _overlap(scene: Picture, left: int, top: int, side: int) -> tuple[tuple[slice, slice], tuple[slice, slice]]:
    """The part of a square that is in the scene: where in the scene, and where in the square."""
    x0, y0 = max(left, 0), max(top, 0)
    x1, y1 = max(x0, min(left + side, scene.shape[1])), max(y0, min(top + side, scene.shape[0]))
    return (slice(y0, y1), slice(x0, x1)), (slice(y0 - top, y1 - top), slice(x0 - left, x1 - left))


def cast_shadow(scene: Picture, die: Die, lie: Lie, light: Light) -> None:
    """Darken the table. Shadows come first, so that none falls on a die that stands in front."""
    shape, lamp = die.shape, unit(np.array(light.lamp))
    corners = shape.corners @ lie.rotation(shape).T * die.ball
    heights = (corners @ lie.up + 1)[:, None]
    half = round(lie.scale * shape.radius * 3)
    left, top, shade = round(lie.at.real) - half, round(lie.at.imag) - half, np.zeros((48, 48), np.float32)
    for way, blur, dark in ((lamp / max(0.5, lamp @ lie.up), light.width * 5, light.shadow), (lie.up, 1.2, 0.45)):
        points = (lie.project(corners - heights * way, shape) - complex(left, top)) * (24 * 16 / half) - 8 - 8j
        hull = cv2.convexHull(np.stack([points.real, points.imag], 1).astype(np.int32))
        own = cv2.fillConvexPoly(np.zeros((48, 48), np.uint8), hull, 255, cv2.LINE_AA, 4).astype(np.float32)
        shade += cv2.GaussianBlur(own, (0, 0), blur + 0.2) * (dark / 255) * (1 - shade)
    there, here = _overlap(scene, left, top, 2 * half)
    if scene[there].size:
        lost = 1 - np.array(die.body, np.float32) / 255 * die.clear * 0.9
        kept = cv2.resize(((1 - shade[..., None] * lost) * 255).astype(np.uint8), (2 * half, 2 * half))
        scene[there] = cv2.multiply(scene[there], kept[here], scale=1 / 255)


def draw_die(scene: Picture, die: Die, lie: Lie, light: Light) -> tuple[tuple[slice, slice], Mask, float]:
    """Returns the part of the scene that was drawn on, the die's mask there, and its whole area in pixels."""
    cast = _Cast(die, lie)
    there, here = _overlap(scene, cast.left, cast.top, cast.side)
    cover = np.ascontiguousarray(cast.cover[here])
    if cover.size:
        colours = _shade(cast, lie, light, _column(np.array(cv2.mean(scene[there])[:3])))
        picture = cv2.merge(list((colours * 255).clip(0, 255).astype(np.uint8).reshape(3, cast.side, cast.side)))
        scene[there] = cv2.blendLinear(picture[here], scene[there], cover, 1 - cover)
    return there, cover > 0.5, float(cast.cover.sum())
