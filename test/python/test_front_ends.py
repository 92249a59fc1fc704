"""The manual's samples for each front end run, and so do model files from outside."""

import re
import sys
import warnings
from pathlib import Path

import numpy as np
import pytest

import accel
from support import onnx_text, pages, tools
from support.frameworks import require, run_litert, run_onnxruntime
from support.models import assert_outputs, load_model
from support.reference import random

PAGE = "docs/front-ends.md"


def pytest_generate_tests(metafunc):
    if "model_file" not in metafunc.fixturenames:
        return
    cases = [pytest.param(None, marks=pytest.mark.skip("needs --models=FOLDER"))]
    if folder := metafunc.config.getoption("--models"):
        found = sorted([*folder.glob("*.tflite"), *folder.glob("*.onnx")])
        if not found:
            pytest.fail(f"{folder} has no .tflite or .onnx file", pytrace=False)
        cases = [pytest.param(path, id=path.name) for path in found]
    metafunc.parametrize("model_file", cases)


@pytest.mark.parametrize(
    "folder", sorted((Path(__file__).parent / "data/torch-mlir").glob("*/")), ids=lambda path: path.name
)
@pytest.mark.parametrize("dialect", ["tosa", "linalg"])
def test_what_torch_mlir_writes(folder, dialect):
    model = load_model(folder)
    assert_outputs(tools.compile_and_run(folder / f"{dialect}.mlir", model.inputs).outputs, model.expected)


def test_what_executorch_writes():
    folder = Path(__file__).parent / "data/executorch"
    model, program = load_model(folder), accel.compile(folder / "model.tosa", no_host=True)
    np.testing.assert_allclose(program(*model.inputs), *model.expected, rtol=0, atol=1, strict=True)
    assert program.stats["layers"][0]["name"] == "conv2d 1"


def follow_the_page_from_mlir(folder):
    """What `model.mlir` makes of `x.npy`."""
    pages.run_shell(pages.blocks(PAGE, "sh", "MLIR for other tools"), folder)
    return [np.load(folder / "y.npy")]


def test_the_onnx_samples(tmp_path):
    graph = "main (float[n, 3, h, w] pixels) => (float[] scores) { scores = Conv (pixels, w) }"
    path = onnx_text.save(tmp_path / "model.onnx", graph, w=random(np.float32, 10, 3, 3, 3))
    x = random(np.float32, 1, 3, 224, 224)
    np.save(tmp_path / "x.npy", x)
    activate = f'accel() {{ "{sys.executable}" -m accel "$@"; }}'
    pages.run_shell([activate, *pages.blocks(PAGE, "sh", "From a file to a report")], tmp_path)
    assert_outputs([np.load(tmp_path / "y.npy")], run_onnxruntime(path, [x]))
    (tmp_path / "y.npy").unlink()
    pages.run_python(pages.blocks(PAGE, "python", "MLIR for other tools"), tmp_path)
    assert_outputs(follow_the_page_from_mlir(tmp_path), run_onnxruntime(path, [x]))


@pytest.mark.large
def test_the_torch_and_int8_samples(tmp_path):
    require("torch", "timm", "litert_torch", "sklearn", "PIL")
    from sklearn.datasets import load_sample_images

    pages.run_python(pages.blocks(PAGE, "python", "PyTorch"), tmp_path)
    (tmp_path / "images").mkdir()
    for index, path in enumerate(load_sample_images().filenames):
        (tmp_path / f"images/{index}.JPEG").symlink_to(path)
    printed = pages.run_python(
        pages.blocks(PAGE, "python", "Top-1 accuracy before and after quantising"), tmp_path
    )
    floats, integers = (int(n.replace(",", "")) for n in re.findall(r"% in ([\d,]+) cycles", printed))
    assert floats > 3 * integers
    assert accel.compile(tmp_path / "model.tflite", no_host=True).inputs[0].dtype == np.int8


@pytest.mark.large
def test_the_readme_on_resnet18(tmp_path):
    """The sample itself compares the logits with PyTorch's."""
    require("torch", "timm", "sklearn", "PIL")
    assert re.fullmatch(r"\d+ cycles\n", pages.run_python(pages.blocks("README.md", "python"), tmp_path))


def test_a_model_file(model_file):
    with warnings.catch_warnings(record=True) as remarks:
        warnings.simplefilter("always")
        program = accel.compile(model_file, baseline=False, check=True)
    for remark in remarks:
        assert not re.search(
            r"remark: (.*(conv|matmul).* will run on the host|the values are not verified)",
            str(remark.message),
        )

    inputs = [random(given.dtype, *given.shape) for given in program.inputs]
    framework = run_litert if model_file.suffix == ".tflite" else run_onnxruntime
    for got, expected in zip(program.run(*inputs), framework(model_file, inputs), strict=True):
        if expected.dtype.kind == "f":
            assert_outputs([got], [expected])
        else:  # LiteRT and TOSA do not always round alike.
            np.testing.assert_allclose(got, expected, rtol=0, atol=2, strict=True)
