"""Valid linalg whose value a careless rewrite would change."""

import numpy as np
import pytest

from support import stock, tools
from support.linalg import element, elementwise, function, random, tensor
from support.models import assert_outputs

REALS = random([3, 7])
WORDS = random([3, 7], "int32")


def run(model, *inputs):
    return tools.compile_and_run(model, inputs).outputs[0]


def scaled(value, multiplier, shift):
    """%scaled is the i64 `value` times `multiplier / 2^shift`, rounded as TOSA does."""
    return f"""
      %multiplier = arith.constant {multiplier} : i64
      %half = arith.constant {1 << shift - 1} : i64
      %shift = arith.constant {shift} : i64
      %product = arith.muli {value}, %multiplier : i64
      %sum = arith.addi %product, %half : i64
      %scaled = arith.shrsi %sum, %shift : i64"""


WIDEN = "%wide = arith.extsi %a : i32 to i64"
BODIES = {
    "constant_in_the_body": (
        REALS,
        "float32",
        """%table = arith.constant dense<[1.0, 2.0, 3.0]> : tensor<3xf32>
           %i = linalg.index 0 : index
           %r = tensor.extract %table[%i] : tensor<3xf32>""",
    ),
    "rounding_by_a_large_constant": (
        REALS,
        "float32",
        """%large = arith.constant 12582912.0 : f32
           %sum = arith.addf %a, %large : f32
           %r = arith.subf %sum, %large : f32""",
    ),
    "slope_of_nan": (
        REALS,
        "float32",
        """%nan = arith.constant 0x7fc00000 : f32
           %product = arith.mulf %a, %nan : f32
           %r = arith.maximumf %product, %a : f32""",
    ),
    "sign_of_a_rounded_zero": (
        REALS,
        "float32",
        """%one = arith.constant 1.0 : f32
           %whole = math.roundeven %a : f32
           %r = arith.divf %one, %whole : f32""",
    ),
    "rescale_that_wraps": (
        WORDS,
        "int32",
        WIDEN + scaled("%wide", 1000003, 4) + "\n%r = arith.trunci %scaled : i64 to i32",
    ),
    "zero_point_beyond_32_bits": (
        WORDS,
        "int32",
        f"""{WIDEN}
            %zero_point = arith.constant 2000000000 : i64
            %centred = arith.subi %wide, %zero_point : i64
            {scaled("%centred", 1 << 30, 34)}
            %r = arith.trunci %scaled : i64 to i32""",
    ),
    "saturation_in_64_bits": (
        WORDS,
        "int8",
        f"""{WIDEN} {scaled("%wide", 1000003, 4)}
            %low = arith.constant -128 : i64
            %high = arith.constant 127 : i64
            %raised = arith.maxsi %scaled, %low : i64
            %limited = arith.minsi %raised, %high : i64
            %r = arith.trunci %limited : i64 to i8""",
    ),
}


@pytest.mark.parametrize("name", BODIES)
def test_body_equals_stock_mlir(name):
    x, dtype, body = BODIES[name]
    model = elementwise([x], body, x.astype(dtype))
    np.testing.assert_array_equal(run(model, x), stock.run(model, [x])[0])


def test_tensor_computed_in_the_body():
    body = """%all = tensor.from_elements %a, %a, %a : tensor<3xf32>
              %i = linalg.index 0 : index
              %r = tensor.extract %all[%i] : tensor<3xf32>"""
    np.testing.assert_array_equal(run(elementwise([REALS], body, REALS), REALS), REALS)


@pytest.mark.parametrize("dtype", ["int8", "int16"])
def test_narrow_sum_wraps_before_its_clamp(dtype):
    x = random([9, 20], dtype)
    y = np.maximum(x.sum(0, dtype), 0)
    body = f"""
      %sums = linalg.reduce {{arith.addi}} ins(%x : {tensor(x)}) outs(%zeros : {tensor(y)}) dimensions = [0]
      %y = arith.maxsi %sums, %zeros : {tensor(y)}"""
    np.testing.assert_array_equal(run(function({"x": x}, body, {"y": y}, zeros=np.zeros_like(y)), x), y)


def pad(source, result, array, value, low):
    """One element of `value` ahead of `array` along its axis `low`."""
    before = [int(axis == low) for axis in range(array.ndim)]
    padded = np.pad(array, [(size, 0) for size in before], constant_values=value)
    indices = ", ".join(f"%i{axis}: index" for axis in range(array.ndim))
    text = f"""
      %{result}_value = arith.constant {value} : {element(array)}
      %{result} = tensor.pad %{source} low{before} high{[0] * array.ndim} {{
        ^bb0({indices}): tensor.yield %{result}_value : {element(array)}
      }} : {tensor(array)} to {tensor(padded)}"""
    return text, padded


def test_pads_of_both_zeros_stay_apart():
    x = random([1, 2, 3, 4])
    first, once = pad("x", "once", x, -0.0, 1)
    second, y = pad("once", "y", once, 0.0, 2)
    assert run(function({"x": x}, first + second, {"y": y}), x).tobytes() == y.tobytes()


ODD, PAIR = 2**53 + 1, np.array([1, 2])
LONGS = {
    "pad": pad("pair", "y", PAIR, ODD, 0),
    "splat": (f"%odd = arith.constant {ODD} : i64\n%y = tensor.splat %odd : tensor<3xi64>", np.full(3, ODD)),
    "insertion": (
        f"""%odd = arith.constant dense<{ODD}> : tensor<3xi64>
            %y = tensor.insert_slice %pair into %odd[1] [2] [1] : tensor<2xi64> into tensor<3xi64>""",
        np.array([ODD, 1, 2]),
    ),
    "clamp": (
        f"""%both = arith.constant dense<[{ODD}, -1]> : tensor<2xi64>
            %y = tosa.clamp %both {{min_val = 0 : i64, max_val = {2**63 - 1} : i64}}
                : (tensor<2xi64>) -> tensor<2xi64>""",
        np.array([ODD, 0]),
    ),
}


@pytest.mark.parametrize("name", LONGS)
def test_i64_constant_keeps_every_bit(name):
    body, y = LONGS[name]
    np.testing.assert_array_equal(run(function({"x": REALS}, body, {"y": y}, pair=PAIR), REALS), y)


def test_constant_with_many_paths_to_its_source():
    rolls = 40
    body = "".join(
        f"""%head{i} = tensor.extract_slice %c{i}[0, 0] [3, 2] [1, 1] : tensor<3x7xf32> to tensor<3x2xf32>
            %tail{i} = tensor.extract_slice %c{i}[0, 2] [3, 5] [1, 1] : tensor<3x7xf32> to tensor<3x5xf32>
            %c{i + 1} = tensor.concat dim(1) %tail{i}, %head{i}
                : (tensor<3x5xf32>, tensor<3x2xf32>) -> tensor<3x7xf32>\n"""
        for i in range(rolls)
    )
    model = function(
        {"x": REALS}, body + f"%y = arith.addf %x, %c{rolls} : tensor<3x7xf32>", {"y": REALS}, c0=REALS
    )
    np.testing.assert_array_equal(run(model, REALS), REALS + np.roll(REALS, -2 * rolls, 1))


def test_computed_initial_value_needs_no_host():
    a, b, c = random([1, 6]), random([6, 5]), random([1, 5])
    body = f"""
      %squares = arith.mulf %c, %c : {tensor(c)}
      %y = linalg.matmul ins(%a, %b : {tensor(a)}, {tensor(b)}) outs(%squares : {tensor(c)}) -> {tensor(c)}"""
    result = tools.compile_and_run(function({"a": a, "c": c}, body, {"y": c}, b=b), [a, c], "--no-host")
    assert_outputs(result.outputs, [a @ b + c * c])


def over_rows(result, inputs, body, init):
    """A generic on 3x7 and 3x1 tensors, each as `name: type`. `body` computes %r from %a, %b and %sum."""
    names, types = zip(*(operand.split(": ") for operand in [*inputs, init]), strict=True)
    maps = ", ".join(
        f"affine_map<(i, j) -> (i, {'j' if '7' in t or '7' not in types[0] else 0})>" for t in types
    )
    scalars = [*"ab"[: len(inputs)], "sum"]
    arguments = ", ".join(f"%{scalar}: {t[-3:]}" for scalar, t in zip(scalars, types, strict=True))
    kind = "reduction" if "%sum" in body else "parallel"
    return f"""
      {result} = linalg.generic {{indexing_maps = [{maps}], iterator_types = ["parallel", "{kind}"]}}
          ins({", ".join(names[:-1])} : {", ".join(f"tensor<{t}>" for t in types[:-1])})
          outs({names[-1]} : tensor<{types[-1]}>) {{
        ^bb0({arguments}):
        %r = {body}
        linalg.yield %r : {types[-1][-3:]}
      }} -> tensor<{types[-1]}>"""


def test_variance_in_f64_as_torch_mlir_writes_it_is_not_narrowed():
    whole, rows = "%whole: 3x7xf64", "%zeros: 3x1xf64"
    steps = [
        ("%wide", ["%x: 3x7xf32"], "arith.extf %a : f32 to f64", whole),
        ("%total", ["%wide: 3x7xf64"], "arith.addf %a, %sum : f64", rows),
        ("%mean", ["%total: 3x1xf64"], "arith.divf %a, %count : f64", rows),
        ("%centred", ["%wide: 3x7xf64", "%mean: 3x1xf64"], "arith.subf %a, %b : f64", whole),
        ("%squares", ["%centred: 3x7xf64"] * 2, "arith.mulf %a, %b : f64", whole),
        ("%spread", ["%squares: 3x7xf64"], "arith.addf %a, %sum : f64", rows),
        ("%narrow", ["%spread: 3x1xf64"], "arith.truncf %a : f64 to f32", "%column: 3x1xf32"),
        ("%y", ["%x: 3x7xf32", "%narrow: 3x1xf32"], "arith.divf %a, %b : f32", "%x: 3x7xf32"),
    ]
    body = """
      %zero = arith.constant 0.0 : f64
      %count = arith.constant 7.0 : f64
      %whole = tensor.empty() : tensor<3x7xf64>
      %column = tensor.empty() : tensor<3x1xf32>
      %rows = tensor.empty() : tensor<3x1xf64>
      %zeros = linalg.fill ins(%zero : f64) outs(%rows : tensor<3x1xf64>) -> tensor<3x1xf64>"""
    model = function({"x": REALS}, body + "".join(over_rows(*step) for step in steps), {"y": REALS})
    x = REALS + np.float32(1e6)  # An f32 sum of these loses the digits that the variance is made of.
    result = tools.compile_and_run(model, [x])
    assert_outputs(result.outputs, [(x / (7 * x.astype("float64").var(1, keepdims=True))).astype("float32")])
