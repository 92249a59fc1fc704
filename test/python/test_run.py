"""accel-run and the runtime's C API, on the programs of docs/isa.md."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest

from support import pages
from support.assembly import assemble, passthrough, sample
from support.tools import run, run_c, run_program

RANDOM = np.random.default_rng(7)
X = RANDOM.integers(-128, 128, (1, 10, 10, 16), np.int8)
W = RANDOM.integers(-128, 128, (3, 3, 16, 16), np.int8)
CONV = ("accel-run", "conv.accel", "--input=x.npy", "--input=w.npy")


def conv_sums(x, w):
    padded = np.pad(x.astype(np.int32), [(0, 0), (1, 1), (1, 1), (0, 0)])
    return sum(padded[:, i : i + 10, j : j + 10] @ w[i, j] for i in range(3) for j in range(3))


def conv(x, w):
    return np.clip((conv_sums(x, w) + 512) >> 10, -128, 127).astype(np.int8)


def readmemh(path):
    """The byte at each address that the file sets."""
    memory, address = {}, 0
    for word in re.sub("//.*", "", path.read_text()).split():
        if word.startswith("@"):
            address = int(word[1:], 16)
        else:
            memory[address] = int(word, 16)
            address += 1
    return memory


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assemble(sample("isa.md", "conv.mlir"), "conv.accel")
    np.save("x.npy", X)
    np.save("w.npy", W)
    return tmp_path


def test_the_conv_by_hand():
    (y,), stats = run_program("conv.accel", [X, W], "--check")
    np.testing.assert_array_equal(y, conv(X, W), strict=True)
    assert stats["cycles"] == 1585
    assert stats["useful_macs"] == 230400
    assert stats["dram_bytes"] == 249 * 16 + 1600
    assert stats["run_seconds"] > 0


@pytest.mark.parametrize("threads", [1, 2])
def test_the_exchange_by_hand(threads):
    a, b = RANDOM.integers(-128, 128, (2, 1, 1, 100, 16), np.int8)
    program = assemble(sample("isa.md", "exchange.mlir"), "exchange.accel")
    (total, most), stats = run_program(program, [a, b], f"--threads={threads}", outputs=2)
    np.testing.assert_array_equal(total, np.clip(a.astype(int) + b, -128, 127))
    np.testing.assert_array_equal(most, np.maximum(a, b))
    assert (stats["cycles"], stats["link_bytes"]) == (1354, 3200)


def test_the_commands_of_the_isa_page(folder):
    (folder / "conv.mlir").write_text(sample("isa.md", "conv.mlir"))
    (folder / "conv.accel").unlink()
    assert "accel_isa.matmul" in pages.run_shell(pages.blocks("docs/isa.md", "sh"), folder)
    np.testing.assert_array_equal(np.load("y.npy"), conv(X, W))


def test_the_commands_of_the_pages_on_running(folder):
    for page in ("docs/running.md", "docs/golden-model.md"):
        pages.run_shell(pages.blocks(page, "sh"), folder)
    np.testing.assert_array_equal(np.load("y.npy"), conv(X, W))
    np.testing.assert_array_equal(np.load("sums.npy").view(np.int32), conv_sums(X, W).ravel())
    assert readmemh(folder / "writes.device0.dram.hex") == dict(enumerate(conv(X, W).tobytes(), 4096))


def test_a_version_1_file_still_runs():
    (y,), stats = run_program(Path(__file__).parent / "data/conv-v1.accel", [X, W], "--check")
    np.testing.assert_array_equal(y, conv(X, W))
    assert stats["cycles"] == 1585


def test_overwritten_weights_are_used():
    """Between two matmuls, the first 16 pixels of the map replace the first tile."""
    text = sample("isa.md", "conv.mlir")
    matmul = re.search(r"accel_isa\.matmul.*?layer 0", text, re.DOTALL)[0]
    copy = """accel_isa.elementwise(output = {address = 1600, row_stride = 16}, block = {rows = 16},
                                    inputs = [{operand = {row_stride = 16}}])"""
    program = assemble(text.replace(matmul, f"{matmul} {copy} {matmul}"), "twice.accel")
    changed = W.copy()
    changed[0, 0] = X.reshape(100, 16)[:16]
    np.testing.assert_array_equal(run_program(program, [X, W]).outputs[0], conv(X, changed))


def test_a_deadlock_is_reported():
    text = sample("isa.md", "exchange.mlir").replace("output = {address = 1600, ", "output = {")
    text = re.sub(r"( *accel_isa\.send.*\n)( *accel_isa\.receive.*\n)", r"\2\1", text)
    error = run("accel-run", assemble(text, "stuck.accel"), "--timing-only", status=1).stderr
    assert "core 0: instruction 1 (receive) waits for core 1 to send" in error
    assert "core 1: instruction 1 (receive) waits for core 0 to send" in error


@pytest.mark.parametrize("threads", [1, 2])
def test_a_multiple_of_the_batch(threads):
    xs = RANDOM.integers(-128, 128, (70, *X.shape), np.int8)
    ws = RANDOM.integers(-128, 128, (70, *W.shape), np.int8)
    (y,), stats = run_program("conv.accel", [np.vstack(xs), np.vstack(ws)], f"--threads={threads}")
    np.testing.assert_array_equal(y, np.vstack([conv(x, w) for x, w in zip(xs, ws, strict=True)]))
    assert stats["cycles"] == 1585


def test_a_batch_shares_scalar_inputs():
    program = assemble(passthrough(("i32", [2]), ("f32", [])), "pair.accel")
    first, second = run_program(program, [np.arange(6, dtype=np.int32), np.float32(2)], outputs=2).outputs
    assert (first.tolist(), second.tolist()) == ([0, 1, 2, 3, 4, 5], [2, 2, 2])


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (X.astype(np.uint8), "wrong type: it is 1x10x10x16xu8, but the program takes 1x10x10x16xi8"),
        (X[:, :9], "input 0 has the wrong shape: it is 1x9x10x16xi8"),
        (X[:0], "it is 0x10x10x16xi8"),
        (X[0], "add the batch axis"),
        (X.transpose(0, 3, 1, 2), "NCHW"),
        (np.vstack([X, X]), "input 1 holds 1 times the compiled batch, but those before it hold 2"),
    ],
)
def test_a_wrong_input(x, message):
    np.save("x.npy", x)
    assert message in run(*CONV, "--output=y.npy", status=1).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--input=x.npy"], "takes 2 inputs (1x10x10x16xi8, 3x3x16x16xi8), but was given 3"),
        (["--output=y.npy", "--output=z.npy"], "one --output for each"),
        (["--output=y.npy", "--trace=missing/trace.json"], "cannot write 'missing/trace.json'"),
        (["--output=y.npy", "--timing-only"], "computes no values"),
        (["--repeat=0"], "1 or more"),
        (["--stop-after=4", "--write-log=log"], "has no instruction 0:0:4"),
        (["--dump=scratchpad:524280:16=a.bin"], "lie outside"),
        (["--dump=dram:0:99999999999999=a.bin"], "lie outside"),
        (["--dump=1:dram:0:16=a.bin"], "there is no core 1"),
        (["--preload=sram:0=x.npy"], "expected [CORE:]MEMORY:ADDRESS"),
        (["--preload=accumulators:65000=x.npy"], "lie outside"),
    ],
)
def test_a_failure_leaves_no_file(options, message):
    assert message in run(*CONV, "--stats=stats.json", *options, status=1).stderr
    assert sorted(os.listdir()) == ["conv.accel", "w.npy", "x.npy"]


def test_the_summary_and_the_trace(folder):
    summary = run("accel-run", "conv.accel", "--timing-only", "--trace=trace.json").stdout
    assert "1,585 on ref16" in summary
    assert "56.8%" in summary
    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    spans = [(event["cat"], event["ts"], event["dur"]) for event in events if event["ph"] == "X"]
    assert spans == [("load", 0, 249), ("matrix", 349, 900), ("drain", 1281, 100), ("store", 1385, 100)]


def test_stopping_and_dumping(folder):
    dumps = ["--dump=accumulators:0:6400=sums.npy", "--dump=0:scratchpad:0x1000:1600=result.bin"]
    run(*CONV, "--stop-after=1", "--prefill=127", *dumps)
    np.testing.assert_array_equal(np.load("sums.npy").view(np.int32), conv_sums(X, W).ravel())
    assert (folder / "result.bin").read_bytes() == b"\x7f" * 1600


@pytest.mark.parametrize("kind", ["npy", "hex", "bin"])
def test_a_dump_can_be_preloaded(kind):
    run(*CONV, f"--dump=dram:1600:2304=tiles.{kind}")
    (y,), _ = run_program("conv.accel", [X, W * 0], f"--preload=dram:1600=tiles.{kind}", "--check")
    np.testing.assert_array_equal(y, conv(X, W))


def test_a_preload_may_have_what_readmemh_allows(folder):
    (folder / "bytes.hex").write_text("/* two\n lines */ 0_1 // one\n@2 f_f /**/ 03\n")
    run(*CONV, "--prefill=9", "--preload=scratchpad:20000=bytes.hex", "--dump=scratchpad:20000:4=bytes.bin")
    assert list((folder / "bytes.bin").read_bytes()) == [1, 9, 255, 3]


def test_the_write_log(folder):
    run(*CONV, "--write-log=log")
    assert readmemh(folder / "log.device0.dram.hex") == dict(enumerate(conv(X, W).tobytes(), 4096))
    assert readmemh(folder / "log.core0.accumulators.hex") == dict(enumerate(conv_sums(X, W).tobytes()))
    comments = re.findall("// .*", (folder / "log.core0.scratchpad.hex").read_text())
    assert comments == ["// 0:0:0 load", "// 0:0:2 drain"]


def test_stepping_from_c(folder):
    (folder / "step.c").write_text(sample("golden-model.md", "step.c"))
    steps = re.findall(r"at (\d+); the first sum is (\d+)", run_c("step.c"))
    assert steps == [("349", "0"), ("1281", "64"), ("1385", "64"), ("1585", "64")]


def test_the_rest_of_the_c_api():
    assert json.loads(run_c(Path(__file__).parent / "data/runtime_api.c"))["cycles"] == 1585


def test_the_targets_page(folder):
    example, listing = pages.blocks("docs/targets.md", "yaml")
    assert pages.run_shell(pages.blocks("docs/targets.md", "sh"), folder) == listing
    (folder / "robot.yaml").write_text(example)
    printed = run("accel-run", "--print-target=robot.yaml").stdout
    assert "name: robot" in printed
    assert "devices: [{}, {clock: 400 MHz, scratchpad: 384 KiB}, {clock: 400 MHz, " in printed


def host_program(body):
    """A program whose one host call takes %x to %y, both of four floats."""
    source = f"func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {{ {body} return %y : tensor<4xf32> }}"
    tensor = "accel_isa.tensor(type = f32, shape = [4])"
    phase = f'accel_isa.phase {{ accel_isa.host_call(source = "{source}", inputs = [0], outputs = [1]) }}'
    text = f"accel_isa.program(inputs = [0], outputs = [1], host_ops = 1) {{ {tensor} {tensor} {phase} }}"
    return assemble(text, "host.accel")


def test_a_host_call_runs_for_each_of_a_batch():
    program = host_program("%y = tosa.abs %x : (tensor<4xf32>) -> tensor<4xf32>")
    x = RANDOM.normal(size=40).astype(np.float32)
    (y,), stats = run_program(program, [x], "--threads=2")
    np.testing.assert_array_equal(y, np.abs(x))
    assert (stats["cycles"], stats["host_ops"]) == (0, 1)


def test_a_bad_host_call_is_named_but_does_not_stop_timing():
    program = host_program("nonsense")
    np.save("x.npy", np.zeros(4, np.float32))
    assert "phase 0, host step 0 (host_call): " in run("accel-run", program, "--input=x.npy", status=1).stderr
    run("accel-run", program, "--timing-only")
