"""Turns short path descriptions into masks."""

import cv2
import numpy as np

from vision.pixels import Array, Mask

_STEPS = np.linspace(0, 1, 9)[1:, None]


def trace(path: str, wobble: float, rng: np.random.Generator) -> list[Array]:
    """The polylines of a path of SVG's M, L and Q steps, bent smoothly by up to `wobble` units."""
    lines: list[list[Array]] = []
    for step in path.replace("M", "|M ").replace("L", "|L ").replace("Q", "|Q ").split("|")[1:]:
        verb, *numbers = step.split()
        points = np.array(numbers, float).reshape(-1, 2)
        if verb == "M":
            lines.append([points[0]])
        elif verb == "L":
            lines[-1].append(points[0])
        else:
            start, t = lines[-1][-1], _STEPS
            lines[-1].extend((1 - t) ** 2 * start + 2 * t * (1 - t) * points[0] + t**2 * points[1])
    bulge = rng.uniform(-wobble, wobble, 2) * (0.5, 1)
    return [line + bulge * np.sin(np.clip(line, 0, 100) * np.pi / 100) for line in map(np.array, lines)]


def stroke(lines: list[Array], pen: float, width: float, square: bool) -> Mask:
    """Ink polylines that lie in a 100 x 100 box, drawn `width` times as wide as tall."""
    mask = np.zeros((190, int(150 * width) + 60), np.uint8)
    for line in lines:
        points = (line + 15) * (width, 1) + 25
        cv2.polylines(mask, [(points * 8).astype(np.int32)], False, 255, max(1, round(pen)), cv2.LINE_AA, 3)
        if square:
            for x, y in points[[0, -1]] if len(points) > 6 else points:
                cv2.rectangle(
                    mask, (round(x - pen / 2), round(y - pen / 2)), (round(x + pen / 2), round(y + pen / 2)), 255, -1
                )
    return trim(mask)


def trim(mask: Mask) -> Mask:
    x, y, w, h = cv2.boundingRect((mask > 60).astype(np.uint8))
    return mask[y : y + h, x : x + w] if w else mask


def fit(mask: Mask, width: float, height: float) -> Mask:
    return cv2.resize(mask, (max(1, round(width)), max(1, round(height))), interpolation=cv2.INTER_AREA)


def beside(masks: list[Mask], gap: int) -> Mask:
    """Masks side by side, all as tall as the first."""
    height = masks[0].shape[0]
    parts = [np.pad(fit(m, m.shape[1] * height / m.shape[0], height), ((0, 0), (0, gap))) for m in masks]
    return trim(np.hstack(parts))
