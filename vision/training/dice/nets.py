"""The three dice nets, and each one's loss."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.dice.classes import FACES, KINDS, NOTHING, NUMERALS, SIDES
from vision.dice.crops import RINGS, SPOKES, SQUARE
from vision.dice.detect import LOG_STEP, LOG_ZERO
from vision.dice.faces import TURNS
from vision.dice.locate import ANCHORS
from vision.training.batches import IGNORED
from vision.training.fit import found_loss
from vision.training.nets import Residual, conv
from vision.training.optimisers import BFLOAT16

Forward = Callable[[Tensor], Tensor]
_TOP_MATTERS = torch.tensor([1 if kind in SIDES else 0.4 * (kind != NOTHING) for kind in KINDS])


class Detector(nn.Module):
    """Log colours in; for each 4 x 4 cell, a score, the way to a die's middle, and its size."""

    example, free = torch.zeros(1, 64, 64, 3).byte(), ((1, 2), (2, 3))

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Conv2d(12, 32, (4, 1), (4, 1), bias=False), nn.BatchNorm2d(32), nn.ReLU(),
            conv(32, 48, 2), conv(48, 32), Residual(32),
            conv(32, 64, 1, 1), nn.Conv2d(64, 16, 1), nn.PixelShuffle(2),
        )  # fmt: skip

    def forward(self, x: Tensor) -> Tensor:
        # Four columns are taken as the channels of one: the runtime's quick 8-bit kernels need a multiple of four.
        fours = x.reshape(x.shape[0], x.shape[1], -1, 12).permute(0, 3, 1, 2)
        cells: Tensor = self.layers((fours.float() - LOG_ZERO) * LOG_STEP)
        return cells


def _unlit(planes: Tensor) -> Tensor:
    """Without the light's colour and strength, and with dark dice as clear as pale ones."""
    roots = (planes + 6).sqrt()
    level = roots - roots.mean((2, 3), keepdim=True)
    return level / ((level * level).mean((1, 2, 3), keepdim=True).sqrt() + 0.25)


class Locator(nn.Module):
    """A square in. For each anchor: its chance of the top face, that face's place, and the die's lie and kind."""

    example, free = torch.zeros(2, SQUARE, SQUARE, 4).byte(), ((0,), (0,))

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(4, 32, 2, 4), conv(32, 32, 2), Residual(32), conv(32, 64, 2), Residual(64), Residual(64),
            conv(64, 128, 1, 1), nn.Conv2d(128, 8 + len(KINDS), 1), nn.Flatten(2),
        )  # fmt: skip

    def forward(self, crops: Tensor) -> Tensor:
        planes = crops.permute(0, 3, 1, 2).float()
        outputs: Tensor = self.layers(torch.cat([_unlit(planes[:, :3]), planes[:, 3:] / 40 - 3.2], 1))
        return outputs


class _Round(nn.Module):
    """A convolution whose first and last columns are neighbours."""

    def __init__(
        self, before: int, after: int, kernel: tuple[int, int], stride: tuple[int, int] = (1, 1), spread: int = 1
    ) -> None:
        super().__init__()
        span = (kernel[1] - 1) * spread
        self._overlap = span // 2, span - span // 2 - (stride[1] - 1)
        self.conv = nn.Conv2d(before, after, kernel, stride, (int(kernel[0] > 1), 0), (1, spread), bias=False)
        self.norm = nn.BatchNorm2d(after)

    def forward(self, x: Tensor) -> Tensor:
        left, right = self._overlap
        return torch.relu(self.norm(self.conv(torch.cat([x[..., -left:], x, x[..., :right]][: 3 if right else 2], 3))))


class FaceNet(nn.Module):
    """Rings in. For each turn: each face's chance of standing that way up, the way to its middle, and the kind."""

    example, free = torch.zeros(2, RINGS, SPOKES, 3).byte(), ((0,), (0,))

    def __init__(self) -> None:
        super().__init__()
        self.near = nn.Sequential(_Round(3, 32, (4, 4), (2, 2)), _Round(32, 32, (3, 3)), _Round(32, 64, (3, 3), (2, 2)))
        self.wider = nn.Sequential(_Round(64, 64, (3, 3)), _Round(64, 64, (3, 3)))
        self.spoke = nn.Sequential(
            _Round(64, 96, (3, 3), (2, 1)), nn.Conv2d(96, 192, (4, 1), bias=False), nn.BatchNorm2d(192), nn.ReLU()
        )
        self.whole = nn.Sequential(_Round(192, 128, (1, 4)), _Round(128, 192, (1, 4), spread=4))
        self.head = nn.Sequential(conv(192, 192, 1, 1), nn.Conv2d(192, len(FACES) + 2 + len(KINDS), 1), nn.Flatten(2))

    def forward(self, crops: Tensor) -> Tensor:
        x = self.near(_unlit(crops.permute(0, 3, 1, 2).float()))
        x = self.spoke(x + self.wider(x))
        outputs: Tensor = self.head(x + self.whole(x))
        return outputs


def _run(net: Forward, pixels: Tensor) -> Tensor:
    with torch.autocast("cpu", torch.bfloat16, BFLOAT16):
        return net(pixels).float()


def _distance(guess: Tensor, truth: Tensor) -> Tensor:
    return functional.smooth_l1_loss(guess, truth, reduction="none", beta=0.03)


def detector_loss(net: Forward, batch: list[Tensor]) -> dict[str, Tensor]:
    tiles, places, truth = batch
    cells, hit = _run(net, tiles), truth > 0
    error = _distance(cells[:, 1:], places)
    placed = ((error[:, :2].sum(1) * 0.5 + error[:, 2] * 2) * hit).sum()
    return {"found": found_loss(cells[:, 0], truth), "place": placed / (hit.sum() + 1)}


def locator_loss(net: Forward, batch: list[Tensor]) -> dict[str, Tensor]:
    crops, kinds, truth = batch
    outputs, anchors = _run(net, crops), torch.tensor(ANCHORS)
    way = truth[:, :2, None] - torch.stack([anchors.real, anchors.imag])
    near = (way.square().sum(1) * -18).softmax(1) * _TOP_MATTERS[kinds][:, None]
    error = _distance(outputs[:, 1:8], torch.cat([way, truth[:, 2:, None].expand(-1, -1, len(anchors))], 1))
    return {
        "kind": functional.cross_entropy(outputs[:, 8:].mean(2), kinds, label_smoothing=0.002),
        "top": -(outputs[:, 0].log_softmax(1) * near).sum(1).mean(),
        "place": 5 * (error[:, :2].sum(1) * near).sum(1).mean(),
        "lie": 2 * (error[:, 2:].sum(1) * near).sum(1).mean(),
    }


def face_loss(net: Forward, batch: list[Tensor]) -> dict[str, Tensor]:
    crops, kinds, faces, truth = batch
    outputs, turns, known = _run(net, crops), torch.tensor(TURNS), faces != IGNORED
    chances = outputs[:, : len(FACES)].flatten(1).log_softmax(1).view(len(crops), len(FACES), -1)
    of_each = chances.logsumexp(2)
    own = (chances - of_each[..., None])[torch.arange(len(crops)), faces.clamp(min=0)]
    upright = ((truth[:, 2:3] * turns.real + truth[:, 3:] * turns.imag) * 25).softmax(1)
    way = (torch.complex(outputs[:, len(FACES)], outputs[:, len(FACES) + 1]) * turns).mean(1)
    return {
        "face": functional.cross_entropy(of_each, faces, ignore_index=IGNORED, label_smoothing=0.002),
        "turn": -0.4 * ((own * upright).sum(1) * (known & (faces < len(NUMERALS)))).mean(),
        "kind": 0.6 * functional.cross_entropy(outputs[:, -len(KINDS) :].mean(2), kinds, label_smoothing=0.002),
        "place": 2 * (_distance(torch.view_as_real(way), truth[:, :2]).sum(1) * known).mean(),
    }
