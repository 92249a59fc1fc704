"""Element-wise steps, and the ops that only the host runs."""

import math
from collections.abc import Callable

import numpy as np

from support.tosa import DTYPES, Tensor

from .builder import (
    ARITHMETIC,
    FLOATS,
    INTEGERS,
    MOVABLE,
    NUMBERS,
    PRODUCTS,
    Array,
    Builder,
    peak,
    require,
    wide,
)

CURVES: dict[str, Callable[..., Array]] = {
    "sigmoid": lambda x: 1 / (1 + np.exp(-x)),
    "tanh": np.tanh,
    "erf": np.vectorize(math.erf),
    "sin": np.sin,
    "cos": np.cos,
    "exp": np.exp,
}
ON_POSITIVES: dict[str, Callable[..., Array]] = {
    "reciprocal": np.reciprocal,
    "rsqrt": lambda x: x**-0.5,
    "log": np.log,
}
COMPARISONS = {"greater": np.greater, "greater_equal": np.greater_equal, "equal": np.equal}


def plus(b: Builder, x: Tensor, y: Tensor) -> Tensor:
    return b.pointwise("add", np.add, x, y)


def curve(b: Builder, name: str, x: Tensor) -> Tensor:
    """These are accurate to a unit in the last place of 1, not of a small result."""
    y = b.pointwise(name, (CURVES | ON_POSITIVES)[name], x)
    return b.rounded(y, b.noise_of(y), 1)


def positive(b: Builder, x: Tensor) -> Tensor:
    return plus(b, b.pointwise("abs", np.abs, x, exact=True), b.scalar(0.5, x))


def new_input(b: Builder) -> Tensor:
    """Some inputs are unsigned, and some arrive as NCHW."""
    x = b.new_input(b.dice.of(MOVABLE) if b.dice.chance(0.2) else b.element)
    if x.element == "i8" and b.dice.chance(0.3):
        x = b.rescale(b.argument(x.data, "ui8"), "i8", 1 << 30, 30, (128, 0), unsigned=(True, False))
    return b.transpose(x, 0, 2, 3, 1) if b.dice.chance(0.3) else x


def constant(b: Builder) -> Tensor:
    """Later steps on it are for the compiler to fold."""
    return b.weights(b.element, *b.operand().shape)


def float_unary(b: Builder) -> Tensor:
    x, name = b.operand(FLOATS), b.dice.of([*CURVES, *ON_POSITIVES, "abs", "floor", "ceil", "pow"])
    if name == "pow":
        y = b.pointwise(name, np.power, positive(b, x), b.scalar(b.dice.of([2, 0.5, -1.25, 3]), x))
        return b.rounded(y, b.noise_of(y))
    if name in ("abs", "floor", "ceil"):
        return b.pointwise(name, getattr(np, name), x, exact=True)
    return curve(b, name, positive(b, x) if name in ON_POSITIVES else x)


def activation(b: Builder) -> Tensor:
    """As exporters spell them."""
    x = b.operand(PRODUCTS)
    if x.element not in FLOATS:
        return table(b, x)
    match b.dice.of(["silu", "hardsigmoid", "hardswish", "gelu", "leaky", "prelu"]):
        case "silu":
            return b.times(x, curve(b, "sigmoid", x))
        case "hardsigmoid" | "hardswish" as name:
            gate = b.times(b.clamp(plus(b, x, b.scalar(3, x)), 0.0, 6.0), b.scalar(1 / 6, x))
            return gate if name == "hardsigmoid" else b.times(x, gate)
        case "gelu":
            gate = plus(b, curve(b, "erf", b.times(x, b.scalar(0.5**0.5, x))), b.scalar(1, x))
            return b.times(b.times(x, b.scalar(0.5, x)), gate)
        case name:
            slopes = b.scalar(0.1, x) if name == "leaky" else b.weights(x.element, *b.broadcast_shape(x))
            scaled = b.times(x, slopes)
            keep = b.op("greater_equal", [x, b.scalar(0, x)], x.data >= 0, element="i1")
            # The two arms meet at 0, so noise may choose either.
            return b.op(
                "select", [keep, x, scaled], np.where(keep.data, x.data, scaled.data), element=x.element
            )


def table(b: Builder, x: Tensor) -> Tensor:
    entries = b.weights("i8", 256) if x.element == "i8" else b.weights("i16", 513, limit=16000)
    index, values = wide(x) - np.iinfo(x.data.dtype).min, wide(entries)
    if x.element == "i8":
        return b.op("table", [x, entries], values[index])
    between = values[index >> 7] * 128 + np.diff(values)[index >> 7] * (index & 127)
    return b.op("table", [x, entries], between, element="i32")


def clamp(b: Builder) -> Tensor:
    x = b.operand(PRODUCTS)
    if x.element in FLOATS:
        return b.clamp(x, *b.dice.of([(0.0, 6.0), (0.0, 32768.0), (-0.5, 1.25), (0.25, 2.0)]))
    most = np.iinfo(x.data.dtype).max
    return b.clamp(x, *b.dice.of([(0, most), (-7, most), (-most // 2, most // 3), (5, most // 2)]))


def widened(b: Builder, x: Tensor) -> Tensor:
    """By one rescale, by a cast, or as LiteRT's converter does it: a left shift and then a scale."""
    match b.dice.of(["rescale", "rescale", "cast", "shift"]):
        case "cast":
            return b.cast(x, "i32")
        case "shift":
            shift = 10 if x.element == "i8" else 17
            x = b.rescale(x, "i32", 1 << 30, shift, (b.zero_point(x.element), 0))
    return b.requantise(x, "i32")


def binary(b: Builder) -> Tensor:
    """Narrow integers are widened for it and narrowed again, as in a quantised model."""
    x = b.operand(NUMBERS)
    y, name = b.partner(x), b.dice.of(["add", "add", "add", "mul", "mul", "sub", "maximum", "minimum"])
    operands = [y, x] if b.dice.chance(0.4) else [x, y]
    if name == "mul":
        result = b.times(*operands)
    else:
        if x.element not in ARITHMETIC:
            operands = [widened(b, operand) for operand in operands]
        result = b.pointwise(
            name, getattr(np, name.replace("sub", "subtract")), *operands, exact=name[0] == "m"
        )
    return b.convert(result, x.element)


def batch_norm(b: Builder) -> Tensor:
    x = b.operand(("i8", *FLOATS))
    shape = [1] * (len(x.shape) - 1) + [x.shape[-1]]
    scaled = b.times(x, b.weights(x.element, *shape))
    return b.convert(plus(b, scaled, b.weights(scaled.element, *shape, limit=3000)), x.element)


def select(b: Builder) -> Tensor:
    x = b.operand()
    return b.pointwise("select", np.where, b.partner(x, "i1"), x, b.partner(x), element=x.element, exact=True)


def compare(b: Builder) -> Tensor:
    x, name = b.operand(ARITHMETIC), b.dice.of(list(COMPARISONS))
    y = b.partner(x)
    require(name != "equal" or b.noise_of(x) + b.noise_of(y) == 0)
    return b.pointwise(name, COMPARISONS[name], x, y, element="i1")


def bitwise(b: Builder) -> Tensor:
    x, name = b.operand((*INTEGERS, "i1")), b.dice.of(["and", "or", "xor", "not"])
    name = f"{'logical' if x.element == 'i1' else 'bitwise'}_{name}"
    return b.pointwise(name, getattr(np, name), *([x] if name.endswith("not") else [x, b.partner(x)]))


def shift(b: Builder) -> Tensor:
    x = b.operand(INTEGERS)
    bits, values = 8 * x.data.itemsize, wide(x)
    count = b.leaf(x.element, b.rng.integers(0, bits, b.broadcast_shape(x)), computed=0.4)
    by = wide(count)
    name, attributes, result = b.dice.of(
        [
            ("logical_left_shift", "", values << by),
            ("logical_right_shift", "", values % 2**bits >> by),
            ("arithmetic_right_shift", "round = false", values >> by),
            ("arithmetic_right_shift", "round = true", (values + (1 << by >> 1)) >> by),
        ]
    )
    return b.op(name, [x, count], result, attributes)


def on_int32(b: Builder) -> Tensor:
    x = b.operand(("i32",))
    match b.dice.of(["abs", "clz", "intdiv", "mul"]):
        case "abs":
            return b.pointwise("abs", np.abs, x)
        case "clz":
            return b.pointwise("clz", lambda v: 32 - np.frexp(v % 2**32)[1], x)
        case "intdiv":
            divisor = b.leaf("i32", b.random("i32", *b.broadcast_shape(x), limit=99) | 1, computed=0.4)
            return b.pointwise("intdiv", lambda p, q: np.trunc(p / q), x, divisor)
    by = b.dice.between(12, 31)
    constants = [b.const([by], "i8")]
    return b.pointwise(
        "mul", lambda p, q: (p * q + (1 << by - 1)) >> by, x, b.partner(x), constants=constants
    )


def negate(b: Builder) -> Tensor:
    x = b.operand(NUMBERS)
    points = [b.zero_point(x.element) for _ in "io"]
    values = sum(points) - wide(x)
    if x.element in INTEGERS:
        require(peak(values) < 2**31)
        values = values.clip(np.iinfo(x.data.dtype).min, np.iinfo(x.data.dtype).max)
    return b.op("negate", [x, *(b.const([point], x.element) for point in points)], values)


def convert(b: Builder) -> Tensor:
    x, element = b.operand(), b.dice.of(MOVABLE)
    if x.element in INTEGERS and element in INTEGERS:
        return b.cast(x, element) if b.dice.chance(0.4) and element != x.element else b.requantise(x, element)
    return b.convert(x, element)


def unsigned_rescale(b: Builder) -> Tensor:
    x = b.operand(("i8", "i16"))
    middle, multiplier = -np.iinfo(DTYPES[x.element]).min, int(b.rng.integers(1 << 30, 1 << 31))
    point, bits = middle * b.dice.below(2), b.dice.between(30, 32)
    if b.dice.chance(0.5):
        return b.rescale(x, x.element, multiplier, bits, (point, 0), unsigned=(True, False))
    return b.rescale(x, x.element, multiplier, bits, (0, point), unsigned=(False, True))


def argmax(b: Builder) -> Tensor:
    x = b.operand(PRODUCTS)
    require(b.noise_of(x) == 0 and len(x.shape) > 1)
    axis = b.dice.below(len(x.shape))
    return b.op("argmax", [x], x.data.argmax(axis), f"axis = {axis} : i32", "i32")


STEPS = {
    new_input: 2,
    constant: 0.7,
    activation: 5,
    clamp: 6,
    binary: 10,
    batch_norm: 3,
    float_unary: 2,
    select: 1,
    compare: 0.7,
    bitwise: 0.8,
    shift: 0.6,
    on_int32: 0.6,
    negate: 0.6,
    convert: 2,
    unsigned_rescale: 0.7,
    argmax: 0.4,
}
