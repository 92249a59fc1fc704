"""Compiling compares a model with its own framework, and names the first layer that differs."""

import re
import sys

import numpy as np
import pytest

import accel
from accel import verify
from accel.frontends import litert_model, mlir_text
from support import onnx_text, tools
from support.frameworks import run_litert
from support.litert import Model, Spec
from support.reference import random


@pytest.fixture
def onnx_file(tmp_path):
    graph = """main (float[1, 4, 6, 6] x) => (float[] y) {
      ["stem"] a = Conv (x, w)  ["gate"] b = Sigmoid (a)  ["head"] y = Conv (b, w) }"""
    return onnx_text.save(tmp_path / "m.onnx", graph, w=random(np.float32, 4, 4, 3, 3))


def miswrite(monkeypatch, right, wrong):
    """Plant a fault in the ONNX reader."""
    text = mlir_text.Function.text
    monkeypatch.setattr(mlir_text.Function, "text", lambda *given: text(*given).replace(right, wrong))


def test_a_fault_of_the_onnx_reader_is_found(onnx_file, monkeypatch):
    assert accel.diff(onnx_file) == "The program gives ONNX Runtime's results."
    miswrite(monkeypatch, "Sigmoid", "Tanh")
    for check in (accel.compile, accel.diff):
        with pytest.raises(
            accel.CompileError, match=r"first layer that differs is gate \(Sigmoid\).*ONNX Runtime gives"
        ):
            check(onnx_file)
    assert "first layer that differs" in accel.sweep(onnx_file, ["ref16"])[0]["error"]
    assert accel.compile(onnx_file, verify=False).stats["cycles"] > 0


def test_the_users_input_is_the_one_compared(tmp_path, monkeypatch):
    path = onnx_text.save(tmp_path / "m.onnx", "main (float[1, 8] x) => (float[] y) { y = Relu (x) }")
    miswrite(monkeypatch, "Relu", "Abs")
    accel.compile(path, [np.ones((1, 8), np.float32)])
    with pytest.raises(accel.CompileError, match=r"gives 0\.0 and accel 3\.0"):
        accel.compile(path, [np.full((1, 8), -3, np.float32)])


def deep_int8_model(path):
    """LiteRT rounds a dense layer otherwise than TOSA, and each layer here magnifies the last one's steps."""
    m, spec = Model(), Spec((64, 16), "int8", (0.05, 0))
    x = m.input(spec)
    for index in range(12):
        weights = np.random.default_rng(index).integers(-3, 4, (16, 16), np.int8)
        x = m.op(
            "FULLY_CONNECTED",
            [x, m.constant(weights, (0.17, 0)), -1],
            spec,
            "FullyConnected",
            f"dense{index}",
        )
    return m.save(path, m.op("TANH", [x], Spec((64, 16), "int8", (1 / 128, 0)), name="squash"))


def test_rounding_that_piles_up_is_no_fault_but_a_wrong_table_is(tmp_path, monkeypatch):
    path, x = deep_int8_model(tmp_path / "m.tflite"), random(np.int8, 64, 16)
    assert (
        np.abs(accel.compile(path, [x])(x) - run_litert(path, [x], reference=False)[0].astype(int)).max() > 4
    )
    convert = litert_model._convert
    monkeypatch.setattr(
        litert_model,
        "_convert",
        lambda graph: re.sub(r'"0x80(?=\w{510}"> : tensor<256xi8>)', '"0x00', convert(graph)),
    )
    with pytest.raises(accel.CompileError, match=r"first layer that differs is squash \(TANH\)"):
        accel.compile(path, [x])


def test_without_the_framework_a_remark_says_so(onnx_file, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.warns(UserWarning, match="not verified.*onnxruntime"):
        assert accel.compile(onnx_file).stats["cycles"] > 0
    with pytest.raises(accel.CompileError, match="ONNX Runtime does not run it"):
        accel.diff(onnx_file)


def test_a_sweep_verifies_once(onnx_file, monkeypatch):
    calls = []
    monkeypatch.setattr(accel.compiler, "compare", lambda *given: calls.append(verify.verify(*given)))
    assert len(accel.sweep(onnx_file, accel.designs(lanes=[8, 16, 32]))) == 3
    assert len(calls) == 1


def test_the_command(onnx_file):
    assert tools.run(*tools.ACCEL, "diff", onnx_file).stdout == "The program gives ONNX Runtime's results.\n"
    message = tools.run(*tools.ACCEL, "diff", tools.ROOT / "tools/demo/digits.mlir", status=1).stderr
    assert "has no framework to compare with" in message
