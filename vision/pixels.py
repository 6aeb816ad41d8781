"""The array types and card names that the whole package shares."""

from typing import Any

from numpy.typing import NDArray

Picture = NDArray[Any]  # rows x columns x BGR, 8 bits unless said otherwise
Mask = NDArray[Any]  # rows x columns, 0 for paper and 255 for ink
Array = NDArray[Any]
Colour = tuple[float, float, float]  # BGR

JOKER = "JOKER"
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
DECK = tuple(rank + suit for suit in SUITS for rank in RANKS)

NOTHING = "nothing"  # not a corner index
STRANGE = "strange"  # a suit under a letter that names no rank for certain
# The classifier's rank outputs. B, D and R are read as J, Q and K, which they are in every
# language that uses them; V (a French jack, a Dutch queen) and the rest are STRANGE.
RANK_CLASSES = (*RANKS, JOKER, NOTHING, STRANGE, "B", "D", "R")
FOREIGN_RANKS = {"B": "J", "D": "Q", "R": "K"}
