"""Packs a trained net: into 8-bit convolutions, which run in about half the time, or into a smaller file."""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper, version_converter
from onnx.utils import Extractor
from onnxruntime.quantization import CalibrationMethod, QuantFormat, QuantType, quantize_static

from vision.pixels import Array

HALF = ".half"  # ends the name of weights that are stored in 16 bits


class _Samples:
    def __init__(self, batches: Iterable[Array]) -> None:
        self._batches = iter(batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": batch} for batch in self._batches), None)


def quantise(source: Path, target: Path, batches: Iterable[Array]) -> None:
    """`batches` are typical inputs, from which each layer's range is learned."""
    model = fold_columns(onnx.load(source))
    first, *_, last = _convolutions(model)
    _quantise(model, slice(first, last + 2), target, batches)


def quantise_bytes(source: Path, target: Path, batches: Iterable[Array], step: float, zero: int) -> None:
    """For a net that begins by making `(bytes - zero) * step`: its first convolution takes the bytes as they are."""
    model = onnx.load(source)
    first, *_, last = _convolutions(model)
    exact = {model.graph.node[first].input[0]: [{"scale": np.array(step, "f"), "zero_point": np.array(zero, "B")}]}
    _quantise(model, slice(first, last + 2), target, batches, TensorQuantOverrides=exact)
    model = onnx.load(target)
    cast, conv = (next(node for node in model.graph.node if node.op_type == op) for op in ("Cast", "QLinearConv"))
    conv.input[0] = cast.input[0]
    ends = [model.graph.input[0].name], [model.graph.output[0].name]
    onnx.save(Extractor(model).extract_model(*ends), target)


def quantise_within(source: Path, target: Path, batches: Iterable[Array]) -> None:
    """All but the first convolution and the last, which cost little and hold the faintest ink and the chances."""
    model = wrap_by_padding(onnx.load(source))
    _, second, *_, last = _convolutions(model)
    _quantise(model, slice(second, last), target, batches)


def halve(source: Path, target: Path) -> None:
    """Store the weights in 16 bits. The runtime widens them as it opens the net, so only the file is smaller."""
    model = onnx.load(source)
    for tensor in model.graph.initializer:
        if tensor.data_type == onnx.TensorProto.FLOAT and len(tensor.dims) > 1:
            name = tensor.name
            tensor.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(tensor).astype(np.float16), f"{name}{HALF}"))
            model.graph.node.insert(0, helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))
    onnx.save(model, target)


def _convolutions(model: onnx.ModelProto) -> list[int]:
    return [number for number, node in enumerate(model.graph.node) if node.op_type == "Conv"]


def _quantise(model: onnx.ModelProto, nodes: slice, target: Path, batches: Iterable[Array], **options: object) -> None:
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, prepared := Path(folder, "prepared.onnx"))
        quantize_static(
            prepared,
            target,
            _Samples(batches),
            QuantFormat.QOperator,
            nodes_to_quantize=[node.name for node in model.graph.node[nodes]],
            op_types_to_quantize=["Conv", "Relu", "Add", "Pad"],
            per_channel=True,
            reduce_range=True,  # full 8-bit weights overflow on an x86 without VNNI
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            calibrate_method=CalibrationMethod.Percentile,
            extra_options={"CalibPercentile": 99.999, **options},
        )


def wrap_by_padding(model: onnx.ModelProto) -> onnx.ModelProto:
    """The same net, with each joining of a picture to its own far columns as a padding, which can stay in 8 bits."""
    model = version_converter.convert_version(model, 19)
    graph = model.graph
    makers = {node.output[0]: node for node in graph.node}

    def constant(name: str) -> int:
        return int(numpy_helper.to_array(makers[name].attribute[0].t).item())

    for node in [node for node in graph.node if node.op_type == "Concat" and node.attribute[0].i == 3]:
        left, whole, *right = node.input
        pads = np.zeros(8, np.int64)
        pads[3], pads[7] = -constant(makers[left].input[1]), sum(constant(makers[end].input[2]) for end in right)
        graph.initializer.append(numpy_helper.from_array(pads, f"{node.name}.pads"))
        node.CopyFrom(helper.make_node("Pad", [whole, f"{node.name}.pads"], node.output, node.name, mode="wrap"))
        for end in left, *right:
            for name in *makers[end].input[1:], end:
                graph.node.remove(makers[name])
    return model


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
