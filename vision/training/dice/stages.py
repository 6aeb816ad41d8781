"""The stages that make the dice nets. A second round trains the one that names faces further, on fresh scenes."""

import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import torch

from vision.dice.detect import LOG_STEP, LOG_ZERO, Detector
from vision.training import fit
from vision.training.batches import Batch
from vision.training.dice import batches, nets
from vision.training.quantise import quantise_bytes, quantise_within
from vision.training.revive import revive

# Optimiser steps
STEPS = {"dice-detector": 38_000, "dice-locator": 52_000, "dice-faces": 42_000}
MORE = "more-"  # begins the name of each stage of the second round
MORE_STEPS = {f"{MORE}dice-faces": 18_000}


def _parts(work: Path, stage: str, rng: np.random.Generator) -> tuple[torch.nn.Module, fit.Loss, Iterator[Batch]]:
    throws, found = work / (f"{MORE}throws" if stage in MORE_STEPS else "throws"), work / "dice-detector.onnx"
    if stage == "dice-detector":
        return nets.Detector(), nets.detector_loss, batches.detector_batches(throws, rng, 32)
    detector = Detector(found) if found.exists() else None
    if stage == "dice-locator":
        return nets.Locator(), nets.locator_loss, batches.locator_batches(throws, rng, 128, detector)
    return nets.FaceNet(), nets.face_loss, batches.face_batches(throws, rng, 128, detector)


def train(work: Path, stage: str, steps: int, start: Path | None) -> None:
    net, loss, source = _parts(work, stage, np.random.default_rng(time.time_ns()))
    start = work / "models" if stage in MORE_STEPS else start
    if start:
        sample = np.concatenate([one[0] for one in islice(source, 8)])
        revive(net, start / f"{stage.removeprefix(MORE)}.onnx", torch.from_numpy(sample))
    fit.fit(net, source, loss, steps, work / f"{stage}.onnx", rate=2e-3 if start else 5e-3, muon=True)


def pack(work: Path, stage: str, samples: int) -> None:
    """Writes the nets of that round in 8 bits."""
    models, rng = work / "models", np.random.default_rng(0)
    models.mkdir(exist_ok=True)
    for name in MORE_STEPS if stage.startswith(MORE) else STEPS:
        source, target = work / f"{name}.onnx", models / f"{name.removeprefix(MORE)}.onnx"
        inputs = (batch[0] for batch in islice(_parts(work, name, rng)[2], samples))
        if name == "dice-detector":
            quantise_bytes(source, target, (tile[None] for tiles in inputs for tile in tiles), LOG_STEP, LOG_ZERO)
        else:
            quantise_within(source, target, inputs)
