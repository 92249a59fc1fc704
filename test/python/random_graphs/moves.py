"""Steps that only move values."""

import numpy as np

from support.tosa import Tensor

from .builder import CHANNELS, FLOATS, NUMBERS, Builder, require


def some_axis(b: Builder, x: Tensor) -> int:
    """Mostly the channels."""
    return b.dice.below(len(x.shape)) if b.dice.chance(0.45) else len(x.shape) - 1


def divisor(b: Builder, size: int) -> int:
    return b.dice.of([d for d in range(2, size) if size % d == 0] or [1])


def concat(b: Builder) -> Tensor:
    x = b.operand()
    axis, parts = some_axis(b, x), [x]

    def others(y: Tensor) -> list[int]:
        return [0 if i == axis else size for i, size in enumerate(y.shape)]

    for _ in range(b.dice.of([1, 1, 2, 3])):
        if found := b.earlier(lambda y: len(y.shape) == len(x.shape) and others(y) == others(x)):
            part = b.convert(found, x.element)
        else:
            sizes = CHANNELS[:14] if axis == len(x.shape) - 1 else (1, 2, 3)
            shape = [size or b.dice.of(sizes) for size in others(x)]
            part = b.leaf(x.element, b.random(x.element, *shape), computed=0.7)
        parts.insert(b.dice.below(len(parts) + 1), part)
    return b.concat(parts, axis)


def slice_(b: Builder) -> Tensor:
    x = b.operand()
    for _ in range(b.dice.of([1, 1, 1, 2])):
        axis = some_axis(b, x)
        size = b.dice.between((x.shape[axis] + 3) // 4, x.shape[axis])
        start = b.dice.between(0, x.shape[axis] - size)
        x = b.slice(x, axis, start, start + size)
    return x


def pad(b: Builder) -> Tensor:
    x = b.operand()
    padding = [[0, 0] for _ in x.shape]
    for _ in range(b.dice.between(1, 3)):
        axis = b.dice.below(len(x.shape))
        padding[axis] = [b.dice.of([0, 1, 2, 13 if axis == len(x.shape) - 1 else 1]) for _ in "ba"]
    value = b.dice.of([0, 0, -1.5, 1] if x.element in FLOATS else [0, 0, 5, -7, -128])
    return b.pad(x, padding, value)


def shuffle(b: Builder) -> Tensor:
    x = b.operand(rank=4)
    split = b.reshape(x, *x.shape[:3], divisor(b, x.shape[3]), -1)
    return b.reshape(b.transpose(split, 0, 1, 2, 4, 3), *x.shape)


def roll(b: Builder) -> Tensor:
    x = b.operand()
    axis = some_axis(b, x)
    require(x.shape[axis] > 1)
    cut = b.dice.between(1, x.shape[axis] - 1)
    return b.concat([b.slice(x, axis, cut, x.shape[axis]), b.slice(x, axis, 0, cut)], axis)


def reverse(b: Builder) -> Tensor:
    x = b.operand()
    return b.reverse(x, some_axis(b, x))


def tile(b: Builder) -> Tensor:
    x = b.operand()
    return b.tile(x, *(b.dice.of([1, 1, 1, 2, 3]) for _ in x.shape))


def transpose(b: Builder) -> Tensor:
    x = b.operand()
    axes = list(range(len(x.shape)))
    order = [] if b.dice.chance(0.6) else [axes.pop()]
    while axes:
        order.insert(0, axes.pop(-1 - b.dice.below(len(axes))))
    return b.transpose(x, *order)


def reshape(b: Builder) -> Tensor:
    x = b.operand()
    last = divisor(b, x.data.size) if b.dice.chance(0.4) else x.shape[-1]
    shape, rest = [last], x.data.size // last
    for _ in range(b.dice.of([2, 2, 2, 1, 0, 3])):
        shape.insert(0, divisor(b, rest))
        rest //= shape[0]
    return b.reshape(x, rest, *shape)


def identity(b: Builder) -> Tensor:
    x = b.operand()
    return b.op("identity", [x], x.data)


def gather(b: Builder) -> Tensor:
    x = b.operand(NUMBERS, 3)
    return b.gather(x, b.leaf("i32", b.rng.integers(0, x.shape[1], (x.shape[0], b.dice.between(1, 9)))))


def scatter(b: Builder) -> Tensor:
    x = b.operand(NUMBERS, 3)
    count = b.dice.between(1, x.shape[1])
    places = [b.rng.permutation(x.shape[1])[:count] for _ in x.data]
    indices = (b.argument if b.dice.chance(0.15) else b.const)(places, "i32")
    updates, values = b.input(x.element, x.shape[0], count, x.shape[2]), x.data.copy()
    np.put_along_axis(values, indices.data[..., None], updates.data, 1)
    return b.op("scatter", [x, indices, updates], values)


STEPS = {
    concat: 8,
    slice_: 6,
    pad: 3,
    shuffle: 4,
    roll: 3,
    reverse: 1.2,
    tile: 1,
    transpose: 4,
    reshape: 3,
    identity: 0.2,
    gather: 0.6,
    scatter: 0.4,
}
