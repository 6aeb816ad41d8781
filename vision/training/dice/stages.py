"""The stages that make the dice nets."""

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


def _parts(work: Path, stage: str, rng: np.random.Generator) -> tuple[torch.nn.Module, fit.Loss, Iterator[Batch]]:
    throws, found = work / "throws", work / "dice-detector.onnx"
    if stage == "dice-detector":
        return nets.Detector(), nets.detector_loss, batches.detector_batches(throws, rng, 32)
    detector = Detector(found) if found.exists() else None
    if stage == "dice-locator":
        return nets.Locator(), nets.locator_loss, batches.locator_batches(throws, rng, 128, detector)
    return nets.FaceNet(), nets.face_loss, batches.face_batches(throws, rng, 128, detector)


def train(work: Path, stage: str, steps: int, start: Path | None) -> None:
    net, loss, source = _parts(work, stage, np.random.default_rng(time.time_ns()))
    if start:
        revive(net, start / f"{stage}.onnx", torch.from_numpy(np.concatenate([one[0] for one in islice(source, 8)])))
    fit.fit(net, source, loss, steps, work / f"{stage}.onnx", rate=2e-3 if start else 5e-3, muon=True)


def pack(work: Path, samples: int) -> None:
    models = work / "models"
    models.mkdir(exist_ok=True)
    some = islice(batches.detector_batches(work / "throws", np.random.default_rng(0), 32), samples)
    tiles = (tile[None] for batch in some for tile in batch[0])
    quantise_bytes(work / "dice-detector.onnx", models / "dice-detector.onnx", tiles, LOG_STEP, LOG_ZERO)
    for name in "dice-locator", "dice-faces":
        some = islice(_parts(work, name, np.random.default_rng(0))[2], samples)
        quantise_within(work / f"{name}.onnx", models / f"{name}.onnx", (batch[0] for batch in some))
