"""Runs the tools of the build tree."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

ROOT = Path(__file__).parents[3]
BUILD = Path(os.environ.get("ACCEL_BUILD_DIR", ROOT / "build")).resolve()
LLVM = Path(os.environ.get("LLVM_ROOT", "/usr/lib/llvm-22"))
PATH = os.pathsep.join([str(BUILD / "bin"), str(LLVM / "bin"), os.environ["PATH"]])
ACCEL = (sys.executable, "-m", "accel")  # The package's command.


def run(*command, stdin=None, status=0, cwd=None):
    """Run a tool of ours or of LLVM by name, and require its exit status. The streams are text."""
    words = [str(word) for word in command]
    env = os.environ | {"PATH": PATH}
    result = subprocess.run(words, input=stdin, capture_output=True, text=True, cwd=cwd, env=env)
    assert result.returncode == status, f"{words} exited with {result.returncode}:\n{result.stderr[:4000]}"
    return result


def source(model):
    """The MLIR text of `model`, which is text or a Path."""
    return model.read_text() if isinstance(model, Path) else model


def opt(model, *passes):
    """What accel-opt prints."""
    return run("accel-opt", *passes, stdin=source(model)).stdout


def compile_model(model, program, *options):
    """Compile `model`, which is text or a Path, into the file `program`, and return that."""
    if not isinstance(model, Path):
        text, model = model, program.with_suffix(".mlir")
        model.write_text(text)
    run("accel-compile", model, "-o", program, *options)
    return program


class Result(NamedTuple):
    outputs: list
    stats: dict


def run_program(program, inputs, *options, outputs=1):
    """Run a compiled program on arrays. `outputs` is the number of its results."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = [folder / f"input{i}.npy" for i in range(len(inputs))]
        results = [folder / f"output{i}.npy" for i in range(outputs)]
        for path, array in zip(sources, inputs, strict=True):
            np.save(path, np.asarray(array, order="C"))
        files = [f"--input={path}" for path in sources] + [f"--output={path}" for path in results]
        run("accel-run", program, *files, f"--stats={folder}/stats.json", *options)
        return Result([np.load(path) for path in results], json.loads((folder / "stats.json").read_text()))


def compile_and_run(model, inputs, *options, outputs=1, run_options=("--check",)):
    """Compile `model` with `options`, and run it."""
    with tempfile.TemporaryDirectory() as folder:
        program = compile_model(model, Path(folder) / "model.accel", *options)
        return run_program(program, inputs, *run_options, outputs=outputs)


def compile_and_time(model, *options):
    """The statistics of `model` compiled with `options`, without computing values."""
    return compile_and_run(model, [], *options, outputs=0, run_options=["--timing-only"]).stats


def run_c(source, folder=None):
    """Build a C file on the runtime's library, and give what it prints."""
    library = [f"-L{BUILD}/lib", f"-Wl,-rpath,{BUILD}/lib", "-lAccelCAPIRuntime"]
    run(
        "cc", "-std=c11", "-Wall", "-Werror", f"-I{ROOT}/include", source, *library, "-o", "bench", cwd=folder
    )
    return run("./bench", cwd=folder).stdout
