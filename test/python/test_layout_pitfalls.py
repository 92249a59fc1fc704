"""The mistakes that padding, concats and shuffles invite, at each level and on the machine itself."""

import re

import numpy as np
import pytest

from support import tools
from support.models import assert_outputs
from support.tosa import Graph

PIXELS = (1, 4, 4)


class Case(Graph):
    """Compares every element, in memory that starts as 0x7f bytes or as NaN, and faults on filler."""

    def __init__(self, level):
        super().__init__()
        self.level = level

    def check(self, *results):
        fill = "--prefill=255" if results[0].element == "f32" else "--prefill=127"
        inputs = [x.data for x in self.arguments]
        run = tools.compile_and_run(
            self.finish(*results), inputs, *self.level, outputs=len(results), run_options=["--check", fill]
        )
        assert_outputs(run.outputs, [x.data for x in results])
        return run.stats

    def layer(self, x, outputs, weights=None, zero_points=(0, 0), **window):
        """A 1x1 conv. In int8, each channel has its own bias, multiplier and shift."""
        weights = weights or self.weights(x.element, outputs, 1, 1, x.shape[3])
        y = self.conv(x, weights, zero_points=zero_points, **window)
        if x.element != "i8":
            return y
        multipliers = (1 << 30) + self.random("i32", outputs, limit=1 << 28)
        return self.rescale(y, "i8", multipliers, 38 + np.arange(outputs) % 3, (0, -5))

    def computed(self, element, channels, pixels=PIXELS):
        """A tensor that the machine makes, so that the host cannot arrange it."""
        return self.layer(self.input(element, *pixels, 9), channels)

    def grouped(self, x, groups, outputs):
        width = x.shape[3] // groups
        parts = [self.slice(x, 3, g * width, (g + 1) * width) for g in range(groups)]
        return self.concat([self.layer(part, outputs // groups) for part in parts], 3)

    def shuffle(self, x, groups):
        return self.reshape(
            self.transpose(self.reshape(x, *x.shape[:3], groups, -1), 0, 1, 2, 4, 3), *x.shape
        )

    def through_vector_unit(self, x):
        """Each pixel's maximum with its neighbour's, which keeps the range of the values."""
        return self.max_pool(x, kernel=(1, 2), pad=(0, 0, 0, 1))


@pytest.fixture(params=[(), ("-O0",)], ids=["default", "O0"])
def g(request):
    return Case(request.param)


# Filler lanes


@pytest.mark.parametrize("element", ["i8", "f32"])
def test_exactly_the_channels_of_a_conv_come_back(g, element):
    x = g.input(element, *PIXELS, 10)
    g.check(*(g.layer(x, outputs) for outputs in (1, 15, 16, 17, 33)))


def test_filler_behind_a_curve_adds_nothing(g):
    x = g.computed("f32", 12)
    sigmoid = g.op("sigmoid", [x], 1 / (1 + np.exp(-x.data)))
    y = g.clamp(x, 0.0, 6.0)
    y = g.add(y, g.const(np.linspace(1, 2, 12).reshape(1, 1, 1, 12), "f32"))
    g.check(g.grouped(sigmoid, 2, 10), g.grouped(g.op("reciprocal", [y], 1 / y.data), 3, 9))


def test_filler_takes_no_part_in_a_reduction_over_channels(g):
    x = g.clamp(g.computed("f32", 10), -9.0, -0.5)
    largest = g.reduce("max", x, 3)
    mean = g.mul(g.reduce("sum", x, 3), g.scalar(0.1, x))
    shifted = g.sub(x, largest)
    powers = g.op("exp", [shifted], np.exp(shifted.data))
    total = g.reduce("sum", powers, 3)
    g.check(largest, mean, g.mul(powers, g.op("reciprocal", [total], 1 / total.data)))


@pytest.mark.filterwarnings("ignore:invalid value")
def test_an_infinity_stays_in_its_group_and_channel(g):
    def with_infinity(channels):
        values = g.random("f32", *PIXELS, channels)
        values[0, 1, 2, 1] = np.inf
        return g.through_vector_unit(g.argument(values, "f32"))

    y = g.grouped(with_infinity(8), 2, 8)
    joined = g.through_vector_unit(g.concat([with_infinity(5), g.computed("f32", 7)], 3))
    assert np.isfinite(y.data[..., 4:]).all() and np.isfinite(joined.data[..., 2:]).all()
    g.check(y, joined)


def test_filler_adds_nothing_despite_zero_points(g):
    x = g.computed("i8", 10)
    halves = [g.layer(g.slice(x, 3, first, first + 5), 3, zero_points=(5, 3)) for first in (0, 5)]
    g.check(g.layer(x, 7, zero_points=(5, 3)), g.concat(halves, 3))


# Groups and per-channel data


@pytest.mark.parametrize(("groups", "inputs", "outputs"), [(3, 36, 36), (2, 10, 18)])
def test_each_channel_keeps_its_group_bias_and_scale(g, groups, inputs, outputs):
    g.check(g.layer(g.grouped(g.computed("i8", inputs), groups, outputs), 11))


def test_depthwise_multiplier(g):
    g.check(g.depthwise(g.computed("i8", 4), g.weights("i8", 3, 3, 4, 3), pad=(1, 1, 1, 1)))


def test_look_alikes_of_a_grouped_conv(g):
    x = g.computed("i8", 16)

    def pair(first, second, **difference):
        a = g.layer(g.slice(x, 3, first, first + 8), 5)
        return g.concat([a, g.layer(g.slice(x, 3, second, second + 8), 5, **difference)], 3)

    def padded(first, pad):
        return g.layer(g.slice(x, 3, first, first + 8), 5, g.weights("i8", 5, 2, 1, 8), pad=pad)

    pads = g.concat([padded(0, (1, 0, 0, 0)), padded(8, (0, 1, 0, 0))], 3)
    g.check(pair(0, 4), pair(8, 0), pair(0, 8, zero_points=(7, 0)), pads)


def test_a_grouped_and_a_plain_conv_share_weights_and_a_producer(g):
    x, weights = g.computed("i8", 24), g.weights("i8", 10, 1, 1, 12)
    halves = [g.layer(g.slice(x, 3, first, first + 12), 10, weights) for first in (0, 12)]
    g.check(g.concat(halves, 3), g.layer(g.computed("i8", 12), 10, weights), g.layer(x, 6))


# Concat and slice


@pytest.mark.parametrize("widths", [(8, 8), (5, 7), (15, 2), (17, 3, 20)])
def test_a_concat_delivers_every_byte(g, widths):
    # Each channel has every value, and the same one along a line, so that a pool keeps them all.
    values = np.arange(256).reshape(1, -1, 1, 1) + np.zeros((1, 1, 2, 1), int) + 7 * np.arange(sum(widths))
    parts = [g.argument(part, "i8") for part in np.split(values, np.cumsum(widths)[:-1], axis=3)]
    joined = g.concat([g.through_vector_unit(part) for part in parts], 3)
    g.check(joined, g.through_vector_unit(joined), g.layer(joined, 4, zero_points=(-5, 0)))


def test_a_full_row_of_the_first_part_does_not_wipe_the_second(g):
    b, a = g.computed("i8", 7), g.computed("i8", 5)
    g.check(g.through_vector_unit(g.concat([a, b], 3)))


def test_every_place_gets_its_copy(g):
    b, a, c = (g.computed("i8", channels) for channels in (7, 5, 9))
    joined = [g.concat(parts, 3) for parts in ([a, a], [a, b], [c, a])]
    g.check(*map(g.through_vector_unit, joined), *(g.layer(x, 6) for x in joined))


def test_a_relu_after_a_concat_leaves_its_operand_alone(g):
    a, b = g.computed("i8", 8), g.computed("i8", 8)
    assert a.data.min() < 0
    g.check(g.clamp(g.concat([a, b], 3), 0, 127), a)


def test_concats_of_two_images(g):
    a, b, c = (g.computed("i8", channels, (2, 3, 4)) for channels in (5, 7, 12))
    g.check(g.layer(g.concat([g.concat([a, b], 3), c], 1), 6))


def test_a_slice_across_a_row_lines_up_with_the_weights(g):
    x = g.computed("i8", 32)
    g.check(g.layer(g.slice(x, 3, 13, 20), 6), x)


# Shuffles


def test_a_fold_takes_the_inverse_of_the_shuffle(g):
    x = g.through_vector_unit(g.argument(np.resize(np.arange(6), (*PIXELS, 6)), "i8"))
    shuffled = g.shuffle(x, 2)
    assert shuffled.data[0, 0, 0].tolist() == [0, 3, 1, 4, 2, 5]
    g.check(g.conv(shuffled, g.weights("i8", 4, 1, 1, 6)), x)


@pytest.mark.parametrize(("channels", "groups"), [(6, 2), (24, 4)])
def test_a_shuffle_takes_bias_and_scales_along_into_its_producer(g, channels, groups):
    """A pool has no weights, so only the conv before it can take the shuffle."""
    y = g.through_vector_unit(g.shuffle(g.computed("i8", channels), groups))
    folded = tools.opt(g.finish(y), "--accel-fold-shuffles")
    assert not re.search(r"accel\.(channel_map|relayout).*tensor<1x4x4x", folded)
    assert_outputs(tools.compile_and_run(folded, [g.arguments[0].data], *g.level).outputs, [y.data])
    g.check(y)


def test_look_alikes_of_a_shuffle(g):
    split = g.reshape(g.computed("i8", 8), *PIXELS, 2, 4)
    swaps_pixels = g.reshape(g.transpose(split, 0, 2, 1, 4, 3), *PIXELS, 8)
    ends_otherwise = g.reshape(g.transpose(split, 0, 1, 2, 4, 3), 1, 8, 8, 2)
    g.check(g.layer(swaps_pixels, 5), g.layer(ends_otherwise, 5))


@pytest.mark.parametrize("user", ["depthwise", "groups", "residual", "output"])
def test_a_shuffle_ahead_of(g, user):
    x = g.computed("i8", 24)
    shuffled = g.shuffle(x, 4)
    y = {
        "depthwise": lambda: g.depthwise(shuffled, g.weights("i8", 2, 2, 24, 1)),
        "groups": lambda: g.grouped(shuffled, 3, 15),
        "residual": lambda: g.add(g.cast(shuffled, "i32"), g.cast(x, "i32")),
        "output": lambda: shuffled,
    }[user]()
    g.check(y, g.layer(x, 7), x)


def test_a_slice_of_48_bit_sums_needs_no_shift_matrix(g):
    sums = g.conv(g.input("i16", *PIXELS, 8), g.weights("i8", 12, 1, 1, 8))
    g.check(g.rescale(g.slice(sums, 3, 3, 8), "i16", 1 << 14, 24), g.slice(sums, 3, 5, 12))
