"""Each family writes a random expression that one of the importers' patterns could take, or nearly."""

import math

import ml_dtypes

from .expressions import FLOATS, SIZE, given, limits, width
from .ops import EXACT_REAL, INTEGER, ORDERS, REAL


def integers(dice, element):
    low, high = limits(element)
    edges = [low, low + 1, high - 1, high, 0, 1, 2, 3, -1, -2, -3]
    return given(
        edges + [dice.randint(low, high) >> dice.randrange(width(element)) for _ in range(SIZE - 11)], element
    )


def reals(dice, element, around=0.0):
    info = ml_dtypes.finfo(FLOATS[element])
    edges = [0.0, math.inf, float(info.max), float(info.tiny), float(info.smallest_subnormal), 0.5, 1, 2.5, 3]
    values = [math.nan, *edges, *(-edge for edge in edges)]
    values += [around * (1 + k * float(info.eps)) for k in range(-4, 5)]
    values += [dice.gauss(0, 3) for _ in range(18)]
    values += [dice.choice([-1, 1]) * 2 ** dice.uniform(info.minexp, info.maxexp - 1) for _ in range(18)]
    dice.shuffle(values)
    return given(values, element)


def real_type(dice):
    return dice.choice(["f32", "f32", "f32", "f16", "bf16"])


def fixed_point(dice, op):
    """A rescale as stock MLIR lowers it, with its steps in other orders and widths."""
    x = integers(dice, dice.choice(["i8", "i16", "i32", "i32", "i48"]))
    if width(x.element) < 32:
        x = op("sub", op.cast(x, "i32", dice.random() < 0.3), dice.choice([0, 0, -128, 127, 255, 2**31 - 1]))
    shift = dice.choice([0, 1, 2, 3, 14, 30, 31, 32, 33, 40, 61, 62, 63])
    multiplier = dice.choice([0, 1, 3, 2**14, 2**30, 2**31 - 1, 2**31, -5, dice.randrange(2**31)])
    value = op("add", op("mul", op.cast(x, "i64"), multiplier), (1 << shift >> 1) + (dice.random() < 0.1))
    if dice.random() < 0.3:
        value = op("add", value, op.select(op.compare("ge", x, 0), op.typed((value, 2**30))[1][1], -(2**30)))
    value = op.cast(op("shr", value, shift), dice.choice(["i32", "i64"]))
    result = dice.choice(["i8", "i16", "i32"])
    if dice.random() < 0.5:
        value = op("add", value, dice.choice([-128, 5, 127, 200, 2**31 - 1]))
    if dice.random() < 0.8:
        value = op.clamp(value, *dice.choice([limits(result), limits(result), (0, 255), (-3, 100)]))
    return op.cast(value, result)


def rescales(dice, op):
    """TOSA's rescales, in a row and ahead of the ops that take them in."""

    def rescaled(x, element):
        zero_points = [dice.choice([*limits(e), 3]) if width(e) == 8 else 0 for e in (x.element, element)]
        shift = dice.choice([1, 2, 3, 20, 31, 32, 33, 47, 62, 63])
        # TOSA wants the scaled value to fit 32 bits.
        most = min(2**31 - 1, 2 ** max(shift + 29 - width(x.element), 0))
        multiplier = dice.choice([0, most, dice.randint(0, most), min(most, 2 ** min(shift, 30))])
        return op.rescale(x, element, multiplier, shift, zero_points, dice.random() < 0.5)

    x = integers(dice, dice.choice(["i8", "ui8", "i16"]))
    value = rescaled(x, "i16" if x.element == "ui8" else "i32")
    if value.element == "i32" and dice.random() < 0.5:
        value = op(dice.choice(["max", "min", "xor"]), value, rescaled(integers(dice, "i8"), "i32"))
    value = rescaled(value, dice.choice(["i8", "i16"]))
    return op.clamp(value, -7, 100) if dice.random() < 0.5 else value


def integer_chain(dice, op):
    value = integers(dice, dice.choice(["i8", "i16", "i32"]))
    for _ in range(dice.randint(1, 4)):
        element, bits = value.element, width(value.element)
        other = dice.choice([integers(dice, element), *limits(element), 0, 1, -1])
        name = dice.choice([*op.names(INTEGER), "logical_shift", "select", "cast", "cast"])
        if name in ("shl", "shr"):
            value = op(name, value, dice.choice([0, 1, bits - 1]))
        elif name == "logical_shift":
            value = op.logical_shift(value, dice.choice([0, 1, bits - 1]))
        elif name == "select":
            test = op.compare(dice.choice(list(ORDERS)), value, other, dice.random() < 0.3)
            value = op.select(test, *dice.sample([value, other], 2))
        elif name == "cast":
            value = op.cast(value, dice.choice(["i8", "i16", "i32"]), not op.is_tosa and dice.random() < 0.4)
        elif name == "div":
            value = op(name, value, dice.choice([1, 2, -3, *limits(element)]))
        else:
            value = op(name, value) if name == "abs" else op(name, value, other)
    return op.cast(value, dice.choice(["i8", "i32", "f32", "f16"]), not op.is_tosa and dice.random() < 0.3)


def unsigned_tosa(dice, op):
    element = dice.choice(["ui8", "ui16"])
    x, y = integers(dice, element), integers(dice, element)
    value = dice.choice(
        [
            x,
            op(dice.choice(["max", "min"]), x, y),
            op.select(op.compare(dice.choice(list(ORDERS)), x, y), x, y),
            op.logical_shift(x, 1),
            op.clamp(x, 3, 200),
            op.cast(integers(dice, "i32"), element),
            op.cast(op("maxnum", reals(dice, "f32"), -1e9), element),
        ]
    )
    return op.cast(value, dice.choice(["i16", "i32", "i64", "f32", "ui8", "ui16"]))


def scales_and_offsets(dice, op):
    element = real_type(dice)
    huge = 1e4 if element == "f16" else 1e30
    offset = dice.choice([47.6062, 1e4, 0.1, 12582912.0, huge])
    value = reals(dice, element, around=offset)
    # Two factors may be multiplied first, which spares the source an overflow, so each step differs.
    for name in dice.sample(["sub", dice.choice(["mul", "div"]), "add"], dice.randint(2, 3)):
        factor = dice.choice([111320.0, 3.0, 255.0, -0.1, huge, 1 / huge])
        other = factor if name in ("mul", "div") else dice.choice([offset, offset, 0.5])
        value = op(name, *([other, value] if name != "div" and dice.random() < 0.2 else [value, other]))
    return op("floor", value) if dice.random() < 0.2 else value


def leaky(dice, op):
    x = reals(dice, real_type(dice))
    slope = dice.choice([0.0, 0.1, -0.5, 1.0, 3.0, 1e-4])
    scaled = op("mul", x, slope)
    big = 2048.0 if x.element == "f16" else 2.0**30
    return dice.choice(
        [
            op.select(op.compare(dice.choice(["gt", "ge"]), x, 0.0, dice.random() < 0.3), x, scaled),
            op(dice.choice(["max", "maxnum"]), x, scaled),
            op("add", op("max", x, 0.0), op("mul", op(dice.choice(["min", "minnum"]), x, 0.0), slope)),
            op("max", x, op("mul", op("mul", x, big), 0.25 / big)),
            op("max", x, op("add", op("mul", x, 0.5), op("mul", x, -0.25))),
        ]
    )


def extreme_by_select(dice, op):
    value = reals(dice, real_type(dice))
    for _ in range(dice.randint(1, 3)):
        other = dice.choice([0.0, 6.0, math.inf, -math.inf, math.nan, reals(dice, value.element)])
        test = op.compare(dice.choice(list(ORDERS)), value, other, dice.random() < 0.5)
        direct = op(dice.choice(["max", "min", "maxnum", "minnum"]), value, other)
        value = dice.choice([op.select(test, *dice.sample([value, other], 2)), direct])
    return value


def curves(dice, op):
    # The curve does not overflow on the way, as some of its spellings do.
    x = op.clamp(reals(dice, real_type(dice)), -10.0, 300.0)
    near = dice.choice([1, 1, 1, 1.00001, 1.001])
    inner = op("sub", op("add", x, 1e8), 1e8) if x.element != "f16" and dice.random() < 0.1 else x
    gate = dice.choice(
        [
            op("div", 1.0, op("add", op("exp", op("mul", inner, -near)), 1.0)),
            op("mul", op.clamp(op("add", inner, 3.0), 0.0, 6.0), near / 6),
            op.clamp(op("add", op("mul", inner, near / 6), 0.5), 0.0, 1.0),
            op("mul", op("add", op("erf", op("mul", inner, near * math.sqrt(0.5))), 1.0), 0.5),
        ]
    )
    return op("mul", x, gate) if dice.random() < 0.6 else gate


def one_function(dice, op):
    element = real_type(dice)
    name = dice.choice(op.names(REAL | EXACT_REAL))
    is_binary = name in ("add", "sub", "mul", "div", "pow", "max", "min", "maxnum", "minnum")
    count = 3 if name == "fma" else 1 + is_binary
    return op(name, *(reals(dice, element, around=1.0) for _ in range(count)))


def conversions(dice, op):
    x = reals(dice, real_type(dice), around=127.5)
    result = dice.choice(["i8", "i16", "i32", "f16", "f32"])
    if result in FLOATS:
        return op.cast(op.cast(x, "f32" if op.is_tosa else "f64"), result)
    x = op("maxnum", op.cast(x, "f32"), -math.inf)
    if not op.is_tosa:
        low, high = limits(result)
        x = op.clamp(
            op("round", x) if dice.random() < 0.5 else x, low, high if result != "i32" else 2**31 - 128
        )
    return op.cast(x, result)


BOTH = [integer_chain, scales_and_offsets, leaky, extreme_by_select, curves, one_function, conversions]
FAMILIES = {"linalg": [fixed_point, *BOTH], "tosa": [rescales, unsigned_tosa, *BOTH]}
