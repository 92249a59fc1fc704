"""A better machine is no slower, and the choices that keep it so."""

import numpy as np
import pytest

import accel
import evenness
from support.machine import check, layer
from support.models import zoo_model
from support.tosa import Graph


@pytest.mark.parametrize("seed", range(12))
def test_doubling_one_thing_slows_no_network_by_a_tenth(seed):
    assert evenness.slowdown(seed) < 1.1, evenness.random_trial(seed)


def stats_of(name, target, **options):
    return accel.compile(zoo_model(name).path, target=target, baseline=False, **options).stats


def test_a_wide_machine_with_little_memory_holds_the_weights_that_fit():
    assert stats_of("resnet18", {"lanes": 256})["cycles"] < stats_of("resnet18", "ref16")["cycles"]


@pytest.mark.parametrize("weak", [{"accumulators": 256}, {"dram": "64 KiB"}])
def test_a_weak_device_is_left_idle(weak):
    with pytest.warns(UserWarning, match="device 1 is left idle"):
        stats = stats_of("squeezenet1_1", {"devices": [{}, weak, {}, {}]})
    assert stats["cycles"] <= 1.001 * stats_of("squeezenet1_1", {"devices": 3})["cycles"]


def test_a_plan_that_just_fits_dram_is_kept():
    roomy = stats_of("squeezenet1_1", "ref16x4")
    assert (
        stats_of("squeezenet1_1", {"devices": 4, "dram": roomy["peak_dram_bytes"]})["cycles"]
        == roomy["cycles"]
    )


def test_the_memory_objective_needs_no_more_than_the_fastest_plan():
    target = {"devices": 4, "io_device": 0, "scratchpad": "128 KiB"}
    least = stats_of("resnet18", target, objective="memory")["peak_dram_bytes"]
    assert least <= stats_of("resnet18", target)["peak_dram_bytes"]


def test_a_conv_whose_weights_and_input_do_not_fit_goes_over_its_input_in_passes():
    g = Graph()
    x = g.input("i8", 1, 64, 64, 256)
    stats = check(
        g, layer(g, x, 512, size=1), target={"scratchpad": "64 KiB", "dram_bytes_per_cycle": 2}
    ).stats
    # 128 KiB of weights take three or four passes.
    assert stats["dram_bytes"] < 4.1 * x.data.size + 64 * 64 * 512 + 256 * 512


@pytest.mark.parametrize("element", ["i8", "f32"])
def test_an_idle_matrix_unit_takes_a_third_of_a_depthwise_conv(element):
    g = Graph()
    x = g.input(element, 1, 28, 28, 90)
    y = g.depthwise(x, g.weights(element, 5, 5, 90, 1), (3, -2) if element == "i8" else (0, 0), pad=[2] * 4)
    if element == "i8":
        y = g.rescale(y, "i8", 1 << 30, 40)
    shared, alone = check(g, y), check(g, y, objective="energy")
    assert alone.stats["busy"]["matrix"] == 0
    assert shared.stats["floor_cycles"] <= shared.stats["cycles"] < 0.75 * alone.stats["cycles"]
    x.data[0, 5, 5, 80] = np.inf if element == "f32" else 127
    np.testing.assert_array_equal(shared(x.data), alone(x.data))


def test_the_floor_allows_for_groups_side_by_side():
    g = Graph()
    x = g.max_pool(g.input("i8", 1, 14, 15, 120), kernel=(1, 2))
    y = g.concat([layer(g, g.slice(x, 3, start, start + 6), 6) for start in range(0, 120, 6)], 3)
    stats = check(g, y).stats
    assert stats["floor_cycles"] == 10 * 9 * 14 * 14 <= stats["cycles"]


def test_barriers_explain_a_part_of_the_gap():
    stats = stats_of("efficientnet_b0", "ref16")
    assert 1.05 * stats["floor_cycles"] < stats["barrier_floor_cycles"] < stats["cycles"]
    stats = stats_of("resnet18", "ref16")
    assert stats["barrier_floor_cycles"] < 1.001 * stats["floor_cycles"]
