"""Compiled programs that hand some of their ops to the host."""

import shutil
from pathlib import Path

import numpy as np
import pytest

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
    y = softmax(X[:, INDICES[0]] @ W) @ W
    result = tools.compile_and_run(MODEL, [X, INDICES], outputs=2)
    assert_outputs(result.outputs, [y, y.argmax(2).astype("int32")])
    assert result.stats["host_ops"] == 2
    assert result.stats["useful_macs"] == 2 * 6 * 20 * 20


def softmax(x, axis=-1):
    powers = np.exp(x - x.max(axis, keepdims=True))
    return powers / powers.sum(axis, keepdims=True)


@pytest.mark.parametrize("passes", ["cse", "tosa-to-linalg"], ids=["tosa", "linalg"])
def test_a_softmax_runs_without_the_host_library(tmp_path, passes):
    model = function({"x": X}, dense("h", "x", "w") + SOFTMAX, {"s": X}, w=W)
    model = tools.opt(model, f"--pass-pipeline=builtin.module(func.func({passes}))")
    program = tools.compile_model(model, tmp_path / "p.accel")
    alone = shutil.copy(tools.BUILD / "bin/accel-run", tmp_path)
    batch = random([5, 6, 20])
    np.save(tmp_path / "x.npy", batch)
    tools.run(alone, program, "--input=x.npy", "--output=y.npy", "--threads=2", cwd=tmp_path)
    assert_outputs([np.load(tmp_path / "y.npy")], [softmax(batch @ W)])

    tools.compile_model(MODEL, program)
    np.save(tmp_path / "i.npy", np.tile(INDICES, (5, 1)))
    result = tools.run(alone, program, "--input=x.npy", "--input=i.npy", status=1, cwd=tmp_path)
    assert "the library that runs them did not load" in result.stderr


def test_a_division_by_zero_in_a_segment_is_an_error(tmp_path):
    x = np.array([[-3, 0, -1]], "int64")
    body = "%y = arith.divsi %x, %x : tensor<1x3xi64>"
    program = tools.compile_model(function({"x": x}, body, {"y": x}), tmp_path / "p.accel")
    np.save(tmp_path / "x.npy", x)
    result = tools.run("accel-run", program, "--input=x.npy", status=1, cwd=tmp_path)
    assert "an integer division is by zero" in result.stderr


def test_a_version_2_file_still_runs(tmp_path):
    stored = Path(__file__).parent / "data/softmax-v2.accel"
    text = tools.run("accel-translate", "--program-to-isa", stored).stdout
    tools.run("accel-translate", "--isa-to-program", "-", "-o", tmp_path / "p.accel", stdin=text)
    assert tools.run("accel-translate", "--program-to-isa", tmp_path / "p.accel").stdout == text
    (y,), stats = tools.run_program(stored, [X], "--check")
    assert_outputs([y], [softmax(X)])
    assert stats["host_ops"] == 6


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
