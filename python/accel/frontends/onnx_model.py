"""An ONNX model: its graph as MLIR, and ONNX Runtime to check against."""

from __future__ import annotations

import copy
import os
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
from google.protobuf.message import DecodeError
from onnx import helper

from .. import _native
from ..source import Source
from . import mlir_text
from .model import (
    Array,
    Binding,
    FrameworkError,
    FrameworkModel,
    FrontEndError,
    Grids,
    Layer,
    Shape,
    first_line,
    short_names,
)
from .onnx_graph import Graph, Node, Tensor, constant, read_constants

_NARROW = {"int2": np.int8, "int4": np.int8, "uint2": np.uint8, "uint4": np.uint8}


class OnnxGraphModel(FrameworkModel):
    """A model in ONNX's form, whichever framework it comes from."""

    def __init__(
        self,
        proto: onnx.ModelProto,
        name: str,
        binding: Binding,
        constants: Mapping[str, Array] = {},
        variables: Mapping[str, str] = {},
    ) -> None:
        """`constants` are initialisers that `proto` lacks. `variables` gives some of them a next value."""
        self.proto, self.name, self._variables = proto, name, variables
        self._constants = read_constants(proto.graph) | {k: constant(k, v) for k, v in constants.items()}
        self._inputs = [info for info in proto.graph.input if info.name not in self._constants]
        self._names = short_names(node.name or node.output[0] for node in proto.graph.node if node.output)
        self.input_names = [info.name for info in self._inputs]
        self.output_names = [info.name for info in proto.graph.output]
        for info in self._inputs:
            if not info.type.tensor_type.elem_type:
                raise FrontEndError(f"{name}: error: the input {info.name} is no tensor")
        declared = {info.name: _declared_shape(info) for info in self._inputs}
        binding, self.inputs = binding.take_examples(name, declared)
        self._combines_entries = False
        self.graph = self._flatten(binding.shapes(name, declared))
        self._combines_entries = binding.combines_entries(name, declared, self._find_combining_layer)
        self.layers = self._find_layers()

    def source(self, exposed: Sequence[str] = ()) -> Source:
        return self._write(self.graph, exposed)

    def integer_source(self) -> tuple[Source, Grids]:
        graph, grids, changed = copy.copy(self.graph), _find_grids(self.graph.nodes), {}
        graph.scope = dict(graph.scope)
        makers = {y.name: node for node in graph.nodes for y in node.outputs if y}
        returned = [graph.scope[info.name] for info in self.proto.graph.output]
        for name, info in zip(self.input_names, self._inputs, strict=True):
            readers = [node for node in graph.nodes if any(x and x.name == info.name for x in node.inputs)]
            if [node.op for node in readers] != ["QuantizeLinear"] or any(
                y is graph.scope[info.name] for y in returned
            ):
                continue
            if (stored := readers[0].outputs[0]) and stored.name in grids:
                graph.scope[info.name], changed[name] = stored, grids[stored.name]
        for name, info in zip(self.output_names, self.proto.graph.output, strict=True):
            node = makers.get(getattr(graph.scope[info.name], "name", ""))
            if node and node.op == "DequantizeLinear" and (stored := node.inputs[0]) and stored.name in grids:
                graph.scope[info.name], changed[name] = stored, grids[stored.name]
        return self._write(graph), changed

    def _flatten(self, shapes: Sequence[Shape]) -> Graph:
        scope = self._constants | {
            name: self._constants[name]._replace(data=None) for name in self._variables
        }
        for info, shape in zip(self._inputs, shapes, strict=True):
            scope[info.name] = Tensor(
                info.name, shape, helper.tensor_dtype_to_np_dtype(info.type.tensor_type.elem_type)
            )
        return Graph(self.proto, self.name, scope, self._names)

    def _find_combining_layer(self, shapes: list[Shape]) -> str:
        probe = self._flatten(shapes)
        # The number of entries can also have become a constant to compute with.
        for node, own in zip(probe.nodes, self.graph.nodes, strict=False):
            if node.op != own.op:
                return node.layer
            for x, y in zip(node.inputs, own.inputs, strict=False):
                if (
                    x
                    and y
                    and x.data is not None
                    and y.data is not None
                    and not _have_equal_values(x.data, y.data)
                ):
                    return node.layer
        return _native.find_combining_layer(self._write(probe)).decode(errors="replace")

    def _find_layers(self) -> list[Layer]:
        """In a quantised graph, the floats between the integers are never computed."""
        makers = {y.name: node for node in self.graph.nodes for y in node.outputs if y}
        is_quantised = any(node.op == "QuantizeLinear" for node in self.graph.nodes)
        layers = []
        for node in self.proto.graph.node:
            for name in node.output:
                y = self.graph.scope.get(name)
                if not isinstance(y, Tensor) or y.name not in makers or y.dtype.name == "float64":
                    continue
                rounds = makers[y.name].op == "QuantizeLinear" or node.op_type == "DynamicQuantizeLinear"
                if not is_quantised or y.dtype.kind != "f" or name in self.output_names:
                    layers.append(
                        Layer(name, f"{makers[y.name].layer} ({node.op_type})", list(node.input), int(rounds))
                    )
        return layers

    def _write(self, graph: Graph, exposed: Sequence[str] = ()) -> Source:
        function = mlir_text.Function(self.name)
        values: dict[Any, mlir_text.Value] = {}

        def type_of(tensor: Tensor, where: str) -> str:
            if tensor.dtype.name not in mlir_text.ELEMENTS:
                raise FrontEndError(f"{self.name}: {where}: error: accel has no tensors of {tensor.dtype}")
            return mlir_text.tensor_type(tensor.shape, tensor.dtype)

        def value_of(tensor: Tensor, where: str) -> mlir_text.Value:
            if tensor.data is None:
                return values[tensor.name]
            if id(tensor.data) not in values:
                data = tensor.data.astype(_NARROW.get(tensor.dtype.name, tensor.dtype), copy=False)
                type_of(constant("", data), where)
                values[id(tensor.data)] = function.constant(data)
            return values[id(tensor.data)]

        def port(name: str, tensor: Tensor) -> str:
            return mlir_text.port(name, *grids.get(tensor.name, ()))

        results = [
            graph.scope[name]
            for name in (*(y.name for y in self.proto.graph.output), *exposed, *self._variables.values())
        ]
        for tensor in results:
            if not isinstance(tensor, Tensor) or 0 in tensor.shape:
                raise FrontEndError(f"{self.name}: error: an output is a sequence, or has no elements")
        grids = _find_grids(graph.nodes)
        for name, info in zip(self.input_names, self._inputs, strict=True):
            tensor = graph.scope[info.name]
            values[tensor.name] = function.argument(type_of(tensor, name), port(name, tensor))
        for name in self._variables:
            values[name] = function.variable(name, np.asarray(self._constants[name].data))
        for node in _needed(graph.nodes, results, set(values)):
            operands = [x and value_of(x, node.layer) for x in node.inputs]
            types = [y and type_of(y, node.layer) for y in node.outputs]
            outputs = function.node(node.op, operands, types, node.attributes, node.layer)
            values.update((y.name, value) for y, value in zip(node.outputs, outputs, strict=True) if y)
        names = [*self.output_names, *exposed, *self._variables]
        returned = [(value_of(y, name), port(name, y)) for name, y in zip(names, results, strict=True)]
        text = function.text(returned, "accel.combines_entries" if self._combines_entries else "")
        return Source(text.encode(), self.name, function.resources, has_onnx=True)


class OnnxFile(OnnxGraphModel):
    framework = "ONNX Runtime"

    def __init__(self, path: str | os.PathLike[str], binding: Binding) -> None:
        try:
            proto = onnx.load(path, format="protobuf")
            if not proto.graph.output:
                raise DecodeError("it has no graph with outputs")
        except (DecodeError, onnx.checker.ValidationError) as error:
            raise FrontEndError(
                f"{os.fspath(path)}: error: not a usable ONNX file: {first_line(error)}"
            ) from None
        super().__init__(proto, os.fspath(path), binding)

    def run(self, inputs: Sequence[Array], times: int = 1) -> list[Array]:
        return _run(self.name, dict(zip(self.input_names, inputs, strict=True)))

    def replay(self, inputs: Sequence[Array], given: Mapping[str, Array]) -> dict[str, Array]:
        # Each tensor becomes an input under its own name, and its node's result an output under another.
        cut = onnx.ModelProto()
        cut.CopyFrom(self.proto)
        del cut.graph.output[:], cut.graph.value_info[:]
        for node in cut.graph.node:
            node.output[:] = [f"{name} again" if name in given else name for name in node.output]
        for name, array in given.items():
            element = helper.np_dtype_to_tensor_dtype(array.dtype)
            cut.graph.input.append(helper.make_tensor_value_info(name, element, array.shape))
            cut.graph.output.append(helper.make_tensor_value_info(f"{name} again", element, None))
        with tempfile.TemporaryDirectory() as folder:
            path = os.path.join(folder, "cut.onnx")
            onnx.save(cut, path, save_as_external_data=True, size_threshold=1 << 16)
            results = _run(path, dict(zip(self.input_names, inputs, strict=True)) | dict(given))
        return dict(zip(given, results, strict=True))


def _run(path: str, feed: Mapping[str, Array]) -> list[Array]:
    """As the file has it: ONNX Runtime's fused int8 kernels saturate on some processors."""
    try:
        import onnxruntime

        settings = onnxruntime.SessionOptions()
        settings.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        settings.intra_op_num_threads, settings.log_severity_level = 1, 4
        settings.add_session_config_entry("session.x64quantprecision", "1")
        session = onnxruntime.InferenceSession(path, settings, providers=["CPUExecutionProvider"])
        results: list[Array] = session.run(None, dict(feed))
    except Exception as error:  # Its exceptions share no class.
        raise FrameworkError(first_line(error)) from None
    return results


def _declared_shape(info: onnx.ValueInfoProto) -> list[int | None] | None:
    type = info.type.tensor_type
    return (
        [d.dim_value if d.dim_value > 0 else None for d in type.shape.dim] if type.HasField("shape") else None
    )


def _have_equal_values(a: Array, b: Array) -> bool:
    """Whether the two have the same first entry along every axis on which they differ in size."""
    if a is b or a.ndim != b.ndim:
        return a is b
    corner = tuple(slice(min(sizes)) for sizes in zip(a.shape, b.shape, strict=True))
    return a[corner].tobytes() == b[corner].tobytes()


def _needed(nodes: Sequence[Node], results: Sequence[Tensor], given: set[str]) -> list[Node]:
    names, needed = {y.name for y in results}, []
    for node in reversed(nodes):
        if any(y and y.name in names and y.name not in given for y in node.outputs):
            needed.append(node)
            names.update(x.name for x in node.inputs if x)
    return needed[::-1]


def _find_grids(nodes: Sequence[Node]) -> Grids:
    """The scale and the zero point of each tensor that is quantised as a whole."""
    grids = {}
    for node in nodes:
        if node.op in ("QuantizeLinear", "DequantizeLinear"):
            stored = node.outputs[0] if node.op == "QuantizeLinear" else node.inputs[0]
            scale, zero_point = (x.data if x else np.array(0) for x in [*node.inputs, None][1:3])
            if (
                stored
                and scale is not None
                and zero_point is not None
                and scale.size == 1
                and 0 < scale.item() < np.inf
            ):
                grids[stored.name] = float(scale.item()), int(zero_point.item())
    return grids
