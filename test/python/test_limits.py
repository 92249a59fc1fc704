"""Past a limit, each tool refuses by name and in little memory."""

import numpy as np
import pytest

from support import tools
from support.tosa import absolute

pytestmark = pytest.mark.unsanitized

CAP = ("prlimit", "--as=2000000000", "--cpu=60")
COMPILERS = {
    "accel-compile": ("accel-compile", "-o", "model.accel"),
    "accel-diff": ("accel-diff",),
    "accel": (*tools.ACCEL, "compile", "-o", "model.accel"),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Each thread takes address space.
    return tmp_path


def doubling_calls(levels):
    body = "func.func @f{0}(%x: T) -> T {{\n%y = call @f{1}(%x) : (T) -> T\n%z = call @f{1}(%y) : (T) -> T\n"
    text = "".join(body.format(i, i + 1) + "return %z : T\n}\n" for i in range(levels))
    return text.replace("T", "tensor<1xf32>") + absolute(1).replace("main", f"f{levels}")


def dense(inputs, outputs):
    x, w, y = (f"tensor<{a}x1x1x{b}xf32>" for a, b in [(1, inputs), (outputs, inputs), (1, outputs)])
    return f"""func.func @main(%x: {x}) -> {y} {{
      %w = arith.constant dense<1.0> : {w}
      %y = accel.grouped_conv %x, %w : ({x}, {w}) -> {y}
      return %y : {y}
    }}"""


PAST_A_LIMIT = {
    "elements": (absolute("65536x32768"), "", "2^31 elements"),
    "elements that wrap 64 bits": (absolute("4294967296x4294967296"), "", "2^31 elements"),
    "ops": (doubling_calls(64), "", "more than 2000000 ops"),
    "brackets": ("module {" * 201 + "}" * 201, "", "more than 200 deep"),
    "devices": (absolute(1), "devices: 1000000000", "64"),
    "cores": (absolute(1), "devices: 64\ncores_per_device: 5", "256"),
    "lanes": (absolute(1), "lanes: 512", "256"),
    "scratchpad": (absolute(1), "scratchpad: 1024 GiB", "256 MiB"),
    "DRAM": (absolute("1x256x256x256"), "dram: 64 MiB", "128 MiB would do"),
    "DRAM, by far": (absolute("1x8192x8192x16"), "", "4294967296 bytes of DRAM of device 0: its maps alone"),
    "channels": (absolute("1073741824"), "", "channels, which is more than the limit of 2^24"),
    "lines": (absolute("32768x32768x1x1"), "", "lines, which is more than the limit of 2^24"),
    "the host's memory": (dense(32768, 24576), "", "error: out of memory"),
    "instructions": (
        absolute("1x16384x16384x1"),
        "scratchpad: 1 KiB\nlanes: 4\ndram: 64 GiB",
        "instructions",
    ),
}


# The others share accel-compile's code, so they take one limit of each part of it.
CASES = [("accel-compile", name) for name in PAST_A_LIMIT]
CASES += [("accel-diff", name) for name in ("elements", "brackets", "devices")]
CASES += [("accel", name) for name in ("elements", "brackets", "devices", "DRAM", "the host's memory")]


@pytest.mark.parametrize(("tool", "name"), CASES)
def test_a_limit_is_named_within_2_gb(folder, tool, name):
    model, target, message = PAST_A_LIMIT[name]
    (folder / "model.mlir").write_text(model)
    (folder / "target.yaml").write_text(f"base: ref16\n{target}\n")
    errors = tools.run(*CAP, *COMPILERS[tool], "model.mlir", "--target=target.yaml", status=1).stderr
    assert message in errors
    assert "Traceback" not in errors
    assert not list(folder.glob("model.accel*"))


@pytest.mark.parametrize("tool", ["accel-opt", "accel-translate --isa-to-program"])
def test_the_tools_that_read_other_text_limit_its_nesting(tool):
    text = "module attributes {a.b = " + "[\n" * 100_000
    assert "more than 200 deep" in tools.run(*CAP, *tool.split(), stdin=text, status=1).stderr


@pytest.mark.parametrize("runner", [["accel-run"], [*tools.ACCEL, "run"]], ids=["accel-run", "accel"])
def test_a_run_that_runs_out_of_memory(folder, runner):
    x, y = "tensor<1x1x1x16xi8>", "tensor<1x12000x10000x16xi8>"
    model = f"""func.func @main(%x: {x}) -> {y} {{
      %s = tosa.const_shape {{values = dense<[1, 12000, 10000, 1]> : tensor<4xindex>}} : () -> !tosa.shape<4>
      %y = tosa.tile %x, %s : ({x}, !tosa.shape<4>) -> {y}
      return %y : {y}
    }}"""
    program = tools.compile_model(model, folder / "model.accel")
    np.save("x.npy", np.ones((1, 1, 1, 16), "i1"))
    errors = tools.run(*CAP, *runner, program, "--input=x.npy", "--output=y.npy", status=1).stderr
    assert len(errors.splitlines()) == 1
    assert "memory" in errors
    assert not list(folder.glob("y.*"))
