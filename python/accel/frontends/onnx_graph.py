"""Makes an ONNX graph flat and static: no functions, branches or sequences, and no work on constants."""

from __future__ import annotations

import functools
import math
from collections import ChainMap
from collections.abc import Mapping, MutableMapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import onnx
from onnx import helper, numpy_helper

from .. import _native
from . import onnx_quantized
from .model import Array, FrontEndError, Shape, first_line

# Inputs that say how an op works. They must be constants, and become attributes.
_SETTINGS = {"axes", "axis", "ends", "k", "K", "pads", "repeats", "roi", "scales", "shape", "sizes", "split"}
_SETTINGS |= {"starts", "steps"}
_NOT_FOLDED = {"Conv", "ConvTranspose", "GridSample", "Resize", "Upsample"}  # ONNX's evaluator is too slow.
# On constants, these take no memory.
_VIEWS: dict[str, Any] = dict.fromkeys(["Flatten", "Reshape", "Squeeze", "Unsqueeze"], np.reshape)
_VIEWS["Expand"] = np.broadcast_to
_RANDOM = {
    "Bernoulli",
    "Multinomial",
    "RandomNormal",
    "RandomNormalLike",
    "RandomUniform",
    "RandomUniformLike",
}
_LARGEST_SETTING = 1024
_OLDEST_OPSET, _DEEPEST = 7, 100


class Tensor(NamedTuple):
    name: str
    shape: Shape
    dtype: np.dtype[Any]
    data: Array | None = None
    """If it is a constant."""


class Node(NamedTuple):
    op: str
    inputs: list[Tensor | None]
    outputs: list[Tensor | None]
    attributes: dict[str, Any]
    layer: str


Scope: TypeAlias = MutableMapping[str, Any]
"""From a name to a `Tensor`, or to a list of them for a sequence."""


class _Refusal(Exception):
    pass


def _gather_elements(data: Array, indices: Array, axis: int) -> Array:
    """ONNX's evaluator fails on a long axis, and on indices that cover a part of another."""
    part = [slice(size) for size in indices.shape]
    part[axis] = slice(None)
    return np.take_along_axis(data[tuple(part)], indices, axis)


def constant(name: str, data: Any) -> Tensor:
    array = np.asarray(data)
    return Tensor(name, array.shape, array.dtype, array)


def read_constants(graph: onnx.GraphProto) -> dict[str, Tensor]:
    return {tensor.name: constant(tensor.name, numpy_helper.to_array(tensor)) for tensor in graph.initializer}


@functools.cache
def _schema(op: str, opset: int) -> onnx.defs.OpSchema:
    # Older pools have the same meaning, but their shape inference counts a window that starts in the padding.
    return onnx.defs.get_schema(op, max(opset, 22) if op in ("AveragePool", "LpPool", "MaxPool") else opset)


@functools.cache
def _defaults(op: str, opset: int) -> dict[str, onnx.AttributeProto]:
    attributes = _schema(op, opset).attributes.items()
    return {name: attribute.default_value for name, attribute in attributes if attribute.default_value.name}


def _value_of(attribute: onnx.AttributeProto) -> Any:
    value = helper.get_attribute_value(attribute)
    if attribute.type == attribute.STRINGS:
        value = b",".join(value)
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def _type_of(tensor: Tensor) -> onnx.TypeProto:
    return helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(tensor.dtype), tensor.shape)


def _opset_of(imports: Sequence[onnx.OperatorSetIdProto], otherwise: int) -> int:
    return max((entry.version for entry in imports if entry.domain in ("", "ai.onnx")), default=otherwise)


class Graph:
    """`nodes` are those that the native compiler has patterns for. `scope` has the main graph's tensors."""

    def __init__(self, model: onnx.ModelProto, where: str, scope: Scope, names: Mapping[str, str]) -> None:
        self.nodes: list[Node] = []
        self.scope = scope
        self._where, self._names = where, names
        self._functions = {(f.domain, f.name, f.overload): f for f in model.functions}
        self._patterns = set(_native.onnx_ops())
        self._count = self._depth = 0
        opset = _opset_of(model.opset_import, onnx.defs.onnx_opset_version())
        if opset < _OLDEST_OPSET:
            raise FrontEndError(
                f"{where}: error: opset {opset} is too old: convert the model with onnx.version_converter"
            )
        self._visit_graph(model.graph, scope, opset)

    def _visit_graph(self, graph: onnx.GraphProto, scope: Scope, opset: int) -> list[Any]:
        needed = {output.name for output in graph.output}
        for node in graph.node:
            label = node.name or next(filter(None, node.output), node.op_type)
            layer = self._names.get(label, label)
            try:
                self._visit(node, scope, opset, layer)
            except _Refusal as refusal:
                raise FrontEndError(
                    f"{self._where}: {layer}: error: cannot compile this {node.op_type}: {refusal}"
                ) from None
        if missing := [name for name in needed if name not in scope]:
            raise FrontEndError(f"{self._where}: error: no node gives the output {min(missing)}")
        return [scope[output.name] for output in graph.output]

    def _visit(self, node: onnx.NodeProto, scope: Scope, opset: int, layer: str) -> None:
        if missing := [name for name in node.input if name and name not in scope]:
            raise _Refusal(f"no earlier node gives its input {missing[0]}")
        inputs = [scope[name] if name else None for name in node.input]
        self._depth += 1
        try:
            if self._depth > _DEEPEST:
                raise _Refusal(f"functions and branches nest more than {_DEEPEST} deep")
            results = self._results_of(node, inputs, scope, opset, layer)
        finally:
            self._depth -= 1
        scope.update(
            (name, result)
            for name, result in zip(node.output, results, strict=False)
            if name and result is not None
        )

    def _results_of(
        self, node: onnx.NodeProto, inputs: list[Any], scope: Scope, opset: int, layer: str
    ) -> Sequence[Any]:
        op = node.op_type
        if function := self._functions.get((node.domain, op, node.overload)):
            return self._expand(
                function, node, inputs, {a.name: a for a in function.attribute_proto}, opset, layer
            )
        if function := onnx_quantized.as_function(node):
            first, results = len(self.nodes), self._expand(function, node, inputs, {}, opset, layer)
            for product in self.nodes[first:]:
                if (
                    product.op in ("Conv", "Gemm") and len(product.inputs) > 2
                ):  # Its sums wrap with this bias.
                    product.inputs.append(inputs[onnx_quantized.BIASES[op]])
            return results
        if node.domain not in ("", "ai.onnx", *onnx_quantized.SAME_AS_ONNX.get(op, ())) or not onnx.defs.has(
            op, opset
        ):
            raise _Refusal(f"it is no op of ONNX's opset {opset}, but of the domain '{node.domain}'")
        if op == "If":
            return self._branch(node, inputs[0], scope, opset, layer)
        if op in _RANDOM or (
            op == "Dropout" and len(inputs) > 2 and (inputs[2].data is None or inputs[2].data)
        ):
            raise _Refusal("its result is random")
        if op in ("Identity", "Dropout") and isinstance(inputs[0], Tensor):
            return [inputs[0], constant("", np.broadcast_to(True, inputs[0].shape))]
        if "Sequence" in op and op != "ReverseSequence":
            return [self._on_sequence(node, inputs, opset, layer)]
        if op in ("Shape", "Size", "EyeLike", "CastLike"):  # These read only a type.
            inputs[-1] = inputs[-1]._replace(
                data=np.broadcast_to(np.zeros((), inputs[-1].dtype), inputs[-1].shape)
            )
        if op in _VIEWS and all(x is None or x.data is not None for x in inputs):
            return [constant("", _VIEWS[op](inputs[0].data, self._infer(node, inputs, opset)[0].shape))]
        if (
            op not in _NOT_FOLDED
            and all(x is None or x.data is not None for x in inputs)
            and not (op == "DequantizeLinear" and inputs[0].dtype.itemsize == 1)
        ):
            return self._evaluate(node, inputs, opset)
        if op in self._patterns:
            return self._add(node, inputs, opset, layer)
        return self._expand(
            self._definition_of(node, inputs, opset), node, inputs, _defaults(op, opset), opset, layer
        )

    def _definition_of(self, node: onnx.NodeProto, inputs: list[Any], opset: int) -> onnx.FunctionProto:
        """ONNX defines many ops by others."""
        schema = _schema(node.op_type, opset)
        if schema.has_function:
            data = schema.get_function_with_opset_version(min(schema.function_opset_versions))
        elif schema.has_context_dependent_function:
            types = [(_type_of(x) if x else onnx.TypeProto()).SerializeToString() for x in inputs]
            version = min(schema.context_dependent_function_opset_versions)
            data = schema.get_context_dependent_function_with_opset_version(
                version, node.SerializeToString(), types
            )
        else:
            raise _Refusal("accel has no such op, unless all its inputs are constants")
        if not data:
            raise _Refusal("ONNX does not define it for these inputs")
        return onnx.FunctionProto.FromString(data)

    def _expand(
        self,
        function: onnx.FunctionProto,
        call: onnx.NodeProto,
        inputs: list[Any],
        defaults: Mapping[str, onnx.AttributeProto],
        opset: int,
        layer: str,
    ) -> list[Any]:
        given = {**defaults, **{attribute.name: attribute for attribute in call.attribute}}

        def resolve(node: onnx.NodeProto) -> None:
            for attribute in list(node.attribute):
                if attribute.ref_attr_name in given:
                    name = attribute.name
                    attribute.CopyFrom(given[attribute.ref_attr_name])
                    attribute.name = name
                elif attribute.ref_attr_name:
                    node.attribute.remove(attribute)
                for inner in attribute.g.node:
                    resolve(inner)

        scope = dict.fromkeys(function.input) | dict(zip(function.input, inputs, strict=False))
        for original in function.node:
            node = onnx.NodeProto()
            node.CopyFrom(original)
            resolve(node)
            self._visit(node, scope, _opset_of(function.opset_import, opset), layer)
        return [scope.get(name) for name in function.output]

    def _branch(
        self, node: onnx.NodeProto, condition: Tensor, scope: Scope, opset: int, layer: str
    ) -> list[Any]:
        def results_if(holds: bool) -> list[Any]:
            branch = helper.get_node_attr_value(node, "then_branch" if holds else "else_branch")
            return self._visit_graph(branch, ChainMap(read_constants(branch), scope), opset)

        if condition.data is not None:
            return results_if(bool(condition.data.all()))
        sides, faults = {}, {}
        for holds in (True, False):
            try:
                sides[holds] = results_if(holds)
            except FrontEndError as error:
                faults[holds] = error
        if not sides:
            raise faults[True]
        test = self._emit("Reshape", [condition], (), condition.dtype, layer)
        if not faults:
            pairs = list(zip(sides[True], sides[False], strict=True))
            if any(not isinstance(a, Tensor) or a.shape != b.shape for a, b in pairs):
                raise _Refusal("its branches give different shapes")
            return [self._emit("Where", [test, a, b], a.shape, a.dtype, layer) for a, b in pairs]
        # A branch is often meant for other shapes. A run that would take it fails.
        ((holds, results),) = sides.items()
        test = test if holds else self._emit("Not", [test], (), test.dtype, layer)
        message = f"this If takes a branch that did not compile: {faults[not holds]}"
        return [self._emit("Require", [y, test], y.shape, y.dtype, layer, message=message) for y in results]

    def _on_sequence(self, node: onnx.NodeProto, inputs: list[Any], opset: int, layer: str) -> Any:
        op, attributes = node.op_type, {attribute.name: _value_of(attribute) for attribute in node.attribute}

        def apply(name: str, operands: list[Tensor], results: int = 1, **settings: Any) -> list[Any]:
            scope = {f"x{i}": x for i, x in enumerate(operands)}
            outputs = [f"y{i}" for i in range(results)]
            self._visit(
                helper.make_node(name, list(scope), outputs, **settings), scope, max(opset, 13), layer
            )
            return [scope[y] for y in outputs]

        axis = attributes.get("axis", 0)
        if op == "SequenceConstruct":
            return inputs
        if (
            op == "SequenceAt"
            and inputs[1].data is not None
            and -len(inputs[0]) <= inputs[1].data.item() < len(inputs[0])
        ):
            return inputs[0][inputs[1].data.item()]
        if op == "ConcatFromSequence":
            stacks = attributes.get("new_axis")
            parts = [apply("Unsqueeze", [x, constant("", [axis])])[0] if stacks else x for x in inputs[0]]
            return apply("Concat", parts, axis=axis)[0]
        if (
            op == "SplitToSequence"
            and (split := inputs[1].data if len(inputs) > 1 else np.array(1)) is not None
        ):
            size = inputs[0].shape[axis]
            sizes = split if split.ndim else np.diff([*range(0, size, split.item()), size])
            parts = apply("Split", [inputs[0], constant("", sizes.astype(np.int64))], len(sizes), axis=axis)
            keeps = len(inputs) > 1 or attributes.get("keepdims", 1)
            return parts if keeps else [apply("Squeeze", [x, constant("", [axis])])[0] for x in parts]
        raise _Refusal("accel takes sequences only as lists of tensors, at constant positions")

    def _plain(self, node: onnx.NodeProto, inputs: list[Any]) -> onnx.NodeProto:
        """The node with a name of its own for each operand, and none for one that is absent."""
        names = [f"x{i}" if x else "" for i, x in enumerate(inputs)]
        plain = helper.make_node(node.op_type, names, [y and f"y{i}" for i, y in enumerate(node.output)])
        plain.attribute.extend(node.attribute)
        return plain

    def _evaluate(self, node: onnx.NodeProto, inputs: list[Any], opset: int) -> list[Tensor]:
        if node.op_type == "Constant" and node.attribute[0].name == "value":  # The commonest node of all.
            return [constant("", numpy_helper.to_array(node.attribute[0].t))]
        from onnx.reference import ReferenceEvaluator  # Slow to load, and many models do without.

        try:
            if node.op_type == "GatherElements":
                axis = next((attribute.i for attribute in node.attribute), 0)
                return [constant("", _gather_elements(inputs[0].data, inputs[1].data, axis))]
            with np.errstate(all="ignore"):
                evaluator = ReferenceEvaluator(self._plain(node, inputs), opsets={"": opset})
                results: Any = evaluator.run(None, {f"x{i}": x.data for i, x in enumerate(inputs) if x})
        except Exception as error:  # Each op has exceptions of its own.
            raise _Refusal(first_line(error.__cause__ or error)) from None
        return [constant("", result) for result in results]

    def _infer(self, node: onnx.NodeProto, inputs: list[Any], opset: int) -> list[Any]:
        given = {f"x{i}": x for i, x in enumerate(inputs) if x}
        small = {
            k: x.data
            for k, x in given.items()
            if x.data is not None and x.data.size <= _LARGEST_SETTING and x.data.ndim < 2
        }
        plain = self._plain(node, inputs)
        try:
            types = onnx.shape_inference.infer_node_outputs(
                _schema(node.op_type, opset),
                plain,
                {name: _type_of(x) for name, x in given.items()},
                {name: numpy_helper.from_array(data, name) for name, data in small.items()},
                opset_imports=[helper.make_opsetid("", opset)],
            )
        except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
            shapes = ", ".join(str(list(x.shape)) for x in given.values())
            raise _Refusal(f"{first_line(error)} (its inputs are {shapes})") from None
        results: list[Any] = []
        for name in plain.output:
            type = types[name].tensor_type if name in types else None
            if name and node.op_type == "GroupNormalization":  # ONNX infers it only in a whole model.
                results.append(self._new(inputs[0].shape, inputs[0].dtype))
            elif (
                type
                and type.HasField("shape")
                and all(d.HasField("dim_value") and d.dim_value >= 0 for d in type.shape.dim)
            ):
                results.append(
                    self._new(
                        tuple(d.dim_value for d in type.shape.dim),
                        helper.tensor_dtype_to_np_dtype(type.elem_type),
                    )
                )
            elif not results:
                raise _Refusal("the shape of its result does not follow from the inputs' shapes")
            else:
                results.append(None)
        return results

    def _add(self, node: onnx.NodeProto, inputs: list[Any], opset: int, layer: str) -> list[Any]:
        op = node.op_type
        attributes = {
            name: _value_of(a)
            for name, a in (_defaults(op, opset) | {a.name: a for a in node.attribute}).items()
        }
        operands = [x if x and math.prod(x.shape) else None for x in inputs]
        formals = _schema(op, opset).inputs
        for index, (formal, x) in enumerate(zip(formals, inputs, strict=False)):
            if index > 0 and x and formal.name in _SETTINGS:
                if x.data is None:
                    raise _Refusal(
                        f"its input '{formal.name}' must be a constant, or follow from the inputs' shapes"
                    )
                attributes[formal.name], operands[index] = x.data, None
                if op == "Pad":  # ONNX's inference takes its axes as int64 only.
                    inputs[index] = constant("", x.data.astype(np.int64))
        outputs = self._infer(node, inputs, opset)
        live = [y if y and math.prod(y.shape) else None for y in outputs]
        if any(live):
            optional = [
                op == "Concat" or f.option == onnx.defs.OpSchema.FormalParameterOption.Optional
                for f in formals
            ]
            for index, x in enumerate(inputs):
                formal = min(index, len(formals) - 1)
                if (
                    not operands[index]
                    and not optional[formal]
                    and (index == 0 or formals[formal].name not in _SETTINGS)
                ):
                    raise _Refusal(
                        f"its input '{formals[formal].name}' {'has no elements' if x else 'is absent'}"
                    )
            self.nodes.append(Node(op, operands, live, attributes | {"opset": opset}, layer))
        return [
            y and (own or constant("", np.zeros(y.shape, y.dtype)))
            for y, own in zip(outputs, live, strict=True)
        ]

    def _new(self, shape: Shape, dtype: np.dtype[Any]) -> Tensor:
        self._count += 1
        return Tensor(f"#{self._count}", shape, dtype)

    def _emit(
        self, op: str, inputs: list[Any], shape: Shape, dtype: np.dtype[Any], layer: str, **attributes: Any
    ) -> Tensor:
        result = self._new(shape, dtype)
        self.nodes.append(Node(op, inputs, [result], attributes, layer))
        return result
