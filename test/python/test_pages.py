"""The samples and links of the README and docs/.

test_run.py has the samples that use the ISA's conv, and test_front_ends.py those that need a framework.
"""

import re
import shlex

import numpy as np
import pytest

from support import pages, stock, tools
from support.models import assert_outputs, zoo_model

DEMO = tools.ROOT / "tools/demo"
ACCEL = f'accel() {{ {shlex.join(tools.ACCEL)} "$@"; }}'


@pytest.fixture
def folder(tmp_path):
    return pages.stage(tmp_path)


def test_the_readme(folder):
    _dev, *samples = pages.blocks("README.md", "sh")
    pages.run_shell(samples, folder)
    images, logits = np.load(DEMO / "images.npy"), np.load(DEMO / "logits.npy")
    assert_outputs([np.load(folder / "logits.npy")], [logits])
    assert_outputs(stock.run(folder / "faster.mlir", [images[:1]]), [logits[:1]])
    assert "<html" in (folder / "report.html").read_text()


def test_the_host(folder):
    pages.run_python(pages.blocks("docs/host.md", "python"), folder)
    printed = pages.run_shell(pages.blocks("docs/host.md", "sh"), folder)
    assert printed == "The program gives the source's results.\n"


def test_channel_layouts(folder):
    """test/lit/Transforms/docs.test has the page's IR."""
    assert "groups of" in pages.run_shell(
        ["exec 2>&1", *pages.blocks("docs/channel-layouts.md", "sh")], folder
    )


def as_function(fragment):
    """A function of the fragment's ops, whose arguments are the values that it does not define."""
    types, results = {}, set()
    ops = re.findall(r"(%\w+) = (?!accel.layer)(.*?) : (\(.*?\)|tensor<.*?>)", fragment, re.S)
    for result, operands, signature in ops:
        types |= zip(re.findall(r"%\w+", operands), re.findall("tensor<.*?>", signature), strict=True)
        results.add(result)
    arguments = ", ".join(f"{name}: {type}" for name, type in types.items() if name not in results)
    return f"func.func @main({arguments}) {{\n{fragment}return\n}}"


@pytest.mark.parametrize("page", ["docs/partitioning.md", "docs/reference/ops.md"])
def test_fragments_of_ir_verify(page):
    for fragment in pages.blocks(page, "mlir"):
        assert tools.opt(as_function(fragment)).count("= accel.") == fragment.count("= accel.")


def test_links_lead_somewhere():
    def anchors(page):
        headings = re.findall("^#+ (.*)", page.read_text(), re.M)
        return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]

    for page in [tools.ROOT / "README.md", *tools.ROOT.glob("docs/**/*.md")]:
        for name, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", page.read_text()):
            target = page.parent / name if name else page
            assert target.exists(), f"{page} links to {name}"
            assert not anchor or anchor in anchors(target), f"{page} links to {name}#{anchor}"


def test_the_files_that_pages_name_exist():
    for page in tools.ROOT.glob("docs/*.md"):
        for path in re.findall(
            r"`((?:docs|include|lib/[A-Z]|test|tools)[\w./-]*/[\w./-]*)`", page.read_text()
        ):
            assert (tools.ROOT / path).exists(), f"{page.name} names {path}"


def test_exporting(folder):
    pages.run_shell(pages.blocks("docs/exporting.md", "sh"), folder)
    for name in ("linalg.mlir", "tosa.mlir", "packed.mlir"):
        outputs = stock.run(folder / name, [np.load(DEMO / "images.npy")[:1]])
        assert_outputs(outputs, [np.load(DEMO / "logits.npy")[:1]])


@pytest.mark.unsanitized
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


@pytest.mark.unsanitized
def test_the_passes_alone_build_with_gcc_and_static_mlir(tmp_path):
    options = ["-DCMAKE_CXX_COMPILER=g++", "-DCMAKE_C_COMPILER=gcc", "-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld"]
    options += ["-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_UNITY_BUILD_BATCH_SIZE=0"]
    tools.run("cmake", "-S", tools.ROOT / "docs/example/passes-only", "-B", tmp_path, "-GNinja", *options)
    tools.run("ninja", "-C", tmp_path)
    assert "libMLIR" not in tools.run("ldd", tmp_path / "my-opt").stdout
    model = zoo_model("shuffle_between_groups")
    faster = tools.run(tmp_path / "my-opt", model.path, "--accel-optimize-for=ethos-u85").stdout
    assert "tosa.transpose" not in faster
    assert_outputs(stock.run(faster, model.inputs), model.expected)


def test_back_ends(folder):
    printed = pages.run_shell([ACCEL, *pages.blocks("docs/back-ends.md", "sh")], folder)
    assert "times as fast" in printed
    outputs = stock.run(folder / "faster.mlir", [np.load(DEMO / "images.npy")[:1]])
    assert_outputs(outputs, [np.load(DEMO / "logits.npy")[:1]])
    assert "times as fast" in pages.run_python(pages.blocks("docs/back-ends.md", "python"), folder)


def test_python(folder):
    pages.run_shell([ACCEL, *pages.blocks("docs/python.md", "sh")], folder)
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
