"""The camera's own motion, from cards that all moved alike."""

import cv2
import numpy as np

from vision.cards.pairing import Sighting
from vision.tracking.tracks import Track


def camera_motion(tracks: list[Track], sightings: list[Sighting]) -> tuple[complex, complex] | None:
    """A turn and a shift: what lay at z now lies at z * turn + shift."""
    pairs = []
    for number, sighting in enumerate(sightings):
        known = [c for track in tracks if track.may_be((sighting.card,)) for c in track.corners]
        for corner in sighting.corners:
            if alike := [c.at for c in known if abs(corner.step / c.step - 1) < 0.4]:
                pairs.append((number, min(alike, key=lambda at: abs(at - corner.at)), corner.at))
    if len({number for number, _, _ in pairs}) < 2:
        return None
    cards, before, after = np.array(pairs).T
    step = sightings[int(cards[0].real)].size
    if np.median(abs(after - before)) < 0.15 * step:
        return None
    start, end = (np.stack([z.real, z.imag], 1).astype(np.float32) for z in (before, after))
    move, fitting = cv2.estimateAffinePartial2D(start, end, ransacReprojThreshold=0.4 * step)
    if move is None or fitting.mean() < 0.75:
        return None
    # One card that has moved can pass for a turn about another that has not.
    if len(set(cards[(fitting.ravel() > 0) & (abs(after - before) > 0.15 * step)])) < 2:
        return None
    turn = complex(move[0, 0], move[1, 0])
    return (turn, complex(*move[:, 2])) if abs(turn - 1) < 0.4 else None
