"""The figures of compiled programs, against counts by hand."""

import numpy as np
import pytest

import accel
import zoo
from support.machine import check, grouped
from support.models import zoo_model
from support.tosa import Graph
from zoo import floor

LARGE = """
func.func @main(%x: tensor<1x256x256x256xi8>, %w: tensor<256x3x3x256xi8>, %b: tensor<256xi32>) -> SUMS {
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %y = tosa.conv2d %x, %w, %b, %zero, %zero
    {acc_type = i32, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
    : (tensor<1x256x256x256xi8>, tensor<256x3x3x256xi8>, tensor<256xi32>, tensor<1xi8>, tensor<1xi8>) -> SUMS
  return %y : SUMS
}""".replace("SUMS", "tensor<1x256x256x256xi32>")


def test_counts_have_64_bits():
    stats = accel.compile(LARGE, target={"matrix_rows_per_cycle": 0.02}, baseline=False).stats
    assert stats["useful_macs"] == 38_654_705_664
    assert stats["cycles"] >= 38_654_705_664 / 256 / 0.02 > 2**32


def test_shift_matrices_cost_cycles_but_are_not_useful_work():
    g = Graph()
    parts = [g.max_pool(g.input("i8", 1, 8, 9, width), kernel=(1, 2)) for width in (5, 19)]
    stats = check(g, grouped(g, g.concat(parts, 3), 6), optimize=False).stats
    assert stats["useful_macs"] == 55296
    assert stats["shift_rows"] > 0
    assert stats["busy"]["matrix"] >= 6 * 9 * 64 + stats["shift_rows"]


@pytest.mark.parametrize("optimize", [False, True])
def test_filler_is_not_useful_work(optimize):
    g = Graph()
    stats = check(g, grouped(g, g.input("i8", 1, 8, 8, 24), 6), optimize=optimize).stats
    assert stats["useful_macs"] == 55296
    assert stats["busy"]["matrix"] > 55296 / 256


def test_one_tile_by_hand():
    g = Graph()
    stats = check(g, g.matmul(g.input("i8", 1, 16, 16), g.weights("i8", 1, 16, 16))).stats
    loads, product, drain, store = 2 * 256 // 16 + 100, 16 + 32, 16 + 4, 16 * 64 // 16 + 100
    assert stats["cycles"] == loads + product + drain + store


@pytest.mark.parametrize("name", zoo.CASES)
def test_figures_are_possible_and_add_up(name):
    stats = accel.compile(zoo_model(name).path, target="edge16", baseline=False).stats
    assert stats["cycles"] >= max(
        stats["useful_macs"] / 256, stats["dram_bytes"] / 3.75, stats["floor_cycles"]
    )
    assert stats["useful_macs"] == floor.total(zoo.CASES[name]).macs
    for key in ("cycles", "useful_macs", "dram_bytes", "shift_rows", "energy_pj"):
        assert sum(entry[key] for entry in stats["layers"]) == pytest.approx(stats[key]), key


def test_overlap_is_shown():
    stats = accel.compile(zoo_model("squeezenet1_1").path, baseline=False).stats
    assert sum(stats["busy"].values()) > stats["cycles"]
    assert any(entry["overlap_cycles"] for entry in stats["layers"])


def test_a_dense_layer_as_a_matmul_and_as_a_conv():
    g, h = Graph(), Graph()
    x, weights = g.random("i8", 1, 1, 256), g.random("i8", 1, 256, 256)
    product = g.matmul(g.argument(x, "i8"), g.const(weights, "i8"))
    filters = h.const(weights[0].T.reshape(256, 1, 1, 256), "i8")
    conv = h.conv(h.argument(x[None], "i8"), filters, h.const(np.zeros(256), "i32"))
    np.testing.assert_array_equal(product.data, conv.data[0])
    assert check(g, product).stats["cycles"] == pytest.approx(check(h, conv).stats["cycles"], rel=0.05)
