"""Faults that tilers, allocators and partitioners are known to ship."""

import re

import pytest

import accel
from support.machine import check, events, grouped, layer, residual
from support.tosa import Graph

MODES = ["auto", "spatial", "channel", "switch"]


@pytest.fixture
def g():
    return Graph()


def on_chip(g, *shape):
    """A map that the machine computes, so that the host cannot unroll its patches."""
    return g.max_pool(g.input("i8", *shape), kernel=(1, 2), pad=(0, 0, 0, 1))


@pytest.mark.parametrize("lines", [1, 2, 4, 8])
def test_tiles_read_real_neighbours_and_the_last_is_short(g, lines):
    """The accumulators hold that many of the 9 lines of 7 results."""
    y = layer(g, on_chip(g, 1, 17, 13, 16), 16, stride=(2, 2))
    program = check(g, y, target={"accumulators": lines * 7 * 64})
    assert len(events(program, "drain")) >= 9 / lines


@pytest.mark.parametrize("scratchpad", [16384, 131072])
def test_a_halo_taller_than_a_tile(g, scratchpad):
    y = layer(g, on_chip(g, 1, 16, 44, 16), 16, dilation=(12, 12), pad=[12] * 4)
    program = check(g, y, target={"accumulators": 2 * 44 * 64, "scratchpad": scratchpad})
    assert len(events(program, "drain")) >= 8


def skip_block(g):
    skip = layer(g, g.input("i8", 1, 8, 8, 16), 16)
    return skip, residual(g, skip, layer(g, layer(g, layer(g, skip, 16), 16), 16))


def test_memory_shrinks_until_a_clear_error_whose_advice_holds(g):
    _, y = skip_block(g)
    size = 32768
    with pytest.raises(accel.CompileError, match=r":\d+:\d+: .*does not fit .*scratchpad") as refusal:
        while size >= 256:
            assert check(g, y, target={"scratchpad": size}).stats["peak_scratchpad_bytes"] <= size
            size = size * 3 // 4
    assert size < 4096
    check(g, y, target={"scratchpad": re.search(r"(\d+ KiB) would do", str(refusal.value))[1]})


@pytest.mark.parametrize("latency", [1, 500])
def test_no_buffer_is_refilled_while_it_is_read(g, latency):
    y = layer(g, g.input("i8", 1, 40, 32, 16), 16, size=1)
    program = check(g, y, target={"scratchpad": 16384, "dram_latency": latency})
    loads, products = events(program, "load"), events(program, "matrix")
    assert len(products) >= 5
    assert products[0]["ts"] < loads[-1]["ts"] < products[-1]["ts"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("devices", [2, 3])
def test_a_residual_block_with_two_outputs_over_devices(g, devices, mode):
    skip, y = skip_block(g)
    stats = check(g, y, skip, target={"devices": devices}, partition=mode).stats
    if mode == "spatial":
        assert all(core["busy"]["matrix"] for core in stats["cores"])


@pytest.mark.parametrize("optimize", [False, True])
@pytest.mark.parametrize("mode", MODES)
def test_devices_agree_on_the_lanes_of_3_groups_of_12(g, mode, optimize):
    y = grouped(g, grouped(g, layer(g, g.input("i8", 1, 8, 8, 5), 36), 3), 3)
    check(g, layer(g, y, 7), target={"devices": 2}, partition=mode, optimize=optimize)


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("width", [10, 256])
def test_two_dense_layers_on_four_devices(g, width, mode):
    y = layer(g, layer(g, g.input("i8", 1, 1, 1, width), width, size=1), width, size=1)
    check(g, y, target="ref16x4", partition=mode)


def test_depthwise_and_pointwise_convs_overlap_on_a_map_of_few_lines(g):
    x = g.input("i8", 1, 6, 6, 128)
    for _ in range(6):
        sums = g.depthwise(x, g.weights("i8", 3, 3, 128, 1), pad=[1] * 4)
        x = layer(g, g.rescale(sums, "i8", 1 << 30, 39), 128, size=1)
    stats = check(g, x).stats
    assert stats["cycles"] < stats["busy"]["matrix"] + stats["busy"]["vector"] / 2


def test_a_move_of_more_pixels_than_are_traced_at_once(g):
    x = on_chip(g, 1, 150, 130, 4)
    moved = g.concat([g.reverse(x, 1), g.slice(x, 1, 3, 40), on_chip(g, 1, 9, 130, 4)], 1)
    check(g, g.max_pool(moved, kernel=(2, 1)))
