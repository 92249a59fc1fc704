"""A TOSA function under construction, with NumPy's value for each tensor.

Integers must come out exactly. Each float tensor has a *noise*: an estimate of how far a correct compiler may
move its elements by rounding and by regrouping sums. A step is dropped if TOSA leaves its result
unpredictable, if noise could change an integer result, or if noise could hide a fault.
"""

import itertools
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np

from support.tosa import DTYPES, Graph, Tensor, stored

from .recipe import Dice

Array: TypeAlias = np.ndarray[Any, Any]
Shape: TypeAlias = Sequence[int]

ROUNDING = {"f32": 2e-6, "f16": 2**-10, "bf16": 2**-7}
FLOATS = tuple(ROUNDING)
INTEGERS = ("i8", "i16", "i32")
PRODUCTS = ("i8", "i16", *FLOATS)
ARITHMETIC = ("i32", *FLOATS)
NUMBERS = (*INTEGERS, *FLOATS)
MOVABLE = (*NUMBERS, "i1")

SIDES = (1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 11, 13, 17, 33)
CHANNELS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 16, 17, 18, 20, 24, 30, 32, 33, 36, 48, 64, 70)
MOST_ELEMENTS = 12_000
NOISE_MARGIN = 3
"""Results may be off by this many times their noise."""


class Unfit(Exception):
    """The step cannot be taken with these choices."""


def require(condition: object) -> None:
    if not condition:
        raise Unfit


def wide(x: Tensor) -> Array:
    return x.data.astype(float if x.element in FLOATS else np.int64)


def peak(values: Array) -> float:
    return float(np.abs(values.astype(float)).max())


class Builder(Graph):
    def __init__(self, element: str) -> None:
        super().__init__()
        self.element = element
        self.results: list[Tensor] = []
        self.noise: dict[str, float] = {}
        self.dice = Dice(())
        self.rng = np.random.default_rng(0)

    # Values and their noise.

    def random(self, element: str, *shape: int, limit: int | None = None) -> Array:
        values: Array
        if element in FLOATS:
            values = self.rng.normal(size=shape)
        elif element == "i1":
            values = self.rng.random(shape) < 0.5
        else:
            most = {"i4": 7, "i8": 127, "i16": 32767}.get(element, 1 << 20)
            low, high = (-limit, limit) if limit else (-most - (element != "i4"), most)
            values = self.rng.integers(low, high, shape, endpoint=True)
        return np.asarray(stored(values, element))

    def define(self, text: str, values: Array, element: str) -> Tensor:
        require(0 < np.size(values) <= 4 * MOST_ELEMENTS)
        result: Tensor = super().define(text, values, element)
        self.noise.pop(result.name, None)
        return result

    def op(
        self,
        name: str,
        operands: list[Tensor],
        values: Array,
        attributes: str = "",
        element: str | None = None,
    ) -> Tensor:
        """The result has the noise of its operands, as that of an op that only selects values has."""
        result: Tensor = super().op(name, operands, values, attributes, element)
        if result.element in FLOATS:
            require(peak(result.data) < 1e4)
            self.noise[result.name] = max(map(self.noise_of, operands))
        return result

    def noise_of(self, x: Tensor) -> float:
        return self.noise.get(x.name, 0.0)

    def rounded(self, y: Tensor, carried: float, magnitude: float = 0) -> Tensor:
        """Give `y` the noise `carried` from its operands, and that of rounding terms up to `magnitude`."""
        if y.element in FLOATS:
            self.noise[y.name] = carried + ROUNDING[y.element] * max(peak(y.data), magnitude, 1e-3)
        return y

    def pointwise(
        self,
        name: str,
        function: Callable[..., Array],
        *operands: Tensor,
        constants: Sequence[Tensor] = (),
        attributes: str = "",
        element: str | None = None,
        exact: bool = False,
    ) -> Tensor:
        """An element-wise op, whose noise is what moving the operands by theirs does to `function`."""
        values, element = function(*map(wide, operands)), element or operands[0].element
        margins = [NOISE_MARGIN * self.noise_of(x) for x in operands]
        ends = [
            (wide(x) - m, wide(x) + m) if m else (wide(x),) for x, m in zip(operands, margins, strict=True)
        ]
        change = max(peak(function(*corner) - values.astype(float)) for corner in itertools.product(*ends))
        require(np.isfinite(change))
        y = self.op(name, [*operands, *constants], values, attributes, element)
        if element not in FLOATS:
            require(change == 0 and np.array_equal(y.data, values))
        elif exact:
            self.noise[y.name] = change / NOISE_MARGIN
        else:
            self.rounded(y, change / NOISE_MARGIN, max(peak(x.data) for x in operands))
        return y

    # Conversions.

    def zero_point(self, element: str) -> int:
        return self.dice.of([0, 0, 5, -7, -128, 127]) if element == "i8" else 0

    def requantise(self, x: Tensor, element: str) -> Tensor:
        """A rescale that spreads `x` over `element`, and saturates a little."""
        zero_points = self.zero_point(x.element), self.zero_point(element)
        count = x.shape[-1] if self.dice.chance(0.5) else 1
        largest = peak(wide(x) - zero_points[0]) + 1
        reach = {"i8": 150, "i16": 36000, "i32": 1 << 20}[element]
        fraction, exponent = np.frexp(reach / largest * self.rng.uniform(0.6, 1.4, count))
        if self.dice.chance(0.15):
            fraction = np.full(count, 0.5)
        bits = 15 if x.element == "i48" else 31
        shift = bits - exponent.astype(np.int64)
        require(shift.min() >= 2 and shift.max() <= 62 and largest < 2.0 ** (shift.min() - 1))
        rounding = "DOUBLE" if self.dice.chance(0.5) and bits == 31 else "SINGLE"
        return self.rescale(x, element, (fraction * 2**bits).astype(np.int64), shift, zero_points, rounding)

    def convert(self, x: Tensor, element: str) -> Tensor:
        """`x` as `element`, by the casts and rescales that TOSA has."""
        if x.element == element:
            return x
        if x.element not in (*FLOATS, "i1") and element in INTEGERS:
            return self.requantise(x, element)
        if x.element == "i48" or ("i1" in (x.element, element) and {x.element, element} & set(FLOATS)):
            return self.convert(self.convert(x, "i8"), element)
        if {x.element, element} == {"f16", "bf16"}:
            return self.convert(self.convert(x, "f32"), element)
        if x.element in FLOATS and element in INTEGERS:
            limits = np.iinfo(DTYPES[element])
            x = self.times(x, self.scalar(2.0 ** np.floor(np.log2(150 / (peak(x.data) + 1))), x))
            return self.pointwise(
                "cast", lambda v: np.rint(v).clip(limits.min, limits.max), x, element=element
            )
        if element == "i1":
            return self.pointwise("cast", lambda v: v != 0, x, element=element)
        if x.element in ("i16", "i32"):
            x = self.requantise(x, "i8") if peak(x.data) > 5000 else x
        y = self.pointwise("cast", lambda v: v, x, element=element)
        return self.times(y, self.scalar(1 / 64, y)) if x.element in INTEGERS and element in FLOATS else y

    def times(self, a: Tensor, b: Tensor) -> Tensor:
        element = a.element if a.element in FLOATS else "i32"
        return self.pointwise("mul", np.multiply, a, b, constants=[self.const([0], "i8")], element=element)

    # Operands.

    def new_input(self, element: str) -> Tensor:
        shape = [
            self.dice.of([1, 1, 1, 2, 3]),
            self.dice.of(SIDES),
            self.dice.of(SIDES),
            self.dice.of(CHANNELS),
        ]
        shape[3] = min(shape[3], MOST_ELEMENTS // int(np.prod(shape[:3])))
        return self.input(element, *shape)

    def operand(self, elements: Sequence[str] = MOVABLE, rank: int | None = None) -> Tensor:
        """Mostly the latest result, so that chains grow long, brought to one of `elements` and to `rank`."""
        if not self.results:
            self.results.append(self.new_input(self.element))
        x = self.dice.of(self.results) if self.dice.chance(0.3) else self.results[-1]
        if x.element not in elements:
            alike = [e for e in elements if (e in FLOATS) == (x.element in FLOATS)]
            x = self.convert(x, self.element if self.element in elements else self.dice.of(alike or elements))
        if rank is None or rank == len(x.shape):
            return x
        shape = (*[1] * rank, *x.shape)
        return self.reshape(x, -1, *shape[len(shape) - rank + 1 :])

    def leaf(self, element: str, values: Array, computed: float = 0.15) -> Tensor:
        """A constant, or with the probability `computed` an input. A few hold one value throughout."""
        if self.dice.chance(0.05):
            values = np.full_like(values, values.flat[0])
        return self.argument(values, element) if self.dice.chance(computed) else self.const(values, element)

    def earlier(self, fits: Callable[[Tensor], bool]) -> Tensor | None:
        found = [y for y in self.results if fits(y)]
        return self.dice.of(found) if self.dice.chance(0.75) and found else None

    def broadcast_shape(self, x: Tensor) -> Shape:
        if self.dice.chance(0.4):
            return [1] * (len(x.shape) - 1) + [x.shape[-1]]
        return [size if self.dice.chance(0.7) else 1 for size in x.shape]

    def partner(self, x: Tensor, element: str | None = None) -> Tensor:
        """A second operand that broadcasts to `x`."""
        element = element or x.element

        def fits(y: Tensor) -> bool:
            return len(y.shape) == len(x.shape) and all(
                a in (1, b) for a, b in zip(y.shape, x.shape, strict=True)
            )

        if found := self.earlier(fits):
            return self.convert(found, element)
        return self.leaf(element, self.random(element, *self.broadcast_shape(x)), computed=0.4)
