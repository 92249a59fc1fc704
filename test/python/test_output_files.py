"""What the tools write is whole or absent, repeatable, and keeps users' text as it is."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import accel
from support import tools
from support.models import zoo_model
from support.tosa import absolute

MODEL = tools.ROOT / "tools/demo/digits.mlir"
RUNNERS = {"accel-run": [tools.BUILD / "bin/accel-run"], "accel": [*tools.ACCEL, "run"]}
WRITERS = {
    "accel-compile": ["accel-compile", MODEL, "-o"],
    "accel-compile as text": ["accel-compile", MODEL, "--emit=isa", "-o"],
    "accel-opt": ["accel-opt", MODEL, "-o"],
    "accel-translate": ["accel-translate", "--isa-reference", "-o"],
    "accel-run": ["accel-run", Path(__file__).parent / "data/conv-v1.accel", "--timing-only", "--report"],
    "accel": [*tools.ACCEL, "compile", MODEL, "-o"],
}
# As on a full disk, a write fails; the signal that a limit on size also sends is held back.
FULL_DISK = ["env", "--block-signal=XFSZ", "prlimit", "--fsize=1000"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("tool", WRITERS)
def test_a_full_disk_keeps_the_old_file(folder, tool):
    (folder / "output").write_text("old")
    assert "output': File too large" in tools.run(*FULL_DISK, *WRITERS[tool], "output", status=1).stderr
    assert os.listdir() == ["output"]
    assert (folder / "output").read_text() == "old"


def test_a_model_with_an_error_keeps_the_old_file(folder):
    (folder / "output").write_text("old")
    tools.run("accel-opt", "-o", "output", stdin="nonsense", status=1)
    assert (folder / "output").read_text() == "old"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda stop: stop.name)
@pytest.mark.parametrize("tool", RUNNERS)
def test_a_signal_while_writing_leaves_no_output(folder, tool, stop):
    """The last file is a pipe that nothing opens, so the run stays halfway through its files."""
    program = tools.compile_model(absolute(5), folder / "model.accel")
    np.save("x.npy", np.ones(5, "f4"))
    os.mkfifo("report")
    files = ["--input=x.npy", "--output=y.npy", "--stats=y.json", "--report=report"]
    command = ["env", "--default-signal=INT", *RUNNERS[tool], program, *files]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while process.poll() is None and sum(path.stat().st_size > 0 for path in folder.glob("y.*")) < 2:
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.stderr.read() == b""
    assert process.returncode == -stop
    assert {path.suffix for path in folder.glob("y.*")} == ({".tmp"} if stop == signal.SIGKILL else set())


def test_saving_leaves_python_its_signals():
    seen = []
    before = signal.signal(signal.SIGUSR1, lambda *_: seen.append(True))
    try:
        accel.compile(absolute(5)).save("model.accel")
        signal.raise_signal(signal.SIGUSR1)
    finally:
        signal.signal(signal.SIGUSR1, before)
    assert seen


def test_a_file_that_is_replaced_keeps_its_link_and_its_permissions(folder):
    (folder / "private").touch(0o600)
    (folder / "link").symlink_to("private")
    tools.run(*WRITERS["accel-compile"], "link")
    assert (folder / "link").is_symlink()
    assert (folder / "private").stat().st_mode & 0o777 == 0o600
    assert accel.Program.load("private").inputs


def test_two_outputs_cannot_share_a_file():
    assert "two outputs" in tools.run(*WRITERS["accel-run"], "same", "--stats=same", status=1).stderr
    assert not os.listdir()


@pytest.mark.parametrize("name", ["100% a=b", "größe 😀", os.fsdecode(b"gr\xf6\xdfe")], ids=ascii)
def test_a_path_may_have_any_name(folder, name):
    (folder / name).mkdir()
    model, target, output = (folder / name / file for file in ("model.mlir", "chip.yaml", "output"))
    model.write_text(absolute(5))
    target.write_text("lanes: 8")
    tools.run("accel-compile", model, f"--target={target}", "--baseline", "-o", output)
    accel.compile(model, target=target).save(output.with_name("saved"))
    assert output.with_name("saved").read_bytes() == output.read_bytes()
    with pytest.raises(accel.AccelError, match="neither built in"):
        accel.compile(model, target=target.with_name("absent"))


@pytest.mark.parametrize(
    "name", [b'a "b" \\ \n \x1b[31m', b"</script><!--", "größe 😀".encode(), b"gr\xf6\xdfe"], ids=ascii
)
def test_the_names_of_a_layer_and_a_target_stay_text(name):
    """test_report.py has the report in a browser, and test_sweep.py has CSV."""
    text, escaped = name.decode(errors="replace"), "".join(f"\\{byte:02X}" for byte in name)
    model = absolute(5).replace("\nreturn", f' loc("{escaped}")\nreturn')
    program = accel.compile(model, target={"name": text})
    assert (program.stats["target"], program.stats["layers"][0]["name"]) == (text, text)
    assert {event["name"] for event in json.loads(program.trace())["traceEvents"] if "dur" in event} == {text}
    assert program.report().count("<") == accel.compile(absolute(5)).report().count("<")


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


@pytest.mark.parametrize(
    "command",
    [
        ["accel-compile", "m.mlir", "-o", "./m.mlir"],
        ["accel-run", "p.accel", "--timing-only", "--report=p.accel"],
        ["accel-run", "p.accel", "--input=x.npy", "--output=x.npy"],
        [*tools.ACCEL, "compile", "m.mlir", "-o", "m.mlir"],
    ],
)
def test_an_output_does_not_replace_an_input(folder, command):
    tools.compile_model(absolute("3"), folder / "m.accel").rename("p.accel")
    np.save("x.npy", np.float32([-1, 2, 3]))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "input" in tools.run(*command, status=1).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_limits_of_the_shell_are_not_called_bugs(folder):
    assert (
        "File too large"
        in tools.run("prlimit", "--fsize=1000", *WRITERS["accel-compile"], "p", status=1).stderr
    )
    full = tools.run("sh", "-c", "accel-run --print-target=ref16 > /dev/full", status=1).stderr
    assert full == "accel-run: error: cannot write to standard output: No space left on device\n"
    tools.compile_model(MODEL, folder / "p")
    endless = ["accel-run", "p", f"--input={MODEL.parent}/images.npy", f"--repeat={2**30}"]
    assert (
        tools.run("prlimit", "--cpu=1:9", *endless, status=1).stderr
        == "error: the limit on processor time has been reached\n"
    )
