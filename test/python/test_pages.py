"""The samples of the pages on exporting, embedding and Python."""

import re
import sys

import numpy as np
import pytest

from support import pages, stock, tools
from support.models import assert_outputs

DEMO = tools.ROOT / "tools/demo"


@pytest.fixture
def folder(tmp_path):
    return pages.stage(tmp_path)


def test_exporting(folder):
    pages.run_shell(pages.blocks("docs/exporting.md", "sh"), folder)
    for name in ("linalg.mlir", "tosa.mlir", "packed.mlir"):
        outputs = stock.run(folder / name, [np.load(DEMO / "images.npy")[:1]])
        assert_outputs(outputs, [np.load(DEMO / "logits.npy")[:1]])


def test_embedding(folder):
    printed = pages.run_shell(pages.blocks("docs/embedding.md", "sh"), folder)
    assert "linalg.conv_2d_nhwgc_gfhwc_q" in (folder / "aligned.mlir").read_text()
    assert list(folder.glob("installed/include/accel/Dialect/Accel/*.td"))
    installed = tools.run(folder / "installed/bin/accel-run", folder / "digits.accel", "--timing-only").stdout
    cycles = int(re.search(r"(\d+) cycles$", printed)[1])
    assert f"{cycles:,} on npu" in installed

    npu = (folder / "npu.mlir").read_text()
    assert "accel." not in npu
    assert re.findall(r"= (?:call @)?\"?(npu_conv|npu\.denoise|tensor\.\w+)", npu) == [
        "npu_conv",
        "npu.denoise",
        *["npu_conv"] * 3,
    ]
    assert re.search(r'"npu.denoise"\(%\w+\) : \(tensor<1x8x8x20xf32>\)', npu)
    assert re.search(r"groups = 2 .* live_tiles = \[array<i32: 0>, array<i32: 1>\]", npu)


def test_the_example_configures_with_accel_as_a_subdirectory(tmp_path):
    options = [f"-DACCEL_SOURCE={tools.ROOT}", "-DCMAKE_CXX_COMPILER=clang++"]
    tools.run("cmake", "-S", tools.ROOT / "docs/example", "-B", tmp_path, "-GNinja", *options)
    commands = tools.run("ninja", "-C", tmp_path, "-t", "commands", "npu-compile").stdout
    assert "accel/lib/libAccelTransforms.a" in commands.splitlines()[-1]


def test_python(folder):
    command = f'accel() {{ "{sys.executable}" -m accel "$@"; }}'
    pages.run_shell([command, *pages.blocks("docs/python.md", "sh")], folder)
    assert_outputs([np.load(folder / "logits.npy")], [np.load(DEMO / "logits.npy")])
    assert "[0 1 2 3 4 5 6 7 8 9]" in pages.run_python(pages.blocks("docs/python.md", "python"), folder)
    assert (folder / "front.png").stat().st_size > 0
    assert len((folder / "designs.csv").read_text().splitlines()) == 13


def test_compiling(folder):
    pages.run_shell(pages.blocks("docs/compiling.md", "sh"), folder)
    assert "accel.arrange_weights" in (folder / "digits-laid-out.mlir").read_text()
    tools.run("accel-translate", "--isa-to-program", "digits-isa.mlir", "-o", "again.accel", cwd=folder)
    outputs = tools.run_program(folder / "again.accel", [np.load(DEMO / "images.npy")]).outputs
    assert_outputs(outputs, [np.load(DEMO / "logits.npy")])


def test_partitioning(folder):
    pages.run_shell(pages.blocks("docs/partitioning.md", "sh"), folder)
    assert '"spatial' in (folder / "stats.json").read_text()
    assert "accel.transfer" in (folder / "placed.mlir").read_text()
    half = "tensor<1x4x8x16xf32>"
    [sample] = pages.blocks("docs/partitioning.md", "mlir")
    assert "from 0 to 1" in tools.opt(f"func.func @f(%top: {half}, %bottom: {half}) {{\n{sample} return }}")
