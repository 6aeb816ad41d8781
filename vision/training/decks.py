"""Invents decks: no two training scenes share one."""

from functools import cache
from typing import TypeVar

import cv2
import numpy as np

from vision.drawing.face import WORD_HEIGHT, Face, Style, figure, flat, paint, stacked, stamp
from vision.drawing.letters import pen_letters
from vision.drawing.paths import beside, fit, trim
from vision.drawing.props import any_colour, clouds
from vision.drawing.suits import drawn_suits
from vision.pixels import FOREIGN_RANKS, JOKER, RANKS, STRANGE, SUITS, Colour, Mask, Picture
from vision.training.material import Alphabet, Material
from vision.training.patterns import bar_code, ornament, write

T = TypeVar("T")
STRANGE_LETTERS = "VVVVHHF1CT"
_CHOICES = (*RANKS, JOKER, STRANGE, *FOREIGN_RANKS)
_GIANTS = 0.21  # the share of decks with giant indices
_ODDS = np.array([1.0] * 13 + [2.0, 0.3, 0.3, 0.3, 0.15])


def pick(rng: np.random.Generator, things: list[T] | tuple[T, ...]) -> T:
    return things[rng.integers(len(things))]


@cache
def hand(number: int) -> Alphabet:
    return pen_letters(np.random.default_rng(number))


def reweigh(mask: Mask, amount: int) -> Mask:
    """Bolder for a positive amount, lighter for a negative one."""
    if not amount:
        return mask
    pen = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (abs(amount) + 1,) * 2)
    padded = cv2.copyMakeBorder(mask, 6, 6, 6, 6, cv2.BORDER_CONSTANT)
    changed = cv2.dilate(padded, pen) if amount > 0 else cv2.erode(padded, pen)
    return trim(changed) if changed.sum() > 0.6 * mask.sum() else mask


def _tilted(mask: Mask, degrees: float) -> Mask:
    padded = np.pad(mask, 30)
    turn = cv2.getRotationMatrix2D((padded.shape[1] / 2, padded.shape[0] / 2), degrees, 1)
    return trim(cv2.warpAffine(padded, turn, padded.shape[::-1]))


class Deck:
    def __init__(self, rng: np.random.Generator, material: Material, many_jokers: bool) -> None:
        self._rng, self._material, self._many_jokers = rng, material, many_jokers
        self._font = pick(rng, material.fancy if rng.random() < 0.04 else material.alphabets)
        self._weight = int(rng.choice([-3, -2, 0, 0, 0, 2, 3, 5]))
        self._pen = hand(int(rng.integers(4000)))
        self._bar_codes = rng.random() < 0.04
        self.round_joker = False  # whether the last one dealt has a round sign
        self.style = self._invent()
        if rng.random() < _GIANTS:
            self._enlarge_indices(self.style)

    def deal(self, height: int) -> tuple[str, str, Face]:
        """A random card: its rank class, its suit and its face."""
        rng, style = self._rng, self.style
        rank, suit = _CHOICES[rng.choice(len(_CHOICES), p=_ODDS / _ODDS.sum())], pick(rng, SUITS)
        rank = JOKER if self._many_jokers and rng.random() < 0.6 else rank
        letter = str(rng.choice(list(STRANGE_LETTERS))) if rank == STRANGE else rank
        if rank == JOKER:
            self._choose_joker()
        elif letter not in style.letters:
            style.letters[letter] = reweigh(self._font[letter], self._weight)
        face = paint(letter, suit, style, height, self._art(rank, suit))
        if rank == JOKER:
            self._dress_joker(face.picture)
        elif not style.pips:
            self._fill_between(face.picture, rank, suit)
        self._small_print(face.picture, rank)
        return rank, suit, face

    def _enlarge_indices(self, style: Style) -> None:
        """A casino's deck, or one for weak eyes: the suit beside the rank, in the next corner, or far below."""
        u, kind = self._rng.uniform, self._rng.random()
        style.pips = style.four_corners = False
        style.aspect, style.left, style.top = u(0.64, 0.76), u(0.02, 0.06), u(0.025, 0.07)
        style.rank_height, style.rank_width = u(0.19, 0.34), u(0.55, 0.95)
        style.suit_height, style.suit_stretch = style.rank_height * u(0.7, 1.08), u(0.85, 1.1)
        half_rank, half_suit = style.rank_height * style.rank_width / 2, style.suit_height * style.suit_stretch * 0.47
        furthest = style.aspect - 2 * style.left - half_rank - half_suit
        if kind < 0.72:
            nearest = min((half_rank + half_suit) * 1.15, furthest)
            style.beside = furthest if kind < 0.48 else u(nearest, furthest)
        else:
            room = 1 - 2 * style.top - style.rank_height - style.suit_height
            style.gap = min(room, style.rank_height * u(0.1, 1.2))
            style.left += max(0, half_suit - half_rank)

    def _fill_between(self, picture: Picture, rank: str, suit: str) -> None:
        """What little there is room for between giant indices: a bar code, a pip or a figure, and a deck's number."""
        rng, style, u, (height, width) = self._rng, self.style, self._rng.uniform, picture.shape[:2]
        tall = height * (0.95 - 2 * style.top - 2 * style.rank_height if style.beside else 0.4)
        wide = width * 0.8 if style.beside else width - height * (2 * style.left + 2.1 * style.suit_height)
        size, kind = min(tall, wide), rng.random()
        if size < 12:
            return
        if kind < 0.45:
            code = flat(round(size), round(size), style.paper)
            bar_code(code, rng, size / 2, size / 2, size, size * u(0.6, 1))
            code = np.ascontiguousarray(np.rot90(code, int(rng.integers(2))))
            stamp(picture, np.full(code.shape[:2], 255, np.uint8), width / 2, height / 2, code)
        elif kind < 0.8 and rank in RANKS[10:]:
            art = fit(pick(rng, self._material.courts), wide, tall)
            stamp(picture, np.full(art.shape[:2], 255, np.uint8), width / 2, height / 2, art)
        elif kind < 0.8:
            size *= u(0.5, 1)
            stamp(picture, fit(style.suits[suit], size * 0.9, size), width / 2, height / 2, style.inks[suit])
        if style.beside and rng.random() < 0.4:
            number = fit(self._font[str(rng.integers(1, 9))], height * 0.025, height * 0.04)
            for x, mask in ((0.1, number), (0.9, number[::-1, ::-1])):
                stamp(picture, mask, width * x, height / 2, style.inks["S"])

    def _dress_joker(self, picture: Picture) -> None:
        """A joker's word and picture keep to no frame, and may come right up to its index."""
        rng, style, u, (height, width) = self._rng, self.style, self._rng.uniform, picture.shape[:2]
        if rng.random() < 0.45:
            word = fit(beside([self._font[c] for c in JOKER], 10), height * u(0.25, 0.42), height * u(0.05, 0.11))
            stamp(picture, word, width / 2, height * rng.choice([0.1, 0.88]), style.joker_ink)
        elif rng.random() < 0.3:  # letters and suit signs strung together
            x, y, size = width * 0.25, height * u(0.1, 0.3), height * u(0.04, 0.07)
            for letter in JOKER:
                for mask in (self._font[letter], style.suits[pick(rng, SUITS)]):
                    stamp(picture, fit(mask, size * 0.8, size), x, y, style.inks[pick(rng, SUITS)])
                    x, y = x + size * u(0.9, 1.2), y + size * u(-0.5, 0.5)
        if style.joker_height < WORD_HEIGHT and rng.random() < 0.65:
            size = height * u(0.15, 0.3)
            drawing = fit(pick(rng, self._material.clipart), size, size)
            ink = cv2.cvtColor(drawing[..., 1] // int(rng.integers(1, 3)), cv2.COLOR_GRAY2BGR)
            if rng.random() < 0.6:  # engraved, in greys
                ink = cv2.cvtColor(
                    fit(pick(rng, self._material.courts)[100:300], size, size)[..., 1] // 2 + int(u(20, 90)),
                    cv2.COLOR_GRAY2BGR,
                )
            x, y = size / 2 + height * u(0, 0.08), size / 2 + height * (style.top + style.joker_height + u(0, 0.06))
            stamp(picture, drawing[..., 3], x, y, ink)

    def _small_print(self, picture: Picture, rank: str) -> None:
        """A maker's name on an ace or a joker, and the bar codes of a bridge club's deck."""
        rng, style, (height, width) = self._rng, self.style, picture.shape[:2]
        margin = round((style.left + style.rank_height * style.rank_width + 0.03) * height)
        middle = picture[:, margin:-margin]
        if rank in ("A", JOKER) and middle.size and rng.random() < 0.35:
            size = height * rng.uniform(0.018, 0.045)
            write(
                middle,
                rng,
                self._material,
                size,
                style.inks["S"],
                int(rng.integers(1, 4)),
                height * rng.uniform(0.72, 0.85),
            )
        if self._bar_codes:
            for y in (0.03, 0.97):
                bar_code(picture, rng, width / 2, height * y, width * 0.2, height * 0.07)

    def _invent(self) -> Style:
        rng, u = self._rng, self._rng.uniform
        suits = drawn_suits(rng) if rng.random() < 0.6 else pick(rng, self._material.suits)
        if rng.random() < 0.2:
            suits = {**suits, "C": pick(rng, self._material.suits)["C"]}
        jumbo = rng.random() < 0.25
        rank_height = u(0.14, 0.23) if jumbo else u(0.06, 0.135)
        rank_width = u(0.4, 0.8)
        suit_height = rank_height * min(u(0.55, 1.02), rank_width * 1.75)
        style = Style(
            self._letters(),
            suits,
            aspect=u(0.56, 0.74),
            rank_height=rank_height,
            rank_width=rank_width,
            suit_height=suit_height,
            suit_stretch=u(0.78, 1.12),
            gap=rank_height * (u(0.05, 0.25) if rng.random() < 0.75 else u(0.2, 0.65)),
            left=u(0.008, 0.04) if rng.random() < 0.85 else u(0.03, 0.07),
            top=u(0.018, 0.065),
            four_corners=rng.random() < 0.35,
            pip_height=u(0.08, 0.13) if jumbo else u(0.13, 0.2),
            pip_reach=u(0.15, 0.27) if jumbo else u(0.26, 0.38),
            frame_pips=rng.random() < (0.65 if jumbo else 0.04),
            frame_courts=rng.random() < 0.85,
            frame_fill=(u(150, 235), u(232, 248), 250) if jumbo and rng.random() < 0.5 else None,
            frame_ink=pick(rng, [(30, 30, 30), (150, 80, 40), any_colour(rng)]),
            ace_size=u(0.14, 0.4),
        )
        self._colour(style)
        return style

    def _letters(self) -> Alphabet:
        rng, source = self._rng, self._rng.random()
        if source < 0.42:
            return {rank: self._pen[rank] for rank in RANKS}
        if source < 0.5:
            weight = int(rng.integers(0, 10))
            return {rank: reweigh(mask, weight) for rank, mask in self._material.card_alphabet.items()}
        letters = {name: reweigh(self._font[name], self._weight) for name in "A234567890JQK"}
        one, zero = reweigh(self._font[str(rng.choice(list("11I")))], self._weight), letters.pop("0")
        letters["10"] = beside([one, zero], int(rng.integers(2, 12)))
        for name in "JQ37":
            if rng.random() < 0.15:
                letters[name] = self._pen[name]
        return letters

    def _colour(self, style: Style) -> None:
        rng, u = self._rng, self._rng.uniform
        dark = u(10, 55)
        black: Colour = (dark + u(0, 16), dark + u(0, 5), dark)
        red: Colour = (
            (u(10, 75), u(10, 80), u(165, 245)) if rng.random() < 0.85 else (u(20, 70), u(10, 45), u(120, 170))
        )
        style.paper = (u(222, 250), u(238, 250), u(242, 252))
        style.inks = {"S": black, "C": black, "H": red, "D": red}
        if rng.random() < 0.2:  # faded, as glossy ink is under a lamp
            fade = u(0.2, 0.55)
            style.inks = {suit: tuple(np.array(ink) * (1 - fade) + 240 * fade) for suit, ink in style.inks.items()}
        odd = rng.random()
        if odd < 0.03:
            style.inks |= {
                "C": (u(20, 80), u(110, 170), u(0, 60)),
                "D": pick(rng, [(u(160, 230), u(50, 130), 20), (20, 140, 240)]),
            }
        elif odd < 0.055:
            pale = pick(rng, [(235, 235, 235), (170, 170, 170), (110, 200, 225)])
            style.paper, style.frame_fill = (dark, dark, dark), None
            style.inks |= {"S": pale, "C": pale}
        elif odd < 0.12:
            style.paper = (u(110, 215), u(205, 235), u(225, 250))

    def _choose_joker(self) -> None:
        rng, style, u, kind = self._rng, self.style, self._rng.uniform, self._rng.random()
        style.joker_ink = style.inks[pick(rng, SUITS)] if rng.random() < 0.75 else any_colour(rng, 0, 170)
        if rng.random() < 0.18:
            style.joker_ink = (u(40, 150), u(160, 215), u(195, 240))  # gold
        font = pick(rng, self._material.fancy) if rng.random() < 0.2 else self._font
        font = self._pen if rng.random() < 0.15 else font
        self.round_joker = 0.24 <= kind < 0.48
        if kind < 0.24:
            style.joker_mark, style.joker_height = self._monogram(), u(0.09, 0.185)
        elif self.round_joker:
            style.joker_mark, style.joker_height = self._star(), u(0.06, 0.13)
        elif kind < 0.68:
            style.joker_mark, style.joker_height = self._sideways_word(), WORD_HEIGHT + 0.17 * rng.random() ** 2
        else:
            word = "Joker" if "o" in font and rng.random() < 0.12 else JOKER
            letters = [reweigh(font[letter], self._weight) for letter in word]
            if rng.random() < 0.2:
                letters = [_tilted(letter, u(-28, 28)) for letter in letters]
            if rng.random() < 0.08:
                hollow = int(rng.choice([1, 5]))
                letters[:hollow] = [
                    cv2.morphologyEx(reweigh(m, 8), cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8), borderValue=(0,))
                    for m in letters[:hollow]
                ]
            if rng.random() < 0.14:
                letters.insert(0, self._star())
            initial = u(1.2, 2) if rng.random() < 0.25 else 1
            gap = 0 if rng.random() < 0.15 else 0.45 * rng.random() ** 1.5
            style.joker_mark = stacked(letters, u(0.7, 1.8), gap, initial)
            style.joker_height = u(WORD_HEIGHT, 0.5)

    def _sideways_word(self) -> Mask:
        """The word written along the card's edge."""
        rng = self._rng
        font = pick(rng, self._material.fancy) if rng.random() < 0.5 else self._font
        letters = [reweigh(font[letter], self._weight) for letter in pick(rng, [JOKER, "Joker"])]
        tallest = max(len(letter) for letter in letters)
        gap = int(rng.integers(0, 14))
        word = np.hstack([np.pad(letter, ((tallest - len(letter), 0), (0, gap))) for letter in letters])
        return trim(np.ascontiguousarray(np.rot90(word, pick(rng, [-1, -1, 1]))))

    def _monogram(self) -> Mask:
        """A narrow U through an S, which looks much like a dollar sign."""
        rng, u = self._rng, self._rng.uniform
        font = self._pen if rng.random() < 0.5 else self._font
        if "$" in font and rng.random() < 0.15:
            return font["$"]
        page = flat(140, 140, (0, 0, 0))
        wide, tall = u(50, 75), u(62, 95)
        stamp(page, fit(reweigh(font["S"], int(rng.integers(0, 7))), wide, tall), 70, 70 + u(-5, 5), (255, 255, 255))
        bars = fit(font["U"], wide * u(0.35, 0.85), u(tall + 8, 124))
        stamp(page, reweigh(bars, int(rng.integers(0, 5))), 70, 70, (255, 255, 255))
        return trim(page[..., 0].copy())

    def _star(self) -> Mask:
        rng = self._rng
        mask, ring = np.zeros((120, 120), np.uint8), rng.choice(["none", "line", "line", "disc"])
        points = int(rng.choice([5, 5, 5, 5, 6, 6, 6, 8, 10]))
        turns = np.arange(2 * points) * np.pi / points
        radii = np.tile([46, rng.uniform(17, 24) + 2 * (points - 5)], points)
        if ring != "none":
            cv2.circle(mask, (60, 60), 52, 255, -1 if ring == "disc" else int(rng.integers(4, 10)), cv2.LINE_AA)
        star = np.stack([60 + np.sin(turns) * radii, 60 - np.cos(turns) * radii], 1).astype(np.int32)
        cv2.fillPoly(mask, [star], 0 if ring == "disc" else 255, cv2.LINE_AA)
        if rng.random() < 0.4:  # a ring of dots or petals, alone or round a small star
            mask[:] = 0
            cv2.circle(mask, (60, 60), 54, 255, -1, cv2.LINE_AA)
            reach, dot = rng.uniform(30, 46), round(rng.uniform(55, 105) / points)
            for turn in turns[1::2]:
                at = round(60 + reach * np.sin(turn)), round(60 - reach * np.cos(turn))
                cv2.circle(mask, at, dot, 0, -1, cv2.LINE_AA)
            if rng.random() < 0.5:
                cv2.polylines(mask, [(star - 60) * 2 // 3 + 60], True, 0, int(rng.integers(2, 6)), cv2.LINE_AA)
            cv2.circle(mask, (60, 60), int(rng.integers(5, 17)), 0, -1, cv2.LINE_AA)
            if rng.random() < 0.5:  # dark on light, within a ring
                mask[:] = cv2.subtract(cv2.circle(np.zeros_like(mask), (60, 60), 53, (255,), -1), mask)
                cv2.circle(mask, (60, 60), 54, 255, int(rng.integers(3, 9)), cv2.LINE_AA)
        elif rng.random() < 0.35:  # a rosette
            cv2.circle(mask, (60, 60), int(rng.integers(8, 22)), 255 if ring == "disc" else 0, -1, cv2.LINE_AA)
        mask = trim(mask)
        return fit(mask, len(mask) * rng.uniform(1, 1.45), len(mask)) if rng.random() < 0.35 else mask

    def _art(self, rank: str, suit: str) -> Picture | None:
        rng, material = self._rng, self._material
        if rank == "A" and suit == "S" and rng.random() < 0.5:
            page = flat(260, 180, (255, 255, 255))
            ornament(page, rng, (30, 30, 30))
            return material.aces[0] if rng.random() < 0.6 else page
        if rank in RANKS[:10]:
            return None
        if rank == JOKER or rng.random() < 0.12:
            drawing = pick(rng, material.clipart)
            page = flat(drawing.shape[0] + 70, drawing.shape[1] + 10, (255, 255, 255))
            stamp(page, drawing[..., 3], page.shape[1] / 2, page.shape[0] / 2, drawing[..., :3].copy())
            if rng.random() < 0.4:
                ornament(page, rng, any_colour(rng, 0, 120))
            return page if rng.random() < 0.6 else cv2.cvtColor(page[..., 1], cv2.COLOR_GRAY2BGR)
        if rng.random() < 0.06:
            return figure(rng)
        art = pick(rng, material.courts)
        art = cv2.flip(art, 1) if rng.random() < 0.4 else art
        if rng.random() < 0.5:  # bent, so that the nets cannot learn these few figures by heart
            rows, columns = np.indices(art.shape[:2], np.float32)
            bend = [clouds(rng, art.shape[0], art.shape[1], 9, 6) * 6 for _ in "xy"]
            art = cv2.remap(art, columns + bend[0], rows + bend[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return art if rng.random() < 0.75 else art[..., rng.integers(0, 3, 3)].copy()
