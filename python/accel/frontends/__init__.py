"""Read LiteRT, ONNX and PyTorch models, and TOSA flatbuffers. Each `from_` function gives MLIR 22 text.

A framework is loaded only when one of its models is read.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

from .. import _native
from .model import Binding, FrameworkModel, FrontEndError, as_array, require
from .tosa_file import from_tosa

__all__ = [
    "FrontEndError",
    "from_onnx",
    "from_tflite",
    "from_torch",
    "from_tosa",
    "quantize_torch",
    "require",
]

Dialect = Literal["tosa", "linalg"]
_Path = str | os.PathLike[str]
_Inputs = Sequence[Any] | Mapping[str, Any] | None


def from_tflite(path: _Path) -> bytes:
    """Convert a `.tflite` file to TOSA, with its layers' names as locations."""
    _require_litert()
    from .litert_model import to_tosa

    return to_tosa(path)


def from_onnx(path: _Path, dialect: Dialect = "tosa", *, input_shapes: Sequence[Sequence[int]] = ()) -> bytes:
    """Convert an `.onnx` file to TOSA or linalg, with its nodes' names as locations."""
    return _native.convert(_read_onnx(path, Binding(None, input_shapes)).source(), dialect)[0]


def from_torch(module: Any, example_inputs: _Inputs = None, dialect: Dialect = "tosa") -> bytes:
    """Convert a module, in evaluation mode, or an `ExportedProgram`, for the shapes of `example_inputs`."""
    return _native.convert(read_torch(module, example_inputs, Binding()).source(), dialect)[0]


def quantize_torch(
    module: Any, calibration: Sequence[Sequence[Any] | Mapping[str, Any]], path: _Path
) -> None:
    """Quantise a `torch.nn.Module` to int8 with LiteRT's tools, into a `.tflite` file.

    Each item of `calibration` holds the arguments of one call. The file takes and returns int8 in place of
    floats, and records the scales and zero points.
    """
    if not calibration:
        raise ValueError("calibration needs at least one tuple of inputs")
    require("litert_torch", "int8")
    from .torch_to_int8 import quantize

    _native.write_files([(path, quantize(module, calibration))])


def read_torch(module: Any, inputs: _Inputs, binding: Binding) -> FrameworkModel:
    for package in ("torch", "onnx", "onnxscript"):
        require(package, "torch")
    from .torch_model import TorchModel

    return TorchModel(module, inputs, binding)


def is_framework_file(path: _Path) -> bool:
    return Path(path).suffix.lower() in (".onnx", ".pt2", ".tflite")


def read_file(path: _Path, inputs: _Inputs, binding: Binding) -> FrameworkModel | None:
    """The model in a framework's file, or None for any other."""
    suffix = Path(path).suffix.lower()
    if not is_framework_file(path):
        return None
    if suffix == ".pt2":
        return read_torch(path, inputs, binding)
    if inputs is not None and not isinstance(inputs, Mapping | list | tuple):
        if not hasattr(inputs, "shape"):
            raise TypeError(f"example_inputs are arrays, not {inputs!r}; name a target with target=")
        inputs = [inputs]
    if isinstance(inputs, Mapping):
        binding = binding._replace(examples={name: as_array(x) for name, x in inputs.items()})
    elif inputs:
        binding = binding._replace(examples=[as_array(x) for x in inputs])
    return _read_onnx(path, binding) if suffix == ".onnx" else _read_litert(path, binding)


def _read_onnx(path: _Path, binding: Binding) -> FrameworkModel:
    require("onnx", "onnx")
    from .onnx_model import OnnxFile

    return OnnxFile(path, binding)


def _read_litert(path: _Path, binding: Binding) -> FrameworkModel:
    _require_litert()
    from .litert_model import LiteRtFile

    return LiteRtFile(path, binding)


def _require_litert() -> None:
    for package in ("ai_edge_litert", "tosa_converter_for_tflite"):
        require(package, "tflite")
