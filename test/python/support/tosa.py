"""Writes a TOSA function op by op, and computes each op's value with NumPy beside it."""

from dataclasses import dataclass

import numpy as np

from . import stock, tools
from .reference import convolve, ints, random, scale, taps

# NumPy has no i4, i48 or bf16, so wider types hold them.
DTYPES = stock.DTYPES | {"i4": "i1", "i48": "i8", "bf16": "f4"}
SUMS = {"i8": "i32", "i16": "i48"}
TOLERANCES = {"f16": 4e-3, "bf16": 3e-2, "f32": 1e-5}


@dataclass
class Tensor:
    name: str
    data: np.ndarray
    element: str

    @property
    def shape(self):
        return self.data.shape

    @property
    def type(self):
        if self.element == "index":
            return f"!tosa.shape<{self.data.size}>"
        return f"tensor<{''.join(f'{size}x' for size in self.shape)}{self.element}>"


def stored(values, element):
    """`values` as `element` holds them: integers wrap, and floats round to the nearest even."""
    data = np.asarray(values).astype(DTYPES[element])
    if element == "bf16":
        bits = data.view(np.uint32)
        return np.asarray((bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000).view(np.float32)
    return data


def literal(data, element):
    if element in ("i1", "i4", "i48"):
        return str(data.tolist()).lower()
    return f'"0x{((data.view(np.uint32) >> 16).astype("u2") if element == "bf16" else data).tobytes().hex()}"'


def absolute(shape):
    """The smallest model: `tosa.abs` on f32, of a shape such as `2x3`."""
    tensor = f"tensor<{shape}xf32>"
    return "func.func @main(%x: T) -> T {\n%y = tosa.abs %x : (T) -> T\nreturn %y : T\n}".replace("T", tensor)


class Graph:
    def __init__(self, resources_from=np.inf):
        """A constant with at least `resources_from` elements has its bytes after the function."""
        self.arguments, self.declarations, self.lines = [], [], []
        self.resources, self.resources_from = [], resources_from

    def random(self, element, *shape, limit=None):
        """Different values at each call. Integers span their type, or -limit to limit."""
        seed = len(self.lines) + 1000 * len(self.arguments)
        limit = limit or {"i4": 7, "i48": 1 << 30}.get(element)
        if limit and element[0] == "i":
            return stored(random(np.int64, *shape, seed=seed) % (2 * limit + 1) - limit, element)
        return stored(random(DTYPES[element], *shape, seed=seed), element)

    def argument(self, values, element):
        if element == "bf16":
            return self.cast(self.argument(stored(values, element), "f32"), element)
        self.arguments.append(Tensor(f"%arg{len(self.arguments)}", stored(values, element), element))
        return self.arguments[-1]

    def input(self, element, *shape, limit=None):
        return self.argument(self.random(element, *shape, limit=limit), element)

    def define(self, text, values, element):
        """A line of `text`, in which RESULT stands for the type of `values`."""
        data = np.asarray(values) if element == "index" else stored(values, element)
        result = Tensor(f"%{len(self.lines)}", data, element)
        self.lines.append(f"{result.name} = {text.replace('RESULT', result.type)}")
        return result

    def op(self, name, operands, values, attributes="", element=None):
        """`tosa.<name>`, whose result must be `values`. Its element type defaults to the first operand's."""
        names, types = ", ".join(x.name for x in operands), ", ".join(x.type for x in operands)
        text = f"tosa.{name} {names} {{{attributes}}} : ({types}) -> RESULT"
        return self.define(text, values, element or operands[0].element)

    def const(self, values, element):
        dense = literal(stored(values, element), element)
        attribute = f"dense<{dense}>"
        if np.size(values) >= self.resources_from and dense.startswith('"0x'):
            attribute = f"dense_resource<blob{len(self.resources)}>"
            self.resources.append(f'blob{len(self.resources)}: "0x08000000{dense[3:]}')
        return self.define(
            f'"tosa.const"() <{{values = {attribute} : RESULT}}> : () -> RESULT', values, element
        )

    def weights(self, element, *shape, limit=None):
        return self.const(self.random(element, *shape, limit=limit), element)

    def scalar(self, value, like):
        return self.const(np.full([1] * len(like.shape), value), like.element)

    def sizes(self, sizes):
        values = f"dense<{[int(size) for size in sizes]}> : tensor<{len(sizes)}xindex>"
        return self.define(f"tosa.const_shape {{values = {values}}} : () -> RESULT", sizes, "index")

    def cast(self, x, element):
        values = x.data
        if x.element in TOLERANCES and element[0] == "i":
            limits = np.iinfo(DTYPES[element])
            values = np.clip(np.rint(values.astype(float)), limits.min, limits.max)
        return self.op("cast", [x], values, element=element)

    def add(self, a, b):
        return self.op("add", [a, b], a.data + b.data)

    def sub(self, a, b):
        return self.op("sub", [a, b], a.data - b.data)

    def mul(self, a, b, shift=0):
        if a.element in TOLERANCES:
            return self.op("mul", [a, b, self.const([0], "i8")], a.data * b.data)
        product = (a.data.astype(np.int64) * b.data + (1 << shift >> 1)) >> shift
        return self.op("mul", [a, b, self.const([shift], "i8")], product, element="i32")

    def clamp(self, x, low, high):
        bounds = f"min_val = {low} : {x.element}, max_val = {high} : {x.element}"
        return self.op("clamp", [x], np.clip(x.data, low, high), bounds)

    def rescale(
        self, x, element, multiplier, shift, zero_points=(0, 0), rounding="SINGLE", unsigned=(False, False)
    ):
        multiplier, shift, narrow = np.atleast_1d(multiplier), np.atleast_1d(shift), x.element == "i48"
        source = x.data.view(f"u{x.data.itemsize}") if unsigned[0] else x.data
        limits = np.iinfo(DTYPES[element].replace("i", "u") if unsigned[1] else DTYPES[element])
        scaled = scale(source.astype(np.int64) - zero_points[0], multiplier, shift, rounding == "DOUBLE")
        operands = [x, self.const(multiplier, "i16" if narrow else "i32"), self.const(shift, "i8")]
        operands += [self.const([zero_points[0]], x.element), self.const([zero_points[1]], element)]
        flags = {"scale32": not narrow, "per_channel": shift.size > 1}
        flags |= {"input_unsigned": unsigned[0], "output_unsigned": unsigned[1]}
        attributes = "".join(f"{name} = {str(value).lower()}, " for name, value in flags.items())
        values = np.clip(scaled + zero_points[1], limits.min, limits.max)
        return self.op("rescale", operands, values, f"{attributes}rounding_mode = {rounding}_ROUND", element)

    def product(self, name, x, weights, bias, values, zero_points, **window):
        """Any of the convs, given its `values`."""
        points = [self.const([zero_points[0]], x.element), self.const([zero_points[1]], weights.element)]
        attributes = f"{ints(**window)}, acc_type = {SUMS.get(x.element, 'f32')}"
        return self.op(name, [x, weights, bias, *points], values, attributes, bias.element)

    def conv(self, x, weights, bias=None, zero_points=(0, 0), **window):
        window = {"stride": (1, 1), "dilation": (1, 1), "pad": (0, 0, 0, 0)} | window
        bias = bias or self.weights(SUMS.get(x.element, x.element), weights.shape[0], limit=9000)
        values = convolve(x.data, weights.data, bias.data, *zero_points, **window)
        return self.product("conv2d", x, weights, bias, values, zero_points, **window)

    def depthwise(self, x, weights, zero_points=(0, 0), bias=None, **window):
        window = {"stride": (1, 1), "dilation": (1, 1), "pad": (0, 0, 0, 0)} | window
        filters = weights.data.reshape(*weights.shape[:2], -1, 1).transpose(2, 0, 1, 3)
        bias = bias or self.weights(SUMS.get(x.element, x.element), len(filters), limit=9000)
        values = convolve(x.data, filters, bias.data, *zero_points, **window)
        return self.product("depthwise_conv2d", x, weights, bias, values, zero_points, **window)

    def matmul(self, a, b, zero_points=(0, 0)):
        values = (a.data.astype(float) - zero_points[0]) @ (b.data.astype(float) - zero_points[1])
        points = [self.const([point], a.element) for point in zero_points]
        return self.op("matmul", [a, b, *points], values, element=SUMS.get(a.element))

    def max_pool(self, x, **window):
        window = {"stride": (1, 1), "pad": (0, 0, 0, 0)} | window
        return self.op(
            "max_pool2d", [x], np.max(taps(x.data, x.data.min(), **window), axis=0), ints(**window)
        )

    def average_pool(self, x, zero_points=(0, 0), **window):
        window = {"stride": (1, 1), "pad": (0, 0, 0, 0)} | window
        total = sum(taps(x.data.astype(float) - zero_points[0], 0, **window))
        count = sum(taps(np.ones(x.shape, np.int64), 0, **window))
        values, sums = total / count, "f32"
        if x.element in SUMS:
            bits, limits, sums = np.ceil(np.log2(count)).astype(np.int64), np.iinfo(x.data.dtype), "i32"
            values = scale(total, (((1 << 30) + 1) << bits) // count, 30 + bits) + zero_points[1]
            values = np.clip(values, limits.min, limits.max)
        points = [self.const([point], x.element) for point in zero_points]
        return self.op("avg_pool2d", [x, *points], values, f"{ints(**window)}, acc_type = {sums}")

    def reduce(self, kind, x, axis):
        function = getattr(np, kind.replace("product", "prod"))
        data = x.data.astype(float) if x.element in TOLERANCES else x.data
        return self.op(f"reduce_{kind}", [x], function(data, axis, keepdims=True), f"axis = {axis} : i32")

    def reshape(self, x, *shape):
        values = x.data.reshape(shape)
        return self.op("reshape", [x, self.sizes(values.shape)], values)

    def transpose(self, x, *order):
        return self.op("transpose", [x], x.data.transpose(order), f"perms = array<i32: {str(order)[1:-1]}>")

    def slice(self, x, axis, start, stop):
        values = x.data.take(range(start, stop), axis)
        starts = [start * (i == axis) for i in range(values.ndim)]
        return self.op("slice", [x, self.sizes(starts), self.sizes(values.shape)], values)

    def concat(self, parts, axis):
        return self.op("concat", parts, np.concatenate([x.data for x in parts], axis), f"axis = {axis} : i32")

    def pad(self, x, padding, value=0):
        fill = self.const([value], x.element)
        values = np.pad(x.data, padding, constant_values=fill.data[0])
        return self.op("pad", [x, self.sizes(np.ravel(padding)), fill], values)

    def reverse(self, x, axis):
        return self.op("reverse", [x], np.flip(x.data, axis), f"axis = {axis} : i32")

    def tile(self, x, *multiples):
        return self.op("tile", [x, self.sizes(multiples)], np.tile(x.data, multiples))

    def gather(self, x, indices):
        return self.op("gather", [x, indices], np.take_along_axis(x.data, indices.data[..., None], 1))

    def finish(self, *results):
        """The text of a module whose function returns `results`."""
        results = [self.cast(x, "f32") if x.element == "bf16" else x for x in results]
        arguments = ", ".join(f"{x.name}: {x.type}" for x in self.arguments)
        names, types = ", ".join(x.name for x in results), ", ".join(x.type for x in results)
        head = f"func.func @main({arguments}) -> ({types}) {{"
        blobs = (
            [f"{{-# dialect_resources: {{builtin: {{{', '.join(self.resources)}}}}} #-}}"]
            if self.resources
            else []
        )
        return "\n".join([*self.declarations, head, *self.lines, f"return {names} : {types}", "}", *blobs])

    def imported(self, *results):
        return tools.opt(self.finish(*results), "--convert-tosa-to-accel")

    def check(self, *results):
        """Require the compiled function to give NumPy's values, and return the run's statistics."""
        inputs = [x.data for x in self.arguments]
        run = tools.compile_and_run(self.finish(*results), inputs, outputs=len(results))
        self.compare(run.outputs, results)
        return run.stats

    def compare(self, outputs, results):
        for actual, result in zip(outputs, results, strict=True):
            expected, where = result.data, f"{result.name} : {result.type}"
            assert (actual.shape, actual.dtype) == (expected.shape, expected.dtype), where
            largest = float(np.abs(expected[np.isfinite(expected)]).max(initial=0))
            tolerance = TOLERANCES.get(result.element, 0) * largest
            np.testing.assert_allclose(actual.astype(float), expected, 0, tolerance, err_msg=where)
