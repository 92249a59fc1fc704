"""An export has the ops that a back end would want: no more than the source, and none that serve our host."""

import re
from collections import Counter

import numpy as np
import pytest

import zoo
from support import stock, tools
from support.models import assert_outputs, zoo_model
from support.tosa import Graph

TO_TOSA = "--convert-accel-to-tosa"


def count_ops(text):
    return Counter(re.findall(r'= "?(?:tosa|linalg|tensor)\.(?!const)(\w+)', text))


@pytest.mark.parametrize("case", zoo.CASES)
def test_import_and_export_add_no_op(case):
    source = zoo_model(case).path
    before, after = (
        count_ops(source.read_text()),
        count_ops(tools.opt(source, "--convert-tosa-to-accel", TO_TOSA)),
    )
    # Each group's rescale moves ahead of the concat.
    assert after - before - Counter(rescale=before["conv2d"]) == Counter()


def test_shufflenet_keeps_its_slices_and_transposes():
    source = zoo_model("shufflenet_v2_x1_0").path
    before, after = (
        count_ops(source.read_text()),
        count_ops(tools.opt(source, "--convert-tosa-to-accel", TO_TOSA)),
    )
    assert after["slice"] <= before["slice"]
    assert after["transpose"] == before["transpose"] == 16
    assert count_ops(tools.opt(source, "--accel-choose-layouts", TO_TOSA))["slice"] < 200


def exported(g, y, *passes):
    text = tools.opt(g.finish(y), *passes, TO_TOSA)
    g.compare(stock.run(text, [x.data for x in g.arguments]), [y])
    return text


def test_the_host_s_patches_are_a_conv_again():
    g = Graph()
    y = g.conv(
        g.input("i8", 1, 17, 17, 3),
        g.weights("i8", 16, 3, 3, 3),
        zero_points=(-7, 0),
        stride=(2, 2),
        pad=(1, 1, 1, 1),
    )
    assert "accel.unroll_patches" in tools.opt(g.finish(y), "--accel-choose-layouts")
    assert count_ops(exported(g, y, "--accel-choose-layouts")) == {"conv2d": 1}


def grouped(g, x, groups, outputs):
    width = x.shape[3] // groups
    parts = [g.slice(x, 3, at, at + width) for at in range(0, x.shape[3], width)]
    return g.concat([g.conv(part, g.weights("i8", outputs, 1, 1, width)) for part in parts], 3)


def test_filler_leaves_a_rescale_by_tensor():
    g = Graph()
    x = g.rescale(grouped(g, g.input("i8", 1, 4, 4, 10), 2, 5), "i8", 1 << 30, 39)
    text = exported(g, grouped(g, x, 2, 5), "--accel-align-groups=8")
    assert "tensor<1x4x4x8xi8>" in text
    assert set(re.findall(r"per_channel = (\w+)", text)) == {"false"}


@pytest.mark.parametrize(("element", "op"), [("i8", "conv2d"), ("f32", "gather")])
def test_a_permutation_is_one_op(element, op):
    order, tensor = np.random.default_rng(0).permutation(64), f"tensor<1x3x3x64x{element}>"
    text = f"""func.func @main(%x: {tensor}) -> {tensor} {{
      %y = accel.channel_map %x {order.tolist()} : ({tensor}) -> {tensor}
      return %y : {tensor}
    }}"""
    x = Graph().input(element, 1, 3, 3, 64).data
    text = tools.opt(text, TO_TOSA)
    assert (count_ops(text)[op], count_ops(text)["slice"]) == (1, 0)
    assert_outputs(stock.run(text, [x]), [x[..., order]])


def test_a_trim_is_one_slice():
    g = Graph()
    x = g.slice(g.input("i8", 1, 8, 8, 16), 3, 0, 8)
    y = g.conv(g.slice(g.slice(x, 1, 0, 7), 2, 0, 7), g.weights("i8", 8, 1, 1, 8), stride=(2, 2))
    assert count_ops(exported(g, y, "--convert-tosa-to-accel")) == {"slice": 1, "conv2d": 1}


@pytest.mark.parametrize("export", [TO_TOSA, "--convert-accel-to-linalg"])
def test_no_mask_is_a_constant_of_i1(export):
    """Releases of MLIR differ in how they print its bits."""
    text = tools.opt(zoo_model("groups_of_24", "tosa-f32").path, "--accel-align-groups=16", export)
    assert "select" in text
    assert not re.search(r"dense<.*: tensor<[\dx]*i1>", text)


@pytest.mark.parametrize(
    "step", ["--accel-align-groups=16", "--accel-fold-shuffles", "--accel-optimize-for=ethos-u85"]
)
def test_ops_that_no_pass_changes_come_back(step):
    g = Graph()
    x = g.conv(g.input("f32", 1, 4, 4, 8), g.weights("f32", 8, 1, 1, 8))
    x = g.reshape(g.tile(g.reverse(x, 2), 1, 2, 1, 1), 1, 32, 8)
    y = g.matmul(x, g.input("f32", 1, 8, 5))
    assert count_ops(exported(g, y, step)) == count_ops(g.finish(y))


@pytest.mark.parametrize("order", [(0, 2, 3, 1), (0, 3, 1, 2), (0, 2, 1, 3)])
def test_a_transpose_keeps_its_axes(order):
    g = Graph()
    x = g.transpose(g.input("i8", 1, 3, 8, 6), *order)
    text = exported(g, g.conv(x, g.weights("i8", 8, 1, 1, x.shape[3])), "--convert-tosa-to-accel")
    assert count_ops(text) == {"transpose": 1, "conv2d": 1}
    assert f"perms = array<i32: {str(order)[1:-1]}>" in text


def test_a_sum_of_bytes_keeps_its_rescale_or_becomes_a_conv():
    g = Graph()
    x = g.rescale(g.input("i8", 1, 7, 5, 24), "i32", 1 << 30, 30, zero_points=(-9, 0))
    y = g.reduce("sum", g.reduce("sum", x, 2), 1)
    assert count_ops(exported(g, y, "--convert-tosa-to-accel")) == {"rescale": 1, "reduce_sum": 2}
    assert count_ops(exported(g, y, "--accel-optimize-for=ethos-u85")) == {"depthwise_conv2d": 1}


def test_a_constant_that_is_worked_out_is_tosa_too():
    g = Graph()
    y = g.add(
        g.input("i32", 5, 3, limit=99),
        g.sub(g.weights("i32", 5, 3, limit=99), g.weights("i32", 1, 3, limit=9)),
    )
    text = exported(g, y, "--accel-optimize-for=ethos-u85")
    assert count_ops(text) == {"add": 1}
    assert "arith." not in text
