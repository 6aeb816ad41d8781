"""The card nets, the layers that all nets share, and export to ONNX."""

from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from vision.cards.classify import CROP_HEIGHT, CROP_WIDTH
from vision.pixels import RANK_CLASSES, SUITS

OUTPUTS = (len(RANK_CLASSES), len(SUITS), 4, 2)  # rank, suit, correction to the pose, way to the card's middle
_SAME_COLOUR = torch.eye(3).repeat(CROP_WIDTH, CROP_WIDTH) / CROP_WIDTH  # gives each place of a row its colour's mean


def conv(before: int, after: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(before, after, kernel, stride, int(kernel > 1), bias=False),
        nn.BatchNorm2d(after),
        nn.ReLU(inplace=True),
    )


class Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.body = nn.Sequential(conv(channels, channels), *list(conv(channels, channels))[:2])

    def forward(self, x: Tensor) -> Tensor:
        return torch.relu(x + self.body(x))


class Detector(nn.Module):
    """Log brightness in; for each 4 x 4 cell, a score and a pose out.

    The cells come in squares of four, as `pixel_shuffle` takes them. The runtime would be slow to shuffle them all.
    """

    example, free = torch.zeros(1, 1, 64, 64), ((2, 3), (2, 3))

    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            conv(1, 16, 2, 4), conv(16, 16, 2), conv(16, 32, 2), conv(32, 32), Residual(32),
            conv(32, 64, 1, 1), nn.Conv2d(64, 20, 1),
        )  # fmt: skip

    def forward(self, x: Tensor) -> Tensor:
        cells: Tensor = self.layers(x)
        return cells


class Classifier(nn.Module):
    """Upright crops in, as the bytes that they are cut in; rank, suit and pose outputs out."""

    example, free = torch.zeros(2, CROP_HEIGHT, CROP_WIDTH, 3).byte(), ((0,), (0,))

    def __init__(self, large: bool) -> None:
        super().__init__()
        if large:
            body = [
                conv(3, 32, 2, 4),
                conv(32, 32),
                conv(32, 64, 2),
                Residual(64),
                conv(64, 96, 2),
                Residual(96),
                conv(96, 96, 2),
            ]
        else:
            body = [
                conv(3, 16, 2, 4),
                conv(16, 32, 2),
                conv(32, 32),
                conv(32, 64, 2),
                conv(64, 64),
                conv(64, 64, 2),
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
    with torch.autocast("cpu", enabled=False):
        even = rows / (rows.mean(1, keepdim=True) @ _SAME_COLOUR + 2) - 1
    spread = (even * even).mean((1, 2), keepdim=True).sqrt() + 0.02
    return (even / spread).reshape(-1, CROP_HEIGHT, CROP_WIDTH, 3)


def export(net: Any, path: Path) -> None:
    """A net has an `example` of its input, and the axes of its input and output that are `free` to vary."""
    names = "pixels", "outputs"
    torch.onnx.export(
        net.eval(),
        (net.example,),
        path,
        input_names=names[:1],
        output_names=names[1:],
        dynamic_axes={
            name: {axis: f"{name}{axis}" for axis in free} for name, free in zip(names, net.free, strict=True)
        },
        opset_version=17,
        dynamo=False,
    )
    net.train()
