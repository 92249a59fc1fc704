"""Reads and edits a `.tflite` file's graph."""

from __future__ import annotations

import copy
import os
import re
import struct
from collections.abc import Sequence
from typing import Any

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.tools import flatbuffer_utils

from .model import Array, FrontEndError, Shape, short_names

_OPS: dict[int, str] = {code: name for name, code in vars(schema.BuiltinOperator).items() if name.isupper()}
_TYPES: dict[int, str] = {
    code: name.lower() for name, code in vars(schema.TensorType).items() if name.isupper()
}
_MODULE = re.compile(r"[\w.]+\.[A-Z][A-Za-z0-9]*(?:_(\w+))?")  # How LiteRT Torch names a level of modules.


class Graph:
    """The first subgraph of a model. A tensor is its index."""

    def __init__(self, model: Any, where: str) -> None:
        self.model, self.where = model, where
        self.main = model.subgraphs[0]
        self.main.inputs, self.main.outputs = list(self.main.inputs), list(self.main.outputs)
        self.main.operators = self.main.operators or []

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Graph:
        with open(path, "rb") as file:
            data = file.read()
        try:
            if data[4:8] != b"TFL3":
                raise ValueError("it does not start as one")
            graph = cls(flatbuffer_utils.read_model_from_bytearray(bytearray(data)), os.fspath(path))
        except (IndexError, TypeError, ValueError, struct.error) as error:
            raise FrontEndError(f"{os.fspath(path)}: error: not a usable .tflite file: {error}") from None
        for tensor in graph.main.tensors:
            # Old files count this axis of a bias as that of its weights, which LiteRT refuses.
            if tensor.quantization and tensor.shape is not None and len(tensor.shape) == 1:
                tensor.quantization.quantizedDimension = 0
        return graph

    def copy(self) -> Graph:
        """One that shares only the weights."""
        model = copy.copy(self.model)
        model.buffers, model.operatorCodes = list(model.buffers), list(model.operatorCodes or [])
        model.subgraphs = [copy.copy(graph) for graph in model.subgraphs]
        main = model.subgraphs[0]
        main.tensors, main.operators = (
            list(map(copy.copy, main.tensors)),
            list(map(copy.copy, main.operators)),
        )
        return Graph(model, self.where)

    def __bytes__(self) -> bytes:
        builder = flatbuffers.Builder(
            sum(len(b.data) for b in self.model.buffers if b.data is not None) + 2**20
        )
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def kind(self, op: Any) -> str:
        code = self.model.operatorCodes[op.opcodeIndex]
        return _OPS.get(max(code.builtinCode, code.deprecatedBuiltinCode), "an op that is newer than LiteRT")

    def name(self, tensor: int) -> str:
        return bytes(self.main.tensors[tensor].name or b"").decode(errors="replace") or f"tensor {tensor}"

    def shape(self, tensor: int) -> Shape:
        sizes = self.main.tensors[tensor].shape
        return () if sizes is None else tuple(map(int, sizes))

    def element(self, tensor: int) -> str:
        """The name of its type, as NumPy has it if it does."""
        return _TYPES[self.main.tensors[tensor].type]

    def grid(self, tensor: int) -> tuple[Array, Array] | None:
        """The scales and zero points of a quantised tensor."""
        grid = self.main.tensors[tensor].quantization
        if not grid or grid.scale is None or not len(grid.scale) or "int" not in self.element(tensor):
            return None
        return np.asarray(grid.scale, np.float32), np.asarray(grid.zeroPoint)

    def data(self, tensor: int) -> Array | None:
        """The contents of a constant."""
        raw = self.model.buffers[self.main.tensors[tensor].buffer].data
        if raw is None or not len(raw):
            return None
        shape, stored = self.shape(tensor), np.frombuffer(raw, np.int8)
        if self.element(tensor) == "int4":
            pairs: Array = np.stack([stored << 4, stored], -1) >> 4
            return pairs.reshape(-1)[: int(np.prod(shape))].reshape(shape)
        return stored.view(self.element(tensor)).reshape(shape)

    def floats(self, tensor: int) -> Array:
        """The numbers that a constant stands for."""
        data, grid = np.asarray(self.data(tensor), np.float32), self.grid(tensor)
        if not grid:
            return data
        axis = self.main.tensors[tensor].quantization.quantizedDimension
        scales, zeros = (x.reshape([-1 if i == axis else 1 for i in range(data.ndim)]) for x in grid)
        return np.asarray((data - zeros) * scales, np.float32)

    def layer_names(self) -> dict[int, str]:
        """For the result of each op."""
        names = {int(y): _module_path(self.name(y)) for op in self.main.operators for y in op.outputs}
        short = short_names(names.values())
        return {tensor: short[name] for tensor, name in names.items()}

    def port_names(self, side: str) -> list[str]:
        """Of the "inputs" or the "outputs"."""
        signatures = [s for s in self.model.signatureDefs or [] if s.subgraphIndex == 0]
        named = {entry.tensorIndex: entry.name.decode() for s in signatures[:1] for entry in getattr(s, side)}
        return [named.get(tensor) or self.name(tensor) for tensor in getattr(self.main, side)]

    def add_like(self, tensor: int, data: Array | None = None) -> int:
        """A new tensor with the shape and type of `tensor`, or a constant with those of `data`."""
        new, buffer = copy.copy(self.main.tensors[tensor]), schema.BufferT()
        new.isVariable, new.buffer = False, len(self.model.buffers)
        if data is not None:
            buffer.data, new.shape = np.ascontiguousarray(data).reshape(-1).view(np.uint8), list(data.shape)
            new.type, new.quantization, new.shapeSignature = (
                getattr(schema.TensorType, data.dtype.name.upper()),
                None,
                None,
            )
        self.model.buffers.append(buffer)
        self.main.tensors.append(new)
        return len(self.main.tensors) - 1

    def make_custom(self, name: str, inputs: Sequence[int], outputs: Sequence[int]) -> Any:
        code, op = schema.OperatorCodeT(), schema.OperatorT()
        code.builtinCode = code.deprecatedBuiltinCode = schema.BuiltinOperator.CUSTOM
        code.customCode = name
        op.opcodeIndex, op.inputs, op.outputs = len(self.model.operatorCodes), list(inputs), list(outputs)
        self.model.operatorCodes.append(code)
        return op


def _module_path(name: str) -> str:
    """`blocks.0.conv` for `timm.Net/torch.nn.Sequential_blocks/timm.Block_0/torch.nn.Conv2d_conv;`."""
    first, *others = name.split(";")
    levels = [_MODULE.fullmatch(level) for level in first.split("/")]
    if not all(levels):
        return name
    path = ".".join(level[1] for level in levels if level and level[1]) or first.rpartition(".")[2]
    return f"{path}#{others[-1]}" if others and others[-1].isdecimal() else path
