"""Models from PyTorch, ONNX and LiteRT give their framework's results. docs/testing.md has the options."""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import accel
from support import pages, tools
from support.frameworks import require, run_litert, run_onnxruntime
from support.models import assert_outputs
from support.reference import random

PAGE = "docs/front-ends.md"
DIALECTS = ["tosa", "linalg"]


def pytest_generate_tests(metafunc):
    if "model_file" not in metafunc.fixturenames:
        return
    cases = [pytest.param(None, None, marks=pytest.mark.skip("needs --models=FOLDER"))]
    if folder := metafunc.config.getoption("--models"):
        found = [(path, "tosa") for path in sorted(folder.glob("*.tflite"))]
        found += [(path, dialect) for path in sorted(folder.glob("*.onnx")) for dialect in DIALECTS]
        if not found:
            pytest.fail(f"{folder} has no .tflite or .onnx file", pytrace=False)
        cases = [pytest.param(path, dialect, id=f"{path.name}-{dialect}") for path, dialect in found]
    metafunc.parametrize(("model_file", "dialect"), cases)


def torch_module():
    """An unaligned concat, a rotation, a batch norm, and more groups than torch-mlir's TOSA takes."""
    import torch
    from torch import nn

    class Network(nn.Module):
        def __init__(self):
            super().__init__()
            self.left, self.right = nn.Conv2d(3, 26, 3, padding=1), nn.Conv2d(3, 38, 1)
            self.grouped, self.norm = nn.Conv2d(64, 64, 3, stride=2, groups=32), nn.BatchNorm2d(64)
            self.dense = nn.Linear(64, 10)
            self.norm.running_mean.normal_(std=0.1)
            self.norm.running_var.uniform_(0.5, 2)

        def forward(self, x):
            x = torch.cat([self.left(x), self.right(x)], 1).relu()
            x = self.norm(self.grouped(x.roll(5, 1))).relu()
            return self.dense(x.mean((2, 3)))

    torch.manual_seed(0)
    return Network().eval(), torch.randn(1, 3, 9, 9)


def write_onnx(path):
    """An old opset, a grouped conv, and the nearest resize that torch-mlir's TOSA rounds wrongly."""
    import onnx

    model = onnx.parser.parse_model("""
      <ir_version: 7, opset_import: ["" : 13]>
      main (float[1, 6, 5, 5] x) => (float[1, 10, 15, 15] y) <float[4] scales = {1, 1, 3, 3}> {
        sums = Conv <group = 2, kernel_shape = [3, 3], pads = [1, 1, 1, 1]> (x, weights)
        small = Relu (sums)
        y = Resize <mode = "nearest", coordinate_transformation_mode = "asymmetric", nearest_mode = "floor">
            (small, , scales)
      }""")
    model.graph.initializer.append(onnx.numpy_helper.from_array(random(np.float32, 10, 3, 3, 3), "weights"))
    onnx.save(model, path)
    return path


def follow_the_page_from_mlir(folder):
    """What `model.mlir` makes of `x.npy`."""
    pages.run_shell(pages.blocks(PAGE, "sh", "Running the result"), folder)
    return [np.load(folder / "y.npy")]


@pytest.mark.large
@pytest.mark.parametrize("dialect", DIALECTS)
def test_a_torch_module(dialect):
    require("torch", "torch_mlir")
    module, x = torch_module()
    program = accel.compile(module, [x], dialect=dialect, no_host=True, check=True)
    assert_outputs(program.run(x.numpy()), [module(x).detach().numpy()])


@pytest.mark.large
@pytest.mark.parametrize("dialect", DIALECTS)
def test_an_onnx_file(dialect, tmp_path):
    require("onnx", "torch_mlir")
    path, x = write_onnx(tmp_path / "model.onnx"), random(np.float32, 1, 6, 5, 5)
    program = accel.compile(path, dialect=dialect, no_host=True, check=True)
    assert_outputs(program.run(x), run_onnxruntime(path, [x]))


@pytest.mark.large
def test_the_onnx_sample(tmp_path):
    require("onnx", "torch_mlir")
    path, x = write_onnx(tmp_path / "model.onnx"), random(np.float32, 1, 6, 5, 5)
    np.save(tmp_path / "x.npy", x)
    pages.run_python(pages.blocks(PAGE, "python", "ONNX"), tmp_path)
    assert_outputs(follow_the_page_from_mlir(tmp_path), run_onnxruntime(path, [x]))


def run_torch_samples(folder, *headings):
    """Run those sections' samples with seeded weights, and return the float module's result."""
    samples = [sample for heading in headings for sample in pages.blocks(PAGE, "python", heading)]
    save = 'np.save("expected.npy", model(x).detach().numpy())'
    pages.run_python(["import torch; torch.manual_seed(0)", *samples, save], folder)
    return np.load(folder / "expected.npy")


@pytest.mark.large
def test_the_torch_sample(tmp_path):
    require("torch", "torch_mlir")
    expected = run_torch_samples(tmp_path, "PyTorch")
    assert_outputs(follow_the_page_from_mlir(tmp_path), [expected])


@pytest.mark.large
def test_the_int8_and_litert_samples(tmp_path):
    require("torch", "torch_mlir", "litert_torch", "ai_edge_quantizer", "tosa_converter_for_tflite")
    floats = run_torch_samples(tmp_path, "PyTorch", "PyTorch to int8")
    (expected,) = run_litert(tmp_path / "model.tflite", [np.load(tmp_path / "x.npy")])
    assert expected.dtype == np.int8
    assert np.corrcoef(expected.ravel(), floats.ravel())[0, 1] > 0.999
    assert_outputs(follow_the_page_from_mlir(tmp_path), [expected])

    (tmp_path / "model.mlir").unlink()
    activate = f'PATH="{Path(sys.executable).parent}:$PATH"'
    pages.run_shell([activate, *pages.blocks(PAGE, "sh", "LiteRT")], tmp_path)
    assert_outputs(follow_the_page_from_mlir(tmp_path), [expected])
    assert tools.compile_and_time(tmp_path / "model.mlir")["host_ops"] == 0


@pytest.mark.large
def test_the_readme_on_resnet18(tmp_path):
    """The sample itself compares the logits with PyTorch's."""
    require("torch", "torch_mlir", "timm", "sklearn", "PIL")
    assert re.fullmatch(r"\d+ cycles\n", pages.run_python(pages.blocks("README.md", "python"), tmp_path))


def test_a_model_file(model_file, dialect):
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always")
        program = accel.compile(model_file, dialect=dialect, baseline=False, check=True)
    for remark in remarks:
        assert not re.search(r"remark: .*(conv|matmul).* will run on the host", str(remark.message))

    inputs = [random(given.dtype, *given.shape) for given in program.inputs]
    framework = run_litert if model_file.suffix == ".tflite" else run_onnxruntime
    for got, expected in zip(program.run(*inputs), framework(model_file, inputs), strict=True):
        if expected.dtype.kind == "f":
            assert_outputs([got], [expected])
        else:  # LiteRT and the converter's TOSA do not always round alike.
            np.testing.assert_allclose(got, expected, rtol=0, atol=2, strict=True)
