"""Rank letters as pen strokes, in the many shapes that card makers give them."""

import numpy as np

from vision.drawing.paths import beside, fit, stroke, trace
from vision.pixels import Mask

_RING = "M50 0Q10 0 10 38L10 62Q10 100 50 100Q90 100 90 62L90 38Q90 0 50 0"
_BOX = "M50 0L30 0Q10 0 10 18L10 82Q10 100 30 100L70 100Q90 100 90 82L90 18Q90 0 70 0L50 0"
_OVAL = "M50 0Q8 3 8 50Q8 97 50 100Q92 97 92 50Q92 3 50 0"
_BOWL = "Q10 100 50 100Q90 100 90 68Q90 38 50 38Q10 38 10 68"
_FEET = "M-4 100L28 100M72 100L104 100"
_TAILS = (
    "M55 72L98 108",
    "M-4 70Q30 56 52 80Q70 104 104 98",
    "M14 76Q42 58 58 82Q70 108 100 102",
    "M50 100Q58 116 98 112",
    "M40 62Q62 66 70 92Q76 112 102 104",
    "M50 70L50 100Q50 116 88 114",
    "M50 100L104 100",
    "M0 102Q30 88 55 102Q80 116 104 100",
)

# For each letter, its forms: (the letter, its serifs).
_FORMS: dict[str, tuple[tuple[str, str], ...]] = {
    "A": (
        ("M10 100L50 0L90 100M24 68L76 68", _FEET),
        ("M10 100L44 0L56 0L90 100M22 72L78 72", _FEET),
        ("M10 100L50 0L90 100M24 66L76 66", _FEET + "M28 0L56 0"),
    ),
    "2": (
        ("M10 28Q10 0 50 0Q90 0 90 27Q90 45 50 60Q10 76 10 100L90 100", "M90 100L90 82"),
        ("M12 26Q12 0 50 0Q88 0 88 26Q88 40 70 54L10 100L92 100", "M92 100L92 80"),
        ("M26 32Q8 32 10 20Q16 0 50 0Q90 0 90 28Q90 48 50 64Q12 80 10 100Q30 84 54 96Q86 108 92 78", ""),
    ),
    "3": (
        ("M12 0L88 0L42 40Q92 34 92 68Q92 100 50 100Q14 100 8 80", "M12 0L12 18"),
        ("M12 22Q16 0 50 0Q86 0 86 24Q86 47 42 47Q90 47 90 73Q90 100 50 100Q12 100 8 76", ""),
        ("M12 0L88 0L40 40L60 40Q90 40 90 58L90 80Q90 100 64 100L34 100Q10 100 10 80", "M12 0L12 18"),
    ),
    "4": (
        ("M70 100L70 0L5 70L98 70", "M48 100L92 100"),
        ("M72 100L72 0L62 0L4 74L100 74", "M50 100L94 100"),
        ("M68 100L68 0L4 66L98 66", "M48 100L90 100M98 56L98 76"),
        ("M44 0L8 70L98 70M72 36L72 100", "M52 100L92 100"),
    ),
    "5": (
        ("M85 0L18 0L14 46Q30 35 52 35Q90 35 90 67Q90 100 50 100Q18 100 8 82", "M85 0L85 10"),
        ("M86 0L14 0L14 42L62 40Q90 40 90 58L90 80Q90 100 64 100L34 100Q10 100 10 80", ""),
    ),
    "6": (
        ("M80 6Q68 0 56 0Q10 0 10 55L10 68" + _BOWL, ""),
        ("M68 0Q10 22 10 68" + _BOWL, ""),
        ("M88 20Q84 0 50 0Q10 0 10 34L10 68" + _BOWL, ""),
        ("M88 18Q88 0 68 0L30 0Q10 0 10 18L10 82Q10 100 30 100L70 100Q90 100 90 82L90 58Q90 42 70 42L10 44", ""),
    ),
    "7": (
        ("M10 0L90 0L34 100", "M10 0L10 20"),
        ("M10 0L90 0Q42 50 42 100", "M10 0L10 20"),
        ("M10 0L90 0Q86 24 64 44Q44 62 44 100", "M10 0L10 22"),
        ("M8 24Q10 -4 36 2Q66 14 90 0Q46 52 42 100", ""),
        ("M10 0L90 0L44 100", "M10 0L10 20M22 100L68 100"),
        ("M10 0L90 0L36 100M34 52L88 52", "M10 0L10 18"),
        ("M10 0L90 0L90 14Q52 44 52 100", "M10 0L10 24"),
    ),
    "8": (
        ("M50 45Q15 45 15 22Q15 0 50 0Q85 0 85 22Q85 45 50 45Q8 45 8 72Q8 100 50 100Q92 100 92 72Q92 45 50 45", ""),
        ("M50 46Q14 36 14 21Q14 0 50 0Q86 0 86 21Q86 36 50 46Q8 56 8 76Q8 100 50 100Q92 100 92 76Q92 56 50 46", ""),
    ),
    "0": ((_RING, ""), (_BOX, ""), (_OVAL, "")),
    "1": (("M50 0L50 100", ""), ("M50 0L50 100", "M30 0L70 0M30 100L70 100"), ("M26 16L50 0L50 100", "M28 100L72 100")),
    "J": (
        ("M76 0L76 70Q76 100 42 100Q10 100 10 70", "M50 0L100 0"),
        ("M72 0L72 78Q72 100 42 100Q12 100 12 78L12 64", "M44 0L100 0"),
        ("M70 0L70 72Q70 100 40 100Q10 100 10 80Q10 66 26 68", "M38 0L100 0"),
    ),
    "Q": tuple((ring + tail, "") for ring in (_RING, _BOX, _OVAL) for tail in _TAILS),
    "K": (
        ("M16 0L16 100M86 0L16 62M42 40L90 100", "M-4 0L38 0M-4 100L38 100M62 0L102 0M64 100L106 100"),
        ("M16 0L16 100M86 0L22 50L90 100", "M-4 0L36 0M-4 100L36 100M64 0L102 0M66 100L106 100"),
    ),
    "O": ((_RING, ""), (_OVAL, "")),
    "E": (("M88 0L16 0L16 100L88 100M16 48L68 48", "M0 0L16 0M0 100L16 100M88 0L88 18M88 100L88 80"),),
    "R": (("M16 100L16 0L54 0Q88 0 88 26Q88 52 54 52L16 52M52 52L90 100", "M0 0L16 0M-2 100L36 100"),),
    "V": (("M8 0L50 100L92 0", "M-6 0L26 0M74 0L106 0"),),
    "S": (("M86 20Q80 0 50 0Q14 0 14 25Q14 42 50 49Q88 56 88 75Q88 100 50 100Q16 100 10 78", ""),),
    "U": (("M14 0L14 66Q14 100 50 100Q86 100 86 66L86 0", "M0 0L30 0M70 0L100 0"),),
}


def pen_letters(rng: np.random.Generator, plain: bool = False) -> dict[str, Mask]:
    """One alphabet, in one hand. A `plain` one keeps to the middle weights."""
    pen = rng.uniform(13, 18) if plain else rng.uniform(8, 22)
    width, serifs, square = rng.uniform(0.55, 0.9), rng.random() < 0.7, rng.random() < 0.7
    letters = {}
    for name, forms in _FORMS.items():
        body, serif = forms[rng.integers(len(forms))]
        lines = trace(body + serif * serifs, 6, rng)
        letters[name] = stroke(lines, pen * rng.uniform(0.92, 1.08) * min(1, width + 0.3), width, square)
    letters["9"] = letters["6"][::-1, ::-1].copy()
    zero = letters["0"]
    narrow = fit(zero, zero.shape[1] * rng.uniform(0.7, 1), zero.shape[0])
    letters["10"] = beside([letters["1"], narrow], int(rng.integers(5, 16)))
    return letters
