"""Writes a zoo network as ONNX: f32, NCHW, with native grouped convs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from zoo.network import Layer

ELEMENTWISE = {"relu": "Relu", "sigmoid": "Sigmoid", "add": "Add", "mul": "Mul"}


def to_nchw(x: NDArray[Any]) -> NDArray[Any]:
    return np.ascontiguousarray(x.transpose(0, 3, 1, 2), np.float32)


def _window(layer: Layer) -> dict[str, list[int]]:
    kernel, stride, _, (top, bottom, left, right) = layer.window()
    return {"kernel_shape": kernel, "strides": stride, "pads": [top, left, bottom, right]}


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def op(self, kind: str, inputs: Sequence[str], **attributes: Any) -> str:
        name = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def constant(self, values: Any, dtype: type = np.int64) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(values, dtype), name))
        return name

    def conv(self, layer: Layer, x: str, weights: NDArray[Any], **attributes: Any) -> str:
        parameters = [self.constant(p, np.float32) for p in (to_nchw(weights), layer.params["bias"])]
        return self.op("Conv", [x, *parameters], **attributes)

    def channels(self, x: str, start: int, end: int) -> str:
        return self.op("Slice", [x, self.constant([start]), self.constant([end]), self.constant([1])])

    def layer(self, layer: Layer, inputs: list[str]) -> str:
        x, a, c = inputs[0], layer.attrs, layer.channels
        match layer.op:
            case "conv":
                weights = layer.params["weights"]
                return self.conv(
                    layer, x, weights, group=a["groups"], dilations=a["dilation"], **_window(layer)
                )
            case "affine":  # ONNX Runtime has no int8 batch norm, but it has depthwise convs.
                return self.conv(layer, x, layer.params["weights"].reshape(c, 1, 1, 1), group=c)
            case "avgpool" if a["kernel"] == list(layer.inputs[0].shape[1:3]) and not any(a["pad"]):
                return self.op("GlobalAveragePool", inputs)
            case "avgpool":
                return self.op("AveragePool", inputs, **_window(layer))
            case "maxpool":
                return self.op("MaxPool", inputs, **_window(layer))
            case "relu6":
                return self.op("Clip", [x, self.constant(0, np.float32), self.constant(6, np.float32)])
            case "concat":
                return self.op("Concat", inputs, axis=1)
            case "slice":
                return self.channels(x, a["start"], a["start"] + c)
            case "roll":
                head = c - a["shift"] % c
                return self.op("Concat", [self.channels(x, head, c), self.channels(x, 0, head)], axis=1)
            case "shuffle":  # ONNX Runtime is faster with a gather than with reshapes and a transpose.
                order = np.arange(c).reshape(a["groups"], -1).T.ravel()
                return self.op("Gather", [x, self.constant(order)], axis=1)
        return self.op(ELEMENTWISE[layer.op], inputs)


def export(layers: list[Layer]) -> onnx.ModelProto:
    """`layers` are evaluated in floats; the first is the input, named "x", and the last the output."""
    graph, names = _Graph(), {id(layers[0]): "x"}
    for layer in layers[1:-1]:
        names[id(layer)] = graph.layer(layer, [names[id(x)] for x in layer.inputs])
    argument, result = (
        helper.make_tensor_value_info(names[id(end)], onnx.TensorProto.FLOAT, to_nchw(end.value).shape)
        for end in (layers[0], layers[-1].inputs[0])
    )
    proto = helper.make_graph(graph.nodes, "network", [argument], [result], graph.constants)
    return helper.make_model(proto, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
