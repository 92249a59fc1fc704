"""The LiteRT ops that Arm's converter leaves or gets wrong, as `onnx.*` nodes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from . import mlir_text
from .litert_graph import Graph
from .mlir_text import Function, Value
from .model import Array, FrontEndError, Shape

_OPSET = 21
_ACTIVATIONS = {1: (0, np.inf), 2: (-1, 1), 3: (0, 6)}  # Fused RELU, RELU_N1_TO_1 and RELU6.
_TANH = 4


class Op:
    """One op, and the function that computes it from those of its inputs that are no constants."""

    def __init__(self, graph: Graph, op: Any, layer: str, function: Function, types: Sequence[str]) -> None:
        """`types` are those that the converter gave to these inputs and then to the results."""
        self.graph, self.op, self.options, self.layer, self.function = (
            graph,
            op,
            op.builtinOptions,
            layer,
            function,
        )
        tensors = [*variable_inputs(graph, op), *op.outputs]
        self.types = dict(zip(tensors, types, strict=True))
        self.values = {x: function.argument(self.types[x]) for x in variable_inputs(graph, op)}
        self.shape = graph.shape(op.outputs[0])

    def refuse(self, reason: str) -> FrontEndError:
        where, kind = f"{self.graph.where}: {self.layer}", self.graph.kind(self.op)
        return FrontEndError(f"{where}: error: cannot compile this {kind}: {reason}")

    def node(
        self,
        op: str,
        operands: Sequence[Value | Array | None],
        type: str | Shape | None = None,
        **attributes: Any,
    ) -> Value:
        """`type` is the result's, or its shape if it has the elements of the first operand."""
        given = [self.function.constant(x) if isinstance(x, np.ndarray) else x for x in operands]
        assert given[0]
        if not isinstance(type, str):
            type = _retyped(given[0].type, self.shape if type is None else type)
        return self.function.node(op, given, [type], attributes | {"opset": _OPSET}, self.layer)[0]

    def stored(self, index: int) -> Value:
        tensor = self.op.inputs[index]
        return self.values.get(tensor) or self.function.constant(np.asarray(self.graph.data(tensor)))

    def setting(self, index: int) -> Array:
        if (data := self.graph.data(self.op.inputs[index])) is None:
            raise self.refuse(f"its input {index} must be a constant")
        return data

    def real(self, index: int) -> Value:
        """An input, as floats if it is quantised."""
        tensor, value = self.op.inputs[index], self.stored(index)
        if not self.graph.grid(tensor):
            return value
        axis = self.graph.main.tensors[tensor].quantization.quantizedDimension
        return self.node(
            "DequantizeLinear",
            [value, *self.grid(tensor, value.type)],
            _floats(self.graph.shape(tensor)),
            axis=axis,
        )

    def result(self, value: Value) -> Value:
        """What the op gives, from `value` as `real` would give it."""
        tensor = self.op.outputs[0]
        if not self.graph.grid(tensor):
            return value
        return self.node(
            "QuantizeLinear", [value, *self.grid(tensor, self.types[tensor])], self.types[tensor]
        )

    def activated(self, value: Value) -> Value:
        code = getattr(self.options, "fusedActivationFunction", 0)
        if code in _ACTIVATIONS:
            low, high = map(float, _ACTIVATIONS[code])
            return self.node("Clip", [value], min=low, max=high)
        if code and code != _TANH:
            raise self.refuse("its fused activation is unknown")
        return self.node("Tanh", [value]) if code else value

    def grid(self, tensor: int, type: str) -> list[Array]:
        grid = self.graph.grid(tensor)
        assert grid
        scales, zeros = grid
        # The converter holds quantised uint8 as int8.
        element = self.graph.element(tensor).replace("int4", "int8")
        if element == "uint8" and not type.endswith("ui8>"):
            return [scales, (zeros - 128).astype(np.int8)]
        return [scales, np.resize(zeros, scales.shape).astype(element)]


def _floats(shape: Shape) -> str:
    return mlir_text.tensor_type(shape, np.dtype(np.float32))


def _retyped(type: str, shape: Shape) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{type.removeprefix('tensor<').rpartition('x')[2]}"


def variable_inputs(graph: Graph, op: Any) -> list[int]:
    return list(dict.fromkeys(int(x) for x in op.inputs if x >= 0 and graph.data(x) is None))


def _same_as(name: str, **attributes: Any) -> Callable[[Op], list[Value]]:
    def build(op: Op) -> list[Value]:
        operands = [op.real(index) for index in range(len(op.op.inputs))]
        return [op.result(op.activated(op.node(name, operands, **attributes)))]

    return build


def _cast(op: Op) -> list[Value]:
    """It ignores scales, and a float saturates."""
    (source,), (target,) = op.op.inputs, op.op.outputs
    value, wide = op.stored(0), mlir_text.tensor_type(op.shape, np.dtype(np.int32))

    def is_shifted(tensor: int) -> bool:
        return op.graph.element(tensor) == "uint8" and not op.types.get(tensor, "ui8>").endswith("ui8>")

    if op.graph.element(source).startswith("float") and op.graph.element(target) in (
        "int8",
        "int16",
        "uint8",
        "uint16",
    ):
        limits = np.iinfo(op.graph.element(target))
        value = op.node("Clip", [value], min=float(limits.min), max=float(limits.max))
    for tensor, offset in (source, 128), (target, -128):
        if is_shifted(tensor):
            value = op.node("Add", [op.node("Cast", [value], wide), np.array(offset, np.int32)])
    return [op.node("Cast", [value], op.types[target])]


def _resize_nearest(op: Op) -> list[Value]:
    value, shape = op.stored(0), list(op.graph.shape(op.op.inputs[0]))
    corners, centres = (
        bool(op.options and getattr(op.options, key)) for key in ("alignCorners", "halfPixelCenters")
    )
    picks = []
    for size, count in zip(shape[1:3], op.shape[1:3], strict=True):
        shrink = corners and count > 1
        step = np.float32(size - shrink) / np.float32(count - shrink)
        at = (np.arange(count, dtype=np.float32) + centres / 2) * step
        picks.append(np.minimum(np.floor(at.astype(float) + corners / 2), size - 1).astype(np.int32))
    if all(
        np.array_equal(indices, np.arange(size).repeat(len(indices) // size))
        for indices, size in zip(picks, shape[1:3], strict=True)
    ):
        settings = {"coordinate_transformation_mode": "half_pixel", "nearest_mode": "round_prefer_ceil"}
        return [op.node("Resize", [value], mode="nearest", sizes=list(op.shape), **settings)]
    for axis, indices in enumerate(picks, 1):
        shape[axis] = len(indices)
        value = op.node("Gather", [value, indices], tuple(shape), axis=axis)
    return [value]


def _resize_bilinear(op: Op) -> list[Value]:
    mapping = "align_corners" if op.options and op.options.alignCorners else "asymmetric"
    mapping = "half_pixel" if op.options and op.options.halfPixelCenters else mapping
    return [
        op.result(
            op.node(
                "Resize", [op.real(0)], mode="linear", coordinate_transformation_mode=mapping, sizes=op.shape
            )
        )
    ]


def _embedding(op: Op) -> list[Value]:
    table = op.op.inputs[1]
    if not op.graph.grid(table) or op.graph.grid(op.op.outputs[0]):
        return [op.node("Gather", [op.stored(1), op.stored(0)], axis=0)]
    return [op.node("Gather", [op.real(1), op.stored(0)], axis=0)]


def _rsqrt(op: Op) -> list[Value]:
    return [op.result(op.node("Reciprocal", [op.node("Sqrt", [op.real(0)])]))]


def _floor_div(op: Op) -> list[Value]:
    a, b = op.real(0), op.real(1)
    if a.type.endswith("f32>"):
        return [op.result(op.node("Floor", [op.node("Div", [a, b])]))]
    return [op.node("Div", [op.node("Sub", [a, op.node("Mod", [a, b], fmod=0)]), b])]


def _softmax(op: Op) -> list[Value]:
    scaled = op.node("Mul", [op.real(0), np.array(op.options.beta, np.float32)])
    return [op.result(op.node("Softmax", [scaled], axis=-1))]


def _concatenation(op: Op) -> list[Value]:
    return _same_as("Concat", axis=op.options.axis)(op)


def _not_equal(op: Op) -> list[Value]:
    return [op.node("Not", [_comparison("Equal")(op)[0]])]


def _comparison(name: str) -> Callable[[Op], list[Value]]:
    return lambda op: [op.node(name, [op.real(0), op.real(1)], op.types[op.op.outputs[0]])]


def _cumsum(op: Op) -> list[Value]:
    flags: dict[str, Any] = {key: int(getattr(op.options, key, 0)) for key in ("exclusive", "reverse")}
    return [op.node("CumSum", [op.stored(0)], axis=op.setting(1), **flags)]


def _strided_slice(op: Op) -> list[Value]:
    options, shape = op.options, op.graph.shape(op.op.inputs[0])
    if options.ellipsisMask or options.newAxisMask or options.shrinkAxisMask or options.offset:
        raise op.refuse("it runs backwards, and also adds, drops or skips axes")
    steps = op.setting(3)
    starts = [
        (size - 1) * (step < 0) if options.beginMask >> axis & 1 else start
        for axis, (start, step, size) in enumerate(zip(op.setting(1), steps, shape, strict=False))
    ]
    return [op.node("Slice", [op.stored(0)], starts=starts, steps=steps)]


def _integer_lstm(op: Op) -> list[Value]:
    """The products are integers. The gates are floats, which round to each state's grid after each step."""
    graph, inputs = op.graph, op.op.inputs
    (batch, width), axis = graph.shape(inputs[18]), 0 if op.options.timeMajor else 1
    state, sums = (batch, width), (batch, 4 * width)
    grids = {index: op.grid(inputs[index], op.stored(index).type) for index in (0, 18, 19)}

    def product(x: Value, source: int, first: int, shape: Shape) -> Value:
        tensors = inputs[first : first + 4]
        weights = np.concatenate([np.asarray(graph.data(w)) for w in tensors]).T
        scales = np.concatenate([np.resize((graph.grid(w) or [1])[0], width) for w in tensors])
        type = mlir_text.tensor_type(shape, np.dtype(np.int32))
        y = op.node("Cast", [op.node("MatMulInteger", [x, weights, grids[source][1]], type)], _floats(shape))
        return op.node("Mul", [y, scales * grids[source][0]], shape)

    def part(x: Value, along: int, start: int, shape: Shape) -> Value:
        return op.node("Slice", [x], shape, axes=[along], starts=[start], ends=[start + shape[along]])

    def rounded(x: Value, index: int) -> Value:
        return op.node("QuantizeLinear", [x, *grids[index]], op.stored(index).type)

    def real(cell: Value) -> Value:
        return op.node("DequantizeLinear", [cell, *grids[19]], _floats(state))

    every = (*op.shape[:2], 4 * width)
    bias = np.concatenate([graph.floats(b) for b in inputs[12:16]])
    terms = op.node("Add", [product(op.stored(0), 0, 1, every), bias], every)
    hidden, cell, results = op.stored(18), op.stored(19), []
    one = [1 if along == axis else size for along, size in enumerate(op.shape[:2])]
    for step in range(op.shape[axis]):
        own = op.node("Reshape", [part(terms, axis, step, (*one, 4 * width))], sums)
        total = op.node("Add", [own, product(hidden, 18, 5, sums)], sums)
        enters, stays, new, shows = (
            op.node("Tanh" if gate == 2 else "Sigmoid", [part(total, 1, gate * width, state)], state)
            for gate in range(4)
        )
        kept = op.node(
            "Add", [op.node("Mul", [stays, real(cell)], state), op.node("Mul", [enters, new], state)], state
        )
        if (limit := op.options.cellClip) > 0:
            kept = op.node("Clip", [kept], state, min=-limit, max=limit)
        cell = rounded(kept, 19)
        hidden = rounded(op.node("Mul", [shows, op.node("Tanh", [real(cell)], state)], state), 18)
        results.append(op.node("Reshape", [hidden], (*one, width)))
    return [op.node("Concat", results, axis=axis), hidden, cell]


def _lstm(op: Op) -> list[Value]:
    graph, inputs, options = op.graph, op.op.inputs, op.options
    way_out = "convert the model with this layer unrolled, as LiteRT Torch does; or export it to ONNX"
    if (
        inputs[1] < 0
        or any(x >= 0 for x in (*inputs[16:18], *inputs[20:]))
        or options.fusedActivationFunction != _TANH
    ):
        raise op.refuse(f"it has coupled gates, a projection, a layer norm or no tanh: {way_out}")
    if graph.grid(inputs[0]):
        if graph.element(inputs[0]) != "int8" or inputs[9] >= 0:
            raise op.refuse(f"it computes on integers, and has peepholes or is not int8: {way_out}")
        return _integer_lstm(op)

    def gates(first: int, order: Sequence[int] = (0, 3, 1, 2)) -> Array:
        """From input, forget, cell and output to ONNX's order."""
        return np.concatenate([graph.floats(inputs[first + gate]) for gate in order])[None]

    batch, width = graph.shape(inputs[18])
    steps = op.shape[0 if options.timeMajor else 1]
    state = (1, batch, width) if options.timeMajor else (batch, 1, width)
    constants = [gates(1), gates(5), np.concatenate([gates(12), np.zeros_like(gates(12))], 1)]
    operands: list[Value | None] = [op.stored(0), *map(op.function.constant, constants), None]
    operands += [op.node("Reshape", [op.stored(index)], state) for index in (18, 19)]
    operands.append(op.function.constant(gates(9, (0, 2, 1))) if inputs[9] >= 0 else None)
    sequence = (steps, 1, batch, width) if options.timeMajor else (batch, steps, 1, width)
    settings = {"layout": int(not options.timeMajor)} | (
        {"cell_clip": options.cellClip} if options.cellClip > 0 else {}
    )
    results = op.function.node(
        "LSTM", operands, [_floats(x) for x in (sequence, state, state)], settings, op.layer
    )
    return [
        op.node("Reshape", [y], graph.shape(tensor)) for y, tensor in zip(results, op.op.outputs, strict=True)
    ]


_BUILDERS: dict[str, Callable[[Op], list[Value]]] = {
    "CAST": _cast,
    "CUMSUM": _cumsum,
    "DIV": _same_as("Div"),
    "EMBEDDING_LOOKUP": _embedding,
    "FLOOR_DIV": _floor_div,
    "FLOOR_MOD": _same_as("Mod", fmod=0),
    "LOG_SOFTMAX": _same_as("LogSoftmax", axis=-1),
    "PRELU": _same_as("PRelu"),
    "RESIZE_NEAREST_NEIGHBOR": _resize_nearest,
    "ROUND": _same_as("Round"),
    "RSQRT": _rsqrt,
    "SQRT": _same_as("Sqrt"),
    "UNIDIRECTIONAL_SEQUENCE_LSTM": _lstm,
}
_FOR_INTEGERS: dict[str, Callable[[Op], list[Value]]] = {
    "ABS": _same_as("Abs"),
    "EQUAL": _comparison("Equal"),
    "GREATER": _comparison("Greater"),
    "GREATER_EQUAL": _comparison("GreaterOrEqual"),
    "L2_NORMALIZATION": _same_as("LpNormalization", axis=-1, p=2),
    "LESS": _comparison("Less"),
    "LESS_EQUAL": _comparison("LessOrEqual"),
    "NOT_EQUAL": _not_equal,
}


def builder_of(graph: Graph, op: Any) -> Callable[[Op], list[Value]] | None:
    """What builds `op`, unless it is the converter's."""
    kind = graph.kind(op)
    if op.inputs is None or not variable_inputs(graph, op):
        return None
    grids = [
        grid and (grid[0].tolist(), grid[1].tolist())
        for x in (*op.inputs, *op.outputs)
        if x >= 0
        for grid in [graph.grid(x)]
    ]
    if kind == "QUANTIZE" and not grids[0]:
        return lambda own: [own.result(own.stored(0))]
    if kind == "CONCATENATION" and any(grid != grids[0] for grid in grids):
        return _concatenation
    if kind == "RESIZE_BILINEAR" and not grids[0]:
        return _resize_bilinear
    if kind == "SOFTMAX" and (not grids[0] or op.builtinOptions.beta != 1):
        return _softmax
    if kind == "STRIDED_SLICE" and (steps := graph.data(op.inputs[3])) is not None and (steps < 0).any():
        return _strided_slice
    return _BUILDERS.get(kind) or (_FOR_INTEGERS.get(kind) if grids[0] else None)
