"""Faults that importers are known to ship: in quantisation, padding, groups and weights."""

import numpy as np
import pytest

from support import tools
from support.models import assert_outputs
from support.tosa import Graph

HALF = (1 << 30, 31)


@pytest.fixture
def g():
    return Graph()


def expect(g, *pairs):
    """Both the NumPy model and the compiled program give each stated value."""
    for result, values in pairs:
        np.testing.assert_array_equal(result.data.ravel(), values)
    g.check(*(result for result, _ in pairs))


def narrow(g, sums):
    channels = sums.shape[-1]
    return g.rescale(
        sums, "i8", g.random("i32", channels) % 2**30 + 2**30, 39 + np.arange(channels) % 3, (0, -5)
    )


# Quantisation.


def test_padding_holds_the_zero_point(g):
    bias = g.const([7, -9], "i32")
    x = g.argument(np.full((1, 3, 3, 4), -128), "i8")
    expect(g, (g.conv(x, g.weights("i8", 2, 3, 3, 4), bias, (-128, 0), pad=(1, 1, 1, 1)), [7, -9] * 9))


def test_unsigned_rescales(g):
    down = g.rescale(g.argument([200], "i8"), "i8", 1 << 30, 30, (128, 0), unsigned=(True, False))
    up = g.rescale(g.argument([127], "i8"), "i8", 1 << 30, 30, (0, 128), unsigned=(False, True))
    expect(g, (down, 72), (up, np.uint8(255).view(np.int8)))


def test_unsigned_tensors_keep_their_type(g):
    signed = g.rescale(g.argument([0, 200, 255], "ui8"), "i8", 1 << 30, 30, (128, 0), unsigned=(True, False))
    back = g.rescale(g.clamp(signed, -100, 127), "ui8", 1 << 30, 30, (0, 128), unsigned=(False, True))
    expect(g, (back, [28, 200, 255]))


def test_rounding(g):
    x = g.argument([1, -2], "i32")
    expect(
        g,
        (g.rescale(x, "i32", 1 << 30, 32), [0, 0]),
        (g.rescale(x, "i32", 1 << 30, 32, rounding="DOUBLE"), [1, -1]),
        (g.rescale(g.argument([-3, -1, 1, 3], "i32"), "i32", *HALF), [-1, 0, 1, 2]),
    )


def test_rescales_are_not_merged(g):
    x = g.argument([5], "i32")
    expect(g, (g.rescale(g.rescale(x, "i32", *HALF), "i32", *HALF), 2), (g.rescale(x, "i32", 1 << 30, 32), 1))


def test_saturation_and_relu_respect_the_zero_point(g):
    y = g.rescale(g.argument([1000, -40], "i32"), "i8", *HALF, (0, -10))
    expect(g, (g.clamp(y, -10, 127), [127, -10]))


def test_a_relu_fused_with_a_conv_respects_the_zero_point(g):
    x, weights = g.argument([[[[100], [-4]]]], "i8"), g.const([[[[10]]]], "i8")
    y = g.rescale(g.conv(x, weights, g.const([0], "i32")), "i8", *HALF, (0, -10))
    expect(g, (g.clamp(y, -10, 127), [127, -10]))


def test_a_rescale_follows_the_clamp_or_the_average_before_it(g):
    x = g.argument(np.full((1, 1, 2, 1), 100), "i8")
    average = g.average_pool(x, (0, 20), kernel=(1, 2))
    expect(g, (g.rescale(g.clamp(x, 0, 40), "i8", *HALF), 20), (g.rescale(average, "i8", *HALF), 60))


@pytest.mark.parametrize("fused", [False, True])
def test_long_sum_is_rescaled_once(g, fused):
    """A rescale fuses with the conv unless the sums are a result too."""
    x, weights = g.argument(np.full((1, 3, 3, 512), 127), "i8"), g.const(np.full((1, 3, 3, 512), -128), "i8")
    sums = g.conv(x, weights, g.const([0], "i32"), (-128, 0))
    expect(g, (g.rescale(sums, "i8", 1 << 30, 51), -72), *([] if fused else [(sums, -150405120)]))


def test_cast_and_add_keep_their_order(g):
    x = g.argument([0.5], "f32")
    first = g.add(g.cast(x, "i32"), g.const([1], "i32"))
    expect(g, (first, 1), (g.cast(g.add(x, g.const([1], "f32")), "i32"), 2))


@pytest.mark.parametrize("gain", [127, 128])
def test_integer_batch_norm(g, gain):
    wide = g.rescale(g.input("i8", 1, 3, 3, 4), "i32", 1 << 30, 30, (-7, 0))
    scaled = g.mul(wide, g.const([[[[gain, -128, 3, 0]]]], "i32"))
    y = narrow(g, g.add(scaled, g.weights("i32", 1, 1, 1, 4, limit=999)))
    assert ("accel.depthwise_conv" in g.imported(y)) == (gain == 127)
    g.check(y)


def test_sums_of_widened_values_need_no_host(g):
    x = narrow(g, g.conv(g.input("i8", 1, 3, 4, 5), g.weights("i8", 19, 1, 1, 5)))
    wide = g.rescale(x, "i32", 1 << 30, 30, (-5, 0))
    planes = g.reduce("sum", g.reduce("sum", wide, 1), 2)
    assert g.check(planes, g.reduce("sum", g.transpose(wide, 0, 3, 1, 2), 1))["host_ops"] == 0


# Padding.

RING = [(0, 0), (1, 1), (1, 1), (0, 0)]


@pytest.mark.parametrize("element", ["i8", "f32"])
def test_explicit_pad_is_not_a_pools_own(g, element):
    nines, fives = (g.argument(np.full((1, 2, 2, 1), value), element) for value in (9, -5))
    expect(
        g,
        (g.average_pool(g.pad(nines, RING), kernel=(3, 3)), 4),
        (g.average_pool(nines, kernel=(3, 3), pad=(1, 1, 1, 1)), 9),
        (g.max_pool(g.pad(fives, RING), kernel=(3, 3)), 0),
        (g.max_pool(fives, kernel=(3, 3), pad=(1, 1, 1, 1)), -5),
    )


def test_padded_booleans_take_part_in_a_reduction(g):
    x = g.argument(np.ones((1, 2, 2, 1)), "i1")
    expect(g, (g.reduce("all", g.pad(x, RING), 1), False))


@pytest.mark.parametrize("value", [0, 7])
def test_only_the_zero_point_folds_into_a_convs_pad(g, value):
    y = g.conv(g.pad(g.input("i8", 1, 4, 4, 3), RING, value), g.weights("i8", 5, 3, 3, 3), None, (7, 0))
    assert ("accel.pixel_map" in g.imported(y)) == (value != 7)
    g.check(y)


def test_no_axis_or_side_is_swapped(g):
    x = g.input("i8", 1, 8, 5, 3)
    g.check(g.conv(x, g.weights("i8", 4, 3, 1, 3), None, (3, 0), stride=(2, 1), pad=(0, 1, 2, 0)))


def test_trims_and_crops_ahead_of_windows(g):
    x, results = g.input("i8", 1, 8, 3, 2), []
    for start, stop, pad in [(0, 7, 0), (0, 5, 0), (1, 8, 0), (0, 6, 1)]:
        lines = g.slice(x, 1, start, stop)
        results.append(g.conv(lines, g.weights("i8", 2, 3, 1, 2), stride=(2, 1), pad=(0, pad, 0, 0)))
        results.append(g.average_pool(lines, kernel=(3, 1), stride=(2, 1), pad=(0, pad, 0, 0)))
    assert "accel.pixel_map" not in g.imported(*results[:2])
    g.check(*results)


# Groups.


def sliced_convs(g, x, slices, outputs, windows=({}, {}, {})):
    parts = [
        narrow(g, g.conv(g.slice(x, 3, *part), g.weights("i8", outputs, 1, 1, part[1] - part[0]), **window))
        for part, window in zip(slices, windows, strict=False)
    ]
    return g.concat(parts, 3)


@pytest.mark.parametrize(("groups", "inputs", "outputs"), [(2, 3, 3), (3, 3, 3), (3, 12, 12), (2, 5, 9)])
def test_each_group_keeps_its_filters_bias_and_scale(g, groups, inputs, outputs):
    slices = [(i * inputs, (i + 1) * inputs) for i in range(groups)]
    y = sliced_convs(g, g.input("i8", 2, 3, 3, groups * inputs), slices, outputs)
    imported = g.imported(y)
    assert (imported.count("accel.grouped_conv"), imported.count("accel.rescale")) == (1, 1)
    g.check(y)


@pytest.mark.parametrize(
    ("slices", "windows"),
    [
        ([(0, 8), (4, 12)], [{}, {}]),
        ([(6, 12), (0, 6)], [{}, {}]),
        ([(0, 6), (6, 12)], [{"pad": (1, 0, 0, 0)}, {"pad": (0, 1, 0, 0)}]),
        ([(0, 6), (6, 12)], [{"zero_points": (3, 0)}, {}]),
    ],
    ids=["overlapping", "swapped", "other pad", "other zero point"],
)
def test_look_alikes_are_no_groups(g, slices, windows):
    y = sliced_convs(g, g.input("i8", 1, 3, 3, 12), slices, 4, windows)
    assert g.imported(y).count("accel.grouped_conv") == 2
    g.check(y)


def test_convs_that_differ_in_the_weights_zero_point_are_no_groups(g):
    x = g.input("i8", 1, 2, 2, 8)
    halves = [g.slice(x, 3, first, first + 4) for first in (0, 4)]
    parts = [g.conv(halves[i], g.weights("i8", 3, 1, 1, 4), zero_points=(0, 3 * i)) for i in (0, 1)]
    g.check(g.concat(parts, 3))


def test_a_group_that_is_also_used_alone(g):
    x = g.input("i8", 1, 3, 3, 12)
    parts = [narrow(g, g.conv(g.slice(x, 3, i, i + 4), g.weights("i8", 4, 1, 1, 4))) for i in (0, 4, 8)]
    g.check(g.concat(parts, 3), parts[0])


def test_weights_shared_by_a_grouped_and_a_plain_conv(g):
    x, weights = g.input("f32", 1, 3, 3, 10), g.weights("f32", 6, 1, 1, 5)
    grouped = g.concat([g.conv(g.slice(x, 3, i, i + 5), weights) for i in (0, 5)], 3)
    plain = g.conv(g.input("f32", 1, 3, 3, 5), weights)
    g.check(g.mul(grouped, g.weights("f32", 1, 1, 1, 12)), g.mul(plain, g.weights("f32", 1, 1, 1, 6)))


def test_depthwise_multiplier_repeats_each_channel(g):
    x, ones = g.argument([[[[1, 2, 3, 4]]]], "i8"), g.const(np.ones((1, 1, 4, 3)), "i8")
    expect(g, (g.depthwise(x, ones, bias=g.const(np.zeros(12), "i32")), np.repeat([1, 2, 3, 4], 3)))


def test_shuffles_and_their_look_alikes(g):
    def shuffled(x, order, shape):
        return g.reshape(g.transpose(g.reshape(x, *x.shape[:3], 2, -1), *order), *shape)

    x = g.clamp(g.input("i8", 1, 4, 4, 8), -100, 100)
    six = shuffled(g.argument([[[range(6)]]], "i8"), (0, 1, 2, 4, 3), (1, 1, 1, 6))
    np.testing.assert_array_equal(six.data.ravel(), [0, 3, 1, 4, 2, 5])
    others = [shuffled(x, (0, 2, 1, 4, 3), x.shape), shuffled(x, (0, 1, 2, 4, 3), (1, 8, 8, 2))]
    g.check(six, *(g.max_pool(y, kernel=(2, 2)) for y in others))


def test_a_large_map_whose_lines_are_rolled_or_picked(g):
    """No ring of a few lines will do if the last lines come from the first, or if most are read later."""
    x = g.conv(g.input("f32", 1, 56, 56, 16), g.weights("f32", 96, 1, 1, 16))
    weights = g.weights("f32", 16, 1, 1, 96)
    g.check(g.conv(g.concat([g.slice(x, 1, 3, 56), g.slice(x, 1, 0, 3)], 1), weights))
    g.check(*(g.conv(g.slice(x, 1, line, line + 4), weights) for line in range(0, 56, 4)))


# Float idioms, which the importer rewrites.


def test_batch_norms(g):
    def batch_norm(x):
        mean, gain, bias = (g.weights("f32", 1, 5, 1, 1) for _ in range(3))
        variance = g.add(g.const(np.arange(5) + 0.5, "f32"), g.const([1e-5], "f32"))
        inverse = g.reshape(g.op("rsqrt", [variance], variance.data**-0.5), 1, 5, 1, 1)
        return g.add(g.mul(g.mul(g.sub(g.transpose(x, 0, 3, 1, 2), mean), inverse), gain), bias)

    x = g.input("f32", 2, 4, 4, 5)
    shared = g.conv(x, g.weights("f32", 5, 1, 1, 5))
    sums = [g.conv(x, g.weights("f32", 5, 3, 3, 5)), g.depthwise(x, g.weights("f32", 3, 3, 5, 1)), shared]
    results = [*map(batch_norm, sums), shared]
    # One that joins no sum keeps its subtraction, which is exact where a product with the mean is not.
    assert "accel.elementwise" not in g.imported(*results[:2])
    assert g.imported(*results).count("accel.elementwise sub") == 1
    g.check(*results)


@pytest.mark.parametrize("slopes", [[0.1, 0.1, 0.1], [0.5, -2, 1], [0, 0.5, 3]])
def test_prelu(g, slopes):
    x, slope = g.input("f32", 1, 4, 4, 3), g.const([[[slopes]]], "f32")
    positive = g.op("greater", [x, g.scalar(0, x)], x.data > 0, element="i1")
    y = g.op(
        "select", [positive, x, g.mul(x, slope)], np.where(x.data > 0, x.data, x.data * slope.data), "", "f32"
    )
    g.check(y)


def test_near_misses_of_hard_swish(g):
    x = g.argument(np.linspace(-8, 8, 32), "f32")

    def swish(offset, top, divisor):
        return g.mul(g.mul(x, g.clamp(g.add(x, g.scalar(offset, x)), 0.0, top)), g.scalar(1 / divisor, x))

    results = [swish(3, 6.0, 6), swish(2, 6.0, 6), swish(3, 5.0, 6), swish(3, 6.0, 5)]
    assert g.imported(*results).count("accel.activation") == 1
    g.check(*results)


@pytest.mark.parametrize(("kind", "neutral"), [("any", False), ("all", True)])
def test_neutral_pad_ahead_of_a_boolean_reduction(g, kind, neutral):
    padded = g.pad(g.input("i1", 1, 2, 4, 8), [(0, 0), (1, 1), (0, 0), (0, 0)], neutral)
    g.check(g.reduce(kind, padded, 1))


def test_layer_norm_needs_no_host(g):
    x = g.conv(g.input("f32", 1, 3, 3, 4), g.weights("f32", 20, 1, 1, 4))
    centred = g.sub(x, g.mul(g.reduce("sum", x, 3), g.scalar(1 / 20, x)))
    variance = g.mul(g.reduce("sum", g.mul(centred, centred), 3), g.scalar(1 / 20, x))
    assert g.check(g.mul(centred, g.op("rsqrt", [variance], variance.data**-0.5)))["host_ops"] == 0


@pytest.mark.parametrize("order", [(0, 1, 2, 3), (0, 3, 1, 2)], ids=["nhwc", "nchw"])
def test_flatten_then_dense_needs_no_host(g, order):
    x = narrow(g, g.conv(g.input("i8", 2, 3, 4, 5), g.weights("i8", 7, 1, 1, 5)))
    y = g.matmul(g.reshape(g.transpose(x, *order), 1, 2, -1), g.weights("i8", 1, 84, 10), (-5, 0))
    assert g.check(y)["host_ops"] == 0


def test_skip_connections_from_an_nchw_input_need_no_host(g):
    def conv(x, filters):
        y = g.conv(g.transpose(x, 0, 2, 3, 1), g.weights("f32", filters, 1, 1, x.shape[1]))
        return g.transpose(y, 0, 3, 1, 2)

    x = g.input("f32", 1, 6, 4, 5)
    first = conv(x, 6)
    joined = g.concat([g.slice(x, 1, 2, 4), g.add(g.clamp(x, 0.0, 1.0), first)], 1)
    assert g.check(conv(joined, 4))["host_ops"] == 0


def test_attention_scores_need_no_host(g):
    x = g.input("f32", 1, 1, 12, 16)
    queries, keys = (g.reshape(g.conv(x, g.weights("f32", 20, 1, 1, 16)), 12, 2, 10) for _ in range(2))
    scores = g.matmul(g.transpose(queries, 1, 0, 2), g.transpose(keys, 1, 2, 0))
    merged = g.reshape(g.transpose(scores, 1, 0, 2), 1, 1, 12, 24)
    assert g.check(g.conv(merged, g.weights("f32", 8, 1, 1, 24)))["host_ops"] == 0


# Weights.


@pytest.mark.parametrize("form", ["splat", "list", "hex", "resource"])
def test_every_form_of_weights_gives_the_same(g, form):
    values = np.full((16, 16), 0.5, "f4") if form == "splat" else np.arange(256, dtype="f4").reshape(16, 16)
    data = values.tobytes().hex()
    attribute = {
        "splat": "dense<0.5>",
        "list": f"dense<{values.tolist()}>",
        "hex": f'dense<"0x{data}">',
        "resource": "dense_resource<blob>",
    }[form]
    weights = g.define(f'"tosa.const"() <{{values = {attribute} : RESULT}}> : () -> RESULT', values, "f32")
    y = g.conv(g.input("f32", 1, 2, 2, 16), g.reshape(g.transpose(weights, 1, 0), 16, 1, 1, 16))
    text = g.finish(y) + f'\n{{-# dialect_resources: {{builtin: {{blob: "0x04000000{data}"}}}} #-}}'
    assert_outputs(tools.compile_and_run(text, [g.arguments[0].data]).outputs, [y.data])
