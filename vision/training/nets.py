"""The three nets, and their export to ONNX."""

from pathlib import Path

import torch
from torch import Tensor, nn

from vision.cards.classify import CROP_HEIGHT, CROP_WIDTH
from vision.pixels import RANK_CLASSES, SUITS

OUTPUTS = (len(RANK_CLASSES), len(SUITS), 4, 2)  # rank, suit, correction to the pose, way to the card's middle


def _conv(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, int(kernel > 1), bias=False),
        nn.BatchNorm2d(after),
        nn.ReLU(inplace=True),
    )


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(_conv(channels, channels), *list(_conv(channels, channels))[:2])

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x + self.body(x))


class Detector(nn.Module):
    """Log brightness in; for each 4 x 4 cell, a score and a pose out."""

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            _conv(1, 16, 2, 4), _conv(16, 16, 2), _conv(16, 32, 2), _conv(32, 32), _Residual(32),
            _conv(32, 64, 1, 1), nn.Conv2d(64, 20, 1), nn.PixelShuffle(2),
        )  # fmt: skip

    def forward(self, x: Tensor) -> Tensor:
        cells: Tensor = self.layers(x)
        return cells


class Classifier(nn.Module):
    """Upright crops in, as the bytes that they are cut in; rank, suit and pose outputs out."""

    def __init__(self, large: bool) -> None:
        super().__init__()
        if large:
            body = [
                _conv(3, 32, 2, 4),
                _conv(32, 32),
                _conv(32, 64, 2),
                _Residual(64),
                _conv(64, 96, 2),
                _Residual(96),
                _conv(96, 96, 2),
            ]
        else:
            body = [
                _conv(3, 16, 2, 4),
                _conv(16, 32, 2),
                _conv(32, 32),
                _conv(32, 64, 2),
                _conv(64, 64),
                _conv(64, 64, 2),
            ]
        channels = 96 if large else 64
        self.body = nn.Sequential(*body, nn.Flatten(), nn.Linear(channels * 6, 128), nn.BatchNorm1d(128))
        self.head = nn.Linear(128, sum(OUTPUTS))

    def forward(self, crops: Tensor) -> Tensor:
        outputs: Tensor = self.head(torch.relu(self.body(_unlit(crops).permute(0, 3, 1, 2))))
        return outputs


def _unlit(crops: Tensor) -> Tensor:
    """Dividing each colour by its mean takes out the light's colour; dividing by the spread, its strength.

    It works on whole rows, as the runtime is slow along an axis of three.
    """
    rows = crops.float().reshape(-1, CROP_HEIGHT, CROP_WIDTH * 3)
    mean, square = (part.mean(1).reshape(-1, CROP_WIDTH, 3).mean(1, keepdim=True) for part in (rows, rows * rows))
    gain = 1 / (mean + 2)
    spread = ((square * gain - 2 * mean) * gain + 1).mean(2, keepdim=True).relu().sqrt() + 0.02
    return (rows * (gain / spread).repeat(1, 1, CROP_WIDTH) - 1 / spread).reshape(-1, CROP_HEIGHT, CROP_WIDTH, 3)


def export(net: nn.Module, path: Path) -> None:
    detector = isinstance(net, Detector)
    example = torch.zeros(1, 1, 64, 64) if detector else torch.zeros(2, CROP_HEIGHT, CROP_WIDTH, 3).byte()
    free = (2, 3) if detector else (0,)
    names = ["cells"] if detector else ["outputs"]
    torch.onnx.export(
        net.eval(),
        (example,),
        path,
        input_names=["pixels"],
        output_names=names,
        dynamic_axes={name: {axis: f"{name}{axis}" for axis in free} for name in ["pixels", *names]},
        opset_version=17,
        dynamo=False,
    )
    net.train()
