"""Steps with windows or sums: convs, products, pools, reductions and resizes."""

from typing import Any

import numpy as np

from support.reference import convolve
from support.tosa import SUMS, Tensor

from .builder import (
    CHANNELS,
    FLOATS,
    MOST_ELEMENTS,
    MOVABLE,
    PRODUCTS,
    Array,
    Builder,
    peak,
    require,
    wide,
)

MOST_MACS = 1_000_000


def window(b: Builder, x: Tensor, is_pool: bool = False) -> tuple[Tensor, list[int], dict[str, Any]]:
    """`x` cropped so that the strides divide it, as TOSA requires, a kernel, and the other attributes."""
    kernel, strides, dilations, pads = [], [], [], []
    pointwise, same = not b.dice.chance(0.75), b.dice.chance(0.5)
    for axis in (1, 2):
        size = 1 if pointwise else b.dice.of([1, 2, 3, 3, 3, 4, 5, 7])
        stride = b.dice.of([1, 1, 1, 1, 1, 2, 2, 3])
        dilation = 1 if is_pool else b.dice.of([1, 1, 1, 1, 2, 3, 6])
        reach = dilation * (size - 1)
        before, after = (b.dice.between(0, reach + (0 if is_pool else b.dice.chance(0.2))) for _ in "ba")
        if same or x.shape[axis] + before + after <= reach:
            before, after = reach // 2, reach - reach // 2
        spare = (x.shape[axis] + before + after - reach - 1) % stride
        if spare > after:
            require(spare - after < x.shape[axis])
            x = b.slice(x, axis, 0, x.shape[axis] - spare + after)
        kernel.append(size)
        strides.append(stride)
        dilations.append(dilation)
        pads += [before, max(after - spare, 0)]
    if b.dice.chance(0.15):
        x, pads = b.pad(x, [(0, 0), pads[:2], pads[2:], (0, 0)], b.zero_point(x.element)), [0] * 4
    return x, kernel, {"stride": strides, "pad": pads} | ({} if is_pool else {"dilation": dilations})


def filters(b: Builder, x: Tensor, shape: list[int], terms: int, computed: float = 0.1) -> Tensor:
    """Weights for sums of `terms` products, which keep floats near their size."""
    require(np.prod(shape) * x.data.size // x.shape[-1] <= MOST_MACS)
    if x.element in FLOATS:
        return b.leaf(x.element, b.random(x.element, *shape) / np.sqrt(terms), computed)
    return b.leaf("i8", b.random("i8", *shape), computed)


def bias_for(b: Builder, x: Tensor, count: int) -> Tensor:
    element = SUMS.get(x.element, x.element)
    return b.leaf(element, b.random(element, 1 if b.dice.chance(0.1) else count, limit=9000), 0.05)


def zero_points(b: Builder, x: Tensor) -> tuple[int, int]:
    return b.zero_point(x.element), b.dice.of([0, 0, 0, 3, -128]) if x.element in SUMS else 0


def summed(b: Builder, y: Tensor, x: Tensor, weights: Tensor, terms: int) -> Tensor:
    """Give noise to `y`, the sums of `terms` products of `x` and `weights`."""
    gain = peak(weights.data) * np.sqrt(terms) / min(2, np.sqrt(terms))
    carried = b.noise_of(x) * gain + b.noise_of(weights) * peak(x.data) * np.sqrt(terms)
    return b.rounded(y, carried, peak(x.data) * peak(weights.data))


def narrowed(b: Builder, y: Tensor, x: Tensor) -> Tensor:
    """Integer sums mostly go back to the type of the input."""
    return b.requantise(y, x.element) if x.element in SUMS and not b.dice.chance(0.1) else y


def conv(b: Builder) -> Tensor:
    x, kernel, attributes = window(b, b.operand(PRODUCTS, 4))
    count = b.dice.of(CHANNELS) if b.dice.chance(0.7) else x.shape[3]
    shape, terms = [count, *kernel, x.shape[3]], kernel[0] * kernel[1] * x.shape[3]
    weights, points = filters(b, x, shape, terms), zero_points(b, x)
    if x.element == "i8" and b.dice.chance(0.03):
        weights, points = b.weights("i4", *shape), (points[0], 0)
    y = b.conv(x, weights, bias_for(b, x, count), points, **attributes)
    return narrowed(b, summed(b, y, x, weights, terms), x)


def grouped_conv(b: Builder) -> Tensor:
    """Slices, convs and a concat, as exporters write groups. Some only look like that."""
    x, kernel, attributes = window(b, b.operand(PRODUCTS, 4))
    groups = b.dice.of([d for d in range(2, 9) if x.shape[3] % d == 0] or [1])
    width, count = x.shape[3] // groups, b.dice.of([1, 2, 3, 4, 5, 6, 8, 12, 18])
    count = count if b.dice.chance(0.6) else width
    points, terms, parts = zero_points(b, x), kernel[0] * kernel[1] * width, []
    for group in b.rng.permutation(groups) if b.dice.chance(0.05) else range(groups):
        weights = filters(b, x, [count, *kernel, width], terms, computed=0.01)
        y = b.conv(b.slice(x, 3, group * width, (group + 1) * width), weights, None, points, **attributes)
        parts.append(summed(b, y, x, weights, terms))
    if x.element == "i16" or (x.element == "i8" and b.dice.chance(0.5)):
        shift = int(np.log2(max(peak(y.data) for y in parts) + 1)) + (24 if x.element == "i8" else 0)
        bits, point = 30 if x.element == "i8" else 14, b.zero_point(x.element)
        require(x.element == "i8" or shift > 14)
        shift += 0 if x.element == "i8" else 2
        scales = [(b.rng.integers(1 << bits, 2 << bits, count), np.full(count, shift)) for _ in parts]
        return b.concat(
            [b.rescale(y, x.element, *s, (0, point)) for y, s in zip(parts, scales, strict=True)], 3
        )
    return narrowed(b, b.concat(parts, 3), x)


def depthwise(b: Builder) -> Tensor:
    x, kernel, attributes = window(b, b.operand(PRODUCTS, 4))
    multiplier, terms = b.dice.of([1, 1, 1, 1, 2, 3]), kernel[0] * kernel[1]
    weights = filters(b, x, [*kernel, x.shape[3], multiplier], terms)
    y = b.depthwise(x, weights, zero_points(b, x), bias_for(b, x, x.shape[3] * multiplier), **attributes)
    return narrowed(b, summed(b, y, x, weights, terms), x)


def transposed_conv(b: Builder) -> Tensor:
    x, count = b.operand(PRODUCTS, 4), b.dice.of(CHANNELS[:12])
    kernel, stride = ([b.dice.between(1, most) for _ in "hw"] for most in (4, 3))
    pad = [b.dice.between(1 - size, 1) for size in kernel for _ in "ba"]
    sides = [(size - 1) * step + 1 for size, step in zip(x.shape[1:3], stride, strict=True)]
    require(all(sides[i] + kernel[i] + pad[2 * i] + pad[2 * i + 1] > 1 for i in (0, 1)))
    require(x.data.size * stride[0] * stride[1] <= MOST_ELEMENTS)
    terms = kernel[0] * kernel[1] * x.shape[3]
    weights, bias, points = (
        filters(b, x, [count, *kernel, x.shape[3]], terms),
        bias_for(b, x, count),
        zero_points(b, x),
    )
    spread = np.full((x.shape[0], *sides, x.shape[3]), points[0], float)
    spread[:, :: stride[0], :: stride[1]] = x.data
    margins = [kernel[i // 2] - 1 + p for i, p in enumerate(pad)]
    values = convolve(spread, weights.data[:, ::-1, ::-1], bias.data, *points, pad=margins)
    y = b.product("transpose_conv2d", x, weights, bias, values, points, stride=stride, out_pad=pad)
    return narrowed(b, summed(b, y, x, weights, terms), x)


def conv3d(b: Builder) -> Tensor:
    """The batch of a map serves as the depth."""
    x, kernel, attributes = window(b, b.operand(PRODUCTS, 4))
    depth, count = b.dice.between(1, min(x.shape[0], 3)), b.dice.of(CHANNELS[:12])
    terms, last = depth * kernel[0] * kernel[1] * x.shape[3], x.shape[0] - depth + 1
    weights = filters(b, x, [count, depth, *kernel, x.shape[3]], terms)
    bias, points = bias_for(b, x, count), zero_points(b, x)
    values = bias.data + sum(
        convolve(x.data[d : d + last], weights.data[:, d], np.zeros(1), *points, **attributes)
        for d in range(depth)
    )
    attributes = {key: ([0, 0] if key == "pad" else [1]) + value for key, value in attributes.items()}
    y = b.product("conv3d", b.reshape(x, 1, *x.shape), weights, bias, values[None], points, **attributes)
    return narrowed(b, summed(b, y, x, weights, terms), x)


def matmul(b: Builder) -> Tensor:
    """A dense layer, a product with a constant on the left, or one of two computed tensors."""
    x = b.operand(("i8", "f16", "f32"))
    batch, channels = x.shape[0] if len(x.shape) > 2 else 1, x.shape[-1]
    x = b.reshape(x, *b.dice.of([(1, -1, channels), (1, batch, -1), (batch, -1, channels)]))
    points, count, kind = zero_points(b, x), b.dice.of(CHANNELS), b.dice.of(["right"] * 3 + ["left", "self"])
    terms = x.shape[1 if kind == "left" else 2]
    if kind == "right":
        other = filters(b, x, [x.shape[0], terms, count], terms, computed=0.3)
    elif kind == "left":
        other = filters(b, x, [x.shape[0], count, terms], terms)
    else:
        require(x.data.size * x.shape[1] <= MOST_MACS and x.shape[1] < 100)
        other = b.transpose(x, 0, 2, 1)
    y = b.matmul(other, x, points) if kind == "left" else b.matmul(x, other, points)
    return narrowed(b, summed(b, y, x, other, terms), x)


def pool(b: Builder) -> Tensor:
    x = b.operand(PRODUCTS, 4)
    if b.dice.chance(0.2):
        kernel, attributes = list(x.shape[1:3]), dict[str, Any]()
        require(kernel[0] * kernel[1] < 200)
    else:
        x, kernel, attributes = window(b, x, is_pool=True)
    if not b.dice.chance(0.5):
        return b.max_pool(x, kernel=kernel, **attributes)
    y = b.average_pool(x, (b.zero_point(x.element), b.zero_point(x.element)), kernel=kernel, **attributes)
    return b.rounded(y, b.noise_of(x), peak(x.data))


def total(b: Builder, x: Tensor, axis: int) -> Tensor:
    magnitude = peak(np.abs(wide(x)).sum(axis))
    require(magnitude < 2**31)
    return b.rounded(b.reduce("sum", x, axis), b.noise_of(x) * x.shape[axis], magnitude)


def reduce(b: Builder) -> Tensor:
    x = b.operand(MOVABLE)
    axis = len(x.shape) - 1 if b.dice.chance(0.4) else b.dice.below(max(len(x.shape) - 1, 1))
    kinds = {"i1": ["any", "all"], "i8": ["max", "min"], "i16": ["max", "min"]}
    kind = b.dice.of(kinds.get(x.element, ["sum", "max", "min"]))
    y: Tensor = total(b, x, axis) if kind == "sum" else b.reduce(kind, x, axis)
    return y


def resample(values: Array, axis: int, places: Array, unit: int, bilinear: bool) -> Array:
    before, after = (
        values.take(np.clip(places // unit + i, 0, values.shape[axis] - 1), axis) for i in (0, 1)
    )
    part = (places % unit).reshape(-1, *[1] * (3 - axis))
    return np.asarray(
        before * (unit - part) + after * part if bilinear else np.where(2 * part >= unit, after, before)
    )


def resize(b: Builder) -> Tensor:
    x, bilinear = b.operand(PRODUCTS, 4), b.dice.chance(0.3)
    require(x.data.size <= MOST_ELEMENTS // 4)
    values, factors, offsets, borders = wide(x), [], [], []
    for axis in (1, 2):
        unit, step = b.dice.of([(1, 1), (2, 1), (4, 2), (3, 1), (3, 2), (1, 2), (2, 3)])
        offset = b.dice.between(0, unit - 1) * (-1 if b.dice.chance(0.5) else 1)
        end = (x.shape[axis] - 1) * unit
        places = np.arange(offset, end + b.dice.between(0, unit - 1) + 1, step)
        require(places.size)
        values = resample(values, axis, places, unit, bilinear)
        values = values / unit if bilinear and x.element in FLOATS else values
        factors += [unit, step]
        offsets.append(offset)
        borders.append(places[-1] - end)
    operands = [x, *map(b.sizes, [factors, offsets, borders])]
    if not bilinear:
        return b.op("resize", operands, values, "mode = NEAREST_NEIGHBOR")
    y = b.op("resize", operands, values, "mode = BILINEAR", SUMS.get(x.element))
    return narrowed(b, b.rounded(y, b.noise_of(x), 3 * peak(x.data)), x)


STEPS = {
    conv: 16,
    grouped_conv: 7,
    depthwise: 7,
    transposed_conv: 1.5,
    conv3d: 0.7,
    matmul: 3,
    pool: 6,
    reduce: 3,
    resize: 2,
}
