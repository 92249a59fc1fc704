"""What each target, element type, option and interface costs, on a small network and a large one."""

import ctypes
import os
from collections.abc import Iterator
from pathlib import Path

import ml_dtypes
import numpy as np

import accel

from ..ours import Program, compiled
from ..page import Blocks, milliseconds, number, table
from ..process import BenchError, best_of, fastest_call
from ..workspace import Model, Workspace

NETWORKS = ["shufflenet_v2_x1_0", "resnext50_32x4d"]
TARGETS = ["ref16", "ref16-rot", "edge16", "wide64", "ref16x4", "ref16x2x2"]
PASSES = [
    "--convert-tosa-to-accel",
    "--accel-align-groups=16",
    "--accel-pack-groups=16",
    "--accel-fold-shuffles",
    "--accel-choose-layouts",
    "--accel-partition=target=ref16x4",
    "--convert-tosa-to-accel --convert-accel-to-tosa",
    "--convert-tosa-to-accel --convert-accel-to-linalg",
]
# The input's NumPy type, and the MLIR types of the weights, the sums and the results.
ELEMENT_TYPES = {
    "i8": (np.int8, "i8", "i32", "i32"),
    "i16": (np.int16, "i8", "i48", "i48"),
    "f16": (np.float16, "f16", "f32", "f16"),
    "bf16": (ml_dtypes.bfloat16, "bf16", "f32", "bf16"),
    "f32": (np.float32, "f32", "f32", "f32"),
}
CONV_INPUT = (1, 56, 56, 128)
CONV_WEIGHTS = {"conv2d": "128x3x3x128", "depthwise_conv2d": "3x3x128x1"}


class _Array(ctypes.Structure):
    """AccelArray of accel-c/Runtime.h."""

    _fields_ = (
        ("type", ctypes.c_int),
        ("rank", ctypes.c_size_t),
        ("shape", ctypes.c_void_p),
        ("data", ctypes.c_void_p),
        ("bytes", ctypes.c_size_t),
    )


def _builds(space: Workspace, network: str) -> Iterator[tuple[str, list[float]]]:
    choices = [(f"`--target={target}`", "tosa-i8", [f"--target={target}"]) for target in TARGETS]
    choices += [
        ("`-O0`", "tosa-i8", ["-O0"]),
        ("f32, TOSA", "tosa-f32", []),
        ("f32, linalg", "linalg-f32", []),
    ]
    for title, form, options in choices:
        with compiled(space.zoo_model(network, form), *options) as program:
            yield title, [program.compilation.seconds, program.run_seconds()]


def _c_api(program: Program) -> Iterator[tuple[str, float]]:
    library = ctypes.CDLL(f"{os.environ['ACCEL_BUILD_DIR']}/lib/libAccelCAPIRuntime.so")
    library.accelSessionLoad.restype, library.accelSessionRun.restype = ctypes.c_void_p, ctypes.c_bool

    def load() -> ctypes.c_void_p:
        return ctypes.c_void_p(library.accelSessionLoad(bytes(program.path), None))

    session, x, array = load(), np.load(program.model.input), _Array()
    library.accelSessionGetInput(session, ctypes.c_size_t(0), ctypes.byref(array))
    array.data = x.ctypes.data

    def run() -> None:
        if not library.accelSessionRun(session, ctypes.byref(array), ctypes.c_size_t(1)):
            raise BenchError(f"accelSessionRun fails on {program.model.source}")

    yield "C: `accelSessionLoad`", fastest_call(lambda: library.accelSessionDestroy(load()))
    yield "C: `accelSessionRun`", fastest_call(run)
    library.accelSessionDestroy(session)


def _python(program: Program) -> Iterator[tuple[str, float]]:
    loaded, x = accel.Program.load(program.path, threads=1), np.load(program.model.input)
    yield "Python: `accel.compile`", fastest_call(lambda: accel.compile(program.model.source))
    yield "Python: `Program.load`", fastest_call(lambda: accel.Program.load(program.path))
    yield "Python: a call", fastest_call(lambda: loaded(x))
    yield "Python: `Program.stats`", fastest_call(lambda: loaded.stats)


def _interfaces(space: Workspace, network: str) -> Iterator[tuple[str, float]]:
    model = space.zoo_model(network)
    with compiled(model) as program:
        values = [f"--input={model.input}", "--threads=1"]
        runs = {
            "--timing-only": ["--timing-only"],
            "--input": values,
            "--input --check": [*values, "--check"],
        }
        for kind in ("stats", "trace", "report"):
            runs[f"--timing-only --{kind}"] = ["--timing-only", f"--{kind}={program.beside(kind)}"]
        for title, options in runs.items():
            yield f"`accel-run {title}`", best_of(3, "accel-run", program.path, *options).seconds
        yield from _c_api(program)
        yield from _python(program)
        for passes in ["", *PASSES]:
            usage = best_of(1, "accel-opt", model.source, *passes.split(), "-o", program.beside("out.mlir"))
            yield f"`accel-opt {passes}`" if passes else "`accel-opt`, no pass", usage.seconds


def _conv_model(space: Workspace, op: str, element: str) -> Model:
    """One 3x3 conv, in one element type."""
    dtype, weight, total, result = ELEMENT_TYPES[element]
    x, y = (f"tensor<{'x'.join(map(str, CONV_INPUT))}x{name}>" for name in (element, result))
    types = [
        f"tensor<{t}>" for t in (f"{CONV_WEIGHTS[op]}x{weight}", f"1x{result}", f"1x{element}", f"1x{weight}")
    ]
    values = ["1", "1", "0", "0"] if element.startswith("i") else ["1.0", "1.0", "0.0", "0.0"]
    lines = [
        f"func.func @main(%x: {x}) -> {y} {{",
        *(
            f'%{i} = "tosa.const"() <{{values = dense<{value}> : {t}}}> : () -> {t}'
            for i, (value, t) in enumerate(zip(values, types, strict=True))
        ),
        f"%y = tosa.{op} %x, %0, %1, %2, %3 {{acc_type = {total}, pad = array<i64: 1, 1, 1, 1>,",
        f"  stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}} : ({x}, {', '.join(types)}) -> {y}",
        f"return %y : {y}",
        "}",
    ]

    def write(folder: Path) -> None:
        folder.mkdir()
        Model(folder).source.write_text("\n".join(lines))
        np.save(Model(folder).input, np.random.default_rng(0).normal(0, 20, CONV_INPUT).astype(dtype))

    return Model(space.file(f"convs/{op}-{element}", write))


def _element_types(space: Workspace) -> str:
    def rate(op: str, element: str) -> float:
        with compiled(_conv_model(space, op, element)) as program:
            return float(program.stats("--timing-only")["useful_macs"]) / program.run_seconds()

    rows = {element: [rate(op, element) for op in CONV_WEIGHTS] for element in ELEMENT_TYPES}
    return table("Type", [number(f"`{op}`, GMAC/s", 1e9) for op in CONV_WEIGHTS], rows)


def measure(space: Workspace) -> Blocks:
    networks = [network for network in NETWORKS if network in space.networks] or space.networks
    builds: dict[str, list[float]] = {}
    interfaces: dict[str, list[float]] = {}
    for network in networks:
        for title, cells in _builds(space, network):
            builds.setdefault(title, []).extend(cells)
        for title, seconds in _interfaces(space, network):
            interfaces.setdefault(title, []).append(seconds)
    columns = [milliseconds(title) for network in networks for title in (f"Compiling {network}", "A run")]
    yield "targets", table("Program", columns, builds)
    yield "types", _element_types(space)
    yield "interfaces", table("Interface", list(map(milliseconds, networks)), interfaces)
