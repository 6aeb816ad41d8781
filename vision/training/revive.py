"""Turns a shipped net back into one that can be trained, so that it learns more in a fraction of the time."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from vision.pixels import Array
from vision.training.quantise import HALF

_USUAL_WEIGHT = 0.15  # what training from nothing settles at, so that a rate means the same either way


def revive(net: nn.Module, shipped: Path, sample: Tensor) -> None:
    """Give `net` the weights of `shipped`. Outputs that it has gained at the end of its head start at zero.

    Export folded each normalisation into its convolution. They are parted again by what the `sample` inputs show.
    """
    graph = onnx.load(shipped).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    stored |= {name.removesuffix(HALF): stored[name].astype(np.float32) for name in stored if name.endswith(HALF)}
    state = net.state_dict()
    for name in state.keys() & stored.keys():
        state[name].zero_()[: len(stored[name])] = torch.tensor(stored[name])
    layers = [layer for layer in net.modules() if isinstance(layer, nn.Conv2d | nn.BatchNorm2d)]
    nodes = (node for node in graph.node if node.op_type in ("Conv", "QLinearConv"))
    hooks = []
    for layer, following in zip(layers, [*layers[1:], None], strict=True):
        if isinstance(layer, nn.Conv2d):
            weights, bias = _weights([stored.get(name) for name in next(nodes).input], layer.weight.shape)
            layer.weight.data = torch.tensor(weights)
            if isinstance(following, nn.BatchNorm2d):
                hooks.append(_part(layer, following, torch.tensor(bias)))
            else:
                layer.bias = nn.Parameter(torch.tensor(bias))
    with torch.no_grad():
        net.eval()(sample)
    for hook in hooks:
        hook.remove()
    net.train()


def _weights(inputs: list[Array | None], shape: torch.Size) -> tuple[Array, Array]:
    """A convolution's weights and bias, out of 8 bits and with `fold_columns` undone."""
    known = [array for array in inputs if array is not None]
    if len(known) == 2:
        return known[0], known[1]
    in_scale, _, packed, scales, _, _, _, packed_bias = known
    weights, bias = packed * scales[:, None, None, None], packed_bias * scales * in_scale
    after, before, height, width = shape
    columns = weights.shape[1] // before
    if columns > 1:
        wide = weights[:after].reshape(after, columns, before, height, -1).transpose(0, 2, 3, 4, 1)
        weights = wide.reshape(after, before, height, -1)[..., columns - 1 : columns - 1 + width]
    return weights.astype(np.float32), bias[:after].astype(np.float32)


def _part(conv: nn.Conv2d, norm: nn.BatchNorm2d, bias: Tensor) -> torch.utils.hooks.RemovableHandle:
    """Set `norm`, when the sample reaches it, so that the pair does what the folded convolution did."""
    gain = conv.weight.data.square().mean((1, 2, 3)).sqrt().clamp(min=1e-8) / _USUAL_WEIGHT
    conv.weight.data /= gain[:, None, None, None]

    def calibrate(_: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        norm.running_var, norm.running_mean = torch.var_mean(inputs[0], (0, 2, 3))
        norm.weight.data = gain * (norm.running_var + norm.eps).sqrt()
        norm.bias.data = gain * norm.running_mean + bias

    return norm.register_forward_pre_hook(calibrate)
