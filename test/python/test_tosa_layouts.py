"""Tensors of any rank and layout go through random ops, and still give NumPy's values."""

import numpy as np
import pytest

from support.tosa import Graph


def factorise(rng, number):
    """Up to five sizes whose product is `number`."""
    sizes = []
    for _ in range(rng.integers(5)):
        sizes.append(int(rng.choice([d for d in range(1, number + 1) if number % d == 0])))
        number //= sizes[-1]
    return [*sizes, number]


def regroup(g, rng, x, axis):
    """Split one axis or merge two, as exporters do."""
    shape = list(x.shape)
    if rng.random() < 0.5 and len(shape) < 6:
        shape[axis : axis + 1] = [factorise(rng, shape[axis])[0], -1]
    else:
        shape[axis : axis + 2] = [-1]
    return g.reshape(x, *shape)


def reshape(g, rng, x, axis):
    return g.reshape(x, *factorise(rng, x.data.size))


def transpose(g, rng, x, axis):
    order = rng.permutation(len(x.shape)).tolist()
    return g.transpose(x, *order) if len(order) > 1 else x


def cut(g, rng, x, axis):
    start = rng.integers(x.shape[axis])
    return g.slice(x, axis, start, rng.integers(start, x.shape[axis]) + 1)


def pad(g, rng, x, axis):
    return g.pad(x, [rng.integers(3, size=2) * (i == axis) for i in range(len(x.shape))], rng.integers(2))


def concat(g, rng, x, axis):
    other = cut(g, rng, rng.choice([g.reverse(x, axis), g.input("f32", *x.shape)]), axis)
    return g.concat(list(rng.permutation([x, other])), axis)


def broadcast(g, rng, x, axis):
    shape = [size if rng.random() < 0.5 else 1 for size in x.shape]
    other = rng.choice([g.weights, g.input])("f32", *shape)
    return rng.choice([g.add, g.mul, g.sub])(*rng.permutation([x, other]))


def centre(g, rng, x, axis):
    return g.sub(x, g.mul(g.reduce("sum", x, axis), g.scalar(0.25, x)))


def reduce(g, rng, x, axis):
    return g.reduce(rng.choice(["sum", "max"]), x, axis)


def gather(g, rng, x, axis):
    """Pick positions on one axis, through a gather on the flattened tensor."""
    picks = np.arange(x.data.size).reshape(x.shape).take(rng.integers(x.shape[axis], size=3), axis)
    return g.reshape(g.gather(g.reshape(x, 1, -1, 1), g.const(picks.reshape(1, -1), "i32")), *picks.shape)


def dense(g, rng, x, axis):
    rows = g.reshape(x, 1, int(np.prod(x.shape[:axis])), -1)
    return g.reshape(g.matmul(rows, g.weights("f32", 1, rows.shape[2], 6)), *x.shape[:axis], 6)


def conv(g, rng, x, axis):
    shape = [1, 1, 1, *x.shape]
    x = g.reshape(x, -1, *shape[-3:])
    x = g.transpose(x, 0, 2, 3, 1) if rng.random() < 0.5 else x
    return g.conv(x, g.weights("f32", 12, 2, 2, x.shape[3]), pad=(1, 0, 0, 1))


def relu(g, rng, x, axis):
    return g.clamp(x, -0.5, 1000.0)


STEPS = [regroup, regroup, reshape, transpose, transpose, cut, pad, concat, broadcast, broadcast]
STEPS += [centre, reduce, gather, dense, conv, relu]


def random_chain(g, rng):
    x = g.input("f32", rng.integers(1, 3), 4, 6, 6)
    steps = [rng.choice(STEPS) for _ in range(7)]
    steps.insert(rng.integers(3), conv)
    for step in steps:
        if x.data.size < 3000:
            x = step(g, rng, x, int(rng.integers(len(x.shape))))
    return x


@pytest.mark.parametrize("seed", range(12))
def test_random_chains(seed):
    g, rng = Graph(), np.random.default_rng(seed)
    g.check(*(random_chain(g, rng) for _ in range(5)))
