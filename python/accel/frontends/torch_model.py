"""A PyTorch model: ONNX from PyTorch's exporter, and PyTorch to check against."""

from __future__ import annotations

import contextlib
import logging
import os
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from onnxscript import ir
from torch.export.graph_signature import InputKind

from . import torch_ops
from .model import Array, Binding, FrameworkError, FrontEndError, as_array, first_line
from .onnx_model import OnnxGraphModel
from .torch_module import Arguments, Flat, evaluating


class TorchModel(OnnxGraphModel):
    framework = "PyTorch"

    def __init__(self, model: Any, inputs: Any, binding: Binding) -> None:
        """`model` is a module, an `ExportedProgram`, or the path of one."""
        name = os.fspath(model) if isinstance(model, str | os.PathLike) else type(model).__name__
        with _reported(name):
            if isinstance(model, str | os.PathLike):
                with open(model, "rb") as file:
                    model = torch.export.load(file)
            if isinstance(model, torch.export.ExportedProgram):
                if inputs is None and model.example_inputs:
                    inputs = Arguments(*model.example_inputs)
                model = model.module()
        if inputs is None:
            raise TypeError("a PyTorch module needs example_inputs")
        self._module = Flat(model, inputs)
        with _reported(name), evaluating(model), _fresh_buffers(model), torch.no_grad():
            changed = _changed_buffers(self._module)
            exported = torch.export.export(
                _WithBuffers(self._module, changed), self._module.examples, strict=False
            )
            _join_aliases(exported)
            if any(_overrides_divisor(node) for node in exported.graph.nodes):
                exported = exported.run_decompositions(torch_ops.decompositions())
            program = torch.onnx.export(
                exported,
                custom_translation_table=torch_ops.translations(),
                opset_version=torch_ops.OPSET,
                optimize=False,
                verbose=False,
            )
        self._exported, graph = program.exported_program, program.model.graph
        results = len(graph.outputs) - len(changed)
        variables = {
            buffer: value.name
            for buffer, value in zip(changed, graph.outputs[results:], strict=True)
            if buffer in graph.initializers
        }
        # The weights stay where they are, and out of the 2 GiB that a protobuf holds.
        constants = {key: np.asarray(value.const_value.numpy()) for key, value in graph.initializers.items()}
        graph.initializers.clear()
        del graph.outputs[results:]
        _name_nodes(graph, self._exported.graph)
        super().__init__(ir.to_proto(program.model), name, binding, constants, variables)
        self.input_names, self.output_names = self._module.input_names, self._module.output_names()
        self.inputs = [as_array(x) for x in self._module.examples]
        known = {node.name for node in self._exported.graph.nodes}
        self.layers = [layer for layer in self.layers if layer.tensor in known]

    def run(self, inputs: Sequence[Array], times: int = 1) -> list[Array]:
        module = self._module.module
        try:
            with evaluating(module), _fresh_buffers(module), torch.no_grad():
                return [
                    [as_array(y).copy() for y in self._module(*map(_as_tensor, inputs))] for _ in range(times)
                ][-1]
        except RuntimeError as error:
            raise FrameworkError(first_line(error)) from None

    def replay(self, inputs: Sequence[Array], given: Mapping[str, Array]) -> dict[str, Array]:
        results = {}

        class Replay(torch.fx.Interpreter):  # type: ignore[misc]
            def run_node(self, node: Any) -> Any:
                value = super().run_node(node)
                if node.name not in given or not isinstance(value, torch.Tensor):
                    return value
                results[node.name] = as_array(value).copy()
                if value.shape != given[node.name].shape:
                    return value
                return torch.empty_like(value).copy_(
                    _as_tensor(given[node.name])
                )  # Later views rely on its strides.

        stored, user = {**self._exported.state_dict, **self._exported.constants}, map(_as_tensor, inputs)
        specs = self._exported.graph_signature.input_specs
        with torch.no_grad():
            Replay(self._exported.graph_module).run(
                *(next(user) if spec.kind == InputKind.USER_INPUT else stored[spec.target] for spec in specs)
            )
        return results


def _as_tensor(array: Array) -> Any:
    if array.dtype.name == "bfloat16":
        return torch.tensor(array.astype(np.float32), dtype=torch.bfloat16)
    return torch.tensor(array)


def _changed_buffers(flat: Flat) -> list[str]:
    """The names of the buffers that a call writes or replaces."""
    with _fresh_buffers(flat):
        before = {name: (buffer, buffer._version) for name, buffer in flat.named_buffers()}
        if before:
            flat(*(x.clone() for x in flat.examples))
        return [
            name
            for name, (buffer, version) in before.items()
            if flat.get_buffer(name) is not buffer or buffer._version != version
        ]


class _WithBuffers(torch.nn.Module):  # type: ignore[misc]
    """Also returns the new values of buffers, since the exporter drops what no result needs."""

    def __init__(self, flat: Flat, names: Sequence[str]) -> None:
        super().__init__()
        self.module, self.training = flat.module, False
        self._call, self._names = flat.forward, names

    def forward(self, *tensors: Any) -> tuple[Any, ...]:
        return (*self._call(*tensors), *(self.get_buffer(name).clone() for name in self._names))


def _join_aliases(exported: Any) -> None:
    """A buffer that is also reached by another path, as through a cache, is exported twice. Make it one."""
    stored = {**exported.state_dict, **exported.constants}
    nodes = {node.name: node for node in exported.graph.find_nodes(op="placeholder")}
    specs = exported.graph_signature.input_specs
    buffers = {id(stored[s.target]): s.arg.name for s in specs if s.kind == InputKind.BUFFER}
    for spec in specs:
        if spec.kind == InputKind.CONSTANT_TENSOR and (buffer := buffers.get(id(stored[spec.target]))):
            alias = nodes[spec.arg.name]
            alias.replace_all_uses_with(nodes[buffer])
            alias.meta["val"] = alias.meta["val"].clone()
            exported.constants[spec.target] = stored[spec.target].clone()
    exported.graph_module.recompile()


def _overrides_divisor(node: Any) -> bool:
    return node.target in torch_ops.decompositions() and (
        len(node.args) > 6 or "divisor_override" in node.kwargs
    )


@contextlib.contextmanager
def _fresh_buffers(module: Any) -> Iterator[None]:
    """Undo what a module does to its buffers. They stay the same tensors, as a cache may hold them too."""
    originals = [(part, dict(part.named_buffers(recurse=False))) for part in module.modules()]
    values = [(buffer, buffer.clone()) for buffer in module.buffers()]
    try:
        yield
    finally:
        for part, buffers in originals:
            part._buffers.update(buffers)
        for buffer, value in values:
            if not torch.equal(buffer, value):
                buffer.detach().copy_(value)


@contextlib.contextmanager
def _reported(name: str) -> Iterator[None]:
    """Hide the exporter's advice to its own users, and give its innermost reason for a failure."""
    logger = logging.getLogger("torch.onnx")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (MemoryError, OSError):
        raise
    except Exception as error:  # PyTorch's exceptions share no class.
        cause: BaseException = error
        while cause.__cause__:
            cause = cause.__cause__
        raise FrontEndError(f"{name}: error: PyTorch cannot export it: {first_line(cause)}") from error
    finally:
        logger.setLevel(level)


def _name_nodes(graph: Any, fx_graph: Any) -> None:
    """Give each ONNX node the path of its module. Where a module has several ops, the op's name follows."""
    paths = {}
    for node in fx_graph.nodes:
        if node.op == "call_function":
            path, _ = [("", ""), *node.meta.get("nn_module_stack", {}).values()][-1]
            paths[node.name] = path.removeprefix("module").removeprefix(".")
    counts = Counter(paths.values())
    for node in graph:
        own = node.metadata_props.get("pkg.torch.onnx.fx_node", "").partition(" ")[0].removeprefix("%")
        path = paths.get(own, "")
        node.name = path if path and counts[path] == 1 else ":".join(filter(None, [path, own])) or node.name
