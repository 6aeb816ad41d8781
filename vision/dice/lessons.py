"""Knows again the faces of dice that were taught by answering a question."""

import cv2
import numpy as np

from vision.album import Album, Lesson
from vision.dice.classes import SIDES
from vision.dice.crops import FLAT, flatten
from vision.dice.faces import FaceReader
from vision.pictures import decode
from vision.pixels import Array, Picture
from vision.pyramid import Pyramid

# The reach of the part that is compared, as a share of a lesson's width: it is less than a face.
_REACH = {"d6": 0.28, "d12": 0.165, "d20": 0.13}
_CORNERS = {"d12": 5, "d20": 3}  # of a face, where its trim may come within that reach
_ALIKE, _OVERRULES, _AHEAD = 0.8, 0.93, 0.05  # likenesses: to settle a doubt; to overrule the nets; over another face
_ROUGHLY = 0.4  # below which no closer look is taken
_TINT = 0.2  # by which a die's colour may differ from its lesson's
_SIDE, _TURNS = 56, 40  # pixels across a face as it is compared; and the turns at which it is tried
_SLIP = 4  # pixels by which its middle may be out
_FACES = {f"{kind}:{number}": (kind, number) for kind, sides in SIDES.items() for number in range(1, sides + 1)}


def _ink(face: Picture) -> Array:
    """Its marks, without the slow changes that the light makes."""
    small = np.sqrt(cv2.resize(face, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(np.float32))
    return cv2.GaussianBlur(small, (0, 0), 0.65) - cv2.GaussianBlur(small, (0, 0), 2.3)


def _tint(face: Picture) -> Array:
    colour = np.median(face[FLAT // 4 : -FLAT // 4 : 3, FLAT // 4 : -FLAT // 4 : 3], (0, 1)) + 25
    shares: Array = colour / colour.mean()
    return shares


def _opinion(net: FaceReader, face: Picture) -> Array:
    """The roots of the chances that the net gives. Though it cannot name a face, it sees it alike each time."""
    looks = [net.look(Pyramid(face), [((FLAT - 1) / 2 * (1 + 1j), FLAT / 2.4, 0)], turn)[0] for turn in (0, 2.2)]
    roots: Array = np.sqrt(np.mean([np.outer(look.kinds, look.faces).ravel() for look in looks], 0))
    return roots


class _Lesson:
    def __init__(self, kind: str, number: int, face: Picture, net: FaceReader) -> None:
        self.kind, self.number, self.tint, self.opinion = kind, number, _tint(face), _opinion(net, face)
        ink, self._half = _ink(face), round(_REACH[kind] * _SIDE)
        steps = np.arange(2 * self._half) - self._half + 0.5
        self._disc = (np.hypot(steps, steps[:, None]) < self._half).astype(np.uint8)
        # The one mix of colours in which its marks stand out most.
        self._mix = np.linalg.svd(self._middle(ink)[self._disc > 0], full_matrices=False)[2][:1]
        self._ink = cv2.transform(ink, self._mix)
        views = np.array([self._turned(turn)[self._disc > 0] for turn in range(_TURNS)])
        self._views = _normal(views).astype(np.float16)
        # What stays the same from one corner to the next is the trim, which all the die's faces have.
        turned = self._views[round(_TURNS / _CORNERS[kind])] if kind in _CORNERS else 0
        self._trim = float(np.clip((self._views[0] * turned).sum(), 0, 0.9))

    def _middle(self, ink: Array, down: int = 0, across: int = 0) -> Array:
        top, left = _SIDE // 2 - self._half + down, _SIDE // 2 - self._half + across
        return ink[top : top + 2 * self._half, left : left + 2 * self._half]

    def _turned(self, turn: int) -> Array:
        mapping = cv2.getRotationMatrix2D(((_SIDE - 1) / 2,) * 2, turn * 360 / _TURNS, 1)
        return self._middle(cv2.warpAffine(self._ink, mapping, (_SIDE, _SIDE)))

    def roughly(self, ink: Array) -> tuple[float, int, int, int]:
        """The best correlation over coarse turns and shifts, with that turn and shift."""
        grey, steps = cv2.transform(ink, self._mix), range(-_SLIP, _SLIP + 1, 2)
        shifts = [(down, across) for down in steps for across in steps]
        seen = _normal(np.array([self._middle(grey, *shift)[self._disc > 0] for shift in shifts]))
        scores = seen @ self._views.T.astype(np.float32)
        shift, turn = divmod(int(scores.argmax()), _TURNS)
        return float(scores.max()), turn, *shifts[shift]

    def likeness(self, ink: Array, turn: int, down: int, across: int) -> float:
        """The correlation at the best fit, trim aside; less for a stroke that only one of the two has."""
        grey, own = cv2.transform(ink, self._mix), np.ascontiguousarray(self._turned(turn))
        corner = _SIDE // 2 - self._half
        start = np.array([(1, 0, corner + across), (0, 1, corner + down)], np.float32)
        try:
            fit = cv2.findTransformECC(own, grey, start.copy(), cv2.MOTION_AFFINE, (3, 12, 1e-3), None, 1)[1]  # type: ignore[call-overload]
        except cv2.error:  # it did not converge
            fit = start
        fit = fit if abs(np.log(np.linalg.svd(fit[:, :2])[1])).max() < 0.2 else start
        seen = cv2.warpAffine(grey, fit, own.shape, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
        pair, apart = _normal(np.array([own[self._disc > 0], seen[self._disc > 0]])), np.zeros_like(own)
        apart[self._disc > 0] = (pair[0] - pair[1]) / abs(pair[0]).max()
        own_share = (pair[0] @ pair[1] - self._trim) / (1 - self._trim)
        return float(own_share - 0.5 * max(0, abs(cv2.blur(apart, (3, 3))).max() - 0.35))


def _normal(rows: Array) -> Array:
    level = rows - rows.mean(1, keepdims=True)
    normal: Array = level / (np.linalg.norm(level, axis=1, keepdims=True) + 1e-6)
    return normal


class DiceLessons:
    def __init__(self, album: Album | None, net: FaceReader) -> None:
        self._album, self._net = album, net
        self._lessons: dict[Lesson, _Lesson | None] = {}
        self.refresh()

    def refresh(self) -> None:
        """Take in lessons that were added or deleted."""
        known, self._lessons = self._lessons, {}
        for lesson in self._album.pictures() if self._album else ():
            if lesson[0] in _FACES:
                self._lessons[lesson] = known[lesson] if lesson in known else _load(*lesson, self._net)

    def recognise(
        self, pyramid: Pyramid, top: complex, size: float, tilt: complex, sure: bool
    ) -> tuple[str, int] | None:
        """The kind and number of a face that has been taught. The nets may be `sure` of it already."""
        if not self._lessons:
            return None
        face = flatten(pyramid, top, size, tilt)
        ink, tint = _ink(face), _tint(face)
        alike = [one for one in self._lessons.values() if one and abs(one.tint - tint).max() < _TINT]
        rough = sorted(((one.roughly(ink), one) for one in alike), key=lambda pair: -pair[0][0])
        if not rough or rough[0][0][0] < _ROUGHLY:
            return None
        best, opinion = dict[tuple[str, int], float](), _opinion(self._net, face)
        for (_, *pose), one in rough[:4]:
            likeness = one.likeness(ink, *pose) - float(np.clip(0.8 - opinion @ one.opinion, 0, 0.4)) / 2
            best[one.kind, one.number] = max(likeness, best.get((one.kind, one.number), 0))
        first, second, *_ = [*sorted(best.values(), reverse=True), 0, 0]
        return max(best, key=best.__getitem__) if first > max(_OVERRULES if sure else _ALIKE, second + _AHEAD) else None


def _load(name: str, png: bytes, net: FaceReader) -> _Lesson | None:
    picture = decode(png)
    return None if picture is None else _Lesson(*_FACES[name], cv2.resize(picture, (FLAT, FLAT)), net)
