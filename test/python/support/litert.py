"""Writes small `.tflite` files for tests."""

from typing import NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema


class Spec(NamedTuple):
    """A tensor's shape and type, and its scale and zero point if it is quantised."""

    shape: tuple
    dtype: str = "float32"
    grid: tuple | None = None


class Model:
    def __init__(self):
        self.model = schema.ModelT()
        self.model.version, self.model.buffers = 3, [schema.BufferT()]
        self.model.operatorCodes, self.model.subgraphs = [], []
        self.graph = self.subgraph()

    def subgraph(self):
        graph = schema.SubGraphT()
        graph.tensors, graph.operators, graph.inputs, graph.outputs = [], [], [], []
        graph.name = f"graph{len(self.model.subgraphs)}"
        self.model.subgraphs.append(graph)
        return graph

    def tensor(self, spec, data=None, name=None, axis=0):
        """A size of -1 is dynamic."""
        tensor, buffer = schema.TensorT(), schema.BufferT()
        tensor.name, tensor.buffer = name or f"t{len(self.graph.tensors)}", len(self.model.buffers)
        tensor.shape = [abs(size) for size in spec.shape]
        tensor.shapeSignature = list(spec.shape) if -1 in spec.shape else None
        tensor.type = getattr(schema.TensorType, spec.dtype.upper())
        if data is not None:
            buffer.data = np.ascontiguousarray(data).reshape(-1).view(np.uint8)
        if spec.grid:
            tensor.quantization = schema.QuantizationParametersT()
            scales, zero_points = np.broadcast_arrays(*map(np.atleast_1d, spec.grid))
            tensor.quantization.scale, tensor.quantization.zeroPoint = scales.tolist(), zero_points.tolist()
            tensor.quantization.quantizedDimension = axis
        self.model.buffers.append(buffer)
        self.graph.tensors.append(tensor)
        return len(self.graph.tensors) - 1

    def input(self, spec, name=None):
        self.graph.inputs.append(self.tensor(spec, name=name))
        return self.graph.inputs[-1]

    def constant(self, data, grid=None, axis=0):
        return self.tensor(Spec(data.shape, data.dtype.name, grid), data, axis=axis)

    def op(self, kind, inputs, results, options=None, name=None, **settings):
        """`results` is a `Spec` or a list of them. An input that is no tensor's index is a constant."""
        code, op = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = getattr(schema.BuiltinOperator, kind)
        code.deprecatedBuiltinCode = min(code.builtinCode, 127)
        op.opcodeIndex = len(self.model.operatorCodes)
        op.inputs = [
            x if isinstance(x, int) else self.constant(np.asarray(x, getattr(x, "dtype", "int32")))
            for x in inputs
        ]
        op.outputs = [
            self.tensor(y, name=name) for y in ([results] if isinstance(results, Spec) else results)
        ]
        if options:
            op.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            op.builtinOptions = getattr(schema, f"{options}OptionsT")()
            assert settings.keys() <= vars(op.builtinOptions).keys()
            vars(op.builtinOptions).update(settings)
        self.model.operatorCodes.append(code)
        self.graph.operators.append(op)
        return op.outputs[0] if isinstance(results, Spec) else op.outputs

    def save(self, path, *outputs):
        self.model.subgraphs[0].outputs = list(outputs)
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        path.write_bytes(builder.Output())
        return path
