"""A simulated table under a camera, as untidy as a real one. Each action yields its frames, ten a second."""

import cmath
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.drawing import belongings, face, props
from vision.drawing.paths import fit
from vision.pixels import JOKER, Array, Colour, Picture

FRAME_RATE = 10
Frames = Iterator[Picture]


@dataclass(eq=False)
class Thing:
    prop: props.Prop
    at: complex
    degrees: float
    height: float
    card: str = ""


class SimulatedTable:
    def __init__(
        self, seed: int = 0, size: tuple[int, int] = (1280, 720), card_height: int = 170, top: str = "felt"
    ) -> None:
        self.rng, self.size, self.card_height = np.random.default_rng(seed), size, card_height
        self.style = face.plain_style(self.rng)
        self.things: list[Thing] = []
        self.light: tuple[float, float, float] = (0.92, 0.95, 0.97)
        self.dealer = complex(size[0] / 2, size[1] + card_height)  # where cards and arms come from
        self._top = props.table_top(self.rng, size[1], size[0], top)
        self._figure, self._arm = face.figure(self.rng), props.arm(self.rng)
        self._grain = self.rng.normal(8, 2.5, (size[1] + 16, size[0] + 16, 3)).clip(0).astype(np.uint8)
        self.shift = 0j
        self._still: Picture | None = None
        self._drawn = 0  # how often that has changed
        self._calm: tuple[int, Colour, Picture] | None = None  # and it as last lit

    @property
    def cards(self) -> list[Thing]:
        return [thing for thing in self.things if thing.card]

    def card(self, name: str, at: complex, degrees: float = 0) -> Thing:
        """A card that is not on the table yet. Its name may have any letter of the style as its rank."""
        rank, suit = (JOKER, "S") if name == JOKER else (name[:-1], name[-1])
        art = None if rank in face.PIPS else self._figure
        picture = face.paint(rank, suit, self.style, 2 * self.card_height, art).picture
        picture = fit(picture, picture.shape[1] * 0.6, picture.shape[0] * 0.6)
        return Thing((picture, face.outline(*picture.shape[:2])), at, degrees, self.card_height, name)

    def put(self, thing: Thing) -> Thing:
        """Lay it at once, with no hand and no motion."""
        self.things.append(thing)
        if self._still is not None:
            self._draw(self._still, thing)
            self._drawn += 1
        return thing

    def take(self, *things: Thing) -> None:
        self.things, self._still = [thing for thing in self.things if thing not in things], None

    def put_marker(self, number: int, at: complex) -> Thing:
        return self.put(Thing(belongings.marker(number), at, self.rng.uniform(0, 360), self.card_height * 0.5))

    def put_trinket(self, at: complex) -> Thing:
        prop, share = (props.chip(self.rng), 0.42) if self.rng.random() < 0.5 else (props.die(self.rng), 0.22)
        return self.put(Thing(prop, at, self.rng.uniform(0, 360), self.card_height * share))

    def belonging(self, at: complex) -> Thing:
        """A mug, a phone, a sheet, a card's back or the like, which is not on the table yet."""
        prop, share = belongings.any_belonging(self.rng)
        return Thing(prop, at, self.rng.uniform(0, 360), self.card_height * share)

    def letter_the_cloth(self) -> None:
        for words, share in (("JACKS OR BETTER", 0.45), ("A K Q 10 PAYS 3 TO 2", 0.6)):
            at = round(self.size[0] * 0.25), round(self.size[1] * share)
            belongings.write(self._top, words, at, self.card_height * self.rng.uniform(0.1, 0.3), (225, 230, 230))
        self._still = None

    def smudge(self, card: Thing) -> Thing:
        """Wear its indices away."""
        picture = card.prop[0]
        side, end = round(picture.shape[1] * 0.19), round(picture.shape[0] * 0.3)
        for rows in (np.s_[:end], np.s_[-end:]):
            picture[rows, :side] = picture[rows, -side:] = self.style.paper
        return card

    def bump(self, by: complex) -> None:
        """Knock the camera."""
        self.shift, self._still = self.shift + by, None

    def picture(self, moving: Thing | None = None, speed: complex = 0, hand: complex | None = None) -> Picture:
        still = self._at_rest()
        if moving or hand is not None:
            scene = self._lit(self._with(still, moving, speed, hand))
        else:
            if self._calm is None or self._calm[:2] != (self._drawn, self.light):
                self._calm = self._drawn, self.light, self._lit(still)
            scene = self._calm[2]
        x, y = self.rng.integers(16, size=2)
        return cv2.add(scene, self._grain[y : y + self.size[1], x : x + self.size[0]])

    def _at_rest(self) -> Picture:
        if self._still is None:
            move = np.array([(1, 0, self.shift.real), (0, 1, self.shift.imag)])
            self._still = cv2.warpAffine(self._top, move, self.size, borderMode=cv2.BORDER_REFLECT)
            for thing in self.things:
                self._draw(self._still, thing)
            self._drawn += 1
        return self._still

    def _with(self, still: Picture, moving: Thing | None, speed: complex, hand: complex | None) -> Picture:
        scene = still.copy()
        if moving:
            self._draw(scene, moving, speed)
        if hand is not None:
            towards = (hand - self.dealer) / max(1, abs(hand - self.dealer))
            length = 5.0 * self.card_height
            arm = Thing(self._arm, hand - towards * length * 0.42, np.degrees(cmath.phase(towards)) + 90, length)
            props.lay(scene, arm.prop, self._placement(arm), 0.45, self.card_height / 14)
        return scene

    def _lit(self, scene: Picture) -> Picture:
        return cv2.transform(scene, np.hstack([np.diag(self.light), np.full((3, 1), -8)]))

    def wait(self, seconds: float) -> Frames:
        for _ in range(round(seconds * FRAME_RATE)):
            yield self.picture()

    def slide(self, thing: Thing, frames: int = 2, start: complex | None = None, by_hand: bool = False) -> Frames:
        """Send a card to its place: pitched across the table, or carried there by a hand that then draws back."""
        end, start = thing.at, self.dealer if start is None else start
        grip = (self.dealer - end) / max(1, abs(self.dealer - end)) * self.card_height * 0.15
        for frame in range(1, frames + 1):
            left = (1 - frame / (frames + 1)) ** 2  # it slows as it goes
            thing.at = end + (start - end) * left
            yield self.picture(
                thing, (end - start) * left**0.5 / (frames + 1) * 0.3, thing.at + grip if by_hand else None
            )
        thing.at = end
        self.put(thing)
        for share in (0, 0.4, 0.8) if by_hand else (None,):
            yield self.picture(hand=None if share is None else end + grip + (self.dealer - end) * share)

    def reach(self, to: complex, linger: float = 0) -> Frames:
        """An arm goes out over the table and comes back."""
        for share in (0.4, 0.8, *[1.0] * (1 + round(linger * FRAME_RATE)), 0.6, 0.2):
            yield self.picture(hand=self.dealer + (to - self.dealer) * share + complex(*self.rng.normal(0, 1.5, 2)))

    def rest_arm(self, at: complex, seconds: float) -> Frames:
        yield self.picture(hand=(self.dealer + at) / 2)
        for _ in range(round(seconds * FRAME_RATE)):
            yield self.picture(hand=at)
        yield self.picture(hand=(self.dealer + at) / 2)

    def move(self, thing: Thing, to: complex, degrees: float | None = None) -> Frames:
        start = thing.at
        for share in (0.5, 1):
            yield self.picture(hand=self.dealer + (start - self.dealer) * share)
        self.take(thing)
        thing.at, thing.degrees = to, thing.degrees if degrees is None else degrees
        yield from self.slide(thing, 1 if abs(to - start) < self.card_height else 3, start, by_hand=True)

    def nudge(self, thing: Thing, by: complex, turn: float) -> Frames:
        """A hand pushes a card a little way. It stays under whatever lies on it."""
        yield self.picture(hand=(self.dealer + thing.at) / 2)
        for step in (0, 0.75, 0.25):
            thing.at, thing.degrees, self._still = thing.at + by * step, thing.degrees + turn * step, None
            yield self.picture(hand=thing.at)
        for share in (0.4, 0.8):
            yield self.picture(hand=thing.at + (self.dealer - thing.at) * share)

    def gather(self, but: Thing | None = None) -> Frames:
        """Sweep the cards up, a handful at a time."""
        while cards := [card for card in self.cards if card is not but]:
            top = cards[-1]
            start, top.at = top.at, self.dealer
            yield self.picture(hand=start)
            self.take(*(card for card in cards if card is top or abs(card.at - start) < 1.5 * self.card_height))
            top.at = (start + self.dealer) / 2
            yield self.picture(top, (self.dealer - start) * 0.1, top.at)
        yield self.picture()

    def _placement(self, thing: Thing) -> Array:
        at = thing.at + self.shift
        return props.placement(thing.prop[1].shape, at.real, at.imag, thing.height, thing.degrees)

    def _draw(self, scene: Picture, thing: Thing, speed: complex = 0) -> None:
        prop, smear = thing.prop, min(round(abs(speed) * thing.prop[1].shape[0] / thing.height), 61)
        if smear > 1:
            way = speed / abs(speed) * cmath.exp(-1j * np.radians(thing.degrees)) * smear / 2
            streak, middle = np.zeros((smear | 1,) * 2, np.float32), complex(smear // 2, smear // 2)
            cv2.line(streak, *((round(end.real), round(end.imag)) for end in (middle - way, middle + way)), (1,))  # type: ignore[call-overload]
            prop = cv2.filter2D(prop[0], -1, streak / streak.sum()), prop[1]
        props.lay(scene, prop, self._placement(thing))
