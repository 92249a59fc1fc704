"""libAccelHost gives the specification's results, and refuses what it cannot run safely."""

import math

import numpy as np
import pytest

from support import host
from support.linalg import function, random, tensor
from support.models import assert_outputs
from support.reference import scale


def check(arguments, body, y, **constants):
    model = function(arguments, body, {"y": y}, **constants)
    assert_outputs(host.run(model, arguments.values(), [y]), [y])


def shape(name, *sizes):
    values = f"dense<{list(sizes)}> : tensor<{len(sizes)}xindex>"
    return f"%{name} = tosa.const_shape {{values = {values}}} : () -> !tosa.shape<{len(sizes)}>\n"


def test_integer_bilinear_resize_does_not_extrapolate():
    x = np.array([0, 100], "int8").reshape(1, 1, 2, 1)
    y = np.array([0, 100, 300, 400], "int32").reshape(1, 1, 4, 1)
    body = shape("scale", 1, 1, 4, 2) + shape("offset", 0, -1) + shape("border", 0, 1)
    body += f"""%y = tosa.resize %x, %scale, %offset, %border {{mode = BILINEAR}}
        : ({tensor(x)}, !tosa.shape<4>, !tosa.shape<2>, !tosa.shape<2>) -> {tensor(y)}"""
    check({"x": x}, body, y)


@pytest.mark.parametrize(
    ("op", "value", "result"),
    [
        ("reduce_max %x {axis = 1 : i32}", -np.inf, (1, 1, 2, 1)),
        ("reduce_min %x {axis = 1 : i32}", np.inf, (1, 1, 2, 1)),
        (
            "max_pool2d %x {kernel = array<i64: 3, 3>, stride = array<i64: 1, 1>,"
            " pad = array<i64: 1, 1, 1, 1>}",
            -np.inf,
            (1, 2, 2, 1),
        ),
    ],
)
def test_extreme_of_infinities_is_infinite(op, value, result):
    x, y = np.full((1, 2, 2, 1), value, "float32"), np.full(result, value, "float32")
    check({"x": x}, f"%y = tosa.{op} : ({tensor(x)}) -> {tensor(y)}", y)


def test_slice_to_the_end_of_an_axis():
    x = random([3, 4])
    body = shape("start", 1, 1) + shape("size", -1, 2)
    body += """%y = tosa.slice %x, %start, %size
        : (tensor<3x4xf32>, !tosa.shape<2>, !tosa.shape<2>) -> tensor<2x2xf32>"""
    check({"x": x}, body, x[1:, 1:3])


def test_strided_int16_transposed_conv():
    x, w = random([1, 3, 2, 4], "int16"), random([2, 3, 3, 4], "int8")
    y = np.zeros((1, 7, 7, 2), "int64")
    for i, j in np.ndindex(3, 2):
        y[0, 2 * i : 2 * i + 3, 3 * j : 3 * j + 3] += np.einsum("c,fhwc->hwf", x[0, i, j].astype("int64"), w)
    y = y[:, 1:] - 7
    body = f"""
      %bias = arith.constant dense<-7> : tensor<2xi48>
      %x_zp = arith.constant dense<0> : tensor<1xi16>
      %w_zp = arith.constant dense<0> : tensor<1xi8>
      %y = tosa.transpose_conv2d %x, %w, %bias, %x_zp, %w_zp
          {{acc_type = i48, out_pad = array<i64: -1, 0, 0, 1>, stride = array<i64: 2, 3>}}
          : ({tensor(x)}, {tensor(w)}, tensor<2xi48>, tensor<1xi16>, tensor<1xi8>) -> {tensor(y)}"""
    model = function({"x": x}, body, {"y": y}, w=w).replace("xi64>", "xi48>")
    assert_outputs(host.run(model, [x], [y], wide="i48"), [y])


def test_conv_with_computed_zero_points():
    x, w, zp = random([1, 2, 2, 3], "int8"), random([4, 1, 1, 3], "int8"), np.array([-9], "int8")
    y = np.pad((x.astype("int32") + 9) @ (w[:, 0, 0].astype("int32") + 9).T, [(0, 0), (1, 0), (0, 0), (0, 0)])
    body = f"""%y = tosa.conv2d %x, %w, %bias, %zp, %zp {{acc_type = i32, pad = array<i64: 1, 0, 0, 0>,
        stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}}
        : ({tensor(x)}, {tensor(w)}, tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> {tensor(y)}"""
    check({"x": x, "zp": zp}, body, y, w=w, bias=np.zeros(4, "int32"))


def test_inexact_rescale_of_unsigned_values():
    x, y = np.array([200, 0, 255], "uint8"), np.array([72, -128, 127], "int8")
    body = """
      %multiplier = arith.constant dense<1073741824> : tensor<1xi32>
      %shift = arith.constant dense<30> : tensor<1xi8>
      %x_zp = "tosa.const"() {values = dense<128> : tensor<1xui8>} : () -> tensor<1xui8>
      %y_zp = arith.constant dense<0> : tensor<1xi8>
      %y = tosa.rescale %x, %multiplier, %shift, %x_zp, %y_zp {scale32 = true, rounding_mode = INEXACT_ROUND,
          per_channel = false, input_unsigned = true, output_unsigned = false}
          : (tensor<3xui8>, tensor<1xi32>, tensor<1xi8>, tensor<1xui8>, tensor<1xi8>) -> tensor<3xi8>"""
    check({"x": x}, body, y)


@pytest.mark.parametrize("narrow", ["f16", "bf16"])
def test_erf_through_narrow_floats(narrow):
    x = np.array([-1, 0.25, 2], "float32")
    model = function(
        {"x": x},
        f"""%a = tosa.cast %x : (tensor<3xf32>) -> tensor<3x{narrow}>
            %b = tosa.erf %a : (tensor<3x{narrow}>) -> tensor<3x{narrow}>
            %y = tosa.cast %b : (tensor<3x{narrow}>) -> tensor<3xf32>""",
        {"y": x},
    )
    np.testing.assert_allclose(host.run(model, [x], [x])[0], [math.erf(v) for v in x], rtol=2**-8)


@pytest.mark.parametrize("condition", [False, True])
def test_branch_on_a_tensor_of_one_element(condition):
    x = random([3])
    body = """%y = tosa.cond_if %c : tensor<1xi1> -> tensor<3xf32> {
        %a = tosa.abs %x : (tensor<3xf32>) -> tensor<3xf32>
        tosa.yield %a : tensor<3xf32>
      } else {
        tosa.yield %x : tensor<3xf32>
      }"""
    check({"c": np.array([condition]), "x": x}, body, np.abs(x) if condition else x)


COUNT = np.array([5], "int32")
LOOPS = {
    "while": """
      %one = arith.constant dense<1> : tensor<1xi32>
      %zero = arith.constant dense<0> : tensor<1xi32>
      %y = tosa.while_loop (%i = %zero) : (tensor<1xi32>) -> tensor<1xi32> {
        %more = tosa.greater %n, %i : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi1>
        tosa.yield %more : tensor<1xi1>
      } do {
      ^bb0(%j: tensor<1xi32>):
        %next = tosa.add %j, %one : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
        tosa.yield %next : tensor<1xi32>
      }""",
    "for": """
      %first = arith.constant 0 : index
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %end = tensor.extract %n[%first] : tensor<1xi32>
      %sum = scf.for %i = %zero to %end step %one iter_args(%j = %zero) -> i32 : i32 {
        %next = arith.addi %j, %one : i32
        scf.yield %next : i32
      }
      %y = tensor.from_elements %sum : tensor<1xi32>""",
}


@pytest.mark.parametrize("name", LOOPS)
def test_loop_stops_at_the_limit(name):
    model = function({"n": COUNT}, LOOPS[name], {"y": COUNT})
    assert_outputs(host.run(model, [COUNT], [COUNT], loop_limit=5), [COUNT])
    with pytest.raises(host.HostError, match="the loop did not end within the limit"):
        host.run(model, [COUNT], [COUNT], loop_limit=4)


VALUES = random([1, 4, 2])
GATHER = '%y = tosa.gather %x, %i : (tensor<1x4x2xf32>, tensor<1x4xi32>) -> tensor<1x4x2xf32> loc("pick")'
SCATTER = """%y = tosa.scatter %x, %i, %x
    : (tensor<1x4x2xf32>, tensor<1x4xi32>, tensor<1x4x2xf32>) -> tensor<1x4x2xf32> loc("pick")"""


def test_gather_and_scatter():
    indices = np.array([[2, 0, 3, 1]], "int32")
    check({"x": VALUES, "i": indices}, GATHER, VALUES[:, indices[0]])
    check({"x": VALUES, "i": indices}, SCATTER, VALUES[:, np.argsort(indices[0])])


@pytest.mark.parametrize("index", [-1, 4, 2**31 - 1])
@pytest.mark.parametrize("body", [GATHER, SCATTER], ids=["gather", "scatter"])
def test_index_from_data_is_checked(body, index):
    with pytest.raises(host.HostError, match=f"pick: the index {index} is outside 0 to 3"):
        check({"x": VALUES, "i": np.array([[2, index, 3, 1]], "int32")}, body, VALUES)


@pytest.mark.parametrize(("a", "b"), [(1, 0), (-(2**31), -1)])
def test_division_does_not_trap(a, b):
    body = "%y = tosa.intdiv %a, %b : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>"
    with pytest.raises(host.HostError, match="an integer division is by zero, or overflows"):
        check({"a": np.array([a], "int32"), "b": np.array([b], "int32")}, body, COUNT)


def test_linalg_softmax_and_math_on_tensors():
    x = random([2, 5])
    body = """%t = math.tanh %x : tensor<2x5xf32>
      %y = linalg.softmax dimension(1) ins(%t : tensor<2x5xf32>)
          outs(%x : tensor<2x5xf32>) -> tensor<2x5xf32>"""
    powers = np.exp(np.tanh(x))
    check({"x": x}, body, powers / powers.sum(1, keepdims=True))


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("%r = func.call @main(%y) : (tensor<1xi32>) -> tensor<1xi32>", "can run func.call"),
        ("%r = memref.alloc() : memref<4xi8>", "can run memref.alloc"),
        ("%r = llvm.mlir.zero : !llvm.ptr", "can run llvm.mlir.zero"),
        ("%r = builtin.unrealized_conversion_cast %y : tensor<1xi32> to tensor<9xi32>", "can run builtin"),
        ("%r = tensor.cast %y : tensor<1xi32> to tensor<?xi32>", "whose shape is dynamic"),
        ("%r = tensor.empty() : tensor<65536x65536xf32>", "over the host's limit"),
        ("%r = arith.constant dense_resource<absent> : tensor<4xf32>", "'absent' is missing"),
        ("%r = tosa.abs", "line 2:14: expected"),
    ],
)
def test_segment_is_checked_at_load(body, message):
    with pytest.raises(host.HostError, match=message):
        check({"y": COUNT}, body, COUNT)


@pytest.mark.parametrize("size", [4, 100])
def test_unsigned_resource_constant(size):
    table, indices = random([1, size, 1], "uint8"), np.array([[3, 0]], "int32")
    y = table[:, indices[0]]
    body = f"""%x = "tosa.const"() {{values = dense_resource<rows> : {tensor(table)}}} : () -> {tensor(table)}
      %y = tosa.gather %x, %i : ({tensor(table)}, tensor<1x2xi32>) -> {tensor(y)}"""
    blob = f'{{-# dialect_resources: {{builtin: {{rows: "0x01000000{table.tobytes().hex()}"}}}} #-}}'
    assert_outputs(host.run(function({"i": indices}, body, {"y": y}) + blob, [indices], [y]), [y])


def test_buffers_must_be_those_of_the_function():
    model = function({"y": COUNT}, "", {"y": COUNT})
    for inputs in ([], [np.zeros(2, "int32")], [np.zeros(1, "float32")]):
        with pytest.raises(host.HostError, match="are not those it takes"):
            host.run(model, inputs, [COUNT])


@pytest.mark.parametrize("given", ["m", "s", "ms"])
@pytest.mark.parametrize("channels", [1, 4])
def test_rescale_by_multipliers_or_shifts_that_are_inputs(given, channels):
    x = random([3, 4], "int16").astype("int32")
    factors = {
        "m": 2**30 + 2**27 * np.arange(channels, dtype="int32"),
        "s": 39 + np.arange(channels, dtype="int8"),
    }
    y = np.clip(scale(x.astype("int64"), factors["m"], factors["s"], True) - 5, -128, 127).astype("int8")
    body = f"""%y = tosa.rescale %x, %m, %s, %in, %out {{scale32 = true, rounding_mode = DOUBLE_ROUND,
        per_channel = {str(channels > 1).lower()}, input_unsigned = false, output_unsigned = false}}
        : ({tensor(x)}, {tensor(factors["m"])}, {tensor(factors["s"])}, tensor<1xi32>, tensor<1xi8>)
        -> {tensor(y)}"""
    arguments = {"x": x} | {name: factors.pop(name) for name in given}
    check(arguments, body, y, **factors, **{"in": np.zeros(1, "int32"), "out": np.full(1, -5, "int8")})
