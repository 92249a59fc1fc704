"""Ways to find what a model costs on another compiler's back end."""

from __future__ import annotations

import csv
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any, TypeAlias

import numpy as np

from .. import _native
from ..frontends.model import require
from ..frontends.tosa_file import find_program, to_flatbuffer

Measure: TypeAlias = Callable[[bytes], float]
"""From MLIR in generic form to its cost, in any unit. It raises `MeasureError` if the back end refuses it."""


class MeasureError(_native.AccelError):
    """A back end does not take a model."""


def _words(options: str | Sequence[str]) -> list[str]:
    return shlex.split(options) if isinstance(options, str) else list(options)


def _run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        lines = (done.stdout + done.stderr).strip().splitlines() or [f"status {done.returncode}"]
        start = next((at for at, line in enumerate(lines) if "error" in line.lower()), len(lines) - 1)
        # A line that ends in a colon leaves the reason to the next ones.
        reason = " ".join(
            map(str.strip, lines[start : start + (4 if lines[start].rstrip().endswith(":") else 1)])
        )
        raise MeasureError(f"{Path(command[0]).name} fails: {reason[:300]}")
    return done.stdout


class Vela:
    """The cycles that Arm's Vela estimates, given its options."""

    unit = "cycles"
    OPTIONS = MappingProxyType(
        {
            name: f"--config=Arm/vela.ini --accelerator-config={npu} "
            f"--system-config={system} --memory-mode={memory}"
            for name, npu, system, memory in [
                ("ethos-u85", "ethos-u85-512", "Ethos_U85_SYS_DRAM_Mid", "Dedicated_Sram_384KB"),
                ("ethos-u85-sram", "ethos-u85-512", "Ethos_U85_SYS_DRAM_Mid", "Shared_Sram"),
                ("ethos-u55", "ethos-u55-256", "Ethos_U55_High_End_Embedded", "Shared_Sram"),
            ]
        }
    )
    """Those to which each built-in profile is fitted."""

    def __init__(self, options: str | Sequence[str] = ()) -> None:
        self._command = [find_program("vela", "vela"), *_words(options)]

    def __call__(self, text: bytes) -> float:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.tosa")
            try:
                model.write_bytes(to_flatbuffer(text, "the model"))
            except _native.CompileError as error:
                raise MeasureError(str(error).partition("error: ")[2]) from None
            return self.of_file(model)

    def of_file(self, model: Path) -> float:
        """For a `.tosa` or a `.tflite` file. Ops that Vela leaves to the CPU count for nothing."""
        flags = ["--verbose-performance", *["--output-format=raw"] * (model.suffix == ".tosa")]
        with tempfile.TemporaryDirectory() as folder:
            _run(*self._command, model.absolute(), *flags, f"--output-dir={folder}")
            for summary in Path(folder).glob("*_summary_*.csv"):
                if cycles := int(next(csv.DictReader(summary.read_text().splitlines()))["cycles_total"]):
                    return cycles
        raise MeasureError("vela writes no estimate")


class Iree:
    """The microseconds that IREE's code takes on one thread of this computer, at best of `runs`."""

    unit = "microseconds"
    FLAGS = (
        "--iree-hal-target-device=local",
        "--iree-hal-local-target-device-backends=llvm-cpu",
        "--iree-llvmcpu-target-cpu=host",
        "--iree-opt-level=O3",
    )

    def __init__(self, flags: str | Sequence[str] = (), runs: int = 15) -> None:
        self._runtime, self._runs = require("iree.runtime", "iree"), runs
        self._command = [find_program("iree-compile", "iree"), *(_words(flags) or self.FLAGS)]

    def load(self, text: bytes) -> Any:
        """Compile a model, and give its function."""
        with tempfile.TemporaryDirectory() as folder:
            model, module = Path(folder, "model.mlir"), Path(folder, "model.vmfb")
            model.write_bytes(text)
            _run(*self._command, model, "-o", module)
            return self._runtime.load_vm_flatbuffer(module.read_bytes(), driver="local-sync")[
                _header(text)["name"].decode()
            ]

    def __call__(self, text: bytes) -> float:
        kinds = {"f": "float", "i": "int", "ui": "uint", "bf": "bfloat"}
        inputs = [
            np.ones(
                [int(size) for size in sizes.split("x")[:-1]], bool if bits == "1" else kinds[kind] + bits
            )
            for sizes, kind, bits in re.findall(
                r"tensor<((?:\d+x)*)(bf|f|i|ui)(\d+)>", _header(text)["inputs"].decode()
            )
        ]
        function, seconds = self.load(text), []
        for _ in range(self._runs):
            start = time.perf_counter()
            function(*inputs)
            seconds.append(time.perf_counter() - start)
        return 1e6 * min(seconds)


def _header(text: bytes) -> re.Match[bytes]:
    if header := re.search(rb'function_type = \((?P<inputs>.*?)\) ->.*sym_name = "(?P<name>.*?)"', text):
        return header
    raise MeasureError("the model has no function in generic form")


class Command:
    """The last number that a command prints. Its last argument is added: a file with the model."""

    def __init__(self, command: str | Sequence[str]) -> None:
        self._command = _words(command)

    def __call__(self, text: bytes) -> float:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.mlir")
            model.write_bytes(text)
            numbers = re.findall(r"\d+(?:\.\d+)?(?:[eE][-+]?\d+)?", _run(*self._command, model))
        if not numbers:
            raise MeasureError(f"{self._command[0]} prints no number")
        return float(numbers[-1])
