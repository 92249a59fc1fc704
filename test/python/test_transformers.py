"""Attention, norms, recurrent layers and moves between pixels and lanes, all on the machine."""

import itertools
from pathlib import Path

import numpy as np
import pytest

import accel
from random_graphs import attention
from random_graphs.builder import Builder
from support import frameworks, stock, tools
from support.linalg import function, random
from support.models import assert_outputs
from support.tosa import Graph

DATA = Path(__file__).parent / "data"


def block(element, tokens=50, heads=4, shared=2, width=16):
    """A transformer block with a mask and grouped-query attention, whose values NumPy has computed."""
    b, channels = Builder(element), heads * width
    x = b.input(element, 1, tokens, channels)

    def narrow(y):
        return b.convert(y, element)

    def dense(y, outputs):
        weights = b.random(element, 1, y.shape[2], outputs)
        return narrow(b.matmul(y, b.const(weights / 8 if element == "f32" else weights, element)))

    def split(y, repeats=1):
        y = b.transpose(b.reshape(y, tokens, -1, 1, width), 1, 2, 0, 3)
        return b.reshape(b.tile(y, 1, repeats, 1, 1), heads, tokens, width)

    def norm(y):
        def mean(z):
            return b.times(b.reduce("sum", z, 2), b.scalar(1 / channels, z))

        y = b.sub(y, mean(y))
        return b.times(
            y, b.pointwise("rsqrt", lambda v: v**-0.5, b.add(mean(b.times(y, y)), b.scalar(1e-5, y)))
        )

    h = norm(x) if element == "f32" else x
    keys, values = (split(dense(h, channels // shared), shared) for _ in "kv")
    scores = narrow(b.matmul(split(dense(h, channels)), b.transpose(keys, 0, 2, 1)))
    if element == "f32":
        scores = b.add(scores, b.const(-50 * np.triu(np.ones((1, tokens, tokens)), 1), element))
    mixed = narrow(b.matmul(attention.softmax_along(b, scores, 2), values))
    return b, dense(b.reshape(b.transpose(mixed, 1, 0, 2), 1, tokens, channels), channels)


def run(b, y, *options, model=None):
    result = tools.compile_and_run(model or b.finish(y), [x.data for x in b.arguments], "--no-host", *options)
    assert_outputs(result.outputs, [y.data])
    return result.stats


@pytest.mark.parametrize("target", ["ref16", "ref16x4", "ref16x2x2", "wide64"])
@pytest.mark.parametrize("element", ["i8", "f32"])
def test_a_block_runs_on_the_machine(element, target):
    stats = run(*block(element), f"--target={target}")
    kinds = {layer["kind"] for layer in stats["layers"]}
    assert {"matmul", "softmax"} <= kinds
    assert ("layer_norm" in kinds) == (element == "f32")
    assert not kinds & {"depthwise", "pool"}
    assert stats["useful_macs"] == 50 * 64 * (64 + 32 + 32 + 64) + 2 * 4 * 50 * 50 * 16


@pytest.mark.parametrize("element", ["i8", "f32"])
def test_both_importers_and_both_exports_agree(element):
    b, y = block(element, tokens=9)
    inputs = [x.data for x in b.arguments]
    for model in (b.finish(y), stock.opt(b.finish(y), stock.TO_LINALG)):
        imported = tools.opt(model, "--accel-import")
        assert imported.count("accel.matmul") == 2
        assert imported.count("accel.softmax") == imported.count("accel.layer_norm") == (element == "f32")
        run(b, y, model=model)
        for dialect in ("tosa", "linalg"):
            assert_outputs(stock.run(tools.opt(imported, f"--convert-accel-to-{dialect}"), inputs), [y.data])


def test_scores_stay_out_of_dram(tmp_path):
    b, y = block("f32", tokens=100, heads=4)
    (tmp_path / "small.yaml").write_text("scratchpad: 128 KiB\n")
    stats = run(b, y, f"--target={tmp_path / 'small.yaml'}")
    scores = 4 * 100 * 100 * 4
    assert sum(layer["busy"]["store"] for layer in stats["layers"] if layer["kind"] == "softmax") == 0
    assert stats["peak_scratchpad_bytes"] < scores


def test_a_long_chain_on_bytes_becomes_tables():
    b = Builder("i8")
    y = attention.integer_softmax(b, b.input("i8", 3, 40), 1)
    assert "shift_left" not in tools.opt(b.finish(y), "--accel-import", "--accel-expand")
    run(b, y)


@pytest.mark.parametrize("shape", [(1, 12), (1, 1000), (37, 2), (2, 5, 7, 21), (3, 48)], ids=str)
def test_integer_reductions_of_channels_are_exact(shape):
    g = Graph()
    x = g.input("i32", *shape, limit=1 << 19)
    centred = g.sub(x, g.reduce("max", x, len(shape) - 1))
    assert g.check(g.sub(centred, g.reduce("sum", centred, len(shape) - 1)))["host_ops"] == 0


@pytest.mark.parametrize("order", list(itertools.permutations(range(4)))[1::3], ids=str)
@pytest.mark.parametrize("shape", [(2, 3, 37, 18), (1, 40, 5, 64)], ids=str)
def test_a_transposition_keeps_every_bit(shape, order):
    g = Graph()
    data = g.random("f32", *shape)
    data.flat[::7], data.flat[1::11], data.flat[2::13] = np.inf, np.nan, -0.0
    moved = g.transpose(g.max_pool(g.argument(data, "f32"), kernel=(1, 1)), *order)
    result = tools.compile_and_run(g.finish(g.max_pool(moved, kernel=(1, 1))), [data], "--no-host")
    np.testing.assert_array_equal(result.outputs[0], data.transpose(order))
    assert np.signbit(result.outputs[0][result.outputs[0] == 0]).all()


def test_linalg_softmax_and_a_counted_loop():
    x, w = random([5, 8]), random([8, 8]) / 4
    body = """
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c5 = arith.constant 5 : index
      %zero = arith.constant dense<0.0> : tensor<1x8xf32>
      %all, %last = scf.for %t = %c0 to %c5 step %c1 iter_args(%ys = %x, %h = %zero)
          -> (tensor<5x8xf32>, tensor<1x8xf32>) {
        %own = tensor.extract_slice %x[%t, 0] [1, 8] [1, 1] : tensor<5x8xf32> to tensor<1x8xf32>
        %sum = linalg.matmul ins(%h, %w : tensor<1x8xf32>, tensor<8x8xf32>)
            outs(%own : tensor<1x8xf32>) -> tensor<1x8xf32>
        %next = linalg.softmax dimension(1) ins(%sum : tensor<1x8xf32>)
            outs(%zero : tensor<1x8xf32>) -> tensor<1x8xf32>
        %more = tensor.insert_slice %next into %ys[%t, 0] [1, 8] [1, 1] : tensor<1x8xf32> into tensor<5x8xf32>
        scf.yield %more, %next : tensor<5x8xf32>, tensor<1x8xf32>
      }"""
    states = [np.zeros(8, "f4")]
    for row in x:
        powers = np.exp(row + states[-1] @ w)
        states.append(powers / powers.sum())
    result = tools.compile_and_run(function({"x": x}, body, {"all": x}, w=w), [x], "--no-host")
    assert_outputs(result.outputs, [np.stack(states[1:])])


def test_a_tosa_loop_with_a_constant_bound():
    x, w = random([1, 2, 8]), random([1, 8, 8]) / 4
    body = """
      %zero = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
      %n, %y = "tosa.while_loop"(%zero, %x) ({
      ^bb0(%i: tensor<1xi32>, %h: tensor<1x2x8xf32>):
        %three = "tosa.const"() <{values = dense<3> : tensor<1xi32>}> : () -> tensor<1xi32>
        %more = tosa.greater %three, %i : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi1>
        tosa.yield %more : tensor<1xi1>
      }, {
      ^bb0(%i: tensor<1xi32>, %h: tensor<1x2x8xf32>):
        %one = "tosa.const"() <{values = dense<1> : tensor<1xi32>}> : () -> tensor<1xi32>
        %zp = "tosa.const"() <{values = dense<0.0> : tensor<1xf32>}> : () -> tensor<1xf32>
        %j = tosa.add %i, %one : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
        %g = tosa.matmul %h, %w, %zp, %zp
            : (tensor<1x2x8xf32>, tensor<1x8x8xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x2x8xf32>
        tosa.yield %j, %g : tensor<1xi32>, tensor<1x2x8xf32>
      }) : (tensor<1xi32>, tensor<1x2x8xf32>) -> (tensor<1xi32>, tensor<1x2x8xf32>)"""
    result = tools.compile_and_run(function({"x": x}, body, {"y": x}, w=w), [x], "--no-host")
    assert_outputs(result.outputs, [x @ w @ w @ w])


@pytest.mark.parametrize("name", ["gru", "lstm-int8"])
def test_recurrent_layers_as_keras_converts_them(name):
    frameworks.require("ai_edge_litert", "tosa_converter_for_tflite")
    path = DATA / f"keras/{name}.tflite"
    program = accel.compile(path, no_host=True, check=True)
    xs = [random([1, 6, 8], program.inputs[0].dtype.name, seed=seed) for seed in range(3)]
    for x, expected in zip(xs, frameworks.run_litert_stream(path, xs), strict=True):
        np.testing.assert_allclose(program(x).astype(float), expected, atol=2 if "int8" in name else 1e-5)
