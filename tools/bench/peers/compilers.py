"""Compilers, from process start: stock MLIR with Clang, IREE and Vela."""

import csv
import math
import tempfile
from pathlib import Path
from typing import NamedTuple

from ..page import AtLeast
from ..process import best_of, run
from ..workspace import Workspace

# The shortest road from TOSA to loops: no tiling, no vectorisation and no freeing of buffers.
STOCK_PIPELINE = (
    "builtin.module(func.func(tosa-to-linalg-named, canonicalize, tosa-to-linalg,"
    " tosa-to-arith{include-apply-rescale}, tosa-to-tensor, linalg-fuse-elementwise-ops, canonicalize, cse),"
    " one-shot-bufferize{bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map},"
    " convert-linalg-to-loops, expand-strided-metadata, lower-affine, canonicalize, cse, convert-scf-to-cf,"
    " convert-to-llvm, reconcile-unrealized-casts)"
)
STOCK_CPU_LIMIT = 30  # Seconds, after which it is stopped.
IREE_OPTIONS = [
    "--iree-hal-target-device=local",
    "--iree-hal-local-target-device-backends=llvm-cpu",
    "--iree-llvmcpu-target-cpu=host",
]
VELA_RUNS = 3
VELA_OPTIONS = [
    "--accelerator-config=ethos-u65-256",
    "--config=Arm/vela.ini",
    "--system-config=Ethos_U65_High_End",
    "--memory-mode=Dedicated_Sram",
]


class VelaResult(NamedTuple):
    seconds: float
    cycles: float


def stock_cpu_seconds(space: Workspace, network: str) -> float:
    source = space.zoo_model(network).source
    steps: list[list[str | Path]] = [
        ["mlir-opt", source, f"--pass-pipeline={STOCK_PIPELINE}", "--emit-bytecode", "-o", "model.mlirbc"],
        ["mlir-translate", "--mlir-to-llvmir", "model.mlirbc", "-o", "model.ll"],
        ["clang", "-O2", "-c", "model.ll"],
    ]

    def measure() -> tuple[float, bool]:
        total = 0.0
        with tempfile.TemporaryDirectory() as folder:
            for step in steps:
                usage = run(*step, cwd=Path(folder), cpu_limit=max(1, math.ceil(STOCK_CPU_LIMIT - total)))
                total += usage.cpu_seconds
                if usage.stopped:
                    break
        return total, usage.stopped

    seconds, stopped = space.figure("stock", network, measure)
    return AtLeast(seconds) if stopped else seconds


def iree_cpu_seconds(space: Workspace, network: str) -> float:
    def measure() -> float:
        with tempfile.TemporaryDirectory() as folder:
            # IREE has a newer MLIR, which reads MLIR 22's TOSA only in the generic form.
            source = Path(folder, "generic.mlir")
            run("mlir-opt", space.zoo_model(network).source, "--mlir-print-op-generic", "-o", source)
            return run("iree-compile", source, *IREE_OPTIONS, "-o", source.with_suffix(".vmfb")).cpu_seconds

    return space.figure("iree", network, measure)


def vela(space: Workspace, model: Path) -> VelaResult:
    def measure() -> VelaResult:
        with tempfile.TemporaryDirectory() as folder:
            usage = best_of(VELA_RUNS, space.vela, model, *VELA_OPTIONS, f"--output-dir={folder}")
            (summary,) = Path(folder).glob("*_summary_*.csv")
            (row,) = csv.DictReader(summary.read_text().splitlines())
        return VelaResult(usage.seconds, float(row["cycles_total"]))

    return VelaResult(*space.figure("vela", model.stem, measure))
