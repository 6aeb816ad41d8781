"""Turns a trained net's convolutions into 8-bit ones, which run in about half the time."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnxruntime.quantization import CalibrationMethod, QuantFormat, QuantType, quantize_static

from vision.pixels import Array


class _Samples:
    def __init__(self, batches: Iterable[Array]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": batch} for batch in self._batches), None)


def quantise(source: Path, target: Path, batches: Iterable[Array]) -> None:
    """`batches` are typical inputs, from which each layer's range is learned."""
    with tempfile.TemporaryDirectory() as folder:
        folded = Path(folder, "folded.onnx")
        model = fold_columns(onnx.load(source))
        onnx.save(model, folded)
        graph = model.graph
        first, *_, last = (number for number, node in enumerate(graph.node) if node.op_type == "Conv")
        quantize_static(
            folded,
            target,
            _Samples(batches),
            QuantFormat.QOperator,
            nodes_to_quantize=[node.name for node in graph.node[first : last + 2]],
            op_types_to_quantize=["Conv", "Relu", "Add"],
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on an x86 without VNNI
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            calibrate_method=CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": 99.999},
        )


def fold_columns(model: onnx.ModelProto) -> onnx.ModelProto:
    """The same net, with each four columns of its picture taken as the channels of one.

    The runtime's quick 8-bit kernels need a multiple of four channels, and a picture has one or three.
    Each of the first two convolutions halves the width, so after them nothing differs.
    """
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    first, second, *_ = (node for node in graph.node if node.op_type == "Conv")
    colours = stored[first.input[1]].dims[1]
    for node, columns in ((first, 4), (second, 2)):
        weights, bias = (numpy_helper.to_array(stored[name]) for name in node.input[1:])
        weights = _fold(weights, columns)
        for name, array in zip(node.input[1:], (weights, np.tile(bias, columns // 2)), strict=True):
            stored[name].CopyFrom(numpy_helper.from_array(array, name))
        shape = {"kernel_shape": weights.shape[2:], "strides": (2, 1), "pads": (1, 1, 1, weights.shape[3] - 2)}
        del node.attribute[:]
        node.attribute.extend(helper.make_attribute(key, value) for key, value in shape.items())
    graph.initializer.append(numpy_helper.from_array(np.array([0, 0, -1, 4 * colours]), "in_fours"))
    folding = [
        helper.make_node("Transpose", [first.input[0]], ["interleaved"], perm=(0, 2, 3, 1)),
        helper.make_node("Reshape", ["interleaved", "in_fours"], ["fours"]),
        helper.make_node("Transpose", ["fours"], ["folded"], perm=(0, 3, 1, 2)),
    ]
    first.input[0], place = "folded", list(graph.node).index(first)
    for node in reversed(folding):
        graph.node.insert(place, node)
    return model


def _fold(weights: Array, columns: int) -> Array:
    """Weights of stride 2 and padding 1, for an input with `columns` columns in each, and an output with half that."""
    after, before, height, width = weights.shape
    wide = np.zeros((columns // 2, after, before, height, 3 * columns), np.float32)
    for output in range(columns // 2):
        start = columns + 2 * output - 1
        wide[output, ..., start : start + width] = weights
    by_column = wide.reshape(-1, before, height, 3, columns).transpose(0, 4, 1, 2, 3)
    folded: Array = by_column.reshape(len(by_column), columns * before, height, 3)
    return folded if folded[..., 2].any() else folded[..., :2]
