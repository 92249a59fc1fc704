"""The PyTorch ops that its ONNX exporter lacks, or gets wrong."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.ao.quantization.fx._decomposed  # Registers the ops of PT2E.
from onnxscript import ir
from onnxscript import opset21 as op

OPSET = 21
_STORED = {torch.int8: "INT8", torch.uint8: "UINT8", torch.int16: "INT16", torch.int32: "INT32"}
_LIMITS = {
    ir.DataType[name]: (torch.iinfo(dtype).min, torch.iinfo(dtype).max) for dtype, name in _STORED.items()
}


def _typed(value: Any, type: int) -> Any:
    return op.Cast(op.Constant(value=ir.tensor(value)) if isinstance(value, int | float) else value, to=type)


def _quantize(x: Any, scale: Any, zero_point: Any, axis: int, low: int, high: int, stored: int) -> Any:
    steps = op.QuantizeLinear(x, _typed(scale, ir.DataType.FLOAT), _typed(zero_point or 0, stored), axis=axis)
    if (low, high) == _LIMITS[ir.DataType(stored)]:
        return steps
    return op.Clip(steps, _typed(low, stored), _typed(high, stored))


def _quantize_tensor(x: Any, scale: Any, zero_point: Any, quant_min: int, quant_max: int, dtype: int) -> Any:
    return _quantize(x, scale, zero_point, 0, quant_min, quant_max, dtype)


def _quantize_channels(
    x: Any, scales: Any, zero_points: Any, axis: int, quant_min: int, quant_max: int, dtype: int
) -> Any:
    return _quantize(x, scales, zero_points, axis, quant_min, quant_max, dtype)


def _dequantize_channels(
    x: Any,
    scales: Any,
    zero_points: Any,
    axis: int,
    quant_min: int,
    quant_max: int,
    dtype: int,
    out_dtype: int = -1,
) -> Any:
    zeros = None if zero_points is None else _typed(zero_points, dtype)
    real = op.DequantizeLinear(x, _typed(scales, ir.DataType.FLOAT), zeros, axis=axis)
    return real if out_dtype in (-1, None) else op.Cast(real, to=out_dtype)


def _dequantize_tensor(
    x: Any, scale: Any, zero_point: Any, quant_min: int, quant_max: int, dtype: int, out_dtype: int = -1
) -> Any:
    return _dequantize_channels(x, scale, zero_point, 0, quant_min, quant_max, dtype, out_dtype)


def translations() -> dict[Any, Callable[..., Any]]:
    quantized = torch.ops.quantized_decomposed
    return {
        quantized.dequantize_per_channel.default: _dequantize_channels,
        quantized.dequantize_per_tensor.default: _dequantize_tensor,
        quantized.dequantize_per_tensor.tensor: _dequantize_tensor,
        quantized.quantize_per_channel.default: _quantize_channels,
        quantized.quantize_per_tensor.default: _quantize_tensor,
        quantized.quantize_per_tensor.tensor: _quantize_tensor,
    }


def _average_by_a_divisor(pool: Any, axes: int) -> Callable[..., Any]:
    """ONNX has no `divisor_override`, so a window's sum is its average times what that divides by."""

    def decomposed(
        x: Any,
        kernel_size: Sequence[int],
        stride: Sequence[int] = (),
        padding: Sequence[int] = (0,),
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Any:
        if divisor_override is None:
            return NotImplemented
        kernel, stride, padding = (
            list(v) * (axes // len(v)) for v in (kernel_size, stride or kernel_size, padding)
        )
        y = pool(x, kernel, stride, padding, ceil_mode, True)
        for axis in range(-axes, 0):
            starts = torch.arange(y.shape[axis]) * stride[axis]
            counts = (x.shape[axis] + 2 * padding[axis] - starts).clamp(max=kernel[axis])
            y = y * counts.to(y.dtype).reshape(-1, *[1] * (-1 - axis))
        return y / divisor_override

    return decomposed


def decompositions() -> dict[Any, Callable[..., Any]]:
    aten = torch.ops.aten
    return {
        aten.avg_pool2d.default: _average_by_a_divisor(aten.avg_pool2d.default, 2),
        aten.avg_pool3d.default: _average_by_a_divisor(aten.avg_pool3d.default, 3),
    }
