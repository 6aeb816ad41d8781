"""What turns gradients into steps."""

import torch
from torch import Tensor, nn

_DECAY = 0.04


def _rows(weights: Tensor) -> Tensor:
    """A convolution's weights as a matrix in the same memory, which has its channels last."""
    return weights.permute(0, 2, 3, 1).view(len(weights), -1)


class Optimisers:
    """AdamW; with `muon`, Muon for the inner convolutions, which then learn in fewer steps."""

    def __init__(self, net: nn.Module, muon: bool) -> None:
        weights = [p for p in net.parameters() if p.ndim > 1]
        inner, outer = (weights[1:-1], [weights[0], weights[-1]]) if muon else ([], weights)
        others = [p for p in net.parameters() if p.ndim == 1]
        self._matrices = [(p, _rows(p.detach())) for p in inner]
        groups = [{"params": outer}, {"params": others, "weight_decay": 0}]
        self.parts: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, weight_decay=_DECAY, fused=True)]
        if muon:
            matrices = [matrix for _, matrix in self._matrices]
            self.parts.append(torch.optim.Muon(matrices, weight_decay=_DECAY, adjust_lr_fn="match_rms_adamw"))

    def step(self, rate: float) -> None:
        for weights, matrix in self._matrices:
            assert weights.grad is not None
            matrix.grad = _rows(weights.grad)
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate
            part.step()
