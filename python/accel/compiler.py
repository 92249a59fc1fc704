"""From a model in any accepted form to a program."""

from __future__ import annotations

import os
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol, TypeAlias, TypedDict, TypeGuard, Unpack

from . import _native, frontends
from .program import Program
from .targets import Target, describe


class TorchModule(Protocol):
    def named_parameters(self) -> Any: ...


Model: TypeAlias = str | bytes | os.PathLike[str] | TorchModule
"""MLIR as text or bytecode, the path of a `.mlir`, `.tflite` or `.onnx` file, or a PyTorch module."""


class Source(NamedTuple):
    """MLIR, and the name by which diagnostics cite it."""

    text: bytes
    name: str


class Options(TypedDict, total=False):
    """The options of accel-compile. `optimize=False` is its -O0."""

    optimize: bool
    no_host: bool
    partition: Literal["auto", "spatial", "channel", "switch", "none"]
    objective: Literal["latency", "energy", "memory"]
    aggregation: Literal["auto", "partial-sums", "channel-maps"]
    switch_at: str
    entry: str
    batch: int
    input_shapes: Sequence[Sequence[int]]


def compile(
    model: Model,
    example_inputs: Sequence[Any] | None = None,
    *,
    target: Target = "ref16",
    dialect: frontends.Dialect = "tosa",
    check: bool = False,
    threads: int = 0,
    baseline: bool = True,
    **options: Unpack[Options],
) -> Program:
    """Compile `model` for `target`, or raise `CompileError` with the diagnostics. Releases the GIL.

    A PyTorch module needs `example_inputs`, and it and an ONNX file arrive through `dialect`. With
    `baseline`, the model is also timed at -O0, for the report. `check` and `threads` are `Program`'s.
    """
    check_options(options)
    description = describe(target)
    data, remarks = _native.compile(
        *read_model(model, example_inputs, dialect), description, baseline, **options
    )
    if remarks:
        warnings.warn(remarks.rstrip(), stacklevel=2)
    return Program(data, check=check, threads=threads)


def check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}; there are {', '.join(Options.__annotations__)}")


def is_path(model: object) -> TypeGuard[str | os.PathLike[str]]:
    """A function in MLIR has a brace, so a string without one names a file."""
    return isinstance(model, os.PathLike) or (isinstance(model, str) and "{" not in model)


def read_model(
    model: Model, example_inputs: Sequence[Any] | None = None, dialect: frontends.Dialect = "tosa"
) -> Source:
    if hasattr(model, "named_parameters"):
        if example_inputs is None:
            raise TypeError("a PyTorch module needs example_inputs")
        inputs = example_inputs if isinstance(example_inputs, list | tuple) else [example_inputs]
        return Source(frontends.from_torch(model, inputs, dialect), type(model).__name__)
    if example_inputs is not None:
        raise TypeError("only a PyTorch module takes example_inputs; name a target with target=")
    if is_path(model):
        return Source(_read_file(Path(model), dialect), os.fspath(model))
    if isinstance(model, str | bytes):
        return Source(model.encode() if isinstance(model, str) else model, "<model>")
    raise TypeError(f"a model is MLIR, a path or a PyTorch module, not {type(model).__name__}")


def _read_file(path: Path, dialect: frontends.Dialect) -> bytes:
    if path.suffix not in (".tflite", ".onnx"):
        return path.read_bytes()
    try:
        return frontends.from_tflite(path) if path.suffix == ".tflite" else frontends.from_onnx(path, dialect)
    except (ImportError, OSError):
        raise
    except Exception as error:  # Each front end has exceptions of its own.
        raise _native.CompileError(f"{path}: error: {error}") from error
