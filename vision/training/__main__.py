"""Train the card and dice readers: `python -m vision.training WORK`."""

import argparse
import logging
import pickle
import time
import warnings
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import torch

from vision.cards.detect import Detectors
from vision.net import Net
from vision.training import batches, fit, nets
from vision.training.dice import stages as dice
from vision.training.dice.scenes import draw_shard as draw_dice
from vision.training.material import gather
from vision.training.quantise import halve, quantise
from vision.training.revive import revive
from vision.training.scenes import draw_shard as draw_cards

# Shards of scenes for the first stage, sample batches for the last, and optimiser steps for the rest.
STAGES = {"scenes": 168, "detector": 42_000, "giants": 14_000, "glance": 14_000, "study": 38_000, "pack": 40}
STAGES |= {"throws": 100, **dice.STEPS, "dice-pack": 20}
STAGES |= {"more-throws": 100, **dice.MORE_STEPS, "more-dice-pack": 20}
DETECTORS = "detector", "giants"
# Each has the scenes in a shard, and the seed of its first.
SHARDS = {"scenes": (draw_cards, 500, 0), "throws": (draw_dice, 250, 0), "more-throws": (draw_dice, 250, 10_000)}


def draw(work: Path, stage: str, shards: int) -> None:
    material, folder = gather(work / "material"), work / stage
    folder.mkdir(exist_ok=True)
    draw_shard, count, seed = SHARDS[stage]
    for number in range(shards):
        path = folder / f"{number:04}.pickle"
        if not path.exists():
            path.with_suffix(".part").write_bytes(pickle.dumps(draw_shard(material, seed + number, count)))
            path.with_suffix(".part").replace(path)
            fit.log.info("%s: shard %d of %d", stage, number + 1, shards)


def train(work: Path, stage: str, steps: int, start: Path | None) -> None:
    rng, scenes, target = np.random.default_rng(time.time_ns()), work / "scenes", work / f"{stage}.onnx"
    net: torch.nn.Module
    if stage in DETECTORS:
        net, loss = nets.Detector(), fit.detector_loss
        source = batches.detector_batches(scenes, rng, 32, giants=stage == "giants")
    else:
        sieve = Net(work / "glance.onnx") if stage == "study" else None
        net, loss = nets.Classifier(large=stage == "study"), fit.classifier_loss
        source = batches.classifier_batches(scenes, rng, 128, Detectors(work), sieve)
    if start or stage == "giants":  # which need not learn what an index is from nothing
        first = start / target.name if start else work / "detector.onnx"
        sample = np.concatenate([batch[0] for batch in islice(source, 8)])
        revive(net, first, torch.from_numpy(sample))
    fit.fit(net, source, loss, steps, target, rate=1e-3 if start else 3e-3)


def pack(work: Path, samples: int) -> None:
    """Write the nets to ship. The study stays in floating point: it runs seldom, and has the last word."""
    rng, scenes, models = np.random.default_rng(0), work / "scenes", work / "models"
    models.mkdir(exist_ok=True)
    for name in DETECTORS:
        tiles = islice(batches.detector_batches(scenes, rng, 32, giants=name == "giants"), samples)
        quantise(work / f"{name}.onnx", models / f"{name}.onnx", (tile[None] for batch in tiles for tile in batch[0]))
    crops = islice(batches.classifier_batches(scenes, rng, 128, Detectors(work), None), samples)
    quantise(work / "glance.onnx", models / "glance.onnx", (batch[0] for batch in crops))
    halve(work / "study.onnx", models / "study.onnx")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m vision.training", description=__doc__)
    parser.add_argument("work", type=Path, help="a folder for material, scenes, checkpoints and the finished nets")
    parser.add_argument("--stage", choices=STAGES, help="run one stage only")
    parser.add_argument("--length", type=int, help="shards, steps or batches, in place of the usual number")
    parser.add_argument("--start", type=Path, help="a folder of finished nets to train further, such as vision/models")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    warnings.simplefilter("ignore", DeprecationWarning)
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    for stage in [args.stage] if args.stage else STAGES:
        length = args.length or STAGES[stage]
        if stage in SHARDS:
            draw(args.work, stage, length)
        elif stage in dice.STEPS | dice.MORE_STEPS:
            dice.train(args.work, stage, length, args.start)
        elif stage.endswith("dice-pack"):
            dice.pack(args.work, stage, length)
        elif stage == "pack":
            pack(args.work, length)
        else:
            train(args.work, stage, length, args.start)


if __name__ == "__main__":
    main()
