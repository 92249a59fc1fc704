"""Compiled programs that hand some of their ops to the host."""

import numpy as np

from support import tools
from support.linalg import function, random, tensor
from support.models import assert_outputs


def dense(name, x, weights):
    """%`name` = %`x` times the constant `weights`, on 1x6x20 tensors."""
    return f"""
      %{name}_init = arith.constant dense<0.0> : tensor<1x6x20xf32>
      %{name} = linalg.batch_matmul ins(%{x}, %{weights} : tensor<1x6x20xf32>, tensor<1x20x20xf32>)
          outs(%{name}_init : tensor<1x6x20xf32>) -> tensor<1x6x20xf32>"""


SOFTMAX = """
  %max = tosa.reduce_max %h {axis = 2 : i32} : (tensor<1x6x20xf32>) -> tensor<1x6x1xf32>
  %centred = tosa.sub %h, %max : (tensor<1x6x20xf32>, tensor<1x6x1xf32>) -> tensor<1x6x20xf32>
  %powers = tosa.exp %centred : (tensor<1x6x20xf32>) -> tensor<1x6x20xf32>
  %sum = tosa.reduce_sum %powers {axis = 2 : i32} : (tensor<1x6x20xf32>) -> tensor<1x6x1xf32>
  %inverse = tosa.reciprocal %sum : (tensor<1x6x1xf32>) -> tensor<1x6x1xf32>
  %shift = arith.constant dense<0> : tensor<1xi8>
  %s = tosa.mul %powers, %inverse, %shift
      : (tensor<1x6x20xf32>, tensor<1x6x1xf32>, tensor<1xi8>) -> tensor<1x6x20xf32>"""
GATHER = """
  %g = tosa.gather %x, %i : (tensor<1x6x20xf32>, tensor<1x6xi32>) -> tensor<1x6x20xf32> loc("lookup")"""
ARGMAX = "\n%best = tosa.argmax %y {axis = 2 : i32} : (tensor<1x6x20xf32>) -> tensor<1x6xi32>"

X, W, INDICES = random([1, 6, 20]), random([1, 20, 20]), np.array([[5, 0, 0, 2, 4, 1]], "int32")
BODY = GATHER + dense("h", "g", "w") + SOFTMAX + dense("y", "s", "w") + ARGMAX
MODEL = function({"x": X, "i": INDICES}, BODY, {"y": X, "best": INDICES}, w=W)


def test_host_runs_before_between_and_after():
    powers = np.exp(X[:, INDICES[0]] @ W)
    y = powers / powers.sum(2, keepdims=True) @ W
    result = tools.compile_and_run(MODEL, [X, INDICES], outputs=2)
    assert_outputs(result.outputs, [y, y.argmax(2).astype("int32")])
    assert result.stats["host_ops"] == 8
    assert result.stats["useful_macs"] == 2 * 6 * 20 * 20


def test_softmax_is_one_segment_in_tosa_and_in_linalg():
    model = function({"x": X}, dense("h", "x", "w") + SOFTMAX, {"s": X}, w=W)
    lowered = tools.opt(model, "--pass-pipeline=builtin.module(func.func(tosa-to-linalg))")
    for text in (model, lowered):
        outlined = tools.opt(
            text, "--convert-tosa-to-accel", "--convert-linalg-to-accel", "--accel-outline-host"
        )
        assert outlined.count("accel.host") == 1
        assert "accel.elementwise" not in outlined


def test_segment_carries_its_resource_constants():
    table = random([1, 6, 20], seed=1)
    body = f"%x = arith.constant dense_resource<rows> : {tensor(table)}" + GATHER
    blob = f'{{-# dialect_resources: {{builtin: {{rows: "0x04000000{table.tobytes().hex()}"}}}} #-}}'
    model = function({"i": INDICES}, body, {"g": table}) + blob
    assert_outputs(tools.compile_and_run(model, [INDICES]).outputs, [table[:, INDICES[0]]])


def test_no_host_is_an_error_without_a_program(tmp_path):
    result = tools.run("accel-compile", "-", "--no-host", "-o", tmp_path / "p.accel", stdin=MODEL, status=1)
    assert "lookup: error: tosa.gather would run on the host" in result.stderr
    assert not (tmp_path / "p.accel").exists()


def test_bad_index_is_an_error_without_an_output(tmp_path):
    program = tools.compile_model(MODEL, tmp_path / "p.accel")
    np.save(tmp_path / "x.npy", X)
    np.save(tmp_path / "i.npy", INDICES + 1)
    files = ["--input=x.npy", "--input=i.npy", "--output=y.npy", "--output=best.npy"]
    result = tools.run("accel-run", program, *files, status=1, cwd=tmp_path)
    assert "lookup: the index 6 is outside 0 to 5" in result.stderr
    assert not (tmp_path / "y.npy").exists()
