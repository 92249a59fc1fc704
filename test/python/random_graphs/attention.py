"""The steps of a transformer, as exporters take them apart."""

import numpy as np

from support.tosa import Tensor

from .builder import FLOATS, MOST_ELEMENTS, Array, Builder, peak, require
from .layers import summed, total, zero_points
from .moves import divisor, some_axis


def divide_by_total(b: Builder, powers: Tensor, axis: int) -> Tensor:
    return b.times(powers, b.pointwise("reciprocal", np.reciprocal, total(b, powers, axis)))


def float_softmax(b: Builder, x: Tensor, axis: int) -> Tensor:
    centred = b.pointwise("sub", np.subtract, x, b.reduce("max", x, axis))
    return divide_by_total(b, b.pointwise("exp", np.exp, centred), axis)


def look_up(b: Builder, x: Tensor, entries: Array) -> Tensor:
    position = x.data.astype(np.int64) + 32768
    low, high = entries[position >> 7], entries[(position >> 7) + 1]
    values = low * 128 + (high - low) * (position & 127)
    return b.op("table", [x, b.const(entries, "i16")], values, element="i32")


def integer_softmax(b: Builder, x: Tensor, axis: int) -> Tensor:
    """In the manner of LiteRT's: the exponential is put together from several tables."""
    wide = b.rescale(x, "i32", 1 << 30, 30, (b.zero_point("i8"), 0))
    index = b.rescale(b.sub(wide, b.reduce("max", wide, axis)), "i16", 1 << 30, 23)
    exact = (np.exp(np.minimum(np.arange(-256, 257), 0) / b.dice.of([4, 16, 64])) * (2**22 - 1)).astype(
        np.int64
    )
    high, low = look_up(b, index, exact >> 8), look_up(b, index, exact & 255)
    high = b.op("logical_left_shift", [high, b.scalar(8, high)], high.data << 8)
    powers = b.add(b.add(high, low), b.scalar(b.dice.of([0, 1, 1 << 29]), high))
    small = b.op("arithmetic_right_shift", [powers, b.scalar(14, powers)], powers.data >> 14, "round = false")
    sums = total(b, small, axis)
    shares = b.op("intdiv", [b.scalar(1 << 30, sums), sums], (1 << 30) // sums.data)
    return b.rescale(b.mul(powers, shares, 30), "i8", 1 << 30, 36, (0, -128))


def softmax_along(b: Builder, x: Tensor, axis: int) -> Tensor:
    return (float_softmax if x.element in FLOATS else integer_softmax)(b, x, axis)


def softmax(b: Builder) -> Tensor:
    x = b.operand(("i8", *FLOATS))
    return softmax_along(b, x, some_axis(b, x))


def norm(b: Builder) -> Tensor:
    """A layer norm or an RMS norm."""
    x = b.operand(FLOATS)
    axis = some_axis(b, x)

    def mean(terms: Tensor) -> Tensor:
        return b.times(total(b, terms, axis), b.scalar(1 / x.shape[axis], terms))

    if b.dice.chance(0.5):
        x = b.pointwise("sub", np.subtract, x, mean(x))
    variance = b.pointwise("add", np.add, mean(b.times(x, x)), b.scalar(b.dice.of([1e-3, 0.25]), x))
    return b.times(x, b.pointwise("rsqrt", lambda v: v**-0.5, variance))


def byte_chain(b: Builder) -> Tensor:
    """Arithmetic on one int8 tensor, which a table can do."""
    x = b.rescale(b.operand(("i8",)), "i32", 1 << 30, 30, (b.zero_point("i8"), 0))
    y = b.mul(x, x if b.dice.chance(0.5) else b.scalar(b.dice.between(1, 300), x))
    return b.requantise(b.sub(y, x) if b.dice.chance(0.5) else y, "i8")


def attention(b: Builder) -> Tensor:
    """With its heads in the channels, perhaps with shared keys, a cache of them, and a mask."""
    x = b.operand(("i8", "f16", "f32"), 3)
    batch, tokens, channels = x.shape
    heads = divisor(b, channels)
    shared = b.dice.of([1, 1, heads, divisor(b, heads)])

    def split(y: Tensor) -> Tensor:
        return b.transpose(b.reshape(y, batch, tokens, -1, channels // heads), 0, 2, 1, 3)

    def repeated(y: Tensor) -> Tensor:
        y = b.tile(b.reshape(y, batch, heads // shared, 1, *y.shape[2:]), 1, 1, shared, 1, 1)
        return b.reshape(y, batch * heads, *y.shape[3:])

    def product(left: Tensor, right: Tensor) -> Tensor:
        y = b.matmul(left, right, zero_points(b, x))
        return b.convert(summed(b, y, left, right, left.shape[2]), x.element)

    if b.dice.chance(0.3):
        shape = batch, heads // shared, b.dice.of([1, 7, 16, 33, 70]), channels // heads
        keys, values = (b.leaf(x.element, b.random(x.element, *shape), computed=0.8) for _ in "kv")
    else:
        width = channels // shared
        keys, values = split(b.slice(x, 2, 0, width)), split(b.slice(x, 2, channels - width, channels))
    require(batch * heads * tokens * keys.shape[2] <= MOST_ELEMENTS)
    keys = b.transpose(repeated(keys), 0, 2, 1)
    if x.element in FLOATS:
        keys = b.times(keys, b.scalar(0.5 / (1 + peak(x.data)), keys))
    scores = product(b.reshape(split(x), batch * heads, tokens, -1), keys)
    if x.element in FLOATS and b.dice.chance(0.4):
        mask = -8.0 * (b.rng.random((1, b.dice.of([1, tokens]), keys.shape[2])) < 0.3)
        scores = b.pointwise("add", np.add, scores, b.leaf(x.element, mask, computed=0.5))
    mixed = product(softmax_along(b, scores, 2), repeated(values))
    return b.reshape(b.transpose(b.reshape(mixed, batch, heads, tokens, -1), 0, 2, 1, 3), *x.shape)


STEPS = {softmax: 3, norm: 2, byte_chain: 1.5, attention: 5}
