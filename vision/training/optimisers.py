"""What turns gradients into steps."""

import torch
from torch import Tensor, nn

BFLOAT16 = torch.cpu._is_avx512_bf16_supported()  # where it is emulated, it is slower than plain floats
_DECAY = 0.04


class _Muon(torch.optim.Optimizer):
    """Keller Jordan's method: each step is the momentum, with its singular values brought near 1.

    PyTorch's own works in bfloat16 alone, which triples the time of training on a processor that emulates that.
    """

    def __init__(self, weights: list[nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0})

    def step(self) -> None:
        rate = self.param_groups[0]["lr"]
        for weights in self.param_groups[0]["params"]:
            momentum = self.state[weights].setdefault("momentum", torch.zeros_like(weights)).lerp_(weights.grad, 0.05)
            rows = _levelled(weights.grad.lerp(momentum, 0.95).flatten(1))
            as_adam = 0.2 * max(rows.shape) ** 0.5  # so that one rate serves both
            weights.data.mul_(1 - rate * _DECAY).sub_(rows.reshape(weights.shape), alpha=rate * as_adam)


def _levelled(rows: Tensor) -> Tensor:
    if len(rows) > rows.shape[1]:
        return _levelled(rows.T).T
    rows = (rows / (rows.norm() + 1e-7)).to(torch.bfloat16 if BFLOAT16 else torch.float32)
    for _ in range(5):
        square = rows @ rows.T
        rows = 3.4445 * rows + (2.0315 * square @ square - 4.775 * square) @ rows
    return rows.float()


class Optimisers:
    """AdamW; with `muon`, Muon for the inner convolutions, which then learn in fewer steps."""

    def __init__(self, net: nn.Module, muon: bool) -> None:
        weights = [p for p in net.parameters() if p.ndim > 1]
        inner, outer = (weights[1:-1], [weights[0], weights[-1]]) if muon else ([], weights)
        others = [p for p in net.parameters() if p.ndim == 1]
        groups = [{"params": outer}, {"params": others, "weight_decay": 0}]
        self.parts: list[torch.optim.Optimizer] = [torch.optim.AdamW(groups, weight_decay=_DECAY, fused=True)]
        if muon:
            self.parts.append(_Muon(inner))

    def step(self, rate: float) -> None:
        for part in self.parts:
            for group in part.param_groups:
                group["lr"] = rate
            part.step()
