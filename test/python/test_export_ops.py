"""Each `accel` op, exported and run by stock MLIR, gives what NumPy does."""

import math
from itertools import product

import numpy as np
import pytest

from support import stock, tools
from support.models import assert_outputs
from support.reference import convolve, ints, random, scale, taps

ELEMENTS = {np.dtype(code): name for name, code in stock.DTYPES.items()}


def type_of(array):
    return f"tensor<{''.join(f'{size}x' for size in array.shape)}{ELEMENTS[array.dtype]}>"


def runs(entries, gap="filler"):
    return f"[{', '.join(f'1 x {gap}' if entry < 0 else str(entry) for entry in entries)}]"


class Function:
    """Collects ops on arrays. An array is an argument, unless it was declared a constant or a result."""

    def __init__(self, dialect):
        self.dialect, self.arguments, self.lines, self.names = dialect, [], [], {}

    def name(self, array):
        if id(array) not in self.names:
            self.names[id(array)] = f"%arg{len(self.arguments)}", array
            self.arguments.append(array)
        return self.names[id(array)][0]

    def define(self, text, result):
        result = result.copy()
        self.names[id(result)] = f"%{len(self.lines)}", result
        self.lines.append(f"%{len(self.lines)} = {text}")
        return result

    def constant(self, array):
        return self.define(f'arith.constant dense<"0x{array.tobytes().hex()}"> : {type_of(array)}', array)

    def op(self, head, operands, tail, expected):
        """`accel.<head> <operands> <tail>`, whose result must be `expected`."""
        signature = f"({', '.join(map(type_of, operands))}) -> {type_of(expected)}"
        if head.split()[0] in ("clamp", "activation", "cyclic_shuffle", "transfer"):
            signature = type_of(expected)
        return self.define(
            f"accel.{head} {', '.join(map(self.name, operands))} {tail} : {signature}", expected
        )

    def export(self, *results, options=""):
        arguments = ", ".join(f"{self.name(x)}: {type_of(x)}" for x in self.arguments)
        types = ", ".join(map(type_of, results))
        end = f"return {', '.join(map(self.name, results))} : {types}"
        text = "\n".join([f"func.func @main({arguments}) -> ({types}) {{", *self.lines, end, "}"])
        exported = tools.opt(text, f"--convert-accel-to-{self.dialect}{options}")
        assert "accel." not in exported
        if self.dialect == "tosa":
            assert "arith." not in exported
            if "xui" not in exported:  # TOSA 1.0 has signless integers only.
                stock.validate_tosa(exported)
        else:
            assert "tosa." not in exported
        return exported

    def check(self, *results, options=""):
        assert_outputs(stock.run(self.export(*results, options=options), self.arguments), results)


@pytest.fixture(params=["linalg", "tosa"])
def f(request):
    return Function(request.param)


def pick(x, entries, fill=0, axis=-1):
    x = np.moveaxis(x, axis, -1)
    return np.moveaxis(np.where(np.array(entries) < 0, x.dtype.type(fill), x[..., entries]), -1, axis)


WINDOWS = [
    {"pad": (1, 1, 1, 1)},
    {"stride": (2, 1), "pad": (0, 1, 2, 0)},
    {"stride": (3, 4), "dilation": (2, 1), "pad": (1, 2, 0, 0)},
]


def conv_operands(dtype, channels, outputs, width):
    bias = random(dtype, outputs) if dtype != np.int8 else random(np.int16, outputs).astype(np.int32)
    zero_points = {"input_zp": 5, "weight_zp": 3} if dtype == np.int8 else {}
    return random(dtype, 2, 9, 8, channels), random(dtype, outputs, 3, 2, width), bias, zero_points


def scalars(**values):
    return "".join(f", {name} = {value}" for name, value in values.items())


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
def test_convs(f, dtype):
    results = []
    for window, groups in zip(WINDOWS, (1, 3, 2), strict=True):
        x, weights, bias, zero_points = conv_operands(dtype, 6, 12, 6 // groups)
        attrs = f"{{{ints(**window)}{scalars(groups=groups, **zero_points)}}}"
        expected = convolve(x, weights, bias, **zero_points, **window)
        results.append(f.op("grouped_conv", [x, f.constant(weights), f.constant(bias)], attrs, expected))
        results.append(f.op("grouped_conv", [x, weights], attrs, expected - bias))
        x, weights, bias, _ = conv_operands(dtype, 5, 5, 1)
        expected = convolve(x, weights, bias, **zero_points, **window)
        operands = [x, weights[..., 0].transpose(1, 2, 0), bias]
        results.append(
            f.op("depthwise_conv", operands, f"{{{ints(**window)}{scalars(**zero_points)}}}", expected)
        )
    f.check(*results)


def test_more_groups_than_a_concat_takes(f):
    x, weights, bias = random(np.int8, 1, 1, 1, 140), random(np.int8, 70, 1, 1, 2), np.zeros(70, np.int32)
    f.check(f.op("grouped_conv", [x, f.constant(weights)], "{groups = 70}", convolve(x, weights, bias)))


# Three groups, each from two channels to two: lanes of the input and of the output, and blocks.
ARRANGEMENTS = {
    "padded": ([0, 1, -1, 2, 3, -1, 4, 5, -1], [0, 1, -1, -1, 2, 3, -1, -1, 4, 5, -1, -1], 3),
    "packed": ([0, 1, 2, 3, 4, 5, -1, -1], [0, 1, 2, 3, 4, 5, -1, -1], 2),
    "shuffled": ([5, 0, -1, 2, 4, 1, 3], [3, 3, 0, -1, 5, 1, 2], 1),
}


def arranged_conv(f, x, weights, bias, zero_points, arrangement, constant):
    """A conv whose filler lanes hold the worst that they can, with its live lanes picked afterwards."""
    inputs, outputs, blocks = ARRANGEMENTS[arrangement]
    trained = f.constant(weights) if constant else weights
    inserted = zero_points.get("weight_zp", 0)
    layout = f"outputs {runs(outputs)} inputs {runs(inputs)} {{groups = 3, inserted = {inserted}}}"
    shape = (len(outputs), *weights.shape[1:3], len(inputs) // blocks)
    arranged = f.op("arrange_weights", [trained], layout, np.zeros(shape, x.dtype))
    biases = f.op("channel_map", [f.constant(bias)], runs(outputs), pick(bias, outputs))
    operands = [pick(x, inputs, 127 if zero_points else np.nan), arranged, biases]
    expected = pick(convolve(x, weights, bias, **zero_points), outputs)
    sums = f.op("grouped_conv", operands, f"{{groups = {blocks}{scalars(**zero_points)}}}", expected)
    live = [lane for lane, channel in enumerate(outputs) if channel >= 0]
    return f.op("channel_map", [sums], runs(live), sums[..., live])


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
def test_inserted_weights_add_nothing(f, dtype):
    x, *rest = conv_operands(dtype, 6, 6, 2)
    if dtype == np.float32:
        x[0, 4, 4, 2] = np.inf  # Only the middle group may see it.
    f.check(*(arranged_conv(f, x, *rest, *case) for case in product(ARRANGEMENTS, [True, False])))


def test_assume_finite_keeps_the_layout(f):
    operands = conv_operands(np.float32, 6, 6, 2)
    results = [arranged_conv(f, *operands, name, constant=True) for name in ARRANGEMENTS]
    for x in f.arguments:
        x[np.isnan(x)] = 1e30
    assert "select" not in f.export(*results, options="=assume-finite")
    f.check(*results, options="=assume-finite")


@pytest.mark.parametrize("dtype", [np.int8, np.float32])
def test_pools(f, dtype):
    x, results = random(dtype, 2, 9, 8, 3), []
    integer = dtype == np.int8
    input_zp, output_zp = (7, -3) if integer else (0, 0)
    for window in [*({"kernel": (3, 3), **w} for w in WINDOWS), {"kernel": (9, 8)}]:
        total = sum(taps(x.astype(float) - input_zp, 0, **window))
        count = sum(taps(np.ones(x.shape, np.int64), 0, **window))
        bits = np.ceil(np.log2(count)).astype(np.int64)
        rounded = np.clip(scale(total, (((1 << 30) + 1) << bits) // count, 30 + bits) + output_zp, -128, 127)
        for kind, zero_points, expected in [
            ("max", "", np.max(taps(x, x.min(), **window), axis=0)),
            ("min", "", np.min(taps(x, x.max(), **window), axis=0)),
            ("sum", scalars(input_zp=input_zp), total.astype(np.int32 if integer else dtype)),
            (
                "average",
                scalars(input_zp=input_zp, output_zp=output_zp),
                (rounded if integer else total / count).astype(dtype),
            ),
        ]:
            results.append(f.op(f"pool {kind}", [x], f"{{{ints(**window)}{zero_points}}}", expected))
    f.check(*results)


def test_a_linalg_max_pool_keeps_minus_infinity():
    f, x = Function("linalg"), np.full((1, 2, 2, 1), -np.inf, np.float32)
    f.check(f.op("pool max", [x], f"{{{ints(kernel=(3, 3), pad=(1, 1, 1, 1))}}}", x))


def test_float_elementwise_ops(f):
    x, y = 3 * random(np.float32, 2, 3, 4, 5), random(np.float32, 1, 3, 1, 5)
    positive, holes = np.abs(x) + 1, np.where(x > 1, np.nan, x)
    cases = [
        *((kind, getattr(np, kind), [x]) for kind in ("abs", "ceil", "floor", "exp", "sin", "cos", "copy")),
        *((kind, getattr(np, kind), [positive]) for kind in ("log", "sqrt", "reciprocal")),
        *((kind, getattr(np, kind), [x, y]) for kind in ("add", "equal", "greater", "greater_equal")),
        *((kind, getattr(np, kind), [holes, y]) for kind in ("maximum", "minimum")),
        ("negate", np.negative, [x]),
        ("erf", np.vectorize(math.erf, [np.float32]), [x]),
        ("rsqrt", lambda v: 1 / np.sqrt(v), [positive]),
        ("sub", np.subtract, [y, x]),
        ("mul", np.multiply, [x, y]),
        ("div", np.divide, [x, y]),
        ("pow", np.power, [positive, y]),
        ("max_num", np.fmax, [holes, y]),
        ("min_num", np.fmin, [holes, y]),
        ("select", np.where, [x > 0, x, y]),
    ]
    f.check(*(f.op(f"elementwise {kind}", inputs, "", apply(*inputs)) for kind, apply, inputs in cases))


@pytest.mark.parametrize("dtype", [np.int8, np.int32])
def test_integer_elementwise_ops(f, dtype):
    x, y = random(dtype, 2, 3, 4, 5), random(dtype, 1, 3, 1, 5) | 1
    amounts, flags = y >> 1 & 7, [x > 0, y > 0]
    wide, unsigned = x.astype(np.int64), x.view(f"u{x.itemsize}")
    cases = [
        ("abs", [x], np.abs(x)),
        ("negate", [x], -x),
        ("not", [x], ~x),
        ("add", [x, y], x + y),
        ("sub", [x, y], x - y),
        ("mul", [x, y], x.astype(np.int32) * y),
        ("div", [x, y], np.trunc(wide / y).astype(dtype)),
        ("maximum", [x, y], np.maximum(x, y)),
        ("minimum", [x, y], np.minimum(x, y)),
        ("and", [x, y], x & y),
        ("or", [x, y], x | y),
        ("xor", [x, y], x ^ y),
        ("shift_left", [x, amounts], x << amounts),
        ("shift_right", [x, amounts], x >> amounts),
        (
            "shift_right_round",
            [x, amounts],
            ((wide + (1 << amounts.astype(int) >> 1)) >> amounts).astype(dtype),
        ),
        ("shift_right_logical", [x, amounts], (unsigned >> amounts).astype(dtype)),
        ("equal", [x, x], x == x),
        ("greater", [x, y], x > y),
        ("greater_equal", [x, y], x >= y),
        ("select", [flags[0], x, y], np.where(flags[0], x, y)),
        ("not", flags[:1], ~flags[0]),
        ("and", flags, flags[0] & flags[1]),
        ("or", flags, flags[0] | flags[1]),
        ("xor", flags, flags[0] ^ flags[1]),
    ]
    if dtype == np.int32:
        cases.append(("clz", [amounts], np.vectorize(lambda v: 32 - int(v).bit_length(), [dtype])(amounts)))
    results = [f.op(f"elementwise {kind}", inputs, "", expected) for kind, inputs, expected in cases]
    f.check(*results, f.op("elementwise mul", [x, y], "{shift = 31}", scale(x, y, 31).astype(np.int32)))


def test_a_filler_divisor_does_not_trap(f):
    x, y = np.full((1, 1, 1, 2), 12, np.int32), np.full((1, 1, 1, 1), 4, np.int32)
    divisor = f.op("channel_map", [y], runs([0, -1]), pick(y, [0, -1]))
    quotient = f.op("elementwise div", [x, divisor], "", x // 4)
    f.check(f.op("channel_map", [quotient], "[0]", quotient[..., :1]))


def test_casts(f):
    reals = np.array([[[[0.5, 1.5, -2.5, 0, 300, -1e10, 1e10]]]], np.float32)
    integers, flags = np.array([[[[0, 1, -1, 256, 70000]]]], np.int32), random(bool, 1, 1, 1, 8)
    cases = [
        *((reals, np.clip(np.rint(reals.astype(float)), np.iinfo(t).min, np.iinfo(t).max), t) for t in "bhi"),
        *((integers, integers, t) for t in "?bhf"),
        *((flags, flags, t) for t in "bf"),
        (reals, reals, "?"),
        (reals[..., :5], reals[..., :5], "e"),
    ]
    f.check(*(f.op("elementwise cast", [x], "", value.astype(dtype)) for x, value, dtype in cases))


@pytest.mark.parametrize("double_round", [False, True])
def test_rescale(f, double_round):
    multiplier = np.array([1 << 30, 1 << 30, 1234567890, 2000000000], np.int32)
    shift = np.array([32, 31, 33, 29], np.int8)
    results = []
    for source, input_zp, result, output_zp in [("i", 0, "b", -10), ("b", 5, "i", 0), ("h", 9, "h", 70)]:
        x = np.tile(np.arange(-128, 128).reshape(1, 16, 16, 1), 4).astype(source)
        scaled = scale(x.astype(int) - input_zp, multiplier, shift, double_round) + output_zp
        expected = np.clip(scaled, np.iinfo(result).min, np.iinfo(result).max).astype(result)
        attrs = f"{{{'double_round, ' * double_round}input_zp = {input_zp}, output_zp = {output_zp}}}"
        results.append(f.op("rescale", [x, f.constant(multiplier), f.constant(shift)], attrs, expected))
    f.check(*results)


def test_unsigned_rescales(f):
    x = np.arange(256, dtype=np.uint8).reshape(1, 1, -1, 1)
    factors = f.constant(np.array([1 << 30], np.int32)), f.constant(np.array([30], np.int8))
    bits, centred = x.view(np.int8), (x.astype(int) - 128).astype(np.int8)
    signed = f.op("rescale", [bits, *factors], "{input_unsigned, input_zp = 128}", centred)
    f.check(signed, f.op("rescale", [signed, *factors], "{output_unsigned, output_zp = 128}", bits))


@pytest.mark.parametrize(("unsigned", "signed"), [(np.uint8, np.int8), (np.uint16, np.int16)])
def test_a_relayout_keeps_the_bits_of_another_signedness(f, unsigned, signed):
    x = random(signed, 1, 4, 4, 3)
    there = f.op("relayout", [x], "", x.view(unsigned))
    f.check(f.op("relayout", [there], "", x), f.op("elementwise cast", [there], "", there.astype(np.float32)))


def test_clamps(f):
    reals = np.array([[[[-3, 0.5, 9, np.nan, np.inf]]]], np.float32)
    results = [
        f.op("clamp", [reals], "{low = 0.0, high = 6.0}", np.clip(reals, 0, 6)),
        f.op("clamp", [reals], "{low = 0.0, high = 0x7FF0000000000000 : f64, ignore_nan}", np.fmax(reals, 0)),
    ]
    for x in (random(dtype, 1, 4, 4, 4) for dtype in (np.int8, np.int32)):
        results.append(f.op("clamp", [x], "{low = -10.0, high = 1.0e12}", np.maximum(x, -10)))
    f.check(*results)


def test_tables(f):
    x, table = random(np.int8, 1, 8, 8, 4), random(np.int8, 256)
    narrow = f.op("table", [x, f.constant(table)], "", table[x.astype(int) + 128])
    x, table = random(np.int16, 1, 8, 8, 4), random(np.int16, 513) // 2
    curve = np.interp(x, np.arange(-256, 257) * 128, table.astype(int) * 128)
    f.check(narrow, f.op("table", [x, f.constant(table)], "", curve.astype(np.int32)))


def test_activations(f):
    x = 3 * random(np.float32, 1, 4, 4, 8)
    curves = {
        "sigmoid": 1 / (1 + np.exp(-x)),
        "tanh": np.tanh(x),
        "silu": x / (1 + np.exp(-x)),
        "hard_sigmoid": np.clip(x + 3, 0, 6) / 6,
        "hard_swish": x * np.clip(x + 3, 0, 6) / 6,
        "gelu": x / 2 * (1 + np.vectorize(math.erf)(x / math.sqrt(2))),
        "gelu_tanh": x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x**3))),
        "leaky_relu": np.where(x > 0, x, 0.25 * x),
    }
    f.check(*(f.op(f"activation {k}", [x], "{alpha = 0.25}", v.astype(x.dtype)) for k, v in curves.items()))


def test_channel_maps(f):
    a, b = random(np.float32, 2, 2, 3, 6), random(np.float32, 2, 2, 3, 80)
    a[0, 0, 0, :2] = np.inf, np.nan
    both = np.concatenate([a, b], axis=3)
    shuffled = np.random.default_rng(0).permutation(86).tolist()
    one = [[0, 3, 1, 4, 2, 5], [0, 2, 4, 1, 3, 5], np.repeat(range(6), 3), [-1, 1, 2, -1, 2, -1], [-1]]
    f.check(
        *(f.op("channel_map", [a], runs(lanes), pick(a, lanes)) for lanes in one),
        *(
            f.op("shift_matmul", [a, b], runs(x), pick(both, x))
            for x in (shuffled, range(1, 86, 3), range(86))
        ),
        f.op("cyclic_shuffle", [b], "by 7", np.roll(b, 7, axis=3)),
    )


def test_pixel_ops(f):
    x, y = random(np.int8, 2, 9, 4, 3), random(np.int8, 2, 2, 4, 3)
    results = [
        f.op("pixel_concat", [x, y], "along 1", np.concatenate([x, y], axis=1)),
        f.op("transfer", [x], "from 0 to 1", x),
        f.op(
            "relayout", [x], f"{{{ints(split=(2, 36, 3), permutation=(0, 2, 1))}}}", x.transpose(0, 3, 1, 2)
        ),
        f.op("relayout", [x], "", x.reshape(8, 27)),
    ]
    for axes in [([1, 0, -1], [-1, 0, 2, 4, 6, 8], [3, 2, -1, 1]), ([0], range(9), [0, 0, 1, 1, 2, 2, 3, 3])]:
        expected, text = x, ""
        for axis, (name, entries) in enumerate(zip(("images", "lines", "columns"), axes, strict=True)):
            expected, text = pick(expected, entries, -5, axis), f"{text} {name} {runs(entries, 'pad')}"
        results.append(f.op("pixel_map", [x], text + " {pad_value = -5.0}", expected))
    for window in ({"kernel": (3, 2), **w} for w in WINDOWS):
        expected = np.concatenate(taps(x, 9, **window), axis=3)
        results.append(f.op("unroll_patches", [x], f"{{{ints(**window)}, pad_value = 9.0}}", expected))
    f.check(*results)


def test_an_int16_conv_sums_in_48_bits(f):
    x, weights = np.full((1, 1, 1, 600), -32768, np.int16), random(np.int8, 3, 1, 1, 600) | -128
    weights[0] = -128
    multiplier, shift = np.array([16384, 20000, 32767], np.int32), np.array([31, 32, 33], np.int8)
    sums = convolve(x, weights, np.zeros(3, np.int64))
    assert sums.max() > 2**31
    wide = f.op("grouped_conv", [x, f.constant(weights)], "", sums)
    expected = scale(sums, multiplier, shift).astype(np.int16)
    result = f.op("rescale", [wide, f.constant(multiplier), f.constant(shift)], "", expected)
    f.lines = [line.replace("xi64>", "xi48>") for line in f.lines]  # NumPy has no i48.
    f.check(result)


def test_a_half_conv_sums_in_f32(f):
    x, weights = np.ones((1, 1, 1, 4096), np.float16), np.ones((2, 1, 1, 4096), np.float16)
    f.check(f.op("grouped_conv", [x, weights], "", np.full((1, 1, 1, 2), 4096, np.float16)))
