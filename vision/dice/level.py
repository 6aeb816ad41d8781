"""How a die that lies flat leans in a camera's view, learned from the dice themselves."""

from collections import deque

import numpy as np

COCKED = 0.3  # the sine of the angle by which a die leans more than the others
_WIDTHS = np.linspace(0, 0.6, 7)  # by which a lens may make dice lean outward at its corners
_ENOUGH = 3


class Level:
    """Places are `off_centre`: 1 at the view's corners."""

    def __init__(self) -> None:
        self._dice: deque[tuple[complex, complex]] = deque(maxlen=40)

    def learn(self, place: complex, tilt: complex) -> None:
        self._dice.append((place, tilt))

    def flat_tilt(self, place: complex, tilt: complex, overhead: bool = False) -> complex:
        """Of the tilts that a flat die might have there, the nearest to this.

        Until it has seen a few dice any might do, unless the camera is known to be `overhead`.
        """
        if len(self._dice) < _ENOUGH:
            flat = _WIDTHS * place if overhead else np.array([tilt])
        else:
            places, tilts = np.array(self._dice).T
            leans = tilts - _WIDTHS[:, None] * places
            pitches = np.median(leans.real, 1) + 1j * np.median(leans.imag, 1)
            errors = np.median(abs(leans - pitches[:, None]), 1)
            flat = (pitches + _WIDTHS * place)[errors < errors.min() + 0.02]
        return complex(flat[abs(flat - tilt).argmin()])
