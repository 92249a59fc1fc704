"""Limits are refused by name in little memory, outputs are whole or absent, and compiling is repeatable."""

import os
import resource
import signal
import subprocess
import time

import numpy as np
import pytest

from support import tools
from support.models import zoo_model

COMPILE = tools.BUILD / "bin/accel-compile"


def capped(limit, value):
    """For `preexec_fn`."""

    def apply():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
        resource.setrlimit(limit, (value, value))

    return apply


def absolute(shape):
    tensor = f"tensor<{shape}xf32>"
    return "func.func @main(%x: T) -> T {\n%y = tosa.abs %x : (T) -> T\nreturn %y : T\n}".replace("T", tensor)


def doubling_calls(levels):
    body = "func.func @f{0}(%x: T) -> T {{\n%y = call @f{1}(%x) : (T) -> T\n%z = call @f{1}(%y) : (T) -> T\n"
    text = "".join(body.format(i, i + 1) + "return %z : T\n}\n" for i in range(levels))
    return text.replace("T", "tensor<1xf32>") + absolute(1).replace("main", f"f{levels}")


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
    "instructions": (
        absolute("1x16384x16384x1"),
        "scratchpad: 1 KiB\nlanes: 4\ndram: 64 GiB",
        "instructions",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_limit_is_named_within_2_gb(tmp_path, name):
    model, target, message = PAST_A_LIMIT[name]
    (tmp_path / "model.mlir").write_text(model)
    (tmp_path / "target.yaml").write_text(f"base: ref16\n{target}\n")
    result = subprocess.run(
        [COMPILE, "model.mlir", "--target=target.yaml", "-o", "model.accel"],
        cwd=tmp_path,
        preexec_fn=capped(resource.RLIMIT_AS, 2 * 10**9),
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1, result.stderr[:2000]
    assert message in result.stderr
    assert not (tmp_path / "model.accel").exists()


@pytest.mark.parametrize("emit", ["program", "accel", "isa"])
def test_a_full_disk_keeps_the_old_program(tmp_path, emit):
    output = tmp_path / "output"
    output.write_text("old")
    command = [COMPILE, zoo_model("groups_of_24").path, f"--emit={emit}", "-o", output]
    result = subprocess.run(
        command, preexec_fn=capped(resource.RLIMIT_FSIZE, 1000), capture_output=True, text=True
    )
    assert result.returncode == 1
    assert "File too large" in result.stderr
    assert os.listdir(tmp_path) == ["output"]
    assert output.read_text() == "old"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_signal_while_writing_leaves_no_output(tmp_path, stop):
    """The last file is a pipe that nothing opens, so the run stays halfway through its files."""
    program = tools.compile_model(absolute(5), tmp_path / "model.accel")
    np.save(tmp_path / "x.npy", np.ones(5, "f4"))
    os.mkfifo(tmp_path / "report")
    files = ["--input=x.npy", "--output=y.npy", "--stats=y.json", "--report=report"]
    with subprocess.Popen(
        [tools.BUILD / "bin/accel-run", program, *files],
        cwd=tmp_path,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.poll() is None and sum(path.stat().st_size > 0 for path in tmp_path.glob("y.*")) < 2:
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == -stop
    assert {path.suffix for path in tmp_path.glob("y.*")} == ({".tmp"} if stop == signal.SIGKILL else set())


@pytest.mark.parametrize(
    ("name", "form", "target"),
    [
        ("shuffles_in_conflict", "linalg-f32", "ref16-rot"),
        ("groups_with_squeeze_excite", "tosa-i8", "ref16x2x2"),
        ("shufflenet_v2_x1_0", "tosa-i8", "ref16x4"),
    ],
)
def test_the_same_input_gives_the_same_bytes(tmp_path, monkeypatch, name, form, target):
    """Each process has other addresses, and other bytes in fresh memory."""
    programs = set()
    for fill in (1, 170):
        monkeypatch.setenv("MALLOC_PERTURB_", str(fill))
        path = tools.compile_model(
            zoo_model(name, form).path, tmp_path / f"{fill}.accel", f"--target={target}"
        )
        programs.add(path.read_bytes())
    assert len(programs) == 1
