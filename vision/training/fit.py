"""The training loop, which checkpoints and resumes, and each net's loss."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.pixels import NOTHING, RANK_CLASSES
from vision.training.batches import IGNORED, Batch
from vision.training.nets import OUTPUTS, export
from vision.training.optimisers import BFLOAT16, Optimisers

log = logging.getLogger(__name__)
Loss = Callable[[Callable[[Tensor], Tensor], list[Tensor]], dict[str, Tensor]]
_CHECKPOINT_EVERY = 500


def found_loss(score: Tensor, truth: Tensor) -> Tensor:
    hit = (truth > 0).float()
    missed_by = (score.sigmoid() - hit).abs().detach()
    # Empty table is nearly every cell: those already near zero count for little.
    weight = (truth >= 0) * (hit + (1 - hit) * missed_by.sqrt())
    return functional.binary_cross_entropy_with_logits(score, hit, weight, reduction="sum") / (hit.sum() + 1)


def detector_loss(net: Callable[[Tensor], Tensor], batch: list[Tensor]) -> dict[str, Tensor]:
    tiles, poses, truth = batch
    with torch.autocast("cpu", torch.bfloat16, BFLOAT16):
        cells = functional.pixel_shuffle(net(tiles.contiguous(memory_format=torch.channels_last)), 2)
    hit = truth > 0
    error = functional.smooth_l1_loss(cells[:, 1:].float(), poses, reduction="none", beta=0.1)
    posed = ((error[:, :2].sum(1) * 0.5 + error[:, 2:].sum(1)) * hit).sum()
    return {"found": found_loss(cells[:, 0].float(), truth), "pose": 1.5 * posed / (hit.sum() + 1)}


def _distance(guess: Tensor, truth: Tensor) -> Tensor:
    return functional.smooth_l1_loss(guess, truth, reduction="none", beta=0.05)


def classifier_loss(net: Callable[[Tensor], Tensor], batch: list[Tensor]) -> dict[str, Tensor]:
    crops, ranks, suits, corrections = batch
    with torch.autocast("cpu", torch.bfloat16, BFLOAT16):
        outputs = net(crops)
    rank, suit, correction, inward = outputs.float().split(list(OUTPUTS), 1)
    index = (ranks != RANK_CLASSES.index(NOTHING))[:, None]
    return {
        "rank": functional.cross_entropy(rank, ranks, label_smoothing=0.002),
        "suit": functional.cross_entropy(suit, suits, ignore_index=IGNORED, label_smoothing=0.002),
        "pose": 4 * (_distance(correction, corrections[:, :4]) * index).mean(),
        "inward": 0.7 * (_distance(inward, corrections[:, 4:]) * index).mean(),
    }


def fit(
    net: nn.Module, batches: Iterator[Batch], loss: Loss, steps: int, target: Path, rate: float, muon: bool = False
) -> None:
    """Train up to `steps`, writing `target` and a checkpoint beside it as it goes.

    The rate is level until the last third, so a run can be resumed with more steps.
    """
    net.to(memory_format=torch.channels_last)
    optimisers = Optimisers(net, muon)
    checkpoint, done = target.with_suffix(".pt"), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        net.load_state_dict(saved["net"])
        for part, state in zip(optimisers.parts, saved["optimisers"], strict=True):
            part.load_state_dict(state)
        done = saved["step"]
    compiled, totals, started = torch.compile(net), dict[str, float](), time.monotonic()
    for step in range(done + 1, steps + 1):
        fading = min(1, 3 * (1 - step / steps))
        parts = loss(compiled, [torch.from_numpy(part) for part in next(batches)])
        net.zero_grad()
        torch.stack(list(parts.values())).sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 4, foreach=True)
        optimisers.step(rate * min(1, step / 200) * (0.005 + 0.995 * math.sin(fading * math.pi / 2) ** 2))
        totals = {name: totals.get(name, 0) + part.item() / _CHECKPOINT_EVERY for name, part in parts.items()}
        if step % _CHECKPOINT_EVERY == 0 or step == steps:
            states = [part.state_dict() for part in optimisers.parts]
            torch.save({"net": net.state_dict(), "optimisers": states, "step": step}, checkpoint)
            export(net, target.with_suffix(".part"))
            target.with_suffix(".part").replace(target)
            losses = " ".join(f"{name} {total:.3f}" for name, total in totals.items())
            log.info("%s: step %d of %d, %.0f s, %s", target.stem, step, steps, time.monotonic() - started, losses)
            totals = {}
