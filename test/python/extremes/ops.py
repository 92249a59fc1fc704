"""The ops of `arith`, `math` and TOSA, each with its rule in NumPy."""

import operator

import numpy as np

from .expressions import FLOATS, Expression, constant, erf, held, limits, literal, width

# A rule, the op in a linalg body, and the op in TOSA.
REAL = {
    "add": (operator.add, "arith.addf", "tosa.add"),
    "sub": (operator.sub, "arith.subf", "tosa.sub"),
    "mul": (operator.mul, "arith.mulf", "tosa.mul"),
    "div": (operator.truediv, "arith.divf", None),
    "pow": (np.power, "math.powf", None),
    "fma": (lambda a, b, c: a * b + c, "math.fma", None),
    "exp": (np.exp, "math.exp", "tosa.exp"),
    "expm1": (np.expm1, "math.expm1", None),
    "log": (np.log, "math.log", "tosa.log"),
    "log1p": (np.log1p, "math.log1p", None),
    "sin": (np.sin, "math.sin", "tosa.sin"),
    "cos": (np.cos, "math.cos", "tosa.cos"),
    "erf": (erf, "math.erf", "tosa.erf"),
    "tanh": (np.tanh, "math.tanh", "tosa.tanh"),
    "sqrt": (np.sqrt, "math.sqrt", None),
    "rsqrt": (lambda a: 1 / np.sqrt(a), "math.rsqrt", "tosa.rsqrt"),
    "reciprocal": (lambda a: 1 / a, None, "tosa.reciprocal"),
}
EXACT_REAL = {
    "abs": (np.abs, "math.absf", "tosa.abs"),
    "floor": (np.floor, "math.floor", "tosa.floor"),
    "ceil": (np.ceil, "math.ceil", "tosa.ceil"),
    "round": (np.rint, "math.roundeven", None),
    "max": (np.maximum, "arith.maximumf", "tosa.maximum"),
    "min": (np.minimum, "arith.minimumf", "tosa.minimum"),
    "maxnum": (np.fmax, "arith.maxnumf", "tosa.maximum {0}, {1} {{nan_mode = IGNORE}}"),
    "minnum": (np.fmin, "arith.minnumf", "tosa.minimum {0}, {1} {{nan_mode = IGNORE}}"),
}
INTEGER = {
    "add": (operator.add, "arith.addi", None),
    "sub": (operator.sub, "arith.subi", None),
    "mul": (operator.mul, "arith.muli", None),
    "div": (lambda a, b: abs(a) // abs(b) * np.where((a < 0) != (b < 0), -1, 1), "arith.divsi", None),
    "abs": (np.abs, "math.absi", None),
    "and": (operator.and_, "arith.andi", "tosa.bitwise_and"),
    "xor": (operator.xor, "arith.xori", "tosa.bitwise_xor"),
    "max": (np.maximum, "arith.maxsi", "tosa.maximum"),
    "min": (np.minimum, "arith.minsi", "tosa.minimum"),
    "shl": (operator.lshift, "arith.shli", "tosa.logical_left_shift"),
    "shr": (operator.rshift, "arith.shrsi", "tosa.arithmetic_right_shift {0}, {1} {{round = false}}"),
}
ORDERS = {"gt": operator.gt, "ge": operator.ge, "lt": operator.lt, "le": operator.le, "eq": operator.eq}


def unsigned(values, element):
    return held(values, element if element[0] == "u" or element == "i1" else f"u{element}")


class Ops:
    """Builds expressions in one dialect. A number stands for a constant."""

    def __init__(self, dialect):
        self.is_tosa = dialect == "tosa"

    def names(self, table):
        return [name for name, row in table.items() if row[1 + self.is_tosa]]

    def typed(self, operands):
        element = next(x.element for x in operands if isinstance(x, Expression))
        return element, tuple(x if isinstance(x, Expression) else constant(x, element) for x in operands)

    def __call__(self, name, *operands):
        element, operands = self.typed(operands)
        if self.is_tosa and name == "div":
            return self("mul", operands[0], self("reciprocal", operands[1]))
        row = (REAL | EXACT_REAL if element in FLOATS else INTEGER)[name]
        rule, spelling = row[0], row[1 + self.is_tosa]
        if spelling == "tosa.mul":
            operands, rule = (*operands, constant(0, "i8")), lambda a, b, _: a * b
        if "{" not in spelling:
            spelling += " " + ", ".join(f"{{{i}}}" for i in range(len(operands)))
        spelling += "" if self.is_tosa else f" : {element}"
        return Expression(element, operands, rule, spelling, inexact=element in FLOATS and name in REAL)

    def logical_shift(self, x, amount):
        spelling = (
            "tosa.logical_right_shift {0}, {1}" if self.is_tosa else f"arith.shrui {{0}}, {{1}} : {x.element}"
        )
        return Expression(
            x.element, self.typed((x, amount))[1], lambda a, b: unsigned(a, x.element) >> b, spelling
        )

    def compare(self, order, a, b, loosely=False):
        """`loosely` is true for NaN, or takes integers as unsigned. TOSA has neither."""
        element, operands = self.typed((a, b))
        test = ORDERS[order]
        if self.is_tosa:
            if order in ("lt", "le"):
                return self.compare(order.replace("l", "g"), *reversed(operands))
            name = {"gt": "greater", "ge": "greater_equal", "eq": "equal"}[order]
            return Expression("i1", operands, test, f"tosa.{name} {{0}}, {{1}}")
        if element in FLOATS:
            spelling = f"arith.cmpf {'u' if loosely else 'o'}{order}, {{0}}, {{1}} : {element}"
            return Expression(
                "i1", operands, lambda a, b: test(a, b) | (loosely & (np.isnan(a) | np.isnan(b))), spelling
            )
        read = unsigned if loosely else held
        spelling = (
            f"arith.cmpi {'' if order == 'eq' else 'u' if loosely else 's'}{order}, {{0}}, {{1}} : {element}"
        )
        return Expression("i1", operands, lambda a, b: test(read(a, element), read(b, element)), spelling)

    def select(self, condition, a, b):
        element, operands = self.typed((a, b))
        spelling = (
            "tosa.select {0}, {1}, {2}" if self.is_tosa else f"arith.select {{0}}, {{1}}, {{2}} : {element}"
        )
        return Expression(element, (condition, *operands), lambda c, a, b: np.where(c == 1, a, b), spelling)

    def clamp(self, x, low, high):
        if not self.is_tosa:
            return self("min", self("max", x, low), high)
        low, high = constant(low, x.element), constant(high, x.element)
        bounds = f"min_val = {literal(low)} : {x.element}, max_val = {literal(high)} : {x.element}"
        rule = lambda a: np.minimum(np.maximum(a, low.values), high.values)  # noqa: E731
        return Expression(x.element, (x,), rule, f"tosa.clamp {{0}} {{{{{bounds}}}}}")

    def cast(self, x, element, as_unsigned=False):
        """A float must be a number, and in linalg within the range of an integer result."""
        if x.element == element:
            return x
        wider = width(element) > width(x.element)
        if x.element in FLOATS:
            name, rule = ("extf" if wider else "truncf"), np.asarray
            if element not in FLOATS:
                name, rule = (
                    "fptosi",
                    (lambda a: np.clip(np.rint(a), *limits(element))) if self.is_tosa else np.trunc,
                )
        else:
            rule = (lambda a: unsigned(a, x.element)) if as_unsigned else np.asarray
            sign = "u" if as_unsigned else "s"
            name = f"{sign}itofp" if element in FLOATS else f"ext{sign}i" if wider else "trunci"
        spelling = "tosa.cast {0}" if self.is_tosa else f"arith.{name} {{0}} : {x.element} to {element}"
        return Expression(element, (x,), rule, spelling)

    def rescale(self, x, element, multiplier, shift, zero_points, double_round):
        """TOSA's, on values that stay within 32 bits."""

        def rule(values, *_):
            values = values - zero_points[0]
            nudge = np.where(values >= 0, 2**30, -(2**30)) * (double_round and shift > 31)
            scaled = (values * multiplier + 2 ** (shift - 1) + nudge.astype(object)) >> shift
            return np.clip(scaled + zero_points[1], *limits(element))

        flags = f"input_unsigned = {x.element[0] == 'u'}, output_unsigned = {element[0] == 'u'}".lower()
        flags += ", scale32 = true, per_channel = false"
        flags += f", rounding_mode = {'DOUBLE' if double_round else 'SINGLE'}_ROUND"
        operands = x, constant(multiplier, "i32"), constant(shift, "i8")
        operands += constant(zero_points[0], x.element), constant(zero_points[1], element)
        return Expression(
            element, operands, rule, f"tosa.rescale {{0}}, {{1}}, {{2}}, {{3}}, {{4}} {{{{{flags}}}}}"
        )
