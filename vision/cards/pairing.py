"""Decides which corners belong to one physical card, and lets them vote on its name."""

import cmath
import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vision.cards.corners import Corner, certainty
from vision.pixels import JOKER, NOTHING, RANK_CLASSES, RANKS, STRANGE, SUITS, Array

_JOKER, _NOTHING, _STRANGE = (RANK_CLASSES.index(name) for name in (JOKER, NOTHING, STRANGE))
NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)
SURE = 0.9
_SURE_JOKER = 0.93
_SMALLEST_JOKER = 11  # pixels of step; below this, any short word looks like it
_RARE = 1.01  # the least misfit of a pair that only a four-corner card has
_WORTH_ASKING = 0.75  # the least chance of being a card for which the table is troubled with a question


@dataclass(slots=True)
class Sighting:
    """One physical card."""

    card: str
    sure: bool
    rank_sure: bool
    guesses: tuple[str, ...]  # likeliest first
    corners: list[Corner]

    @property
    def whole(self) -> bool:
        return self.sure and len(self.corners) > 1

    @property
    def size(self) -> float:
        """About the height of the rank, in pixels."""
        return abs(self.corners[0].step)

    @property
    def at(self) -> complex:
        """A point on the card: its middle if opposite corners show, else an index."""
        return sum(corner.at for corner in self.corners) / len(self.corners)

    @property
    def middle(self) -> complex:
        """The card's middle, estimated if only one corner shows."""
        return self.at if len(self.corners) > 1 else self.at + self.corners[0].step * (2.6 - 2j)


def misfit(a: Corner, b: Corner) -> float:
    """How unlike two corners of one card these lie: under 1 is as seen from above, under 2.5 from some slant."""
    ratio = b.step / a.step
    # Along is down the card, in steps; across is to the card's right.
    opposite = ratio.real < 0
    step = (a.step - b.step) / 2 if opposite else (a.step + b.step) / 2
    offset = (b.at - a.at) / step
    along, across = offset.real, -offset.imag
    turn = abs(cmath.phase(-ratio if opposite else ratio)) / 0.24
    size = abs(math.log(abs(ratio))) / (0.3 if a.joker else 0.17)
    near, far = (1.8, 12) if a.joker else (2.7, 9.5)
    if not opposite:  # the two top corners of a four-corner card
        place = max(abs(along) / (0.16 * abs(across) + 0.15), _outside(abs(across), 2.2, far - 2), _RARE)
    else:
        diagonal = max(_outside(along, near, far), abs(math.atan2(abs(across), along) - 0.68) / 0.2)
        below = max(_outside(along, near, far), abs(across) / (0.16 * abs(along) + 0.15), _RARE)
        place = min(diagonal if across > 0 else max(diagonal, _RARE), below)
    return max(turn, size, place)


def _outside(value: float, low: float, high: float) -> float:
    return 9 if value <= 0 else 1 + 3 * max(math.log(low / value), math.log(value / high))


def gather(corners: list[Corner]) -> list[Sighting]:
    """One sighting for each physical card."""
    if not corners:
        return []
    ranks, suits = np.array([c.ranks for c in corners]), np.array([c.suits for c in corners])
    chances = _chances(ranks, suits)
    shares = chances / chances.sum(1, keepdims=True)
    agreement = shares @ shares.T
    # Corners that could bear one name may lie loosely; those that disagree must fit exactly.
    names = chances.argmax(1)
    doubt = certainty(ranks, suits) < 0.97
    related = (agreement > 0.1) | doubt[:, None] | doubt[None, :]
    links = []
    for i, j in np.argwhere(np.triu(related, 1)).tolist():
        fit = misfit(corners[i], corners[j])
        same = names[i] == names[j]
        # Neighbours in a fan lie just as the top corners of a four-corner card do.
        opposite = (corners[i].step / corners[j].step).real < 0
        loosest = 3.2 if opposite or not corners[i].joker else 1.6
        if fit < (loosest if same else 1.8 if agreement[i, j] > 0.1 else _RARE * opposite):
            links.append((not same, fit, i, j))
    groups = _join(links, corners, np.where(doubt, -1, names).tolist())
    groups = _join_orphans(groups, corners, [NAMES[name] for name in names])
    sightings = [_vote([corners[i] for i in group], chances[group], ranks[group]) for group in groups]
    return _weed([s for s in sightings if s is not None])


def _chances(ranks: Array, suits: Array) -> Array:
    """Rows of a chance for each of NAMES. A strange letter is most often a French jack or a Dutch queen or king."""
    known = ranks[:, :_JOKER].copy()
    known[:, [10, 11, 12, 0]] += ranks[:, _STRANGE, None] * np.array([0.4, 0.25, 0.2, 0.15], np.float32)
    chances: Array = (
        np.hstack([(known[:, :, None] * suits[:, None, :]).reshape(len(ranks), -1), ranks[:, _JOKER, None]]) + 1e-7
    )
    return chances


def _join(links: list[tuple[bool, float, int, int]], corners: list[Corner], plain: list[int]) -> list[list[int]]:
    """Best links first. `plain` holds the name of each corner that is beyond doubt, and -1 for the rest."""
    group_of = {i: [i] for i in range(len(corners))}
    for differ, _, i, j in sorted(links):
        first, second = group_of[i], group_of[j]
        if first is second or len(first) + len(second) > 4 or len({plain[n] for n in first + second} - {-1}) > 1:
            continue
        if len(first) + len(second) > 2:
            limit = 1.3 if differ else 2.2 if corners[i].joker else 4.5
            if any(misfit(corners[a], corners[b]) > limit for a in first for b in second):
                continue
            if corners[i].joker and not any(
                _one_side(corners[a], corners[b]) for a, b in combinations(first + second, 2)
            ):
                continue  # two jokers, one lying over the other
        first += second
        group_of |= dict.fromkeys(second, first)
    return [group for i, group in group_of.items() if group[0] == i]


def _one_side(a: Corner, b: Corner) -> bool:
    """Whether they are the top and bottom corners of one long side."""
    return (b.step / a.step).real < 0 and abs(cmath.phase((b.at - a.at) / (a.step - b.step))) < 0.3


def _join_orphans(groups: list[list[int]], corners: list[Corner], names: list[str]) -> list[list[int]]:
    """Join two lone corners that disagree on the rank or on the suit, if they lie just as one card's would."""
    lone = [group for group in groups if len(group) == 1]
    for first, second in combinations(lone, 2):
        if first and second and len(first) == len(second) == 1:
            (one, a), (other, b) = ((names[group[0]], corners[group[0]]) for group in (first, second))
            alike = one[:-1] == other[:-1] or one[-1] == other[-1]
            if alike and abs(b.step / a.step + 1) < 0.12 and misfit(a, b) < _RARE:
                first.append(second.pop())
    return [group for group in groups if group]


def _doubt(corner: Corner) -> float:
    """The chance that it is no index, by the classifier and the detector together. A joker needs most from both."""
    floor, weight = (0.008, 2.5) if corner.joker else (0.001, 1.5)
    miss = max(floor, 1 - corner.real)
    odds: float = miss / max(1 - miss, 1e-6) * max(1, (1 - corner.score) / corner.score) ** weight
    return odds / (1 + odds)


def _vote(corners: list[Corner], chances: Array, ranks: Array) -> Sighting | None:
    # A corner can be wrong however sure it is, so none may veto a name outright.
    votes = (chances + ranks[:, _NOTHING, None] / len(NAMES) + 3e-3 * (len(corners) > 1)).prod(0)
    # A pattern that fools the nets once may be symmetrical, so a second corner is not a second proof.
    best_doubt, *other_doubts = sorted(map(_doubt, corners))
    is_card = 1 - best_doubt * math.sqrt(math.prod(other_doubts))
    votes *= is_card / votes.sum()
    if is_card < _WORTH_ASKING:
        return None
    order = np.argsort(-votes)[:3].tolist()
    best = order[0]
    known = float(ranks[:, _STRANGE].min()) < 0.25 and not all(corner.cut for corner in corners)
    if NAMES[best] == JOKER:
        legible = len(corners) > 1 or abs(corners[0].step) >= _SMALLEST_JOKER
        sure = rank_sure = legible and bool(votes[best] > _SURE_JOKER)
    else:
        sure = known and bool(votes[best] > SURE)
        for_rank = ranks[:, best // 4]
        rank_sure = sure or bool(known and is_card * for_rank.max() > 0.98 and for_rank.min() > 0.5)
    guesses = tuple(NAMES[i] for i in order if i == best or votes[i] > 0.004)
    return Sighting(NAMES[best], sure, rank_sure, guesses, corners)


def _weed(sightings: list[Sighting]) -> list[Sighting]:
    """Drop what is really part of another card, and doubt a second card of one name unless it is plain to see."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: (not s.sure, -len(s.corners), min(map(_doubt, s.corners)))):
        corner = sighting.corners[0]
        twins = [other for other in kept if other.card == sighting.card]
        if sighting.card == JOKER or not sighting.sure:
            if any(_part_of_the_picture(sighting, other) for other in sightings):
                continue
            # A star over the word is a second index in each corner, and both pairs share one middle.
            if len(sighting.corners) > 1 and any(
                len(t.corners) > 1 and abs(t.at - sighting.at) < t.size for t in twins
            ):
                continue
        elif twins and len(sighting.corners) == 1:
            others = [c for twin in twins for c in twin.corners]
            if any(
                abs(corner.at - c.at) < 12 * max(abs(c.step), sighting.size) and (corner.step / c.step).real < 0
                for c in others
            ):
                continue  # its other corner, bent out of line
            if corner.ranks.max() * corner.suits.max() * corner.score < 0.9:
                sighting.sure = sighting.rank_sure = False
        kept.append(sighting)
    return kept


def _part_of_the_picture(sighting: Sighting, card: Sighting) -> bool:
    """Whether it lies within a card whose opposite corners both show, and is unlike an index of that deck."""
    # Jokers and aces bear the maker's name, which can pass for the word.
    small_print = sighting.card == JOKER and len(sighting.corners) == 1 and sighting.corners[0].score < 0.8
    if not card.whole or (0.65 < sighting.size / card.size < 1.9 and not small_print):
        return False
    reach = abs(card.corners[0].at - card.at)
    return all(abs(corner.at - card.at) < reach for corner in sighting.corners)
