"""Decides which corners belong to one physical card, and lets them vote on its name."""

import cmath
import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vision.cards.corners import Corner, certainty
from vision.cards.outline import Outline
from vision.pixels import JOKER, NOTHING, RANK_CLASSES, RANKS, STRANGE, SUITS, Array

MayPair = Callable[[Corner, Corner], bool]
_JOKER, _NOTHING, _STRANGE = (RANK_CLASSES.index(name) for name in (JOKER, NOTHING, STRANGE))
NAMES = (*(rank + suit for rank in RANKS for suit in SUITS), JOKER)
SURE = 0.9
_SURE_JOKER = 0.93
_SMALLEST_JOKER = 11  # pixels of step; below this, any short word looks like it
_RARE = 1.01  # the least misfit of a pair that only a four-corner card has
_GIANT = 1.6  # the most steps from a giant index to its card's middle
_MARGIN = 1.25 + 0.55j  # from an index to the top and to the side of its card, in steps
_WORTH_ASKING = 0.75  # the least chance of being a card for which the table is troubled with a question


@dataclass(slots=True)
class Sighting:
    """One physical card."""

    card: str
    sure: bool
    rank_sure: bool
    guesses: tuple[str, ...]  # likeliest first
    corners: list[Corner]
    _outline: Outline | None = None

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
    def measured(self) -> bool:
        """Whether opposite corners show, whole."""
        return bool(_diagonals([corner for corner in self.corners if not corner.cut]))

    @property
    def outline(self) -> Outline:
        """Measured if opposite corners show, else estimated."""
        if self._outline is None:
            self._outline = _outline(self.corners)
        return self._outline

    def is_of(self, body: Outline) -> bool:
        """Says whether its indices lie as that card's own would. Those of a card that peeps from under it do not."""
        places = [((corner.at - body.middle) / body.down, corner.step / body.down) for corner in self.corners]
        on_it = all(abs(at.real) < 0.85 and abs(at.imag) < body.aspect - 0.06 for at, _ in places)
        upright = all(abs(step.imag) < (0.5 if self.corners[0].giant else 0.3) * abs(step) for _, step in places)
        return on_it and upright and abs(self.outline.middle - body.middle) < 0.3 * body.length


def _diagonals(corners: list[Corner]) -> list[tuple[Corner, Corner]]:
    return [(a, b) for a, b in combinations(corners, 2) if (b.step / a.step).real < 0 and not _one_side(a, b)]


def _outline(corners: list[Corner]) -> Outline:
    first = corners[0]
    middle, step = sum(corner.middle for corner in corners) / len(corners), first.step
    if across := _diagonals(corners):
        first, other = max(across, key=lambda pair: min(pair[0].score, pair[1].score))
        middle, step = (first.at + other.at) / 2, (first.step - other.step) / 2
    inward = (middle - first.at) / step
    if abs(inward) < _GIANT:  # it reaches half a step further from the middle than its own
        return Outline(middle, step * (abs(inward) + 0.5))
    along = abs(inward.real) + _MARGIN.real
    return Outline(middle, step * along, min(0.95, (abs(inward.imag) + _MARGIN.imag) / along))


def _giants(a: Corner, b: Corner) -> bool:
    """Whether they lie as close as only the giant indices of one card do. Those lie in many ways, and of many sizes."""
    if abs(a.at - b.at) > _GIANT * abs(a.step) + _GIANT * abs(b.step) or a.joker or b.joker:
        return False
    facing = abs(b.step / a.step + 1) < 0.45 and ((b.at - a.at) / a.step).real > 0
    return facing or (a.giant and b.giant and abs(a.middle - b.middle) < 0.7 * abs(a.step))


def misfit(a: Corner, b: Corner) -> float:
    """How unlike two corners of one card these lie: under 1 is as seen from above, under 2.5 from some slant."""
    if _giants(a, b):
        return _RARE + abs(a.middle - b.middle) / abs(a.step) / 10
    if a.giant and b.giant:
        return math.inf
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


def gather(corners: list[Corner], may_pair: MayPair = lambda _, __: True) -> list[Sighting]:
    """Gives one sighting for each physical card. `may_pair` adds what is known of the deck."""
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
        fits = fit < (loosest if same else 1.8 if agreement[i, j] > 0.1 else _RARE * opposite)
        if fits and may_pair(corners[i], corners[j]):
            links.append((not same, fit + _handicap(corners[i], corners[j]), i, j))
    groups = _join(links, corners, np.where(doubt, -1, names).tolist())
    groups = _join_orphans(groups, corners, [NAMES[name] for name in names], may_pair)
    polls = zip(groups, _poll(groups, chances, ranks), strict=True)
    sightings = [_declare([corners[i] for i in group], votes) for group, votes in polls]
    return _weed([s for s in sightings if s is not None])


def _handicap(a: Corner, b: Corner) -> float:
    """Among pairs that fit, against a faint echo of an index, and against one that peeps from under its twin."""
    return 5 * (2 - a.real - b.real) + 0.2 * abs((a.middle - b.middle) / a.step)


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
            if not _one_card([corners[n] for n in first + second]):
                continue
            if corners[i].joker and not any(
                _one_side(corners[a], corners[b]) for a, b in combinations(first + second, 2)
            ):
                continue  # two jokers, one lying over the other
        first += second
        group_of |= dict.fromkeys(second, first)
    return [group for i, group in group_of.items() if group[0] == i]


def _one_card(corners: list[Corner]) -> bool:
    """Whether three or four indices lie round one middle, as those of two cards of one name do not."""
    if any(corner.giant or corner.real < SURE for corner in corners) or not (diagonals := _diagonals(corners)):
        return True
    a, b = min(diagonals, key=lambda pair: misfit(*pair))
    middle = a.at + (b.at - a.at) * abs(a.step) / (abs(a.step) + abs(b.step))  # from a slant, nearer the far end
    inward = [(middle - corner.at) / corner.step for corner in corners]
    upright = [(corner.step / a.step).real > 0 for corner in corners]
    quarters = {(up, way.imag > 0) for up, way in zip(upright, inward, strict=True)}
    return len(quarters) == len(corners) and max(map(abs, inward)) < 1.6 * min(map(abs, inward))


def _one_side(a: Corner, b: Corner) -> bool:
    """Whether they are the top and bottom corners of one long side."""
    if _giants(a, b):  # of unlike sizes, one has its suit beside it and the other below
        return abs(math.log(abs(a.step / b.step))) > 0.22
    return (b.step / a.step).real < 0 and abs(cmath.phase((b.at - a.at) / (a.step - b.step))) < 0.3


def _join_orphans(
    groups: list[list[int]], corners: list[Corner], names: list[str], may_pair: MayPair
) -> list[list[int]]:
    """Join two lone corners that disagree on the rank or on the suit, if they lie just as one card's would."""
    lone = [group for group in groups if len(group) == 1]
    for first, second in combinations(lone, 2):
        if first and second and len(first) == len(second) == 1:
            (one, a), (other, b) = ((names[group[0]], corners[group[0]]) for group in (first, second))
            alike = one[:-1] == other[:-1] or one[-1] == other[-1]
            if alike and abs(b.step / a.step + 1) < 0.12 and misfit(a, b) < _RARE and may_pair(a, b):
                first.append(second.pop())
    return [group for group in groups if group]


def _doubt(corner: Corner) -> float:
    """The chance that it is no index, by the classifier and the detector together. A joker needs most from both."""
    floor, weight = (0.008, 1.9) if corner.joker else (0.001, 1.5)
    miss = max(floor, 1 - corner.real)
    odds: float = miss / max(1 - miss, 1e-6) * max(1, (1 - corner.score) / corner.score) ** weight
    return odds / (1 + odds)


def _poll(groups: list[list[int]], chances: Array, ranks: Array) -> list[list[tuple[int, float]]]:
    """For each group, its three likeliest names, each with its share of the vote."""
    voters, counts = [i for group in groups for i in group], np.array([len(group) for group in groups])
    # A corner can be wrong however sure it is, so none may veto a name outright.
    floor = ranks[voters, _NOTHING] / len(NAMES) + 3e-3 * (counts > 1).repeat(counts)
    votes = np.multiply.reduceat(chances[voters] + floor[:, None], counts.cumsum() - counts)
    order = np.argsort(-votes)[:, :3]
    shares = np.take_along_axis(votes, order, 1) / votes.sum(1, keepdims=True)
    return [list(zip(*row, strict=True)) for row in zip(order.tolist(), shares.tolist(), strict=True)]


def _declare(corners: list[Corner], votes: list[tuple[int, float]]) -> Sighting | None:
    # A pattern that fools the nets once may be symmetrical, so a second corner is not a second proof.
    best_doubt, *other_doubts = sorted(map(_doubt, corners))
    is_card = 1 - best_doubt * math.sqrt(math.prod(other_doubts))
    if is_card < _WORTH_ASKING:
        return None
    best, chance = votes[0][0], votes[0][1] * is_card
    known = any(corner.ranks[_STRANGE] < 0.25 for corner in corners) and not all(corner.cut for corner in corners)
    if NAMES[best] == JOKER:
        legible = len(corners) > 1 or abs(corners[0].step) >= _SMALLEST_JOKER
        sure = rank_sure = legible and chance > _SURE_JOKER
    else:
        sure, for_rank = known and chance > SURE, [float(corner.ranks[best // 4]) for corner in corners]
        rank_sure = sure or (known and is_card * max(for_rank) > 0.98 and min(for_rank) > 0.5)
    guesses = tuple(NAMES[name] for name, share in votes if name == best or share * is_card > 0.004)
    return Sighting(NAMES[best], sure, rank_sure, guesses, corners)


def _weed(sightings: list[Sighting]) -> list[Sighting]:
    """Drop what is really part of another card, and doubt a second card of one name unless it is plain to see."""
    kept: list[Sighting] = []
    for sighting in sorted(sightings, key=lambda s: (not s.sure, -len(s.corners), min(map(_doubt, s.corners)))):
        corner = sighting.corners[0]
        twins = [other for other in kept if other.card == sighting.card]
        if not sighting.sure and len(sighting.corners) == 1 and not _worth_a_question(corner):
            continue
        if sighting.card == JOKER or not sighting.sure:
            if any(_part_of_the_picture(sighting, other) for other in sightings):
                continue
            # A star over the word is a second index in each corner, and both pairs share one middle.
            if len(sighting.corners) > 1 and any(len(t.corners) > 1 and _are_concentric(t, sighting) for t in twins):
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


def _are_concentric(a: Sighting, b: Sighting) -> bool:
    ones, others = ([(x.at + y.at) / 2 for x, y in combinations(s.corners, 2)] for s in (a, b))
    return any(abs(one - other) < max(a.size, b.size) for one in ones for other in others)


def _worth_a_question(lone: Corner) -> bool:
    """Grain and lettering give doubtful indices too, but no paper round them, or none that could be read."""
    return lone.on_paper and lone.clarity > 0.2 and not (lone.joker and abs(lone.step) < _SMALLEST_JOKER)


def _part_of_the_picture(sighting: Sighting, card: Sighting) -> bool:
    """Whether it lies within a card whose opposite corners both show, and is unlike an index of that deck."""
    # Jokers and aces bear the maker's name, which can pass for the word.
    small_print = sighting.card == JOKER and len(sighting.corners) == 1 and sighting.corners[0].score < 0.8
    if not card.whole or (0.65 < sighting.size / card.size < 1.9 and not small_print):
        return False
    reach = abs(card.corners[0].at - card.at)
    return all(abs(corner.at - card.at) < reach for corner in sighting.corners)
