"""A case for every TOSA 1.0 op, with its types and where it runs.

Run this file to print docs/tosa-support.md: `PYTHONPATH=test python test/python/tosa_cases.py`.
"""

import math
import operator
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from support.reference import convolve, ints, taps
from support.tosa import SUMS, TOLERANCES, Tensor

FLOATS = "f16 bf16 f32"
INTEGERS = "i8 i16 i32"
PRODUCTS = f"i8 i16 {FLOATS}"
MOVABLE = f"i1 {INTEGERS} {FLOATS}"
SHAPE = (2, 3, 5, 19)


class Case(NamedTuple):
    op: str
    types: list
    when: str
    host: bool
    build: Callable


CASES = []


def case(op, types, when="", host=False):
    """Register a function from a graph and an element type to one result or a list of them."""

    def register(build):
        CASES.append(Case(op, types.split(), when, host, build))
        return build

    return register


def on_machine(g, x):
    """`x` as a result of the machine, whose layout the host cannot choose. NHWC stays NHWC."""
    return g.op("logical_or" if x.element == "i1" else "maximum", [x, x], x.data)


def conv_types(t):
    """The weights' element type, and the zero points."""
    return "i8" if t in SUMS else t, {"i8": (5, -3), "i16": (0, 2)}.get(t, (0, 0))


# Convs and pools.


@case("conv2d", PRODUCTS)
def conv2d(g, t):
    element, zero_points = conv_types(t)
    x, window = g.input(t, 2, 9, 8, 5), {"stride": (2, 1), "dilation": (1, 2), "pad": (1, 1, 2, 0)}
    bias = None if t == "bf16" else g.input(SUMS.get(t, t), 4, limit=99)  # NumPy cannot pass bf16 in.
    computed = g.conv(x, g.input(element, 4, 1, 1, 5), bias, zero_points)
    return [g.conv(x, g.weights(element, 18, 3, 2, 5), None, zero_points, **window), computed]


@case("conv2d", "i8", "constant i4 weights")
def conv2d_on_i4(g, t):
    return g.conv(g.input(t, 1, 4, 4, 5), g.weights("i4", 6, 3, 3, 5), zero_points=(5, 0))


@case("conv2d", "i8", "computed zero points", host=True)
def conv2d_with_computed_zero_points(g, t):
    x, weights, bias = g.input(t, 1, 4, 4, 5), g.weights(t, 6, 3, 3, 5), g.weights("i32", 6, limit=99)
    window = {"stride": (1, 1), "dilation": (1, 1), "pad": (1, 0, 0, 1)}
    operands = [x, weights, bias, g.argument([5], t), g.argument([-3], t)]
    values = convolve(x.data, weights.data, bias.data, 5, -3, **window)
    return g.op("conv2d", operands, values, f"{ints(**window)}, acc_type = i32", "i32")


@case("depthwise_conv2d", PRODUCTS)
def depthwise_conv2d(g, t):
    element, zero_points = conv_types(t)
    return [
        g.depthwise(
            g.input(t, 1, 7, 6, c),
            g.weights(element, 3, 2, c, m),
            zero_points,
            stride=(2, 1),
            pad=(1, 1, 0, 1),
        )
        for c, m in [(19, 1), (4, 3), (1, 8)]
    ]


@case("conv3d", PRODUCTS)
def conv3d(g, t):
    element, zero_points = conv_types(t)
    x, weights = g.input(t, 2, 5, 4, 4, 3), g.weights(element, 6, 3, 2, 3, 3)
    bias = g.weights(SUMS.get(t, t), 6, limit=99)
    padded = np.pad(x.data.astype(float) - zero_points[0], [(0, 0), (1, 1), (0, 1), (1, 1), (0, 0)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 2, 3), axis=(1, 2, 3))[:, ::2]
    values = (
        np.einsum("ndhwcxyz,oxyzc->ndhwo", windows, weights.data.astype(float) - zero_points[1]) + bias.data
    )
    window = {"pad": (1, 1, 0, 1, 1, 1), "stride": (2, 1, 1), "dilation": (1, 1, 1)}
    return g.product("conv3d", x, weights, bias, values, zero_points, **window)


def transposed(g, t, kernel, stride, pad):
    element, zero_points = conv_types(t)
    x, weights = g.input(t, 2, 4, 3, 5), g.weights(element, 6, *kernel, 5)
    bias = g.weights(SUMS.get(t, t), 6, limit=99)
    reach = [(size - 1) * step + 1 for size, step in zip(x.shape[1:3], stride, strict=True)]
    full = np.zeros((2, reach[0] + kernel[0] - 1, reach[1] + kernel[1] - 1, 6))
    for y, z in np.ndindex(*kernel):
        tap = weights.data[:, y, z].astype(float) - zero_points[1]
        full[:, y : y + reach[0] : stride[0], z : z + reach[1] : stride[1]] += (
            x.data.astype(float) - zero_points[0]
        ) @ tap.T
    grown = np.pad(full, [(0, 0), np.maximum(pad[:2], 0), np.maximum(pad[2:], 0), (0, 0)])
    top, bottom, left, right = np.maximum(np.negative(pad), 0)
    values = grown[:, top : grown.shape[1] - bottom, left : grown.shape[2] - right] + bias.data
    return g.product("transpose_conv2d", x, weights, bias, values, zero_points, stride=stride, out_pad=pad)


@case("transpose_conv2d", PRODUCTS)
def transpose_conv2d(g, t):
    windows = [
        ((4, 3), (2, 2), (-1, -1, -2, 1)),
        ((1, 2), (2, 3), (2, 0, 0, 1)),
        ((3, 3), (1, 1), (-2, 0, 1, -1)),
    ]
    return [transposed(g, t, *window) for window in windows]


@case("matmul", f"i8 {FLOATS}")
def matmul(g, t):
    zero_points = conv_types(t)[1]
    return [
        g.matmul(g.input(t, 1, 7, 20), g.weights(t, 1, 20, 18), zero_points),
        g.matmul(g.weights(t, 1, 7, 20), g.input(t, 1, 20, 18), zero_points),
        g.matmul(g.input(t, 3, 4, 5), g.input(t, 3, 5, 6), zero_points),
    ]


@case("matmul", "i16")
def matmul_on_i16(g, t):
    return g.matmul(g.input(t, 2, 4, 5), g.input(t, 2, 5, 6))


@case("avg_pool2d", PRODUCTS)
def avg_pool2d(g, t):
    zero_points = (7, -3) if t == "i8" else (0, 0)
    return g.average_pool(
        g.input(t, 2, 7, 6, 19), zero_points, kernel=(3, 2), stride=(2, 1), pad=(1, 1, 0, 1)
    )


@case("max_pool2d", PRODUCTS)
def max_pool2d(g, t):
    return g.max_pool(g.input(t, 2, 7, 6, 19), kernel=(3, 2), stride=(2, 1), pad=(1, 1, 0, 1))


@case("max_pool2d", "f16 f32", "`nan_mode = IGNORE`", host=True)
def max_pool2d_ignoring_nan(g, t):
    data = g.random(t, 1, 4, 4, 3)
    data[0, 1, 1] = np.nan
    window = {"kernel": (2, 2), "stride": (2, 2), "pad": (0, 0, 0, 0)}
    values = np.nanmax(taps(data, 0, **window), axis=0)
    return g.op("max_pool2d", [g.argument(data, t)], values, f"{ints(**window)}, nan_mode = IGNORE")


def spectrum(g, name, inputs, values, attributes=""):
    """An op with two results, the parts of `values`."""
    result = f"%{len(g.lines)}"
    parts = [
        Tensor(f"{result}#{i}", part.astype("f4"), "f32") for i, part in enumerate([values.real, values.imag])
    ]
    signature = f"({', '.join(x.type for x in inputs)}) -> ({parts[0].type}, {parts[1].type})"
    g.lines.append(
        f"{result}:2 = tosa.{name} {', '.join(x.name for x in inputs)} {{{attributes}}} : {signature}"
    )
    return parts


@case("fft2d", "f32", host=True)
def fft2d(g, t):
    real, imaginary = g.input(t, 2, 4, 8), g.input(t, 2, 4, 8)
    return spectrum(
        g, "fft2d", [real, imaginary], np.fft.fft2(real.data + 1j * imaginary.data), "inverse = false"
    )


@case("rfft2d", "f32", host=True)
def rfft2d(g, t):
    x = g.input(t, 2, 4, 8)
    return spectrum(g, "rfft2d", [x], np.fft.rfft2(x.data))


# Element-wise ops. Each also runs on constants, which the importer folds.


def elementwise(op, function, g, t, *makers, element=None, attributes=""):
    """Later operands broadcast. `makers` adjust each operand's values."""
    results = []
    for define in (g.argument, g.const):
        shapes = [SHAPE, (2, 1, 5, 1)]
        operands = [define(make(g.random(t, *shape)), t) for make, shape in zip(makers, shapes, strict=False)]
        wide = [x.data.astype(float if t in TOLERANCES else np.int64) for x in operands]
        results.append(g.op(op, operands, function(*wide), attributes, element))
    return results


def plain(op, types, function, *makers, **options):
    case(op, types)(lambda g, t: elementwise(op, function, g, t, *makers, **options))


def anything(x):
    return x


def positive(x):
    return np.abs(x) + 0.25


def half(x):
    """Small enough for sums not to overflow, and never zero."""
    return x if x.dtype.kind == "f" else x >> 2 | 1


def coarse(x):
    """Few values, so that some are equal."""
    return np.round(x) if x.dtype.kind == "f" else x % 3


def shift_count(x):
    return x % (8 * x.itemsize)


plain("abs", f"i32 {FLOATS}", np.abs, half)
plain("bitwise_not", INTEGERS, np.invert, anything)
plain("ceil", FLOATS, np.ceil, anything)
plain("clz", "i32", np.vectorize(lambda x: 32 - (int(x) % 2**32).bit_length()), lambda x: x >> shift_count(x))
plain("cos", FLOATS, np.cos, anything)
plain("erf", FLOATS, np.vectorize(math.erf), anything)
plain("exp", FLOATS, np.exp, anything)
plain("floor", FLOATS, np.floor, anything)
plain("log", FLOATS, np.log, positive)
plain("logical_not", "i1", np.logical_not, anything)
plain("reciprocal", FLOATS, np.reciprocal, positive)
plain("rsqrt", FLOATS, lambda x: x**-0.5, positive)
plain("sigmoid", FLOATS, lambda x: 1 / (1 + np.exp(-x)), anything)
plain("sin", FLOATS, np.sin, anything)
plain("tanh", FLOATS, np.tanh, anything)
plain("identity", MOVABLE, anything, anything)

plain("add", f"i32 {FLOATS}", np.add, half, half)
plain("sub", f"i32 {FLOATS}", np.subtract, half, half)
plain("intdiv", "i32", lambda a, b: np.trunc(a / b), half, lambda x: x >> 20 | 1)
plain("maximum", f"i32 {FLOATS}", np.maximum, anything, anything)
plain("minimum", f"i32 {FLOATS}", np.minimum, anything, anything)
plain("pow", FLOATS, np.power, positive, anything)
plain("logical_left_shift", INTEGERS, np.left_shift, anything, shift_count)
for name in ("and", "or", "xor"):
    plain(f"bitwise_{name}", INTEGERS, getattr(np, f"bitwise_{name}"), anything, anything)
    plain(f"logical_{name}", "i1", getattr(np, f"logical_{name}"), anything, anything)
for name, comparison in {"equal": operator.eq, "greater": operator.gt, "greater_equal": operator.ge}.items():
    plain(name, f"i32 {FLOATS}", comparison, coarse, coarse, element="i1")


@case("logical_right_shift", INTEGERS)
def logical_right_shift(g, t):
    return elementwise(
        "logical_right_shift", lambda a, b: a % 2 ** int(t[1:]) >> b, g, t, anything, shift_count
    )


@case("arithmetic_right_shift", INTEGERS)
def arithmetic_right_shift(g, t):
    shift = partial(elementwise, "arithmetic_right_shift")
    return [
        *shift(np.right_shift, g, t, anything, shift_count, attributes="round = false"),
        *shift(lambda a, b: (a + (1 << b >> 1)) >> b, g, t, anything, shift_count, attributes="round = true"),
    ]


@case("mul", f"{INTEGERS} {FLOATS}")
def mul(g, t):
    a, b = g.input(t, *SHAPE), g.input(t, 1, 3, 1, 19)
    return [g.mul(a, b), *(g.mul(x, b, 31) for x in [a, g.const(a.data, t)] if t == "i32")]


@case("negate", f"{INTEGERS} {FLOATS}")
def negate(g, t):
    x, zero_points = g.input(t, *SHAPE), (9, 20) if t == "i8" else (0, 0)
    values = sum(zero_points) - x.data.astype(float)
    if t not in TOLERANCES:
        values = np.clip(values, np.iinfo(x.data.dtype).min, np.iinfo(x.data.dtype).max)
    return g.op("negate", [x, *(g.const([point], t) for point in zero_points)], values)


@case("select", MOVABLE)
def select(g, t):
    operands = [g.input("i1", 2, 3, 1, 19), g.input(t, *SHAPE), g.input(t, 1, 1, 5, 1)]
    return g.op("select", operands, np.where(*(x.data for x in operands)), element=t)


@case("clamp", PRODUCTS)
def clamp(g, t):
    bounds = (-0.5, 1.25) if t in TOLERANCES else (-20, 100)
    return [g.clamp(g.input(t, *SHAPE), *bounds), g.clamp(g.weights(t, 7), *bounds)]


@case("table", "i8 i16", "constant table")
def table(g, t):
    entries = g.weights(t, 256 if t == "i8" else 513, limit=16000 if t == "i16" else None)
    results = []
    for x in (g.input(t, *SHAPE), g.weights(t, 40)):
        index, wide = x.data.astype(np.int64) + 2 ** (int(t[1:]) - 1), entries.data.astype(np.int64)
        if t == "i8":
            results.append(g.op("table", [x, entries], wide[index]))
        else:
            values = wide[index >> 7] * 128 + np.diff(wide)[index >> 7] * (index & 127)
            results.append(g.op("table", [x, entries], values, element="i32"))
    return results


@case("table", "i8", "computed table", host=True)
def computed_table(g, t):
    x, entries = g.input(t, 3, 7), g.input(t, 256)
    return g.op("table", [x, entries], entries.data[x.data.astype(int) + 128])


@case("cast", MOVABLE)
def cast(g, t):
    integers, floats = INTEGERS.split(), FLOATS.split()
    targets = integers + (["i1", *floats] if t in integers else {"i1": [], "f32": floats}.get(t, ["f32"]))
    data = g.random(t, 3, 19, limit=50000 if t == "i32" else None)
    data = np.round(data * 200) / 2 if t in floats else data * (np.arange(19) % 4 > 0)
    sources = [g.argument(data, t), g.const(data, t)]
    return [g.cast(x, target) for x in sources for target in targets if target != t]


@case("rescale", f"{INTEGERS} i48", "constant factors and zero points")
def rescale(g, t):
    x, results = g.input(t, *SHAPE, limit=1 << 20 if t == "i32" else None), []
    bits = {"i8": 31, "i16": 37, "i32": 42, "i48": 36}[t]
    multipliers = (g.random("i32", 19) % 2**30 + 2**30) >> (16 if t == "i48" else 0)
    for target in INTEGERS.split():
        zero_points = (-7 * (t == "i8"), 11 * (target == "i8"))
        for rounding in ["SINGLE", "DOUBLE"][: 1 if t == "i48" else 2]:
            results.append(g.rescale(x, target, multipliers, bits + np.arange(19) % 3, zero_points, rounding))
        results.append(g.rescale(x, target, multipliers[0], bits, zero_points))
    results.append(g.rescale(g.const(x.data[0], t), "i8", multipliers, np.full(19, bits), (0, 3)))
    return results


@case("rescale", "i8 i16", "unsigned input or output")
def rescale_unsigned(g, t):
    x, middle = g.input(t, *SHAPE), 2 ** (int(t[1:]) - 1)
    return [
        g.rescale(x, t, 1 << 30, 30, (middle, 0), unsigned=(True, False)),
        g.rescale(x, t, 3 << 29, 30, (0, middle), unsigned=(False, True)),
    ]


# Reductions.

ORDERED = f"{INTEGERS} {FLOATS}"


def over_pixels(kind, g, t):
    x = on_machine(g, g.input(t, *SHAPE, limit=100))
    return [*(g.reduce(kind, x, axis) for axis in range(3)), g.reduce(kind, g.weights(t, 3, 4, limit=100), 1)]


def over_channels(kind, g, t):
    return g.reduce(kind, g.input(t, 2, 3, 4, 5, limit=9), 3)


for kind, types in {"all": "i1", "any": "i1", "max": ORDERED, "min": ORDERED, "sum": f"i32 {FLOATS}"}.items():
    case(f"reduce_{kind}", types, "over pixels or images")(partial(over_pixels, kind))
    case(f"reduce_{kind}", types, "over channels")(partial(over_channels, kind))
case("reduce_product", FLOATS, host=True)(partial(over_channels, "product"))


@case("reduce_max", "f16 f32", "`nan_mode = IGNORE`", host=True)
@case("reduce_min", "f16 f32", "`nan_mode = IGNORE`", host=True)
def reductions_ignoring_nan(g, t):
    data = g.random(t, 3, 5)
    data[1, 2] = np.nan
    x, attributes = g.argument(data, t), "axis = 0 : i32, nan_mode = IGNORE"
    extremes = {"reduce_max": np.nanmax, "reduce_min": np.nanmin}
    return [g.op(op, [x], extreme(data, 0, keepdims=True), attributes) for op, extreme in extremes.items()]


@case("argmax", PRODUCTS, host=True)
def argmax(g, t):
    x = g.input(t, 2, 3, 19)
    return g.op("argmax", [x], x.data.argmax(2), "axis = 2 : i32", "i32")


# Data layout. The machine computes the operands and uses the results, or the host would do it for free.


def layout(op, types=MOVABLE, when="", host=False):
    def register(build):
        def between_ops(g, t):
            return [on_machine(g, y) for y in build(g, on_machine(g, g.input(t, *SHAPE)))]

        return case(op, types, when, host)(between_ops)

    return register


@layout("concat")
def concat(g, x):
    return [
        g.concat([x, on_machine(g, g.slice(g.input(x.element, *SHAPE), axis, 1, 2)), x], axis)
        for axis in range(4)
    ]


@layout("pad", when="constant value")
def pad(g, x):
    return [g.pad(x, [(0, 1), (2, 0), (1, 1), (0, 0)], 1), g.pad(x, [(0, 0), (0, 0), (0, 1), (3, 12)], 1)]


@layout("reverse")
def reverse(g, x):
    return [g.reverse(x, axis) for axis in range(4)]


@layout("slice")
def slice_(g, x):
    return [g.slice(x, axis, 1, max(size - 1, 2)) for axis, size in enumerate(SHAPE)]


@layout("tile")
def tile(g, x):
    return [g.tile(x, 2, 1, 3, 1), g.tile(x, 1, 2, 1, 2)]


@layout("reshape", when="no conv or pool needs other channels")
def reshape(g, x):
    return [
        g.max_pool(g.reshape(x, 1, 6, 5, 19), kernel=(2, 2)) if x.element == "i8" else g.reshape(x, 2, -1)
    ]


@layout("transpose", when="no conv or pool needs other channels")
def transpose(g, x):
    return [
        g.max_pool(g.transpose(x, 2, 0, 1, 3), kernel=(2, 2))
        if x.element == "i8"
        else g.transpose(x, 0, 3, 1, 2)
    ]


def regroups_channels(move, g, t):
    before = g.max_pool(g.input(t, 1, 5, 5, 6), kernel=(2, 2))
    return g.max_pool(move(g, before), kernel=(2, 2))


ACROSS = "moves values between pixels and channels, between two convs or pools"
case("reshape", PRODUCTS, ACROSS)(partial(regroups_channels, lambda g, x: g.reshape(x, 1, 4, 8, 3)))
case("transpose", PRODUCTS, ACROSS)(partial(regroups_channels, lambda g, x: g.transpose(x, 0, 3, 1, 2)))

INDICES = [[4, 0, 2], [1, 3, 0]]


def gather(define, g, t):
    return g.gather(on_machine(g, g.input(t, 2, 5, 19)), getattr(g, define)(INDICES, "i32"))


def scatter(define, g, t):
    x, updates = on_machine(g, g.input(t, 2, 5, 19)), g.input(t, 2, 3, 19)
    values = x.data.copy()
    np.put_along_axis(values, np.array(INDICES)[..., None], updates.data, 1)
    return g.op("scatter", [x, getattr(g, define)(INDICES, "i32"), updates], values)


for build in (gather, scatter):
    case(build.__name__, ORDERED, "constant indices")(partial(build, "const"))
    case(build.__name__, ORDERED, "computed indices", host=True)(partial(build, "argument"))


def resize(mode, g, t):
    x, factors, offsets, borders = on_machine(g, g.input(t, 1, 3, 5, 19)), (4, 2, 3, 2), (-1, 0), (1, 0)
    values = x.data.astype(float)
    for axis in (1, 2):
        (unit, step), size = factors[2 * axis - 2 : 2 * axis], values.shape[axis]
        place = np.arange(offsets[axis - 1], (size - 1) * unit + borders[axis - 1] + 1, step)
        before, after = (values.take(np.clip(place // unit + i, 0, size - 1), axis) for i in (0, 1))
        part = (place % unit).reshape(-1, *[1] * (3 - axis))
        if mode == "BILINEAR":
            values = (before * (unit - part) + after * part) / (1 if t in SUMS else unit)
        else:
            values = np.where(2 * part >= unit, after, before)
    operands = [x, *map(g.sizes, [factors, offsets, borders])]
    return g.op("resize", operands, values, f"mode = {mode}", SUMS.get(t) if mode == "BILINEAR" else t)


case("resize", PRODUCTS, "nearest")(partial(resize, "NEAREST_NEIGHBOR"))
case("resize", f"i8 {FLOATS}", "bilinear")(partial(resize, "BILINEAR"))
case("resize", "i16", "bilinear", host=True)(partial(resize, "BILINEAR"))


# Constants, variables and control flow.


@case("const", f"{MOVABLE} i48")
def const(g, t):
    return [g.weights(t, 2, 3), g.input(t, 1)]


@case("const_shape", "shape")
def const_shape(g, _):
    return g.reshape(g.input("i8", 2, 6), 3, 4)


def variable(g, t):
    name, x = f"state_{t}", g.input(t, 2, 3)
    g.declarations.append(f"tosa.variable @{name} = dense<{'2' if t == 'i8' else '2.0'}> : {x.type}")
    first = g.define(f"tosa.variable_read @{name} : RESULT", np.full(x.shape, 2), t)
    g.lines.append(f"tosa.variable_write @{name}, {x.name} : {x.type}")
    return [first, g.define(f"tosa.variable_read @{name} : RESULT", x.data, t)]


for name in ("variable", "variable_read", "variable_write"):
    case(name, "i8 f16 f32", "no write in a branch or loop")(variable)


@case("cond_if", "i32 f32", host=True)
def cond_if(g, t):
    x, results = g.input(t, 2, 3, limit=99), []
    for flag in (True, False):
        condition = g.argument([flag], "i1")
        then = f"%a = tosa.add {x.name}, {x.name} : (RESULT, RESULT) -> RESULT\n tosa.yield %a : RESULT"
        branches = f"{{ {then} }} else {{ tosa.yield {x.name} : RESULT }}"
        text = f"tosa.cond_if {condition.name} : tensor<1xi1> -> RESULT {branches}"
        results.append(g.define(text, x.data * (1 + flag), t))
    return results


@case("while_loop", "i32 f32", host=True)
def while_loop(g, t):
    x, limit = g.argument([3], t), g.const([100], t)
    text = f"""tosa.while_loop (%x = {x.name}) : (RESULT) -> RESULT {{
      %more = tosa.greater {limit.name}, %x : (RESULT, RESULT) -> tensor<1xi1>
      tosa.yield %more : tensor<1xi1>
    }} do {{
    ^bb0(%x: RESULT):
      %twice = tosa.add %x, %x : (RESULT, RESULT) -> RESULT
      tosa.yield %twice : RESULT
    }}"""
    return g.define(text, [192], t)


PAGE = """\
# TOSA support

<!-- Generated by test/python/tosa_cases.py. -->

Where each TOSA 1.0 op runs. Every row is a test that compiles the op for each type, compares the result
with NumPy's and counts the host's ops. The types are those of the op's first tensor of data. *Channels* are
the axis that the conv or pool before the op has as channels; for a model's input they are the last axis.

An op whose operands are all constants is folded by the compiler. An op whose zero point, table or scale is
computed at run time goes to the host. `tosa.custom` and
the fp8 types are errors. [Importing](importing.md) describes how ops are combined.

| Op | Types | When | Runs on |
|---|---|---|---|
"""


def page():
    rows = [
        f"| `{c.op}` | {', '.join(c.types)} | {c.when} | {'host' if c.host else 'accelerator'} |\n"
        for c in sorted(CASES, key=lambda c: c.op)
    ]
    return PAGE + "".join(rows)


if __name__ == "__main__":
    print(page(), end="")
