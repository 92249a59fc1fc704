"""Makes a LiteRT graph's state its last inputs and outputs."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from .litert_graph import Graph
from .model import Array, FrontEndError


class Variable(NamedTuple):
    name: str
    initial: Array


def _handles(graph: Graph) -> dict[int, str]:
    return {
        int(op.outputs[0]): b"/".join(
            filter(None, [op.builtinOptions.container, op.builtinOptions.sharedName])
        ).decode()
        for op in graph.main.operators
        if graph.kind(op) == "VAR_HANDLE"
    }


def _initial_values(graph: Graph, call: Any) -> dict[str, Array]:
    """What a subgraph that runs once assigns."""
    model = graph.copy().model
    model.subgraphs = [model.subgraphs[call.builtinOptions.initSubgraphIndex]]
    model.subgraphs[0].inputs = model.subgraphs[0].outputs = []
    first, values = Graph(model, graph.where), {}
    handles = _handles(first)
    for op in first.main.operators:
        if first.kind(op) == "ASSIGN_VARIABLE" and (data := first.data(op.inputs[1])) is not None:
            values[handles[op.inputs[0]]] = data
        elif first.kind(op) != "VAR_HANDLE":
            raise FrontEndError(
                f"{graph.where}: error: a variable's initial value is computed, by {first.kind(op)}"
            )
    return values


def pass_state(graph: Graph) -> list[Variable]:
    """Replace resource variables, and the tensors that an LSTM updates in place."""
    main, handles = graph.main, _handles(graph)
    initial: dict[str, Array] = {}
    first: dict[str, int] = {}
    latest: dict[str, int] = {}
    aliases: dict[int, int] = {}
    kept = []
    for op in main.operators:
        kind = graph.kind(op)
        op.inputs = [aliases.get(x, int(x)) for x in (() if op.inputs is None else op.inputs)]
        if kind == "CALL_ONCE":
            initial |= _initial_values(graph, op)
            empty = type(main)()
            empty.name, empty.tensors, empty.operators, empty.inputs, empty.outputs = (
                b"unused",
                [],
                [],
                [],
                [],
            )
            graph.model.subgraphs[op.builtinOptions.initSubgraphIndex] = empty
        elif kind == "ASSIGN_VARIABLE":
            latest[handles[op.inputs[0]]] = op.inputs[1]
        elif kind == "READ_VARIABLE":
            name, result = handles[op.inputs[0]], int(op.outputs[0])
            if name not in latest:
                if name not in initial:
                    raise FrontEndError(
                        f"{graph.where}: error: the variable {name} is read before it has a value"
                    )
                first[name] = latest[name] = result
            aliases[result] = latest[name]
        elif kind != "VAR_HANDLE":
            for position, tensor in enumerate(op.inputs):
                if tensor >= 0 and main.tensors[tensor].isVariable:
                    name = f"{graph.name(tensor)} ({tensor})"
                    if name not in first:
                        first[name] = latest[name] = graph.add_like(tensor)
                        zero = grid[1][0] if (grid := graph.grid(tensor)) else 0
                        initial[name] = np.full(graph.shape(tensor), zero, graph.element(tensor))
                    op.inputs[position], latest[name] = latest[name], graph.add_like(tensor)
                    op.outputs = [*op.outputs, latest[name]]
            kept.append(op)
    main.operators = kept
    main.inputs += first.values()
    main.outputs = [aliases.get(y, y) for y in main.outputs] + [latest[name] for name in first]
    return [Variable(name, initial[name].reshape(graph.shape(first[name]))) for name in first]
