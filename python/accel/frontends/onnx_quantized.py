"""ONNX's and ONNX Runtime's QOperator ops, as a float op between DequantizeLinear and QuantizeLinear."""

from __future__ import annotations

from typing import Any

import onnx
from onnx import helper

SAME_AS_ONNX = {"DequantizeLinear": ["com.microsoft"], "QuantizeLinear": ["com.microsoft"]}
"""Other domains in which an op means the same."""

BIASES = {"QGemm": 6, "QLinearConv": 8}
"""Which input is an int32 bias."""

_OPSET = 21
# The float op, and how many operands it has. Each comes with its scale and its zero point, and those of
# the result follow.
_PLAIN = {
    "QLinearAdd": ("Add", 2),
    "QLinearAveragePool": ("AveragePool", 1),
    "QLinearConv": ("Conv", 2),
    "QLinearGlobalAveragePool": ("GlobalAveragePool", 1),
    "QLinearLeakyRelu": ("LeakyRelu", 1),
    "QLinearMatMul": ("MatMul", 2),
    "QLinearMul": ("Mul", 2),
    "QLinearReduceMean": ("ReduceMean", 1),
    "QLinearSigmoid": ("Sigmoid", 1),
    "QLinearSoftmax": ("Softmax", 1),
}


def as_function(node: onnx.NodeProto) -> onnx.FunctionProto | None:
    """What `node` computes, if it is such an op."""
    op, count = node.op_type, len(node.input)
    if node.domain not in ("", "ai.onnx", "com.microsoft") or not op.startswith(("QLinear", "QGemm")):
        return None
    settings: dict[str, Any] = {
        attribute.name: helper.get_attribute_value(attribute) for attribute in node.attribute
    }
    names = [f"x{i}" if i < count and node.input[i] else "" for i in range(max(count, 9))]
    if settings.pop("channels_last", 0):
        return None
    opset = settings.pop("opset", _OPSET)
    bias, leading, weight_axis = names[BIASES[op]] if op in BIASES else "", [], -1
    if op in _PLAIN:
        inner, operands = _PLAIN[op]
        starts, result = range(0, 3 * operands, 3), names[3 * operands :][:2]
        if op == "QLinearConv":
            weight_axis = 0
    elif op == "QGemm":
        inner, starts, result = "Gemm", range(0, 6, 3), names[7:9]
        weight_axis = 0 if settings.get("transB") else 1
        settings["beta"] = settings.get("alpha", 1.0)
    elif op == "QLinearConcat":
        inner, starts, result = "Concat", range(2, count, 3), names[:2]
    elif op == "QLinearWhere":
        inner, starts, result, leading = "Where", range(1, 7, 3), names[7:9], names[:1]
    else:
        return None
    if (inner == "Softmax" and opset < 13) or (inner == "ReduceMean"):
        opset = 12 if inner == "Softmax" else 13
    else:
        opset = _OPSET

    def make(kind: str, inputs: list[str], output: str, **attributes: Any) -> onnx.NodeProto:
        return helper.make_node(kind, inputs, [output], **attributes)

    by_axis = [{"axis": weight_axis if start == 3 else -2} if opset >= 13 else {} for start in starts]
    nodes = [
        make("DequantizeLinear", names[at : at + 3], f"real{at}", **own)
        for at, own in zip(starts, by_axis, strict=True)
    ]
    operands_of_inner = leading + [f"real{at}" for at in starts]
    if bias:
        nodes += [
            make("Mul", ["x1", "x4"], "step"),
            make("DequantizeLinear", [bias, "step"], "bias", axis=-1),
        ]
        operands_of_inner.append("bias")
    nodes.append(make(inner, operands_of_inner, "real", **settings))
    # A tensor without a zero point has the type of the first operand's, and zero.
    if result[0] and not result[1] and names[starts[0] + 2]:
        nodes.append(make("Sub", [names[starts[0] + 2]] * 2, "zero"))
        result[1] = "zero"
    nodes.append(
        make("QuantizeLinear", ["real", *result], "y") if result[0] else make("Identity", ["real"], "y")
    )
    inputs = [f"x{i}" for i in range(count)]
    return helper.make_function("", op, inputs, ["y"], nodes, [helper.make_opsetid("", opset)])
