"""Calls a PyTorch module in evaluation mode, with tensors in and tensors out."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import torch
from torch.utils import _pytree as pytree


@contextlib.contextmanager
def evaluating(module: Any) -> Iterator[None]:
    """Put a module in evaluation mode, then give each submodule its own mode back."""
    modes = [(part, part.training) for part in module.modules()]
    with contextlib.suppress(NotImplementedError):  # One that has been exported keeps its mode.
        module.eval()
    try:
        yield
    finally:
        for part, training in modes:
            part.training = training


def named_tensors(value: Any, name: str = "") -> Iterator[tuple[str, Any]]:
    """The tensors in nested dicts, lists and dataclasses. Anything else, such as a cache, is left out."""
    if isinstance(value, torch.Tensor):
        yield name, value
        return
    items: Any = ()
    if isinstance(value, Mapping):
        items = value.items()
    elif isinstance(value, list | tuple):
        items = zip(getattr(value, "_fields", range(len(value))), value, strict=True)
    elif dataclasses.is_dataclass(value):
        items = vars(value).items()
    for key, item in items:
        yield from named_tensors(item, f"{name}.{key}" if name else str(key))


class Arguments(NamedTuple):
    args: tuple[Any, ...]
    kwargs: dict[str, Any]


class Flat(torch.nn.Module):  # type: ignore[misc]
    """`module` as a function of the tensors among `arguments`, which gives a tuple of tensors."""

    def __init__(self, module: Any, arguments: Any) -> None:
        super().__init__()
        self.module, self.training = module, False
        if isinstance(arguments, Arguments):
            args, kwargs = arguments
        elif isinstance(arguments, Mapping):
            args, kwargs = (), dict(arguments)
        else:
            args, kwargs = tuple(arguments) if isinstance(arguments, list | tuple) else (arguments,), {}
        leaves, self._structure = pytree.tree_flatten_with_path((args, kwargs))
        self._leaves = [torch.as_tensor(x) if hasattr(x, "__array__") else x for _, x in leaves]
        self._places = [index for index, x in enumerate(self._leaves) if isinstance(x, torch.Tensor)]
        self.examples = tuple(self._leaves[index].detach().clone() for index in self._places)
        parameters = inspect.signature(module.forward).parameters.values()
        positional = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
        self.input_names: list[str] = []
        # Known after a call. An export would undo a change to an attribute, but not to a closure.
        names: list[str] = []
        self.output_names: Callable[[], list[str]] = lambda: names
        self._note_names = functools.partial(names.__setitem__, slice(None))
        for index in self._places:
            side, first, *rest = leaves[index][0]
            name = (
                first.key
                if side.idx
                else positional[first.idx]
                if first.idx < len(positional)
                else f"input{first.idx}"
            )
            self.input_names.append(name + pytree.keystr(tuple(rest)))

    def forward(self, *tensors: Any) -> tuple[Any, ...]:
        leaves = list(self._leaves)
        for index, tensor in zip(self._places, tensors, strict=True):
            leaves[index] = tensor
        args, kwargs = pytree.tree_unflatten(leaves, self._structure)
        results = list(named_tensors(self.module(*args, **kwargs)))
        self._note_names([name if name and not name.isdecimal() else f"output{name}" for name, _ in results])
        return tuple(tensor for _, tensor in results)
