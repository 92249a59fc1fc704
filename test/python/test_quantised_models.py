"""Quantised models run as integer ops, and know their scales."""

import itertools
import warnings

import numpy as np
import pytest
from onnxruntime import quantization

import accel
from support import onnx_text, tools
from support.frameworks import run_litert, run_onnxruntime
from support.litert import Model, Spec
from support.models import assert_outputs
from support.reference import random

XS = random(np.float32, 8, 1, 16, 12, 12)
CONV = "c = Conv <pads = [1, 1, 1, 1]> (x, w, b)"
LAYERS = {
    "conv": CONV.replace("c =", "y ="),
    "relu": f"{CONV}  y = Relu (c)",
    "depthwise": "y = Conv <group = 16, strides = [2, 2]> (x, filters)",
    "transposed": "y = ConvTranspose <strides = [2, 2]> (x, w)",
    "add": f"{CONV}  y = Add (c, x)",
    "product": f"{CONV}  y = Mul (c, x)",
    "concat": f"{CONV}  y = Concat <axis = 1> (c, x)",
    "maximum": f"{CONV}  y = MaxPool <kernel_shape = [2, 2]> (c)",
    "average": f"{CONV}  y = AveragePool <kernel_shape = [3, 3], pads = [1, 1, 1, 1]> (c)",
    "global average": f"{CONV}  y = GlobalAveragePool (c)",
    "sigmoid": "y = Sigmoid (x)",
    "leaky": "y = LeakyRelu (x)",
    "matmul": "y = MatMul (x, matrix)",
    "dense": "f = Flatten <axis = 3> (x)  y = Gemm (f, matrix, b)",
}
SCHEMES = {
    "int8 by channel": {"per_channel": True},
    "uint8 by tensor": {
        "activation_type": quantization.QuantType.QUInt8,
        "weight_type": quantization.QuantType.QUInt8,
    },
    "QOperator": {
        "quant_format": quantization.QuantFormat.QOperator,
        "activation_type": quantization.QuantType.QUInt8,
    },
}


def save(folder, body):
    shapes = {"w": (16, 16, 3, 3), "b": (16,), "filters": (16, 1, 3, 3), "matrix": (12, 16)}
    constants = {name: random(np.float32, *shape) / 8 for name, shape in shapes.items() if f" {name}" in body}
    return onnx_text.save(
        folder / "float.onnx", f"main (float[1, 16, 12, 12] x) => (float[] y) {{ {body} }}", **constants
    )


def step_of(values):
    return np.diff(np.unique(values)).min()


@pytest.mark.filterwarnings("ignore:.*remark")
@pytest.mark.parametrize(
    ("layer", "scheme"),
    [
        case for case in itertools.product(LAYERS, SCHEMES) if case != ("transposed", "QOperator")
    ],  # There is no such op.
)
def test_a_layer_of_onnx_runtimes_quantiser(tmp_path, layer, scheme):
    path = onnx_text.quantize(save(tmp_path, LAYERS[layer]), XS, **SCHEMES[scheme])
    program = accel.compile(path, no_host=True, check=True)
    actual, expected = program(XS[:, 0]), np.concatenate([run_onnxruntime(path, [x])[0] for x in XS])
    steps = np.abs(actual - expected) / step_of(expected)
    assert steps.max() < 2.1 and steps.mean() < 0.05
    assert not [x for x in program.stats["layers"] if x["type"] == "f32" and x["useful_macs"]]


def test_what_stays_in_float_is_named_with_its_cost(tmp_path):
    body = f'{CONV}  ["kept"] d = Conv <group = 16> (c, filters)  y = Conv (d, w)'
    onnx_text.quantize(save(tmp_path, body), XS, nodes_to_exclude=["kept"])
    with pytest.warns(
        UserWarning, match=r"float layers of this quantised model take [\d,]+ cycles.*kept \([\d,]+\)"
    ):
        accel.compile(tmp_path / "int8.onnx")


@pytest.mark.filterwarnings("ignore:.*remark")
def test_a_dynamically_quantised_file(tmp_path):
    path = tmp_path / "int8.onnx"
    quantization.quantize_dynamic(save(tmp_path, LAYERS["matmul"]), path)
    program = accel.compile(path)
    assert_outputs(program.run(XS[0]), run_onnxruntime(path, XS[:1]))
    assert {x["type"] for x in program.stats["layers"] if x["useful_macs"]} == {"i8"}


def dense(path, weights, scales, given=("int8", (0.05, -3)), gives=("int8", (0.11, 7))):
    m = Model()
    x = m.input(Spec((1, 32), *given), "photo")
    if weights.dtype != np.int8:
        nibbles = weights.astype(np.uint8).ravel() & 15
        w = m.tensor(Spec(weights.shape, "int4", (scales, 0)), nibbles[::2] | nibbles[1::2] << 4)
    else:
        w = m.constant(weights, (scales, 0))
    return m.save(
        path, m.op("FULLY_CONNECTED", [x, w, -1], Spec((1, 16), *gives), "FullyConnected", "scores")
    )


def test_int4_weights_run_on_the_machine(tmp_path):
    path = dense(tmp_path / "m.tflite", random(np.int8, 16, 32).astype(int) // 19, 0.04)
    x = random(np.int8, 1, 32)
    np.testing.assert_allclose(accel.compile(path, no_host=True)(x), run_litert(path, [x])[0], atol=1, rtol=0)


def test_int8_weights_of_a_float_layer(tmp_path):
    weights, x = random(np.int8, 16, 32).clip(-127), random(np.float32, 1, 32)
    path = dense(tmp_path / "m.tflite", weights, 0.01, ("float32",), ("float32",))
    assert_outputs(accel.compile(path, no_host=True).run(x), [x @ (np.float32(0.01) * weights.T)])


def test_floats_go_in_and_come_out_on_request(tmp_path):
    path, x = dense(tmp_path / "m.tflite", random(np.int8, 16, 32), 0.002), random(np.float32, 5, 32) * 9
    with warnings.catch_warnings(action="error"):
        accel.compile(path).save(tmp_path / "m.accel")
    program = accel.Program.load(tmp_path / "m.accel")
    (given,), (gives,) = program.inputs, program.outputs
    assert (given.name, given.scale, given.zero_point) == ("photo", np.float32(0.05), -3)
    assert (gives.name, gives.scale, gives.zero_point) == ("scores", np.float32(0.11), 7)
    steps = program(np.clip(np.round(x / np.float32(0.05)) - 3, -128, 127).astype(np.int8))
    expected = (steps - np.float32(7)) * np.float32(0.11)
    assert_outputs([program(x, floats=True)], [expected])
    assert_outputs(tools.run_program(tmp_path / "m.accel", [x], "--floats").outputs, [expected])
    with pytest.raises(accel.AccelError, match="f32"):
        program(x)
