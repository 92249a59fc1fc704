"""A `.tflite` file: TOSA from Arm's converter, accel's own ops where that fails, and LiteRT as a check."""

from __future__ import annotations

import io
import os
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import tosa_converter_for_tflite as converter
from ai_edge_litert.interpreter import Interpreter, OpResolverType

from .. import _native
from ..source import Source
from . import litert_ops, mlir_text
from .litert_graph import Graph
from .litert_loops import unroll_loops
from .litert_state import pass_state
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
)

_TENSOR = re.compile(r"tensor<[^<>]*>")
_CUSTOM = re.compile(r'tosa\.custom ([^{]*)\{[^}]*operator_name = "(accel_\d+)"\} : (.*?) loc\(')
_LEFT = re.compile(
    r'^ *(?:%\S+ = )?"?(?:tfl|tf|stablehlo|vhlo)\.(?!no_value)(\w+).*? loc\((#loc\d*)\)$', re.M
)
_WEIGHTED = ("BATCH_MATMUL", "CONV_2D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "TRANSPOSE_CONV")


def to_tosa(path: str | os.PathLike[str]) -> bytes:
    """A dynamic batch stays open if the converter can do all the work."""
    graph = Graph.load(path)
    if pass_state(graph.copy()) or any(
        graph.kind(op) == "WHILE" or litert_ops.builder_of(graph, op) for op in graph.main.operators
    ):
        return _native.convert(LiteRtFile(path, Binding()).source(), "tosa")[0]
    return _convert(graph.copy()).encode()


class LiteRtFile(FrameworkModel):
    framework = "LiteRT"

    def __init__(self, path: str | os.PathLike[str], binding: Binding) -> None:
        self.name, self._stored = os.fspath(path), Graph.load(path)
        stored = self._stored
        declared: dict[str, Sequence[int | None] | None] = {}
        for name, tensor in zip(stored.port_names("inputs"), stored.main.inputs, strict=True):
            sizes = stored.main.tensors[tensor].shapeSignature
            declared[name] = (
                stored.shape(tensor) if sizes is None else [int(n) if n > 0 else None for n in sizes]
            )
        binding, self.inputs = binding.take_examples(self.name, declared)
        self._reference = self._resized(binding.shapes(self.name, declared))
        self._graph = unroll_loops(self._reference)
        self._combines_entries = False
        self._combines_entries = binding.combines_entries(
            self.name,
            declared,
            lambda shapes: _native.find_combining_layer(
                self._write(unroll_loops(self._resized(shapes)))
            ).decode(errors="replace"),
        )
        graph, names = self._graph, self._graph.layer_names()
        self.layers = [
            Layer(
                str(y),
                f"{names[y]} ({graph.kind(op)})",
                list(map(str, op.inputs)),
                _steps(graph, op),
                _is_hybrid(graph, op),
            )
            for op in graph.main.operators
            if graph.kind(op) != "READ_VARIABLE"
            and op.inputs is not None
            and litert_ops.variable_inputs(graph, op)
            for y in op.outputs
            if graph.element(y) in mlir_text.ELEMENTS
        ]

    def source(self, exposed: Sequence[str] = ()) -> Source:
        return self._write(self._graph, [int(tensor) for tensor in exposed])

    def integer_source(self) -> tuple[Source, Grids]:
        graph, changed = self._graph.copy(), {}
        main, names = graph.main, {side: graph.port_names(side) for side in ("inputs", "outputs")}
        for op in list(main.operators):
            if graph.kind(op) not in ("QUANTIZE", "DEQUANTIZE"):
                continue
            side, real, stored = (
                ("inputs", op.inputs[0], op.outputs[0])
                if graph.kind(op) == "QUANTIZE"
                else ("outputs", op.outputs[0], op.inputs[0])
            )
            ports, grid = getattr(main, side), graph.grid(stored)
            uses = [*main.inputs, *main.outputs]
            uses += [
                x
                for other in main.operators
                if other is not op and other.inputs is not None
                for x in other.inputs
            ]
            if (
                real in ports
                and uses.count(real) == 1
                and not graph.grid(real)
                and grid
                and grid[0].size == 1
            ):
                name = names[side][ports.index(real)]
                changed[name], main.tensors[stored].name = (grid[0].item(), grid[1].item()), name.encode()
                ports[ports.index(real)] = stored
                main.operators.remove(op)
        graph.model.signatureDefs = None if changed else graph.model.signatureDefs
        return self._write(graph), changed

    def run(self, inputs: Sequence[Array], times: int = 1) -> list[Array]:
        return _run(self._reference, inputs, times)

    def replay(self, inputs: Sequence[Array], given: Mapping[str, Array]) -> dict[str, Array]:
        # Each tensor becomes an input, and its op's result a new output.
        cut = self._graph.copy()
        again = {int(tensor): cut.add_like(int(tensor)) for tensor in given}
        for op in cut.main.operators:
            op.outputs = [again.get(y, y) for y in (() if op.outputs is None else op.outputs)]
        cut.main.inputs += again
        cut.main.outputs, cut.model.signatureDefs = list(again.values()), None
        return dict(zip(given, _run(cut, [*inputs, *given.values()]), strict=True))

    def _resized(self, shapes: Sequence[Shape]) -> Graph:
        """The graph with static shapes, which LiteRT works out."""
        graph = self._stored.copy()
        if [graph.shape(x) for x in graph.main.inputs] != list(shapes):
            try:
                interpreter = _interpreter(graph)
                for tensor, shape in zip(graph.main.inputs, shapes, strict=True):
                    interpreter.resize_tensor_input(tensor, shape)
                interpreter.allocate_tensors()
            except (RuntimeError, ValueError) as error:
                raise FrontEndError(
                    f"{self.name}: error: LiteRT does not take the shapes {list(shapes)}: {first_line(error)}"
                ) from None
            for details in interpreter.get_tensor_details():
                if details["index"] < len(graph.main.tensors):
                    graph.main.tensors[details["index"]].shape = details["shape"]
        for tensor in graph.main.tensors:
            tensor.shapeSignature = None
        return graph

    def _write(self, whole: Graph, exposed: Sequence[int] = ()) -> Source:
        """The converter's function, one for each op that is not the converter's, and `main` around them."""
        graph, names = whole.copy(), whole.layer_names()
        graph.main.outputs += exposed
        variables = pass_state(graph)
        replaced = {}
        for index, op in enumerate(graph.main.operators):
            if build := litert_ops.builder_of(graph, op):
                replaced[f"accel_{index}"] = op, build
                graph.main.operators[index] = graph.make_custom(
                    f"accel_{index}", litert_ops.variable_inputs(graph, op), op.outputs
                )
        # It takes each tensor once.
        returned, graph.main.outputs = graph.main.outputs, list(dict.fromkeys(graph.main.outputs))
        text = _convert(graph)

        functions: list[tuple[mlir_text.Function, str]] = []

        def call(custom: re.Match[str]) -> str:
            (op, build), function = replaced[custom[2]], mlir_text.Function(self.name, custom[2])
            results = build(
                litert_ops.Op(graph, op, names[op.outputs[0]], function, _TENSOR.findall(custom[3]))
            )
            functions.append((function, function.text([(value, "") for value in results])))
            return f"func.call @{custom[2]}({custom[1]}) : {custom[3]} loc("

        text = _CUSTOM.sub(call, text)
        header = re.search(r"^ *func\.func @main(\(.*)", text, re.M)
        assert header
        types = _TENSOR.findall(header[1])
        main = mlir_text.Function(self.name)
        inputs = zip(whole.port_names("inputs"), whole.main.inputs, types, strict=False)
        arguments = [main.argument(type, _port(whole, name, tensor)) for name, tensor, type in inputs]
        arguments += [main.variable(*variable) for variable in variables]
        values = dict(
            zip(graph.main.outputs, main.call("converted", arguments, types[len(arguments) :]), strict=True)
        )
        ports = [
            _port(whole, *entry)
            for entry in zip(whole.port_names("outputs"), whole.main.outputs, strict=True)
        ]
        results = [(values[y], port) for y, port in zip(returned, ports + [""] * len(returned), strict=False)]
        functions.append(
            (main, main.text(results, "accel.combines_entries" if self._combines_entries else ""))
        )
        ours = "".join(own for _, own in functions)
        text = f"{text[: header.start()]}{ours}func.func @converted{text[header.start(1) :]}"
        resources = {key: data for function, _ in functions for key, data in function.resources.items()}
        return Source(text.encode(), self.name, resources, has_onnx=True)


def _port(graph: Graph, name: str, tensor: int) -> str:
    grid = graph.grid(tensor)
    if not grid or grid[0].size > 1 or not grid[0].item() > 0:
        return mlir_text.port(name)
    return mlir_text.port(name, grid[0].item(), grid[1].item())


def _is_hybrid(graph: Graph, op: Any) -> bool:
    """Whether LiteRT quantises a float input to meet integer weights, where accel computes in floats."""
    is_weighted = graph.kind(op) in (*_WEIGHTED, "UNIDIRECTIONAL_SEQUENCE_LSTM")
    return is_weighted and not graph.grid(op.outputs[0]) and any(x >= 0 and graph.grid(x) for x in op.inputs)


def _steps(graph: Graph, op: Any) -> int:
    """How far LiteRT's own kernels are from each other, and from TOSA."""
    if not graph.grid(op.outputs[0]):
        return 0
    return 1 if graph.element(op.outputs[0]) in ("int8", "uint8") else 16


def _convert(graph: Graph) -> str:
    """The converter's text for `graph`, which this changes."""
    graph.main.name, graph.model.signatureDefs = b"main", None
    # It would leave constants in StableHLO if this asked it to.
    graph.model.metadata = None
    for tensor, name in graph.layer_names().items():
        graph.main.tensors[tensor].name = name
    for op in graph.main.operators:
        if _is_hybrid(graph, op):
            op.inputs = [
                graph.add_like(x, graph.floats(x)) if x >= 0 and graph.grid(x) else x for x in op.inputs
            ]
    output = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.tflite")
        path.write_bytes(bytes(graph))
        try:
            converter.tflite_flatbuffer_to_tosa_mlir(
                str(path),
                output,
                converter.TosaConverterOutputFormat.Text,
                converter.TosaConverterDebugInfo.Enable,
            )
        except RuntimeError as error:
            raise FrontEndError(
                f"{graph.where}: error: Arm's converter fails on it, as it has printed: {first_line(error)}"
            ) from None
    text = output.getvalue().decode().replace(mlir_text.string(str(path)), mlir_text.string(graph.where))
    if left := _LEFT.search(text):
        layer = re.search(rf'^{left[2]} = loc\("(.*?)"', text, re.M)
        raise FrontEndError(
            f"{graph.where}: {layer[1] if layer else left[1]}: error: cannot compile this"
            f" {left[1].upper()}: neither Arm's converter nor accel lowers it; write the layer with other"
            " ops, or export the model to ONNX"
        )
    return text


def _interpreter(graph: Graph) -> Any:
    resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    return Interpreter(model_content=bytes(graph), experimental_op_resolver_type=resolver, num_threads=1)


def _run(graph: Graph, inputs: Sequence[Array], times: int = 1) -> list[Array]:
    try:
        interpreter = _interpreter(graph)
        interpreter.allocate_tensors()
        for _ in range(times):
            for tensor, array in zip(graph.main.inputs, inputs, strict=True):
                interpreter.set_tensor(tensor, np.asarray(array))
            interpreter.invoke()
    except (RuntimeError, ValueError) as error:
        raise FrameworkError(first_line(error)) from None
    return [interpreter.get_tensor(tensor) for tensor in graph.main.outputs]
