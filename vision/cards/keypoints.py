"""Knows a card again by the keypoints of its whole face."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from vision.pixels import Array, Picture

_HEIGHT = 420
_BORDER = 40
_LEAST_MATCHES = 14


@dataclass
class Face:
    points: Array  # x + iy
    descriptors: Array
    misread: set[int] = field(default_factory=set)  # the rank classes that the nets see in it
    aspect: float = 0.71

    def covers(self, middle: complex, down: complex, at: complex) -> bool:
        offset = (at - middle) / down
        return abs(offset.real) < 0.52 and abs(offset.imag) < 0.52 * self.aspect


def cut_out(picture: Picture) -> Picture:
    """The card, upright and alone: the largest bright oblong, or else the whole picture."""
    grey = cv2.GaussianBlur(picture.min(2), (5, 5), 0)
    bright = cv2.threshold(grey, 0, 255, cv2.THRESH_OTSU)[1]
    hulls = [cv2.convexHull(c) for c in cv2.findContours(bright, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]]
    height, width = grey.shape
    box = np.array([(0, height), (0, 0), (width, 0), (width, height)], np.float32)
    for hull in sorted(hulls, key=cv2.contourArea, reverse=True)[:3]:
        short, long = sorted(cv2.minAreaRect(hull)[1])
        if long > 60 and short > 0.45 * long and cv2.contourArea(hull) > 0.85 * short * long:
            box = np.array(cv2.boxPoints(cv2.minAreaRect(hull)), np.float32)
            break
    if np.linalg.norm(box[0] - box[1]) < np.linalg.norm(box[1] - box[2]):
        box = np.roll(box, 1, 0)
    # Keep the card's own proportions, as the match allows only for turning and scaling.
    tall, wide = float(np.linalg.norm(box[0] - box[1])), float(np.linalg.norm(box[1] - box[2]))
    upright = np.array([(0, tall), (0, 0), (wide, 0), (wide, tall)], np.float32)
    return cv2.warpPerspective(
        picture, cv2.getPerspectiveTransform(box, upright), (round(wide), round(tall)), borderMode=cv2.BORDER_REPLICATE
    )


def _describe(grey: Array, most: int, levels: int, mask: Array | None = None) -> Face | None:
    orb = cv2.ORB.create(most, 1.2, levels, edgeThreshold=16, patchSize=23, fastThreshold=12)
    keypoints, descriptors = orb.detectAndCompute(grey, mask) if min(grey.shape) > 60 else ((), None)
    if descriptors is None or len(keypoints) < _LEAST_MATCHES:
        return None
    return Face(np.array([complex(*keypoint.pt) for keypoint in keypoints]), descriptors)


def describe_card(card: Picture) -> Face | None:
    """Points are from the card's middle, in card heights."""
    scale = _HEIGHT / card.shape[0]
    grey = cv2.resize(cv2.cvtColor(card, cv2.COLOR_BGR2GRAY), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    grey = grey[8:-8, 8:-8]  # the edge is the same on every card
    grey = cv2.copyMakeBorder(grey, *(_BORDER,) * 4, cv2.BORDER_CONSTANT, value=(float(np.percentile(grey, 75)),))
    face = _describe(grey, 1200, 10)
    if face is None or len(face.points) < 4 * _LEAST_MATCHES:
        return None
    face.aspect = card.shape[1] / card.shape[0]
    face.points = (face.points - complex(grey.shape[1], grey.shape[0]) / 2) / _HEIGHT
    return face


def describe_scene(picture: Picture) -> Face | None:
    scale = min(1, 1920 / max(picture.shape[:2]))
    grey = cv2.resize(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    scene = _describe(cv2.normalize(grey, grey, 0, 255, cv2.NORM_MINMAX), int(np.clip(grey.size / 150, 1000, 6000)), 7)
    if scene:
        scene.points /= scale
    return scene


def locate(face: Face, scene: Face | None) -> Iterator[tuple[complex, complex]]:
    """For each copy in the scene: its middle, and the step from its top edge to its bottom."""
    if scene is None:
        return
    matches = [m for m in cv2.BFMatcher(cv2.NORM_HAMMING).match(scene.descriptors, face.descriptors) if m.distance < 50]
    here, there = face.points[[m.trainIdx for m in matches]], scene.points[[m.queryIdx for m in matches]]
    for _ in range(3):
        if len(here) < _LEAST_MATCHES:
            return
        pairs = [np.stack([points.real, points.imag], 1).astype(np.float32) for points in (here, there)]
        fit, agree = cv2.estimateAffinePartial2D(pairs[0], pairs[1], ransacReprojThreshold=4, maxIters=3000)
        if fit is None:
            return
        middle, down = complex(*fit[:, 2]), complex(*fit[:, 1])
        # Matches must come from all over the face: one shared pip or letter is not a card.
        patches = {(round(p.real * 12), round(p.imag * 12)) for p in here[agree.ravel() > 0]}
        if agree.sum() < _LEAST_MATCHES or len(patches) < 9 or abs(down) < 50:
            return
        yield middle, down
        rest = np.array([not face.covers(middle, down, at) for at in there])
        here, there = here[rest], there[rest]
