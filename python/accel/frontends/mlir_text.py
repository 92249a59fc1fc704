"""Writes a function of `onnx.*` nodes, which the native compiler lowers."""

from __future__ import annotations

import struct
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .model import Array, Shape

ELEMENTS = {"bool": "i1", "int8": "i8", "uint8": "ui8", "int16": "i16", "uint16": "ui16", "int32": "i32"}
ELEMENTS |= {"int64": "i64", "float16": "f16", "bfloat16": "bf16", "float32": "f32", "float64": "f64"}
_LARGEST_INLINE = 64


class Value(NamedTuple):
    name: str
    type: str


def tensor_type(shape: Shape, dtype: np.dtype[Any]) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{ELEMENTS[dtype.name]}>"


def string(text: str) -> str:
    plain = (
        chr(c) if 32 <= c < 127 and c not in b'"\\' else f"\\{c:02X}" for c in text.encode(errors="replace")
    )
    return f'"{"".join(plain)}"'


def _real(value: float) -> str:
    return "0x" + struct.pack(">d", value).hex()


def _attribute(value: Any) -> str:
    """Text, or an array of numbers."""
    if isinstance(value, str):
        return string(value)
    numbers = np.asarray(value).reshape(-1)
    if numbers.dtype.kind in "biu":
        return f"array<i64: {', '.join(map(str, numbers.astype(np.int64)))}>"
    return f"array<f64: {', '.join(map(_real, numbers.astype(np.float64)))}>"


def port(name: str, scale: float = 0, zero_point: int = 0) -> str:
    """The attributes of an argument or a result."""
    quantised = f", accel.scale = {_real(scale)} : f64, accel.zero_point = {zero_point}" if scale else ""
    return f"accel.name = {string(name)}{quantised}"


class Function:
    def __init__(self, file: str, name: str = "main") -> None:
        self.name, self.file = name, string(file)
        self.resources: dict[str, Array] = {}
        self._arguments: list[str] = []
        self._lines = ['%none = "onnx.None"() : () -> none']

    def argument(self, type: str, attributes: str = "") -> Value:
        value = Value(f"%x{len(self._arguments)}", type)
        self._arguments.append(f"{value.name}: {type} {{{attributes}}}")
        return value

    def variable(self, name: str, initial: Array) -> Value:
        """An argument that the last results, in the same order, give its value for the next run."""
        return self.argument(
            tensor_type(initial.shape, initial.dtype),
            f"{port(name)}, accel.state = {self._elements(initial)}",
        )

    def constant(self, array: Array) -> Value:
        # Exporters transpose a dense layer's weights, and accel turns them back: neither needs a copy.
        if (
            array.ndim == 2
            and array.size > _LARGEST_INLINE
            and not array.flags.c_contiguous
            and array.T.flags.c_contiguous
        ):
            type, order = tensor_type(array.shape, array.dtype), "<{perms = array<i32: 1, 0>}>"
            return self._define('"tosa.transpose"', [self.constant(array.T)], order, [type], "weights")[0]
        value = Value(f"%v{len(self._lines)}", tensor_type(array.shape, array.dtype))
        self._lines.append(
            f'{value.name} = "tosa.const"() <{{values = {self._elements(array)}}}> : () -> {value.type}'
        )
        return value

    def node(
        self,
        op: str,
        operands: Sequence[Value | None],
        types: Sequence[str | None],
        attributes: Mapping[str, Any],
        layer: str,
    ) -> list[Value]:
        settings = ", ".join(
            f"{key} = {_attribute(value)}" for key, value in attributes.items() if np.size(value)
        )
        given = [operand or Value("%none", "none") for operand in operands]
        return self._define(
            f'"onnx.{op}"', given, f"{{{settings}}}", [type or "none" for type in types], layer
        )

    def call(self, function: str, operands: Sequence[Value], types: Sequence[str]) -> list[Value]:
        return self._define('"func.call"', operands, f"<{{callee = @{function}}}>", types, function)

    def text(self, results: Sequence[tuple[Value, str]], attributes: str = "") -> str:
        """`results` are values with their attributes."""
        gives = ", ".join(f"{value.type} {{{own}}}" for value, own in results)
        return "\n".join(
            [
                f"func.func @{self.name}({', '.join(self._arguments)}) -> ({gives})"
                f" attributes {{{attributes}}} {{",
                *self._lines,
                f"return {', '.join(v.name for v, _ in results)} : {', '.join(v.type for v, _ in results)}",
                f"}} loc({self.file}:0:0)\n",
            ]
        )

    def _define(
        self, op: str, operands: Sequence[Value], middle: str, types: Sequence[str], layer: str
    ) -> list[Value]:
        name = f"%v{len(self._lines)}"
        self._lines.append(
            f"{name}:{len(types)} = {op}({', '.join(x.name for x in operands)}) {middle} :"
            f" ({', '.join(x.type for x in operands)}) -> ({', '.join(types)})"
            f" loc({string(layer)}({self.file}:0:0))"
        )
        return [Value(f"{name}#{index}", type) for index, type in enumerate(types)]

    def _elements(self, array: Array) -> str:
        type = tensor_type(array.shape, array.dtype)
        first = np.ascontiguousarray(array.flat[:1])
        is_broadcast = not any(
            stride for stride, size in zip(array.strides, array.shape, strict=True) if size > 1
        )
        data = first if is_broadcast else np.ascontiguousarray(array).reshape(-1)
        if data.size > _LARGEST_INLINE and array.dtype.name not in ("bool", "float64"):
            key = f"{self.name}_{len(self.resources)}"
            self.resources[key] = data.view(np.uint8)
            return f"dense_resource<{key}> : {type}"
        if array.dtype == np.bool_:
            return f"dense<{str(first.item() if is_broadcast else array.tolist()).lower()}> : {type}"
        return f'dense<"0x{data.tobytes().hex()}"> : {type}'
