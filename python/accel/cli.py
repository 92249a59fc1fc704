"""The `accel` command, and the launchers of the native tools."""

from __future__ import annotations

import argparse
import io
import json
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import ml_dtypes
import numpy as np
from numpy.typing import NDArray

from . import _native
from .compiler import compile
from .program import Program


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(1, f"{self.format_usage()}error: {message}\n")


def _parser() -> argparse.ArgumentParser:
    shared = _Parser(add_help=False)
    shared.add_argument("model", type=Path, help="a .mlir, .tflite or .onnx file, or a compiled .accel")
    shared.add_argument("--target", help="a built-in target, or a target file (default: ref16)")
    shared.add_argument("-O0", dest="optimize", action="store_const", const=False, help="as published")
    shared.add_argument("--partition", help="auto, spatial, channel, switch or none")
    shared.add_argument("--stats", metavar="stats.json", help="save the statistics")
    shared.add_argument("--trace", metavar="trace.json", help="save a trace that Perfetto opens")
    shared.add_argument("--report", metavar="report.html", help="save the report")
    shared.add_argument("--quiet", action="store_true", help="print no summary")

    parser = _Parser(prog="accel", description="Compile a network, run it, and see what it costs.")
    parser.add_argument("--version", action="version", version=f"accel {_native.version}")
    parser.set_defaults(input=[], output=[], program=None, check=False)
    commands = parser.add_subparsers(dest="command", required=True)
    run = commands.add_parser("run", parents=[shared], help="compile and run; without inputs, count cycles")
    run.add_argument("--input", action="append", default=[], metavar="x.npy", help="one for each argument")
    run.add_argument("--output", action="append", default=[], metavar="y.npy", help="one for each result")
    run.add_argument("--check", action="store_true", help="fault when filler reaches a result")
    save = commands.add_parser("compile", parents=[shared], help="compile to a program file")
    save.add_argument("-o", dest="program", required=True, metavar="model.accel")
    return parser


def _program(args: argparse.Namespace) -> Program:
    given = {key: getattr(args, key) for key in ("target", "optimize", "partition")}
    options = {key: value for key, value in given.items() if value is not None}
    if args.model.suffix != ".accel":
        return compile(args.model, check=args.check, **options)
    if options:
        raise ValueError(f"{args.model} is compiled already, so it takes no --target, -O0 or --partition")
    return Program.load(args.model, check=args.check)


def _read_array(path: str) -> NDArray[Any]:
    try:
        array: NDArray[Any] = np.asarray(np.load(path))
    except (EOFError, ValueError):
        raise ValueError(f"{path}: not a usable .npy file") from None
    return array.view(ml_dtypes.bfloat16) if array.dtype == "V2" else array


def _npy(array: NDArray[Any]) -> bytes:
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def _execute(args: argparse.Namespace) -> None:
    inputs = [_read_array(path) for path in args.input]
    program = _program(args)
    if args.output and len(args.output) != len(program.outputs):
        raise ValueError(f"give one --output for each of the program's {len(program.outputs)} outputs")
    results = program.run(*inputs) if inputs or args.output else []
    files = [(path, _npy(result)) for path, result in zip(args.output, results, strict=False)]
    if args.program:
        files.append((args.program, bytes(program)))
    texts: list[tuple[str | None, Callable[[], str]]] = [
        (args.stats, lambda: json.dumps(program.stats, indent=2) + "\n"),
        (args.trace, program.trace),
        (args.report, program.report),
    ]
    _native.write_files([*files, *((path, text().encode()) for path, text in texts if path)])
    if not args.quiet:
        print(program.summary(), end="")


def main(arguments: Sequence[str] | None = None) -> int:
    warnings.formatwarning = lambda message, *_, **__: f"{message}\n"
    try:
        _execute(_parser().parse_args(arguments))
    except (ImportError, OSError, RuntimeError, ValueError) as error:
        message = str(error).rstrip()
        print(message if "error: " in message else f"error: {message}", file=sys.stderr)
        return 1
    return 0


def launch_tool() -> NoReturn:
    """Become the native tool that has this command's name."""
    tool = Path(__file__).parent / "bin" / Path(sys.argv[0]).name
    os.execv(tool, [str(tool), *sys.argv[1:]])
