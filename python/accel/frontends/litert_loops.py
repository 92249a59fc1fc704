"""Unrolls the WHILE loops whose trips follow from constants, as those of Keras's recurrent layers do."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .litert_graph import Graph
from .model import Array

_MOST_OPS = 100_000
_FOLDS: dict[str, Callable[..., Any]] = {
    "ADD": np.add,
    "GREATER": np.greater,
    "GREATER_EQUAL": np.greater_equal,
    "LESS": np.less,
    "LESS_EQUAL": np.less_equal,
    "LOGICAL_AND": np.logical_and,
    "MUL": np.multiply,
    "SUB": np.subtract,
}


class _StaysALoop(Exception):
    pass


def unroll_loops(graph: Graph) -> Graph:
    """`graph` without its loops, or else as it is."""
    if all(graph.kind(op) != "WHILE" for op in graph.main.operators):
        return graph
    unrolled = graph.copy()
    unrolled.model.signatureDefs = copy.deepcopy(graph.model.signatureDefs)
    try:
        _Unroller(unrolled).run()
    except _StaysALoop:
        return graph
    return unrolled


class _Unroller:
    def __init__(self, graph: Graph) -> None:
        self.graph, self.ops = graph, list[Any]()
        self.constants: dict[tuple[int, int], int] = {}
        self.parts: dict[int, list[int]] = {}
        """What each concat along the first axis is made of. A loop gathers its results so."""

    def run(self) -> None:
        main = self.graph.main
        tensors = {index: index for index in range(-1, len(main.tensors))}
        for op in main.operators:
            if self.graph.kind(op) == "WHILE":
                tensors |= zip(op.outputs, self._loop(op, [tensors[x] for x in op.inputs]), strict=True)
            else:
                op.inputs = [tensors[x] for x in (() if op.inputs is None else op.inputs)]
                self.ops.append(op)
        main.outputs = [tensors[y] for y in main.outputs]
        for signature in self.graph.model.signatureDefs or []:
            for entry in signature.outputs if signature.subgraphIndex == 0 else []:
                entry.tensorIndex = tensors[entry.tensorIndex]
        main.operators = self._needed()

    def _loop(self, op: Any, values: list[int]) -> list[int]:
        options, subgraphs = op.builtinOptions, self.graph.model.subgraphs
        for _ in range(_MOST_OPS):
            goes_on = self.graph.data(self._inline(options.condSubgraphIndex, values)[0])
            if goes_on is None or len(self.ops) > _MOST_OPS:
                break
            if not goes_on.item():
                # The converter reads every subgraph.
                for index in (options.condSubgraphIndex, options.bodySubgraphIndex):
                    subgraphs[index].operators, subgraphs[index].outputs = [], subgraphs[index].inputs
                return values
            values = self._inline(options.bodySubgraphIndex, values)
        raise _StaysALoop

    def _inline(self, index: int, arguments: Sequence[int]) -> list[int]:
        source = self.graph.model.subgraphs[index]
        tensors = {-1: -1} | dict(zip(source.inputs, arguments, strict=True))

        def added(tensor: int) -> int:
            self.graph.main.tensors.append(copy.copy(source.tensors[tensor]))
            self.graph.main.tensors[-1].shapeSignature = None
            return len(self.graph.main.tensors) - 1

        def known(tensor: int) -> int:
            if tensor not in tensors and (index, tensor) not in self.constants:
                self.constants[index, tensor] = added(tensor)
            return tensors.get(tensor, self.constants.get((index, tensor), -1))

        for original in source.operators:
            op = copy.copy(original)
            if self.graph.kind(op) in ("IF", "WHILE") or op.inputs is None or op.outputs is None:
                raise _StaysALoop
            op.inputs, op.outputs = list(map(known, op.inputs)), list(map(added, op.outputs))
            tensors |= zip(original.outputs, self._add(op), strict=True)
        return list(map(known, source.outputs))

    def _add(self, op: Any) -> list[int]:
        graph, kind, result = self.graph, self.graph.kind(op), op.outputs[0]
        data = [graph.data(x) if x >= 0 else None for x in op.inputs]
        if (
            all(x is not None for x in data)
            and not graph.grid(result)
            and (folded := self._fold(op, data)) is not None
        ):
            return [graph.add_like(result, np.asarray(folded, graph.element(result)))]
        if kind == "SLICE":
            begin, size = data[1:]
            if begin is None or size is None:
                raise _StaysALoop
            graph.main.tensors[result].shape = np.where(size < 0, graph.shape(op.inputs[0]) - begin, size)
            self._slice_parts(op.inputs[0], int(begin[0]), result)
        elif kind == "CONCATENATION":
            axis = op.builtinOptions.axis
            parts = [
                x for whole in op.inputs for x in (self.parts.get(whole, [whole]) if axis == 0 else [whole])
            ]
            op.inputs = [x for x in parts if 0 not in graph.shape(x)]
            shape = list(graph.shape(op.inputs[0]))
            shape[axis] = sum(graph.shape(x)[axis] for x in op.inputs)
            graph.main.tensors[result].shape = shape
            if axis == 0 and all(str(graph.grid(x)) == str(graph.grid(result)) for x in op.inputs):
                self.parts[result] = op.inputs
        self.ops.append(op)
        return list(op.outputs)

    def _fold(self, op: Any, data: list[Any]) -> Array | None:
        kind = self.graph.kind(op)
        if getattr(op.builtinOptions, "fusedActivationFunction", 0):
            return None
        if kind == "CONCATENATION":
            return np.asarray(np.concatenate(data, op.builtinOptions.axis))
        if kind == "RESHAPE" and len(data) == 2:
            return np.reshape(data[0], data[1])
        return np.asarray(_FOLDS[kind](*data)) if kind in _FOLDS else None

    def _slice_parts(self, whole: int, begin: int, result: int) -> None:
        parts, (size, *others) = self.parts.get(whole, []), self.graph.shape(result)
        ends = [0, *itertools.accumulate(self.graph.shape(x)[0] for x in parts)]
        if begin in ends and begin + size in ends and others == list(self.graph.shape(whole)[1:]):
            self.parts[result] = parts[ends.index(begin) : ends.index(begin + size)]

    def _needed(self) -> list[Any]:
        wanted, kept = set(self.graph.main.outputs), []
        for op in reversed(self.ops):
            if op.outputs is None or not len(op.outputs) or wanted.intersection(op.outputs):
                wanted.update(op.inputs)
                kept.append(op)
        return kept[::-1]
