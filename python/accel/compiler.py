"""From a model in any accepted form to a program."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeGuard, Unpack

import numpy as np

from . import _native, frontends
from .frontends.model import Binding, FrameworkError, FrameworkModel
from .program import Program
from .source import Source
from .targets import Target, describe
from .verify import verify as compare


class TorchModel(Protocol):
    def named_parameters(self) -> Any: ...


Model: TypeAlias = str | bytes | os.PathLike[str] | TorchModel
"""MLIR as text or bytecode; the path of a `.mlir`, `.onnx`, `.tflite`, `.tosa` or `.pt2` file; or a PyTorch
module or `ExportedProgram`."""

Inputs: TypeAlias = Sequence[Any] | Mapping[str, Any]
"""Arrays or tensors, in order or by name."""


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
    example_inputs: Inputs | None = None,
    *,
    target: Target = "ref16",
    verify: bool = True,
    dialect: frontends.Dialect | None = None,
    check: bool = False,
    threads: int = 0,
    baseline: bool = True,
    **options: Unpack[Options],
) -> Program:
    """Compile `model` for `target`, or raise `CompileError` with the diagnostics. Releases the GIL.

    A PyTorch module needs `example_inputs`. With `verify`, a model from a framework is run there too, on
    those or on random inputs, and a difference is an error. With `dialect`, the model is first exported as
    another compiler would get it. With `baseline`, it is also timed at -O0, for the report. `check` and
    `threads` are `Program`'s.
    """
    description = describe(target)
    source, framework, options = read_model(model, example_inputs, options)
    if dialect and framework:
        source = Source(_native.convert(source, dialect)[0], source.name)
    data, remarks = _native.compile(source, description, baseline, **options)
    if remarks:
        warnings.warn(remarks, stacklevel=2)
    program = Program(data, check=check, threads=threads)
    if verify and framework:
        verify_if_possible(framework, program)
    return program


def diff(
    model: Model, inputs: Inputs | None = None, *, target: Target = "ref16", **options: Unpack[Options]
) -> str:
    """Run a model from a framework both there and here. Say that they agree, or raise `CompileError`."""
    description = describe(target)
    source, framework, options = read_model(model, inputs, options)
    if not framework:
        raise ValueError(
            f"{source.name} has no framework to compare with: accel-diff compares MLIR with stock MLIR"
        )
    try:
        compare(framework, Program(_native.compile(source, description, False, **options)[0]))
    except FrameworkError as error:
        raise _native.CompileError(
            f"{source.name}: error: {framework.framework} does not run it: {error}"
        ) from None
    return f"The program gives {framework.framework}'s results."


def verify_if_possible(model: FrameworkModel, program: Program) -> None:
    try:
        compare(model, program)
    except FrameworkError as error:
        reason = f"{model.framework} does not run it: {error}"
        warnings.warn(f"{model.name}: remark: the values are not verified, because {reason}", stacklevel=3)


def check_options(options: Options) -> None:
    if unknown := options.keys() - Options.__optional_keys__:
        raise TypeError(f"unknown option {min(unknown)!r}; there are {', '.join(Options.__annotations__)}")
    for key, kind in {"optimize": bool, "no_host": bool, "batch": int | np.integer}.items():
        if (value := options.get(key)) is not None and not isinstance(value, kind):
            raise TypeError(
                f"{key} is {'a whole number' if key == 'batch' else 'True or False'}, not {value!r}"
            )
    for key in ("partition", "objective", "aggregation", "switch_at", "entry"):
        if not isinstance(value := options.get(key, ""), str):
            raise TypeError(f"{key} is a name, not {value!r}")
    shapes: Any = options.get("input_shapes", ())
    if not isinstance(shapes, Sequence) or not all(
        isinstance(shape, Sequence) and all(isinstance(size, int | np.integer) for size in shape)
        for shape in shapes
    ):
        raise TypeError(
            f"input_shapes is a list with a shape for each input, such as [(1, 8, 8, 1)], not {shapes!r}"
        )
    if options.get("batch", 1) < 1 or any(size < 1 for shape in shapes for size in shape):
        raise _native.CompileError("error: the batch and each size of an input must be at least 1")


def is_path(model: object) -> TypeGuard[str | os.PathLike[str]]:
    """A function in MLIR has a brace, so a string without one names a file."""
    return isinstance(model, os.PathLike) or (isinstance(model, str) and "{" not in model)


def read_model(
    model: Model, inputs: Inputs | None = None, options: Options | None = None
) -> tuple[Source, FrameworkModel | None, Options]:
    """The model as MLIR, its form in a framework if it has one, and the options that are left to apply."""
    options = (options or Options()).copy()
    check_options(options)
    binding = Binding(options.get("batch"), options.get("input_shapes", ()))
    framework: FrameworkModel | None
    if hasattr(model, "named_parameters"):
        framework = frontends.read_torch(model, inputs, binding)
    elif is_path(model):
        framework = frontends.read_file(model, inputs, binding)
    elif isinstance(model, str | bytes):
        framework = None
    else:
        raise TypeError(f"a model is MLIR, a path or a PyTorch module, not {type(model).__name__}")
    if framework:
        options.pop("batch", None)
        options.pop("input_shapes", None)
        return framework.source(), framework, options
    if inputs is not None:
        raise TypeError("only a model from a framework takes example_inputs; name a target with target=")
    if is_path(model):
        text = (
            frontends.from_tosa(model) if Path(model).suffix.lower() == ".tosa" else Path(model).read_bytes()
        )
        return Source(text, os.fspath(model)), None, options
    assert isinstance(model, str | bytes)
    return Source(model.encode() if isinstance(model, str) else model, "<model>"), None, options
