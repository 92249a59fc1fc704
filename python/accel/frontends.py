"""Turn LiteRT, ONNX and PyTorch models into MLIR that MLIR 22 reads, through their own front ends.

Results are text: torch-mlir is built on a newer LLVM, whose bytecode MLIR 22 cannot always read.
"""

from __future__ import annotations

import contextlib
import ctypes
import importlib
import io
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Literal

from . import _native

Dialect = Literal["tosa", "linalg"]

_PIPELINES = {
    "tosa": "torch-backend-to-tosa-backend-pipeline",
    "linalg": "torch-backend-to-linalg-on-tensors-backend-pipeline",
}
_ONNX_OPSET = 17  # Older files are upgraded, as torch-mlir lowers only recent versions of some ops.
# torch-mlir lowers these to TOSA, but not the op that it would otherwise decompose them into.
_KEPT_FOR_TOSA = ["aten.upsample_nearest2d", "aten.upsample_nearest2d.vec"]
_MAX_TOSA_GROUPS = 31  # torch-mlir refuses a conv with more, unless it is depthwise.


class FrontEndError(RuntimeError):
    """torch-mlir cannot lower a model. The message says where and why."""


def from_tflite(path: str | os.PathLike[str]) -> bytes:
    """Convert a `.tflite` file to TOSA, with its layer names as locations."""
    converter = require("tosa_converter_for_tflite", "tflite")
    output = io.BytesIO()
    converter.tflite_flatbuffer_to_tosa_mlir(
        str(Path(path).resolve(strict=True)),
        output,
        converter.TosaConverterOutputFormat.Text,
        converter.TosaConverterDebugInfo.Enable,
    )
    return output.getvalue()


def from_onnx(path: str | os.PathLike[str], dialect: Dialect = "tosa") -> bytes:
    """Convert an `.onnx` file to TOSA or linalg, with its node names as locations."""
    pipeline = _pipeline(dialect)
    onnx = require("onnx", "onnx")
    importer = require("torch_mlir.extras.onnx_importer", "onnx")

    model = onnx.load(path)
    if any(s.domain in ("", "ai.onnx") and s.version < _ONNX_OPSET for s in model.opset_import):
        model = onnx.version_converter.convert_version(model, _ONNX_OPSET)
    info = importer.ModelInfo(onnx.shape_inference.infer_shapes(model, data_prop=True))

    context = require("torch_mlir.ir", "onnx").Context()
    require("torch_mlir.dialects.torch", "onnx").register_dialect(context)
    imported = info.create_module(context=context)
    importer.NodeImporter.define_function(info.main_graph, imported.operation).import_all()
    _lower(imported, f"torch-onnx-to-torch-backend-pipeline,{pipeline}")
    if dialect == "tosa":
        _floor_nearest_resizes(imported)
    return _text(imported)


def from_torch(module: Any, example_inputs: Sequence[Any], dialect: Dialect = "tosa") -> bytes:
    """Convert a `torch.nn.Module`, in evaluation mode, for the shapes and types of `example_inputs`."""
    pipeline = _pipeline(dialect)
    torch = require("torch", "torch")
    fx = require("torch_mlir.fx", "torch")

    decompositions = {**fx.get_decomposition_table(), torch.ops.aten.roll.default: _roll}
    if dialect == "tosa":
        decompositions[torch.ops.aten.convolution.default] = _halve_groups
    with _evaluating(module):
        imported = fx.export_and_import(
            module,
            *example_inputs,
            output_type="torch",
            decomposition_table=decompositions,
            backend_legal_ops=_KEPT_FOR_TOSA if dialect == "tosa" else None,
        )
    _lower(imported, pipeline)
    return _text(imported)


def quantize_torch(module: Any, calibration: Sequence[Sequence[Any]], path: str | os.PathLike[str]) -> None:
    """Quantise a `torch.nn.Module` to int8 with LiteRT's tools, into a `.tflite` file for `from_tflite`.

    Each item of `calibration` holds the arguments of one call. The file takes and returns int8, and
    records the scales and zero points.
    """
    if not calibration:
        raise ValueError("calibration needs at least one tuple of inputs")
    litert = require("litert_torch", "int8")
    tools = require("ai_edge_quantizer.quantizer", "int8")
    recipe = require("ai_edge_quantizer.recipe", "int8")

    samples = [{f"args_{i}": x.detach().numpy() for i, x in enumerate(inputs)} for inputs in calibration]
    with tempfile.TemporaryDirectory() as folder, _evaluating(module):
        unquantized = str(Path(folder, "float.tflite"))
        litert.convert(module, tuple(calibration[0])).export(unquantized)
        quantizer = tools.Quantizer(unquantized, recipe.static_wi8_ai8())
        result = quantizer.quantize(quantizer.calibrate({"serving_default": samples}))
    _native.write_files([(path, bytes(result.quantized_model))])


def require(name: str, extra: str) -> Any:
    """Import a module that the package's extra of that name installs."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise ImportError(f"{error}; this needs: pip install 'accel[{extra}]'") from error


def _pipeline(dialect: str) -> str:
    if dialect not in _PIPELINES:
        raise ValueError(f"dialect must be 'tosa' or 'linalg', not {dialect!r}")
    return _PIPELINES[dialect]


@contextlib.contextmanager
def _evaluating(module: Any) -> Iterator[None]:
    """Put a PyTorch module in evaluation mode, then give each submodule its own mode back."""
    modes = [(part, part.training) for part in module.modules()]
    module.eval()
    try:
        yield
    finally:
        for part, training in modes:
            part.training = training


def _lower(module: Any, pipeline: str) -> None:
    """Run torch-mlir's passes on a module of the torch dialect."""
    ir = importlib.import_module("torch_mlir.ir")
    passes = importlib.import_module("torch_mlir.passmanager").PassManager
    errors: list[str] = []

    def collect(diagnostic: Any) -> bool:
        if diagnostic.severity != ir.DiagnosticSeverity.ERROR:
            return False
        errors.append(f"{diagnostic.location}: {diagnostic.message}")
        return True

    module.context.emit_error_diagnostics = True
    try:
        with module.context.attach_diagnostic_handler(collect):
            passes.parse(f"builtin.module({pipeline})", module.context).run(module.operation)
    except ir.MLIRError as error:
        raise FrontEndError("\n".join(errors) or str(error)) from None


def _text(module: Any) -> bytes:
    text: str = module.operation.get_asm(enable_debug_info=True)
    return text.encode()


def _roll(x: Any, shifts: Sequence[int], dims: Sequence[int] = ()) -> Any:
    """`torch.roll` as static slices and a concat; torch-mlir's own slices are dynamic, which TOSA refuses."""
    if not dims:
        return _roll(x.flatten(), shifts, [0]).reshape(x.shape)
    torch = importlib.import_module("torch")
    for shift, dim in zip(shifts, dims, strict=True):
        if cut := -shift % x.shape[dim]:
            x = torch.cat([x.narrow(dim, cut, x.shape[dim] - cut), x.narrow(dim, 0, cut)], dim)
    return x


def _halve_groups(x: Any, weights: Any, bias: Any, *options: Any) -> Any:
    """`aten.convolution` as two, each with half of the groups, when there are too many for torch-mlir."""
    *window, transposed, output_padding, groups = options
    if groups <= _MAX_TOSA_GROUPS or weights.shape[1] == 1 or transposed:
        return NotImplemented
    torch = importlib.import_module("torch")
    inputs, outputs = weights.shape[1], weights.shape[0] // groups
    halves = []
    for start, stop in (0, groups // 2), (groups // 2, groups):
        filters = slice(start * outputs, stop * outputs)
        operands = (
            x[:, start * inputs : stop * inputs],
            weights[filters],
            None if bias is None else bias[filters],
        )
        halves.append(torch.convolution(*operands, *window, False, output_padding, stop - start))
    return torch.cat(halves, 1)


def _floor_nearest_resizes(module: Any) -> None:
    """Make each nearest `tosa.resize` round down, as its ONNX node does; torch-mlir's rounds to nearest."""
    ir = importlib.import_module("torch_mlir.ir")

    def values(shape: Any) -> list[int]:
        attribute = shape.owner.attributes["values"]
        return [ctypes.c_int64(attribute[i]).value for i in range(len(attribute))]  # Read as unsigned.

    for op in list(module.body.operations[0].regions[0].blocks[0]):
        if op.operation.name != "tosa.resize" or "NEAREST" not in str(op.attributes["mode"]):
            continue
        scale, offset, border = (values(op.operands[i]) for i in (1, 2, 3))
        # Both terms of each scale are even, so the 1 moves no sample: it only avoids ties.
        floor = [1 - numerator // 2 for numerator in scale[::2]]
        border = [b + new - old for b, new, old in zip(border, floor, offset, strict=True)]
        with ir.InsertionPoint(op), op.location:
            for i, pair in (2, floor), (3, border):
                attributes = {"values": ir.Attribute.parse(f"dense<{pair}> : tensor<2xindex>")}
                shape = ir.Operation.create("tosa.const_shape", [op.operands[i].type], attributes=attributes)
                op.operands[i] = shape.result
